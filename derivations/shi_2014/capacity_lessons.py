"""Figures and exercises on finite classes, the growth function and the VC dimension."""

from proofbook import *

from .counting import (
    N,
    finite_class_bound,
    radius,
    single_hypothesis_sharpened,
    two_sided_repaired,
    wider_radius,
)
from .kernels import p, vc_polynomial
from .labellings import h
from .notation import book, delta, epsilon, i, n
from .one_hypothesis import tail
from .plane import growth_four_points, growth_three_points
from .sauer import binomial_sum, binomial_sum_bound, sauer
from .vc_bound import growth_tail, sharp_radius_at, vc_bound, vc_radius

C, t = symbols("C t")
d = integers("d")
DELTA = (delta, 0.001, 0.5, 0.05, "log")

book.figure(
    "finite-class-radii",
    finite_class_bound,
    finding="finite-class-factor-two",
    title="The printed radius, and the one that the printed argument gives",
    caption="The statement holds at the printed radius, but not by way of the two-sided tail.",
    x=(N, 1, 1000, "log"),
    sliders=[(n, 1, 1000, 100, "log"), DELTA],
    curves={"printed": radius, "from the two-sided tail": wider_radius},
)
book.labellings(
    "three-points",
    growth_three_points,
    title="The labellings of three points",
    caption="Lines separate all eight, until the slider puts the points in a row.",
    points=[(0, 0), (2, 0), (1, t)],
    sliders=[(t, 0, 2, 1.5)],
)
book.labellings(
    "four-points",
    growth_four_points,
    title="The labellings of four points",
    caption="Wherever the fourth point goes, at least two of the sixteen have no line.",
    points=[(0, 0), (2, 0), (0, 2), (t, t)],
    sliders=[(t, 0.25, 2.5, 2)],
)
book.figure(
    "polynomial-dimensions",
    vc_polynomial,
    finding="polynomial-kernel-dimension",
    title="The VC dimension of the polynomial kernel",
    caption="The two agree at p = 1 alone.",
    x=(p, 1, 8),
    sliders=[(d, 1, 6, 2)],
    curves={"printed": binomial(d + p - 1, p) + 1, "true": binomial(d + p, p)},
)
book.figure(
    "growth-function",
    sauer,
    title="The growth function against 2ⁿ and Sauer's bounds",
    caption="The classifiers that give +1 to at most h points attain the binomial sum. The last bound is "
    "claimed only from n = h on.",
    x=(n, 1, 40),
    log_y=True,
    sliders=[(h, 1, 10, 3)],
    curves={
        "every labelling": 2**n,
        "the binomial sum": binomial_sum(n, h),
        "(en/h)ʰ": binomial_sum_bound.statement.rhs,
    },
)

book.exercise(
    "solve-for-the-radius",
    finite_class_bound,
    kind="false-step",
    prompt="The tail bound for N hypotheses is solved for the deviation. Which line is false?",
    given=[N >= 1, n >= 1, epsilon > 0, Eq(delta, 2 * N * tail)],
    lines=[
        Eq(exp(2 * n * epsilon**2), 2 * N / delta),
        Eq(2 * n * epsilon**2, log(N) + log(1 / delta)),
        Eq(epsilon**2, (log(N) + log(2 / delta)) / (2 * n)),
    ],
    answer=2,
    hint="Follow the factor 2 in front of N.",
    solution="The logarithm of 2N/δ is log N + log(2/δ).",
)
book.exercise(
    "one-sided-radius",
    single_hypothesis_sharpened,
    kind="next-line",
    prompt="One tail of Hoeffding's inequality is set equal to delta. Give epsilon in terms of n and delta.",
    given=[n >= 1, epsilon > 0, Eq(tail, delta)],
    claim=Eq(epsilon, C),
    blank=C,
    answer=sqrt(log(1 / delta) / (2 * n)),
    hint="Take logarithms.",
    solution="With one tail there is no factor 2 in front of the exponential, so none inside the logarithm.",
)
book.exercise(
    "sauer-needs-enough-points",
    binomial_sum_bound,
    kind="hypothesis",
    prompt="The proof of the bound (en/h)ʰ uses this step. What must be true of n and h?",
    given=[n >= 1, h >= 1, i >= 0, i < h],
    claim=(h / n) ** h <= (h / n) ** i,
    answer=n >= h,
    hint="For which bases is a higher power the smaller?",
    solution="The base h/n must be at most 1. Without that the bound itself fails: at n = 1 and h = 2 it is "
    "about 1.85, and there are two labellings.",
)
book.exercise(
    "best-chernoff-rate",
    growth_tail,
    kind="next-line",
    prompt="Chernoff's bound for the worst gap has this exponent at the rate t. Which rate C makes it least?",
    given=[n >= 1, epsilon > 0],
    claim=C**2 / (2 * n) - C * epsilon <= t**2 / (2 * n) - t * epsilon,
    blank=C,
    answer=n * epsilon,
    hint="Complete the square.",
    solution="The exponent is ((t − n ε)² − (n ε)²)/(2n).",
)
book.exercise(
    "both-tails",
    two_sided_repaired,
    kind="constant",
    prompt="Both tails need log(2/δ) where one needs log(1/δ). Find the least C that covers this.",
    given=[delta > 0, 4 * delta <= 1],
    claim=log(2 / delta) <= C * log(1 / delta),
    blank=C,
    answer=Rational(3, 2),
    hint="The ratio is largest where δ is.",
    solution="At δ = 1/4 the two logarithms are 3 log 2 and 2 log 2.",
)
book.figure(
    "counting-bounds",
    vc_bound,
    title="The bounds that count, against the size of the sample",
    caption="Each curve is what a bound adds to the training error. Above 1 it says nothing.",
    x=(n, 10, 1_000_000, "log"),
    log_y=True,
    sliders=[(h, 1, 10, 3), (N, 1, 10_000, 100, "log"), DELTA],
    curves={
        "one hypothesis": sqrt(log(2 / delta) / (2 * n)),
        "N hypotheses": radius,
        "VC bound": vc_radius,
        "sharpened, by Sauer's lemma": sharp_radius_at((e * n / h) ** h),
    },
)
