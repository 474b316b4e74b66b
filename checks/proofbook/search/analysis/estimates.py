"""Bounds a sum or an integral that has no closed form by one that has."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from proofbook.kernel import Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.facts import series as S
from proofbook.kernel.facts import sums as F
from proofbook.language import build as b
from proofbook.language.build import OO, And
from proofbook.language.sorts import INT, REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, fresh, make, num, open_lam, replace, substitute
from proofbook.search.analysis import operations_in, sums, tails
from proofbook.search.analysis.antiderivatives import antiderivative
from proofbook.search.analysis.bounds import Bound, conclude, isolate, meets, sums_in, tightest
from proofbook.search.analysis.majorants import majorants
from proofbook.search.analysis.ranged import Ranged, compare, peel, value_in
from proofbook.search.analysis.work import Step, Work
from proofbook.search.core.steps import Stuck, need


def by_merging(work: Work) -> Proof | None:
    """Two sums over one range may have a difference with a closed form, as after integrating by parts."""
    need(len(sums_in(work)) > 1)
    for term in sums_in(work):
        # A series that is the value of an integral is not yet known to converge.
        work.have(Ranged.of(work, term).converges, work.search.prove)
    (r, target, strict), count = isolate(work, sums_in(work)[-1])
    need(count > 1)
    value = value_in(work.search.evaluate(work, r.term))
    conclude(work, value, target, "eq" if work.goal.conclusion.op == "eq" else "lt" if strict else "le")
    return work.linearly(work.goal)


def by_alignment(work: Work) -> Proof | None:
    """Two series that start at different places are made to start at one."""
    series = [Ranged.of(work, t) for t in sums_in(work) if t.op == "sum" and t.args[2] == OO]
    need(len(series) == 2 and all(r.low.op == "num" for r in series) and series[0].low != series[1].low)
    first, r = series
    step = normal(r.low - first.low)
    moved = r.but(body=r.at(r.x + step), low=first.low)
    r.law(work, "shift", f=r.f, j=step)
    work.show(moved.converges, work.linearly)
    work.rewrite(r.term, moved.term, work.linearly)
    return by_merging(work)


def by_logarithms(work: Work) -> Proof | None:
    products = [t for t in operations_in(work.goal.conclusion) if t.op == "product" and not t.loose]
    term = need(products[0] if products else None)
    work.rewrite(term, value_in(work.attempt(sums.as_exponential, Ranged.of(work, term))))
    return work.search.prove(work.goal)


def by_bounds(work: Work) -> Proof | None:
    search = work.search
    need(work.goal.conclusion.op not in ("eq", "ne") and search.active.count(by_bounds) <= 2)
    bound, _ = isolate(work, need(next(reversed(sums_in(work)), None)))
    for method in _methods(work, bound):
        with search.budget.at_most(search.share(0.6)):
            if work.achieves(method):
                return work.linearly(work.goal)
    return None


def _methods(work: Work, bound: Bound) -> Iterator[Step]:
    r, target, _ = bound
    for_sums = (_by_tail, _by_curvature, _by_series) if r.op == "sum" else ()
    yield partial(_by_majorant, bound=bound, larger=b.ZERO)
    if not r.is_finite:
        yield from (partial(method, bound=bound) for method in for_sums)
    elif not operations_in(target) and normal(target) != b.ZERO:
        yield partial(_by_majorant, bound=bound, larger=target / (r.high - r.low + int(r.op == "sum")))
    yield from (
        partial(_by_majorant, bound=bound, larger=m) for m in dict.fromkeys(majorants(work, r, target))
    )
    if r.is_finite:
        yield from (partial(method, bound=bound) for method in for_sums)
    # With no other variable than the upper limit, `by_long_head` does better.
    if r.op == "sum" and (not r.is_finite or work.goal.conclusion.free != r.high.free):
        yield partial(_after_first_term, bound=bound)


def inside_outer_function(work: Work) -> Proof | None:
    """exp(S) against T is S against log(T), and the other way round."""
    wanted = work.goal.conclusion
    for index, side in enumerate(wanted.args):
        if side.op in ("exp", "log") and operations_in(side) and wanted.op != "eq":
            other = (b.log if side.op == "exp" else b.exp)(wanted.args[1 - index])
            inner = make(wanted.op, *[side.args[0], other][:: 1 - 2 * index])
            positive = wanted.args[1 - index] > 0 if side.op == "exp" else side.args[0] > 0
            work.show(positive, work.search.prove)
            name = fresh("total", REAL, *work.goal.terms)
            general = replace(b.Implies(And(positive, inner), wanted), {side.args[0]: name})
            work.show(b.ForAll(name, general), work.search.plain.prove)
            work.step("specialise", (b.ForAll(name, general), side.args[0]))
            work.show(inner, work.search.prove)
            return work.linearly(work.goal)
    return None


def _by_majorant(work: Work, bound: Bound, larger: Term) -> Term:
    r, search = bound.r, work.search
    need(search.plausible(work.goal.assume(r.inside).show(r.body <= larger)))
    return _under(work, bound, larger, value_in(search.evaluate(work, r.but(body=larger).term)))


def _under(work: Work, bound: Bound, larger: Term, value: Term) -> Term:
    statement, proof = tightest(work, bound, value)
    compare(work, bound.r, larger, bound.strict and statement.op == "le", work.search.termwise)
    work.step("cut", (statement,), proof)
    return bound.statement


def _by_series(work: Work, bound: Bound) -> Term:
    """A finite sum is the whole series less its tail."""
    r = bound.r
    need(r.op == "sum" and r.is_finite and r.high.free.isdisjoint(r.body.free))
    whole, tail = r.but(high=OO), r.but(low=normal(r.high + 1), high=OO)
    found = work.search.evaluate(work, whole.term)
    if found is None:
        need(work.attempt(sums.convergence, whole) == whole.converges)
    work.use(S.series_split, f=r.f, a=r.low, j=r.high)
    work.show(tail.converges, work.linearly)
    if found is not None:
        conclude(work, value_in(found) - tail.term, bound.target, bound.relation)
    else:
        nothing = tail.but(body=b.ZERO)
        nothing.law(work, "zero")
        compare(work, nothing, r.body, bound.strict, work.search.termwise)
        conclude(work, whole.term, bound.target, "le")
    return bound.statement


def _by_tail(work: Work, bound: Bound) -> Term:
    for method in tails.METHODS:
        if (found := work.attempt(method, bound.r)) is not None:
            with suppress(Stuck):
                conclude(work, tails.ends(found)[1], bound.target, bound.relation)
                return bound.statement
    raise Stuck


def _by_curvature(work: Work, bound: Bound) -> Term:
    """The midpoint rule bounds the sum of a convex function, and the trapezium rule that of a concave one."""
    r, search = bound.r, work.search
    x, body = open_lam(sums.on_the_reals(work, r, r.body), *work.goal.terms)
    laws = work.supposing(b.between(x, r.low, r.high)).formal_laws()
    area = need(antiderivative(laws, laws.ratio(body), x))
    for G in (substitute(area, {x: r.x - num(1, 2)}), substitute(area - body / 2, {x: r.x})):
        g = r.but(body=G)
        steps = r.but(body=g.at(r.x + 1) - G)
        if search.plausible(work.goal.assume(r.inside).show(r.body <= steps.body)):
            return _under(work, bound, steps.body, value_in(work.attempt(sums.telescoped, steps, g)))
    raise Stuck


def _after_first_term(work: Work, bound: Bound) -> Term:
    need(work.search.active.count(by_bounds) == 1)
    first, rest = peel(work, bound.r, first=True)
    work.show(rest.converges, work.linearly)
    conclude(work, first + rest.term, bound.target, bound.relation)
    return bound.statement


def by_weights(work: Work) -> Proof | None:
    """Chernoff's trick: weight the terms by powers of z, and let the sum run over the whole row."""
    need(work.goal.conclusion.op not in ("eq", "ne"))
    bound, _ = isolate(work, need(next(reversed(sums_in(work)), None)))
    r = bound.r
    rows = [t.args[0] for t in subterms(r.body) if t.op == "binomial" and r.x not in t.args[0].free]
    n = need(rows[0] if rows and r.op == "sum" and r.is_finite and rows[0].sort == INT else None)
    is_upper_tail = normal(r.high) == normal(n)
    edge = r.low if is_upper_tail else r.high
    need(not is_upper_tail or r.low != b.ZERO)
    for z in (b.ONE, edge / n, edge / (n - edge)):
        if work.achieves(_weighted, bound, r.but(body=r.body * z ** (r.x - edge), low=b.ZERO, high=n)):
            return work.linearly(work.goal)
    return None


def _weighted(work: Work, bound: Bound, row: Ranged) -> Term:
    r, search = bound.r, work.search
    statement, proof = meets(work, value_in(search.evaluate(work, row.term)), bound.target, bound.relation)
    compare(work, r, row.body, False, search.termwise)
    work.use(F.sum_subrange, search.termwise, f=row.f, a=row.low, b=row.high, m=r.low, n=r.high)
    work.step("cut", (statement,), proof)
    return bound.statement
