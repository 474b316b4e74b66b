"""Almost sure events, uniform draws, and quadratic forms in random signs."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.covariances import sure_event
from proofbook.toolbox.extension import random_signs, sigma
from proofbook.toolbox.samples import one_term

Points, Images = Space("X"), Space("Y")
x, y, D = symbols("x", Points), symbols("y", Images), symbols("D", Laws(Points))
A, B = function("A", Integers, Points, Statements, borel=False), function("B", Images, Statements)
g, K = function("g", Points, Images), function("K", Integers, Integers, Reals)
i, j, k, n = integers("i j k n")
a, b, L, u = symbols("a b L u")


@book.lemma(
    "all-almost-surely",
    almost_surely(ForAll(k, A(k, x), where=between(k, 1, n)), (x, D)),
    given=[ForAll(k, almost_surely(A(k, x), (x, D)), where=between(k, 1, n))],
    title="Finitely many almost sure events happen together",
    example={A: Lambda((k, x), true)},
)
def all_almost_surely(proof: Script) -> None:
    """Outside the range there is nothing to ask."""
    asked = Implies(between(k, 1, n), A(k, x))
    with proof.fix(k):
        proof.have(almost_surely(asked, (x, D)), by=cases(between(k, 1, n)))
    proof.use(fact("almost_all")(D=D, p=Lambda((k, x), asked)))


almost_surely_of_image = book.lemma(
    "almost-surely-of-image",
    almost_surely(B(y), (y, law_of(g(x), (x, D)))),
    given=[almost_surely(B(g(x)), (x, D))],
    title="An almost sure event, under the law of a function",
    by=fact("mixture_almost")(D=D, K=Lambda(x, finite({g(x): 1})), p=B),
    example={B: Lambda(y, true)},
)

f, only = function("f", Points, Reals), symbols("u", Points)
mean_at_a_point = book.lemma(
    "mean-at-a-point",
    Eq(E(f(x), (x, D)), f(only)),
    given=[almost_surely(Eq(x, only), (x, D))],
    title="A mean under a law with one point",
    by=fact("mean_of_equals")(D=D, f=f, g=Lambda(x, f(only))),
    example={D: finite({0: 1}), only: 0},
)

R, h = symbols("R", Laws(Images)), function("h", Points, Images, Reals, borel=False)


@book.lemma(
    "exchange-nonnegative",
    Eq(E(h(x, y), (x, D), (y, R)), E(h(x, y), (y, R), (x, D))),
    given=[ForAll((x, y), h(x, y) >= 0), defined(E(h(x, y), (x, D), (y, R)))],
    title="Exchanging two means of a non-negative measurable function",
    example={h: Lambda((x, y), 0)},
)
def exchange_nonnegative(proof: Script) -> None:
    """The function is its own absolute value."""
    with proof.almost_surely(x, D):
        proof.have(Eq(E(abs(h(x, y)), (y, R)), E(h(x, y), (y, R))))
    proof.have(Eq(E(abs(h(x, y)), (x, D), (y, R)), E(h(x, y), (x, D), (y, R))))
    proof.use(fact("fubini")(D=D, R=R, h=h))


spot = (u, uniform(0, L))


@book.lemma(
    "uniform-short-interval",
    P(between(u, a, b), spot) <= (b - a) / L,
    given=[L > 0, a <= b],
    title="A uniform draw gives an interval at most its share",
)
def uniform_short_interval(proof: Script) -> None:
    """Part of the interval may lie outside the range."""
    proof.use(fact("uniform_interval")(l=0, u=L, a=a, b=b))
    proof.have(P(between(u, a, b), spot) * L <= b - a)


@book.lemma(
    "uniform-range",
    almost_surely((u > 0) & (u <= L), spot),
    given=[L > 0],
    title="A uniform draw lies in its range, and not at the start",
)
def uniform_range(proof: Script) -> None:
    """The range has probability 1, and a point has none."""
    inside = (u > 0) & (u <= L)
    proof.use(uniform_short_interval(a=0, b=0))
    proof.have(Eq(P(between(u, 0, L), spot), 1), by=fact("uniform_interval")(l=0, u=L, a=0, b=L))
    proof.have(P(inside, spot) >= P(between(u, 0, L), spot) - P(between(u, 0, 0), spot))
    proof.conclude(sure_event(A=Lambda(u, inside), D=spot[1]))


def row(entry: Any) -> Any:
    """Row i of a quadratic form in the signs."""
    return Sum(sigma[i] * sigma[j] * entry, (j, 1, n))


@book.lemma(
    "signed-form",
    Eq(E(Sum(row(K(i, j)), (i, 1, n)), random_signs(n)), Sum(K(i, i), (i, 1, n))),
    given=[n >= 1],
    title="A quadratic form in random signs has its trace as its mean",
)
def signed_form(proof: Script) -> None:
    """Two different signs are uncorrelated, and the square of a sign is 1."""
    draw = random_signs(n)
    product, pair_mean = sigma[i] * sigma[j] * K(i, j), E(sigma[i] * sigma[j], draw)
    with proof.fix(i, given=[between(i, 1, n)]):
        with proof.fix(j, given=[between(j, 1, n)]):
            with proof.assume(Eq(i, j)):
                proof.have(Eq(pair_mean, 1))
            with proof.assume(Ne(i, j)):
                proof.have(Eq(pair_mean, 0))
            proof.start(E(product, draw))
            proof.eq(K(i, j) * pair_mean)
            proof.eq(K(i, i) * indicator(Eq(j, i)), by=cases(Eq(i, j)))
        proof.start(E(row(K(i, j)), draw))
        proof.eq(
            Sum(E(product, draw), (j, 1, n)),
            by=fact("mean_of_sum")(D=draw[1], F=Lambda((j, sigma), product), a=1, b=n),
        )
        proof.eq(Sum(K(i, i) * indicator(Eq(j, i)), (j, 1, n)))
        proof.eq(K(i, i) * Sum(indicator(Eq(j, i)), (j, 1, n)))
        proof.eq(K(i, i), by=one_term(k=i))
    proof.start(E(Sum(row(K(i, j)), (i, 1, n)), draw))
    proof.eq(Sum(E(row(K(i, j)), draw), (i, 1, n)))
    proof.eq(Sum(K(i, i), (i, 1, n)))
