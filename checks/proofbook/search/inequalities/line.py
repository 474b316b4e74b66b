"""In one variable: cut the range into pieces, each of which is monotone, or bounded and clear of 0."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import polynomial
from proofbook.language.build import Eq, total
from proofbook.language.terms import Term, num, substitute
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, Tactic, apart, need, outcome
from proofbook.search.inequalities.boxes import by_boxes
from proofbook.search.inequalities.control import Attempt, Control, learn
from proofbook.search.inequalities.forms import Form, forms
from proofbook.search.inequalities.from_anchor import descent, is_singular
from proofbook.search.inequalities.grids import End, at, ends_of, grid, simple_between, touch_inside
from proofbook.search.inequalities.relevance import pruned
from proofbook.search.inequalities.samples import constant, sign_of
from proofbook.search.inequalities.shapes import functions_in, roots
from proofbook.search.inequalities.signs import evident
from proofbook.search.inequalities.taylor import from_a_zero, multiplicity

MAX_FORMS_TRIED = 3
# Beyond this size, or this multiplicity of a zero, derivative after derivative is dearer than a Taylor model.
MAX_DIFFERENTIATED_SIZE, MAX_DERIVATIVES = 60, 4
TAIL_STARTS = (2, 4, 8, 16, 32)


def by_bisection(search: Control, goal: Goal, work: int) -> Proof | None:
    with search.budget.at_most(work):
        return by_boxes(goal, search.budget)
    return None


def _is_clear(f: Term, x: Term, end: End) -> bool:
    return math.isfinite(end.place) and sign_of(constant(substitute(f, {x: end.term}))) == 1


def _steady_run(search: Control, form: Form, points: list[float]) -> tuple[list[float], bool, int]:
    """The first points, on which the form keeps its divisors' signs and its direction.

    Also whether they are all the points, and that direction. A point where a sign is unclear is passed over.
    """
    samples = at(form.x, points)
    terms = (form.slope, form.divisor(form.goal), *form.divisors)
    rows = zip(*[map(sign_of, search.values(samples, term)) for term in terms], strict=True)
    clear = [(point, row) for point, row in zip(points, rows, strict=True) if all(row)]
    if not clear:
        return points, True, 1
    first = clear[0][1]
    run = [point for point, _ in takewhile(lambda pair: pair[1] == first, clear)]
    return run, len(run) == len(clear), 1 if first[0] == first[1] else -1


def _monotone(search: Control, form: Form, direction: int, goal: Goal) -> Proof | None:
    anchor = ends_of(goal, form.x)[direction < 0].term

    def tactic(quotient: Goal) -> Proof | None:
        attempt = descent(search, quotient, form.x, anchor, direction)
        return attempt and attempt()

    return evident(goal) or form.prove(goal, tactic)


def _by_leading_power(search: Control, x: Term, side: int, goal: Goal) -> Proof | None:
    """Over its highest power of x, a polynomial with bounded coefficients has a sign that intervals show."""
    f, size = goal.conclusion.args[0], side * x
    poly = polynomial(f)
    degree = max(dict(monomial).get(x, 0) for monomial in poly)
    shares = [
        P.to_term({tuple(pair for pair in monomial if pair[0] != x): c * side**k}) / size ** (degree - k)
        for monomial, c in poly.items()
        for k in [dict(monomial).get(x, 0)]
    ]
    steps, share, scale = Forward(goal), total(shares), size**degree
    search.charge(len(shares) / 4)
    if not degree or not all(learn(steps, goal.show(part > 0), evident) for part in (share, scale)):
        return None
    sides = need(search.restated(goal, f, scale * share, {}))
    steps.step("simplify", (f, scale * share, tuple(sides)), *sides.values())
    law = add_fact(steps, "sign_of_combination", c=scale, x=share, r=0, y=f)
    return search.close(steps, law, share > 0, scale > 0, Eq(f, scale * share))


def _tail(search: Control, goal: Goal, x: Term, low: End, high: End) -> tuple[Term, Proof] | None:
    """An unbounded part of the range on which the waves are too small to matter, and the proof there."""
    for side, end, other in ((1, high, low), (-1, low, high)):
        tests = [
            side * x >= start for start in TAIL_STARTS if math.isinf(end.place) and start > side * other.place
        ]
        for tactic in (partial(_by_leading_power, search, x, side), search.quick):
            for test in tests:
                if proof := outcome(partial(tactic, goal.assume(test))):
                    return test, proof
    return None


def _cut(start: float, last: float) -> Term:
    """A point well inside the stretch from an end of the range to `last`."""
    if math.isinf(start):
        return num(simple_between(*sorted((last, last + math.copysign(max(1, abs(last)), start)))))
    reach = math.copysign(min(abs(last - start), 4 * max(1, abs(start))), last - start)
    return num(simple_between(*sorted((start + reach / 2, start + reach))))


def _from_end(
    search: Control, forms: list[Form], points: list[float], ends: tuple[End, End], rest: Tactic
) -> Iterator[Attempt]:
    """Deal with the first end by monotonicity. The points run from it towards the other end."""
    near, far = ends
    side = 1 if near.place < far.place else -1

    def cost(form: Form) -> tuple[int, int]:
        needs_limit = is_singular(search, form.goal, form.term(form.goal), form.x, near.term)
        return form.cost[0] + needs_limit, form.cost[1]

    for form in sorted(forms, key=cost)[:MAX_FORMS_TRIED]:
        run, throughout, direction = _steady_run(search, form, points)
        monotone = partial(_monotone, search, form, direction)
        if throughout and (math.isinf(far.place) or _is_clear(abs(form.divisor(form.goal)), form.x, far)):
            yield partial(monotone, form.goal)
        elif len(run) > 1:
            cut = _cut(near.place, run[-1])
            yield partial(
                search.cases, form.goal, form.x <= cut if side > 0 else form.x >= cut, monotone, rest
            )


def along_line(search: Control, goal: Goal, denominators: tuple[Term, ...]) -> Proof | None:
    """For f >= 0 or f > 0, with one real variable."""
    f = goal.conclusion.args[0]
    (x,) = f.free
    low, high = ends_of(goal, x)
    if low.place >= high.place:
        return search.cases(goal, Eq(x, low.term), search.prove, search.quick)
    points = grid(low.place, high.place)
    if len(points) < 3 or -1 in map(sign_of, search.values(at(x, points), f)):
        return None

    def again(part: Goal) -> Proof | None:
        tidy = pruned(part)
        rest = partial(along_line, search, tidy, denominators)
        return evident(part) or apart(tidy, lambda _: search.deeper(rest))

    has_waves = any(function.op in ("sin", "cos") for function in functions_in(f))
    if has_waves and (tail := _tail(search, goal, x, low, high)) is not None:
        return search.cases(goal, tail[0], lambda _: tail[1], again)
    turns = (
        root
        for form in forms(search, goal, x, denominators)
        for base, _ in form.slope_factors
        for root in roots(base, x)
    )
    if (touch := touch_inside(search, f, x, points, turns)) is not None:
        return search.cases(goal, x >= touch, again) if goal.conclusion.op == "ge" else None
    if math.isinf(low.place) and math.isinf(high.place):
        return search.cases(goal, x >= 0, again)
    troubled = [end for end in (low, high) if not _is_clear(f, x, end)]
    if not troubled and (found := by_bisection(search, goal, search.budget.left // 2)):
        return found
    side = -1 if min(troubled or [low], key=lambda end: math.isinf(end.place)) is high else 1
    ends = (low, high) if side > 0 else (high, low)

    def attempts() -> Iterator[Attempt]:
        count = multiplicity(f, x, ends[0].term) if math.isfinite(ends[0].place) else 0
        model = partial(from_a_zero, search, goal, x, ends, again)
        is_dear = count > MAX_DERIVATIVES or f.size > MAX_DIFFERENTIATED_SIZE
        if count and is_dear:
            yield model
        yield from _from_end(search, list(forms(search, goal, x, denominators)), points[::side], ends, again)
        if count and not is_dear:
            yield model

    return search.first(attempts())
