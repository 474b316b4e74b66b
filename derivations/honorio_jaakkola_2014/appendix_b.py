"""Appendix B: the generating function of a squared sub-Gaussian variable, which needs a mean of zero."""

from proofbook import E, ForAll, Laws, Rational, Reals, define, exp, integers, normal, symbols

from .notation import book

s, t, sigma, g, p, alpha = symbols("s t sigma_s g r alpha")
r, D = integers("r"), symbols("D", Laws(Reals))
mu_s, mu_v = define(r"\mu_s", E(s, (s, D))), define(r"\mu_v", E(s**2, (s, D)))

is_sub_gaussian = ForAll(t, E(exp(t * (s - mu_s)), (s, D)) <= exp(t**2 * sigma**2 / 2))
SUB_GAUSSIAN = [sigma > 0, is_sub_gaussian]
small = abs(t) <= 1 / (4 * sigma**2)
bound = E(exp(t * (s**2 - mu_v)), (s, D)) <= exp(16 * t**2 * sigma**4)

eq_37 = book.lemma(
    "eq-37",
    bound,
    given=[*SUB_GAUSSIAN, small],
    title="The sub-exponential bound for a variable with any mean",
    at="Appendix B, eq. (37)",
    intuition="The square of a sub-Gaussian variable has exponential tails. But a large mean makes the square "
    "vary widely, as (m + x)^2 has the term 2mx, and the right side takes no account of the mean.",
    counterexample={D: normal(2, 1), sigma: 1, t: Rational(1, 4)},
)
