"""Decides a problem in which each monomial is an unknown of its own: case splits round the simplex method."""

from __future__ import annotations

from fractions import Fraction
from math import gcd
from typing import NamedTuple

from flint import fmpq

from proofbook.language.sorts import INT
from proofbook.language.terms import Term
from proofbook.search.certificates.clauses import Clause
from proofbook.search.certificates.polynomials import Sparse, power_of, powers, scaled
from proofbook.search.certificates.problem import Contradiction, Summand
from proofbook.search.certificates.simplex import LOWER, ONE, UPPER, ZERO, Conflict, RowBound, Simplex


class GivenUp(Exception):
    """The finder has used its steps, or has nothing left to try."""


class _Form(NamedTuple):
    """A comparison's polynomial is `scale` * (`unknown` - `level`), where `unknown` stands for `poly`."""

    unknown: int
    poly: Sparse
    scale: int
    level: fmpq


class LinearSearch:
    """`conflict` looks for values of the monomials that meet every clause, and may be called again."""

    def __init__(self, problem: Contradiction, steps: int) -> None:
        self.problem, self.limit = problem, steps
        self._simplex = Simplex()
        # p > 0 is treated as p >= margin, which shrinks whenever a conflict is due to it alone.
        self._margin = ONE
        self._forms: dict[int, _Form] = {}
        self._unknowns: dict[frozenset[tuple[int, int]], int] = {}
        # The height of the simplex before it was told of each literal of the trail.
        self._told: list[int] = []
        self._truths: dict[int, bool] = {}
        self._guesses: dict[int, fmpq] = {}

    @property
    def steps(self) -> int:
        """The work done so far. A step takes about a microsecond."""
        return self._simplex.steps + self.problem.trail.steps

    def spend(self, steps: int) -> None:
        """Count work, and give up if there has been too much."""
        trail = self.problem.trail
        trail.steps += steps
        if trail.steps + self._simplex.steps >= self.limit:
            raise GivenUp

    @property
    def monomials(self) -> list[int]:
        """The monomials that have values of their own."""
        return [unknown for unknown in self._simplex.values if unknown > 0]

    def value(self, monomial: int) -> fmpq:
        """A monomial that nothing restricts yet has the value that its atoms give it."""
        value = self._simplex.values.get(monomial)
        if value is None and (value := self._guesses.get(monomial)) is None:
            value = ONE
            for atom, exponent in powers(monomial):
                value *= self._simplex.values.get(power_of(atom), ONE) ** exponent
            self._guesses[monomial] = value
        return value

    def values_of_atoms(self) -> dict[Term, Fraction]:
        """The present values, by the terms that they are of."""
        values = (self.value(power_of(number)) for number in range(len(self.problem.atoms.terms)))
        return {
            x: Fraction(int(v.p), int(v.q)) for x, v in zip(self.problem.atoms.terms, values, strict=True)
        }

    def evaluate(self, poly: Sparse) -> fmpq:
        """A polynomial at the present values of its monomials."""
        total, known = ZERO, self._simplex.values.get
        for monomial, c in poly.items():
            if (value := known(monomial)) is None:
                value = self.value(monomial)
            total += value if c == 1 else value * c
        return total

    def holds(self, literal: int) -> bool:
        """Whether a literal is taken, or else is true at the present values."""
        problem, taken = self.problem, self.problem.trail.reasons
        if literal in taken or -literal in taken:
            return literal in taken
        number = abs(literal)
        if number not in self._truths:
            if number in problem.comparisons:
                op, poly = problem.comparisons[number]
                problem.trail.steps += 2 * len(poly)
                self._truths[number] = self.evaluate(poly) == 0 if op == "eq" else self.evaluate(poly) >= 0
            else:
                self._truths[number] = all(map(self.holds, problem.conjunctions.get(number, ())))
        return self._truths[number] == (literal > 0)

    def conflict(self) -> Clause | None:
        """The clause that ends a refutation, or None if the values meet every clause."""
        trail = self.problem.trail
        while True:
            self.spend(10)
            if conflict := trail.propagate() or self._arithmetic():
                if not trail.learn(conflict):
                    return conflict
                if len(self._told) > len(trail.literals):
                    self._simplex.undo(self._told[len(trail.literals)])
                    del self._told[len(trail.literals) :]
            elif not (self.problem.define_atoms() or self._decide() or self._separate() or self._round()):
                return None

    def _form(self, number: int) -> _Form:
        if number not in self._forms:
            poly = self.problem.comparisons[number].poly
            scale = gcd(*[c for m, c in poly.items() if m]) * (1 if poly[max(poly)] > 0 else -1)
            form = {m: c // scale for m, c in poly.items() if m}
            if len(form) == 1:
                unknown = max(form)
            else:
                unknown = self._unknowns.setdefault(frozenset(form.items()), -1 - len(self._unknowns))
            self._forms[number] = _Form(unknown, form, scale, fmpq(-poly.get(0, 0), scale))
        return self._forms[number]

    def _arithmetic(self) -> Clause | None:
        while conflict := self._crossed_bounds():
            slack = sum([-w * side * self._form(abs(x)).level for w, (side, _, x) in conflict], ZERO)
            if slack <= 0:
                return self.problem.combine(self._summand(*part) for part in conflict)
            while self._margin * sum([weight for weight, _ in conflict], ZERO) > slack:
                self._margin /= 16
            self._simplex.undo(0)
            self._told.clear()
        return None

    def _crossed_bounds(self) -> Conflict | None:
        simplex, literals = self._simplex, self.problem.trail.literals
        conflict = None
        while conflict is None and len(self._told) < len(literals):
            literal = literals[len(self._told)]
            self._told.append(simplex.height)
            conflict = self._tell(literal) if literal in self.problem.comparisons else None
        conflict = conflict or simplex.check(simplex.steps + self.limit - self.steps)
        self._truths.clear()
        self._guesses.clear()
        self.spend(0)
        return conflict

    def _tell(self, literal: int) -> Conflict | None:
        op, simplex = self.problem.comparisons[literal].op, self._simplex
        if op == "ne":
            return None
        unknown, form, scale, level = self._form(abs(literal))
        if unknown not in simplex.values:
            simplex.values.update({monomial: self.value(monomial) for monomial in form})
            if unknown < 0:
                simplex.define(unknown, form)
        simplex.steps += 10 + 2 * len(form)
        if op == "eq":
            conflict = simplex.restrict(unknown, RowBound(LOWER, level, literal))
            return conflict or simplex.restrict(unknown, RowBound(UPPER, level, literal))
        side = LOWER if scale * literal > 0 else UPPER
        if op == "gt":
            level += side * self._margin
        return simplex.restrict(unknown, RowBound(side, level, literal))

    def _summand(self, weight: fmpq, bound: RowBound) -> Summand:
        scale = self._form(abs(bound.reason)).scale
        weight = weight * bound.side / (scale if bound.reason > 0 else -scale)
        return Summand({0: Fraction(int(weight.p), int(weight.q))}, (bound.reason,))

    def _decide(self) -> bool:
        """Take a literal of the shortest clause that the values break."""
        trail = self.problem.trail
        self.spend(len(trail.clauses))
        is_open = trail.reasons.keys().isdisjoint
        broken = [c for c in trail.clauses if is_open(c.literals) and not any(map(self.holds, c.literals))]
        if not broken:
            return False
        clause = min(broken, key=lambda clause: len(trail.possible(clause)))
        possible = trail.possible(clause)
        trail.take(possible[-1], clause if len(possible) == 1 else None)
        return True

    def _separate(self) -> bool:
        """Where p != 0 is taken and the values make p zero, add that p is then positive or negative."""
        problem = self.problem
        for literal in problem.trail.literals:
            op, poly = problem.comparisons.get(literal, ("", {}))
            if op == "ne" and not self.evaluate(poly):
                sides = problem.literal("ge", poly), problem.literal("ge", scaled(poly, -1))
                problem.combine([Summand({0: 1}, sides), Summand({0: 1}, (literal,))])
                return True
        return False

    def _round(self) -> bool:
        """Round an integer that a stated comparison bounds, if its value is next to that bound."""
        for literal in self.problem.stated:
            form = self._form(abs(literal))
            is_near = self.is_whole(form.poly) and abs(self.evaluate(form.poly) - form.level) < 1
            if is_near and self.branch(form.poly):
                return True
        return False

    def is_whole(self, poly: Sparse) -> bool:
        """Whether all the atoms of a polynomial are integers."""
        return all(self.problem.atoms.terms[atom].sort == INT for m in poly for atom, _ in powers(m))

    def branch(self, form: Sparse) -> bool:
        """If an integer has a fractional value, add that it lies below or above that."""
        value = self.evaluate(form)
        if value.q == 1:
            return False
        floor, literal = int(value.floor()), self.problem.literal
        shifted, beyond = ({m: c for m, c in {**form, 0: -k}.items() if c} for k in (floor, floor + 1))
        sides = (literal("ge", scaled(shifted, -1)), literal("ge", beyond))
        self.problem.trail.add(Clause(sides, "whole", shifted))
        return True
