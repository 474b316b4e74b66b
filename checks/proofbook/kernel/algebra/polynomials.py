"""Polynomials with rational coefficients, over terms that are treated as unknowns (atoms)."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from proofbook.kernel.logic.goals import Refusal
from proofbook.language.build import product_of, total
from proofbook.language.terms import Term, num

Monomial = tuple[tuple[Term, int], ...]
# Shared through caches, so never changed in place.
Poly = dict[Monomial, Fraction]

MAX_PRODUCTS = 200_000


def constant(value: int | Fraction) -> Poly:
    return {(): Fraction(value)} if value else {}


def atom(term: Term) -> Poly:
    return {((term, 1),): Fraction(1)}


def as_constant(poly: Poly) -> Fraction | None:
    return poly.get((), Fraction(0)) if poly.keys() <= {()} else None


def add(*polys: Poly) -> Poly:
    result: Poly = dict(polys[0]) if polys else {}
    for poly in polys[1:]:
        for monomial, coefficient in poly.items():
            earlier = result.get(monomial)
            result[monomial] = coefficient if earlier is None else earlier + coefficient
    if all(result.values()):
        return result
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def scale(poly: Poly, factor: int | Fraction) -> Poly:
    if factor == 1:
        return poly
    return {monomial: coefficient * factor for monomial, coefficient in poly.items()} if factor else {}


def subtract(left: Poly, right: Poly) -> Poly:
    return add(left, scale(right, -1))


def _merge(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    powers = dict(left)
    for base, exponent in right:
        powers[base] = powers.get(base, 0) + exponent
    return tuple(sorted(powers.items(), key=lambda factor: factor[0].rank))


def multiply(*polys: Poly) -> Poly:
    result = polys[0] if polys else constant(1)
    for poly in polys[1:]:
        if len(result) * len(poly) > MAX_PRODUCTS:
            raise Refusal("a product is too large to expand")
        result = add(*[{_merge(m, n): c * d for n, d in poly.items()} for m, c in result.items()])
    return result


def power(poly: Poly, exponent: int) -> Poly:
    if len(poly) == 1 and exponent:
        return {tuple((a, k * exponent) for a, k in m): c**exponent for m, c in poly.items()}
    return multiply(*[poly] * exponent)


def ordered(poly: Poly) -> list[Monomial]:
    """The monomials in a fixed order, with the constant last."""
    return sorted(poly, key=lambda monomial: (not monomial, [(a.rank, k) for a, k in monomial]))


def leading(poly: Poly) -> Fraction:
    return poly[ordered(poly)[0]] if poly else Fraction(1)


def atoms(*polys: Poly) -> list[Term]:
    return list(dict.fromkeys(a for poly in polys for monomial in ordered(poly) for a, _ in monomial))


def factors(monomial: Iterable[tuple[Term, int]]) -> list[Term]:
    return [base if exponent == 1 else base**exponent for base, exponent in monomial]


def to_term(poly: Poly) -> Term:
    return total([product_of([num(poly[m])] * (poly[m] != 1) + factors(m)) for m in ordered(poly)])
