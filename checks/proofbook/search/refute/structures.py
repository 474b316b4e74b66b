"""Looks for a point of a claim about laws, vectors, matrices, sequences or functions.

At each small size every variable gets a template with real parameters, and the claim is unrolled into
arithmetic on them. The optimiser finds short numbers for the parameters, and the kernel confirms the point.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from proofbook.kernel import Point
from proofbook.language import build as b
from proofbook.language.meaning import Claim
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term, open_lam
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.grounding import Ungroundable
from proofbook.numerics.machine import Assignment
from proofbook.numerics.problems import Problem
from proofbook.numerics.sources import Example
from proofbook.search.core.budget import Allowance, Budget, Exhausted
from proofbook.search.refute.confirmation import confirm
from proofbook.search.refute.examples import solutions
from proofbook.search.refute.shapes import (
    EDGE_SIZES,
    FIRST_SIZES,
    TRIVIAL,
    Size,
    further_sizes,
)
from proofbook.search.refute.unrolling import GOALS, Unrolling

_GIVE_UP, _FEW_PARAMETERS = 4, 8


class Structures(Unrolling):
    """One claim's search. A `kind` of point is an example ("proved", or "defined" if the statement must have
    a value there) or a witness ("refuted", or "conditional" if it must have none)."""

    def __init__(self, claim: Claim, budget: Budget, start: Example = ((), ())) -> None:
        super().__init__(claim, budget, start)
        self.first, self.edge_cases, self.further = FIRST_SIZES, EDGE_SIZES, further_sizes(self.random)
        # The points of each kind that seemed right, and that the kernel did not confirm.
        self.unconfirmed: dict[str, list[Example]] = {kind: [] for kind in GOALS}
        self.sizes_tried = 0
        self._tried: set[object] = set()
        self._meets_givens: dict[Example, bool] = {}
        self._failures = dict.fromkeys(GOALS, 0)

    def candidates(self, kind: str, sizes: Iterable[Size], rounds: int) -> Iterator[Example]:
        """Distinct points that seem to be of this kind."""
        goal = GOALS[kind](self.claim.statement)
        for size in sizes if goal != b.FALSE else ():
            self.meter.pay(40)
            draft = self.drafts.at(size)
            key = draft and (kind, rounds, *draft.values.values(), *draft.templates.shape.sorts.values())
            if (
                draft is None
                or (size.family and not self.drafts.is_iterative)
                or (key in self._tried and rounds < Allowance.CLIMB)
            ):
                continue
            self._tried.add(key)
            try:
                problem = self.problem(
                    draft, kind, 0 if size.plain else 0.3 if size.progression == "table" else 0.5
                )
            except (Ungroundable, SortError):
                self._failures[kind] += size.integer < 3
                if self._failures[kind] >= _GIVE_UP:
                    return
                continue
            self.sizes_tried += kind == "refuted"
            if problem is None or problem.target == b.FALSE:
                continue
            chosen: Assignment | None = self._optimiser(problem).search(
                Allowance.LONG_CLIMB if size.family else rounds
            )
            if chosen is None and kind == "proved" and size == TRIVIAL:
                chosen = self._solved(problem)
            example = None if chosen is None else self._exact(problem, chosen, problem.target)
            if example is not None and example not in self._tried:
                self._tried.add(example)
                yield example

    def _solved(self, problem: Problem) -> Assignment | None:
        """The search among numbers reaches scales, and narrow regions, that the optimiser does not."""
        if len(problem.used) > _FEW_PARAMETERS:
            return None
        unknowns = [x for x in problem.templates.parameters if x in problem.used]
        return next(solutions(unknowns, problem.conditions, self.meter, 12), None)

    def find(self, kind: str, sizes: Iterable[Size], rounds: int) -> Point | None:
        """The first point of this kind that the kernel confirms."""
        formula = b.And(self.claim.premise, GOALS[kind](self.claim.statement))
        for values, sorts in self.candidates(kind, sizes, rounds):
            # Listed first, since the work may run out while the kernel is asked.
            self.unconfirmed[kind].append((values, sorts))
            with self.budget.at_most(max(self.budget.left // 2, min(self.budget.left, Allowance.SIGN))):
                if point := confirm(formula, values, self.budget, sorts, self._member):
                    self.unconfirmed[kind].pop()
                    return point
        return None

    def example(self, kind: str, count: int) -> Point | None:
        """Among so many sizes. The most trivial point is the easiest to confirm."""
        return self.find(kind, islice(self.example_sizes(), count), Allowance.CLIMB)

    def example_sizes(self) -> Iterator[Size]:
        return chain([TRIVIAL, TRIVIAL._replace(outcomes=2)], FIRST_SIZES, self.further)

    def suspects(self, kind: str) -> list[Example]:
        """The first unconfirmed point of a kind, if it does meet the givens, and not just by trial."""
        for values, sorts in self.unconfirmed[kind][:2]:
            outcome = Evaluator(sorts=dict(sorts)).outcome(self.claim.statement, dict(values))
            is_bad = outcome.certain and outcome.status == ("fails" if kind == "refuted" else "undefined")
            if is_bad and self._is_example((values, sorts)):
                return [(values, sorts)]
        return []

    def _is_example(self, example: Example) -> bool:
        """Only if the kernel confirms the givens. Trial values may let a wrong function through."""
        if example not in self._meets_givens:
            self._meets_givens[example] = False
            with suppress(Exhausted):
                point = confirm(self.claim.premise, example[0], Budget(Allowance.SIDE), example[1])
                self._meets_givens[example] = point is not None
        return self._meets_givens[example]

    def _member(self, predicate: Term) -> Term | None:
        x, body = open_lam(predicate)
        inner = Structures(Claim(b.TRUE, (body,)), self.budget)
        sizes = islice(inner.example_sizes(), 8)
        return next(
            (dict(values).get(x) for values, _ in inner.candidates("proved", sizes, Allowance.CLIMB)), None
        )
