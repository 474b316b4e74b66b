"""Section 2: the moments of the margin w'z, which the paper calls easy to verify, and the Fisher function."""

from proofbook import E, Eq, Lambda, Script, Var, dominated_by, exp, fact, outer, rewrite, specialise, symbols

from .notation import S, Sigma, Z, book, has_moments, is_sub_gaussian, mu, w, z

c, t = symbols("c t")


@book.lemma(
    "margin-moments",
    Eq(E(w @ z, (z, Z)), w @ mu)
    & Eq(E((w @ z - w @ mu) ** 2, (z, Z)), w @ Sigma @ w)
    & Eq(Var(w @ z, (z, Z)), w @ Sigma @ w)
    & Eq(E((w @ z) ** 2, (z, Z)), w @ S @ w),
    given=[has_moments(Z, mu, Sigma)],
    title="The moments of the margin",
    at="proof of Theorem 1",
)
def margin_moments(proof: Script) -> None:
    """The margin w'z is linear in z, so its mean and variance come from those of z."""
    spread = outer(z - mu, z - mu)
    proof.have(Eq(E(w @ z, (z, Z)), w @ mu), by=fact("vector_mean")(D=Z, f=Lambda(z, z), u=w))
    proof.start(E((w @ z - w @ mu) ** 2, (z, Z)))
    proof.eq(w @ E(spread, (z, Z)) @ w, by=fact("matrix_mean")(D=Z, F=Lambda(z, spread), u=w, v=w))
    proof.eq(w @ Sigma @ w)
    proof.have(Eq(Var(w @ z, (z, Z)), w @ Sigma @ w), by=rewrite(E(w @ z, (z, Z)), w @ mu))
    proof.start(E((w @ z) ** 2, (z, Z)))
    proof.eq(
        E((w @ z - w @ mu) ** 2, (z, Z)) + 2 * (w @ mu) * E(w @ z, (z, Z)) - (w @ mu) ** 2,
        "expand the square",
        by=dominated_by(2 * (w @ z - w @ mu) ** 2 + 2 * (w @ mu) ** 2, z),
    )
    proof.eq(w @ S @ w)


@book.lemma(
    "margin-generating-function",
    E(exp(t * (w @ z - w @ mu)), (z, Z)) <= exp(t**2 * (w @ Sigma @ w) / 2),
    given=[has_moments(Z, mu, Sigma), is_sub_gaussian(Z)],
    title="The margin of a sub-Gaussian vector is sub-Gaussian",
    at="Definition 3, eq. (11)",
)
def margin_generating_function(proof: Script) -> None:
    """Definition 3 has no parameter t, but it speaks of every w, and so of t w."""
    u = t * w
    proof.use(margin_moments(w=u))
    proof.have(
        E(exp(u @ z - E(u @ z, (z, Z))), (z, Z)) <= exp(Var(u @ z, (z, Z)) / 2),
        by=specialise(is_sub_gaussian(Z), u),
    )
    proof.conclude(by=[rewrite(Var(u @ z, (z, Z)), u @ Sigma @ u), rewrite(E(u @ z, (z, Z)), u @ mu)])
