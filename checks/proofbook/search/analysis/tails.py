"""Two-sided bounds on a sum, from how its terms shrink. Each method gives `low <= sum <= high`."""

from __future__ import annotations

from proofbook.kernel.facts import series as S
from proofbook.language import build as b
from proofbook.language.build import OO
from proofbook.language.terms import Term, make, num
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis import limits, sums
from proofbook.search.analysis.ranged import Ranged, combine, value_in
from proofbook.search.analysis.work import Work
from proofbook.search.core.steps import Stuck, need


def ends(bounds: Term) -> tuple[Term, Term]:
    return bounds.args[0].args[0], bounds.args[1].args[1]


def by_alternation(work: Work, r: Ranged) -> Term:
    need(not r.is_finite)
    sums.alternates(work, r)
    first = r.at(r.low)
    if work.known(first >= 0) or work.known(first <= 0):
        return b.between(r.term, b.Min(0, first), b.Max(0, first))
    return b.between(r.term, -abs(first), abs(first))


def by_ratio(work: Work, r: Ranged) -> Term:
    """The ratio of the terms is largest at the start or at infinity, or so it is hoped."""
    need(r.high == OO)
    search, scratch = work.search, work.supposing(r.inside)
    laws = scratch.formal_laws()
    ratio = r.but(body=A.written(laws.abs(laws.ratio(r.at(r.x + 1) / r.body))))
    limit = limits.limit_at_infinity(work.supposing(b.TRUE), sums.on_the_reals(work, r, ratio.body))
    need(work.known(limit < 1))
    for c in (limit, ratio.at(r.low), (limit + 1) / 2):
        if search.plausible(scratch.goal.show(b.And(ratio.body <= c, c < 1))):
            work.use(S.ratio_test, search.termwise, f=r.f, a=r.low, c=c)
            size = abs(r.at(r.low)) / (1 - c)
            return b.between(r.term, -size, size)
    raise Stuck


def by_integral(work: Work, r: Ranged) -> Term:
    """For terms that only fall, or only rise."""
    rises = not work.search.plausible(work.goal.assume(r.inside).show(r.at(r.x + 1) <= r.body))
    falling = r.but(body=-r.body) if rises else r
    G = sums.on_the_reals(work, r, falling.body)
    area = value_in(work.search.evaluate(work, Ranged.of(work, make("integral", G, r.low, r.high)).term))
    limits.falls(work, G, r.low, r.high)
    if r.is_finite:
        work.use(S.sum_integral_test, G=G, a=r.low, n=r.high)
    else:
        work.use(S.integral_test, G=G, a=r.low)
    low, high = area + (falling.at(r.high) if r.is_finite else 0), area + falling.at(r.low)
    if not rises:
        return b.between(r.term, low, high)
    combine(work, r, [(num(-1), falling.body, falling.term)])
    return b.between(r.term, -high, -low)


METHODS = (by_alternation, by_ratio, by_integral)
