"""Shows that explicit distributions are equal, and that functions of their draws are independent."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.search.core.steps import by
from proofbook.search.core.tactics import Cost, Search, tactic


@tactic(["eq"], Cost.EXACT, when=lambda goal: goal.conclusion.args[0].sort.kind == "law")
def by_masses_or_places(prover: Search, goal: Goal) -> Proof | None:
    """Functions of separate draws are independent. Discrete laws are compared value by value."""
    return by(goal, "separate_draws", (), prover.prove) or by(goal, "same_masses", (), prover.prove)
