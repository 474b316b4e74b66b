"""The entry to the methods for goals about numbers: inequalities, and analysis."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from flint import ctx

from proofbook.kernel import Goal, Proof, Refusal
from proofbook.kernel.algebra.normal import normal
from proofbook.language.signature import RELATIONS
from proofbook.language.terms import Term
from proofbook.search import analysis
from proofbook.search.certificates.finder import find
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.core.forms import BINDERS
from proofbook.search.core.steps import attempt, by, kept
from proofbook.search.inequalities import equations
from proofbook.search.inequalities.comparisons import Comparisons
from proofbook.search.inequalities.samples import PRECISION
from proofbook.search.inequalities.shapes import is_comparison, is_transcendental, is_unknown, parts, unknowns
from proofbook.search.inequalities.signs import Signs, evident
from proofbook.search.inequalities.solver import is_linear, linear

# A hypothesis that brings in more unknowns than this seldom bears on a small question.
_NEW_UNKNOWNS = 2
_SIDE_CONDITION = 60


def prove(goal: Goal, budget: Budget, into_sums: bool = True) -> Proof | None:
    """Terms and hypotheses that are not about numbers are unknowns. Raises `Exhausted` with the budget."""
    try:
        with ctx.workprec(PRECISION):
            if budget.left > Allowance.FIRST_TRY and equations.has_hidden_value(goal):
                return _in_both_spellings(goal, budget, into_sums)
            return _as_it_is(goal, budget, into_sums)
    except Refusal:
        # The kernel will not expand a term that is too large.
        return None


def _as_it_is(goal: Goal, budget: Budget, into_sums: bool) -> Proof | None:
    if found := _by_products(goal, budget):
        return found
    if not into_sums or not analysis.concerns(goal):
        return Comparisons(budget).prove(goal)
    if found := _once_sums_cancel(goal, budget):
        return found
    # A step that only combines what is known needs no look inside its sums.
    if goal.hypotheses and (found := linear(goal, budget)):
        return found
    from proofbook.search.analysis.analyst import Analyst

    return Analyst(Comparisons(budget)).prove(goal)


def _once_sums_cancel(goal: Goal, budget: Budget) -> Proof | None:
    plain = normal(goal.conclusion)
    if analysis.operations_in(plain) or not analysis.operations_in(goal.conclusion):
        return None
    restated = partial(by, goal, "restate", (plain,), Comparisons(budget).prove)
    return attempt(budget, restated, Allowance.GLANCE)


def _in_both_spellings(goal: Goal, budget: Budget, into_sums: bool) -> Proof | None:
    tactic = partial(_as_it_is, budget=budget, into_sums=into_sums)
    as_it_is, written_in = partial(tactic, goal), partial(equations.written_in, goal, Signs(budget), tactic)
    if equations.is_constrained(goal):
        return attempt(budget, as_it_is, budget.left * 5 // 6) or written_in()
    return (
        attempt(budget, as_it_is, min(budget.left // 3, Allowance.FIRST_TRY))
        or attempt(budget, written_in, budget.left * 2 // 3)
        or as_it_is()
    )


def _by_products(goal: Goal, budget: Budget) -> Proof | None:
    """A step that only multiplies what is known of some sums or means needs no look at their functions."""

    def opaque(statement: Term) -> set[Term]:
        return {part for part in parts(normal(statement)) if is_unknown(part) or is_transcendental(part)}

    own = opaque(goal.conclusion)
    near = tuple(h for h in goal.hypotheses if opaque(h) <= own)
    has_sums = any(part.op in BINDERS for part in own)
    if not has_sums or not is_comparison(goal.conclusion) or all(map(is_linear, (*near, goal.conclusion))):
        return None
    proof, work, _ = find(Goal(near, goal.conclusion), Allowance.PRODUCTS, multiply=True)
    budget.spend(min(work, budget.left))
    return proof


class Scalars:
    """The prover's arithmetic. It remembers the answers to small questions."""

    def __init__(self, budget: Budget) -> None:
        self._signs = Signs(budget)

    def prove(self, goal: Goal, into_sums: bool) -> Proof | None:
        return prove(goal, self._signs.budget, into_sums)

    def needs_analysis(self, statement: Term) -> bool:
        return analysis.concerns(Goal((), statement))

    def by_bounds(self, goal: Goal) -> Proof | None:
        """Most side conditions follow from the bounds on their own variables, and need no search."""
        wanted = goal.conclusion
        if not is_comparison(wanted) or wanted.size > _SIDE_CONDITION or wanted.op == "eq":
            return None
        with suppress(Refusal):
            own = set(unknowns(wanted))
            bounds = tuple(h for h in goal.hypotheses if h.op in RELATIONS and own.issuperset(unknowns(h)))
            proof = evident(Goal(bounds, wanted))
            return proof and kept(bounds, proof)
        return None

    def glance(self, goal: Goal) -> Proof | None:
        """A cheap try, with only the hypotheses on the conclusion's own unknowns and on their neighbours."""
        own = set(unknowns(goal.conclusion))
        linking = [found for h in goal.hypotheses if not own.isdisjoint(found := unknowns(h))]
        near = own.union(*[found for found in linking if len(set(found) - own) <= _NEW_UNKNOWNS])
        focused = Goal(tuple(h for h in goal.hypotheses if near.issuperset(unknowns(h))), goal.conclusion)
        with suppress(Refusal), ctx.workprec(PRECISION):
            proof = self._signs.quick(focused) if own else Comparisons(self._signs.budget).prove(focused)
            return proof and kept(focused.hypotheses, proof)
        return None
