"""Draws points that satisfy some conditions: simple, boundary, tiny, huge and random ones.

The variables get their values one at a time. Each is drawn at, near or between the edges that the
conditions give it, and a variable that an equation determines is solved for.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from random import Random
from typing import Protocol

from proofbook.language import sorts as s
from proofbook.language.sorts import INT, Sort, SortError
from proofbook.language.terms import Term, as_term, substitute, variables
from proofbook.numerics.catalogue import Catalogue
from proofbook.numerics.machine import Assignment
from proofbook.numerics.solver import definitions, edges, landmarks

Point = dict[Term, Fraction | Term]
Mark = tuple[Fraction, Term | None]  # an approximate value, and the exact term if that is irrational

STYLES = ("simple", "boundary", "random", "tiny", "huge")
SIMPLE = tuple(map(Fraction, ("1", "0", "2", "1/2", "-1", "3", "1/4", "4", "-2", "3/4", "1/3", "-1/2", "5")))
_TRIES = 8


class Oracle(Protocol):
    """What a sampler asks of an evaluator."""

    def number(self, term: Term, point: Assignment) -> tuple[Fraction, bool] | None:
        """A term's value, and whether that is exact."""

    def accepts(self, statement: Term, point: Assignment) -> bool: ...


def rounded(value: Fraction, digits: int) -> Fraction:
    """`value` to about so many significant decimal digits."""
    size = (value.numerator.bit_length() - value.denominator.bit_length()) * 3 // 10
    return Fraction(round(value, digits - size))


def closed(term: Term, point: Assignment, sorts: Mapping[Sort, Sort] | None = None) -> Term:
    """A term with the point's values in the place of its variables."""
    return substitute(term, {x: as_term(point[x]) for x in variables(term)}, sorts)


def _is_misfit(x: Term, value: Fraction | Term) -> bool:
    return x.sort == INT and isinstance(value, Fraction) and value.denominator != 1


class Sampler:
    """`about` is a statement near whose kinks and domain edges it is worth looking."""

    def __init__(
        self,
        unknowns: Sequence[Term],
        conditions: Sequence[Term],
        oracle: Oracle,
        random: Random,
        about: Term | None = None,
        sorts: Mapping[Sort, Sort] | None = None,
    ) -> None:
        self.unknowns, self.conditions, self.oracle, self.random = unknowns, conditions, oracle, random
        self.about, self.sorts = about, sorts or {}
        self.largest_exponent = 30
        self.stretch = 1  # a factor on random integers, since some claims fail only when they all are large
        self.steps = 0  # what its own work would cost the evaluator
        self.small_spaces: Collection[Sort] = ()
        self.obstacle: Term | None = None  # the condition that last stopped a draw
        self._answers: dict[tuple[object, ...], bool] = {}
        self._numbers: dict[tuple[object, ...], tuple[Fraction, bool] | None] = {}
        self._mentions = {x: [c for c in conditions if x in c.free] for x in unknowns}
        self._edges = {x: [e for c in self._mentions[x] for e in edges(c, x)] for x in unknowns}
        self._equations = [c for c in conditions if any(definitions(c, x) for x in variables(c))]

    def accepts(self, condition: Term, point: Point) -> bool:
        key = (condition, *[point[x] for x in condition.free])
        if key not in self._answers:
            self._answers[key] = self.oracle.accepts(condition, point)
        if not self._answers[key]:
            self.obstacle = condition
        return self._answers[key]

    def marks(self, terms: Sequence[Term], point: Point) -> list[Mark]:
        """The values of those terms whose variables all have values."""
        found: list[Mark] = []
        for term in terms:
            if term.op == "num":
                found.append((term.data, None))
            elif term.free <= point.keys():
                key = (term, *[point[x] for x in term.free])
                if key not in self._numbers:
                    self._numbers[key] = self.oracle.number(term, point)
                if (number := self._numbers[key]) is not None:
                    found.append((number[0], None if number[1] else term))
        return found

    def edge_terms(self, x: Term) -> list[Term]:
        return self._edges[x]

    def edges_of(self, x: Term, point: Point) -> list[Mark]:
        return self.marks(self._edges[x], point)

    def solved(self, fixed: Assignment) -> dict[Term, tuple[Term, ...]]:
        """For each equation, a variable that it is to determine, and the terms for its values."""
        chosen = {x: (value,) for x, value in fixed.items() if isinstance(value, Term) and value.free}
        solved: dict[Term, tuple[Term, ...]] = dict(chosen)
        for equation in self._equations:
            options = [x for x in variables(equation) if x not in fixed and x not in solved]
            # A variable that stands alone on one side is the one that the author meant to define.
            options.sort(
                key=lambda x: (x.sort == INT) + (x not in equation.args) + 1.3 * self.random.random()
            )
            for x in options:
                roots = definitions(equation, x)
                if roots and x not in _reach(equation.free - {x}, solved):
                    solved[x] = roots
                    break
        return solved

    def draw(self, style: str, fixed: Assignment | None = None) -> Point | None:
        """A point that has the fixed values and meets the conditions, or None if this attempt fails."""
        fixed = fixed or {}
        if any(_is_misfit(x, value) for x, value in fixed.items()):
            return None
        solved = self.solved(fixed)
        point: Point = {x: value for x, value in fixed.items() if x not in solved}
        if not all(self.accepts(c, point) for c in self.conditions if c.free <= point.keys()):
            return None
        waiting = [x for x in self.unknowns if x not in point and x not in solved]
        waiting.sort(key=lambda x: s.is_number(x.sort) + self.random.random())
        while waiting or solved:
            ready = [x for x, roots in solved.items() if all(r.free <= point.keys() for r in roots)]
            if not (ready or waiting):
                return None
            x = ready[0] if ready else waiting.pop(0)
            if not (self.settle(x, solved.pop(x), point) if ready else self._choose(x, style, point)):
                return None
        return point

    def place(self, x: Term, value: Fraction | Term, point: Point) -> bool:
        if _is_misfit(x, value):
            return False
        self.steps += 4
        point[x] = value
        if all(self.accepts(c, point) for c in self._mentions[x] if c.free <= point.keys()):
            return True
        del point[x]
        return False

    def settle(self, x: Term, roots: Sequence[Term], point: Point) -> bool:
        if not s.is_number(x.sort):
            try:
                value = closed(roots[0], point, self.sorts)
            except SortError:
                return False  # An earlier value was settled in a wider sort than its variable has.
            return s.fits(value.sort, s.replace_sorts(x.sort, self.sorts)) and self.place(x, value, point)
        marks = self.marks(roots, point)
        self.random.shuffle(marks)
        return any(self.place(x, self.exactly(x, mark, point), point) for mark in marks)

    def exactly(self, x: Term, mark: Mark, point: Point) -> Fraction | Term:
        value, term = mark
        if x.sort == INT:
            return Fraction(self.random.choice((math.floor, math.ceil))(value))
        with suppress(SortError):  # A table of integers may have been drawn as one of reals.
            return value if term is None else closed(term, point, self.sorts)
        return value

    def _counted(self, value: Term) -> Term:
        self.steps += value.size
        return value

    def _choose(self, x: Term, style: str, point: Point) -> bool:
        if not s.is_number(x.sort):
            catalogue = Catalogue(self.random, self.sorts, self.small_spaces)
            # Some hypotheses hold only of two values that agree.
            twins = [as_term(value) for y, value in point.items() if y.sort == x.sort]
            drawn = (self._counted(catalogue.draw(x.sort)) for _ in range(_TRIES))
            return any(self.place(x, value, point) for value in chain(drawn, twins))
        marks = self.edges_of(x, point)
        for attempt in range(_TRIES):
            # Not every variable can be extreme at once, and a mix finds more.
            keep = attempt < 4 and (style in ("simple", "generic") or self.random.random() < 0.6)
            kind = style if keep else self.random.choice(("simple", "inside", "random"))
            if self.place(x, self._number(x, kind, marks, point), point):
                return True
        return False

    def _number(self, x: Term, kind: str, marks: list[Mark], point: Point) -> Fraction | Term:
        random, ends = self.random, sorted({value for value, _ in marks})
        if kind in ("boundary", "tiny"):
            special = self.marks(landmarks(self.about, x), point) if self.about is not None else []
            special += [(v, None) for v in (*SIMPLE[:2], *point.values()) if isinstance(v, Fraction)]
            special += [((ends[0] + ends[-1]) / 2, None)] if ends else []
            mark = random.choice(marks if marks and random.random() < 0.5 else special)
            value = mark[0]
            if kind == "boundary":
                return self.exactly(x, mark, point)
            digits = random.randint(1, random.choice((3, 8, self.largest_exponent)))
            step = random.choice((-1, 1, -3, 3)) * Fraction(1, 10**digits if x.sort != INT else 1)
            value = (rounded(value, digits + 3) if mark[1] else value) + step * min(abs(value) or 1, 1)
        elif kind == "huge":
            digits = random.randint(1, random.choice((3, 8, self.largest_exponent)))
            value = random.choice([Fraction(0), *ends]) + Fraction(random.choice((-1, 1, 1, 3)) * 10**digits)
        elif kind == "simple" and (not ends or random.random() < 0.7):
            value = SIMPLE[int(len(SIMPLE) * random.random() ** 2)]
        elif kind == "generic" and not ends:
            value = Fraction(random.randint(2, 5)) if x.sort == INT else Fraction(random.randint(2, 90), 37)
        else:
            value = self._among(ends, kind not in ("random", "generic"))
            value *= self.stretch if x.sort == INT and kind == "random" else 1
        return Fraction(round(value)) if x.sort == INT else value

    def _among(self, ends: list[Fraction], simple: bool) -> Fraction:
        random = self.random
        if len(ends) > 1 and random.random() < 0.75:
            index = random.randrange(len(ends) - 1)
            low, high = ends[index : index + 2]
            share = (
                Fraction(random.choice((2, 2, 1, 3)), 4) if simple else Fraction(random.randint(1, 996), 997)
            )
            return between(low, high, share)
        step = (
            random.choice(SIMPLE) if simple else Fraction(round(1000 * random.lognormvariate(0, 1.5)), 1000)
        )
        start = rounded(random.choice(ends), 6) if ends else Fraction(0)
        return start + random.choice((-1, 1)) * step * (Fraction(1) if abs(start) < 1000 else abs(start) / 2)


def between(low: Fraction, high: Fraction, share: Fraction) -> Fraction:
    """A short number about a given share of the way from `low` to `high`."""
    if max(low.denominator, high.denominator) < 10**6:
        return low + (high - low) * share
    unit = rounded((high - low) / 1000, 0) or (high - low) / 1000
    return round((low + (high - low) * share) / unit) * unit


def _reach(start: frozenset[Term], solved: Mapping[Term, tuple[Term, ...]]) -> frozenset[Term]:
    """Some variables, with all those that their values are computed from."""
    further = start.union(*[root.free for x in start for root in solved.get(x, ())])
    return start if further == start else _reach(further, solved)
