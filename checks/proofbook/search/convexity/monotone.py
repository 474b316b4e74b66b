"""Compares the values of a monotone function by comparing its arguments, where those are hard to compare."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language import vocabulary
from proofbook.language.meaning import holds, unfold
from proofbook.language.terms import Term, call, fresh, lam, open_lam
from proofbook.search.convexity.shapes import (
    UnknownFunction,
    applies_a_function,
    curvature,
    direction,
    unknowns_of,
)
from proofbook.search.core.forms import facing, leanings, linear_parts, surface
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, apart, detach, need
from proofbook.search.core.tactics import ORDER, Cost, Search, tactic

_COMPARING = "comparing arguments"


def compare(
    prover: Search, forward: Forward, unknown: UnknownFunction, centre: Term, points: list[Term]
) -> None:
    """Bound the function by its value at `centre`, at each point where the conclusion could use that."""
    rises, f = direction(forward, unknown), unknown.curried()
    definition = holds((vocabulary.increasing if rises > 0 else vocabulary.decreasing)(f))

    def without_it(goal: Goal) -> Proof | None:
        others = tuple(h for h in goal.hypotheses if unknown.variable not in h.free)
        return apart(
            goal if unknown.variable in goal.conclusion.free else Goal(others, goal.conclusion), prover.guess
        )

    for point in points:
        lean = unknown.lean(forward.goal.conclusion, point)
        low, high = (point, centre) if rises * lean < 0 else (centre, point)
        if (
            lean
            and lean != unknown.lean(forward.goal.conclusion, centre)
            and forward.have(low <= high, without_it)
        ):
            forward.step("specialise", (definition, low))
            forward.step("specialise", (call(definition.args[0], low), high))
            detach(forward, call(call(definition.args[0], low).args[0], high))


def middle(forward: Forward, unknown: UnknownFunction) -> Term | None:
    """Where the conclusion's weighted values of a monotone convex function have their centre of mass."""
    wanted, sign = facing(forward.goal.conclusion), curvature(forward, unknown)
    if wanted.op not in ORDER or not sign or not direction(forward, unknown):
        return None
    parts = linear_parts(wanted.args[sign > 0], unknown.is_value, b.ONE)
    if len(parts) < 2:
        return None
    moment = b.total([weight * value.args[-1] for weight, value in parts])
    mass = normal(b.total([weight for weight, _ in parts]))
    return moment if mass == b.ONE else moment / mass


def _at_the_extreme(prover: Search, forward: Forward, unknown: UnknownFunction, maximum: Term) -> None:
    """A maximum of values is at least the value at the extreme argument."""
    low, high = need(vocabulary.range_of(maximum))
    i, body = open_lam(maximum.args[1], *forward.goal.terms)
    for value in [term for term in surface(body) if i in term.free and unknown.is_value(term)][:1]:
        argument = value.args[-1]
        way = direction(forward, unknown) * unknown.lean(b.ZERO <= body, argument)
        key = lam(i, argument if way > 0 else -argument)
        attained = add_fact(forward, "finite_maximum", f=key, a=low, b=high)
        need(prover.discharge(forward, attained))
        j = fresh("j", s.INT, *forward.goal.terms)
        forward.step("obtain", (attained.args[1], j))
        need(prover.use(forward, "sup_is_upper_bound", p=maximum.args[0], f=maximum.args[1], y=j))
        extreme = unfold(vocabulary.extremum("max", key, low, high))
        centre = call(lam(i, argument), j)
        for point in unknown.points(Goal((), forward.goal.conclusion)):
            forward.have((point if way > 0 else -point) <= extreme, prover.guess)
            compare(prover, forward, unknown, centre, [point])


def _at_the_mean(
    prover: Search, forward: Forward, unknown: UnknownFunction, mean: Term, points: list[Term]
) -> None:
    """Jensen's inequality brings in the value at the mean, which the other values are then compared with."""
    law, function = mean.args
    x, body = open_lam(function, *forward.goal.terms)
    if unknown.is_value(body) and (sign := curvature(forward, unknown)):
        name, argument = "jensen_convex" if sign > 0 else "jensen_concave", lam(x, body.args[-1])
        need(prover.use(forward, name, Pr=law, X=argument, f=unknown.curried()))
        compare(prover, forward, unknown, mean.with_args([law, argument]), points)


@tactic(ORDER, Cost.DECISIVE, when=applies_a_function)
def by_monotone_functions(prover: Search, goal: Goal) -> Proof | None:
    """Each value that the conclusion needs small against each that it needs large, a maximum or a mean."""
    forward, wanted = Forward(goal), goal.conclusion
    for unknown in unknowns_of(goal):
        if prover.is_within((_COMPARING, unknown)) or not direction(forward, unknown):
            continue
        points = unknown.points(Goal((), wanted))
        with prover.within((_COMPARING, unknown)):
            # Several values of a convex function are compared through their centre of mass instead.
            for centre in [] if middle(forward, unknown) else points:
                if unknown.lean(wanted, centre) > 0:
                    compare(prover, forward, unknown, centre, points)
            for term in surface(wanted):
                if term.op == "sup" and vocabulary.range_of(term) and leanings(wanted).get(normal(term)) == 1:
                    _at_the_extreme(prover, forward, unknown, term)
                elif term.op == "expect":
                    _at_the_mean(prover, forward, unknown, term, points)
    return None if forward.goal == goal else forward.finish(prover.briefly(forward.goal))
