"""Vectors and matrices of any dimension, and their means. Bilinearity is in the normal form."""

from proofbook.kernel.facts.table import state
from proofbook.language import sorts as s
from proofbook.language.build import (
    And,
    Eq,
    Exists,
    Expect,
    ForAll,
    Iff,
    Implies,
    Integrable,
    Ne,
    Product,
    Sum,
    between,
    indicator,
    inverse,
    outer,
    symbols,
    trace,
    transpose,
)
from proofbook.language.terms import Term, make, var

n, A = s.dimension("n"), s.space("A")
u, v = symbols("u v", s.vector(n))
M, N = symbols("M N", s.matrix(n, n))
S, R = symbols("S R", s.symmetric(n))
origin, identity = Term("zero", (), u.sort), Term("identity", (), n)
i = var("i", s.INT)

state(
    "norm_nonnegative",
    "A squared length is positive, except at 0.",
    And(u @ u >= 0, Iff(Eq(u @ u, 0), Eq(u, origin))),
)
state(
    "dot_components",
    "An inner product is a sum over components.",
    Eq(u @ v, Sum(u[i] * v[i], i, 1, Term("dim", (), n))),
)
state("unit_vector", "Every dimension has a vector of length 1.", Exists(u, Eq(u @ u, 1)))
state(
    "equal_vectors",
    "Vectors with the same inner products are equal.",
    Eq(u, v),
    ForAll(var("w", u.sort), Eq(var("w", u.sort) @ u, var("w", u.sort) @ v)),
)
state(
    "equal_matrices",
    "Matrices with the same bilinear form are equal.",
    Eq(M, N),
    ForAll(u, ForAll(v, Eq(u @ M @ v, u @ N @ v))),
)
state(
    "inverse",
    "An invertible matrix times its inverse is the identity, on either side.",
    And(Eq(M @ inverse(M), identity), Eq(inverse(M) @ M, identity)),
    make("invertible", M),
)
state(
    "inverse_transpose",
    "The inverse of a transpose is the transpose of the inverse.",
    And(Eq(transpose(inverse(M)), inverse(transpose(M))), make("invertible", transpose(M))),
    make("invertible", M),
)
state(
    "inverse_inverse", "Inverting twice changes nothing.", Eq(inverse(inverse(M)), M), make("invertible", M)
)
state(
    "inverse_multiple",
    "The inverse of a multiple is a multiple of the inverse.",
    And(Eq(inverse(var("c") * M), inverse(M) / var("c")), make("invertible", M)),
    make("invertible", var("c") * M),
)
state(
    "inverse_product",
    "The inverse of a product of square matrices is the product of the inverses, in reverse order.",
    And(Eq(inverse(M @ N), inverse(N) @ inverse(M)), make("invertible", M), make("invertible", N)),
    make("invertible", M @ N),
)
state(
    "definite_is_invertible",
    "A matrix whose quadratic form is positive away from 0 is invertible.",
    make("invertible", M),
    ForAll(u, Implies(u @ u > 0, u @ M @ u > 0)),
)
state(
    "matrix_root",
    "A positive semidefinite matrix has a symmetric square root.",
    Exists(R, Eq(R @ R, S)),
    ForAll(u, u @ S @ u >= 0),
)

size = Term("dim", (), n)


def _det(matrix: Term) -> Term:
    return make("det", matrix)


state("det_product", "Determinants multiply.", Eq(_det(M @ N), _det(M) * _det(N)))
state("det_transpose", "A transpose has the same determinant.", Eq(_det(transpose(M)), _det(M)))
state(
    "det_multiple",
    "A determinant is linear in each of its rows.",
    Eq(_det(var("c") * M), var("c") ** size * _det(M)),
)
state(
    "det_elementary",
    "The identity plus a matrix of rank one stretches one direction alone.",
    Eq(_det(identity + outer(u, v)), 1 + u @ v),
)
state(
    "det_nonzero",
    "A matrix is invertible just when its determinant is not 0.",
    Iff(make("invertible", M), Ne(_det(M), 0)),
)
values, directions = var("l", s.sequence(s.REAL)), var("e", s.sequence(u.sort))
is_eigenpair = And(Eq(M @ directions[i], values[i] * directions[i]), Eq(directions[i] @ directions[i], 1))
state(
    "eigenvalues",
    "A symmetric matrix has real eigenvalues, whose sum is its trace and whose product is its determinant.",
    Exists(
        values,
        Exists(
            directions,
            And(
                ForAll(i, Implies(between(i, 1, size), is_eigenpair)),
                Eq(trace(M), Sum(values[i], i, 1, size)),
                Eq(_det(M), Product(values[i], i, 1, size)),
            ),
        ),
    ),
    Eq(transpose(M), M),
)

D, x = var("D", s.law(A)), var("x", A)
f, F = var("f", s.function(A, u.sort)), var("F", s.function(A, M.sort))
state(
    "vector_mean",
    "The mean of a vector passes through an inner product.",
    And(Integrable(u @ f(x), x, D), Eq(Expect(u @ f(x), x, D), u @ Expect(f(x), x, D))),
    Integrable(f(x), x, D),
)
state(
    "matrix_mean",
    "The mean of a matrix passes through a bilinear form.",
    And(Integrable(u @ F(x) @ v, x, D), Eq(Expect(u @ F(x) @ v, x, D), u @ Expect(F(x), x, D) @ v)),
    Integrable(F(x), x, D),
)
state(
    "trace_mean",
    "The mean of a matrix passes through the trace of a product.",
    And(Integrable(trace(M @ F(x)), x, D), Eq(Expect(trace(M @ F(x)), x, D), trace(M @ Expect(F(x), x, D)))),
    Integrable(F(x), x, D),
)
state(
    "vector_integrable",
    "A vector is integrable if all its inner products are.",
    Integrable(f(x), x, D),
    ForAll(u, Integrable(u @ f(x), x, D)),
)
state(
    "matrix_integrable",
    "A matrix is integrable if all its bilinear forms are.",
    Integrable(F(x), x, D),
    ForAll(u, ForAll(v, Integrable(u @ F(x) @ v, x, D))),
)
V = var("V", s.law(u.sort))
state(
    "standard_law",
    "Every dimension has a law with mean 0 and covariance I, such as that of independent fair signs.",
    Exists(
        V,
        And(
            And(Integrable(u, u, V), Eq(Expect(u, u, V), origin)),
            And(Integrable(outer(u, u), u, V), Eq(Expect(outer(u, u), u, V), identity)),
        ),
    ),
)
basis, j = var("e", s.sequence(u.sort)), var("j", s.INT)
in_range = And(*[between(index, 1, Term("dim", (), n)) for index in (i, j)])
state(
    "orthonormal_basis",
    "Every dimension has that many orthogonal vectors of length 1.",
    Exists(basis, ForAll(i, ForAll(j, Implies(in_range, Eq(basis[i] @ basis[j], indicator(Eq(i, j))))))),
)
