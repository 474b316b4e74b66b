"""Pays for evaluations from a search's budget."""

from __future__ import annotations

from proofbook.numerics.evaluator import Evaluator
from proofbook.search.core.budget import Budget

SEARCH_DIGITS = 24
STEPS_A_UNIT = 100


class Meter(Evaluator):
    """An evaluator whose steps are paid for from a budget."""

    def __init__(self, budget: Budget) -> None:
        super().__init__(SEARCH_DIGITS)
        self.budget, self._paid = budget, 0

    def pay(self, extra_steps: int = 10) -> None:
        """Settle the steps that were used since the last call, and some more."""
        self.steps_used += extra_steps
        due = self.steps_used // STEPS_A_UNIT - self._paid
        self._paid += due
        self.budget.spend(due)
