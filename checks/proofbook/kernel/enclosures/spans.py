"""Operations on ranges of real numbers, by their ends. Trusted.

A wide ball loses its sign and cannot be unbounded. A span keeps both, since a monotone function is taken at
the two ends. An operation gives a span only if it is defined at every point of its arguments.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from flint import arb

from proofbook.kernel.enclosures import balls
from proofbook.kernel.enclosures.balls import Number, Unknown, demand

INFINITY = arb.pos_inf()
MINUS_INFINITY = arb.neg_inf()


class Span(NamedTuple):
    """The real numbers from `low` to `high`. Each end is an `arb` of radius 0, and may be infinite."""

    low: Any
    high: Any

    @property
    def is_bounded(self) -> bool:
        return bool(self.low.is_finite() and self.high.is_finite())


def hull(*numbers: Number) -> Span:
    """The least span that holds some numbers and reaches some infinities."""
    lows, highs = [], []
    for number in map(arb, numbers):
        if not (number.is_finite() or abs(number) == INFINITY):
            raise Unknown("a ball is not finite")
        lows.append(number.lower() if number.is_finite() else number)
        highs.append(number.upper() if number.is_finite() else number)
    return Span(min(lows), max(highs))


def as_span(value: Span | Number) -> Span:
    return value if type(value) is Span else hull(value)


def as_ball(x: Span) -> Number:
    if not x.is_bounded:
        raise Unknown("a range is unbounded")
    return x.low.union(x.high)


def add(x: Span, y: Span) -> Span:
    def end(a: Number, b: Number) -> Number:
        return a if not a.is_finite() else b if not b.is_finite() else a + b

    return hull(end(x.low, y.low), end(x.high, y.high))


def negate(x: Span) -> Span:
    return hull(-x.high, -x.low)


def _times(a: Number, b: Number) -> Number:
    if a.is_finite() and b.is_finite():
        return a * b
    return 0 if a == 0 or b == 0 else INFINITY if (a > 0) == (b > 0) else MINUS_INFINITY


def multiply(x: Span, y: Span) -> Span:
    return hull(*[_times(a, b) for a in x for b in y])


def reciprocal(x: Span) -> Span:
    demand(x.low > 0 or x.high < 0, False, "division by 0")
    return hull(*[1 / end if end.is_finite() else 0 for end in x])


def absolute(x: Span) -> Span:
    return x if x.low >= 0 else negate(x) if x.high <= 0 else hull(0, -x.low, x.high)


def _at_ends(function: Callable[[Number], Number], x: Span, far_left: Number, far_right: Number) -> Span:
    """The range of a monotone function, whose domain is an interval. It checks its domain at each end."""
    if far_left is None and not x.low.is_finite():
        raise Unknown("a range leaves the domain")
    if far_right is None and not x.high.is_finite():
        raise Unknown("a range leaves the domain")
    try:
        low = function(balls.tidy(x.low)) if x.low.is_finite() else far_left
        return hull(low, function(balls.tidy(x.high)) if x.high.is_finite() else far_right)
    except balls.Undefined as error:
        raise Unknown("a range leaves the domain") from error


def _monotone(name: str, far_left: Number = None, far_right: Number = None) -> Callable[[Span], Span]:
    return lambda x: _at_ends(balls.OPERATIONS[name], x, far_left, far_right)


exp = _monotone("exp", 0, INFINITY)
log = _monotone("log", None, INFINITY)


def power(x: Span, y: Span) -> Span:
    n = balls.tidy(y.low) if y.low == y.high else None
    if n is not None and balls.is_whole(n):
        if n <= 0:
            return hull(1) if n == 0 else reciprocal(power(x, negate(y)))
        base = x if n.p % 2 else absolute(x)
        return _at_ends(lambda end: balls.power(end, n), base, MINUS_INFINITY, INFINITY)
    if x.low == 0 and y.low > 0:
        return hull(0, power(Span(x.high, x.high), y).high if 0 < x.high < INFINITY else x.high)
    return exp(multiply(log(x), y))


def _wave(name: str, slope: str) -> Callable[[Span], Span]:
    def function(x: Span) -> Span:
        if not x.is_bounded:
            return hull(-1, 1)
        ball = as_ball(x)
        if not getattr(ball, slope)().contains(0):
            return _monotone(name)(x)
        rough = hull(getattr(ball, name)())
        return Span(max(rough.low, arb(-1)), min(rough.high, arb(1)))

    return function


sin, cos = _wave("sin", "cos"), _wave("cos", "sin")


def _tan(x: Span) -> Span:
    reciprocal(cos(x))
    return _monotone("tan")(x)


def _gamma(x: Span) -> Span:
    # On the positive numbers gamma is convex. Its least value is above 7/8, and lies between 1.46 and 1.47.
    if not x.low > 0:
        return hull(balls.gamma(as_ball(x)))
    ends = _monotone("gamma", None, INFINITY)(x)
    return ends if x.low * 100 > 147 or x.high * 100 < 146 else hull(arb(7) / 8, ends.high)


def _extremum(pick: Callable[[Number, Number], Number]) -> Callable[[Span, Span], Span]:
    return lambda x, y: Span(pick(x.low, y.low), pick(x.high, y.high))


def _ball_or_exact(x: Span) -> Number:
    return balls.tidy(x.low if x.low == x.high else as_ball(x))


OPERATIONS: dict[str, Callable[..., Span]] = {
    "add": add,
    "sub": lambda x, y: add(x, negate(y)),
    "mul": multiply,
    "neg": negate,
    "abs": absolute,
    "div": lambda x, y: multiply(x, reciprocal(y)),
    "pow": power,
    "sqrt": _monotone("sqrt", None, INFINITY),
    "exp": exp,
    "log": log,
    "sin": sin,
    "cos": cos,
    "tan": _tan,
    "asin": _monotone("asin"),
    "acos": _monotone("acos"),
    "atan": lambda x: _at_ends(balls.OPERATIONS["atan"], x, -arb.pi() / 2, arb.pi() / 2),
    "sinh": _monotone("sinh", MINUS_INFINITY, INFINITY),
    "cosh": lambda x: _monotone("cosh", None, INFINITY)(absolute(x)),
    "tanh": _monotone("tanh", -1, 1),
    "erf": _monotone("erf", -1, 1),
    "erfc": _monotone("erfc", 2, 0),
    "gamma": _gamma,
    "factorial": lambda x: _gamma(add(x, hull(1))),
    "binomial": lambda n, k: hull(balls.binomial(_ball_or_exact(n), _ball_or_exact(k))),
    "lambertw": _monotone("lambertw", None, INFINITY),
    "lambertw_lower": _monotone("lambertw_lower"),
    "floor": _monotone("floor", MINUS_INFINITY, INFINITY),
    "ceiling": _monotone("ceiling", MINUS_INFINITY, INFINITY),
    "sign": _monotone("sign", -1, 1),
    "max": _extremum(max),
    "min": _extremum(min),
}
