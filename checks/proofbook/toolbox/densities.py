"""The divergences of product laws and of shifted Gaussians, from their densities."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.extension import extended

A = Space("A")
x, S = symbols("x", A), symbols("S", Sequences(A))
Q, prior, tilted = symbols("Q P R", Laws(A))
r = function("r", A, Reals, borel=False)
f = function("f", Sequences(A), Reals, borel=False)
event = function("B", A, Statements, borel=False)
i, k, n = integers("i k n")
BOTH_SIGNS = {Q: signs, prior: signs}


def has_the_density(law: Any, base: Any, value: Any, point: Any = x) -> Any:
    """`value`, a function of `point`, is the density of `law` with respect to `base`."""
    return has_density(law, base) & almost_surely(Eq(density(law, base, point), value), (point, base))


@book.lemma(
    "mean-by-density",
    Eq(E(r(x), (x, Q)), E(density(Q, prior, x) * r(x), (x, prior))),
    given=[has_density(Q, prior), ForAll(x, between(r(x), 0, 1))],
    title="A bounded function, under a law with a density",
    example={**BOTH_SIGNS, r: Lambda(x, 1)},
)
def mean_by_density(proof: Script) -> None:
    """This is the change of measure."""
    proof.have(defined(E(r(x), (x, Q))))
    proof.conclude(fact("change_of_measure")(Q=Q, D=prior, f=r))


weighs_events = ForAll(event, Eq(P(event(x), (x, Q)), E(r(x) * indicator(event(x)), (x, prior))))


@book.lemma(
    "density-from-events",
    has_the_density(Q, prior, r(x)),
    given=[almost_surely(r(x) >= 0, (x, prior)), weighs_events],
    title="A function that weighs every event as a law does is its density",
    example={**BOTH_SIGNS, r: Lambda(x, 1)},
)
def density_from_events(proof: Script) -> None:
    """Some law has that density, and it gives each event the same probability."""
    proof.have(Eq(E(r(x), (x, prior)), 1), by=specialise(weighs_events, Lambda(x, true)))
    proof.obtain(tilted, has_the_density(tilted, prior, r(x)), by=fact("law_with_density")(D=prior, f=r))
    with proof.fix(event):
        proof.start(P(event(x), (x, tilted)))
        by_density = mean_by_density(Q=tilted, r=Lambda(x, indicator(event(x))))
        proof.eq(E(density(tilted, prior, x) * indicator(event(x)), (x, prior)), by=by_density)
        proof.eq(E(r(x) * indicator(event(x)), (x, prior)))
        proof.eq(P(event(x), (x, Q)), by=specialise(weighs_events, event))
    proof.have(Eq(Q, tilted), by=fact("equal_laws")(Q=Q, D=tilted))
    proof.conclude(rewrite(Q, tilted))


ratio = Lambda(x, density(Q, prior, x))


def weight(count: Any, points: Any = S) -> Any:
    return Product(r(points[i]), (i, 1, count))


def is_reweighted(count: Any) -> Any:
    alike = Eq(E(f(S), (S, sample(Q, count))), E(weight(count) * f(S), (S, sample(prior, count))))
    return ForAll(f, alike, where=ForAll(S, between(f(S), 0, 1)))


is_a_weight = [has_the_density(Q, prior, r(x)), ForAll(x, r(x) >= 0)]


@book.lemma(
    "product-weight",
    is_reweighted(n),
    given=[n >= 0, *is_a_weight],
    title="A sample is reweighted by the product of the densities",
    example={**BOTH_SIGNS, r: Lambda(x, 1)},
)
def product_weight(proof: Script) -> None:
    """Change the measure of one draw at a time."""
    is_bounded = ForAll(S, between(f(S), 0, 1))
    proof.have(Eq(E(density(Q, prior, x), (x, prior)), 1), by=mean_by_density(Q=Q, P=prior, r=Lambda(x, 1)))
    proof.have(Eq(E(density(Q, prior, x), (x, prior)), E(r(x), (x, prior))))
    with proof.fix(f, given=[is_bounded]):
        proof.have(Eq(sample(Q, 0), sample(prior, 0)), by=fact("sample_empty")(Q=Q, D=prior))
        proof.have(defined(E(f(S), (S, sample(prior, 0)))))
        proof.have(
            Eq(E(f(S), (S, sample(Q, 0))), E(f(S), (S, sample(prior, 0)))),
            by=rewrite(sample(Q, 0), sample(prior, 0)),
        )
    with proof.fix(k, given=[k >= 0, is_reweighted(k)]) as step, proof.fix(f, given=[is_bounded]):
        longer, old, new = extended(S, k, x), (S, sample(prior, k)), (S, sample(prior, k + 1))
        average, weighted = Lambda(S, E(f(longer), (x, Q))), Lambda(S, weight(k + 1) * f(S))
        with proof.fix(S):
            with proof.fix(x):
                proof.show(between(f(longer), 0, 1), by=specialise(is_bounded, longer))
                factor = Lambda(i, r(longer[i]))
                proof.have(
                    Eq(weight(k, longer), weight(k)),
                    by=fact("product_congr")(f=factor, g=Lambda(i, r(S[i])), a=1, b=k),
                )
                proof.have(
                    Eq(weight(k + 1, longer), weight(k) * r(x)),
                    by=fact("product_last")(f=factor, a=1, b=k + 1),
                )
                proof.show(Eq(weighted(longer), weight(k) * (r(x) * f(longer))))
            proof.show(between(average(S), 0, 1))
            proof.start(average(S))
            proof.eq(
                E(density(Q, prior, x) * f(longer), (x, prior)), by=mean_by_density(r=Lambda(x, f(longer)))
            )
            proof.eq(E(r(x) * f(longer), (x, prior)))
            proof.start(weight(k) * average(S))
            proof.eq(E(weight(k) * (r(x) * f(longer)), (x, prior)))
            proof.eq(E(weighted(longer), (x, prior)))
            proof.show(Eq(weight(k) * average(S), E(weighted(longer), (x, prior))))
            factors = Lambda(i, r(S[i]))
            proof.have(weight(k + 1) >= 0, by=fact("product_mono")(f=factors, g=factors, a=1, b=k + 1))
            proof.show(between(weighted(S), 0, weight(k + 1)))
        proof.have(defined(E(weight(k + 1), new), E(f(S), (S, sample(Q, k + 1)))))
        proof.have(defined(E(weighted(S), new)), by=dominated_by(weight(k + 1), S))
        proof.start(E(f(S), (S, sample(Q, k + 1))))
        proof.eq(E(average(S), (S, sample(Q, k))), by=fact("sample_step")(D=Q, G=f, n=k))
        proof.eq(E(weight(k) * average(S), old), by=specialise(is_reweighted(k), average))
        proof.eq(E(weighted(longer), old, (x, prior)))
        proof.eq(E(weighted(S), new), by=fact("sample_step")(D=prior, G=weighted, n=k))
    proof.conclude([induction(n, 0), specialise(step, n)])


@book.lemma(
    "product-divergence",
    Eq(KL(sample(Q, n), sample(prior, n)), n * KL(Q, prior)),
    given=[n >= 1, defined(KL(Q, prior))],
    title="The divergence between two samples is n times that between single draws",
    example=BOTH_SIGNS,
)
def product_divergence(proof: Script) -> None:
    """The density of a sample is a product, so its logarithm is a sum."""
    ours, theirs, some = (
        (S, sample(Q, n)),
        (S, sample(prior, n)),
        function("C", Sequences(A), Statements, borel=False),
    )
    proof.have(has_density(Q, prior))
    is_ratio = ForAll(x, Eq(r(x), abs(ratio(x))))
    proof.obtain(r, is_ratio, by=exhibit(Lambda(x, abs(ratio(x)))))
    proof.have(And(*is_a_weight))
    proof.have(almost_surely((r(x) > 0) & Eq(log(r(x)), log(ratio(x))), (x, Q)))
    factors = Lambda(i, r(S[i]))
    with proof.fix(S):
        proof.have(weight(n) >= 0, by=fact("product_mono")(f=factors, g=factors, a=1, b=n))
    proof.use(product_weight)
    with proof.fix(some):
        inside = Lambda(S, indicator(some(S)))
        proof.have(
            Eq(E(inside(S), ours), E(weight(n) * inside(S), theirs)), by=specialise(is_reweighted(n), inside)
        )
    proof.use(density_from_events(Q=ours[1], P=theirs[1], r=Lambda(S, weight(n))))
    with proof.almost_surely(*ours):
        proof.have(
            Eq(log(weight(n)), Sum(log(r(S[i])), (i, 1, n))), by=fact("log_product")(f=factors, a=1, b=n)
        )
        proof.have(Eq(log(density(ours[1], theirs[1], S)), Sum(log(r(S[i])), (i, 1, n))))
    proof.have(Eq(KL(Q, prior), E(log(r(x)), (x, Q))))
    proof.start(n * KL(Q, prior))
    proof.eq(Sum(E(log(r(S[i])), ours), (i, 1, n)))
    proof.eq(E(Sum(log(r(S[i])), (i, 1, n)), ours))
    proof.eq(KL(ours[1], theirs[1]))
