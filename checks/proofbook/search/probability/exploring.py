"""Gathers what is known of the means and sums in a relation: their values, signs and order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.signature import RELATIONS
from proofbook.language.terms import Term, fresh, lam, open_lam, replace, subterms
from proofbook.search.core.matching import surface
from proofbook.search.core.steps import Forward, by
from proofbook.search.probability import equations, means
from proofbook.search.probability.forms import (
    BINDERS,
    FIRST_TRY,
    TRY,
    function_of,
    range_of,
    sides_of,
)

if TYPE_CHECKING:
    from proofbook.search.probability.engine import Engine

MAX_MEANS, NEARBY = 60, 8
_OFTEN_NONNEGATIVE = ("indicator", "abs", "pow", "exp", "max", "sqrt", "expect", "sum")


def by_computing(engine: Engine, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    if not _compute_means(engine, forward, [goal.conclusion], set()):
        return None
    return forward.finish(engine.scalar(forward.goal, TRY))


def by_exploring(engine: Engine, goal: Goal) -> Proof | None:
    """Learn signs, compute the means in nearby hypotheses, compare like terms, and see if each is enough."""
    if engine.exploring:
        return None
    forward, wanted = Forward(goal), goal.conclusion
    atoms = {t for t in subterms(normal(wanted), closed=False) if t.op in ("var", "dot")}
    nearby = [
        h
        for h in goal.hypotheses
        if h.op in RELATIONS and not atoms.isdisjoint(subterms(normal(h), closed=False))
    ]
    done: set[Term] = set()
    _compute_means(engine, forward, [wanted], done)
    binders = [t for t in surface(wanted) if t.op in BINDERS and normal(t).op != "num"]
    equated = [side for h in nearby if h.op == "eq" for side in h.args if side.op in BINDERS]

    def stages() -> Iterator[None]:
        for term in dict.fromkeys(binders + equated[-4:]) if wanted.op != "eq" else ():
            _learn_sign(engine, forward, term)
        yield
        _compute_means(engine, forward, nearby[-NEARBY:], done)
        yield
        for left, right in list(combinations(binders, 2))[:6]:
            _compare(engine, forward, left, right)
        yield

    with engine.exploration():
        before = forward.goal
        for _ in stages():
            if forward.goal != before and (proof := engine.scalar(forward.goal, FIRST_TRY)):
                return forward.finish(proof)
            before = forward.goal
    return forward.finish(engine.scalar(forward.goal))


def _compute_means(engine: Engine, forward: Forward, statements: list[Term], done: set[Term]) -> bool:
    start = len(forward.goal.hypotheses)
    pending = list(surface(*statements))
    while pending and len(done) < MAX_MEANS:
        term = pending.pop(0)
        count = len(forward.goal.hypotheses)
        if term.op in ("expect", "sum", "product", "dot") and normal(term) not in done:
            done.add(normal(term))
            engine.attempt(partial(_compute, engine, forward, term), TRY // 2)
            pending += surface(*[h for h in forward.goal.hypotheses[count:] if h.op == "eq"])
    return len(forward.goal.hypotheses) > start


def _compute(engine: Engine, forward: Forward, term: Term) -> None:
    count = len(forward.goal.hypotheses)
    if term.op == "expect" and s.is_number(term.sort) and normal(term).op == "expect":
        law, f = term.args
        if not means.compute(engine, forward, law, f):
            means.expand(engine, forward, law, f)
    elif term.op == "expect" and term.args[0].op == "finite":
        means.compute(engine, forward, *term.args)
    elif term.op == "dot":
        _pass_through(engine, forward, term)
    elif term.op == "product" and all(limit.sort == s.INT for limit in term.args[1:]):
        i, factor = open_lam(term.args[0])
        if i not in normal(factor).free:
            engine.use(forward, "product_const", c=normal(factor), a=term.args[1], b=term.args[2])
    elif term.op == "sum" and s.is_number(term.sort):
        _sum_of_marginals(engine, forward, term)
    equations.spell_out(forward, *forward.goal.hypotheses[count:])


def _pass_through(engine: Engine, forward: Forward, product: Term) -> None:
    for u, v in (product.args, product.args[::-1]):
        if v.op == "expect":
            engine.use(forward, "vector_mean", D=v.args[0], f=v.args[1], u=u)
        elif v.op == "matmul" and v.args[0].op == "expect":
            engine.use(forward, "matrix_mean", D=v.args[0].args[0], F=v.args[0].args[1], u=u, v=v.args[1])


def _sum_of_marginals(engine: Engine, forward: Forward, total: Term) -> None:
    """A sum over i of means of the i-th draw is a sum of means of one draw."""
    i, mean = open_lam(total.args[0], *forward.goal.terms)
    if mean.op == "expect" and mean.args[0].op == "power":
        sample, body = open_lam(mean.args[1], i, *forward.goal.terms)
        draw = fresh("z", sample.sort.args[0], body, i, *forward.goal.terms)
        single = replace(body, {sample[i]: draw})
        if sample not in single.free:
            marginal = lam(i, b.Expect(single, draw, mean.args[0].args[0]))
            engine.use(forward, "sum_congr", f=total.args[0], g=marginal, a=total.args[1], b=total.args[2])


def _learn_sign(engine: Engine, forward: Forward, term: Term) -> None:
    if not s.is_number(term.sort) or term in engine.signing:
        return
    engine.signing.add(term)
    try:
        _add_sign(engine, forward, term)
    finally:
        engine.signing.remove(term)


def _add_sign(engine: Engine, forward: Forward, term: Term) -> None:
    if sides_of(forward.goal.conclusion) in ((b.ZERO, term), (term, b.ONE)):
        return
    body = function_of(term).args[0]
    if term.op == "expect" and body.op == "exp":
        engine.attempt(partial(_mean_is_positive, engine, forward, term), FIRST_TRY * 3)
    elif term.op in ("expect", "sum") and body.op in _OFTEN_NONNEGATIVE:
        forward.have(term >= 0, partial(engine.guess, work=3 * FIRST_TRY))
    if term.op == "expect" and body.op == "indicator":
        forward.have(term <= 1, partial(engine.guess, work=3 * FIRST_TRY))


def _mean_is_positive(engine: Engine, forward: Forward, mean: Term) -> None:
    def positive(goal: Goal) -> Proof | None:
        inner = Forward(goal)
        inner.step("contradiction")
        law, f = mean.args
        x, body = open_lam(f, *goal.terms)
        known = engine.use(inner, "mean_nonnegative", D=law, f=f) and engine.use(
            inner, "mean_zero", D=law, f=f
        )
        known = known and inner.have(
            b.Almost(b.FALSE, x, law), lambda g: by(g, "almost_surely", (x,), engine.scalar)
        )
        return inner.finish(by(inner.goal, "assumption")) if known else None

    forward.have(mean > 0, positive)


def _compare(engine: Engine, forward: Forward, left: Term, right: Term) -> None:
    wanted = forward.goal.conclusion
    if range_of(left) != range_of(right) or normal(left) == normal(right) or not s.is_number(left.sort):
        return
    if left.op == "product":
        low, high = left.args[1:]
        for name, f, g in [
            *[("product_congr", left, right)] * (wanted.op == "eq"),
            ("product_mono", left, right),
            ("product_mono", right, left),
        ]:
            use = partial(engine.use, forward, name, f=f.args[0], g=g.args[0], a=low, b=high)
            if engine.attempt(lambda use=use: Proof("") if use() else None, TRY // 3):  # type: ignore[misc]
                return
    elif {left, right} != set(wanted.args):
        ordered = (
            []
            if wanted.op == "eq"
            else [left <= right, right <= left][:: -1 if wanted.op in ("ge", "gt") else 1]
        )
        for relation in [b.Eq(left, right), *ordered]:
            if forward.have(relation, partial(engine.guess, work=TRY // 3)):
                return
