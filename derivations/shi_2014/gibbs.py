"""The PAC-Bayes bounds on the Gibbs classifier: Seeger and Langford's, its corollary, and McAllester's."""

from typing import Any

from proofbook import *
from proofbook.toolbox import (
    binary_pinsker,
    kl,
    kl_nonnegative,
    pac_bayes_binary,
    pac_bayes_root,
)

from .notation import (
    CLASS_READING,
    D,
    Parameters,
    S,
    book,
    delta,
    empirical_risk,
    g,
    n,
    risk,
    theta,
    training_set,
    x,
    y,
    z,
)
from .one_hypothesis import thresholds

Q, prior = symbols("Q Qhat", Laws(Parameters))
q, p, K = symbols("q p K")
posterior = (theta, Q)
divergence = KL(Q, prior)
gibbs_risk = define("R(G_{#1})", E(risk(theta), posterior), Q)(Q)
gibbs_training_error = define("R_S(G_{#1})", E(empirical_risk(theta), posterior), Q)(Q)

# The toolbox's results, for the event that the classifier theta errs on the example z.
MISTAKES = {"A": Lambda((theta, z), Ne(g(theta, x), y)), "P": prior, "D": D}
GIVEN = [n >= 1, delta > 0, delta <= 1]
READINGS = [
    CLASS_READING,
    "The examples are independent, and the prior is fixed before they are drawn.",
    "‘For all Q’ ranges over the laws whose divergence from the prior is finite. For the others the bound "
    "is infinite.",
]
ZERO_LOG = "0 ln 0 is 0."


def for_all_posteriors(bound: Any, holds_with: Any = 1 - delta) -> Any:
    return P(ForAll(Q, bound, where=defined(divergence)), training_set) >= holds_with


budget = divergence + log((n + 1) / delta)
between_risks = kl(gibbs_training_error, gibbs_risk)

# The threshold 2, which has most of the prior, errs on a third of the examples. The threshold 1 never errs.
LARGE_SAMPLE = {
    **thresholds,
    n: 200,
    D: finite([(pair(1, 1), Rational(1, 3)), (pair(2, 1), Rational(2, 3))]),
    prior: finite({1: Rational(1, 10), 2: Rational(9, 10)}),
}

seeger = book.theorem(
    "seeger",
    for_all_posteriors(defined(between_risks) & (between_risks <= 1 / n * budget)),
    given=GIVEN,
    title="The bound of Seeger and Langford",
    number="Theorem (Gibbs, Seeger and Langford)",
    at="PAC-Bayesian bound on Gibbs Classifier (2)",
    readings=[*READINGS, ZERO_LOG, "A sample on which kl is infinite counts as breaking the bound."],
    intuition="For one classifier, the training error is a binomial frequency, and exp(n kl) has mean at "
    "most n + 1. The prior averages that over classifiers, and a posterior pays its divergence to use it.",
    tests=[LARGE_SAMPLE],
    by=pac_bayes_binary(**MISTAKES),
)

COINS = [between(q, 0, 1), between(p, 0, 1), defined(kl(q, p))]
FINITE_KL = [ZERO_LOG, "Where kl is infinite there is nothing to prove."]
pinsker = book.lemma(
    "pinsker",
    kl(q, p) >= 2 * (q - p) ** 2,
    given=COINS,
    title="Pinsker's inequality",
    readings=FINITE_KL,
    intuition="The slide's inequality holds with a factor 2 to spare, and 2 is the best: near q = p = 1/2 "
    "the two sides agree to second order.",
    by=binary_pinsker,
)
kl_square = book.lemma(
    "kl-square",
    kl(q, p) >= (q - p) ** 2,
    given=COINS,
    title="kl is at least the squared difference",
    at="PAC-Bayesian bound on Gibbs Classifier (3)",
    readings=FINITE_KL,
    intuition="It is what lets a bound on kl be read as a bound on the risk.",
    by=[pinsker, abbreviate(kl(q, p))],
)


def within(radius: Any) -> Any:
    return for_all_posteriors(gibbs_risk <= gibbs_training_error + radius)


with book.setting(given=GIVEN):

    @book.theorem(
        "seeger-corollary",
        within(sqrt(1 / n * budget)),
        title="The square-root bound",
        at="PAC-Bayesian bound on Gibbs Classifier (3)",
        readings=[*READINGS, "A stray brace after R(G_Q) is dropped."],
        as_printed=True,
    )
    def corollary(proof: Script) -> None:
        """A small kl means a small difference. The square root loses the faster rate that kl gives when the
        training error is near 0."""
        bound = proof.use(seeger)
        with proof.fix(S, Q, given=[defined(divergence)]):
            proof.show(between(gibbs_training_error, 0, 1) & between(gibbs_risk, 0, 1), aside=True)
            proof.show(budget >= 0, by=kl_nonnegative(P=prior), aside=True)
            with proof.assume(defined(between_risks), between_risks <= 1 / n * budget) as small:
                proof.have(
                    between_risks >= (gibbs_training_error - gibbs_risk) ** 2,
                    by=kl_square(q=gibbs_training_error, p=gibbs_risk),
                )
                proof.have(gibbs_risk <= gibbs_training_error + sqrt(1 / n * budget))
            proof.show(small.statement, aside=True)
        proof.have(corollary.statement.lhs >= bound.lhs)

    book.finding(
        "stray-brace",
        concerns=corollary,
        severity="slip",
        at="PAC-Bayesian bound on Gibbs Classifier (3)",
        title="A stray brace closes the event after R(G_Q)",
        why="The event ends after the square root, where a second brace closes it.",
        transcription="A typing slip, on the slide or in the transcription.",
        repair=corollary,
    )

    sharp_radius = sqrt(budget / (2 * n))
    mcallester_radius = sqrt(1 / (2 * n - 1) * (divergence + log(1 / delta) + log(n) + 2))
    sharp_event = P(
        ForAll(
            Q, (budget >= 0) & (gibbs_risk <= gibbs_training_error + sharp_radius), where=defined(divergence)
        ),
        training_set,
    )

    @book.theorem(
        "seeger-corollary-sharp",
        within(sharp_radius),
        title="The square-root bound, with 2n for n",
        readings=READINGS,
    )
    def sharp_corollary(proof: Script) -> None:
        """Pinsker's inequality halves what is under the root. The result is below McAllester's bound for
        every n."""
        with proof.fix(Q, given=[defined(divergence)]):
            proof.have(budget >= 0, by=kl_nonnegative(P=prior))
        proof.have(sharp_corollary.statement.lhs >= sharp_event)
        proof.conclude(pac_bayes_root(**MISTAKES))

    wider = book.lemma(
        "mcallester-is-wider",
        sqrt((K + log((n + 1) / delta)) / (2 * n))
        <= sqrt(1 / (2 * n - 1) * (K + log(1 / delta) + log(n) + 2)),
        given=[K >= 0],
        title="McAllester's radius is the wider",
        intuition="n + 1 is at most e² n, and 2n − 1 is less than 2n.",
    )

    @book.theorem(
        "mcallester",
        within(mcallester_radius),
        title="McAllester's bound",
        number="Theorem (Gibbs, McAllester)",
        at="PAC-Bayesian bound on Gibbs Classifier (1)",
        readings=READINGS,
    )
    def mcallester(proof: Script) -> None:
        """It is the older result, but it follows from the bound with kl, and so needs no argument of its
        own."""
        with proof.fix(Q, given=[defined(divergence)]):
            proof.use(wider(K=divergence))
        proof.have(mcallester.statement.lhs >= sharp_corollary.statement.lhs)
        proof.conclude(sharp_corollary)


SETTING = {delta: Rational(1, 20), K: 5}
for item, radius in [
    (corollary, sqrt((K + log((n + 1) / delta)) / n)),
    (sharp_corollary, wider.statement.lhs),
    (mcallester, wider.statement.rhs),
]:
    item.first_useful(radius, n, SETTING, note="the radius, for a posterior at divergence K")
