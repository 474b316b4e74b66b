"""Gruntz's algorithm for limits as x grows: towers of exponentials and logarithms, and exact cancellation.

A term is expanded in powers of T = exp(g), its fastest part. The coefficients are exact functions of x, made
only of parts whose logarithms are o(g). By Gruntz's theorem each is 0 for large x, or lies between any two
powers of T whose exponents have opposite signs. Their signs and limits are found in the same way.
"""

from __future__ import annotations

from contextlib import suppress

from proofbook.kernel.algebra.ratios import Ratio
from proofbook.kernel.algebra.simplifier import Simplifier
from proofbook.kernel.analysis.expansions import UNIT, Expansion, constant, plain
from proofbook.kernel.analysis.growth import Growth
from proofbook.kernel.logic.goals import Refusal, require
from proofbook.language import build as b
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term, fresh, replace, substitute

ORDERS, MAX_STAGES = (2, 4, 8), 400
# The theorem is not known to hold beyond exp, log and what is analytic on a bounded range.
_EXCLUDED = ("erf", "erfc", "gamma", "binomial", "lambertw", "floor", "ceiling")


class _Faster(Exception):
    """Its argument outgrows g, and is the next g."""


class _Stage(Growth):
    def __init__(self, tower: Tower, order: int, g: Term, term: Term) -> None:
        self.tower, self.x, self.g = tower, tower.x, g
        laws = tower.laws.under(lambda condition: tower.holds(self.lowered(condition)))
        super().__init__(laws, order, fresh("T", REAL, term, g))
        self._done[self.x] = self(self.t) if g == b.log(self.x) else constant(Ratio.of(self.x))

    def lowered(self, term: Term) -> Term:
        """What is slower than x is a function of log x, which then takes the place of x."""
        x = self.x
        return replace(substitute(term, {x: b.exp(x)}), {b.log(b.exp(x)): x}) if self.g == b.log(x) else term

    def moves(self, term: Term) -> bool:
        require(self.x not in term.free or term.op not in _EXCLUDED, f"{term.op} is beyond the algorithm")
        return self.x in term.free

    def log(self, x: Expansion) -> Expansion:
        found, g = super().log(x), self.laws.ratio(self.g)
        terms = [(UNIT, c * g) if m == plain(0, 1) else (m, c) for m, c in found.terms.items()]
        return self.collect(terms, found.errors)

    def exponential(self, x: Term) -> Expansion:
        near = super().offset(x)
        rate = near and self.tower.limit(self.lowered(self.laws(near[0] / self.g)))
        if near is None or rate is None:
            side = self.sign(self(x))
            require(side != 0 and (near is not None or self.grows(self(x)) != 0), "an exponent is not known")
            raise _Faster(side * x)
        slower = self.add(self(x), constant(-self.laws.ratio(rate.term * self.g)))
        return self.multiply(self.power(self(self.t), self.laws.ratio(rate.term)), self.exp(slower))

    def wave(self, x: Term, phase: int) -> Expansion:
        near = self.offset(x)
        is_bounded = near is not None and self.tower.limit(self.lowered(near[0])) is not None
        return super().wave(x, phase) if is_bounded else Expansion({}, (UNIT,))


class Tower:
    """Limits and signs for large x. `laws` answers for the other variables."""

    def __init__(self, laws: Simplifier, x: Term) -> None:
        require(x.sort == REAL, "the variable must be real")
        self.laws, self.x, self.stages = laws, x, 0
        self._signs = {x: 1}

    def _expanded(self, term: Term) -> tuple[_Stage, Expansion]:
        g, orders = b.log(self.x), list(ORDERS)
        while orders and (stages := self.stages) < MAX_STAGES:
            self.stages = stages + 1
            try:
                with suppress(Refusal):
                    found = (stage := _Stage(self, orders[0], g, term))(term)
                    if found.terms or not found.errors:
                        return stage, found
                del orders[0]
            except _Faster as faster:
                (g,) = faster.args
        raise Refusal("no leading term is found")

    def sign(self, term: Term) -> int:
        """0 if it is not known."""
        if term not in self._signs:
            self._signs[term] = 0
            with suppress(Refusal):
                self._signs[term] = Growth.sign(*self._expanded(term))
        return self._signs[term]

    def holds(self, condition: Term) -> bool:
        if self.x not in condition.free:
            return self.laws.known(condition)
        signs = {"gt": (1,), "ge": (1,), "ne": (1, -1)}.get(condition.op)
        return signs is not None and condition.args[1] == b.ZERO and self.sign(condition.args[0]) in signs

    def limit(self, term: Term) -> Ratio | None:
        """None if the term goes to infinity."""
        if self.x not in term.free:
            return self.laws.ratio(term)
        stage, found = self._expanded(term)
        value = stage.limit(found)
        require(value is not None or stage.grows(found) != 0, "no limit is seen")
        return None if value is None else self.limit(stage.lowered(value.term))
