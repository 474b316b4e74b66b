"""In one variable: cut the range into pieces, each of which is monotone, or bounded and clear of 0."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.bisection import MAX_EFFORT, cover
from proofbook.language.build import product_of
from proofbook.language.terms import Term, num, substitute
from proofbook.search.inequalities.descent import descent, is_singular
from proofbook.search.inequalities.forms import Form, forms
from proofbook.search.inequalities.grids import End, at, ends_of, grid, simple_between, touch_inside
from proofbook.search.inequalities.samples import constant, sign_of
from proofbook.search.inequalities.search import Attempt, Search
from proofbook.search.inequalities.signs import evident

STEPS_A_UNIT = 280
MAX_FORMS_TRIED = 3


def by_bisection(search: Search, goal: Goal, work: int) -> Proof | None:
    effort = min(STEPS_A_UNIT * max(1, min(work, search.budget.left)), MAX_EFFORT)
    found = cover(goal, effort)
    cost = 1 + found.steps // STEPS_A_UNIT
    search.budget.spend(min(cost, search.budget.left) if found.complete else cost)
    return Proof("bisection", (effort,)) if found.complete else None


def _is_clear(f: Term, x: Term, end: End) -> bool:
    return math.isfinite(end.place) and sign_of(constant(substitute(f, {x: end.term}))) == 1


def _steady_run(search: Search, form: Form, points: list[float]) -> tuple[int, int]:
    """For how many of the points the form keeps its divisors' signs and its direction; and that direction."""
    samples = at(form.x, points)
    slopes = list(map(sign_of, search.values(samples, form.slope)))
    signs = [list(map(sign_of, samples.of(divisor))) for divisor in (form.divisor(form.goal), *form.divisors)]
    direction = next((slope for slope in slopes if slope), 1)
    changes = [k for column in signs for k, sign in enumerate(column) if sign not in (column[0], None)]
    changes += [k for k, slope in enumerate(slopes) if slope == -direction]
    return min(changes, default=len(points)), direction * (signs[0][0] or 1)


def _monotone(search: Search, form: Form, direction: int, goal: Goal) -> Proof | None:
    anchor = ends_of(goal, form.x)[direction < 0].term

    def tactic(quotient: Goal) -> Proof | None:
        attempt = descent(search, quotient, form.x, anchor, direction)
        return attempt and attempt()

    return evident(goal) or form.prove(goal, tactic)


def along_line(search: Search, goal: Goal, denominators: tuple[Term, ...]) -> Proof | None:
    """For f >= 0 or f > 0, with one real variable."""
    f = goal.conclusion.args[0]
    (x,) = f.free
    low, high = ends_of(goal, x)
    points = grid(low.place, high.place)
    if len(points) < 3 or -1 in map(sign_of, search.values(at(x, points), f)):
        return None

    def again(part: Goal) -> Proof | None:
        return evident(part) or along_line(search, part, denominators)

    if (touch := touch_inside(search, f, x, points)) is not None:
        return search.cases(goal, x >= touch, again)
    if math.isinf(low.place) and math.isinf(high.place):
        return search.cases(goal, x >= 0, again)
    troubled = [side for side, end in ((1, low), (-1, high)) if not _is_clear(f, x, end)]
    if not troubled:
        if found := by_bisection(search, goal, search.budget.left // 2):
            return found
        troubled = [1]
    side = min(troubled, key=lambda side: math.isinf((low, high)[side < 0].place))

    def cost(form: Form) -> tuple[int, ...]:
        end = (low, high)[side < 0]
        needs_limit = math.isfinite(end.place) and is_singular(search, goal, form.term(goal), x, end.term)
        return form.cost[0] + needs_limit, form.cost[1]

    def attempts() -> Iterator[Attempt]:
        for form in sorted(forms(search, goal, x, denominators), key=cost)[:MAX_FORMS_TRIED]:
            outward = points[::side]
            run, direction = _steady_run(search, form, outward)
            monotone = partial(_monotone, search, form, direction)
            far = (high, low)[side < 0]
            regular = (
                not form.divisors
                or math.isinf(far.place)
                or _is_clear(abs(product_of(form.divisors)), x, far)
            )
            anchored = direction == side or _is_clear(f, x, far) or len(troubled) == 2
            if (
                run == len(points)
                and regular
                and anchored
                and (direction == side or math.isfinite(far.place) or len(troubled) == 2)
            ):
                yield partial(monotone, goal)
            elif run > 1:
                cut = num(_cut(outward, run, (low, high)[side < 0].place))
                yield partial(search.cases, goal, side * (cut - x) >= 0, monotone, again)

    return search.first(attempts())


def _cut(outward: list[float], run: int, start: float):
    """A point well inside the first `run` points, which begin at the end `start`."""
    last = outward[min(run, len(outward) - 1) - 1]
    if math.isinf(start):
        side = math.copysign(1, start)
        return simple_between(*sorted((last, last + side * max(1, abs(last)))))
    reach = min(abs(last - start), 4 * max(1, abs(start)))
    side = math.copysign(1, last - start)
    return simple_between(*sorted((start + side * reach / 2, start + side * reach)))
