"""Theorem 14: the exponential bound can be estimated from a sample, and with sharper constants than
printed."""

from typing import Any

from proofbook import *

from .chi_squared import AT_FIVE_PERCENT, BEST_CASE
from .estimates import (
    COVARIANCE,
    SAMPLED,
    SUB_GAUSSIAN,
    F_hat,
    Sigma_hat,
    alpha,
    data,
    delta,
    error_1,
    error_2,
    errors_are_finite,
    m,
    mean_error_1,
    mean_error_2,
    mu_hat,
    posterior,
    zs,
)
from .kl import READINGS, SETTING, divergence, lemma_12, lemma_13, lemma_13_sharp, radius
from .notation import F_Q, Q, book
from .shares import (
    AS_DEFINED,
    ESTIMATED,
    TILTED,
    estimated_share,
    linear_error,
    ratio,
    second,
    share_at_most_one,
    share_hat,
    true_share,
)
from .squared_margin import SHARP
from .theorem_9 import HAS_VALUE, share_chains, sign_repaired, theorem_9

eq_35 = book.claim(
    "eq-35",
    Eq(exp(-F_Q / 2), exp(-ratio / (2 * (1 - ratio)))),
    given=[defined(F_Q), Ne(second, 0)],
    title="Theorem 11's bound in terms of two moments",
    at="eq. (35)",
    readings=[AS_DEFINED],
    intuition="Both bounds depend on Q through one number: the share of the second moment that the squared "
    "mean makes up.",
    example=TILTED,
)


x, y, c = symbols("x y c")
phi = define(r"\varphi(#1)", exp(-x / (2 * (1 - x))), x)
BEST = 8 * exp(Rational(-3, 2))
SHARES = [x >= 0, x < 1, y >= 0, y < 1]

best_lipschitz = book.lemma(
    "lipschitz-best",
    abs(phi(x) - phi(y)) <= BEST * abs(x - y),
    given=SHARES,
    title="The Lipschitz constant 8 exp(−3/2)",
    intuition="The slope is steepest at 3/4, and the mean value theorem does the rest.",
)
steepest = book.lemma(
    "lipschitz-attained",
    Eq(Derivative(exp(-x / (2 * (1 - x))), x).subs(x, Rational(3, 4)), -BEST),
    title="No smaller constant will do",
    intuition="A Lipschitz constant is at least the size of the slope at any point.",
)
lipschitz = book.claim(
    "theorem-14-lipschitz",
    abs(phi(x) - phi(y)) <= 2 * abs(x - y),
    given=SHARES,
    title="The Lipschitz constant 2",
    at="proof of Theorem 14, after eq. (35)",
    readings=[
        "x and y stand for the estimated and the true share. They lie in [0, 1), where the function has a "
        "value."
    ],
    intuition="The best constant is about 1.785, so the printed 2 is right.",
    by=[best_lipschitz, abbreviate(phi(x), phi(y))],
)

gap = abs(exp(-F_hat / 2) - exp(-F_Q / 2))


@book.lemma(
    "chernoff-gap",
    gap <= BEST * linear_error,
    given=ESTIMATED,
    title="The error in the exponential bound",
    example=SAMPLED,
)
def chernoff_gap(proof: Script) -> None:
    """By eq. (35) the bound is a Lipschitz function of the share."""
    proof.use(true_share)
    proof.have((share_hat >= 0) & (share_hat < 1), by=estimated_share)
    proof.have(Eq(exp(-F_Q / 2), phi(alpha**2)), by=eq_35)
    proof.have(Eq(exp(-F_hat / 2), phi(share_hat)), by=eq_35(mu=mu_hat, Sigma=Sigma_hat))
    proof.start(gap)
    proof.eq(abs(phi(share_hat) - phi(alpha**2)))
    proof.le(BEST * abs(share_hat - alpha**2), by=best_lipschitz(x=share_hat, y=alpha**2))
    proof.le(BEST * linear_error, by=estimated_share)


def quarter(constant: Any, divergence: Any = divergence) -> Any:
    return radius(constant, divergence).subs(delta, delta / 4)


def both_within(radius_1: Any, radius_2: Any) -> Any:
    return ForAll(
        Q, (abs(mean_error_1) <= radius_1) & (abs(mean_error_2) <= radius_2), where=defined(divergence)
    )


def four_sides(proof: Script, second_lemma: Any, constant: Any, both: Any) -> None:
    """The union bound over both sides of both lemmas, each at δ/4."""
    sides = [(error_1, Rational(1, 2)), (-error_1, Rational(1, 2)), (error_2, constant), (-error_2, constant)]
    each = [
        P(ForAll(Q, E(error, posterior) <= quarter(c), where=defined(divergence)), data) for error, c in sides
    ]
    proof.use(lemma_12(delta=delta / 4))
    proof.use(second_lemma(delta=delta / 4))
    with proof.fix(zs, Q, given=[defined(divergence)]):
        proof.have(
            Eq(E(-error_1, posterior), -mean_error_1) & Eq(E(-error_2, posterior), -mean_error_2),
            by=errors_are_finite,
        )
    proof.have(P(both, data) >= each[0] + each[1] + each[2] + each[3] - 3, "the union bound")


eps = define(r"\varepsilon", sqrt(1 / m) * (divergence + log(4 * exp(16) / delta)))
GIVEN = [*SETTING, m >= 16]


with book.setting(given=GIVEN, readings=[*READINGS, COVARIANCE], example=SUB_GAUSSIAN):

    @book.claim(
        "eq-34",
        P(both_within(eps, eps), data) >= 1 - delta,
        title="Both errors are small at once, on both sides",
        at="eq. (34)",
    )
    def eq_34(proof: Script) -> None:
        """Give each side of Lemmas 12 and 13 a quarter of δ, and use the larger of their radii."""
        with proof.fix(Q, given=[defined(divergence)]):
            proof.have(Eq(quarter(16), eps) & (quarter(Rational(1, 2)) <= eps))
        four_sides(proof, lemma_13, 16, both_within(eps, eps))

    def for_all_estimates(bound: Any) -> Any:
        return P(ForAll(Q, gap <= bound, where=defined(divergence, F_hat)), data) >= 1 - delta

    leading = sqrt(36 / m) * (divergence + log(4 * exp(16) / delta))
    sharp = BEST * (3 * divergence + 3 * log(4 / delta) + 8 * log(2) - 3) / sqrt(m)

    @book.theorem(
        "theorem-14",
        for_all_estimates(leading + 6 * eps**2),
        title="Concentration of the exponential Gibbs-Fisher bound",
        number="Theorem 14",
        at="Theorem 14, eq. (33)",
        readings=[
            HAS_VALUE,
            "The O(1/m) term is written out as the proof has it, 6ε². Its constant depends on δ and Q.",
        ],
    )
    def theorem_14(proof: Script) -> None:
        """As in Theorem 9, with Lemmas 12 and 13 for the two moments. It stands although eq. (37) falls,
        since Lemma 13 has another proof. What it estimates bounds the Gibbs risk only where Theorem 11
        does."""
        proof.have((BEST <= 2) & Eq(sqrt(36 / m), 6 * sqrt(1 / m)))
        with proof.fix(zs, Q, given=[defined(divergence, F_hat)]):
            proof.use(chernoff_gap)
            proof.show(gap <= 2 * linear_error)
            proof.show(leading + 6 * eps**2 >= 6 * eps)
        proof.have(theorem_14.statement.lhs >= P(both_within(eps, eps), data), by=eq_34)
        proof.conclude(eq_34)

    @theorem_14.printed
    def theorem_14_as_printed(proof: Script) -> None:
        proof.invoke(lemma_12, lemma_13, eq_34, eq_35, lipschitz, share_at_most_one)
        proof.use(eq_34, at="eq. (34)")
        with proof.fix(x, y, given=SHARES):
            proof.use(lipschitz, at="after eq. (35)")
        share_chains(proof, SUB_GAUSSIAN.values, SUB_GAUSSIAN.hints)

    @book.theorem(
        "theorem-14-sharp",
        for_all_estimates(sharp),
        title="Theorem 14, with sharper constants and no remainder",
        readings=[HAS_VALUE],
    )
    def theorem_14_sharp(proof: Script) -> None:
        """Each error keeps its own radius, and the second has the constant 8 log 2 − 4 for 16."""
        radii = quarter(Rational(1, 2)), quarter(SHARP)
        four_sides(proof, lemma_13_sharp, SHARP, both_within(*radii))
        with proof.fix(zs, Q, given=[defined(divergence, F_hat)]):
            proof.show(gap <= BEST * linear_error, by=chernoff_gap)
            proof.have(Eq(sharp, BEST * (2 * radii[0] + radii[1])))
            with proof.assume(linear_error <= 2 * radii[0] + radii[1]) as small:
                proof.have(gap <= sharp)
            proof.show(small.statement)
        proof.have(theorem_14_sharp.statement.lhs >= P(both_within(*radii), data))


at_the_prior = quarter(16, 0)
for item, bound, part in [
    (theorem_14, 6 * at_the_prior, "the leading term"),
    (theorem_14, 6 * at_the_prior + 6 * at_the_prior**2, "with the O(1/m) term"),
    (theorem_14_sharp, BEST * (2 * quarter(Rational(1, 2), 0) + quarter(SHARP, 0)), "the whole radius"),
]:
    item.first_useful(bound, m, AT_FIVE_PERCENT, note=f"{part}, {BEST_CASE}")

book.finding(
    "theorem-9-sign-of-alpha",
    theorem_9.line("sign-of-alpha"),
    theorem_14.line("sign-of-alpha"),
    severity="slip",
    at="proof of Theorem 9",
    title="A line in the proofs of Theorems 9 and 14 has α for |α|",
    why="The theorems cover every posterior, so α may be negative, and the line then fails. With |α| for α "
    "it holds, and the lines after it follow. Neither theorem is harmed.",
    transcription="Unlikely to be the transcription's: the text before it also bounds α, not |α|.",
    repair=sign_repaired,
)
book.covers("eq. (33)", theorem_14)
book.covers("eq. (34)", eq_34)
book.covers("eq. (35)", eq_35)
