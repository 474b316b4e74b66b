"""Figures and exercises for the bounds on the risk and for the appendices."""

from proofbook import *

from .appendix_a import appendix_a
from .appendix_b import appendix_b_series, closed_form, eq_37, eq_37_centred, sigma
from .chebyshev import theorem_1
from .chernoff import crossing, sharper, theorem_4
from .lambert import lambert_identity, q_lower, q_upper
from .notation import book
from .three_points import eps, q_eps, theorem_2_witness

F, C, s, t, x, p, a, v, mu = symbols("F C s t x p a v mu")
deviation = symbols("sigma")

book.figure(
    "parabola",
    theorem_1,
    title="The parabola over the indicator",
    caption="The mean of the parabola depends only on the mean and the variance of the margin s, and it is "
    "1/(1 + F). A law on the two points where the curves touch attains the bound.",
    x=(s, -2, 6),
    y=(-0.1, 3),
    sliders=[(mu, 0.2, 3, 1), (deviation, 0.2, 2, 1)],
    curves={"a mistake": indicator(s <= 0), "parabola": (1 - mu * s / (mu**2 + deviation**2)) ** 2},
    points={"touches at 0": (0, 1), "touches again": (mu + deviation**2 / mu, 0)},
)
book.figure(
    "chebyshev-against-chernoff",
    crossing,
    title="Chebyshev's bound, Chernoff's bound and the Gaussian risk",
    caption="The exponential bound needs more of the data, and is the better one only beyond the crossing.",
    x=(F, 0.01, 10),
    y=(0, 1),
    y_label="risk",
    curves={
        "Theorem 1": 1 / (1 + F),
        "Theorem 4": exp(-F / 2),
        "Theorem 4, sharpened": sharper(F),
        "Gaussian margin": erfc(sqrt(F / 2)) / 2,
    },
    crossings=[("Theorem 1", "Theorem 4")],
)
book.figure(
    "three-point-gap",
    theorem_2_witness,
    finding="theorem-2-three-points",
    title="The risk of the three-point law, and the bound that it should attain",
    x=(eps, 0.01, sqrt(Rational(1, 3))),
    y=(0, 1),
    curves={"risk": q_eps, "bound": 1 / (1 + eps**2 / (2 * q_eps))},
)
book.figure(
    "lambert-branches",
    lambert_identity,
    finding="theorem-5-not-tight",
    title="The two real branches, and the values of q that would serve",
    caption="Eq. (10) is a distribution only if q is at most 1/2. Its kurtosis 1/(2q) is at most 3, as "
    "Definition 3 requires, only if q is at least 1/6.",
    x=(eps, 0.01, sqrt(2 / e)),
    y=(0, 1),
    y_label="q",
    curves={"principal branch": q_upper, "lower branch": q_lower},
    shade={"a sub-Gaussian distribution": (Rational(1, 6), Rational(1, 2))},
)
book.figure(
    "eq-37-as-the-mean-moves",
    eq_37,
    finding="eq-37-mean",
    title="Eq. (37) for a Gaussian of variance 1, as its mean moves",
    caption="The right side does not depend on the mean, and the left side grows without limit.",
    x=(mu, 0, 3),
    y=(0, 6),
    sliders=[(t, -0.25, 0.25, 0.25)],
    curves={
        "left side": exp(t * mu**2 / (1 - 2 * t) - t * (1 + mu**2)) / sqrt(1 - 2 * t),
        "right side": exp(16 * t**2),
    },
    crossings=[("left side", "right side")],
)

book.exercise(
    "two-point-law",
    theorem_1,
    kind="next-line",
    prompt="A margin is 0 with probability p, and else x. Its mean is a and its variance is v. Give p in "
    "terms of a and v, and compare it with Theorem 1.",
    given=[a > 0, v > 0, Eq((1 - p) * x, a), Eq((1 - p) * x**2, a**2 + v)],
    claim=Eq(p, C),
    blank=C,
    answer=v / (a**2 + v),
    hint="Divide the square of the first moment by the second.",
    solution="That ratio is 1 − p. So p is 1/(1 + F), and this law attains the bound.",
)
book.exercise(
    "chernoff-exponent",
    theorem_4,
    kind="constant",
    prompt="Chernoff's argument bounds the risk by the exponential of the right side, for any positive t. "
    "Find the largest C, in terms of a and v, that is below it for every t.",
    given=[a > 0, v > 0, t > 0],
    claim=C <= t**2 * v / 2 - t * a,
    blank=C,
    answer=-(a**2) / (2 * v),
    hint="Complete the square in t.",
    solution="The least value is at t = a/v, and it is −F/2.",
)
book.exercise(
    "when-chernoff-wins",
    crossing,
    kind="hypothesis",
    prompt="Theorem 4's bound is not always the smaller. Give a condition on F under which it is.",
    given=[F > 0],
    claim=exp(-F / 2) <= 1 / (1 + F),
    answer=F >= Rational(25129, 10000),
    hint="Compare exp(F/2) with 1 + F: they start together, and the line rises faster at first.",
    solution="The two cross once more, near F = 2.5129. Any bound on F from there up will do.",
)
book.exercise(
    "three-point-slip",
    theorem_2_witness,
    kind="false-step",
    prompt="With the q of Theorem 2's proof, the three-point law has the tail q and the variance 2q. One of "
    "these lines is false. Which?",
    given=[eps > 0, eps < Rational(1, 2)],
    lines=[
        Eq(2 * q_eps**2, eps**2 * (1 + q_eps)),
        Eq(1 / (1 + eps**2 / (2 * q_eps)), (1 + q_eps) / (1 + 2 * q_eps)),
        Eq((1 + q_eps) / (1 + 2 * q_eps), q_eps),
    ],
    answer=3,
    hint="Try ε = 1/6, where the root is rational.",
    solution="There q is 1/8 and the fraction is 9/10.",
)
book.exercise(
    "dual-maximum",
    appendix_a,
    kind="constant",
    prompt="The dual function of Appendix A is a parabola in the multiplier x. Find the least C, in terms "
    "of a and v, that bounds it.",
    given=[a > 0, v > 0, x >= 0],
    claim=-(x**2) * v / 4 + x * a <= C,
    blank=C,
    answer=a**2 / v,
    hint="The vertex is at x = 2a/v.",
    solution="The maximum is the Fisher function.",
)
book.exercise(
    "range-of-t",
    appendix_b_series,
    kind="hypothesis",
    prompt="Appendix B bounds the sum of its series by twice the numerator. What must be true of t?",
    given=[t > 0, 2 * t * deviation**2 < 1, deviation > 0],
    claim=closed_form.subs(sigma, deviation) <= 16 * t**2 * deviation**4,
    answer=t <= 1 / (4 * deviation**2),
    hint="The denominator must be at least 1/2.",
    solution="That gives the range of eq. (37), and in Lemma 13 the condition that m is at least 16.",
)
book.exercise(
    "odd-powers",
    eq_37_centred,
    kind="false-step",
    prompt="Let x be a third central moment and v a bound on its size, as in Appendix B. Which line is "
    "false?",
    given=[abs(x) <= v, abs(t) <= Rational(1, 4)],
    lines=[t**2 * x <= t**2 * v, t**3 * x <= t**3 * v, t**3 * x <= abs(t) ** 3 * v],
    answer=2,
    hint="Nothing says that t is positive.",
    solution="A negative factor turns the inequality round. With |t| in its place the line is true.",
)
