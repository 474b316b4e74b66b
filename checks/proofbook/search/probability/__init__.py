"""Proves the routine steps of probability: it takes a goal apart until the scalar prover can finish it."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.search.core.budget import Budget
from proofbook.search.probability.engine import Engine


def prove(goal: Goal, budget: Budget) -> Proof | None:
    return Engine(budget).prove(goal)


__all__ = ["Engine", "prove"]
