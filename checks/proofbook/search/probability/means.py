"""Computes with expectations: by linearity, through sums, and on samples and concrete laws."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.probability import discrete
from proofbook.language import build as b
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, lam, make, open_lam, replace
from proofbook.search.algebra.laws import Rewriter, simplified
from proofbook.search.core.forms import is_known, surface
from proofbook.search.core.quotients import exact_quotient
from proofbook.search.core.steps import Forward, by, detach, need
from proofbook.search.core.tactics import Search
from proofbook.search.probability import conditioning, independence
from proofbook.search.probability.arithmetic import use
from proofbook.search.probability.monomials import collect, degree, is_finite_range, term_of, tidied
from proofbook.search.probability.scopes import by_equal_arguments, chained
from proofbook.search.probability.support import normal_density, sure_statements

Parts = list[tuple[Term, Term]]


def combine(forward: Forward, law: Term, constant: Term, parts: Parts) -> bool:
    """Add the mean of a combination of functions that are known to be integrable."""
    count = len(forward.goal.hypotheses)
    forward.step("linearity", (law, constant, tuple(parts)))
    for added in forward.goal.hypotheses[count:]:
        if added.op == "implies":
            return forward.have(added.args[0], lambda goal: by(goal, "assumption")) and detach(forward, added)
    return True


def _written_parts(goal: Goal, law: Term, x: Term, body: Term, factor: Term) -> Parts:
    """`body` as a combination of its parts as they are written, which may be integrable where monomials
    are not."""
    op, args = body.op, body.args
    moving = [arg for arg in args if x in arg.free]
    if moving and not is_known(goal, b.Integrable(body, x, law)):
        if op in ("add", "sub", "neg"):
            signs = {"add": [1] * len(args), "sub": [1, -1], "neg": [-1]}[op]
            return [
                p
                for sign, arg in zip(signs, args, strict=True)
                for p in _written_parts(goal, law, x, arg, sign * factor)
            ]
        if len(moving) == 1 and (op == "mul" or (op == "div" and x not in args[1].free)):
            rest = body.with_args(b.ONE if x in arg.free else arg for arg in args)
            return _written_parts(goal, law, x, moving[0], factor * rest)
    return [(normal(factor), body)]


def expand_as_written(prover: Search, forward: Forward, law: Term, f: Term) -> bool:
    x, body = open_lam(f, *forward.goal.terms)
    found = _written_parts(forward.goal, law, x, body, b.ONE)
    constant = b.total([factor * part for factor, part in found if x not in part.free])
    parts = [(factor, lam(x, part)) for factor, part in found if x in part.free]
    if found == [(b.ONE, body)] or not all(
        forward.have(make("integrable", law, g), prover.guess) for _, g in parts
    ):
        return False
    return combine(forward, law, constant, parts)


def expand(prover: Search, forward: Forward, law: Term, f: Term) -> bool:
    """Write the mean of `f` in terms of the means of its monomials, or else of known integrable functions."""
    x, body = open_lam(f, *forward.goal.terms)
    rest = collect(body, x)
    if len(rest) == 1 and () not in rest and P.constant(1) in rest.values():
        return False
    known = [h.args[1] for h in forward.goal.hypotheses if h.op == "integrable" and h.args[0] == law]
    unused = [
        (g, collect(call(g, x), x)) for g in reversed(known) if g.args[0].sort.kind in ("integer", "real")
    ]
    unused = [(g, poly) for g, poly in unused if normal(g) != normal(f)]
    parts: Parts = []
    while pending := [m for m in rest if m and rest[m]]:
        monomial = max(pending, key=degree)
        single = lam(x, term_of(monomial))
        # A known function with this monomial in it stands in, when the monomial alone is not known.
        stand_ins = [
            (g, poly) for g, poly in unused if exact_quotient(rest[monomial], poly.get(monomial, {}))
        ]
        known_alone = is_known(forward.goal, make("integrable", law, single))
        within = any(poly.keys() <= rest.keys() | {()} for _, poly in stand_ins)
        if known_alone or (not within and forward.have(make("integrable", law, single), prover.guess)):
            forward.have(make("integrable", law, single), prover.evident)
            parts.append((P.to_term(rest.pop(monomial)), single))
        elif stand_ins:
            g, poly = min(stand_ins, key=lambda entry: len(entry[1].keys() - rest.keys()))
            unused.remove((g, poly))
            factor = exact_quotient(rest[monomial], poly[monomial]) or {}
            parts.append((P.to_term(factor), g))
            for other, coefficient in poly.items():
                rest[other] = P.subtract(rest.get(other, {}), P.multiply(factor, coefficient))
        else:
            return False
    return combine(forward, law, P.to_term(rest.get((), {})), parts)


def equate(prover: Search, forward: Forward, law: Term, f: Term, g: Term) -> bool:
    """Add that two functions which are almost surely equal have one mean, from either's having one."""
    if is_known(forward.goal, make("integrable", law, f)):
        f, g = g, f
    return use(prover, forward, "mean_of_equals", D=law, f=f, g=g)


def compute(prover: Search, forward: Forward, law: Term, f: Term) -> bool:
    """Add a fact that gives the mean of `f`, and so that it exists, from the shape of `f` or of the law."""
    x, body = open_lam(f, *forward.goal.terms)
    simple = normal(body)
    if x not in simple.free:
        return combine(forward, law, simple, [])
    if discrete.outcomes(law):
        return _by_rule(prover, forward, "outcomes", make("expect", law, f))
    if simple.op == "sum" and is_finite_range(simple, x):
        return _into_a_sum(prover, forward, law, x, simple)
    if law.op == "conditional" and (known := conditioning.with_given_values(prover, forward, law, x, body)):
        return equate(prover, forward, law, f, lam(x, known))
    if _on_an_explicit_law(prover, forward, law, x, body):
        return True
    parts = collect(simple, x)
    if len(parts) != 1 or P.constant(1) not in parts.values():
        return False
    tidy = tidied(simple, x, independence.has_independence(forward.goal, law))
    if tidy != simple:
        return equate(prover, forward, law, f, lam(x, tidy))
    return any(method(prover, forward, law, x, simple) for method in _OF_A_MONOMIAL)


def _by_independence(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    product = independence.factorised(prover, forward, law, x, body)
    if product is None or normal(product) == body:
        return product is not None
    if not use(prover, forward, "mean_of_equals", D=law, f=lam(x, body), g=lam(x, product)):
        return False
    mean, split = b.Expect(body, x, law), b.Expect(product, x, law)
    value = next(v for v in stated_values(forward.goal, split) if normal(v) != normal(mean))
    return chained(forward, mean, split, value)


def stated_values(goal: Goal, mean: Term) -> Iterator[Term]:
    """The other side of each equation that has `mean` as one of its sides, the latest first."""
    key = normal(mean)
    for equation in reversed(goal.hypotheses):
        for side, other in (equation.args, equation.args[::-1]) if equation.op == "eq" else ():
            if side.op == "expect" and normal(side) == key and normal(other) != key:
                yield other


def _by_equal_distribution(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    for values in independence.twins(forward, law, x, body):
        if is_known(forward.goal, b.Integrable(body, x, law)):
            values["X"], values["Y"] = values["Y"], values["X"]
        if prover.use(forward, "same_distribution", **values):
            return True
    return False


def _into_a_sum(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    """The other factors of a monomial go inside its first sum, and then so does the mean."""
    factors = [atom for atom, k in next(iter(polynomial(body))) for _ in range(k)]
    total = next((factor for factor in factors if factor.op == "sum" and is_finite_range(factor, x)), None)
    if total is None:
        return False
    factors.remove(total)
    i, summand = open_lam(total.args[0], x, body, *forward.goal.terms)
    terms = lam(i, lam(x, b.product_of([summand, *factors])))
    return prover.use(forward, "mean_of_sum", D=law, F=terms, a=total.args[1], b=total.args[2])


def _on_an_explicit_law(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    f, simple = lam(x, body), normal(body)
    mean = make("expect", law, f)
    if law.op == "power":
        return _on_a_sample(prover, forward, law, x, body)
    if law.op == "normal" and _on_a_normal_law(prover, forward, law, x, simple):
        return True
    powers = {(), *[((x, k),) for k in range(1, 5)]}
    if law.op == "normal" and collect(simple, x).keys() <= powers:
        return expand(prover, forward, law, f)
    if law.op in ("normal", "uniform", "with_density"):
        return _by_rule(prover, forward, "integrate", mean)
    if law.op == "bind" and forward.have(make("integrable", law, f), prover.guess):
        return prover.use(forward, "mixture_mean", D=law.args[0], K=law.args[1], f=f)
    return False


def _by_rule(prover: Search, forward: Forward, rule: str, mean: Term) -> bool:
    count = len(forward.goal.hypotheses)
    forward.step(rule, (mean,))
    return all(prover.discharge(forward, added) for added in forward.goal.hypotheses[count:])


def _through_an_inner_product(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    if body.op != "dot":
        return False
    for fixed, moving in (body.args, body.args[::-1]):
        while moving.op == "matmul" and x not in moving.args[0].free:
            fixed, moving = b.transpose(moving.args[0]) @ fixed, moving.args[1]
        if x not in fixed.free and (
            is_known(forward.goal, b.Integrable(moving, x, law))
            or conditioning.by_the_tower_law(prover, forward, law, x, moving)
        ):
            return prover.use(forward, "vector_mean", D=law, u=fixed, f=lam(x, moving))
    return False


def _on_a_sample(prover: Search, forward: Forward, law: Term, sample: Term, body: Term) -> bool:
    base, size = law.args
    draw = fresh("z", base.sort.args[0], body, *forward.goal.terms)

    def of_one_draw(term: Term, place: Term) -> Term | None:
        single = replace(term, {sample[place]: draw})
        return None if sample in single.free else lam(draw, single)

    if body.op == "product" and normal(body.args[1]) == b.ONE and normal(body.args[2]) == normal(size):
        i, factor = open_lam(body.args[0], draw, sample, *forward.goal.terms)
        f = of_one_draw(factor, i)
        return f is not None and prover.use(forward, "sample_product", D=base, n=size, F=lam(i, f))
    places = [t.args[1] for t in subterms(body) if t.op == "at" and t.args[0] == sample]
    if len(places) == 1 and (f := of_one_draw(body, places[0])):
        return prover.use(forward, "sample_marginal", D=base, n=size, i=places[0], f=f)
    poly = polynomial(body)
    if len(places) != 2 or len(poly) != 1 or P.leading(poly) != 1:
        return False
    factors = P.factors(next(iter(poly)))
    first = [factor for factor in factors if of_one_draw(factor, normal(places[0]))]
    halves = first, [factor for factor in factors if factor not in first]
    f, g = (
        of_one_draw(b.product_of(half), normal(place)) for half, place in zip(halves, places, strict=True)
    )
    if f is None or g is None or not forward.have(b.Ne(*places), prover.glance):
        return False
    return prover.use(forward, "sample_pair", D=base, n=size, i=places[0], j=places[1], f=f, g=g)


def on_a_shorter_sample(prover: Search, forward: Forward, mean: Term, size: Term) -> bool:
    """Add that `mean`, over a sample, is the same over the first `size` draws."""
    (base, longer), f = mean.args[0].args, mean.args[1]
    sample = fresh("S", f.data, mean, *forward.goal.terms)
    other, i = fresh("T", f.data, sample, mean, *forward.goal.terms), fresh("i", size.sort, size)
    alike = b.ForAll(i, b.Implies(b.between(i, 1, size), b.Eq(sample[i], other[i])))
    reads_no_more = b.ForAll(sample, b.ForAll(other, b.Implies(alike, b.Eq(call(f, sample), call(f, other)))))
    return (
        forward.have(b.between(size, 0, longer), prover.evident)
        and forward.have(reads_no_more, partial(by_equal_arguments, prover))
        and prover.use(forward, "sample_prefix", D=base, n=size, m=longer, G=f)
    )


def _with_logarithms_expanded(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    """The logarithm of a ratio of Gaussian densities is a quadratic."""
    explicit = body
    for density in surface(body):
        if (
            density.op == "density"
            and density.args[1].op == "normal"
            and density.args[::2] == (normal(law), x)
        ):
            need(normal_density(prover, forward, law, density.args[1]))
            sure = [call(p, x) for p in sure_statements(forward, law)]
            ratio = next(e.args[1] for e in sure if e.op == "eq" and normal(e.args[0]) == density)
            explicit = replace(explicit, {density: ratio})
    expanded = simplified(Rewriter(lambda _: True), explicit >= 0, factor=False).args[0]
    is_polynomial = all(atom == x for monomial in collect(expanded, x) for atom, _ in monomial)
    return is_polynomial and use(prover, forward, "mean_of_equals", D=law, f=lam(x, body), g=lam(x, expanded))


def _on_a_normal_law(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    centre, variance = law.args
    if any(t.op == "log" and x in t.free for t in surface(body)):
        return _with_logarithms_expanded(prover, forward, law, x, body)
    if body in (x, x**2, x**3, x**4):
        return prover.use(forward, "normal_moments", m=centre, v=variance)
    powers = [((x, 2),), ((x, 1),), ()]
    exponent = collect(body.args[0], x) if body.op == "exp" else None
    if exponent is None or not exponent.keys() <= set(powers):
        return False
    c2, c1, c0 = (P.to_term(exponent.get(power, {})) for power in powers)
    return prover.use(forward, "normal_exponential", m=centre, v=variance, c2=c2, c1=c1, c0=c0)


_OF_A_MONOMIAL = (
    conditioning.by_the_tower_law,
    _by_independence,
    _by_equal_distribution,
    _into_a_sum,
    _through_an_inner_product,
)
