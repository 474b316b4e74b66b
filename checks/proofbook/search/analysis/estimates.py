"""Bounds a sum or an integral that has no closed form by one that has."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from proofbook.kernel import Goal, Proof, Refusal
from proofbook.kernel.calculus import derivative
from proofbook.kernel.facts import series as S
from proofbook.kernel.facts import sums as F
from proofbook.kernel.normal import normal
from proofbook.kernel.ranges import ranges_under
from proofbook.language import build as b
from proofbook.language.build import OO, And
from proofbook.language.sorts import INT, REAL
from proofbook.language.terms import Term, fresh, make, num, open_lam, replace, substitute, subterms
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis import operations_in, sums, tails
from proofbook.search.analysis.antiderivatives import antiderivative
from proofbook.search.analysis.ranged import Part, Ranged, combine, compare, gap_of, peel, value_in
from proofbook.search.analysis.work import Step, Stuck, Work, need
from proofbook.search.inequalities.shapes import linear_in
from proofbook.search.inequalities.solver import kept


class Bound(NamedTuple):
    """The conclusion, as `r` against `target`."""

    r: Ranged
    target: Term
    strict: bool

    @property
    def relation(self) -> str:
        return "lt" if self.strict else "le"

    @property
    def statement(self) -> Term:
        return make(self.relation, self.r.term, self.target)


def _ranged(work: Work) -> list[Term]:
    return [t for t in operations_in(work.goal.conclusion) if t.op in ("sum", "integral") and not t.loose]


def _isolate(work: Work, chosen: Term) -> tuple[Bound, int]:
    """Gather all that runs over the range of `chosen` on the smaller side, and say how many terms that took."""
    gap, parts = gap_of(work.goal.conclusion), list[Part]()
    r = Ranged.of(work, chosen)
    for term in _ranged(work):
        if term.op == chosen.op and list(map(normal, term.args[1:])) == list(map(normal, chosen.args[1:])):
            name = fresh("total", REAL, gap)
            slope, _ = need(linear_in(replace(gap, {term: name}), name))
            gap = _without(gap, term)
            parts.append((normal(-slope), term.args[0](r.x), term))
    r = r.but(body=b.total([g if c == b.ONE else c * g for c, g, _ in parts]))
    need(work.attempt(lambda sheet: r.has(combine(sheet, r, parts))))
    return Bound(r, gap, work.goal.conclusion.op in ("lt", "gt")), len(parts)


def _without(gap: Term, term: Term) -> Term:
    """`gap` with 0 for `term`, and otherwise as it was written."""
    if gap == term or gap.op not in ("add", "sub", "neg", "mul", "div"):
        return replace(gap, {term: b.ZERO})
    args = [_without(arg, term) for arg in gap.args]
    if gap.op == "add" or (gap.op == "sub" and args[1] == b.ZERO):
        return b.total([arg for arg in args if arg != b.ZERO])
    vanishes = b.ZERO in args[: 1 if gap.op == "div" else None] and gap.op != "sub"
    return b.ZERO if vanishes else gap.with_args(args)


def _meets(work: Work, bound: Term, target: Term, op: str) -> tuple[Term, Proof]:
    """The comparison and its proof. It is added last, since as a hypothesis it would slow the other steps."""
    statement, search = make(op, bound, target), work.search
    inner = [t for t in operations_in(statement) if t.op in ("sum", "integral") and not t.loose]
    exist = [h for h in work.goal.hypotheses if h in [Ranged.of(work, t).converges for t in inner]]
    search.note_learnt(exist, work.goal)
    goal = Goal((*search.context(work.goal), *exist), statement)
    need(bool(inner) or search.plausible(goal))
    return statement, kept(goal.hypotheses, need(search.prove(goal)))


def _finish(work: Work, bound: Term, target: Term, op: str) -> None:
    statement, proof = _meets(work, bound, target, op)
    work.step("cut", (statement,), proof)


def by_merging(work: Work) -> Proof | None:
    """Two sums over one range may have a difference with a closed form, as after integrating by parts."""
    need(len(_ranged(work)) > 1)
    (r, target, strict), count = _isolate(work, _ranged(work)[-1])
    need(count > 1)
    value = value_in(work.search.evaluate(work, r))
    _finish(work, value, target, "eq" if work.goal.conclusion.op == "eq" else "lt" if strict else "le")
    return work.linearly(work.goal)


def by_logarithms(work: Work) -> Proof | None:
    products = [t for t in operations_in(work.goal.conclusion) if t.op == "product" and not t.loose]
    term = need(products[0] if products else None)
    work.rewrite(term, value_in(work.attempt(sums.as_exponential, Ranged.of(work, term))))
    return work.search.prove(work.goal)


def by_bounds(work: Work) -> Proof | None:
    search = work.search
    need(work.goal.conclusion.op not in ("eq", "ne") and search.active.count(by_bounds) <= 2)
    bound, _ = _isolate(work, need(next(reversed(_ranged(work)), None)))
    r, target, _ = bound
    even = [b.ZERO]
    if r.is_finite and not operations_in(target) and normal(target) != b.ZERO:
        even.append(target / (r.high - r.low + int(r.op == "sum")))
    methods: list[Step] = [partial(_by_majorant, bound=bound, larger=m) for m in even]
    sum_methods = [partial(method, bound=bound) for method in (_by_tail, _by_curvature, _by_series)] * (
        r.op == "sum"
    )
    methods += sum_methods * (not r.is_finite)
    methods += [partial(_by_majorant, bound=bound, larger=m) for m in dict.fromkeys(_majorants(work, bound))]
    for method in [*methods, *sum_methods * r.is_finite, partial(_after_first_term, bound=bound)]:
        with search.share(0.6):
            if work.achieves(method):
                return work.linearly(work.goal)
    return None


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


def _tightest(work: Work, bound: Bound, upper: Term) -> tuple[Term, Proof]:
    """That an upper bound meets the target, strictly if that is wanted and so."""
    if bound.strict:
        with suppress(Stuck):
            return _meets(work, upper, bound.target, "lt")
    return _meets(work, upper, bound.target, "le")


def _by_majorant(work: Work, bound: Bound, larger: Term) -> Term:
    r, search = bound.r, work.search
    need(search.plausible(work.goal.assume(r.inside).show(r.body <= larger)))
    upper = value_in(search.evaluate(work, r.but(body=larger)))
    statement, proof = _tightest(work, bound, upper)
    compare(work, r, larger, bound.strict and statement.op == "le", search.termwise)
    work.step("cut", (statement,), proof)
    return bound.statement


def _majorants(work: Work, bound: Bound) -> Iterator[Term]:
    r, target, _ = bound
    if not operations_in(target):
        yield from _slopes_of(target, r)
    yield from _without_bounded_factors(work, r)
    yield from _without_sizes(work, r)
    logs = {t: t.args[0] - 1 for t in subterms(r.body) if t.op == "log" and r.x in t.free}
    yield from [replace(r.body, logs)] if logs else []


def _slopes_of(target: Term, r: Ranged) -> Iterator[Term]:
    """The target as a sum or an integral over the same range, if it moves with a limit."""
    for end, sign in ((r.high, 1), (r.low, -1))[r.op == "sum" :]:
        for v in (
            end.free & target.free
            if len(end.free) == 1 and normal(end - next(iter(end.free))).op == "num"
            else ()
        ):
            if v in r.body.free or (v.sort == INT) != (r.op == "sum"):
                continue
            moving = substitute(target, {v: normal(r.x + v - end)})
            with suppress(Refusal):
                if r.op == "integral":
                    yield sign * derivative(moving, r.x)
                else:
                    yield moving - substitute(moving, {r.x: r.x - sign})


def _without_bounded_factors(work: Work, r: Ranged) -> Iterator[Term]:
    """The body with some factors replaced by bounds on them: all but one, or just one."""
    scratch = work.supposing(r.inside)
    laws, known = scratch.formal_laws(), ranges_under(work.search.context(scratch.goal))
    factors = _factors_of(r.body)
    moving = [f for f in factors if r.x in f.free]
    choices = [[f] for f in moving] + [[g for g in moving if g is not f] for f in moving]
    for dropped in choices if len(moving) > 1 else ():
        main = b.product_of([f for f in factors if not any(f is g for g in dropped)])
        low, high = known.of(b.product_of(dropped))[:2]
        sign = laws.sign(laws.ratio(main), strict=False)
        ends = [r.but(body=b.product_of(dropped)).at(end) for end in r.ends.values()]
        extreme = high if sign > 0 else low if sign < 0 else max(-low, high)
        if isinstance(extreme, Fraction) and extreme.denominator <= 12:
            yield extreme * (main if sign else abs(main))
        elif sign:
            yield from (end * main for end in ends)


def _factors_of(term: Term) -> list[Term]:
    if term.op in ("mul", "div", "neg"):
        if term.op == "div":
            return _factors_of(term.args[0]) + [1 / f for f in _factors_of(term.args[1])]
        return [num(-1)] * (term.op == "neg") + [f for arg in term.args for f in _factors_of(arg)]
    return [term]


def _without_sizes(work: Work, r: Ranged) -> Iterator[Term]:
    """|u| is at most (u^2/c + c)/2, which is closest in the mean when c is the root mean square of u."""
    for size in subterms(r.body):
        if size.op == "abs" and r.x in size.free and r.op == "sum":
            u, scratch = size.args[0], work.supposing(b.TRUE)
            moments = [
                work.search.evaluate(scratch, r.but(body=replace(r.body, {size: g}))) for g in (b.ONE, u**2)
            ]
            if moments[0] is not None and moments[1] is not None:
                c = b.sqrt(A.written(work.formal_laws().ratio(value_in(moments[1]) / value_in(moments[0]))))
                yield replace(r.body, {size: (u**2 / c + c) / 2})


def _by_series(work: Work, bound: Bound) -> Term:
    """A finite sum is the whole series less its tail."""
    r = bound.r
    need(r.op == "sum" and r.is_finite and r.high.free.isdisjoint(r.body.free))
    whole, tail = r.but(high=OO), r.but(low=normal(r.high + 1), high=OO)
    found = work.search.evaluate(work, whole)
    if found is None:
        need(work.attempt(sums.convergence, whole) == whole.converges)
    work.use(S.series_split, f=r.f, a=r.low, j=r.high)
    work.show(tail.converges, work.linearly)
    if found is not None:
        _finish(work, value_in(found) - tail.term, bound.target, bound.relation)
    else:
        nothing = tail.but(body=b.ZERO)
        nothing.law(work, "zero")
        compare(work, nothing, r.body, bound.strict, work.search.termwise)
        _finish(work, whole.term, bound.target, "le")
    return bound.statement


def _by_tail(work: Work, bound: Bound) -> Term:
    need(bound.r.op == "sum")
    for method in tails.METHODS:
        if (found := work.attempt(method, bound.r)) is not None:
            with suppress(Stuck):
                _finish(work, tails.ends(found)[1], bound.target, bound.relation)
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
            upper = value_in(work.attempt(sums.telescoped, steps, g))
            statement, proof = _tightest(work, bound, upper)
            compare(work, r, steps.body, bound.strict and statement.op == "le", search.termwise)
            work.step("cut", (statement,), proof)
            return bound.statement
    raise Stuck


def _after_first_term(work: Work, bound: Bound) -> Term:
    need(bound.r.op == "sum" and work.search.active.count(by_bounds) == 1)
    first, rest = peel(work, bound.r, first=True)
    work.show(rest.converges, work.linearly)
    _finish(work, first + rest.term, bound.target, bound.relation)
    return bound.statement


def by_weights(work: Work) -> Proof | None:
    """Chernoff's trick: weight the terms by powers of z, and let the sum run over the whole row."""
    need(work.goal.conclusion.op not in ("eq", "ne"))
    bound, _ = _isolate(work, need(next(reversed(_ranged(work)), None)))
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
    statement, proof = _meets(work, value_in(search.evaluate(work, row)), bound.target, bound.relation)
    compare(work, r, row.body, False, search.termwise)
    work.use(F.sum_subrange, search.termwise, f=row.f, a=row.low, b=row.high, m=r.low, n=r.high)
    work.step("cut", (statement,), proof)
    return bound.statement
