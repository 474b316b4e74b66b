"""The two PAC-Bayes arguments, for any function g of a hypothesis w and a sample S.

The prior is fixed before the sample, and the event on which all posteriors obey the bound mentions none of
them.
"""

from proofbook import (
    KL,
    E,
    Eq,
    ForAll,
    Lambda,
    Laws,
    P,
    Reals,
    Script,
    Sequences,
    Space,
    Sum,
    almost_surely,
    chi_squared,
    defined,
    exp,
    fact,
    function,
    integers,
    log,
    sample,
    sqrt,
    symbols,
)
from proofbook.toolbox.base import book
from proofbook.toolbox.divergences import chi_squared_change, chi_squared_nonnegative, donsker_varadhan
from proofbook.toolbox.samples import sample_generating_function
from proofbook.toolbox.tails import markov_confidence

W, A = Space("W"), Space("A")
w, S = symbols("w", W), symbols("S", A)
Q, prior = symbols("Q P", Laws(W))
D = symbols("D", Laws(A))
g = function("g", W, A, Reals)
b, delta = symbols("b delta")
hypothesis, data = (w, prior), (S, D)
constant = {g: Lambda((w, S), 0), b: 1, delta: 1}


@book.lemma(
    "tonelli",
    almost_surely(defined(E(g(w, S), hypothesis)), data)
    & Eq(E(g(w, S), data, hypothesis), E(g(w, S), hypothesis, data)),
    given=[almost_surely(g(w, S) >= 0, hypothesis, data), defined(E(g(w, S), hypothesis, data))],
    title="Exchanging two means of a non-negative function",
    example=constant,
)
def tonelli(proof: Script) -> None:
    """For a non-negative function, one finite iterated mean is all that Fubini's theorem asks."""
    with proof.almost_surely(*hypothesis):
        proof.have(Eq(E(abs(g(w, S)), data), E(g(w, S), data)))
    proof.have(Eq(E(abs(g(w, S)), hypothesis, data), E(g(w, S), hypothesis, data)))
    proof.conclude(fact("fubini")(D=prior, R=D, h=g))


@book.lemma(
    "markov-over-prior",
    P(E(g(w, S), hypothesis) <= b / delta, data) >= 1 - delta,
    given=[
        almost_surely(g(w, S) >= 0, hypothesis, data),
        E(g(w, S), hypothesis, data) <= b,
        delta > 0,
    ],
    title="Markov's inequality for a mean under the prior",
    example=constant,
)
def markov_over_prior(proof: Script) -> None:
    """Exchange the two means, so that the bound for each single hypothesis applies."""
    proof.use(tonelli)
    proof.have(
        almost_surely(g(w, S) >= 0, data, hypothesis),
        by=fact("almost_exchange")(D=prior, R=D, q=Lambda((w, S), g(w, S) >= 0)),
    )
    proof.use(markov_confidence(X=E(g(w, S), hypothesis)).under(*data))


posterior_mean = E(g(w, S), (w, Q))
kl_bound = ForAll(
    Q, posterior_mean <= KL(Q, prior) + log(b / delta), where=defined(KL(Q, prior), posterior_mean)
)


@book.lemma(
    "pac-bayes-kl",
    P(kl_bound, data) >= 1 - delta,
    given=[almost_surely(E(exp(g(w, S)), data) <= b, hypothesis), b > 0, delta > 0],
    title="The PAC-Bayes bound with the Kullback-Leibler divergence",
    example=constant,
)
def pac_bayes_kl(proof: Script) -> None:
    """One use of Markov's inequality under the prior serves every posterior, by Donsker and Varadhan's
    inequality."""
    moment = E(exp(g(w, S)), hypothesis)
    with proof.almost_surely(*hypothesis):
        proof.have(E(exp(g(w, S)), data) > 0)
    proof.have(E(exp(g(w, S)), hypothesis, data) <= b)
    proof.use(markov_over_prior(g=Lambda((w, S), exp(g(w, S)))))
    with proof.almost_surely(*data), proof.assume(moment <= b / delta):
        with proof.fix(Q, given=[defined(KL(Q, prior), posterior_mean)]):
            proof.start(posterior_mean)
            proof.le(KL(Q, prior) + log(moment), by=donsker_varadhan(f=Lambda(w, g(w, S))))
            proof.le(KL(Q, prior) + log(b / delta))
    proof.have(P(kl_bound, data) >= P(moment <= b / delta, data))


chi2 = chi_squared(Q, prior)
chi_bound = ForAll(Q, abs(posterior_mean) <= sqrt(b / delta * (chi2 + 1)), where=defined(chi2))


@book.lemma(
    "pac-bayes-chi-squared",
    P(chi_bound, data) >= 1 - delta,
    given=[E(g(w, S) ** 2, hypothesis, data) <= b, delta > 0],
    title="The PAC-Bayes bound with the chi-squared divergence",
    example=constant,
)
def pac_bayes_chi_squared(proof: Script) -> None:
    """The same argument for a second moment, with the Cauchy-Schwarz inequality to change the measure."""
    moment = E(g(w, S) ** 2, hypothesis)
    with proof.almost_surely(*hypothesis):
        proof.have(E(g(w, S) ** 2, data) >= 0)
    proof.have(E(g(w, S) ** 2, hypothesis, data) >= 0)
    proof.use(markov_over_prior(g=Lambda((w, S), g(w, S) ** 2)))
    with proof.almost_surely(*data), proof.fix(Q, given=[defined(chi2)]):
        proof.show(chi2 >= 0, by=chi_squared_nonnegative)
        proof.show(
            abs(posterior_mean) <= sqrt(moment * (chi2 + 1)), by=chi_squared_change(f=Lambda(w, g(w, S)))
        )
    proof.have(P(chi_bound, data) >= P(moment <= b / delta, data))


z, draws = symbols("z", A), symbols("S", Sequences(A))
m, i = integers("m i")
c, t = symbols("c t")
average = E(Sum(g(w, draws[i]), (i, 1, m)) / m, (w, Q))
average_bound = ForAll(
    Q, average <= (KL(Q, prior) + m * c + log(1 / delta)) / (m * t), where=defined(KL(Q, prior), average)
)


@book.lemma(
    "pac-bayes-average",
    P(average_bound, (draws, sample(D, m))) >= 1 - delta,
    given=[almost_surely(E(exp(t * g(w, z)), (z, D)) <= exp(c), hypothesis), m >= 1, t > 0, delta > 0],
    title="The PAC-Bayes bound for an average over a sample",
    example={g: Lambda((w, S), 0)},
)
def pac_bayes_average(proof: Script) -> None:
    """A bound on the generating function of one draw gives one for the whole sample, by independence."""
    total, whole = t * Sum(g(w, draws[i]), (i, 1, m)), (draws, sample(D, m))
    with proof.almost_surely(*hypothesis):
        proof.use(sample_generating_function(f=Lambda(z, g(w, z)), n=m))
    event = proof.use(pac_bayes_kl(g=Lambda((w, draws), total), D=sample(D, m), b=exp(m * c)))
    proof.have(Eq(log(exp(m * c) / delta), m * c + log(1 / delta)))
    with proof.fix(draws, Q, given=[defined(average)]):
        proof.have(Eq(E(total, (w, Q)), m * t * average))
    proof.have(P(average_bound, whole) >= event.lhs)
