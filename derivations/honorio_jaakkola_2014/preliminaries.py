"""Section 2: the moments of the margin w'z, which the paper calls easy to verify, and the Fisher function."""

from proofbook import *
from proofbook.toolbox import projected_moments

from .notation import (
    F,
    Q,
    S,
    Sigma,
    Z,
    book,
    eq_11,
    fisher,
    has_moments,
    is_sub_gaussian,
    mu,
    w,
    z,
)

a, c, t, x, y = symbols("a c t x y")


@book.lemma(
    "definite-form",
    (w @ Sigma @ w >= 0) & (Ne(w @ mu, 0) >> (w @ Sigma @ w > 0)),
    given=[positive_definite(Sigma)],
    title="The margin has a positive variance",
)
def definite_form(proof: Script) -> None:
    """Only w = 0 has no variance, and its margin has mean 0. So the Fisher function is defined if wᵀμ > 0."""
    origin = zero(Vectors("n"))
    with proof.assume(Eq(w, origin)):
        proof.have(Eq(w @ Sigma @ w, 0) & Eq(w @ mu, 0))
    proof.have((w @ w > 0) >> (w @ Sigma @ w > 0))


@book.lemma(
    "margin-moments",
    Eq(E(w @ z, (z, Z)), w @ mu)
    & Eq(E((w @ z - w @ mu) ** 2, (z, Z)), w @ Sigma @ w)
    & Eq(Var(w @ z, (z, Z)), w @ Sigma @ w)
    & Eq(E((w @ z) ** 2, (z, Z)), w @ S @ w),
    given=[has_moments(Z, mu, Sigma)],
    title="The moments of the margin",
    at="proof of Theorem 1",
)
def margin_moments(proof: Script) -> None:
    """The margin wᵀz is linear in z, so its mean and variance come from those of z."""
    deviation = (w @ z - w @ mu) ** 2
    proof.have(
        Eq(E(w @ z, (z, Z)), w @ mu) & Eq(E(deviation, (z, Z)), w @ Sigma @ w),
        by=projected_moments(Z=Z, mu=mu, Sigma=Sigma, u=w),
    )
    proof.have(Eq(Var(w @ z, (z, Z)), w @ Sigma @ w))
    proof.have(defined(E((w @ z) ** 2, (z, Z))), by=dominated_by(2 * deviation + 2 * (w @ mu) ** 2, z))
    proof.start(E((w @ z) ** 2, (z, Z)))
    proof.eq(E(deviation, (z, Z)) + 2 * (w @ mu) * E(w @ z, (z, Z)) - (w @ mu) ** 2)
    proof.eq(w @ S @ w)


eq_5_scale = book.claim(
    "eq-5-scale",
    Eq(fisher(c * w, mu, Sigma), F),
    given=[positive_definite(Sigma), w @ w > 0, Ne(c, 0)],
    title="The Fisher function does not depend on the scale of w",
    at="eq. (5), and after eq. (16)",
    readings=["Neither w nor the factor is 0, as eq. (5) presupposes."],
    intuition="Both the squared mean and the variance of the margin grow with the square of the factor.",
)

eq_3 = book.claim(
    "eq-3",
    Iff(Ne(sign(y), sign(x)), y * x <= 0),
    given=[Eq(y, 1) | Eq(y, -1)],
    title="A mistake is a margin that is not positive",
    at="eqs. (2) and (3)",
    readings=["x stands for the score wᵀ[x; 1]. The sign of 0 is 0, so a tie counts as a mistake."],
    intuition="Multiplying the score by the label turns both kinds of mistake into one.",
)

coin = finite({vector(a - 1): Rational(1, 2), vector(a + 1): Rational(1, 2)})


@book.lemma("cosh-bound", (exp(t) + exp(-t)) / 2 <= exp(t**2 / 2), title="cosh lies under a Gaussian curve")
def cosh_bound(proof: Script) -> None:
    """This is Hoeffding's lemma for a fair sign."""


@book.lemma("coin-is-sub-gaussian", is_sub_gaussian(coin), title="A fair coin meets Definition 3")
def coin_is_sub_gaussian(proof: Script) -> None:
    """Its generating function is cosh. It shows that the hypotheses of the sub-Gaussian results can be
    met."""


# z = (a + s, y) for independent fair signs s and y, so its last component is a label.
labelled_coin = finite({vector(a + side, label): Rational(1, 4) for side in (-1, 1) for label in (-1, 1)})


@book.lemma(
    "labelled-coin-is-sub-gaussian",
    is_sub_gaussian(labelled_coin),
    title="Labelled data can meet Definition 3, with any mean margin",
)
def labelled_coin_is_sub_gaussian(proof: Script) -> None:
    """The generating function is a product of two cosh, one for the feature and one for the label."""
    u, point = symbols("w z", Vectors(2))
    with proof.fix(u):
        proof.start(E(exp(u @ point - a * u[1]), (point, labelled_coin)))
        proof.eq((exp(u[1]) + exp(-u[1])) / 2 * ((exp(u[2]) + exp(-u[2])) / 2))
        proof.le(exp(u[1] ** 2 / 2) * exp(u[2] ** 2 / 2), by=[cosh_bound, cosh_bound(t=u[2])])
        proof.eq(exp((u[1] ** 2 + u[2] ** 2) / 2))


# Labelled data that meet the hypotheses of every bound on the risk. The weights lie on H, and wᵀμ = 2/3.
on_ellipsoid = vector(Rational(2, 3), Rational(1, 3))
LABELLED = {Z: labelled_coin.subs(a, 1), mu: vector(1, 0), Sigma: matrix([1, 0], [0, 1]), w: on_ellipsoid}
COIN = Instance({**LABELLED, Q: finite({on_ellipsoid: 1})}, by=labelled_coin_is_sub_gaussian(a=1))


@book.lemma(
    "margin-generating-function",
    E(exp(t * (w @ z - w @ mu)), (z, Z)) <= exp(t**2 * (w @ Sigma @ w) / 2),
    given=[has_moments(Z, mu, Sigma), is_sub_gaussian(Z)],
    title="The margin of a sub-Gaussian vector is sub-Gaussian",
    at="Definition 3, eq. (11)",
    example=COIN,
)
def margin_generating_function(proof: Script) -> None:
    """Definition 3 has no parameter t, but it speaks of every w, and so of t w."""
    u = t * w
    proof.have(eq_11.subs(w, u))
    proof.conclude([margin_moments, rewrite(E(u @ z, (z, Z)), u @ mu)])


book.covers(
    "eq. (1)", note="The usual form of a generalisation bound, quoted as background. It claims nothing."
)
book.covers("eq. (2)", eq_3, note="The definition of a linear classifier.")
book.covers("eq. (3)", eq_3)
book.covers("eq. (4)", margin_moments, note="The definition of the mean and the covariance.")
book.covers("eq. (5)", eq_5_scale, note="The definition of the Fisher function.")
book.covers("after eq. (5)", note="Not checked: that eq. (5) is the objective of Fisher's discriminant.")
