"""Appendix B: the generating function of a squared sub-Gaussian variable, which needs a mean of zero."""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .notation import book
from .squares import D, remainder, square_generating_function, two_sided_tail

s, t, sigma, x, alpha = symbols("s t sigma_s x alpha")
r, order = integers("r"), symbols("r")
data = (s, D)
mu_s, mu_v = define(r"\mu_s", E(s, data)), define(r"\mu_v", E(s**2, data))

every_t = ForAll(t, E(exp(t * (s - mu_s)), data) <= exp(t**2 * sigma**2 / 2))
every_t_centred = ForAll(t, E(exp(t * s), data) <= exp(t**2 * sigma**2 / 2))
SUB_GAUSSIAN = [sigma > 0, every_t]
small = abs(t) <= 1 / (4 * sigma**2)
CONSTANT = {D: finite({0: 1}), sigma: 1, t: Rational(1, 4)}
POSITIVE_ORDER = "The paper allows r = 0, where Γ(r/2) has no value. Here r is positive."
moment_bound = E(abs(s) ** order, data) <= order * 2 ** (order / 2) * sigma**order * gamma(order / 2)


@Instance({D: normal(2, 1), sigma: 1, order: 2})
def shifted_gaussian(proof: Script) -> None:
    draw = (s, normal(2, 1))
    proof.have(Eq(E(s, draw), 2) & Eq(E(s**2, draw), 5))
    proof.have(Eq(E(abs(s) ** 2, draw), E(s**2, draw)))


moments = book.claim(
    "appendix-b-moments",
    moment_bound,
    given=[*SUB_GAUSSIAN, order > 0],
    title="The moment bound for a variable with any mean",
    at="Appendix B, second display",
    readings=[POSITIVE_ORDER],
    intuition="Shifting s leaves its parameter alone and makes its moments as large as we like.",
    counterexample=shifted_gaussian,
)


@book.lemma(
    "appendix-b-moments-centred",
    moment_bound,
    given=[*SUB_GAUSSIAN, Eq(mu_s, 0), order > 0],
    title="The moment bound for a variable with mean zero",
    readings=[POSITIVE_ORDER],
    example=CONSTANT,
)
def moments_centred(proof: Script) -> None:
    """A moment is an integral of the tail. Chernoff's bound on the tail turns it into Euler's integral."""
    tail = 2 * exp(-(x**2) / sigma**2 / 2)
    layers = Integral(order * x ** (order - 1) * tail, (x, 0, oo))
    proof.have(every_t_centred, by=rewrite(mu_s, 0))
    proof.have(Eq(layers, order * 2 ** (order / 2) * sigma**order * gamma(order / 2)))
    proof.use(toolbox.layer_cake(D=D, f=Lambda(s, s), g=Lambda(x, tail), r=order), by=two_sided_tail)


term = t**r * 2 * r * 2**r * sigma ** (2 * r) * gamma(r) / factorial(r)
geometric = t**r * 2 ** (r + 1) * sigma ** (2 * r)
closed_form = 8 * t**2 * sigma**4 / (1 - 2 * t * sigma**2)


def series(summand: Any) -> Any:
    return Sum(summand, (r, 2, oo))


@book.claim(
    "appendix-b-series",
    Eq(series(term), series(geometric)) & Eq(series(term), closed_form),
    given=[sigma > 0, small],
    title="The series of the moment bounds has the printed sum",
    at="Appendix B, lines 4 and 5 of the chain",
    readings=[
        "The last denominator has σ for σₛ.",
        "The range of t is the one that the paper sets just after the chain. Some such range is needed.",
    ],
)
def appendix_b_series(proof: Script) -> None:
    """As r Γ(r) = r!, the series is geometric, with a ratio of at most 1/2 in size."""
    proof.have(Eq(series(geometric), closed_form), at="line 5")
    proof.have(Eq(series(term), series(geometric)), at="line 4")


generating_function = E(exp(t * (s**2 - mu_v)), data)
bound = generating_function <= exp(16 * t**2 * sigma**4)

eq_37 = book.lemma(
    "eq-37",
    bound,
    given=[*SUB_GAUSSIAN, small],
    title="The sub-exponential bound for a variable with any mean",
    at="Appendix B, eq. (37)",
    intuition="The square of a sub-Gaussian variable has exponential tails. But a large mean m makes the "
    "square vary widely, as (m + x)² has the term 2mx, and the right side takes no account of the mean.",
    example=CONSTANT,
    counterexample={D: normal(2, 1), sigma: 1, t: Rational(1, 4)},
)


@book.lemma(
    "square-remainder",
    exp(t * s**2) <= 1 + t * s**2 + (4 * sigma**2 * t) ** 2 * (exp(s**2 / (4 * sigma**2)) - 1),
    given=[sigma > 0, small],
    title="The exponential of a square, against its value at the end of the range",
)
def square_remainder(proof: Script) -> None:
    """The bound on the remainder of the exponential, in the variables of eq. (37)."""
    share, y = 4 * sigma**2 * t, s**2 / (4 * sigma**2)
    proof.have(Eq(exp(share * y), exp(t * s**2)) & Eq(share * y, t * s**2) & (y >= 0))
    proof.conclude(remainder(c=share, y=y))


@book.lemma("tangent-at-zero", exp(-x) * (1 + x + alpha) <= exp(alpha), title="1 + α is at most exp(α)")
def tangent(proof: Script) -> None:
    """The exponential lies over its tangent at 0."""
    proof.have(1 + x + alpha <= exp(x + alpha))


@book.lemma(
    "eq-37-sharp",
    generating_function <= exp(16 * (sqrt(2) - 1) * t**2 * sigma**4),
    given=[*SUB_GAUSSIAN, Eq(mu_s, 0), small],
    title="For mean zero, eq. (37) holds with 6.63 for 16",
    example=CONSTANT,
)
def eq_37_sharp(proof: Script) -> None:
    """At the end of the range of t the generating function of the square is at most √2, as for a Gaussian.
    Inside the range, what it has beyond its first two terms shrinks with the square of t."""
    end, share = 1 / (4 * sigma**2), 4 * sigma**2 * t
    largest = exp(end * s**2)
    proof.have(
        E(largest, data) <= sqrt(2),
        by=square_generating_function(f=Lambda(s, s), D=D, m=mu_s, v=sigma**2, tau=end),
    )
    with proof.fix(s):
        proof.show(s**2 <= 4 * sigma**2 * largest)
        proof.show(exp(t * s**2) <= 1 + t * s**2 + share**2 * (largest - 1), by=square_remainder)
    proof.have(defined(mu_v), by=dominated_by(4 * sigma**2 * largest, s))
    above = exp(-t * mu_v) * (1 + t * s**2 + share**2 * (largest - 1))
    with proof.fix(s):
        proof.have(Eq(exp(t * (s**2 - mu_v)), exp(-t * mu_v) * exp(t * s**2)))
        proof.have(exp(t * (s**2 - mu_v)) <= above)
    proof.have(defined(E(above, data)))
    proof.have(defined(generating_function))
    proof.start(generating_function)
    proof.le(E(above, data))
    proof.eq(exp(-t * mu_v) * (1 + t * mu_v + share**2 * (E(largest, data) - 1)))
    proof.le(exp(-t * mu_v) * (1 + t * mu_v + share**2 * (sqrt(2) - 1)))
    proof.le(exp(share**2 * (sqrt(2) - 1)), by=tangent(x=t * mu_v, alpha=share**2 * (sqrt(2) - 1)))


eq_37_centred = book.lemma(
    "eq-37-centred",
    bound,
    given=[*SUB_GAUSSIAN, Eq(mu_s, 0), small],
    title="The sub-exponential bound for a variable with mean zero",
    intuition="With mean zero the printed constant is right, with room to spare, for both signs of t.",
    example=CONSTANT,
    by=eq_37_sharp,
)
