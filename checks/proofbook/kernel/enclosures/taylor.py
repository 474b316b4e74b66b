"""Taylor models: a function is a polynomial with ball coefficients, and Lagrange's remainder.

Arb's arithmetic on series gives the coefficients. They are finite only where each operation is analytic, so
finite coefficients on a whole ball also show that Taylor's theorem applies there.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from flint import arb, arb_series, ctx

from proofbook.kernel.enclosures import balls
from proofbook.kernel.enclosures.balls import Number, Unknown, Unsupported, demand
from proofbook.kernel.enclosures.enclosure import Encloser
from proofbook.kernel.enclosures.intervals import Interval, as_ball
from proofbook.language.functions import FUNCTIONS
from proofbook.language.terms import Term

MAX_ORDER = 64
Box = Mapping[Term, Interval]
Series = Any


def _sign(s: Series) -> int:
    demand(s[0] > 0 or s[0] < 0, "a change of sign")
    return 1 if s[0] > 0 else -1


def _quotient(s: Series, t: Series) -> Series:
    # Arb's own division would cancel a common zero.
    return s * t.inv() if _sign(t) else s


def _rounded(s: Series, op: str) -> Series:
    value = balls.tidy(balls.OPERATIONS[op](balls.tidy(s[0])))
    demand(balls.is_exact(value), "a jump")
    return arb_series([value], s.prec)


_ARITHMETIC: dict[str, Callable[..., Series]] = {
    "add": lambda *parts: reduce(operator.add, parts),
    "mul": lambda *parts: reduce(operator.mul, parts),
    "sub": operator.sub,
    "neg": operator.neg,
    "div": _quotient,
    "pow": lambda s, t: (t * s.log()).exp(),
    "abs": lambda s: s * _sign(s),
    "max": lambda *parts: reduce(lambda s, t: s if _sign(s - t) > 0 else t, parts),
    "min": lambda *parts: reduce(lambda s, t: t if _sign(s - t) > 0 else s, parts),
    **{op: lambda s, op=op: _rounded(s, op) for op in ("sign", "floor", "ceiling")},
}


def coefficients(f: Term, x: Term, at: Encloser, count: int) -> list[Number]:
    """The first Taylor coefficients of f in x, at each point of the balls that `at` gives the variables."""
    ctx.cap = MAX_ORDER + 1
    done = {x: arb_series([at.value(x), 1], count)}

    def series(term: Term) -> Series:
        if term not in done:
            done[term] = compute(term) if x in term.free else arb_series([as_ball(at.value(term))], count)
            # A product with 0 would hide a part that is not analytic.
            if term.op not in ("add", "sub", "mul", "neg"):
                demand(all(c.is_finite() for c in done[term].coeffs()), "a singularity")
        return done[term]

    def compute(term: Term) -> Series:
        op, args = term.op, term.args
        if op == "pow" and x not in args[1].free and balls.is_whole(n := at.value(args[1])):
            return series(args[0]) ** n.p if n >= 0 else _quotient(1, series(args[0])) ** -n.p
        if op in _ARITHMETIC:
            return _ARITHMETIC[op](*map(series, args))
        if op in FUNCTIONS:
            # Arb has no series for some functions.
            with suppress(AttributeError):
                return FUNCTIONS[op].ball(series(args[0]))
            if definition := FUNCTIONS[op].definition:
                return series(definition(args[0]))
        raise Unsupported(f"{op} has no Taylor series")

    result = series(f)
    if result.prec < count:
        raise Unknown("a series is cut short")
    return [result[k] for k in range(count)]


def least(polynomial: Sequence[Number], reach: Number) -> Number:
    """A lower bound on a polynomial between 0 and `reach`, by Horner's rule."""
    low = arb(0)
    for k, c in reversed(list(enumerate(polynomial))):
        low = ((-c if reach < 0 and k % 2 else c) + (abs(reach) * low).min(arb(0))).lower()
    return low


def lower_bound(f: Term, box: Box, order: int) -> Number:
    """A lower bound on f over a box: its value at the centre, and the change in each variable in turn."""
    values = {x: as_ball(side) for x, side in box.items()}
    change = arb(0)
    for x, side in box.items():
        if side.low < side.high:
            radius = (side.high - side.low) / 2
            remainder = coefficients(f, x, Encloser(values), order + 1)[order]
            values[x] = side.low + radius
            middle = coefficients(f, x, Encloser(values), order)[1:] if order > 1 else []
            change += arb.min(*[least([arb(0), *middle, remainder], end) for end in (radius, -radius)])
    return as_ball(Encloser(values).value(f)) + change
