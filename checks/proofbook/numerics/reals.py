"""Real numbers for the second check: exact fractions while they stay small, and else mpmath's floats.

Nothing here is trusted, and nothing is shared with the enclosures, so that one can catch the other's slip.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from mpmath import mp, mpf

Real: TypeAlias = Any  # an `int`, a `Fraction` or an `mpf`

_EXACT_BITS = 1500
# Past 2^1500, exp or sin would need as many digits as their argument has.
_LARGEST_ARGUMENT = 1500
_fraction = lru_cache(maxsize=1 << 12)(Fraction)


class Undefined(Exception):
    """A term has no value at this point."""


class Inconclusive(Exception):
    """The value could not be computed. The message says why."""


def is_exact(x: Real) -> bool:
    """Whether it is an integer or a fraction."""
    return type(x) is not mpf


def to_float(x: Real) -> Real:
    """As mpmath's float, at the current precision."""
    return x if type(x) is mpf else _quotient(*x.as_integer_ratio(), mp.prec)


@lru_cache(maxsize=1 << 12)
def _quotient(top: int, bottom: int, _precision: int) -> Real:
    # With an exponent, an integer is rounded first. Else a long one sheds its zeros for minutes.
    return mpf((top, 0)) if bottom == 1 else mpf((top, 0)) / mpf((bottom, 0))


def to_fraction(x: Real) -> Fraction:
    """Exactly. Raises `Inconclusive` if that is too long."""
    if is_exact(x):
        return Fraction(x)
    if x and abs(mp.mag(x)) > 8 * _LARGEST_ARGUMENT:
        raise Inconclusive("a number is too long to write down")
    return int(mp.sign(x)) * int(x.man) * Fraction(2) ** int(x.exp)


def tidy(x: Real) -> Real:
    """An integer if it is whole, and a float if it has grown too long."""
    if type(x) is mpf or (type(x) is int and x.bit_length() < _EXACT_BITS):
        return x
    top, bottom = x.as_integer_ratio()
    bits = top.bit_length() + bottom.bit_length()
    if bits > _EXACT_BITS and bits > _EXACT_BITS + 4 * mp.prec:
        return to_float(x)
    return top if bottom == 1 else x


def ratio(top: int, bottom: int) -> Real:
    """A quotient of integers, made `tidy`. Exact arithmetic goes through this, since the operators of
    `Fraction` take several times as long, and the same few numbers come again and again."""
    return tidy(top if bottom == 1 else _fraction(top, bottom))


def multiply(x: Real, y: Real) -> Real:
    """Exact if both are, or if one is 0."""
    if type(y) is int and -1 <= y <= 1:  # An indicator or a sign, which is the commonest case.
        return x if y == 1 else y and -x
    if type(x) is not mpf and type(y) is not mpf:
        (top, bottom), (other_top, other_bottom) = x.as_integer_ratio(), y.as_integer_ratio()
        return y if top == bottom else ratio(top * other_top, bottom * other_bottom)
    return to_float(x) * to_float(y) if x and y else 0


def divide(x: Real, y: Real) -> Real:
    """Raises `Undefined` for a divisor of 0."""
    _need(y != 0)
    if is_exact(x) and is_exact(y):
        return ratio(x.numerator * y.denominator, x.denominator * y.numerator)
    return to_float(x) / to_float(y) if x else 0


def whole(x: Real) -> int | None:
    """The integer that `x` is, to within rounding."""
    if is_exact(x):
        return int(x) if x.denominator == 1 else None
    if mp.mag(x) > mp.prec // 2:
        raise Inconclusive("a number is too large to round")
    nearest = int(mp.nint(x))
    return nearest if not x or (nearest and mp.mag(x - nearest) < mp.mag(x) - 3 * mp.prec // 4) else None


def _need(condition: bool) -> None:
    if not condition:
        raise Undefined


def _moderate(x: Real) -> Real:
    x = to_float(x)
    if mp.mag(x) > _LARGEST_ARGUMENT:
        raise Inconclusive("a number is too large")
    return x


def power(x: Real, y: Real) -> Real:
    """0^0 is 1, and a negative base needs a whole exponent."""
    if not x:
        _need(y >= 0)
        return int(not y)
    n = whole(y) if is_exact(y) or x < 0 else None
    if n is None:
        _need(x > 0)
        return 1 if x == 1 else to_float(x) ** _moderate(y)
    if is_exact(x) and abs(n) * (x.numerator.bit_length() + x.denominator.bit_length()) < _EXACT_BITS:
        top, bottom = x.as_integer_ratio()[:: 1 if n >= 0 else -1]
        return ratio(top ** abs(n), bottom ** abs(n))
    size = 1 if abs(x) == 1 else abs(to_float(x)) ** _moderate(n)
    return -size if x < 0 and n % 2 else size


def sqrt(x: Real) -> Real:
    """Exact for the square of a fraction."""
    _need(x >= 0)
    if is_exact(x):
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root * root == x:
            return tidy(root)
    return mp.sqrt(to_float(x))


def log(x: Real) -> Real:
    """Accurate also beside 1."""
    _need(x > 0)
    if is_exact(x) and abs(x - 1) * 8 < 1:
        return mp.log1p(to_float(x - 1)) if x != 1 else 0
    return mp.log(to_float(x))


def gamma(x: Real) -> Real:
    """Exact for a small whole number."""
    _need(x > 0 or whole(x) is None)
    return math.factorial(x - 1) if type(x) is int and x < 200 else mp.gamma(_moderate(x))


def _digamma(x: Real) -> Real:
    _need(x > 0 or whole(x) is None)
    return mp.digamma(_moderate(x))


def _zeta(x: Real) -> Real:
    _need(whole(x) != 1)
    return mp.zeta(_moderate(x)) or 0


def binomial(n: Real, k: Real) -> Real:
    """The falling product for a whole k, and else a ratio of gammas."""
    count = whole(k)
    if count is None:
        _need(all(x > -1 or whole(x) is None for x in (n, to_float(n) - to_float(k))))
    elif count < 0 or (type(n) is int and 0 <= n < count):
        return 0
    elif type(n) is int and 0 <= n <= 1000:
        return math.comb(n, count)
    elif is_exact(n) and count <= 50:
        return tidy(math.prod((Fraction(n - i, i + 1) for i in range(count)), start=Fraction(1)))
    return mp.binomial(_moderate(n), _moderate(k))


def floor(x: Real) -> int:
    """A number within rounding of an integer is taken as that integer."""
    nearest = whole(x)
    return nearest if nearest is not None else int(math.floor(x) if is_exact(x) else mp.floor(x))


def _tan(x: Real) -> Real:
    _need(mp.mag(mp.cos(_moderate(x))) > -3 * mp.prec // 4)
    return mp.tan(to_float(x)) if x else 0


def _wave(function: Callable[[Real], Real], at_zero: int) -> Callable[[Real], Real]:
    def value(x: Real) -> Real:
        if not x:
            return at_zero
        if mp.mag(to_float(x)) > mp.prec // 4:
            raise Inconclusive("an angle is too large")
        result = function(to_float(x))
        return 0 if abs(x) > 1 and mp.mag(result) < -3 * mp.prec // 4 else result

    return value


def _arc(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
    def value(x: Real) -> Real:
        _need(abs(x) <= 1 or whole(abs(x)) == 1)
        return function(to_float(max(-1, min(1, x)))) or 0

    return value


def _lambert(branch: int) -> Callable[[Real], Real]:
    def value(x: Real) -> Real:
        x = to_float(x)
        if x < 0 and whole(x * mp.e) == -1:
            return -1
        _need(x * mp.e > -1 and (x < 0 or not branch))
        return mp.re(mp.lambertw(x, branch)) or 0

    return value


def _error_function(x: Real, complement: bool) -> Real:
    x = to_float(x)
    if mp.mag(x) > 200:
        raise Inconclusive("a number is too large")
    return (mp.erfc(x) if complement else mp.erf(x)) if x else int(complement)


def _smooth(function: Callable[[Real], Real], at_zero: int) -> Callable[[Real], Real]:
    return lambda x: function(_moderate(x)) if x else at_zero


WITH_POLES = ("tan", "gamma", "factorial", "binomial", "pow", "digamma", "zeta")
FUNCTIONS: dict[str, Callable[..., Real]] = {
    "pi": lambda: +mp.pi,
    "e": lambda: +mp.e,
    "oo": lambda: mp.inf,
    "minus_oo": lambda: -mp.inf,
    "div": divide,
    "pow": power,
    "sqrt": sqrt,
    "log": log,
    "exp": _smooth(mp.exp, 1),
    "sin": _wave(mp.sin, 0),
    "cos": _wave(mp.cos, 1),
    "tan": _tan,
    "asin": _arc(mp.asin),
    "acos": _arc(mp.acos),
    "atan": _smooth(mp.atan, 0),
    "sinh": _smooth(mp.sinh, 0),
    "cosh": _smooth(mp.cosh, 1),
    "tanh": _smooth(mp.tanh, 0),
    "erf": lambda x: _error_function(x, False),
    "erfc": lambda x: _error_function(x, True),
    "gamma": gamma,
    "factorial": lambda x: gamma(x + 1),
    "digamma": _digamma,
    "zeta": _zeta,
    "binomial": binomial,
    "lambertw": _lambert(0),
    "lambertw_lower": _lambert(-1),
}
