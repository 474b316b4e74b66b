"""What is true of the square of a sub-Gaussian variable: the lemmas behind the repair of Appendix B."""

from proofbook import *
from proofbook.toolbox import chernoff, tonelli

from .chernoff import best_rate
from .notation import book

s, t, g, m, v, tau, x, y, c = symbols("s t g m v tau x y c")
D = symbols("D", Laws(Reals))
centred = ForAll(t, E(exp(t * s), (s, D)) <= exp(t**2 * v / 2))
f, point, law = function("f", Space("A"), Reals), symbols("x", Space("A")), symbols("D", Laws(Space("A")))
X, data = f(point), (point, law)
X_bound = E(exp(t * (X - m)), data) <= exp(t**2 * v / 2)


@book.lemma(
    "square-generating-function",
    E(exp(tau * X**2), data) <= exp(tau * m**2 / (1 - 2 * tau * v)) / sqrt(1 - 2 * tau * v),
    given=[ForAll(t, X_bound), tau > 0, 2 * tau * v < 1],
    title="The generating function of a square is at most the Gaussian one",
    example={law: finite({0: 1}), f: Lambda(s, s), m: 0, v: 1, tau: Rational(1, 4)},
)
def square_generating_function(proof: Script) -> None:
    """exp(τ f²) is the mean of exp(g f) over a Gaussian g. Exchange the two means, and the hypothesis applies
    at t = g."""
    noise, gaussian = (g, normal(0, 2 * tau)), exp(v / 2 * g**2 + m * g)
    with proof.fix(g):
        proof.have(X_bound.subs(t, g))
        proof.have(
            Eq(E(exp(g * X), data), exp(g * m) * E(exp(g * (X - m)), data)),
            by=dominated_by(exp(g * m) * exp(g * (X - m)), point),
        )
        proof.have(Eq(gaussian, exp(g * m) * exp(g**2 * v / 2)))
        proof.show(E(exp(g * X), data) >= 0)
        proof.show(E(exp(g * X), data) <= gaussian)
    proof.have(Eq(E(gaussian, noise), exp(tau * m**2 / (1 - 2 * tau * v)) / sqrt(1 - 2 * tau * v)))
    proof.have(E(exp(g * X), noise, data) <= E(gaussian, noise))
    with proof.fix(point):
        proof.have(Eq(E(exp(g * X), noise), exp(tau * X**2)))
    proof.have(
        Eq(E(exp(tau * X**2), data), E(exp(g * X), data, noise)),
        by=tonelli(g=Lambda((g, point), exp(g * X)), P=noise[1], D=law),
    )
    proof.conclude(tonelli(g=Lambda((g, point), exp(g * X)), P=noise[1], D=law))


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
    given=[centred, v > 0, x > 0],
    title="The two tails of a centred sub-Gaussian variable",
    example={D: finite({0: 1}), v: 1, x: 1},
)
def two_sided_tail(proof: Script) -> None:
    """Chernoff's bound, once on each side."""
    for side in (1, -1):
        moment = E(exp(x / v * (side * s)), (s, D))
        proof.have(moment <= exp((x / v) ** 2 * v / 2))
        proof.start(P(side * s >= x, (s, D)))
        proof.le(exp(-(x / v) * x) * moment, by=chernoff(X=side * s, c=x, t=x / v).under(s, D))
        proof.le(exp(-(x**2) / v / 2), by=best_rate(a=x, v=v, M=moment))
    proof.have(P(abs(s) > x, (s, D)) <= P(s >= x, (s, D)) + P(-s >= x, (s, D)))
