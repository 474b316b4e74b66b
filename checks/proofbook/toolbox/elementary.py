"""Bounds on the elementary functions, and other consequences of their first laws, for the search to use."""

from proofbook import (
    And,
    Eq,
    Implies,
    Rational,
    atan,
    cos,
    exp,
    gamma,
    log,
    pi,
    sin,
    sqrt,
    symbols,
)
from proofbook.toolbox.base import book

c, r, x, y = symbols("c r x y")

book.lemma(
    "sign-of-combination",
    And(y >= 0, Implies(r > 0, y > 0), Implies(And(c > 0, x > 0), y > 0)),
    given=[Eq(y, c * x + r), c >= 0, x >= 0, r >= 0],
    title="A non-negative multiple of a non-negative number, plus another, is non-negative",
)
book.lemma(
    "exp-taylor",
    And(Implies(x <= 0, exp(x) <= 1 + x + x**2 / 2), exp(x) >= 1 + x + x**2 / 2 + x**3 / 6),
    title="exp against its Taylor polynomials of degrees 2 and 3",
)
book.lemma(
    "exp-pade",
    And(Implies(x >= 0, exp(x) * (2 - x) <= 2 + x), Implies(x <= 0, exp(x) * (2 - x) >= 2 + x)),
    title="exp against its first Pade approximant",
)
book.lemma(
    "log-pade",
    And(Implies(x >= 1, (x + 1) * log(x) >= 2 * (x - 1)), Implies(x <= 1, (x + 1) * log(x) <= 2 * (x - 1))),
    given=[x > 0],
    title="log against its first Pade approximant",
)
book.lemma(
    "w-order",
    And(
        Implies(And(-1 <= x, x < y), x * exp(x) < y * exp(y)),
        Implies(And(x < y, y <= -1), x * exp(x) > y * exp(y)),
    ),
    title="x exp(x) falls until -1 and rises after it",
)
book.lemma(
    "sin-zero",
    Eq(x, 0),
    given=[Eq(sin(x), 0), -pi < x, x < pi],
    title="Within a half turn of 0, sin is 0 only at 0",
)
book.lemma(
    "sin-taylor",
    And(
        Implies(x > 0, And(x - x**3 / 6 < sin(x), sin(x) < x)),
        Implies(x < 0, And(x < sin(x), sin(x) < x - x**3 / 6)),
    ),
    title="sin lies between its first two Taylor polynomials",
)
book.lemma(
    "cos-taylor",
    And(1 - x**2 / 2 <= cos(x), cos(x) <= 1 - x**2 / 2 + x**4 / 24),
    title="cos lies between its Taylor polynomials of degrees 2 and 4",
)
book.lemma("sin-lipschitz", abs(sin(x) - sin(y)) <= abs(x - y), title="sin has slope at most 1")
book.lemma("cos-lipschitz", abs(cos(x) - cos(y)) <= abs(x - y), title="cos has slope at most 1")
book.lemma(
    "atan-range", And(-pi / 2 < atan(x), atan(x) < pi / 2), title="atan stays within a right angle of 0"
)
book.lemma(
    "gamma-step",
    And(gamma(x) > 0, Eq(gamma(x + 1), x * gamma(x))),
    given=[x > 0],
    title="The recurrence of gamma",
)
book.lemma(
    "gamma-duplication",
    Eq(gamma(2 * x), 2 ** (2 * x - 1) * gamma(x) * gamma(x + Rational(1, 2)) / sqrt(pi)),
    given=[x > 0],
    title="Legendre's duplication formula",
)
book.lemma(
    "gamma-reflection",
    Eq(gamma(1 - x), pi / (sin(pi * x) * gamma(x))),
    given=[0 < x, x < 1],
    title="Euler's reflection formula",
)
