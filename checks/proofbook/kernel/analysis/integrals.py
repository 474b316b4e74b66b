"""Improper Riemann integrals: antiderivatives, substitution, convergence, and singular points.

Each rule is a function from side conditions to what must still be shown and what then follows, so that
search can run it first to learn which side conditions it asks for.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from proofbook.kernel.algebra.simplifier import Simplifier, granted
from proofbook.kernel.analysis.asymptotics import Approach
from proofbook.kernel.analysis.calculus import continuous, derivative, smooth
from proofbook.kernel.logic.goals import Goal, Refusal, Rule, require
from proofbook.language import build as b
from proofbook.language.build import TRUE, And, Eq, ForAll, Iff, Implies, Ne, Not, Or, between, ordered
from proofbook.language.sorts import INFINITE, REAL
from proofbook.language.terms import Term, call, fresh, lam, make, open_lam

# What is left to prove, and what follows from it.
Inference = tuple[Term, Term]


def inside(laws: Simplifier, x: Term, low: Term, high: Term) -> Term:
    """That x is strictly between two limits, which may be in either order."""
    backwards = b.FALSE if laws.known(ordered(low, high)) else between(x, high, low, strict=True)
    return Or(between(x, low, high, strict=True), backwards)


def _is_continuous_at(laws: Simplifier, f: Term, point: Term) -> bool:
    x, body = open_lam(f)
    return point.sort != INFINITE and laws.known(call(lam(x, continuous(body, x)), point))


def _end_values(
    laws: Simplifier, order: int, f: Term, low: Term, high: Term
) -> tuple[list[Term | None], bool]:
    """The limits of `f` from within (None if infinite), and whether they rely on low < high."""
    direct = [_is_continuous_at(laws, f, end) for end in (low, high)]
    ends = zip(direct, (low, high), (1, -1), strict=True)
    values = [
        call(f, end) if there else Approach(laws, order, f, end, side).limit() for there, end, side in ends
    ]
    return values, not all(direct)


def _throughout(laws: Simplifier, x: Term, low: Term, high: Term, in_order: bool, statement: Term) -> Term:
    each = ForAll(x, Implies(inside(laws, x, low, high), statement))
    return And(ordered(low, high, strict=True) if in_order else TRUE, each)


def _parts(integral: Term, *functions: Term) -> tuple[Term, ...]:
    require(integral.op == "integral", "the term is not an integral")
    require(
        all(f.op == "lam" and f.data == REAL for f in functions), "a function of a real variable is needed"
    )
    return (fresh("x", REAL, integral, *functions), *integral.args)


def by_antiderivative(laws: Simplifier, order: int, integral: Term, primitive: Term) -> Inference:
    """The fundamental theorem of calculus, for a continuous integrand, with limits at improper ends."""
    x, f, low, high = _parts(integral, primitive)
    (first, last), in_order = _end_values(laws, order, primitive, low, high)
    body, integrand, converges = call(primitive, x), call(f, x), make("integral_converges", *integral.args)
    fits = And(smooth(body, x), continuous(integrand, x), Eq(derivative(body, x), integrand))
    follows = Not(converges) if first is None or last is None else And(converges, Eq(integral, last - first))
    return _throughout(laws, x, low, high, in_order, fits), follows


def by_substitution(
    laws: Simplifier, order: int, integral: Term, g: Term, direction: int, c: Term, d: Term
) -> Inference:
    """Change the variable of an integral by a smooth, strictly monotone function."""
    # x = g(u) rises (`direction` 1) or falls (-1) through the integral's range as u goes from c to d.
    require(direction in (1, -1), "a substitution rises or falls")
    _, f, low, high = _parts(integral, g)
    u = fresh("u", REAL, integral, g, c, d)
    values, _ = _end_values(laws, order, g, c, d)
    meets = []
    for value, end, infinity in zip(values[::direction], (low, high), (b.MINUS_OO, b.OO), strict=True):
        require((value is None) == (end == infinity), "the substitution does not reach an end of the range")
        meets.append(TRUE if value is None else Eq(value, end))
    rate = direction * derivative(call(g, u), u)
    monotone = And(smooth(call(g, u), u), continuous(rate, u), rate > 0)
    new = b.Integral(call(f, call(g, u)) * rate, u, c, d)
    alike = Iff(make("integral_converges", *integral.args), make("integral_converges", *new.args))
    return And(*meets, _throughout(laws, u, c, d, True, monotone)), And(alike, Eq(integral, new))


def by_continuity(laws: Simplifier, order: int, integral: Term) -> Inference:
    """An integral converges if its integrand is continuous inside the range and small enough at the ends."""
    x, f, low, high = _parts(integral)
    improper = [(end, side) for end, side in ((low, 1), (high, -1)) if not _is_continuous_at(laws, f, end)]
    require(all(Approach(laws, order, f, *end).is_summable() for end in improper), "it diverges at an end")
    within = _throughout(laws, x, low, high, bool(improper), continuous(call(f, x), x))
    return within, make("integral_converges", *integral.args)


def by_singularity(laws: Simplifier, order: int, question: Term, point: Term, side: int) -> Inference:
    """An integral does not exist if, beside a point of its range, the integrand is too large or undefined."""
    f, *ends = question.args
    approach = Approach(laws, order, f, point, side)
    if question.op == "nearly_all":
        require(approach.truth(approach.body) is False, "the statement may hold beside the point")
    elif question.op != "integral_converges" or approach.is_summable():
        raise Refusal("the integral does not diverge at the point")
    if point.sort == INFINITE:
        require(ends.count(point) == 1, "the range does not reach the point")
        return TRUE, Not(question)
    reaches = [And(ordered(p, point, side < 0), ordered(point, q, side > 0)) for p, q in (ends, ends[::-1])]
    return Or(*reaches), Not(question)


def _rule(name: str, method: Callable[..., Inference]) -> Rule:
    """Its parameters are those of the method after the simplifier, the side conditions, and the inference."""

    def rule(goal: Goal, *parameters: Any) -> list[Goal]:
        *arguments, conditions, (needed, follows) = parameters
        laws = granted(conditions)
        agrees = map(laws.same, method(laws, *arguments), (needed, follows))
        require(all(agrees), "the rule asks for something else, or shows something else")
        return [*map(goal.show, (*conditions, needed)), goal.assume(follows)]

    rule.__name__, rule.__doc__ = name, method.__doc__
    return rule


antiderivative = _rule("antiderivative", by_antiderivative)
substitution = _rule("substitution", by_substitution)
continuous_integrand = _rule("continuous_integrand", by_continuity)
singularity = _rule("singularity", by_singularity)


def except_at(goal: Goal, points: tuple[Term, ...], conditions: tuple[Term, ...]) -> list[Goal]:
    """To prove a statement at all but finitely many points of a range, list the exceptions."""
    require(goal.conclusion.op == "nearly_all", "the conclusion is not about nearly all points")
    p, low, high = goal.conclusion.args
    x = fresh("x", REAL, goal.conclusion, *points)
    others = And(inside(granted(conditions), x, low, high), *[Ne(x, c) for c in points])
    return [*map(goal.show, (*conditions, ForAll(x, Implies(others, call(p, x)))))]
