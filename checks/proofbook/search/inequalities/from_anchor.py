"""The step from a function's slope, and its value at an anchor, to its sign."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof, reduce
from proofbook.kernel.algebra.normal import normal
from proofbook.language.build import FALSE, TRUE, conjuncts
from proofbook.language.sorts import INFINITE
from proofbook.language.terms import Term, fresh, lam, make, substitute
from proofbook.search.core.steps import Forward, Tactic, apart, by
from proofbook.search.inequalities.control import Attempt, Control, learn
from proofbook.search.inequalities.limits import add_limit
from proofbook.search.inequalities.relevance import pruned
from proofbook.search.inequalities.shapes import functions_in, plain_comparison, positive, slope_of
from proofbook.search.inequalities.signs import evident

# A longer hypothesis with the variable inside a function is seldom worth the solver's time.
MAX_TANGLE = 12
_STRENGTHS = {"le": ("lt", "le"), "lt": ("lt", "le"), "ge": ("gt", "ge"), "gt": ("gt", "ge")}


def _variants(statement: Term) -> Iterator[Term]:
    comparison = plain_comparison(statement)
    plain = statement if comparison is None else comparison
    for op in _STRENGTHS.get(plain.op, (plain.op,)):
        variant = plain if op == plain.op else make(op, *plain.args)
        if normal(variant) not in (TRUE, FALSE):
            yield variant


def moved(search: Control, steps: Forward, x: Term, value: Term) -> Goal:
    """The goal without x. What the hypotheses say of x is said of `value`, where that can be shown."""
    goal = steps.goal
    for hypothesis in goal.hypotheses:
        if x in hypothesis.free:
            variants = _variants(substitute(hypothesis, {x: value}))
            tangled = hypothesis.size > MAX_TANGLE and any(x in g.free for g in functions_in(hypothesis))
            any(
                learn(steps, goal.show(variant), evident if tangled else search.quick) for variant in variants
            )
    return pruned(Goal(tuple(h for h in steps.goal.hypotheses if x not in h.free), goal.conclusion))


def _inside(goal: Goal, x: Term) -> tuple[Forward, Term]:
    """Take any point of the interval that the conclusion speaks of."""
    steps, y = Forward(goal), fresh(x.name, x.sort, *goal.terms)
    steps.step("fix", (y,))
    if steps.goal.conclusion.op == "implies":
        steps.step("suppose")
    return steps, y


def _continuity(search: Control, x: Term, goal: Goal) -> Proof | None:
    if goal.conclusion == TRUE:
        return Proof("assumption")
    steps, y = _inside(goal, x)
    return steps.finish(apart(moved(search, steps, x, y), search.side))


def _slope(search: Control, x: Term, goal: Goal) -> Attempt | None:
    steps, y = _inside(goal, x)
    inner = moved(search, steps, x, y)
    *smooth, sign = conjuncts(inner.conclusion)
    if not all(search.plausible(inner.show(part)) for part in (*smooth, sign)):
        return None

    def part(wanted: Goal) -> Proof | None:
        return search.compare(wanted) if wanted.conclusion == sign else search.side(wanted)

    return lambda: steps.finish(apart(inner, lambda whole: search.each(whole, part)))


def _value(search: Control, x: Term, anchor: Term, goal: Goal) -> Attempt | None:
    steps = Forward(goal)
    there = goal if anchor.sort == INFINITE else moved(search, steps, x, anchor)
    there = Goal(tuple(h for h in there.hypotheses if x not in h.free), goal.conclusion)
    return (lambda: steps.finish(apart(there, search.prove))) if search.plausible(there) else None


def _given(attempt: Attempt) -> Tactic:
    return lambda _: attempt()


def is_singular(search: Control, goal: Goal, f: Term, x: Term, anchor: Term) -> bool:
    """Whether f has no value at the anchor, so that its limit must stand in."""
    return anchor.sort == INFINITE or not search.samples(goal.hypotheses).is_defined(
        substitute(f, {x: anchor})
    )


def descent(search: Control, goal: Goal, x: Term, anchor: Term, side: int) -> Attempt | None:
    """For f >= 0 or f > 0, where f rises from the anchor to x. That is above it (`side` 1) or below (-1).

    None if the samples show that this is of no use.
    """
    f = goal.conclusion.args[0]
    singular = is_singular(search, goal, f, x, anchor)
    ends = (anchor, x)[::side]
    closed = (not singular, True)[::side]
    function = lam(x, f if side > 0 else -f)
    steps, known = Forward(goal), []
    if singular:
        limit = reduce(goal, "monotone", function, ends, closed, ends, False, slope_of(function))[
            1
        ].conclusion
        found = add_limit(search, steps, goal, make("limit", *limit.args))
        if found is None:
            return None
        known, value = [found], side * found.args[1]
    else:
        value = substitute(f, {x: anchor})
    wants_strict = goal.conclusion.op == "gt"
    strict = wants_strict and 0 in search.samples(goal.hypotheses).signs(value)
    start = positive(value, wants_strict and not strict)
    parameters = (function, ends, closed, ends, strict, slope_of(function))
    *_, inside, risen = reduce(goal, "monotone", *parameters)
    at_anchor = _value(search, x, anchor, goal.show(start))
    slope = at_anchor and _slope(search, x, inside)
    if at_anchor is None or slope is None:
        return None
    apartness = [ends[0] < ends[1]] if strict and not singular else []

    def narrowed(tactic: Tactic) -> Tactic:
        return lambda part: apart(goal.show(part.conclusion), tactic)

    def finish(last: Goal) -> Proof | None:
        rest = Forward(last)
        if all(learn(rest, goal.show(part), search.quick) for part in apartness) and learn(
            rest, goal.show(start), _given(at_anchor)
        ):
            return search.close(rest, *risen.hypotheses[len(goal.hypotheses) :], start, *apartness, *known)
        return None

    tactics = (
        narrowed(search.side),
        lambda _: Proof("assumption"),
        narrowed(partial(_continuity, search, x)),
        narrowed(_given(slope)),
        finish,
    )
    return lambda: steps.finish(by(steps.goal, "monotone", parameters, *tactics))


def from_both_ends(search: Control, goal: Goal, x: Term, ends: tuple[Term, Term]) -> Proof | None:
    """For f >= 0 or f > 0, where f is concave between two bounds on x."""
    f = goal.conclusion.args[0]
    values = [substitute(f, {x: end}) for end in ends]
    wants_strict = goal.conclusion.op == "gt"
    strict = wants_strict and any(0 in search.samples(goal.hypotheses).signs(value) for value in values)
    starts = [positive(value, wants_strict and not strict) for value in values]
    parameters = (lam(x, f), ends, x, strict, slope_of(slope_of(lam(x, f))))
    *_, inside, bounded = reduce(goal, "concave", *parameters)
    at_ends = [_value(search, x, end, goal.show(start)) for end, start in zip(ends, starts, strict=True)]
    bend = _slope(search, x, inside) if all(at_ends) else None
    if bend is None:
        return None

    def finish(last: Goal) -> Proof | None:
        rest = Forward(last)
        for start, attempt in zip(starts, at_ends, strict=True):
            if attempt is None or not learn(rest, goal.show(start), _given(attempt)):
                return None
        return search.close(rest, bounded.hypotheses[-1], *starts)

    return by(goal, "concave", parameters, search.side, partial(_continuity, search, x), _given(bend), finish)
