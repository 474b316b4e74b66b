"""Facts about binomial coefficients and whole powers."""

from proofbook.kernel.facts.table import state
from proofbook.language.build import And, binomial, exp, factorial, symbols
from proofbook.language.sorts import INT, REAL

j, k, n = symbols("j k n", INT)
x, y = symbols("x y", REAL)

binomial_power_bound = state(
    "binomial_power_bound",
    "Each factor of a falling product is at most the first.",
    And(0 <= binomial(n, k), binomial(n, k) <= n**k / factorial(k)),
    *(n >= 0, k >= 0),
)
binomial_term_bound = state(
    "binomial_term_bound",
    "A term of a binomial expansion of non-negative numbers is at most the whole.",
    binomial(n, k) * x**k * y ** (n - k) <= (x + y) ** n,
    *(n >= 0, x >= 0, y >= 0),
)
binomial_central = state(
    "binomial_central",
    "Binomial coefficients grow towards the middle of their row.",
    binomial(n, k) <= binomial(n, j),
    *(n >= 0, abs(2 * j - n) <= abs(2 * k - n)),
)
exp_term_bound = state(
    "exp_term_bound",
    "At a positive number, a term of the exponential series is less than the whole.",
    x**n / factorial(n) < exp(x),
    *(n >= 0, x > 0),
)
