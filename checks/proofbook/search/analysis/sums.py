"""Closed forms and convergence of sums and products."""

from __future__ import annotations

from functools import partial

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.ratios import Ratio
from proofbook.kernel.facts import series as S
from proofbook.kernel.facts import sums
from proofbook.language import build as b
from proofbook.language.build import MINUS_OO, OO, Not
from proofbook.language.sorts import INT, REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, lam, make, replace, substitute
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis import gosper, standard
from proofbook.search.analysis.limits import expand, limit_at_infinity
from proofbook.search.analysis.proposals import antidifference, proposed
from proofbook.search.analysis.ranged import Part, Ranged, combine, difference, peel, spelt_out, value_in
from proofbook.search.analysis.work import Laws, Work, new_variable
from proofbook.search.core.steps import Stuck, attempt, need

MAX_FIRST_TERMS = 2


def on_the_reals(work: Work, r: Ranged, term: Term) -> Term:
    """A term in the index of `r`, as a function of a real variable."""
    x = new_variable(REAL, term, *work.goal.terms)
    return lam(x, replace(term, {r.x: x}))


def gathered(laws: Laws, f: Ratio, k: Term) -> Term:
    """With its geometric factors as one power, whose base may be small although theirs are not."""
    x, y = map(A.written, standard.geometric_parts(laws, f, k))
    power = A.written(laws.ratio(x / y)) ** k
    return A.written(laws.tidy(f / laws.ratio(power))) * power if len(power.free) > 1 else A.written(f)


def evaluate(work: Work, r: Ranged) -> Term:
    need(r.high != MINUS_OO and r.low != OO and REAL not in (r.low.sort, r.high.sort))
    if r.is_finite and (short := work.attempt(spelt_out, r)) is not None:
        return short
    if r.op == "product":
        return _product(work, r)
    return _downwards(work, r) if r.low == MINUS_OO else _after_first_terms(work, r, MAX_FIRST_TERMS)


def _downwards(work: Work, r: Ranged) -> Term:
    mirrored = r.but(body=r.at(-r.x), low=b.ONE if r.high == OO else normal(-r.high), high=OO)
    value = value_in(work.search.evaluate(work, mirrored.term))
    if r.high != OO:
        work.use(S.series_reverse, f=r.f, a=r.high)
        return r.has(value)
    value += value_in(work.search.evaluate(work, r.but(low=b.ZERO).term))
    work.use(S.series_both_ways, f=r.f)
    return r.has(value)


def _after_first_terms(work: Work, r: Ranged, spare: int) -> Term:
    """A closed form may fail at the first few terms, where it has a pole or a power of 0."""
    laws = work.supposing(r.inside).formal_laws()
    reduced, asked = _reduction(laws, r), len(work.search.doubts)
    if reduced and (found := work.attempt(_by_reduction, r, *reduced)) is not None:
        return found
    if (
        not reduced
        and r.low != b.ZERO
        and _may_match_from_zero(r)
        and (found := work.attempt(_from_zero, r)) is not None
    ):
        return found
    has_zero_power = any(atom.op == "pow" and atom.args[0] == b.ZERO for atom in laws.ratio(r.body).atoms)
    about_the_index = any(doubt.free == {r.x} for doubt in work.search.doubts[asked:])
    need(spare > 0 and (has_zero_power or (reduced is not None and about_the_index)))
    first, rest = peel(work, r, first=True)
    return r.has(first + value_in(_after_first_terms(work, rest, spare - 1)))


def _may_match_from_zero(r: Ranged) -> bool:
    """Gosper's algorithm sees through a shift by a number, unless the term is not hypergeometric."""
    return r.low.op != "num" or any(
        t.op == "pow" and all(r.x in u.free for u in t.args) for t in subterms(r.body)
    )


def _from_zero(work: Work, r: Ranged) -> Term:
    moved = r.but(body=r.at(r.x + r.low), low=b.ZERO, high=r.high - r.low if r.is_finite else OO)
    r.law(work, "shift", f=r.f, j=r.low)
    return r.has(value_in(_after_first_terms(work, moved, 0)))


def _reduction(laws: Laws, r: Ranged) -> tuple[Term, list[tuple[Term, standard.RowInstance]]] | None:
    """G and multiples of standard terms, such that the body is their sum plus G(k + 1) - G(k)."""
    f, antidifferences = laws.ratio(r.body), []
    multiples: list[tuple[Term, standard.RowInstance]] = []
    if not f:
        return b.ZERO, []
    if direct := standard.as_written(laws, f, r):
        return b.ZERO, [direct]
    for part in A.families(f, r.x):
        found, known = gosper.reduction(laws, part, r.x, []), []
        if found is None and (known := standard.related(laws, part, r)):
            found = gosper.reduction(laws, part, r.x, [multiple for _, multiple in known])
        if found is None:
            guess = gosper.by_shifts(laws, f, r.body, r.x)
            return None if guess is None else (guess, [])
        antidifferences += [gathered(laws, found[0], r.x)] if found[0] else []
        multiples += [(A.written(c), instance) for c, (instance, _) in zip(found[1], known, strict=True) if c]
    return b.total(antidifferences), multiples


def by_proposal(work: Work, r: Ranged) -> Term:
    """A series telescopes, by sympy's closed form for its partial sums."""
    need(r.op == "sum" and r.low.sort == INT and r.high == OO)
    need(_reduction(work.supposing(r.inside).formal_laws(), r) is None)
    budget = work.search.budget
    asking = partial(proposed, budget, antidifference, r.body, r.x)
    return _by_reduction(work, r, need(attempt(budget, asking, work.search.share(0.35))), [])


def _by_reduction(work: Work, r: Ranged, g: Term, multiples: list[tuple[Term, standard.RowInstance]]) -> Term:
    parts: list[Part] = []
    if g != b.ZERO:
        steps = r.but(body=substitute(g, {r.x: r.x + 1}) - g)
        parts.append((b.ONE, steps.body, value_in(work.attempt(telescoped, steps, r.but(body=g)))))
    for c, instance in multiples:
        term = r.but(body=instance.over(r.x).body)
        parts.append((c, term.body, value_in(work.attempt(_standard, term, instance))))
    return r.has(combine(work, r, parts))


def telescoped(work: Work, r: Ranged, g: Ranged) -> Term:
    if r.is_finite:
        work.use(sums.sum_telescopes, f=r.f, g=g.f, **r.ends)
        return r.has(g.at(r.high + 1) - g.at(r.low))
    G = on_the_reals(work, r, g.body)
    limit = limit_at_infinity(work, G)
    work.use(S.series_telescopes, G=G, a=r.low, c=limit)
    return r.has(limit - g.at(r.low))


def _standard(work: Work, r: Ranged, instance: standard.RowInstance) -> Term:
    work.use(instance.row.fact, **instance.named)
    return r.has(instance.value + difference(work, r, instance.over(r.x)))


def _product(work: Work, r: Ranged) -> Term:
    if r.is_finite:
        need(r.x not in normal(r.body).free)
        work.use(sums.product_const, c=normal(r.body), **r.ends)
        return r.has(normal(r.body) ** normal(r.high - r.low + 1))
    need(r.low.sort == INT)
    laws = work.supposing(r.inside).formal_laws()
    f = laws.ratio(r.body)
    return work.first([partial(_eulers_product, r=r, laws=laws, f=f), partial(_by_gammas, r=r, f=f)])


def _by_gammas(work: Work, r: Ranged, f: Ratio) -> Term:
    """A product of linear factors k + c telescopes, with gamma(k + c) for each."""
    factors = []
    for p, multiplicity in f.factors[1]:
        line = need(A.coefficients(p, r.x))
        need(len(line) <= 2)
        factors += [b.gamma(r.x + (line[0] / line[1]).term) ** multiplicity] if len(line) == 2 else []
    g = r.but(body=b.product_of(factors))
    G = on_the_reals(work, r, g.body)
    limit = limit_at_infinity(work, G)
    work.use(S.product_telescopes, f=r.f, G=G, a=r.low, c=limit)
    return r.has(limit / g.at(r.low))


def _eulers_product(work: Work, r: Ranged, laws: Laws, f: Ratio) -> Term:
    square = (f - 1) * Ratio.of(r.x) ** 2
    need(not A.moves(square, r.x))
    rises = laws.positive(square, strict=False)
    x = A.written(A.root(laws, square if rises else -square))
    work.use(S.sinh_product if rises else S.sine_product, x=x)
    return r.has((b.sinh if rises else b.sin)(b.PI * x) / (b.PI * x))


def as_exponential(work: Work, r: Ranged) -> Term:
    """A product of positive factors, by the sum of their logarithms."""
    logs = r.but(op="sum", body=b.log(r.body))
    if not r.is_finite:
        need(convergence(work, logs) == logs.converges)
        work.use(S.exp_series_product, f=r.f, a=r.low)
    else:
        work.use(sums.exp_sum, f=logs.f, **r.ends)
        work.use(sums.product_congr, f=r.f, g=lam(r.x, b.exp(logs.body)), **r.ends)
    return r.has(b.exp(logs.term))


def convergence(work: Work, r: Ranged) -> Term:
    """That an infinite sum or product converges, or that it does not."""
    if r.op == "product":
        as_exponential(work, r)
        return r.converges
    if r.low == MINUS_OO:
        halves = [r.but(body=r.at(-r.x), low=b.ONE), r.but(low=b.ZERO)]
        need(r.high == OO and all(work.achieves(convergence, half) for half in halves))
        work.use(S.series_both_ways, f=r.f)
        return r.converges
    return work.first(
        partial(method, r=r) for method in (_by_size, _by_leibniz, _by_rising_terms, _by_large_terms)
    )


def _by_size(work: Work, r: Ranged) -> Term:
    if (found := work.attempt(expand, r.converges)) is not None:
        return found
    laws = work.supposing(r.inside).formal_laws()
    plain = r.but(body=gathered(laws, laws.ratio(r.body), r.x))
    found = expand(work, plain.converges)
    r.law(work, "congr", f=r.f, g=plain.f)
    return Not(r.converges) if found.op == "not" else r.converges


def _by_leibniz(work: Work, r: Ranged) -> Term:
    tail = r
    for _ in range(MAX_FIRST_TERMS + 1):
        if work.achieves(alternates, tail):
            return r.converges
        tail = peel(work, tail, first=True)[1]
    raise Stuck


def alternates(work: Work, r: Ranged) -> Term:
    laws = work.supposing(r.inside).formal_laws()
    f = laws.ratio(r.body)
    need(laws.positive(-laws.times(*standard.geometric_parts(laws, f, r.x)), strict=False))
    G = on_the_reals(work, r, gathered(laws, laws.abs(f), r.x))
    need(limit_at_infinity(work, G) == b.ZERO)
    work.use(S.series_alternates, work.search.termwise, f=r.f, G=G, a=r.low)
    return r.converges


def _by_rising_terms(work: Work, r: Ranged) -> Term:
    later = peel(work, r, first=True)[1]
    need(work.search.plausible(work.goal.assume(later.inside).show(abs(r.at(r.x + 1)) >= abs(r.body))))
    work.use(S.series_never_shrinks, work.search.termwise, f=r.f, a=later.low)
    return Not(r.converges)


def radius_cases(work: Work, r: Ranged) -> tuple[Term, ...]:
    """The cases of the ratio test, if the hypotheses leave them open."""
    laws = work.supposing(r.inside).formal_laws()
    ratio = gosper.step_ratio(laws, laws.ratio(r.body), r.x)
    degree, lead = A.leading(ratio, r.x) if ratio else (1, A.ZERO)
    z = A.written(lead)
    alternatives = (abs(z) < 1, abs(z) > 1, b.Eq(z, 1), b.Eq(z, -1))
    return alternatives if degree == 0 and z.free and not any(map(work.known, alternatives)) else ()


def _by_large_terms(work: Work, r: Ranged) -> Term:
    later = peel(work, r, first=True)[1]
    laws = work.supposing(later.inside).formal_laws()
    G = on_the_reals(work, r, gathered(laws, laws.abs(laws.ratio(r.body)), r.x))
    size = need(work.supposing(b.TRUE).attempt(expand, make("limit", G, OO)))
    c = b.ONE if size.op == "not" else value_in(size) / 2
    need(work.known(c > 0))
    expand(work, make("near", G.with_args([G.args[0] >= c]), OO))
    work.use(S.series_diverges, work.search.termwise, f=r.f, G=G, a=later.low, c=c)
    return Not(r.converges)
