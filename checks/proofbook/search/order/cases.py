"""Comparisons that fall into cases: by the sign inside an absolute value, by an event, or by a value."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.terms import Term, replace
from proofbook.search.core.forms import BINDERS, is_plain, linear_parts, notable, shows, sides_of
from proofbook.search.core.steps import Forward, need
from proofbook.search.core.tactics import COMPARISONS, WEAK, Cost, Search, tactic


def _bounds_a_size(goal: Goal) -> bool:
    sides = sides_of(goal.conclusion)
    return sides is not None and sides[0].op == "abs" and shows(*BINDERS)(goal)


def _is_of_a_mean(goal: Goal) -> bool:
    return _bounds_a_size(goal) and need(sides_of(goal.conclusion))[0].args[0].op == "expect"


@tactic(("le", "ge"), Cost.DECISIVE, when=_is_of_a_mean)
@tactic(("le", "ge"), Cost.STRUCTURAL, when=lambda goal: _bounds_a_size(goal) and not _is_of_a_mean(goal))
def by_both_signs(prover: Search, goal: Goal) -> Proof | None:
    """An absolute value is small if the number and its opposite are."""
    sides = need(sides_of(goal.conclusion))
    forward, (inside,) = Forward(goal), sides[0].args
    both = b.And(inside <= sides[1], -inside <= sides[1])
    return forward.finish(prover.scalar(forward.goal)) if forward.have(both, prover.prove) else None


@tactic(WEAK, Cost.STRUCTURAL, when=shows("indicator"))
def by_events(prover: Search, goal: Goal) -> Proof | None:
    """Split on an event with a quantifier: one whose truth would hurt is assumed, and one that helps,
    proved."""
    sides = sides_of(goal.conclusion)
    parts = linear_parts(sides[1] - sides[0], lambda term: term.op == "indicator", b.ONE) if sides else []
    if all(is_plain(event) for _, event in parts):
        return None

    def urgency(part: tuple[Term, Term]) -> tuple[bool, bool]:
        # Of the events that help, prove the one with a quantifier: to deny it would hide its witness.
        may_help = normal(part[0]).op != "num" or normal(part[0]).data > 0
        return may_help, is_plain(part[1]) == may_help

    factor, event = min(parts, key=urgency)
    statement, forward = event.args[0], Forward(goal)
    if_true, if_false = (replace(goal.conclusion, {event: value}) for value in (b.ONE, b.ZERO))
    if sides and goal.conclusion.op == "eq" and all(side.op == "indicator" for side in sides):
        cases = b.And(sides[0] <= sides[1], sides[1] <= sides[0])
    elif normal(factor).op == "num" and normal(factor).data > 0:
        others = b.And(*[b.Not(other.args[0]) for _, other in parts if other != event])
        cases = b.And(if_true, b.Implies(b.And(b.Not(if_false), others), statement))
    else:
        cases = b.And(b.Implies(statement, if_true), b.Implies(b.Not(statement), if_false))
    return forward.finish(prover.scalar(forward.goal)) if forward.have(cases, prover.prove) else None


def _few_valued(goal: Goal) -> Iterator[Term]:
    """A hypothesis that lists the values of a term of the conclusion, as of a label or a loss."""
    ours = set(notable(normal(goal.conclusion)))
    for hypothesis in goal.hypotheses:
        if hypothesis.op == "or" and all(x.op == "eq" and x.args[1].op == "num" for x in hypothesis.args):
            terms = {normal(x.args[0]) for x in hypothesis.args}
            if len(terms) == 1 and terms <= ours and set(hypothesis.args).isdisjoint(goal.hypotheses):
                yield hypothesis


@tactic(COMPARISONS, Cost.STRUCTURAL, when=lambda goal: next(_few_valued(goal), None) is not None)
def by_each_value(prover: Search, goal: Goal) -> Proof | None:
    listing, forward = next(_few_valued(goal)), Forward(goal)

    def at(equation: Term, case: Goal) -> Proof | None:
        inner = Forward(case)
        inner.step("suppose")
        inner.step("restate", (normal(goal.conclusion),))
        inner.step("rewrite", (normal(equation.args[0]), equation.args[1]), Proof("assumption"))
        return inner.finish(prover.prove(inner.goal))

    cases = [b.Implies(equation, goal.conclusion) for equation in listing.args]
    if all(forward.have(case, partial(at, case.args[0])) for case in cases):
        return forward.follows(listing, *cases)
    return None
