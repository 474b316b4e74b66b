"""Walks toward the places where an inequality is tightest, since it fails near them if it fails at all.

A variable is held as an anchor plus an offset. An anchor may be an edge of the givens or another variable,
so a walk can slide along a boundary or a diagonal, and close in on it by a factor of ten at a time.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle

from mpmath import mp

from proofbook.kernel.logic.instances import Values
from proofbook.language.build import ZERO
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, num
from proofbook.numerics.evaluator import Outcome
from proofbook.numerics.points import Point, rounded
from proofbook.numerics.reals import Real, to_fraction
from proofbook.numerics.solver import landmarks
from proofbook.search.refute.counterexamples import Hunt
from proofbook.search.refute.simplest import closed_forms

State = dict[Term, tuple[Term, Fraction]]
Slack = tuple[Real, Real]

_NOWHERE: Slack = (mp.inf, mp.inf)
_MOVES_A_VARIABLE, _STALL_A_VARIABLE = 60, 18
_FARTHEST = Fraction(10**600)
_FACTORS = tuple(map(Fraction, (2, 3, 10, 100, 10**4)))


def _slack(outcome: Outcome | None, relative: bool) -> Slack:
    """How far a point is from failing. One where the sides meet would trap a walk, so it counts as far."""
    if outcome is None or outcome.status != "holds" or outcome.sides is None or not outcome.gap:
        return _NOWHERE
    left, right = outcome.sides
    is_ratio = relative and left * right > 0
    return outcome.gap / min(abs(left), abs(right)) if is_ratio else mp.inf, outcome.gap


class _Walk:
    def __init__(self, hunt: Hunt, start: Values, relative: bool) -> None:
        self.hunt, self.random, self.relative = hunt, hunt.random, relative
        self.point: Point = hunt.start_at(start)
        self.state: State = {
            x: (ZERO, value) if isinstance(value, Fraction) else (value, Fraction(0))
            for x, value in self.point.items()
        }
        self.steps = {x: abs(self._value(x) or Fraction(1)) / 4 for x in self.state}
        self.slack = _slack(hunt.seen[start], relative)

    def _value(self, x: Term) -> Fraction:
        marks = self.hunt.sampler.marks([x], self.point)
        return marks[0][0] if marks else Fraction(0)

    def _resolve(self, state: State) -> Point | None:
        sampler, point, waiting = self.hunt.sampler, Point(), list(state)
        while waiting:
            x = next((x for x in waiting if state[x][0].free <= point.keys()), None)
            if x is None or not (marks := sampler.marks([state[x][0]], point)):
                return None
            waiting.remove(x)
            (base, exact), offset = marks[0], state[x][1]
            if offset and not 1 / _FARTHEST < abs(offset) < _FARTHEST:
                return None
            if x.sort == INT:
                point[x] = Fraction(round(base + offset))
            elif offset:
                point[x] = (rounded(base, 28) if exact else base) + offset
            else:
                point[x] = sampler.exactly(x, marks[0], point)
        return point

    def move(self, change: State) -> bool:
        state = self.state | change
        point = self._resolve(state)
        self.hunt.meter.pay(10)
        if point is None or point == self.point:
            return False
        slack = _slack(self.hunt.visit(self.hunt.complete(point)), self.relative)
        if not slack < self.slack:
            return False
        self.state, self.point, self.slack = state, point, slack
        return True

    def step(self, x: Term) -> bool:
        """A step either way, which grows while it gains and shrinks when it does not."""
        anchor, offset = self.state[x]
        for step in (self.steps[x], -self.steps[x]):
            step = step if x.sort != INT or abs(step) >= 1 else step / abs(step)
            if self.move({x: (anchor, offset + step)}):
                self.steps[x] = rounded(2 * step, 2)
                return True
        self.steps[x] = rounded(self.steps[x] / 3, 2)
        return False

    def _jump(self, change: State) -> bool:
        moved = self.move(change)
        for x, (_, offset) in change.items() if moved else ():
            self.steps[x] = rounded(offset / 3, 2) or self.steps[x]
        return moved

    def _scale(self, moving: list[Term]) -> bool:
        factor = self.random.choice(_FACTORS) ** self.random.choice((1, -1))
        factor *= -1 if self.random.random() < 0.1 else 1
        gained = False
        while self._jump({x: (self.state[x][0], rounded(self.state[x][1] * factor, 12)) for x in moving}):
            gained, factor = True, factor**2 if self.random.random() < 0.5 else factor
        return gained

    def _anchor(self, x: Term) -> bool:
        hunt, value = self.hunt, self._value(x)
        anchors = [*hunt.sampler.edge_terms(x), *landmarks(hunt.claim.statement, x), ZERO]
        anchors += [y for y in hunt.free if y != x]
        anchors += [num(value.limit_denominator(limit)) for limit in (2, 12)]
        anchor = self.random.choice(anchors)
        marks = hunt.sampler.marks([anchor], self.point)
        if not marks:
            return False
        distance = value - marks[0][0] or self.steps[x]
        share = self.random.choice(
            (0, Fraction(1, 2), Fraction(1, 10), Fraction(1, 1000), Fraction(-1, 1000))
        )
        return self._jump({x: (anchor, rounded(distance * share, 2))})

    def _drift(self) -> bool:
        shifts = {x: self.steps[x] * self.random.choice((-2, -1, 0, 1, 2)) for x in self.state}
        gained = False
        while self.move({x: (anchor, offset + shifts[x]) for x, (anchor, offset) in self.state.items()}):
            gained, shifts = True, {x: 2 * shift for x, shift in shifts.items()}
        return gained

    def run(self) -> None:
        moving, stalled = list(self.state), 0
        for _ in range(_MOVES_A_VARIABLE * len(moving)):
            x, chance = self.random.choice(moving), self.random.random()
            if chance < 0.35:
                gained = self.step(x)
            elif chance < 0.6:
                gained = self._scale([x] if chance < 0.53 else moving)
            else:
                gained = self._anchor(x) if chance < 0.9 or len(moving) == 1 else self._drift()
            stalled = 0 if gained else stalled + 1
            if stalled > _STALL_A_VARIABLE * len(moving) or min(self.slack) * 10**28 < 1:
                return

    def _vertex(self, x: Term) -> Fraction | None:
        """Where a parabola through three close values of the gap has its least value."""
        centre = self._value(x)
        step = rounded(centre / 10**6, 1) or Fraction(1, 10**6)
        around = [self.hunt.complete(self.point | {x: centre + side * step}) for side in (-1, 0, 1)]
        outcomes = [self.hunt.visit(point) for point in around]
        gaps = [outcome.gap for outcome in outcomes if outcome and outcome.status == "holds"]
        with mp.workdps(40):
            bend = gaps[0] + gaps[2] - 2 * gaps[1] if len(gaps) == 3 else 0
            shift = (gaps[0] - gaps[2]) / (2 * bend) if bend > 0 else mp.inf
            return rounded(centre + step * to_fraction(shift), 14) if 1e-20 < abs(shift) < 1e7 else None

    def settle(self, x: Term) -> None:
        """Minimise in one variable alone, and try the closed forms that are near."""
        for _ in range(24):
            self.step(x)
        for _ in range(4 if x.sort != INT else 0):
            if (vertex := self._vertex(x)) is None:
                return
            for form in closed_forms(vertex):
                self.hunt.visit(self.hunt.complete(self.point | {x: form}), insist=True)
            if not self.move({x: (ZERO, vertex)}):
                return


def _starts(hunt: Hunt) -> Iterator[tuple[Values, bool]]:
    """In turn: tight points that are simple, points at which the sides meet, and any points."""
    held = hunt.points("holds")
    plain = held[: max(8, len(held) // 2)]
    rankings = [
        (sorted(plain, key=lambda values: _slack(hunt.seen[values], True)), True),
        ([values for values in held if not hunt.seen[values].gap], True),
        (sorted(held, key=lambda values: _slack(hunt.seen[values], True)), True),
        (hunt.random.sample(plain, len(plain)), False),
        (hunt.random.sample(held, len(held)), True),
    ]
    queues = [(iter(points), relative) for points, relative in rankings if points]
    for _, (queue, relative) in zip(held, cycle(queues), strict=False):
        if (values := next(queue, None)) is not None:
            yield values, relative


def descend(hunt: Hunt, walks: int) -> None:
    """Take so many walks toward where the two sides are closest."""
    if hunt.claim.statement.op in ("lt", "le", "gt", "ge", "ne") and hunt.free:
        for _, (start, relative) in zip(range(walks), _starts(hunt), strict=False):
            _Walk(hunt, start, relative).run()


def seek_equality(hunt: Hunt) -> None:
    """A strict inequality may fail only where its sides touch, and that point must be named exactly."""
    if hunt.claim.statement.op in ("lt", "gt", "ne"):
        for index, start in enumerate(hunt.points("holds")[:6]):
            for x in hunt.free:
                _Walk(hunt, start, relative=index % 2 == 0).settle(x)
