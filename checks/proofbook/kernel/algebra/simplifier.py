"""Simplification under side conditions: each function is reduced to a few atoms by its standard identities.

Factorials and binomial coefficients become gammas, and gammas whose arguments differ by an integer become
one. Hyperbolic functions become exponentials, and sines and cosines of sums are multiplied out.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.algebra.power_laws import MAX_MULTIPLIED_OUT, ONE, Known, PowerLaws
from proofbook.kernel.algebra.ratios import Ratio, added, multiplied, primes
from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS, Formula
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term, make

HALF = Fraction(1, 2)
PI = Ratio.of(b.PI)
MAX_FACTORIAL = 2000
MAX_MULTIPLE_ANGLE = 8
_CONNECTIVES = ("not", "and", "or", "implies", "iff")
_CHOICES = ("ite", "indicator")
# The square of the sine of each of these multiples of pi.
_SINES = {Fraction(*q): Fraction(k, 4) for k, q in enumerate([(0, 1), (1, 6), (1, 4), (1, 3), (1, 2)])}


class Simplifier(PowerLaws):
    """Gives each number as a ratio of polynomials in atoms. `known` is asked for each side condition."""

    max_added_angles = 4

    def __init__(self, known: Known) -> None:
        super().__init__(known)
        self._done: dict[Term, Ratio] = {}
        self.angles: list[Ratio] = []

    def under(self, known: Known) -> Simplifier:
        return Simplifier(known)

    def __call__(self, term: Term) -> Term:
        ratio = self.ratio(term)
        self._done.setdefault(ratio.term, ratio)
        return ratio.term

    def ratio(self, term: Term) -> Ratio:
        if term not in self._done:
            self._done[term] = self.compute(term)
        return self._done[term]

    def same(self, old: Term, new: Term) -> bool:
        """Whether two numbers are equal, or two statements say the same of equal numbers."""
        if old == new:
            return True
        if is_number(old.sort):
            return new == self(old) or not self.tidy(self.ratio(old) - self.ratio(new))
        if old.op == new.op and old.op in RELATIONS and is_number(old.args[0].sort):
            return self.same(old.args[0] - old.args[1], new.args[0] - new.args[1])
        if old.op == new.op and old.op in _CONNECTIVES and len(old.args) == len(new.args):
            return all(map(self.same, old.args, new.args))
        return normal(old) == normal(new)

    def compute(self, term: Term) -> Ratio:
        if term.op == "div":
            return self.times(self.ratio(term.args[0]), self._divisor(term.args[1]))
        if term.op in _CHOICES:
            test, *branches = term.args if term.op == "ite" else (*term.args, b.ONE, b.ZERO)
            for condition, branch in zip((test, b.Not(test)), branches, strict=True):
                if self.known(condition):
                    return self.ratio(branch)
            return Ratio.of(term)
        if term.op in _FUNCTIONS:
            args = [self.ratio(arg) for arg in term.args]
            result = _FUNCTIONS[term.op](self, *args)
            return Ratio.of(term.with_args(arg.term for arg in args)) if result is None else self.tidy(result)
        poly = polynomial(term)
        inner = {
            a: self.ratio(a) if a.op in (*_FUNCTIONS, *_CHOICES, "div") else Ratio.of(a)
            for a in P.atoms(poly)
        }
        return self.tidy(added([multiplied([inner[a] ** k for a, k in m]) * c for m, c in poly.items()]))

    def _asked(self, x: Ratio, strict: bool) -> bool:
        """A sum of logarithms of positive numbers has the sign of their product less 1."""
        is_sum_of_logs = x.is_polynomial and all(
            len(m) == 1 and m[0][1] == 1 and m[0][0].op == "log" for m in x.top
        )
        logs = [(self.ratio(m[0][0].args[0]), c) for m, c in x.top.items()] if is_sum_of_logs else []
        if not logs or not all(c.denominator == 1 and abs(c) <= 8 and self.positive(u) for u, c in logs):
            return super()._asked(x, strict)
        return self.positive(self.times(*[u ** int(c) for u, c in logs]) - 1, strict)

    def _divisor(self, term: Term) -> Ratio:
        x = self.ratio(term)
        if x and not self.nonzero(x) and self.known(b.Ne(term, 0)):
            return self.tidy(x**-1)
        return self.inverse(x)

    def exp(self, x: Ratio) -> Ratio:
        powers = []
        for atom in P.atoms(x.top):
            count = (x / Ratio.of(atom)).value if atom.op == "lambertw" else None
            if count in (1, -1) and self.positive(self.ratio(atom.args[0])):
                return self.ratio((atom.args[0] / atom) ** count)
        for atom in P.atoms(x.top):
            if atom.op == "log" and self.positive(self.ratio(atom.args[0])):
                multiple = Ratio.lowest({m: c for m, c in x.top.items() if (atom, 1) in m}, x.bottom)
                powers.append(self.power(self.ratio(atom.args[0]), multiple / Ratio.of(atom)))
                x -= multiple
                break
        return self.times(*powers, self.exp(x)) if powers and powers[0].value != 1 else self.raised(None, x)

    def log(self, x: Ratio) -> Ratio | None:
        constant, factors = x.factors
        parts, rest = [], Ratio.of(1 if constant > 0 else -1)
        for p, k in factors:
            sign = self.sign(p)
            if sign:
                parts.append(self.log_of_factor(p * sign) * k)
            rest *= Ratio.of(sign) ** k if sign else p**k
        if not constant or not self.positive(rest):
            return None
        parts += [Ratio.of(b.log(p)) * k for p, k in primes(constant)]
        return added(parts if rest.value == 1 else [*parts, Ratio.of(b.log(rest.term))])

    def log_of_factor(self, p: Ratio) -> Ratio:
        if p.as_atom in self.powers:
            base, exponent = self.powers[p.as_atom]
            if base is None:
                return exponent
            if self.positive(base):
                return exponent * self.ratio(b.log(base.term))
        return Ratio.of(b.log(p.term))

    def abs(self, x: Ratio) -> Ratio:
        constant, factors = x.factors
        return multiplied([self._abs_of_factor(p) ** k for p, k in factors]) * abs(constant)

    def _abs_of_factor(self, p: Ratio) -> Ratio:
        base, exponent = self.powers.get(p.as_atom or b.ONE, (None, ONE))
        if base is not None and exponent.is_whole:
            return self.power(self.abs(base), exponent)
        sign = self.sign(p, strict=False)
        return p * sign if sign else self.absolute(p)

    def gamma(self, x: Ratio) -> Ratio | None:
        """gamma(x + 1) = x gamma(x) needs x > 0. gamma(x) = gamma(x + 1)/x does not: at a pole both are 0."""
        steps = math.ceil(x.offset) - 1
        if x.value is not None and x.is_whole:
            return Ratio.of(math.factorial(steps) if steps >= 0 else 0) if steps <= MAX_FACTORIAL else None
        if abs(steps) > MAX_MULTIPLIED_OUT:
            return None
        lowest = x - steps
        lift = next((j for j in range(max(steps, 0) + 4) if self.positive(lowest + j)), None)
        if (lift is None or lift > steps) and x.is_whole and self.positive(-x, strict=False):
            return Ratio.of(0)
        anchor = lowest + (max(steps, 3) if lift is None else lift)
        value = Ratio.of(b.gamma(anchor.term)) if lift is None else self._positive_gamma(anchor)
        gap = int((x - anchor).value or 0)
        if gap >= 0:
            return value * multiplied([anchor + j for j in range(gap)])
        return value * self.inverse(multiplied([x + j for j in range(-gap)]))

    def _positive_gamma(self, x: Ratio) -> Ratio:
        is_upper = P.leading(x.top) < 0 if x.value is None else x.value > HALF
        if is_upper and x.is_polynomial and self.positive(ONE - x):
            # Euler's reflection formula.
            return self.ratio(b.PI / b.sin(b.PI * x.term) / b.gamma(1 - x.term))
        if x.offset % 1 != HALF:
            self.positives.add(b.gamma(x.term))
            return Ratio.of(b.gamma(x.term))
        # Legendre's duplication formula.
        y = x.term
        return self.ratio(b.sqrt(b.PI) * 2 ** (1 - 2 * y) * b.gamma(2 * y) / b.gamma(y + HALF))

    def binomial(self, n: Ratio, k: Ratio) -> Ratio | None:
        if k.value is not None and k.is_whole and k.value <= MAX_MULTIPLIED_OUT:
            return (
                multiplied([(n - j) / (j + 1) for j in range(int(k.value))]) if k.value >= 0 else Ratio.of(0)
            )
        if not self.positive(n + 1):
            return None
        if any(x.is_whole and self.positive(-x) for x in (k, n - k)):
            return Ratio.of(0)
        top, left, right = (b.gamma((x + 1).term) for x in (n, k, n - k))
        return self.ratio(top * (1 / left) * (1 / right))

    def circular(self, x: Ratio) -> tuple[Ratio, Ratio]:
        """The sine and the cosine."""
        self.angles.append(x)
        if len(x.top) > self.max_added_angles:
            return self._one_angle(x)
        sine, cosine = Ratio.of(0), ONE
        for monomial in P.ordered(x.top):
            c = x.top[monomial]
            part = Ratio.lowest({monomial: abs(c)}, x.bottom)
            in_turns = (part / PI).value is not None or (part / PI).is_whole
            count = 1 if in_turns else self.pieces_of_angle(part, c, len(x.top))
            s, k = self._one_angle(part / count)
            for _ in range(count):
                turn = s if c > 0 else -s
                sine, cosine = self.tidy(sine * k + cosine * turn), self.tidy(cosine * k - sine * turn)
        return sine, cosine

    def pieces_of_angle(self, part: Ratio, c: Fraction, parts: int) -> int:
        """Into how many equal pieces to cut one of the parts of an angle, whose coefficient is c."""
        return abs(c.numerator) if abs(c.numerator) * parts <= MAX_MULTIPLE_ANGLE else 1

    def _one_angle(self, x: Ratio) -> tuple[Ratio, Ratio]:
        turns = x / PI
        if turns.is_whole:
            return Ratio.of(0), self.power(-ONE, turns)
        if turns.value is not None and turns.value % HALF in _SINES:
            square = _SINES[turns.value % HALF]
            sine, cosine = (self.power(Ratio.of(y), Ratio.of(HALF)) for y in (square, 1 - square))
            for _ in range(int(turns.value // HALF) % 4):
                sine, cosine = cosine, -sine
            return sine, cosine
        atom = x.as_atom
        if atom is not None and atom.op == "atan":
            cosine = self.ratio(1 / b.sqrt(1 + atom.args[0] ** 2))
            return self.times(self.ratio(atom.args[0]), cosine), cosine
        if atom is not None and atom.op == "asin" and self.positive(self.ratio(1 - atom.args[0] ** 2), False):
            return self.ratio(atom.args[0]), self.ratio(b.sqrt(1 - atom.args[0] ** 2))
        return self.waves(x)

    def waves(self, x: Ratio) -> tuple[Ratio, Ratio]:
        """The sine and the cosine, as atoms."""
        sine = Ratio.of(b.sin(x.term))
        self.squares[b.cos(x.term)] = ONE - sine**2
        return sine, Ratio.of(b.cos(x.term))

    def odd(self, op: str, x: Ratio) -> Ratio:
        """asin, atan and erf. The first two are looked up at the usual angles."""
        if not x:
            return x
        if P.leading(x.top) < 0:
            return -self.odd(op, -x)
        square = self.times(x, x).value
        for angle, sine in _SINES.items():
            wanted = {"asin": sine, "atan": sine / (1 - sine) if sine < 1 else None}.get(op)
            if square is not None and square == wanted and self.positive(x):
                return PI * angle
        return Ratio.of(make(op, x.term))

    def extremum(self, direction: int, *args: Ratio) -> Ratio | None:
        wins = (x for x in args if all(self.positive((x - y) * direction, strict=False) for y in args))
        return next(wins, None)

    def rounded(self, op: str, x: Ratio) -> Ratio | None:
        if not x.is_polynomial:
            return None
        whole = Ratio.of({m: c for m, c in x.top.items() if Ratio.of({m: c}).is_whole})
        rest = normal(make(op, (x - whole).term))
        return whole + Ratio.of(rest.data if rest.op == "num" else make(op, (x - whole).term))


def _defined_as(formula: Formula | None) -> Callable[[Simplifier, Ratio], Ratio | None]:
    return lambda s, x: s.ratio(formula(x.term)) if formula else None


_FUNCTIONS: dict[str, Callable[..., Ratio | None]] = {
    **{name: _defined_as(function.definition) for name, function in FUNCTIONS.items()},
    "add": lambda _, *xs: added(list(xs)),
    "sub": lambda _, x, y: x - y,
    "neg": lambda _, x: -x,
    "mul": lambda _, *xs: multiplied(list(xs)),
    "pow": Simplifier.power,
    "sqrt": lambda s, x: s.power(x, Ratio.of(HALF)),
    "exp": Simplifier.exp,
    "log": Simplifier.log,
    "abs": Simplifier.abs,
    "sign": lambda s, x: Ratio.of(s.sign(x)) if not x or s.sign(x) else None,
    "max": lambda s, *xs: s.extremum(1, *xs),
    "min": lambda s, *xs: s.extremum(-1, *xs),
    "floor": lambda s, x: s.rounded("floor", x),
    "ceiling": lambda s, x: s.rounded("ceiling", x),
    "gamma": Simplifier.gamma,
    "binomial": Simplifier.binomial,
    "sin": lambda s, x: s.circular(x)[0],
    "cos": lambda s, x: s.circular(x)[1],
    "asin": lambda s, x: s.odd("asin", x),
    "acos": lambda s, x: PI / 2 - s.odd("asin", x) if s.positive(ONE - x * x, strict=False) else None,
    "atan": lambda s, x: s.odd("atan", x),
    "erf": lambda s, x: s.odd("erf", x),
    "lambertw": lambda _, x: None if x else x,
}


def granted(conditions: tuple[Term, ...]) -> Simplifier:
    """The simplifier, with just these side conditions, however they are spelt."""
    known = {b.TRUE, *map(normal, conditions)}
    return Simplifier(lambda condition: normal(condition) in known)
