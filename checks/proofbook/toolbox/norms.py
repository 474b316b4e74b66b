"""The Euclidean norm, the 1-norm and the sup-norm of vectors, and how they compare."""

from proofbook import (
    Eq,
    Exists,
    Integers,
    Lambda,
    Matrices,
    Ne,
    Script,
    Sum,
    Vectors,
    between,
    dim,
    exhibit,
    fact,
    function,
    identity,
    integers,
    norm,
    oo,
    positive_definite,
    specialise,
    sqrt,
    symbols,
    zero,
)
from proofbook.toolbox.base import book
from proofbook.toolbox.convexity import cauchy_schwarz_vectors
from proofbook.workbook.authoring.book import Item
from proofbook.workbook.authoring.expressions import Expression
from proofbook.workbook.authoring.hints import Hint

u, v = symbols("u v", Vectors("n"))
A = symbols("A", Matrices("n", "n"))
x = function("x", Integers, Vectors("n"))
c, p = symbols("c p")
a, b, i, j = integers("a b i j")
n = dim("n")


@book.lemma(
    "form-nonnegative",
    u @ A @ u >= 0,
    given=[positive_definite(A)],
    example={A: identity("n")},
    title="A definite form is never negative",
)
def form_nonnegative(proof: Script) -> None:
    """It is positive away from the origin, and zero there."""
    with proof.assume(u @ u <= 0):
        proof.have(Eq(u, zero(Vectors("n"))), by=fact("norm_nonnegative")(u=u))
        proof.have(Eq(u @ A @ u, 0))
    proof.have(u @ u >= 0)


cauchy_schwarz_norms = book.lemma(
    "cauchy-schwarz-norms",
    abs(u @ v) <= norm(u) * norm(v),
    title="The Cauchy-Schwarz inequality with norms",
    by=cauchy_schwarz_vectors(v=v, w=u),
)
norm_scaling = book.lemma("norm-scaling", Eq(norm(c * u), abs(c) * norm(u)), title="The norm of a multiple")


@book.lemma("norm-triangle", norm(u + v) <= norm(u) + norm(v), title="The triangle inequality")
def norm_triangle(proof: Script) -> None:
    """Square both sides, and bound the cross term."""
    proof.use(cauchy_schwarz_norms)
    proof.have(norm(u + v) ** 2 <= (norm(u) + norm(v)) ** 2)


norm_reverse_triangle = book.lemma(
    "norm-reverse-triangle", abs(norm(u) - norm(v)) <= norm(u - v), title="The reverse triangle inequality"
)
total = Sum(x(i), (i, a, b))


@book.lemma(
    "norm-of-sum", norm(total) <= Sum(norm(x(i)), (i, a, b)), title="The triangle inequality for sums"
)
def norm_of_sum(proof: Script) -> None:
    """Take the inner product of the sum with each of its terms."""
    proof.have(Sum(norm(x(i)), (i, a, b)) >= 0)
    with proof.fix(u) as each:
        with proof.fix(i):
            proof.have(u @ x(i) <= norm(u) * norm(x(i)))
        proof.have(Sum(u @ x(i), (i, a, b)) <= Sum(norm(u) * norm(x(i)), (i, a, b)))
    proof.have(total @ total <= norm(total) * Sum(norm(x(i)), (i, a, b)), by=specialise(each, total))


@book.lemma(
    "squared-norm-of-sum",
    norm(total) ** 2 <= (b - a + 1) * Sum(norm(x(i)) ** 2, (i, a, b)),
    given=[a <= b],
    title="The squared norm of a sum is at most the number of terms times the sum of the squared norms",
)
def squared_norm_of_sum(proof: Script) -> None:
    """The triangle inequality, and then Cauchy and Schwarz's against the constant 1."""
    proof.use(norm_of_sum)
    proof.use(fact("sum_cauchy_schwarz")(f=Lambda(i, norm(x(i))), g=Lambda(i, 1), a=a, b=b))
    proof.have(Eq(Sum(norm(x(i)) * norm(x(i)), (i, a, b)), Sum(norm(x(i)) ** 2, (i, a, b))))
    proof.start(norm(total) ** 2)
    proof.le(Sum(norm(x(i)), (i, a, b)) ** 2)
    proof.le((b - a + 1) * Sum(norm(x(i)) ** 2, (i, a, b)))


# The 1-norm and the sup-norm.

one_norm_nonnegative = book.lemma("one-norm-nonnegative", norm(u, 1) >= 0, title="The 1-norm is not negative")
one_norm_scaling = book.lemma(
    "one-norm-scaling", Eq(norm(c * u, 1), abs(c) * norm(u, 1)), title="The 1-norm of a multiple"
)
one_norm_triangle = book.lemma(
    "one-norm-triangle",
    norm(u + v, 1) <= norm(u, 1) + norm(v, 1),
    title="The triangle inequality for the 1-norm",
)
is_place = Lambda(i, between(i, 1, n))


@book.lemma("sup-norm-le-one-norm", norm(u, oo) <= norm(u, 1), title="The sup-norm is at most the 1-norm")
def sup_norm_le_one_norm(proof: Script) -> None:
    """Each term of a sum of sizes is at most the sum."""
    with proof.fix(j, given=[between(j, 1, n)]):
        proof.have(abs(u[j]) <= norm(u, 1), by=fact("sum_term_le")(f=Lambda(i, abs(u[i])), a=1, b=n, j=j))
    proof.have(Exists(j, between(j, 1, n)), by=exhibit(1))
    proof.conclude(fact("sup_is_least")(p=is_place, f=Lambda(i, abs(u[i])), c=norm(u, 1)))


@book.lemma(
    "sup-norm-bounds",
    abs(u[j]) <= norm(u, oo),
    given=[between(j, 1, n)],
    title="The sup-norm bounds each component",
)
def sup_norm_bounds(proof: Script) -> None:
    """A supremum is an upper bound."""
    proof.use(sup_norm_le_one_norm)
    proof.conclude(fact("sup_is_upper_bound")(p=is_place, f=Lambda(i, abs(u[i])), y=j))


sup_norm_nonnegative = book.lemma(
    "sup-norm-nonnegative", norm(u, oo) >= 0, title="The sup-norm is not negative", by=sup_norm_bounds(j=1)
)


def bound_components(proof: Script, vector: Expression, bound: Expression, *hints: Hint | Item) -> None:
    """Show that the sup-norm is at most a bound on each component."""
    with proof.fix(j, given=[between(j, 1, n)]):
        proof.have(abs(vector[j]) <= bound, by=list(hints))
    proof.have(Exists(j, between(j, 1, n)), by=exhibit(1))
    least = fact("sup_is_least")(p=is_place, f=Lambda(i, abs(vector[i])), c=bound)
    proof.have(norm(vector, oo) <= bound, by=least)


@book.lemma(
    "sup-norm-triangle",
    norm(u + v, oo) <= norm(u, oo) + norm(v, oo),
    title="The triangle inequality for the sup-norm",
)
def sup_norm_triangle(proof: Script) -> None:
    """It holds of each component."""
    bound_components(proof, u + v, norm(u, oo) + norm(v, oo), sup_norm_bounds(u=u), sup_norm_bounds(u=v))


@book.lemma("sup-norm-scaling", Eq(norm(c * u, oo), abs(c) * norm(u, oo)), title="The sup-norm of a multiple")
def sup_norm_scaling(proof: Script) -> None:
    """One direction holds of each component. For the other, divide by the factor."""
    proof.use(sup_norm_nonnegative(u=c * u))
    bound_components(proof, c * u, abs(c) * norm(u, oo), sup_norm_bounds(u=u))
    with proof.assume(Ne(c, 0)):
        bound_components(proof, u, norm(c * u, oo) / abs(c), sup_norm_bounds(u=c * u))


@book.lemma(
    "p-norm-scaling",
    Eq(norm(c * u, p), abs(c) * norm(u, p)),
    given=[p > 0],
    title="The p-norm of a multiple",
)
def p_norm_scaling(proof: Script) -> None:
    """The factor comes out of each term, and then out of the root."""
    powers = Sum(abs(u[i]) ** p, (i, 1, n))
    with proof.fix(i, given=[between(i, 1, n)]):
        proof.have(Eq(abs(c * u[i]) ** p, abs(c) ** p * abs(u[i]) ** p))
    proof.have(Eq(Sum(abs(c * u[i]) ** p, (i, 1, n)), abs(c) ** p * powers))
    proof.have(powers >= 0)
    proof.have(Eq((abs(c) ** p * powers) ** (1 / p), abs(c) * powers ** (1 / p)))


@book.lemma("holder-one-sup", abs(u @ v) <= norm(u, 1) * norm(v, oo), title="Hölder's inequality for 1 and ∞")
def holder_one_sup(proof: Script) -> None:
    """Bound each component of the second vector by the largest."""
    proof.use(sup_norm_nonnegative(u=v))
    with proof.fix(i, given=[between(i, 1, n)]):
        proof.have(abs(u[i] * v[i]) <= abs(u[i]) * norm(v, oo), by=sup_norm_bounds(u=v, j=i))
    proof.start(abs(u @ v))
    proof.eq(abs(Sum(u[i] * v[i], (i, 1, n))), by=fact("dot_components")(u=u, v=v))
    proof.le(Sum(abs(u[i] * v[i]), (i, 1, n)), by=fact("sum_abs")(f=Lambda(i, u[i] * v[i]), a=1, b=n))
    proof.le(Sum(abs(u[i]) * norm(v, oo), (i, 1, n)))


@book.lemma(
    "component-le-norm",
    abs(u[j]) <= norm(u),
    given=[between(j, 1, n)],
    title="The norm bounds each component",
)
def component_le_norm(proof: Script) -> None:
    """Its square is one term of the squared norm."""
    proof.use(fact("dot_components")(u=u, v=u))
    proof.use(fact("sum_term_le")(f=Lambda(i, u[i] ** 2), a=1, b=n, j=j))
    proof.have(u[j] ** 2 <= u @ u)


@book.lemma("sup-norm-le-norm", norm(u, oo) <= norm(u), title="The sup-norm is at most the Euclidean norm")
def sup_norm_le_norm(proof: Script) -> None:
    """So is each component."""
    bound_components(proof, u, norm(u), component_le_norm)


@book.lemma("norm-le-one-norm", norm(u) <= norm(u, 1), title="The Euclidean norm is at most the 1-norm")
def norm_le_one_norm(proof: Script) -> None:
    """Hölder's inequality for the vector with itself."""
    proof.use(one_norm_nonnegative)
    proof.use(sup_norm_le_one_norm)
    proof.have(u @ u <= norm(u, 1) ** 2, by=holder_one_sup(v=u))


@book.lemma(
    "one-norm-le-norm", norm(u, 1) <= sqrt(n) * norm(u), title="The 1-norm against the Euclidean norm"
)
def one_norm_le_norm(proof: Script) -> None:
    """The Cauchy-Schwarz inequality against the vector of ones."""
    proof.have(Eq(Sum(abs(u[i]) ** 2, (i, 1, n)), Sum(u[i] ** 2, (i, 1, n))))
    proof.have(Eq(Sum(abs(u[i]) ** 2, (i, 1, n)), u @ u), by=fact("dot_components")(u=u, v=u))
    by_ones = fact("sum_cauchy_schwarz")(f=Lambda(i, abs(u[i])), g=Lambda(i, 1), a=1, b=n)
    proof.have(norm(u, 1) ** 2 <= n * (u @ u), by=by_ones)


@book.lemma("one-norm-le-sup-norm", norm(u, 1) <= n * norm(u, oo), title="The 1-norm against the sup-norm")
def one_norm_le_sup_norm(proof: Script) -> None:
    """Bound each term by the largest."""
    proof.use(sup_norm_nonnegative)
    with proof.fix(i, given=[between(i, 1, n)]):
        proof.have(abs(u[i]) <= norm(u, oo), by=sup_norm_bounds(j=i))
    proof.have(norm(u, 1) <= Sum(norm(u, oo), (i, 1, n)))


@book.lemma(
    "norm-le-sup-norm", norm(u) <= sqrt(n) * norm(u, oo), title="The Euclidean norm against the sup-norm"
)
def norm_le_sup_norm(proof: Script) -> None:
    """Hölder's inequality for the vector with itself."""
    proof.use(sup_norm_nonnegative)
    proof.use(one_norm_le_sup_norm)
    proof.have(u @ u <= n * norm(u, oo) ** 2, by=holder_one_sup(v=u))
