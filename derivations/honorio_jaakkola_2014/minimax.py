"""Eq. (6): in every dimension, and for every w with a positive mean, some law attains Theorem 1's bound."""

from typing import Any

from proofbook import *
from proofbook.toolbox import moments_are_attained, moments_from_projections

from .chebyshev import theorem_1
from .notation import F, Sigma, Z, book, has_moments, mu, risk, w, z
from .preliminaries import definite_form, margin_moments

u, x = symbols("u x", Vectors("n"))
V, X = symbols("V X", Laws(Vectors("n")))


def margin_has_moments(direction: Any, law: Any) -> Any:
    return Eq(E(direction @ z, (z, law)), direction @ mu) & Eq(
        E((direction @ (z - mu)) ** 2, (z, law)), direction @ Sigma @ direction
    )


@book.lemma(
    "omega-is-not-empty",
    Exists(Z, has_moments(Z, mu, Sigma)),
    given=[positive_definite(Sigma)],
    title="Some law has the given mean and covariance",
    at="proof of Theorem 2, last paragraph",
)
def omega_is_not_empty(proof: Script) -> None:
    """Stretch a standard vector by the square root of the covariance, and add the mean."""
    with proof.fix(u):
        proof.have(u @ Sigma @ u >= 0, by=definite_form)
    proof.conclude(moments_are_attained(mu=mu, Sigma=Sigma))


b = symbols("b", Vectors("n"))
p, c = symbols("p c")
# Slide each point of X along b, onto the plane w'z = 0 with probability p, and else onto w'z = c.
slid = [x + (level - w @ x) * b for level in (0, c)]
two_planes = define(r"\mathcal{Z}^*", mixture(finite({slid[0]: p, slid[1]: 1 - p}), (x, X)))
f = function("f", Vectors("n"), Reals)


@book.lemma(
    "two-planes-mean",
    Eq(E(f(z), (z, two_planes)), p * E(f(slid[0]), (x, X)) + (1 - p) * E(f(slid[1]), (x, X))),
    given=[between(p, 0, 1), defined(E(f(slid[0]), (x, X)), E(f(slid[1]), (x, X)))],
    title="A mean under the law on two planes",
)
def two_planes_mean(proof: Script) -> None:
    """Draw the point first, and then the plane."""
    plane = finite({slid[0]: p, slid[1]: 1 - p})
    with proof.fix(x):
        proof.show(Eq(E(f(z), (z, plane)), p * f(slid[0]) + (1 - p) * f(slid[1])))
        proof.show(Eq(E(abs(f(z)), (z, plane)), p * abs(f(slid[0])) + (1 - p) * abs(f(slid[1]))))
    proof.have(defined(E(abs(f(z)), (x, X), (z, plane))))
    proof.start(E(f(z), (z, two_planes)))
    proof.eq(E(f(z), (x, X), (z, plane)))
    proof.eq(p * E(f(slid[0]), (x, X)) + (1 - p) * E(f(slid[1]), (x, X)))


k = symbols("k")


@book.lemma(
    "shifted-margin",
    Eq(E(u @ x + k, (x, X)), u @ mu + k) & Eq(E((u @ (x - mu) + k) ** 2, (x, X)), u @ Sigma @ u + k**2),
    given=[has_moments(X, mu, Sigma)],
    title="The moments of a margin plus a constant",
)
def shifted_margin(proof: Script) -> None:
    """The cross term has mean 0."""
    proof.have(Eq(E(u @ x + k, (x, X)), u @ mu + k))
    proof.have(Eq(E((u @ (x - mu) + k) ** 2, (x, X)), u @ Sigma @ u + k**2), by=margin_moments(Z=X, w=u))


@book.lemma(
    "two-planes",
    has_moments(two_planes, mu, Sigma) & Eq(risk.subs(Z, two_planes), p),
    given=[
        has_moments(X, mu, Sigma),
        Eq(w @ b, 1),
        ForAll(u, Eq(u @ Sigma @ w, (w @ Sigma @ w) * (u @ b))),
        between(p, 0, 1),
        c > 0,
        Eq((1 - p) * c, w @ mu),
        Eq(p * (1 - p) * c**2, w @ Sigma @ w),
    ],
    title="A law on two planes keeps the moments",
    example={
        X: finite({vector(0): Rational(1, 2), vector(2): Rational(1, 2)}),
        w: vector(1),
        b: vector(1),
        mu: vector(1),
        Sigma: matrix([1]),
        p: Rational(1, 2),
        c: 2,
    },
)
def two_planes_keep_moments(proof: Script) -> None:
    """What is left of a point after its regression b on the margin is uncorrelated with the margin. So the
    margin can be replaced by any independent variable with the same mean and variance."""
    with proof.fix(u):
        rest, slope = u - (u @ b) * w, u @ b
        proof.have(Eq(rest @ Sigma @ rest, u @ Sigma @ u - slope**2 * (w @ Sigma @ w)))
        for shift in (0, c, -(w @ mu), c - w @ mu):
            proof.use(shifted_margin(u=rest, k=slope * shift))
        proof.have(
            margin_has_moments(u, two_planes),
            by=[two_planes_mean(f=Lambda(z, (u @ (z - mu)) ** 2)), two_planes_mean(f=Lambda(z, u @ z))],
        )
    proof.have(
        has_moments(two_planes, mu, Sigma), by=moments_from_projections(Z=two_planes, mu=mu, Sigma=Sigma)
    )
    with proof.fix(x):
        proof.have(Eq(w @ slid[0], 0) & Eq(w @ slid[1], c))
    proof.have(Eq(P(w @ slid[0] <= 0, (x, X)), 1) & Eq(P(w @ slid[1] <= 0, (x, X)), 0))
    proof.have(Eq(risk.subs(Z, two_planes), p), by=two_planes_mean)


attains = has_moments(Z, mu, Sigma) & Eq(risk, 1 / (1 + F))
UNLABELLED = "Ω holds all the laws on ℝⁿ, as the paper defines it, and not only those of y [x; 1]."
POSITIVE_MEAN = [positive_definite(Sigma), w @ mu > 0]
# Half of its mass lies on the boundary, and F is 1.
ON_TWO_LINES = {
    Z: finite({vector(across, up): Rational(1, 4) for across in (0, 2) for up in (-1, 1)}),
    mu: vector(1, 0),
    Sigma: matrix([1, 0], [0, 1]),
    w: vector(1, 0),
}


with book.setting(given=POSITIVE_MEAN, readings=[UNLABELLED]):

    @book.theorem(
        "eq-6-attained",
        Exists(Z, attains),
        title="For every w with a positive mean, some law attains the bound",
        tests=[ON_TWO_LINES],
    )
    def eq_6_attained(proof: Script) -> None:
        """The parabola of Cantelli's inequality touches the indicator at two points. Put the margin on
        them."""
        a, variance = w @ mu, w @ Sigma @ w
        values = {"b": (Sigma @ w) / variance, "p": variance / (variance + a**2), "c": a + variance / a}
        proof.obtain(X, has_moments(X, mu, Sigma), by=omega_is_not_empty)
        worst = two_planes.subs({b: values["b"], p: values["p"], c: values["c"]})
        proof.conclude([two_planes_keep_moments(**values), exhibit(worst)])

    worst_risk = Sup(risk, Z, where=has_moments(Z, mu, Sigma))

    @book.theorem(
        "eq-6-supremum",
        Eq(worst_risk, 1 / (1 + F)),
        title="The worst risk over all laws with the given moments",
        tests=[ON_TWO_LINES],
    )
    def eq_6_supremum(proof: Script) -> None:
        """Theorem 1 bounds every member of the family, and one member meets the bound."""
        proof.obtain(V, attains.subs(Z, V), by=eq_6_attained)
        {"p": Lambda(Z, has_moments(Z, mu, Sigma)), "f": Lambda(Z, risk)}
        proof.have(worst_risk <= 1 / (1 + F), by=theorem_1)
        proof.have(worst_risk >= risk.subs(Z, V))

    eq_6 = book.theorem(
        "eq-6",
        eq_6_supremum.statement & eq_6_attained.statement,
        title="The minimax risk is 1/(1 + F), and it is attained",
        at="eq. (6)",
        tests=[ON_TWO_LINES],
        intuition="This is the result of Marshall and Olkin that the paper quotes. It is derived here, not "
        "cited.",
        by=[eq_6_supremum, eq_6_attained],
    )

book.covers("eq. (6)", eq_6)
book.covers("eq. (7)", theorem_1)
book.covers("eq. (8)", theorem_1)
