"""Lemmas 7 and 8: the projected mean and second moment concentrate, for all posteriors at once."""

from typing import Any

from proofbook import *
from proofbook.toolbox import (
    cauchy_schwarz,
    cauchy_schwarz_vectors,
    chi_squared_nonnegative,
    divided_by_density,
    markov_over_prior,
    pac_bayes_chi_squared,
    sample_variance,
    tonelli,
)

from .estimates import (
    COVARIANCE,
    SIGN,
    data,
    delta,
    error_1,
    error_2,
    i,
    m,
    mean_error_1,
    mean_error_2,
    means_on_h,
    mu_hat,
    posterior,
    second_moment_is_definite,
    zs,
)
from .notation import ANY_LAW, DATA, SUPPORT, Q, S, Sigma, Z, book, in_H, mu, on_H, prior, w, z
from .preliminaries import margin_moments

K = symbols("K")
one, hypothesis = (z, Z), (w, prior)
chi2, q_over_p = chi_squared(Q, prior), density(Q, prior, w)
SETTING = [*DATA, on_H(prior), m >= 1, delta > 0, delta < 1]
fourth_moment = E((z @ inverse(S) @ z) ** 2, one)
FINITE = (
    "‘For all Q’ ranges over the laws whose divergence from the prior is finite. For the others the bound "
    "is infinite."
)
CHI_SQUARED = (
    "The chi-squared divergence is the usual one, without the logarithm of the transcribed definition."
)
READINGS = [ANY_LAW, SUPPORT, FINITE, CHI_SQUARED]
BRACKET = "The transcription closes the root before the factor (χ² + 1), which the proof gives inside it."
EXAMPLE = {**SIGN, m: 2, delta: Rational(1, 20), K: 1}


AT_FIVE_PERCENT = {delta: Rational(1, 20)}
BEST_CASE = "at Q = P"


def for_all_posteriors(bound: Any) -> Any:
    return P(ForAll(Q, bound, where=defined(chi2)), data) >= 1 - delta


as_printed = book.claim(
    "chi-squared-as-printed",
    Eq(E(log(q_over_p), posterior) - 1, E(q_over_p, posterior) - 1),
    given=[defined(KL(Q, prior), chi2)],
    title="The transcribed chi-squared divergence is the one that Lemma 7 uses",
    intuition="The last line of Lemma 7's proof needs the mean of q/p to be χ² + 1. The transcribed "
    "definition has a logarithm in it.",
    counterexample=SIGN,
)


@book.lemma(
    "mean-error-variance",
    E(error_1**2, data) <= 1 / m,
    given=[*DATA, in_H(w), m >= 1],
    title="The variance of the projected mean",
    example=EXAMPLE,
)
def mean_error_variance(proof: Script) -> None:
    """The error is an average of m independent centred terms, each of variance at most 1."""
    proof.have(
        Eq(E(w @ (z - mu), one), 0) & Eq(E((w @ (z - mu)) ** 2, one), w @ Sigma @ w), by=margin_moments
    )
    proof.start(1 / m)
    proof.ge(E((w @ (z - mu)) ** 2, one) / m)
    proof.eq(E((Sum(w @ (zs[i] - mu), (i, 1, m)) / m) ** 2, data), by=sample_variance)
    proof.eq(E(error_1**2, data))


@book.lemma(
    "lemma-7-inside",
    for_all_posteriors(abs(mean_error_1) <= sqrt(1 / (m * delta) * (chi2 + 1))),
    given=SETTING,
    title="Lemma 7, as its proof gives it",
    readings=[*READINGS, BRACKET],
    example=EXAMPLE,
)
def lemma_7_inside(proof: Script) -> None:
    """The squared error is small on average over the prior, and the Cauchy-Schwarz inequality carries that to
    any posterior."""
    with proof.almost_surely(*hypothesis):
        proof.have(between(E(error_1**2, data), 0, 1 / m), by=mean_error_variance)
    proof.have(E(error_1**2, hypothesis, data) <= 1 / m)
    proof.conclude(pac_bayes_chi_squared(g=Lambda((w, zs), error_1), D=data[1], b=1 / m))


c, x = symbols("c x")
weaker_outside = book.lemma(
    "bracket-outside",
    sqrt(c * (x + 1)) <= sqrt(c) * (x + 1),
    given=[c >= 0, x >= 0],
    title="The bracket outside the root is the weaker reading",
    intuition="A number that is at least 1 is at least its square root.",
)


def out_of_the_root(proof: Script, variance: Any) -> None:
    """The radius as it is transcribed is at least the one that the proof gives."""
    size = variance / (m * delta)
    with proof.fix(Q, given=[defined(chi2)]):
        proof.have(chi2 >= 0, by=chi_squared_nonnegative, aside=True)
        proof.have(
            sqrt(size * (chi2 + 1)) <= sqrt(size) * (chi2 + 1), by=weaker_outside(c=size, x=chi2), aside=True
        )


@book.lemma(
    "lemma-7",
    for_all_posteriors(abs(mean_error_1) <= sqrt(1 / (m * delta)) * (chi2 + 1)),
    given=SETTING,
    title="Concentration of the projected mean, with the chi-squared divergence",
    number="Lemma 7",
    at="Lemma 7, eq. (19)",
    readings=READINGS,
    example=EXAMPLE,
)
def lemma_7(proof: Script) -> None:
    """One event, fixed by the prior alone, bounds the error of every posterior. A posterior pays for its
    distance from the prior."""
    inside = proof.use(lemma_7_inside)
    out_of_the_root(proof, 1)
    proof.have(lemma_7.statement.lhs >= inside.lhs)


@lemma_7.printed
def lemma_7_as_printed(proof: Script) -> None:
    square, s, j = E(error_1**2, hypothesis), w @ (z - mu), integers("j")
    s_i, s_j = w @ (zs[i] - mu), w @ (zs[j] - mu)
    with proof.almost_surely(*hypothesis):
        proof.show(
            Eq(E(s, one), 0) & Eq(E(s**2, one), w @ Sigma @ w) & (w @ Sigma @ w <= 1), by=margin_moments
        )
        proof.show(
            Eq(E((Sum(s_i, (i, 1, m)) / m) ** 2, data), E(s**2, one) / m), by=sample_variance, aside=True
        )
        proof.show(Eq(E(s**2 / m, one), E(s**2, one) / m), aside=True)
        proof.show(between(E(error_1**2, data), 0, 1 / m), by=mean_error_variance, aside=True)
    whole = E(square, data)
    proof.have(
        P(square <= whole / delta, data) >= 1 - delta,
        at="eq. (20)",
        by=[tonelli(g=Lambda((w, zs), error_1**2), D=data[1]), markov_over_prior],
    )
    cross = Sum(Sum(s_i * s_j, (j, 1, m)) - s_i**2, (i, 1, m))
    proof.start(whole)
    proof.eq(E(error_1**2, hypothesis, data), aside=True)
    proof.eq(E((Sum(s_i, (i, 1, m)) / m) ** 2, hypothesis, data), at="after eq. (20), line 1")
    proof.eq(
        E((Sum(s_i**2, (i, 1, m)) + cross) / m**2, hypothesis, data),
        "the inner bracket sums over j other than i",
        at="line 2",
    )
    proof.eq(E(s**2 / m, hypothesis, one), at="line 3")
    proof.le(1 / m, at="line 4")
    proof.have(P(square <= 1 / (m * delta), data) >= 1 - delta, at="eq. (21)", by=markov_over_prior)
    with proof.fix(zs, Q, given=[defined(chi2)]):
        proof.have(has_density(Q, prior) & on_H(Q), aside=True)
        proof.have(defined(square), by=means_on_h(u=mu_hat - mu, Q=prior), aside=True)
        left, right = sqrt(1 / q_over_p) * abs(error_1), sqrt(q_over_p)
        weighted = E(1 / q_over_p * error_1**2, posterior)
        proof.have(
            defined(weighted) & (weighted <= square),
            by=divided_by_density(f=Lambda(w, error_1**2)),
            aside=True,
        )
        proof.have(Eq(E(left**2, posterior), weighted), aside=True)
        proof.have(Eq(E(right**2, posterior), E(q_over_p, posterior)), aside=True)
        proof.start(abs(mean_error_1))
        proof.le(E(abs(error_1), posterior), by=means_on_h(u=mu_hat - mu), at="last chain, line 1")
        proof.eq(E(left * right, posterior), at="line 2")
        proof.le(sqrt(weighted * E(q_over_p, posterior)), at="line 3", by=cauchy_schwarz)
        proof.eq(
            sqrt(square * (chi2 + 1)),
            at="proof of Lemma 7, last chain, line 4",
            label="whole-prior",
            counterexample={**EXAMPLE, prior: SIGN[Z], zs: sequence(vector(1), i)},
        )
        proof.have(chi2 >= 0, by=chi_squared_nonnegative, aside=True)
        proof.have(weighted >= 0, aside=True)
        proof.have(sqrt(weighted * E(q_over_p, posterior)) <= sqrt(square * (chi2 + 1)), "with ≤", aside=True)
        proof.show(abs(mean_error_1) <= sqrt(square * (chi2 + 1)), aside=True)
        proof.show((chi2 >= 0) & (square >= 0), aside=True)
    by_eq_21 = sqrt(1 / (m * delta)) * (chi2 + 1)
    with proof.fix(zs, Q, given=[defined(chi2), square <= 1 / (m * delta)]):
        proof.start(abs(mean_error_1))
        proof.le(sqrt(square * (chi2 + 1)), aside=True)
        proof.le(sqrt(1 / (m * delta) * (chi2 + 1)), at="by eq. (21)")
        proof.le(by_eq_21, by=weaker_outside, aside=True)
    with proof.fix(zs, Q, given=[defined(chi2)]):
        proof.have(defined(mean_error_1), aside=True)
    proof.have(lemma_7.statement.lhs >= P(square <= 1 / (m * delta), data), aside=True)


@book.lemma(
    "margin-fourth-moment",
    E((w @ z) ** 4, one) <= K,
    given=[*DATA, in_H(w), fourth_moment <= K],
    title="K bounds the fourth moment of every margin on H",
    example=EXAMPLE,
)
def margin_fourth_moment(proof: Script) -> None:
    """On H, the squared margin is at most the squared length of z in the metric of S."""
    with proof.fix(z):
        proof.have((w @ z) ** 4 <= (z @ inverse(S) @ z) ** 2)
    proof.have(E((w @ z) ** 4, one) <= fourth_moment)


@book.lemma(
    "second-moment-error-variance",
    Eq(E(error_2**2, data), (E((w @ z) ** 4, one) - 1) / m),
    given=[*DATA, in_H(w), m >= 1, defined(E((w @ z) ** 4, one))],
    title="The variance of the projected second moment",
    readings=[COVARIANCE],
    example=EXAMPLE,
)
def second_moment_error_variance(proof: Script) -> None:
    """The error is an average of m independent centred squares."""
    s = (w @ z) ** 2 - 1
    proof.have(Eq(E(s, one), 0), by=margin_moments)
    proof.have(Eq(E(s**2, one), E((w @ z) ** 4, one) - 1))
    with proof.fix(zs):
        proof.have(Eq(error_2, Sum((w @ zs[i]) ** 2 - 1, (i, 1, m)) / m))
    proof.start(E(s**2, one) / m)
    proof.eq(E((Sum((w @ zs[i]) ** 2 - 1, (i, 1, m)) / m) ** 2, data), by=sample_variance)
    proof.eq(E(error_2**2, data))


with book.setting(given=[*SETTING, fourth_moment <= K], readings=[*READINGS, COVARIANCE], example=EXAMPLE):

    @book.lemma(
        "lemma-8-inside",
        (K >= 1) & for_all_posteriors(abs(mean_error_2) <= sqrt((K - 1) / (m * delta) * (chi2 + 1))),
        title="Lemma 8, as its proof gives it",
        readings=[BRACKET],
    )
    def lemma_8_inside(proof: Script) -> None:
        """The argument of Lemma 7, for the squared margin. Its variance is at most K − 1."""
        with proof.almost_surely(*hypothesis):
            proof.have(
                between(E(error_2**2, data), 0, (K - 1) / m),
                by=[margin_fourth_moment, second_moment_error_variance],
            )
        proof.have(between(E(error_2**2, hypothesis, data), 0, (K - 1) / m))
        proof.conclude(pac_bayes_chi_squared)

    @book.lemma(
        "lemma-8",
        for_all_posteriors(abs(mean_error_2) <= sqrt((K - 1) / (m * delta)) * (chi2 + 1)),
        title="Concentration of the projected second moment, with the chi-squared divergence",
        number="Lemma 8",
        at="Lemma 8, eq. (22)",
        readings=["Line 3 of the printed chain is taken to start from line 2 with its −1 restored."],
    )
    def lemma_8(proof: Script) -> None:
        """Estimating a second moment by Chebyshev's method takes a fourth moment, which K bounds."""
        proof.have(K >= 1, by=lemma_8_inside)
        inside = proof.have(
            for_all_posteriors(abs(mean_error_2) <= sqrt((K - 1) / (m * delta) * (chi2 + 1))),
            by=lemma_8_inside,
        )
        out_of_the_root(proof, K - 1)
        proof.have(lemma_8.statement.lhs >= inside.lhs)


@lemma_8.printed
def lemma_8_as_printed(proof: Script) -> None:
    square, s = E(error_2**2, hypothesis), (w @ z) ** 2 - 1
    with proof.almost_surely(*hypothesis):
        proof.have(
            between(E(error_2**2, data), 0, (K - 1) / m),
            by=[margin_fourth_moment, second_moment_error_variance],
            aside=True,
        )
    proof.have(
        P(square <= E(square, data) / delta, data) >= 1 - delta,
        at="eq. (23)",
        by=[tonelli(g=Lambda((w, zs), error_2**2), D=data[1]), markov_over_prior],
    )
    R = symbols("R", SymmetricMatrices("n"))
    with proof.fix(w, R, given=[in_H(w), positive_definite(R), Eq(R @ R, S)]):
        rotated, whitened = R @ w, inverse(R) @ z
        proof.have(Eq(E(s, one), w @ S @ w - 1) & Eq(w @ S @ w - 1, 0), by=margin_moments)
        proof.have(defined(inverse(R)), "R is the positive root of S", aside=True)
        with proof.fix(z):
            solution = inverse(S) @ z
            proof.have(Eq(R @ R @ solution, z), aside=True)
            proof.have(Eq(R @ solution, whitened), aside=True)
            proof.show(Eq(rotated @ whitened, w @ z), aside=True)
            proof.show(
                Eq(whitened @ whitened, z @ inverse(S) @ z),
                by=rewrite(whitened, R @ solution),
                aside=True,
            )
            proof.show(
                (rotated @ whitened) ** 4 <= (rotated @ rotated) ** 2 * (whitened @ whitened) ** 2,
                aside=True,
                by=cauchy_schwarz_vectors,
            )
        proof.start(E(s**2, one))
        proof.eq(
            E((w @ z) ** 4, one) - 1, by=[margin_moments, margin_fourth_moment], at="after eq. (23), line 1"
        )
        proof.eq(
            E((rotated @ whitened) ** 4, one),
            at="proof of Lemma 8, after eq. (23), line 2",
            label="lost-one",
            counterexample={**EXAMPLE, R: matrix([1])},
        )
        proof.start(E((rotated @ whitened) ** 4, one) - 1)
        proof.le((rotated @ rotated) ** 2 * E((whitened @ whitened) ** 2, one) - 1, at="line 3")
        proof.eq((w @ S @ w) ** 2 * fourth_moment - 1, by=second_moment_is_definite, at="line 4")
        proof.le(K - 1, at="line 5")
    proof.invoke(lemma_7)
    proof.have(between(E(error_2**2, hypothesis, data), 0, (K - 1) / m), aside=True)
    argument = pac_bayes_chi_squared(g=Lambda((w, zs), error_2), D=data[1], b=(K - 1) / m)
    inside = proof.use(argument, at="the rest follows as in Lemma 7")
    out_of_the_root(proof, K - 1)
    proof.have(lemma_8.statement.lhs >= inside.lhs, aside=True)


lemma_7.first_useful(sqrt(1 / (m * delta)), m, AT_FIVE_PERCENT, note=BEST_CASE)
lemma_8.first_useful(sqrt((K - 1) / (m * delta)), m, {**AT_FIVE_PERCENT, K: 4}, note=BEST_CASE)

book.finding(
    "chi-squared-logarithm",
    as_printed,
    severity="slip",
    at="section 4, after eq. (17)",
    title="The definition of the chi-squared divergence has a stray logarithm",
    why="As transcribed, χ² is the Kullback-Leibler divergence less 1. At Q = P that is −1, so Lemmas 7 and "
    "8 would promise an error of 0. The proofs use the usual definition, the mean of q/p less 1.",
    transcription="Very probably the transcription's: the formula repeats the one before it.",
    repair=lemma_7,
)
book.finding(
    "lemma-8-lost-one",
    lemma_8.line("lost-one"),
    severity="slip",
    at="proof of Lemma 8",
    title="A line in the proof of Lemma 8 drops a −1",
    why="The line only rewrites wᵀz, so the −1 of the line above should stay. It is back in the next line.",
    transcription="A typing slip, in the paper or in the transcription.",
    repair=lemma_8_inside,
)
for place in ("eq. (19)", "eq. (20)", "eq. (21)"):
    book.covers(place, lemma_7)
for place in ("eq. (22)", "eq. (23)"):
    book.covers(place, lemma_8)
