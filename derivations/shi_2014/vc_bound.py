"""The growth-function bound and the VC bound: symmetrisation, then Chernoff's bound, then Sauer's lemma."""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .growth import (
    growth,
    growth_positive,
    growth_range,
    labellings,
    one_classifier,
    s,
    shattering_needs_a_member,
    two_constants,
)
from .labellings import any_class, h, k
from .noise import a_class, maximum_over_labellings
from .notation import (
    CLASS_READING,
    SAMPLE_READING,
    D,
    G,
    S,
    binary_class,
    book,
    confidence,
    delta,
    empirical_risk,
    epsilon,
    example,
    g,
    i,
    loss,
    n,
    random_signs,
    risk,
    sgn,
    sigma,
    theta,
    training_set,
    x_i,
    y_i,
    z,
)
from .one_hypothesis import AT_FIVE_PERCENT
from .sauer import growth_increases, sauer_polynomial

t = symbols("t")
centred = Lambda((theta, z), loss(theta) - Rational(1, 2))
sampled = loss(theta, x_i, y_i) - Rational(1, 2)
worst_gap = define(r"\Phi", Sup(E(centred(theta, z), example) - Sum(sampled, (i, 1, n)) / n, theta, G(theta)))


with book.setting(given=a_class, example=one_classifier):

    @book.lemma(
        "growth-generating-function",
        E(exp(t * worst_gap), training_set) <= growth(n) * exp(t**2 / (2 * n)),
        given=[t > 0],
        title="The generating function of the worst gap",
    )
    def generating_function(proof: Script) -> None:
        """Φ is the most by which a risk exceeds its training error. Centring the loss at 1/2 leaves it
        unchanged, and pays for the factor 2 of symmetrisation."""
        noise = Sup(2 * Sum(sigma[i] * sampled, (i, 1, n)) / n, theta, G(theta))
        with proof.fix(S):
            inputs = sequence(x_i, i)
            disagreement = Lambda((i, s), 2 * indicator(Ne(s, y_i)) - 1)
            proof.start(E(exp(t * noise), random_signs))
            proof.le(
                labellings(inputs, n) * exp(t**2 / (2 * n)),
                by=maximum_over_labellings(x=inputs, c=disagreement),
            )
            proof.le(growth(n) * exp(t**2 / (2 * n)), by=growth_range(x=inputs))
        proof.start(E(exp(t * worst_gap), training_set))
        proof.le(
            E(exp(t * noise), training_set, random_signs),
            by=toolbox.symmetrisation(f=centred, G=G, D=D, phi=Lambda(s, exp(t * s)), a=-1, b=1),
        )
        proof.le(growth(n) * exp(t**2 / (2 * n)))

    def all_within(radius: Any) -> Any:
        return ForAll(theta, risk(theta) <= empirical_risk(theta) + radius, where=G(theta))

    def holds_within(radius: Any) -> Any:
        return P(all_within(radius), training_set)

    def sharp_radius_at(count: Any) -> Any:
        return sqrt(2 * (log(count) + log(1 / delta)) / n)

    def printed_radius_at(count: Any) -> Any:
        return 2 * sqrt(2 * (log(count) + log(2 / delta)) / n)

    sharp_radius, growth_radius = sharp_radius_at(growth(n)), printed_radius_at(growth(2 * n))
    vc_radius = 2 * sqrt(2 * (h * log(2 * e * n / h) + log(2 / delta)) / n)
    either_constant = {
        g: Lambda((k, s), sgn(k)),
        G: Lambda(k, between(k, -1, 0)),
        D: finite([(pair(0, -1), Rational(1, 3)), (pair(0, 1), Rational(2, 3))]),
        **AT_FIVE_PERCENT,
    }
    GROWTH_READINGS = [CLASS_READING, SAMPLE_READING, "The class has a member, or log S would have no value."]

    @book.lemma(
        "growth-tail",
        holds_within(epsilon) >= 1 - growth(n) * exp(-n * epsilon**2 / 2),
        given=[epsilon > 0],
        title="The tail bound by the growth function",
    )
    def growth_tail(proof: Script) -> None:
        """Chernoff's bound for the worst gap, at the best rate."""
        rate = n * epsilon
        with proof.fix(S, theta, given=[G(theta)]):
            proof.have(Eq(E(centred(theta, z), example), risk(theta) - Rational(1, 2)))
            proof.have(risk(theta) - empirical_risk(theta) <= worst_gap)
        with proof.fix(S, given=[worst_gap < epsilon]):
            proof.have(all_within(epsilon))
        proof.start(1 - holds_within(epsilon))
        proof.le(P(worst_gap >= epsilon, training_set))
        chernoff = toolbox.chernoff(X=worst_gap, c=epsilon, t=rate).under(*training_set)
        proof.le(exp(-rate * epsilon) * E(exp(rate * worst_gap), training_set), by=chernoff)
        proof.le(exp(-rate * epsilon) * growth(n) * exp(rate**2 / (2 * n)), by=generating_function(t=rate))
        proof.eq(growth(n) * exp(-n * epsilon**2 / 2))

    @book.theorem(
        "growth-bound-sharpened",
        holds_within(sharp_radius) >= 1 - delta,
        given=[*confidence],
        title="The growth-function bound, at under half the radius",
        readings=GROWTH_READINGS,
    )
    def growth_bound_sharpened(proof: Script) -> None:
        """Set the tail bound equal to δ, and solve for the deviation."""
        proof.have(log(growth(n)) + log(1 / delta) > 0, by=growth_positive)
        proof.have(Eq(growth(n) * exp(-n * sharp_radius**2 / 2), delta))
        proof.conclude(growth_tail(epsilon=sharp_radius))

    @book.theorem(
        "growth-bound",
        holds_within(growth_radius) >= 1 - delta,
        given=[*confidence],
        title="The growth-function bound",
        number="Theorem (Growth function bound)",
        at="VC dimension (3), Theorem (Growth function bound)",
        tests=[{**either_constant, n: 2}],
        readings=GROWTH_READINGS,
    )
    def growth_bound(proof: Script) -> None:
        """An infinite class behaves like a finite one that has as many members as it has labellings. The
        printed radius is more than twice what is needed."""
        proof.have(log(growth(n)) + log(1 / delta) >= 0, by=growth_positive)
        proof.have(
            log(growth(n)) + log(1 / delta) <= log(growth(2 * n)) + log(2 / delta),
            by=growth_increases(m=2 * n),
        )
        proof.have(2 * sharp_radius <= growth_radius)
        proof.start(holds_within(growth_radius))
        proof.ge(holds_within(sharp_radius))
        proof.ge(1 - delta, by=growth_bound_sharpened)


@book.theorem(
    "vc-bound",
    holds_within(vc_radius) >= 1 - delta,
    given=[binary_class, any_class.has_vc_dimension(h), h >= 1, n >= h, *confidence],
    as_printed=True,
    title="The VC bound",
    number="Theorem (VC bound)",
    at="VC dimension (3), Theorem (VC bound)",
    tests=[{**either_constant, n: 60, h: 1}],
    readings=[
        CLASS_READING,
        SAMPLE_READING,
        "The condition n ≥ h is from the line above the theorem.",
        "The bound divides by h, so h ≥ 1 is understood.",
    ],
    example=two_constants,
)
def vc_bound(proof: Script) -> None:
    """By Sauer's lemma the logarithm of the growth function is only about h log n."""
    proof.use(growth_positive(n=2 * n), by=shattering_needs_a_member(n=h), aside=True)
    proof.use(sauer_polynomial(n=2 * n), at="VC dimension (3), between the theorems")
    proof.start(log(growth(2 * n)))
    proof.le(log((2 * e * n / h) ** h))
    proof.eq(h * log(2 * e * n / h))
    proof.have(log(growth(2 * n)) + log(2 / delta) >= 0, aside=True)
    proof.have(growth_radius <= vc_radius)
    proof.start(holds_within(vc_radius))
    proof.ge(holds_within(growth_radius))
    proof.ge(1 - delta, by=[shattering_needs_a_member(n=h), growth_bound])


vc_bound.first_useful(vc_radius, n, {**AT_FIVE_PERCENT, h: 3}, {**AT_FIVE_PERCENT, h: 100})
BY_SAUER = "with (en/h)ʰ for S(n)"
for bound, radius in (
    (growth_bound, printed_radius_at((2 * e * n / h) ** h)),
    (growth_bound_sharpened, sharp_radius_at((e * n / h) ** h)),
):
    bound.first_useful(radius, n, {**AT_FIVE_PERCENT, h: 3}, note=BY_SAUER)
