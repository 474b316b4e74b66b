"""Theorem 1: the one-sided Chebyshev bound on the risk of a fixed classifier."""

from proofbook import *
from proofbook.toolbox import cantelli

from .notation import ANY_LAW, DATA, F, Sigma, Z, book, mu, mu_s, risk, sigma_s, w, z
from .preliminaries import COIN, margin_moments

s, eps = w @ z, define(r"\varepsilon", mu_s)


@book.theorem(
    "theorem-1",
    risk <= 1 / (1 + F),
    given=[*DATA, w @ mu > 0],
    title="One-sided Chebyshev bound on the risk",
    number="Theorem 1",
    at="Theorem 1, eq. (7)",
    readings=[ANY_LAW],
    example=COIN,
    as_printed=True,
)
def theorem_1(proof: Script) -> None:
    """A mistake needs the margin to fall below its mean by the whole of that mean. F is the square of that
    distance in standard deviations, and Cantelli's inequality says how rare such a fall must be."""
    proof.use(margin_moments)
    proof.start(risk)
    proof.eq(P(mu_s - s >= eps, (z, Z)), "with s = wᵀz", at="eq. (8), lines 1 and 2")
    proof.le(
        1 / (1 + (eps / sigma_s) ** 2),
        at="eq. (8), line 3",
        by=[margin_moments, cantelli(X=s, mu=mu_s, v=w @ Sigma @ w, c=eps).under(z, Z)],
    )
    proof.eq(1 / (1 + (mu_s / sigma_s) ** 2), at="eq. (8), line 4")
    proof.eq(1 / (1 + F))
