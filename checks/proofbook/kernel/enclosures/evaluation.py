"""Statements about particular numbers, decided by computing them."""

from __future__ import annotations

from proofbook.kernel.enclosures.enclosure import closed_truth
from proofbook.kernel.logic.goals import Goal, require


def evaluate(goal: Goal) -> list[Goal]:
    """The conclusion is about particular numbers, and holds in exact or in rigorous ball arithmetic."""
    answer = closed_truth(goal.conclusion)
    require(answer is not False, "the conclusion is false")
    require(answer is True, "the conclusion cannot be decided by computing it")
    return []
