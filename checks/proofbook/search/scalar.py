"""The entry to the prover for goals about numbers."""

from __future__ import annotations

from contextlib import suppress

from flint import ctx

from proofbook.kernel import Goal, Proof, Refusal
from proofbook.search import analysis
from proofbook.search.core.budget import Budget
from proofbook.search.inequalities.prover import Prover
from proofbook.search.inequalities.samples import PRECISION
from proofbook.search.inequalities.shapes import unknowns
from proofbook.search.inequalities.signs import Signs
from proofbook.search.inequalities.solver import kept, linear


def prove(goal: Goal, budget: Budget, into_sums: bool = True) -> Proof | None:
    """Terms and hypotheses that are not about numbers are unknowns. Raises `Exhausted` with the budget."""
    try:
        with ctx.workprec(PRECISION):
            if not into_sums or not analysis.concerns(goal):
                return Prover(budget).prove(goal)
            # A step that only combines what is known needs no look inside its sums.
            if goal.hypotheses and (found := linear(goal, budget)):
                return found
            from proofbook.search.analysis.prover import Analyst

            return Analyst(Prover(budget)).prove(goal)
    except Refusal:
        # The kernel will not expand a term that is too large.
        return None


def glance(goal: Goal, signs: Signs) -> Proof | None:
    """A cheap try, with only the hypotheses on the conclusion's own unknowns and on their neighbours."""
    own = set(unknowns(goal.conclusion))
    near = own.union(*[unknowns(h) for h in goal.hypotheses if not own.isdisjoint(unknowns(h))])
    focused = Goal(tuple(h for h in goal.hypotheses if near.issuperset(unknowns(h))), goal.conclusion)
    with suppress(Refusal), ctx.workprec(PRECISION):
        proof = signs.quick(focused) if own else Prover(signs.budget).prove(focused)
        return proof and kept(focused.hypotheses, proof)
    return None
