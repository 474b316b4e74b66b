"""Bounds a moment generating function from the shape of its exponent, and so bounds tails and maxima.

`exponent_bound` follows the textbook: independent parts multiply, and a bounded variable has Hoeffding's
lemma. The rate of Chernoff's bound is then the vertex of a parabola.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from proofbook.kernel import Goal
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, lam, open_lam, substitute
from proofbook.search.algebra.laws import Rewriter, simplified
from proofbook.search.core.budget import Allowance
from proofbook.search.core.quotients import cancelled, quotient
from proofbook.search.core.steps import Forward, detach, need
from proofbook.search.core.tactics import Search
from proofbook.search.probability import independence
from proofbook.search.probability.arithmetic import (
    has_mean,
    use,
)
from proofbook.search.probability.evaluation import MeanValues
from proofbook.search.probability.monomials import as_one_sum, collect, summands
from proofbook.search.probability.scopes import for_all, rewritten
from proofbook.search.probability.support import learn_supports, limits_of
from proofbook.search.probability.views import places_in, view

MAX_RATES = 3
BOUNDING = "bounding a generating function"


def bounded_by(law: Term, x: Term, exponent: Term, bound: Term) -> Term:
    """That E[exp(exponent)] exists and is at most exp(bound)."""
    function = b.exp(exponent)
    return b.And(b.Integrable(function, x, law), b.Expect(function, x, law) <= b.exp(bound))


def exponent_bound(prover: Search, forward: Forward, law: Term, x: Term, exponent: Term) -> Term | None:
    """Some p for which `bounded_by(law, x, exponent, p)` could be added."""
    evaluator = MeanValues(prover, forward)
    evaluator.specialise(b.Expect(exponent, x, law))
    for method in (_by_hypothesis, _of_a_sum, _of_two_parts, _of_one_draw, _by_hoeffding, _of_a_gaussian):
        with prover.within(BOUNDING):
            found = prover.attempt(partial(method, evaluator, law, x, exponent), Allowance.TACTIC)
        if found is not None:
            known, bound = found
            shift = normal(exponent - known)
            if shift == b.ZERO:
                return bound
            values = {"Pr": law, "U": lam(x, exponent), "V": lam(x, known), "c": shift, "p": bound}
            return bound + shift if prover.use(forward, "exponential_shift", **values) else None
    return None


# Each method gives an exponent that differs from the one asked for by a constant, and the bound on it.
Found = tuple[Term, Term] | None
# A law, its draw and an exponent there, and the step that equates the two generating functions.
Transfer = tuple[Term, Term, Term, Callable[[], bool]]


def exponential_cap(statement: Term) -> tuple[Term, Term] | None:
    """The mean and its bound, if `statement` bounds the mean of an exponential above."""
    if statement.op not in ("le", "ge", "eq"):
        return None
    mean, bound = statement.args[:: -1 if statement.op == "ge" else 1]
    return (mean, bound) if mean.op == "expect" and mean.args[1].args[0].op == "exp" else None


def has_every_rate(goal: Goal) -> bool:
    """Whether a hypothesis bounds a generating function at every rate."""
    bodies = [h.args[0].args[0] for h in goal.hypotheses if h.op == "forall" and h.args[0].data == s.REAL]
    return any(exponential_cap(part) for body in bodies for part in b.conjuncts(body))


def _by_hypothesis(evaluator: MeanValues, law: Term, x: Term, exponent: Term) -> Found:
    prover, forward = evaluator.prover, evaluator.forward
    for hypothesis in forward.goal.hypotheses:
        _specialise_at_the_rate(prover, forward, hypothesis, law, x, exponent)
    for hypothesis in reversed(forward.goal.hypotheses):
        mean, cap = exponential_cap(hypothesis) or (None, b.ZERO)
        # An equation between two generating functions bounds neither.
        is_circular = any(t.op == "exp" and t.loose for t in subterms(cap, closed=False))
        if mean is None or normal(mean.args[0]) != normal(law) or is_circular:
            continue
        known = call(mean.args[1], x).args[0]
        bound = cap.args[0] if cap.op == "exp" else normal(b.log(cap))
        if x not in normal(exponent - known).free and forward.have(
            bounded_by(law, x, known, bound), prover.guess
        ):
            return known, bound
    return None


def _specialise_at_the_rate(
    prover: Search, forward: Forward, hypothesis: Term, law: Term, x: Term, exponent: Term
) -> None:
    """Use a bound that holds at every rate, at the rate that gives `exponent`."""
    if hypothesis.op != "forall" or hypothesis.args[0].data != s.REAL:
        return
    rate, body = open_lam(hypothesis.args[0], x, exponent)
    for part in b.conjuncts(body.args[1] if body.op == "implies" else body):
        if (found := exponential_cap(part)) and normal(found[0].args[0]) == normal(law):
            known = call(found[0].args[1], x).args[0]
            theirs, ours = summands(substitute(known, {rate: b.ONE}), x)[1], summands(exponent, x)[1]
            if ours and [m for _, m in theirs] == [m for _, m in ours]:
                value = quotient(ours[0][0], theirs[0][0])
                forward.step("specialise", (hypothesis, value))
                instance = call(hypothesis.args[0], value)
                if instance.op == "implies" and forward.have(instance.args[0], prover.evident):
                    detach(forward, instance)


def _of_a_sum(evaluator: MeanValues, law: Term, x: Term, exponent: Term) -> Found:
    prover, forward = evaluator.prover, evaluator.forward
    found = as_one_sum(exponent, x, *forward.goal.terms)
    values = found and independence.over_members(prover, forward, law, x, *found[1].args)
    if not found or not values:
        return None
    f, low, high = found[1].args
    i, term = open_lam(f, x, *forward.goal.terms)
    bounds = []

    def derive(inner: Forward) -> Term | None:
        bounds.append(exponent_bound(prover, inner, law, x, term))
        return None if bounds[0] is None else bounded_by(law, x, term, bounds[0])

    if for_all(forward, i, b.between(i, low, high), derive) is None or bounds[0] is None:
        return None
    if not prover.use(forward, "family_exponential_bound", p=lam(i, bounds[0]), **values):
        return None
    total = b.Sum(bounds[0], i, low, high)
    simpler = evaluator.counted(normal(total), low, high)
    statement = b.Expect(b.exp(found[1]), x, law) <= b.exp(normal(total))
    rewritten(forward, statement, {normal(total): simpler} if simpler != normal(total) else {})
    return found[1], simpler


def _of_two_parts(evaluator: MeanValues, law: Term, x: Term, exponent: Term) -> Found:
    prover, forward = evaluator.prover, evaluator.forward
    found = independence.split(prover, forward, law, x, [c * m for c, m in summands(exponent, x)[1]], "sum")
    if found is None:
        return None
    u, v, values = found
    p = exponent_bound(prover, forward, law, x, u)
    q = None if p is None else exponent_bound(prover, forward, law, x, v)
    if p is None or q is None:
        return None
    is_proved = prover.use(
        forward, "independent_exponential_bound", U=lam(x, u), V=lam(x, v), p=p, q=q, **values
    )
    return (u + v, p + q) if is_proved else None


def _of_one_draw(evaluator: MeanValues, law: Term, x: Term, exponent: Term) -> Found:
    """What is known of a draw of a sample, or of an i.i.d. family, is said of another variable."""
    prover, forward = evaluator.prover, evaluator.forward
    for there, y, same, transfer in _transfers(evaluator, law, x, exponent):
        bound = exponent_bound(prover, forward, there, y, same)
        if bound is not None and transfer():
            return (
                (exponent, bound)
                if forward.have(bounded_by(law, x, exponent, bound), prover.evident)
                else None
            )
    return None


def _transfers(evaluator: MeanValues, law: Term, x: Term, exponent: Term) -> Iterator[Transfer]:
    prover, forward = evaluator.prover, evaluator.forward
    if law.op == "power":
        base, size = law.args
        member = lam(i := fresh("i", s.INT, x), x[i])
        for place in places_in(exponent, member)[:1]:
            if f := view(exponent, x[place], x):
                z = fresh("z", f.data, exponent, *forward.goal.terms)
                marginal = partial(prover.use, forward, "sample_marginal", D=base, n=size, i=place)
                yield base, z, call(f, z), partial(marginal, f=lam(z, b.exp(call(f, z))))
    for values in independence.twins(forward, law, x, b.exp(exponent)):
        same = call(values["f"], call(values["Y"], x)).args[0]
        yield law, x, same, partial(prover.use, forward, "same_distribution", **values)


def _by_hoeffding(evaluator: MeanValues, law: Term, x: Term, exponent: Term) -> Found:
    prover, forward = evaluator.prover, evaluator.forward
    learn_supports(prover, forward, law)
    _, parts = summands(exponent, x)
    if not parts:
        return None
    whole = b.total([quotient(factor, parts[0][0]) * part for factor, part in parts])
    limits = limits_of(forward, law, x, whole)
    if limits is None:
        return None
    rate, (low, high) = parts[0][0], limits
    if not use(prover, forward, "hoeffding_lemma", Pr=law, X=lam(x, whole), t=rate, a=low, b=high):
        return None
    mean = b.Expect(whole, x, law)
    known, bound = rate * (whole - mean), rate**2 * (high - low) ** 2 / 8
    changes = evaluator.changes(mean)
    for statement in b.conjuncts(bounded_by(law, x, known, bound)):
        rewritten(forward, statement, changes)
    return rate * (whole - changes.get(mean, mean)), bound


def _of_a_gaussian(evaluator: MeanValues, law: Term, x: Term, exponent: Term) -> Found:
    """Under an explicit law, the generating function may be an exponential itself."""
    if law.op != "normal":
        return None
    mean = b.Expect(b.exp(exponent), x, law)
    value = _logarithm(evaluator.evaluated(mean))
    if value is None or has_mean(value):
        return None
    is_proved = evaluator.forward.have(bounded_by(law, x, exponent, value), evaluator.prover.guess)
    return (exponent, value) if is_proved else None


def _logarithm(value: Term) -> Term | None:
    """The logarithm of a product of exponentials."""
    poly = polynomial(value)
    if len(poly) != 1 or P.leading(poly) != 1 or any(atom.op != "exp" for atom in P.atoms(poly)):
        return None
    return normal(b.total([factor.args[0] for factor in P.factors(next(iter(poly)))]))


def _factored(term: Term) -> Term:
    """With each number cancelled against its reciprocal, and in factors, so that its sign is plain."""
    relation = P.to_term(cancelled(polynomial(term))) >= 0
    return simplified(Rewriter(lambda _: False), relation, factor=True).args[0]


def parabola(prover: Search, forward: Forward, law: Term, x: Term, value: Term) -> tuple[Term, Term] | None:
    """Add that E[exp(t value)] <= exp(t m + t^2 v / 2) for all t > 0, and give m and v."""
    t = fresh("t", s.REAL, value, *forward.goal.terms)
    found: list[Term] = []

    def derive(inner: Forward) -> Term | None:
        bound = exponent_bound(prover, inner, law, x, t * value)
        powers = {} if bound is None else collect(bound, t)
        if bound is None or not powers.keys() <= {((t, 1),), ((t, 2),)}:
            return None
        found.extend(_factored(P.to_term(P.scale(powers.get(((t, k),), {}), k))) for k in (1, 2))
        neater = t * found[0] + t**2 * found[1] / 2
        if normal(neater) != normal(bound):
            need(inner.have(b.Eq(bound, neater), partial(prover.scalar, work=Allowance.SIDE)))
            statement = b.Expect(b.exp(t * value), x, law) <= b.exp(bound)
            rewritten(inner, statement, {bound: neater})
        return bounded_by(law, x, t * value, neater)

    return None if for_all(forward, t, t > 0, derive) is None else (found[0], found[1])


def written_rates(*statements: Term) -> Iterator[Term]:
    """The factor before the random part, in each exponential whose mean is written."""
    for mean in subterms(*statements, closed=False):
        if mean.op == "expect" and mean.args[1].args[0].op == "exp":
            exponent = normal(mean.args[1].args[0].args[0])
            for term in exponent.args if exponent.op == "add" else [exponent]:
                factors = term.args if term.op == "mul" else [term]
                if any(factor.loose for factor in factors):
                    yield normal(b.product_of([factor for factor in factors if not factor.loose]))
                    break
