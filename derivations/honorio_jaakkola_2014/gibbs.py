"""Theorem 6: the Chebyshev bound for a classifier that is drawn at random."""

from proofbook import *

from .notation import ANY_LAW, DATA, F_Q, Q, S, Sigma, Z, book, gibbs_risk, has_moments, mu, w, z
from .preliminaries import COIN, definite_form, margin_moments

s, both = w @ z, ((w, Q), (z, Z))
a, b, c = symbols("a b c")
alpha, second_moment = E(w @ mu, (w, Q)), E(w @ S @ w, (w, Q))
mu_s = define(r"\mu_s", E(s, *both))
variance = define(r"\sigma_s^2", E((s - mu_s) ** 2, *both))
FINITE = "The means under Q in eq. (17) are finite, as that definition presupposes."
GIBBS = [*DATA, defined(second_moment), alpha > 0]


@book.lemma(
    "gibbs-square",
    Eq(E((s - c) ** 2, *both), second_moment - 2 * c * alpha + c**2),
    given=[has_moments(Z, mu, Sigma), defined(alpha, second_moment)],
    title="The mean square of the Gibbs margin about any point",
)
def gibbs_square(proof: Script) -> None:
    """Average over the data first, and then over the classifier."""
    with proof.fix(w):
        proof.have(Eq(E((s - c) ** 2, (z, Z)), w @ S @ w - 2 * c * (w @ mu) + c**2), by=margin_moments)


@book.lemma(
    "gibbs-moments",
    Eq(mu_s, alpha) & Eq(variance, second_moment - alpha**2) & (second_moment > alpha**2),
    given=GIBBS,
    title="The mean and the variance of the Gibbs margin",
    at="proofs of Theorems 6 and 11",
    example=COIN,
)
def gibbs_moments(proof: Script) -> None:
    """The variance has a part from the data and a part from the classifier. It is positive, so F(Q)
    exists."""
    with proof.fix(w):
        proof.have(Eq(E(s, (z, Z)), w @ mu), by=margin_moments)
    proof.have(Eq(mu_s, alpha))
    proof.have(Eq(variance, second_moment - alpha**2), by=[rewrite(mu_s, alpha), gibbs_square(c=alpha)])
    square = w @ S @ w - 2 * c * (w @ mu) + c**2
    with proof.fix(c, given=[c > 0]) as positive:
        with proof.fix(w):
            proof.have(square > 0, by=definite_form)
        proof.have(Eq(E(square, (w, Q)), second_moment - 2 * c * alpha + c**2))
        proof.have(second_moment - 2 * c * alpha + c**2 > 0)
    proof.have(second_moment > alpha**2, by=specialise(positive, alpha))


sigma_s = define(r"\sigma_s", sqrt(variance))


two_moments = book.lemma(
    "bound-from-two-moments",
    Eq(1 - a**2 / b, 1 / (1 + a**2 / (b - a**2))),
    given=[b > a**2],
    title="Cantelli's bound from the first two moments",
    intuition="One plus the squared mean over the variance is the second moment over the variance.",
)
SUBSTITUTE = [rewrite(variance, second_moment - alpha**2), rewrite(mu_s, alpha)]


@book.theorem(
    "theorem-6",
    gibbs_risk <= 1 / (1 + F_Q),
    given=GIBBS,
    title="Chebyshev bound on the Gibbs risk",
    number="Theorem 6",
    at="Theorem 6, eq. (18)",
    readings=[ANY_LAW, FINITE, "The classifier is drawn independently of z."],
    example=COIN,
    as_printed=True,
)
def theorem_6(proof: Script) -> None:
    """The margin of a random classifier is one more random variable, and F(Q) is its squared mean over its
    variance. So the argument of Theorem 1 applies unchanged."""
    vertex = second_moment / alpha
    proof.use(gibbs_moments, at="μₛ and σₛ")
    proof.have(vertex > 0, aside=True)
    proof.start(gibbs_risk)
    proof.le(
        E((s - vertex) ** 2, *both) / vertex**2, "Cantelli's parabola", by=gibbs_square(c=vertex), aside=True
    )
    proof.eq(1 - alpha**2 / second_moment, by=gibbs_square, aside=True)
    proof.eq(1 / (1 + F_Q), by=two_moments, aside=True)
    proof.have(Eq((mu_s / sigma_s) ** 2, F_Q), at="replacing μₛ and σₛ, as in eq. (8)")
