"""Proves a relation between means or sums by going inside them."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, call, fresh, lam, make
from proofbook.search.core.forms import (
    BINDERS,
    linear_parts,
    range_of,
    shows,
    sides_of,
)
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import WEAK, Cost, Search, tactic
from proofbook.search.probability import means


@tactic(WEAK, Cost.MODERATE, when=shows("expect", "sum"))
def by_comparing_terms(prover: Search, goal: Goal) -> Proof | None:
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
        if proof := lift(prover, Forward(goal), constant, parts):
            return proof
    return None


def _lift_mean(
    prover: Search, forward: Forward, constant: Term, parts: list[tuple[Term, Term]]
) -> Proof | None:
    law, first = parts[0][1].args
    x = fresh(first.hint, first.data, *forward.goal.terms)
    functions = [(factor, mean.args[1]) for factor, mean in parts]
    gap = b.total([*[factor * call(f, x) for factor, f in functions], constant])
    is_equation = forward.goal.conclusion.op == "eq"
    if not forward.have(b.Almost(b.Eq(gap, 0) if is_equation else gap >= 0, x, law), prover.prove):
        return None
    if not all(forward.have(make("integrable", law, f), prover.prove) for _, f in functions):
        return None
    means.combine(forward, law, constant, functions)
    if is_equation:
        means.combine(forward, law, b.ZERO, [])
        prover.use(forward, "mean_of_equals", D=law, f=lam(x, gap), g=lam(x, 0))
    else:
        prover.use(forward, "mean_nonnegative", D=law, f=lam(x, gap))
    return forward.finish(prover.scalar(forward.goal))


def _lift_sum(
    prover: Search, forward: Forward, constant: Term, parts: list[tuple[Term, Term]]
) -> Proof | None:
    first, low, high = parts[0][1].args
    if low.sort != s.INT or high.sort != s.INT:
        return None
    i = fresh(first.hint, s.INT, *forward.goal.terms)
    share = [] if constant == b.ZERO else [constant / normal(high - low + 1)]
    if share and not forward.have(low <= high, prover.evident):
        return None
    gap = b.total([*[factor * call(member.args[0], i) for factor, member in parts], *share])
    name = "sum_congr" if forward.goal.conclusion.op == "eq" else "sum_mono"
    if not prover.use(forward, name, f=lam(i, 0), g=lam(i, gap), a=low, b=high):
        return None
    return forward.finish(prover.scalar(forward.goal))


@tactic(WEAK, Cost.CLOSING, when=shows("expect", "sum"))
def by_comparing_terms_in_earnest(prover: Search, goal: Goal) -> Proof | None:
    """A hard inequality inside gets the whole budget, and is the subgoal that a failure reports."""
    return None if prover.guessing else by_comparing_terms(prover, goal)
