"""Asymptotic expansions as t grows without bound, with their error terms.

A scale is exp(sum of c t^p L^q) L^d, where L is log t. So t^a, exp(-t^2) and t^t are all scales, and any
two compare by the first coefficient in which they differ. The coefficients may hold other variables.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from proofbook.kernel.algebra.power_laws import ONE
from proofbook.kernel.algebra.ratios import Ratio
from proofbook.kernel.algebra.simplifier import Simplifier
from proofbook.kernel.logic.goals import Refusal, require
from proofbook.language import build as b
from proofbook.language.terms import Term, num

# The coefficient of each (p, q), fastest first. (0, 0) stands for log L.
Level = tuple[Fraction, Fraction]
Scale = tuple[tuple[Level, Term], ...]
LOG, LOG_LOG = (Fraction(0), Fraction(1)), (Fraction(0), Fraction(0))
UNIT: Scale = ()
MAX_TERMS = 60


def plain(p: int | Fraction, q: int | Fraction = 0) -> Scale:
    """t^p L^q."""
    return tuple((level, num(c)) for level, c in ((LOG, p), (LOG_LOG, q)) if c)


@dataclass(frozen=True)
class Expansion:
    """For all large t, the value is the sum of `terms`, to within a constant times the sum of `errors`."""

    terms: dict[Scale, Ratio]
    errors: tuple[Scale, ...] = ()

    @property
    def scales(self) -> tuple[Scale, ...]:
        return (*self.terms, *self.errors)

    @property
    def size(self) -> Expansion:
        """Anything that is at most a constant times this one."""
        return Expansion({}, self.scales)


def constant(value: Ratio) -> Expansion:
    """The expansion of what does not vary."""
    return Expansion({UNIT: value} if value else {})


class Asymptotics:
    """Arithmetic on expansions. `order` is how many terms of a Taylor series it takes."""

    def __init__(self, laws: Simplifier, order: int) -> None:
        require(1 <= order <= 16, "the order of an expansion is from 1 to 16")
        self.laws, self.order = laws, order

    def scaled(self, *factors: tuple[Scale, Term]) -> Scale:
        """A product of powers of scales."""
        merged: dict[Level, Term] = {}
        for scale, exponent in factors:
            for level, c in scale:
                old = merged.get(level, b.ZERO)
                exact = old.op == c.op == exponent.op == "num"
                merged[level] = (
                    num(old.data + c.data * exponent.data) if exact else self.laws(old + c * exponent)
                )
        return tuple(
            (level, merged[level]) for level in sorted(merged, reverse=True) if merged[level] != b.ZERO
        )

    def compare(self, left: Scale, right: Scale = UNIT) -> int | None:
        """1, 0 or -1 as left/right grows, is 1, or vanishes. None if that is not known."""
        quotient = self.scaled((left, b.ONE), (right, num(-1)))
        return (self.laws.sign(self.laws.ratio(quotient[0][1])) or None) if quotient else 0

    def collect(self, terms: Iterable[tuple[Scale, Ratio]], errors: Iterable[Scale]) -> Expansion:
        kept: list[Scale] = []
        for error in errors:
            if not any(self.compare(error, other) in (0, -1) for other in kept):
                kept = [other for other in kept if self.compare(other, error) != -1] + [error]
        merged: dict[Scale, Ratio] = {}
        for scale, c in terms:
            merged[scale] = merged[scale] + c if scale in merged else c
        seen = {m: c for m, c in merged.items() if c and not any(self.compare(m, e) in (0, -1) for e in kept)}
        require(len(seen) + len(kept) <= MAX_TERMS, "an expansion has too many terms")
        return Expansion({m: tidy for m, c in seen.items() if (tidy := self.laws.tidy(c))}, tuple(kept))

    def add(self, *xs: Expansion) -> Expansion:
        return self.collect([pair for x in xs for pair in x.terms.items()], [e for x in xs for e in x.errors])

    def multiply(self, x: Expansion, *others: Expansion) -> Expansion:
        for y in others:
            pairs = [(m, e) for m in x.scales for e in y.errors] + [(m, e) for m in y.terms for e in x.errors]
            products = [(m, n, c * d) for m, c in x.terms.items() for n, d in y.terms.items()]
            x = self.collect(
                [(self.scaled((m, b.ONE), (n, b.ONE)), c) for m, n, c in products],
                [self.scaled((m, b.ONE), (n, b.ONE)) for m, n in pairs],
            )
        return x

    def times(self, x: Expansion, c: Ratio) -> Expansion:
        return self.multiply(x, constant(c))

    def leading(self, x: Expansion) -> tuple[Scale, Ratio] | None:
        """The term that outgrows the rest and the error, if its coefficient is not 0."""
        for scale, c in x.terms.items():
            rivals = [m for m in x.terms if m != scale] + list(x.errors)
            if all(self.compare(scale, m) == 1 for m in rivals):
                return (scale, c) if self.laws.nonzero(c) else None
        return None

    def sign(self, x: Expansion) -> int:
        """The sign for all large t, or 0 if it is not known to have one."""
        lead = self.leading(x)
        return self.laws.sign(lead[1]) if lead else 0

    def grows(self, x: Expansion, beyond: Scale = UNIT) -> int:
        """1 or -1 if x/beyond goes to infinity with that sign, else 0."""
        lead = self.leading(x)
        return self.sign(x) if lead and self.compare(lead[0], beyond) == 1 else 0

    def limit(self, x: Expansion) -> Ratio | None:
        rest = [m for m in x.terms if m != UNIT] + list(x.errors)
        return x.terms.get(UNIT, Ratio.of(0)) if all(self.compare(m) == -1 for m in rest) else None

    def taylor(self, coefficients: Sequence[Ratio], u: Expansion) -> Expansion:
        """A function with these first Taylor coefficients at 0, applied to something that vanishes."""
        require(all(self.compare(m) == -1 for m in u.scales), "a series is taken at what may not vanish")
        error = Expansion({}, tuple(self.scaled((m, num(len(coefficients)))) for m in u.scales))
        result, power = error, constant(ONE)
        for c in coefficients:
            result = self.add(result, self.times(power, c))
            power = self.add(self.multiply(power, u), error)
        return result

    def _relative(self, x: Expansion) -> tuple[Scale, Ratio, Expansion]:
        """x as c * scale * (1 + u)."""
        lead = self.leading(x)
        if lead is None:
            raise Refusal("an expansion has no leading term that is known not to be 0")
        scale, c = lead
        rest = Expansion({m: d for m, d in x.terms.items() if m != scale}, x.errors)
        return scale, c, self.multiply(rest, Expansion({self.scaled((scale, num(-1))): self.laws.inverse(c)}))

    def power(self, x: Expansion, exponent: Ratio) -> Expansion:
        if exponent.value in range(self.order + 1):
            return self.multiply(constant(ONE), *[x] * int(exponent.value or 0))
        scale, c, u = self._relative(x)
        require(exponent.is_whole or self.laws.positive(c), "the base of a power may be negative")
        coefficients = [self.laws.power(c, exponent)]
        for j in range(1, self.order):
            coefficients.append(coefficients[-1] * (exponent - (j - 1)) / j)
        is_polynomial = exponent.value in range(2 * self.order + 8)
        series = self.multiply(*[x] * int(exponent.value or 0)) if is_polynomial else None
        outside = Expansion({self.scaled((scale, exponent.term)): ONE})
        return series or self.multiply(outside, self.taylor(coefficients, u))

    def log(self, x: Expansion) -> Expansion:
        scale, c, u = self._relative(x)
        require(self.laws.positive(c), "the argument of a logarithm may be negative")
        coefficients = [Ratio.of(Fraction(-((-1) ** j), j)) for j in range(1, self.order)]
        series = self.taylor([self.laws.ratio(b.log(c.term)), *coefficients], u)
        terms = {plain(*level): self.laws.ratio(d) for level, d in scale if level != LOG_LOG}
        # log L is no scale, but it is smaller than every power of L.
        return self.add(
            series, Expansion(terms, (plain(0, Fraction(1, 8)),) if LOG_LOG in dict(scale) else ())
        )

    def exp(self, x: Expansion) -> Expansion:
        large = {m: c for m, c in x.terms.items() if self.compare(m) == 1}
        levels = [_level(m) for m in large]
        rest = Expansion({m: c for m, c in x.terms.items() if m not in large and m != UNIT}, x.errors)
        if None in levels or any(self.compare(m) not in (0, -1) for m in rest.scales):
            require(self.grows(x, plain(0, 1)) == -1, "an exponential grows too fast to expand")
            return Expansion({}, (plain(-4 * self.order),))
        scale = self.scaled(
            *[(((level, c.term),), b.ONE) for level, c in zip(levels, large.values(), strict=True) if level]
        )
        if UNIT in rest.errors:
            return Expansion({}, (scale,))
        coefficients = [self.laws.exp(x.terms.get(UNIT, Ratio.of(0)))]
        for j in range(1, self.order):
            coefficients.append(coefficients[-1] / j)
        return self.multiply(Expansion({scale: ONE}), self.taylor(coefficients, rest))


def _level(scale: Scale) -> Level | None:
    """The (p, q) of a scale t^p L^q with rational powers."""
    powers = dict(scale)
    if not powers.keys() <= {LOG, LOG_LOG} or any(c.op != "num" for c in powers.values()):
        return None
    return powers.get(LOG, b.ZERO).data, powers.get(LOG_LOG, b.ZERO).data
