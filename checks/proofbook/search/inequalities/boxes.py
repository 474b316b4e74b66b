"""Branch and bound: finds the cuts after which intervals or a Taylor model show an inequality on each box."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from proofbook.kernel import Goal, Proof
from proofbook.kernel.enclosures.balls import Unknown
from proofbook.kernel.enclosures.bisection import box_of, faces, halves
from proofbook.kernel.enclosures.enclosure import Encloser, compare
from proofbook.kernel.enclosures.intervals import INF, MINUS_INF, Interval, as_ball, closed
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.kernel.enclosures.taylor import Box, coefficients, lower_bound
from proofbook.language.build import MINUS_OO, OO, TRUE, And, Implies
from proofbook.language.functions import Stretch
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term, num, variables
from proofbook.search.core.budget import Budget
from proofbook.search.inequalities.shapes import parts

BITS = 160
# The orders of the Taylor models, in one variable and in several.
ORDER_ON_A_LINE, ORDER_IN_SPACE = 12, 2
# A box that is still open after this many cuts of each side holds a zero or a pole.
MAX_CUTS = 48
# A unit of work is this many operations on series. One on intervals costs more.
OPERATIONS_A_UNIT, INTERVAL_COST = 280, 3

Step = tuple[Any, ...]
# A box, the part of it that matters, and how many cuts led to it.
Piece = tuple[Box, Term, int]


def _cut_point(side: Interval) -> Any:
    """A short number well inside a side. One that reaches over many scales is cut by its ratio."""
    low, high = side[:2]
    if high <= 0:
        return -_cut_point(closed(-high, -low))
    if not side.is_bounded:
        return fmpq(0) if low < 0 else fmpq(4 * low.ceil() + 1)
    middle = arb(low * high).sqrt().mid().fmpq() if 0 < 16 * low < high else (low + high) / 2
    room = min(middle - low, high - middle)
    grain = fmpq(2) ** (room.p.bit_length() - room.q.bit_length() - 4)
    return (middle / grain + fmpq(1, 2)).floor() * grain


class _Cover:
    """The steps of the kernel's `bisection`, found depth first."""

    def __init__(self, conclusion: Term, budget: Budget) -> None:
        self.conclusion, self.budget = conclusion, budget
        self.gap = conclusion.args[0] - conclusion.args[1]
        self.size, self._owed = len(parts(self.gap)), 0

    def _charge(self, passes: int) -> None:
        work, self._owed = divmod(self._owed + passes * (self.size + 6), OPERATIONS_A_UNIT)
        self.budget.spend(work)

    def steps(self, whole: Box, region: Term) -> tuple[Step, ...] | None:
        found, pending = [], [(whole, region, 0)]
        while pending:
            box, region, cuts = pending.pop()
            if cuts > MAX_CUTS * len(box) or (taken := self._step(box, region, cuts)) is None:
                return None
            found.append(taken[0])
            pending += reversed(taken[1])
        return tuple(found)

    def _step(self, box: Box, region: Term, cuts: int) -> tuple[Step, list[Piece]] | None:
        names, moving = list(box), [x for x in box if box[x].low < box[x].high]
        inside = Encloser(box).truth(region)
        if inside is False:
            return ("intervals",), []
        centre = {x: _cut_point(side) if x in moving else side.low for x, side in box.items()}
        self._charge(1)
        if Encloser(centre).truth(Implies(region, self.conclusion)) is False:
            return None
        with suppress(Unknown):
            order = ORDER_ON_A_LINE if len(moving) == 1 else ORDER_IN_SPACE
            self._charge(2 * len(moving) + order // 4)
            if compare(self.conclusion.op, lower_bound(self.gap, box, order), 0):
                return ("taylor", order), []
        self._charge(INTERVAL_COST)
        if Encloser(box).truth(self.conclusion):
            return ("intervals",), []
        weights = {x: arb(box[x].high - box[x].low) if box[x].is_bounded else arb.pos_inf() for x in moving}
        with suppress(Unknown):
            at = Encloser({x: as_ball(side) for x, side in box.items()})
            self._charge(len(moving))
            options = [(found, x) for x in moving if inside and (found := faces(self.gap, box, x, at))]
            if options:
                found, x = min(options, key=lambda option: len(option[0]))
                return ("faces", names.index(x)), [(face, TRUE, cuts) for face in found]
            if len(moving) > 1:
                self._charge(len(moving))
                weights = {x: w * coefficients(self.gap, x, at, 2)[1].abs_upper() for x, w in weights.items()}
        if not moving:
            return None
        x = max(moving, key=lambda x: (weights[x].mid(), -abs(centre[x])))
        step = ("cut", names.index(x), int(centre[x].p), int(centre[x].q))
        return step, [(half, region, cuts + 1) for half in halves(box, x, centre[x])]


def _end(value: Any) -> Term:
    return OO if value is INF else MINUS_OO if value is MINUS_INF else num(Fraction(value))


def by_boxes(goal: Goal, budget: Budget, bounded: bool = True) -> Proof | None:
    """For `f > g` or `f >= g` in real variables, which the hypotheses must bound if `bounded`."""
    names, known = variables(goal.conclusion), ranges_under(goal.hypotheses)
    if goal.conclusion.op not in ("gt", "ge") or not names or any(x.sort != REAL for x in names):
        return None
    if bounded and not all(known.of(x).is_bounded for x in names):
        return None
    sides = tuple((x, (_end(side.low), _end(side.high), *side[2:4])) for x in names for side in [known.of(x)])
    region = And(*[h for h in goal.hypotheses if len(h.free) > 1 and h.free <= set(names)])
    with ctx.workprec(BITS):
        steps = _Cover(goal.conclusion, budget).steps(box_of(sides), region)
    if steps is None or not known.shows(And(*[Stretch(*side).holds(x) for x, side in sides], region)):
        return None
    return Proof("bisection", (sides, region, steps, BITS), (Proof("ranges"),))
