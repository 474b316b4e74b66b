"""Tail bounds. Each puts a function over an indicator, and takes means."""

from proofbook import (
    E,
    Eq,
    Exists,
    Implies,
    Integers,
    Lambda,
    Laws,
    Not,
    P,
    Pr,
    Script,
    Space,
    Statements,
    Sum,
    Var,
    between,
    defined,
    exp,
    fact,
    false,
    function,
    indicator,
    integers,
    omega,
    random,
    random_family,
    symbols,
    true,
)
from proofbook.toolbox.base import book

X = random("X")
b, c, t, delta = symbols("b c t delta")

markov = book.lemma(
    "markov",
    P(X >= c) <= E(X) / c,
    given=[X >= 0, c > 0, defined(E(X))],
    title="Markov's inequality",
    intuition="A non-negative variable cannot often be large unless its mean is large.",
)


@book.lemma(
    "markov-confidence",
    P(X <= b / delta) >= 1 - delta,
    given=[X >= 0, E(X) <= b, delta > 0],
    title="Markov's inequality, at a given confidence",
)
def markov_confidence(proof: Script) -> None:
    """The same bound, solved for the level that is exceeded with probability at most delta."""
    proof.have(E(X) >= 0)
    with proof.assume(b > 0):
        proof.start(P(X <= b / delta))
        proof.ge(1 - P(X >= b / delta))
        proof.ge(1 - E(X) / (b / delta), by=markov(c=b / delta))
        proof.ge(1 - delta)
    with proof.assume(b <= 0):
        proof.use(fact("mean_zero")(D=Pr, f=Lambda(omega, X)))
        proof.have(Eq(P(X <= b / delta), 1))


@book.lemma(
    "variance",
    Eq(Var(X), E(X**2) - E(X) ** 2),
    given=[defined(E(X**2))],
    title="The variance from two moments",
)
def variance(proof: Script) -> None:
    """A finite second moment makes the mean finite too."""
    proof.have(defined(E(X)), "as |X| is at most 1 + X^2")


@book.lemma(
    "chebyshev",
    P(abs(X - E(X)) >= c) <= Var(X) / c**2,
    given=[c > 0, defined(Var(X))],
    title="Chebyshev's inequality",
)
def chebyshev(proof: Script) -> None:
    """Markov's inequality for the squared deviation."""
    proof.start(P(abs(X - E(X)) >= c))
    proof.le(P((X - E(X)) ** 2 >= c**2))
    proof.le(Var(X) / c**2, by=markov(X=(X - E(X)) ** 2, c=c**2))


mu, v = symbols("mu v")


@book.lemma(
    "cantelli",
    P(X <= mu - c) <= v / (v + c**2),
    given=[Eq(E(X), mu), Eq(Var(X), v), c > 0],
    title="Cantelli's inequality",
)
def cantelli(proof: Script) -> None:
    """Of all the parabolas that lie over the indicator of one tail, take the one with the least mean."""
    proof.have(v >= 0, "a variance is the mean of a square")
    proof.have(Eq(E((X - mu) ** 2), v))
    proof.start(P(X <= mu - c))
    proof.le(E((v - c * (X - mu)) ** 2) / (v + c**2) ** 2, "the indicator lies under the parabola")
    proof.eq((v**2 + c**2 * v) / (v + c**2) ** 2, "linearity")
    proof.eq(v / (v + c**2))


chernoff = book.lemma(
    "chernoff",
    P(X >= c) <= exp(-t * c) * E(exp(t * X)),
    given=[t >= 0, defined(E(exp(t * X)))],
    title="Chernoff's bound",
    intuition="An exponential lies over the indicator of a tail, whatever its rate.",
)

i, N = integers("i N")
x, D = symbols("x", Space("A")), symbols("D", Laws(Space("A")))
A = function("A", Integers, Space("A"), Statements)
some = Exists(i, A(i, x), where=between(i, 1, N))


a, n, j = integers("a n j")
event, B = random("A", Statements), random_family("B", Statements)
in_range = between(i, a, n)


@book.lemma(
    "union-of-events",
    P(event) <= Sum(P(B[i]), (i, a, n)),
    given=[Implies(event, Exists(i, B[i], where=in_range))],
    title="The union bound, for an event within the union",
    example={event: false},
)
def union_of_events(proof: Script) -> None:
    """Where one of the events happens, their indicators sum to at least 1."""
    count = Sum(indicator(B[i]), (i, a, n))
    with proof.almost_surely():
        with proof.assume(event):
            proof.obtain(j, between(j, a, n) & B[j])
            proof.have(count >= 1, by=fact("sum_term_le")(f=Lambda(i, indicator(B[i])), a=a, b=n, j=j))
        proof.have(count >= 0)
        proof.have(indicator(event) <= count)
    proof.start(P(event))
    proof.le(E(count))
    proof.eq(Sum(P(B[i]), (i, a, n)))


@book.lemma(
    "intersection-of-events",
    P(event) >= 1 - Sum(P(B[i]), (i, a, n)),
    given=[Implies(Not(event), Exists(i, B[i], where=in_range))],
    title="The union bound, for an event that fails only within the union",
    example={event: true},
)
def intersection_of_events(proof: Script) -> None:
    """The union bound for the opposite event."""
    proof.use(union_of_events(A=Not(event)))


union_bound = book.lemma(
    "union-bound", P(some, (x, D)) <= Sum(P(A(i, x), (x, D)), (i, 1, N)), title="The union bound"
)
