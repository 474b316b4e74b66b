"""The signs of sums, products and expectations, from the signs of their terms."""

from __future__ import annotations

from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, lam, make, open_lam
from proofbook.search.certificates.finder import by_linear
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import (
    each_term,
    facing,
    is_finite,
    is_known,
    is_opaque,
    notable,
    opaque_terms,
    shows,
    sides_of,
)
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import COMPARISONS, ORDER, Search, knowledge

MAX_TERMS = 6
_SIGNED = ("sum", "product", "expect")


def _may_turn_on_signs(goal: Goal) -> bool:
    """If a sum or a mean stands under a function or in a product, or if it faces nothing unknown."""
    if not shows(*_SIGNED)(goal):
        return False
    sides = sides_of(goal.conclusion)
    poly = polynomial(sides[1] - sides[0]) if sides else {}
    for monomial in poly:
        unknown = [atom for atom, _ in monomial if any(t.op in _SIGNED for t in notable(atom))]
        is_product = len(unknown) > 1 or (
            len(unknown) == 1 and goal.conclusion.op != "eq" and len(monomial) > 1
        )
        if is_product or any(atom.op not in _SIGNED for atom in unknown):
            return True
    against = [
        m for m, c in poly.items() if c < 0 and any(is_opaque(t) for atom, _ in m for t in notable(atom))
    ]
    return goal.conclusion.op != "eq" and not against


@knowledge([*COMPARISONS, "or", "not"])
def signs_that_matter(prover: Search, forward: Forward, statement: Term) -> None:
    if statement == forward.goal.conclusion and _may_turn_on_signs(forward.goal):
        learn_signs(prover, forward, statement)


@knowledge(COMPARISONS)
def signs_of_bounds(prover: Search, forward: Forward, statement: Term) -> None:
    """A number that is at or above a sum or a mean has its sign, so a text need not say p >= 0."""
    if statement != forward.goal.conclusion or statement.op == "eq" or opaque_terms(statement):
        return
    for hypothesis in [facing(h) for h in forward.goal.hypotheses if h.op in ("eq", *ORDER)]:
        term, bound = hypothesis.args
        is_ours = not bound.free.isdisjoint(statement.free) and not opaque_terms(bound)
        if (
            term.op in _SIGNED
            and is_ours
            and s.is_number(term.sort)
            and not is_known(forward.goal, bound >= 0)
        ):
            learn_signs(prover, forward, term)
            forward.have(bound >= 0, by_linear)


def learn_signs(prover: Search, forward: Forward, about: Term) -> None:
    """Add that each sum, product and expectation in `about` is positive or not negative, if its terms are."""
    found = {normal(term): term for term in (*notable(normal(about)), *notable(about)) if term.op in _SIGNED}
    is_strict = _may_need_more_than_zero(forward.goal.conclusion)
    for term in list(found.values())[::-1][:MAX_TERMS]:
        is_settled = is_known(forward.goal, term > 0) or (not is_strict and is_known(forward.goal, term >= 0))
        if not is_settled and not prover.is_within(("sign", term)):
            with prover.within(("sign", term)):
                method = _of_a_mean if term.op == "expect" else _of_a_range
                prover.attempt(partial(method, prover, forward, term, is_strict), Allowance.FIRST_TRY)


def _may_need_more_than_zero(wanted: Term) -> bool:
    """A weak inequality between polynomials holds in the limit too."""
    atoms = [atom for side in sides_of(wanted) or () for monomial in polynomial(side) for atom, _ in monomial]
    return sides_of(wanted) is None or any(
        atom.op not in (*_SIGNED, "sqrt", "abs") and any(t.op in _SIGNED for t in notable(atom))
        for atom in atoms
    )


def _of_a_range(prover: Search, forward: Forward, term: Term, is_strict: bool) -> None:
    if not is_finite(term):
        return
    f, low, high = term.args
    i, body = open_lam(f, *forward.goal.terms)
    values = {"a": low, "b": high}
    scratch = Forward(forward.goal)
    if not scratch.have(each_term(body >= 0, i, term), prover.briefly):
        return
    is_strict = is_strict and not _may_vanish(body)
    has_terms = is_strict and (term.op == "product" or scratch.have(low <= high, prover.evident))
    if has_terms and scratch.have(each_term(body > 0, i, term), prover.briefly):
        prover.use(scratch, "sum_positive" if term.op == "sum" else "product_pos", f=f, **values)
    if not is_known(scratch.goal, term > 0):
        name, smaller = ("sum_mono", lam(i, 0)) if term.op == "sum" else ("product_mono", f)
        prover.use(scratch, name, f=smaller, g=f, **values)
    _keep_sign(forward, scratch, term)


def _may_vanish(body: Term) -> bool:
    return body.op == "indicator" or (body.op in ("pow", "abs") and body.args[0].op == "sub")


def _keep_sign(forward: Forward, scratch: Forward, term: Term) -> None:
    """Of all that was learnt on the way, only the sign is kept."""
    sign = term > 0 if is_known(scratch.goal, term > 0) else term >= 0
    if is_known(scratch.goal, sign):
        forward.have(sign, lambda _: scratch.finish(Proof("assumption")))


def _of_a_mean(prover: Search, forward: Forward, mean: Term, is_strict: bool) -> None:
    law, f = mean.args
    x, body = open_lam(f, *forward.goal.terms)
    exists = make("integrable", law, f)
    if not s.is_number(body.sort) or not (body.op == "indicator" or is_known(forward.goal, exists)):
        return
    scratch = Forward(forward.goal)
    if not scratch.have(b.Almost(body >= 0, x, law), prover.briefly):
        return
    if is_strict and not _may_vanish(body) and scratch.have(b.Almost(body > 0, x, law), prover.briefly):
        prover.use(scratch, "mean_positive", Pr=law, X=f)
    if not is_known(scratch.goal, mean > 0):
        prover.use(scratch, "mean_nonnegative", D=law, f=f)
    _keep_sign(forward, scratch, mean)
