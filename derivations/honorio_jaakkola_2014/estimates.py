"""What Theorems 9 and 14 estimate, and why small errors in two moments make a small error in F(Q).

Nothing here is random: the sample is any sequence of m vectors.
"""

from proofbook import (
    E,
    Eq,
    ForAll,
    If,
    Instance,
    Ne,
    Rational,
    Script,
    Sequences,
    Sum,
    Vectors,
    abbreviate,
    define,
    defined,
    dominated_by,
    exp,
    finite,
    integers,
    inverse,
    matrix,
    outer,
    positive_definite,
    sample,
    sequence,
    symbols,
    vector,
)
from proofbook.toolbox import cauchy_schwarz_dual, jensen_square, mean_positive

from .notation import F_Q, Q, S, Sigma, Z, book, gibbs_fisher, in_H, mu, on_H, prior, w
from .preliminaries import coin, coin_is_sub_gaussian, definite_form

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
SUB_GAUSSIAN = Instance({**SIGN, m: 16, delta: Rational(1, 20)}, by=coin_is_sub_gaussian(a=0))


@book.lemma(
    "second-moment-is-definite",
    positive_definite(S),
    given=[positive_definite(Sigma)],
    title="S is positive definite",
    at="eq. (16)",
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
    at="eq. (16)",
    example=SIGN,
)
def ellipsoid_is_bounded(proof: Script) -> None:
    """This is the Cauchy-Schwarz inequality for the form of S."""
    proof.use(second_moment_is_definite)
    proof.use(cauchy_schwarz_dual(M=S, v=u))


@book.lemma(
    "means-on-h",
    defined(E(w @ u, posterior), E((w @ u) ** 2, posterior)),
    given=[positive_definite(Sigma), on_H(Q)],
    title="Means over H are finite",
    at="eq. (16)",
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
    at="proofs of Lemmas 8 and 13",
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
    at="proofs of Theorems 9 and 14",
    example=SAMPLED,
)
def errors_are_finite(proof: Script) -> None:
    """Every mean here is finite, because Q lives on H."""
    proof.use(means_on_h(u=mu))
    proof.use(means_on_h(u=mu_hat))
    proof.have(Eq(mean_error_1, alpha_hat - alpha))
    with proof.fix(i):
        proof.use(means_on_h(u=zs[i]))
    with proof.fix(w):
        proof.use(empirical_second_moment)
    proof.have(Eq(beta_hat, E(Sum((w @ zs[i]) ** 2, (i, 1, m)) / m, posterior)))
    proof.have(Eq(mean_error_2, beta_hat - 1))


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
    intuition="F(Q) is a squared mean over a variance, and the variance is the second moment less the squared mean.",
    example=TILTED,
)
eq_35 = book.claim(
    "eq-35",
    Eq(exp(-F_Q / 2), exp(-ratio / (2 * (1 - ratio)))),
    given=[defined(F_Q), Ne(second, 0)],
    title="Theorem 11's bound in terms of two moments",
    at="eq. (35)",
    readings=[AS_DEFINED],
    intuition="Both bounds depend on Q through one number: the share of the second moment that the squared mean makes up.",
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
    proof.have(defined(E((w @ mu) ** 2, posterior)), by=dominated_by(w @ S @ w, w), aside=True)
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
    at="proof of Theorem 9",
    example=SIGN,
)
def true_share(proof: Script) -> None:
    """The second moment is 1 on H, and a definite covariance keeps a part of it."""
    proof.have(Eq(second, 1))
    proof.use(means_on_h(u=mu))
    with proof.almost_surely(*posterior):
        proof.use(definite_form)
        proof.have(1 - (w @ mu) ** 2 > 0)
    proof.use(mean_positive(X=1 - (w @ mu) ** 2).under(*posterior))
    proof.use(jensen_square(X=w @ mu).under(*posterior))
    proof.have(E((w @ mu) ** 2, posterior) < 1)


a, a_hat, b_hat = symbols("alpha alpha_hat beta_hat")


@book.lemma(
    "share-error",
    abs(a_hat**2 / b_hat - a**2) <= 2 * abs(a_hat - a) + abs(b_hat - 1),
    given=[a**2 <= 1, b_hat > 0, a_hat**2 <= b_hat],
    title="The error in the share is linear in the two errors",
    at="proof of Theorem 9",
)
def share_error(proof: Script) -> None:
    """The paper's chain leaves a term in the square of the error, its O(1/m). None is needed."""
    share, bound = a_hat**2 / b_hat, 2 * abs(a_hat - a) + abs(b_hat - 1)
    proof.have(share >= 2 * a * a_hat - a**2 * b_hat, "a square is not negative")
    proof.have(a**2 - share <= bound, by=abbreviate(share))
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
    at="proofs of Theorems 9 and 14",
    example=SAMPLED,
)
def estimated_share(proof: Script) -> None:
    """The sample is itself a law with a mean and a covariance, so its share is at most 1 too."""
    proof.use(errors_are_finite)
    proof.use(true_share)
    with proof.fix(w):
        proof.use(empirical_second_moment)
    proof.use(share_at_most_one(mu=mu_hat, Sigma=Sigma_hat))
    proof.use(share_error(alpha=alpha, alpha_hat=alpha_hat, beta_hat=beta_hat))


book.covers("eq. (26)", eq_26)
book.covers("eq. (35)", eq_35)
