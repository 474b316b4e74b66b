"""Theorem 9: the bound of Theorem 6 can be estimated from a sample. Its dependence on the dimension, and a sharper form."""

from proofbook import (
    E,
    Eq,
    ForAll,
    Instance,
    Lambda,
    Max,
    P,
    Rational,
    Script,
    Vectors,
    abbreviate,
    between,
    define,
    defined,
    dim,
    dominated_by,
    fact,
    false,
    inverse,
    outer,
    specialise,
    sqrt,
    symbols,
    trace,
)
from proofbook.toolbox import chi_squared_nonnegative, jensen_square, pac_bayes_chi_squared

from .chi_squared import (
    EXAMPLE,
    READINGS,
    SETTING,
    K,
    chi2,
    fourth_moment,
    hypothesis,
    lemma_7,
    lemma_7_inside,
    lemma_8,
    lemma_8_inside,
    mean_error_variance,
    one,
    second_moment_error_variance,
)
from .estimates import (
    COVARIANCE,
    ESTIMATED,
    SAMPLED,
    F_hat,
    Sigma_hat,
    a,
    a_hat,
    alpha,
    b_hat,
    data,
    delta,
    eq_26,
    error_1,
    error_2,
    estimated_share,
    linear_error,
    m,
    mean_error_1,
    mean_error_2,
    mu_hat,
    posterior,
    second_moment_is_definite,
    share_at_most_one,
    share_hat,
    true_share,
    zs,
)
from .notation import DATA, F_Q, Q, S, Z, book, on_H, prior, w, z
from .preliminaries import margin_moments

gap = abs(1 / (1 + F_hat) - 1 / (1 + F_Q))
eps = define(r"\varepsilon", sqrt(2 * Max(1, K - 1) / (m * delta) * (chi2 + 1)))
HAS_VALUE = "Posteriors are left out for which the estimate of F(Q) has no value, as happens if m = 1 and Q is a point."


@book.lemma(
    "chebyshev-gap",
    gap <= linear_error,
    given=ESTIMATED,
    title="The error in Theorem 6's bound",
    at="proof of Theorem 9",
    example=SAMPLED,
)
def chebyshev_gap(proof: Script) -> None:
    """By eq. (26) the bound is 1 less the share, so their errors are the same."""
    proof.use(true_share)
    proof.use(estimated_share)
    proof.use(eq_26)
    proof.use(eq_26(mu=mu_hat, Sigma=Sigma_hat))
    proof.have(Eq(1 / (1 + F_hat) - 1 / (1 + F_Q), alpha**2 - share_hat))


c, k, x, y = symbols("c k x y")
root_grows = book.lemma(
    "common-radius",
    sqrt(c / (m * (delta / 2)) * (x + 1)) <= sqrt(2 * Max(1, K - 1) / (m * delta) * (x + 1)),
    given=[between(c, 0, Max(1, K - 1)), x >= 0, m >= 1, delta > 0],
    title="One radius serves for both lemmas",
    at="before eq. (25)",
    intuition="Halving δ doubles what is under the root.",
)
both_small = ForAll(Q, (abs(mean_error_1) <= eps) & (abs(mean_error_2) <= eps), where=defined(chi2))


@book.claim(
    "eq-25",
    P(both_small, data) >= 1 - delta,
    given=[*SETTING, fourth_moment <= K],
    title="Both errors are small at once",
    at="eq. (25)",
    readings=[*READINGS, COVARIANCE, "In ε, the factor (χ² + 1) is put inside the root, as eq. (24) has it."],
    example=EXAMPLE,
)
def eq_25(proof: Script) -> None:
    """Give each of the two lemmas half of δ."""
    first_small = proof.use(lemma_7_inside(delta=delta / 2))
    radius_2 = sqrt((K - 1) / (m * (delta / 2)) * (chi2 + 1))
    proof.use(lemma_8_inside(delta=delta / 2))
    with proof.fix(Q, given=[defined(chi2)]):
        proof.use(chi_squared_nonnegative)
        proof.show(sqrt(1 / (m * (delta / 2)) * (chi2 + 1)) <= eps, by=root_grows(c=1, x=chi2))
        proof.show(radius_2 <= eps, by=root_grows(c=K - 1, x=chi2))
    second_small = P(ForAll(Q, abs(mean_error_2) <= radius_2, where=defined(chi2)), data)
    proof.have(P(both_small, data) >= first_small.lhs + second_small - 1, "the union bound")


def for_all_estimates(bound):
    return P(ForAll(Q, bound, where=defined(chi2, F_hat)), data) >= 1 - delta


leading = sqrt(18 * Max(1, K - 1) / (m * delta) * (chi2 + 1))


@book.theorem(
    "theorem-9",
    for_all_estimates(gap <= leading + 3 * eps**2),
    given=[*SETTING, fourth_moment <= K],
    title="Concentration of the Gibbs-Fisher bound",
    at="Theorem 9, eq. (24)",
    readings=[
        *READINGS,
        COVARIANCE,
        HAS_VALUE,
        "The O(1/m) term is written out as the proof has it, 3ε². Its constant depends on K, δ and Q.",
    ],
    example=EXAMPLE,
)
def theorem_9(proof: Script) -> None:
    """The bound on the risk is a smooth function of two projected moments, and Lemmas 7 and 8 estimate both. No remainder is in fact needed."""
    proof.use(eq_25)
    with proof.fix(zs, Q, given=[defined(chi2, F_hat)]):
        proof.show(gap <= linear_error, by=chebyshev_gap)
        proof.use(chi_squared_nonnegative)
        proof.show(Eq(leading, 3 * eps), by=abbreviate(chi2, Max(1, K - 1)))
    proof.have(theorem_9.statement.lhs >= P(both_small, data))


shrinks = book.lemma(
    "share-shrinks",
    x * y <= y,
    given=[x <= 1, y >= 0],
    title="A share of an error is at most that error",
    at="proof of Theorem 9",
    intuition="The estimated share is at most 1.",
)


def share_chains(proof: Script, example: dict, by=None) -> None:
    """The three chains that end the proof of Theorem 9. The proof of Theorem 14 ends with them too."""
    e = symbols("epsilon")
    share = a_hat**2 / b_hat
    near = [abs(a_hat - a) <= e, abs(b_hat - 1) <= e, a**2 <= 1, b_hat > 0, share <= 1]
    with proof.fix(a, a_hat, b_hat, e, given=near):
        proof.start(a_hat**2 - a**2)
        proof.eq(2 * a * (a_hat - a) + (a_hat - a) ** 2, at="first chain, line 1")
        proof.le(2 * e + e**2, at="line 2")
        proof.start(a**2 - a_hat**2)
        proof.eq(2 * a_hat * (a - a_hat) + (a - a_hat) ** 2, at="second chain, line 1")
        negative = {**example, a: Rational(-1, 2), a_hat: Rational(-1, 4), b_hat: 1, e: Rational(1, 4)}
        proof.le(
            2 * (a + e) * e + e**2,
            at="line 2",
            label="sign-of-alpha",
            counterexample=Instance(negative, by=by),
        )
        proof.le(2 * (1 + e) * e + e**2, at="line 3")
        proof.eq(2 * e + 3 * e**2, at="line 4")
        proof.have(abs(a_hat**2 - a**2) <= 2 * e + 3 * e**2)
        proof.start(abs(share - a**2))
        proof.le(abs(share - a_hat**2) + abs(a_hat**2 - a**2), at="last chain, line 1")
        proof.eq(share * abs(1 - b_hat) + abs(a_hat**2 - a**2), at="line 2")
        proof.have(share * abs(1 - b_hat) <= e, by=shrinks(x=share, y=abs(1 - b_hat)), aside=True)
        proof.le(e + 2 * e + 3 * e**2, at="line 3")
        proof.eq(3 * e + 3 * e**2, at="line 4")


@theorem_9.printed
def theorem_9_as_printed(proof: Script) -> None:
    proof.invoke(lemma_7, lemma_8, eq_25, eq_26, share_at_most_one)
    share_chains(proof, EXAMPLE)


n = dim("n")


@book.claim(
    "theorem-9-k-bound",
    K >= n**2,
    given=[*DATA, fourth_moment <= K],
    title="K is at least the square of the dimension",
    at="Theorem 9; abstract",
    example=EXAMPLE,
)
def k_bound(proof: Script) -> None:
    """The squared length of z in the metric of S has mean n, whatever the law. So the radius of Theorem 9 grows with n."""
    square = outer(z, z)
    proof.use(second_moment_is_definite)
    proof.have(defined(inverse(S)))
    u, v = symbols("u v", Vectors("n"))
    with proof.fix(u, v):
        proof.use(margin_moments(w=u + v))
        proof.use(margin_moments(w=u - v))
        proof.start(u @ S @ v)
        proof.eq((E(((u + v) @ z) ** 2, one) - E(((u - v) @ z) ** 2, one)) / 4, "polarisation")
        proof.eq(E((((u + v) @ z) ** 2 - ((u - v) @ z) ** 2) / 4, one))
        proof.eq(E(u @ square @ v, one))
    proof.have(defined(E(square, one)))
    with proof.fix(u, v):
        proof.have(
            Eq(u @ E(square, one) @ v, u @ S @ v), by=fact("matrix_mean")(D=Z, F=Lambda(z, square), u=u, v=v)
        )
    proof.have(Eq(E(square, one), S))
    proof.start(E(z @ inverse(S) @ z, one))
    proof.eq(
        trace(inverse(S) @ E(square, one)), by=fact("trace_mean")(D=Z, F=Lambda(z, square), M=inverse(S))
    )
    proof.eq(trace(inverse(S) @ S))
    proof.eq(n)
    proof.use(jensen_square(X=z @ inverse(S) @ z).under(*one))


weighted_square = book.lemma(
    "weighted-square",
    (2 * abs(x) + abs(y)) ** 2 <= (2 + k) * (2 * x**2 + y**2 / k),
    given=[k > 0],
    title="The square of a sum, with a free weight",
    intuition="The difference of the two sides is itself a square, over k.",
)


@book.lemma(
    "best-weight",
    x <= (2 + y) ** 2,
    given=[y >= 0, ForAll(k, x <= (2 + k) * (2 + y**2 / k), where=k > 0)],
    title="The best weight in Minkowski's inequality",
    example={x: 0, y: 0},
)
def best_weight(proof: Script) -> None:
    """It is k = y. If y is 0, any small enough k will do."""
    every = ForAll(k, x <= (2 + k) * (2 + y**2 / k), where=k > 0)
    with proof.assume(y > 0):
        proof.have(x <= (2 + y) ** 2, by=specialise(every, y))
    with proof.assume(Eq(y, 0), x > 4):
        proof.have(false, by=specialise(every, (x - 4) / 4))


kappa = define(r"\kappa", E((w @ z) ** 4, hypothesis, one))
sharp = (2 + sqrt(kappa - 1)) * sqrt((chi2 + 1) / (m * delta))
weighted = 2 * abs(error_1) + abs(error_2)


@book.lemma(
    "combined-error-variance",
    (kappa >= 1) & (E(weighted**2, hypothesis, data) <= (2 + sqrt(kappa - 1)) ** 2 / m),
    given=[*DATA, on_H(prior), m >= 1, defined(kappa)],
    title="The second moment of the two errors together",
    at="proof of Theorem 9",
    example=EXAMPLE,
)
def combined_error_variance(proof: Script) -> None:
    """This is Minkowski's inequality: the root mean square of a sum is at most the sum of those of its terms."""
    fourth = E((w @ z) ** 4, one)
    with proof.almost_surely(*hypothesis):
        proof.use(mean_error_variance)
        proof.use(second_moment_error_variance)
        proof.have(E(error_2**2, data) >= 0)
        proof.show(fourth >= 1)
        with proof.fix(k, given=[k > 0]) as each:
            with proof.fix(zs):
                proof.use(weighted_square(x=error_1, y=error_2))
            proof.have(
                defined(E(weighted**2, data)),
                by=dominated_by((2 + k) * (2 * error_1**2 + error_2**2 / k), zs),
            )
            proof.start(E(weighted**2, data))
            proof.le((2 + k) * (2 * E(error_1**2, data) + E(error_2**2, data) / k))
            proof.le((2 + k) * (2 + (fourth - 1) / k) / m)
        proof.show(between(E(weighted**2, data), 0, 3 * (1 + fourth) / m), by=specialise(each, 1))
        proof.show(each.statement)
    proof.have(kappa >= 1)
    proof.have(defined(E(weighted**2, hypothesis, data)), by=dominated_by(3 * (1 + fourth) / m, w))
    with proof.fix(k, given=[k > 0]):
        proof.start(m * E(weighted**2, hypothesis, data))
        proof.le((2 + k) * (2 + (kappa - 1) / k))
        proof.eq((2 + k) * (2 + sqrt(kappa - 1) ** 2 / k))
    proof.use(best_weight(x=m * E(weighted**2, hypothesis, data), y=sqrt(kappa - 1)))


@book.theorem(
    "theorem-9-sharp",
    for_all_estimates(gap <= sharp),
    given=[*SETTING, defined(kappa)],
    title="Theorem 9, with no remainder and no dimension",
    at="Theorem 9",
    readings=[*READINGS, COVARIANCE, HAS_VALUE],
    example=EXAMPLE,
)
def theorem_9_sharp(proof: Script) -> None:
    """Only the fourth moments of the margins matter, averaged over the prior. That is at most K, and at most 3 for any Gaussian. One use of Markov's inequality serves for both errors."""
    b = (2 + sqrt(kappa - 1)) ** 2 / m
    proof.use(combined_error_variance)
    event = proof.use(pac_bayes_chi_squared(g=Lambda((w, zs), weighted), D=data[1], b=b))
    with proof.fix(zs, Q, given=[defined(chi2, F_hat)]):
        proof.use(chi_squared_nonnegative)
        proof.show(Eq(sqrt(b / delta * (chi2 + 1)), sharp), by=abbreviate(chi2, sqrt(kappa - 1)))
        proof.start(gap)
        proof.le(linear_error, by=chebyshev_gap)
        proof.have(abs(mean_error_1) <= E(abs(error_1), posterior))
        proof.have(abs(mean_error_2) <= E(abs(error_2), posterior))
        proof.have(Eq(E(weighted, posterior), 2 * E(abs(error_1), posterior) + E(abs(error_2), posterior)))
        proof.show(gap <= E(weighted, posterior))
    proof.have(theorem_9_sharp.statement.lhs >= event.lhs)


book.covers("eq. (24)", theorem_9)
book.covers("eq. (25)", eq_25)
