"""Sums of products of rational powers, and their factors.

A base is an atom, a prime, or a sum that does not factor. Whoever makes a power must know that its base is
not zero if the exponent is negative, and not negative if it is fractional. Then exponents simply add.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction

from flint import fmpq, fmpq_mpoly_ctx

from proofbook.kernel.logic.goals import require
from proofbook.language import build as b
from proofbook.language.memory import remembered
from proofbook.language.terms import Term, num, rank

Exponent = int | Fraction
Powers = tuple[tuple[Term, Exponent], ...]
Expansion = dict[Powers, Fraction]

MAX_PRODUCTS = 12_000
MAX_FACTORED_DEGREE = 48
MAX_FACTORED_TERMS = 600
MAX_WORK = 60_000
MAX_EXPONENT = 1 << 12


def constant(value: Exponent) -> Expansion:
    """A number, as an expansion."""
    return {(): Fraction(value)} if value else {}


def as_constant(value: Expansion) -> Fraction | None:
    """The number that an expansion is, if it has no bases."""
    return value.get((), Fraction(0)) if value.keys() <= {()} else None


def powers(pairs: Iterable[tuple[Term, Exponent]]) -> Powers:
    """A product of powers, with each base once and in order."""
    merged: dict[Term, Exponent] = {}
    for base, exponent in pairs:
        merged[base] = merged.get(base, 0) + exponent
    tidy = [(base, k.numerator if k.denominator == 1 else k) for base, k in merged.items() if k]
    return tuple(sorted(tidy, key=lambda pair: pair[0].rank))


def power_of(base: Term, exponent: Exponent = 1) -> Expansion:
    """One power, as an expansion."""
    return {powers([(base, exponent)]): Fraction(1)}


def add(*values: Expansion) -> Expansion:
    """The sum."""
    result: Expansion = {}
    for value in values:
        for product, c in value.items():
            result[product] = result[product] + c if product in result else c
    return {product: c for product, c in result.items() if c}


def scale(value: Expansion, factor: Exponent) -> Expansion:
    """The product with a number."""
    return {product: c * factor for product, c in value.items()} if factor else {}


def multiply(*values: Expansion) -> Expansion:
    """The product, unless it is too large."""
    result = values[0] if values else constant(1)
    products = 0
    for value in values[1:]:
        products += len(result) * len(value)
        require(products <= MAX_PRODUCTS, "a product is too large to expand")
        rows = [
            {powers(p + q) if p and q else p or q: c * d for q, d in value.items()} for p, c in result.items()
        ]
        result = add(*rows)
    return result


def ordered(value: Expansion) -> list[Powers]:
    """The products in a fixed order, with the constant last."""
    return sorted(value, key=lambda product: (not product, [(base.rank, k) for base, k in product]))


@remembered(1 << 13, by_parts=True)
def power_term(base: Term, exponent: Exponent) -> Term:
    """A power, as a reader would write it."""
    if exponent == 1:
        return base
    if base.op == "exp":
        return b.exp(num(exponent) if base.args[0] == b.ONE else exponent * base.args[0])
    if exponent < 0:
        return 1 / power_term(base, -exponent)
    if exponent.denominator == 2:
        root = b.sqrt(base)
        return root if exponent < 1 else power_term(base, math.floor(exponent)) * root
    return base**exponent


def product_term(c: Fraction, product: Powers) -> Term:
    """A number times some powers, as a term."""
    factors = [power_term(*pair) for pair in product]
    return b.product_of(factors if c == 1 else [num(c), *factors])


def to_term(value: Expansion) -> Term:
    """An expansion, as a term."""
    return b.total([product_term(value[product], product) for product in ordered(value)])


def common_step(exponents: Iterable[Exponent]) -> Fraction:
    """The greatest rational of which each exponent is a whole multiple."""
    found = list(exponents)
    return Fraction(math.gcd(*[k.numerator for k in found]), math.lcm(*[k.denominator for k in found]))


def _irreducibles(value: Expansion) -> tuple[Fraction, list[tuple[Expansion, int]]]:
    """Factor a sum whose exponents are all positive, as a polynomial in roots of its bases."""
    bases = sorted({base for product in value for base, _ in product}, key=rank)
    rows = [dict(product) for product in value]
    steps = [common_step([1, *[row.get(base, 0) for row in rows]]) for base in bases]
    degrees = [
        tuple(int(row.get(base, 0) / step) for base, step in zip(bases, steps, strict=True)) for row in rows
    ]
    if (
        max(map(sum, degrees)) <= 1
        or max(map(max, degrees)) > MAX_FACTORED_DEGREE
        or len(rows) > MAX_FACTORED_TERMS
    ):
        return Fraction(1), [(value, 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(bases)))
    coefficients = [fmpq(c.numerator, c.denominator) for c in value.values()]
    content, factors = ring.from_dict(dict(zip(degrees, coefficients, strict=True))).factor()

    def expansion(factor: object) -> Expansion:
        return {
            powers((base, int(n) * step) for base, step, n in zip(bases, steps, degree, strict=True)): _exact(
                c
            )
            for degree, c in factor.to_dict().items()  # type: ignore[attr-defined]
        }

    return _exact(content), [(expansion(factor), int(count)) for factor, count in factors]


def _exact(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


class Factoring:
    """Remembers what each base that is a sum or a prime expands to."""

    def __init__(self) -> None:
        # Roughly, the products that have been formed.
        self.work = 0
        self.sums: dict[Term, Expansion] = {}
        # For a base such as sin(x), what its square expands to.
        self.squares: dict[Term, Expansion] = {}
        self._opposites: dict[Term, Term] = {}
        self._factored: dict[frozenset[tuple[Powers, Fraction]], tuple[Fraction, Powers]] = {}

    def base(self, value: Expansion) -> Term:
        term = to_term(value)
        if value != power_of(term):
            self.sums[term] = value
        return term

    def opposite(self, base: Term) -> Term:
        if base not in self._opposites:
            self._opposites[base] = self.base(scale(self.sums.get(base) or power_of(base), -1))
        return self._opposites[base]

    def multiplied_out(self, value: Expansion) -> Expansion:
        """`value` with no whole positive power of a sum left in it, and no whole power of a prime."""
        parts = []
        for product, c in value.items():
            kept, expanded = [], []
            for base, exponent in product:
                whole = math.floor(exponent)
                if base in self.sums and (whole > 0 or (whole and base.op == "num")):
                    require(abs(whole) <= MAX_EXPONENT, "a power is too large to expand")
                    expanded += (
                        [constant(base.data**whole)] if base.op == "num" else [self.sums[base]] * whole
                    )
                    exponent -= whole
                elif base in self.squares and whole > 1:
                    expanded += [self.squares[base]] * (whole // 2)
                    exponent -= whole // 2 * 2
                kept.append((base, exponent))
            parts.append(
                self.multiplied_out(multiply({powers(kept): c}, *expanded)) if expanded else {product: c}
            )
            self.work += 1 + len(expanded) * len(parts[-1])
            require(self.work <= MAX_WORK, "a sum is too large to simplify")
        return add(*parts)

    def cleared(self, value: Expansion) -> tuple[Powers, Expansion]:
        """`value` as a product of powers times a sum with no denominator and no common base."""
        common: Powers = ()
        while True:
            rows = [dict(product) for product in value]
            bases = dict.fromkeys(base for row in rows for base in row)
            least = powers((base, min(row.get(base, 0) for row in rows)) for base in bases)
            inverse = tuple((base, -k) for base, k in least)
            divided = {powers(product + inverse): c for product, c in value.items()} if least else value
            common, value = powers(common + least), self.multiplied_out(divided)
            if value == divided:
                return common, value

    def factored(self, value: Expansion) -> tuple[Fraction, Powers]:
        """A constant and powers of bases, whose product is `value`."""
        key = frozenset(value.items())
        if key not in self._factored:
            self._factored[key] = self._factor(value)
        return self._factored[key]

    def _factor(self, value: Expansion) -> tuple[Fraction, Powers]:
        common, rest = self.cleared(value)
        if (c := as_constant(rest)) is not None:
            return c, common if c else ()
        c, factors = _irreducibles(rest)
        found = dict(common)
        for factor, count in factors:
            content = common_step(factor.values()) * (1 if factor[ordered(factor)[0]] > 0 else -1)
            base = self.base(scale(factor, 1 / content))
            if (
                any(other in self.sums and len(self.sums[other]) == len(factor) for other in found)
                and self.opposite(base) in found
            ):
                base, content = self.opposite(base), -content
            c *= content**count
            found[base] = found.get(base, 0) + count
        return c, powers(found.items())
