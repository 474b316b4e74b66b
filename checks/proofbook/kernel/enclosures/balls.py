"""Operations on single numbers: exact rationals while they stay small, and else Arb balls. Trusted.

Arb answers False to a comparison that it cannot decide, so only a comparison that is True is relied on.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from proofbook.language.functions import FUNCTIONS

Number: TypeAlias = Any  # an `fmpq`, or a finite `arb`

ZERO, ONE = fmpq(0), fmpq(1)
# A rational may be this many times as long as the working precision.
_EXACT_LENGTH = 32


class Unknown(Exception):
    """No enclosure was found. A higher precision or a smaller box may give one."""


class Unsupported(Unknown):
    """No precision would help: a variable has no value, or a part has none, or the work is too much."""


def exact(value: Fraction | int) -> Number:
    """A rational, as FLINT holds it."""
    return fmpq(value.numerator, value.denominator)


def is_exact(x: object) -> bool:
    """Whether it is a rational, and not a ball or an interval."""
    return type(x) is fmpq


def is_whole(x: Number) -> bool:
    """Whether it is exactly an integer."""
    return type(x) is fmpq and bool(x.q == 1)


def tidy(x: Number) -> Number:
    """A result in the form that the operations take."""
    if type(x) is fmpq:
        return x if x.height_bits() <= _EXACT_LENGTH * ctx.prec else arb(x)
    if not x.is_finite():
        raise Unknown("a ball is not finite")
    if x.is_exact():
        mantissa, exponent = x.man_exp()
        if abs(exponent) <= ctx.prec:
            return fmpq(mantissa) * fmpq(2) ** int(exponent)
    return x


def demand(condition: bool, what: str) -> None:
    """Give up unless a condition is certain."""
    if not condition:
        raise Unknown(f"cannot rule out {what}")


def _divide(x: Number, y: Number) -> Number:
    demand(y > 0 or y < 0, "division by 0")
    return x / y


def _whole_power(x: Number, n: fmpz) -> Number:
    if n < 0:
        return _divide(ONE, _whole_power(x, -n))
    if type(x) is fmpq:
        if x.q == 1 and abs(x) <= 1:
            return x ** (2 - int(n % 2)) if n else ONE
        if n * x.height_bits() <= _EXACT_LENGTH * ctx.prec:
            return x ** int(n)
    x = arb(x)
    if x > 0 or x < 0:
        return abs(x) ** n * (-1 if x < 0 and n % 2 else 1)
    # Arb gives nan for a power of a ball around 0.
    return ONE if n == 0 else arb(0, (x.abs_upper() ** n).abs_upper())


def _rational_root(x: Number, degree: fmpz) -> Number | None:
    if type(x) is not fmpq or degree > max(x.height_bits(), 2):
        return None
    root = fmpq(x.p.root(int(degree)), x.q.root(int(degree)))
    return root if root ** int(degree) == x else None


def power(x: Number, y: Number) -> Number:
    """x^y, exactly if it is a short rational."""
    if is_whole(y):
        return _whole_power(x, y.p)
    if x == 0:
        demand(y > 0, "0 to a negative power")
        return ZERO
    demand(x > 0, "a negative base to a power that is not an integer")
    root = _rational_root(x, y.q) if is_exact(y) else None
    return arb(x) ** arb(y) if root is None else _whole_power(root, y.p)


def _sqrt(x: Number) -> Number:
    demand(x >= 0, "the square root of a negative number")
    root = _rational_root(x, fmpz(2))
    return arb(x).sqrt() if root is None else root


def _gamma(x: Number) -> Number:
    if is_whole(x):
        demand(x > 0, "a pole of gamma")
        if x.p * x.p.bit_length() <= _EXACT_LENGTH * ctx.prec:
            return fmpq(fmpz.fac_ui(int(x.p) - 1))
    demand(x > 0 or not arb(x).contains_integer(), "a pole of gamma")
    return arb(x).gamma()


def _binomial(n: Number, k: Number) -> Number:
    if not is_whole(k):
        demand(is_exact(k) or n > -1 and n - k > -1 and k > -1, "a pole of gamma")
        return _gamma(n + 1) / _gamma(n - k + 1) / _gamma(k + 1)
    if k < 0 or (is_whole(n) and 0 <= n < k):
        return ZERO
    if is_whole(n) and n < 0:
        return _binomial(k - n - 1, k) * (-1 if k.p % 2 else 1)
    if is_whole(n) and n < 2**31 and min(k, n - k) * n.height_bits() <= _EXACT_LENGTH * ctx.prec:
        return fmpq(fmpz.bin_uiui(int(n.p), int(k.p)))
    if k > 64:
        return _gamma(n + 1) / _gamma(n - k + 1) / _gamma(k + 1)
    result = ONE
    for index in range(int(k.p)):
        result = tidy(result * (n - index) / (index + 1))
    return result


def _floor(x: Number) -> Number:
    if is_exact(x):
        return fmpq(x.floor())
    if not abs(x) < arb(2) ** ctx.prec:
        return x + arb(0, 1)
    low, high = x.lower().floor(), x.upper().floor()
    return low if low == high else low.union(high)


def _sign(x: Number) -> Number:
    return ONE if x > 0 else -ONE if x < 0 else ZERO if x == 0 else arb(0, 1)


def _larger(x: Number, y: Number) -> Number:
    return x if x >= y else y if y >= x else arb(x).max(arb(y))


OPERATIONS: dict[str, Callable[..., Number]] = {
    "pi": arb.pi,
    "e": arb.const_e,
    "add": lambda x, y: x + y,
    "sub": lambda x, y: x - y,
    "mul": lambda x, y: x * y,
    "neg": lambda x: -x,
    "abs": abs,
    "div": _divide,
    "pow": power,
    **{name: lambda x, ball=function.ball: ball(arb(x)) for name, function in FUNCTIONS.items()},
    # These have exact values at some rationals.
    "sqrt": _sqrt,
    "gamma": _gamma,
    "factorial": lambda x: _gamma(x + 1),
    "binomial": _binomial,
    "floor": _floor,
    "ceiling": lambda x: -_floor(-x),
    "sign": _sign,
    "max": _larger,
    "min": lambda x, y: -_larger(-x, -y),
}
