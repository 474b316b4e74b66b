"""Sums and products of numbers, vectors and matrices, whose dimensions are learnt as they are combined."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from proofbook.documents.source.tokens import Unread
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.declarations import DIMENSION
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, make
from proofbook.language.vocabulary import power

UNIT = s.dimension(1)
MAX_MATRIX_POWER = 8
MISFIT = "the shapes of its vectors and matrices do not fit; declare them with `vector` and `matrix`"


class Learnt(Exception):
    """Two dimensions were found to be one, so the terms must be built again."""


class Value(NamedTuple):
    """A row is held as its column."""

    term: Term
    is_row: bool = False

    @property
    def shape(self) -> tuple[Sort, Sort]:
        """Its rows and its columns."""
        sizes = (*self.term.sort.args, UNIT, UNIT) if s.is_array(self.term.sort) else (UNIT, UNIT)
        return (sizes[1], sizes[0]) if self.is_row else (sizes[0], sizes[1])

    @property
    def is_number(self) -> bool:
        """Whether it is no array."""
        return not s.is_array(self.term.sort)


def sort_of_shape(rows: Sort, columns: Sort) -> Sort:
    """A number, a vector or a matrix."""
    sizes = [size for size in (rows, columns) if size != UNIT]
    return s.matrix(*sizes) if len(sizes) == 2 else s.vector(*sizes) if sizes else s.REAL


def transposed(value: Value) -> Value:
    """A number is its own transpose."""
    if s.is_matrix(value.term.sort):
        return Value(b.transpose(value.term))
    return value if value.is_number else Value(value.term, not value.is_row)


class Algebra:
    """The dimensions that are known to be equal."""

    def __init__(self) -> None:
        self._names: dict[object, Sort] = {}
        self._same: dict[Sort, Sort] = {}

    def dimension(self, owner: object) -> Sort:
        """The dimension that belongs to a key, or what it has been found to equal."""
        size = self._names.setdefault(owner, s.dimension(f"d{len(self._names) + 1}"))
        while size in self._same:
            size = self._same[size]
        return size

    def equate(self, first: Sort, second: Sort) -> None:
        """Raises `Learnt` unless they are one already."""
        if first != second:
            if first.kind == second.kind == "size" or {first, second} == {DIMENSION, UNIT}:
                raise Unread(MISFIT)
            kept, dropped = sorted(
                (first, second), key=lambda size: (size.kind != "size", len(size.name), size)
            )
            self._same[dropped] = kept
            raise Learnt

    def match(self, first: Value, second: Value) -> None:
        """Give two values one shape."""
        for sizes in zip(first.shape, second.shape, strict=True):
            self.equate(*sizes)

    def number(self, value: Value) -> Term:
        """The term of a value that must be a number."""
        self.match(value, Value(b.ZERO))
        return value.term

    def square(self, value: Value) -> Term:
        """The term of a value that must be a square matrix."""
        self.equate(*value.shape)
        return value.term

    def aligned(self, values: Sequence[Value]) -> list[Value]:
        """Values of one shape. A plain 0 takes the shape of the others."""
        model = next((value for value in values if value.term != b.ZERO), values[0])
        zero = model if model.is_number else model._replace(term=Term("zero", (), s.widen(model.term.sort)))
        fitted = [zero if value.term == b.ZERO and not model.is_number else value for value in values]
        for value in fitted:
            self.match(model, value)
        return fitted

    def product(self, factors: Sequence[Value]) -> Value:
        """A row before a column makes a number, which then commutes."""
        numbers: list[Term] = []
        chain: list[Value] = []
        for factor in factors:
            if factor.is_number:
                numbers.append(factor.term)
                continue
            chain.append(factor)
            rows = [index for index, link in enumerate(chain) if link.is_row]
            if rows and factor.shape[1] == UNIT:
                numbers.append(self._chained(chain[rows[-1] :]).term)
                del chain[rows[-1] :]
        if not chain:
            return Value(b.product_of(numbers))
        array = self._chained(chain)
        return array._replace(term=b.product_of(numbers) * array.term) if numbers else array

    def _chained(self, chain: Sequence[Value]) -> Value:
        return reduce(lambda right, left: self._times(left, right), reversed(chain))

    def _times(self, left: Value, right: Value) -> Value:
        self.equate(left.shape[1], right.shape[0])
        if left.is_row:
            if s.is_matrix(right.term.sort):
                return Value(make("matmul", b.transpose(right.term), left.term), True)
            return Value(make("dot", left.term, right.term))
        return Value(make("outer" if right.is_row else "matmul", left.term, right.term))

    def power(self, base: Value, exponent: Term) -> Value:
        """Of a number, or of a matrix to a power that `is_small`."""
        if base.is_number:
            return Value(b.exp(exponent) if base.term == b.EULER else power(base.term, exponent))
        matrix = self.square(base)
        factor = Value(matrix if exponent.data > 0 else b.inverse(matrix))
        return self._chained([factor] * int(abs(exponent.data)))


def is_small(exponent: Term) -> bool:
    """Whether a matrix to this power is written out as a product."""
    return exponent.op == "num" and exponent.sort == s.INT and 0 < abs(exponent.data) <= MAX_MATRIX_POWER


def determinant(rows: Sequence[Sequence[Term]]) -> Term:
    """By cofactors along the first row."""
    if len(rows) == 1:
        return rows[0][0]
    minors = [determinant([[*row[:j], *row[j + 1 :]] for row in rows[1:]]) for j in range(len(rows))]
    terms = [entry * minor for entry, minor in zip(rows[0], minors, strict=True)]
    return b.total([-term if j % 2 else term for j, term in enumerate(terms)])
