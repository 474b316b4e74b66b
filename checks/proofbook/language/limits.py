"""Limits on the size, nesting and magnitude of what a user may type."""

from __future__ import annotations

import decimal
import math
import operator
from collections.abc import Callable
from decimal import Decimal
from functools import reduce

from proofbook.language.terms import Term

MAX_LENGTH = 20_000  # characters in one claim or given
MAX_GIVENS = 200
MAX_NESTING = 100  # brackets, signs and exponents inside one another
MAX_DEPTH = 250  # operations on top of one another
MAX_DIGITS = 4_000  # in a number, counting the zeros that its exponent stands for
MAX_MAGNITUDE = 1_000_000  # a constant lies between 10 to the minus this and 10 to the plus this, or is 0

_ROUGH = decimal.Context(
    prec=40,
    Emax=MAX_MAGNITUDE,
    Emin=-MAX_MAGNITUDE,
    traps=[decimal.Overflow, decimal.Underflow, decimal.InvalidOperation, decimal.DivisionByZero],
)


class LimitError(ValueError):
    """A term is beyond one of the limits."""


def _factorial(x: Decimal) -> Decimal:
    return Decimal(math.lgamma(min(x, Decimal(10**9)) + 1)).exp()


def _binomial(n: Decimal, k: Decimal) -> Decimal:
    k = min(k, n - k)
    if k <= 0:
        raise ValueError
    # From the entropy bound, which is close enough and does not cancel as three factorials would.
    return (k * (n / k).ln() + (n - k) * (n / (n - k)).ln()).exp()


def _exp(x: Decimal) -> Decimal:
    if abs(x) > MAX_MAGNITUDE:
        raise ValueError  # Not a refusal: nothing writes out the digits of an exponential.
    return x.exp()


_ESTIMATES: dict[str, Callable[..., Decimal]] = {
    "add": lambda *terms: reduce(operator.add, terms),
    "mul": lambda *factors: reduce(operator.mul, factors),
    "sub": operator.sub,
    "div": operator.truediv,
    "pow": lambda base, exponent: (+base) ** (+exponent),
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "floor": lambda x: x.to_integral_value(decimal.ROUND_FLOOR),
    "ceiling": lambda x: x.to_integral_value(decimal.ROUND_CEILING),
    "sqrt": Decimal.sqrt,
    "exp": _exp,
    "factorial": _factorial,
    "gamma": lambda x: _factorial(x - 1),
    "binomial": _binomial,
    "pi": lambda: Decimal(math.pi),
    "e": lambda: Decimal(math.e),
}


class Gauge:
    """Measures terms as a reader builds them, so that an error can point at the place."""

    def __init__(self) -> None:
        self._measured: dict[Term, tuple[int, Decimal | None]] = {}

    def admit(self, term: Term) -> Term:
        """`term`, unless it is beyond a limit."""
        self._measure(term)
        return term

    def _measure(self, term: Term) -> tuple[int, Decimal | None]:
        if term not in self._measured:
            parts = [self._measure(arg) for arg in term.args]
            depth = 1 + max((depth for depth, _ in parts), default=0)
            if depth > MAX_DEPTH:
                raise LimitError(f"more than {MAX_DEPTH} operations lie on top of one another")
            self._measured[term] = depth, _estimate(term, [value for _, value in parts])
        return self._measured[term]


def _estimate(term: Term, args: list[Decimal | None]) -> Decimal | None:
    """The rough value of a constant. It decides only whether to refuse, never a verdict."""
    try:
        with decimal.localcontext(_ROUGH):
            if term.op == "num":
                return Decimal(term.data.numerator) / Decimal(term.data.denominator)
            return _ESTIMATES[term.op](*args) if term.op in _ESTIMATES and None not in args else None
    except decimal.Overflow:
        raise LimitError(f"this number is too large: the limit is 10^{MAX_MAGNITUDE}") from None
    except decimal.Underflow:
        raise LimitError(f"this number is too small: the limit is 10^-{MAX_MAGNITUDE}") from None
    except (ArithmeticError, ValueError):
        return None
