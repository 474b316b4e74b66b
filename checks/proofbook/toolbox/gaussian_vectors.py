"""The standard Gaussian in every dimension, known by its generating function."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.convexity import jensen_exp
from proofbook.toolbox.densities import has_the_density
from proofbook.toolbox.elimination import cancels, is_nontrivial, linear_dependence, picked_term

d = dim("d")
g, u, v = symbols("g u v", Vectors("d"))
G, tilted = symbols("G R", Laws(Vectors("d")))
basis, x = symbols("e x", Sequences(Vectors("d")))
c, S = symbols("c S", Sequences(Reals))
i, j, k, m = integers("i j k m")
s = symbols("s")
is_orthonormal = ForAll(
    (i, j), Eq(basis[i] @ basis[j], indicator(Eq(i, j))), where=between(i, 1, d) & between(j, 1, d)
)
LINE = {d: 1, basis: sequence(vector(1), i)}


def combination(coefficients: Any) -> Any:
    """The vector that has these coordinates in the basis."""
    return Sum(coefficients[j] * basis[j], (j, 1, d))


@book.lemma(
    "coordinates",
    Eq(combination(c) @ basis[k], c[k]),
    given=[is_orthonormal, between(k, 1, d)],
    title="The coordinates of a combination of an orthonormal basis",
    example={**LINE, k: 1},
)
def coordinates(proof: Script) -> None:
    """All the other vectors of the basis are orthogonal to this one."""
    proof.start(combination(c) @ basis[k])
    proof.eq(Sum(c[j] * (basis[j] @ basis[k]), (j, 1, d)))
    proof.eq(Sum(indicator(Eq(j, k)) * c[j], (j, 1, d)))
    proof.eq(c[k], by=picked_term(f=Lambda(j, c[j]), r=k, m=d))


components = Lambda((i, j), x[i][j])


@book.lemma(
    "dependent-vectors",
    Exists(c, is_nontrivial(c, m) & ForAll(v, Eq(Sum(c[i] * (v @ x[i]), (i, 1, m)), 0))),
    given=[m > d],
    title="More vectors than the dimension are linearly dependent",
)
def dependent_vectors(proof: Script) -> None:
    """Their components are dependent, and an inner product is a sum over components."""
    proof.obtain(
        c, is_nontrivial(c, m) & cancels(c, m, d, components), by=linear_dependence(a=components, k=d)
    )
    with proof.fix(v):
        term = Lambda((i, j), c[i] * v[j] * x[i][j])
        with proof.fix(i):
            proof.use(fact("dot_components")(u=v, v=x[i]))
        proof.start(Sum(c[i] * (v @ x[i]), (i, 1, m)))
        proof.eq(Sum(Sum(term(i, j), (j, 1, d)), (i, 1, m)))
        proof.eq(Sum(Sum(term(i, j), (i, 1, m)), (j, 1, d)), by=fact("sum_swap")(h=term, a=1, b=m, m=1, n=d))
        proof.eq(0)
    proof.conclude(exhibit(c))


@book.lemma(
    "parseval",
    Eq(Sum((u @ basis[j]) ** 2, (j, 1, d)), u @ u),
    given=[is_orthonormal],
    title="Parseval's identity",
    example=LINE,
)
def parseval(proof: Script) -> None:
    """What is left of u after its projections is orthogonal to the basis, yet depends on it, and so is 0."""
    rest = symbols("r", Vectors("d"))
    left_over = u - combination(sequence(u @ basis[i], i))
    proof.obtain(rest, Eq(rest, left_over), by=exhibit(left_over))
    with proof.fix(k, given=[between(k, 1, d)]):
        proof.have(
            Eq(rest @ basis[k], 0), by=[rewrite(rest, left_over), coordinates(c=sequence(u @ basis[i], i))]
        )
    vectors = sequence(If(Eq(i, d + 1), rest, basis[i]), i)
    vanishes = ForAll(v, Eq(Sum(c[i] * (v @ vectors[i]), (i, 1, d + 1)), 0))
    proof.obtain(c, is_nontrivial(c, d + 1) & vanishes, by=dependent_vectors(x=vectors, m=d + 1))
    with proof.fix(v) as relation:
        term = Lambda(i, c[i] * (v @ vectors[i]))
        proof.have(Eq(Sum(term(i), (i, 1, d)), Sum(c[i] * (v @ basis[i]), (i, 1, d))))
        last = fact("sum_last")(f=term, a=1, b=d + 1)
        proof.have(
            Eq(Sum(c[i] * (v @ basis[i]), (i, 1, d)) + c[d + 1] * (v @ rest), 0),
            by=[specialise(vanishes, v), last],
        )
    with proof.fix(k, given=[between(k, 1, d)]):
        proof.have(Eq(rest @ basis[k], 0))
        proof.have(Eq(c[k], 0), by=[specialise(relation, basis[k]), coordinates])
    proof.obtain(m, between(m, 1, d + 1) & (c[m] > 0))
    proof.have(Eq(m, d + 1))
    proof.have(Eq(Sum(c[i] * (u @ basis[i]), (i, 1, d)), 0))
    proof.have(Eq(u @ rest, 0), by=specialise(relation, u))
    proof.conclude(rewrite(rest, left_over))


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
