"""Hoeffding's lemma and inequality."""

from proofbook import (
    E,
    Eq,
    Lambda,
    Laws,
    P,
    Reals,
    Script,
    Sequences,
    Space,
    Sum,
    almost_surely,
    between,
    defined,
    exp,
    function,
    integers,
    log,
    random,
    sample,
    symbols,
)
from proofbook.toolbox.base import book
from proofbook.toolbox.samples import sample_generating_function
from proofbook.toolbox.tails import chernoff

X = random("X")
a, b, p, t, u, x, eps = symbols("a b p t u x epsilon")

exp_chord = book.lemma(
    "exp-chord",
    exp(t * x) <= 1 - x + x * exp(t),
    given=[between(x, 0, 1)],
    title="The exponential lies under its chord",
    intuition="Convexity, between the points 0 and t.",
)
two_point = book.lemma(
    "hoeffding-two-point",
    log(1 - p + p * exp(t)) - p * t <= t**2 / 8,
    given=[between(p, 0, 1)],
    title="Hoeffding's lemma for a coin",
    intuition="The left side and its slope vanish at t = 0, and its second derivative is a variance of at"
    " most 1/4.",
)


@book.lemma(
    "hoeffding-unit",
    E(exp(t * (X - E(X)))) <= exp(t**2 / 8),
    given=[between(X, 0, 1)],
    title="Hoeffding's lemma on the unit interval",
    example={X: 0},
)
def hoeffding_unit(proof: Script) -> None:
    """The chord replaces the variable by a coin with the same mean."""
    proof.have(between(E(X), 0, 1))
    proof.have(1 - E(X) + E(X) * exp(t) > 0)
    with proof.almost_surely():
        proof.use(exp_chord(x=X))
        proof.have(exp(t * (X - E(X))) <= exp(-t * E(X)) * (1 - X + X * exp(t)))
    proof.start(E(exp(t * (X - E(X)))))
    proof.le(E(exp(-t * E(X)) * (1 - X + X * exp(t))))
    proof.eq(exp(-t * E(X)) * (1 - E(X) + E(X) * exp(t)))
    proof.eq(exp(log(1 - E(X) + E(X) * exp(t)) - t * E(X)))
    proof.le(exp(t**2 / 8), by=two_point(p=E(X)))


@book.lemma(
    "hoeffding-lemma",
    E(exp(t * (X - E(X)))) <= exp(t**2 * (b - a) ** 2 / 8),
    given=[between(X, a, b)],
    title="Hoeffding's lemma",
    example={X: 0, a: 0, b: 1},
)
def hoeffding_lemma(proof: Script) -> None:
    """Rescale to the unit interval. An interval of length zero leaves a constant."""
    proof.have(defined(E(X), E(exp(t * (X - E(X))))))
    with proof.assume(a < b):
        unit = (X - a) / (b - a)
        proof.have(Eq(E(unit), (E(X) - a) / (b - a)))
        proof.start(E(exp(t * (X - E(X)))))
        proof.eq(E(exp(t * (b - a) * (unit - E(unit)))))
        proof.le(exp(t**2 * (b - a) ** 2 / 8), by=hoeffding_unit(X=unit, t=t * (b - a)))
    with proof.assume(a >= b):
        proof.have(Eq(E(X), a))
        proof.have(Eq(E(exp(t * (X - E(X)))), 1))


A = Space("A")
z, D, S = symbols("z", A), symbols("D", Laws(A)), symbols("S", Sequences(A))
f = function("f", A, Reals)
n, i = integers("n i")
one, draws = (z, D), (S, sample(D, n))
deviation = Sum(f(S[i]), (i, 1, n)) / n - E(f(z), one)
bounded = [almost_surely(between(f(z), a, b), one), a < b, n >= 1, eps >= 0]
tail = exp(-2 * n * eps**2 / (b - a) ** 2)
coin = {a: -1, b: 1}


@book.lemma(
    "hoeffding-upper",
    P(deviation >= eps, draws) <= tail,
    given=bounded,
    title="Hoeffding's inequality, upper tail",
    example=coin,
)
def hoeffding_upper(proof: Script) -> None:
    """Chernoff's bound at the best rate, with Hoeffding's lemma for each draw."""
    rate, mean = 4 * eps / (b - a) ** 2, E(f(z), one)
    centred = Sum(f(S[i]) - mean, (i, 1, n))
    proof.have(defined(mean))
    proof.use(hoeffding_lemma(X=f(z), t=rate).under(*one))
    proof.use(sample_generating_function(f=Lambda(z, f(z) - mean), t=rate, c=rate**2 * (b - a) ** 2 / 8))
    proof.start(P(deviation >= eps, draws))
    proof.le(P(centred >= n * eps, draws))
    proof.le(
        exp(-rate * n * eps) * E(exp(rate * centred), draws),
        by=chernoff(X=centred, c=n * eps, t=rate).under(*draws),
    )
    proof.le(exp(-rate * n * eps) * exp(n * rate**2 * (b - a) ** 2 / 8))
    proof.eq(tail)


@book.lemma(
    "hoeffding-lower",
    P(deviation <= -eps, draws) <= tail,
    given=bounded,
    title="Hoeffding's inequality, lower tail",
    example=coin,
)
def hoeffding_lower(proof: Script) -> None:
    """The upper tail of the opposite function."""
    proof.have(Eq(E(-f(z), one), -E(f(z), one)))
    proof.start(P(deviation <= -eps, draws))
    proof.le(P(Sum(-f(S[i]), (i, 1, n)) / n - E(-f(z), one) >= eps, draws))
    proof.le(tail, by=hoeffding_upper(f=Lambda(z, -f(z)), a=-b, b=-a))


@book.lemma(
    "hoeffding",
    P(abs(deviation) >= eps, draws) <= 2 * tail,
    given=bounded,
    title="Hoeffding's inequality",
    example=coin,
)
def hoeffding(proof: Script) -> None:
    """A large deviation is in one tail or the other."""
    proof.start(P(abs(deviation) >= eps, draws))
    proof.le(P(deviation >= eps, draws) + P(deviation <= -eps, draws))
    proof.le(2 * tail, by=[hoeffding_upper, hoeffding_lower])
