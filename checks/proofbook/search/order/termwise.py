"""A relation that is linear in expectations under one distribution, or in sums over one range, holds if it
does inside."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, lam, make
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import (
    BINDERS,
    QUANTIFIED,
    facing,
    is_finite,
    is_opaque,
    linear_parts,
    notable,
    range_of,
    shows,
)
from proofbook.search.core.quotients import quotient
from proofbook.search.core.steps import Forward, by
from proofbook.search.core.tactics import ORDER, Cost, Search, tactic
from proofbook.search.probability import means

Parts = list[tuple[Term, Term]]
MAX_WEIGHTS = 2


def _gap(relation: Term) -> Term | None:
    smaller, larger = facing(relation).args
    return larger - smaller if s.is_number(smaller.sort) else None


@tactic([*ORDER, "eq"], Cost.MODERATE, when=shows("expect", "sum"))
def by_comparing_terms(prover: Search, goal: Goal) -> Proof | None:
    gap = _gap(goal.conclusion)
    if gap is None:
        return None
    members = linear_parts(gap, lambda t: t.op in ("expect", "sum") and s.is_number(t.sort), b.ONE)
    for family in dict.fromkeys(range_of(member) for _, member in sorted(members, key=lambda m: -m[1].size)):
        parts = linear_parts(gap, partial(_is_of, family), b.ONE)
        # One that also stands inside another, as a mean does in a variance, serves as a constant.
        inner = {normal(t) for _, member in parts for t in subterms(*member.args) if _is_of(family, t)}
        outer = [part for part in parts if normal(part[1]) not in inner]
        lift = partial(_lift, prover, goal, gap, outer)
        if 0 < len(outer) < len(parts) and (proof := prover.attempt(lift, Allowance.GUESS)):
            return proof
        if proof := _lift(prover, goal, gap, parts):
            return proof
    return None


def _lift(prover: Search, goal: Goal, gap: Term, parts: Parts) -> Proof | None:
    constant = normal(gap - b.total([factor * member for factor, member in parts]))
    return (_lift_mean if parts[0][1].op == "expect" else _lift_sum)(prover, goal, constant, parts)


def _are_events_with_quantifiers(goal: Goal) -> bool:
    """Whether each side has probabilities under the one law, and nothing else unknown."""
    sides = [linear_parts(side, is_opaque, b.ONE) for side in goal.conclusion.args]
    means = [member for side in sides for _, member in side]
    if not all(sides) or any(mean.op != "expect" or range_of(mean) != range_of(means[0]) for mean in means):
        return False
    events = [mean.args[1].args[0] for mean in means]
    if any(event.op != "indicator" for event in events) or any(f.free for side in sides for f, _ in side):
        return False
    return any(event.args[0].op in QUANTIFIED for event in events)


@tactic(["le", "ge"], Cost.SURE, when=_are_events_with_quantifiers)
def by_inclusion(prover: Search, goal: Goal) -> Proof | None:
    """Probabilities are in order if the events on one side imply those on the other."""
    return by_comparing_terms(prover, goal)


@tactic(["eq"], Cost.SURE, when=_are_events_with_quantifiers)
def by_both_inclusions(prover: Search, goal: Goal) -> Proof | None:
    (left, right), forward = goal.conclusion.args, Forward(goal)
    has_both = forward.have(b.And(left <= right, right <= left), prover.prove)
    return forward.finish(prover.scalar(forward.goal)) if has_both else None


@tactic([*ORDER, "eq"], Cost.CLOSING, when=shows("expect", "sum"))
def by_comparing_terms_in_earnest(prover: Search, goal: Goal) -> Proof | None:
    """A hard inequality inside gets the whole budget, and is the subgoal that a failure reports."""
    return None if prover.guessing else by_comparing_terms(prover, goal)


def _is_of(family: tuple[object, ...], term: Term) -> bool:
    return term.op in BINDERS and range_of(term) == family


def _lift_mean(prover: Search, goal: Goal, constant: Term, parts: Parts) -> Proof | None:
    forward, relation = Forward(goal), facing(goal.conclusion).op
    law, first = parts[0][1].args
    x = fresh(first.hint, first.data, *goal.terms)
    functions = [(factor, mean.args[1]) for factor, mean in parts]
    gap = b.total([*[factor * call(f, x) for factor, f in functions], constant])
    inside = make(
        relation, *_two_sided([*[(factor, call(f, x)) for factor, f in functions], (constant, b.ONE)])
    )
    if relation == "lt" and first.args[0].op == "indicator":
        return None
    if not forward.have(b.Almost(inside, x, law), prover.prove):
        return None
    if not all(forward.have(make("integrable", law, f), prover.prove) for _, f in functions):
        return None
    means.combine(forward, law, constant, functions)
    if relation == "eq":
        means.combine(forward, law, b.ZERO, [])
        prover.use(forward, "mean_of_equals", D=law, f=lam(x, gap), g=lam(x, 0))
    elif relation == "le":
        prover.use(forward, "mean_nonnegative", D=law, f=lam(x, gap))
    else:
        prover.use(forward, "mean_positive", Pr=law, X=lam(x, gap))
    return forward.finish(prover.scalar(forward.goal))


def _two_sided(parts: Parts) -> tuple[Term, Term]:
    """The terms with a negative factor, and the others: as the line has them, if it can be."""
    sides: tuple[list[Term], list[Term]] = [], []
    for factor, term in parts:
        if (poly := polynomial(factor)) and normal(term) != b.ZERO:
            is_positive = P.leading(poly) > 0
            size = normal(factor if is_positive else -factor)
            sides[is_positive].append(b.product_of([x for x in (size, term) if x != b.ONE]))
    return b.total(sides[0]), b.total(sides[1])


def _weights(goal: Goal, total: Term) -> Iterator[tuple[Term, Term]]:
    """A sum over the same range of which a hypothesis gives the value or a bound, and that number."""
    for hypothesis in goal.hypotheses:
        for side, value in (
            (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op in ("eq", "le", "ge") else ()
        ):
            if _is_of(range_of(total), side) and value.op in ("num", "var") and value != b.ZERO:
                yield side.args[0], value


def _divisors(parts: Parts) -> Iterator[tuple[Term, Term]]:
    """The weights of a weighted average, and their total."""
    for factor, total in parts:
        yield from ((x.args[0], x) for x in notable(factor) if _is_of(range_of(total), x))


def _lift_sum(prover: Search, goal: Goal, constant: Term, parts: Parts) -> Proof | None:
    """What stands outside the sums is shared among the terms: equally, or by weights that sum to a number."""
    total = parts[0][1]
    if not is_finite(total):
        return None
    first, low, high = total.args
    i = fresh(first.hint, s.INT, *goal.terms)
    inside = [(factor, call(member.args[0], i)) for factor, member in parts]
    compare = partial(_with_terms, prover, total=total, i=i)
    if constant == b.ZERO and facing(goal.conclusion).op != "lt":
        return compare(goal, inside)
    weights = list(dict.fromkeys([*_divisors(parts), *_weights(goal, total)]))
    shares = [(constant / value, call(f, i)) for f, value in weights[:MAX_WEIGHTS]]
    ways = [partial(compare, goal, [*inside, share]) for share in shares]
    if proof := prover.first(ways, Allowance.GUESS):
        return proof
    equally, forward = (
        partial(compare, inside=[*inside, (quotient(constant, high - low + 1), b.ONE)]),
        Forward(goal),
    )
    if forward.have(low <= high, prover.evident):
        return forward.finish(equally(forward.goal))
    return by(goal, "cases", (b.Not(low <= high),), partial(_with_no_terms, prover, parts), equally)


def _with_terms(prover: Search, goal: Goal, inside: Parts, total: Term, i: Term) -> Proof | None:
    forward, relation = Forward(goal), facing(goal.conclusion).op
    smaller, larger = _two_sided(inside)
    limits = {"a": total.args[1], "b": total.args[2]}
    if relation == "lt":
        is_shown = prover.use(forward, "sum_positive", f=lam(i, larger - smaller), **limits)
    else:
        name = "sum_congr" if relation == "eq" else "sum_mono"
        is_shown = prover.use(forward, name, f=lam(i, smaller), g=lam(i, larger), **limits)
    return forward.finish(prover.scalar(forward.goal)) if is_shown else None


def _with_no_terms(prover: Search, parts: Parts, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    for _, total in parts:
        prover.use(forward, "sum_empty", f=total.args[0], a=total.args[1], b=total.args[2])
    return forward.finish(prover.scalar(forward.goal, Allowance.FIRST_TRY))
