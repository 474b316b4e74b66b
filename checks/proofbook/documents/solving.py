"""Moves a trial point so that it meets the equations among its givens."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain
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


def _stretched(value: Term, by: Fraction) -> Term:
    """For a function, this moves a sum that a shift leaves as it is."""
    if value.op == "lam":
        return Term("lam", (_stretched(value.args[0], by),), value.data, value.hint)
    return num(value.data * (1 + by)) if value.op == "num" else (1 + by) * value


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


def _moves(x: Term, gap: Term, point: dict[Term, Term], evaluator: Evaluator) -> Iterator[Term]:
    """The values of x that would close the gap if it were linear in x."""
    result = x.sort
    while s.is_function(result):
        result = result.args[1]
    for move in (_shifted, _stretched)[: s.is_number(result) and 1 + s.is_function(x.sort)]:
        gaps = [evaluator.number(gap, {**point, x: move(point[x], Fraction(by))}) for by in (0, 1)]
        if gaps[0] and gaps[1] and gaps[0][1] and gaps[1][1] and gaps[0][0] != gaps[1][0]:
            by = gaps[0][0] / (gaps[0][0] - gaps[1][0])
            if (result == s.REAL or by.denominator == 1) and (move is _shifted or by != -1):
                yield move(point[x], by)


def solve(equation: Term, earlier: Sequence[Term], point: dict[Term, Term], evaluator: Evaluator) -> None:
    """Move one unknown so that an equation holds, and the earlier ones stay true."""
    if evaluator.accepts(equation, point):
        return
    gap, taken = _gap(equation), variables(*earlier)
    unknowns = sorted(
        variables(equation), key=lambda x: (x in taken, x not in equation.args, x.sort != s.REAL)
    )
    linear = ((x, value) for x in unknowns for value in _moves(x, gap, point, evaluator))
    # An unknown may be the size of a matrix.
    sizes = ((x, num(size)) for x in unknowns if s.is_number(x.sort) for size in (2, 3))
    for x, value in chain(linear, sizes):
        if all(evaluator.accepts(e, {**point, x: value}) for e in (equation, *earlier) if x in e.free):
            point[x] = value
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
