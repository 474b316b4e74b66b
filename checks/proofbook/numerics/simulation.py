"""Estimates the means that are too large to compute, by seeded simulation. It proves nothing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mpmath import mp

from proofbook.language.sorts import is_number
from proofbook.language.terms import Term
from proofbook.numerics.evaluator import FAILURES, Evaluator
from proofbook.numerics.machine import Assignment, Bound, Machine, TooLong
from proofbook.numerics.reals import Undefined

CONFIDENCE, _QUANTILE = "99%", 2.576
_FEWEST_DRAWS, _MOST_DRAWS, _STEPS = 40, 4000, 200_000


@dataclass(frozen=True)
class Estimate:
    """A simulated mean, with its interval."""

    mean: Fraction
    low: Fraction
    high: Fraction
    draws: int


def outermost_means(term: Term) -> Iterator[Term]:
    """The closed means of numbers that lie inside no other."""
    if term.op == "expect" and not term.loose and is_number(term.sort):
        yield term
    else:
        for arg in term.args:
            yield from outermost_means(arg)


def _draw(machine: Machine, term: Term, generator: Any) -> float:
    """One value of what is averaged. A mean of a mean makes both draws at once."""
    bound: Bound = ()
    while term.op == "expect":
        bound = (machine.value(term.args[0], bound).draw(machine, generator), *bound)
        term = term.args[1].args[0]
    return float(machine.value(term, bound))


def estimate(mean: Term, point: Assignment, evaluator: Evaluator) -> Estimate | None:
    """Wilson's interval for a probability, and else the normal approximation. None if too few draws fit."""
    import numpy

    machine, generator = evaluator.machine(point), numpy.random.default_rng(0)
    values: list[float] = []
    machine.steps = _STEPS
    try:
        with suppress(TooLong), mp.workdps(20):
            while len(values) < _MOST_DRAWS:
                values.append(_draw(machine, mean, generator))
    except (Undefined, *FAILURES):
        return None
    count = len(values)
    if count < _FEWEST_DRAWS or not numpy.isfinite(values).all():
        return None
    average, variance = float(numpy.mean(values)), float(numpy.var(values))
    weight = _QUANTILE**2 / count if set(values) <= {0, 1} else 0
    centre = (average + weight / 2) / (1 + weight)
    radius = math.sqrt(_QUANTILE**2 * variance / count + weight**2 / 4) / (1 + weight)
    return Estimate(Fraction(average), Fraction(centre - radius), Fraction(centre + radius), count)
