"""Definition 10 on the ellipsoid (16), which holds −w beside each w. Its words can hardly be met there, and
its formula leaves Theorem 11 weaker than Theorem 6."""

from typing import Any

from proofbook import *

from .chernoff import crossing
from .gibbs import GIBBS, alpha, second_moment, theorem_6
from .gibbs_chernoff import WORDS, at_t, eq_27, in_words, theorem_11
from .notation import ANY_LAW, DATA, F_Q, SUPPORT, Q, S, Sigma, Z, book, in_H, mu, on_H, w, z
from .preliminaries import coin, cosh_bound, definite_form, margin_moments

t, p, m, k, x, y, a = symbols("t p m k x y a")
u = symbols("u", Vectors("n"))
data, mean_margin = (z, Z), u @ mu
SIGN = {Z: coin.subs(a, 0), mu: vector(0), Sigma: matrix([1]), u: vector(1)}


def both_ways(chance: Any) -> Any:
    """The posterior that takes −u with this chance, and else u."""
    return finite({u: 1 - chance, -u: chance})


def generating(rate: Any) -> Any:
    return E(exp(rate * (u @ z)), data)


def gaussian(mean: Any, rate: Any = t) -> Any:
    """The generating function of the Gaussian that has this mean, and the second moment 1."""
    return exp(rate * mean + rate**2 * (1 - mean**2) / 2)


def mixed(value: Any) -> Any:
    """The mean of a function of w and z, when w is −u with chance p and else u."""
    return (1 - p) * E(value.subs(w, u), data) + p * E(value.subs(w, -u), data)


mixed_mean = define(r"\mu_s", mixed(w @ z))
mixed_variance = define(r"\sigma_s^2", mixed((w @ z - mixed_mean) ** 2))


@book.lemma(
    "both-ways",
    (1 - p) * generating(t) + p * generating(-t) <= gaussian((1 - 2 * p) * mean_margin),
    given=[*DATA, in_H(u), mixed(exp(t * (w @ z - mixed_mean))) <= exp(t**2 * mixed_variance / 2)],
    title="What Definition 10 asks of a posterior on u and −u",
    example={**SIGN, p: Rational(1, 2), t: 0},
)
def two_classifiers(proof: Script) -> None:
    """Turning the classifier round keeps the second moment of the margin, and reverses its mean."""
    mean, spread = mixed_mean, mixed_variance
    proof.have(Eq(E(u @ z, data), mean_margin) & Eq(E((u @ z) ** 2, data), 1), by=margin_moments(w=u))
    proof.have(Eq(E(-u @ z, data), -mean_margin))
    proof.have(Eq(mean, (1 - 2 * p) * mean_margin))
    for side in (1, -1):
        proof.have(Eq(E((side * (u @ z) - mean) ** 2, data), 1 - 2 * side * mean * mean_margin + mean**2))
    proof.have(Eq(spread, 1 - mean**2))
    shifted = [E(exp(t * (side * (u @ z) - mean)), data) for side in (1, -1)]
    for side, moment in zip((1, -1), shifted, strict=True):
        proof.start(exp(t * mean) * moment)
        proof.eq(E(exp(t * mean) * exp(t * (side * (u @ z) - mean)), data))
        proof.eq(generating(side * t))
    proof.start((1 - p) * generating(t) + p * generating(-t))
    proof.eq(exp(t * mean) * ((1 - p) * shifted[0] + p * shifted[1]))
    proof.le(exp(t * mean) * exp(t**2 * spread / 2))
    proof.eq(gaussian(mean))
    proof.eq(gaussian((1 - 2 * p) * mean_margin))


def cubic(mean: Any, third: Any, rate: Any = t) -> Any:
    """The start of a generating function whose second moment is 1."""
    return 1 + rate * mean + rate**2 / 2 + rate**3 * third / 6


@book.lemma(
    "gaussian-to-third-order",
    gaussian(m) <= cubic(m, 3 * m - 2 * m**3) + 3 * t**4,
    given=[between(m, -1, 1), between(t, Rational(-1, 2), Rational(1, 2))],
    title="The Gaussian generating function, to third order",
)
def to_third_order(proof: Script) -> None:
    """Expand the exponential, and bound the terms from t⁴ on."""
    half = (1 - m**2) / 2
    slope = m + t * half
    rest = half**2 / 2 + half * (m**2 + m * slope + slope**2) / 6 + slope**4
    with proof.fix(x, given=[between(x, -1, 1)]) as expansion:
        proof.have(exp(x) <= 1 + x + x**2 / 2 + x**3 / 6 + x**4)
    proof.have(between(slope, Rational(-9, 8), Rational(9, 8)))
    proof.have(between(t * slope, -1, 1))
    proof.have(rest <= 3)
    proof.start(gaussian(m))
    proof.le(cubic(m, 3 * m - 2 * m**3) + t**4 * rest, by=specialise(expansion, t * slope))
    proof.le(cubic(m, 3 * m - 2 * m**3) + 3 * t**4)


@book.lemma(
    "no-skew",
    Eq(k, 3 * m - 2 * m**3),
    given=[between(m, -1, 1), ForAll(t, cubic(m, k) <= gaussian(m))],
    title="A variable whose parameter is its variance has the third moment of a Gaussian",
    example={m: 0, k: 0},
)
def no_skew(proof: Script) -> None:
    """The two generating functions agree to second order, and the third changes sign with t."""
    skew = k - (3 * m - 2 * m**3)
    rate = skew / (36 + 2 * abs(skew))
    with proof.fix(y, given=[Ne(y, 0)]):
        small = y / (36 + 2 * abs(y))
        proof.have(between(small, Rational(-1, 2), Rational(1, 2)) & (small**3 * y > 18 * small**4))
    with proof.assume(Ne(skew, 0)):
        near_zero = between(x, Rational(-1, 2), Rational(1, 2)) & (x**3 * skew > 18 * x**4)
        proof.obtain(x, near_zero, by=exhibit(rate))
        proof.have(cubic(m, k, x) <= gaussian(m, x))
        proof.have(false, by=to_third_order(t=x))


third_moment = E((u @ z) ** 3, data)


@book.lemma(
    "generating-function-over-cubic",
    cubic(mean_margin, third_moment) <= generating(t),
    given=[*DATA, in_H(u), defined(generating(1), generating(-1), generating(t))],
    title="A generating function lies over its first four terms",
    example=SIGN,
)
def over_cubic(proof: Script) -> None:
    """So does the exponential, on both sides of 0."""
    proof.have(Eq(E(u @ z, data), mean_margin) & Eq(E((u @ z) ** 2, data), 1), by=margin_moments(w=u))
    with proof.fix(x):
        proof.have(abs(x**3) <= 6 * (exp(x) + exp(-x)), by=cases(x >= 0))
    proof.have(defined(third_moment), by=dominated_by(6 * (exp(u @ z) + exp(-(u @ z))), z))
    proof.start(generating(t))
    proof.ge(E(1 + t * (u @ z) + (t * (u @ z)) ** 2 / 2 + (t * (u @ z)) ** 3 / 6, data))
    proof.eq(cubic(mean_margin, third_moment))


words_on_H = ForAll(Q, in_words, where=on_H(Q))
w_1, z_1 = symbols("w z", Vectors(1))
Q_1 = symbols("Q", Laws(Vectors(1)))
on_both_signs = almost_surely(Eq(w_1[1] ** 2, 1), (w_1, Q_1))


def label(bias: Any) -> Any:
    """Data with no feature, so z is the label. Then H holds 1 and −1."""
    return finite({vector(1): (1 + bias) / 2, vector(-1): (1 - bias) / 2})


def on_a_label(proof: Script, bias: Any, rate: Any) -> Any:
    """Under any posterior the margin is a sign, so its mean gives its variance and its generating
    function."""
    draws = ((w_1, Q_1), (z_1, label(bias)))
    margin = w_1 @ z_1
    mean, rise, fall = E(margin, *draws), exp(rate), exp(-rate)
    proof.have(between(E(w_1[1], draws[0]), -1, 1))
    proof.have(Eq(mean, bias * E(w_1[1], draws[0])))
    proof.start(E((margin - mean) ** 2, *draws))
    proof.eq(E(1 - 2 * mean * bias * w_1[1] + mean**2, draws[0]))
    proof.eq(1 - mean**2)
    line = exp(-rate * mean) * ((rise + fall) / 2 + bias * w_1[1] * (rise - fall) / 2)
    with proof.almost_surely(*draws[0]):
        proof.have(Eq(w_1[1], 1) | Eq(w_1[1], -1))
        proof.have(Eq(E(exp(rate * (margin - mean)), draws[1]), line), by=cases(Eq(w_1[1], 1)))
    proof.start(E(exp(rate * (margin - mean)), *draws))
    proof.eq(E(line, draws[0]))
    proof.eq(exp(-rate * mean) * ((rise + fall) / 2 + mean * (rise - fall) / 2))
    return mean, E((margin - mean) ** 2, *draws)


@Instance({**SIGN, Z: label(Rational(0))})
def balanced_label(proof: Script) -> None:
    with proof.fix(Q_1, t, given=[on_both_signs]):
        _, spread = on_a_label(proof, Rational(0), t)
        proof.le(exp(t**2 / 2), by=cosh_bound)
        proof.eq(exp(t**2 * spread / 2))


@book.lemma(
    "no-mean-margin",
    Eq(mean_margin, 0),
    given=[*DATA, words_on_H, in_H(u)],
    title="On the ellipsoid, the words of Definition 10 leave no classifier a mean margin",
    example=balanced_label,
)
def no_mean_margin(proof: Script) -> None:
    """Mixing u with −u scales the odd moments alike. But the Gaussian third moment is not linear in the
    mean, so two mixtures cannot both have it."""
    proof.have(between(mean_margin, -1, 1), by=definite_form(w=u))
    for chance in (Rational(1, 4), Rational(1, 8)):
        mean, third = (1 - 2 * chance) * mean_margin, (1 - 2 * chance) * third_moment
        proof.have(on_H(both_ways(chance)))
        proof.have(in_words.subs(Q, both_ways(chance)), by=specialise(words_on_H, both_ways(chance)))
        mixture = (1 - chance) * generating(t) + chance * generating(-t)
        with proof.fix(t):
            proof.have(at_t.subs(Q, both_ways(chance)), by=specialise(in_words.subs(Q, both_ways(chance)), t))
            proof.have(mixture <= gaussian(mean), by=two_classifiers(p=chance))
        proof.have(defined(generating(1), generating(-1)))
        proof.have(defined(third_moment), by=over_cubic(t=1))
        with proof.fix(t):
            proof.have(mixture <= gaussian(mean))
            proof.start(cubic(mean, third))
            proof.le(mixture, by=[over_cubic, over_cubic(t=-t)])
            proof.le(gaussian(mean))
        proof.have(Eq(third, 3 * mean - 2 * mean**3), by=no_skew(m=mean, k=third))


@book.theorem(
    "definition-10-vacuous",
    Eq(mu, zero(Vectors("n"))),
    given=[*DATA, words_on_H],
    title="On the ellipsoid, the words of Definition 10 force a mean of zero",
    readings=[ANY_LAW, SUPPORT, WORDS],
    example=balanced_label,
)
def mean_is_zero(proof: Script) -> None:
    """Otherwise a multiple of the mean lies on H, and has a positive mean margin."""
    with proof.assume(mu @ mu > 0):
        proof.have(mu @ S @ mu > 0)
        proof.obtain(x, (x > 0) & Eq(x**2 * (mu @ S @ mu), 1), by=exhibit(1 / sqrt(mu @ S @ mu)))
        proof.have(Eq((x * mu) @ mu, 0), by=no_mean_margin(u=x * mu))
        proof.have(false)
    proof.have(Eq(mu @ mu, 0))


ELLIPSOID = "H is the ellipsoid (16), which section 4 adopts."
in_words_on_H = book.theorem(
    "theorem-11-in-words-on-h",
    theorem_11.statement,
    given=[*GIBBS, words_on_H, on_H(Q)],
    title="Chernoff bound on the Gibbs risk, from the words of Definition 10 on the ellipsoid",
    restates=theorem_11,
    reading="by the words of Definition 10, on the ellipsoid (16)",
    readings=[ANY_LAW, SUPPORT, WORDS, ELLIPSOID],
    intuition="The mean of the data is 0, so no posterior has the positive mean margin that the theorem "
    "needs.",
    contradiction=[mean_is_zero, rewrite(alpha, 0)],
)

formula_on_H = ForAll(Q, eq_27, where=on_H(Q))
FIFTH, MOST = Rational(1, 5), Rational(7, 10)
parabola = 2 * FIFTH * (3 - 2 * a * log(2) + log(2) ** 2)


@Instance(
    {
        Z: label(FIFTH),
        mu: vector(FIFTH),
        Sigma: matrix([1 - FIFTH**2]),
        u: vector(1),
        Q: finite({vector(1): 1}),
    }
)
def biased_label(proof: Script) -> None:
    with proof.fix(x, given=[between(x, -FIFTH, FIFTH)]):
        proof.have(exp(-x) * ((e + exp(-1)) / 2 + x * (e - exp(-1)) / 2) <= exp((1 - x**2) / 2))
    with proof.fix(Q_1, given=[on_both_signs]):
        mean, spread = on_a_label(proof, FIFTH, Rational(1))
        proof.le(exp((1 - mean**2) / 2))
        proof.eq(exp(spread / 2))


over_parabola = book.lemma(
    "cosh-over-parabola",
    exp(x) + exp(-x) >= 2 + x**2,
    title="cosh lies over its parabola",
    intuition="The later terms of its series are positive.",
)
large_margin = book.lemma(
    "large-margin-breaks-eq-27",
    parabola > gaussian(-3 * FIFTH * a, 1),
    given=[between(a, MOST, 1)],
    title="From a mean margin of 7/10 on, the parabola is above the right side of eq. (27)",
    intuition="This is checked by interval arithmetic.",
)


@book.lemma(
    "small-mean-margin",
    mean_margin <= MOST,
    given=[*DATA, formula_on_H, in_H(u)],
    title="On the ellipsoid, eq. (27) keeps every mean margin below 7/10",
    example=biased_label,
)
def small_mean_margin(proof: Script) -> None:
    """Take −u four times in five. The left side of eq. (27) is then the mean of a shifted cosh, which lies
    over a parabola."""
    chance, margin = 4 * FIFTH, u @ z
    proof.have(Eq(E(margin, data), mean_margin) & Eq(E(margin**2, data), 1), by=margin_moments(w=u))
    proof.have(mean_margin <= 1, by=definite_form(w=u))
    proof.have(eq_27.subs(Q, both_ways(chance)), by=specialise(formula_on_H, both_ways(chance)))
    mixture = FIFTH * generating(1) + chance * generating(-1)
    proof.have(mixture <= gaussian(-3 * FIFTH * mean_margin, 1), by=two_classifiers(p=chance, t=1))
    with proof.fix(z):
        proof.start(FIFTH * exp(margin) + chance * exp(-margin))
        proof.eq(2 * FIFTH * (exp(margin - log(2)) + exp(log(2) - margin)))
        proof.ge(2 * FIFTH * (2 + (margin - log(2)) ** 2), by=over_parabola(x=margin - log(2)))
    proof.start(mixture)
    proof.ge(E(2 * FIFTH * (2 + (margin - log(2)) ** 2), data))
    proof.eq(parabola.subs(a, mean_margin))
    with proof.assume(mean_margin >= MOST):
        proof.have(false, by=large_margin(a=mean_margin))


with book.setting(
    given=[*GIBBS, formula_on_H, on_H(Q)], example=biased_label, readings=[ANY_LAW, SUPPORT, ELLIPSOID]
):

    @book.theorem(
        "theorem-11-is-weaker",
        1 / (1 + F_Q) < exp(-F_Q / 2),
        title="On the ellipsoid, eq. (27) leaves Theorem 11 weaker than Theorem 6",
    )
    def is_weaker(proof: Script) -> None:
        """A mean margin below 7/10 keeps F(Q) below 1, where the exponential is the larger bound."""
        with proof.almost_surely(w, Q):
            proof.have(w @ mu <= MOST, by=small_mean_margin(u=w))
        proof.have(alpha <= MOST)
        proof.have(Eq(second_moment, 1))
        proof.have((F_Q > 0) & (F_Q <= 1))
        proof.conclude(crossing(F=F_Q))

    by_formula_on_H = book.theorem(
        "theorem-11-on-h",
        theorem_11.statement,
        title="Chernoff bound on the Gibbs risk, from eq. (27) on the ellipsoid",
        restates=theorem_11,
        reading="by eq. (27), on the ellipsoid (16)",
        intuition="It holds, but only because Theorem 6 is then the stronger.",
        by=[theorem_6, is_weaker],
    )
