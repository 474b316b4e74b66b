"""The entry to the prover for goals about numbers."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.search.budget import Budget
from proofbook.search.tactics import by


def prove(goal: Goal, budget: Budget) -> Proof | None:
    """Terms and hypotheses that are not about numbers are unknowns. Raises `Exhausted` with the budget."""
    budget.spend(20)
    proof = by(goal, "assumption") or by(goal, "arithmetic", (goal.hypotheses, "linear", 200_000))
    return proof or by(goal, "arithmetic", (goal.hypotheses, "real", 300_000))
