"""Rounds a witness, one variable at a time, for as long as it stays a witness."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from proofbook.kernel import Point, Refusal
from proofbook.kernel.verdicts import witness_formula
from proofbook.language.sorts import INT
from proofbook.language.terms import Term
from proofbook.search.core.budget import Exhausted
from proofbook.search.refute.confirmation import confirm
from proofbook.search.refute.counterexamples import SIGNS_OF, Hunt
from proofbook.search.refute.examples import values_of
from proofbook.search.refute.simplest import complexity, simpler_numbers, tidied

_WORK, _ROUNDS = 120, 3


class _Shrinker:
    def __init__(self, hunt: Hunt, verdict: str, witness: Point) -> None:
        self.hunt, self.statuses = hunt, SIGNS_OF[verdict]
        self.point, self.values = hunt.start_at(witness.values), witness.values

    def near(self, x: Term) -> list[Fraction]:
        return [value for value, _ in self.hunt.sampler.marks([x], self.point)]

    def take_first(self, x: Term, numbers: Iterable[Fraction]) -> None:
        hunt, limit = self.hunt, complexity(self.point[x])
        for number in numbers:
            if complexity(number) < limit and (x.sort != INT or number.denominator == 1):
                point = hunt.complete(self.point | {x: number})
                if point and hunt.meter.outcome(hunt.claim.statement, point).status in self.statuses:
                    self.point[x], self.values = number, values_of(point, hunt.unknowns)
                    return

    def run(self) -> None:
        free = self.hunt.free
        # A value that is almost simple goes first, since the others then have more room.
        for x in free:
            self.take_first(x, [value.limit_denominator(12) for value in self.near(x)])
        for x in free * _ROUNDS:
            self.take_first(x, [number for value in self.near(x) for number in simpler_numbers(value)])


def shrink(hunt: Hunt, verdict: str, witness: Point) -> Point:
    """A witness with shorter numbers, if the kernel confirms one."""
    shrinker, budget = _Shrinker(hunt, verdict, witness), hunt.budget
    with suppress(Exhausted), budget.at_most(min(_WORK, budget.left // 2)):
        shrinker.run()
    with suppress(Exhausted, Refusal):
        values = tuple((x, tidied(value)) for x, value in shrinker.values)
        if values != witness.values:
            return confirm(witness_formula(hunt.claim, verdict), values, budget) or witness
    return witness
