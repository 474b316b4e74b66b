"""Quotients of polynomials in lowest terms. FLINT finds the common divisors and the factors.

This is formal algebra: whoever divides must know that the divisor is not 0 at the point in question.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.polynomials import Poly
from proofbook.kernel.logic.goals import require
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, rank

MAX_MONOMIALS = 2000
MAX_FACTORED_BITS = 64
_SMALL_PRIMES = int(fmpz.primorial_ui(1000))
_UNIT = P.constant(1)


class _Ring:
    """FLINT's polynomials in the atoms of some of ours."""

    def __init__(self, *polys: Poly) -> None:
        require(all(len(poly) <= MAX_MONOMIALS for poly in polys), "a polynomial is too large")
        self.atoms = sorted({a for poly in polys for monomial in poly for a, _ in monomial}, key=rank)
        self.context = fmpq_mpoly_ctx.get(("x", len(self.atoms)), "lex")

    def inside(self, poly: Poly) -> Any:
        terms = {}
        for monomial, c in poly.items():
            powers = dict(monomial)
            terms[tuple(powers.get(a, 0) for a in self.atoms)] = fmpq(c.numerator, c.denominator)
        return self.context.from_dict(terms)

    def outside(self, poly: Any) -> Poly:
        return {
            tuple((a, int(k)) for a, k in zip(self.atoms, powers, strict=True) if k): _fraction(c)
            for powers, c in poly.to_dict().items()
        }


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def primes(value: Fraction) -> list[tuple[int, int]]:
    """Powers of positive integers whose product is the size of `value`. Small bases are prime."""
    found = []
    for part, direction in ((abs(value.numerator), 1), (value.denominator, -1)):
        smooth = math.gcd(part, pow(_SMALL_PRIMES, part.bit_length(), part or 1))
        for piece in (smooth, part // smooth) if part else ():
            is_easy = piece == smooth or piece.bit_length() <= MAX_FACTORED_BITS
            factors = fmpz(piece).factor() if is_easy else [(piece, 1)]
            found += [(int(p), int(k) * direction) for p, k in factors]
    return found


def _factor(poly: Poly) -> tuple[Fraction, list[tuple[Poly, int]]]:
    if len(poly) <= 1:
        return sum(poly.values(), Fraction(0)), [(P.atom(a), k) for monomial in poly for a, k in monomial]
    ring = _Ring(poly)
    constant, factors = ring.inside(poly).factor()
    return _fraction(constant), [(ring.outside(factor), int(k)) for factor, k in factors]


@dataclass(frozen=True, eq=False)
class Ratio:
    """One polynomial over another."""

    top: Poly
    bottom: Poly

    @staticmethod
    def of(value: Poly | Term | int | Fraction) -> Ratio:
        """A polynomial, an atom or a number."""
        if isinstance(value, dict):
            return Ratio(value, _UNIT)
        return Ratio(P.atom(value) if isinstance(value, Term) else P.constant(value), _UNIT)

    @staticmethod
    def lowest(top: Poly, bottom: Poly) -> Ratio:
        require(bool(bottom), "a divisor is 0")
        if not top or bottom is _UNIT:
            return Ratio(top, _UNIT)
        if P.as_constant(bottom) is None and P.as_constant(top) is None:
            ring = _Ring(top, bottom)
            above, below = ring.inside(top), ring.inside(bottom)
            common = above.gcd(below)
            if not common.is_one():
                top, bottom = ring.outside(above / common), ring.outside(below / common)
        lead = P.leading(bottom)
        return Ratio(top, bottom) if lead == 1 else Ratio(P.scale(top, 1 / lead), P.scale(bottom, 1 / lead))

    def __add__(self, other: Ratio | int | Fraction) -> Ratio:
        other = _as_ratio(other)
        if self.bottom == other.bottom:
            return Ratio.lowest(P.add(self.top, other.top), self.bottom)
        top = P.add(P.multiply(self.top, other.bottom), P.multiply(other.top, self.bottom))
        return Ratio.lowest(top, P.multiply(self.bottom, other.bottom))

    def __neg__(self) -> Ratio:
        return Ratio(P.scale(self.top, -1), self.bottom)

    def __sub__(self, other: Ratio | int | Fraction) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio | int | Fraction) -> Ratio:
        other = _as_ratio(other)
        bottom = self.bottom if other.bottom is _UNIT else P.multiply(self.bottom, other.bottom)
        return Ratio.lowest(P.multiply(self.top, other.top), bottom)

    def __truediv__(self, other: Ratio | int | Fraction) -> Ratio:
        return self * _as_ratio(other) ** -1

    def __pow__(self, exponent: int) -> Ratio:
        if exponent == 1:
            return self
        top, bottom = P.power(self.top, abs(exponent)), P.power(self.bottom, abs(exponent))
        return Ratio.lowest(top, bottom) if exponent >= 0 else Ratio.lowest(bottom, top)

    def __bool__(self) -> bool:
        return bool(self.top)

    @cached_property
    def value(self) -> Fraction | None:
        """The number that this is, if it has no atoms."""
        return P.as_constant(self.top) if self.is_polynomial else None

    @property
    def is_polynomial(self) -> bool:
        return self.bottom is _UNIT or self.bottom == _UNIT

    @property
    def is_whole(self) -> bool:
        """Whether its shape alone makes it an integer."""
        integral = all(c.denominator == 1 for c in self.top.values())
        return self.is_polynomial and integral and all(a.sort == INT for a in self.atoms)

    @property
    def atoms(self) -> list[Term]:
        return P.atoms(self.top, self.bottom)

    @property
    def as_atom(self) -> Term | None:
        atoms = self.atoms
        return atoms[0] if len(atoms) == 1 and self.is_polynomial and self.top == P.atom(atoms[0]) else None

    @cached_property
    def term(self) -> Term:
        return P.to_term(self.top) if self.is_polynomial else P.to_term(self.top) / P.to_term(self.bottom)

    @cached_property
    def offset(self) -> Fraction:
        """The constant term of its polynomial part. Adding a number to the ratio adds it to this."""
        if self.is_polynomial:
            return self.top.get((), Fraction(0))
        ring = _Ring(self.top, self.bottom)
        return ring.outside(ring.inside(self.top) // ring.inside(self.bottom)).get((), Fraction(0))

    @cached_property
    def factors(self) -> tuple[Fraction, list[tuple[Ratio, int]]]:
        """A number and powers of irreducible polynomials, whose product this is."""
        (above, ups), (below, downs) = _factor(self.top), _factor(self.bottom)
        return above / below, [(Ratio.of(p), k) for p, k in ups] + [(Ratio.of(p), -k) for p, k in downs]


def _as_ratio(value: Ratio | int | Fraction) -> Ratio:
    return value if isinstance(value, Ratio) else Ratio.of(value)


def multiplied(ratios: list[Ratio]) -> Ratio:
    """The product."""
    return math.prod(ratios[1:], start=ratios[0]) if ratios else Ratio.of(1)


def added(ratios: list[Ratio]) -> Ratio:
    """The sum."""
    polynomial = Ratio.of(P.add(*[x.top for x in ratios if x.is_polynomial]))
    return sum([x for x in ratios if not x.is_polynomial], start=polynomial)
