"""Which sums of squares to look for: by degree, by symmetry, and by the points where equality holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, compress, permutations
from itertools import product as choices

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from proofbook.search.positivity.semidefinite import GramBlock, Row, squares_for
from proofbook.search.positivity.setting import Setting
from proofbook.search.positivity.signs import (
    MAX_SYMBOLS,
    ONE,
    SYMBOLS,
    ZERO,
    Equation,
    Poly,
    Sign,
    SignedSquare,
    derived,
    homogeneous_parts,
    product,
    symbols_in,
)

MAX_VARIABLES = 8
# Permutations and points of equality are listed only in so few variables, and products of so few bounds.
MAX_LISTED = 5
MAX_ENTRIES = 1500
MAX_LIFTS = 2

Permutation = list[Poly]


def _symmetries(numbers: list[int], poly: Poly, constraints: list[Poly]) -> list[Permutation]:
    """The permutations of the variables that leave the problem as it is. The identity comes first."""
    found = []
    for order in permutations(numbers) if len(numbers) <= MAX_LISTED else [numbers]:
        moved = dict(zip(numbers, order, strict=True))
        images = [SYMBOLS[moved.get(number, number)] for number in range(MAX_SYMBOLS)]
        if poly.compose(*images) == poly and all(x.compose(*images) in constraints for x in constraints):
            found.append(images)
    return found


def _zeros(numbers: list[int], poly: Poly, signs: list[Sign], equations: list[Equation]) -> list[list[int]]:
    """Simple points of the closed region at which equality holds. Each square must vanish at them."""
    found = []
    for values in choices((0, 1, 2, -1), repeat=len(numbers)) if len(numbers) < MAX_LISTED else ():
        given = dict(zip(numbers, values, strict=True))
        point = [given.get(number, 0) for number in range(MAX_SYMBOLS)]
        if all(x.poly(*point) >= 0 for x in signs) and not any(
            x(*point) for x in (poly, *[e.poly for e in equations])
        ):
            found.append(point)
    return found


def _monomials(numbers: list[int], degrees: Sequence[int]) -> list[Poly]:
    chosen = (x for degree in degrees if degree >= 0 for x in combinations_with_replacement(numbers, degree))
    return [product(SYMBOLS[number] for number in x) for x in chosen]


class _Newton:
    """The Newton polytope of a polynomial, for where all multipliers are monomials.

    No square reaches outside it. Where the terms on one of its faces add up to 0, so do those of each root.
    """

    def __init__(self, poly: Poly, numbers: list[int]) -> None:
        self._numbers = numbers
        weights = range(-2, 3) if len(numbers) < 4 else range(-1, 2) if len(numbers) <= MAX_LISTED else ()
        self._directions = np.array([(0,) * len(numbers), *choices(weights, repeat=len(numbers))])
        heights = self._heights(poly)
        self._reach = heights.max(axis=0)
        faces = (heights == self._reach).T
        self._is_tight = np.array([not sum(compress(poly.coeffs(), face)) for face in faces])

    def _heights(self, poly: Poly) -> NDArray[np.int64]:
        exponents = np.array(
            [[int(monomial[number]) for number in self._numbers] for monomial in poly.monoms()]
        )
        heights: NDArray[np.int64] = exponents @ self._directions.T
        return heights

    def holds(self, multiplier: Poly, monomial: Poly) -> bool:
        """Whether a monomial may occur in a root."""
        return bool((self._heights(multiplier * monomial**2) <= self._reach).all())

    def totals(self, multiplier: Poly, root: Poly) -> list[fmpq]:
        """For each tight face, the sum of the coefficients of a root that lie on it."""
        faces = (2 * self._heights(root) + self._heights(multiplier) == self._reach).T[self._is_tight]
        return [sum(compress(root.coeffs(), face), fmpq(0)) for face in faces]


def _split(monomials: list[Poly], stabiliser: list[Permutation]) -> list[list[Poly]]:
    """What one symmetry fixes, and the rest. A product of one of each cancels in the sum over the group."""
    swaps = [g for g in stabiliser[1:] if [x.compose(*g) for x in g] == list(SYMBOLS)]
    symmetry = (swaps or stabiliser[1:] or stabiliser)[0]
    fixed, rest, seen = [], [], []
    for monomial in monomials:
        if monomial not in seen:
            orbit = [monomial]
            while (image := orbit[-1].compose(*symmetry)) != monomial:
                orbit.append(image)
            seen += orbit
            fixed.append(sum(orbit, ZERO))
            rest += [other - monomial for other in orbit[1:]]
    return [fixed, rest]


def _vanishing(basis: list[Poly], values: list[list[fmpq]]) -> list[Poly]:
    """The combinations of a basis at which some linear functions vanish. `values` has a row a member."""
    if not basis or not values[0]:
        return basis
    kernel, size = fmpq_mat(values).transpose().numer_denom()[0].nullspace()
    rows = [list(map(int, row)) for row in kernel.transpose().tolist()[:size]]
    return [sum((c * x for c, x in zip(row, basis, strict=True)), ZERO) / max(map(abs, row)) for row in rows]


def _multipliers(signs: list[Sign]) -> Iterator[tuple[Sign, ...]]:
    linear = [sign for sign in signs if sign.poly.total_degree() == 1]
    for count in range(len(linear) + 1 if len(linear) < MAX_LISTED else 3):
        yield from combinations(linear, count)
    for sign in signs:
        if sign not in linear:
            yield from [(sign,), *[(sign, other) for other in linear]]


def _as_squares(
    setting: Setting, poly: Poly, signs: list[Sign], equations: list[Equation], spare: int
) -> list[SignedSquare] | None:
    """Summands of a degree up to `spare` above the polynomial's own, whose sum is the polynomial."""
    constraints = [x.poly for x in signs] + [x.poly for x in equations]
    numbers = sorted({number for x in (poly, *constraints) for number in symbols_in(x)})
    group = _symmetries(numbers, poly, constraints)
    zeros, degree = _zeros(numbers, poly, signs, equations), int(poly.total_degree()) + spare
    is_homogeneous = all(len(homogeneous_parts(x)) == 1 for x in (poly, *constraints))
    newton = None if equations or any(len(x) > 1 for x in constraints) else _Newton(poly, numbers)
    blocks, factors, seen = [], [], []
    for chosen in _multipliers(signs):
        multiplier = product(sign.poly for sign in chosen)
        half, odd = divmod(degree - int(multiplier.total_degree()), 2)
        if multiplier in seen or (odd and is_homogeneous):
            continue
        seen += [multiplier.compose(*g) for g in group]
        monomials = _monomials(numbers, [half] if is_homogeneous else range(half, -1, -1))
        if len(monomials) ** 2 > 16 * MAX_ENTRIES:
            return None
        monomials = [x for x in monomials if newton is None or newton.holds(multiplier, x)]
        points = [point for point in zeros if multiplier(*point)]
        for part in _split(monomials, [g for g in group if multiplier.compose(*g) == multiplier]):
            values = [
                [x(*point) for point in points] + (newton.totals(multiplier, x) if newton else [])
                for x in part
            ]
            if basis := _vanishing(part, values):
                blocks.append(GramBlock(multiplier, basis))
                factors.append(chosen)
    if not blocks or sum(len(block.basis) * (len(block.basis) + 1) // 2 for block in blocks) > MAX_ENTRIES:
        return None
    free = [(x, m) for x in equations for m in _monomials(numbers, range(degree - x.poly.total_degree() + 1))]
    orders = [[symbols_in(g[number])[0] for number in numbers] for g in group]

    def row(exponents: Sequence[int]) -> Row:
        return max(tuple(int(exponents[number]) for number in order) for order in orders)

    found = squares_for(poly, blocks, [x.poly * m for x, m in free], row, setting.budget)
    if found is None:
        return None
    # That sum agrees with the polynomial on each orbit of monomials, so its mean over the group is equal.
    summands = []
    for g in group:
        moved = {sign: signs[constraints.index(sign.poly.compose(*g))] for sign in signs}
        for chosen, squares in zip(factors, found.squares, strict=True):
            own = tuple(moved[sign] for sign in chosen)
            summands += [SignedSquare(weight / len(group), own, root.compose(*g)) for weight, root in squares]
        for equation in equations:
            pairs = zip(free, found.coefficients, strict=True)
            cofactor = sum((m * c for (x, m), c in pairs if x is equation), ZERO) / len(group)
            image = next(x for x in equations if x.poly == equation.poly.compose(*g))
            summands += image.times(cofactor.compose(*g)).parts
    return summands


def by_squares(setting: Setting, poly: Poly, is_free: bool) -> Sign | None:
    """With `is_free`, the inequality seems to need only the linear hypotheses."""
    present = set(symbols_in(poly))
    equations = (
        [] if is_free else [x for x in setting.equations if not present.isdisjoint(symbols_in(x.poly))]
    )
    present.update(*[symbols_in(x.poly) for x in equations])
    signs = [x for x in setting.signs if present.issuperset(symbols_in(x.poly)) and not x.poly.is_constant()]
    signs = list({str(x.poly): x for x in signs if not is_free or x.poly.total_degree() == 1}.values())
    if len(present) > MAX_VARIABLES:
        return None
    if is_free and len(homogeneous_parts(poly)) == 1:
        signs = [x for x in signs if len(homogeneous_parts(x.poly)) == 1]
    # Where no sum of squares exists, one may for the product with the sum of the variables.
    variables = [x for x in signs if x.poly in SYMBOLS]
    unit = [] if len(homogeneous_parts(poly)) == 1 else [SignedSquare(1)]
    lift = derived(
        sum((x.poly for x in variables), ONE * len(unit)),
        [*unit, *[SignedSquare(1, (x,)) for x in variables]],
    )
    is_lifted = is_free and (not unit or len(variables) == len(signs) > 0)
    for count in range(MAX_LIFTS + 1):
        if is_lifted and count and lift.op != "gt":
            break
        multipliers = [lift] * count if is_lifted else []
        target = poly * product(x.poly for x in multipliers)
        if summands := _as_squares(setting, target, signs, equations, 0 if is_lifted else count):
            return derived(poly, summands, multipliers)
    return None
