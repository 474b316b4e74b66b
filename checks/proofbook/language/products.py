"""Products and powers as mathematics writes them, in which a factor may be a vector or a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.meaning import defined
from proofbook.language.sorts import INT, SortError
from proofbook.language.terms import Term, make
from proofbook.language.vocabulary import power

MAX_MATRIX_POWER = 16


class RowVector(NamedTuple):
    """The transpose of a vector. No term is one, so it lasts only until it meets a vector in a product."""

    column: Term


Factor = Term | RowVector


def transposed(term: Term) -> Factor:
    """The transpose of a matrix or of a vector."""
    return RowVector(term) if term.sort.kind == "vector" else b.transpose(term)


def multiplied(factors: Sequence[Factor]) -> Term:
    """The product of numbers, matrices, vectors and rows. Only the numbers are moved, to the front."""
    numbers: list[Term] = []
    arrays: list[Factor] = []
    for factor in factors:
        rows = [place for place, earlier in enumerate(arrays) if isinstance(earlier, RowVector)]
        if isinstance(factor, Term) and not s.is_array(factor.sort):
            numbers.append(factor)
        elif isinstance(factor, Term) and factor.sort.kind == "vector" and rows:
            numbers.append(_form(arrays[rows[-1] :], factor))
            del arrays[rows[-1] :]
        else:
            arrays.append(factor)
    if not arrays:
        return b.product_of(numbers)
    return make("scale", b.product_of(numbers), _chain(arrays)) if numbers else _chain(arrays)


def _form(factors: list[Factor], column: Term) -> Term:
    """A row, then matrices, then a vector: a number."""
    row, *matrices = factors
    assert isinstance(row, RowVector)
    return make("dot", row.column, _chain([*matrices, column]))


def _chain(arrays: list[Factor]) -> Term:
    terms: list[Term] = []
    for factor in arrays:
        follows_a_vector = bool(terms) and terms[-1].sort.kind == "vector"
        if isinstance(factor, RowVector):
            if not follows_a_vector:
                raise SortError(f"the row {factor.column}^T must be multiplied by a vector")
            terms.append(b.outer(terms.pop(), factor.column))
        elif follows_a_vector:
            raise SortError(
                f"the vector {terms[-1]} cannot multiply {factor}: transpose one, or write <u, v>"
            )
        else:
            terms.append(factor)
    return reduce(lambda left, right: make("matmul", left, right), terms)


def raised(base: Term, exponent: Term) -> Term:
    """A power of a number, or a small whole power of a square matrix."""
    if base.sort.kind == "vector":
        raise SortError(f"the vector {base} has no powers: for its squared length, write ||{base}||^2")
    if not s.is_matrix(base.sort):
        return power(base, exponent)
    if exponent.op != "num" or exponent.sort != INT or abs(exponent.data) > MAX_MATRIX_POWER:
        raise SortError(f"the power of a matrix is T, or a whole number of size up to {MAX_MATRIX_POWER}")
    if exponent == b.ZERO:
        if defined(base) != b.TRUE:
            raise SortError(f"the power 0 would hide that {base} may have no value: write I")
        return Term("identity", (), base.sort.args[0])
    return _chain([b.inverse(base) if exponent.data < 0 else base] * abs(int(exponent.data)))
