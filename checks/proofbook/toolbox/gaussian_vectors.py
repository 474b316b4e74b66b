"""The standard Gaussian in every dimension, known by its generating function."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.bases import basis, combination, is_orthonormal, parseval
from proofbook.toolbox.convexity import jensen_exp
from proofbook.toolbox.densities import has_the_density

d, j, s = dim("d"), integers("j"), symbols("s")
g, u, v = symbols("g u v", Vectors("d"))
G, tilted = symbols("G R", Laws(Vectors("d")))
S = symbols("S", Sequences(Reals))


def is_standard(law: Any) -> Any:
    """Its generating function is that of the standard Gaussian."""
    return ForAll(u, Eq(E(exp(u @ g), (g, law)), exp(u @ u / 2)))


@book.lemma("standard-gaussian", Exists(G, is_standard(G)), title="Every dimension has a standard Gaussian")
def standard_gaussian(proof: Script) -> None:
    """Give an orthonormal basis independent standard normal coefficients."""
    proof.obtain(basis, is_orthonormal, by=fact("orthonormal_basis")(n=d))
    draws = (S, sample(normal(0, 1), d))
    law = law_of(combination(S), draws)
    with proof.fix(u):
        slope = u @ basis[j]
        factor, value = Lambda(j, E(exp(slope * s), (s, normal(0, 1)))), Lambda(j, exp(slope**2 / 2))
        with proof.fix(S):
            by_factors = fact("exp_sum")(f=Lambda(j, slope * S[j]), a=1, b=d)
            proof.have(Eq(Product(exp(slope * S[j]), (j, 1, d)), exp(u @ combination(S))), by=by_factors)
        with proof.fix(j):
            proof.have(Eq(factor(j), value(j)))
        proof.start(exp(u @ u / 2))
        proof.eq(exp(Sum(slope**2 / 2, (j, 1, d))), by=parseval)
        proof.eq(Product(value(j), (j, 1, d)), by=fact("exp_sum")(f=Lambda(j, slope**2 / 2), a=1, b=d))
        proof.eq(Product(factor(j), (j, 1, d)), by=fact("product_congr")(f=factor, g=value, a=1, b=d))
        proof.eq(E(Product(exp(slope * S[j]), (j, 1, d)), draws))
        proof.eq(E(exp(u @ combination(S)), draws))
        proof.eq(E(exp(u @ g), (g, law)))
    proof.conclude(exhibit(law))


on_the_line = Instance({d: 1, G: law_of(vector(s), (s, normal(0, 1)))})


@on_the_line
def _is_standard_on_the_line(proof: Script) -> None:
    w, point = symbols("u g", Vectors(1))
    with proof.fix(w):
        proof.start(exp(w @ w / 2))
        proof.eq(E(exp(w[1] * s), (s, normal(0, 1))))
        proof.eq(E(exp(w @ point), (point, law_of(vector(s), (s, normal(0, 1))))))


@book.lemma(
    "gaussian-is-centred",
    Eq(E(u @ g, (g, G)), 0),
    given=[is_standard(G)],
    title="A standard Gaussian has mean 0",
    example=on_the_line,
)
def gaussian_is_centred(proof: Script) -> None:
    """By Jensen's inequality, t times the mean is at most a multiple of t², for both signs of t."""
    mean, noise = E(u @ g, (g, G)), (g, G)
    with proof.fix(s) as generating:
        proof.have(
            Eq(E(exp(s * (u @ g)), noise), exp(s**2 * (u @ u) / 2)), by=specialise(is_standard(G), s * u)
        )
    proof.have(
        defined(E(exp(u @ g), noise), E(exp(-(u @ g)), noise)),
        by=[specialise(generating, 1), specialise(generating, -1)],
    )
    proof.have(defined(mean), by=dominated_by(exp(u @ g) + exp(-(u @ g)), g))
    with proof.fix(s) as parabola:
        proof.have(Eq(E(s * (u @ g), noise), s * mean))
        proof.have(
            exp(s * mean) <= exp(s**2 * (u @ u) / 2),
            by=[specialise(generating, s), jensen_exp(X=s * (u @ g)).under(*noise)],
        )
        proof.have(s * mean <= s**2 * (u @ u) / 2)
    proof.have(u @ u >= 0)
    proof.conclude(specialise(parabola, mean / (1 + u @ u)))


shifted = law_of(g + u, (g, G))


@book.lemma(
    "gaussian-divergence",
    Eq(KL(shifted, G), u @ u / 2),
    given=[is_standard(G)],
    title="Shifting the standard Gaussian by u moves it by half the squared length of u in divergence",
    example=on_the_line,
)
def gaussian_divergence(proof: Script) -> None:
    """Tilting by exp(u·g) gives the same generating function as shifting by u, so the tilt is the density."""
    score, noise = u @ g - u @ u / 2, (g, G)
    with proof.fix(v) as tilting:
        proof.have(
            Eq(E(exp((u + v) @ g), noise), exp((u + v) @ (u + v) / 2)), by=specialise(is_standard(G), u + v)
        )
        proof.start(exp(u @ v + v @ v / 2))
        proof.eq(exp(-(u @ u) / 2) * E(exp((u + v) @ g), noise))
        proof.eq(E(exp(-(u @ u) / 2) * exp((u + v) @ g), noise))
        proof.eq(E(exp(score) * exp(v @ g), noise))
    proof.have(Eq(E(exp(score), noise), 1), by=specialise(tilting, zero(Vectors("d"))))
    tilt = fact("law_with_density")(D=G, f=Lambda(g, exp(score)))
    proof.obtain(tilted, has_the_density(tilted, G, exp(score), g), by=tilt)
    with proof.fix(v):
        proof.have(Eq(E(exp(v @ g), noise), exp(v @ v / 2)), by=specialise(is_standard(G), v))
        proof.start(exp(u @ v + v @ v / 2))
        proof.eq(exp(u @ v) * E(exp(v @ g), noise))
        proof.eq(E(exp(u @ v) * exp(v @ g), noise))
        proof.eq(E(exp(v @ (g + u)), noise))
        proof.eq(E(exp(v @ g), (g, shifted)))
        proof.eq(E(exp(score) * exp(v @ g), noise), by=specialise(tilting, v))
        proof.eq(E(density(tilted, G, g) * exp(v @ g), noise))
        proof.eq(
            E(exp(v @ g), (g, tilted)), by=fact("change_of_measure")(Q=tilted, D=G, f=Lambda(g, exp(v @ g)))
        )
        proof.have(Eq(E(exp(v @ g), (g, tilted)), E(exp(v @ g), (g, shifted))))
    proof.have(Eq(tilted, shifted), by=fact("equal_generating_functions")(V=tilted, W=shifted))
    proof.have(has_the_density(shifted, G, exp(score), g), by=rewrite(tilted, shifted))
    proof.use(gaussian_is_centred)
    proof.start(u @ u / 2)
    proof.eq(E(u @ g + u @ u / 2, noise))
    proof.eq(E(score, (g, shifted)))
    proof.eq(KL(shifted, G))
