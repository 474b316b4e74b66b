"""The symbols of a goal, and what is known of them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from flint import fmpq

from proofbook.kernel.algebra.normal import polynomial
from proofbook.language.terms import Term
from proofbook.search.core.budget import Budget
from proofbook.search.core.steps import Stuck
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
    product,
    symbols_in,
)

TERMS_A_UNIT = 150
MAX_TERMS = 6000


class Reciprocal(NamedTuple):
    """A symbol r, of which `equation` says that r * `denominator` - 1 is 0."""

    denominator: Poly
    equation: Equation


class Root(NamedTuple):
    """A symbol r, of which `equation` says that r^`order` - `radicand` is 0, and `sign` that r >= 0."""

    order: int
    radicand: Poly
    equation: Equation
    sign: Sign


@dataclass
class Setting:
    """`atoms` has the term of each symbol. `answers` remembers the signs that were looked for."""

    budget: Budget
    atoms: list[Term] = field(default_factory=list)
    signs: list[Sign] = field(default_factory=list)
    equations: list[Equation] = field(default_factory=list)
    reciprocals: dict[int, Reciprocal] = field(default_factory=dict)
    roots: dict[int, Root] = field(default_factory=dict)
    answers: dict[tuple[str, int], Sign | None] = field(default_factory=dict)

    def charge(self, *polys: Poly) -> None:
        """Count the work of handling some polynomials. Raises `Stuck` if one is too large."""
        size = sum(map(len, polys))
        self.budget.spend(size // TERMS_A_UNIT)
        if size > MAX_TERMS:
            raise Stuck

    def symbol(self, atom: Term) -> int:
        """The number of an atom's symbol. Raises `Stuck` if there is none left."""
        if atom not in self.atoms:
            if len(self.atoms) == MAX_SYMBOLS:
                raise Stuck
            self.atoms.append(atom)
        return self.atoms.index(atom)

    def read(self, term: Term) -> Poly:
        """The normal form of a term, with a symbol for each atom."""
        result = ZERO
        for monomial, c in polynomial(term).items():
            powers = product(SYMBOLS[self.symbol(atom)] ** exponent for atom, exponent in monomial)
            result = result + powers * fmpq(c.numerator, c.denominator)
        return result

    def under(self, poly: Poly) -> list[int]:
        """The symbols of a polynomial, and those in their denominators and radicands."""
        found = symbols_in(poly)
        for number in found:
            inside = ONE
            if number in self.reciprocals:
                inside = self.reciprocals[number].denominator
            elif number in self.roots:
                inside = self.roots[number].radicand
            found += [other for other in symbols_in(inside) if other not in found]
        return found

    def is_defined(self, number: int) -> bool:
        """Whether a symbol is a reciprocal or a root."""
        return number in self.reciprocals or number in self.roots

    @contextmanager
    def on_trial(self) -> Iterator[Setting]:
        """A copy, whose new symbols are given back if `Stuck` ends the attempt."""
        count = len(self.atoms)
        try:
            yield replace(
                self,
                signs=list(self.signs),
                reciprocals=dict(self.reciprocals),
                roots=dict(self.roots),
                answers=dict(self.answers),
            )
        except Stuck:
            del self.atoms[count:]


class Solution(NamedTuple):
    """The symbol `number` has a value, by the `equation` that the symbol minus the value is 0."""

    number: int
    equation: Equation

    def put_in(self, poly: Poly) -> tuple[Poly, Equation]:
        """A polynomial with the value in place of the symbol, and the equation of the new minus the old."""
        if self.number not in symbols_in(poly):
            return poly, Equation(ZERO)
        images = list(SYMBOLS)
        images[self.number] = SYMBOLS[self.number] - self.equation.poly
        changed = poly.compose(*images)
        return changed, self.equation.giving(changed - poly)

    def applied_to(self, setting: Setting) -> Setting:
        """What is known of the other symbols."""

        def equation(old: Equation) -> Equation:
            return old.plus(self.put_in(old.poly)[1])

        def sign(old: Sign) -> Sign:
            changed, difference = self.put_in(old.poly)
            return derived(changed, [SignedSquare(1, (old,)), *difference.parts]) if difference.poly else old

        return replace(
            setting,
            signs=list(map(sign, setting.signs)),
            equations=[new for new in map(equation, setting.equations) if new.poly],
            reciprocals={
                number: Reciprocal(self.put_in(old.denominator)[0], equation(old.equation))
                for number, old in setting.reciprocals.items()
            },
            roots={
                number: old._replace(radicand=self.put_in(old.radicand)[0], equation=equation(old.equation))
                for number, old in setting.roots.items()
                if equation(old.equation).poly
            },
            answers={},
        )
