"""Tempting false proofs, written against the public API. Each is refused, and the message says why."""

import pytest

import proofbook as pb
from proofbook import (
    KL,
    E,
    Eq,
    Exists,
    ForAll,
    Lambda,
    P,
    Sum,
    Sup,
    Var,
    almost_surely,
    between,
    defined,
    exp,
    fact,
    log,
    sqrt,
    toolbox,
)
from proofbook.settings import Settings
from proofbook.workbook.checking import results as checking
from proofbook.workbook.checking.in_process import check_result

X, Y = pb.random("X Y")
c, t, u, x, y, delta = pb.symbols("c t u x y delta")
i, j, n = pb.integers("i j n")
A, W = pb.Space("A"), pb.Space("W")
z, D, S = pb.symbols("z", A), pb.symbols("D", pb.Laws(A)), pb.symbols("S", pb.Sequences(A))
w, (Q, prior) = pb.symbols("w", W), pb.symbols("Q P", pb.Laws(W))
f, g, h = pb.function("f", A, pb.Reals), pb.function("g", W, A, pb.Reals), pb.function("h", W, pb.Reals)
phi = pb.function("phi", pb.Reals, pb.Reals)
v, M = pb.symbols("v", pb.Vectors("d")), pb.symbols("M", pb.SymmetricMatrices("d"))
one, draws, posterior = (z, D), (S, pb.sample(D, n)), (w, Q)
mean = E(f(z), one)
deviation = Sum(f(S[i]), (i, 1, n)) / n - mean
in_unit = almost_surely(between(f(z), 0, 1), one)


def claim(statement, *given, by=None, proof=None, **details):
    item = pb.Workbook("tempting").claim("it", statement, given, by=by, **details)
    return item(proof) if proof else item


def for_all_posteriors(bound):
    return P(ForAll(Q, bound, where=defined(KL(Q, prior), E(g(w, z), posterior))), one) >= 1 - delta


def generalises_a_given(proof):
    with proof.fix(x):
        proof.have(x > 0)


def names_a_known_variable(proof):
    proof.obtain(x, x > 0)


def takes_the_sample_for_typical(proof):
    with proof.almost_surely(*one):
        proof.have(f(z) > 0)


def lets_the_witness_depend(proof):
    with proof.fix(x):
        proof.obtain(y, y > x, by=pb.exhibit(x + 1))
    proof.conclude(pb.exhibit(y))


def uses_a_refuted_line(proof):
    proof.have(E(X) >= 0, counterexample={X: -1})


def turns_a_chain_round(proof):
    proof.start(E(X))
    proof.le(E(X) + 1)
    proof.ge(E(X) - 1)


chosen_prior = pb.function("K", A, pb.Laws(W))(z)
rate = pb.function("r", pb.Laws(W), pb.Reals)(Q)
twice_projected = Sup(pb.Inf(pb.sin(g(w, z) + phi(u) * h(w)), u), w)
hoeffding = {"f": f, "a": 0, "b": 1, "D": D, "n": n}

# The claim, and what its message must say.
CASES = {
    "a product of means without independence": (
        lambda: claim(Eq(E(X * Y), E(X) * E(Y)), defined(E(X), E(Y), E(X * Y)), by=toolbox.product_rule),
        "product-rule needs X is independent of Y",
    ),
    "one draw as independent of itself": (
        lambda: claim(
            Eq(E(f(S[i]) * f(S[j]), draws), mean**2),
            *(between(i, 1, n), between(j, 1, n), in_unit),
            by=fact("sample_pair")(g=f),
        ),
        "sample_pair needs i != j",
    ),
    "a draw beyond the sample": (
        lambda: claim(Eq(E(f(S[n + 1]), draws), mean), n >= 1, in_unit, by=fact("sample_marginal")(i=n + 1)),
        "needs n + 1 <= n",
    ),
    "Markov on a signed variable": (
        lambda: claim(P(X >= c) <= E(X) / c, c > 0, defined(E(X)), by=toolbox.markov),
        "markov needs almost surely: X >= 0",
    ),
    "Markov at a negative level": (
        lambda: claim(P(X >= c) <= E(X) / c, X >= 0, c < 0, defined(E(X)), by=toolbox.markov),
        "markov needs c > 0",
    ),
    "Chebyshev without a variance": (
        lambda: claim(P(abs(X - E(X)) >= 1) <= Var(X), defined(E(X)), by=toolbox.chebyshev(c=1)),
        "chebyshev needs defined(Var[X])",
    ),
    "Chernoff at a negative rate": (
        lambda: claim(P(X >= c) <= exp(c) * E(exp(-X)), between(X, 0, 1), by=toolbox.chernoff(t=-1)),
        "chernoff needs -1 >= 0",
    ),
    "Jensen reversed": (
        lambda: claim(E(X**2) <= E(X) ** 2, between(X, 0, 1), by=toolbox.jensen_square(X=X)),
        "jensen-square gives E[X]^2 <= E[X^2]",
    ),
    "Jensen for a concave function": (
        lambda: claim(
            -(E(X) ** 2) <= E(-(X**2)), between(X, 0, 1), by=toolbox.jensen(X=X, f=Lambda(x, -(x**2)))
        ),
        "jensen needs for all x: for all u: for all y: x < u and u < y",
    ),
    "the log of a variable that may be 0": (
        lambda: claim(E(log(X)) <= log(E(X)), between(X, 0, 1), by=toolbox.jensen_log),
        "jensen-log needs almost surely: X > 0",
    ),
    "Hoeffding for an unbounded variable": (
        lambda: claim(
            P(deviation >= 1, draws) <= exp(-2 * n),
            *(n >= 1, defined(mean)),
            by=toolbox.hoeffding_upper(**hoeffding, epsilon=1),
        ),
        "needs for almost all z ~ D: 0 <= f(z) and f(z) <= 1",
    ),
    "a t that depends on the sample": (
        lambda: claim(
            P(f(z) >= 1, one) <= E(exp(-abs(f(z))) * exp(abs(f(z)) * f(z)), one) / 2,
            in_unit,
            by=toolbox.chernoff(X=f(z), c=1, t=abs(f(z))).under(*one),
        ),
        "needs one t for all z, but abs(f(z)) depends on z",
    ),
    "a prior that depends on the sample": (
        lambda: claim(
            P(
                ForAll(
                    Q,
                    E(g(w, z), posterior) <= KL(Q, chosen_prior) + log(1 / delta),
                    where=defined(KL(Q, chosen_prior), E(g(w, z), posterior)),
                ),
                one,
            )
            >= 1 - delta,
            *(ForAll(w, E(exp(g(w, z)), one) <= 1), delta > 0),
            by=toolbox.pac_bayes_kl(P=chosen_prior, g=g, D=D, b=1),
        ),
        "needs one P for all z, but K(z) depends on z",
    ),
    "a t that depends on Q": (
        lambda: claim(
            for_all_posteriors(rate * E(g(w, z), posterior) - rate**2 <= KL(Q, prior) + log(1 / delta)),
            *(ForAll((t, w), E(exp(t * g(w, z) - t**2), one) <= 1), delta > 0),
            by=toolbox.pac_bayes_kl(g=Lambda((w, z), rate * g(w, z) - rate**2), P=prior, D=D, b=1),
        ),
        "needs one g for all Q, but w -> z -> r(Q)*g(w, z) - r(Q)^2 depends on Q",
    ),
    "an event for each hypothesis as one for all": (
        lambda: claim(
            P(ForAll(w, g(w, z) <= 1), one) >= 1 - delta, ForAll(w, P(g(w, z) <= 1, one) >= 1 - delta)
        ),
        "open subgoal: indicator(for all W w: 1 >= g(w, z)) + delta >= 1",
    ),
    "uncountably many almost sure statements": (
        lambda: claim(
            almost_surely(ForAll(w, g(w, z) > 0), one),
            ForAll(w, almost_surely(g(w, z) > 0, one)),
            by=fact("almost_all")(D=D, p=Lambda((w, z), g(w, z) > 0)),
        ),
        "cannot stand for p, which is function(integer,",
    ),
    "almost surely as everywhere": (lambda: claim(f(z) >= 0, in_unit), "open subgoal: f(z) >= 0"),
    "almost surely under another law": (
        lambda: claim(
            almost_surely(h(w) > 0, posterior),
            almost_surely(h(w) > 0, (w, prior)),
            by=fact("density_almost")(Q=Q, D=prior, p=Lambda(w, h(w) > 0)),
        ),
        "needs has_density(Q, P)",
    ),
    "cancelling an infinite divergence": (
        lambda: claim(Eq(KL(Q, prior) - KL(Q, prior), 0), pb.has_density(Q, prior)),
        "open subgoal: E[log(density(Q, P, w)); w ~ Q] exists",
    ),
    "a divergence without a density": (
        lambda: claim(KL(Q, prior) >= 0, by=toolbox.kl_nonnegative),
        "needs has_density(Q, P)",
    ),
    "cancelling an infinite supremum": (
        lambda: claim(Eq(Sup(h(w), w) - Sup(h(w), w), 0)),
        "open subgoal: sup(h(w) over w) exists",
    ),
    "a supremum over an empty set": (
        lambda: claim(Sup(pb.sin(h(w)), w, h(w) > 0) <= 1),
        "open subgoal: for some W w: h(w) > 0",
    ),
    "a supremum that may not be measurable": (
        lambda: claim(E(twice_projected, one) <= 1),
        "its function is not known to be measurable",
    ),
    "a fact at a function that may not be measurable": (
        lambda: claim(
            E(abs(twice_projected), one) >= 0,
            by=fact("mean_nonnegative")(D=D, f=Lambda(z, abs(twice_projected))),
        ),
        "a function is not known to be measurable",
    ),
    "linearity without integrability": (
        lambda: claim(Eq(E(X + Y), E(X) + E(Y)), defined(E(X + Y))),
        "open subgoal: E[X] exists",
    ),
    "exchanging means that do not converge absolutely": (
        lambda: claim(
            Eq(E(g(w, z), one, posterior), E(g(w, z), posterior, one)),
            defined(E(g(w, z), one, posterior), E(g(w, z), posterior, one)),
            by=fact("fubini")(h=g, D=Q, R=D),
        ),
        "fubini needs E[E[abs(g(x, y)); y ~ D]; x ~ Q] exists",
    ),
    "inverting a semidefinite matrix": (
        lambda: claim(Eq(M @ pb.inverse(M) @ v, v), ForAll(v, v @ M @ v >= 0), by=fact("inverse")(M=M)),
        "needs invertible(M)",
    ),
    "a real number for an integer": (
        lambda: claim(E(X) <= x, by=fact("sum_empty")(a=x)),
        "x is real, and cannot stand for a, which is integer",
    ),
    "dividing by a variance that may be 0": (
        lambda: claim(Eq(Var(X) / Var(X), 1), between(X, 0, 1)),
        "open subgoal: Var[X] != 0",
    ),
    "the root of a mean that may be negative": (
        lambda: claim(sqrt(E(X)) >= 0, defined(E(X))),
        "open subgoal: X >= 0",
    ),
    "generalising a given": (
        lambda: claim(ForAll(x, x > 0), x > 0, defined(mean), proof=generalises_a_given),
        "x is not a new variable",
    ),
    "obtaining a variable that is in use": (
        lambda: claim(x > 0, defined(mean), proof=names_a_known_variable),
        "obtain() needs a new variable",
    ),
    "taking a given point for a typical one": (
        lambda: claim(almost_surely(f(z) > 0, one), f(z) > 0, proof=takes_the_sample_for_typical),
        "z is not a new variable",
    ),
    "exchanging two quantifiers": (
        lambda: claim(Exists(y, ForAll(x, y > x)), defined(mean), proof=lets_the_witness_depend),
        "y was obtained in a block, and is not known outside it",
    ),
    "using a refuted line": (
        lambda: claim(E(X) >= 0, defined(E(X)), proof=uses_a_refuted_line),
        "open subgoal: X >= 0",
    ),
    "a chain that turns round": (
        lambda: claim(E(X) <= E(X) - 1, defined(E(X)), proof=turns_a_chain_round),
        "open subgoal: E[X] <= E[X] - 1",
    ),
    "induction without a base": (
        lambda: claim(n + mean < n + mean, n >= 0, defined(mean), by=pb.induction(n, 0)),
        "open subgoal: 0 + E[f(z); z ~ D] < 0 + E[f(z); z ~ D]",
    ),
    "induction below its start": (
        lambda: claim(n + mean >= mean, defined(mean), by=pb.induction(n, 0)),
        "the induction needs n >= 0",
    ),
    "givens that cannot hold": (
        lambda: claim(E(X) > 5, X >= 0, E(X) < 0),
        "no example is confirmed to meet the givens",
    ),
    "a counterexample outside the givens": (
        lambda: claim(E(X) >= 0, X >= 0, defined(E(X)), counterexample={X: -1}),
        "the values do not meet the given almost surely: X >= 0",
    ),
    "a counterexample whose weights are no law": (
        lambda: claim(P(f(z) > 0, one) <= 1, counterexample={D: pb.finite({1: 2}), f: Lambda(x, x)}),
        "the value {1: 2} of D is not defined",
    ),
}


@pytest.fixture
def checked(monkeypatch):
    """A counterexample would replace the objection to the proof, so none is looked for."""
    for part in ("_decide", "_fall_back", "_try_out"):
        monkeypatch.setattr(checking._ItemCheck, part, lambda *_: None)
    return lambda item: check_result(item, Settings(timeout=3))


@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_and_the_message_names_the_condition(checked, name):
    declare, message = CASES[name]
    entry = checked(declare())
    assert entry["verdict"] == "undecided"
    assert message in " ".join(part.get("reason", "") for part in (entry, *entry["steps"]))


@pytest.fixture
def book():
    return pb.Workbook("leaning")


def test_a_circular_proof(checked, book):
    first, second = (book.lemma(name, E(X) >= 0, [defined(E(X))]) for name in ("first", "second"))
    first(lambda proof: proof.use(second))
    second(lambda proof: proof.use(first))
    entry = checked(first)
    assert entry["verdict"] == entry["steps"][0]["verdict"] == "undecided"
    assert "circular: leaning/first -> leaning/second -> leaning/first" in entry["reason"]


@pytest.mark.parametrize("kind", ["lemma", "assumption"])
def test_leaning_on_what_is_refuted(checked, book, kind):
    false = getattr(book, kind)("false", E(X) >= 0, [defined(E(X))], counterexample={X: -1})
    entry = checked(book.theorem("result", E(X) > -1, [defined(E(X))], by=false(X=X)))
    assert checked(false)["verdict"] == "refuted"
    assert (entry["verdict"], entry["reason"]) == ("undecided", "it rests on leaning/false, which is refuted")


def test_leaning_on_what_is_open(checked, book):
    unproved = book.lemma("unproved", E(X) >= 0, [defined(E(X))])
    entry = checked(book.theorem("result", E(X) > -1, [defined(E(X))], by=unproved(X=X)))
    assert entry["verdict"] == "undecided" and "rests on leaning/unproved" in entry["reason"]


def test_leaning_on_an_assumption_is_at_best_cited(checked, book):
    assumed = book.assumption("assumed", E(X) <= 1, [between(X, 0, 1)])
    assert (
        checked(book.theorem("result", E(X) < 2, [between(X, 0, 1)], by=assumed(X=X)))["verdict"] == "cited"
    )


def test_a_mixture_is_not_undefined_merely_because_its_measurability_is_not_evident(checked):
    constant = Sup(pb.Inf(0 * f(z) * u * t, u), t)
    entry = checked(claim(pb.Not(defined(pb.law_of(constant, one)))))
    assert entry["verdict"] == "undecided"
