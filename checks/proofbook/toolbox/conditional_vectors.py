"""Conditional means of random vectors. Finitely many coordinates decide whether one exists."""

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.bases import LINE, basis, d, is_orthonormal, j, parseval, u, v
from proofbook.toolbox.conditioning import Y, given_Y, tower
from proofbook.toolbox.events import all_almost_surely

U = random("U", Vectors("d"))
ORIGIN, in_range = zero(Vectors("d")), between(j, 1, d)


@book.lemma(
    "inner-product-by-coordinates",
    Eq(Sum((u @ basis[j]) * (v @ basis[j]), (j, 1, d)), u @ v),
    given=[is_orthonormal],
    title="An inner product in an orthonormal basis",
    example=LINE,
)
def inner_product_by_coordinates(proof: Script) -> None:
    """Polarise Parseval's identity."""
    proof.conclude([parseval(u=u + v), parseval(u=u), parseval(u=v)])


@book.lemma(
    "mean-by-coordinates",
    defined(E(U)),
    given=[is_orthonormal, ForAll(j, defined(E(basis[j] @ U)), where=in_range)],
    title="A vector has a mean if each of its coordinates has",
    example={**LINE, U: vector(0)},
)
def mean_by_coordinates(proof: Script) -> None:
    """Each inner product is a combination of the coordinates."""
    with proof.fix(u):
        combined = Sum((u @ basis[j]) * (basis[j] @ U), (j, 1, d))
        proof.have(Eq(combined, u @ U), by=inner_product_by_coordinates(v=U))
        proof.have(defined(E(combined)))
        proof.have(defined(E(u @ U)))


@book.lemma(
    "conditional-vector-mean",
    almost_surely(defined(conditional_mean(U, Y))),
    given=[defined(E(U))],
    title="A vector with a mean has a conditional mean",
    example={U: ORIGIN, Y: 0},
)
def conditional_vector_mean(proof: Script) -> None:
    """Almost surely each coordinate has one, and so almost surely they all have."""
    proof.obtain(basis, is_orthonormal, by=fact("orthonormal_basis")(n=d))
    has_mean = defined(conditional_mean(basis[j] @ U, Y))
    with proof.fix(j, given=[in_range]):
        proof.have(defined(E(basis[j] @ U)), by=fact("vector_mean")(D=Pr, u=basis[j], f=Lambda(omega, U)))
        proof.have(almost_surely(has_mean), by=tower(X=basis[j] @ U, Y=Y))
    proof.use(all_almost_surely(A=Lambda((j, omega), has_mean), D=Pr, n=d))
    with proof.almost_surely():
        proof.have(defined(conditional_mean(U, Y)), by=mean_by_coordinates(U=U).under(omega, given_Y))


@book.lemma(
    "vector-tower",
    Eq(E(conditional_mean(U, Y)), E(U)),
    given=[defined(E(U))],
    title="The tower law for vectors",
    example={U: ORIGIN, Y: 0},
)
def vector_tower(proof: Script) -> None:
    """Both sides have the same inner product with every vector."""
    mean, vector_mean = conditional_mean(U, Y), fact("vector_mean")
    proof.use(conditional_vector_mean(U=U, Y=Y))
    with proof.fix(u):
        proof.use(vector_mean(D=Pr, u=u, f=Lambda(omega, U)))
        proof.use(tower(X=u @ U, Y=Y))
        with proof.almost_surely():
            proof.have(
                Eq(conditional_mean(u @ U, Y), u @ mean), by=vector_mean(D=given_Y, u=u, f=Lambda(omega, U))
            )
        proof.have(Eq(E(u @ mean), E(conditional_mean(u @ U, Y))))
        proof.have(Eq(E(u @ mean), u @ E(U)))
    proof.have(defined(E(mean)))
    gap = E(mean) - E(U)
    proof.use(vector_mean(D=Pr, u=gap, f=Lambda(omega, mean)))
    proof.have(Eq(E(gap @ mean), gap @ E(U)))
    proof.have(Eq(gap @ gap, 0))
