"""Nonlinear lemmas, added only where the values of the monomials break them.

Each lemma says that a product of comparisons that hold has the sign that they give it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations_with_replacement, islice
from typing import NamedTuple

from flint import fmpq

from proofbook.search.certificates.linear import GivenUp, LinearSearch
from proofbook.search.certificates.polynomials import (
    Sparse,
    degree,
    divides,
    from_flint,
    half,
    power_of,
    powers,
    scaled,
    times,
    to_flint,
)
from proofbook.search.certificates.problem import ONE, Summand
from proofbook.search.certificates.simplex import ZERO

LEMMAS_A_ROUND = 8
MAX_GENERATIONS = 4
MAX_PAIRED_TERMS = 40


class _Product(NamedTuple):
    """`poly` is the product of the comparisons `literals` and of `factors`, each to its exponent."""

    poly: Sparse
    literals: tuple[int, ...]
    factors: tuple[tuple[Sparse, int], ...]


@cache
def _atom(number: int) -> Sparse:
    return {power_of(number): 1}


@lru_cache(maxsize=1 << 14)
def _factors_of(monomial: int) -> tuple[tuple[Sparse, int], ...]:
    return tuple((_atom(atom), exponent) for atom, exponent in powers(monomial))


def _sign(value: fmpq) -> int:
    return (1 if value > ZERO else -1) if value else 0


class Products:
    """The lemmas for one search. They come in generations, each aimed at the monomials of the one before."""

    def __init__(self, search: LinearSearch) -> None:
        self.search, self.problem = search, search.problem
        polys = [self.problem.comparisons[literal].poly for literal in self.problem.stated]
        self._targets = [list(dict.fromkeys(m for poly in polys for m in poly if m))]
        self._aimed_at = set(self._targets[0])
        self._factored = [product for poly in polys for product in self._factor(poly)]
        self._multiplicands = dict(self.problem.stated)
        for product in self._factored:
            sums = [scaled(f, sign) for f, _ in product.factors if len(f) > 1 for sign in (1, -1)]
            self._multiplicands |= dict.fromkeys(self.problem.literal("ge", f) for f in sums)
        self._multiples: dict[tuple[int, int], list[tuple[int, _Product]]] = {}
        self._pairs: dict[tuple[int, int], tuple[int, _Product]] = {}
        self._tried: set[tuple[int, int]] = set()
        # The signs of factors at the present values. Each is kept with its factor, whose id stays its own.
        self._factor_signs: dict[int, tuple[int, Sparse]] = {}

    def refine(self) -> None:
        """Add lemmas that the present values break. Raises `GivenUp` if there are none."""
        self._factor_signs.clear()
        while not (self._add(self._signs()) or self._add(self._products()) or self._squares()):
            if self._branch():
                return
            new = [monomial for monomial in self.search.monomials if monomial not in self._aimed_at]
            if len(self._targets) >= MAX_GENERATIONS:
                raise GivenUp
            self._targets.append(new)
            self._aimed_at.update(new)

    def _add(self, products: Iterable[_Product]) -> bool:
        return bool(list(islice(filter(self._add_if_broken, products), LEMMAS_A_ROUND)))

    def _branch(self) -> bool:
        atoms = map(_atom, range(len(self.problem.atoms.terms)))
        return any(self.search.is_whole(atom) and self.search.branch(atom) for atom in atoms)

    def _signs(self) -> Iterator[_Product]:
        """Each monomial, and each stated polynomial that factors, as the product of its factors."""
        for monomial in self.search.monomials:
            if degree(monomial) > 1:
                yield _Product({monomial: 1}, (), _factors_of(monomial))
        yield from self._factored

    def _factor(self, poly: Sparse) -> list[_Product]:
        if len(poly) < 2 or max(map(degree, poly)) < 2:
            return []
        self.search.spend(100 + 20 * len(poly))
        _, found = to_flint(poly, len(self.problem.atoms.terms)).factor()
        factors = tuple((from_flint(factor), int(exponent)) for factor, exponent in found)
        if sum(exponent for _, exponent in factors) < 2:
            return []
        return [_Product(times(*[f for f, exponent in factors for _ in range(exponent)]), (), factors)]

    def _products(self) -> Iterator[_Product]:
        """Stated comparisons times monomials and times each other, those with few new monomials first."""
        comparisons = self.problem.comparisons
        true = [x for x in self._multiplicands if comparisons[x].op != "ne" and self.search.holds(x)]
        ranked = [
            entry for x in true for age in range(len(self._targets)) for entry in self._multiples_of(x, age)
        ]
        sums = [x for x in true if comparisons[x].op != "eq" and len(comparisons[x].poly) > 1]
        for pair in combinations_with_replacement(sums, 2):
            if pair not in self._pairs:
                left, right = (comparisons[x].poly for x in pair)
                if len(left) * len(right) > MAX_PAIRED_TERMS:
                    continue
                self._pairs[pair] = self._ranked(_Product(times(left, right), pair, ()))
            ranked.append(self._pairs[pair])
        self.search.spend(len(ranked) // 2)
        # A product that brings many new monomials seldom helps, so it waits for a later generation.
        patience = 2 * len(self._targets) - 1
        ranked = sorted((entry for entry in ranked if entry[0] <= patience), key=lambda entry: entry[0])
        return (product for _, product in ranked)

    def _ranked(self, product: _Product) -> tuple[int, _Product]:
        self.search.spend(5 + len(product.poly))
        new = sum(monomial not in self._aimed_at for monomial in product.poly if monomial)
        return new + len(product.literals) - 1 if new else 0, product

    def _multiples_of(self, literal: int, age: int) -> list[tuple[int, _Product]]:
        """The multiples of a comparison that have a monomial of one generation."""
        if (literal, age) not in self._multiples:
            op, poly = self.problem.comparisons[literal]
            parts = [part for part in poly if part or age] if len(poly) > 1 or op == "eq" else []
            # The constant term divides everything, so it is aimed at the generation before.
            aims = [(part, m) for part in parts for m in self._targets[age if part else age - 1]]
            self.search.spend(len(aims))
            found = []
            for factor in dict.fromkeys(m - part for part, m in aims if m > part and divides(part, m)):
                if (literal, factor) not in self._tried:
                    self._tried.add((literal, factor))
                    multiple = {m + factor: c for m, c in poly.items()}
                    found.append(self._ranked(_Product(multiple, (literal,), _factors_of(factor))))
            self._multiples[literal, age] = found
        return self._multiples[literal, age]

    def _add_if_broken(self, product: _Product) -> bool:
        search, problem = self.search, self.problem
        search.spend(3 + 2 * len(product.poly))
        actual = _sign(search.evaluate(product.poly))
        relations = [problem.comparisons[literal].op for literal in product.literals]
        if "eq" in relations:
            if actual:
                self._vanishes(product.poly, product.literals[0], self._expanded(product.factors))
            return bool(actual)
        signs, due = [], 1
        for factor, exponent in product.factors:
            if (entry := self._factor_signs.get(id(factor))) is None:
                entry = self._factor_signs[id(factor)] = _sign(search.evaluate(factor)), factor
            signs.append(entry[0])
            due *= entry[0] ** exponent
        if actual == due or (not actual and "ge" in relations):
            return False
        if due:
            self._has_sign(product, signs, due, is_strict=not actual)
        elif actual < 0 and all(exponent % 2 == 0 for _, exponent in product.factors):
            self._has_sign(product, signs, 1, is_strict=False)
        elif product.literals:
            # The lemmas on the signs of monomials see to this.
            return False
        else:
            place = signs.index(0)
            rest = [(f, k - 1 if i == place else k) for i, (f, k) in enumerate(product.factors)]
            zero = problem.literal("eq", product.factors[place][0])
            self._vanishes(product.poly, zero, self._expanded(rest))
        return True

    @staticmethod
    def _expanded(factors: Iterable[tuple[Sparse, int]]) -> Sparse:
        return times(*[factor for factor, exponent in factors for _ in range(exponent)])

    def _vanishes(self, poly: Sparse, equation: int, cofactor: Sparse) -> None:
        """An equation makes its multiple `poly` zero."""
        problem = self.problem
        multiple = times(problem.comparisons[equation].poly, cofactor)
        weight = scaled(times(cofactor, multiple), -1)
        problem.combine([Summand(weight, (equation,)), Summand(ONE, (problem.literal("ne", poly),))])

    def _has_sign(self, product: _Product, signs: list[int], due: int, is_strict: bool) -> None:
        problem, literals, roots = self.problem, list(product.literals), []
        for sign, (factor, exponent) in zip(signs, product.factors, strict=True):
            if exponent % 2:
                literals.append(problem.literal("gt" if is_strict else "ge", scaled(factor, sign)))
            if is_strict and exponent > 1:
                literals += [problem.literal("ne", factor)] * (exponent // 2)
            else:
                roots.append((factor, exponent // 2))
        denial = problem.literal("ge" if is_strict else "gt", scaled(product.poly, -due))
        problem.combine([Summand(ONE, tuple(literals), self._expanded(roots)), Summand(ONE, (denial,))])

    def _squares(self) -> bool:
        """(q u - p v)^2 >= 0 for monomials u and v, where the values of u^2, u v and v^2 break it."""
        search, present = self.search, {0, *self.search.monomials}
        roots = [0, *[half(m) for m in self._targets[0] if 2 * half(m) == m]]
        found = []
        for v, u in combinations_with_replacement(roots, 2):
            if u != v and u + v in present:
                search.spend(10)
                uu, uv, vv = (search.value(m) for m in (2 * u, u + v, 2 * v))
                if uu * vv < uv * uv and (ratio := _simple_point(uu, uv, vv)):
                    root = {u: int(ratio.q), v: -int(ratio.p)}
                    found.append(_Product(times(root, root), (), ((root, 2),)))
        return self._add(found)


def _simple_point(uu: fmpq, uv: fmpq, vv: fmpq) -> fmpq | None:
    """A fraction t with small terms at which uu - 2 t uv + t^2 vv is negative."""
    low, high, sign = (0, 1), (1, 0), _sign(uv)
    for _ in range(24):
        t = fmpq(low[0] + high[0], low[1] + high[1])
        if uu - 2 * t * abs(uv) + t * t * vv < 0:
            return sign * t
        if t * vv < abs(uv):
            low = (int(t.p), int(t.q))
        else:
            high = (int(t.p), int(t.q))
    return None
