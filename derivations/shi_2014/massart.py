"""The growth-function bound again, with McDiarmid's inequality in place of Chernoff's."""

from proofbook import *
from proofbook import toolbox

from .growth import growth, growth_positive, one_classifier
from .labellings import h
from .noise import a_class
from .notation import (
    D,
    G,
    S,
    book,
    confidence,
    delta,
    empirical_risk,
    example,
    i,
    n,
    risk,
    theta,
    training_set,
    z,
)
from .rademacher_bound import deviation, gap_concentrates
from .vc_bound import GROWTH_READINGS, centred, generating_function, holds_within, sampled, worst_gap

mean_gap, capacity = E(worst_gap, training_set), sqrt(2 * log(growth(n)) / n)
u, v = symbols("u v")


@book.lemma(
    "massart-rate",
    u <= sqrt(2 * log(v) / n),
    given=[n >= 1, v >= 1, exp(n * u * u) <= v * exp((n * u) ** 2 / (2 * n))],
    title="The bound on a generating function, at its best rate",
)
def solved(proof: Script) -> None:
    """Take logarithms."""
    proof.have(exp(n * u**2 / 2) <= v)
    proof.have(n * u**2 / 2 <= log(v))


@book.lemma(
    "massart",
    mean_gap <= capacity,
    given=a_class,
    title="The mean of the worst gap, by the growth function",
    example=one_classifier,
)
def massart(proof: Script) -> None:
    """Jensen's inequality turns a bound on the generating function into one on the mean."""
    rate = n * mean_gap
    proof.have(defined(mean_gap) & (log(growth(n)) >= 0), by=growth_positive)
    with proof.assume(mean_gap > 0):
        proof.have(Eq(E(rate * worst_gap, training_set), rate * mean_gap))
        proof.use(toolbox.jensen_exp(X=rate * worst_gap).under(*training_set))
        proof.have(exp(rate * mean_gap) <= growth(n) * exp(rate**2 / (2 * n)), by=generating_function(t=rate))
        proof.have(mean_gap <= capacity, by=solved(u=mean_gap, v=growth(n)))


@book.theorem(
    "growth-bound-by-mcdiarmid",
    holds_within(capacity + deviation(delta)) >= 1 - delta,
    given=[*a_class, *confidence],
    title="The growth-function bound, with the confidence term of one hypothesis",
    readings=GROWTH_READINGS,
    example=one_classifier,
)
def growth_bound_by_mcdiarmid(proof: Script) -> None:
    """The class sets the mean of the worst gap, and the spread about that mean is as for a single
    classifier."""
    loss = centred(theta, z)
    near_the_mean = E(loss, example) <= Sum(sampled, (i, 1, n)) / n + mean_gap + deviation(delta)
    proof.use(massart)
    with proof.fix(S, theta, given=[near_the_mean]):
        proof.have(Eq(E(loss, example), risk(theta) - Rational(1, 2)))
        proof.have(risk(theta) <= empirical_risk(theta) + capacity + deviation(delta))
    proof.have(
        holds_within(capacity + deviation(delta))
        >= P(ForAll(theta, near_the_mean, where=G(theta)), training_set)
    )
    proof.conclude(gap_concentrates(g=centred, G=G, P=D, a=Rational(-1, 2)))


growth_bound_by_mcdiarmid.first_useful(
    sqrt(2 * h * log(e * n / h) / n) + deviation(delta),
    n,
    {delta: Rational(1, 20), h: 3},
    note="with (en/h)^h for S(n)",
)
