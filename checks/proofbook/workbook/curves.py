"""Terms as JSON trees that a figure can evaluate, here with mpmath and in the page with `evaluate.js`.

A tree is a number, a variable's name, or a list of an operator and its arguments. A sum or a product is
`[op, index, body, low, high]`. A statement is 1 or 0, and whatever is undefined is NaN. No verdict uses these.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import mpmath

from proofbook.language.build import total
from proofbook.language.meaning import unfold
from proofbook.language.sorts import BOOL, is_number
from proofbook.language.terms import Term, call, open_lam
from proofbook.results import Tree

MAX_TERMS = 10_000
_mp = mpmath.mp.clone()
_mp.dps = 20

_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{
        name: getattr(_mp, name)
        for name in (
            *("sqrt", "exp", "log", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
            *("erf", "erfc", "gamma", "factorial", "binomial", "lambertw", "floor", "sign"),
        )
    },
    **{name: getattr(operator, name) for name in ("sub", "neg", "abs", "pow", "ne", "lt", "le", "gt", "ge")},
    "eq": lambda left, right: _mp.almosteq(left, right, 1e-12, 0),
    "add": lambda *terms: _mp.fsum(terms),
    "mul": lambda *factors: _mp.fprod(factors),
    "div": operator.truediv,
    "min": min,
    "max": max,
    "ceiling": _mp.ceil,
    "lambertw_lower": lambda x: _mp.lambertw(x, -1),
    "indicator": lambda truth: truth,
    "not": operator.not_,
}
_CONSTANTS = {"pi": math.pi, "e": math.e, "true": 1, "false": 0}


class NotPlottable(ValueError):
    """A term has an operation that a figure cannot evaluate."""


def to_tree(term: Term) -> Tree:
    return _tree(unfold(term))


def _tree(term: Term) -> Tree:
    op, args = term.op, term.args
    if not (is_number(term.sort) or term.sort == BOOL):
        raise NotPlottable(f"{term} is not a finite number")
    if op == "num":
        if abs(term.data) > 10**300:
            raise NotPlottable("a number in it is too large to draw")
        return float(term.data)
    if op == "var":
        return term.name
    if op in _CONSTANTS:
        return _CONSTANTS[op]
    if op in ("sum", "product"):
        index, body = open_lam(args[0], term)
        return [op, index.name, _tree(body), _tree(args[1]), _tree(args[2])]
    if op == "expect" and args[0].op == "finite":
        atoms = zip(args[0].args[::2], args[0].args[1::2], strict=True)
        return _tree(total([weight * call(args[1], value) for weight, value in atoms]))
    if op not in _OPERATIONS and op not in ("ite", "and", "or"):
        raise NotPlottable(f"a figure cannot evaluate {op!r} in {term}: plot a closed form that a step proves")
    return [op, *map(_tree, args)]


def evaluate(tree: Tree, values: Mapping[str, float]) -> float:
    try:
        return float(_value(tree, values))
    except (ArithmeticError, ValueError):
        return math.nan


def _value(tree: Tree, values: Mapping[str, float]) -> Any:
    if not isinstance(tree, list):
        return _mp.mpf(values[tree] if isinstance(tree, str) else tree)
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
    result = _mp.convert(_OPERATIONS[op](*[_value(arg, values) for arg in args]))
    # Past this size, one more exponential would not finish.
    if not isinstance(result, _mp.mpf) or not _mp.isfinite(result) or _mp.mag(result) > 100_000:
        raise ValueError
    return result
