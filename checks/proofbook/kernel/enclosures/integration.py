"""Rigorous values of integrals over a finite range on which the integrand is defined and bounded. Trusted.

Arb bounds the error of Gauss's rule by the size of the integrand on an ellipse. That is right only if the
integrand is holomorphic there, so `_extension` refuses any box that may meet a pole, a cut or a kink.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import Any

from flint import acb, arb, ctx

from proofbook.kernel.enclosures.balls import Number, Unknown, Unsupported
from proofbook.kernel.enclosures.intervals import Interval, around, as_ball
from proofbook.language.functions import FUNCTIONS
from proofbook.language.terms import Term, uses_parameter

MAX_BITS = 200
EVALUATIONS_A_BIT = 100
# The value of a part of the integrand, where its variable lies in an interval.
Valuation = Callable[[Term, Interval | None], Number | Interval]


def _only_if(holomorphic: bool, z: Any) -> Any:
    if not holomorphic:
        raise Unknown("a function may not be holomorphic")
    return z


def _log(z: Any) -> Any:
    return _only_if(z.real > 0, z).log()


def _sign(z: Any) -> Any:
    return acb(1 if _only_if(z.real > 0 or z.real < 0, z).real > 0 else -1)


def _floor(z: Any) -> Any:
    return acb(_only_if(not z.real.contains_integer(), z).real.floor())


def _larger(z: Any, w: Any) -> Any:
    return z if _sign(z - w) == 1 else w


_FOLDS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "max": _larger,
    "min": lambda z, w: -_larger(-z, -w),
    "pow": lambda z, w: (
        z ** int(w.unique_fmpz()) if w.is_exact() and w.contains_integer() else (_log(z) * w).exp()
    ),
}
_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    **{name: function.ball for name, function in FUNCTIONS.items() if function.meromorphic},
    "neg": operator.neg,
    "log": _log,
    "sqrt": lambda z: _only_if(z.real > 0, z).sqrt(),
    "atan": lambda z: _only_if(abs(z.imag) < 1 or z.real > 0 or z.real < 0, z).atan(),
    "asin": lambda z: _only_if(abs(z.real) < 1, z).asin(),
    "acos": lambda z: _only_if(abs(z.real) < 1, z).acos(),
    "lambertw": lambda z: _only_if(z.real * arb.const_e() > -1, z).lambertw(),
    "sign": _sign,
    "abs": lambda z: z * _sign(z),
    "floor": _floor,
    "ceiling": lambda z: -_floor(-z),
}


def _extension(body: Term, value_of: Valuation) -> Callable[[Any], Any]:
    """The integrand on complex boxes. It raises `Unknown` unless it is holomorphic on the box."""
    if not uses_parameter(body):
        value = acb(as_ball(value_of(body, None)))
        return lambda _: value
    if body.op == "bound":
        return lambda z: z
    if body.op not in _FOLDS and body.op not in _FUNCTIONS:
        raise Unsupported(f"{body.op} cannot be integrated numerically")
    parts = [_extension(arg, value_of) for arg in body.args]

    def at(z: Any) -> Any:
        args = [part(z) for part in parts]
        result = reduce(_FOLDS[body.op], args) if body.op in _FOLDS else _FUNCTIONS[body.op](*args)
        return _only_if(result.is_finite(), result)

    return at


def integral(body: Term, low: Number, high: Number, value_of: Valuation) -> tuple[Number, int]:
    """The integral of the body of a `lam`, or None if it may be unbounded, and how often it was evaluated."""
    if ctx.prec > MAX_BITS:
        raise Unsupported("the precision is too high for an integral")
    extension, count, is_unbounded = _extension(body, value_of), 0, False

    def integrand(z: Any, holomorphic: bool) -> Any:
        nonlocal count, is_unbounded
        if is_unbounded:
            return acb(0)
        count += 1
        with suppress(Unknown):
            return extension(z)
        # On the real line a bound is enough, and intervals give one across a kink.
        if not holomorphic and z.imag.is_zero() and z.is_finite():
            with suppress(Unknown):
                return acb(as_ball(value_of(body, around(z.real))))
            is_unbounded = z.real.rad() < bound**2 or z.real.rel_accuracy_bits() > ctx.prec - 8
        return acb(arb.nan())

    bound, limit = arb(2) ** (-2 * ctx.prec // 3), EVALUATIONS_A_BIT * ctx.prec
    value = acb.integral(integrand, low, high, rel_tol=bound, abs_tol=bound, eval_limit=limit)
    return (value.real if value.is_finite() and not is_unbounded else None), count
