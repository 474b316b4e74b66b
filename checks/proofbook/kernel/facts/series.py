"""Infinite series: their general laws, and the standard ones with their ranges of convergence."""

from __future__ import annotations

from proofbook.kernel.facts.table import state
from proofbook.language import build as B
from proofbook.language.build import (
    MINUS_OO,
    OO,
    PI,
    And,
    Eq,
    ForAll,
    Iff,
    Implies,
    Not,
    Sum,
    factorial,
    log,
    sqrt,
    symbols,
)
from proofbook.language.sorts import INT, REAL, function
from proofbook.language.terms import Operand, Term, lam, make, num, var

f, g, h = symbols("f g h", function(INT, REAL))
G = var("G", function(REAL, REAL))
a, j, k, m, n = symbols("a j k m n", INT)
c, p, u, v, x, y = symbols("c p u v x y", REAL)


def _converges(series: Term) -> Term:
    return make("sum_converges", *series.args)


def has_sum(series: Term, value: Operand) -> Term:
    """That a series converges, and to this value."""
    return And(_converges(series), Eq(series, value))


def _alike(left: Term, right: Term) -> Term:
    return And(Iff(_converges(left), _converges(right)), Eq(left, right))


def _each(statement: Term) -> Term:
    return ForAll(k, Implies(a <= k, statement))


def _tends_to(value: Operand) -> Term:
    return And(make("limit_exists", lam(x, G(x)), OO), Eq(B.Limit(G(x), x, OO), value))


of_f, of_g, tail = Sum(f(k), k, a, OO), Sum(g(k), k, a, OO), Sum(f(k), k, j + 1, OO)

series_split = state(
    "series_split",
    "A series is a partial sum and a tail.",
    And(
        Iff(_converges(of_f), _converges(tail)),
        Implies(_converges(tail), Eq(of_f, Sum(f(k), k, a, j) + tail)),
    ),
    a <= j + 1,
)
series_shift = state(
    "series_shift", "A series' index may be shifted.", _alike(of_f, Sum(f(k + j), k, a - j, OO))
)
series_reverse = state(
    "series_reverse",
    "A series that runs downwards may be turned round.",
    _alike(Sum(f(k), k, MINUS_OO, a), Sum(f(-k), k, -a, OO)),
)
series_both_ways = state(
    "series_both_ways",
    "A series over all the integers is the sum of its two halves.",
    has_sum(Sum(f(k), k, MINUS_OO, OO), Sum(f(-k), k, 1, OO) + Sum(f(k), k, 0, OO)),
    _converges(Sum(f(-k), k, 1, OO)),
    _converges(Sum(f(k), k, 0, OO)),
)
series_congr = state(
    "series_congr", "Equal terms make equal series.", _alike(of_f, of_g), _each(Eq(f(k), g(k)))
)
series_linear = state(
    "series_linear",
    "Convergent series may be scaled and added.",
    has_sum(Sum(f(k) + c * g(k), k, a, OO), u + c * v),
    has_sum(of_f, u),
    has_sum(of_g, v),
)
series_mono = state(
    "series_mono",
    "Convergent series compare term by term, and strictly if their first terms do.",
    And(of_f <= of_g, Implies(f(a) < g(a), of_f < of_g)),
    _converges(of_f),
    _converges(of_g),
    _each(f(k) <= g(k)),
)
series_telescopes = state(
    "series_telescopes",
    "A series of differences telescopes.",
    has_sum(Sum(G(k + 1) - G(k), k, a, OO), c - G(a)),
    _tends_to(c),
)
series_zero = state("series_zero", "A series of zeros has the sum 0.", has_sum(Sum(0, k, a, OO), 0))
ratio_test = state(
    "ratio_test",
    "A series whose terms shrink by a ratio below 1 is within the geometric series of that ratio.",
    And(_converges(of_f), abs(of_f) <= abs(f(a)) / (1 - c)),
    *(0 <= c, c < 1, _each(abs(f(k + 1)) <= c * abs(f(k)))),
)
series_alternates = state(
    "series_alternates",
    "Leibniz's test: an alternating series whose terms shrink to 0 lies between 0 and its first term.",
    And(_converges(of_f), B.between(of_f, B.Min(0, f(a)), B.Max(0, f(a)))),
    _tends_to(0),
    _each(And(Eq(abs(f(k)), G(k)), f(k) * f(k + 1) <= 0, G(k + 1) <= G(k))),
)
series_diverges = state(
    "series_diverges",
    "A series diverges if its terms stay away from 0.",
    Not(_converges(of_f)),
    *(c > 0, make("near", lam(x, G(x) >= c), OO), _each(Eq(abs(f(k)), G(k)))),
)
series_never_shrinks = state(
    "series_never_shrinks",
    "A series diverges if its terms never shrink.",
    Not(_converges(of_f)),
    *(B.Ne(f(a), 0), _each(abs(f(k + 1)) >= abs(f(k)))),
)


def _falls(high: Term) -> Term:
    return ForAll(x, ForAll(y, Implies(And(a <= x, x <= y, B.ordered(y, high)), G(y) <= G(x))))


_area, _whole_area = (B.Integral(G(x), x, a, high) for high in (n, OO))
sum_integral_test = state(
    "sum_integral_test",
    "The sum of a falling function exceeds its integral by between its last and its first term.",
    B.between(Sum(G(k), k, a, n), _area + G(n), _area + G(a)),
    *(a <= n, _falls(n)),
)
integral_test = state(
    "integral_test",
    "The series of a falling function exceeds its integral by at most its first term.",
    And(_converges(Sum(G(k), k, a, OO)), B.between(Sum(G(k), k, a, OO), _whole_area, _whole_area + G(a))),
    *(make("integral_converges", *_whole_area.args), _falls(OO)),
)
_endless = B.Product(f(k), k, a, OO)
product_telescopes = state(
    "product_telescopes",
    "An infinite product of quotients telescopes.",
    And(make("product_converges", *_endless.args), Eq(_endless, c / G(a))),
    *(_tends_to(c), B.Ne(c, 0), _each(And(B.Ne(G(k), 0), Eq(f(k) * G(k), G(k + 1))))),
)
_sine, _sinh = (B.Product(1 + side * x**2 / k**2, k, 1, OO) for side in (-1, 1))
sine_product = state(
    "sine_product",
    "Euler's product for the sine.",
    And(make("product_converges", *_sine.args), Eq(_sine, B.sin(PI * x) / (PI * x))),
    B.Ne(B.sin(PI * x), 0),
)
sinh_product = state(
    "sinh_product",
    "Euler's product for sinh.",
    And(make("product_converges", *_sinh.args), Eq(_sinh, B.sinh(PI * x) / (PI * x))),
    B.Ne(x, 0),
)
exp_series_product = state(
    "exp_series_product",
    "An infinite product of positive factors is the exponential of the series of their logarithms.",
    And(make("product_converges", *_endless.args), Eq(_endless, B.exp(Sum(log(f(k)), k, a, OO)))),
    *(_each(f(k) > 0), _converges(Sum(log(f(k)), k, a, OO))),
)


def _standard(name: str, about: str, term: Term, value: Operand, *conditions: Term, high: Term = OO) -> None:
    """A row: the sum of `term` over k from 0 to `high`. The search finds it by that shape."""
    total = Sum(term, k, 0, high)
    state(name, about, has_sum(total, value) if high == OO else Eq(total, value), *conditions)


sign, odd = (-1) ** k, 2 * k + 1
_binomial_term = B.binomial(n, k) * x**k * y ** (n - k)
_standard("binomial_theorem", "The binomial theorem.", _binomial_term, (x + y) ** n, n >= 0, high=n)
for name, weight, value in (
    ("first", k, n * x * (x + y) ** (n - 1)),
    ("second", k * (k - 1), n * (n - 1) * x**2 * (x + y) ** (n - 2)),
):
    about = f"The {name} derivative of the binomial theorem."
    _standard(f"binomial_{name}_derivative", about, weight * _binomial_term, value, n >= 0, high=n)
_standard(
    "vandermonde",
    "Vandermonde's convolution.",
    B.binomial(x, k) * B.binomial(y, n - k),
    B.binomial(x + y, n),
    n >= 0,
    high=n,
)
_standard("exp_series", "The exponential series.", x**k / factorial(k), B.exp(x))
_standard("cos_series", "The cosine series.", sign * x ** (2 * k) / factorial(2 * k), B.cos(x))
_standard("sin_series", "The sine series.", sign * x**odd / factorial(odd), B.sin(x))
_standard("cosh_series", "The series of cosh.", x ** (2 * k) / factorial(2 * k), B.cosh(x))
_standard("sinh_series", "The series of sinh.", x**odd / factorial(odd), B.sinh(x))
_standard("erf_series", "The series of erf.", sign * x**odd / (factorial(k) * odd), sqrt(PI) * B.erf(x) / 2)
_standard(
    "erf_positive_series",
    "The series of erf with positive terms.",
    4**k * factorial(k) * x**odd / factorial(odd),
    sqrt(PI) * B.exp(x**2) * B.erf(x) / 2,
)
_standard(
    "lambert_series",
    "Lagrange's series for W.",
    (-k - 1) ** k * x ** (k + 1) / factorial(k + 1),
    B.lambertw(x),
    abs(x) <= B.exp(-1),
)
_standard("log_series", "Mercator's series.", x ** (k + 1) / (k + 1), -log(1 - x), x >= -1, x < 1)
_standard("atan_series", "Gregory's series.", sign * x**odd / odd, B.atan(x), abs(x) <= 1)
_standard(
    "atanh_series",
    "The odd part of Mercator's series.",
    x**odd / odd,
    (log(1 + x) - log(1 - x)) / 2,
    abs(x) < 1,
)
_standard("binomial_series", "Newton's binomial series.", B.binomial(p, k) * x**k, (1 + x) ** p, abs(x) < 1)
_standard(
    "negative_binomial_series",
    "Newton's series for a negative power.",
    B.gamma(k + p) * x**k / factorial(k),
    B.gamma(p) * (1 - x) ** -p,
    p > 0,
    abs(x) < 1,
)
_standard(
    "asin_series", "The series of asin.", B.binomial(2 * k, k) * x**odd / (4**k * odd), B.asin(x), abs(x) <= 1
)
_standard(
    "asin_slope_series",
    "Euler's series for the slope of the square of asin.",
    4**k * factorial(k) ** 2 * x**odd / factorial(odd),
    B.asin(x) / sqrt(1 - x**2),
    abs(x) < 1,
)
_standard(
    "asin_square_series",
    "Euler's series for the square of asin.",
    4**k * factorial(k) ** 2 * x ** (2 * k + 2) / (factorial(odd) * (k + 1)),
    B.asin(x) ** 2,
    abs(x) <= 1,
)
for power, divisor in ((2, 6), (4, 90), (6, 945)):
    _standard(f"zeta_{power}", f"Euler's value of zeta({power}).", 1 / (k + 1) ** power, PI**power / divisor)
_standard("odd_squares", "The odd terms of zeta(2).", 1 / odd**2, PI**2 / 8)
_standard(
    "alternating_squares", "The terms of zeta(2) with alternating signs.", sign / (k + 1) ** 2, PI**2 / 12
)
_standard("alternating_odd_cubes", "Euler's value of beta(3).", sign / odd**3, PI**3 / 32)
_standard(
    "coth_series",
    "The partial fractions of coth.",
    1 / ((k + 1) ** 2 + x**2),
    (PI * x / B.tanh(PI * x) - 1) / (2 * x**2),
    B.Ne(x, 0),
)
# Gauss's digamma theorem at the denominators whose sines are square roots.
for divisor, logs in (
    (2, 2 * log(2)),
    (3, 3 * log(3) / 2),
    (4, 3 * log(2)),
    (6, 2 * log(2) + 3 * log(3) / 2),
):
    for z in dict.fromkeys((num(1, divisor), num(divisor - 1, divisor))):
        _standard(
            f"digamma_{z.data.numerator}_{divisor}",
            f"The digamma function at {z.data}.",
            1 / (k + z) - 1 / (k + 1),
            logs + PI * B.cos(PI * z) / (2 * B.sin(PI * z)),
        )
