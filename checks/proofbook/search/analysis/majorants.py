"""Guesses a larger term or integrand whose sum or integral has a closed form."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from proofbook.kernel import Refusal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.analysis.calculus import derivative
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language import build as b
from proofbook.language.sorts import SortError
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, num, replace, substitute
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis import operations_in
from proofbook.search.analysis.ranged import Ranged, value_in
from proofbook.search.analysis.work import Work


def majorants(work: Work, r: Ranged, target: Term) -> Iterator[Term]:
    if not operations_in(target):
        yield from _slopes_of(target, r)
    yield from _without_bounded_factors(work, r)
    yield from _without_sizes(work, r)
    logs = {t: t.args[0] - 1 for t in subterms(r.body) if t.op == "log" and r.x in t.free}
    yield from [replace(r.body, logs)] if logs else []


def _slopes_of(target: Term, r: Ranged) -> Iterator[Term]:
    """The target as a sum or an integral over the same range, if it moves with a limit."""
    for end, sign in ((r.high, 1), (r.low, -1))[r.op == "sum" :]:
        v = next(iter(end.free)) if len(end.free) == 1 else None
        if v is not None and v in target.free - r.body.free and normal(end - v).op == "num":
            with suppress(Refusal, SortError):
                moving = substitute(target, {v: normal(r.x + v - end)})
                if r.op == "integral":
                    yield sign * derivative(moving, r.x)
                else:
                    yield moving - substitute(moving, {r.x: r.x + 1})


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
        factors = [f for arg in term.args for f in _factors_of(arg)]
        return [num(-1), *factors] if term.op == "neg" else factors
    return [term]


def _without_sizes(work: Work, r: Ranged) -> Iterator[Term]:
    """|u| is at most (u^2/c + c)/2, which is closest in the mean when c is the root mean square of u."""
    for size in subterms(r.body):
        if size.op == "abs" and r.x in size.free and r.op == "sum":
            u, scratch = size.args[0], work.supposing(b.TRUE)
            moments = [
                work.search.evaluate(scratch, r.but(body=replace(r.body, {size: g})).term)
                for g in (b.ONE, u**2)
            ]
            if moments[0] is not None and moments[1] is not None:
                c = b.sqrt(A.written(work.formal_laws().ratio(value_in(moments[1]) / value_in(moments[0]))))
                yield replace(r.body, {size: (u**2 / c + c) / 2})
