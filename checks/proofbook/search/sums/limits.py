"""A real number that is known to be whole, as the limit of a sum must be, is treated as an integer."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.search.core.forms import whole_reals
from proofbook.search.core.steps import Forward, as_integers
from proofbook.search.core.tactics import ANY, Cost, Search, tactic


@tactic(ANY, Cost.EXACT, when=lambda goal: not goal.conclusion.free.isdisjoint(whole_reals(goal)))
def by_integer_limits(prover: Search, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    as_integers(forward)
    return forward.finish(prover.prove(forward.goal))
