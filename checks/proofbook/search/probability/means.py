"""Computes with expectations: by linearity, through sums, and on samples and concrete laws."""

from __future__ import annotations

from proofbook.kernel import Goal
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.algebra.polynomials import Monomial, Poly
from proofbook.kernel.probability import discrete
from proofbook.language import build as b
from proofbook.language.terms import Term, call, fresh, lam, make, open_lam, replace, subterms
from proofbook.search.core.forms import is_known
from proofbook.search.core.steps import Forward, by, detach
from proofbook.search.core.tactics import Search

Parts = list[tuple[Term, Term]]


def collect(body: Term, x: Term) -> dict[Monomial, Poly]:
    """`body` as monomials in the atoms that depend on `x`, each with a coefficient that does not."""
    result: dict[Monomial, Poly] = {}
    poly = polynomial(body)
    for monomial in P.ordered(poly):
        moving = tuple(factor for factor in monomial if x in factor[0].free)
        fixed = tuple(factor for factor in monomial if x not in factor[0].free)
        result.setdefault(moving, {})[fixed] = poly[monomial]
    return result


def _term(monomial: Monomial) -> Term:
    return b.product_of(P.factors(monomial))


def _quotient(poly: Poly, divisor: Poly) -> Poly:
    """Empty unless `divisor` is one term that divides each term of `poly`."""
    if len(divisor) != 1:
        return {}
    ((factors, coefficient),) = divisor.items()
    if any(dict(monomial).get(atom, 0) < k for monomial in poly for atom, k in factors):
        return {}
    lowered = dict(factors)
    return {
        tuple((atom, k - lowered.get(atom, 0)) for atom, k in monomial if k > lowered.get(atom, 0)): c
        / coefficient
        for monomial, c in poly.items()
    }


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
        monomial = max(pending, key=lambda m: sum(k for _, k in m))
        single = lam(x, _term(monomial))
        # A known function with this monomial in it stands in, when the monomial alone is not known.
        stand_ins = [(g, poly) for g, poly in unused if _quotient(rest[monomial], poly.get(monomial, {}))]
        known_alone = is_known(forward.goal, make("integrable", law, single))
        within = any(poly.keys() <= rest.keys() | {()} for _, poly in stand_ins)
        if known_alone or (not within and forward.have(make("integrable", law, single), prover.guess)):
            forward.have(make("integrable", law, single), prover.evident)
            parts.append((P.to_term(rest.pop(monomial)), single))
        elif stand_ins:
            g, poly = min(stand_ins, key=lambda entry: len(entry[1].keys() - rest.keys()))
            unused.remove((g, poly))
            factor = _quotient(rest[monomial], poly[monomial])
            parts.append((P.to_term(factor), g))
            for other, coefficient in poly.items():
                rest[other] = P.subtract(rest.get(other, {}), P.multiply(factor, coefficient))
        else:
            return False
    return combine(forward, law, P.to_term(rest.get((), {})), parts)


def compute(prover: Search, forward: Forward, law: Term, f: Term) -> bool:
    """Add a fact that gives the mean of `f`, and so that it exists, from the shape of `f` or of the law."""
    x, body = open_lam(f, *forward.goal.terms)
    mean, simple = make("expect", law, f), normal(body)
    if x not in simple.free:
        return combine(forward, law, simple, [])
    if discrete.outcomes(law):
        return _by_rule(prover, forward, "outcomes", mean)
    if simple.op == "sum" and all(
        x not in limit.free and limit.sort == b.ONE.sort for limit in simple.args[1:]
    ):
        i, summand = open_lam(simple.args[0], x, *forward.goal.terms)
        return prover.use(
            forward, "mean_of_sum", D=law, F=lam(i, lam(x, summand)), a=simple.args[1], b=simple.args[2]
        )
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
    return _through_an_inner_product(prover, forward, law, x, simple)


def _by_rule(prover: Search, forward: Forward, rule: str, mean: Term) -> bool:
    count = len(forward.goal.hypotheses)
    forward.step(rule, (mean,))
    return all(prover.discharge(forward, added) for added in forward.goal.hypotheses[count:])


def _through_an_inner_product(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    if body.op != "dot":
        return False
    for fixed, moving in (body.args, body.args[::-1]):
        if x not in fixed.free and is_known(forward.goal, b.Integrable(moving, x, law)):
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
    return bool(
        f and g and prover.use(forward, "sample_pair", D=base, n=size, i=places[0], j=places[1], f=f, g=g)
    )


def _on_a_normal_law(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    centre, variance = law.args
    if body in (x, x**2, x**3, x**4):
        return prover.use(forward, "normal_moments", m=centre, v=variance)
    powers = [((x, 2),), ((x, 1),), ()]
    exponent = collect(body.args[0], x) if body.op == "exp" else None
    if exponent is None or not exponent.keys() <= set(powers):
        return False
    c2, c1, c0 = (P.to_term(exponent.get(power, {})) for power in powers)
    return prover.use(forward, "normal_exponential", m=centre, v=variance, c2=c2, c1=c1, c0=c0)
