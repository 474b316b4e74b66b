"""Rewriting by the laws of fields, powers, logarithms and the elementary functions.

A law with a side condition is used only if `knows` vouches for that condition. The result is a sum of
products of rational powers, which shows the factors whose signs matter.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from proofbook.kernel.algebra.normal import MAX_EXPANDED_POWER, normal, polynomial
from proofbook.kernel.algebra.ratios import primes
from proofbook.language import build as b
from proofbook.language.memory import remembered
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import INT, is_number
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, make, num, rank
from proofbook.search.algebra import factoring as F
from proofbook.search.algebra.factoring import Expansion, Exponent, Factoring, Powers

Knows = Callable[[Term], bool]
MAX_SHIFT = 24


_WAVES = ("sin", "cos", "tan")


@remembered(1 << 14)
def _has_waves(term: Term) -> bool:
    return term.op in _WAVES or any(map(_has_waves, term.args))


class Rewriter(Factoring):
    """Expands and factors terms, by each law whose condition `knows` vouches for."""

    def __init__(self, knows: Knows) -> None:
        super().__init__()
        self.knows = knows
        self.exponents: dict[Term, Expansion] = {}
        # For each product that occurs in an angle, the multiple of it to which angles are reduced.
        self.angle_steps: dict[Powers, Fraction] = {}
        self._positive: set[Term] = {b.PI}
        self._nonzero: set[Term] = set()
        self._expanded: dict[Term, Expansion] = {}

    def expand(self, term: Term) -> Expansion:
        if term not in self._expanded:
            law = LAWS.get(term.op)
            self._expanded[term] = law(self, *term.args) if law else self._unknown(term)
        return self._expanded[term]

    def find_angle_steps(self, term: Term) -> None:
        """Ask for the addition formulas, which bring all the angles of `term` down to common ones.

        In an inequality, an angle such as x + y is taken apart only if x and y are angles there too.
        """
        if not _has_waves(term):
            return
        waves = [part for part in subterms(term) if part.op in _WAVES]
        angles = [self.multiplied_out(self.expand(wave.args[0])) for wave in waves]
        steps: dict[Powers, Fraction] = {}
        for product, c in (pair for angle in angles for pair in angle.items()):
            is_inverse = any(base.op in ("atan", "asin") for base, _ in product)
            steps[product] = F.common_step([c, steps.get(product, int(is_inverse))])
        if steps and (term.op == "eq" or all({product} in map(set, angles) for product in steps)):
            self.angle_steps, self._expanded = steps, {}

    def _unknown(self, term: Term) -> Expansion:
        if term.op == "num":
            return F.constant(term.data)
        plain = term if term.op == "var" else normal(term)
        return F.power_of(term) if plain == term else self.expand(plain)

    def tidy(self, value: Expansion) -> Term:
        """One term for `value`, however it was written: a sum over a factored denominator."""
        c, product = self.factored(value)
        return F.to_term(self.multiplied_out({product: c} if c else {}))

    def is_positive(self, base: Term) -> bool:
        if base.op == "num":
            return bool(base.data > 0)
        return base in self._positive or base.op == "exp" or self.knows(base > 0)

    def signed(self, value: Expansion, strictly: bool) -> tuple[Powers, Expansion]:
        """`value` as powers of bases that are positive (or not negative), times the rest."""
        c, product = self.factored(value)
        known: list[tuple[Term, Exponent]] = []
        rest: list[tuple[Term, Exponent]] = []
        for base, k in product:
            if self.is_positive(base) or (not strictly and (k.denominator > 1 or self.knows(base >= 0))):
                known.append((base, k))
            elif k.denominator == 1 and self.knows(base < 0 if strictly else base <= 0):
                known.append((self.opposite(base), k))
                c *= -1 if k % 2 else 1
            else:
                rest.append((base, k))
        if strictly:
            self._positive.update(base for base, _ in known)
        known += [(self.base(F.constant(p)), k) for p, k in primes(abs(c) or Fraction(1))]
        return F.powers(known), F.scale({F.powers(rest): Fraction(1)}, (c > 0) - (c < 0))

    def inverse(self, divisor: Term) -> Expansion:
        if divisor.op == "mul":
            return F.multiply(*map(self.inverse, divisor.args))
        if divisor.op == "div":
            return F.multiply(self.inverse(divisor.args[0]), self.expand(divisor.args[1]))
        if divisor.op == "pow" and divisor.args[1].op == "num" and divisor.args[1].data in range(1, 17):
            return F.multiply(*[self.inverse(divisor.args[0])] * int(divisor.args[1].data))
        c, product = self.factored(self.expand(divisor))
        plainly = all(base.op in ("exp", "num") or base in self._nonzero for base, _ in product)
        if c and (plainly or self.knows(b.Ne(divisor, 0))):
            return {F.powers((base, -k) for base, k in product): 1 / c}
        return F.power_of(1 / self.tidy({product: c})) if c else {}

    def logarithm(self, argument: Term) -> Expansion:
        value = self.expand(argument)
        known, rest = self.signed(value, strictly=True)
        if rest == F.constant(1):
            parts = []
        elif rest and self.knows(argument > 0):
            self._positive.add(self.base(self.multiplied_out(rest)))
            parts = [F.power_of(b.log(self.base(self.multiplied_out(rest))))]
        else:
            return F.power_of(b.log(self.tidy(value)))
        return F.add(*parts, *[F.scale(self._log_of_base(base), k) for base, k in known])

    def _log_of_base(self, base: Term) -> Expansion:
        if base.op == "lambertw" and self.knows(base.args[0] > 0):
            return F.add(self.logarithm(base.args[0]), F.scale(F.power_of(base), -1))
        return self.exponents.get(base) or F.power_of(b.log(base))

    def exponential(self, exponent: Expansion) -> Expansion:
        # Fractions are put over one denominator, but apart for each logarithm, so that powers stay powers.
        groups: dict[Powers, Expansion] = {}
        for product, c in self.multiplied_out(exponent).items():
            groups.setdefault(tuple(pair for pair in product if pair[0].op == "log"), {})[product] = c
        factors = []
        for group in groups.values():
            if any(k < 0 and base in self.sums for product in group for base, k in product):
                c, product = self.factored(group)
                group = self.multiplied_out({product: c} if c else {})
            factors += [self._exponential(product, c) for product, c in group.items()]
        return F.multiply(*factors)

    def _exponential(self, product: Powers, c: Fraction) -> Expansion:
        term = F.product_term(Fraction(1), product)
        if term.op == "log" and self.is_positive(term.args[0]):
            inside = term.args[0]
            return F.power_of(inside if inside in self.sums else self.base(self.expand(inside)), c)
        if term.op in ("lambertw", "lambertw_lower") and c.denominator == 1 and abs(c) < MAX_SHIFT:
            x = term.args[0]
            if self.knows(b.And(b.Ne(x, 0) if term.op == "lambertw" else x < 0, x >= -b.exp(-1))):
                self._nonzero.add(term)
                return self.expand((x / term) ** c)
        self.exponents[b.exp(term)] = {product: Fraction(1)}
        return F.power_of(b.exp(term), c)

    def power(self, base: Term, exponent: Term) -> Expansion:
        value, raised = self.expand(base), self.multiplied_out(self.expand(exponent))
        k = F.as_constant(raised)
        if k is not None and k.denominator == 1 and abs(k) <= MAX_EXPANDED_POWER:
            factor = value if k >= 0 else self.inverse(base)
            if len(factor) > 1 and k > 4:
                factor = F.power_of(self.base(factor))
            return F.multiply(*[factor] * abs(k.numerator))
        if k is not None and 0 < k <= MAX_EXPANDED_POWER and value:
            return self._root(base, k)
        if value and self.knows(base > 0):
            return self.exponential(F.multiply(raised, self.logarithm(base)))
        if not value and self.knows(exponent > 0):
            return {}
        if value and normal(exponent).sort == INT and self.knows(base < 0) and self.knows(-base > 0):
            return F.multiply(self._alternating(exponent), self.power(-base, exponent))
        return F.power_of(self.tidy(value) ** self.tidy(raised))

    def _alternating(self, exponent: Term) -> Expansion:
        """(-1)^exponent, for a polynomial in integers with whole coefficients."""
        signs = []
        for monomial, c in polynomial(exponent).items():
            sign = num(-1) ** b.product_of([atom for atom, _ in monomial])
            self.squares[sign] = F.constant(1)
            if c.numerator % 2:
                signs.append(F.power_of(sign) if monomial else F.constant(-1))
        return F.multiply(*signs)

    def _root(self, base: Term, k: Fraction) -> Expansion:
        known, rest = self.signed(self.expand(base), strictly=False)
        outside: Expansion = {F.powers((x, n * k) for x, n in known): Fraction(1)}
        if not rest:
            return {}
        ((product, direction),) = rest.items()
        if direction > 0 and all(n % 2 == 0 for _, n in product):
            return F.multiply(outside, *[F.power_of(abs(x), n * k) for x, n in product])
        inside = self.multiplied_out(rest)
        positive = all(self.is_positive(x) for x, _ in known)
        if product and ((positive and self.knows(base >= 0)) or self.knows(F.to_term(inside) >= 0)):
            return F.multiply(outside, F.power_of(self.base(inside), k))
        whole = self.tidy(self.expand(base))
        return F.power_of(b.sqrt(whole) if k == Fraction(1, 2) else whole**k)

    def absolute(self, argument: Term) -> Expansion:
        known, rest = self.signed(self.expand(argument), strictly=False)
        if not rest:
            return {}
        (product,) = rest
        if any(k % 2 for _, k in product):
            for direction in (1, -1):
                if self.knows(direction * argument >= 0):
                    return F.scale(self.expand(argument), direction)
        return {F.powers([*known, *[(abs(x) if k % 2 else x, k) for x, k in product]]): Fraction(1)}

    def extremum(self, op: str, *args: Term) -> Expansion:
        for chosen in args:
            if all(self.knows(chosen >= x if op == "max" else chosen <= x) for x in args if x != chosen):
                return self.expand(chosen)
        return F.power_of(make(op, *sorted((self.tidy(self.expand(x)) for x in args), key=rank)))

    def sign(self, argument: Term) -> Expansion:
        for value, condition in ((1, argument > 0), (-1, argument < 0), (0, b.Eq(argument, 0))):
            if self.knows(condition):
                return F.constant(value)
        return F.power_of(b.sign(self.tidy(self.expand(argument))))

    def gamma(self, argument: Term) -> Expansion:
        value = self.multiplied_out(self.expand(argument))
        shift = math.floor(value.get((), 0))
        start = F.to_term(F.add(value, F.constant(-shift)))
        if abs(shift) > MAX_SHIFT or not self.knows(argument > 0):
            return F.power_of(b.gamma(F.to_term(value)))
        least = next((n for n in range(max(shift, 0)) if self.knows(start + n > 0)), max(shift, 0))
        above = b.product_of([start + n for n in range(least, shift)])
        below = b.product_of([start + n for n in range(shift, least)])
        lowest = F.to_term(F.add(value, F.constant(least - shift)))
        known = {b.ONE: F.constant(1), num(1, 2): F.power_of(b.PI, Fraction(1, 2))}
        self._positive.add(b.gamma(lowest))
        return F.multiply(known.get(lowest) or F.power_of(b.gamma(lowest)), self.expand(above / below))

    def factorial(self, argument: Term) -> Expansion:
        return self.gamma(argument + 1)


# `angles.py` adds the laws of the trigonometric functions, of erf and of W.
LAWS: dict[str, Callable[..., Expansion]] = {
    "add": lambda laws, *args: F.add(*map(laws.expand, args)),
    "sub": lambda laws, x, y: F.add(laws.expand(x), F.scale(laws.expand(y), -1)),
    "neg": lambda laws, x: F.scale(laws.expand(x), -1),
    "mul": lambda laws, *args: F.multiply(*map(laws.expand, args)),
    "div": lambda laws, x, y: F.multiply(laws.expand(x), laws.inverse(y)),
    "pow": Rewriter.power,
    "sqrt": lambda laws, x: laws.power(x, num(1, 2)),
    "e": lambda laws: laws.exponential(F.constant(1)),
    "exp": lambda laws, x: laws.exponential(laws.expand(x)),
    "log": Rewriter.logarithm,
    "sinh": lambda laws, x: laws.expand((b.exp(x) - b.exp(-x)) / 2),
    "cosh": lambda laws, x: laws.expand((b.exp(x) + b.exp(-x)) / 2),
    "tanh": lambda laws, x: laws.expand(1 - 2 / (b.exp(2 * x) + 1)),
    "abs": Rewriter.absolute,
    "min": lambda laws, *args: laws.extremum("min", *args),
    "max": lambda laws, *args: laws.extremum("max", *args),
    "sign": Rewriter.sign,
    "gamma": Rewriter.gamma,
    "factorial": Rewriter.factorial,
}


def simplified(laws: Rewriter, statement: Term, factor: bool) -> Term:
    """An equivalent statement, in which each comparison of numbers is of a sum, or of factors, with 0."""
    if statement.op in ("not", "and", "or", "implies", "iff"):
        return statement.with_args(simplified(laws, part, factor) for part in statement.args)
    if statement.op not in RELATIONS or not is_number(statement.args[0].sort):
        return statement
    if factor:
        laws.find_angle_steps(statement)
    value = laws.expand(statement.args[0] - statement.args[1])
    term = F.product_term(*laws.factored(value)) if factor else F.to_term(laws.multiplied_out(value))
    return make(statement.op, term, 0)
