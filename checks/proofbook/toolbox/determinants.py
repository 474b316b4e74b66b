"""Determinants: inverses, updates of rank one, and the inequalities for definite matrices."""

from proofbook import (
    Eq,
    ForAll,
    Lambda,
    Matrices,
    Product,
    Reals,
    Script,
    Sequences,
    Sum,
    SymmetricMatrices,
    Vectors,
    between,
    defined,
    det,
    dim,
    fact,
    identity,
    integers,
    inverse,
    log,
    outer,
    positive_definite,
    positive_semidefinite,
    rewrite,
    specialise,
    symbols,
    trace,
)
from proofbook.toolbox.base import book
from proofbook.toolbox.traces import inverse_is_definite, trace_of_product

u, v = symbols("u v", Vectors("n"))
A = symbols("A", Matrices("n", "n"))
B, S, R = symbols("B S R", SymmetricMatrices("n"))
values, directions = symbols("l", Sequences(Reals)), symbols("e", Sequences(Vectors("n")))
i = integers("i")
I, n = identity("n"), dim("n")
symmetric_definite = [positive_definite(A), Eq(A.T, A)]


@book.lemma(
    "det-inverse",
    Eq(det(A) * det(inverse(A)), 1),
    given=[defined(inverse(A))],
    example={A: I},
    title="The determinant of an inverse",
)
def det_inverse(proof: Script) -> None:
    """Their product is the identity."""
    proof.have(Eq(A @ inverse(A), I))
    proof.have(Eq(det(A @ inverse(A)), det(I)))


@book.lemma(
    "det-update",
    Eq(det(A + outer(u, v)), det(A) * (1 + v @ inverse(A) @ u)),
    given=[defined(inverse(A))],
    example={A: I},
    title="The matrix determinant lemma",
)
def det_update(proof: Script) -> None:
    """Take out the factor A."""
    elementary = I + outer(inverse(A) @ u, v)
    proof.have(Eq(A + outer(u, v), A @ elementary))
    proof.have(Eq(det(A + outer(u, v)), det(A) * det(elementary)))


def with_eigenvalues(proof: Script) -> None:
    """Name the eigenvalues of the definite matrix A, and show that they are positive."""
    direction, in_range = directions[i], between(i, 1, n)
    is_pair = Eq(A @ direction, values[i] * direction) & Eq(direction @ direction, 1)
    totals = Eq(trace(A), Sum(values[i], (i, 1, n))) & Eq(det(A), Product(values[i], (i, 1, n)))
    proof.obtain(
        (values, directions), ForAll(i, is_pair, where=in_range) & totals, by=fact("eigenvalues")(M=A)
    )
    with proof.fix(i, given=[in_range]):
        proof.have(is_pair)
        proof.have(values[i] > 0, by=specialise(positive_definite(A), direction))
    proof.use(fact("product_pos")(f=Lambda(i, values[i]), a=1, b=n))


@book.lemma(
    "det-positive", det(A) > 0, given=symmetric_definite, title="A definite matrix has a positive determinant"
)
def det_positive(proof: Script) -> None:
    """It is the product of the eigenvalues."""
    with_eigenvalues(proof)


@book.lemma(
    "log-det-le-trace",
    log(det(A)) <= trace(A) - n,
    given=symmetric_definite,
    example={A: I},
    title="The logarithm of a determinant against the trace",
)
def log_det_le_trace(proof: Script) -> None:
    """For each eigenvalue, the logarithm lies under its tangent at 1."""
    with_eigenvalues(proof)
    proof.use(fact("log_product")(f=Lambda(i, values[i]), a=1, b=n))
    proof.have(Sum(log(values[i]), (i, 1, n)) <= Sum(values[i] - 1, (i, 1, n)))


@book.lemma(
    "det-le-mean-power",
    det(A) <= (trace(A) / n) ** n,
    given=symmetric_definite,
    example={A: I},
    title="The inequality of the means, for eigenvalues",
)
def det_le_mean_power(proof: Script) -> None:
    """Scale the matrix so that its eigenvalues have the mean 1."""
    proof.have(trace(A) > 0)
    proof.use(det_positive)
    scaled = n / trace(A) * A
    proof.use(fact("det_multiple")(c=n / trace(A), M=A))
    proof.use(log_det_le_trace(A=scaled))
    proof.have(log(det(scaled)) <= 0)
    proof.have((n / trace(A)) ** n * det(A) <= 1)
    proof.have(Eq((n / trace(A)) ** n * (trace(A) / n) ** n, 1))


@book.lemma(
    "log-det-tangent",
    log(det(A)) - log(det(S)) <= trace(inverse(S) @ A) - n,
    given=[*symmetric_definite, positive_definite(S)],
    example={A: I, S: I},
    title="The logarithm of the determinant lies under its tangent",
)
def log_det_tangent(proof: Script) -> None:
    """Put a square root of the inverse of S on each side of A."""
    proof.use(det_positive)
    proof.use(det_positive(A=S))
    proof.use(inverse_is_definite(A=S))
    proof.obtain(R, Eq(R @ R, inverse(S)), by=fact("matrix_root")(S=inverse(S)))
    with proof.fix(u, given=[u @ u > 0]):
        proof.have((R @ u) @ (R @ u) > 0)
        proof.have((R @ u) @ A @ (R @ u) > 0, by=specialise(positive_definite(A), R @ u))
    proof.use(log_det_le_trace(A=R @ A @ R))
    proof.have(Eq(trace(R @ A @ R), trace(inverse(S) @ A)))
    proof.have(Eq(det(R @ R), det(inverse(S))))
    proof.have(Eq(det(R) ** 2 * det(S), 1), by=[det_inverse(A=S), fact("det_product")(M=R, N=R)])
    proof.have(Eq(det(R @ A @ R), det(R) ** 2 * det(A)))
    proof.have(Eq(det(R @ A @ R), det(A) / det(S)))
    proof.conclude(rewrite(det(R @ A @ R), det(A) / det(S)))


@book.lemma(
    "det-increases",
    det(A) <= det(B),
    given=[*symmetric_definite, positive_definite(B), positive_semidefinite(B - A)],
    example={A: I, B: I},
    title="A larger definite matrix has a larger determinant",
)
def det_increases(proof: Script) -> None:
    """The tangent at the larger one falls towards the smaller."""
    proof.use(log_det_tangent(S=B))
    proof.use(trace_of_product(S=inverse(B), A=B - A))
    proof.have(trace(inverse(B) @ A) <= n)
    proof.have(log(det(A)) <= log(det(B)))
