"""The Rademacher bound. McDiarmid's inequality keeps the worst gap and the empirical complexity near their
means."""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .complexity import D, G, S, T, any_g, draws, empirical_mean, g, z
from .differences import (
    a,
    a_constant,
    c,
    complexity_differences,
    expected_complexity,
    gap,
    gap_differences,
    mean_gap,
    neighbours,
    signed_differences,
    unit_range,
    worst_gap,
)
from .notation import CLASS_READING, SAMPLE_READING, book, confidence, delta, j, n, theta

AT = "Rademacher bound, Theorem (Rademacher)"
READINGS = [CLASS_READING, SAMPLE_READING, "The class has a member, or its complexity would have no value."]
setting = [*unit_range, *confidence]
u = symbols("u")
# The indicators of heads and of tails.
either_side = {
    g: Lambda((j, u), indicator(Eq(u, j))),
    G: Lambda(j, between(j, 0, 1)),
    D: finite({0: Rational(1, 2), 1: Rational(1, 2)}),
    a: 0,
    n: 3,
    delta: Rational(9, 10),
}
mean, sample_mean = E(g(theta, z), (z, D)), empirical_mean(g(theta, z))


def deviation(chance: Any) -> Any:
    return sqrt(log(1 / chance) / (2 * n))


def for_all(statement: Any) -> Any:
    return P(ForAll(theta, statement, where=G(theta)), draws)


@book.lemma(
    "mcdiarmid-confidence",
    (deviation(delta) >= 0) & Eq(exp(-2 * (c * deviation(delta)) ** 2 / (n * (c / n) ** 2)), delta),
    given=[n >= 1, c > 0, *confidence],
    title="The deviation at which McDiarmid's bound is δ",
)
def solved_for_delta(proof: Script) -> None:
    """When one draw moves a quantity by c/n, the deviation is c times that of one mean."""
    proof.have(log(1 / delta) >= 0)
    proof.have(Eq(-2 * (c * deviation(delta)) ** 2 / (n * (c / n) ** 2), -log(1 / delta)))


def exceeds(quantity: Any, steps: Any) -> Any:
    return quantity >= E(quantity, draws) + steps * deviation(delta)


def mcdiarmid(quantity: Any, steps: Any) -> Any:
    """For a quantity that one draw moves by at most steps/n."""
    tail = toolbox.mcdiarmid(f=Lambda(S, quantity), D=D, n=n, c=steps / n, epsilon=steps * deviation(delta))
    return [solved_for_delta(c=steps), tail]


near_the_mean = mean <= sample_mean + E(worst_gap, draws) + deviation(delta)


with book.setting(given=setting, example=a_constant):

    @book.lemma(
        "gap-concentrates",
        for_all(near_the_mean) >= 1 - delta,
        title="The worst gap is seldom far above its mean",
        tests=[either_side],
    )
    def gap_concentrates(proof: Script) -> None:
        """However large the class, the spread is that of one function's empirical mean."""
        with proof.fix(S, T, given=[Exists(j, neighbours)]):
            proof.obtain(j, neighbours)
            proof.use(gap_differences)
        proof.have(P(exceeds(worst_gap, 1), draws) <= delta, by=mcdiarmid(worst_gap, 1))
        with proof.fix(S, given=[~exceeds(worst_gap, 1)]), proof.fix(theta, given=[G(theta)]):
            proof.have(near_the_mean, by=any_g.includes(theta, gap))
        proof.have(for_all(near_the_mean) >= 1 - P(exceeds(worst_gap, 1), draws))

    @book.theorem(
        "rademacher-bound-sharpened",
        for_all(mean <= sample_mean + expected_complexity + deviation(delta)) >= 1 - delta,
        title="The first line alone, with log(1/δ)",
        readings=READINGS,
    )
    def first_line_sharpened(proof: Script) -> None:
        """The worst gap is seldom much above its mean, which is at most the complexity."""
        proof.use(mean_gap)
        proof.have(first_line_sharpened.statement.lhs >= for_all(near_the_mean))
        proof.conclude(gap_concentrates)

    is_typical = expected_complexity <= any_g.complexity() + 2 * deviation(delta)

    @book.lemma(
        "complexity-concentrates",
        P(is_typical, draws) >= 1 - delta,
        title="The empirical complexity is seldom far below its mean",
    )
    def complexity_concentrates(proof: Script) -> None:
        """So the complexity, which depends on the unknown law, can be estimated from the sample."""
        opposite = -any_g.complexity()
        with proof.fix(S, T, given=[Exists(j, neighbours)]):
            proof.obtain(j, neighbours)
            proof.have(opposite - opposite.subs(S, T) <= 2 / n, by=complexity_differences)
        proof.have(P(exceeds(opposite, 2), draws) <= delta, by=mcdiarmid(opposite, 2))
        proof.have(Eq(E(opposite, draws), -expected_complexity))
        proof.have(P(is_typical, draws) >= 1 - P(exceeds(opposite, 2), draws))

    printed_deviation = sqrt(log(2 / delta) / (2 * n))
    first_line = sample_mean + expected_complexity + printed_deviation
    second_line = sample_mean + any_g.complexity() + 3 * printed_deviation
    both_lines = (mean <= first_line) & (first_line <= second_line)

    @book.theorem(
        "rademacher-bound",
        for_all(both_lines) >= 1 - delta,
        title="The Rademacher bound",
        number="Theorem (Rademacher)",
        at=AT,
        tests=[either_side],
        readings=[*READINGS, "The two inequalities hold together on one event. The second is not sure."],
    )
    def rademacher_bound(proof: Script) -> None:
        """A class that cannot fit noise cannot fit the accidents of a sample. Each line may fail with chance
        δ/2."""
        gaps_are_small = ForAll(theta, mean <= first_line, where=G(theta))
        estimate_is_good = is_typical.subs(delta, delta / 2)
        with proof.fix(S), proof.assume(gaps_are_small, estimate_is_good):
            proof.have(ForAll(theta, both_lines, where=G(theta)))
        proof.have(for_all(both_lines) >= P(gaps_are_small, draws) + P(estimate_is_good, draws) - 1)
        proof.conclude([complexity_concentrates(delta=delta / 2), first_line_sharpened(delta=delta / 2)])

    @book.theorem(
        "rademacher-bound-expected",
        for_all(mean <= first_line) >= 1 - delta,
        title="The bound by the Rademacher complexity",
        readings=READINGS,
    )
    def bound_by_expected(proof: Script) -> None:
        """Taken alone, this line fails with only half the chance that it is allowed."""
        proof.conclude(first_line_sharpened(delta=delta / 2))

    @book.theorem(
        "rademacher-bound-empirical",
        for_all(mean <= second_line) >= 1 - delta,
        title="The bound by the empirical Rademacher complexity",
        readings=READINGS,
    )
    def bound_by_empirical(proof: Script) -> None:
        """Everything on the right can be computed from the sample."""
        proof.have(for_all(mean <= second_line) >= for_all(both_lines))
        proof.conclude(rademacher_bound)

    signed_line = sample_mean + any_g.signed_complexity() + 3 * deviation(delta)

    @book.theorem(
        "rademacher-bound-signed",
        for_all(mean <= signed_line) >= 1 - delta,
        title="The second line, without the absolute value and with log(1/δ)",
        tests=[either_side],
        readings=READINGS,
    )
    def signed_bound(proof: Script) -> None:
        """The excess of the worst gap over the signed complexity has a mean of at most 0, and one draw moves
        it by at most 3/n. So one use of McDiarmid's inequality does for both."""
        excess = worst_gap - any_g.signed_complexity()
        proof.use(mean_gap)
        proof.start(E(excess, draws))
        proof.eq(E(worst_gap, draws) - E(any_g.signed_complexity(), draws))
        proof.le(0)
        with proof.fix(S, T, given=[Exists(j, neighbours)]):
            proof.obtain(j, neighbours)
            proof.have(excess - excess.subs(S, T) <= 3 / n, by=[gap_differences, signed_differences])
        proof.have(P(exceeds(excess, 3), draws) <= delta, by=mcdiarmid(excess, 3))
        with proof.fix(S, given=[~exceeds(excess, 3)]), proof.fix(theta, given=[G(theta)]):
            proof.have(mean <= signed_line, by=any_g.includes(theta, gap))
        proof.have(for_all(mean <= signed_line) >= 1 - P(exceeds(excess, 3), draws))
