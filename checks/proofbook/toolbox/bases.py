"""Bases of R^d: coordinates, dependence and interpolation."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.elimination import cancels, is_nontrivial, linear_dependence, picked_term
from proofbook.toolbox.extension import each

d = dim("d")
u, v = symbols("u v", Vectors("d"))
basis, x = symbols("e x", Sequences(Vectors("d")))
c, values = symbols("c y", Sequences(Reals))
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
    "relation-in-components",
    Eq(Sum(c[i] * (v @ x[i]), (i, 1, m)), 0),
    given=[cancels(c, m, d, components)],
    title="Linear functions keep a relation that holds in each component",
    example={m: 0},
)
def relation_in_components(proof: Script) -> None:
    """Write the inner product in components, and exchange the two sums."""
    term = Lambda((i, j), c[i] * v[j] * x[i][j])
    with proof.fix(i):
        proof.use(fact("dot_components")(u=v, v=x[i]))
    proof.start(Sum(c[i] * (v @ x[i]), (i, 1, m)))
    proof.eq(Sum(Sum(term(i, j), (j, 1, d)), (i, 1, m)))
    proof.eq(Sum(Sum(term(i, j), (i, 1, m)), (j, 1, d)), by=fact("sum_swap")(h=term, a=1, b=m, m=1, n=d))
    proof.eq(0)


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
        proof.use(relation_in_components)
    proof.conclude(exhibit(c))


plane = symbols("theta", Pairs(Vectors("d"), Reals))
vanishes_on_planes = ForAll(plane, Eq(Sum(c[i] * (first(plane) @ x[i] + second(plane)), (i, 1, m)), 0))


@book.lemma(
    "affine-dependence",
    Exists(c, is_nontrivial(c, m) & vanishes_on_planes),
    given=[m > d + 1],
    title="More than d + 1 points are affinely dependent",
)
def affine_dependence(proof: Script) -> None:
    """Give each point one more component, which is 1."""
    entry = Lambda((i, j), If(j <= d, x[i][j], 1))
    relation = cancels(c, m, d + 1, entry)
    proof.obtain(c, is_nontrivial(c, m) & relation, by=linear_dependence(a=entry, k=d + 1))
    proof.have(Eq(Sum(c[i], (i, 1, m)), 0), by=specialise(relation, d + 1))
    with proof.fix(j, given=[between(j, 1, d)]):
        proof.start(Sum(c[i] * x[i][j], (i, 1, m)))
        proof.eq(Sum(c[i] * entry(i, j), (i, 1, m)))
        proof.eq(0)
    with proof.fix(plane):
        proof.have(
            Eq(Sum(c[i] * (first(plane) @ x[i] + second(plane)), (i, 1, m)), 0),
            by=relation_in_components(v=first(plane)),
        )
    proof.conclude(exhibit(c))


@book.lemma(
    "linear-interpolation",
    Exists(x, ForAll(values, Exists(v, each(Eq(v @ x[i], values[i]), d)))),
    title="Linear functions take any values at some d points",
)
def linear_interpolation(proof: Script) -> None:
    """On an orthonormal basis, the values are the coordinates of the weight vector."""
    proof.obtain(basis, is_orthonormal, by=fact("orthonormal_basis")(n=d))
    with proof.fix(values):
        with proof.fix(i, given=[between(i, 1, d)]):
            proof.use(coordinates(c=values, k=i))
        proof.have(Exists(v, each(Eq(v @ basis[i], values[i]), d)), by=exhibit(combination(values)))
    proof.conclude(exhibit(basis))


@book.lemma(
    "evenly-spaced",
    Exists(x, ForAll((i, j), Eq((x[i] - x[j]) @ (x[i] - x[j]), s * (i - j) ** 2))),
    given=[s >= 0],
    title="Every dimension has a row of points at any spacing",
)
def evenly_spaced(proof: Script) -> None:
    """Take multiples of a vector of length 1."""
    proof.obtain(u, Eq(u @ u, 1), by=fact("unit_vector")(n=d))
    proof.conclude(exhibit(sequence(i * sqrt(s) * u, i)))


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
