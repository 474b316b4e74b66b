"""An inequality holds on a box because it holds on each of many small ones. The proof gives the cuts."""

from __future__ import annotations

from typing import Any

from flint import arb, ctx, fmpq

from proofbook.kernel.analysis.calculus import approach
from proofbook.kernel.enclosures.balls import Number, Unknown
from proofbook.kernel.enclosures.enclosure import PRECISIONS, Encloser, compare
from proofbook.kernel.enclosures.intervals import (
    INF,
    MINUS_INF,
    Interval,
    around,
    as_ball,
    closed,
    constant,
    meet,
)
from proofbook.kernel.enclosures.taylor import MAX_ORDER, Box, coefficients, least, lower_bound
from proofbook.kernel.logic.goals import Goal, Refusal, require
from proofbook.language.build import TRUE, And, Implies, Ne, between
from proofbook.language.functions import Stretch
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term, lam, make

# Each variable, with its two ends and whether each is left out.
Sides = tuple[tuple[Term, tuple[Term, Term, bool, bool]], ...]


def _gap(inequality: Term) -> Term:
    require(inequality.op in ("gt", "ge"), "the conclusion must say that one number exceeds another")
    return inequality.args[0] - inequality.args[1]


def halves(box: Box, x: Term, point: Number) -> list[Box]:
    """The parts of a box below a point of one side, and above it."""
    return [{**box, x: meet(box[x], closed(*ends))} for ends in ((MINUS_INF, point), (point, INF))]


def faces(f: Term, box: Box, x: Term, at: Encloser) -> list[Box]:
    """The faces on which f is least, if it is monotone or concave in x. `at` holds the box in balls."""
    _, slope, bend = coefficients(f, x, at, 3)
    low, high = ({**box, x: around(end)} for end in box[x][:2])
    return [low] if slope >= 0 else [high] if slope <= 0 else [low, high] if bend <= 0 else []


def _smaller(conclusion: Term, box: Box, region: Term, step: tuple[Any, ...]) -> list[tuple[Box, Term]]:
    """The boxes that are left after one step, each with the part of it that matters."""
    match step:
        case ("cut", int(axis), int(numerator), int(denominator)) if denominator:
            x, point = list(box)[axis], fmpq(numerator, denominator)
            require(box[x].low < point < box[x].high, "a cut misses its box")
            return [(half, region) for half in halves(box, x, point)]
        case ("faces", int(axis)):
            at = Encloser({x: as_ball(side) for x, side in box.items()})
            found = faces(_gap(conclusion), box, list(box)[axis], at)
            require(bool(found), "the least value may not be on a face")
            # A face may lie outside the region, and still bounds what lies inside.
            return [(face, TRUE) for face in found]
        case ("intervals",) if Encloser(box).truth(Implies(region, conclusion)):
            return []
        case ("taylor", int(order)) if 0 < order <= MAX_ORDER:
            if compare(conclusion.op, lower_bound(_gap(conclusion), box, order), 0):
                return []
    raise Refusal("a step does not show the conclusion on its box")


def box_of(sides: Sides) -> Box:
    """Intervals that hold some stretches, whose ends are numerals or infinite."""
    require(all(x.op == "var" and x.sort == REAL for x, _ in sides), "the variables must be real")
    ends = [end for _, side in sides for end in side[:2]]
    require(all(end.op in ("num", "oo", "minus_oo") for end in ends), "an end is no numeral")
    return {x: Interval(constant(s[0]).low, constant(s[1]).high, bool(s[2]), bool(s[3])) for x, s in sides}


def bisection(goal: Goal, sides: Sides, region: Term, steps: tuple[Any, ...], bits: int) -> list[Goal]:
    """The variables lie in a box, on each piece of which intervals or a Taylor model show the conclusion."""
    require(2 <= bits <= PRECISIONS[-1], "the precision is out of range")
    pending: list[tuple[Box, Term]] = [(box_of(sides), region)]
    try:
        with ctx.workprec(bits):
            for step in steps:
                pending += reversed(_smaller(goal.conclusion, *pending.pop(), step))
    except Unknown as error:
        raise Refusal(f"a step does not show the conclusion on its box: {error}") from None
    require(not pending, "the boxes on which the conclusion is shown do not cover the range")
    return [goal.show(And(*[Stretch(*side).holds(x) for x, side in sides], region))]


def beside_a_zero(
    goal: Goal, x: Term, zero: Term, reach: Term, multiplicity: int, order: int, bits: int
) -> list[Goal]:
    """Beside a multiple zero, a function has the sign of its Taylor model without the terms that vanish."""
    f = _gap(goal.conclusion)
    require(
        x.op == "var" and x.sort == REAL and reach.op == "num" and reach.data != 0, "there is no interval"
    )
    require(
        0 < multiplicity <= order <= MAX_ORDER and 2 <= bits <= PRECISIONS[-1], "the order is out of range"
    )
    side = 1 if reach.data > 0 else -1
    try:
        with ctx.workprec(bits):
            start, length = (arb(as_ball(Encloser({}).value(term))) for term in (zero, reach))
            remainder = coefficients(f, x, Encloser({x: start.union(start + length)}), order + 1)[order]
            model = [*coefficients(f, x, Encloser({x: start}), order), remainder][multiplicity:]
            require(least([c * side**multiplicity for c in model], length) > 0, "the model is not positive")
    except Unknown as error:
        raise Refusal(f"there is no Taylor model: {error}") from None
    vanishes = make("limit_exists", *approach(lam(x, f / (x - zero) ** multiplicity), zero, side).args)
    within = between(side * (x - zero), 0, side * reach)
    return [
        goal.show(vanishes),
        goal.show(And(within, Ne(x, zero)) if goal.conclusion.op == "gt" else within),
    ]
