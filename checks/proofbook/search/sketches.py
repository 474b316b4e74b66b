"""A few small cases of a goal's hypotheses, on which the prover tries a subgoal before it works on it.

This is how a diagram serves a geometer: what is false in it is not worth proving. A case may break a
hypothesis where nobody looked, so the prover comes back to what it passed over if all else fails.
"""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import product

from proofbook.kernel import Goal
from proofbook.language.meaning import Claim
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, num, variables
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.grounding import Ungroundable
from proofbook.numerics.sources import Example
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.core.steps import attempt
from proofbook.search.refute.meter import STEPS_A_UNIT
from proofbook.search.refute.shapes import Size
from proofbook.search.refute.unrolling import Unrolling

_SIZES = (Size(2, 3, 2), Size(2, 2, 3), Size(1, 2, 2, plain=True))
_INDICES = [num(2), num(1), num(3)]
ENOUGH, MAX_INDICES, DIGITS, MAX_STEPS = 3, 2, 12, 1500


class SmallCases:
    """`goal` is one that has to be proved. A case in which it fails is of no use, and is dropped."""

    def __init__(self, goal: Goal, budget: Budget) -> None:
        self.budget, self.given = budget, set(goal.hypotheses)
        self._cases: list[Example] = []
        self._statuses: dict[tuple[Term, Example], str] = {}
        attempt(budget, partial(self._draw, goal), min(Allowance.SIDE, budget.left // 4))
        self._cases = [case for case in self._cases if self._status(goal.conclusion, case) == "holds"]

    def __bool__(self) -> bool:
        return bool(self._cases)

    def _draw(self, goal: Goal) -> None:
        unrolling = Unrolling(Claim(goal.conclusion, goal.hypotheses), self.budget)
        with suppress(Ungroundable):
            for size in _SIZES:
                if len(self._cases) < ENOUGH:
                    self._cases += unrolling.generic(size, "proved")[0]

    def _status(self, statement: Term, case: Example) -> str:
        if (statement, case) not in self._statuses:
            evaluator = Evaluator(DIGITS, dict(case[1]), total=True)
            evaluator.steps_each = MAX_STEPS
            self._statuses[statement, case] = evaluator.outcome(statement, dict(case[0])).status
            self.budget.spend(evaluator.steps_used // STEPS_A_UNIT)
        return self._statuses[statement, case]

    def refute(self, goal: Goal) -> bool:
        """Whether a case, with small values for any new indices, meets the hypotheses and breaks the rest."""
        assumed = [h for h in goal.hypotheses if h not in self.given]
        for values, sorts in self._cases:
            new = [x for x in variables(goal.conclusion, *assumed) if x not in dict(values)]
            if len(new) > MAX_INDICES or any(x.sort != INT for x in new):
                return False
            for indices in product(_INDICES, repeat=len(new)):
                case = (*values, *zip(new, indices, strict=True)), sorts
                if self._status(goal.conclusion, case) == "fails" and all(
                    self._status(hypothesis, case) == "holds" for hypothesis in reversed(assumed)
                ):
                    return True
        return False
