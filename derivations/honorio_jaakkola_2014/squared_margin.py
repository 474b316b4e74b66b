"""The generating function of a squared sub-Gaussian margin, whatever its mean. It replaces eq. (37) in Lemma
13."""

from proofbook import *

from .chi_squared import one
from .estimates import SUB_GAUSSIAN
from .notation import DATA, Sigma, Z, book, in_H, is_sub_gaussian, mu, w, z
from .preliminaries import margin_generating_function, margin_moments
from .squares import square_generating_function as gaussian_square

t, v, g, x = symbols("t v g x")
s = w @ z
SHARP = 8 * log(2) - 4
ON_H = [*DATA, is_sub_gaussian(Z), in_H(w)]
QUARTER = Rational(1, 4)

widest_variance = book.lemma(
    "widest-variance",
    exp(t * (1 - v) / (1 - 2 * t * v)) / sqrt(1 - 2 * t * v) <= 1 / sqrt(1 - 2 * t),
    given=[between(v, 0, 1), between(t, 0, QUARTER)],
    title="On H, a centred margin is the worst case",
    intuition="Moving weight from the squared mean to the variance only raises the bound.",
)


@book.lemma(
    "squared-margin-generating-function",
    E(exp(t * s**2), one) <= 1 / sqrt(1 - 2 * t),
    given=[*ON_H, between(t, 0, QUARTER)],
    title="A squared margin is no wider than a squared standard normal",
    example=SUB_GAUSSIAN,
)
def square_generating_function(proof: Script) -> None:
    """The square of a sub-Gaussian margin is no wider than that of a Gaussian with the same two moments."""
    a, variance = w @ mu, w @ Sigma @ w
    proof.have(between(variance, 0, 1) & Eq(a**2, 1 - variance) & (2 * t * variance < 1))
    with proof.fix(g):
        proof.use(margin_generating_function(t=g))
    with proof.assume(t > 0):
        proof.start(E(exp(t * s**2), one))
        proof.le(
            exp(t * (1 - variance) / (1 - 2 * t * variance)) / sqrt(1 - 2 * t * variance),
            by=gaussian_square(f=Lambda(z, s), D=Z, m=a, v=variance, tau=t),
        )
        proof.le(1 / sqrt(1 - 2 * t), by=widest_variance(v=variance))
    with proof.assume(Eq(t, 0)):
        proof.have(E(exp(t * s**2), one) <= 1 / sqrt(1 - 2 * t))
    proof.conclude(cases(t > 0))


upper_constant = book.lemma(
    "square-upper-constant",
    exp(-t) / sqrt(1 - 2 * t) <= exp(SHARP * t**2),
    given=[between(t, 0, QUARTER)],
    title="The constant 8 log 2 − 4",
    intuition="The logarithm of the left side, over t², is a series with positive terms. So it is largest "
    "at t = 1/4, where the two sides are equal.",
)
above_parabola = book.lemma(
    "exp-above-parabola",
    exp(x) >= 1 + x + x**2 / 2,
    given=[x >= 0],
    title="The exponential over its parabola",
    intuition="The later terms of the series are positive.",
)
below_parabola = book.lemma(
    "exp-below-parabola",
    exp(-x) <= 1 - x + x**2 / 2,
    given=[x >= 0],
    title="The falling exponential under its parabola",
    intuition="The series alternates.",
)


@book.lemma(
    "square-second-moment",
    E(s**4, one) <= 2 * SHARP,
    given=ON_H,
    title="The fourth moment of a margin on H",
    example=SUB_GAUSSIAN,
)
def square_second_moment(proof: Script) -> None:
    """The generating function at a small t bounds it by little more than a standard normal's 3."""
    small = Rational(1, 100)
    proof.use(square_generating_function(t=small))
    proof.have(Eq(E(s**2, one), 1), by=margin_moments)
    with proof.fix(z):
        proof.have(
            exp(small * s**2) >= 1 + small * s**2 + small**2 * s**4 / 2, by=above_parabola(x=small * s**2)
        )
    proof.have(defined(E(s**4, one)), by=dominated_by(2 / small**2 * exp(small * s**2), z))
    proof.have(E(exp(small * s**2), one) >= 1 + small * E(s**2, one) + small**2 * E(s**4, one) / 2)
    proof.have(1 / sqrt(1 - 2 * small) <= 1 + small + small**2 * SHARP)


@book.lemma(
    "centred-square",
    E(exp(t * (s**2 - 1)), one) <= exp(SHARP * t**2),
    given=[*ON_H, abs(t) <= QUARTER],
    title="The bound that Lemma 13 needs",
    example=SUB_GAUSSIAN,
)
def centred_square(proof: Script) -> None:
    """The upper side compares with a squared normal. The lower side needs only the fourth moment, as a square
    is not negative."""
    with proof.fix(z):
        proof.have(Eq(exp(t * (s**2 - 1)), exp(-t) * exp(t * s**2)))
    with proof.assume(t >= 0):
        proof.start(E(exp(t * (s**2 - 1)), one))
        proof.eq(exp(-t) * E(exp(t * s**2), one), by=square_generating_function)
        proof.le(exp(-t) / sqrt(1 - 2 * t), by=square_generating_function)
        proof.le(exp(SHARP * t**2), by=upper_constant)
    with proof.assume(t < 0):
        proof.have(Eq(E(s**2, one), 1), by=margin_moments)
        with proof.fix(z):
            proof.have(exp(t * s**2) <= 1 + t * s**2 + t**2 * s**4 / 2, by=below_parabola(x=-t * s**2))
        proof.have(
            E(exp(t * s**2), one) <= 1 + t * E(s**2, one) + t**2 * E(s**4, one) / 2, by=square_second_moment
        )
        proof.start(E(exp(t * (s**2 - 1)), one))
        proof.eq(exp(-t) * E(exp(t * s**2), one))
        proof.le(exp(-t) * (1 + t + SHARP * t**2), by=square_second_moment)
        proof.le(exp(SHARP * t**2))
