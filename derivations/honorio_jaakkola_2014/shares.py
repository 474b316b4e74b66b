"""Eq. (26), and why small errors in two moments make a small error in F(Q)."""

from proofbook import *
from proofbook.toolbox import jensen_square

from .estimates import (
    SAMPLED,
    SIGN,
    F_hat,
    Sigma_hat,
    alpha,
    alpha_hat,
    beta_hat,
    empirical_second_moment,
    errors_are_finite,
    m,
    mean_error_1,
    mean_error_2,
    mu_hat,
    posterior,
)
from .notation import F_Q, Q, S, Sigma, book, mu, on_H, w

second = E(w @ S @ w, posterior)
ratio = alpha**2 / second
AS_DEFINED = "It is stated wherever both sides have a value."
TILTED = {**SIGN, mu: vector(1)}

eq_26 = book.claim(
    "eq-26",
    Eq(1 / (1 + F_Q), 1 - ratio),
    given=[defined(F_Q), Ne(second, 0)],
    title="Theorem 6's bound in terms of two moments",
    at="eq. (26)",
    readings=[AS_DEFINED],
    intuition="F(Q) is a squared mean over a variance, and the variance is the second moment less the "
    "squared mean.",
    example=TILTED,
)


@book.lemma(
    "share-at-most-one",
    alpha**2 <= second,
    given=[ForAll(w, 0 <= w @ Sigma @ w), defined(second)],
    title="The squared mean is at most the second moment",
    at="proof of Theorem 9, after eq. (26)",
    example=TILTED,
    as_printed=True,
)
def share_at_most_one(proof: Script) -> None:
    """What is left of the second moment is a variance."""
    proof.have(defined(E((w @ mu) ** 2, posterior)), aside=True)
    proof.have(0 <= E(w @ Sigma @ w, posterior), at="line 1")
    proof.have(0 <= E(w @ (S - outer(mu, mu)) @ w, posterior), at="line 2")
    proof.have(E((w @ mu) ** 2, posterior) <= second, at="line 3")
    with proof.assume(Ne(second, 0)):
        proof.have(E((w @ mu) ** 2, posterior) >= 0, aside=True)
        proof.have(E((w @ mu) ** 2, posterior) / second <= 1, at="line 4")
    proof.use(jensen_square(X=w @ mu).under(*posterior))


@book.lemma(
    "true-share",
    Eq(second, 1) & (alpha**2 < 1),
    given=[positive_definite(Sigma), on_H(Q)],
    title="On H the squared mean is below 1",
    example=SIGN,
)
def true_share(proof: Script) -> None:
    """The second moment is 1 on H, and a definite covariance keeps a part of it."""
    proof.have(Eq(second, 1))
    with proof.almost_surely(*posterior):
        proof.have(1 - (w @ mu) ** 2 > 0)
    proof.have(E((w @ mu) ** 2, posterior) < 1)


a, a_hat, b_hat = symbols("alpha alphahat betahat")


@book.lemma(
    "share-error",
    abs(a_hat**2 / b_hat - a**2) <= 2 * abs(a_hat - a) + abs(b_hat - 1),
    given=[a**2 <= 1, b_hat > 0, a_hat**2 <= b_hat],
    title="The error in the share is linear in the two errors",
)
def share_error(proof: Script) -> None:
    """The paper's chain leaves a term in the square of the error, its O(1/m). None is needed."""
    share, bound = a_hat**2 / b_hat, 2 * abs(a_hat - a) + abs(b_hat - 1)
    proof.have(share >= 2 * a * a_hat - a**2 * b_hat, "a square is not negative")
    proof.have(a**2 - share <= bound)
    with proof.assume(a_hat**2 <= 1):
        proof.have(share - a_hat**2 <= abs(b_hat - 1))
        proof.have(a_hat**2 - a**2 <= 2 * abs(a_hat - a))
        proof.have(share - a**2 <= bound)
    with proof.assume(a_hat**2 > 1):
        proof.have(share <= 1)
        proof.have(1 - a**2 <= 2 * abs(a_hat - a))
        proof.have(share - a**2 <= bound)


share_hat = alpha_hat**2 / beta_hat
ESTIMATED = [positive_definite(Sigma), on_H(Q), m >= 1, defined(F_hat)]
linear_error = 2 * abs(mean_error_1) + abs(mean_error_2)


@book.lemma(
    "estimated-share",
    (beta_hat > 0) & (alpha_hat**2 < beta_hat) & (abs(share_hat - alpha**2) <= linear_error),
    given=ESTIMATED,
    title="The estimated share is close to the true one",
    example=SAMPLED,
)
def estimated_share(proof: Script) -> None:
    """The sample is itself a law with a mean and a covariance, so its share is at most 1 too."""
    proof.have(Eq(linear_error, 2 * abs(alpha_hat - alpha) + abs(beta_hat - 1)), by=errors_are_finite)
    with proof.fix(w):
        proof.have(w @ Sigma_hat @ w >= 0, by=empirical_second_moment)
    proof.have(alpha_hat**2 <= beta_hat, by=share_at_most_one(mu=mu_hat, Sigma=Sigma_hat))
    proof.have(alpha**2 < 1, by=true_share)
    proof.conclude(share_error(alpha=alpha, alphahat=alpha_hat, betahat=beta_hat))


book.covers("eq. (26)", eq_26)
