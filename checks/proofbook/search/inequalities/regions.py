"""Turning what the hypotheses say into plain bounds on real variables, which is what the calculus needs."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import chain, pairwise

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language import build as b
from proofbook.language.sorts import BOOL, INT, REAL
from proofbook.language.terms import Term, fresh, make, num, substitute, variables
from proofbook.search.core.steps import Forward, apart
from proofbook.search.inequalities.control import Attempt, Control, learn
from proofbook.search.inequalities.grids import (
    ZOOM_POINTS,
    ZOOMS,
    at,
    ends_of,
    grid,
    names_for,
    simple_between,
)
from proofbook.search.inequalities.preparation import normalise_unknowns
from proofbook.search.inequalities.relevance import pruned
from proofbook.search.inequalities.shapes import (
    as_sign,
    denial,
    functions_in,
    is_unknown,
    linear_in,
    parts,
    plain_comparison,
    solved,
    unknowns,
)
from proofbook.search.inequalities.signs import evident
from proofbook.search.inequalities.solver import linear

MAX_DENOMINATOR = 1000
_WAVES = ("sin", "cos", "tan")


def add_range(steps: Forward, goal: Goal, term: Term) -> list[Term]:
    """State the bounds on a term that interval arithmetic finds, rounded outwards if they are long."""
    low, high, low_open, high_open, _ = ranges_under(goal.hypotheses).of(term)
    found = []
    for end, is_open, side in ((low, low_open, 1), (high, high_open, -1)):
        if isinstance(end, Fraction):
            short = (
                end if end.denominator <= MAX_DENOMINATOR else side * Fraction(side * end * 1024 // 1, 1024)
            )
            pair = (term, num(short))[::side]
            bound = pair[0] > pair[1] if is_open else pair[0] >= pair[1]
            if learn(steps, goal.show(bound), evident):
                found.append(bound)
    return found


def as_real_variables(search: Control, steps: Forward) -> None:
    """Name each integer and each other unknown number by a real variable, and forget all but its bounds."""
    normalise_unknowns(steps)
    numeric = [h for h in steps.goal.hypotheses if all(x.sort != BOOL for x in unknowns(h))]
    steps.step("keep", (tuple(numeric),))
    goal, linearly = steps.goal, partial(linear, budget=search.budget)
    named = [part for part in dict.fromkeys(chain(*map(parts, goal.terms))) if _needs_name(part)]
    for part in named:
        add_range(steps, goal, part)
        if part.op in ("floor", "ceiling"):
            gap = part.args[0] - part if part.op == "floor" else part - part.args[0]
            learn(steps, Goal((), b.And(gap >= 0, gap < 1)), linearly)
    for hypothesis in goal.hypotheses:
        sign = as_sign(hypothesis)
        if sign is not None and sign.op == "gt" and sign.args[0].sort == INT:
            learn(steps, Goal((hypothesis,), sign.args[0] >= 1), linearly)
    # The larger first, so that no name is put inside a term that is yet to be named.
    for part in sorted(named, key=lambda part: -part.size):
        steps.step("abbreviate", (fresh("u", REAL, *goal.terms, *steps.goal.terms), part))
        steps.step("keep", (steps.goal.hypotheses[:-1],))


def _needs_name(term: Term) -> bool:
    is_real_variable = term.op == "var" and term.sort == REAL
    return term.op in ("floor", "ceiling") or (
        is_unknown(term) and term.sort != BOOL and not is_real_variable
    )


def _unfolded(hypothesis: Term) -> list[Term]:
    """The two bounds that |u| <= v states, and likewise for max and min."""
    sign = as_sign(hypothesis)
    if sign is None:
        return []
    for piece in parts(normal(sign.args[0])):
        line = linear_in(sign.args[0], piece) if piece.op in ("abs", "min", "max") else None
        if line is not None and line[0].op == "num" and (line[0].data > 0) == (piece.op == "min"):
            values = (piece.args[0], -piece.args[0]) if piece.op == "abs" else piece.args
            return [make(sign.op, normal(line[0] * value + line[1]), 0) for value in values]
    return []


def unfold_pieces(search: Control, steps: Forward) -> None:
    pending = list(steps.goal.hypotheses)
    while pending:
        hypothesis = pending.pop()
        bounds = _unfolded(hypothesis)
        if bounds and learn(
            steps, Goal((hypothesis,), b.And(*bounds)), partial(linear, budget=search.budget)
        ):
            steps.step("keep", (tuple(h for h in steps.goal.hypotheses if h != hypothesis),))
            pending += bounds


def by_contraposition(search: Control, goal: Goal, hypothesis: Term) -> Proof | None:
    """Deny the conclusion, and prove that a hypothesis fails."""
    others = Goal(tuple(h for h in goal.hypotheses if h != hypothesis), denial(hypothesis))
    steps, denied = Forward(goal), denial(goal.conclusion)
    steps.step("contradiction")
    steps.have(denied, lambda _: Proof("assumption"))
    if learn(steps, others.assume(denied), search.compare):
        return search.close(steps, hypothesis, others.conclusion)
    return None


def _edge(search: Control, hypothesis: Term, x: Term, outside: float, inside: float) -> Term:
    """Where the hypothesis begins to hold: by name if it has one, else a little outside."""
    for _ in range(ZOOMS):
        points = [outside + (inside - outside) * k / ZOOM_POINTS for k in range(ZOOM_POINTS + 1)]
        truths = search.values(at(x, points), hypothesis)
        k = next((k for k in range(1, ZOOM_POINTS) if truths[k]), ZOOM_POINTS)
        outside, inside = points[k - 1], points[k]
    beyond = outside - (inside - outside) * 1e4
    return next(names_for(inside, 4 * abs(inside - outside)), num(simple_between(*sorted((outside, beyond)))))


def _curved(goal: Goal) -> Iterator[tuple[Term, Term]]:
    """The hypotheses on one variable that are not plain bounds."""
    for hypothesis in goal.hypotheses:
        if len(hypothesis.free) == 1 and as_sign(hypothesis) is not None:
            (x,) = hypothesis.free
            if x.op == "var" and x.sort == REAL and x in parts(hypothesis) and solved(hypothesis, x) is None:
                others = tuple(h for h in goal.hypotheses if h != hypothesis)
                if not evident(Goal(others, hypothesis)):
                    yield hypothesis, x


def add_bounds(search: Control, steps: Forward) -> None:
    """From each curved hypothesis on one variable, derive the bounds that it sets."""
    for hypothesis, x in sorted(_curved(steps.goal), key=lambda pair: bool(functions_in(pair[0]))):
        low, high = ends_of(steps.goal, x)
        points = sorted(
            [*grid(low.place, high.place), *[end.place for end in (low, high) if end.term.op == "num"]]
        )
        # An algebraic hypothesis sets its bounds without the help of the waves, which then set theirs.
        own = [h for h in steps.goal.hypotheses if h.free == {x}]
        used = own if functions_in(hypothesis) else [h for h in own if not functions_in(h)]
        truths = search.values(at(x, points), b.And(*used))
        for side in (1, -1) if True in truths else ():
            outward, holds = points[::side], truths[::side]
            first = holds.index(True)
            if first > 1 and holds[first - 1] is False:
                edge = _edge(search, hypothesis, x, outward[first - 1], outward[first])
                strict = hypothesis.op in ("lt", "gt") and 0 in at(x, [0]).signs(_gap(hypothesis, x, edge))
                bound = (
                    (x > edge if strict else x >= edge) if side > 0 else (x < edge if strict else x <= edge)
                )
                alone = tuple(
                    h for h in steps.goal.hypotheses if h == hypothesis or (h.free == {x} and solved(h, x))
                )
                tactic = partial(_bound_by, search, hypothesis)
                learn(steps, Goal(alone, bound), tactic)


def _gap(hypothesis: Term, x: Term, edge: Term) -> Term:
    return substitute(hypothesis.args[0] - hypothesis.args[1], {x: edge})


def _bound_by(search: Control, hypothesis: Term, goal: Goal) -> Proof | None:
    return search.quick(goal) or search.first([partial(by_contraposition, search, goal, hypothesis)])


def focused(search: Control, goal: Goal) -> Attempt | None:
    """Leave out the variables that the conclusion does not have, if it seems to hold without them."""
    names = goal.conclusion.free
    if all(h.free <= names for h in goal.hypotheses):
        return None
    steps = Forward(goal)
    for x in variables(goal.conclusion):
        add_range(steps, goal, x)
    narrow = pruned(Goal(tuple(h for h in steps.goal.hypotheses if h.free <= names), goal.conclusion))
    return (lambda: steps.finish(apart(narrow, search.compare))) if search.plausible(narrow) else None


def tidied(steps: Forward) -> Goal:
    """The goal with no needless hypothesis, and with x >= 0 and x != 0 made one."""
    goal = steps.goal
    for comparison in map(plain_comparison, goal.hypotheses):
        if comparison is not None and comparison.op == "ne":
            any(learn(steps, goal.show(make(op, *comparison.args)), evident) for op in ("gt", "lt"))
    return pruned(steps.goal)


def plain_region(search: Control, steps: Forward) -> Goal:
    """A goal about real variables within plain bounds, from which that of `steps` follows."""
    goal = pruned(steps.goal)
    steps.step("keep", (goal.hypotheses,))
    unfold_pieces(search, steps)
    powers = [part for part in parts(goal.conclusion) if part.op == "pow" and part.args[1].free]
    # A negative number has only whole powers.
    if all(search.quick(goal.show(power.args[0] >= 0)) for power in powers):
        as_real_variables(search, steps)
    steps.step("keep", (tidied(steps).hypotheses,))
    add_bounds(search, steps)
    return pruned(steps.goal)


def gap_split(search: Control, goal: Goal) -> Attempt | None:
    """Split inside a gap that a curved hypothesis leaves in the range of a variable."""
    for hypothesis, x in _curved(goal):
        low, high = ends_of(goal, x)
        if math.isinf(high.place - low.place) and any(f.op in _WAVES for f in functions_in(hypothesis)):
            # There would be gaps without end.
            continue
        points = sorted(
            [*grid(low.place, high.place), *[end.place for end in (low, high) if end.term.op == "num"]]
        )
        truths = search.values(at(x, points), b.And(*[h for h in goal.hypotheses if h.free == {x}]))
        met = [k for k, holds in enumerate(truths) if holds]
        for before, after in pairwise(met):
            if after - before > 2 and at(x, points[before + 1 : before + 2]).refute(hypothesis):
                middle = simple_between(points[before + 1], points[after - 1])
                return partial(search.cases, goal, x <= num(middle), search.prove)
    return None
