"""Figures, exercises and first useful sample sizes for the Rademacher and margin bounds."""

from proofbook import *

from .counting import N, radius
from .fitted_margin import margin_bound_fitted
from .gibbs import K, wider
from .labellings import h
from .margin_bound import (
    R,
    by_the_radius,
    margin,
    margin_bound,
    margin_bound_sharpened,
    ramp,
    ramp_lipschitz,
    tighter_than_vc,
    u,
    v,
)
from .notation import book, delta, n
from .one_function import rademacher_singleton
from .one_hypothesis import AT_FIVE_PERCENT
from .rademacher_bound import (
    bound_by_empirical,
    bound_by_expected,
    deviation,
    first_line_sharpened,
    printed_deviation,
    rademacher_bound,
    signed_bound,
)
from .vc_bound import vc_radius

C, (a, b) = symbols("C"), symbols("a b")
DELTA, MARGIN = (delta, 0.001, 0.5, 0.05, "log"), (margin, 0.05, 1, 0.5)
RADIUS = (R, 0.5, 4, 1)
printed_penalty = by_the_radius + 3 * printed_deviation
sharp_penalty = 2 * sqrt(R**2 / (n * margin**2)) + 3 * deviation(delta)
complexity_of_one = 4 * binomial(n - 1, floor(n / 2)) / 2**n

for bound, term in (
    (bound_by_expected, printed_deviation),
    (first_line_sharpened, deviation(delta)),
    (bound_by_empirical, 3 * printed_deviation),
    (rademacher_bound, 3 * printed_deviation),
    (signed_bound, 3 * deviation(delta)),
):
    bound.first_useful(term, n, AT_FIVE_PERCENT, note="the confidence term alone")
UNIT_FEATURES = {**AT_FIVE_PERCENT, R: 1, margin: Rational(1, 2)}
NO_SLACK = "with no slack, and tr K = n R²"
margin_bound.first_useful(printed_penalty, n, UNIT_FEATURES, note=NO_SLACK)
margin_bound_sharpened.first_useful(sharp_penalty, n, UNIT_FEATURES, note=NO_SLACK)
margin_bound_fitted.first_useful(
    by_the_radius + 3 * deviation(delta / N), n, {**UNIT_FEATURES, N: 10}, note=NO_SLACK
)

book.figure(
    "one-function",
    rademacher_singleton,
    finding="one-function-fits-noise",
    title="The complexity of the constant 1",
    caption="It falls like 1/√n, and is never 0.",
    x=(n, 1, 40),
    curves={
        "exact": complexity_of_one,
        "the repaired bound": 2 / sqrt(n),
        "printed": 0,
    },
)
book.figure(
    "ramp",
    margin_bound,
    title="The ramp between the error and the slack",
    caption="Each is a loss at the value u = y f(x). A wider margin gives a gentler ramp, which fits noise "
    "less.",
    x=(u, -1, 2),
    y=(0, 2.5),
    sliders=[MARGIN],
    curves={
        "error": indicator(u <= 0),
        "ramp": ramp(u),
        "slack over the margin": Max(0, margin - u) / margin,
    },
)
book.figure(
    "margin-against-vc",
    tighter_than_vc,
    finding="margin-not-always-tighter",
    title="The margin bound against the VC bound",
    caption="What each adds to its empirical term, for features of length R. A small margin loses to a "
    "small dimension.",
    x=(margin, 0.05, 1),
    sliders=[(n, 1000, 1_000_000, 10_000, "log"), (h, 1, 100, 1, "log"), RADIUS, DELTA],
    curves={"margin bound": printed_penalty, "VC bound": vc_radius},
    crossings=[("margin bound", "VC bound")],
)
book.figure(
    "all-bounds",
    margin_bound,
    title="The generalisation bounds against the size of the sample",
    caption="Each curve is what a bound adds to its empirical term, and above 1 it says nothing. The "
    "features have length R, and K is the divergence of the posterior from the prior.",
    x=(n, 10, 1_000_000, "log"),
    log_y=True,
    sliders=[(N, 1, 10_000, 100, "log"), (h, 1, 10, 3), RADIUS, MARGIN, (K, 0, 50, 5), DELTA],
    curves={
        "N hypotheses": radius,
        "VC bound": vc_radius,
        "margin bound": printed_penalty,
        "margin bound, sharpened": sharp_penalty,
        "McAllester": wider.statement.rhs,
        "Seeger, by Pinsker": wider.statement.lhs,
    },
)

# With the signs (1, 1), (1, -1), (-1, 1) and (-1, -1), on two points where the function is a and b.
book.exercise(
    "signs-do-not-cancel",
    rademacher_singleton,
    kind="false-step",
    prompt="One function has the values a and b on two points. These lines find its complexity, the mean "
    "over the four vectors of signs, to be 0. Which is false?",
    lines=[
        Eq((abs(a + b) + abs(a - b) + abs(b - a) + abs(-a - b)) / 4, (abs(a + b) + abs(a - b)) / 2),
        Eq((abs(a + b) + abs(a - b)) / 2, abs((a + b) + (a - b) + (b - a) + (-a - b)) / 4),
        Eq(abs((a + b) + (a - b) + (b - a) + (-a - b)) / 4, 0),
    ],
    answer=2,
    hint="Which comes first, the mean or the absolute value?",
    solution="The mean of a size is not the size of the mean. The complexity is max(|a|, |b|).",
)
book.exercise(
    "ramp-slope",
    ramp_lipschitz,
    kind="constant",
    prompt="This is the ramp for the margin 1/4. Find its least Lipschitz constant C.",
    claim=abs(ramp(u, Rational(1, 4)) - ramp(v, Rational(1, 4))) <= C * abs(u - v),
    blank=C,
    answer=4,
    hint="How far does it fall, and over what distance?",
    solution="It falls from 1 to 0 between 0 and the margin. That is why the margin bound has 1/γ.",
)
book.exercise(
    "slack-covers-errors",
    margin_bound,
    kind="hypothesis",
    prompt="The margin bound charges a mistake, where u = y f(x) is at most 0, to its slack. What must be "
    "true of γ?",
    given=[u <= 0, Ne(margin, 0)],
    claim=Max(0, margin - u) / margin >= 1,
    answer=margin > 0,
    hint="Eq. (4) does not promise it.",
    solution="For a negative margin the quotient is never positive.",
)
book.exercise(
    "mcdiarmid-deviation",
    rademacher_bound,
    kind="next-line",
    prompt="One draw moves the empirical complexity by at most 2/n, and McDiarmid's bound is set equal to "
    "delta/2. Give the deviation a in terms of n and delta.",
    given=[n >= 1, a > 0, Eq(exp(-n * a**2 / 2), delta / 2)],
    claim=Eq(a, C),
    blank=C,
    answer=2 * printed_deviation,
    hint="Take logarithms.",
    solution="It is twice the deviation of the first line. The two add up to the 3 of the second line.",
)
