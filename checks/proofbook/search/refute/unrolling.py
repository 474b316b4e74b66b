"""Unrolls a claim at one small size into arithmetic, and finds points there. The kernel is not asked."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING

from proofbook.language import build as b
from proofbook.language.meaning import Claim, defined, fails, holds
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term
from proofbook.numerics.grounding import Ungroundable
from proofbook.numerics.machine import Assignment
from proofbook.numerics.problems import Problem
from proofbook.numerics.sources import Example
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.refute.meter import STEPS_A_UNIT, Meter
from proofbook.search.refute.shapes import (
    Draft,
    Drafts,
    Size,
)

if TYPE_CHECKING:
    from proofbook.numerics.optimiser import Optimiser

# What each kind of point must show of the statement, besides meeting the givens.
GOALS: dict[str, Callable[[Term], Term]] = {
    "proved": lambda _: b.TRUE,
    "defined": defined,
    "refuted": fails,
    "conditional": lambda statement: b.Not(defined(statement)),
}


class Unrolling:
    """Its points keep the values of `start`."""

    def __init__(self, claim: Claim, budget: Budget, start: Example = ((), ())) -> None:
        self.claim, self.budget, self.random = claim, budget, Random(0)
        self.meter = Meter(budget)
        self.drafts = Drafts(claim, start, self.random)

    def problem(self, draft: Draft, kind: str, leave: float = 0, with_target: bool = True) -> Problem | None:
        """None if the givens plainly cannot be met at this size. Raises `Ungroundable`."""
        givens, goal = [holds(given) for given in self.drafts.givens], GOALS[kind](self.claim.statement)
        if kind == "refuted":
            givens += b.conjuncts(defined(self.claim.statement))
        problem = Problem(givens, goal, draft.values, draft.templates, draft.reach)
        try:
            if not problem.unroll(min(self.budget.left, Allowance.FIRST_ROUND) * STEPS_A_UNIT):
                return None
            problem.solve_equations(self.random, leave, with_target)
            return problem
        finally:
            self.meter.pay(problem.steps + 3 * len(draft.templates.parameters))

    def _optimiser(self, problem: Problem) -> Optimiser:
        from proofbook.numerics.optimiser import Optimiser  # numpy is slow to load

        return Optimiser(problem, self.random.getrandbits(32), self.meter.pay)

    def generic(self, size: Size, kind: str = "refuted") -> tuple[list[Example], list[Example]]:
        """A few points with no special values that seem to meet the givens: some of this kind, and some not.

        Raises `Ungroundable`.
        """
        self.meter.pay(40)
        draft = self.drafts.at(size)
        problem = draft and self.problem(draft, kind, with_target=False)
        if problem is None:
            return [], []
        if problem.is_rough:
            raise Ungroundable
        meeting, others = self._optimiser(problem).scattered(Allowance.CLIMB)
        found = [self._exact(problem, chosen, problem.target) for chosen in meeting[:2]]
        if problem.is_sampled and kind == "refuted":
            found = [example for example in found if example and self._is_example(example)]
        if any(found):
            return list(filter(None, found)), []
        return [], list(
            filter(None, [self._exact(problem, chosen, b.Not(problem.target)) for chosen in others[:2]])
        )

    def _is_example(self, example: Example) -> bool:
        """Whether to trust a point at which the givens were only sampled."""
        return True

    def _exact(self, problem: Problem, chosen: Assignment, target: Term) -> Example | None:
        """The claim's variables at these parameters, unless the floats were wrong about them."""
        point = problem.point(chosen)
        if not self.meter.accepts(b.And(*problem.conditions, target), point):
            return None
        self.meter.pay(10 * len(point))
        with suppress(SortError):
            return problem.instance(point), tuple(problem.templates.shape.sorts.items())
        return None
