"""The asymptotic expansion of a term: how each function acts on the expansions of its arguments."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from proofbook.kernel.algebra.power_laws import ONE
from proofbook.kernel.algebra.ratios import Ratio
from proofbook.kernel.algebra.simplifier import HALF, Simplifier
from proofbook.kernel.analysis.calculus import derivative
from proofbook.kernel.analysis.expansions import UNIT, Asymptotics, Expansion, constant, plain
from proofbook.kernel.logic.goals import Refusal, require
from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.terms import Term, make, num, substitute, var

BOUNDED = Expansion({}, (UNIT,))


class Growth(Asymptotics):
    """Expands terms in the variable `t`, or refuses."""

    def __init__(self, laws: Simplifier, order: int, t: Term) -> None:
        super().__init__(laws, order)
        self.t = t
        self._done = {t: Expansion({plain(1): ONE})}

    def __call__(self, term: Term) -> Expansion:
        if term not in self._done:
            if not self.moves(term):
                self._done[term] = constant(self.laws.ratio(term))
            elif term.op in _ACTIONS:
                self._done[term] = _ACTIONS[term.op](self, *term.args)
            elif term.op in FUNCTIONS and (definition := FUNCTIONS[term.op].definition):
                self._done[term] = self(definition(term.args[0]))
            else:
                raise Refusal(f"{term.op} has no asymptotic expansion")
        return self._done[term]

    def moves(self, term: Term) -> bool:
        return self.t in term.free

    def exponential(self, x: Term) -> Expansion:
        return self.exp(self(x))

    def positive(self, x: Term) -> bool:
        return self.sign(self(x)) == 1

    def raised(self, base: Term, exponent: Term) -> Expansion:
        if not self.moves(exponent):
            return self.power(self(base), self.laws.ratio(exponent))
        if self.moves(base) or self.positive(base):
            return self(b.exp(exponent * b.log(base)))
        # The sign of the base is open, so all that can be said is how large the power is.
        require(self.positive(exponent), "a base that may be 0 has an exponent that may be negative")
        size = self.laws.ratio(abs(base))
        if self.laws.positive(size):
            ratio = size
        else:
            ratio = (size + 1) / 2 if self.laws.positive(ONE - size, strict=False) else size + 1
        ratio = (
            ONE if not self.laws.sign(ONE - ratio) and self.laws.positive(ONE - size, strict=False) else ratio
        )
        return self(b.exp(exponent * b.log(ratio.term))).size

    def offset(self, x: Term) -> tuple[Term, Expansion] | None:
        """A finite limit of x, and how x differs from it."""
        c = self.limit(self(x))
        return None if c is None else (c.term, self.add(self(x), constant(-c)))

    def wave(self, x: Term, phase: int) -> Expansion:
        if (near := self.offset(x)) is None:
            return BOUNDED
        sine, cosine = self.laws.ratio(b.sin(near[0])), self.laws.ratio(b.cos(near[0]))
        slopes, coefficients, factorial = [sine, cosine, -sine, -cosine], [], 1
        for j in range(self.order):
            coefficients.append(slopes[(j + phase) % 4] / factorial)
            factorial *= j + 1
        return self.taylor(coefficients, near[1])

    def integrated(self, op: str, x: Term) -> Expansion:
        """At a finite point, from the Taylor series of the derivative."""
        if (near := self.offset(x)) is None:
            raise Refusal(f"the argument of {op} has no limit")
        c, u = near
        require(op != "asin" or self.laws.positive(self.laws.ratio(1 - c**2)), "asin is at its edge")
        y, beside = var("y"), Growth(self.laws, self.order, self.t)
        slope = beside(substitute(derivative(make(op, y), y), {y: c + 1 / self.t}))
        coefficients = [self.laws.ratio(make(op, c))]
        for j in range(self.order - 1):
            if all(self.compare(error, plain(-j)) == -1 for error in slope.errors):
                coefficients.append(slope.terms.get(plain(-j), Ratio.of(0)) / (j + 1))
        return self.taylor(coefficients, u)

    def atan(self, x: Term) -> Expansion:
        side = self.grows(self(x))
        return self(side * b.PI / 2 - b.atan(1 / x)) if side else self.integrated("atan", x)

    def asin(self, x: Term) -> Expansion:
        c = self.limit(self(x))
        if c is not None and c.value in (1, -1):
            return self(b.atan(x / b.sqrt(1 - x**2)))
        return self.integrated("asin", x)

    def erfc(self, x: Term) -> Expansion:
        side = self.grows(self(x))
        if side == 1:
            series = self.add(self(1 - 1 / (2 * x**2) + 3 / (4 * x**4)), self(x**-6).size)
            return self.multiply(self(b.exp(-(x**2)) / (x * b.sqrt(b.PI))), series)
        return (
            self(2 - b.erfc(-x))
            if side
            else self.add(constant(ONE), self.times(self.integrated("erf", x), -ONE))
        )

    def gamma(self, x: Term) -> Expansion:
        if self.grows(self(x)) == 1:
            stirling = self((x - HALF) * b.log(x) - x + b.log(2 * b.PI) / 2 + 1 / (12 * x))
            return self.exp(self.add(stirling, self(x**-3).size))
        near = self.offset(x)
        if near is not None and near[0] == b.ZERO:
            return self(b.gamma(x + 1) / x)
        if near is None or not self.positive(near[0]):
            raise Refusal("the argument of gamma may be negative")
        return self.taylor([self.laws.ratio(b.gamma(near[0]))], near[1])

    def binomial(self, n: Term, k: Term) -> Expansion:
        require(all(self.positive(x + 1) for x in (n, k, n - k)), "a binomial is outside Pascal's triangle")
        return self(b.factorial(n) / b.factorial(k) / b.factorial(n - k))

    def lambertw(self, x: Term) -> Expansion:
        near = self.offset(x)
        if near is not None and near[0] == b.ZERO:
            return self.taylor([Ratio.of(c) for c in (0, 1, -1, Fraction(3, 2))], near[1])
        require(self.grows(self(x)) == 1, "W is expanded only at 0 and at infinity")
        # W(x) is log x + O(log log x).
        return self.add(self(b.log(x)), self(b.sqrt(b.log(x))).size)

    def signum(self, x: Term) -> Expansion:
        sign = self.sign(self(x))
        return constant(Ratio.of(sign)) if sign else BOUNDED

    def rounded(self, op: str, x: Term) -> Expansion:
        near = self.offset(x)
        side = self.sign(near[1]) if near else 0
        if near is None or near[0].op != "num" or not side:
            return self.add(self(x), BOUNDED)
        return self(make(op, near[0].data + Fraction(side, 2 * near[0].data.denominator)))

    def extremum(self, side: int, first: Term, second: Term, *rest: Term) -> Expansion:
        pair = (first + second + side * abs(first - second)) / 2
        return self.extremum(side, pair, *rest) if rest else self(pair)


_ACTIONS: dict[str, Callable[..., Expansion]] = {
    "add": lambda g, *xs: g.add(*map(g, xs)),
    "sub": lambda g, x, y: g.add(g(x), g(-y)),
    "neg": lambda g, x: g.times(g(x), -ONE),
    "mul": lambda g, *xs: g.multiply(*map(g, xs)),
    "div": lambda g, x, y: g.multiply(g(x), g(y**-1)),
    "pow": Growth.raised,
    "sqrt": lambda g, x: g(x ** num(1, 2)),
    "exp": lambda g, x: g.exponential(x),
    "log": lambda g, x: g.log(g(x)),
    "sin": lambda g, x: g.wave(x, 0),
    "cos": lambda g, x: g.wave(x, 1),
    "atan": Growth.atan,
    "asin": Growth.asin,
    "acos": lambda g, x: g(b.PI / 2 - b.asin(x)),
    "erf": lambda g, x: g(1 - b.erfc(x)),
    "erfc": Growth.erfc,
    "gamma": Growth.gamma,
    "binomial": Growth.binomial,
    "lambertw": Growth.lambertw,
    "sign": Growth.signum,
    "abs": lambda g, x: g.multiply(g(x), g(b.sign(x))),
    "floor": lambda g, x: g.rounded("floor", x),
    "ceiling": lambda g, x: g.rounded("ceiling", x),
    "max": lambda g, *xs: g.extremum(1, *xs),
    "min": lambda g, *xs: g.extremum(-1, *xs),
}
