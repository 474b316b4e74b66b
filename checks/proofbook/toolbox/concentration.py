"""The inequalities of Hoeffding and of Bernstein, for independent variables that need not be identical."""

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.families import family_exponential_bound
from proofbook.toolbox.tails import chernoff
from proofbook.workbook.authoring.expressions import Expression

X, Z = random_family("X"), random("Z")
n, i, k = integers("n i k")
x, t, s, c, v = symbols("x t s c v")
low, high = symbols("a b", Sequences(Reals))
total, family = Sum(X[i], (i, 1, n)), independent_family(X[i], i)


def each(statement: Expression) -> Expression:
    """That `statement` holds for each i from 1 to n."""
    return ForAll(i, statement, where=between(i, 1, n))


widths = Sum((high[i] - low[i]) ** 2, (i, 1, n))
hoeffding_independent = book.lemma(
    "hoeffding-independent",
    P(Sum(X[i] - E(X[i]), (i, 1, n)) >= t) <= exp(-2 * t**2 / widths),
    given=[family, each(almost_surely(between(X[i], low[i], high[i]))), widths > 0, t >= 0],
    title="Hoeffding's inequality, for variables with ranges of their own",
    intuition="Chernoff's bound at the best rate, with Hoeffding's lemma for each term.",
)


@book.lemma(
    "exp-under-a-parabola",
    exp(x) <= 1 + x + x**2 / (2 * (1 - c / 3)),
    given=[abs(x) <= c, c < 3],
    title="A parabola over the exponential, on a short interval",
)
def exp_under_a_parabola(proof: Script) -> None:
    """The tail of the series is under a geometric one."""
    proof.have(exp(x) <= 1 + x + x**2 / (2 * (1 - abs(x) / 3)))
    proof.have(x**2 / (2 * (1 - abs(x) / 3)) <= x**2 / (2 * (1 - c / 3)))


curvature = s**2 / (2 * (1 - s * c / 3))


@book.lemma(
    "bernstein-generating-function",
    E(exp(s * Z)) <= exp(curvature * E(Z**2)),
    given=[abs(Z) <= c, Eq(E(Z), 0), s >= 0, s * c < 3],
    title="Bernstein's bound on a generating function",
    example={Z: 0, c: 1, s: 1},
)
def bernstein_generating_function(proof: Script) -> None:
    """Take means in the parabola."""
    with proof.almost_surely():
        proof.use(exp_under_a_parabola(x=s * Z, c=s * c))
        proof.have(exp(s * Z) <= 1 + s * Z + curvature * Z**2)
    proof.start(E(exp(s * Z)))
    proof.le(E(1 + s * Z + curvature * Z**2))
    proof.eq(1 + curvature * E(Z**2))
    proof.le(exp(curvature * E(Z**2)), by=abbreviate(curvature * E(Z**2)))


squares = Sum(E(X[i] ** 2), (i, 1, n))


@book.lemma(
    "bernstein",
    P(total >= t) <= exp(-(t**2) / (2 * (v + c * t / 3))),
    given=[
        family,
        each(almost_surely(abs(X[i]) <= c)),
        each(Eq(E(X[i]), 0)),
        squares <= v,
        v > 0,
        c > 0,
        t >= 0,
    ],
    title="Bernstein's inequality",
)
def bernstein(proof: Script) -> None:
    """Chernoff's bound, at a rate for which the exponent is simple."""
    proof.obtain(s, Eq(s * (v + c * t / 3), t), by=exhibit(t / (v + c * t / 3)))
    proof.have(v + c * t / 3 > 0)
    proof.have(Eq((3 - s * c) * (v + c * t / 3), 3 * v))
    proof.have((s >= 0) & (3 - s * c > 0), by=abbreviate(3 - s * c, v + c * t / 3))
    with proof.fix(i, given=[between(i, 1, n)]):
        proof.use(bernstein_generating_function(Z=X[i], s=s, c=c))
    proof.use(
        family_exponential_bound(F=Lambda((i, x), s * x), p=Lambda(i, curvature * E(X[i] ** 2)), a=1, n=n)
    )
    proof.have(curvature * squares - s * t <= curvature * v - s * t)
    proof.have(Eq(curvature * v - s * t, -(t**2) / (2 * (v + c * t / 3))))
    proof.start(P(total >= t))
    proof.le(exp(-s * t) * E(exp(s * total)), by=chernoff(X=total, c=t, t=s))
    proof.le(exp(-s * t) * exp(curvature * squares))
    proof.eq(exp(curvature * squares - s * t))
    proof.le(exp(-(t**2) / (2 * (v + c * t / 3))))


m1, m2, v1, v2 = symbols("m1 m2 v1 v2")
kl_gaussians = book.lemma(
    "kl-gaussians",
    Eq(KL(normal(m1, v1), normal(m2, v2)), (log(v2 / v1) + (v1 + (m1 - m2) ** 2) / v2 - 1) / 2),
    given=[v1 > 0, v2 > 0],
    title="The divergence of two Gaussians on the line",
    intuition="The logarithm of the ratio of their densities is a quadratic.",
)
