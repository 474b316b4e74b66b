"""Proves a relation between means, sums, products and suprema by going inside them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.probability import discrete
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.signature import RELATIONS
from proofbook.language.terms import Term, call, fresh, lam, make, replace, subterms
from proofbook.search.core.matching import is_known, surface
from proofbook.search.core.steps import Forward, by
from proofbook.search.probability import context, equations, means
from proofbook.search.probability.exploring import by_computing, by_exploring
from proofbook.search.probability.forms import (
    BINDERS,
    FIRST_TRY,
    GLANCE,
    TRY,
    linear_parts,
    range_of,
    sides_of,
)

if TYPE_CHECKING:
    from proofbook.search.probability.engine import Engine


def prove(engine: Engine, goal: Goal) -> Proof | None:
    wanted = goal.conclusion
    if wanted.op == "eq" and s.is_array(wanted.args[0].sort) and normal(wanted).op == "eq":
        return engine.scalar(goal, GLANCE) or _by_extensionality(engine, goal)
    forward = Forward(goal)
    _learn_about_atoms(engine, forward)
    goal = forward.goal
    inside = list(surface(normal(wanted)))
    if not any(t.op in BINDERS or (t.op == "indicator" and not context.is_plain(t)) for t in inside):
        if (
            engine.guessing
            or wanted.op not in RELATIONS
            or all(t.op != "expect" for t in surface(*goal.hypotheses))
        ):
            return forward.finish(engine.scalar(goal))
        if proof := engine.scalar(goal, engine.budget.left // 2):
            return forward.finish(proof)
        return forward.finish(
            engine.attempt(partial(by_exploring, engine, goal), 2 * TRY) or engine.scalar(goal)
        )
    # An equation between means under different laws, or a mean and its value, is seldom true point by point.
    alike = len({range_of(t) for t in surface(wanted) if t.op in BINDERS}) == 1
    two_sided = wanted.op == "eq" and all(any(t.op in BINDERS for t in surface(side)) for side in wanted.args)
    inwards = [(_pointwise, TRY), (by_computing, 2 * TRY)]
    tactics: list[tuple[Callable[[Engine, Goal], Proof | None], int]] = [
        (_at_once, FIRST_TRY),
        (_by_both_signs, 2 * TRY),
        (_by_events, TRY),
        (_by_supremum, TRY),
        *(inwards if wanted.op != "eq" or (alike and two_sided) else reversed(inwards)),
        (by_exploring, 2 * TRY),
    ]
    for tactic, work in tactics:
        if proof := engine.attempt(partial(tactic, engine, goal), work):
            return forward.finish(proof)
    # Once more without a cap, so that a hard scalar core gets the whole budget, and a failure is reported.
    if not engine.guessing and (proof := _pointwise(engine, goal)):
        return forward.finish(proof)
    return forward.finish(engine.scalar(goal))


def _at_once(engine: Engine, goal: Goal) -> Proof | None:
    # Events are compared by logic, and means that nothing is known of by going inside them.
    if any(t.op == "indicator" and not context.is_plain(t) for t in surface(goal.conclusion)):
        return engine.glance(goal)
    return engine.scalar(goal, FIRST_TRY)


def _by_extensionality(engine: Engine, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    left, right = goal.conclusion.args
    if left.sort.kind == "vector":
        proved = engine.use(forward, "equal_vectors", u=left, v=right)
    else:
        proved = engine.use(forward, "equal_matrices", M=left, N=right)
    return forward.finish(by(forward.goal, "assumption")) if proved else None


def _learn_about_atoms(engine: Engine, forward: Forward) -> None:
    """Add what is cheap and often needed: signs, members of suprema, and equations between arrays."""
    wanted = forward.goal.conclusion
    for term in surface(wanted, normal(wanted)):
        if term.op == "dot" and term.args[0] == term.args[1] and normal(term).op != "num":
            engine.use(forward, "norm_nonnegative", u=term.args[0])
        if term.op == "density" and discrete.outcomes(term.args[1]):
            engine.use(forward, "density_at_atom", Q=term.args[0], D=term.args[1], y=term.args[2])
        if term.op == "sup" and term.args[1].args[0].op == "num" and normal(term.args[0]).args[0] == b.TRUE:
            engine.use(forward, "sup_is_least", p=term.args[0], f=term.args[1], c=term.args[1].args[0])
        if term.op == "sup" and is_known(forward.goal, make("has_sup", *term.args)):
            members = [t for t in subterms(wanted) if t.sort == term.args[0].data and t.op in ("var", "at")]
            if normal(term.args[0]).args[0] == b.TRUE and s.is_value(term.args[0].data):
                members = members or [Term("zero", (), term.args[0].data)]
            for member in members[:4]:
                if forward.have(call(term.args[0], member), engine.evident):
                    engine.use(forward, "sup_is_upper_bound", p=term.args[0], f=term.args[1], y=member)
    equations.spell_out(forward, wanted)


def _pointwise(engine: Engine, goal: Goal) -> Proof | None:
    """A relation that is linear in means under one law, or in sums over one range, holds if it does
    inside."""
    sides = sides_of(goal.conclusion)
    if sides is None:
        return None
    gap = sides[1] - sides[0]
    members = linear_parts(gap, lambda t: t.op in ("expect", "sum") and s.is_number(t.sort), b.ONE)
    for family in dict.fromkeys(range_of(member) for _, member in sorted(members, key=lambda m: -m[1].size)):
        parts = linear_parts(gap, lambda t, r=family: t.op in BINDERS and range_of(t) == r, b.ONE)  # type: ignore[misc]
        constant = normal(gap - b.total([factor * member for factor, member in parts]))
        lift = _lift_mean if family[0] == "expect" else _lift_sum
        if proof := lift(engine, Forward(goal), constant, parts):
            return proof
    return None


def _lift_mean(
    engine: Engine, forward: Forward, constant: Term, parts: list[tuple[Term, Term]]
) -> Proof | None:
    law, first = parts[0][1].args
    x = fresh(first.hint, first.data, *forward.goal.terms)
    functions = [(factor, mean.args[1]) for factor, mean in parts]
    gap = b.total([*[factor * call(f, x) for factor, f in functions], constant])
    is_equation = forward.goal.conclusion.op == "eq"
    if not forward.have(b.Almost(b.Eq(gap, 0) if is_equation else gap >= 0, x, law), engine.prove):
        return None
    if not all(forward.have(make("integrable", law, f), engine.prove) for _, f in functions):
        return None
    means.combine(forward, law, constant, functions)
    if is_equation:
        means.combine(forward, law, b.ZERO, [])
        engine.use(forward, "mean_of_equals", D=law, f=lam(x, gap), g=lam(x, 0))
    else:
        engine.use(forward, "mean_nonnegative", D=law, f=lam(x, gap))
    return forward.finish(engine.scalar(forward.goal))


def _lift_sum(
    engine: Engine, forward: Forward, constant: Term, parts: list[tuple[Term, Term]]
) -> Proof | None:
    first, low, high = parts[0][1].args
    if low.sort != s.INT or high.sort != s.INT:
        return None
    i = fresh(first.hint, s.INT, *forward.goal.terms)
    share = [] if constant == b.ZERO else [constant / normal(high - low + 1)]
    if share and not forward.have(low <= high, engine.evident):
        return None
    gap = b.total([*[factor * call(member.args[0], i) for factor, member in parts], *share])
    name = "sum_congr" if forward.goal.conclusion.op == "eq" else "sum_mono"
    if not engine.use(forward, name, f=lam(i, 0), g=lam(i, gap), a=low, b=high):
        return None
    return forward.finish(engine.scalar(forward.goal))


def _by_both_signs(engine: Engine, goal: Goal) -> Proof | None:
    """An absolute value is small if the number and its opposite are."""
    sides = sides_of(goal.conclusion)
    if not sides or goal.conclusion.op == "eq" or sides[0].op != "abs":
        return None
    forward, (inside,) = Forward(goal), sides[0].args
    both = b.And(inside <= sides[1], -inside <= sides[1])
    return forward.finish(engine.scalar(forward.goal)) if forward.have(both, engine.prove) else None


def _by_supremum(engine: Engine, goal: Goal) -> Proof | None:
    """A supremum on the smaller side is bounded by bounding each of its members."""
    sides = sides_of(goal.conclusion)
    parts = linear_parts(sides[0] - sides[1], lambda term: term.op == "sup", b.ONE) if sides else []
    if not sides or not parts:
        return None
    forward = Forward(goal)
    if goal.conclusion.op == "eq":
        both = b.And(sides[0] <= sides[1], sides[1] <= sides[0])
        return forward.finish(engine.scalar(forward.goal)) if forward.have(both, engine.prove) else None
    for factor, supremum in parts:
        if forward.have(factor > 0, engine.evident):
            rest = normal(sides[1] - sides[0] + factor * supremum)
            bound = normal(rest / factor)
            if engine.use(forward, "sup_is_least", p=supremum.args[0], f=supremum.args[1], c=bound):
                return forward.finish(engine.scalar(forward.goal))
            return None
    return None


def _by_events(engine: Engine, goal: Goal) -> Proof | None:
    """Split on an event with a quantifier: one whose truth would hurt is assumed, and one that helps,
    proved."""
    sides = sides_of(goal.conclusion)
    parts = linear_parts(sides[1] - sides[0], lambda term: term.op == "indicator", b.ONE) if sides else []
    if all(context.is_plain(event) for _, event in parts):
        return None

    def urgency(part: tuple[Term, Term]) -> tuple[bool, bool]:
        # Of the events that help, prove the one with a quantifier: to deny it would hide its witness.
        may_help = normal(part[0]).op != "num" or normal(part[0]).data > 0
        return may_help, context.is_plain(part[1]) == may_help

    factor, event = min(parts, key=urgency)
    statement, forward = event.args[0], Forward(goal)
    if_true, if_false = (replace(goal.conclusion, {event: value}) for value in (b.ONE, b.ZERO))
    if normal(factor).op == "num" and normal(factor).data > 0:
        others = b.And(*[b.Not(other.args[0]) for _, other in parts if other != event])
        cases = b.And(if_true, b.Implies(b.And(b.Not(if_false), others), statement))
    else:
        cases = b.And(b.Implies(statement, if_true), b.Implies(b.Not(statement), if_false))
    return forward.finish(engine.scalar(forward.goal)) if forward.have(cases, engine.prove) else None
