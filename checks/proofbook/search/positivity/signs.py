"""Comparisons of polynomials with 0, each with the steps of a certificate that derive it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from proofbook.kernel import Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.language import build as b
from proofbook.language.terms import Term, make, num

MAX_SYMBOLS = 24
RING = fmpq_mpoly_ctx.get(("s", MAX_SYMBOLS))
SYMBOLS: tuple[fmpq_mpoly, ...] = RING.gens()
ZERO, ONE = RING.constant(0), RING.constant(1)

Poly: TypeAlias = fmpq_mpoly


class SignedSquare(NamedTuple):
    """`weight` times the square of `root` times the polynomials of `signs`."""

    weight: Poly | fmpq | int
    signs: tuple[Sign, ...] = ()
    root: Poly = ONE

    @property
    def is_strict(self) -> bool:
        """Whether the kernel sees that it is positive."""
        return bool(self.root.is_one()) and all(sign.op == "gt" for sign in self.signs)


@dataclass(eq=False)
class Sign:
    """`poly` `op` 0. With no `steps`, `source` or `needs`, it is only supposed, inside another derivation.

    A step is a list of summands that are contradictory, or a tuple of signs that propagation refutes.
    `source` is a hypothesis that says it, or an atom whose definition does once the `needs` are known.
    """

    op: str
    poly: Poly
    steps: list[list[SignedSquare] | tuple[Sign, ...]] = field(default_factory=list)
    source: Term | None = None
    needs: tuple[Sign, ...] = ()


class Equation(NamedTuple):
    """`poly` is 0, since it is the sum of `parts`, each of which has an equation as a factor."""

    poly: Poly
    parts: tuple[SignedSquare, ...] = ()

    def times(self, factor: Poly | fmpq | int) -> Equation:
        """A multiple of this equation."""
        parts = tuple(part._replace(weight=part.weight * factor) for part in self.parts) if factor else ()
        return Equation(self.poly * factor, parts)

    def plus(self, other: Equation) -> Equation:
        """The sum of two equations."""
        return Equation(self.poly + other.poly, self.parts + other.parts)

    def giving(self, multiple: Poly) -> Equation:
        """The equation of a polynomial that this one divides."""
        return self.times(multiple / self.poly)


def equation_of(sign: Sign) -> Equation:
    """The equation that a sign states."""
    return Equation(sign.poly, (SignedSquare(ONE, (sign,)),))


def by_contradiction(poly: Poly, is_strict: bool, summands: Callable[[Sign], Iterable[SignedSquare]]) -> Sign:
    """`summands` takes the denial, and gives a contradictory sum."""
    denial = Sign("ge" if is_strict else "gt", -poly)
    return Sign("gt" if is_strict else "ge", poly, [list(summands(denial))])


def derived(poly: Poly, summands: Iterable[SignedSquare], multipliers: Sequence[Sign] = ()) -> Sign:
    """The sign of a polynomial whose product with some positive `multipliers` is the sum of the summands."""
    parts = list(summands)
    is_strict = any(part.is_strict for part in parts)
    return by_contradiction(poly, is_strict, lambda denial: [*parts, SignedSquare(1, (denial, *multipliers))])


def is_invertible(sign: Sign, inverse: Poly, unit: Equation) -> Sign:
    """A polynomial that is not negative is positive, if `unit` says that its product with `inverse` is 1."""
    if sign.op == "gt":
        return sign
    squares = unit.times(sign.poly * inverse + 1).parts
    return by_contradiction(
        sign.poly, True, lambda denial: [SignedSquare(1, (sign, denial), inverse), *squares]
    )


def symbols_in(poly: Poly) -> list[int]:
    """The numbers of the symbols that occur."""
    return [number for number, degree in enumerate(poly.degrees()) if degree > 0]


def powers_of(poly: Poly, number: int) -> list[Poly]:
    """The coefficients of the powers of one symbol, from the constant one up."""
    found = []
    while poly:
        poly, remainder = divmod(poly, SYMBOLS[number])
        found.append(remainder)
    return found


def product(polys: Iterable[Poly]) -> Poly:
    """The product of any number of polynomials."""
    result = ONE
    for poly in polys:
        result = result * poly
    return result


def homogeneous_parts(poly: Poly) -> dict[int, Poly]:
    """The terms of each degree."""
    parts: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for exponents, coefficient in poly.terms():
        parts.setdefault(int(sum(exponents)), {})[exponents] = coefficient
    return {degree: RING.from_dict(terms) for degree, terms in sorted(parts.items())}


class Writer:
    """Writes the certificate of a contradiction, with `atoms` for the symbols."""

    def __init__(self, atoms: Sequence[Term]) -> None:
        self._atoms = atoms
        self._statements: dict[Sign, Term] = {}
        self._hypotheses: dict[Term, None] = {}
        self._steps: list[tuple[str, Any]] = []

    def proof(self, summands: list[SignedSquare]) -> Proof:
        """The certificate whose last step is this contradictory sum."""
        self._write(summands)
        return Proof("certificate", (tuple(self._hypotheses), tuple(self._steps)))

    def _write(self, step: list[SignedSquare] | tuple[Sign, ...]) -> None:
        if isinstance(step, tuple):
            self._steps.append(("resolve", tuple(map(self._statement, step))))
            return
        summands = [
            (term_of(weight, self._atoms), term_of(root, self._atoms), tuple(map(self._statement, signs)))
            for weight, signs, root in step
        ]
        self._steps.append(("combine", tuple(summands)))

    def _statement(self, sign: Sign) -> Term:
        if sign not in self._statements:
            self._statements[sign] = make(sign.op, term_of(sign.poly, self._atoms), 0)
            for other in sign.needs:
                self._statement(other)
            if sign.source is not None and sign.source in self._atoms:
                self._steps.append(("define", sign.source))
            elif sign.source is not None:
                self._hypotheses[sign.source] = None
            for step in sign.steps:
                self._write(step)
        return self._statements[sign]


def _number(value: fmpq | int) -> Term:
    return num(value if isinstance(value, int) else Fraction(int(value.p), int(value.q)))


def term_of(poly: Poly | fmpq | int, atoms: Sequence[Term]) -> Term:
    """A polynomial, with `atoms` for the symbols."""
    if poly is ONE:
        return b.ONE
    if not isinstance(poly, fmpq_mpoly):
        return _number(poly)
    present, summands = symbols_in(poly), []
    for exponents, coefficient in poly.terms():
        factors = P.factors(
            (atoms[number], int(exponents[number])) for number in present if exponents[number]
        )
        summands.append(b.product_of(factors if coefficient == 1 else [_number(coefficient), *factors]))
    return b.total(summands)
