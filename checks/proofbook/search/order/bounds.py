"""Puts a bound in place of a term: one that a hypothesis gives, or one for each term of a sum."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, lam, make, open_lam, replace
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import (
    facing,
    is_finite,
    is_opaque,
    leanings,
    notable,
    opaque_terms,
    surface,
)
from proofbook.search.core.hypotheses import arguments, instantiate
from proofbook.search.core.steps import Forward, apart
from proofbook.search.core.tactics import ORDER, Cost, Search, tactic

MAX_BOUNDS = 3
_ONCE, _TWICE = "bounding", "bounding again"


def _bounds_in(hypotheses: tuple[Term, ...], wanted: Term) -> Iterator[tuple[Term, Term, Term]]:
    """A term of `wanted`, a bound on the side that it needs, and the hypothesis that says so."""
    written = {normal(term): term for term in surface(wanted) if s.is_number(term.sort) and term.free}
    for hypothesis in reversed(hypotheses):
        if hypothesis.op in (*ORDER, "eq") and any(map(is_opaque, notable(hypothesis))):
            smaller, larger = facing(hypothesis).args
            # A bound on a length is one on its square.
            squared = [(smaller.args[0], larger**2, -1)] if smaller.op == "sqrt" else []
            for term, bound, way in ((smaller, larger, -1), (larger, smaller, 1), *squared):
                lean = leanings(wanted).get(normal(term), 0)
                suits = lean == way or (hypothesis.op == "eq" and lean and is_opaque(term))
                if (
                    suits
                    and bound != b.ZERO
                    and normal(term) in written
                    and normal(term) not in notable(normal(bound))
                ):
                    yield written[normal(term)], bound, hypothesis


def _is_worth_summing(term: Term, bound: Term, hypothesis: Term, i: Term) -> bool:
    """A bound with no unknown term in it, one that may telescope, or the definition of the term."""
    places = [place for place, index in arguments(bound) if i in index.free and index.sort == s.INT]
    is_definition = hypothesis.op == "eq" and term == hypothesis.args[0] and term.op in ("at", "apply")
    return i in term.free and (not places or len(set(places)) < len(places) or is_definition)


def _termwise_bounds(prover: Search, goal: Goal, wanted: Term) -> Iterator[tuple[Term, Term, Term]]:
    is_equation = wanted.op == "eq"
    for total in notable(wanted):
        if is_finite(total) and (lean := is_equation or leanings(wanted).get(normal(total))):
            i, body = open_lam(total.args[0], *goal.terms)
            inside = Forward(goal.assume(b.between(i, total.args[1], total.args[2])))
            instantiate(prover, inside, body)
            known = tuple(h for h in inside.goal.hypotheses if h.op == "eq" or not is_equation)
            for term, bound, hypothesis in _bounds_in(known, body <= 0 if lean < 0 else body >= 0):
                if _is_worth_summing(term, bound, hypothesis, i):
                    yield total, make(total.op, lam(i, replace(body, {term: bound})), *total.args[1:]), b.TRUE


def with_bound(prover: Search, goal: Goal, term: Term, bound: Term, source: Term = b.TRUE) -> Proof | None:
    """Prove the goal with `bound` for `term`, and then that this is enough."""
    wanted, forward = facing(goal.conclusion), Forward(goal)
    smaller, larger = (replace(side, {term: bound}) for side in wanted.args)
    # Without the hypothesis, nothing can put the term back.
    rest = Goal(tuple(h for h in goal.hypotheses if h != source), make(wanted.op, smaller, larger))
    if not forward.have(rest.conclusion, lambda _: apart(rest, prover.prove)):
        return None
    link = "eq" if wanted.op == "eq" else "le"
    links = [make(link, wanted.args[0], smaller), make(link, larger, wanted.args[1])]
    with prover.within(_TWICE):
        if not all(forward.have(link, prover.prove) for link in links):
            return None
    return forward.follows(rest.conclusion, *links)


@tactic([*ORDER, "eq"], Cost.DEAR, when=lambda goal: opaque_terms(goal.conclusion), routine=False)
def by_a_known_bound(prover: Search, goal: Goal) -> Proof | None:
    if prover.is_within(_TWICE):
        return None
    found = [
        *islice(
            _bounds_in(goal.hypotheses, goal.conclusion), 0 if goal.conclusion.op == "eq" else MAX_BOUNDS
        ),
        *islice(_termwise_bounds(prover, goal, goal.conclusion), MAX_BOUNDS),
    ]
    with prover.within(_TWICE if prover.is_within(_ONCE) else _ONCE):
        return prover.first([partial(with_bound, prover, goal, *entry) for entry in found], Allowance.GUESS)


def _on_other_sums(goal: Goal) -> list[Term]:
    """The latest inequalities that are about the conclusion's unknowns, and have a sum that it lacks."""
    ours = opaque_terms(goal.conclusion)
    found = [h for h in goal.hypotheses if h.op in ORDER and b.ZERO not in h.args]
    found = [h for h in found if any(map(is_finite, opaque_terms(h) - ours))]
    return [h for h in found if any(x.sort != s.INT for x in h.free & goal.conclusion.free)][-MAX_BOUNDS:]


@tactic(ORDER, Cost.MODERATE, when=_on_other_sums, routine=False)
def by_weakening_a_hypothesis(prover: Search, goal: Goal) -> Proof | None:
    """Bound the terms of a sum that stands in a hypothesis, and see if that is enough."""
    if prover.is_within(_ONCE) or prover.is_within(_TWICE):
        return None
    forward, ours = Forward(goal), opaque_terms(goal.conclusion)
    with prover.within(_TWICE):
        for hypothesis in map(facing, _on_other_sums(goal)):
            denial = hypothesis.args[1] <= hypothesis.args[0]
            for total, bound, _ in islice(_termwise_bounds(prover, goal, denial), MAX_BOUNDS):
                link = total <= bound if leanings(denial)[normal(total)] < 0 else bound <= total
                if normal(total) not in ours and not forward.have(b.Eq(total, bound), prover.briefly):
                    forward.have(link, prover.guess)
        return None if forward.goal == goal else forward.finish(prover.prove(forward.goal))
