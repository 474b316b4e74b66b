"""The laws of powers, as a calculator on ratios.

A power's base is split into irreducible factors, powers of one base are merged, and the whole part of an
exponent is multiplied out. So x^(k+1) and x*x^k meet, as do sqrt(4*n)/n and 2/sqrt(n). Each law is applied
only where `known` grants its side condition. Where it does not, the power stays as it is.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.ratios import Ratio, added, multiplied, primes
from proofbook.language import build as b
from proofbook.language.terms import Term, num

Known = Callable[[Term], bool]
ONE = Ratio.of(1)
MAX_MULTIPLIED_OUT = 64
MAX_NUMERIC_EXPONENT = 4096
MAX_MERGES = 200


def _is_small(exponent: int | Fraction, base: Ratio) -> bool:
    if base.value is None:
        return -MAX_MULTIPLIED_OUT <= exponent <= MAX_MULTIPLIED_OUT
    bits = base.value.numerator.bit_length() + base.value.denominator.bit_length()
    return max(exponent, -exponent) * bits <= 16 * MAX_NUMERIC_EXPONENT


class PowerLaws:
    """Every ratio that it returns equals what was asked for, and has a denominator that is not 0."""

    def __init__(self, known: Known) -> None:
        self.known = known
        self._signs: dict[tuple[Term, bool], bool] = {}
        # The base (None for e) and the exponent of each power that was made here.
        self.powers: dict[Term, tuple[Ratio | None, Ratio]] = {}
        # The atoms whose squares are simpler than they are, and those that are positive by construction.
        self.squares: dict[Term, Ratio] = {}
        self.positives: set[Term] = {b.PI}
        # The powers that are kept as they are, and not merged with others of their base.
        self.unmerged: set[Term] = set()

    def positive(self, x: Ratio, strict: bool = True) -> bool:
        if x.value is not None:
            return x.value > 0 if strict else x.value >= 0
        if (x.term, strict) not in self._signs:
            evident = self._evident(x.top, strict) and self._evident(x.bottom, False)
            self._signs[x.term, strict] = evident or self._asked(x, strict)
        return self._signs[x.term, strict]

    def _asked(self, x: Ratio, strict: bool) -> bool:
        constant, factors = x.factors
        if len(factors) > 1 or any(k != 1 for _, k in factors):
            signs = [1 if k % 2 == 0 and not strict else self.sign(p, strict) ** abs(k) for p, k in factors]
            if all(signs) and (math.prod(signs) * constant > 0 or strict):
                return math.prod(signs) * constant > 0
        if (-x).as_atom in self.positives:
            return False
        return self.known(x.term > 0 if strict else x.term >= 0)

    def _evident(self, poly: P.Poly, strict: bool) -> bool:
        def is_signed(atom: Term, strict: bool) -> bool:
            base = self.powers[atom][0] if atom in self.powers else None
            if base is not None:
                return self.positive(base, strict)
            return atom in self.positives or (atom.op == "abs" and not strict)

        weak = all(c > 0 and all(k % 2 == 0 or is_signed(a, False) for a, k in m) for m, c in poly.items())
        return weak and (not strict or any(all(is_signed(a, True) for a, _ in m) for m in poly))

    def sign(self, x: Ratio, strict: bool = True) -> int:
        """1 or -1, or 0 if neither is known. Unless `strict`, x may also be 0."""
        return 1 if self.positive(x, strict) else -1 if self.positive(-x, strict) else 0

    def nonzero(self, x: Ratio) -> bool:
        constant, factors = x.factors
        return constant != 0 and all(k < 0 or self._is_nonzero_factor(p) for p, k in factors)

    def _is_nonzero_factor(self, p: Ratio) -> bool:
        base, exponent = self.powers.get(p.as_atom or b.ONE, (None, ONE))
        if base is not None and (self.positive(base) or (exponent.is_whole and self.nonzero(base))):
            return True
        return self._evident(p.top, True) or self.known(b.Ne(p.term, 0))

    def times(self, *ratios: Ratio) -> Ratio:
        return self.tidy(multiplied(list(ratios)))

    def inverse(self, x: Ratio) -> Ratio:
        """As 1/0 is 0, the inverse of a product is the product of the inverses, whatever the factors are."""
        constant, factors = x.factors
        parts = [Ratio.of(1 / constant if constant else 0)]
        for p, k in factors:
            atom = p.as_atom
            if k < 0 or (not (atom is not None and atom.op == "div") and self.nonzero(p)):
                parts.append(p**-k)
            elif atom is not None and atom in self.powers and atom.op == "div":
                parts.append(self._base(atom) ** k)
            else:
                parts.append(self._reciprocal(p) ** k)
        return self.times(*parts)

    def _base(self, atom: Term) -> Ratio:
        return self.powers[atom][0] or ONE

    def _reciprocal(self, p: Ratio) -> Ratio:
        self.powers[1 / p.term] = (p, -ONE)
        return Ratio.of(1 / p.term)

    def absolute(self, p: Ratio) -> Ratio:
        self.squares[abs(p.term)] = p**2
        return Ratio.of(abs(p.term))

    def _natural(self, exponent: Ratio) -> Ratio:
        """e to a power."""
        if not exponent:
            return ONE
        atom = b.exp(exponent.term)
        self.powers[atom] = (None, exponent)
        self.positives.add(atom)
        return Ratio.of(atom)

    def power(self, base: Ratio, exponent: Ratio) -> Ratio:
        whole = exponent.value
        if whole is not None and whole.denominator == 1 and _is_small(whole, base):
            return self.tidy((base if whole >= 0 else self.inverse(base)) ** abs(whole.numerator))
        if not base:
            return base if self.nonzero(exponent) else Ratio.of(b.ZERO**exponent.term)
        pieces = self._pieces(base, exponent.is_whole)
        if pieces is None:
            return Ratio.of(base.term**exponent.term)
        return self.times(*[self._nested(p, exponent * k) for p, k in pieces])

    def _pieces(self, base: Ratio, whole: bool) -> list[tuple[Ratio, int]] | None:
        """Factors over which an exponent distributes: any, if it is whole, and else non-negative ones."""
        constant, factors = base.factors
        pieces, rest = [], ONE
        for p, k in factors:
            sign = self.sign(p, strict=False)
            if sign or whole:
                pieces.append((p * (sign or 1), k))
                constant *= (sign or 1) ** abs(k)
            elif k % 2 == 0:
                pieces.append((self.absolute(p), k))
            else:
                rest *= p**k
        rest *= 1 if constant > 0 else -1
        if not whole and not self.positive(rest, strict=False):
            return None
        numbers = [(Ratio.of(p), k) for p, k in primes(constant)]
        return [*pieces, *numbers, *([] if rest.value == 1 else [(rest, 1)])]

    def _nested(self, piece: Ratio, exponent: Ratio) -> Ratio:
        """A power of a piece, which may be a power itself."""
        if piece.as_atom in self.powers:
            base, inner = self.powers[piece.as_atom]
            if base is None or (inner.is_whole and exponent.is_whole) or self.positive(base, strict=False):
                return self.raised(base, self.times(inner, exponent))
        return self.raised(piece, exponent)

    def _adds(self, base: Ratio | None, first: Ratio, second: Ratio) -> bool:
        """Whether base^first * base^second is base^(first + second)."""
        whole = first.is_whole and second.is_whole
        if base is None or self.positive(base) or (whole and self.nonzero(base)):
            return True
        return all(self.positive(x, strict=False) for x in (second, first, *([] if whole else [base])))

    def raised(self, base: Ratio | None, exponent: Ratio) -> Ratio:
        """A power of e (None), or of a base that is not to be taken apart."""
        if base is None:
            return self._natural(exponent)
        if base.value == -1 and exponent.is_whole:
            exponent = Ratio.of({m: Fraction(1) for m, c in exponent.top.items() if c % 2})
        floor = math.floor(exponent.offset)
        if exponent.value == floor and _is_small(floor, base):
            return base**floor if floor >= 0 else self.inverse(base) ** -floor
        # A base that may be 0 gives up as many factors as leave its exponent non-negative.
        free = self.positive(base) or (exponent.is_whole and self.nonzero(base))
        choices = ([floor] if free else range(floor + 2, 0, -1)) if _is_small(floor, base) else []
        taken = next((j for j in choices if self._adds(base, exponent - j, Ratio.of(j))), 0)
        atom = base.term ** (exponent - taken).term
        self.powers[atom] = (base, exponent - taken)
        return Ratio.of(atom) * base**taken

    def tidy(self, x: Ratio) -> Ratio:
        """`x` with the powers of each base merged, and none that divides the whole denominator."""
        for _ in range(MAX_MERGES):
            above, below = self._merged(x.top), self._merged(x.bottom)
            if above is not None or below is not None:
                x = (Ratio.of(x.top) if above is None else above) / (below or Ratio.of(x.bottom))
                continue
            lift = next(
                filter(None, (self._lift(a, x.bottom) for a in P.atoms(x.bottom) if a in self.powers)), None
            )
            if lift is None:
                break
            x = Ratio(P.multiply(x.top, lift.top), P.multiply(x.bottom, lift.top))
        return x

    def _lift(self, atom: Term, bottom: P.Poly) -> Ratio | None:
        """The opposite power, if `atom` divides `bottom` and that power is not 0."""
        base, exponent = self.powers[atom]
        divides = atom not in self.unmerged and all(atom in dict(monomial) for monomial in bottom)
        if divides and self._adds(base, exponent, -exponent):
            return self.raised(base, -exponent)
        return None

    def _merged(self, poly: P.Poly) -> Ratio | None:
        """None if there is nothing to merge."""
        merged = {monomial: self._merge(monomial) for monomial in poly}
        changed = [new * poly[monomial] for monomial, new in merged.items() if new is not None]
        kept = Ratio.of({monomial: poly[monomial] for monomial, new in merged.items() if new is None})
        return kept + added(changed) if changed else None

    def _merge(self, monomial: P.Monomial) -> Ratio | None:
        def without(*atoms: Term) -> Ratio:
            left = [(a, k - atoms.count(a)) for a, k in monomial]
            return Ratio.of({tuple((a, k) for a, k in left if k): Fraction(1)})

        seen: dict[Term, Term] = {}
        for atom, count in monomial:
            if count > 1 and atom in self.squares:
                return without(atom, atom) * self.squares[atom]
            if atom in self.powers and atom.op != "div" and atom not in self.unmerged:
                base, exponent = self.powers[atom]
                key = num(0) if base is None else base.term
                other = atom if count > 1 else seen.get(key)
                if other is not None and self._adds(base, exponent, self.powers[other][1]):
                    return without(atom, other) * self.raised(base, exponent + self.powers[other][1])
                seen[key] = atom
        return None
