"""How Theorem 9 depends on the dimension, and a sharper form that does not."""

from proofbook import *
from proofbook import toolbox
from proofbook.toolbox import chi_squared_nonnegative, jensen_square, pac_bayes_chi_squared

from .chi_squared import (
    AT_FIVE_PERCENT,
    EXAMPLE,
    READINGS,
    SETTING,
    K,
    chi2,
    fourth_moment,
    hypothesis,
    mean_error_variance,
    one,
    second_moment_error_variance,
)
from .estimates import (
    COVARIANCE,
    F_hat,
    data,
    delta,
    error_1,
    error_2,
    m,
    mean_error_1,
    mean_error_2,
    posterior,
    zs,
)
from .notation import DATA, Q, S, Sigma, Z, book, has_moments, mu, on_H, prior, w, z
from .preliminaries import margin_moments
from .shares import (
    linear_error,
)
from .theorem_9 import HAS_VALUE, chebyshev_gap, for_all_estimates, gap, k, theorem_9, x, y

n = dim("n")


@book.claim(
    "theorem-9-k-bound",
    K >= n**2,
    given=[*DATA, fourth_moment <= K],
    title="K is at least the square of the dimension",
    example=EXAMPLE,
)
def k_bound(proof: Script) -> None:
    """The squared length of z in the metric of S has mean n, whatever the law. So the radius of Theorem 9
    grows with n."""
    proof.have(defined(inverse(S)))
    with proof.fix(w):
        proof.have(Eq(E((w @ z) ** 2, one), w @ S @ w), by=margin_moments)
    proof.start(E(z @ inverse(S) @ z, one))
    proof.eq(trace(inverse(S) @ S), by=toolbox.quadratic_form_mean(M=inverse(S), Sigma=S))
    proof.eq(n)
    proof.conclude(jensen_square(X=z @ inverse(S) @ z).under(*one))


within_k = has_moments(Z, mu, Sigma) & (fourth_moment <= K)
PLANE = {mu: vector(0, 0), Sigma: matrix([1, 0], [0, 1]), K: 3}


@Instance(PLANE)
def no_law_in_the_plane(proof: Script) -> None:
    law = symbols("Z", Laws(Vectors(2)))
    with proof.fix(law, given=[within_k.subs({Z: law, **PLANE})]):
        proof.have(false, by=k_bound(Z=law, mu=PLANE[mu], Sigma=PLANE[Sigma], K=PLANE[K]))


dimension_free = book.claim(
    "theorem-9-dimension-free",
    Exists(Z, within_k),
    given=[positive_definite(Sigma), K >= 1],
    title="A constant K that serves on the line serves in every dimension",
    readings=[
        "The paper does not state this. It is what would keep the radius of eq. (24) from growing with n."
    ],
    intuition="A Gaussian on the line meets K = 3. In the plane no law does.",
    counterexample=no_law_in_the_plane,
)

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
        proof.have(x <= (2 + y) ** 2)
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
    example=EXAMPLE,
)
def combined_error_variance(proof: Script) -> None:
    """This is Minkowski's inequality: the root mean square of a sum is at most the sum of those of its
    terms."""
    fourth = E((w @ z) ** 4, one)
    with proof.almost_surely(*hypothesis):
        proof.use(mean_error_variance)
        proof.use(second_moment_error_variance)
        proof.have(E(error_2**2, data) >= 0)
        proof.show(fourth >= 1)
        with proof.fix(k, given=[k > 0]) as each:
            with proof.fix(zs):
                proof.use(weighted_square(x=error_1, y=error_2))
            proof.have(defined(E(weighted**2, data)))
            proof.start(E(weighted**2, data))
            proof.le((2 + k) * (2 * E(error_1**2, data) + E(error_2**2, data) / k))
            proof.le((2 + k) * (2 + (fourth - 1) / k) / m)
        proof.show(between(E(weighted**2, data), 0, 3 * (1 + fourth) / m), by=specialise(each, 1))
        proof.show(each.statement)
    proof.have(kappa >= 1)
    proof.have(defined(E(weighted**2, hypothesis, data)))
    with proof.fix(k, given=[k > 0]):
        proof.start(m * E(weighted**2, hypothesis, data))
        proof.le((2 + k) * (2 + (kappa - 1) / k))
        proof.eq((2 + k) * (2 + sqrt(kappa - 1) ** 2 / k))
    proof.conclude(best_weight(x=m * E(weighted**2, hypothesis, data), y=sqrt(kappa - 1)))


@book.theorem(
    "theorem-9-sharp",
    for_all_estimates(gap <= sharp),
    given=[*SETTING, defined(kappa)],
    title="Theorem 9, with no remainder and no dimension",
    readings=[*READINGS, COVARIANCE, HAS_VALUE],
    example=EXAMPLE,
)
def theorem_9_sharp(proof: Script) -> None:
    """Only the fourth moments of the margins matter, averaged over the prior. That is at most K, and at most
    3 for any Gaussian. One use of Markov's inequality serves for both errors."""
    b = (2 + sqrt(kappa - 1)) ** 2 / m
    proof.use(combined_error_variance)
    event = proof.use(pac_bayes_chi_squared(g=Lambda((w, zs), weighted), D=data[1], b=b))
    with proof.fix(zs, Q, given=[defined(chi2, F_hat)]):
        proof.use(chi_squared_nonnegative)
        proof.show(Eq(sqrt(b / delta * (chi2 + 1)), sharp))
        proof.start(gap)
        proof.le(linear_error, by=chebyshev_gap)
        proof.have(abs(mean_error_1) <= E(abs(error_1), posterior))
        proof.have(abs(mean_error_2) <= E(abs(error_2), posterior))
        proof.have(Eq(E(weighted, posterior), 2 * E(abs(error_1), posterior) + E(abs(error_2), posterior)))
        proof.show(gap <= E(weighted, posterior))
    proof.have(theorem_9_sharp.statement.lhs >= event.lhs)


theorem_9_sharp.first_useful(
    (2 + sqrt(k - 1)) * sqrt(1 / (m * delta)),
    m,
    *[{**AT_FIVE_PERCENT, k: value} for value in (2, 3, 4, 100, 10_000)],
    note="at Q = P, with k for κ",
)

book.finding(
    "theorem-9-dimension",
    dimension_free,
    severity="major",
    rank=4,
    at="abstract, and before Theorem 9",
    title="Theorem 9 depends on the dimension, through K",
    evidence=k_bound,
    concerns=theorem_9,
    why="The paper calls the bound independent of the dimension. The theorem is true, and eq. (24) shows no "
    "n. But its constant K is at least n² for every distribution, so its radius grows at least in "
    "proportion to n. At δ = 1/20 and Q = P, the leading term is below 1 only from 1,081 samples on if n = "
    "2, and from 3,599,641 if n = 100. The proof needs only the fourth moments of the margins, and with "
    "those the bound is free of the dimension. Theorem 14 has no K, and is not affected.",
    transcription="No: the abstract, the introduction and section 4 all make the remark.",
    repair=theorem_9_sharp,
)
