"""PAC-Bayes bounds on the probability of an event A(w, z), such as that hypothesis w errs on example z."""

from proofbook import (
    KL,
    E,
    Eq,
    ForAll,
    Lambda,
    Laws,
    P,
    Script,
    Sequences,
    Space,
    Statements,
    Sum,
    abbreviate,
    almost_surely,
    between,
    defined,
    exp,
    fact,
    function,
    indicator,
    integers,
    log,
    sample,
    sqrt,
    symbols,
)
from proofbook.toolbox.base import book
from proofbook.toolbox.binary_kl import (
    binary_pinsker,
    count_is_whole,
    covered,
    kl,
    kl_is_convex,
    kl_moment,
    part_over_lines,
    parts,
)
from proofbook.toolbox.divergences import donsker_varadhan, finite_under_posterior
from proofbook.toolbox.pac_bayes import markov_over_prior, tonelli

W, Z = Space("W"), Space("A")
w, z, S = symbols("w", W), symbols("z", Z), symbols("S", Sequences(Z))
Q, prior = symbols("Q P", Laws(W))
D = symbols("D", Laws(Z))
A = function("A", W, Z, Statements)
n, i = integers("n i")
delta = symbols("delta")
draws, hypothesis, posterior = (S, sample(D, n)), (w, prior), (w, Q)

frequency, chance = Sum(indicator(A(w, S[i])), (i, 1, n)) / n, P(A(w, z), (z, D))
seen, true_rate = E(frequency, posterior), E(chance, posterior)
budget = KL(Q, prior) + log((n + 1) / delta)
kl_bound = ForAll(
    Q, defined(kl(seen, true_rate)) & (kl(seen, true_rate) <= budget / n), where=defined(KL(Q, prior))
)


@book.lemma(
    "rates-are-probabilities",
    between(frequency, 0, 1) & between(chance, 0, 1),
    given=[n >= 1],
    title="A frequency and a probability lie between 0 and 1",
)
def rates_are_probabilities(proof: Script) -> None:
    """Each is an average of indicators."""
    proof.use(count_is_whole(A=Lambda(z, A(w, z))))


@book.lemma(
    "pac-bayes-binary",
    P(kl_bound, draws) >= 1 - delta,
    given=[n >= 1, delta > 0],
    title="The PAC-Bayes bound with kl",
)
def pac_bayes_binary(proof: Script) -> None:
    """Markov's inequality bounds the exponential moment of kl under the prior. Changing the measure and
    the convexity of kl do the rest."""
    g = n * parts(frequency, chance)
    moment = E(exp(g), hypothesis)
    with proof.fix(w):
        proof.use(kl_moment(A=Lambda(z, A(w, z))))
        proof.show(almost_surely(covered(frequency, chance), draws))
        proof.show(between(E(exp(g), draws), 0, n + 1))
    proof.have(E(exp(g), hypothesis, draws) <= n + 1)
    proof.use(markov_over_prior(g=Lambda((w, S), exp(g)), D=draws[1], b=n + 1))
    proof.use(fact("almost_exchange")(D=prior, R=draws[1], q=Lambda((w, S), covered(frequency, chance))))
    with proof.almost_surely(*draws), proof.assume(moment <= (n + 1) / delta):
        with proof.almost_surely(*hypothesis):
            proof.use(rates_are_probabilities)
            proof.show(between(frequency, 0, 1) & between(chance, 0, 1))
            proof.show(
                g >= 0,
                by=[
                    part_over_lines(q=frequency, p=chance, a=1),
                    part_over_lines(q=1 - frequency, p=1 - chance, a=1),
                ],
            )
        with proof.fix(Q, given=[defined(KL(Q, prior))]):
            proof.use(finite_under_posterior(f=Lambda(w, g)))
            proof.have(Eq(E(g / n, posterior), E(g, posterior) / n))
            proof.have(Eq(E(g / n, posterior), E(parts(frequency, chance), posterior)))
            proof.use(kl_is_convex(X=frequency, Y=chance).under(*posterior))
            proof.use(donsker_varadhan(f=Lambda(w, g)))
            proof.have(log(moment) <= log((n + 1) / delta))
            proof.have(E(g, posterior) <= budget)
            proof.have(E(parts(frequency, chance), posterior) <= budget / n)
            proof.have(defined(kl(seen, true_rate)))
            proof.have(kl(seen, true_rate) <= budget / n, by=abbreviate(kl(seen, true_rate)))
    proof.have(P(kl_bound, draws) >= P(moment <= (n + 1) / delta, draws))


root_bound = ForAll(
    Q, (budget >= 0) & (true_rate <= seen + sqrt(budget / (2 * n))), where=defined(KL(Q, prior))
)


@book.lemma(
    "pac-bayes-root",
    P(root_bound, draws) >= 1 - delta,
    given=[n >= 1, delta > 0, delta <= 1],
    title="The PAC-Bayes bound with a square root",
)
def pac_bayes_root(proof: Script) -> None:
    """Pinsker's inequality turns the bound on kl into one on the difference."""
    proof.use(pac_bayes_binary)
    with proof.fix(S, Q, given=[defined(KL(Q, prior))]):
        with proof.fix(w):
            proof.use(rates_are_probabilities)
        proof.have(between(seen, 0, 1) & between(true_rate, 0, 1))
        with proof.assume(defined(kl(seen, true_rate)), kl(seen, true_rate) <= budget / n):
            proof.have(2 * (seen - true_rate) ** 2 <= budget / n, by=binary_pinsker(q=seen, p=true_rate))
            proof.have((budget >= 0) & (true_rate <= seen + sqrt(budget / (2 * n))), by=abbreviate(budget))
    proof.have(P(root_bound, draws) >= P(kl_bound, draws))


Wrong, Close = function("B C", Z, Statements)
eta = symbols("eta")
under_Q = P(A(w, z), posterior)


@book.lemma(
    "smoothed-risk",
    P(Wrong(z), (z, D)) <= true_rate + eta,
    given=[almost_surely(Wrong(z) >> (under_Q >= 1 - eta), (z, D)), eta >= 0],
    title="From a randomised classifier back to a fixed one",
    example={eta: 1},
)
def smoothed_risk(proof: Script) -> None:
    """If the randomised classifier nearly always fails where the fixed one does, its risk is nearly as
    large."""
    with proof.almost_surely(z, D):
        proof.have(under_Q >= 0)
        proof.have(indicator(Wrong(z)) <= under_Q + eta)
    proof.use(tonelli(g=Lambda((w, z), indicator(A(w, z))), P=Q))
    proof.have(P(Wrong(z), (z, D)) <= E(under_Q, (z, D)) + eta)


@book.lemma(
    "smoothed-frequency",
    seen <= Sum(indicator(Close(S[i])), (i, 1, n)) / n + eta,
    given=[ForAll(i, Close(S[i]) | (under_Q.subs(z, S[i]) <= eta), where=between(i, 1, n)), eta >= 0, n >= 1],
    title="The training error of a randomised classifier",
    example={eta: 1, n: 1},
)
def smoothed_frequency(proof: Script) -> None:
    """It seldom fails on an example that the fixed classifier gets right with room to spare."""
    with proof.fix(i, given=[between(i, 1, n)]):
        proof.have(under_Q.subs(z, S[i]) <= 1)
        proof.have(under_Q.subs(z, S[i]) <= indicator(Close(S[i])) + eta)
    proof.have(Sum(under_Q.subs(z, S[i]), (i, 1, n)) <= Sum(indicator(Close(S[i])) + eta, (i, 1, n)))
    proof.have(Eq(seen, Sum(under_Q.subs(z, S[i]), (i, 1, n)) / n))
