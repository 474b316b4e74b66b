"""Vectors, matrices, pairs and sequences. `@` multiplies as in numpy; `v[i]` counts from 1."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from proofbook.language import sorts as s
from proofbook.language import vocabulary
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, make
from proofbook.workbook.authoring.expressions import Expression, lifted, operation
from proofbook.workbook.authoring.notation.variables import Lambda

outer = operation("outer", "The matrix u v^T.")
inverse = operation("inverse", "The inverse of a square matrix, which has a value only if there is one.")
trace = operation("trace", "The sum of the diagonal of a square matrix.")
vector = operation("vector", "The vector with these components.")
pair = operation("pair", "Two values as one.")
first = operation("first", "The first value of a pair.")
second = operation("second", "The second value of a pair.")
det, positive_definite = lifted(vocabulary.det), lifted(vocabulary.positive_definite)
positive_semidefinite = lifted(vocabulary.positive_semidefinite)


def norm(value: Any, p: Any = None) -> Expression:
    """A vector's Euclidean norm, or its p-norm, where p may be `oo`.

    For a matrix, p is "F" for the Frobenius norm, or 2 for the spectral norm.
    """
    if p is None or isinstance(p, str):
        return lifted(partial(vocabulary.norm, p=p))(value)
    return lifted(vocabulary.norm)(value, p)


def matrix(*rows: Sequence[Any]) -> Expression:
    """The matrix with these rows."""
    return Expression(make("matrix", *[vector(*row).term for row in rows]))


def sequence(entry: Any, index: Any) -> Expression:
    """The sequence that has `entry` at each integer `index`."""
    return Expression(make("sequence", Lambda(index, entry).term))


def zero(sort: Sort) -> Expression:
    """The zero vector or matrix of a sort."""
    return Expression(Term("zero", (), sort))


def identity(size: str | int) -> Expression:
    """The identity matrix."""
    return Expression(Term("identity", (), s.dimension(size)))


def dim(size: str) -> Expression:
    """The dimension that `Vectors(size)` has, as an integer."""
    return Expression(Term("dim", (), s.dimension(size)))
