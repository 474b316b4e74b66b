"""Theorem 4: the Chernoff bound on the risk, and a sharper one which shows that it is never attained."""

from proofbook import *
from proofbook.toolbox import chernoff

from .notation import ANY_LAW, DATA, F, Sigma, Z, book, is_sub_gaussian, mu, mu_s, risk, sigma_s, w, z
from .preliminaries import COIN, definite_form, margin_generating_function, margin_moments

s, eps = w @ z, define(r"\varepsilon", mu_s)
HYPOTHESES = [*DATA, is_sub_gaussian(Z), w @ mu > 0]
# The rate that gives the best bound.
rate = (w @ mu) / (w @ Sigma @ w)


a, v, M = symbols("a v M")


@book.lemma(
    "best-rate",
    exp(-(a / v) * a) * M <= exp(-(a**2) / v / 2),
    given=[v > 0, M <= exp((-(a / v)) ** 2 * v / 2)],
    title="Chernoff's bound at its best rate",
)
def best_rate(proof: Script) -> None:
    """The exponent −ta + t² v/2 is least at t = a/v."""
    proof.start(exp(-(a / v) * a) * M)
    proof.le(exp(-(a / v) * a) * exp((-(a / v)) ** 2 * v / 2))
    proof.eq(exp(-(a**2) / v / 2))


@book.theorem(
    "theorem-4",
    risk <= exp(-F / 2),
    given=HYPOTHESES,
    title="Chernoff bound on the risk",
    number="Theorem 4",
    at="Theorem 4, eq. (12)",
    readings=[ANY_LAW],
    example=COIN,
    as_printed=True,
)
def theorem_4(proof: Script) -> None:
    """An exponential lies over the indicator of a mistake, and Definition 3 bounds its mean. The bound falls
    much faster than Theorem 1's, but it is the weaker of the two until F is about 2.51."""
    proof.have(Eq(E(s, (z, Z)), mu_s) & Eq(E((s - mu_s) ** 2, (z, Z)), sigma_s**2), by=margin_moments)
    proof.use(margin_generating_function(t=-rate), "s is sub-Gaussian")
    proof.start(risk)
    proof.eq(P(mu_s - s >= eps, (z, Z)), "with s = wᵀz", at="eq. (13), lines 1 and 2")
    proof.le(exp(-rate * eps) * E(exp(-rate * (s - mu_s)), (z, Z)), by=chernoff, aside=True)
    proof.le(
        exp(-(eps**2) / (w @ Sigma @ w) / 2),
        by=best_rate(a=eps, v=w @ Sigma @ w, M=E(exp(-rate * (s - mu_s)), (z, Z))),
        aside=True,
    )
    proof.eq(exp(-((eps / sigma_s) ** 2) / 2), at="eq. (13), line 3")
    proof.eq(exp(-((mu_s / sigma_s) ** 2) / 2), at="eq. (13), line 4")
    proof.eq(exp(-F / 2))


f, u = symbols("F u")
sharper = define(r"B(#1)", (exp(-f / 2) - 2 * exp(-f - 1)) / (1 - (f + 2) * exp(-f - 1)), f)

exponential_over_step = book.lemma(
    "exponential-over-step",
    (1 - (f + 2) * exp(-f - 1)) * indicator(u >= 0) <= exp(u) - exp(-f - 1) * (f + 2 + u),
    given=[f > 0],
    title="An exponential, less a tangent, still lies over a step",
    intuition="The tangent at −F − 1 removes what the exponential wastes on the left of the step.",
)


@book.lemma(
    "sharper-than-chernoff",
    ((f + 2) * exp(-f - 1) < 1) & (sharper(f) < exp(-f / 2)),
    given=[f > 0],
    title="The sharper bound is strictly below Chernoff's",
)
def sharper_than_chernoff(proof: Script) -> None:
    """Clearing the denominator leaves 1 + F/2 < exp(F/2)."""
    proof.have((f + 2) * exp(-f - 1) < 1)
    proof.have((f + 2) * exp(-f / 2) < 2)


@book.theorem(
    "theorem-4-sharp",
    risk <= sharper(F),
    given=HYPOTHESES,
    title="A sharper bound under the hypotheses of Theorem 4",
    example=COIN,
)
def theorem_4_sharp(proof: Script) -> None:
    """Chernoff's argument never uses the mean of the margin a second time. Subtracting a line from the
    exponential does, and costs nothing, since the mean of a line is known."""
    exponent, weight, moment = -rate * s, exp(-F - 1), E(exp(-rate * (s - w @ mu)), (z, Z))
    proof.have(F > 0)
    proof.have(Eq(E(s, (z, Z)), w @ mu), by=margin_moments)
    proof.have(moment <= exp(rate**2 * (w @ Sigma @ w) / 2), by=margin_generating_function(t=-rate))
    with proof.fix(z):
        proof.have(Iff(exponent >= 0, s <= 0))
        proof.have(Eq(exp(exponent), exp(-F) * exp(-rate * (s - w @ mu))))
        proof.have(
            (1 - (F + 2) * weight) * indicator(s <= 0)
            <= exp(-F) * exp(-rate * (s - w @ mu)) - weight * (F + 2 + exponent)
        )
    proof.start((1 - (F + 2) * weight) * risk)
    proof.le(exp(-F) * moment - weight * (F + 2 - rate * E(s, (z, Z))))
    proof.eq(exp(-F) * moment - 2 * weight)
    proof.le(exp(-F / 2) - 2 * weight, by=best_rate)
    proof.conclude(sharper_than_chernoff)


theorem_4_strict = book.theorem(
    "theorem-4-strict",
    risk < exp(-F / 2),
    given=HYPOTHESES,
    title="Theorem 4's bound is never attained",
    intuition="Equality would need the exponential to agree with the indicator wherever the margin can lie. "
    "They agree only at 0, and the margin has a positive mean.",
    example=COIN,
    by=[definite_form, theorem_4_sharp, sharper_than_chernoff(F=F)],
)

crossing = book.claim(
    "chebyshev-against-chernoff",
    ((f <= Rational(25128, 10000)) >> (1 / (1 + f) < exp(-f / 2)))
    & ((f >= Rational(25129, 10000)) >> (exp(-f / 2) < 1 / (1 + f))),
    given=[f > 0],
    title="Theorem 4 improves on Theorem 1 only from F = 2.5129 on",
    intuition="The two bounds agree at F = 0, where the exponential falls only half as fast.",
)

book.covers("eq. (11)", margin_generating_function, note="Definition 3.")
book.covers("eq. (12)", theorem_4, theorem_4_strict, theorem_4_sharp)
book.covers("eq. (13)", theorem_4)
