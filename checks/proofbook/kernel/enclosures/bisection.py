"""Branch and bound: an inequality holds on a box because it holds on each of many small ones."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx

from proofbook.kernel.analysis.calculus import derivative, smooth
from proofbook.kernel.enclosures.balls import Unknown, exact
from proofbook.kernel.enclosures.enclosure import MAX_STEPS, Encloser, Value, compare
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.kernel.enclosures.spans import Span, as_ball, hull
from proofbook.kernel.logic.goals import Goal, Refusal, require
from proofbook.language.build import And
from proofbook.language.memory import remembered
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term, variables

PRECISION = 128
MAX_EFFORT = 20_000_000
# What one operation costs on spans, in operations on balls.
SPAN_COST = 5

Box = Mapping[Term, Span]


class Cover(NamedTuple):
    complete: bool
    steps: int


def _middle(side: Span) -> Value:
    """A point of the span. One that reaches over many scales is cut by its ratio."""
    low, high = side
    middle = (low * high).sqrt() if 0 < 16 * low < high else (low + high) / 2
    return min(max(middle.mid(), low), high)


class _Search:
    def __init__(self, f: Term, relation: str, hypotheses: tuple[Term, ...], names: list[Term]) -> None:
        self.f, self.relation, self.names = f, relation, names
        self.region = And(*[h for h in hypotheses if len(h.free) > 1 and h.free <= set(names)])
        self.steps = 0
        self.slopes: list[Term] = []
        self.smoothness: Term | None = None
        with suppress(Refusal):
            self.slopes = [derivative(f, x) for x in names]
            self.smoothness = And(
                *[smooth(g, x) for x in names for g in (f, *self.slopes * (len(names) == 1))]
            )

    def visit(self, box: Box) -> list[Box] | None:
        """Smaller boxes on which it is enough to prove the inequality; None if it seems to be false."""
        centre = {x: _middle(side) for x, side in box.items()}
        at_centre, on_spans = Encloser(centre), Encloser(box)
        on_balls = Encloser({x: as_ball(side) for x, side in box.items()})
        try:
            return self._visit(box, centre, at_centre, on_balls, on_spans)
        finally:
            used = [MAX_STEPS - encloser.steps for encloser in (at_centre, on_balls, on_spans)]
            self.steps += 30 + used[0] + used[1] + SPAN_COST * used[2]

    def _visit(
        self,
        box: Box,
        centre: Mapping[Term, Value],
        at_centre: Encloser,
        on_balls: Encloser,
        on_spans: Encloser,
    ) -> list[Box] | None:
        inside = on_spans.truth(self.region)
        if inside is False:
            return []
        weights = {x: (side.high - side.low).mid() for x, side in box.items()}
        with suppress(Unknown):
            value = at_centre.value(self.f)
            if compare(self.relation, value, 0) is False and at_centre.truth(self.region):
                return None
            if self.smoothness is not None and on_balls.truth(self.smoothness):
                offsets = {x: on_balls.value(x) - centre[x] for x in self.names}
                slopes = dict(zip(self.names, self._slopes(at_centre, on_balls, offsets), strict=True))
                # The mean value theorem, a variable at a time.
                if compare(self.relation, value + sum(slopes[x] * offsets[x] for x in self.names), 0):
                    return []
                # The least value is on a face. That face must not be thrown away as outside the region.
                for x, slope in slopes.items():
                    if inside and box[x].low < box[x].high and (slope > 0 or slope < 0):
                        return [{**box, x: hull(box[x].low if slope > 0 else box[x].high)}]
                weights = {x: (width * arb(slopes[x]).abs_upper()).mid() for x, width in weights.items()}
        with suppress(Unknown):
            if compare(self.relation, on_spans.value(self.f), 0):
                return []
        x = max(self.names, key=weights.__getitem__)
        low, high = box[x]
        return [{**box, x: Span(centre[x], high)}, {**box, x: Span(low, centre[x])}] if low < high else None

    def _slopes(self, at_centre: Encloser, on_balls: Encloser, offsets: Mapping[Term, Value]) -> list[Value]:
        if len(self.names) > 1:
            return [on_balls.value(slope) for slope in self.slopes]
        ((x,), (slope,)) = self.names, self.slopes
        return [at_centre.value(slope) + on_balls.value(derivative(slope, x)) * offsets[x]]


@remembered(256, by_parts=True)
def cover(goal: Goal, effort: int) -> Cover:
    """`effort` counts operations, so the answer repeats."""
    require(0 < effort <= MAX_EFFORT, "the effort is out of range")
    require(goal.conclusion.op in ("gt", "ge"), "the conclusion must say that one number exceeds another")
    names = variables(goal.conclusion)
    require(bool(names) and all(x.sort == REAL for x in names), "the variables must be real")
    limits = {x: ranges_under(goal.hypotheses).of(x)[:2] for x in names}
    ends = {x: [end for end in pair if isinstance(end, Fraction)] for x, pair in limits.items()}
    require(all(len(pair) == 2 for pair in ends.values()), "the hypotheses do not bound each variable")
    left, right = goal.conclusion.args
    search = _Search(left - right, goal.conclusion.op, goal.hypotheses, names)
    with ctx.workprec(PRECISION):
        pending: list[Box] = [{x: hull(*map(exact, pair)) for x, pair in ends.items()}]
        while pending and search.steps <= effort:
            smaller = search.visit(pending[-1])
            if smaller is None:
                break
            pending[-1:] = smaller
    return Cover(not pending, search.steps)


def bisection(goal: Goal, effort: int) -> list[Goal]:
    """The variables are bounded, and ball arithmetic shows the inequality on boxes that cover their range."""
    require(cover(goal, effort).complete, "the boxes on which the inequality is shown do not cover the range")
    return []
