"""Polynomials with rational coefficients, over terms that are treated as unknowns (atoms)."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from proofbook.kernel.logic.goals import Refusal
from proofbook.language.build import ONE, product_of, total
from proofbook.language.terms import Term, num

Monomial = tuple[tuple[Term, int], ...]
# Shared through caches, so never changed in place.
Poly = dict[Monomial, Fraction]

MAX_PRODUCTS = 200_000
# Most coefficients are this very object, and a product with it is skipped.
_ZERO, _ONE = Fraction(0), Fraction(1)


def constant(value: int | Fraction) -> Poly:
    """A number, as a polynomial."""
    return {(): _ONE if value == 1 else Fraction(value)} if value else {}


def atom(term: Term) -> Poly:
    """An unknown, as a polynomial."""
    return {((term, 1),): _ONE}


def as_constant(poly: Poly) -> Fraction | None:
    """The number that a polynomial is, if it has no atoms."""
    return (poly.get(()) if len(poly) == 1 else None) if poly else _ZERO


def add(*polys: Poly) -> Poly:
    """The sum."""
    result: Poly = dict(polys[0]) if polys else {}
    for poly in polys[1:]:
        for monomial, coefficient in poly.items():
            earlier = result.get(monomial)
            result[monomial] = coefficient if earlier is None else earlier + coefficient
    if all(result.values()):
        return result
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def scale(poly: Poly, factor: int | Fraction) -> Poly:
    """The product with a number."""
    if factor == 1:
        return poly
    negates = factor == -1
    return {m: -c if negates else c * factor for m, c in poly.items()} if factor else {}


def subtract(left: Poly, right: Poly) -> Poly:
    """The difference."""
    return add(left, scale(right, -1)) if right else left


def _merge(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    powers = dict(left)
    for base, exponent in right:
        powers[base] = powers.get(base, 0) + exponent
    return tuple(sorted(powers.items(), key=lambda factor: factor[0].rank))


def multiply(*polys: Poly) -> Poly:
    """The product, unless it is too large."""
    result = polys[0] if polys else constant(1)
    for poly in polys[1:]:
        if len(result) * len(poly) > MAX_PRODUCTS:
            raise Refusal("a product is too large to expand")
        rows = [
            {_merge(m, n): d if c is _ONE else c if d is _ONE else c * d for n, d in poly.items()}
            for m, c in result.items()
        ]
        result = rows[0] if len(rows) == 1 else add(*rows)
    return result


def power(poly: Poly, exponent: int) -> Poly:
    """A power that is not negative."""
    if len(poly) == 1 and exponent:
        return {
            tuple((a, k * exponent) for a, k in m): c if c is _ONE else c**exponent for m, c in poly.items()
        }
    return multiply(*[poly] * exponent)


def _place(monomial: Monomial) -> tuple[bool, list[tuple[int, int]]]:
    return not monomial, [(a.rank, k) for a, k in monomial]


def ordered(poly: Poly) -> list[Monomial]:
    """The monomials in a fixed order, with the constant last."""
    return sorted(poly, key=_place) if len(poly) > 1 else list(poly)


def leading(poly: Poly) -> Fraction:
    """The coefficient of the first monomial."""
    return poly[min(poly, key=_place)] if poly else _ONE


def atoms(*polys: Poly) -> list[Term]:
    """The unknowns, in a fixed order."""
    return list(dict.fromkeys(a for poly in polys for monomial in ordered(poly) for a, _ in monomial))


def factors(monomial: Iterable[tuple[Term, int]]) -> list[Term]:
    """The powers in a monomial, as terms. Those of e are spelt out, since e^2 would be read as exp(2)."""
    found: list[Term] = []
    for base, exponent in monomial:
        is_repeated = exponent == 1 or (base.op == "exp" and base.args[0] == ONE)
        found += [base] * exponent if is_repeated else [base**exponent]
    return found


def _summand(monomial: Monomial, coefficient: Fraction) -> Term:
    is_one = coefficient is _ONE or coefficient == 1
    return product_of(factors(monomial) if is_one else [num(coefficient), *factors(monomial)])


def to_term(poly: Poly) -> Term:
    """The one term that spells a polynomial."""
    return total([_summand(monomial, poly[monomial]) for monomial in ordered(poly)])
