"""The mean and the covariance of a random vector, and of its inner products."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book

u, v, z, mu = symbols("u v z mu", Vectors("n"))
Sigma, root = symbols("Sigma R", SymmetricMatrices("n"))
M = symbols("M", Matrices("n", "n"))
Z, V = symbols("Z V", Laws(Vectors("n")))
spread = outer(z - mu, z - mu)


def has_moments(law: Any, centre: Any = mu, matrix: Any = Sigma) -> Any:
    """The distribution has this mean and this covariance."""
    first_moment, second_moment = E(z, (z, law)), E(outer(z - centre, z - centre), (z, law))
    return defined(first_moment, second_moment) & Eq(first_moment, centre) & Eq(second_moment, matrix)


def projects(direction: Any, law: Any) -> Any:
    deviation = E((direction @ (z - mu)) ** 2, (z, law))
    return Eq(E(direction @ z, (z, law)), direction @ mu) & Eq(deviation, direction @ Sigma @ direction)


POINT = {Z: finite({vector(0): 1}), mu: vector(0), Sigma: matrix([0])}


@book.lemma(
    "projected-moments",
    projects(u, Z),
    given=[has_moments(Z)],
    title="The mean and the variance of an inner product",
    example=POINT,
)
def projected_moments(proof: Script) -> None:
    """A mean passes through a linear and through a bilinear form."""
    proof.have(Eq(E(u @ z, (z, Z)), u @ E(z, (z, Z))), by=fact("vector_mean")(D=Z, f=Lambda(z, z), u=u))
    proof.start(E((u @ (z - mu)) ** 2, (z, Z)))
    proof.eq(u @ E(spread, (z, Z)) @ u, by=fact("matrix_mean")(D=Z, F=Lambda(z, spread), u=u, v=u))
    proof.eq(u @ Sigma @ u)


@book.lemma(
    "moments-from-projections",
    has_moments(Z),
    given=[ForAll(u, projects(u, Z))],
    title="The inner products determine the mean and the covariance",
    example=POINT,
)
def moments_from_projections(proof: Script) -> None:
    """A symmetric bilinear form is known from its quadratic form, by polarisation."""
    with proof.fix(u, v):
        proof.have(projects(u + v, Z) & projects(u - v, Z))
        plus, minus = (((u + side * v) @ (z - mu)) ** 2 for side in (1, -1))
        proof.start(E(u @ spread @ v, (z, Z)))
        proof.eq((E(plus, (z, Z)) - E(minus, (z, Z))) / 4)
        proof.eq(u @ Sigma @ v)
    proof.have(defined(E(z, (z, Z)), E(spread, (z, Z))))
    with proof.fix(u):
        proof.have(Eq(u @ E(z, (z, Z)), E(u @ z, (z, Z))))
        proof.have(Eq(u @ E(z, (z, Z)), u @ mu))
    with proof.fix(u, v):
        proof.have(Eq(u @ E(spread, (z, Z)) @ v, u @ Sigma @ v))


@book.lemma(
    "moments-are-attained",
    Exists(Z, has_moments(Z)),
    given=[ForAll(u, u @ Sigma @ u >= 0)],
    title="Some distribution has any given mean and covariance",
)
def moments_are_attained(proof: Script) -> None:
    """Stretch a standard vector by the square root of the covariance, and add the mean."""
    origin, stretched = zero(Vectors("n")), law_of(root @ v + mu, (v, V))
    proof.obtain(V, has_moments(V, origin, identity("n")), by=fact("standard_law"))
    proof.obtain(root, Eq(root @ root, Sigma), by=fact("matrix_root")(S=Sigma))
    with proof.fix(u):
        proof.use(projected_moments(Z=V, mu=origin, Sigma=identity("n"), u=root @ u))
        proof.have(Eq(u @ Sigma @ u, (root @ u) @ (root @ u)))
        proof.have(projects(u, stretched))
    proof.have(has_moments(stretched), by=moments_from_projections(Z=stretched))
    proof.conclude(exhibit(stretched))


@book.lemma(
    "quadratic-form-mean",
    Eq(E(z @ M @ z, (z, Z)), trace(M @ Sigma)),
    given=[ForAll(u, Eq(E((u @ z) ** 2, (z, Z)), u @ Sigma @ u))],
    title="The mean of a quadratic form is a trace",
    example={Z: POINT[Z], Sigma: POINT[Sigma]},
)
def quadratic_form_mean(proof: Script) -> None:
    """By polarisation Σ is the mean of z zᵀ, and a mean passes through a trace."""
    square, data = outer(z, z), (z, Z)
    with proof.fix(u, v):
        plus, minus = (((u + side * v) @ z) ** 2 for side in (1, -1))
        proof.have(
            Eq(E(plus, data), (u + v) @ Sigma @ (u + v)) & Eq(E(minus, data), (u - v) @ Sigma @ (u - v))
        )
        proof.start(u @ Sigma @ v)
        proof.eq(E((plus - minus) / 4, data))
        proof.eq(E(u @ square @ v, data))
    proof.have(defined(E(square, data)))
    with proof.fix(u, v):
        proof.have(
            Eq(u @ E(square, data) @ v, u @ Sigma @ v),
            by=fact("matrix_mean")(D=Z, F=Lambda(z, square), u=u, v=v),
        )
    proof.have(Eq(E(square, data), Sigma))
    proof.start(E(z @ M @ z, data))
    proof.eq(trace(M @ E(square, data)), by=fact("trace_mean")(D=Z, F=Lambda(z, square), M=M))
    proof.eq(trace(M @ Sigma))


x, D, A = (
    symbols("x", Space("A")),
    symbols("D", Laws(Space("A"))),
    function("A", Space("A"), Statements, borel=False),
)


@book.lemma(
    "sure-event",
    almost_surely(A(x), (x, D)),
    given=[P(A(x), (x, D)) >= 1],
    title="An event of probability 1 is almost sure",
    example={A: Lambda(x, true)},
)
def sure_event(proof: Script) -> None:
    """The indicator of its complement has mean 0."""
    proof.have(P(A(x), (x, D)) <= 1)
    proof.have(Eq(E(1 - indicator(A(x)), (x, D)), 1 - P(A(x), (x, D))))
    proof.use(fact("mean_zero")(D=D, f=Lambda(x, 1 - indicator(A(x)))))


X = random("X")


@book.lemma(
    "centred-is-sometimes-positive",
    P(X <= 0) < 1,
    given=[Eq(E(X), 0), Ne(E(X**2), 0)],
    title="A centred variable that varies is sometimes positive",
)
def centred_is_sometimes_positive(proof: Script) -> None:
    """One that is never positive and has mean 0 is 0."""
    with proof.assume(P(X <= 0) >= 1):
        proof.use(sure_event(D=Pr, A=Lambda(omega, X <= 0)))
        proof.have(Eq(E(-X), -E(X)))
        proof.use(fact("mean_zero")(D=Pr, f=Lambda(omega, -X)))
        proof.have(Eq(E(X**2), 0))
