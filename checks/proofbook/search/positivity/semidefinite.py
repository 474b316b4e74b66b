"""Writes a polynomial as a sum of squares times multipliers, by semidefinite programming with exact rounding.

The Gram matrices are pushed as far inside the cone as they go. If they stay on its boundary, their ranges are
made rational and the problem is solved again on those. Once they are inside, they are rounded, and a few
entries are corrected so that the identity is exact.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat, nmod_mat
from numpy.typing import NDArray
from scipy import linalg, sparse
from threadpoolctl import ThreadpoolController

from proofbook.search.core.budget import Budget
from proofbook.search.positivity.signs import ZERO, Poly

# The name of the equation in which a monomial's coefficient counts.
Row: TypeAlias = tuple[int, ...]
Floats: TypeAlias = NDArray[np.float64]

MAX_REDUCTIONS = 4
PRIME = 2**61 - 1
ELIMINATIONS_A_UNIT = 200_000
INSIDE, OUTSIDE = 1e-8, -1e-6
NEGLIGIBLE = 1e-5
ROUNDING_BITS = (4, 8, 14, 22, 32, 44)
# On matrices this small, the threads of BLAS only spin, and use up the clock.
_THREADS = ThreadpoolController()


class GramBlock(NamedTuple):
    """`multiplier` times a sum of squares of combinations of `basis`."""

    multiplier: Poly
    basis: list[Poly]


class Squares(NamedTuple):
    """For each block its weights and roots, and a coefficient for each free polynomial."""

    squares: list[list[tuple[fmpq, Poly]]]
    coefficients: list[fmpq]


def _pairs(size: int) -> list[tuple[int, int]]:
    """The upper triangle by columns, as Clarabel lists it."""
    return [(i, j) for j in range(size) for i in range(j + 1)]


def _matrix(polys: Sequence[Poly], row: Callable[[Sequence[int]], Row]) -> fmpq_mat:
    """A column for each polynomial."""
    places: dict[Row, int] = {}
    known: dict[tuple[int, ...], int] = {}
    entries = []
    for column, poly in enumerate(polys):
        for exponents, coefficient in poly.terms():
            if (place := known.get(exponents)) is None:
                place = known[exponents] = places.setdefault(row(exponents), len(places))
            entries.append((place, column, coefficient))
    matrix = fmpq_mat(len(places), len(polys))
    for place, column, coefficient in entries:
        matrix[place, column] += coefficient
    return matrix


def _is_solvable(matrix: fmpq_mat) -> bool:
    """Whether the last column seems to be a combination of the others. Modulo a prime, entries stay short."""
    reduced, rank = nmod_mat(matrix.numer_denom()[0], PRIME).rref()
    return any(reduced[rank - 1, column] for column in range(matrix.ncols() - 1))


def _deepest(matrix: Floats, sizes: list[int]) -> tuple[float, Floats] | None:
    """The greatest t up to 1 such that the Gram matrices less t I are semidefinite, and the unknowns there.

    The last column is the target. This is the dual of the problem that Clarabel is given.
    """
    is_diagonal = np.array([i == j for size in sizes for i, j in _pairs(size)])
    count, scale = len(is_diagonal), np.where(is_diagonal, 1, np.sqrt(0.5))
    grams, free, target = matrix[:, :count] * scale, matrix[:, count:-1], matrix[:, -1]
    trace = grams @ is_diagonal
    rows = np.vstack([free.T, trace, -grams.T])
    bounds = np.concatenate([np.zeros(free.shape[1]), [1], np.zeros(count)])
    cones = [
        clarabel.ZeroConeT(free.shape[1]),
        clarabel.NonnegativeConeT(1),
        *map(clarabel.PSDTriangleConeT, sizes),
    ]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
    settings.chordal_decomposition_enable = False
    nothing = sparse.csc_matrix((len(target), len(target)))
    solution = clarabel.DefaultSolver(
        nothing, target - trace, sparse.csc_matrix(rows), bounds, cones, settings
    ).solve()
    duals = np.array(solution.z)
    if "Infeasible" in str(solution.status) or not np.isfinite(duals).all():
        return None
    depth = 1 - duals[free.shape[1]]
    return depth, np.concatenate([duals[-count:] * scale + depth * is_diagonal, -duals[: free.shape[1]]])


def _simple(value: float) -> fmpq:
    for largest in (12, 60, 400, 4000):
        near = Fraction(value).limit_denominator(largest)
        if abs(near - value) < 0.02 / largest / near.denominator**0.5:
            break
    return fmpq(near.numerator, near.denominator)


def _in_range(block: GramBlock, gram: Floats, noise: float) -> GramBlock:
    """The part of a block that a singular Gram matrix uses, in rational echelon form."""
    values, vectors = linalg.eigh(gram)
    rows = vectors[:, values > noise].T.copy()
    if len(rows) == len(block.basis):
        return block
    for place in range(len(rows)):
        i, j = np.unravel_index(np.abs(rows[place:]).argmax(), rows[place:].shape)
        rows[[place, place + i]] = rows[[place + i, place]]
        pivot = rows[place] / rows[place, j]
        rows -= np.outer(rows[:, j], pivot)
        rows[place] = pivot
    basis = [sum((_simple(c) * x for c, x in zip(row, block.basis, strict=True)), ZERO) for row in rows]
    return GramBlock(block.multiplier, basis)


def _completed(block: GramBlock, entries: list[fmpq]) -> list[tuple[fmpq, Poly]] | None:
    """The squares of a Gram matrix, by completing them in turn. None unless it is definite."""
    size, found = len(block.basis), []
    gram = dict(zip(_pairs(size), entries, strict=True))
    for k in range(size):
        if (pivot := gram[k, k]) <= 0:
            return None
        ratios = {j: gram[k, j] / pivot for j in range(k, size) if gram[k, j]}
        found.append((pivot, sum((block.basis[j] * ratio for j, ratio in ratios.items()), ZERO)))
        for j, ratio in ratios.items():
            for i in range(k + 1, j + 1):
                gram[i, j] -= gram[k, i] * ratio
    return found


def _rounded(
    echelon: list[list[fmpq]], values: Floats, blocks: list[GramBlock], scale: fmpq
) -> Squares | None:
    """The unknowns that the equations leave free are rounded, and the equations then give the others."""
    pivots = [next(place for place, entry in enumerate(row) if entry) for row in echelon]
    for bits in ROUNDING_BITS:
        exact = [fmpq(round(value * 2**bits), 2**bits) for value in values]
        residuals = fmpq_mat(echelon) * fmpq_mat(len(exact) + 1, 1, [*exact, -1])
        for pivot, residual in zip(pivots, residuals.entries(), strict=True):
            exact[pivot] -= residual
        exact, squares = [value * scale for value in exact], []
        for block in blocks:
            count = len(_pairs(len(block.basis)))
            if (completed := _completed(block, exact[:count])) is None:
                break
            squares.append(completed)
            del exact[:count]
        else:
            return Squares(squares, exact)
    return None


@_THREADS.wrap(limits=1)  # type: ignore[untyped-decorator]
def squares_for(
    poly: Poly, blocks: list[GramBlock], free: list[Poly], row: Callable[[Sequence[int]], Row], budget: Budget
) -> Squares | None:
    """Squares and coefficients whose sum has the same total as `poly` in each row."""
    scale = max(map(abs, poly.coeffs()))
    for _ in range(MAX_REDUCTIONS):
        sizes = [len(block.basis) for block in blocks if block.basis]
        products = [
            block.multiplier * block.basis[i] * block.basis[j] * (1 if i == j else 2)
            for block in blocks
            for i, j in _pairs(len(block.basis))
        ]
        budget.spend(10 + sum(map(len, products)) // 150 + sum(size**4 for size in sizes) // 2500)
        matrix = _matrix([*products, *free, poly / scale], row)
        if not sizes or not _is_solvable(matrix):
            return None
        found = _deepest(np.array([list(map(float, entries)) for entries in matrix.tolist()]), sizes)
        if found is None or found[0] < OUTSIDE:
            return None
        depth, values = found
        if depth > INSIDE:
            bits = max(entry.height_bits() for entry in matrix.entries())
            budget.spend(matrix.nrows() ** 2 * matrix.ncols() * (1 + bits // 16) // ELIMINATIONS_A_UNIT)
            reduced, rank = matrix.rref()
            if squares := _rounded(reduced.tolist()[:rank], values, blocks, scale):
                return squares
        grams, start = [], 0
        for block in blocks:
            gram = np.zeros((len(block.basis),) * 2)
            for place, (i, j) in enumerate(_pairs(len(gram)), start):
                gram[i, j] = gram[j, i] = values[place]
            grams.append(gram)
            start += len(_pairs(len(gram)))
        noise = NEGLIGIBLE * np.abs(values[:start]).max()
        smaller = [
            _in_range(*pair, noise) if pair[0].basis else pair[0] for pair in zip(blocks, grams, strict=True)
        ]
        if smaller == blocks:
            return None
        blocks = smaller
    return None
