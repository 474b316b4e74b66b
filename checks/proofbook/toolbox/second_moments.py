"""Second moments: when means exist, and the free forms of the inequalities that rest on a square."""

from proofbook import (
    E,
    Eq,
    Implies,
    P,
    Script,
    Statements,
    defined,
    dominated_by,
    indicator,
    random,
    symbols,
    true,
)
from proofbook.toolbox.base import book
from proofbook.toolbox.convexity import discriminant

X, Y, Z, U, V = random("X Y Z U V")
A = random("A", Statements)
t = symbols("t")

product_mean_exists = book.lemma(
    "product-mean-exists",
    defined(E(X * Y)),
    given=[defined(E(X**2), E(Y**2))],
    by=dominated_by(X**2 + Y**2),
    title="A product of variables with mean squares has a mean",
    intuition="A product is no larger than the sum of the squares.",
)

bounded_factor = book.lemma(
    "bounded-factor",
    defined(E(U * V)),
    given=[abs(U) <= t, defined(E(V))],
    by=dominated_by(t * V),
    title="A bounded multiple of a variable with a mean has a mean",
    intuition="It is no larger than a constant multiple.",
)


@book.lemma(
    "cauchy-schwarz-product",
    E(Z) ** 2 <= E(U) * E(V),
    given=[U >= 0, V >= 0, Z**2 <= U * V, defined(E(U), E(V))],
    title="The Cauchy-Schwarz inequality, under a geometric mean",
    example={U: 1, V: 1, Z: 1},
)
def cauchy_schwarz_product(proof: Script) -> None:
    """U t^2 - 2 Z t + V is never negative, and so neither is its mean."""
    proof.have(defined(E(Z)), by=dominated_by(U + V))
    with proof.fix(t):
        proof.have(E(U) * t**2 - 2 * E(Z) * t + E(V) >= 0)
    proof.conclude(discriminant(a=E(U), b=E(Z), c=E(V)))


@book.lemma(
    "second-moment-tail",
    E(X) ** 2 <= E(X**2) * (1 - P(A)),
    given=[Implies(A, X >= 0), E(X) <= 0, defined(E(X**2))],
    title="The second moment method",
    intuition="It is Cantelli's inequality, and that of Paley and Zygmund.",
    example={X: 0, A: true},
)
def second_moment_tail(proof: Script) -> None:
    """A negative mean has to come from outside the event, where Cauchy and Schwarz bound it."""
    outside = 1 - indicator(A)
    proof.use(cauchy_schwarz_product(Z=X * outside, U=X**2, V=outside))
    proof.have(E(X * outside) <= E(X))
    proof.have(Eq(E(outside), 1 - P(A)))
