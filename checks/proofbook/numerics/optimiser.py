"""Looks for simple parameters that solve a `Problem`, by many short climbs at once.

Each climb changes a few parameters at random, then moves one more so that some comparison is just met: that
lets it slide along a boundary, where most counterexamples lie. The climbs do not share their best, since
the points at which a bound is sharp would draw them all away from those at which it fails. Once there is a
solution, the same moves make its numbers short.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from proofbook.language.terms import Term
from proofbook.numerics.problems import Limits, Problem
from proofbook.numerics.tape import Rows, Tape

CLIMBS = 192
# A target must be met by more than rounding could account for.
_MARGIN = 1e-6
# Where a hypothesis is tested at a few values only, a narrow margin is likely to come from the gaps.
_WIDE_MARGIN = 1e-2
_LARGEST, _PATIENCE, _STEPS_A_ROUND = 300, 14, 45
_SIMPLE = [
    *map(
        Fraction,
        ("0", "1", "-1", "2", "1/2", "-2", "3", "1/4", "3/4", "-1/2", "4", "1/3", "-3", "10", "1/10"),
    ),
    *map(Fraction, ("3/2", "2/3", "5", "3/5", "4/5", "-4/5", "9/10", "-1/4", "-10", "1/100", "100")),
]
_WEIGHTS = [
    *map(Fraction, ("1/2", "1/4", "3/4", "1/3", "1/10", "2/3", "9/10", "1/5", "1/8", "1/100", "99/100"))
]
_DENOMINATORS = np.array([1, 2, 3, 4, 5, 6, 8, 9, 10, 16, 20, 25, 100, 1000, 10_000])
_UNWRITTEN = 60


class State(NamedTuple):
    """A column for each climb."""

    points: Rows
    outputs: Rows
    gaps: Rows
    merit: Rows


def _stock(limits: Limits, is_weight: bool) -> list[float]:
    """The simple values that a parameter may take, simplest first."""
    ends = [end for end in (limits.low, limits.high) if end is not None]
    near = [end + step for step in _SIMPLE[:5] for end in ends]
    if len(ends) == 2:
        near += [ends[0] + (ends[1] - ends[0]) * share for share in _WEIGHTS]
    allowed = [x for x in dict.fromkeys([*(_WEIGHTS if is_weight else _SIMPLE), *near]) if limits.admits(x)]
    return [float(x) for x in allowed] or [0.0]


def _is_strict(statement: Term) -> bool:
    if statement.op in ("and", "or"):
        return all(map(_is_strict, statement.args))
    return statement.op in ("lt", "gt", "ne")


def _length(numbers: Rows) -> Rows:
    """About the bits that it takes to write each number down."""
    scaled = numbers[..., None] * _DENOMINATORS
    is_whole = np.abs(scaled - np.rint(scaled)) < 1e-9 * _DENOMINATORS
    bottom = _DENOMINATORS[is_whole.argmax(axis=-1)]
    bits = np.log2(1 + np.abs(numbers) * bottom) + 1.2 * np.log2(bottom) + 0.6 * (numbers < -1e-9)
    return np.where(is_whole.any(axis=-1), bits, _UNWRITTEN)


class Optimiser:
    """`pay` is told of the work as it is done, in the evaluator's steps."""

    def __init__(self, problem: Problem, seed: int, pay: Callable[[int], None]) -> None:
        self.unknowns, self.pay, self.random = problem.unknowns, pay, np.random.default_rng(seed)
        requirements = problem.requirements
        self._count = len(requirements)
        derived = [x for x in problem.definitions if problem.definitions[x].free and x in problem.used]
        self.tape = Tape(self.unknowns, problem.definitions, [problem.target, *requirements, *derived])
        # An equation, or a weak inequality, is met with no margin to spare.
        margin = _WIDE_MARGIN if problem.is_sampled and self.random.random() < 0.8 else _MARGIN
        self._needed = margin if _is_strict(problem.target) else 0
        limits = [problem.limits.get(x, Limits()) for x in self.unknowns]
        stocks = [
            _stock(own, x in problem.templates.weights) for x, own in zip(self.unknowns, limits, strict=True)
        ]
        width = max(map(len, stocks), default=1)
        self._stocks = np.array([np.resize(stock, width) for stock in stocks]).reshape(-1, width)
        self._sizes = self._column([len(stock) for stock in stocks])
        self._low = self._column([-np.inf if own.low is None else own.low for own in limits])
        self._high = self._column([np.inf if own.high is None else own.high for own in limits])
        self._open = [self._column([own[side] for own in limits]) > 0 for side in (2, 3)]
        self._largest = np.maximum(_LARGEST, 4 * np.abs(self._stocks).max(axis=1, keepdims=True))
        self._softness = self.random.choice([1, 0.01], CLIMBS)
        self._is_weight = self._column([x in problem.templates.weights for x in self.unknowns]) > 0
        self._spread = max(1, problem.templates.shape.outcomes - 1)
        self._merit: Callable[[Rows, Rows], Rows] = self._progress

    @staticmethod
    def _column(values: Sequence[object]) -> Rows:
        return np.array(values, float).reshape(-1, 1)

    def _progress(self, _: Rows, outputs: Rows) -> Rows:
        """The target's margin if the conditions hold, and else less than any such margin."""
        shortfall = np.minimum(outputs[1 : 1 + self._count], 0).sum(axis=0)
        return np.where(shortfall < 0, shortfall - 2, outputs[0])

    def _brevity(self, points: Rows, outputs: Rows) -> Rows:
        solved = self._progress(points, outputs) > self._needed
        merit = np.full(CLIMBS, -np.inf)
        derived = np.minimum(_length(outputs[1 + self._count :, solved]), 12)
        merit[solved] = -_length(points[:, solved]).sum(axis=0) - derived.sum(axis=0)
        return merit

    def _at(self, points: Rows) -> State:
        self.pay(int(self.tape.cost) + len(points) // 2)
        outputs, gaps = self.tape.run(points, self._softness)
        return State(points, outputs, gaps, self._merit(points, outputs))

    def _simple(self) -> Rows:
        """Each climb draws from so many of the simplest values, some from two and some from all."""
        count = np.minimum(self._sizes, self.random.choice([2, 3, 3, 5, 5, 9, 15, 40], CLIMBS))
        places = (self.random.random(count.shape) * count).astype(int)
        return np.take_along_axis(self._stocks, places, axis=1)

    def _allowed(self, points: Rows, otherwise: Rows) -> Rows:
        inside = np.clip(points, self._low, self._high)
        too_low, too_high = (
            self._open[0] & (inside < self._low + 1e-7),
            self._open[1] & (inside > self._high - 1e-7),
        )
        return np.where(too_low | too_high | ~(np.abs(inside) <= self._largest), otherwise, inside)

    def _changed(self, points: Rows, rounding: bool) -> tuple[Rows, Rows]:
        """Some parameters of each climb changed in one way, and which they are."""
        random, count = self.random, len(points)
        chosen = random.random(points.shape) < random.choice([0, 0, 0, 1 / count, 0.5, 1], CLIMBS)
        chosen[random.integers(count, size=CLIMBS), np.arange(CLIMBS)] = True
        other = points[random.integers(count, size=CLIMBS), np.arange(CLIMBS)]
        if rounding:
            bottom = _DENOMINATORS[(random.random(CLIMBS) ** 2 * len(_DENOMINATORS)).astype(int)]
            nudged = np.rint(
                points * bottom + random.uniform(-0.7, 0.7, points.shape) * (random.random(CLIMBS) < 0.5)
            )
            nudged /= bottom
            scaled = points / np.where(np.abs(other) > 1e-9, np.abs(other), 2)
        else:
            size = 10 ** random.uniform(-2, 0.3, CLIMBS)
            nudged = points + size * random.standard_normal(points.shape) * (np.abs(points) + size)
            scaled = points * random.choice([0.1, 0.5, 0.8, 1.25, 2, 10, -1], CLIMBS)
        copied = np.broadcast_to(other * random.choice([1, 1, -1], CLIMBS), points.shape)
        kind = random.random(CLIMBS)
        moved = np.select([kind < 0.25, kind < 0.33, kind < 0.5], [self._simple(), copied, scaled], nudged)
        return self._allowed(np.where(chosen, moved, points), points), chosen

    def _restored(self, before: State, after: State, chosen: Rows) -> State:
        """`after`, with one more parameter moved by the secant method until some comparison is just met."""
        random, climbs = self.random, np.arange(CLIMBS)
        is_loosened = (np.abs(before.gaps) < 1e-7) & (np.abs(after.gaps) > 1e-7)
        is_crossed = before.gaps * after.gaps < 0
        urgency = random.random(after.gaps.shape) + 0.8 * is_loosened + 0.8 * is_crossed
        comparison = (urgency - 9 * (np.abs(after.gaps) < 1e-7)).argmax(axis=0)
        place = (self.tape.depends[comparison].T * (2 + random.random(chosen.shape) - 0.8 * chosen)).argmax(
            axis=0
        )
        start, gap = after.points[place, climbs], after.gaps[comparison, climbs]
        points, step = after.points.copy(), (np.abs(start) + 0.1) / 64
        points[place, climbs] = start + step
        self.pay(int(self.tape.cost))
        slope = (self.tape.run(points, self._softness)[1][comparison, climbs] - gap) / step
        points[place, climbs] = start - gap / slope * random.choice([1, 1, 1, 1, 1.05, 0.95, 2], CLIMBS)
        return self._at(self._allowed(points, after.points))

    def _climb(self, state: State, rounding: bool = False) -> State:
        self.pay(_STEPS_A_ROUND + 2 * len(state.points) + len(state.gaps) // 2)
        points, chosen = self._changed(state.points, rounding)
        moved = self._at(points)
        if len(state.gaps):
            moved = _better(moved, self._restored(state, moved, chosen))
        return _better(state, moved)

    def search(self, rounds: int) -> dict[Term, Fraction] | None:
        """Short numbers that seem to solve the problem."""
        with np.errstate(all="ignore"):
            state, idle = self._at(self._simple()), np.zeros(CLIMBS)
            for _ in range(rounds if self.unknowns else 0):
                if state.merit.max() > self._needed:
                    break
                before, state = state.merit, self._climb(state)
                idle = np.where(state.merit > before + 0.05 * np.abs(before) + 1e-7, 0, idle + 1)
                if (is_stuck := idle > _PATIENCE + len(self.unknowns) // 2).sum() > CLIMBS // 8:
                    is_stuck &= state.merit <= self._needed
                    state, idle = self._at(np.where(is_stuck, self._simple(), state.points)), idle * ~is_stuck
            return self._shortened(state) if state.merit.max() > self._needed else None

    def _shortened(self, state: State) -> dict[Term, Fraction]:
        self._merit = self._brevity
        state, idle = state._replace(merit=self._brevity(state.points, state.outputs)), 0
        while self.unknowns and idle < (3 if state.merit.max() > -_UNWRITTEN else 10):
            best = state.merit.max()
            leaders = np.argsort(-state.merit, kind="stable")[: min(12, np.isfinite(state.merit).sum())]
            parents = leaders[(self.random.random(CLIMBS) ** 3 * len(leaders)).astype(int)]
            # A climb's margins depend on its softness, so the parents are weighed again in their new places.
            state = _better(state, self._climb(self._at(state.points[:, parents]), rounding=True), best)
            idle = 0 if state.merit.max() > best + 0.01 else idle + 1
        return self.exact(state.points[:, state.merit.argmax()])

    def exact(self, column: Rows) -> dict[Term, Fraction]:
        """The fractions that the floats of one climb stand for."""
        return {
            x: Fraction(float(value)).limit_denominator(10**6)
            for x, value in zip(self.unknowns, column, strict=True)
        }

    def _generic(self) -> Rows:
        """Numbers that no simple relation ties: positive in the first climbs, and then of either sign."""
        random, shape = self.random, (len(self.unknowns), CLIMBS)
        share = random.integers(2, 28, shape) / random.choice([29, 31, 37], shape)
        size = share * np.where(random.random(shape) < random.random(CLIMBS), 1, 4)
        free = np.where(random.random(shape) < np.linspace(-0.3, 0.6, CLIMBS), -size, size)
        above = np.where(np.isfinite(self._high), (self._high - self._low) * share, size)
        below = np.where(np.isfinite(self._high), self._high - size, free)
        numbers = np.where(np.isfinite(self._low), self._low + above, below)
        return self._allowed(np.where(self._is_weight, share / self._spread, numbers), self._simple())

    def scattered(self, rounds: int) -> tuple[list[dict[Term, Fraction]], list[dict[Term, Fraction]]]:
        """A few generic points that seem to meet the conditions: some that meet the target, and some not."""
        self._merit = lambda points, outputs: np.minimum(self._progress(points, outputs), -1.0)
        with np.errstate(all="ignore"):
            state = self._at(self._generic())
            for _ in range(rounds if self.unknowns else 0):
                if (state.merit >= -1).any():
                    break
                state = self._climb(state, rounding=True)
        allowed, meets = state.merit >= -1, state.outputs[0] > self._needed
        some = [state.points[:, allowed & which].T for which in (meets, ~meets)]
        first, second = ([*map(self.exact, columns[:: 1 + len(columns) // 3][:3])] for columns in some)
        return first, second


def _better(old: State, new: State, keep: float = np.inf) -> State:
    """The better of each pair of climbs. A tie goes to the new one, so that a climb can cross a plateau."""
    wins = (new.merit >= old.merit) | ((old.merit < keep) & np.isfinite(keep) & np.isfinite(new.merit))
    return State(*[np.where(wins, theirs, ours) for ours, theirs in zip(old, new, strict=True)])
