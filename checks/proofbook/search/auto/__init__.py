"""Proves the routine steps of probability: it takes a goal apart until the scalar prover can finish it."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.search.auto.engine import Engine
from proofbook.search.budget import Budget


def prove(goal: Goal, budget: Budget) -> Proof | None:
    return Engine(budget).prove(goal)


__all__ = ["Engine", "prove"]
