"""Bounds on linear forms in exact rationals, by the simplex method of Dutertre and de Moura.

An unknown is any integer. Bounds are added and taken back in the order of a stack, and each has a reason.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from flint import fmpq

ZERO, ONE = fmpq(0), fmpq(1)
LOWER, UPPER = 1, -1
# After this many pivots in one check, Bland's rule takes over, since it cannot cycle.
GREEDY_PIVOTS = 40


class RowBound(NamedTuple):
    """`side` * (the unknown - `value`) >= 0, because of `reason`."""

    side: int
    value: fmpq
    reason: int


# Bounds with positive weights, whose sum says that a negative number is not negative.
Conflict = list[tuple[fmpq, RowBound]]


class Simplex:
    """`values` meets every bound after a `check` that finds no conflict. `steps` counts the work done."""

    def __init__(self) -> None:
        self.values: dict[int, fmpq] = {}
        self.steps = 0
        self._rows: dict[int, dict[int, fmpq]] = {}
        self._bounds: dict[int, dict[int, RowBound]] = {LOWER: {}, UPPER: {}}
        self._replaced: list[tuple[int, int, RowBound | None]] = []

    def define(self, unknown: int, form: Mapping[int, int]) -> None:
        """Add an unknown that stands for a combination of unknowns that have values."""
        row: dict[int, fmpq] = {}
        for x, coefficient in form.items():
            _add_to(row, self._rows.get(x) or {x: ONE}, coefficient)
        self._rows[unknown] = row
        self.values[unknown] = sum([self.values[x] * c for x, c in form.items()], ZERO)

    @property
    def height(self) -> int:
        """What to give `undo` to come back to the present bounds."""
        return len(self._replaced)

    def undo(self, height: int) -> None:
        """Take back the latest bounds."""
        while len(self._replaced) > height:
            side, unknown, old = self._replaced.pop()
            if old is None:
                del self._bounds[side][unknown]
            else:
                self._bounds[side][unknown] = old

    def restrict(self, unknown: int, bound: RowBound) -> Conflict | None:
        """Add a bound, unless it crosses the opposite one."""
        old, opposite = self._bounds[bound.side].get(unknown), self._bounds[-bound.side].get(unknown)
        if old is not None and not _breaks(old.value, bound):
            return None
        if opposite is not None and _breaks(opposite.value, bound):
            return [(ONE, bound), (ONE, opposite)]
        self._replaced.append((bound.side, unknown, old))
        self._bounds[bound.side][unknown] = bound
        if unknown not in self._rows and _breaks(self.values[unknown], bound):
            self._move(unknown, bound.value - self.values[unknown])
        return None

    def check(self, limit: int) -> Conflict | None:
        """Repair the values, or find that they cannot be. Gives up, with None, once `steps` is `limit`."""
        pivots = 0
        while self.steps < limit and (broken := self._broken()):
            pivots += 1
            is_greedy = pivots < GREEDY_PIVOTS
            basic = min(broken, key=lambda x: len(self._rows[x])) if is_greedy else min(broken)
            bound, free, conflict = broken[basic], [], [(ONE, broken[basic])]
            for x, coefficient in self._rows[basic].items():
                direction = bound.side if coefficient > 0 else -bound.side
                stop = self._bounds[-direction].get(x)
                if stop is None or stop.value != self.values[x]:
                    free.append(x)
                else:
                    conflict.append((abs(coefficient), stop))
            if not free:
                return conflict
            entering = min(free, key=self._stiffness) if is_greedy else min(free)
            self._move(entering, (bound.value - self.values[basic]) / self._rows[basic][entering])
            self._pivot(basic, entering)
        return None

    def _stiffness(self, x: int) -> tuple[int, int]:
        bounds = (x in self._bounds[LOWER]) + (x in self._bounds[UPPER])
        return bounds, sum([x in row for row in self._rows.values()])

    def _broken(self) -> dict[int, RowBound]:
        rows, values = self._rows, self.values
        self.steps += 1 + len(rows) // 2
        broken = {x: b for x, b in self._bounds[LOWER].items() if x in rows and values[x] < b.value}
        return broken | {x: b for x, b in self._bounds[UPPER].items() if x in rows and values[x] > b.value}

    def _move(self, x: int, change: fmpq) -> None:
        self.values[x] += change
        for basic, row in self._rows.items():
            if x in row:
                self.values[basic] += row[x] * change

    def _pivot(self, leaving: int, entering: int) -> None:
        old = self._rows.pop(leaving)
        factor = -1 / old.pop(entering)
        solved = {x: c * factor for x, c in old.items()} | {leaving: -factor}
        for row in self._rows.values():
            if entering in row:
                _add_to(row, solved, row.pop(entering))
                self.steps += len(solved)
        self._rows[entering] = solved


def _breaks(value: fmpq, bound: RowBound) -> bool:
    return bool(value < bound.value if bound.side == LOWER else value > bound.value)


def _add_to(row: dict[int, fmpq], other: Mapping[int, fmpq], factor: fmpq | int) -> None:
    for x, coefficient in other.items():
        if x not in row:
            row[x] = coefficient * factor
        elif total := row[x] + coefficient * factor:
            row[x] = total
        else:
            del row[x]
