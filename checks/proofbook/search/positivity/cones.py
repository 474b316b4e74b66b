"""Successive difference substitution: a polynomial with positive coefficients is positive on a cone.

A cone is where some linear forms, its edges, are not negative. Where a coefficient is negative, the cone is
cut in two along the difference of two edges. Linear hypotheses are met by cutting along them first.
"""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, islice, permutations
from random import Random

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from proofbook.search.positivity.setting import Setting
from proofbook.search.positivity.signs import ONE, SYMBOLS, Poly, Sign, SignedSquare, symbols_in

MAX_DIMENSION = 9
MAX_BASES = 40
MAX_SUMMANDS = 15_000
_UNIT = Sign("gt", ONE)


@dataclass(frozen=True)
class _Cone:
    """`poly` and the `bounds` are written in the `edges`. `path` has the cuts that lead to it.

    The least of the edges in `unsorted` is being looked for, and the first `seen` have been compared.
    """

    edges: tuple[Sign, ...]
    poly: fmpq_mpoly
    bounds: tuple[tuple[Sign, fmpq_mpoly], ...]
    path: tuple[Sign, ...] = ()
    unsorted: tuple[int, ...] = ()
    seen: int = 1

    def substituted(self, place: int, image: fmpq_mpoly, edge: Sign) -> _Cone:
        """With a new edge at `place`, in terms of which the old one is `image`."""
        images = list(self.poly.context().gens())
        images[place] = image
        bounds = tuple((sign, bound.compose(*images)) for sign, bound in self.bounds)
        edges = (*self.edges[:place], edge, *self.edges[place + 1 :])
        return replace(
            self, edges=edges, poly=self.poly.compose(*images), bounds=bounds, path=(*self.path, edge)
        )

    def cut(self, i: int, j: int, ratio: fmpq | int = 1) -> tuple[_Cone, _Cone]:
        """Where edge i is at least `ratio` times edge j, and where it is less."""
        x, y = (self.poly.context().gen(place) for place in (i, j))
        gap = self.edges[i].poly - ratio * self.edges[j].poly
        return self.substituted(i, x + ratio * y, Sign("ge", gap)), self.substituted(
            j, (x + y) / ratio, Sign("gt", -gap)
        )

    def summands(self, poly: fmpq_mpoly) -> list[SignedSquare]:
        """A polynomial with no negative coefficient, as products of the edges."""
        found = []
        for exponents, coefficient in poly.terms():
            pairs = zip(self.edges, exponents, strict=True)
            factors = tuple(edge for edge, k in pairs if edge is not _UNIT for _ in range(k))
            found.append(SignedSquare(coefficient, factors))
        return found


def _row(poly: Poly, numbers: list[int], is_affine: bool) -> list[fmpq]:
    places = [SYMBOLS[number].monoms()[0] for number in numbers]
    return [poly[place] for place in ([*places, ONE.monoms()[0]] if is_affine else places)]


def _first_cone(poly: Poly, numbers: list[int], linear: list[Sign], is_affine: bool) -> _Cone:
    """The cone of the hypotheses that leave the fewest others to cut along. A free symbol is an edge too."""
    size = len(numbers) + is_affine
    linear = [*linear, _UNIT] if is_affine else linear
    rows = {sign: _row(sign.poly, numbers, is_affine) for sign in linear}
    free: list[Sign] = []
    for number in numbers:
        row = _row(SYMBOLS[number], numbers, is_affine)
        if fmpq_mat([*rows.values(), row]).rank() > (fmpq_mat(list(rows.values())).rank() if rows else 0):
            free.append(Sign("free", SYMBOLS[number]))
            rows[free[-1]] = row
    best = None
    bases = ((*chosen, *free) for chosen in combinations(linear, size - len(free)))
    for edges in islice((x for x in bases if fmpq_mat([rows[edge] for edge in x]).det()), MAX_BASES):
        inverse = fmpq_mat([rows[edge] for edge in edges]).inv()
        cuts = sum(min((fmpq_mat([rows[sign]]) * inverse).entries()) < 0 for sign in linear)
        if best is None or cuts < best[0]:
            best = cuts, edges, inverse
    assert best is not None
    _, edges, inverse = best
    ring = fmpq_mpoly_ctx.get(("e", size))
    images = [sum(inverse[i, j] * ring.gen(j) for j in range(size)) for i in range(size)]

    def in_edges(old: Poly) -> fmpq_mpoly:
        degree, terms = old.total_degree(), {}
        for exponents, coefficient in old.terms():
            own = [exponents[number] for number in numbers]
            terms[(*own, degree - sum(own)) if is_affine else tuple(own)] = coefficient
        return ring.from_dict(terms).compose(*images)

    bounds = [
        (sign, images[-1] if sign is _UNIT else in_edges(sign.poly)) for sign in linear if sign not in edges
    ]
    return _Cone(edges, in_edges(poly), tuple(bounds))


@cache
def _probes(size: int) -> list[tuple[int, ...]]:
    """Points near the middle, the faces and the corners, where a false inequality most often shows it."""
    random = Random(0)
    scales = [(40, 44), (0, 3), (1, 12), (200, 260)]
    points = [tuple(random.randint(*scale) for _ in range(size)) for scale in scales for _ in range(6)]
    lopsided = [(1, 30, 900), (0, 30, 31), (1, 1, 40), (1, 40, 40), (0, 1, 20)]
    for values in lopsided:
        points += islice(dict.fromkeys(permutations((values * size)[:size])), 6)
    return points


def _is_refuted(cone: _Cone, points: list[tuple[int, ...]]) -> bool:
    return any(cone.poly(*x) < 0 and all(bound(*x) > 0 for _, bound in cone.bounds) for x in points)


def _along_a_bound(cone: _Cone) -> tuple[_Cone, _Cone] | list[SignedSquare] | None:
    """A cut that brings a hypothesis nearer to holding throughout, or the sum that shows it cannot hold."""
    for sign, bound in cone.bounds:
        slopes = [bound[x.monoms()[0]] for x in bound.context().gens()]
        if min(slopes) < 0 < max(slopes):
            i, j = slopes.index(max(slopes)), slopes.index(min(slopes))
            return cone.cut(i, j, -slopes[j] / slopes[i])
        if min(slopes) < 0:
            summands = [SignedSquare(1, () if sign is _UNIT else (sign,)), *cone.summands(-bound)]
            if any(summand.is_strict for summand in summands):
                return summands
    return None


def _halves(cone: _Cone) -> tuple[_Cone, _Cone]:
    """One comparison of a sort. Once the least edge is taken from the others, those are sorted in turn."""
    unsorted, seen = cone.unsorted, cone.seen
    if seen >= len(unsorted):
        unsorted, seen = unsorted[1:] if len(unsorted) > 2 else tuple(range(len(cone.edges))), 1
    least, other = unsorted[0], unsorted[seen]
    swapped = tuple({least: other, other: least}.get(place, place) for place in unsorted)
    same, changed = cone.cut(other, least)
    return replace(same, unsorted=unsorted, seen=seen + 1), replace(changed, unsorted=swapped, seen=seen + 1)


def _by_signs(cone: _Cone) -> tuple[_Cone, _Cone] | None:
    for place, edge in enumerate(cone.edges):
        if edge.op == "free":
            x = cone.poly.context().gen(place)
            return cone.substituted(place, x, Sign("ge", edge.poly)), cone.substituted(
                place, -x, Sign("gt", -edge.poly)
            )
    return None


def _covered(setting: Setting, poly: Poly, first: _Cone, cuts: int) -> Sign | None:
    pending, paths, count = deque([first]), [], 0
    empty: list[list[SignedSquare]] = []
    settled: list[_Cone] = []
    while pending:
        cone = pending.popleft()
        setting.budget.spend(len(cone.poly) * int(cone.poly.total_degree() + 10) // 1500)
        step = _by_signs(cone)
        if step is None and min(cone.poly.coeffs(), default=0) >= 0:
            settled.append(cone)
            count += len(cone.poly)
            continue
        if step is None and (step_or_sum := _along_a_bound(cone)) is not None:
            if isinstance(step_or_sum, list):
                empty.append(step_or_sum)
                continue
            step = step_or_sum
        if step is None:
            size, degree = len(cone.edges), cone.poly.total_degree()
            corners = [tuple(degree * (i == j) for j in range(size)) for i in range(size)]
            if size == 1 or any(cone.poly[corner] < 0 for corner in corners):
                return None
            step = _halves(cone)
        paths.append(cone.path)
        setting.budget.spend(len(paths) % 4 == 0)
        if len(paths) > cuts or count > MAX_SUMMANDS:
            return None
        pending += step
    sums = [cone.summands(cone.poly) for cone in settled]
    is_strict = all(any(summand.is_strict for summand in summands) for summands in sums)
    denial = Sign("ge" if is_strict else "gt", -poly)
    steps: list[list[SignedSquare] | tuple[Sign, ...]] = [
        *empty,
        *[[*x, SignedSquare(1, (denial,))] for x in sums],
    ]
    return Sign("gt" if is_strict else "ge", poly, steps + [(denial, *path) for path in reversed(paths)])


def first_cones(setting: Setting, poly: Poly) -> list[_Cone]:
    """The region of the linear hypotheses through the origin, and that of all. None if a point refutes it."""
    numbers = symbols_in(poly)
    linear = [sign for sign in setting.signs if sign.poly.total_degree() == 1]
    linked = [sign for sign in linear if not set(numbers).isdisjoint(symbols_in(sign.poly))]
    numbers = sorted({*numbers, *[number for sign in linked for number in symbols_in(sign.poly)]})
    linear = [sign for sign in linear if set(numbers).issuperset(symbols_in(sign.poly))]
    if len(numbers) > MAX_DIMENSION:
        return []
    central = [sign for sign in linear if not sign.poly[ONE.monoms()[0]]]
    is_homogeneous = len({sum(exponents) for exponents in poly.monoms()}) == 1
    options = [(central, False)] if is_homogeneous else []
    if central != linear or not is_homogeneous:
        options.append((linear, True))
    cones = [_first_cone(poly, numbers, *option) for option in options]
    setting.budget.spend(len(cones) * (1 + len(poly) // 40))
    return [cone for cone in cones if not _is_refuted(cone, _probes(len(cone.edges)))]


def by_cones(setting: Setting, poly: Poly, cuts: int) -> Sign | None:
    """From the linear hypotheses alone, with at most so many cuts."""
    for cone in first_cones(setting, poly):
        if found := _covered(setting, poly, cone, cuts):
            return found
    return None
