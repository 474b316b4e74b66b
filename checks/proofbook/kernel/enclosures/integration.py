"""Rigorous values of integrals over a finite range on which the integrand is defined and bounded. Trusted.

Arb bounds the error of Gauss's rule by the size of the integrand on an ellipse. That is right only if the
integrand is holomorphic there, so `_extension` refuses any box that may meet a pole, a cut or a kink.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

from flint import acb, arb, ctx

from proofbook.kernel.enclosures import balls
from proofbook.kernel.enclosures.balls import Unknown, Unsupported
from proofbook.kernel.enclosures.spans import as_ball, as_span
from proofbook.language.sorts import INFINITE
from proofbook.language.terms import Term, uses_parameter

if TYPE_CHECKING:
    from proofbook.kernel.enclosures.enclosure import Bound, Encloser, Value

MAX_BITS = 200
MAX_EVALUATIONS = 6000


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
    **{name: getattr(acb, name) for name in ("exp", "sin", "cos", "sinh", "cosh", "erf", "erfc", "gamma")},
    "neg": operator.neg,
    "log": _log,
    "sqrt": lambda z: _only_if(z.real > 0, z).sqrt(),
    "tan": lambda z: z.sin() / z.cos(),
    "tanh": lambda z: z.sinh() / z.cosh(),
    "atan": lambda z: _only_if(abs(z.imag) < 1 or z.real > 0 or z.real < 0, z).atan(),
    "asin": lambda z: _only_if(abs(z.real) < 1, z).asin(),
    "acos": lambda z: _only_if(abs(z.real) < 1, z).acos(),
    "factorial": lambda z: (z + 1).gamma(),
    "lambertw": lambda z: _only_if(z.real * arb.const_e() > -1, z).lambertw(),
    "sign": _sign,
    "abs": lambda z: z * _sign(z),
    "floor": _floor,
    "ceiling": lambda z: -_floor(-z),
}


def _ball(value: Value) -> Any:
    return acb(value if balls.is_exact(value) else as_ball(as_span(value)))


def _extension(encloser: Encloser, body: Term, bound: Bound) -> Callable[[Any], Any]:
    """The integrand on complex boxes. It raises `Unknown` unless it is holomorphic on the box."""
    if not uses_parameter(body):
        value = _ball(encloser.value(body, (None, *bound)))
        return lambda _: value
    if body.op == "bound":
        return lambda z: z
    if body.op not in _FOLDS and body.op not in _FUNCTIONS:
        raise Unsupported(f"{body.op} cannot be integrated numerically")
    parts = [_extension(encloser, arg, bound) for arg in body.args]

    def at(z: Any) -> Any:
        args = [part(z) for part in parts]
        result = reduce(_FOLDS[body.op], args) if body.op in _FOLDS else _FUNCTIONS[body.op](*args)
        return _only_if(result.is_finite(), result)

    return at


def integral(encloser: Encloser, term: Term, bound: Bound) -> Value:
    f, *ends = term.args
    if ctx.prec > MAX_BITS or any(end.sort == INFINITE for end in ends):
        raise Unsupported("the range is infinite, or the precision too high")
    extension, sizes = _extension(encloser, f.args[0], bound), []

    def integrand(z: Any, holomorphic: bool) -> Any:
        sizes.append(f.size)
        try:
            return extension(z)
        except Unknown:
            pass
        try:
            # On the real line a bound is enough, and spans give one across a kink.
            on_the_line = _only_if(not holomorphic and z.imag.is_zero(), z.real)
            return _ball(encloser.value(f.args[0], (as_span(on_the_line), *bound)))
        except Unknown:
            return acb(arb.nan())

    low, high = (_ball(encloser.value(end, bound)) for end in ends)
    tolerance = arb(2) ** (-2 * ctx.prec // 3)
    value = acb.integral(
        integrand, low, high, rel_tol=tolerance, abs_tol=tolerance, eval_limit=MAX_EVALUATIONS
    )
    encloser.spend(sum(sizes))
    if not value.is_finite():
        raise Unsupported("the integrand may be undefined or unbounded")
    return value.real
