"""Interval arithmetic with rational ends, each open or closed. It follows the total logic: 1/0 is 0.

A wide ball loses its sign and cannot be unbounded. An interval keeps both, since a monotone function is taken
at the two ends, with Arb at its current precision.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import pairwise
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from proofbook.kernel.enclosures import balls
from proofbook.kernel.enclosures.balls import ONE, ZERO, Number, Unknown
from proofbook.language.functions import FUNCTIONS, Stretch
from proofbook.language.sorts import INFINITE
from proofbook.language.terms import Term

# An end that is rounded is also kept between 2^-MAX_BITS and 2^MAX_BITS in size, or made 0 or infinite.
MAX_BITS = 1 << 13
_HUGE, _TINY = arb(2) ** MAX_BITS, arb(2) ** -MAX_BITS


class Infinity:
    """An end that is no number. It can be compared and negated, and takes part in no other arithmetic."""

    def __neg__(self) -> Infinity:
        return MINUS_INF if self is INF else INF

    def __lt__(self, other: object) -> bool:
        return self is MINUS_INF and other is not self

    def __gt__(self, other: object) -> bool:
        return self is INF and other is not self

    def __le__(self, other: object) -> bool:
        return self is MINUS_INF or other is self

    def __ge__(self, other: object) -> bool:
        return self is INF or other is self


INF, MINUS_INF = Infinity(), Infinity()
End = Any  # an `fmpq` or an `Infinity`


class Interval(NamedTuple):
    """The numbers between two ends, less 0 if it is `nonzero`."""

    low: End = MINUS_INF
    high: End = INF
    low_open: bool = True
    high_open: bool = True
    nonzero: bool = False

    @property
    def is_bounded(self) -> bool:
        return self.low is not MINUS_INF and self.high is not INF

    def above(self, bound: End, strictly: bool = True) -> bool:
        return bool(self.low > bound or (self.low == bound and (self.low_open or not strictly)))

    def below(self, bound: End, strictly: bool = True) -> bool:
        return bool(self.high < bound or (self.high == bound and (self.high_open or not strictly)))

    def avoids_zero(self) -> bool:
        return self.nonzero or self.above(0) or self.below(0)

    def satisfies(self, relation: str) -> bool:
        """Whether each of its numbers stands in the relation to 0."""
        if relation in ("eq", "ne"):
            return self.avoids_zero() if relation == "ne" else bool(self.low == self.high == 0)
        return self.above(0, relation == "gt") if relation[0] == "g" else self.below(0, relation == "lt")

    def in_fractions(self) -> Interval:
        """The same, with ends that a term can hold. It is for reading, and not for the operations here."""
        low, high = (Fraction(int(x.p), int(x.q)) if type(x) is fmpq else x for x in self[:2])
        return Interval(low, high, *self[2:])


def closed(low: End, high: End) -> Interval:
    """The interval that holds its finite ends."""
    return Interval(low, high, low is MINUS_INF, high is INF)


EVERYTHING, POSITIVE, NON_NEGATIVE = Interval(), Interval(ZERO), closed(ZERO, INF)


def _at_most(end: Any) -> End:
    """A short rational that is at most an exact ball."""
    if end == 0 or _TINY < abs(end) < _HUGE:
        return end.fmpq()
    if abs(end) < 1:
        return ZERO if end > 0 else -_TINY.fmpq()
    return _HUGE.fmpq() if end > 0 else MINUS_INF


def around(x: Number) -> Interval:
    """An interval that holds a rational, a finite ball or an interval."""
    if type(x) is not arb:
        return x if type(x) is Interval else Interval(x, x, False, False)
    return closed(_at_most(x.lower()), -_at_most((-x).lower()))


def rounded(a: Interval) -> Interval:
    """`a`, or a slightly wider one if its ends have grown long."""
    if all(type(x) is not fmpq or x.height_bits() <= 4 * ctx.prec for x in a[:2]):
        return a
    low, high = (around(arb(x)) if type(x) is fmpq else EVERYTHING for x in a[:2])
    return closed(low.low, high.high)


def as_ball(a: Number | Interval) -> Number:
    """A rational or a ball that holds `a`."""
    if type(a) is not Interval:
        return a
    if not a.is_bounded:
        raise Unknown("a range is unbounded")
    return a.low if a.low == a.high else arb(a.low).union(arb(a.high))


def meet(a: Interval, b: Interval) -> Interval:
    """The numbers that lie in both."""
    low, low_open = max((a.low, a.low_open), (b.low, b.low_open))
    high, high_closed = min((a.high, not a.high_open), (b.high, not b.high_open))
    nonzero = a.nonzero or b.nonzero
    return Interval(
        low, high, low_open or (nonzero and low == 0), not high_closed or (nonzero and high == 0), nonzero
    )


def _between(ends: list[tuple[End, bool]], nonzero: bool = False) -> Interval:
    low, low_open = min(ends)
    high, high_closed = max([(value, not is_open) for value, is_open in ends])
    return Interval(low, high, low_open, not high_closed, nonzero)


def _ends(a: Interval) -> list[tuple[End, bool]]:
    return [(a.low, a.low_open), (a.high, a.high_open)]


def hull(*parts: Interval) -> Interval:
    """The least interval that holds them all."""
    return _between([end for a in parts for end in _ends(a)])


def negate(a: Interval) -> Interval:
    """The opposites of its numbers."""
    return Interval(-a.high, -a.low, a.high_open, a.low_open, a.nonzero)


def plus(a: Interval, b: Interval) -> Interval:
    """The sums of their numbers."""
    low = MINUS_INF if a.low is MINUS_INF or b.low is MINUS_INF else a.low + b.low
    high = INF if a.high is INF or b.high is INF else a.high + b.high
    return Interval(low, high, a.low_open or b.low_open, a.high_open or b.high_open)


def _corner(x: End, x_open: bool, y: End, y_open: bool) -> tuple[End, bool]:
    if not x or not y:
        return ZERO, (x_open or bool(x)) and (y_open or bool(y))
    if type(x) is Infinity or type(y) is Infinity:
        return INF if (x > 0) == (y > 0) else MINUS_INF, True
    return x * y, x_open or y_open


def times(a: Interval, b: Interval) -> Interval:
    """The products of their numbers."""
    corners = [_corner(*p, *q) for p in _ends(a) for q in _ends(b)]
    return _between(corners, a.avoids_zero() and b.avoids_zero())


def _reciprocal(a: Interval) -> Interval:
    if a.low < 0:
        return negate(_reciprocal(negate(a))) if a.high <= 0 else Interval(nonzero=a.nonzero)
    if not a.above(0) or a.high <= 0:
        return NON_NEGATIVE
    return Interval(
        ZERO if a.high is INF else 1 / a.high, 1 / a.low if a.low else INF, a.high_open, a.low_open
    )


def _absolute(a: Interval) -> Interval:
    if a.low >= 0 or a.high <= 0:
        return a if a.low >= 0 else negate(a)
    return _between([(ZERO, a.nonzero), (-a.low, a.low_open), (a.high, a.high_open)], a.nonzero)


def _on_balls(operation: Callable[..., Number], *parts: Interval) -> Interval:
    with suppress(Unknown):
        return around(balls.tidy(operation(*map(as_ball, parts))))
    return EVERYTHING


def _image(operation: Callable[[Number], Number], a: Interval, rises: bool = True) -> Interval:
    """The values on `a` of a function that is strictly monotone there, and continuous up to an open end."""
    (least, low_open), (most, high_open) = _ends(a) if rises else reversed(_ends(a))
    at_low, at_high = (
        _on_balls(operation, around(x)) if type(x) is fmpq else EVERYTHING for x in (least, most)
    )
    low, high = at_low.low, at_high.high
    return Interval(low, high, low_open or low is MINUS_INF, high_open or high is INF)


def constant(term: Term) -> Interval:
    """An interval that holds a term without variables, or an infinity."""
    if term.sort == INFINITE:
        return around(INF if term.op == "oo" else MINUS_INF)
    if term.op == "num":
        return around(balls.exact(term.data))
    return OPERATIONS[term.op](*map(constant, term.args))


@cache
def _shape(name: str) -> tuple[Interval, list[tuple[Interval, bool]]]:
    """An interval that holds a function's values, and those within which it rises (True) or falls."""

    def inner(stretch: Stretch) -> Interval:
        return Interval(constant(stretch.low).high, constant(stretch.high).low, *stretch[2:])

    function = FUNCTIONS[name]
    low, high, low_open, high_open = function.values
    with ctx.workprec(128):
        values = meet(EVERYTHING, Interval(constant(low).low, constant(high).high, low_open, high_open))
        return values, [(inner(x), x in function.rises) for x in (*function.rises, *function.falls)]


def _function(name: str, a: Interval) -> Interval:
    values, stretches = _shape(name)
    for within, rises in stretches:
        if a.above(within.low, within.low_open) and a.below(within.high, within.high_open):
            return meet(values, _image(balls.OPERATIONS[name], a, rises))
    cuts = sorted(end for within, _ in stretches for end in within[:2] if a.low < end < a.high)
    if cuts and (a.is_bounded or any(not within.is_bounded for within, _ in stretches)):
        pieces = [closed(*ends) for ends in pairwise([a.low, *cuts, a.high]) if ends[0] < ends[1]]
        return hull(*[_function(name, meet(a, piece)) for piece in pieces])
    return meet(hull(values, around(ZERO)), _on_balls(balls.OPERATIONS[name], a))


def _whole_power(a: Interval, n: Number) -> Interval:
    if n <= 0:
        return _reciprocal(_whole_power(a, -n)) if n else around(ONE)
    a = a if n.p % 2 else _absolute(a)
    signs = closed(ZERO if a.low >= 0 else MINUS_INF, ZERO if a.high <= 0 else INF)
    return meet(_image(lambda x: balls.power(x, n), a), signs._replace(nonzero=a.avoids_zero()))


def _power(base: Interval, exponent: Interval) -> Interval:
    if exponent.low == exponent.high and balls.is_whole(exponent.low):
        return _whole_power(base, exponent.low)
    if base.above(0):
        return _function("exp", times(exponent, _function("log", base)))
    if base.low == 0 and exponent.low >= 0 and base.high > 0:
        at_zero = ZERO if exponent.above(0) else ONE
        return closed(ZERO, max(at_zero, _power(base._replace(low_open=True), exponent).high))
    return NON_NEGATIVE if base.low >= 0 else EVERYTHING


def _maximum(*parts: Interval) -> Interval:
    low, low_open = max((a.low, a.low_open) for a in parts)
    return hull(*parts)._replace(low=low, low_open=low_open)


def _least_sign(a: Interval) -> Number:
    return ONE if a.above(0) else ZERO if a.low >= 0 else -ONE


def integers_in(a: Interval) -> Interval:
    """The least interval that holds the integers of `a`."""
    low = a.low if a.low is MINUS_INF else fmpq(a.low.floor() + 1 if a.low_open else a.low.ceil())
    high = a.high if a.high is INF else fmpq(a.high.ceil() - 1 if a.high_open else a.high.floor())
    return closed(low, high)._replace(nonzero=a.nonzero)


OPERATIONS: dict[str, Callable[..., Interval]] = {
    "add": lambda *parts: reduce(plus, parts),
    "mul": lambda *parts: reduce(times, parts),
    "sub": lambda a, b: plus(a, negate(b)),
    "div": lambda a, b: times(a, _reciprocal(b)),
    "neg": negate,
    "abs": _absolute,
    "pow": _power,
    "floor": lambda a: integers_in(plus(a, Interval(-ONE, ZERO, True, False))),
    "ceiling": lambda a: integers_in(plus(a, Interval(ZERO, ONE, False, True))),
    "sign": lambda a: closed(_least_sign(a), -_least_sign(negate(a))),
    "max": _maximum,
    "min": lambda *parts: negate(_maximum(*map(negate, parts))),
    **{name: partial(_on_balls, balls.OPERATIONS[name]) for name in ("pi", "e", "binomial")},
    **{name: partial(_function, name) for name in FUNCTIONS},
}
