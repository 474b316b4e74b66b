"""What is known of each member of a family, carried over to a sum of their means and to their maximum."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, call, fresh, lam, open_lam
from proofbook.language.vocabulary import range_of
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import as_a_multiple, is_plain, linear_parts
from proofbook.search.core.quotients import exact_quotient
from proofbook.search.core.steps import Forward
from proofbook.search.probability import generating
from proofbook.search.probability.arithmetic import (
    has_mean,
    means_in,
)
from proofbook.search.probability.evaluation import MeanValues
from proofbook.search.probability.events import as_a_maximum
from proofbook.search.probability.generating import MAX_RATES, written_rates
from proofbook.search.probability.moments import Moments, is_nonnegative
from proofbook.search.probability.monomials import as_one_sum, gaps_of
from proofbook.search.probability.scopes import for_all

MAX_SUMS = 6


def learn_sums(moments: Moments, *terms: Term) -> None:
    """Sum each hypothesis on the i-th means, with the weights that make it speak of the sums at hand."""
    statements = [h for h in moments.restated(moments.goal).goal.terms if is_plain(h)]
    totals = [t for t in means_in(*map(normal, [*terms, *statements])) if t.op == "sum"]
    for limits in dict.fromkeys(total.args[1:] for total in totals):
        _sum_over(
            moments, [total.args[0] for total in totals if total.args[1:] == limits][:MAX_SUMS], *limits
        )


def _sum_over(moments: Moments, summands: list[Term], low: Term, high: Term) -> None:
    prover, i = moments.prover, fresh("i", INT, *moments.goal.terms)
    found: list[Term] = []

    def derive(inner: Forward) -> Term:
        terms, evaluator = [call(f, i) for f in summands], MeanValues(prover, inner)
        for term in terms:
            evaluator.specialise(term)
        said = [h for h in inner.goal.hypotheses if i in h.free and is_plain(h) and has_mean(h)]
        gaps = [gap.args[0] for h in said for gap in gaps_of(normal(evaluator.evaluated(h)))]
        for gap in dict.fromkeys(gaps):
            for weight in dict.fromkeys(w for term in terms for w in _weights(term, gap)):
                if inner.have(weight * gap >= 0, prover.glance):
                    found.append(weight * gap)
        found.extend(term for term in terms if inner.have(term >= 0, prover.glance))
        return b.And(*[term >= 0 for term in found])

    if for_all(moments.forward, i, b.between(i, low, high), derive) is not None:
        for term in found:
            prover.use(moments.forward, "sum_mono", f=lam(i, 0), g=lam(i, term), a=low, b=high)


def _weights(term: Term, gap: Term) -> list[Term]:
    """The factors by which `term` is a multiple of one of the means in `gap`."""
    own = [monomial for monomial in polynomial(gap) if any(has_mean(atom) for atom, _ in monomial)]
    weights = [exact_quotient(polynomial(term), {monomial: Fraction(1)}) for monomial in own]
    return [P.to_term(weight) for weight in weights if weight]


def learn_triangle(moments: Moments, mean: Term) -> None:
    """Bound the mean size of a sum, or the mean of a maximum, by the mean sizes of its terms."""
    law, x, body = moments.opened(mean)
    if (sizes := _sizes(body, x)) is not None:
        moments.integrate(law, x, sizes - body >= 0, work=None)
    if (lemma := lemma_on_a_sum(body, x)) and moments.apply(lemma[0], Pr=law, **lemma[1]):
        learn_sums(moments)
    found = as_one_sum(body.args[0], x, *moments.goal.terms) if body.op == "abs" else None
    if found is not None and found[0] == b.ZERO:
        f, low, high = found[1].args
        i, term = open_lam(f, x)
        if moments.apply("mean_triangle", Pr=law, X=lam(i, lam(x, term)), a=low, n=high):
            learn_sums(moments)


def lemma_on_a_sum(body: Term, x: Term) -> tuple[str, dict[str, Term]] | None:
    """What bounds the mean length of a multiple of a sum of vectors, or its mean squared length."""
    square = body.args[0] if body.op == "sqrt" else body
    if square.op != "dot" or square.args[0] != square.args[1]:
        return None
    if not (found := as_a_multiple(square.args[0], lambda t: t.op == "sum")):
        return None
    factor, (f, low, high) = found[0], found[1].args
    i, term = open_lam(f, body, x)
    if body.op == "sqrt" and x not in factor.free:
        return "mean_norm_of_sum", {"X": lam(i, lam(x, term)), "c": factor, "a": low, "n": high}
    return "mean_square_of_sum", {"X": lam(i, lam(x, factor * term)), "a": low, "n": high}


def _sizes(body: Term, x: Term) -> Term | None:
    """The sum of the sizes of the terms that are written out in an absolute value, a norm or a maximum."""
    if body.op == "sup" and (limits := range_of(body)):
        i, member = open_lam(body.args[1], body, x)
        return b.Sum(member if is_nonnegative(member) else abs(member), i, limits[0], limits[1])
    is_length = body.op == "sqrt" and body.args[0].op == "dot" and len(set(body.args[0].args)) == 1
    if not is_length and body.op != "abs":
        return None
    whole = body.args[0].args[0] if is_length else body.args[0]
    terms = linear_parts(whole, lambda t: t.op not in ("add", "sub", "neg"), b.ONE)
    return b.total([b.sqrt(t @ t) if is_length else abs(t) for _, t in terms]) if len(terms) > 1 else None


def learn_maximum(moments: Moments, mean: Term) -> None:
    """Bound the mean of a finite maximum by the generating functions of its members."""
    law, x, body = moments.opened(mean)
    maximum = as_a_maximum(body, x)
    if maximum is None or (limits := range_of(maximum)) is None:
        return
    prover, i = moments.prover, fresh("i", INT, x, *moments.goal.terms)
    member, in_range = call(body.args[1], i), b.between(i, limits[0], limits[1])
    values = {"Pr": law, "X": lam(i, lam(x, member)), "a": limits[0], "n": limits[1]}
    found: dict[str, Term] = {}

    def at_every_rate(inner: Forward) -> Term | None:
        shape = generating.parabola(prover, inner, law, x, member)
        if shape is None or any(i in part.free for part in shape):
            return None
        found.update(m=shape[0], v=shape[1])
        return inner.goal.hypotheses[-1]

    def at_one_rate(rate: Term, inner: Forward) -> Term | None:
        bound = generating.exponent_bound(prover, inner, law, x, rate * member)
        if bound is None or i in bound.free:
            return None
        found.update(p=bound)
        return generating.bounded_by(law, x, rate * member, bound)

    def of_each(derive: partial[Term | None]) -> bool:
        return (
            prover.attempt(partial(for_all, moments.forward, i, in_range, derive), Allowance.TACTIC)
            is not None
        )

    if of_each(partial(at_every_rate)):
        moments.apply("sub_gaussian_maximum", m=found["m"], v=found["v"], **values)
    for rate in list(dict.fromkeys(written_rates(*moments.goal.terms[::-1])))[:MAX_RATES]:
        if rate.op != "num" or rate.data > 0:
            if of_each(partial(at_one_rate, rate)):
                moments.apply("maximum_bound", t=rate, p=found["p"], **values)
            else:
                moments.apply("maximum_exponential", t=rate, **values)
