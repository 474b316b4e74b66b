"""The margin bound, and the remarks under it.

A ramp lies between the zero-one loss and the slack, and is Lipschitz, so the Rademacher bound and contraction
apply.
"""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .complexity import F
from .labellings import each, h
from .notation import (
    CLASS_READING,
    SAMPLE_READING,
    SIGN_READING,
    D,
    S,
    binary_labels,
    book,
    confidence,
    delta,
    example,
    i,
    is_sign,
    n,
    sgn,
    theta,
    training_set,
    x,
    x_i,
    y,
    y_i,
    z,
)
from .rademacher_bound import deviation, printed_deviation, signed_bound
from .unit_ball import (
    ball_complexity,
    f,
    gram_trace,
    in_the_ball,
    kernel,
    margins,
    on_a_line,
    one_draw,
)
from .vc_bound import vc_radius

AT = "Rademacher Margin bound"
READINGS = [
    CLASS_READING,
    SAMPLE_READING,
    SIGN_READING,
    "The bound holds for all f at once, in any non-empty part of the unit ball.",
    "Of ‘norm at most 1’, only the Cauchy-Schwarz inequality on n points is assumed. It is written with the "
    "kernel alone, so the feature space may have infinite dimension.",
]
margin, R, u, v = symbols("gamma R u v")
setting = [n >= 1, binary_labels, *in_the_ball, *confidence]


def ramp(value: Any, width: Any = margin) -> Any:
    return Max(0, Min(1, 1 - value / width))


def slack(width: Any = margin, parameter: Any = theta) -> Any:
    return Sum(Max(0, width - y_i * f(parameter, x_i)), (i, 1, n))


def for_all(statement: Any) -> Any:
    return P(ForAll(theta, statement, where=F(theta)), training_set)


error = define(r"R(\operatorname{sgn} f_{#1})", P(Ne(y, sgn(f(theta, x))), example), theta)
ramps = margins.mapped(r"\rho \circ y\mathcal{F}", ramp(margins.value), ramp(margins.sampled))
mean_ramp = Sum(ramps.sampled, (i, 1, n)) / n
trace_term = sqrt(gram_trace) / (n * margin)
by_the_ramp = mean_ramp + 2 * trace_term + 3 * deviation(delta)


@book.lemma(
    "ramp-lipschitz",
    abs(ramp(u) - ramp(v)) <= abs(u - v) / margin,
    given=[margin > 0],
    title="The ramp's slope",
)
def ramp_lipschitz(proof: Script) -> None:
    """Clipping to an interval brings no two numbers further apart."""
    proof.start(abs(ramp(u) - ramp(v)))
    proof.le(abs(u / margin - v / margin))
    proof.eq(abs(u - v) / margin)


@book.lemma(
    "ramp-under-slack",
    mean_ramp <= slack() / (n * margin),
    given=[n >= 1, margin > 0],
    title="The ramp is at most the slack over the margin",
)
def ramp_under_slack(proof: Script) -> None:
    """The two agree, until the ramp is cut off at 1."""
    with proof.fix(i):
        value = margins.sampled
        proof.have(ramp(value) <= Max(0, margin - value) / margin)
    proof.have(Sum(ramp(value), (i, 1, n)) <= slack() / margin)


with book.setting(given=[*setting, margin > 0], readings=READINGS, example=one_draw):

    @book.theorem(
        "margin-bound-sharpened",
        for_all(error(theta) <= by_the_ramp) >= 1 - delta,
        title="The margin bound with 2 for 4, log(1/δ), and slacks cut off at the margin",
        tests=[{**on_a_line, n: 4, margin: 1, delta: Rational(1, 2)}],
    )
    def margin_bound_sharpened(proof: Script) -> None:
        """Without the absolute value in the complexity, contraction costs 1/γ and not 2/γ."""
        by_complexity = E(ramps.value, example) <= mean_ramp + ramps.signed_complexity() + 3 * deviation(
            delta
        )
        with proof.fix(theta):
            with proof.almost_surely(*example):
                proof.have(indicator(Ne(y, sgn(f(theta, x)))) <= ramps.value)
            proof.have(error(theta) <= E(ramps.value, example))
        with proof.almost_surely(*training_set):
            values = Lambda((theta, i), margins.sampled)
            contraction = toolbox.contraction(a=values, G=F, phi=Lambda(u, ramp(u)), L=1 / margin, n=n)
            proof.start(ramps.signed_complexity())
            proof.le(margins.signed_complexity() / margin, by=[ball_complexity, contraction])
            proof.show(ramps.signed_complexity() <= 2 * trace_term, by=ball_complexity)
            with proof.assume(ForAll(theta, by_complexity, where=F(theta))):
                proof.have(ForAll(theta, error(theta) <= by_the_ramp, where=F(theta)))
        proof.have(
            for_all(by_complexity) >= 1 - delta,
            by=signed_bound(g=Lambda((theta, z), ramps.value), G=F, a=0, P=D),
        )
        proof.have(for_all(error(theta) <= by_the_ramp) >= for_all(by_complexity))

    printed_terms = 4 * trace_term + 3 * printed_deviation
    as_printed = error(theta) <= slack() / (n * margin) + printed_terms

    @book.theorem(
        "margin-bound",
        for_all(as_printed) >= 1 - delta,
        title="The margin bound",
        number="Theorem (Margin)",
        at=f"{AT}, Theorem (Margin)",
        tests=[{**on_a_line, n: 4, margin: 1, delta: Rational(1, 2)}],
    )
    def margin_bound(proof: Script) -> None:
        """What counts is the size of the features against the margin, and not their dimension. Each term is
        at least the one in the sharpened bound."""
        proof.have(log(1 / delta) >= 0)
        proof.have(deviation(delta) <= printed_deviation)
        proof.use(margin_bound_sharpened)
        with (
            proof.almost_surely(*training_set),
            proof.fix(theta, given=[F(theta), error(theta) <= by_the_ramp]),
        ):
            proof.have(trace_term >= 0)
            proof.have(as_printed, by=ramp_under_slack)
        proof.have(for_all(as_printed) >= for_all(error(theta) <= by_the_ramp))


diagonal = kernel(x_i, x_i)
by_the_radius = 4 * sqrt(R**2 / (n * margin**2))


@book.theorem(
    "margin-trace",
    4 / (n * margin) * sqrt(gram_trace) <= by_the_radius,
    given=[n >= 1, margin > 0, each(diagonal >= 0, n), Eq(R**2, Sup(diagonal, i, between(i, 1, n)))],
    as_printed=True,
    title="The trace term, by the radius of the data",
    at=f"{AT}, second remark",
    readings=[
        "R is the radius of VC dimension (4). The diagonal of a kernel holds squared lengths, so it is not "
        "negative."
    ],
    example={**one_draw, S: sequence(pair(1, 1), i), R: 1},
)
def margin_trace(proof: Script) -> None:
    """Each of the n entries on the diagonal is at most R². The second step is an equality."""
    with proof.fix(i, given=[between(i, 1, n)]):
        largest = toolbox.below_supremum(p=Lambda(i, between(i, 1, n)), f=Lambda(i, diagonal), y=i)
        proof.have(diagonal <= R**2, by=largest, aside=True)
    proof.have(between(gram_trace, 0, n * R**2), aside=True)
    proof.start(4 / (n * margin) * sqrt(gram_trace))
    proof.le(4 / (n * margin) * sqrt(n * R**2), at=f"{AT}, second remark, first step")
    proof.le(by_the_radius, at=f"{AT}, second remark, second step")


# Linear classifiers in d dimensions, whose VC dimension is d.
w, data = symbols("w", Vectors("d")), symbols("S", Sequences(Pairs(Vectors("d"), Reals)))
point, label = define("x_{#1}", first(data[i]), i)(i), define("y_{#1}", second(data[i]), i)(i)
margin_side = (
    Sum(Max(0, margin - label * (w @ point)), (i, 1, n)) / (n * margin)
    + 4 * sqrt(Sum(point @ point, (i, 1, n))) / (n * margin)
    + 3 * printed_deviation
)
vc_side = Sum(indicator(Ne(label, sgn(w @ point))), (i, 1, n)) / n + vc_radius

tighter_than_vc = book.claim(
    "margin-tighter-than-vc",
    margin_side <= vc_side,
    given=[Eq(h, dim("d")), n >= h, margin > 0, Eq(w @ w, 1), each(is_sign(label), n), *confidence],
    title="The margin bound is tighter than the VC bound for every sample and margin",
    readings=[
        "The slide's informal remark does not claim this. It compares the two right sides, for linear "
        "classifiers without a bias in d dimensions, whose VC dimension is d."
    ],
    intuition="On a line, with 10,000 points of length 1 and a margin of 1/10, the margin bound is 0.44 and "
    "the VC bound is 0.11.",
    counterexample={
        dim("d"): 1,
        h: 1,
        n: 10**4,
        margin: Rational(1, 10),
        delta: Rational(1, 20),
        w: vector(1),
        data: sequence(pair(vector(1), 1), i),
    },
)


@book.theorem(
    "margin-tighter-than-vc-repaired",
    by_the_radius + 3 * printed_deviation <= vc_radius,
    given=[margin > 0, 4 * R**2 / margin**2 <= h, h >= 1, n >= h, *confidence],
    title="The margin bound's penalty is the smaller when h is at least 4R²/γ²",
)
def tighter_repaired(proof: Script) -> None:
    """The margin bound does without the factor log(n/h). This compares only the penalties: the slack term is
    never below the training error."""
    capacity, surprise = h / n, log(2 / delta) / n
    proof.have(surprise >= 0)
    proof.have(log(2 * e * n / h) >= Rational(3, 2))
    proof.have(by_the_radius <= 2 * sqrt(capacity))
    proof.have(capacity >= 0)
    proof.have(
        2 * sqrt(capacity) + 3 * sqrt(surprise / 2) <= 2 * sqrt(3 * capacity + 2 * surprise),
        by=abbreviate(capacity, surprise),
    )
    proof.have(3 * capacity + 2 * surprise <= 2 * (h * log(2 * e * n / h) + log(2 / delta)) / n)
    proof.start(by_the_radius + 3 * printed_deviation)
    proof.le(2 * sqrt(3 * capacity + 2 * surprise))
    proof.le(vc_radius)


book.finding(
    "margin-not-always-tighter",
    tighter_than_vc,
    severity="remark",
    at=f"{AT}, second remark",
    title="The margin bound has the smaller penalty where the VC dimension is large against R²/γ²",
    why="The slide's chain is right. At h = 4R²/γ², the value of the earlier slide, the margin bound's "
    "penalty is indeed below the VC bound's, and that is evidently the comparison meant. It is not a general "
    "rule: with a small margin in few dimensions the VC bound wins.",
    evidence=[margin_trace, tighter_repaired],
)
