"""Bounds a probability above: by other events, and by Markov, Chebyshev, Cantelli and Chernoff."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, lam, replace, variables
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import surface
from proofbook.search.core.quotients import cancelled, quotient
from proofbook.search.probability import families, generating
from proofbook.search.probability.generating import MAX_RATES, written_rates
from proofbook.search.probability.moments import Moments
from proofbook.search.probability.monomials import gaps_of, summands, tidied, without_size
from proofbook.search.probability.support import sure_gaps


class Tail:
    """An event whose probability is to be bounded above. `mean` is that probability, or its denial's."""

    def __init__(self, moments: Moments, mean: Term, event: Term) -> None:
        self.moments, self.mean, self.event = moments, mean, event
        self.law, self.x, _ = moments.opened(mean)
        self.happens = b.indicator(event)
        first = next(gaps_of(normal(event)), None) if normal(event).op != "and" else None
        # The event implies that `gap` is not negative, and so that one of the `sides` is not.
        self.gap = None if first is None else first.args[0]
        self.sides = () if self.gap is None else without_size(self.gap, 1) or (self.gap,)

    def by_other_events(self) -> None:
        """The event may lie within the union of those that are themselves bounded above."""
        others = [event for mean, event in _events(self.moments, is_capped=True) if mean.args[0] == self.law]
        others = [
            event for event in others if normal(event) not in map(normal, (self.event, b.Not(self.event)))
        ]
        if not others or not self._implies(others):
            return
        for event in others if len(others) > 1 else ():
            fewer = [other for other in others if other != event]
            if fewer and self._implies(fewer):
                others = fewer
        self._cover(others)

    def _implies(self, events: list[Term]) -> bool:
        return self.moments.is_sure(self.law, self.x, b.Implies(self.event, b.Or(*events)))

    def _cover(self, events: list[Term]) -> None:
        self.moments.integrate(self.law, self.x, b.total([*map(b.indicator, events)]) - self.happens >= 0)

    def by_markov(self) -> None:
        """Put each function whose mean is known over the indicator, at its level on the event's edge."""
        moments, x = self.moments, self.x
        opened = [moments.opened(mean) for mean in moments.capped if mean.op == "expect"]
        written = [body for law, _, body in opened if law == self.law and body.op != "indicator"]
        bounds = [relation.args[0] for relation in sure_gaps(moments.forward, self.law, x)]
        own = [b.total([c * m for c, m in summands(self.gap, x)[1]])] if self.gap is not None else []
        # The size of a deviation is left to Chebyshev, unless its mean is written.
        for function in dict.fromkeys([*written, *bounds, *(own if len(self.sides) == 1 else ())]):
            self._over(function)

    def by_chebyshev(self) -> None:
        """From two moments: the square of a deviation lies over both tails, and Cantelli's bound one."""
        if self.gap is None:
            return
        moments, law, x = self.moments, self.law, self.x
        if len(self.sides) == 2:
            deviation, radius = ((self.sides[0] + sign * self.sides[1]) / 2 for sign in (-1, 1))
            square = normal(deviation) ** 2
            if x not in normal(radius).free and moments.has_a_mean(law, x, square):
                moments.integrate(law, x, square - normal(radius) ** 2 * self.happens >= 0)
        elif all(moments.has_a_mean(law, x, power) for power in (self.gap**2, self.gap)) and moments.have(
            b.Expect(self.gap, x, law) <= 0
        ):
            moments.apply("second_moment_tail", Pr=law, A=lam(x, self.event), X=lam(x, self.gap))

    def _over(self, function: Term) -> None:
        for level in dict.fromkeys(self._levels(function)):
            if self.moments.integrate(self.law, self.x, function - level * self.happens >= 0):
                return

    def _levels(self, function: Term) -> Iterator[Term]:
        """The value of `function` where a side of the event is 0, if that fixes it."""
        for side in dict.fromkeys([self.gap, *self.sides]) if self.gap is not None else ():
            for part, value in _solutions(side, self.x):
                level = P.to_term(cancelled(polynomial(replace(normal(function), {part: value}))))
                if self.x not in level.free and level != b.ZERO:
                    yield level
                    break
            else:
                if (scale := _multiple(function, side, self.x)) is not None:
                    yield normal(function - scale * side)

    def by_chernoff(self) -> Proof | None:
        """At the best rate, if the generating function of each side has a parabola over it."""
        moments, shapes = self.moments, []
        asides = [moments.aside() for _ in self.sides]
        for side, aside in zip(self.sides, asides, strict=True):
            find = partial(generating.parabola, moments.prover, aside, self.law, self.x, side)
            if (shape := moments.prover.attempt(find, Allowance.DEAR_TACTIC)) is None:
                return None
            shapes.append(shape)
        families.learn_sums(moments, *[m for m, _ in shapes])
        signs = b.And(*[b.And(m <= 0, v > 0) for m, v in shapes])
        if not moments.have(signs):
            return None
        for side, aside, (m, v) in zip(self.sides, asides, shapes, strict=True):
            moments.apply("sub_gaussian_tail", aside, Pr=self.law, X=lam(self.x, side), m=m, v=v)
        return self._through([b.exp(-(m**2) / (2 * v)) for m, v in shapes])

    def by_written_rates(self) -> Proof | None:
        """Chernoff's bound at each rate that the claim itself has."""
        choices = [list(dict.fromkeys(self._usable_rates(side)))[:MAX_RATES] for side in self.sides]
        for rates in zip(*choices, strict=False):
            bounds = [self._at_a_rate(side, rate) for side, rate in zip(self.sides, rates, strict=True)]
            if proof := self._through([bound for bound in bounds if bound is not None]):
                return proof
        return None

    def _at_a_rate(self, side: Term, rate: Term) -> Term | None:
        moments, law, x = self.moments, self.law, self.x
        exponent = normal(rate * side)
        bound = bound_generating_function(moments, law, x, exponent)
        if not moments.has_a_mean(law, x, b.exp(exponent)):
            return None
        moments.apply("exponential_tail", Pr=law, X=lam(x, side), t=rate)
        return b.Expect(b.exp(exponent), x, law) if bound is None else b.exp(bound)

    def _through(self, bounds: list[Term]) -> Proof | None:
        """Finish from a bound on the probability of each side."""
        if not bounds or len(bounds) < len(self.sides):
            return None
        self._cover([side >= 0 for side in self.sides])
        is_denied = normal(self.mean.args[1](self.x)) != normal(self.happens)
        return self.moments.close_through(self.mean, 1 - b.total(bounds) if is_denied else b.total(bounds))

    def _usable_rates(self, side: Term) -> Iterator[Term]:
        prover, forward = self.moments.prover, self.moments.forward
        return (rate for rate in self._rates(side) if forward.have(rate >= 0, prover.glance))

    def _rates(self, side: Term) -> Iterator[Term]:
        goal, (_, parts) = self.moments.goal, summands(side, self.x)
        if not parts:
            return
        for rate in written_rates(*goal.terms[::-1]):
            yield from (quotient(rate, parts[0][0]), quotient(-rate, parts[0][0]))
        inside = [t for t in surface(goal.conclusion) if t.op == "exp"]
        for rate in variables(*inside):
            if (
                rate.sort == s.REAL
                and rate not in side.free
                and not any(rate in h.free for h in _sure(goal.hypotheses))
            ):
                yield from (rate, quotient(rate, parts[0][0]), quotient(-rate, parts[0][0]))


def _sure(hypotheses: tuple[Term, ...]) -> Iterator[Term]:
    return (h for h in hypotheses if any(t.op == "almost" for t in subterms(h, closed=False)))


def bound_generating_function(moments: Moments, law: Term, x: Term, exponent: Term) -> Term | None:
    """Take in a bound on the mean of exp(exponent), if its shape gives one."""
    find = partial(generating.exponent_bound, moments.prover, moments.forward, law, x, exponent)
    if (bound := moments.prover.attempt(find, Allowance.DEAR_TACTIC)) is not None:
        moments.add(b.Expect(b.exp(exponent), x, law) <= b.exp(bound))
    return bound


def _solutions(zero: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """Parts of `zero` that depend on the draw, and the values that make it 0."""
    _, parts = summands(zero, x)
    for factor, part in parts[:1]:
        value = quotient(normal(factor * part - zero), factor)
        yield part, value
        if part.op in ("exp", "log", "sqrt", "abs"):
            inverse = {"exp": b.log(value), "log": b.exp(value), "sqrt": value**2, "abs": value}[part.op]
            yield from _solutions(part.args[0] - inverse, x)
        elif part.op == "pow" and x not in value.free | part.args[1].free:
            yield part.args[0], value ** normal(1 / part.args[1])


def _multiple(function: Term, side: Term, x: Term) -> Term | None:
    """The factor by which the random part of `function` is that of `side`, if there is one."""
    ours, theirs = summands(tidied(function, x), x)[1], summands(side, x)[1]
    scale = quotient(ours[0][0], theirs[0][0]) if ours and theirs else None
    return scale if scale is not None and x not in normal(function - scale * side).free else None


def _events(moments: Moments, is_capped: bool) -> Iterator[tuple[Term, Term]]:
    """The events whose probabilities are bounded above, or else below, also as denials."""
    same, opposite = (moments.capped, moments.floored) if is_capped else (moments.floored, moments.capped)
    for means, is_denied in ((same, False), (opposite, True)):
        for mean in means:
            if mean.op == "expect" and (body := moments.opened(mean)[2]).op == "indicator":
                yield mean, b.Not(body.args[0]) if is_denied else body.args[0]


def tails_of(moments: Moments) -> list[Tail]:
    """The events for which an upper bound would help."""
    return [Tail(moments, mean, event) for mean, event in _events(moments, is_capped=False)]
