"""Terms as the JSON trees that a figure evaluates: see `numerics/trees.py`."""

from __future__ import annotations

import math

from proofbook.language.build import total
from proofbook.language.meaning import unfold
from proofbook.language.sorts import BOOL, is_number
from proofbook.language.terms import Term, call, open_lam
from proofbook.numerics.trees import OPERATIONS
from proofbook.results import Tree

_CONSTANTS = {"pi": math.pi, "e": math.e, "true": 1, "false": 0}


class NotPlottable(ValueError):
    """A term has an operation that a figure cannot evaluate."""


def to_tree(term: Term) -> Tree:
    """Raises `NotPlottable`."""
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
    if op not in OPERATIONS and op not in ("ite", "and", "or"):
        raise NotPlottable(
            f"a figure cannot evaluate {op!r} in {term}: plot a closed form that a step proves"
        )
    return [op, *map(_tree, args)]
