"""Normal forms of vectors and matrices.

In a concrete dimension an array is expanded into its entries. In a symbolic one it is a combination of
words, products of unknown arrays and their transposes, from which each inner product is taken out.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from proofbook.kernel.algebra import normal as N
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.polynomials import Poly
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.terms import Term, call, make, num, rank, shift

# A letter is an unknown array and whether it is transposed. A vector is a column.
Letter = tuple[Term, bool]
Word = tuple[Letter, ...]
# Like polynomials, these are shared through caches and never changed in place.
Combination = dict[Word, Poly]
Grid = list[list[Poly]]

MAX_EXPANDED_SIZE = 8
MAX_INVERTED_SIZE = 4


def _is_concrete(term: Term) -> bool:
    return all((s.size_of(size) or MAX_EXPANDED_SIZE + 1) <= MAX_EXPANDED_SIZE for size in term.sort.args)


def normal_array(term: Term) -> Term:
    if _is_concrete(term):
        grid = [[P.to_term(entry) for entry in row] for row in _entries(term)]
        if term.sort.kind == "vector":
            return make("vector", *[row[0] for row in grid])
        return make("matrix", *[make("vector", *row) for row in grid])
    parts = [_scaled(P.to_term(c), array_of(word, term.sort)) for word, c in words(term).items()]
    return b.total(sorted(parts, key=rank)) if parts else Term("zero", (), s.widen(term.sort))


def _scaled(factor: Term, array: Term) -> Term:
    return array if factor == b.ONE else factor * array


def scalar(term: Term) -> Poly:
    """An inner product, a trace or a component, as a polynomial."""
    first = term.args[0]
    if term.op == "component":
        index = N.normal(term.args[1])
        if _is_concrete(first) and index.op == "num" and 1 <= index.data <= len(_entries(first)):
            return _entries(first)[int(index.data) - 1][0]
        return P.add(
            *[P.multiply(c, P.atom(array_of(w, first.sort)[index])) for w, c in words(first).items()]
        )
    if term.op == "trace":
        if _is_concrete(first):
            return P.add(*[row[i] for i, row in enumerate(_entries(first))])
        return P.add(*[P.multiply(c, _trace(word, first.sort)) for word, c in words(first).items()])
    if _is_concrete(first):
        return _times(_flip(_entries(first)), _entries(term.args[1]))[0][0]
    return _product(_transposed(words(first)), words(term.args[1])).get((), {})


def equation(left: Term, right: Term) -> Term:
    if _is_concrete(left):
        return N.normal(b.And(*[b.Eq(P.to_term(x), 0) for row in _entries(left - right) for x in row]))
    difference = min(N.normal(left - right), N.normal(right - left), key=rank)
    return b.TRUE if difference.op == "zero" else b.Eq(difference, Term("zero", (), s.widen(left.sort)))


def invertibility(matrix: Term) -> Term:
    if _is_concrete(matrix) and len(_entries(matrix)) <= MAX_INVERTED_SIZE:
        return N.normal(b.Ne(P.to_term(_determinant(_entries(matrix))), 0))
    return make("invertible", N.normal(matrix))


def determinant(term: Term) -> Poly:
    """Spelt out in a small dimension, and else an atom. The facts give its laws."""
    (matrix,) = term.args
    if _is_concrete(matrix) and len(_entries(matrix)) <= MAX_INVERTED_SIZE:
        return _determinant(_entries(matrix))
    return P.atom(N.reduced(term))


# Concrete dimensions.


def _flip(grid: Grid) -> Grid:
    return [list(column) for column in zip(*grid, strict=True)]


def _times(left: Grid, right: Grid) -> Grid:
    return [[P.add(*map(P.multiply, row, column)) for column in _flip(right)] for row in left]


def _cofactor(grid: Grid, i: int, j: int) -> Poly:
    minor = [row[:j] + row[j + 1 :] for row in grid[:i] + grid[i + 1 :]]
    return P.scale(_determinant(minor), -1 if (i + j) % 2 else 1)


def _determinant(grid: Grid) -> Poly:
    if not grid:
        return P.constant(1)
    return P.add(*[P.multiply(entry, _cofactor(grid, 0, j)) for j, entry in enumerate(grid[0])])


@remembered(1 << 12)
def _entries(term: Term) -> Grid:
    op, args = term.op, term.args
    height, width = [int(size.name) for size in term.sort.args] + ([1] if term.sort.kind == "vector" else [])
    rows, columns = range(height), range(width)
    if op == "vector":
        return [[N.polynomial(entry)] for entry in args]
    if op == "matrix":
        return [[N.polynomial(entry) for entry in row.args] for row in args]
    if op in ("zero", "identity"):
        return [[P.constant(op == "identity" and i == j) for j in columns] for i in rows]
    if op in ("add", "sub", "neg", "scale"):
        parts = [(factor, _entries(part)) for factor, part in _linear_parts(term)]
        return [[P.add(*[P.multiply(c, grid[i][j]) for c, grid in parts]) for j in columns] for i in rows]
    if op == "transpose":
        return _flip(_entries(args[0]))
    if op == "outer":
        return _times(_entries(args[0]), _flip(_entries(args[1])))
    if op == "matmul" and _is_concrete(args[0]):
        return _times(_entries(args[0]), _entries(args[1]))
    if op == "inverse" and height <= MAX_INVERTED_SIZE:
        grid = _entries(args[0])
        factor = N.reciprocal(_determinant(grid))
        return [[P.multiply(factor, _cofactor(grid, j, i)) for j in columns] for i in rows]
    if _is_finite_sum(term):
        f, body = args[0], _entries(args[0].args[0])
        return [[N.polynomial(make("sum", f.with_args([P.to_term(x)]), *args[1:])) for x in r] for r in body]
    unknown = N.reduced(term)
    if N.is_selection(term) and not N.is_selection(unknown):
        return _entries(unknown)
    return [[P.atom(_entry(unknown, i, j, term.sort)) for j in columns] for i in rows]


def _entry(unknown: Term, i: int, j: int, sort: s.Sort) -> Term:
    if sort.kind == "vector":
        return unknown[i + 1]
    if sort.kind == "symmetric":
        i, j = sorted((i, j))
    return (unknown @ make("vector", *[int(k == j) for k in range(int(sort.args[1].name))]))[i + 1]


def _linear_parts(term: Term) -> list[tuple[Poly, Term]]:
    if term.op == "scale":
        return [(N.polynomial(term.args[0]), term.args[1])]
    signs = {"add": [1] * len(term.args), "sub": [1, -1], "neg": [-1]}[term.op]
    return [(P.constant(sign), part) for sign, part in zip(signs, term.args, strict=True)]


def _is_finite_sum(term: Term) -> bool:
    return term.op == "sum" and all(limit.sort == s.INT for limit in term.args[1:])


# Symbolic dimensions.


def _combine(parts: list[tuple[Word, Poly]]) -> Combination:
    result: Combination = {}
    for word, coefficient in parts:
        result[word] = P.add(result.get(word, {}), coefficient)
    return {word: coefficient for word, coefficient in result.items() if coefficient}


def reversed_word(word: Word) -> Word:
    """The transpose of a word."""
    return tuple((x, not flipped and x.sort.kind != "symmetric") for x, flipped in reversed(word))


def _transposed(combination: Combination) -> Combination:
    return {reversed_word(word): coefficient for word, coefficient in combination.items()}


@remembered(1 << 13)
def words(term: Term) -> Combination:
    """An array as a combination of words."""
    op, args = term.op, term.args
    if op in ("zero", "identity"):
        return {(): P.constant(1)} if op == "identity" else {}
    if op in ("add", "sub", "neg", "scale"):
        parts = _linear_parts(term)
        return _combine([(w, P.multiply(c, d)) for c, part in parts for w, d in words(part).items()])
    if op == "transpose":
        return _transposed(words(args[0]))
    if op == "outer":
        return _product(words(args[0]), _transposed(words(args[1])))
    if op == "matmul":
        return _product(words(args[0]), words(args[1]))
    unknown = N.reduced(term)
    if N.is_selection(term) and not N.is_selection(unknown):
        return words(unknown)
    return {((unknown, False),): P.constant(1)}


def _product(left: Combination, right: Combination) -> Combination:
    parts = []
    for u, c in left.items():
        for v, d in right.items():
            word, factor = _take_out_scalars(u + v)
            parts.append((word, P.multiply(c, d, factor)))
    return _combine(parts)


def _take_out_scalars(word: Word) -> tuple[Word, Poly]:
    """A stretch from a row vector to the next column vector is a number."""
    row = None
    for index, (x, flipped) in enumerate(word):
        if x.sort.kind == "vector" and flipped:
            row = index
        elif x.sort.kind == "vector" and row is not None:
            rest, factor = _take_out_scalars(word[:row] + word[index + 1 :])
            return rest, P.multiply(factor, _inner_product(word[row : index + 1]))
    return word, P.constant(1)


def _letter(letter: Letter) -> Term:
    return b.transpose(letter[0]) if letter[1] else letter[0]


def column_of(word: Word) -> Term:
    """The vector that a word stands for, if it ends in a column and has no other."""
    return reduce(lambda right, letter: _letter(letter) @ right, reversed(word[:-1]), word[-1][0])


def array_of(word: Word, sort: s.Sort) -> Term:
    """The array that a word stands for. `sort` tells the size of the empty word, which is the identity."""
    if not word:
        return Term("identity", (), sort.args[0])
    columns = [i for i, (x, flipped) in enumerate(word) if x.sort.kind == "vector" and not flipped]
    if not columns:
        return reduce(Term.__matmul__, map(_letter, word))
    head, tail = word[: columns[0] + 1], word[columns[0] + 1 :]
    return b.outer(column_of(head), column_of(reversed_word(tail))) if tail else column_of(head)


def _through_a_sum(word: Word, written: Callable[[Word], Term]) -> Poly | None:
    """The number `written(word)`, which is linear in each letter, as a sum if one letter is a finite sum."""
    for index, (x, flipped) in enumerate(word):
        if _is_finite_sum(x):
            f, low, high = x.args
            if low.op == high.op == "num" and high.data - low.data < N.MAX_UNROLLED_TERMS:
                terms = [call(f, num(k)) for k in range(int(low.data), int(high.data) + 1)]
                cases = [(*word[:index], (term, flipped), *word[index + 1 :]) for term in terms]
                return P.add(*[N.polynomial(written(case)) for case in cases])
            inside = [(shift(y, 1), turned) for y, turned in word]
            inside[index] = (f.args[0], flipped)
            return N.polynomial(make("sum", f.with_args([written(tuple(inside))]), low, high))
    return None


def _inner_product(word: Word) -> Poly:
    def written(letters: Word) -> Term:
        return make("dot", letters[0][0], column_of(letters[1:]))

    if (summed := _through_a_sum(word, written)) is not None:
        return summed
    return P.atom(min(written(word), written(reversed_word(word)), key=rank))


def _trace(word: Word, sort: s.Sort) -> Poly:
    if not word:
        return N.polynomial(Term("dim", (), sort.args[0]))
    rotations = [word[i:] + word[:i] for i in range(len(word))]
    for rotation in rotations:
        if rotation[0][0].sort.kind == "vector" and rotation[0][1]:
            return _take_out_scalars(rotation)[1]
    if (summed := _through_a_sum(word, lambda letters: b.trace(array_of(letters, sort)))) is not None:
        return summed
    forms = [
        b.trace(array_of(w, sort)) for rotation in rotations for w in (rotation, reversed_word(rotation))
    ]
    return P.atom(min(forms, key=rank))


N.NUMBERS.update(dot=scalar, trace=scalar, component=scalar, det=determinant)
N.STATEMENTS.update(invertible=lambda statement: invertibility(statement.args[0]))
N.FORMS.update(vector=normal_array, matrix=normal_array, symmetric=normal_array)
N.EQUATIONS.update(vector=equation, matrix=equation, symmetric=equation)
