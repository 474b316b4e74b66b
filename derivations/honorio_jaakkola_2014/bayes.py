"""The remarks that open section 4: the risk of classifier (15), and moving Q onto the ellipsoid."""

from proofbook import *

from .chebyshev import theorem_1
from .chernoff import theorem_4
from .gibbs import FINITE, GIBBS, alpha, gibbs_moments, second_moment, theorem_6
from .notation import (
    DATA,
    F_Q,
    SUPPORT,
    Q,
    S,
    Sigma,
    Z,
    book,
    fisher,
    gibbs_fisher,
    gibbs_risk,
    in_H,
    is_labelled,
    is_sub_gaussian,
    mu,
    on_H,
    prior,
    risk,
    w,
    z,
)
from .preliminaries import COIN, definite_form

bayes_risk = P(E(w @ z, (w, Q)) <= 0, (z, Z))
MISTAKE = "As in eq. (3), classifier (15) errs when the mean of wᵀz under Q is not positive."
fifth = Rational(1, 5)

bayes_twice_gibbs = book.claim(
    "bayes-twice-gibbs",
    bayes_risk <= 2 * gibbs_risk,
    given=[*DATA, is_labelled(Z), on_H(Q)],
    title="The risk of classifier (15) is at most twice the Gibbs risk",
    at="section 4, after eq. (15)",
    readings=[MISTAKE, SUPPORT],
    intuition="If a majority errs, at least half of the voters do, which gives the factor 2. But eq. (15) "
    "averages scores and not votes, so a small minority with large scores can carry it.",
    counterexample={
        Z: finite({vector(x, y): Rational(1, 4) for x in (fifth, Rational(7, 5)) for y in (-1, 1)}),
        mu: vector(Rational(4, 5), 0),
        Sigma: matrix([Rational(9, 25), 0], [0, 1]),
        Q: finite({vector(1, 0): Rational(4, 5), vector(0, 1): fifth}),
    },
)

w_bar = define(r"\bar{\mathbf{w}}", E(w, (w, Q)))
AVERAGED = [*GIBBS, defined(w_bar)]
HAS_MEAN = "Q has a mean, as eq. (15) presupposes."
a, b = symbols("a b")

bounds_fall = book.lemma(
    "bounds-fall",
    (1 / (1 + b) <= 1 / (1 + a)) & (exp(-b / 2) <= exp(-a / 2)),
    given=[0 < a, a <= b],
    title="Both bounds fall as F grows",
    intuition="So a lower bound on the Fisher function gives an upper bound on the risk.",
)


with book.setting(given=AVERAGED, example=COIN):

    @book.lemma(
        "mean-classifier",
        Eq(bayes_risk, risk.subs(w, w_bar))
        & (w_bar @ mu > 0)
        & (fisher(w_bar, mu, Sigma) >= F_Q)
        & (F_Q > 0),
        title="Classifier (15) is linear, and its Fisher function is at least F(Q)",
    )
    def mean_classifier(proof: Script) -> None:
        """Averaging the weights keeps the mean of the margin, and by convexity lowers its second moment."""
        with proof.fix(z):
            proof.have(Eq(E(w @ z, (w, Q)), w_bar @ z))
        proof.have(Eq(bayes_risk, risk.subs(w, w_bar)))
        proof.have(Eq(w_bar @ mu, alpha))
        proof.have(Eq(E(S @ w_bar @ w, (w, Q)), w_bar @ S @ w_bar))
        with proof.fix(w):
            proof.have(w @ S @ w >= 2 * ((S @ w_bar) @ w) - w_bar @ S @ w_bar, by=definite_form(w=w - w_bar))
        proof.have(second_moment >= 2 * E((S @ w_bar) @ w, (w, Q)) - w_bar @ S @ w_bar)
        proof.have(w_bar @ Sigma @ w_bar <= second_moment - alpha**2)
        proof.have(w_bar @ Sigma @ w_bar > 0, by=definite_form)

    F_bar = fisher(w_bar, mu, Sigma)

    @book.theorem(
        "mean-classifier-bound",
        bayes_risk <= 1 / (1 + F_Q),
        title="Classifier (15) obeys Theorem 6's bound, with no factor 2",
        readings=[MISTAKE, FINITE, HAS_MEAN],
    )
    def mean_classifier_bound(proof: Script) -> None:
        """It is the linear classifier with the mean weights, so Theorem 1 applies to it directly."""
        proof.start(bayes_risk)
        proof.le(1 / (1 + F_bar), by=[mean_classifier, theorem_1])
        proof.le(1 / (1 + F_Q), by=[mean_classifier, bounds_fall])

    @book.theorem(
        "mean-classifier-exponential",
        bayes_risk <= exp(-F_Q / 2),
        given=[is_sub_gaussian(Z)],
        title="Under Definition 3, classifier (15) obeys Theorem 11's bound",
        readings=[MISTAKE, FINITE, HAS_MEAN],
    )
    def mean_classifier_exponential(proof: Script) -> None:
        """Theorem 4 applies to the mean weights, so Definition 10 is not needed. This is a risk that the
        quantity of Theorem 14 does bound."""
        proof.start(bayes_risk)
        proof.le(exp(-F_bar / 2), by=[mean_classifier, theorem_4(w=w_bar)])
        proof.le(exp(-F_Q / 2), by=[mean_classifier, bounds_fall])


book.finding(
    "factor-two",
    bayes_twice_gibbs,
    severity="minor",
    rank=2,
    at="section 4, after eq. (15)",
    title="The factor 2 belongs to the majority vote, not to classifier (15)",
    why="The quoted result is about the sign of the mean vote, and eq. (15) is the sign of the mean score. "
    "With four equally likely data points and two classifiers on H, the risk of (15) is 1/4 and the Gibbs "
    "risk is 1/10. The paper's bounds do hold for (15), and without the factor.",
    transcription="Possibly: a bracket is lost in eq. (15), and an inner sgn could have gone with it.",
    repair=mean_classifier_bound,
)

onto_H = w / sqrt(w @ S @ w)
normalised = define(r"\mathcal{Q}_{\mathcal{H}}", law_of(onto_H, (w, Q)))
AWAY_FROM_ZERO = [positive_definite(Sigma), almost_surely(w @ w > 0, (w, Q))]

normalising = book.claim(
    "normalising-onto-h",
    Eq(gibbs_fisher(normalised, mu, Sigma), F_Q),
    given=AWAY_FROM_ZERO,
    title="Moving Q onto the ellipsoid leaves F(Q) unchanged",
    at="section 4, after eq. (16)",
    readings=["‘The same results’ is read as the same Gibbs-Fisher function, which is what the bounds use."],
    intuition="F(w) ignores the length of w, but F(Q) averages before it divides. A spread of lengths then "
    "counts as variance, though it changes no decision.",
    counterexample={
        mu: vector(Rational(3, 5)),
        Sigma: matrix([Rational(16, 25)]),
        Q: finite({vector(1): Rational(1, 2), vector(3): Rational(1, 2)}),
    },
)


@book.claim(
    "normalising-keeps-the-risk",
    almost_surely(in_H(onto_H), (w, Q)) & Eq(P(onto_H @ z <= 0, (w, Q), (z, Z)), gibbs_risk),
    given=AWAY_FROM_ZERO,
    title="Moving Q onto the ellipsoid leaves the Gibbs risk unchanged",
    at="section 4, after eq. (16)",
)
def normalising_keeps_the_risk(proof: Script) -> None:
    """A positive factor changes no sign."""
    with proof.almost_surely(w, Q):
        proof.show(w @ S @ w > 0)
        proof.show(in_H(onto_H))
        proof.show(Eq(P(onto_H @ z <= 0, (z, Z)), risk))


@book.claim(
    "ellipsoid-is-unknown",
    almost_surely(Ne(w @ (b * Sigma + outer(mu, mu)) @ w, 1), (w, prior)),
    given=[positive_definite(Sigma), on_H(prior), b > 0, Ne(b, 1)],
    title="A prior on H for one covariance misses H for every other multiple of it",
    example={**COIN.values, prior: COIN.values[Q.term], b: 2},
)
def ellipsoid_is_unknown(proof: Script) -> None:
    """On H the margin has a positive variance, so its second moment moves with the covariance."""
    with proof.almost_surely(w, prior):
        proof.have(w @ Sigma @ w > 0, by=definite_form)
        proof.have(Ne(w @ (b * Sigma + outer(mu, mu)) @ w, 1))


book.covers(
    "eq. (15)", bayes_twice_gibbs, mean_classifier_bound, note="The definition of the Bayes classifier."
)
book.covers("after eq. (15)", note="Not checked: the quoted factor 1 + ε.")
book.covers("eq. (16)", normalising, note="The definition of the ellipsoid H.")
book.covers("eq. (17)", gibbs_moments, note="The definition of the Gibbs-Fisher function.")
book.covers("eq. (18)", theorem_6)
