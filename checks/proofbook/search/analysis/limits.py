"""Limits, derivatives, and what holds near a point."""

from __future__ import annotations

from functools import partial

from proofbook.kernel import Goal, Proof, reduce
from proofbook.kernel.analysis.asymptotics import answer
from proofbook.kernel.facts.integrals import derivative_as_limit, near_a_point, near_infinity
from proofbook.language.build import ONE, OO, TRUE, And, Eq, ForAll, Iff, Implies, Not, conjuncts, ordered
from proofbook.language.sorts import REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, lam, make, open_lam
from proofbook.search.analysis import operations_in
from proofbook.search.analysis.ranged import value_in
from proofbook.search.analysis.work import ORDERS, Work, new_variable
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import by
from proofbook.search.inequalities.shapes import slope_of

# The order that asks the kernel for Gruntz's algorithm.
GRUNTZ = 0


def _is_exponential(term: Term) -> bool:
    return term.op in ("exp", "log", "sinh", "cosh", "tanh") or (
        term.op == "pow" and term.args[1].op != "num"
    )


def expand(work: Work, question: Term) -> Term:
    """What an asymptotic expansion says of a limit, a series or a neighbourhood."""
    is_tower = question.op in ("limit", "near") and any(
        map(_is_exponential, subterms(question, closed=False))
    )
    orders = (*ORDERS[:2], GRUNTZ, *ORDERS[2:]) if is_tower else ORDERS
    found, order, used = work.expanding(lambda laws, order: answer(laws, question, order), orders)
    work.step("asymptotic_expansion", (question, order, tuple(used), found), *used.values())
    if found.op == "and" and found.args[0].op == "iff":
        exists, sides_agree = found.args[0].args
        if work.known(Not(sides_agree)):
            work.show(Not(sides_agree))
            return Not(exists)
        work.show(sides_agree)
        return And(exists, found.args[1].args[1])
    return found


def limit_at_infinity(work: Work, f: Term) -> Term:
    return value_in(work.attempt(expand, make("limit", f, OO)))


def differentiate(work: Work, question: Term) -> Term:
    term = make("derivative", *question.args)
    value = call(slope_of(term.args[0]), term.args[1])
    conditions, rest = reduce(Goal((), TRUE), "differentiate", term, value)
    if smooth := work.search.side(work.goal.show(conditions.conclusion)):
        work.step("differentiate", (term, value), smooth)
        return And(*rest.hypotheses)
    definition = add_fact(work, derivative_as_limit.name, f=term.args[0], a=term.args[1])
    found, exists = expand(work, definition.args[1].args[1]), make("differentiable", *term.args)
    return Not(exists) if found.op == "not" else And(exists, Eq(term, value_in(found)))


def _same_near(work: Work, goal: Goal) -> Proof | None:
    def leaf(sheet: Work) -> Proof | None:
        sheet.show(And(*filter(operations_in, conjuncts(sheet.goal.conclusion.args[0]))), work.search.prove)
        return sheet.linearly(sheet.goal)

    return work.search.apart(goal, partial(work.search.run, leaf))


def nearby(work: Work) -> Proof | None:
    """That the conclusion's statement holds near its point."""
    goal, search = work.goal, work.search
    holds, point = goal.conclusion.args
    if found := by(goal, "neighbourhood", (), search.side):
        return found

    def within(sheet: Work, c: Term) -> Term:
        values = {} if point == OO else {"a": point}
        sheet.use(near_infinity if point == OO else near_a_point, search.prove, holds=holds, c=c, **values)
        return goal.conclusion

    x, body = open_lam(holds, *goal.terms)
    others = And(*[part for part in conjuncts(body) if not operations_in(part)])
    if others not in (TRUE, body) and work.have(ForAll(x, Iff(body, others)), partial(_same_near, work)):
        # What an expansion cannot see, such as that an integral converges, may hold everywhere.
        plain = make("near", lam(x, others), point)
        work.step("congruence", (goal.conclusion, plain))
        work.show(plain, search.prove)
        return work.linearly(work.goal)
    if not work.achieves(expand, goal.conclusion):
        work.first(partial(within, c=c) for c in ([ONE] if point == OO else [ONE, abs(point) / 2]))
    return by(work.goal, "assumption")


def falls(work: Work, f: Term, low: Term, high: Term) -> None:
    """Add that a function does not rise between two limits, from the sign of its derivative."""
    x = new_variable(REAL, f, *work.goal.terms)
    y = new_variable(REAL, x, f, *work.goal.terms)
    opposite = f.with_args([-f.args[0]])
    parameters = (opposite, (low, high), (True, True), (x, y), False, slope_of(opposite))
    search = work.search

    def by_slope(goal: Goal) -> Proof | None:
        return by(goal, "monotone", parameters, *[search.termwise] * 4, work.linearly)

    def opened(goal: Goal) -> Proof | None:
        if goal.conclusion.op == "implies":
            return by(goal, "suppose", (), by_slope)
        return by(goal, "fix", (y if x in goal.conclusion.free else x,), opened)

    pairs = And(low <= x, x <= y, ordered(y, high))
    work.show(ForAll(x, ForAll(y, Implies(pairs, call(f, y) <= call(f, x)))), opened)
