"""Polynomials with integer coefficients over numbered atoms, made for fast products.

A monomial is one integer, with a field of bits for each atom's exponent, so that multiplying is adding.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm

from flint import fmpz_mpoly, fmpz_mpoly_ctx

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import polynomial
from proofbook.language.build import product_of, total
from proofbook.language.memory import remembered
from proofbook.language.terms import Term, num

Sparse = dict[int, int]

BITS = 24
_FIELD = (1 << BITS) - 1


def power_of(atom: int, exponent: int = 1) -> int:
    """The monomial that is a power of one atom."""
    return exponent << (BITS * atom)


@lru_cache(maxsize=1 << 14)
def powers(monomial: int) -> tuple[tuple[int, int], ...]:
    """Each atom of a monomial, with its exponent."""
    fields = range(-(-monomial.bit_length() // BITS))
    return tuple((atom, k) for atom in fields if (k := monomial >> (BITS * atom) & _FIELD))


@lru_cache(maxsize=1 << 14)
def degree(monomial: int) -> int:
    """The sum of a monomial's exponents."""
    return sum(k for _, k in powers(monomial))


@lru_cache(maxsize=1 << 16)
def divides(part: int, monomial: int) -> bool:
    """Whether one monomial is a factor of another."""
    return all(monomial >> (BITS * atom) & _FIELD >= k for atom, k in powers(part))


def half(monomial: int) -> int:
    """The largest monomial whose square divides this one."""
    return sum(power_of(atom, k // 2) for atom, k in powers(monomial))


def times(*polys: Sparse) -> Sparse:
    """The product of any number of polynomials."""
    result = polys[0] if polys else {0: 1}
    for poly in polys[1:]:
        product: Sparse = {}
        for m, c in poly.items():
            for n, d in result.items():
                product[m + n] = product.get(m + n, 0) + c * d
        result = {m: c for m, c in product.items() if c}
    return result


def scaled(poly: Sparse, factor: int) -> Sparse:
    """A polynomial times a number other than 0."""
    return poly if factor == 1 else {m: c * factor for m, c in poly.items()}


def content(poly: Sparse) -> int:
    """The greatest common divisor of the coefficients."""
    return gcd(*poly.values())


def to_flint(poly: Sparse, size: int) -> fmpz_mpoly:
    """The same polynomial in FLINT's ring of `size` unknowns."""
    ring = fmpz_mpoly_ctx.get(("x", size))
    exponents = {m: tuple(m >> (BITS * atom) & _FIELD for atom in range(size)) for m in poly}
    return ring.from_dict({exponents[m]: c for m, c in poly.items()})


def from_flint(poly: fmpz_mpoly) -> Sparse:
    """The inverse of `to_flint`."""
    return {sum(power_of(atom, int(k)) for atom, k in enumerate(m)): int(c) for m, c in poly.terms()}


@remembered(1 << 13)
def _whole_multiple(term: Term) -> list[tuple[Iterable[tuple[Term, int]], int]]:
    poly = polynomial(term)
    scale = lcm(*[c.denominator for c in poly.values()])
    return [(monomial, c.numerator * (scale // c.denominator)) for monomial, c in poly.items()]


class Atoms:
    """Numbers the atoms of one problem, and translates between terms and polynomials."""

    def __init__(self) -> None:
        self.terms: list[Term] = []
        self._numbers: dict[Term, int] = {}

    def number(self, atom: Term) -> int:
        """The number of an atom, which is given one if it is new."""
        number = self._numbers.setdefault(atom, len(self.terms))
        if number == len(self.terms):
            self.terms.append(atom)
        return number

    def read(self, term: Term) -> Sparse:
        """A positive multiple of a term."""
        return {
            sum([k << (BITS * self.number(atom)) for atom, k in monomial]): coefficient
            for monomial, coefficient in _whole_multiple(term)
        }

    def write(self, poly: Mapping[int, int | Fraction]) -> Term:
        """A polynomial as a term."""
        summands = []
        for monomial, coefficient in sorted(poly.items(), reverse=True):
            factors = P.factors((self.terms[atom], k) for atom, k in powers(monomial))
            summands.append(product_of(factors if coefficient == 1 else [num(coefficient), *factors]))
        return total(summands)
