"""Interval arithmetic with exact ends, each open or closed. It follows the total logic: 1/0 is 0."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

# The only floats are the two infinities.
Value = Fraction | float
INF = math.inf
PRECISION = 64
MAX_BITS = 4096


class Range(NamedTuple):
    low: Value = -INF
    high: Value = INF
    low_open: bool = True
    high_open: bool = True
    nonzero: bool = False

    def above(self, bound: Value, strictly: bool = True) -> bool:
        return self.low > bound or (self.low == bound and (self.low_open or not strictly))

    def below(self, bound: Value, strictly: bool = True) -> bool:
        return self.high < bound or (self.high == bound and (self.high_open or not strictly))

    def avoids_zero(self) -> bool:
        return self.nonzero or self.above(0) or self.below(0)


def exactly(value: int | Fraction) -> Range:
    end = value if type(value) is Fraction else Fraction(value)
    return Range(end, end, False, False)


def _closed(low: Value, high: Value) -> Range:
    return Range(low, high, low == -INF, high == INF)


def meet(a: Range, b: Range) -> Range:
    low, low_open = max((a.low, a.low_open), (b.low, b.low_open))
    high, high_closed = min((a.high, not a.high_open), (b.high, not b.high_open))
    nonzero = a.nonzero or b.nonzero
    return Range(
        low, high, low_open or (nonzero and low == 0), not high_closed or (nonzero and high == 0), nonzero
    )


def _hull(ends: list[tuple[Value, bool]], nonzero: bool = False) -> Range:
    low, low_open = min(ends)
    high, high_closed = max((value, not is_open) for value, is_open in ends)
    return Range(low, high, low_open, not high_closed, nonzero)


def _ends(a: Range) -> list[tuple[Value, bool]]:
    return [(a.low, a.low_open), (a.high, a.high_open)]


def negate(a: Range) -> Range:
    return Range(-a.high, -a.low, a.high_open, a.low_open, a.nonzero)


def plus(a: Range, b: Range) -> Range:
    low = -INF if -INF in (a.low, b.low) else a.low + b.low
    high = INF if INF in (a.high, b.high) else a.high + b.high
    return Range(low, high, a.low_open or b.low_open, a.high_open or b.high_open)


def times(a: Range, b: Range) -> Range:
    def corner(x: Value, x_open: bool, y: Value, y_open: bool) -> tuple[Value, bool]:
        if not x or not y:
            return Fraction(0), (x_open or bool(x)) and (y_open or bool(y))
        if isinstance(x, float) or isinstance(y, float):
            return INF if (x > 0) == (y > 0) else -INF, True
        return x * y, x_open or y_open

    return _hull([corner(*p, *q) for p in _ends(a) for q in _ends(b)], a.avoids_zero() and b.avoids_zero())


def _reciprocal(a: Range) -> Range:
    if a.above(0):
        low = 1 / a.high if 0 < a.high < INF else Fraction(0)
        return Range(low, 1 / a.low if a.low else INF, a.high_open, a.low_open) if a.high > 0 else Range()
    if a.below(0):
        return negate(_reciprocal(negate(a)))
    return _closed(Fraction(0), INF) if a.low >= 0 else Range(nonzero=a.nonzero)


def _absolute(a: Range) -> Range:
    if a.low >= 0 or a.high <= 0:
        return a if a.low >= 0 else negate(a)
    return _hull([(Fraction(0), a.nonzero), (-a.low, a.low_open), (a.high, a.high_open)], a.nonzero)


def _whole_power(a: Range, n: int) -> Range:
    if n <= 0:
        return _reciprocal(_whole_power(a, -n)) if n else exactly(1)
    a = a if n % 2 else _absolute(a)
    if any(
        isinstance(x, Fraction) and n * (x.numerator * x.denominator).bit_length() > MAX_BITS for x in a[:2]
    ):
        if a.high <= 0 and a.low < 0:
            return negate(_whole_power(negate(a), n))
        return Range(Fraction(0), INF, a.above(0)) if a.low >= 0 else Range()
    low, high = (end**n if isinstance(end, Fraction) else end for end in a[:2])
    return Range(low, high, a.low_open, a.high_open, a.nonzero)


def _image(function: Callable[[Any], Any], x: Value) -> Range:
    """A range that holds the function's value at x, or every number if Arb cannot give a modest one."""
    if isinstance(x, float):
        return Range()
    with ctx.workprec(PRECISION):
        ball = function(arb(fmpq(x.numerator, x.denominator)))
        ends = [end.man_exp() for end in (ball.lower(), ball.upper())] if ball.is_finite() else []
    if not ends or any(abs(int(exponent)) > MAX_BITS for _, exponent in ends):
        return Range()
    return _closed(*[int(mantissa) * Fraction(2) ** int(exponent) for mantissa, exponent in ends])


def _rising(function: Callable[[Any], Any], a: Range, values: Range) -> Range:
    """The image of `a` under a function that is strictly increasing on it, and stays within `values`."""
    low, high = _image(function, a.low).low, _image(function, a.high).high
    return meet(values, Range(low, high, a.low_open or low == -INF, a.high_open or high == INF))


POSITIVE, NON_NEGATIVE = Range(Fraction(0)), _closed(Fraction(0), INF)
_UNIT = Range(Fraction(-1), Fraction(1))
_HALF_PI = _image(lambda _: arb.pi() / 2, Fraction(0))
_BRANCH_POINT = _image(lambda x: -x.exp(), Fraction(-1)).high
_EVERYWHERE_RISING = {"exp": POSITIVE, "sinh": Range(), "tanh": _UNIT, "erf": _UNIT}
_EVERYWHERE_RISING["atan"] = Range(-_HALF_PI.high, _HALF_PI.high)


def _logarithm(a: Range) -> Range:
    return _rising(arb.log, a, Range()) if a.above(0) else Range()


def _power(base: Range, exponent: Range) -> Range:
    if exponent.low == exponent.high and Fraction(exponent.low).denominator == 1:
        return _whole_power(base, int(exponent.low))
    if base.above(0):
        return _rising(arb.exp, times(exponent, _logarithm(base)), POSITIVE)
    if base.low == 0 and exponent.above(0, strictly=False) and 0 < base.high:
        at_zero = Fraction(0 if exponent.above(0) else 1)
        return _closed(Fraction(0), max(at_zero, _power(base._replace(low_open=True), exponent).high))
    return NON_NEGATIVE if base.low >= 0 else Range()


def _wave(op: str, a: Range) -> Range:
    whole = _closed(Fraction(-1), Fraction(1))
    if a.above(-_HALF_PI.low) and a.below(_HALF_PI.low):
        if op == "cos":
            return negate(_rising(lambda x: -x.cos(), _absolute(a), _closed(Fraction(-1), Fraction(0))))
        return _rising(getattr(arb, op), a, whole if op == "sin" else Range())
    if op == "tan" or isinstance(a.low, float) or isinstance(a.high, float):
        return Range() if op == "tan" else whole
    radius = (a.high - a.low) / 2
    return meet(whole, plus(_image(getattr(arb, op), a.low + radius), _closed(-radius, radius)))


def _extremum(op: str, ranges: list[Range]) -> Range:
    if op == "min":
        return negate(_extremum("max", [negate(a) for a in ranges]))
    low, low_open = max((a.low, a.low_open) for a in ranges)
    return _hull([end for a in ranges for end in _ends(a)])._replace(low=low, low_open=low_open)


def _gamma(a: Range) -> Range:
    # Gamma has its least positive value, 0.8856..., at 1.4616...
    values = Range(Fraction(885, 1000))
    if a.low >= Fraction(147, 100):
        return _rising(arb.gamma, a, values)
    if a.above(0) and a.high <= Fraction(146, 100):
        return negate(_rising(lambda x: -x.gamma(), a, negate(values)))
    return values if a.above(0) else Range()


OPERATIONS: dict[str, Callable[..., Range]] = {
    "add": lambda *parts: reduce(plus, parts),
    "mul": lambda *parts: reduce(times, parts),
    "sub": lambda a, b: plus(a, negate(b)),
    "div": lambda a, b: times(a, _reciprocal(b)),
    "neg": negate,
    "abs": _absolute,
    "pow": _power,
    "log": _logarithm,
    "pi": lambda: plus(_HALF_PI, _HALF_PI),
    "e": lambda: _image(arb.exp, Fraction(1)),
    "sqrt": lambda a: _rising(arb.sqrt, a, NON_NEGATIVE) if a.low >= 0 else NON_NEGATIVE,
    "cosh": lambda a: _rising(arb.cosh, _absolute(a), _closed(Fraction(1), INF)),
    "erfc": lambda a: negate(_rising(lambda x: -x.erfc(), a, Range(Fraction(-2), Fraction(0)))),
    "asin": lambda a: _rising(arb.asin, a, _EVERYWHERE_RISING["atan"]) if _absolute(a).high <= 1 else Range(),
    "acos": lambda a: (
        negate(_rising(lambda x: -x.acos(), a, _closed(-INF, Fraction(0))))
        if _absolute(a).high <= 1
        else Range()
    ),
    "gamma": _gamma,
    "factorial": lambda a: _gamma(plus(a, exactly(1))),
    "lambertw": lambda a: _rising(arb.lambertw, a, Range(Fraction(-1))) if a.low > _BRANCH_POINT else Range(),
    "lambertw_lower": lambda a: (
        negate(_rising(lambda x: -x.lambertw(-1), a, Range(Fraction(1))))
        if a.low > _BRANCH_POINT and a.below(0)
        else Range()
    ),
    "floor": lambda a: plus(a, Range(Fraction(-1), Fraction(0), True, False)),
    "ceiling": lambda a: plus(a, Range(Fraction(0), Fraction(1), False, True)),
    "sign": lambda a: _closed(Fraction(1 if a.above(0) else -1), Fraction(-1 if a.below(0) else 1)),
    **{op: lambda *parts, op=op: _extremum(op, list(parts)) for op in ("min", "max")},
    **{op: lambda a, op=op: _wave(op, a) for op in ("sin", "cos", "tan")},
    **{
        op: lambda a, op=op: _rising(getattr(arb, op), a, _EVERYWHERE_RISING[op]) for op in _EVERYWHERE_RISING
    },
}
FIXED = {"indicator": _closed(Fraction(0), Fraction(1)), "dim": _closed(Fraction(1), INF)}


def integers_in(a: Range) -> Range:
    low = a.low if a.low == -INF else Fraction(math.floor(a.low) + 1 if a.low_open else math.ceil(a.low))
    high = a.high if a.high == INF else Fraction(math.ceil(a.high) - 1 if a.high_open else math.floor(a.high))
    return _closed(low, high)._replace(nonzero=a.nonzero)
