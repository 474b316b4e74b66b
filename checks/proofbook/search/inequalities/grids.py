"""A numerical look at a function of one variable: its range, its dips, and names for special points."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from proofbook.kernel import Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.terms import Term, num
from proofbook.search.inequalities.control import Control
from proofbook.search.inequalities.samples import Samples, constant, sign_of
from proofbook.search.inequalities.shapes import solved

EVEN_POINTS = 24
NEAR = [2.0**-k for k in (6, 8, 10, 13, 16)]
FAR = [*(2 ** (k / 2 + 0.01) for k in range(-6, 13)), 1e2, 3e2, 1e3, 1e4, 1e5, 1e7, 1e10, 1e20, 1e45, 1e100]
ZOOMS, ZOOM_POINTS = 9, 12
MAX_DIPS = 3


class End(NamedTuple):
    term: Term
    place: float


def ends_of(goal: Goal, x: Term) -> tuple[End, End]:
    """The tightest constant bounds that the hypotheses state."""
    lows, highs = [End(b.MINUS_OO, -math.inf)], [End(b.OO, math.inf)]
    for hypothesis in goal.hypotheses:
        line = solved(hypothesis, x) if hypothesis.free == {x} else None
        if line is not None and line.relation in ("ge", "gt") and constant(line.root).is_finite():
            (lows if constant(line.slope) > 0 else highs).append(End(line.root, float(constant(line.root))))
    return max(lows, key=lambda end: end.place), min(highs, key=lambda end: end.place)


def grid(low: float, high: float) -> list[float]:
    """Points strictly inside an interval, which crowd towards its ends."""
    width = high - low
    points = [low + width * (k + 0.503) / EVEN_POINTS for k in range(EVEN_POINTS) if math.isfinite(width)]
    for end, side in ((low, 1), (high, -1)):
        if math.isfinite(end):
            points += [end + side * min(width, max(1, abs(end))) * share for share in NEAR]
            points += [end + side * max(1, abs(end) / 8) * step for step in FAR if width > 8]
    if low < 0 < high and width > 8:
        points += [side * step for step in FAR for side in (1, -1)]
    return sorted({point for point in points if low < point < high})


def at(x: Term, points: list[float]) -> Samples:
    return Samples(len(points), {x: list(map(arb, points))})


def simple_between(low: float, high: float) -> Fraction:
    """A number with few digits in the middle part of an interval."""
    first, last = (Fraction(low + (high - low) * share) for share in (0.25, 0.75))
    step = Fraction(2) ** math.ceil(math.log2(max(abs(low), abs(high))))
    while math.ceil(first / step) * step > last:
        step /= 2
    return math.ceil(first / step) * step


def names_for(place: float, tolerance: float) -> Iterator[Term]:
    """Simple constants that are close to a number."""
    views: list[tuple[float, Callable[[Term], Term]]] = [
        (place, lambda r: r),
        (place / math.pi, lambda r: r * b.PI),
    ]
    if abs(place) < 1e6:
        views.append((place**2, lambda r: (1 if place > 0 else -1) * b.sqrt(r)))
    views += [(math.exp(place), b.log)] if abs(place) < 8 else []
    views += [(math.log(abs(place)), lambda r: (1 if place > 0 else -1) * b.exp(r))] if place else []
    for value, name in views:
        term = normal(name(num(Fraction(value).limit_denominator(200))))
        if abs(float(constant(term)) - place) <= tolerance:
            yield term


def _vanishes(f: Term, x: Term, point: Term) -> bool:
    return sign_of(Samples(1, {x: [constant(point)]}).of(f)[0]) == 0


def _bottom(
    search: Control, f: Term, x: Term, low: float, high: float, guesses: Iterable[Term]
) -> Term | None:
    """A name for the lowest point of a dip, if f is 0 there."""
    for _ in range(ZOOMS):
        for name in names_for((low + high) / 2, high - low):
            if _vanishes(f, x, name):
                return name
        points = [low + (high - low) * k / ZOOM_POINTS for k in range(ZOOM_POINTS + 1)]
        values = search.values(at(x, points), f)
        least = min(range(1, ZOOM_POINTS), key=lambda k: values[k].mid())
        if values[least] * 1.1 > values[0].max(values[-1]):
            return None
        low, high = points[least - 1], points[least + 1]
    return next((guess for guess in guesses if _vanishes(f, x, guess)), None)


def touch_inside(
    search: Control, f: Term, x: Term, points: list[float], guesses: Iterable[Term]
) -> Term | None:
    """A point among the grid at which a function that is not negative is 0. `guesses` are the last resort."""
    for name in (b.ZERO, b.ONE, -b.ONE):
        if points[0] < name.data < points[-1] and _vanishes(f, x, name):
            return name
    values = search.values(at(x, points), f)
    dips = [k for k in range(1, len(points) - 1) if values[k - 1] > values[k] and values[k + 1] > values[k]]
    for k in sorted(dips, key=lambda k: (values[k] / values[k - 1].max(values[k + 1])).mid())[:MAX_DIPS]:
        bottom = _bottom(search, f, x, points[k - 1], points[k + 1], guesses)
        if bottom is not None and points[0] < float(constant(bottom)) < points[-1]:
            return bottom
    return None
