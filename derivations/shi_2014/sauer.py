"""Sauer's lemma: past the VC dimension, the growth function is at most a polynomial."""

from dataclasses import replace
from typing import Any

from proofbook import *
from proofbook import toolbox
from proofbook.toolbox import binomial_sum_positive, binomial_sum_step

from .growth import (
    growth,
    growth_range,
    labellings,
    one_classifier,
    random_labels,
    realises,
    two_constants,
    x,
)
from .labellings import any_class, each, h, k, m, tau
from .notation import CLASS_READING, G, Inputs, Parameters, binary_class, book, i, j, n, nonempty_class, theta

y, H = symbols("y", Sequences(Inputs)), function("H", Parameters, Statements)
doubled = replace(any_class, name=r"\mathcal{H}", is_member=H(theta))


def binomial_sum(size: Any, most: Any) -> Any:
    return Sum(binomial(size, i), (i, 0, most))


def is_among(count: Any, among: Any) -> Any:
    return each(Exists(j, Eq(y[i], x[j]), where=between(j, 1, among)), count)


def shatters_some(family: Any, count: Any, among: Any) -> Any:
    shown = rf"{family.name} \text{{ shatters }} #1 \text{{ of }} x_1, \dots, x_{{#2}}"
    return define(shown, Exists(y, is_among(k, m) & family.shatters(y, k)), k, m)(count, among)


def is_bounded(size: Any) -> Any:
    unshattered = (h >= -1) & ~shatters_some(any_class, h + 1, size)
    return ForAll((G, h), labellings(x, size) <= binomial_sum(size, h), where=unshattered)


@book.lemma(
    "shatters-nothing",
    labellings(x, n) <= binomial_sum(n, -1),
    given=[n >= 0, ~shatters_some(any_class, 0, n)],
    title="Only the empty class fails to shatter the empty set",
    example={n: 0, G: Lambda(theta, false)},
)
def shatters_nothing(proof: Script) -> None:
    """Any member gives no points their one labelling."""
    with proof.assume(nonempty_class):
        proof.have(shatters_some(any_class, 0, n), by=exhibit(x))
        proof.have(false)
    proof.have(~nonempty_class)
    with proof.fix(tau):
        proof.have(~realises(tau, x, n))
    proof.have(Eq(P(realises(tau, x, n), random_labels), 0))


@book.lemma(
    "sauer-at-points",
    is_bounded(n),
    given=[n >= 0, binary_class],
    title="Sauer's lemma at given points",
    example=one_classifier,
)
def sauer_at_points(proof: Script) -> None:
    """Induction on the points. The labellings that extend both ways to the last point form a class that
    shatters one point fewer, and Pascal's rule adds the two bounds."""
    with proof.fix(G, h, given=[(h >= -1) & ~shatters_some(any_class, h + 1, 0)]):
        with proof.assume(h < 0):
            proof.have(labellings(x, 0) <= binomial_sum(0, h), by=shatters_nothing(n=0))
        with proof.assume(h >= 0):
            proof.have(labellings(x, 0) <= binomial_sum(0, h), by=binomial_sum_positive(n=0))
        proof.have(labellings(x, 0) <= binomial_sum(0, h))
    with proof.fix(m, given=[m >= 0, is_bounded(m)]):  # noqa: SIM117
        with proof.fix(G, h, given=[(h >= -1) & ~shatters_some(any_class, h + 1, m + 1)]):
            bound = labellings(x, m + 1) <= binomial_sum(m + 1, h)
            with proof.assume(h < 0):
                proof.have(bound, by=[rewrite(h, -1), shatters_nothing(n=m + 1)])
            with proof.assume(h >= 0):
                parts = Eq(labellings(x, m + 1), labellings(x, m) + doubled.labellings(x, m))
                one_more = shatters_some(doubled, k, m) >> shatters_some(any_class, k + 1, m + 1)
                always_one_more = ForAll(k, one_more, where=k >= 0)
                proof.obtain(H, parts & always_one_more, by=toolbox.one_point_split(n=m))
                proof.have(~shatters_some(doubled, h, m), by=specialise(always_one_more, h))
                with proof.assume(shatters_some(any_class, h + 1, m)):
                    proof.obtain(y, is_among(h + 1, m) & any_class.shatters(y, h + 1))
                    with proof.fix(i, given=[between(i, 1, h + 1)]):
                        proof.obtain(j, between(j, 1, m) & Eq(y[i], x[j]))
                        proof.have(Exists(j, Eq(y[i], x[j]), where=between(j, 1, m + 1)), by=exhibit(j))
                    proof.have(shatters_some(any_class, h + 1, m + 1), by=exhibit(y))
                    proof.have(false)
                proof.start(labellings(x, m + 1))
                proof.le(binomial_sum(m, h) + doubled.labellings(x, m), by=specialise(is_bounded(m), G, h))
                proof.le(binomial_sum(m, h) + binomial_sum(m, h - 1))
                proof.eq(binomial_sum(m + 1, h), by=binomial_sum_step(n=m))
            proof.have(bound)
    proof.conclude(induction(n, 0))


SAUER_READINGS = [CLASS_READING, "The functions are classifiers: their values are −1 and +1."]


@book.theorem(
    "sauer",
    growth(n) <= binomial_sum(n, h),
    given=[n >= 0, binary_class, any_class.has_vc_dimension(h)],
    title="Sauer's lemma",
    number="Lemma (Sauer), first bound",
    at="VC dimension (2), first inequality",
    readings=SAUER_READINGS,
    example=two_constants,
)
def sauer(proof: Script) -> None:
    """A class that shatters no h + 1 points has at most as many labellings as there are sets of h points
    or fewer."""
    with proof.fix(x):
        with proof.assume(shatters_some(any_class, h + 1, n)):
            proof.obtain(y, any_class.shatters(y, h + 1))
            proof.have(growth(h + 1) >= 2 ** (h + 1), by=growth_range(x=y, n=h + 1))
            proof.have(false)
        proof.have(labellings(x, n) <= binomial_sum(n, h), by=sauer_at_points)


@book.theorem(
    "binomial-sum-bound",
    binomial_sum(n, h) <= (e * n / h) ** h,
    given=[h >= 1, n >= h],
    title="The binomial sum is at most (en/h)ʰ",
)
def binomial_sum_bound(proof: Script) -> None:
    """Weight the terms by powers of h/n, which is at most 1, and complete the binomial expansion."""
    ratio = h / n
    with proof.fix(i, given=[between(i, 0, h)]):
        proof.have(ratio**h <= ratio**i)
        proof.have(
            binomial(n, i) * ratio**h <= binomial(n, i) * ratio**i, by=toolbox.binomial_nonnegative(k=i)
        )
    proof.start(ratio**h * binomial_sum(n, h))
    proof.le(Sum(binomial(n, i) * ratio**i, (i, 0, h)))
    proof.le((ratio + 1) ** n, by=toolbox.partial_binomial_theorem(t=ratio))
    proof.eq(exp(n * log(ratio + 1)))
    proof.le(exp(h), "as log(1 + t) is at most t")
    proof.have(Eq((e * n / h) ** h * ratio**h, exp(h)))
    proof.have(ratio**h > 0)
    proof.conclude(abbreviate(binomial_sum(n, h), (e * n / h) ** h, ratio**h))


@book.theorem(
    "sauer-polynomial",
    growth(n) <= (e * n / h) ** h,
    given=[binary_class, any_class.has_vc_dimension(h), h >= 1, n >= h],
    by=[sauer, binomial_sum_bound],
    title="The growth function is at most (en/h)ʰ",
    number="Lemma (Sauer), second bound",
    at="VC dimension (2), second inequality",
    readings=[*SAUER_READINGS, "The bound divides by h, so h ≥ 1 is understood."],
    example=two_constants,
)
def sauer_polynomial(proof: Script) -> None:
    """Up to the VC dimension the growth function doubles with each point. Past it, a polynomial bounds it."""


@book.lemma(
    "growth-increases",
    growth(n) <= growth(m),
    given=[n >= 0, m >= n, binary_class],
    title="The growth function increases",
    example=one_classifier,
)
def growth_increases(proof: Script) -> None:
    """Each labelling extends to one more point."""
    with proof.fix(k, given=[k >= 0]):
        with proof.fix(x):
            parts = Eq(labellings(x, k + 1), labellings(x, k) + doubled.labellings(x, k))
            proof.obtain(H, parts, by=toolbox.one_point_split(n=k))
            proof.have(labellings(x, k) <= growth(k + 1), by=[growth_range(G=H, n=k), growth_range(n=k + 1)])
        proof.have(growth(k) <= growth(k + 1))
    proof.conclude(induction(m, n))
