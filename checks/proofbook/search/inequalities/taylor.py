"""Taylor models in the search: beside a multiple zero, and on a comparison as it is written."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product

from flint import arb, ctx

from proofbook.kernel import Goal, Proof, Refusal, reduce
from proofbook.kernel.enclosures.balls import Unknown
from proofbook.kernel.enclosures.enclosure import Encloser
from proofbook.kernel.enclosures.intervals import as_ball
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.kernel.enclosures.taylor import coefficients
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term, make, num, substitute, variables
from proofbook.search.core.budget import Allowance
from proofbook.search.core.steps import Forward, Tactic, attempt, by
from proofbook.search.inequalities.boxes import BITS, by_boxes
from proofbook.search.inequalities.control import Attempt, Control, learn
from proofbook.search.inequalities.grids import End, simple_between
from proofbook.search.inequalities.limits import add_limit
from proofbook.search.inequalities.samples import Samples, ball, sign_of
from proofbook.search.inequalities.shapes import (
    as_sign,
    functions_in,
    parts,
    plain_comparison,
    positive,
    unknowns,
)

MAX_MULTIPLICITY = 14
# The terms of the model after the first that does not vanish, and how often its interval may be halved.
FURTHER_TERMS, MAX_HALVINGS = 12, 40
LONG_FORMULA, MANY_DIGITS = 50, 1000
ROOMY_FORMULA, MAX_CORNERED = 14, 6


def multiplicity(f: Term, x: Term, zero: Term) -> int:
    """How many of the Taylor coefficients at a point seem to vanish; 0 if there are none, or too many."""
    with suppress(Unknown), ctx.workprec(BITS):
        at = Encloser({x: arb(as_ball(Encloser({}).value(zero)))})
        found = coefficients(f, x, at, MAX_MULTIPLICITY + 1)
        return next((k for k, c in enumerate(found) if not c.contains(0)), 0)
    return 0


def from_a_zero(search: Control, goal: Goal, x: Term, ends: tuple[End, End], rest: Tactic) -> Proof | None:
    """For f >= 0 or f > 0, where f vanishes at the first end. `rest` proves it away from that end."""
    near, far = ends
    count, side = multiplicity(goal.conclusion.args[0], x, near.term), 1 if near.place < far.place else -1
    for halvings in range(MAX_HALVINGS if count else 0):
        reach = Fraction(side, 2**halvings)
        parameters = (x, near.term, num(reach), count, count + FURTHER_TERMS, BITS)
        search.charge(len(parts(goal.conclusion)) / 50)
        with suppress(Refusal):
            reduce(goal, "beside_a_zero", *parameters)
            break
    else:
        return None

    def vanishes(part: Goal) -> Proof | None:
        steps = Forward(part)
        limit = make("limit", *part.conclusion.args)
        return steps.conclude(add_limit(search, steps, part, limit, (count + 1,)) is not None)

    def modelled(part: Goal) -> Proof | None:
        return by(part, "beside_a_zero", parameters, vanishes, search.side)

    if abs(far.place - near.place) < abs(reach):
        return modelled(goal)
    cut = num(simple_between(*sorted((near.place + reach / 2, near.place + reach))))
    return search.cases(goal, x <= cut if side > 0 else x >= cut, modelled, rest)


def _bounds(comparison: Term) -> Iterator[Term]:
    """Inequalities `f > 0` or `f >= 0` that together say the same, with no outer absolute value."""
    small, large = comparison.args if comparison.op in ("le", "lt") else comparison.args[::-1]
    for value in (small.args[0], -small.args[0]) if small.op == "abs" else (small,):
        yield positive(large - value, comparison.op in ("lt", "gt"))


def looks_numerical(goal: Goal) -> bool:
    """Whether algebra is unlikely to help: the formula is long, or gives a bound on a box in many digits."""
    wanted, known = goal.conclusion, ranges_under(goal.hypotheses)
    if len(wanted.free) == 1 and wanted.size > LONG_FORMULA and functions_in(wanted):
        return True
    has_digits = any(part.op == "num" and part.data.denominator >= MANY_DIGITS for part in parts(wanted))
    return has_digits and all(known.of(x).is_bounded for x in wanted.free)


def with_room(search: Control, goal: Goal) -> Proof | None:
    """Boxes go first for a long formula in bounded variables, if its sides are apart at the corners."""
    wanted, names = goal.conclusion, variables(goal.conclusion)
    if len(names) < 2 or wanted.size < ROOMY_FORMULA or wanted.op not in ("le", "lt", "ge", "gt"):
        return None
    sides = [ranges_under(goal.hypotheses).of(x) for x in names]
    if not all(x.sort == REAL and side.is_bounded for x, side in zip(names, sides, strict=True)):
        return None
    if any(h.op == "eq" for h in goal.hypotheses) or set(unknowns(wanted)) != set(names):
        return None
    corners = list(product(*[side[:2] for side in sides[:MAX_CORNERED]]))
    columns = [[ball(corner[k % MAX_CORNERED]) for corner in corners] for k in range(len(names))]
    columns[MAX_CORNERED:] = [
        [ball(side[k % 2]) for k in range(len(corners))] for side in sides[MAX_CORNERED:]
    ]
    points = Samples(len(corners), dict(zip(names, columns, strict=True)))
    if not all(map(sign_of, search.values(points, wanted.args[0] - wanted.args[1]))):
        return None
    ways = (attempt(search.budget, way, search.budget.left * 2 // 3) for way in as_written(search, goal))
    return next(filter(None, ways), None)


def _reaches_a_pole(search: Control, goal: Goal) -> bool:
    """Terms may cancel beside a pole, and then the boxes there grow in number without end."""
    wanted, known = goal.conclusion, ranges_under(goal.hypotheses)
    if len(wanted.free) > 1:
        return False
    points = [
        (x, num(point))
        for x in wanted.free
        for side in [known.of(x)]
        for point in (side.low, Fraction(0), side.high)
        if isinstance(point, Fraction) and side.low <= point <= side.high
    ]
    samples, gap = search.samples(()), wanted.args[0] - wanted.args[1]
    return not all(samples.is_defined(substitute(gap, {x: point})) for x, point in points)


def as_written(search: Control, goal: Goal) -> Iterator[Attempt]:
    """Branch and bound with no algebra first, since a factored form can be far worse to compute with."""

    def on_boxes(bounds: list[Term]) -> Proof | None:
        steps, tactic = Forward(goal), partial(by_boxes, budget=search.budget, bounded=False)
        with search.budget.at_most(
            Allowance.FIRST_TRY if _reaches_a_pole(search, goal) else search.budget.left
        ):
            if all(learn(steps, goal.show(f), tactic) for f in bounds):
                return search.close(steps, *bounds)
        return None

    if as_sign(goal.conclusion) is not None and (comparison := plain_comparison(goal.conclusion)) is not None:
        yield partial(on_boxes, list(_bounds(comparison)))
