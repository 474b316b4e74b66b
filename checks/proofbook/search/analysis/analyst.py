"""The order of work: compute what has a closed form, then compare what is left, and else split into cases."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.language.build import FALSE, TRUE, Not, factorial, sign
from proofbook.language.memory import remembered
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, make, replace
from proofbook.search.analysis import (
    cases,
    constants,
    counts,
    estimates,
    has_exact_angles,
    has_inverses,
    integers,
    integrals,
    limits,
    operations_in,
    values,
)
from proofbook.search.analysis.exact_angles import by_exact_angles, by_like_constants
from proofbook.search.analysis.first_terms import by_long_head
from proofbook.search.analysis.induction import by_induction
from proofbook.search.analysis.ranged import gap_of
from proofbook.search.analysis.work import Method, Work, variable_name
from proofbook.search.core.budget import Allowance
from proofbook.search.core.steps import Tactic, attempt, by, each_apart, kept, need, take_apart
from proofbook.search.inequalities.comparisons import Comparisons
from proofbook.search.inequalities.shapes import is_comparison, plain_comparison
from proofbook.search.inequalities.signs import evident

MAX_DEPTH = 8
_FACTORIALS = ("gamma", "factorial", "binomial")


@remembered(1024, by_parts=True)
def _plain(hypotheses: tuple[Term, ...]) -> tuple[Term, ...]:
    """Those that bear on a side condition. What was learnt on the way would only slow it down."""
    return tuple(h for h in hypotheses if not operations_in(h) and h.op != "forall")


class Analyst:
    """`doubts` are the side conditions that were asked and not proved. Cases are made of them."""

    def __init__(self, plain: Comparisons) -> None:
        self.plain, self.budget = plain, plain.budget
        self.doubts: list[Term] = []
        self.unanswered: dict[tuple[Term, tuple[Term, ...]], list[Term]] = {}
        self._learnt: dict[Term, list[set[Term]]] = {}
        self.active: list[Method] = []

    def context(self, goal: Goal) -> tuple[Term, ...]:
        return _plain(goal.hypotheses)

    def note_learnt(self, statements: Iterable[Term], goal: Goal) -> None:
        for statement in statements:
            self._learnt.setdefault(statement, []).append(set(self.context(goal)))

    def is_learnt(self, hypothesis: Term, goal: Goal) -> bool:
        """Whether it follows from the plain hypotheses. One that is only given may tell more."""
        return any(needed <= set(goal.hypotheses) for needed in self._learnt.get(hypothesis, ()))

    def quick(self, goal: Goal) -> Proof | None:
        if goal.conclusion == TRUE or goal.conclusion in goal.hypotheses:
            return Proof("assumption")
        if goal.conclusion == FALSE:
            return None
        proof = self.plain.quick(Goal(self.context(goal), goal.conclusion))
        if proof is None:
            self.doubts.append(goal.conclusion)
        return proof and kept(self.context(goal), proof)

    def plausible(self, goal: Goal) -> bool:
        """Whether it holds at the sample points. They know factorials, and not binomial coefficients."""
        rows = [t for t in subterms(goal.conclusion) if t.op == "binomial"]
        values = {
            t: factorial(t.args[0]) / factorial(t.args[1]) / factorial(t.args[0] - t.args[1]) for t in rows
        }
        return self.plain.plausible(Goal(self.context(goal), replace(goal.conclusion, values)))

    def limited(self, tactic: Tactic, goal: Goal, work: int) -> Proof | None:
        return attempt(self.budget, partial(tactic, goal), work)

    def share(self, part: float) -> int:
        """It is taken of at least a guess's work, or methods deep in a proof would get next to nothing."""
        return int(max(self.budget.left, Allowance.GUESS) * part)

    def run(self, method: Method, goal: Goal, share: float = 1) -> Proof | None:
        """Try a method on a fresh sheet, with a share of the work that is left."""
        work = Work(self, goal)
        self.active.append(method)
        try:
            return work.finish(attempt(self.budget, partial(method, work), self.share(share)))
        finally:
            self.active.pop()

    def apart(self, goal: Goal, leaf: Tactic) -> Proof | None:
        """Take a goal apart by its logical form. The parts of a conjunction do not use each other."""
        wanted = goal.conclusion
        if wanted == TRUE or wanted in goal.hypotheses:
            return Proof("assumption")
        further = partial(self.apart, leaf=leaf)
        if wanted.op == "and":
            return each_apart(goal, further)
        if wanted.op not in ("implies", "forall"):
            return leaf(goal)
        return take_apart(goal, further, variable_name(wanted.args[0].data))

    def side(self, goal: Goal) -> Proof | None:
        """For the conditions of facts and rules."""
        return self.apart(goal, partial(self._condition, work=Allowance.SIDE))

    def termwise(self, goal: Goal) -> Proof | None:
        return self.apart(goal, partial(self._condition, work=Allowance.TERMWISE))

    def _condition(self, goal: Goal, work: int) -> Proof | None:
        if operations_in(goal.conclusion) and (found := by(goal, "assumption")):
            return found
        is_equation = goal.conclusion.op == "eq"
        if found := self.identity(goal) or (None if is_equation else self.quick(goal)):
            return found
        if found := self.run(_by_signs_of_factors, goal):
            return found
        # An identity that simplification misses is seldom true.
        tactic = self.plain.prove if is_equation or work == Allowance.SIDE else self.algebra
        found = self.limited(
            tactic, Goal(self.context(goal), goal.conclusion), work // (4 if is_equation else 1)
        )
        return found and kept(self.context(goal), found)

    def identity(self, goal: Goal) -> Proof | None:
        return self.run(identity, goal) if goal.conclusion.op == "eq" else None

    def algebra(self, goal: Goal) -> Proof | None:
        """For a conclusion with no limiting operation left in it."""
        if has_exact_angles(goal.conclusion) and (found := self.run(by_exact_angles, goal, 0.6)):
            return found
        if has_inverses(goal.conclusion) and (found := self.run(by_like_constants, goal, 0.6)):
            return found
        if not counts(goal.conclusion):
            return self.plain.prove(goal)
        return self.run(integers.prove, goal)

    def evaluate(self, work: Work, ranged: Term) -> Term | None:
        return work.attempt(values.simplest_value, ranged)

    def prove(self, goal: Goal) -> Proof | None:
        wanted = goal.conclusion
        if wanted.op in ("implies", "forall"):
            return self.apart(goal, self.prove)
        if found := by(goal, "assumption") if operations_in(wanted) else evident(goal):
            return found
        if wanted.op == "not" and (comparison := plain_comparison(wanted)) is not None:
            return by(goal, "restate", (comparison,), self.prove)
        if wanted.op == "not" and wanted.args[0].op in ("and", "forall", "nearly_all", "near"):
            return by(goal, "contradiction", (), self.prove)
        if not operations_in(wanted):
            open_questions = [h for h in goal.hypotheses if operations_in(h) and not self.is_learnt(h, goal)]
            if not open_questions:
                return self.side_by_side(goal)
            if found := self.limited(self.side_by_side, goal, max(self.budget.left // 2, Allowance.SIDE)):
                return found
        return self.run(_by_values, goal) if self.active.count(_by_values) < MAX_DEPTH else None

    def side_by_side(self, goal: Goal) -> Proof | None:
        return self.apart(
            goal, lambda part: self.identity(part) or self._is_nonzero(part) or self.algebra(part)
        )

    def _is_nonzero(self, goal: Goal) -> Proof | None:
        return self.run(_by_signs_of_factors, goal) if goal.conclusion.op == "ne" else None


def identity(work: Work) -> Proof | None:
    wanted = work.goal.conclusion
    need(wanted.op == "eq" and is_comparison(wanted))
    need(not work.simplified(wanted.args[0] - wanted.args[1]))
    return Proof("assumption")


def _by_signs_of_factors(work: Work) -> Proof | None:
    wanted = work.goal.conclusion
    need(wanted.op != "eq" and is_comparison(wanted) and any(t.op in _FACTORIALS for t in subterms(wanted)))
    gap = gap_of(wanted)
    need(not work.simplified(abs(gap) - gap if wanted.op in ("le", "ge") else sign(gap) - 1))
    return work.linearly(work.goal)


def _by_values(work: Work) -> Proof | None:
    search = work.search
    if found := search.run(constants.by_quadrature, work.goal):
        return found
    cases.prepare(work)
    start = len(search.doubts)
    values.learn(work)
    goal, doubts = work.goal, search.doubts[start:]
    if any(Not(h) in goal.hypotheses for h in goal.hypotheses):
        return work.linearly(goal)
    if goal.conclusion.op == "and":
        return search.apart(goal, search.prove)
    found = by(goal, "assumption") or search.run(_with_values, goal, 0.75)
    found = found or (
        search.run(_by_form, goal, 0.85 if doubts else 1) if operations_in(goal.conclusion) else None
    )
    return found or cases.by_doubt(work, [*doubts * 3, *search.doubts[start + len(doubts) :]])


def _with_values(work: Work) -> Proof | None:
    """A closed form may be harder to bound than the sum itself, so this is only the first try."""
    need(values.put_in_values(work) or not operations_in(work.goal.conclusion))
    return by(work.goal, "assumption") or _by_form(work)


def _by_form(work: Work) -> Proof | None:
    search, goal = work.search, work.goal
    wanted = goal.conclusion
    if wanted.op == "nearly_all":
        return integrals.nearly_everywhere(work, goal)
    if wanted.op == "near":
        return limits.nearby(work)
    if not operations_in(wanted):
        return search.side_by_side(goal)
    if not is_comparison(wanted):
        return search.limited(search.plain.prove, goal, Allowance.SIDE)
    methods: list[tuple[Method, float]] = [
        (identity, 0.2),
        (_as_unknowns, 0.1),
        (constants.by_enclosures, 0.7),
        (_by_both_sides, 1),
        (estimates.inside_outer_function, 0.9),
        (estimates.by_merging, 0.4),
        (estimates.by_alignment, 0.4),
        (estimates.by_weights, 0.6),
        (by_induction, 0.5),
        (estimates.by_bounds, 0.95),
        (estimates.by_logarithms, 1),
        (by_long_head, 1),
    ]
    return next((found for method, share in methods if (found := search.run(method, goal, share))), None)


def _as_unknowns(work: Work) -> Proof | None:
    return work.search.plain.prove(work.goal)


def _by_both_sides(work: Work) -> Proof | None:
    """A bound on a size is two bounds, and what is not 0 is positive or negative."""
    wanted, search = work.goal.conclusion, work.search
    small, large = wanted.args if wanted.op in ("le", "lt", "ne") else wanted.args[::-1]
    if wanted.op == "ne":
        need(work.have(small < large, search.prove) or work.have(small > large, search.prove))
    else:
        need(wanted.op != "eq" and small.op == "abs")
        for value in (small.args[0], -small.args[0]):
            work.show(make("lt" if wanted.op in ("lt", "gt") else "le", value, large), search.prove)
    return work.linearly(work.goal)
