"""Looks for a point at which a claim about numbers is false, or undefined."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import count, islice
from random import Random

from proofbook.kernel import Point
from proofbook.kernel.instances import Values
from proofbook.kernel.verdicts import witness_formula
from proofbook.language.build import Not, conjuncts
from proofbook.language.meaning import Claim, defined
from proofbook.numerics.evaluator import Outcome
from proofbook.numerics.machine import Assignment
from proofbook.numerics.points import STYLES, Sampler
from proofbook.search.budget import Budget
from proofbook.search.examples import Meter, confirm, solutions, values_of

_MAX_UNCONFIRMED = 6


class Found(Exception):
    """Ends a hunt from any depth."""


class Hunt:
    """One claim's search. It can be resumed, and remembers what it saw."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget, self.unknowns = claim, budget, claim.variables
        self.meter, self.random = Meter(budget), Random(0)
        self.givens = [part for given in claim.givens for part in conjuncts(given)]
        self.sampler = Sampler(self.unknowns, self.givens, self.meter, self.random, claim.statement)
        self.seen: dict[Values, Outcome] = {}
        self.witness: Point | None = None
        self.gap: Point | None = None
        self.unconfirmed: dict[str, list[Values]] = {"refuted": [], "conditional": []}

    def visit(self, point: Assignment) -> Outcome:
        """Evaluate at a point that meets the givens. Raises `Found` at a confirmed counterexample."""
        values = values_of(point, self.unknowns)
        if values not in self.seen:
            outcome = self.seen[values] = self.meter.outcome(self.claim.statement, point)
            # Where mpmath has no answer, the kernel may yet have one.
            doubtful = len(self.seen) <= 2 and (outcome.status == "unknown" or outcome.rough)
            if outcome.status in ("fails", "tied") or doubtful:
                self.witness = self._confirm("refuted", values, doubtful and outcome.status != "fails")
                if self.witness is not None:
                    raise Found
            if self.gap is None and (outcome.status == "undefined" or doubtful and not outcome.rough):
                self.gap = self._confirm("conditional", values, outcome.status != "undefined")
        self.meter.pay()
        return self.seen[values]

    def _confirm(self, verdict: str, values: Values, is_guess: bool) -> Point | None:
        failures, point = self.unconfirmed[verdict], None
        with self.budget.at_most(
            3 if is_guess or len(failures) >= _MAX_UNCONFIRMED else self.budget.left // 3
        ):
            point = confirm(witness_formula(self.claim, verdict), values, self.budget)
        if point is None and not is_guess:
            failures.append(values)
        return point

    def _draws(self) -> Iterator[Assignment | None]:
        for value in (1, 0, 2, Fraction(1, 2)):
            yield self.sampler.draw("simple", dict.fromkeys(self.unknowns, Fraction(value)))
        for index in count():
            yield self.sampler.draw("simple" if index < 8 else STYLES[index % len(STYLES)])

    def sample(self, draws: int) -> None:
        for point in islice(self._draws(), draws if self.unknowns else 1):
            self.meter.pay(30)
            if point is not None:
                self.visit(point)

    def solve_for_gaps(self) -> None:
        for condition in conjuncts(defined(self.claim.statement)):
            if self.gap is None:
                for point in islice(
                    solutions(self.unknowns, [*self.givens, Not(condition)], self.meter, 13), 3
                ):
                    self.visit(point)

    def solve(self) -> None:
        for point in islice(
            solutions(self.unknowns, [*self.givens, Not(self.claim.statement)], self.meter, 13), 3
        ):
            self.visit(point)
