"""Theorem 9: the bound of Theorem 6 can be estimated from a sample."""

from typing import Any

from proofbook import *
from proofbook.toolbox import chi_squared_nonnegative

from .chi_squared import (
    AT_FIVE_PERCENT,
    BEST_CASE,
    EXAMPLE,
    READINGS,
    SETTING,
    K,
    chi2,
    fourth_moment,
    lemma_7,
    lemma_7_inside,
    lemma_8,
    lemma_8_inside,
)
from .estimates import (
    COVARIANCE,
    SAMPLED,
    F_hat,
    Sigma_hat,
    alpha,
    alpha_hat,
    beta_hat,
    data,
    delta,
    errors_are_finite,
    m,
    mean_error_1,
    mean_error_2,
    mu_hat,
    zs,
)
from .notation import F_Q, Q, book
from .shares import (
    ESTIMATED,
    a,
    a_hat,
    b_hat,
    eq_26,
    estimated_share,
    linear_error,
    share_at_most_one,
    share_hat,
    true_share,
)

gap = abs(1 / (1 + F_hat) - 1 / (1 + F_Q))
eps = define(r"\varepsilon", sqrt(2 * Max(1, K - 1) / (m * delta) * (chi2 + 1)))
HAS_VALUE = (
    "Posteriors are left out for which the estimate of F(Q) has no value, as happens if m = 1 and Q is a "
    "point."
)


@book.lemma(
    "chebyshev-gap",
    gap <= linear_error,
    given=ESTIMATED,
    title="The error in Theorem 6's bound",
    example=SAMPLED,
)
def chebyshev_gap(proof: Script) -> None:
    """By eq. (26) the bound is 1 less the share, so their errors are the same."""
    proof.have(Eq(1 / (1 + F_Q), 1 - alpha**2), by=[true_share, eq_26])
    proof.have(Eq(1 / (1 + F_hat), 1 - share_hat), by=[estimated_share, eq_26(mu=mu_hat, Sigma=Sigma_hat)])
    proof.conclude(estimated_share)


c, k, x, y = symbols("c k x y")
root_grows = book.lemma(
    "common-radius",
    sqrt(c / (m * (delta / 2)) * (x + 1)) <= sqrt(2 * Max(1, K - 1) / (m * delta) * (x + 1)),
    given=[between(c, 0, Max(1, K - 1)), x >= 0, m >= 1, delta > 0],
    title="One radius serves for both lemmas",
    intuition="Halving δ doubles what is under the root.",
)
both_small = ForAll(Q, (abs(mean_error_1) <= eps) & (abs(mean_error_2) <= eps), where=defined(chi2))


with book.setting(given=[*SETTING, fourth_moment <= K], readings=[*READINGS, COVARIANCE], example=EXAMPLE):

    @book.claim(
        "eq-25",
        P(both_small, data) >= 1 - delta,
        title="Both errors are small at once",
        at="eq. (25)",
        readings=["In ε, the factor (χ² + 1) is put inside the root, as eq. (24) has it."],
    )
    def eq_25(proof: Script) -> None:
        """Give each of the two lemmas half of δ."""
        first_small = proof.use(lemma_7_inside(delta=delta / 2))
        radius_2 = sqrt((K - 1) / (m * (delta / 2)) * (chi2 + 1))
        proof.use(lemma_8_inside(delta=delta / 2))
        with proof.fix(Q, given=[defined(chi2)]):
            proof.show(sqrt(1 / (m * (delta / 2)) * (chi2 + 1)) <= eps, by=root_grows(c=1, x=chi2))
            proof.show(radius_2 <= eps, by=root_grows(c=K - 1, x=chi2))
        second_small = P(ForAll(Q, abs(mean_error_2) <= radius_2, where=defined(chi2)), data)
        proof.have(P(both_small, data) >= first_small.lhs + second_small - 1, "the union bound")

    def for_all_estimates(bound: Any) -> Any:
        return P(ForAll(Q, bound, where=defined(chi2, F_hat)), data) >= 1 - delta

    leading = sqrt(18 * Max(1, K - 1) / (m * delta) * (chi2 + 1))

    @book.theorem(
        "theorem-9",
        for_all_estimates(gap <= leading + 3 * eps**2),
        title="Concentration of the Gibbs-Fisher bound",
        number="Theorem 9",
        at="Theorem 9, eq. (24)",
        readings=[
            HAS_VALUE,
            "The O(1/m) term is written out as the proof has it, 3ε². Its constant depends on K, δ and Q.",
        ],
    )
    def theorem_9(proof: Script) -> None:
        """The bound on the risk is a smooth function of two projected moments, and Lemmas 7 and 8 estimate
        both. No remainder is in fact needed. The radius does depend on the dimension, since K is at least
        n²."""
        with proof.fix(zs, Q, given=[defined(chi2, F_hat)]):
            proof.show(gap <= linear_error, by=chebyshev_gap)
            proof.show(Eq(leading, 3 * eps))
        with proof.on_event(eq_25):
            proof.have(ForAll(Q, gap <= leading + 3 * eps**2, where=defined(chi2, F_hat)))


shrinks = book.lemma(
    "share-shrinks",
    x * y <= y,
    given=[x <= 1, y >= 0],
    title="A share of an error is at most that error",
    intuition="The estimated share is at most 1.",
)


e = symbols("epsilon")


sign_repaired = book.claim(
    "sign-of-alpha-repaired",
    (2 * a_hat * (a - a_hat) + (a - a_hat) ** 2 <= 2 * (abs(a) + e) * e + e**2)
    & (2 * (abs(a) + e) * e + e**2 <= 2 * (1 + e) * e + e**2),
    given=[abs(a_hat - a) <= e, a**2 <= 1],
    title="With |α| for α, the second chain of Theorem 9 holds",
    intuition="The estimate is at most |α| + ε in size, whatever the sign of α.",
)


def share_chains(proof: Script, example: dict[Any, Any], by: Any = None) -> Any:
    """The three chains that end the proof of Theorem 9. The proof of Theorem 14 ends with them too."""
    share = a_hat**2 / b_hat
    near = [abs(a_hat - a) <= e, abs(b_hat - 1) <= e, a**2 <= 1, b_hat > 0, share <= 1]
    with proof.fix(a, a_hat, b_hat, e, given=near) as chains:
        proof.start(a_hat**2 - a**2)
        proof.eq(2 * a * (a_hat - a) + (a_hat - a) ** 2, at="first chain, line 1")
        proof.le(2 * e + e**2, at="line 2")
        proof.start(a**2 - a_hat**2)
        proof.eq(2 * a_hat * (a - a_hat) + (a - a_hat) ** 2, at="second chain, line 1")
        negative = {**example, a: Rational(-1, 2), a_hat: Rational(-1, 4), b_hat: 1, e: Rational(1, 4)}
        proof.le(
            2 * (a + e) * e + e**2,
            at="proof of Theorem 9, second chain, line 2",
            label="sign-of-alpha",
            counterexample=Instance(negative, by=by),
        )
        proof.use(sign_repaired, "with |α| for α", aside=True)
        proof.le(2 * (1 + e) * e + e**2, at="line 3")
        proof.eq(2 * e + 3 * e**2, at="line 4")
        proof.have(abs(a_hat**2 - a**2) <= 2 * e + 3 * e**2)
        proof.start(abs(share - a**2))
        proof.le(abs(share - a_hat**2) + abs(a_hat**2 - a**2), at="last chain, line 1")
        proof.eq(share * abs(1 - b_hat) + abs(a_hat**2 - a**2), at="line 2")
        proof.have(share * abs(1 - b_hat) <= e, by=shrinks, aside=True)
        proof.le(e + 2 * e + 3 * e**2, at="line 3")
        proof.eq(3 * e + 3 * e**2, at="line 4")
    return chains


@theorem_9.printed
def theorem_9_as_printed(proof: Script) -> None:
    proof.invoke(lemma_7, lemma_8, eq_25, eq_26, share_at_most_one)
    chains = share_chains(proof, EXAMPLE)
    proof.use(eq_25, at="eq. (25)")
    with proof.fix(zs, Q, given=[defined(chi2, F_hat)]):
        proof.have((beta_hat > 0) & (alpha_hat**2 < beta_hat), by=estimated_share, aside=True)
        proof.use(true_share, aside=True)
        by_eq_26 = [eq_26, eq_26(mu=mu_hat, Sigma=Sigma_hat)]
        proof.have(Eq(1 / (1 + F_hat) - 1 / (1 + F_Q), alpha**2 - share_hat), by=by_eq_26, at="by eq. (26)")
        proof.have(chi2 >= 0, by=chi_squared_nonnegative, aside=True)
        proof.show(Eq(leading, 3 * eps) & defined(gap), aside=True)
        with proof.assume(abs(mean_error_1) <= eps, abs(mean_error_2) <= eps) as both:
            proof.start(gap)
            proof.eq(abs(share_hat - alpha**2), aside=True)
            proof.le(
                3 * eps + 3 * eps**2,
                by=[errors_are_finite, specialise(chains, alpha, alpha_hat, beta_hat, eps)],
                aside=True,
            )
        proof.show(both.statement, aside=True)
    proof.have(theorem_9.statement.lhs >= P(both_small, data), aside=True)


at_the_prior = sqrt(2 * Max(1, K - 1) / (m * delta))
for dimension in (1, 2, 10, 100):
    least_k = {**AT_FIVE_PERCENT, K: dimension**2}
    for bound, part in (
        (3 * at_the_prior, "the leading term"),
        (3 * at_the_prior + 3 * at_the_prior**2, "with the O(1/m) term"),
    ):
        theorem_9.first_useful(
            bound, m, least_k, note=f"{part}, {BEST_CASE} and the least K for n = {dimension}"
        )

book.finding(
    "misplaced-root",
    concerns=[lemma_7, lemma_8, theorem_9],
    severity="slip",
    at="eqs. (19) and (22), and ε in the proof of Theorem 9",
    title="A square root closes before the factor χ² + 1",
    why="The proofs and eq. (24) have the factor inside the root. With it outside, Lemmas 7 and 8 are weaker "
    "and still true, but they would not give eq. (24).",
    evidence=[lemma_7_inside, lemma_8_inside],
    transcription="Probably the transcription's.",
    repair=eq_25,
)
book.covers("eq. (24)", theorem_9)
book.covers("eq. (25)", eq_25)
