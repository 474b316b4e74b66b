"""Shares the work on a goal that must be proved among its tactics, in rounds.

Each tactic first gets a little, so that no dear failure hides a cheap proof, and those that ran out then get
more. Meanwhile a subgoal that fails in a small case is passed over, or, if no case was found, gets only the
routine tactics. The last round comes back to those.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Protocol

from proofbook.kernel import Goal, Proof
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.core.tactics import Cost, Search, TacticEntry

# An attempt that used more than this share of its work might succeed with more.
NEARLY_ALL = 0.4
_FIRST, _SECOND, _LAST = range(3)


class Cases(Protocol):
    """Small cases of the hypotheses of a goal. It is false if there are none."""

    def refute(self, goal: Goal) -> bool: ...


DrawCases = Callable[[Goal, Budget], Cases]


class TacticRounds:
    """For one goal. The cases are drawn only once as much work has been `wasted` as they cost."""

    def __init__(self, prover: Search, goal: Goal, draw: DrawCases) -> None:
        self.prover, self.budget, self.goal, self._draw = prover, prover.budget, goal, draw
        self.number, self.wasted, self._passed_over = _FIRST, 0, 0
        self._cases: Cases | None = None

    def _draw_if_due(self) -> None:
        if self._cases is None and self.wasted > Allowance.SIDE and self.goal.conclusion.free:
            self._cases = self._draw(self.goal, self.budget)

    def passes_over(self, subgoal: Goal) -> bool:
        """Whether a subgoal is false in a small case."""
        if self.number == _LAST or subgoal.conclusion.op == "and":
            return False
        if self.budget.left > Allowance.FIRST_TRY:
            self._draw_if_due()
        is_false = self._cases is not None and self._cases.refute(subgoal)
        self._passed_over += is_false
        return is_false

    def keeps_to_routine(self) -> bool:
        is_kept = self.number == _FIRST and not self._cases
        self._passed_over += is_kept
        return is_kept

    def run(self, entries: Iterable[TacticEntry], tried: list[str]) -> Proof | None:
        ran_out, cut_short = [], []
        for entry in entries:
            self._draw_if_due()
            is_decisive = entry.cost in (Cost.SURE, Cost.DECISIVE)
            most = Allowance.GUESS if is_decisive or self._cases else Allowance.FIRST_ROUND
            most = self.budget.left if entry.cost == Cost.SURE else most
            work, spent, passed = min(most, self.budget.left), self.budget.spent, self._passed_over
            way, self.number = partial(entry.run, self.prover, self.goal), _SECOND if is_decisive else _FIRST
            wasted = self.wasted
            if proof := self.prover.first([way], work):
                return proof
            self.wasted = wasted + self.budget.spent - spent
            if self.budget.spent > spent:
                tried.append(entry.name)
            if self.budget.spent - spent > NEARLY_ALL * work and entry.cost > Cost.SURE:
                ran_out.append(way)
            if self._passed_over > passed and entry.cost > Cost.QUICK:
                cut_short.append(way)
        self.number = _SECOND
        proof = self.prover.first(ran_out, Allowance.DEAR_TACTIC)
        self.number = _LAST
        return proof or self.prover.first(cut_short, Allowance.FIRST_ROUND)
