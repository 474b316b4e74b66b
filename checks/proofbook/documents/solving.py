"""Moves a trial point so that it meets the equations among its givens."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.sorts import SortError
from proofbook.language.terms import (
    Term,
    as_term,
    call,
    lam,
    make,
    num,
    open_lam,
    substitute,
    variables,
)
from proofbook.numerics.evaluator import Evaluator


def _shifted(value: Term, by: Fraction) -> Term:
    if value.op == "lam":
        return Term("lam", (_shifted(value.args[0], by),), value.data, value.hint)
    return num(value.data + by) if value.op == "num" else value + by


def _definition(given: Term) -> tuple[Term, Term] | None:
    """The variable that an equation defines, and its value. It may define a function at every index."""
    indices: list[Term] = []
    while given.op == "forall" or (indices and given.op == "implies"):
        if given.op == "forall":
            index, given = open_lam(given.args[0], *indices)
            indices.append(index)
        else:
            given = given.args[1]
    for name, value in (given.args, given.args[::-1]) if given.op == "eq" else ():
        while name.op == "named":
            name = call(*name.args)
        x, *arguments = name.args if name.op == "apply" else (name,)
        is_general = len(arguments) == len(indices) and set(arguments) == set(indices)
        if x.op == "var" and x not in value.free and is_general:
            for argument in reversed(arguments):
                value = lam(argument, value)
            if s.fits(value.sort, x.sort):
                return x, value
    return None


def definitions(givens: Sequence[Term]) -> dict[Term, Term]:
    """Values for some variables in terms of the others, which make as many of the givens true."""
    values: dict[Term, Term] = {}
    for x, written in filter(None, map(_definition, givens)):
        value = substitute(written, values)
        if x not in values and x not in value.free:
            values = {y: substitute(old, {x: value}) for y, old in values.items()} | {x: value}
    return values


def _gap(equation: Term) -> Term:
    """What must be zero. A denominator that the sides share would make it nonlinear."""
    left, right = equation.args
    if left.op == "div" and (right == b.ZERO or (right.op == "div" and left.args[1] == right.args[1])):
        return left.args[0] - (right.args[0] if right.args else right)
    return left - right


def solve(equation: Term, earlier: Sequence[Term], point: dict[Term, Term], evaluator: Evaluator) -> None:
    """Move one unknown so that an equation holds, if it is linear in it and the earlier ones stay true."""
    if evaluator.accepts(equation, point):
        return
    gap, taken = _gap(equation), variables(*earlier)
    for x in sorted(
        variables(equation), key=lambda x: (x in taken, x not in equation.args, x.sort != s.REAL)
    ):
        result = x.sort
        while s.is_function(result):
            result = result.args[1]
        if not s.is_number(result):
            continue
        gaps = [evaluator.number(gap, {**point, x: _shifted(point[x], Fraction(by))}) for by in (0, 1)]
        if gaps[0] and gaps[1] and gaps[0][1] and gaps[1][1] and gaps[0][0] != gaps[1][0]:
            by = gaps[0][0] / (gaps[0][0] - gaps[1][0])
            moved, touched = _shifted(point[x], by), [e for e in (equation, *earlier) if x in e.free]
            is_whole = result == s.REAL or by.denominator == 1
            if is_whole and all(evaluator.accepts(e, {**point, x: moved}) for e in touched):
                point[x] = moved
                return


def computed(value: Term, evaluator: Evaluator) -> Term:
    """A closed term as a number or an array of numbers, where it is exactly that."""

    def written(x: Any) -> Term:
        if type(x) is tuple:
            return make("matrix" if type(x[0]) is tuple else "vector", *map(written, x))
        return as_term(x)

    with suppress(SortError):
        return written(evaluator.value(value, {}))
    return value
