"""Puts a line under a convex function at each point that matters, and leaves the rest to arithmetic.

Values at finitely many points belong to some convex function just when such lines exist, so nothing is
lost. The slope is the gradient where that is written. For a function of a number it may be any subgradient.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, lam, make, open_lam, replace
from proofbook.language.vocabulary import inner, range_of
from proofbook.search.convexity.monotone import compare, middle
from proofbook.search.convexity.shapes import (
    UnknownFunction,
    applies_a_function,
    constants,
    curvature,
    is_differentiable,
    unknowns,
    unknowns_of,
)
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import leanings, linear_parts, notable, surface
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, apart, by, need
from proofbook.search.core.tactics import COMPARISONS, ORDER, Cost, Search, tactic
from proofbook.search.logic.congruence import put_in

_DRAWING, _CHORD = "drawing tangents", "drawing a chord"
_GENERAL = ("forall", "exists", "implies")


def _for_all_points(
    prover: Search, forward: Forward, bound: Term, y: Term, name: str, **values: Term
) -> Term:
    """Add that a lemma's `bound` holds at every y."""

    def at_one_point(goal: Goal) -> Proof | None:
        branch = Forward(goal)
        return branch.conclude(prover.use(branch, name, **values, y=y))

    need(forward.have(b.ForAll(y, bound), lambda goal: by(goal, "fix", (y,), at_one_point)))
    return b.ForAll(y, bound)


def _with_the_gradient(
    prover: Search, forward: Forward, unknown: UnknownFunction, base: Term
) -> Iterator[Term]:
    """The universal bounds that the gradient at `base` gives, each added as a hypothesis."""
    f, slope = unknown.curried(), unknown.curried(unknown.gradient)
    y = fresh("y", unknown.domain, *forward.goal.terms)
    line, square = f(base) + inner(slope(base), y - base), inner(y - base, y - base)
    values = {"∇f": slope, "f": f, "x": base}
    if sign := curvature(forward, unknown):
        name, bound = ("convex_tangent", f(y) >= line) if sign > 0 else ("concave_tangent", f(y) <= line)
        yield _for_all_points(prover, forward, bound, y, unknown.lemma(name), **values)
    for kind, c in list(constants(forward, unknown)):
        if kind == "smooth":
            bound, name, values_too = f(y) <= line + c / 2 * square, "descent_lemma", {"L": c}
        else:
            bound, name, values_too = f(y) >= line + c / 2 * square, "strongly_convex_tangent", {"mu": c}
        yield _for_all_points(prover, forward, bound, y, unknown.lemma(name), **values, **values_too)


def _with_a_subgradient(
    prover: Search, forward: Forward, unknown: UnknownFunction, base: Term
) -> Iterator[Term]:
    sign = curvature(forward, unknown) if unknown.domain == s.REAL else 0
    if sign < 0:
        need(prover.use(forward, "concave_negated", f=unknown.curried()))
    if sign:
        statement = add_fact(forward, "subgradient", f=unknown.curried(sign=sign), u=base)
        need(prover.discharge(forward, statement))
        slope = fresh("slope", s.REAL, *forward.goal.terms)
        forward.step("obtain", (statement.args[1], slope))
        yield call(statement.args[1].args[0], slope)


def _compare_inside(
    prover: Search, forward: Forward, unknown: UnknownFunction, bound: Term, binder: Term
) -> None:
    """Compare a sum or a mean of the function with that of its bound."""
    function = next(arg for arg in binder.args if arg.op == "lam")
    i, body = open_lam(function, *forward.goal.terms)
    lines, way = {}, 0
    for value in [term for term in surface(body) if i in term.free and unknown.is_value(term)]:
        instance = call(bound.args[0], value.args[-1])
        left, right = instance.args
        lines[value] = right if left == value else -right
        is_above = (instance.op == "ge") == (left == value)
        way = unknown.lean(b.ZERO <= body, value.args[-1]) * (1 if is_above else -1)
    # A lower bound on what the conclusion needs small is of no use.
    if way and way * leanings(forward.goal.conclusion).get(normal(binder), 0) >= 0:
        other = binder.with_args(lam(i, replace(body, lines)) if x is function else x for x in binder.args)
        forward.have(other <= binder if way > 0 else binder <= other, prover.guess)


def _binders(goal: Goal) -> list[Term]:
    parts = surface(goal.conclusion, *goal.hypotheses)
    return [term for term in parts if term.op in ("sum", "expect") and s.is_number(term.sort)]


def _averaged(prover: Search, forward: Forward, unknown: UnknownFunction, bound: Term, base: Term) -> None:
    """Jensen's inequality at an average, where only a hypothesis or a maximum speaks of the values."""
    for factor, total in linear_parts(base, lambda term: term.op == "sum", b.ONE)[:1]:
        i, body = open_lam(total.args[0], *forward.goal.terms)
        general = [h.args[0] for h in forward.goal.hypotheses if h.op == "forall" and h.args[0].data == s.INT]
        general += [t.args[1] for t in surface(forward.goal.conclusion) if t.op == "sup" and range_of(t)]
        for value in [t for h in general for t in surface(h(i)) if i in t.free and unknown.is_value(t)][:1]:
            values = total.with_args([lam(i, replace(body, {value.args[-1]: value})), *total.args[1:]])
            _compare_inside(prover, forward, unknown, bound, values)
            sides = unknown.curried()(base), factor * values
            if forward.have(make("le" if curvature(forward, unknown) > 0 else "ge", *sides), prover.briefly):
                forward.have(replace(forward.goal.conclusion, {sides[0]: sides[1]}), prover.guess)


def _draw(prover: Search, forward: Forward, unknown: UnknownFunction, everywhere: bool) -> None:
    goal = forward.goal
    stated = tuple(h for h in goal.hypotheses if everywhere or h not in prover.instances)
    points = unknown.points(Goal(stated, goal.conclusion))
    centres = list(filter(None, [middle(forward, unknown)]))
    for centre in centres:
        compare(prover, forward, unknown, centre, points)
    is_centred = bool(centres) and forward.goal != goal and not everywhere
    written = set(subterms(*goal.terms))
    for base in centres if is_centred else [*centres, *points]:
        if unknown.curried(unknown.gradient)(base) in written and is_differentiable(forward, unknown):
            bounds = list(_with_the_gradient(prover, forward, unknown, base))
        elif (
            base in centres
            or everywhere
            or curvature(forward, unknown) * unknown.lean(goal.conclusion, base) < 0
        ):
            bounds = list(_with_a_subgradient(prover, forward, unknown, base))
        else:
            continue
        for bound in bounds:
            for point in points:
                if point != base:
                    forward.step("specialise", (bound, point))
            for binder in _binders(goal):
                _compare_inside(prover, forward, unknown, bound, binder)
            _averaged(prover, forward, unknown, bound, base)
    for point in [point for point in points if is_centred and notable(point)]:
        # All that matters of the argument has been said, and its form would only slow arithmetic down.
        forward.step("abbreviate", (name := fresh("argument", s.REAL, *forward.goal.terms), point))
        forward.step("keep", (tuple(h for h in forward.goal.hypotheses if h != b.Eq(name, point)),))


def _by_lines(prover: Search, goal: Goal, everywhere: bool) -> Proof | None:
    forward = Forward(goal)
    for unknown in unknowns_of(goal):
        if not prover.is_within((_DRAWING, unknown)):
            with prover.within((_DRAWING, unknown)):
                _draw(prover, forward, unknown, everywhere)
    added = [h for h in forward.goal.hypotheses if h not in goal.hypotheses and h.op not in _GENERAL]
    # Lines at single points say nothing of a sum or a mean. Another tactic goes inside it first.
    shaped = set(unknowns_of(goal))
    inside = [binder for binder in _binders(Goal((), goal.conclusion)) if shaped & set(unknowns(binder))]
    if not added or (inside and set(inside).isdisjoint(surface(*added))):
        return None
    for equation in goal.hypotheses:
        if equation.op == "eq" and equation.args[0].op == "apply" and s.is_array(equation.args[0].sort):
            put_in(forward, *equation.args)
    plain = Goal(tuple(h for h in forward.goal.hypotheses if h.op not in _GENERAL), goal.conclusion)
    with prover.within(_DRAWING):
        proof = apart(plain, partial(prover.scalar, work=Allowance.FIRST_TRY))
        return forward.finish(proof or prover.prove(forward.goal))


@tactic([*COMPARISONS, "or", "not", "false"], Cost.DECISIVE, when=applies_a_function, routine=False)
def by_tangents(prover: Search, goal: Goal) -> Proof | None:
    """Lines at the points where the function should be small, and then at all of them."""
    if prover.is_within(_DRAWING):
        return None
    ways = [partial(_by_lines, prover, goal, everywhere) for everywhere in (False, True)]
    return prover.first(ways, Allowance.TACTIC)


def _by_a_chord(
    prover: Search, goal: Goal, unknown: UnknownFunction, binder: Term, low: Term, high: Term
) -> Proof | None:
    forward, f = Forward(goal), unknown.curried()
    need(forward.have(b.Ne(low, high), prover.evident))
    y = fresh("y", s.REAL, *goal.terms)
    chord = ((high - y) * f(low) + (y - low) * f(high)) / (high - low)
    bound = b.ForAll(y, f(y) <= chord if curvature(forward, unknown) > 0 else f(y) >= chord)
    before = forward.goal
    _compare_inside(prover, forward, unknown, bound, binder)
    return None if forward.goal == before else forward.finish(prover.prove(forward.goal))


@tactic(ORDER, Cost.DECISIVE, when=applies_a_function, routine=False)
def by_a_chord(prover: Search, goal: Goal) -> Proof | None:
    """A mean or a sum of a convex function of bounded terms is at most that of its chord."""
    ways = []
    for unknown in [] if prover.is_within(_CHORD) else unknowns_of(goal):
        sign, ends = curvature(Forward(goal), unknown), unknown.points(Goal((), goal.conclusion))
        for binder in _binders(Goal((), goal.conclusion)):
            is_bounded = sign * leanings(goal.conclusion).get(normal(binder), 0) < 0
            if is_bounded and unknown in unknowns(binder) and unknown.domain == s.REAL and len(ends) == 2:
                ways.append(partial(_by_a_chord, prover, goal, unknown, binder, *ends))
    with prover.within(_CHORD):
        return prover.first(ways, Allowance.TACTIC)
