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
from proofbook.search.core.hypotheses import instantiate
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
            for term, bound, way in ((smaller, larger, -1), (larger, smaller, 1)):
                lean = leanings(wanted).get(normal(term), 0)
                suits = lean == way or (hypothesis.op == "eq" and lean and is_opaque(term))
                if (
                    suits
                    and bound != b.ZERO
                    and normal(term) in written
                    and normal(term) not in notable(normal(bound))
                ):
                    yield written[normal(term)], bound, hypothesis


def _termwise_bounds(prover: Search, goal: Goal) -> Iterator[tuple[Term, Term, Term]]:
    for total in notable(goal.conclusion):
        if is_finite(total) and (lean := leanings(goal.conclusion).get(normal(total))):
            i, body = open_lam(total.args[0], *goal.terms)
            inside = Forward(goal.assume(b.between(i, total.args[1], total.args[2])))
            instantiate(prover, inside, body)
            for term, bound, _ in _bounds_in(inside.goal.hypotheses, body <= 0 if lean < 0 else body >= 0):
                if i in term.free and not any(i in t.free for t in notable(bound) if is_opaque(t)):
                    yield total, make(total.op, lam(i, replace(body, {term: bound})), *total.args[1:]), b.TRUE


def _with_bound(prover: Search, goal: Goal, term: Term, bound: Term, source: Term) -> Proof | None:
    wanted, forward = facing(goal.conclusion), Forward(goal)
    smaller, larger = (replace(side, {term: bound}) for side in wanted.args)
    # Without the hypothesis, nothing can put the term back.
    rest = Goal(tuple(h for h in goal.hypotheses if h != source), make(wanted.op, smaller, larger))
    if not forward.have(rest.conclusion, lambda _: apart(rest, prover.prove)):
        return None
    links = [wanted.args[0] <= smaller, larger <= wanted.args[1]]
    with prover.within(_TWICE):
        if not all(forward.have(link, prover.prove) for link in links):
            return None
    return forward.follows(rest.conclusion, *links)


@tactic(ORDER, Cost.DEAR, when=lambda goal: opaque_terms(goal.conclusion), routine=False)
def by_a_known_bound(prover: Search, goal: Goal) -> Proof | None:
    if prover.is_within(_TWICE):
        return None
    found = [
        *islice(_bounds_in(goal.hypotheses, goal.conclusion), MAX_BOUNDS),
        *islice(_termwise_bounds(prover, goal), MAX_BOUNDS),
    ]
    with prover.within(_TWICE if prover.is_within(_ONCE) else _ONCE):
        return prover.first([partial(_with_bound, prover, goal, *entry) for entry in found], Allowance.GUESS)
