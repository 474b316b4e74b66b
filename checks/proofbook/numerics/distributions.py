"""Concrete laws, for the mpmath evaluator: finite ones exactly, continuous ones by quadrature."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial, reduce
from itertools import product
from typing import Any

from mpmath import mp

from proofbook.language.terms import Term
from proofbook.numerics import linear, reals
from proofbook.numerics.machine import Bound, Machine, Sample, Value, every, meaning, negative, scale, strict
from proofbook.numerics.quadrature import Function, grid, integrate
from proofbook.numerics.reals import Inconclusive, Real, Undefined, to_float
from proofbook.numerics.tallies import OrderMatters, Tally, partitions

MAX_OUTCOMES = 5000
Atoms = list[tuple[Real, Value]]


class TooManyOutcomes(Inconclusive):
    """A law is too large to go through. It can still be simulated."""


class Law:
    """A distribution. One that is finite need only give its `atoms`."""

    def atoms(self, machine: Machine) -> Atoms:
        """Each outcome of positive probability, after its probability. An outcome may recur."""
        raise TooManyOutcomes("a law is not finite")

    def draw(self, machine: Machine, generator: Any) -> Value:
        """One outcome, by a numpy generator."""
        raise Inconclusive("a law cannot be simulated")

    def mean(self, machine: Machine, f: Callable[[Value], Value]) -> Value:
        return machine.sum(scale(weight, f(x)) for weight, x in self.atoms(machine))

    def surely(self, machine: Machine, p: Callable[[Value], bool]) -> bool:
        return every(p, [x for _, x in self.atoms(machine)])

    def typical(self, machine: Machine) -> Value:
        return self.atoms(machine)[0][1]

    def mass(self, machine: Machine, x: Value) -> Real:
        return machine.sum([0, *[weight for weight, y in self.atoms(machine) if machine.equal(x, y)]])

    def equals(self, machine: Machine, other: Law) -> bool:
        outcomes = [x for _, x in self.atoms(machine)]
        machine.spend(len(outcomes) ** 2)
        return all(machine.equal(self.mass(machine, x), other.mass(machine, x)) for x in outcomes)


@dataclass
class Finite(Law):
    """Outcomes, each after its probability."""

    outcomes: Atoms

    def atoms(self, machine: Machine) -> Atoms:
        return self.outcomes

    def draw(self, machine: Machine, generator: Any) -> Value:
        left = generator.random()
        for weight, x in self.outcomes:
            left -= float(weight)
            if left < 0:
                return x
        return self.outcomes[-1][1]


@dataclass
class Continuous(Law):
    """The law of `centre + spread * u`, where u has the density `shape` between two limits."""

    shape: Function
    low: Real
    high: Real
    centre: Real = 0
    spread: Real = 1
    standard_draw: Callable[[Any], float] | None = None

    def _outcome(self, u: Real) -> Real:
        return to_float(self.centre) + to_float(self.spread) * u

    def density(self, x: Real) -> Real:
        u = (to_float(x) - to_float(self.centre)) / to_float(self.spread)
        inside = to_float(self.low) < u < to_float(self.high)
        return reals.divide(self.shape(u), self.spread) if inside else 0

    def mean(self, machine: Machine, f: Callable[[Value], Value]) -> Value:
        first = f(self.typical(machine))
        if type(first) is tuple:
            return tuple(self.mean(machine, partial(_entry, f, i)) for i in range(len(first)))
        return integrate(machine, lambda u: self._weighted(f, u), self.low, self.high)

    def _weighted(self, f: Function, u: Real) -> Real:
        weight = self.shape(u)
        return reals.multiply(weight, f(self._outcome(u))) if weight else 0

    def surely(self, machine: Machine, p: Callable[[Value], bool]) -> bool:
        machine.by_trial = True
        return all(p(self._outcome(u)) for u in grid(self.low, self.high) if self.shape(u))

    def typical(self, machine: Machine) -> Value:
        return self._outcome(grid(self.low, self.high)[9])

    def mass(self, machine: Machine, x: Value) -> Real:
        return 0

    def equals(self, machine: Machine, other: Law) -> bool:
        if not isinstance(other, Continuous):
            return not other.atoms(machine)
        return self.surely(machine, lambda x: machine.equal(self.density(x), other.density(x)))

    def draw(self, machine: Machine, generator: Any) -> Value:
        if self.standard_draw is None:
            return super().draw(machine, generator)
        return self._outcome(self.standard_draw(generator))


def _entry(f: Callable[[Value], Value], index: int, x: Value) -> Value:
    return f(x)[index]


@dataclass
class Power(Law):
    """The distribution of a sample of independent draws."""

    law: Law
    count: int
    filler: Value

    def atoms(self, machine: Machine) -> Atoms:
        single = self.law.atoms(machine) if self.count else []
        if self.count > MAX_OUTCOMES or self.count * math.log(len(single) or 1) > math.log(MAX_OUTCOMES):
            raise TooManyOutcomes("a sample has too many outcomes")
        machine.spend(len(single) ** self.count * self.count)
        return [
            (
                reduce(reals.multiply, [w for w, _ in draws], 1),
                Sample(tuple(x for _, x in draws), self.filler),
            )
            for draws in product(single, repeat=self.count)
        ]

    def mean(self, machine: Machine, f: Callable[[Value], Value]) -> Value:
        with suppress(OrderMatters):
            if self.count > 2:
                return self._mean_over_tallies(machine, f)
        return super().mean(machine, f)

    def _mean_over_tallies(self, machine: Machine, f: Callable[[Value], Value]) -> Value:
        weights, outcomes = zip(*self.law.atoms(machine), strict=True)
        kinds, before = len(weights), machine.steps
        if self.count > MAX_OUTCOMES:
            raise TooManyOutcomes("a sample has too many outcomes")
        f(Tally(outcomes, (self.count, *[0] * (kinds - 1))))
        cost = 3 * kinds + self.count // 10
        if math.comb(self.count + kinds - 1, kinds - 1) * cost > before:
            raise TooManyOutcomes("a sample has too many outcomes")

        def share(tally: Tally) -> Value:
            machine.spend(cost)
            return scale(
                reduce(reals.multiply, map(reals.power, weights, tally.counts), tally.orderings), f(tally)
            )

        return machine.sum(share(Tally(outcomes, counts)) for counts in partitions(self.count, kinds))

    def typical(self, machine: Machine) -> Value:
        return Sample((self.law.typical(machine),) * min(self.count, MAX_OUTCOMES), self.filler)

    def draw(self, machine: Machine, generator: Any) -> Value:
        machine.spend(self.count)
        draws = tuple(self.law.draw(machine, generator) for _ in range(self.count))
        return Sample(draws, self.filler)


@dataclass
class Compound(Law):
    """A draw from a distribution that depends on an earlier draw."""

    law: Law
    kernel: Callable[[Value], Law]

    def atoms(self, machine: Machine) -> Atoms:
        outcomes: Atoms = []
        for weight, x in self.law.atoms(machine):
            outcomes += [(reals.multiply(weight, w), y) for w, y in self.kernel(x).atoms(machine)]
            if len(outcomes) > MAX_OUTCOMES:
                raise TooManyOutcomes("a law has too many outcomes")
        return outcomes

    def mean(self, machine: Machine, f: Callable[[Value], Value]) -> Value:
        return self.law.mean(machine, lambda x: self.kernel(x).mean(machine, f))

    def surely(self, machine: Machine, p: Callable[[Value], bool]) -> bool:
        return self.law.surely(machine, lambda x: self.kernel(x).surely(machine, p))

    def typical(self, machine: Machine) -> Value:
        return self.kernel(self.law.typical(machine)).typical(machine)

    def draw(self, machine: Machine, generator: Any) -> Value:
        return self.kernel(self.law.draw(machine, generator)).draw(machine, generator)


class _NotYetDrawn(Inconclusive):
    """A function looks at a place of an endless sample that has not been drawn yet."""

    def __str__(self) -> str:
        return "an endless sample is used as a whole"


@dataclass
class Endless(Law):
    """An independent draw at every integer. Only the places that a function looks at are gone through."""

    laws: Callable[[int], Law]

    def _values(self, machine: Machine, f: Callable[[Value], Value], drawn: dict[int, Value]) -> Atoms:
        def entry(place: int) -> Value:
            if place not in drawn:
                raise _NotYetDrawn(entry, place)
            return drawn[place]

        try:
            return [(1, f(entry))]
        except _NotYetDrawn as unseen:
            if unseen.args[0] is not entry:
                raise
            place = unseen.args[1]
        return [
            (reals.multiply(weight, further), value)
            for weight, x in self.laws(place).atoms(machine)
            for further, value in self._values(machine, f, {**drawn, place: x})
        ]

    def mean(self, machine: Machine, f: Callable[[Value], Value]) -> Value:
        return machine.sum(scale(weight, value) for weight, value in self._values(machine, f, {}))

    def surely(self, machine: Machine, p: Callable[[Value], bool]) -> bool:
        return all(truth for _, truth in self._values(machine, p, {}))

    def typical(self, machine: Machine) -> Value:
        return lambda place: self.laws(place).typical(machine)

    def draw(self, machine: Machine, generator: Any) -> Value:
        return cache(lambda place: self.laws(place).draw(machine, generator))


@dataclass
class Conditioned(Law):
    """A law, given an event. The logic leaves it open if the event has probability 0."""

    law: Law
    event: Callable[[Value], bool]

    def _chance(self, machine: Machine) -> Real:
        chance = (
            0 if isinstance(self.law, Continuous) else self.law.mean(machine, lambda x: int(self.event(x)))
        )
        if not chance:
            raise Inconclusive("a condition has probability 0")
        return chance

    def atoms(self, machine: Machine) -> Atoms:
        chance = self._chance(machine)
        return [(reals.divide(weight, chance), x) for weight, x in self.law.atoms(machine) if self.event(x)]

    def mean(self, machine: Machine, f: Callable[[Value], Value]) -> Value:
        # The machine adds a plain 0 to a value of any shape.
        within = self.law.mean(machine, lambda x: f(x) if self.event(x) else 0)
        return scale(reals.divide(1, self._chance(machine)), within)

    def surely(self, machine: Machine, p: Callable[[Value], bool]) -> bool:
        self._chance(machine)
        return self.law.surely(machine, lambda x: not self.event(x) or p(x))


def _need(machine: Machine, condition: bool) -> None:
    if not condition:
        raise Inconclusive("the logic leaves an ill-formed law open") if machine.total else Undefined


def _finite(machine: Machine, *args: Value) -> Law:
    weights = args[::2]
    _need(machine, all(weight >= 0 for weight in weights) and machine.equal(machine.sum(weights), 1))
    return Finite([(weight, x) for weight, x in zip(weights, args[1::2], strict=True) if weight])


@lru_cache(maxsize=1 << 14)
def _bell(u: Real, _precision: int) -> Real:
    return mp.npdf(u)


def _normal(machine: Machine, mean: Real, variance: Real) -> Law:
    _need(machine, variance > 0)
    spread = reals.sqrt(variance)
    return Continuous(
        lambda u: _bell(u, mp.prec), -mp.inf, mp.inf, mean, spread, lambda g: g.standard_normal()
    )


def _uniform(machine: Machine, low: Real, high: Real) -> Law:
    _need(machine, machine.order(low, high) < 0)
    return Continuous(lambda _: 1, 0, 1, low, machine.add(high, -low), lambda g: g.random())


def _with_density(machine: Machine, f: Function, low: Real, high: Real) -> Law:
    _need(machine, to_float(low) < to_float(high) and all(f(x) >= 0 for x in grid(low, high)))
    mass = integrate(machine, f, low, high)
    _need(machine, abs(mass - 1) < 1e-9)
    return Continuous(f, low, high)


@meaning("power")
def _power(machine: Machine, term: Term, bound: Bound) -> Law:
    law, count = machine.arguments(term, bound)
    _need(machine, count >= 0)
    return Power(law, count, linear.zero(machine, term.args[0].sort.args[0]))


def _has_density(machine: Machine, q: Law, p: Law) -> bool:
    if isinstance(q, Continuous):
        if isinstance(p, Continuous):
            return q.surely(machine, lambda x: p.density(x) > 0)
        return not p.atoms(machine)
    return all(p.mass(machine, x) > 0 for _, x in q.atoms(machine))


def _density(machine: Machine, q: Law, p: Law, x: Value) -> Real:
    if isinstance(q, Continuous) and isinstance(p, Continuous) and mp.isinf(p.low) and mp.isinf(p.high):
        top, bottom = q.density(x), p.density(x)
    else:
        _need(machine, _has_density(machine, q, p))
        top, bottom = (
            law.density(x) if isinstance(law, Continuous) else law.mass(machine, x) for law in (q, p)
        )
    return reals.divide(top, bottom) if bottom else 0


@meaning("variance")
def _variance(machine: Machine, term: Term, bound: Bound) -> Value:
    law, f = machine.arguments(term, bound)
    shift = negative(law.mean(machine, f))
    return law.mean(machine, lambda x: reals.power(machine.add(f(x), shift), 2))


strict("finite", _finite)
strict("normal", _normal)
strict("uniform", _uniform)
strict("with_density", _with_density)
strict("bind", lambda _, law, kernel: Compound(law, kernel))
strict("draws", lambda _, laws: Endless(laws))
strict("conditional", lambda machine, law, g, y: Conditioned(law, lambda x: machine.equal(g(x), y)))
strict("has_density", _has_density)
strict("density", _density)
strict("expect", lambda machine, law, f: law.mean(machine, f))
strict("almost", lambda machine, law, p: law.surely(machine, p))
