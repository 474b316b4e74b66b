"""An inequality holds on a box because it holds on each of many small ones. The proof gives the cuts."""

from __future__ import annotations

from typing import Any

from flint import arb, ctx, fmpq

from proofbook.kernel.analysis.calculus import approach
from proofbook.kernel.enclosures.balls import Unknown
from proofbook.kernel.enclosures.enclosure import PRECISIONS, Encloser, compare
from proofbook.kernel.enclosures.intervals import Interval, around, as_ball, closed, constant
from proofbook.kernel.enclosures.taylor import MAX_ORDER, Box, coefficients, least, lower_bound
from proofbook.kernel.logic.goals import Goal, Refusal, require
from proofbook.language.build import TRUE, And, Implies, Ne, between
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term, lam, make


def _gap(inequality: Term) -> Term:
    require(inequality.op in ("gt", "ge"), "the conclusion must say that one number exceeds another")
    return inequality.args[0] - inequality.args[1]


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
            require(box[x].low <= point <= box[x].high, "a cut misses its box")
            return [
                ({**box, x: closed(*ends)}, region) for ends in ((box[x].low, point), (point, box[x].high))
            ]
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


def bisection(
    goal: Goal, sides: tuple[tuple[Term, Term, Term], ...], region: Term, steps: tuple[Any, ...], bits: int
) -> list[Goal]:
    """The variables lie in a box, on each piece of which intervals or a Taylor model show the conclusion."""
    require(all(x.op == "var" and x.sort == REAL for x, _, _ in sides), "the variables must be real")
    require(
        all(end.op in ("num", "oo", "minus_oo") for side in sides for end in side[1:]), "an end is no numeral"
    )
    require(2 <= bits <= PRECISIONS[-1], "the precision is out of range")
    whole: dict[Term, Interval] = {
        x: closed(constant(low).low, constant(high).high) for x, low, high in sides
    }
    pending: list[tuple[Box, Term]] = [(whole, region)]
    try:
        with ctx.workprec(bits):
            for step in steps:
                pending += reversed(_smaller(goal.conclusion, *pending.pop(), step))
    except Unknown as error:
        raise Refusal(f"a step does not show the conclusion on its box: {error}") from None
    require(not pending, "the boxes on which the conclusion is shown do not cover the range")
    return [goal.show(And(*[between(*side) for side in sides], region))]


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
