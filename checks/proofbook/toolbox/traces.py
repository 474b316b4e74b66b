"""Definite matrices and their traces."""

from proofbook import (
    E,
    Eq,
    Lambda,
    Laws,
    Matrices,
    Script,
    SymmetricMatrices,
    Vectors,
    defined,
    fact,
    identity,
    inverse,
    outer,
    positive_definite,
    positive_semidefinite,
    specialise,
    symbols,
    trace,
    zero,
)
from proofbook.toolbox.base import book
from proofbook.toolbox.convexity import cauchy_schwarz_form
from proofbook.toolbox.norms import form_nonnegative

u, v, w = symbols("u v w", Vectors("n"))
A = symbols("A", Matrices("n", "n"))
S, R = symbols("S R", SymmetricMatrices("n"))
V = symbols("V", Laws(Vectors("n")))
I = identity("n")


@book.lemma(
    "inverse-is-definite",
    positive_definite(inverse(A)),
    given=[positive_definite(A)],
    example={A: I},
    title="The inverse of a definite matrix is definite",
)
def inverse_is_definite(proof: Script) -> None:
    """Its form at u is the form of A at the solution of Av = u, which is not 0."""
    proof.have(defined(inverse(A)))
    with proof.fix(u, given=[u @ u > 0]):
        solution = inverse(A) @ u
        proof.have(Eq(u @ u, (A.T @ u) @ solution))
        proof.have(solution @ solution > 0)
        proof.have(solution @ A @ solution > 0, by=specialise(positive_definite(A), solution))
        proof.have(u @ inverse(A) @ u > 0)


@book.lemma(
    "inverse-form",
    (u @ inverse(A) @ u >= 0) & ((u @ u > 0) >> (u @ inverse(A) @ u > 0)),
    given=[positive_definite(A)],
    example={A: I},
    title="The sign of the form of an inverse",
)
def inverse_form(proof: Script) -> None:
    """The inverse is definite too."""
    proof.use(inverse_is_definite)
    proof.use(form_nonnegative(A=inverse(A)))


@book.lemma(
    "trace-nonnegative",
    trace(A) >= 0,
    given=[positive_semidefinite(A)],
    title="A semidefinite matrix has a trace that is not negative",
)
def trace_nonnegative(proof: Script) -> None:
    """The trace is the mean of the form at a random vector whose covariance is the identity."""
    is_standard = Eq(E(u, (u, V)), zero(Vectors("n"))) & Eq(E(outer(u, u), (u, V)), I)
    proof.obtain(V, is_standard, by=fact("standard_law"))
    proof.use(fact("trace_mean")(M=A, F=Lambda(u, outer(u, u)), D=V))
    proof.have(E(u @ A @ u, (u, V)) >= 0)


@book.lemma(
    "trace-of-product",
    trace(S @ A) >= 0,
    given=[positive_semidefinite(S), positive_semidefinite(A)],
    title="A product of semidefinite matrices has a trace that is not negative",
)
def trace_of_product(proof: Script) -> None:
    """Put a square root of one on each side of the other."""
    proof.obtain(R, Eq(R @ R, S), by=fact("matrix_root")(S=S))
    proof.use(trace_nonnegative(A=R @ A @ R))


@book.lemma(
    "form-le-trace",
    u @ S @ u <= trace(S) * (u @ u),
    given=[positive_semidefinite(S)],
    title="No eigenvalue of a semidefinite matrix exceeds its trace",
)
def form_le_trace(proof: Script) -> None:
    """What is left of the matrix when its part along Su is removed is still semidefinite."""
    rest = (u @ S @ u) * S - outer(S @ u, S @ u)
    with proof.fix(w):
        proof.have(w @ rest @ w >= 0, by=cauchy_schwarz_form(M=S, v=u, w=w))
    proof.use(trace_nonnegative(A=rest))
    proof.use(trace_nonnegative(A=S))
    proof.have((u @ S @ u) ** 2 <= (u @ u) * ((S @ u) @ (S @ u)))
    proof.have(u @ S @ u >= 0)


@book.lemma(
    "trace-positive",
    trace(A) > 0,
    given=[positive_definite(A)],
    example={A: I},
    title="A definite matrix has a positive trace",
)
def trace_positive(proof: Script) -> None:
    """The trace is the form at a unit vector, and the trace of what is orthogonal to that."""
    proof.obtain(v, Eq(v @ v, 1), by=fact("unit_vector"))
    across = I - outer(v, v)
    with proof.fix(u):
        proof.have((across @ u) @ A @ (across @ u) >= 0, by=form_nonnegative(u=across @ u))
    proof.use(trace_nonnegative(A=across @ A @ across))
    proof.have(v @ A @ v > 0)


@book.lemma(
    "trace-of-definite-product",
    (trace(S @ A) > 0) & (trace(S @ A) <= trace(S) * trace(A)),
    given=[positive_definite(S), positive_definite(A)],
    example={A: I, S: I},
    title="The trace of a product of definite matrices",
)
def trace_of_definite_product(proof: Script) -> None:
    """A square root of S is invertible, and S is at most its trace times the identity."""
    proof.have(positive_semidefinite(S))
    proof.have(positive_semidefinite(A))
    proof.use(trace_of_product(S=trace(S) * I - S))
    proof.obtain(R, Eq(R @ R, S), by=fact("matrix_root")(S=S))
    with proof.fix(u, given=[u @ u > 0]):
        proof.have((R @ u) @ (R @ u) > 0)
        proof.have((R @ u) @ A @ (R @ u) > 0, by=specialise(positive_definite(A), R @ u))
    proof.use(trace_positive(A=R @ A @ R))
