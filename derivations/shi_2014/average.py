"""The average classifier, a weighted majority vote: the factor 2, and its margin bound with an explicit
constant."""

from typing import Any

from proofbook import *
from proofbook import toolbox
from proofbook.toolbox import (
    hoeffding_lower,
    hoeffding_upper,
    pac_bayes_root,
    smoothed_frequency,
    smoothed_risk,
    tonelli,
)

from .gibbs import READINGS, Q, divergence, gibbs_risk, posterior, prior
from .notation import (
    CLASS_READING,
    SIGN_READING,
    D,
    Parameters,
    any_input,
    binary_class,
    binary_labels,
    book,
    delta,
    example,
    g,
    i,
    is_sign,
    j,
    n,
    sgn,
    theta,
    training_set,
    x,
    x_i,
    y,
    y_i,
    z,
)

margin_size, K, L, B = symbols("gamma K L B")
N = integers("N")
vote = E(g(theta, x), posterior)
vote_risk = define("R(B_{#1})", P(Ne(sgn(vote), y), example), Q)(Q)
BINARY = [binary_class, binary_labels]
WITH_SIGN = (
    "The risk of the average classifier compares the label with the sign of the vote. The transcription "
    "lacks the sign."
)
AT = "Why bounding Gibbs classifier is enough?"

# Every label is +1, and the classifiers are the two constants.
CONSTANTS = {g: Lambda((theta, any_input), 1), D: finite({pair(0, 1): 1})}
t, u = symbols("t u")
SPLIT = {g: Lambda((t, u), sgn(t)), D: CONSTANTS[D], Q: finite({1: Rational(2, 3), -1: Rational(1, 3)})}


@book.theorem(
    "gibbs-factor-two",
    vote_risk / 2 <= gibbs_risk,
    given=BINARY,
    title="The vote errs at most twice as often as the Gibbs classifier",
    at=AT,
    readings=[CLASS_READING, SIGN_READING, WITH_SIGN],
    example=SPLIT,
)
def factor_two(proof: Script) -> None:
    """Where the vote is wrong, at least half of the weight is on classifiers that are wrong."""
    wrong = indicator(Ne(g(theta, x), y))
    with proof.fix(z):
        proof.have(defined(vote))
    with proof.almost_surely(*example):
        proof.have(Eq(E(wrong, posterior), (1 - y * vote) / 2))
        proof.have(E(wrong, posterior) >= 0)
        proof.have(indicator(Ne(sgn(vote), y)) / 2 <= E(wrong, posterior))
    proof.have(vote_risk / 2 <= E(wrong, example, posterior))
    proof.conclude(tonelli(g=Lambda((theta, z), wrong), P=Q, D=D))


without_sign = book.claim(
    "gibbs-factor-two-as-printed",
    P(Ne(vote, y), example) / 2 <= gibbs_risk,
    given=BINARY,
    title="The factor 2, with the transcribed risk",
    readings=[CLASS_READING],
    intuition="Without the sign, a vote counts as a mistake unless it is unanimous.",
    counterexample=SPLIT,
)
book.finding(
    "vote-without-sign",
    without_sign,
    severity="slip",
    at="PAC-bayes bounds",
    title="The risk of the average classifier lacks its sign",
    why="As transcribed, the label is compared with the average vote itself, a number between −1 and 1. A "
    "correct vote of two to one then counts as a mistake, and the factor 2 fails. The classifier is defined "
    "with the sign one line above.",
    transcription="An evident typing slip, on the slide or in the transcription.",
    concerns=factor_two,
    repair=factor_two,
)

# N classifiers drawn from Q vote. Their vote is taken to fail unless its margin is over gamma/2.
voters = symbols("theta", Sequences(Parameters))
drawn, fails = (voters, sample(Q, N)), Sum(y * g(voters[j], x), (j, 1, N)) / N <= margin_size / 2
fails_at_i = Sum(y_i * g(voters[j], x_i), (j, 1, N)) / N <= margin_size / 2
eta = exp(-N * margin_size**2 / 8)


@book.lemma(
    "few-voters",
    ((y * vote <= 0) >> (P(fails, drawn) >= 1 - eta))
    & ((y * vote > margin_size) >> (P(fails, drawn) <= eta)),
    given=[binary_class, is_sign(y), N >= 1, margin_size > 0],
    title="A few voters stand in for all of them",
    example={**SPLIT, z: pair(0, 1)},
)
def few_voters(proof: Script) -> None:
    """By Hoeffding's inequality, their margin is seldom more than γ/2 from that of the whole vote."""
    ballot = y * g(theta, x)
    deviation = Sum(y * g(voters[j], x), (j, 1, N)) / N - E(ballot, posterior)
    poll = {"f": Lambda(theta, ballot), "D": Q, "n": N, "a": -1, "b": 1, "epsilon": margin_size / 2}
    proof.have(defined(vote))
    proof.have(Eq(E(ballot, posterior), y * vote))
    with proof.assume(y * vote <= 0):
        proof.have(P(fails, drawn) >= 1 - P(deviation >= margin_size / 2, drawn))
    with proof.assume(y * vote > margin_size):
        proof.have(P(fails, drawn) <= P(deviation <= -margin_size / 2, drawn))
    proof.conclude([hoeffding_lower(**poll), hoeffding_upper(**poll)])


def complexity(K: Any) -> Any:
    return sqrt((margin_size**-2 * K * log(n) + log(n) + log(1 / delta)) / n)


CONSTANT = Rational(41, 10)
enough = 4 * log(n) / margin_size**2
SIZES = [n >= 2, delta > 0, delta <= 1, margin_size > 0]


@book.lemma(
    "enough-voters",
    (N >= 1) & (eta <= 1 / sqrt(n)),
    given=[n >= 2, margin_size > 0, N >= enough],
    title="How many voters are enough",
)
def enough_voters(proof: Script) -> None:
    """With 4 ln n / γ² of them, Hoeffding's bound is 1/√n."""
    proof.have(enough > 0)
    proof.have(N * margin_size**2 / 8 >= log(n) / 2)
    proof.have(Eq(exp(-log(n) / 2), 1 / sqrt(n)))
    proof.have(eta <= exp(-log(n) / 2))


@book.lemma(
    "average-constant",
    2 / sqrt(n) + sqrt((N * K + log((n + 1) / delta)) / (2 * n)) <= CONSTANT * complexity(K),
    given=[*SIZES, margin_size < 1, K >= 0, between(N, 1, enough + 1)],
    title="The constant 4.1",
)
def average_constant(proof: Script) -> None:
    """Each term is at most a multiple of the slide's square root, because ln n is at least ln 2."""
    inside, first_term = margin_size**-2 * K * log(n) + log(n) + log(1 / delta), Rational(241, 100)
    proof.have(log(n) >= Rational(69, 100))
    proof.have((log(1 / delta) >= 0) & (margin_size**-2 * K * log(n) >= 0))
    proof.have(2 / sqrt(n) <= first_term * complexity(K))
    proof.have(N <= Rational(11, 2) * log(n) / margin_size**2)
    proof.have(N * K <= Rational(11, 2) * margin_size ** (-2) * K * log(n))
    proof.have(between(log((n + 1) / delta), 0, 2 * log(n) + log(1 / delta)))
    proof.have(between(N * K + log((n + 1) / delta), 0, Rational(11, 2) * inside))
    proof.have(sqrt((N * K + log((n + 1) / delta)) / (2 * n)) <= (CONSTANT - first_term) * complexity(K))


small_margin = y * vote <= margin_size
vote_i = E(g(theta, x_i), posterior)
margin_error = define(
    r"\Pr_S\left(y\,\mathbb{E}_Q\,g(x) \le \gamma\right)",
    Sum(indicator(y_i * vote_i <= margin_size), (i, 1, n)) / n,
)
bound = ForAll(Q, vote_risk <= margin_error + CONSTANT * complexity(divergence), where=defined(divergence))


@book.theorem(
    "average-classifier",
    P(bound, training_set) >= 1 - delta,
    given=[*BINARY, *SIZES],
    title="The margin bound for the average classifier",
    number="Theorem (Average)",
    at="PAC-Bayesian bound on Average Classifier",
    readings=[
        *READINGS,
        SIGN_READING,
        WITH_SIGN,
        "O(·) is read as one constant for all n ≥ 2. Here it is 4.1.",
    ],
    example={**SPLIT, n: 2},
)
def average_classifier(proof: Script) -> None:
    """A vote with a large margin can be imitated by a few voters drawn from it. The Gibbs bound applies to
    such juries, at a divergence that grows with their size."""
    juries, size = sample(Q, N), ceiling(enough)
    with proof.fix(Q, z):
        proof.have(defined(vote))
    with proof.fix(Q, given=[defined(divergence)]):
        proof.have((log(n) >= 0) & (log(1 / delta) >= 0))
        proof.have(complexity(divergence) >= 0)
    with proof.assume(margin_size >= 1):
        with proof.almost_surely(*training_set), proof.fix(Q, given=[defined(divergence)]):
            with proof.fix(i, given=[between(i, 1, n)]):
                proof.have(is_sign(y_i))
                proof.have(between(vote_i, -1, 1))
                proof.have(y_i * vote_i <= margin_size)
            proof.have(Sum(indicator(y_i * vote_i <= margin_size), (i, 1, n)) >= n)
            proof.have(vote_risk <= 1)
            proof.have(vote_risk <= margin_error + CONSTANT * complexity(divergence))
        proof.have(P(bound, training_set) >= 1)
    with proof.assume(margin_size < 1):
        proof.obtain(N, between(N, enough, enough + 1), by=exhibit(size))
        proof.use(enough_voters)
        jury = {"A": Lambda((voters, z), fails), "D": D}
        jury_prior = symbols("R", Laws(Sequences(Parameters)))
        proof.obtain(jury_prior, Eq(jury_prior, sample(prior, N)), by=exhibit(sample(prior, N)))
        on_jury = (voters, symbols("Q", Laws(Sequences(Parameters))))
        seen, true_rate = (
            E(Sum(indicator(fails_at_i), (i, 1, n)) / n, on_jury),
            E(P(fails, example), on_jury),
        )
        price = KL(on_jury[1], jury_prior) + log((n + 1) / delta)
        with proof.on_event(pac_bayes_root(**jury, P=jury_prior)), proof.fix(Q, given=[defined(divergence)]):
            chain_rule = toolbox.product_divergence(Q=Q, P=prior, n=N)
            proof.have(Eq(KL(juries, jury_prior), N * divergence), by=chain_rule)
            radius = sqrt((N * divergence + log((n + 1) / delta)) / (2 * n))
            proof.have((true_rate <= seen + sqrt(price / (2 * n))).subs(on_jury[1], juries))
            with proof.fix(z, given=[is_sign(y)]):
                proof.use(few_voters)
            proof.use(smoothed_frequency(A=jury["A"], Q=juries, C=Lambda(z, small_margin), eta=eta))
            proof.use(average_constant(K=divergence))
            proof.have(Eq(sqrt(price / (2 * n)).subs(on_jury[1], juries), radius))
            proof.have(
                vote_risk <= margin_error + CONSTANT * complexity(divergence),
                by=smoothed_risk(**jury, Q=juries, B=Lambda(z, Ne(sgn(vote), y)), eta=eta),
            )
        proof.have(P(bound, training_set) >= 1 - delta)


book.covers(
    AT,
    factor_two,
    note="Not checked: the outline by which the Gibbs bound yields the other two. They are proved apart.",
)
average_classifier.first_useful(
    CONSTANT * complexity(K),
    n,
    {delta: Rational(1, 20), K: 5, margin_size: Rational(1, 2)},
    note="the O(·) term, for a posterior at divergence K",
)
