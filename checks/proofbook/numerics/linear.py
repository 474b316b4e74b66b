"""Vectors and matrices in a concrete dimension, for the mpmath evaluator."""

from __future__ import annotations

from proofbook.language import sorts as s
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, make
from proofbook.numerics import reals
from proofbook.numerics.machine import MEANINGS, Bound, Machine, Sample, Value, meaning, scale, strict
from proofbook.numerics.reals import Inconclusive, Undefined


def size(machine: Machine, dimension: Sort) -> int:
    """The number that a dimension stands for at this point."""
    count = s.size_of(machine.concrete(dimension))
    if count is None:
        raise Inconclusive(f"the dimension {dimension} has no value")
    return count


def zero(machine: Machine, sort: Sort) -> Value:
    """The 0 of a sort of numbers or arrays, and some fixed value of any other."""
    sort = machine.concrete(sort)
    if sort.kind == "pair":
        return tuple(zero(machine, part) for part in sort.args)
    if sort.kind in ("sequence", "law"):
        inner = zero(machine, sort.args[0])
        return Sample((), inner) if sort.kind == "sequence" else machine.value(_point_mass(sort.args[0]))
    result: Value = 0
    for dimension in reversed(sort.args):
        result = (result,) * size(machine, dimension)
    return result


def _point_mass(sort: Sort) -> Term:
    return make("finite", 1, Term("zero", (), sort))


def identity(count: int) -> Value:
    """The rows of an identity matrix."""
    return tuple(tuple(int(i == j) for j in range(count)) for i in range(count))


def _transpose(rows: Value) -> Value:
    return tuple(zip(*rows, strict=True))


def _dot(machine: Machine, u: Value, v: Value) -> Value:
    machine.spend(len(u))
    return machine.sum(map(reals.multiply, u, v))


def _product(machine: Machine, rows: Value, right: Value) -> Value:
    if type(right[0]) is not tuple:
        return tuple(_dot(machine, row, right) for row in rows)
    return tuple(_product(machine, _transpose(right), row) for row in rows)


def _inverted(machine: Machine, matrix: Value) -> Value | None:
    """Gauss-Jordan elimination, which is exact on fractions, so that a singular matrix is seen to be so."""
    count = len(matrix)
    machine.spend(count**3)
    rows = [row + unit for row, unit in zip(matrix, identity(count), strict=True)]
    for column in range(count):
        best = column + max(enumerate(rows[column:]), key=lambda r: abs(reals.to_float(r[1][column])))[0]
        rows[column], rows[best] = rows[best], rows[column]
        if not rows[column][column]:
            return None
        pivot = scale(reals.divide(1, rows[column][column]), rows[column])
        rows = [
            pivot if i == column else machine.add(r, scale(-r[column], pivot)) for i, r in enumerate(rows)
        ]
    return tuple(row[count:] for row in rows)


def _determinant(machine: Machine, matrix: Value) -> Value:
    """By elimination: the product of the pivots, with a sign for each exchange of rows."""
    machine.spend(len(matrix) ** 3)
    rows, result = list(matrix), 1
    while rows:
        best = max(range(len(rows)), key=lambda place: abs(reals.to_float(rows[place][0])))
        pivot = rows.pop(best)
        if not pivot[0]:
            return 0
        result = reals.multiply(result, -pivot[0] if best % 2 else pivot[0])
        rows = [machine.add(row, scale(-reals.divide(row[0], pivot[0]), pivot))[1:] for row in rows]
    return result


def conjugate_directions(machine: Machine, matrix: Value) -> list[Value]:
    """Unless a symmetric matrix is positive definite, its form is at most 0 at the last of these."""
    found: list[tuple[Value, Value, Value]] = []
    for u in identity(len(matrix)):
        for earlier, image, form in found:
            u = machine.add(u, scale(-reals.divide(_dot(machine, u, image), form), earlier))
        image = _product(machine, matrix, u)
        found.append((u, image, _dot(machine, u, image)))
        if found[-1][2] <= 0:
            break
    return [u for u, _, _ in found]


def _outside(machine: Machine, term: Term) -> Value:
    if not machine.total:
        raise Undefined
    return zero(machine, term.sort)


@meaning("inverse")
def _inverse(machine: Machine, term: Term, bound: Bound) -> Value:
    return _inverted(machine, machine.value(term.args[0], bound)) or _outside(machine, term)


@meaning("component")
def _component(machine: Machine, term: Term, bound: Bound) -> Value:
    v, index = machine.arguments(term, bound)
    return v[index - 1] if 1 <= index <= len(v) else _outside(machine, term)


MEANINGS["dim"] = lambda machine, term, _: size(machine, term.data)
MEANINGS["zero"] = lambda machine, term, _: zero(machine, term.data)
MEANINGS["identity"] = lambda machine, term, _: identity(size(machine, term.data))
strict("vector", lambda _, *entries: entries)
strict("matrix", lambda _, *rows: rows)
strict("dot", _dot)
strict("matmul", _product)
strict("outer", lambda _, u, v: tuple(scale(x, v) for x in u))
strict("transpose", lambda _, rows: _transpose(rows))
strict("trace", lambda machine, rows: machine.sum(row[i] for i, row in enumerate(rows)))
strict("det", _determinant)
strict("invertible", lambda machine, rows: _inverted(machine, rows) is not None)
