"""A line's left side minus its right, as sympy would write it. It is for the reader: the kernel decides."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import sympy

from proofbook.kernel import Refusal
from proofbook.kernel.algebra.normal import normal
from proofbook.language.build import ZERO
from proofbook.language.formulas import formula
from proofbook.language.meaning import unfold
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import is_number
from proofbook.language.sympy_bridge import from_sympy, to_sympy
from proofbook.language.terms import Term, replace, var
from proofbook.replay.runs import ItemRun
from proofbook.results import Checked

_RATIONAL = ("add", "sub", "neg", "mul", "div")
_MOST_UNKNOWNS, _MOST_OPERATIONS, _HIGHEST_POWER = 6, 30, 8


def add_differences(run: ItemRun) -> None:
    """Give `difference` to a result's statement and to its steps, where it tells a reader something."""
    claims = [run.claim, *[link.shown for link in run.links]]
    parts: list[Checked] = [run.record, *run.record["steps"]]
    for part, claim in zip(parts, claims, strict=True):
        part.pop("difference", None)
        if (gap := difference(claim.statement)) is not None:
            part["difference"] = formula(gap)


def difference(statement: Term) -> Term | None:
    """0 for an identity, and factored for an inequality, with means and the like as unknowns.

    None if that says no more than the line does.
    """
    if statement.op not in RELATIONS or not is_number(statement.args[0].sort):
        return None
    gap = statement.args[0] - statement.args[1]
    with suppress(Refusal):
        if normal(unfold(gap)) == ZERO:
            return ZERO
    left, right = (_leaves(side) for side in statement.args)
    unknowns = list(dict.fromkeys(part for part in left + right if part.op != "num"))
    if set(left).isdisjoint(right) or len(unknowns) > _MOST_UNKNOWNS or len(left + right) > _MOST_OPERATIONS:
        return None
    # Only the arithmetic is sympy's, so that it leaves each unknown as the author wrote it.
    names = {part: var(f"part {place}") for place, part in enumerate(unknowns)}
    with suppress(ValueError, sympy.PolynomialError):
        factored = sympy.factor(to_sympy(replace(gap, names)))
        if factored == 0:
            return ZERO
        if statement.op != "eq" and sympy.count_ops(factored) <= _MOST_OPERATIONS:
            return replace(from_sympy(_in_order(factored)), {x: part for part, x in names.items()})
    return None


def _in_order(expression: Any) -> Any:
    """With the terms of each sum as sympy prints them, and not as it stores them."""
    if expression.is_Add:
        return sympy.Add(*map(_in_order, expression.as_ordered_terms()), evaluate=False)
    if expression.is_Mul or expression.is_Pow:
        return expression.func(*map(_in_order, expression.args), evaluate=False)
    return expression


def _leaves(term: Term) -> list[Term]:
    """The numbers and the unknowns of which a term is a rational function."""
    if term.op in _RATIONAL:
        return [leaf for part in term.args for leaf in _leaves(part)]
    exponent = term.args[1] if term.op == "pow" else None
    if (
        exponent is not None
        and exponent.op == "num"
        and exponent.data in range(-_HIGHEST_POWER, _HIGHEST_POWER)
    ):
        return _leaves(term.args[0])
    return [term]
