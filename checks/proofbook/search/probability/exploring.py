"""Gathers what is known of the means and sums in a relation: their values, signs and order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.signature import RELATIONS
from proofbook.language.terms import Term, fresh, lam, open_lam, replace, subterms
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import (
    BINDERS,
    QUANTIFIED,
    function_of,
    is_computation,
    range_of,
    shows,
    sides_of,
    surface,
)
from proofbook.search.core.steps import Forward, by
from proofbook.search.core.tactics import ANY, COMPARISONS, EXPLORING, Cost, Search, tactic
from proofbook.search.logic import equations
from proofbook.search.probability import means

MAX_MEANS, NEARBY = 60, 8
_OFTEN_NONNEGATIVE = ("indicator", "abs", "pow", "exp", "max", "sqrt", "expect", "sum")


@tactic(["eq"], Cost.STRUCTURAL, when=lambda goal: shows(*BINDERS)(goal) and is_computation(goal))
@tactic(
    [*COMPARISONS, "not", "or", "false"],
    Cost.MODERATE,
    when=lambda goal: shows(*BINDERS)(goal) and not is_computation(goal),
)
def by_computing(prover: Search, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    if not _compute_means(prover, forward, [goal.conclusion], set()):
        return None
    return forward.finish(prover.scalar(forward.goal, Allowance.TACTIC))


def _has_means(goal: Goal) -> bool:
    if goal.conclusion.op in QUANTIFIED:
        return False
    return shows(*BINDERS)(goal) or any(t.op == "expect" for t in surface(*goal.hypotheses))


@tactic(ANY, Cost.DEAR, when=_has_means)
def by_exploring(prover: Search, goal: Goal) -> Proof | None:
    """Learn signs, compute the means in nearby hypotheses, compare like terms, and see if each is enough."""
    if prover.is_within(EXPLORING) or not (prover.is_required or shows(*BINDERS)(goal)):
        return None
    forward, wanted = Forward(goal), goal.conclusion
    atoms = {t for t in subterms(normal(wanted), closed=False) if t.op in ("var", "dot")}
    nearby = [
        h
        for h in goal.hypotheses
        if h.op in RELATIONS and not atoms.isdisjoint(subterms(normal(h), closed=False))
    ]
    done: set[Term] = set()
    _compute_means(prover, forward, [wanted], done)
    binders = [t for t in surface(wanted) if t.op in BINDERS and normal(t).op != "num"]
    equated = [side for h in nearby if h.op == "eq" for side in h.args if side.op in BINDERS]

    def stages() -> Iterator[None]:
        for term in dict.fromkeys(binders + equated[-4:]) if wanted.op != "eq" else ():
            _learn_sign(prover, forward, term)
        yield
        _compute_means(prover, forward, nearby[-NEARBY:], done)
        yield
        for left, right in list(combinations(binders, 2))[:6]:
            _compare(prover, forward, left, right)
        yield

    with prover.within(EXPLORING):
        before = forward.goal
        for _ in stages():
            if forward.goal != before and (proof := prover.scalar(forward.goal, Allowance.FIRST_TRY)):
                return forward.finish(proof)
            before = forward.goal
    return forward.finish(prover.scalar(forward.goal))


def _compute_means(prover: Search, forward: Forward, statements: list[Term], done: set[Term]) -> bool:
    start = len(forward.goal.hypotheses)
    pending = list(surface(*statements))
    while pending and len(done) < MAX_MEANS:
        term = pending.pop(0)
        count = len(forward.goal.hypotheses)
        if term.op in ("expect", "sum", "product", "dot") and normal(term) not in done:
            done.add(normal(term))
            prover.attempt(partial(_compute, prover, forward, term), Allowance.GUESS)
            pending += surface(*[h for h in forward.goal.hypotheses[count:] if h.op == "eq"])
    return len(forward.goal.hypotheses) > start


def _compute(prover: Search, forward: Forward, term: Term) -> None:
    count = len(forward.goal.hypotheses)
    if term.op == "expect" and s.is_number(term.sort) and normal(term).op == "expect":
        law, f = term.args
        if not means.compute(prover, forward, law, f):
            means.expand(prover, forward, law, f)
    elif term.op == "expect" and term.args[0].op == "finite":
        means.compute(prover, forward, *term.args)
    elif term.op == "dot":
        _pass_through(prover, forward, term)
    elif term.op == "product" and all(limit.sort == s.INT for limit in term.args[1:]):
        i, factor = open_lam(term.args[0])
        if i not in normal(factor).free:
            prover.use(forward, "product_const", c=normal(factor), a=term.args[1], b=term.args[2])
    elif term.op == "sum" and s.is_number(term.sort):
        _sum_of_marginals(prover, forward, term)
    equations.spell_out(forward, *forward.goal.hypotheses[count:])


def _pass_through(prover: Search, forward: Forward, product: Term) -> None:
    for u, v in (product.args, product.args[::-1]):
        if v.op == "expect":
            prover.use(forward, "vector_mean", D=v.args[0], f=v.args[1], u=u)
        elif v.op == "matmul" and v.args[0].op == "expect":
            prover.use(forward, "matrix_mean", D=v.args[0].args[0], F=v.args[0].args[1], u=u, v=v.args[1])


def _sum_of_marginals(prover: Search, forward: Forward, total: Term) -> None:
    """A sum over i of means of the i-th draw is a sum of means of one draw."""
    i, mean = open_lam(total.args[0], *forward.goal.terms)
    if mean.op == "expect" and mean.args[0].op == "power":
        sample, body = open_lam(mean.args[1], i, *forward.goal.terms)
        draw = fresh("z", sample.sort.args[0], body, i, *forward.goal.terms)
        single = replace(body, {sample[i]: draw})
        if sample not in single.free:
            marginal = lam(i, b.Expect(single, draw, mean.args[0].args[0]))
            prover.use(forward, "sum_congr", f=total.args[0], g=marginal, a=total.args[1], b=total.args[2])


def _learn_sign(prover: Search, forward: Forward, term: Term) -> None:
    if s.is_number(term.sort) and not prover.is_within(("sign", term)):
        with prover.within(("sign", term)):
            _add_sign(prover, forward, term)


def _add_sign(prover: Search, forward: Forward, term: Term) -> None:
    if sides_of(forward.goal.conclusion) in ((b.ZERO, term), (term, b.ONE)):
        return
    body = function_of(term).args[0]
    if term.op == "expect" and body.op == "exp":
        prover.attempt(partial(_mean_is_positive, prover, forward, term), Allowance.TERMWISE)
    elif term.op in ("expect", "sum") and body.op in _OFTEN_NONNEGATIVE:
        forward.have(term >= 0, partial(prover.guess, work=Allowance.TERMWISE))
    if term.op == "expect" and body.op == "indicator":
        forward.have(term <= 1, partial(prover.guess, work=Allowance.TERMWISE))


def _mean_is_positive(prover: Search, forward: Forward, mean: Term) -> None:
    def positive(goal: Goal) -> Proof | None:
        inner = Forward(goal)
        inner.step("contradiction")
        law, f = mean.args
        x, body = open_lam(f, *goal.terms)
        known = prover.use(inner, "mean_nonnegative", D=law, f=f) and prover.use(
            inner, "mean_zero", D=law, f=f
        )
        known = known and inner.have(
            b.Almost(b.FALSE, x, law), lambda g: by(g, "almost_surely", (x,), prover.scalar)
        )
        return inner.finish(by(inner.goal, "assumption")) if known else None

    forward.have(mean > 0, positive)


def _compare(prover: Search, forward: Forward, left: Term, right: Term) -> None:
    wanted = forward.goal.conclusion
    if range_of(left) != range_of(right) or normal(left) == normal(right) or not s.is_number(left.sort):
        return
    if left.op == "product":
        low, high = left.args[1:]
        equal = [("product_congr", left, right)] if wanted.op == "eq" else []
        for name, f, g in [*equal, ("product_mono", left, right), ("product_mono", right, left)]:
            use = partial(prover.use, forward, name, f=f.args[0], g=g.args[0], a=low, b=high)
            if prover.attempt(use, Allowance.TERMWISE):
                return
    elif {left, right} != set(wanted.args):
        ordered = (
            []
            if wanted.op == "eq"
            else [left <= right, right <= left][:: -1 if wanted.op in ("ge", "gt") else 1]
        )
        for relation in [b.Eq(left, right), *ordered]:
            if forward.have(relation, partial(prover.guess, work=Allowance.TERMWISE)):
                return
