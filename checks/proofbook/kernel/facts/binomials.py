"""Binomial coefficients with an integer below, inside Pascal's triangle and outside it."""

from proofbook.kernel.facts.table import state
from proofbook.language.build import And, Eq, Implies, Or, binomial, symbols
from proofbook.language.sorts import INT
from proofbook.language.terms import var

x = var("x")
k, n = symbols("k n", INT)

state("pascal_rule", "Pascal's rule.", Eq(binomial(x + 1, k), binomial(x, k) + binomial(x, k - 1)))
state(
    "falling_product",
    "Each binomial coefficient has one more factor above and below than the last.",
    Eq((k + 1) * binomial(x, k + 1), (x - k) * binomial(x, k)),
)
state(
    "pascal_triangle",
    "A binomial coefficient is 1 on the edge of Pascal's triangle, at least 1 inside it, and 0 outside.",
    And(
        Implies(Or(Eq(k, 0), Eq(k, n)), Eq(binomial(n, k), 1)),
        Implies(And(0 <= k, k <= n), binomial(n, k) >= 1),
        Implies(Or(k < 0, k > n), Eq(binomial(n, k), 0)),
    ),
    n >= 0,
)
