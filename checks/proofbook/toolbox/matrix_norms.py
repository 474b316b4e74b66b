"""The Frobenius norm and the spectral norm, of matrices of any shape."""

from proofbook import (
    Eq,
    Exists,
    Lambda,
    Matrices,
    Ne,
    Script,
    SymmetricMatrices,
    Vectors,
    exhibit,
    fact,
    identity,
    norm,
    outer,
    positive_semidefinite,
    specialise,
    symbols,
    trace,
    zero,
)
from proofbook.toolbox.base import book
from proofbook.toolbox.convexity import discriminant
from proofbook.toolbox.norms import norm_scaling, norm_triangle
from proofbook.toolbox.traces import trace_nonnegative
from proofbook.workbook.authoring.expressions import Expression
from proofbook.workbook.authoring.hints import Hint

A, B = symbols("A B", Matrices("n", "m"))
u = symbols("u", Vectors("m"))
S, I = symbols("S", SymmetricMatrices("n")), identity("n")
c, t = symbols("c t")


def frobenius(matrix: Expression) -> Expression:
    """The square root of the sum of the squares of the entries."""
    return norm(matrix, "F")


def spectral(matrix: Expression) -> Expression:
    """The most that a matrix stretches a vector."""
    return norm(matrix, 2)


frobenius_nonnegative = book.lemma(
    "frobenius-nonnegative",
    trace(A.T @ A) >= 0,
    title="The square of the Frobenius norm is not negative",
    by=trace_nonnegative(A=A.T @ A),
)


@book.lemma(
    "cauchy-schwarz-traces",
    trace(A.T @ S @ B) ** 2 <= trace(A.T @ S @ A) * trace(B.T @ S @ B),
    given=[positive_semidefinite(S)],
    title="The Cauchy-Schwarz inequality for traces",
)
def cauchy_schwarz_traces(proof: Script) -> None:
    """The trace at tA - B is a quadratic in t that is never negative."""
    first, mixed, second = trace(A.T @ S @ A), trace(A.T @ S @ B), trace(B.T @ S @ B)
    with proof.fix(t):
        with proof.fix(u):
            image = (t * A - B) @ u
            proof.have(image @ S @ image >= 0, by=specialise(positive_semidefinite(S), image))
        at_t = trace_nonnegative(A=(t * A - B).T @ S @ (t * A - B))
        proof.have(first * t**2 - 2 * mixed * t + second >= 0, by=at_t)
    proof.conclude(discriminant(a=first, b=mixed, c=second))


cauchy_schwarz_frobenius = book.lemma(
    "cauchy-schwarz-frobenius",
    abs(trace(A.T @ B)) <= frobenius(A) * frobenius(B),
    title="The Cauchy-Schwarz inequality for the Frobenius norm",
    by=cauchy_schwarz_traces(S=I),
)
frobenius_scaling = book.lemma(
    "frobenius-scaling", Eq(frobenius(c * A), abs(c) * frobenius(A)), title="The Frobenius norm of a multiple"
)


@book.lemma(
    "frobenius-triangle",
    frobenius(A + B) <= frobenius(A) + frobenius(B),
    title="The triangle inequality for the Frobenius norm",
)
def frobenius_triangle(proof: Script) -> None:
    """Square both sides, and bound the cross term."""
    proof.use(cauchy_schwarz_frobenius)
    proof.have(frobenius(A + B) ** 2 <= (frobenius(A) + frobenius(B)) ** 2)


@book.lemma(
    "frobenius-bound", norm(A @ u) <= frobenius(A) * norm(u), title="The Frobenius norm bounds an image"
)
def frobenius_bound(proof: Script) -> None:
    """The squared length of Au is the inner product of A with the matrix (Au)u'."""
    squared = (A @ u) @ (A @ u)
    proof.have(
        squared**2 <= trace(A.T @ A) * squared * (u @ u), by=cauchy_schwarz_traces(S=I, B=outer(A @ u, u))
    )
    proof.have(squared <= trace(A.T @ A) * (u @ u))


in_ball = {"p": Lambda(u, u @ u <= 1)}


def bound_on_the_ball(proof: Script, matrix: Expression, bound: Expression, *hints: Hint) -> None:
    """Show that the spectral norm is at most a bound on the images of the unit ball."""
    x = symbols("x", Vectors(matrix.term.sort.args[1].name))
    with proof.fix(x, given=[x @ x <= 1]):
        proof.have(norm(matrix @ x) <= bound, by=list(hints))
    proof.have(Exists(x, x @ x <= 1), by=exhibit(zero(x.term.sort)))
    least = fact("sup_is_least")(p=Lambda(x, x @ x <= 1), f=Lambda(x, norm(matrix @ x)), c=bound)
    proof.have(spectral(matrix) <= bound, by=least)


@book.lemma(
    "spectral-le-frobenius",
    spectral(A) <= frobenius(A),
    title="The spectral norm is at most the Frobenius norm",
)
def spectral_le_frobenius(proof: Script) -> None:
    """The Frobenius norm bounds every image of the unit ball."""
    bound_on_the_ball(proof, A, frobenius(A))


def at_most_spectral(vector: Expression) -> Hint:
    """The image of a vector of the unit ball is no longer than the spectral norm."""
    return fact("sup_is_upper_bound")(**in_ball, f=Lambda(u, norm(A @ u)), y=vector)


spectral_nonnegative = book.lemma(
    "spectral-nonnegative",
    spectral(A) >= 0,
    title="The spectral norm is not negative",
    by=[spectral_le_frobenius, at_most_spectral(zero(Vectors("m")))],
)


@book.lemma("spectral-bound", norm(A @ u) <= spectral(A) * norm(u), title="The spectral norm bounds an image")
def spectral_bound(proof: Script) -> None:
    """Scale the vector to length 1."""
    proof.use(spectral_nonnegative)
    with proof.assume(norm(u) > 0):
        proof.have(norm(A @ (u / norm(u))) <= spectral(A), by=at_most_spectral(u / norm(u)))
        proof.have(norm(A @ u) <= spectral(A) * norm(u), by=norm_scaling(c=1 / norm(u), u=A @ u))
    proof.use(frobenius_bound)


@book.lemma(
    "spectral-triangle",
    spectral(A + B) <= spectral(A) + spectral(B),
    title="The triangle inequality for the spectral norm",
)
def spectral_triangle(proof: Script) -> None:
    """It holds of the images of each vector."""
    x = symbols("x", Vectors("m"))
    parts = spectral_bound(u=x), spectral_bound(A=B, u=x), norm_triangle(u=A @ x, v=B @ x)
    bound_on_the_ball(proof, A + B, spectral(A) + spectral(B), *parts)


@book.lemma(
    "spectral-scaling", Eq(spectral(c * A), abs(c) * spectral(A)), title="The spectral norm of a multiple"
)
def spectral_scaling(proof: Script) -> None:
    """One direction holds of each image. For the other, divide by the factor."""
    x = symbols("x", Vectors("m"))
    scaled = norm_scaling(u=A @ x)
    proof.use(spectral_nonnegative(A=c * A))
    bound_on_the_ball(proof, c * A, abs(c) * spectral(A), scaled, spectral_bound(u=x))
    with proof.assume(Ne(c, 0)):
        bound_on_the_ball(proof, A, spectral(c * A) / abs(c), scaled, spectral_bound(A=c * A, u=x))


# A second factor, under the name that the other lemmas give it.
C = symbols("B", Matrices("m", "k"))


@book.lemma(
    "spectral-product", spectral(A @ C) <= spectral(A) * spectral(C), title="The spectral norm of a product"
)
def spectral_product(proof: Script) -> None:
    """Each factor stretches by at most its own norm."""
    x = symbols("x", Vectors("k"))
    parts = spectral_bound(u=C @ x), spectral_bound(A=C, u=x)
    bound_on_the_ball(proof, A @ C, spectral(A) * spectral(C), *parts)


@book.lemma(
    "spectral-frobenius-product",
    frobenius(A @ C) <= spectral(A) * frobenius(C),
    title="The Frobenius norm of a product, with the spectral norm of one factor",
)
def spectral_frobenius_product(proof: Script) -> None:
    """Compare the quadratic forms, and take traces."""
    x = symbols("x", Vectors("k"))
    proof.use(spectral_nonnegative)
    gap = spectral(A) ** 2 * (C.T @ C) - (A @ C).T @ (A @ C)
    with proof.fix(x):
        proof.have(x @ gap @ x >= 0, by=spectral_bound(u=C @ x))
    proof.use(trace_nonnegative(A=gap))


frobenius_product = book.lemma(
    "frobenius-product",
    frobenius(A @ C) <= frobenius(A) * frobenius(C),
    title="The Frobenius norm of a product",
    by=[spectral_frobenius_product, spectral_le_frobenius],
)
