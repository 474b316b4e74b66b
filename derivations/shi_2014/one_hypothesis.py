"""Hoeffding's inequality, and the bound that it gives for one hypothesis."""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .notation import (
    SAMPLE_READING,
    D,
    book,
    confidence,
    delta,
    empirical_risk,
    epsilon,
    g,
    i,
    loss,
    n,
    risk,
    sgn,
    theta,
    training_set,
    z,
)

a, b, t = symbols("a b t")
Z = random("Z")
Points = Space("A")
u, Q, U = symbols("z", Points), symbols("P", Laws(Points)), symbols("S", Sequences(Points))
f = function("f", Points, Reals)

book.lemma(
    "hoeffding-lemma",
    E(exp(t * (Z - E(Z)))) <= exp(t**2 * (b - a) ** 2 / 8),
    given=[between(Z, a, b)],
    by=toolbox.hoeffding_lemma(X=Z),
    title="Hoeffding's lemma",
    readings=["The slides do not state it. It is the lemma under the inequality that they quote."],
    intuition="A variable that is confined to an interval has a generating function no larger than that of "
    "a normal variable whose standard deviation is half the interval's length.",
    example={Z: 0, a: 0, b: 1},
)

deviation = Sum(f(U[i]), (i, 1, n)) / n - E(f(u), (u, Q))
draws = (U, sample(Q, n))


@book.theorem(
    "hoeffding",
    P(abs(deviation) > epsilon, draws) <= 2 * exp(-2 * n * epsilon**2 / (b - a) ** 2),
    given=[almost_surely(between(f(u), a, b), (u, Q)), a < b, n >= 1, epsilon > 0],
    title="Hoeffding's inequality",
    number="Theorem (Hoeffding)",
    at="Proof (1), Theorem (Hoeffding)",
    readings=["The bound divides by b − a, so a < b is understood."],
    example={a: -1, b: 1},
)
def hoeffding(proof: Script) -> None:
    """An average of n bounded, independent terms is rarely much farther than 1/√n from its mean."""
    proof.start(P(abs(deviation) > epsilon, draws))
    proof.le(P(abs(deviation) >= epsilon, draws))
    proof.le(2 * exp(-2 * n * epsilon**2 / (b - a) ** 2), by=toolbox.hoeffding)


# Inputs 1, 2 and 3, labelled -1, +1 and +1, and classifiers that are +1 from a threshold on.
three_inputs = finite([(pair(place, label), Rational(1, 3)) for place, label in ((1, -1), (2, 1), (3, 1))])
thresholds = {g: Lambda((t, a), sgn(a - t)), D: three_inputs, delta: Rational(1, 20), n: 20}
AT_FIVE_PERCENT = {delta: Rational(1, 20)}


def gap(parameter: Any) -> Any:
    return risk(parameter) - empirical_risk(parameter)


as_a_loss = {"f": Lambda(z, loss(theta)), "P": D, "a": 0, "b": 1}
tail = exp(-2 * n * epsilon**2)

two_sided_tail = book.lemma(
    "hoeffding-zero-one",
    P(abs(gap(theta)) > epsilon, training_set) <= 2 * tail,
    given=[n >= 1, epsilon > 0],
    by=hoeffding(**as_a_loss),
    as_printed=True,
    title="Hoeffding's inequality for the zero-one loss",
    at="Proof (1)",
    intuition="The training error of a fixed classifier is an average of independent terms in [0, 1].",
)


@book.theorem(
    "single-hypothesis",
    P(risk(theta) <= empirical_risk(theta) + sqrt(log(2 / delta) / (2 * n)), training_set) >= 1 - delta,
    given=[n >= 1, *confidence],
    as_printed=True,
    title="The bound for one hypothesis",
    at="Proof (2)",
    readings=["In the formula for ε, /2n is read as /(2n).", SAMPLE_READING],
    tests=[{**thresholds, theta: 3}],
)
def single_hypothesis(proof: Script) -> None:
    """Set the tail bound equal to δ, and solve for the deviation."""
    radius = sqrt(log(2 / delta) / (2 * n))
    proof.have(radius > 0, aside=True)
    proof.have(Eq(2 * exp(-2 * n * radius**2), delta), at="Proof (2), the choice of ε")
    proof.start(P(risk(theta) <= empirical_risk(theta) + radius, training_set))
    proof.ge(1 - P(abs(gap(theta)) > radius, training_set))
    proof.ge(1 - delta, by=two_sided_tail(epsilon=radius), at="Proof (2), last line")


single_hypothesis.first_useful(sqrt(log(2 / delta) / (2 * n)), n, AT_FIVE_PERCENT)
