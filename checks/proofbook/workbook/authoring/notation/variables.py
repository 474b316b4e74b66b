"""Sorts, variables and abbreviations."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from proofbook.language import randomness
from proofbook.language import sorts as s
from proofbook.language.sorts import Sort, SortError
from proofbook.language.terms import Term, lam, substitute, var
from proofbook.search import Assignment
from proofbook.workbook.authoring.expressions import Expression, dimension_of, lifted, term_of, variable_of

# Sorts, for `symbols` and `function`.

Size = str | int | Expression
Reals, Integers, Statements = s.REAL, s.INT, s.BOOL


def Space(name: str) -> Sort:
    """Any space of values, such as that of examples or of hypotheses."""
    return s.space(name)


def Laws(values: Sort) -> Sort:
    """The distributions of these values."""
    return s.law(values)


def Sequences(values: Sort) -> Sort:
    """Sequences of these values, with a term `x[i]` for every integer i."""
    return s.sequence(values)


def Pairs(first: Sort, second: Sort) -> Sort:
    """Pairs of a value of each sort."""
    return s.pair(first, second)


def Vectors(size: Size) -> Sort:
    """R^size. A name stands for every dimension from 1 up."""
    return s.vector(dimension_of(size))


def Matrices(rows: Size, columns: Size) -> Sort:
    """Real matrices. A name stands for every size from 1 up."""
    return s.matrix(dimension_of(rows), dimension_of(columns))


def SymmetricMatrices(size: Size) -> Sort:
    """Real symmetric matrices."""
    return s.symmetric(dimension_of(size))


# Variables. Each gives one expression for one name, and a tuple for several.


def _each(names: str, make_one: Callable[[str], Term]) -> Any:
    made = tuple(Expression(make_one(name)) for name in names.replace(",", " ").split())
    return made[0] if len(made) == 1 else made


def symbols(names: str, sort: Sort = Reals) -> Any:
    """Variables, which are real unless a sort is given."""
    return _each(names, lambda name: var(name, sort))


def integers(names: str) -> Any:
    """Variables that range over the integers."""
    return symbols(names, Integers)


def function(names: str, *sorts: Sort, borel: bool = True) -> Any:
    """Jointly Borel functions from all but the last sort to the last. Into `Statements`, they are sets.

    With `borel=False` they need only be universally measurable, as a supremum over a class is.
    """
    return symbols(names, s.function(*sorts, borel=borel))


def random(names: str, sort: Sort = Reals) -> Any:
    """Random variables on one probability space, with no independence among them. Their law is `Pr`."""
    return _each(names, lambda name: randomness.random_variable(name, sort=sort))


@dataclass(frozen=True)
class RandomFamily:
    """Random variables `X[i]`, one for each integer i."""

    name: str
    sort: Sort

    def __getitem__(self, index: Any) -> Expression:
        return Expression(randomness.random_variable(self.name, term_of(index), sort=self.sort))

    # Without this, Python would iterate for ever through `__getitem__`.
    __iter__ = None


def random_family(names: str, sort: Sort = Reals) -> Any:
    """As `random`, for variables `X[i]` with an integer index."""
    made = tuple(RandomFamily(name, sort) for name in names.replace(",", " ").split())
    return made[0] if len(made) == 1 else made


def Lambda(variables: Any, body: Any) -> Expression:
    """A function of one variable or of several."""
    bound = variables if isinstance(variables, tuple | list) else [variables]
    return Expression(reduce(lambda inner, x: lam(variable_of(x), inner), reversed(bound), term_of(body)))


def define(latex: str, body: Any, *parameters: Any) -> Any:
    """Show `body` as `latex`. With parameters, #1, #2... in `latex`, it gives a function of them."""
    definition = Lambda(parameters, body).term
    for place, parameter in enumerate(parameters, 1):
        if f"#{place}" not in latex:
            raise SortError(f"{latex} has no #{place}, so it would not show the value of {parameter}")

    def named(*args: Term) -> Term:
        # What is defined for any space or dimension may be used in a particular one.
        assignment = Assignment()
        for parameter, arg in zip(parameters, args, strict=False):
            assignment.assign(variable_of(parameter), arg)
        return Term("named", (substitute(definition, {}, dict(assignment.parameters[1])), *args), latex)

    return lifted(named) if parameters else Expression(named())
