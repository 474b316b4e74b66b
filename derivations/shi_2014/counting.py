"""Counting the hypotheses: the union bound, and the bound for a finite class."""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .notation import (
    SAMPLE_READING,
    D,
    Parameters,
    S,
    any_input,
    book,
    confidence,
    delta,
    empirical_risk,
    epsilon,
    g,
    i,
    j,
    loss,
    n,
    risk,
    theta,
    training_set,
    z,
)
from .one_hypothesis import AT_FIVE_PERCENT, Points, Q, gap, t, tail, thresholds, two_sided_tail

N, A, u = integers("N"), function("A", Integers, Points, Statements), symbols("z", Points)

union_bound = book.lemma(
    "union-bound",
    P(Exists(i, A(i, u), where=between(i, 1, N)), (u, Q)) <= Sum(P(A(i, u), (u, Q)), (i, 1, N)),
    by=toolbox.union_bound,
    title="The union bound",
    at="Proof (3)",
    intuition="Adding the probabilities counts an outcome once for each event that it lies in.",
)

# The finite class has the classifiers whose parameters are in places 1 to N.
members = symbols("vartheta", Sequences(Parameters))
member = members[j]
finite_class = [N >= 1, n >= 1]


def for_some(event: Any) -> Any:
    return P(Exists(j, event, where=between(j, 1, N)), training_set)


def for_all(event: Any) -> Any:
    return P(ForAll(j, event, where=between(j, 1, N)), training_set)


def over_the_class(event: Any) -> Any:
    return union_bound(A=Lambda((j, S), event), P=sample(D, n))


with book.setting(given=finite_class):

    @book.lemma(
        "finite-class-tail",
        for_some(abs(gap(member)) > epsilon) <= 2 * N * tail,
        given=[epsilon > 0],
        as_printed=True,
        title="The tail bound for N hypotheses",
        at="Proof (3)",
    )
    def finite_class_tail(proof: Script) -> None:
        """Each hypothesis gets its own chance to mislead."""
        deviates = abs(gap(member)) > epsilon
        with proof.fix(j):
            proof.use(two_sided_tail(theta=member))
        proof.start(for_some(deviates))
        proof.le(
            Sum(P(deviates, training_set), (j, 1, N)), by=over_the_class(deviates), at="Proof (3), chain"
        )
        proof.le(2 * N * tail, at="Proof (3), chain")

    radius = sqrt((log(N) + log(1 / delta)) / (2 * n))
    wider_radius = sqrt((log(N) + log(2 / delta)) / (2 * n))

    @book.theorem(
        "finite-class",
        for_all(risk(member) <= empirical_risk(member) + radius) >= 1 - delta,
        given=[*confidence],
        title="The bound for N hypotheses",
        number="Bound for a finite class",
        at="Counting the hypotheses, and Proof (3)",
        tests=[{**thresholds, N: 4, members: sequence(j, j)}],
        readings=[SAMPLE_READING],
    )
    def finite_class_bound(proof: Script) -> None:
        """The statement bounds the risk from above only, so one tail of Hoeffding's inequality is enough.
        Each hypothesis may then fail with probability δ/N."""
        misleads = gap(member) > radius
        proof.have(log(N) + log(1 / delta) >= 0)
        proof.have(Eq(exp(-2 * n * radius**2), delta / N))
        with proof.fix(j):
            proof.start(P(misleads, training_set))
            proof.le(P(gap(member) >= radius, training_set))
            one_tail = toolbox.hoeffding_lower(f=Lambda(z, loss(member)), D=D, a=0, b=1, epsilon=radius)
            proof.le(delta / N, by=one_tail)
        proof.start(for_all(risk(member) <= empirical_risk(member) + radius))
        proof.ge(1 - for_some(misleads))
        proof.ge(1 - Sum(P(misleads, training_set), (j, 1, N)), by=over_the_class(misleads))
        proof.ge(1 - delta)

    finite_class_bound.first_useful(radius, n, {**AT_FIVE_PERCENT, N: 100})

    @finite_class_bound.printed
    def finite_class_as_printed(proof: Script) -> None:
        with proof.fix(epsilon, given=[epsilon > 0, Eq(delta, 2 * N * tail)]):
            proof.use(finite_class_tail, at="Proof (3), chain")
            proof.have(
                Eq(epsilon, radius),
                "solving for ε",
                at="Proof (3), last line",
                label="radius",
                counterexample={N: 1, n: 1, delta: 2 * exp(-2), epsilon: 1},
            )

    half = Rational(1, 2)
    two_sided = book.claim(
        "finite-class-two-sided",
        for_all(abs(gap(member)) <= radius) >= 1 - delta,
        given=[*confidence],
        title="What the last step would prove",
        readings=["The slide does not state this. It is what its two-sided tail would give at its radius."],
        intuition="One example with a fair label is classified either rightly or wrongly, so the training "
        "error is always 1/2 away from the risk.",
        counterexample={
            N: 1,
            n: 1,
            delta: Rational(2, 3),
            g: Lambda((theta, any_input), 1),
            D: finite([(pair(0, -1), half), (pair(0, 1), half)]),
        },
    )

    @book.theorem(
        "finite-class-two-sided-repaired",
        for_all(abs(gap(member)) <= wider_radius) >= 1 - delta,
        given=[*confidence],
        title="The two-sided bound for N hypotheses",
    )
    def two_sided_repaired(proof: Script) -> None:
        """Keeping the factor 2 turns log(1/δ) into log(2/δ)."""
        proof.have(log(N) + log(2 / delta) > 0)
        proof.have(Eq(2 * N * exp(-2 * n * wider_radius**2), delta))
        proof.start(for_all(abs(gap(member)) <= wider_radius))
        proof.ge(1 - for_some(abs(gap(member)) > wider_radius))
        proof.ge(1 - delta, by=finite_class_tail(epsilon=wider_radius))


two_sided_repaired.first_useful(wider_radius, n, {**AT_FIVE_PERCENT, N: 100})

book.finding(
    "finite-class-factor-two",
    finite_class_bound.line("radius"),
    two_sided,
    severity="minor",
    rank=2,
    at="Proof (3), last line",
    title="The last step for a finite class drops a factor of 2",
    why="Solving δ = 2N exp(−2n ε²) gives log(2/δ) where the slide has log(1/δ). At the printed radius the "
    "argument only bounds the failure probability by 2 δ, and the two-sided bound that it would prove is "
    "false. The stated bound is one-sided, and is true: it follows from one tail of Hoeffding's inequality.",
    transcription="Unlikely to be the transcription: the same radius is on three slides.",
    repair=finite_class_bound,
)


@book.theorem(
    "single-hypothesis-sharpened",
    P(risk(theta) <= empirical_risk(theta) + sqrt(log(1 / delta) / (2 * n)), training_set) >= 1 - delta,
    given=[n >= 1, *confidence],
    by=finite_class_bound(N=1, vartheta=sequence(theta, j)),
    title="The bound for one hypothesis, from one tail",
)
def single_hypothesis_sharpened(proof: Script) -> None:
    """The bound for a class of one has log(1/δ) in place of log(2/δ)."""


single_hypothesis_sharpened.first_useful(sqrt(log(1 / delta) / (2 * n)), n, AT_FIVE_PERCENT)


@book.claim(
    "radius-grows",
    radius >= t,
    given=[n >= 1, *confidence, t >= 0, N >= exp(2 * n * t**2)],
    title="Infinitely many hypotheses give no bound",
    at="Counting outputs, N = ∞",
    readings=["An infinite radius is read as a limit: it passes every level t as N grows."],
    example={t: 0},
)
def radius_grows(proof: Script) -> None:
    """The radius grows slowly, like the square root of log N, but without limit."""
    proof.have(log(N) >= 2 * n * t**2)
    proof.have(log(1 / delta) > 0)


k = integers("k")
rival = members[k]
is_no_worse = (empirical_risk(member) <= empirical_risk(rival)) >> (
    risk(member) <= risk(rival) + 2 * wider_radius
)


@book.theorem(
    "estimation-error",
    for_all(ForAll(k, is_no_worse, where=between(k, 1, N))) >= 1 - delta,
    given=[*finite_class, *confidence],
    title="Minimising the training error nearly minimises the risk",
    readings=[
        "The slide leaves B₂ open, and omits ‘with probability’. This supplies both for a finite class."
    ],
)
def estimation_error(proof: Script) -> None:
    """If every training error is close to its risk, then a classifier that trains at least as well as the
    best one is behind it by at most twice the radius."""
    proof.start(for_all(ForAll(k, is_no_worse, where=between(k, 1, N))))
    proof.ge(for_all(abs(gap(member)) <= wider_radius))
    proof.ge(1 - delta, by=two_sided_repaired)


book.covers(
    "eq. (1)", finite_class_bound, note="A pattern, with B₁ left open. Each later bound is an instance."
)
book.covers("eq. (2)", estimation_error, note="A pattern, with B₂ left open.")
book.covers(
    "eq. (3)",
    estimation_error,
    note="A pattern: eq. (2) with the approximation error R(g*) − R(g_bayes) added to B₂. That term does "
    "not depend on n, so B₃ tends to 0 only if the class is as good as the Bayes classifier.",
)
estimation_error.first_useful(2 * wider_radius, n, {**AT_FIVE_PERCENT, N: 100})
