"""The sample, the estimates of Lemmas 7, 8, 12 and 13, and their errors.

Nothing here is random: the sample is any sequence of m vectors.
"""

from proofbook import *

from .notation import Q, S, Sigma, Z, book, gibbs_fisher, in_H, mu, on_H, prior, w
from .preliminaries import COIN, coin, on_ellipsoid

m, i = integers("m i")
delta = symbols("delta")
u = symbols("u", Vectors("n"))
zs = symbols("z", Sequences(Vectors("n")))
data, posterior = (zs, sample(Z, m)), (w, Q)

mu_hat = define(r"\hat{\boldsymbol{\mu}}", Sum(zs[i], (i, 1, m)) / m)
Sigma_hat = define(r"\hat{\boldsymbol{\Sigma}}", Sum(outer(zs[i] - mu_hat, zs[i] - mu_hat), (i, 1, m)) / m)
S_hat = define(r"\hat{\mathbf{S}}", Sigma_hat + outer(mu_hat, mu_hat))
COVARIANCE = "The empirical covariance divides by m, as the proofs need."
F_hat = gibbs_fisher(Q, mu_hat, Sigma_hat)

# The errors in the projected mean and second moment, for one w and on average under Q.
error_1, error_2 = w @ (mu_hat - mu), w @ S_hat @ w - 1
mean_error_1, mean_error_2 = E(error_1, posterior), E(error_2, posterior)
alpha, alpha_hat = define(r"\alpha", E(w @ mu, posterior)), define(r"\hat\alpha", E(w @ mu_hat, posterior))
beta_hat = define(r"\hat\beta", E(w @ S_hat @ w, posterior))

# A fair sign in one dimension, and a sample of both its values. H is then {-1, 1}.
point = finite({vector(1): 1})
SIGN = {
    Z: coin.subs(symbols("a"), 0),
    mu: vector(0),
    Sigma: matrix([1]),
    prior: point,
    Q: point,
    w: vector(1),
}
SAMPLED = {**SIGN, m: 2, zs: sequence(vector(If(Eq(i, 1), 1, -1)), i)}
SUB_GAUSSIAN = Instance(
    {**COIN.values, prior: finite({on_ellipsoid: 1}), m: 16, delta: Rational(1, 20)}, by=COIN.hints
)


@book.lemma(
    "second-moment-is-definite",
    positive_definite(S),
    given=[positive_definite(Sigma)],
    title="S is positive definite",
)
def second_moment_is_definite(proof: Script) -> None:
    """S adds a square to the form of the covariance."""
    with proof.fix(w, given=[w @ w > 0]):
        proof.have(w @ S @ w > 0)


@book.lemma(
    "ellipsoid-is-bounded",
    (w @ u) ** 2 <= u @ inverse(S) @ u,
    given=[positive_definite(Sigma), in_H(w)],
    title="The ellipsoid H is bounded",
    example=SIGN,
)
def ellipsoid_is_bounded(proof: Script) -> None:
    """This is the Cauchy-Schwarz inequality for the form of S."""


@book.lemma(
    "means-on-h",
    defined(E(w @ u, posterior), E((w @ u) ** 2, posterior)),
    given=[positive_definite(Sigma), on_H(Q)],
    title="Means over H are finite",
    example=SIGN,
)
def means_on_h(proof: Script) -> None:
    """A linear function is bounded on an ellipsoid."""
    with proof.almost_surely(*posterior):
        proof.use(ellipsoid_is_bounded)
    proof.have(defined(E((w @ u) ** 2, posterior)))


@book.lemma(
    "empirical-second-moment",
    Eq(w @ S_hat @ w, Sum((w @ zs[i]) ** 2, (i, 1, m)) / m) & (w @ Sigma_hat @ w >= 0),
    given=[m >= 1],
    title="The empirical second moment is an average of squares",
    readings=[COVARIANCE],
    example=SAMPLED,
)
def empirical_second_moment(proof: Script) -> None:
    """The cross terms of the covariance cancel against the square of the mean."""
    proof.have(Eq(w @ S_hat @ w, Sum((w @ zs[i]) ** 2, (i, 1, m)) / m))
    proof.have(Sum((w @ (zs[i] - mu_hat)) ** 2, (i, 1, m)) >= 0)
    proof.have(Eq(w @ Sigma_hat @ w, Sum((w @ (zs[i] - mu_hat)) ** 2, (i, 1, m)) / m))


@book.lemma(
    "errors-are-finite",
    Eq(mean_error_1, alpha_hat - alpha) & Eq(mean_error_2, beta_hat - 1),
    given=[positive_definite(Sigma), on_H(Q), m >= 1],
    title="The two errors, in the notation of Theorem 9",
    example=SAMPLED,
)
def errors_are_finite(proof: Script) -> None:
    """Every mean here is finite, because Q lives on H."""
    proof.have(Eq(mean_error_1, alpha_hat - alpha), by=[means_on_h(u=mu_hat), means_on_h(u=mu)])
    with proof.fix(i):
        proof.use(means_on_h(u=zs[i]))
    with proof.fix(w):
        proof.use(empirical_second_moment)
    proof.have(Eq(beta_hat, E(Sum((w @ zs[i]) ** 2, (i, 1, m)) / m, posterior)))
    proof.have(Eq(mean_error_2, beta_hat - 1))
