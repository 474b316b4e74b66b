"""Jensen's inequality for a sum of an explicit function: compares it with its tangent at the average."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.analysis.calculus import derivative
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, fresh, lam, make, open_lam, replace, substitute
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import has_unknown_terms, is_finite, leanings, notable, shows, surface
from proofbook.search.core.steps import Forward, apart, need, outcome
from proofbook.search.core.tactics import ORDER, Cost, Search, tactic
from proofbook.search.order.signs import learn_signs

MAX_WAYS = 3
_AVERAGING = "comparing with a tangent"


def _sums(*terms: Term) -> set[Term]:
    return {part for term in terms for part in surface(normal(term)) if part.op == "sum"}


def _splits(body: Term, i: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to read a term as a weight times a value."""
    yield b.ONE, body
    if body.op == "mul":
        for place, factor in enumerate(body.args):
            if i in factor.free:
                yield b.product_of([*body.args[:place], *body.args[place + 1 :]]), factor
    elif body.op == "div":
        yield body.args[0], 1 / body.args[1]


def _averages(goal: Goal, total: Term, i: Term) -> Iterator[tuple[Term, Term, Term]]:
    """A weight, a value and a part of it, such that the goal speaks of the weighted sum of that part."""
    spoken = _sums(goal.conclusion, *[h for h in goal.hypotheses if h.op != "forall"]) - _sums(total)
    for weight, value in _splits(total.args[0](i), i):
        for core in surface(value):
            is_whole = (
                i in core.free and s.is_number(core.sort) and i not in replace(value, {core: b.ONE}).free
            )
            if is_whole and core != value and core.sort == s.REAL:
                needed = _sums(make("sum", lam(i, weight * core), *total.args[1:]))
                if needed and needed <= spoken:
                    yield weight, value, core


def _by_tangent(
    prover: Search, goal: Goal, total: Term, i: Term, weight: Term, value: Term, core: Term
) -> Proof | None:
    def summed(term: Term) -> Term:
        return make("sum", lam(i, term), *total.args[1:])

    u, centre = fresh("u", s.REAL, *goal.terms, i), fresh("average", s.REAL, *goal.terms, i)
    curve = replace(value, {core: u})
    slope = need(outcome(partial(derivative, curve, u)))
    need(u in normal(slope).free)
    forward, moment = Forward(goal), normal(summed(weight * core))
    mass = normal(summed(weight) if i in weight.free else weight * (total.args[2] - total.args[1] + 1))
    learn_signs(prover, forward, mass + moment)
    need(forward.have(mass > 0, prover.briefly))
    # With a name for the average, each term is compared with its tangent by calculus alone.
    forward.step("abbreviate", (centre, moment / mass))
    for sign in (centre > 0, centre >= 0):
        if forward.have(sign, prover.briefly):
            break
    height, slope = (substitute(term, {u: centre}) for term in (curve, slope))
    line = summed(weight * (height + slope * (core - centre)))
    is_below = leanings(goal.conclusion)[normal(total)] > 0
    named = b.Eq(centre, moment / mass)
    unnamed = tuple(h for h in forward.goal.hypotheses if h != named)
    compared = line <= total if is_below else total <= line
    need(forward.have(compared, lambda whole: apart(Goal(unnamed, whole.conclusion), prover.prove)))
    need(forward.have(b.Eq(line, mass * height), prover.briefly))
    need(forward.have(mass * height <= total if is_below else total <= mass * height, prover.briefly))
    forward.step("keep", (tuple(h for h in forward.goal.hypotheses if line not in surface(h)),))
    forward.step("rewrite", (centre, moment / mass), Proof("assumption"))
    return forward.finish(prover.prove(forward.goal))


@tactic(
    ORDER, Cost.STRUCTURAL, when=lambda goal: shows("sum")(goal) and has_unknown_terms(goal), routine=False
)
def by_the_tangent_at_the_average(prover: Search, goal: Goal) -> Proof | None:
    """The mean of the logarithms is at most the logarithm of the mean, and the like."""
    if prover.is_within(_AVERAGING):
        return None
    ways = []
    for total in notable(goal.conclusion):
        if total.op == "sum" and is_finite(total) and leanings(goal.conclusion).get(normal(total)):
            i, _ = open_lam(total.args[0], *goal.terms)
            ways += [partial(_by_tangent, prover, goal, total, i, *way) for way in _averages(goal, total, i)]
    with prover.within(_AVERAGING):
        return prover.first(list(islice(ways, MAX_WAYS)), Allowance.GUESS)
