"""What is true of the square of a sub-Gaussian variable: the lemmas behind the repair of Appendix B."""

from proofbook import (
    E,
    Eq,
    ForAll,
    Lambda,
    Laws,
    P,
    Rational,
    Reals,
    Script,
    abbreviate,
    between,
    defined,
    dominated_by,
    exp,
    finite,
    normal,
    specialise,
    sqrt,
    symbols,
)
from proofbook.toolbox import chernoff, tonelli

from .chernoff import best_rate
from .notation import book

s, t, g, m, v, tau, x, y, c = symbols("s t g m v tau x y c")
D = symbols("D", Laws(Reals))
generating_bound = E(exp(t * (s - m)), (s, D)) <= exp(t**2 * v / 2)
every_t = ForAll(t, generating_bound)
CONSTANT = {D: finite({0: 1}), m: 0, v: 1}


@book.lemma(
    "square-generating-function",
    E(exp(tau * s**2), (s, D)) <= exp(tau * m**2 / (1 - 2 * tau * v)) / sqrt(1 - 2 * tau * v),
    given=[every_t, tau > 0, 2 * tau * v < 1],
    title="The generating function of a square is at most the Gaussian one",
    example={**CONSTANT, tau: Rational(1, 4)},
)
def square_generating_function(proof: Script) -> None:
    """exp(tau s^2) is the mean of exp(g s) over a Gaussian g. Exchange the two means, and the hypothesis
    applies at t = g."""
    data, noise = (s, D), (g, normal(0, 2 * tau))
    gaussian = exp(v / 2 * g**2 + m * g)
    with proof.fix(g):
        proof.have(generating_bound.subs(t, g), by=specialise(every_t, g))
        proof.have(Eq(E(exp(g * m) * exp(g * (s - m)), data), exp(g * m) * E(exp(g * (s - m)), data)))
        proof.have(
            Eq(E(exp(g * s), data), E(exp(g * m) * exp(g * (s - m)), data)),
            by=dominated_by(exp(g * m) * exp(g * (s - m)), s),
        )
        proof.have(Eq(gaussian, exp(g * m) * exp(g**2 * v / 2)))
        proof.show(E(exp(g * s), data) >= 0)
        proof.show(E(exp(g * s), data) <= gaussian, by=abbreviate(gaussian, g * m, g**2 * v / 2))
    proof.have(Eq(E(gaussian, noise), exp(tau * m**2 / (1 - 2 * tau * v)) / sqrt(1 - 2 * tau * v)))
    proof.have(defined(E(exp(g * s), noise, data)), by=dominated_by(gaussian, g))
    proof.use(tonelli(g=Lambda((g, s), exp(g * s)), P=noise[1], D=D))
    with proof.fix(s):
        proof.have(Eq(E(exp(g * s), noise), exp(tau * s**2)))
    proof.start(E(exp(tau * s**2), data))
    proof.eq(E(exp(g * s), data, noise), by=dominated_by(E(exp(g * s), noise), s))
    proof.eq(E(exp(g * s), noise, data))
    proof.le(E(gaussian, noise))


remainder = book.lemma(
    "exponential-remainder",
    exp(c * y) <= 1 + c * y + c**2 * (exp(y) - 1 - y),
    given=[y >= 0, between(c, -1, 1)],
    title="The remainder of the exponential shrinks with the square of the rate",
    intuition="Each term of the remainder has at least two factors c.",
)


@book.lemma(
    "two-sided-tail",
    P(abs(s) > x, (s, D)) <= 2 * exp(-(x**2) / v / 2),
    given=[every_t.subs(m, 0), v > 0, x > 0],
    title="The two tails of a centred sub-Gaussian variable",
    example={**CONSTANT, x: 1},
)
def two_sided_tail(proof: Script) -> None:
    """Chernoff's bound, once on each side."""
    for side in (1, -1):
        moment = E(exp(x / v * (side * s)), (s, D))
        proof.have(moment <= exp((x / v) ** 2 * v / 2), by=specialise(every_t.subs(m, 0), side * x / v))
        proof.start(P(side * s >= x, (s, D)))
        proof.le(exp(-(x / v) * x) * moment, by=chernoff(X=side * s, c=x, t=x / v).under(s, D))
        proof.le(exp(-(x**2) / v / 2), by=best_rate(a=x, v=v, M=moment))
    proof.have(P(abs(s) > x, (s, D)) <= P(s >= x, (s, D)) + P(-s >= x, (s, D)))
