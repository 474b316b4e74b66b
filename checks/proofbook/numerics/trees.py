"""Evaluates the JSON trees of figures with mpmath, as the page does with `evaluate.js`. No verdict uses it.

A tree is a number, a variable's name, or a list of an operator and its arguments. A sum or a product is
`[op, index, body, low, high]`. A statement is 1 or 0, and whatever is undefined is NaN.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any

import mpmath

from proofbook.results import Axis, Tree

SAMPLES = 240
MAX_TERMS = 10_000
_mp = mpmath.mp.clone()
_mp.dps = 20
_number = lru_cache(maxsize=1024)(_mp.mpf)


def _binomial(n: Any, k: Any) -> Any:
    """With the domain that it has in a claim, where mpmath would take a limit."""
    if _mp.isint(k):
        return _mp.binomial(n, k) if k >= 0 else 0
    return _mp.gamma(n + 1) / _mp.gamma(k + 1) / _mp.gamma(n - k + 1)


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{
        name: getattr(_mp, name)
        for name in (
            *("sqrt", "exp", "log", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
            *("erf", "erfc", "gamma", "factorial", "lambertw", "floor", "sign"),
        )
    },
    **{name: getattr(operator, name) for name in ("sub", "neg", "abs", "pow", "ne", "lt", "le", "gt", "ge")},
    "eq": lambda left, right: _mp.almosteq(left, right, 1e-12, 0),
    "add": lambda *terms: _mp.fsum(terms),
    "mul": lambda *factors: reduce(operator.mul, factors),
    "div": operator.truediv,
    "binomial": _binomial,
    "min": min,
    "max": max,
    "ceiling": _mp.ceil,
    "lambertw_lower": lambda x: _mp.lambertw(x, -1),
    "indicator": lambda truth: truth,
    "not": operator.not_,
}


def grid(axis: Axis) -> list[float]:
    """Where the curves are sampled."""
    low, high = axis["low"], axis["high"]
    shares = [step / SAMPLES for step in range(SAMPLES + 1)]
    points = [low * (high / low) ** s if axis["log"] else low + (high - low) * s for s in shares]
    return list(dict.fromkeys(float(math.floor(x + 0.5)) for x in points)) if axis["integer"] else points


def evaluate(tree: Tree, values: Mapping[str, float]) -> float:
    """A tree's value, or NaN."""
    try:
        return float(_value(tree, values))
    except (ArithmeticError, ValueError):
        return math.nan


def _value(tree: Tree, values: Mapping[str, float]) -> Any:
    if not isinstance(tree, list):
        return _number(values[tree] if isinstance(tree, str) else tree)
    op, *args = tree
    if op == "ite":
        return _value(args[1] if _value(args[0], values) else args[2], values)
    if op in ("and", "or"):
        return _mp.mpf((all if op == "and" else any)(_value(arg, values) for arg in args))
    if op in ("sum", "product"):
        low, high = _value(args[2], values), _value(args[3], values)
        if not (_mp.isint(low) and _mp.isint(high)) or high - low > MAX_TERMS:
            raise ValueError
        terms = [_value(args[1], {**values, args[0]: k}) for k in range(int(low), int(high) + 1)]
        return _mp.fsum(terms) if op == "sum" else _mp.fprod(terms)
    result = _mp.convert(OPERATIONS[op](*[_value(arg, values) for arg in args]))
    # Past this size, one more exponential would not finish. An infinity and a NaN fail the test too.
    if not isinstance(result, _mp.mpf) or not _mp.mag(result) <= 100_000:
        raise ValueError
    return result
