"""Theorem 11: eq. (27) bounds the generating function at one point, and Chernoff's argument needs another."""

from typing import Any

from proofbook import *
from proofbook import toolbox
from proofbook.toolbox import chernoff

from .chernoff import best_rate
from .gibbs import FINITE, GIBBS, SUBSTITUTE, alpha, both, gibbs_moments, mu_s, s, second_moment, variance
from .notation import (
    ANY_LAW,
    DATA,
    F_Q,
    SUPPORT,
    Q,
    Sigma,
    Z,
    book,
    gibbs_risk,
    is_labelled,
    is_sub_gaussian,
    mu,
    on_H,
    w,
    z,
)
from .preliminaries import a, coin, cosh_bound, labelled_coin, labelled_coin_is_sub_gaussian

H = function("H", Vectors("n"), Statements)
c, t = symbols("c t")
is_bounded = define(r"H \text{ is bounded}", Exists(c, ForAll(w, w @ w <= c, where=H(w))))
supported = almost_surely(H(w), (w, Q))
eq_27 = E(exp(s - mu_s), *both) <= exp(variance / 2)
is_H_sub_gaussian = define(r"#1 \text{ is } H\text{-sub-Gaussian}", ForAll(Q, eq_27, where=supported), Z)
at_t = E(exp(t * (s - mu_s)), *both) <= exp(t**2 * variance / 2)

# One classifier, which looks at the first component. That is 0 one time in five, and else 1.
e_1 = vector(1, 0)
skewed = finite({vector(x, y): p for x, p in ((0, Rational(1, 10)), (1, Rational(2, 5))) for y in (-1, 1)})
w_2, Q_2 = symbols("w", Vectors(2)), symbols("Q", Laws(Vectors(2)))


@book.lemma(
    "eq-27-at-one-point",
    eq_27.subs({Q: Q_2, Z: skewed}),
    given=[almost_surely(Eq(w_2, e_1), (w_2, Q_2))],
    title="A skewed coin meets eq. (27) on a single classifier",
    example={Q_2: finite({e_1: 1})},
)
def eq_27_at_one_point(proof: Script) -> None:
    """The long tail of the margin is on the left, and eq. (27) looks only to the right."""
    mean, spread = (value.subs({Q: Q_2, Z: skewed}) for value in (mu_s, variance))
    z_2 = symbols("z", Vectors(2))
    margin = w_2 @ z_2

    def at_e_1(value: Any) -> Any:
        return toolbox.mean_at_a_point(D=Q_2, u=e_1, f=Lambda(w_2, E(value, (z_2, skewed))))

    proof.have(Eq(mean, Rational(4, 5)), by=at_e_1(margin))
    proof.have(Eq(spread, Rational(4, 25)), by=at_e_1((margin - mean) ** 2))
    proof.start(E(exp(margin - mean), (w_2, Q_2), (z_2, skewed)))
    proof.eq((exp(-mean) + 4 * exp(1 - mean)) / 5, by=at_e_1(exp(margin - mean)))
    proof.le(exp(spread / 2))


ONE_CLASSIFIER = {
    Z: skewed,
    mu: vector(Rational(4, 5), 0),
    Sigma: matrix([Rational(4, 25), 0], [0, 1]),
    Q: finite({e_1: 1}),
    H: Lambda(w_2, Eq(w_2, e_1)),
}


def meets_definition_10(proof: Script) -> None:
    proof.conclude(eq_27_at_one_point)


theorem_11 = book.theorem(
    "theorem-11",
    gibbs_risk <= exp(-F_Q / 2),
    given=[*DATA, is_labelled(Z), is_bounded, is_H_sub_gaussian(Z), supported, alpha > 0],
    title="Chernoff bound on the Gibbs risk, from eq. (27) on a bounded set",
    number="Theorem 11",
    reading="by eq. (27), on any bounded set",
    at="Theorem 11, eq. (28)",
    readings=[
        "Definition 10 is read by its formula, eq. (27), which bounds the generating function at t = 1.",
        "H is any bounded set, as in Definition 10.",
        SUPPORT,
    ],
    intuition="Definition 3 reaches every t by scaling w. A bounded set is not closed under scaling, so eq. "
    "(27) speaks of t = 1 alone, and says nothing of the lower tail, where the mistakes are.",
    example=Instance(ONE_CLASSIFIER)(meets_definition_10),
    counterexample=Instance(ONE_CLASSIFIER)(meets_definition_10),
)


@theorem_11.printed
def printed_proof(proof: Script) -> None:
    with proof.assume(defined(second_moment)):
        proof.use(gibbs_moments, at="μₛ and σₛ")
    with proof.fix(t):
        proof.have(
            at_t,
            at="by Definition 10, s is sub-Gaussian",
            label="every-t",
            counterexample=Instance({**ONE_CLASSIFIER, t: -5})(meets_definition_10),
        )


@Instance({Z: coin.subs(a, 1), mu: vector(1), Sigma: matrix([1]), Q: finite({vector(1): 1})})
def one_fair_coin(proof: Script) -> None:
    with proof.fix(t):
        proof.use(cosh_bound)


@book.theorem(
    "theorem-11-repaired",
    gibbs_risk <= exp(-F_Q / 2),
    given=[*GIBBS, ForAll(t, at_t)],
    title="Chernoff bound on the Gibbs risk, from the generating function at every t",
    readings=[ANY_LAW, FINITE, "The bound on the generating function is asked only of the Q that is used."],
    example=one_fair_coin,
)
def theorem_11_repaired(proof: Script) -> None:
    """With every t allowed, the margin of the random classifier is sub-Gaussian, and the argument of Theorem
    4 applies unchanged."""
    rate = mu_s / variance
    proof.use(gibbs_moments)
    proof.have((rate > 0) & (variance > 0))
    proof.have(at_t.subs(t, -rate), by=specialise(ForAll(t, at_t), -rate))
    with proof.almost_surely(w, Q):
        proof.have(
            P(mu_s - s >= mu_s, (z, Z)) <= exp(-rate * mu_s) * E(exp(-rate * (s - mu_s)), (z, Z)),
            by=chernoff(X=mu_s - s, c=mu_s, t=rate).under(z, Z),
        )
    proof.start(gibbs_risk)
    proof.le(exp(-rate * mu_s) * E(exp(-rate * (s - mu_s)), *both))
    proof.le(
        exp(-(mu_s**2) / variance / 2), by=best_rate(a=mu_s, v=variance, M=E(exp(-rate * (s - mu_s)), *both))
    )
    proof.eq(exp(-F_Q / 2), by=SUBSTITUTE)


in_words = ForAll(t, at_t)
WORDS = "Definition 10 is read by its words: the generating function is bounded at every t."
(w_1, z_1), Q_1 = symbols("w z", Vectors(1)), symbols("Q", Laws(Vectors(1)))
only_one = almost_surely(Eq(w_1, vector(1)), (w_1, Q_1))


@Instance({**one_fair_coin.values, H: Lambda(w_1, Eq(w_1, vector(1)))})
def one_classifier_of_a_coin(proof: Script) -> None:
    draws = ((w_1, Q_1), (z_1, coin.subs(a, 1)))
    mean, margin = E(w_1 @ z_1, *draws), w_1 @ z_1

    def at_one(value: Any) -> Any:
        return toolbox.mean_at_a_point(D=Q_1, u=vector(1), f=Lambda(w_1, E(value, draws[1])))

    with proof.fix(Q_1, t, given=[only_one]):
        proof.have(Eq(mean, 1), by=at_one(margin))
        proof.have(Eq(E((margin - mean) ** 2, *draws), 1), by=at_one((margin - mean) ** 2))
        proof.start(E(exp(t * (margin - mean)), *draws))
        proof.eq((exp(t * (2 - mean)) + exp(-t * mean)) / 2, by=at_one(exp(t * (margin - mean))))
        proof.eq((exp(t) + exp(-t)) / 2)
        proof.le(exp(t**2 / 2), by=cosh_bound)
        proof.eq(exp(t**2 * E((margin - mean) ** 2, *draws) / 2))


@book.theorem(
    "theorem-11-in-words",
    gibbs_risk <= exp(-F_Q / 2),
    given=[*GIBBS, is_bounded, ForAll(Q, in_words, where=supported), supported],
    title="Chernoff bound on the Gibbs risk, from the words of Definition 10 on a bounded set",
    restates=theorem_11,
    reading="by the words of Definition 10, on any bounded set",
    readings=[ANY_LAW, FINITE, SUPPORT, WORDS],
    example=one_classifier_of_a_coin,
    as_printed=True,
)
def theorem_11_in_words(proof: Script) -> None:
    """This is the reading that the printed proof follows. A set with one classifier can meet it."""
    proof.use(gibbs_moments, at="μₛ and σₛ")
    proof.have(in_words, at="by Definition 10, s is sub-Gaussian")
    proof.have(gibbs_risk <= exp(-F_Q / 2), by=theorem_11_repaired, at="as in Theorem 4")


# A margin that is far from 0, and a posterior that points the wrong way one time in fifty.
far, length = Rational(399, 40), Rational(40, 401)
STRAY = {
    Z: labelled_coin.subs(a, far),
    mu: vector(far, 0),
    Sigma: matrix([1, 0], [0, 1]),
    Q: finite({vector(length, 0): Rational(49, 50), vector(-length, 0): Rational(1, 50)}),
}
not_enough = book.claim(
    "definition-3-is-not-enough",
    And(*DATA, is_labelled(Z), is_sub_gaussian(Z), on_H(Q), alpha > 0, gibbs_risk > exp(-F_Q / 2)).subs(
        STRAY
    ),
    title="Definition 3 cannot take the place of Definition 10",
    intuition="A rare classifier that always errs makes the Gibbs margin skewed, however light the tails of "
    "the data. So what Theorem 14 estimates, under Definition 3, need not bound the Gibbs risk.",
    by=labelled_coin_is_sub_gaussian(a=far),
)

book.covers("eq. (27)", theorem_11, note="Definition 10.")
book.covers("eq. (28)", theorem_11, theorem_11_repaired)
