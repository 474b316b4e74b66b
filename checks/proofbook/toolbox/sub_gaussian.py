"""Sub-Gaussian variables: those whose generating function lies under that of a Gaussian."""

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.sums import finite_maximum
from proofbook.toolbox.tails import chernoff
from proofbook.workbook.authoring.expressions import Expression

X = random("X")
m, t, v = symbols("m t v")
under_a_gaussian = ForAll(t, E(exp(t * X)) <= exp(t * m + t**2 * v / 2), where=t > 0)

exponential_tail = book.lemma(
    "exponential-tail",
    P(X >= 0) <= E(exp(t * X)),
    given=[t >= 0, defined(E(exp(t * X)))],
    by=chernoff(c=0),
    title="Chernoff's bound, at the level 0",
)


@book.lemma(
    "sub-gaussian-tail",
    P(X >= 0) <= exp(-(m**2) / (2 * v)),
    given=[under_a_gaussian, m <= 0, v > 0],
    title="The tail of a sub-Gaussian variable",
    example={X: 0, m: 0, v: 1},
)
def sub_gaussian_tail(proof: Script) -> None:
    """Chernoff's bound, at the vertex of the parabola."""
    rate = -m / v
    with proof.assume(m < 0):
        proof.have(E(exp(rate * X)) <= exp(rate * m + rate**2 * v / 2), by=specialise(under_a_gaussian, rate))
        proof.use(chernoff(c=0, t=rate))
        proof.have(P(X >= 0) <= exp(-(m**2) / (2 * v)))
    proof.have(P(X >= 0) <= 1)


a, n, i, j = integers("a n i j")
Z, f, p = random_family("X"), function("f", Reals, Reals, borel=False), symbols("p")
largest = Sup(Z[i], i, where=between(i, a, n))


def each(statement: Expression) -> Expression:
    """That `statement` holds for each i from a to n."""
    return ForAll(i, statement, where=between(i, a, n))


@book.lemma(
    "maximum-mean-exists",
    defined(E(f(largest))),
    given=[a <= n, each(defined(E(f(Z[i]))))],
    title="A function of a finite maximum has a mean if it has one at each member",
)
def maximum_mean_exists(proof: Script) -> None:
    """The maximum is one of the members, so the sum over them all is larger."""
    sizes = Sum(abs(f(Z[i])), (i, a, n))
    with proof.almost_surely():
        proof.obtain(j, between(j, a, n) & Eq(largest, Z[j]), by=finite_maximum(f=Lambda(i, Z[i]), b=n))
        proof.have(abs(f(Z[j])) <= sizes)
        proof.have(abs(f(largest)) <= sizes, by=rewrite(largest, Z[j]))
    proof.have(defined(E(f(largest))), by=dominated_by(sizes))


generating = Sum(E(exp(t * Z[i])), (i, a, n))


@book.lemma(
    "maximum-exponential",
    t * E(largest) <= log(generating),
    given=[a <= n, each(defined(E(exp(t * Z[i])))), defined(E(largest))],
    title="The mean of a maximum, by generating functions",
)
def maximum_exponential(proof: Script) -> None:
    """Jensen's inequality, and the largest term is at most the sum."""
    proof.have(defined(E(exp(t * largest))))
    proof.start(exp(t * E(largest)))
    proof.le(E(exp(t * largest)))
    proof.le(E(Sum(exp(t * Z[i]), (i, a, n))))
    proof.eq(generating)


@book.lemma(
    "maximum-bound",
    t * E(largest) <= log(n - a + 1) + p,
    given=[a <= n, each(E(exp(t * Z[i])) <= exp(p)), defined(E(largest))],
    title="The mean of a maximum, from one bound on the generating functions",
)
def maximum_bound(proof: Script) -> None:
    """The sum is at most the number of its terms times that bound."""
    proof.use(maximum_exponential)
    proof.have(generating <= (n - a + 1) * exp(p))
    proof.have(log(generating) <= log(n - a + 1) + p)


each_under_a_gaussian = each(ForAll(t, E(exp(t * Z[i])) <= exp(t * m + t**2 * v / 2), where=t > 0))


@book.lemma(
    "sub-gaussian-maximum",
    E(largest) <= m + sqrt(2 * v * log(n - a + 1)),
    given=[a <= n, each_under_a_gaussian, v > 0, defined(E(largest))],
    title="The maximal inequality for sub-Gaussian variables",
)
def sub_gaussian_maximum(proof: Script) -> None:
    """If the mean were larger, the bound would fail at the rate that is best for that mean."""
    excess, count = E(largest) - m, n - a + 1
    rate = excess / v
    with proof.assume(excess > 0):
        with proof.fix(i, given=[between(i, a, n)]):
            proof.have(
                E(exp(rate * Z[i])) <= exp(rate * m + rate**2 * v / 2),
                by=specialise(each_under_a_gaussian, i, rate),
            )
        proof.use(maximum_bound(t=rate, p=rate * m + rate**2 * v / 2))
        proof.have(excess**2 <= 2 * v * log(count))
    proof.have(log(count) >= 0)


@book.lemma(
    "mean-triangle",
    E(abs(Sum(Z[i], (i, a, n)))) <= Sum(E(abs(Z[i])), (i, a, n)),
    given=[each(defined(E(Z[i])))],
    title="The triangle inequality for the mean size of a sum",
)
def mean_triangle(proof: Script) -> None:
    """It holds at each outcome."""
    proof.start(E(abs(Sum(Z[i], (i, a, n)))))
    proof.le(E(Sum(abs(Z[i]), (i, a, n))), by=fact("sum_abs"))
    proof.eq(Sum(E(abs(Z[i])), (i, a, n)))
