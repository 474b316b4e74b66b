"""Lemmas 12 and 13: concentration with the Kullback-Leibler divergence, for sub-Gaussian data."""

from typing import Any

from proofbook import *
from proofbook import toolbox
from proofbook.toolbox import (
    divided_by_density,
    jensen_log,
    markov_over_prior,
    pac_bayes_average,
    sample_factors,
    tonelli,
)
from proofbook.workbook.authoring.book import Item

from .chi_squared import AT_FIVE_PERCENT, BEST_CASE, FINITE, hypothesis, lemma_7, one, q_over_p
from .estimates import (
    COVARIANCE,
    SIGN,
    SUB_GAUSSIAN,
    data,
    delta,
    empirical_second_moment,
    error_1,
    error_2,
    errors_are_finite,
    i,
    m,
    mean_error_1,
    posterior,
    zs,
)
from .notation import ANY_LAW, DATA, SUPPORT, Q, Sigma, Z, book, is_sub_gaussian, mu, on_H, prior, w, z
from .preliminaries import margin_generating_function, margin_moments
from .squared_margin import SHARP, centred_square

c, t, side = symbols("c t s")
divergence = KL(Q, prior)
SETTING = [*DATA, is_sub_gaussian(Z), on_H(prior), delta > 0, delta < 1]
READINGS = [ANY_LAW, SUPPORT, FINITE]
BOTH_SIDES = (
    "The text before the lemma claims the other side too, each with probability 1 − δ. Both are stated."
)


def radius(constant: Any, divergence: Any = divergence) -> Any:
    return sqrt(1 / m) * (divergence + log(exp(constant) / delta))


def for_all_posteriors(error: Any, constant: Any) -> Any:
    return P(ForAll(Q, E(error, posterior) <= radius(constant), where=defined(divergence)), data) >= 1 - delta


x = symbols("x")
rate = sqrt(1 / m)
same_radius = book.lemma(
    "rate-root-m",
    Eq((x + m * (c / m) + log(1 / delta)) / (m * rate), rate * (x + log(exp(c) / delta))),
    given=[m >= 1, delta > 0],
    title="The radius at t = √m",
    intuition="At that t the generating function of the whole sample is bounded by a constant.",
)

f = function("f", Vectors("n"), Vectors("n"), Reals)
g = function("g", Vectors("n"), Sequences(Vectors("n")), Reals)
average = Sum(f(w, zs[i]), (i, 1, m)) / m


@book.lemma(
    "kl-deviation",
    for_all_posteriors(g(w, zs), c),
    given=[
        almost_surely(E(exp(rate * f(w, z)), one) <= exp(c / m), hypothesis),
        ForAll((w, zs), Eq(g(w, zs), average)),
        ForAll((zs, Q), defined(E(g(w, zs), posterior)), where=defined(divergence)),
        m >= 1,
        delta > 0,
    ],
    title="The argument that Lemmas 12 and 13 share",
    example={f: Lambda((w, z), 0), g: Lambda((w, zs), 0), c: 0, m: 1},
)
def kl_deviation(proof: Script) -> None:
    """Any error that is an average over the sample concentrates, if one term has a bounded generating
    function at 1/√m."""
    event = proof.use(pac_bayes_average(g=f, D=Z, t=rate, c=c / m))
    with proof.fix(zs, Q, given=[defined(divergence)]):
        proof.have(defined(E(g(w, zs), posterior)))
        proof.show(Eq(E(g(w, zs), posterior), E(average, posterior)))
        proof.show(same_radius.statement.subs(x, divergence), by=same_radius(x=divergence))
    proof.have(kl_deviation.statement.lhs >= event.lhs)


with book.setting(given=[*SETTING, m >= 1], readings=READINGS, example=SUB_GAUSSIAN):

    @book.lemma(
        "lemma-12-one-side",
        for_all_posteriors(side * error_1, Rational(1, 2)),
        given=[Eq(side**2, 1)],
        title="Lemma 12, for the side with sign s",
    )
    def lemma_12_one_side(proof: Script) -> None:
        """On H the variance of the margin is at most 1, so Definition 3 bounds its generating function by
        that of a standard normal."""
        term = side * (w @ (z - mu))
        with proof.almost_surely(*hypothesis):
            proof.have(w @ Sigma @ w <= 1)
            proof.have(Eq((side * rate) ** 2, 1 / m))
            proof.start(E(exp(rate * term), one))
            proof.le(
                exp((side * rate) ** 2 * (w @ Sigma @ w) / 2), by=margin_generating_function(t=side * rate)
            )
            proof.le(exp(Rational(1, 2) / m))
        with proof.fix(zs, Q, given=[defined(divergence)]):
            proof.use(errors_are_finite)
            proof.have(defined(E(side * error_1, posterior)))
        proof.conclude(
            kl_deviation(f=Lambda((w, z), term), g=Lambda((w, zs), side * error_1), c=Rational(1, 2))
        )

    lemma_12 = book.lemma(
        "lemma-12",
        for_all_posteriors(error_1, Rational(1, 2)) & for_all_posteriors(-error_1, Rational(1, 2)),
        title="Concentration of the projected mean, with the Kullback-Leibler divergence",
        number="Lemma 12",
        at="Lemma 12, eq. (29)",
        readings=[
            BOTH_SIDES,
            "The printed proof lets t be any real number, and divides by it. It is taken to be positive.",
        ],
        intuition="With light tails, confidence costs log(1/δ) where Lemma 7 pays 1/δ, and the posterior "
        "pays the Kullback-Leibler divergence.",
        by=[lemma_12_one_side(s=1), lemma_12_one_side(s=-1)],
    )

h = function("f", Vectors("n"), Reals)
any_function = book.claim(
    "prior-mean-from-posterior",
    Eq(E(h(w), hypothesis), E(1 / q_over_p * h(w), posterior)),
    given=[has_density(Q, prior), defined(E(h(w), hypothesis))],
    title="A mean under the prior is a weighted mean under any posterior",
    at="proof of Lemma 12, after eq. (30)",
    intuition="Weighting by p/q undoes the change of measure, but only where q is not 0.",
    counterexample={**SIGN, prior: SIGN[Z], h: Lambda(w, 1)},
)


def markov_step(proof: Script, error: Any, term: Any, at: str) -> None:
    """The lines that the two printed proofs share, given a bound on the generating function of one term."""
    moment, terms = E(exp(t * error), hypothesis), Sum(term.subs(z, zs[i]), (i, 1, m))
    markov = markov_over_prior(g=Lambda((w, zs), exp(t * error)), D=data[1], b=E(moment, data))
    proof.show(
        P(moment <= E(moment, data) / delta, data) >= 1 - delta,
        at=at,
        by=[tonelli(g=Lambda((w, zs), exp(t * error)), D=data[1]), markov],
    )
    proof.start(E(moment, data))
    proof.eq(
        E(exp(t * error), hypothesis, data),
        by=tonelli(g=Lambda((w, zs), exp(t * error)), D=data[1]),
        aside=True,
    )
    proof.eq(E(exp(t / m * terms), hypothesis, data), at=f"after {at}, line 1")
    proof.eq(E(Product(E(exp(t / m * term), one), (i, 1, m)), hypothesis), at="line 2")


def factor(proof: Script, error: Any, term: Any, bound: Any) -> None:
    """For one w: independence turns the generating function into a product, whose factors are at most
    exp(bound)."""
    terms, product = Sum(term.subs(z, zs[i]), (i, 1, m)), Product(E(exp(t / m * term), one), (i, 1, m))
    proof.show(
        Eq(E(exp(t / m * terms), data), product),
        by=sample_factors(f=Lambda(z, term), D=Z, n=m, t=t / m),
        aside=True,
    )
    proof.show(Eq(E(exp(t / m * terms), data), E(exp(t * error), data)), aside=True)
    factors = toolbox.product_below_power(f=Lambda(i, E(exp(t / m * term), one)), n=m, t=bound)
    proof.show(between(product, 0, exp(m * bound)), by=factors, aside=True)
    proof.show(between(product, 0, Product(exp(bound), (i, 1, m))), aside=True)
    proof.show(between(E(exp(t * error), data), 0, exp(m * bound)), aside=True)


@lemma_12.printed
def lemma_12_as_printed(proof: Script) -> None:
    term, bound = w @ (z - mu), t**2 / (2 * m**2)
    proof.invoke(any_function)
    with proof.fix(t, given=[t > 0]):
        with proof.almost_surely(*hypothesis):
            proof.have(Eq(E(term, one), 0) & (w @ Sigma @ w <= 1), by=margin_moments)
            proof.have(E(exp(t / m * term), one) <= exp(bound), by=margin_generating_function(t=t / m))
            factor(proof, error_1, term, bound)
        markov_step(proof, error_1, term, "eq. (30)")
        proof.le(E(Product(exp(bound), (i, 1, m)), hypothesis), at="line 3")
        proof.eq(exp(t**2 / (2 * m)), at="line 4")
        moment = E(exp(t * error_1), hypothesis)
        with proof.fix(zs, Q, given=[moment <= E(moment, data) / delta, defined(divergence)]) as on_the_event:
            tilted = 1 / q_over_p * exp(t * error_1)
            proof.have(
                E(tilted, posterior) <= moment,
                by=divided_by_density(f=Lambda(w, exp(t * error_1))),
                aside=True,
            )
            proof.have(log(E(tilted, posterior)) <= log(E(moment, data) / delta), at="taking logarithms")
            with proof.almost_surely(*posterior):
                proof.have(Eq(log(tilted), t * error_1 - log(q_over_p)), aside=True)
            proof.start(log(E(tilted, posterior)))
            proof.ge(
                E(log(tilted), posterior),
                at="Jensen's inequality, line 1",
                by=[errors_are_finite, jensen_log(X=tilted).under(*posterior)],
            )
            proof.eq(-divergence + t * mean_error_1, by=errors_are_finite, at="line 2")
            proof.have(log(E(moment, data) / delta) <= log(exp(t**2 / (2 * m)) / delta), aside=True)
            proof.have(
                mean_error_1 <= 1 / t * (divergence + log(exp(t**2 / (2 * m)) / delta)), at="last display"
            )
        proof.show(on_the_event.statement, aside=True)
    event, last = moment <= E(moment, data) / delta, divergence + log(exp(t**2 / (2 * m)) / delta)
    proof.obtain(t, (t > 0) & Eq(t**2, m), "t = √m", by=exhibit(sqrt(m)))
    with proof.fix(zs, Q, given=[defined(divergence)]):
        proof.have(defined(mean_error_1), by=errors_are_finite(Q=Q), aside=True)
    with proof.on_event(P(event, data) >= 1 - delta), proof.fix(Q, given=[defined(divergence)]):
        proof.start(mean_error_1)
        proof.le(1 / t * last, aside=True)
        proof.eq(radius(Rational(1, 2)), at="by setting t = √m")
    proof.have(
        for_all_posteriors(-error_1, Rational(1, 2)), by=lemma_12_one_side(s=-1), at="a similar argument"
    )


@book.lemma(
    "lemma-13-one-side",
    for_all_posteriors(side * error_2, c),
    given=[*SETTING, m >= 16, Eq(side**2, 1), c >= SHARP],
    title="Lemma 13, for the side with sign s and any constant from 8 log 2 − 4 up",
    readings=[*READINGS, COVARIANCE],
    example=SUB_GAUSSIAN,
)
def lemma_13_one_side(proof: Script) -> None:
    """The squared margin has a bounded generating function up to 1/4, and 1/√m is at most that."""
    term = side * ((w @ z) ** 2 - 1)
    proof.have(Eq((side * rate) ** 2, 1 / m))
    proof.have(abs(side * rate) <= Rational(1, 4))
    with proof.almost_surely(*hypothesis):
        proof.start(E(exp(rate * term), one))
        proof.le(exp(SHARP * (side * rate) ** 2), by=centred_square(t=side * rate))
        proof.le(exp(c / m))
    with proof.fix(w, zs):
        proof.have(Eq(side * error_2, Sum(term.subs(z, zs[i]), (i, 1, m)) / m))
    with proof.fix(zs, Q, given=[defined(divergence)]):
        proof.use(errors_are_finite)
        proof.have(defined(E(side * error_2, posterior)))
    proof.conclude(kl_deviation(f=Lambda((w, z), term), g=Lambda((w, zs), side * error_2)))


def lemma_13_with(constant: Any, id: str, **details: Any) -> Item:
    statement = for_all_posteriors(error_2, constant) & for_all_posteriors(-error_2, constant)
    by = [lemma_13_one_side(s=1, c=constant), lemma_13_one_side(s=-1, c=constant)]
    return book.lemma(id, statement, given=[*SETTING, m >= 16], example=SUB_GAUSSIAN, by=by, **details)


lemma_13 = lemma_13_with(
    16,
    "lemma-13",
    title="Concentration of the projected second moment, with the Kullback-Leibler divergence",
    number="Lemma 13",
    at="Lemma 13, eq. (31)",
    readings=[
        *READINGS,
        COVARIANCE,
        BOTH_SIDES,
        "The chain after eq. (32) opens with Σ where the empirical covariance is meant.",
    ],
    intuition="The square of a sub-Gaussian margin has an exponential tail, which is enough once m is 16. "
    "The printed proof gets that from eq. (37), which fails when the margin's mean is not 0. Ours "
    "integrates over a Gaussian instead.",
)
lemma_13_sharp = lemma_13_with(
    SHARP,
    "lemma-13-sharp",
    title="Lemma 13, with 8 log 2 − 4 for 16",
    readings=[*READINGS, COVARIANCE, BOTH_SIDES],
    intuition="No smaller constant bounds the generating function that the proof uses: a standard normal "
    "margin attains it at m = 16.",
)


@lemma_13.printed
def lemma_13_as_printed(proof: Script) -> None:
    term, bound = (w @ z) ** 2 - 1, 16 * t**2 / m**2
    proof.invoke(book["eq-37"], lemma_12)
    with proof.fix(t, given=[abs(t / m) <= Rational(1, 4)]):
        with proof.fix(w, zs):
            proof.have(Eq(t / m * Sum(term.subs(z, zs[i]), (i, 1, m)), t * error_2))
        with proof.almost_surely(*hypothesis):
            proof.have(Eq(E(term, one), 0) & (w @ Sigma @ w <= 1), by=margin_moments)
            proof.have(
                E(exp(t / m * term), one) <= exp(bound),
                "true, though not by eq. (37)",
                by=centred_square(t=t / m),
                aside=True,
            )
            factor(proof, error_2, term, bound)
        markov_step(proof, error_2, term, "eq. (32)")
        proof.le(E(Product(exp(bound), (i, 1, m)), hypothesis), at="line 3")
        proof.eq(exp(16 * t**2 / m), at="line 4")
    proof.have(Iff(abs(sqrt(x) / x) <= Rational(1, 4), x >= 16).subs(x, m), "the condition on m, at t = √m")


for item, constant in [(lemma_12, Rational(1, 2)), (lemma_13, 16), (lemma_13_sharp, SHARP)]:
    item.first_useful(radius(constant, 0), m, AT_FIVE_PERCENT, note=BEST_CASE)

book.finding(
    "lemma-7-whole-prior",
    lemma_7.line("whole-prior"),
    any_function,
    concerns=lemma_12,
    severity="remark",
    at="proofs of Lemmas 7 and 12",
    title="A change of measure is exact if Q covers the prior, and otherwise holds with ≤",
    why="Weighting by p/q recovers only the part of the prior that Q covers. Both steps are exact if p and q "
    "are positive on H, which ‘of support H’ may well mean. For any other Q they hold with ≤, and that is "
    "all that the proofs use.",
    transcription="No: it is a matter of convention.",
    repair=divided_by_density,
)
book.finding(
    "lemma-12-sign-of-t",
    concerns=lemma_12,
    severity="slip",
    at="proof of Lemma 12",
    title="The constant t should be positive",
    why="The proof lets t be any real number, and divides an inequality by it. It then sets t = √m.",
    repair=lemma_12,
)
book.finding(
    "lemma-13-lost-hat",
    concerns=lemma_13,
    severity="slip",
    at="proof of Lemma 13, after eq. (32)",
    title="A covariance has lost its hat",
    why="The chain opens with Σ where eq. (32) has the empirical covariance.",
    transcription="A typing slip, in the paper or in the transcription.",
    repair=empirical_second_moment,
)
for place, item in [
    ("eq. (29)", lemma_12),
    ("eq. (30)", lemma_12),
    ("eq. (31)", lemma_13),
    ("eq. (32)", lemma_13),
]:
    book.covers(place, item)
