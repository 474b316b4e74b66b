"""Integrals: their general laws, each for the four shapes of a range, and the standard definite ones."""

from __future__ import annotations

from collections.abc import Callable

from proofbook.kernel.facts.series import has_sum
from proofbook.kernel.facts.table import Fact, state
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
    Integral,
    between,
    exp,
    gamma,
    ordered,
    symbols,
)
from proofbook.language.sorts import BOOL, INT, REAL, function
from proofbook.language.terms import Operand, Term, lam, make, var

f, g = symbols("f g", function(REAL, REAL))
a, b, c, p, q, s, u, v, x = symbols("a b c p q s u v x", REAL)
k = var("k", INT)

# By whether the lower and the upper end are infinite.
Family = dict[tuple[bool, bool], Fact]
_SHAPES = {
    "": (a, b),
    "_to_infinity": (a, OO),
    "_from_infinity": (MINUS_OO, b),
    "_whole_line": (MINUS_OO, OO),
}


def _converges(integral: Term) -> Term:
    return make("integral_converges", *integral.args)


def _has_value(integral: Term, value: Operand) -> Term:
    return And(_converges(integral), Eq(integral, value))


def _family(law: Callable[[Term, Term], tuple[Term, ...]]) -> Family:
    """`law` gives a statement and its conditions. Its name and docstring are those of the facts."""
    return {
        (low == MINUS_OO, high == OO): state(law.__name__ + suffix, law.__doc__ or "", *law(low, high))
        for suffix, (low, high) in _SHAPES.items()
    }


def _throughout(low: Term, high: Term, statement: Term) -> Term:
    return And(ordered(low, high), ForAll(x, Implies(between(x, low, high, strict=True), statement)))


@_family
def integral_reverse(low: Term, high: Term) -> tuple[Term, ...]:
    """An integral changes sign when its limits are swapped."""
    forwards, backwards = Integral(f(x), x, low, high), Integral(f(x), x, high, low)
    return (And(Iff(_converges(forwards), _converges(backwards)), Eq(backwards, -forwards)),)


@_family
def integral_split(low: Term, high: Term) -> tuple[Term, ...]:
    """An integral splits at any point of its range."""
    whole, left, right = (Integral(f(x), x, *ends) for ends in ((low, high), (low, c), (c, high)))
    both = And(_converges(left), _converges(right))
    return And(Iff(_converges(whole), both), Implies(both, Eq(whole, left + right))), between(c, low, high)


@_family
def integral_congr(low: Term, high: Term) -> tuple[Term, ...]:
    """Equal integrands have equal integrals."""
    of_f, of_g = Integral(f(x), x, low, high), Integral(g(x), x, low, high)
    return And(Iff(_converges(of_f), _converges(of_g)), Eq(of_f, of_g)), _throughout(
        low, high, Eq(f(x), g(x))
    )


@_family
def integral_linear(low: Term, high: Term) -> tuple[Term, ...]:
    """Convergent integrals may be scaled and added."""
    of_f, of_g = Integral(f(x), x, low, high), Integral(g(x), x, low, high)
    return (
        _has_value(Integral(f(x) + c * g(x), x, low, high), u + c * v),
        _has_value(of_f, u),
        _has_value(of_g, v),
    )


@_family
def integral_zero(low: Term, high: Term) -> tuple[Term, ...]:
    """The integral of 0 is 0."""
    return (_has_value(Integral(0, x, low, high), 0),)


@_family
def integral_mono(low: Term, high: Term) -> tuple[Term, ...]:
    """Convergent integrals compare as their integrands do."""
    of_f, of_g = Integral(f(x), x, low, high), Integral(g(x), x, low, high)
    return of_f <= of_g, _converges(of_f), _converges(of_g), _throughout(low, high, f(x) <= g(x))


@_family
def integral_mono_strict(low: Term, high: Term) -> tuple[Term, ...]:
    """Convergent integrals compare strictly if their integrands do."""
    of_f, of_g = Integral(f(x), x, low, high), Integral(g(x), x, low, high)
    below = _throughout(low, high, f(x) < g(x))
    return of_f < of_g, _converges(of_f), _converges(of_g), ordered(low, high, strict=True), below


kernel, bound = symbols("kernel bound", function(REAL, REAL, REAL))
G, H = symbols("G H", function(REAL, REAL))
terms, (w, areas) = var("terms", function(INT, REAL, REAL)), symbols("w areas", function(INT, REAL))


@_family
def integral_swap(low: Term, high: Term) -> tuple[Term, ...]:
    """Fubini's theorem: under an integrable bound, the order of two integrals does not matter."""
    whole, within = Integral(f(x), x, low, high), And(between(s, p, q, strict=True), B.Ne(s, c))
    swapped, size = Integral(G(s), s, p, q), Integral(H(s), s, p, q)
    return (
        Eq(whole, v),
        *(p < q, _converges(whole), _has_value(swapped, v), _converges(size)),
        _throughout(low, high, _has_value(Integral(kernel(s, x), s, p, q), f(x))),
        ForAll(s, Implies(within, _has_value(Integral(kernel(s, x), x, low, high), G(s)))),
        ForAll(s, Implies(within, _has_value(Integral(bound(s, x), x, low, high), H(s)))),
        ForAll(s, Implies(within, _throughout(low, high, abs(kernel(s, x)) <= bound(s, x)))),
    )


@_family
def integral_termwise(low: Term, high: Term) -> tuple[Term, ...]:
    """A series may be integrated term by term, if the integrals of the terms' sizes have a sum."""
    whole = Integral(f(x), x, low, high)
    return (
        has_sum(B.Sum(w(k) * areas(k), k, 0, OO), whole),
        *(_converges(whole), make("sum_converges", lam(k, abs(w(k)) * areas(k)), 0, OO)),
        _throughout(low, high, has_sum(B.Sum(w(k) * terms(k, x), k, 0, OO), f(x))),
        ForAll(k, Implies(k >= 0, _has_value(Integral(terms(k, x), x, low, high), areas(k)))),
        ForAll(k, Implies(k >= 0, _throughout(low, high, terms(k, x) >= 0))),
    )


_quotient = B.Limit((f(a + x) - f(a)) / x, x, 0)
_slope = make("derivative", lam(x, f(x)), a)
derivative_as_limit = state(
    "derivative_as_limit",
    "The definition of a derivative.",
    And(
        Iff(make("differentiable", *_slope.args), make("limit_exists", *_quotient.args)),
        Eq(_slope, _quotient),
    ),
)
_holds = var("holds", function(REAL, BOOL))
near_a_point = state(
    "near_a_point",
    "What holds within some distance of a point holds near it.",
    make("near", lam(x, _holds(x)), a),
    *(c > 0, ForAll(x, Implies(And(a - c < x, x < a + c), _holds(x)))),
)
near_infinity = state(
    "near_infinity",
    "What holds beyond some point holds near infinity.",
    make("near", lam(x, _holds(x)), OO),
    ForAll(x, Implies(c < x, _holds(x))),
)
integral_empty = state(
    "integral_empty",
    "An integral over a single point is 0.",
    _has_value(Integral(f(x), x, a, b), 0),
    Eq(a, b),
)


def _row(name: str, about: str, integrand: Term, value: Term, *conditions: Term, high: Term = OO) -> None:
    """The integral of `integrand` over x from 0 to `high`. The search finds it by that shape."""
    state(name, about, _has_value(Integral(integrand, x, 0, high), value), *conditions)


_row(
    "gamma_integral",
    "Euler's integral for gamma, with a power for its variable.",
    x ** (s - 1) * exp(-c * x**p),
    gamma(s / p) / (p * c ** (s / p)),
    *(s > 0, c > 0, p > 0),
)
_row(
    "beta_integral",
    "Euler's beta integral.",
    x ** (p - 1) * (1 - x) ** (q - 1),
    gamma(p) * gamma(q) / gamma(p + q),
    *(p > 0, q > 0),
    high=B.ONE,
)
_row(
    "beta_integral_to_infinity",
    "Euler's beta integral, over the positive numbers.",
    x ** (s - 1) * (1 + c * x**p) ** -q,
    gamma(s / p) * gamma(q - s / p) / (p * gamma(q) * c ** (s / p)),
    *(s > 0, c > 0, p > 0, s < p * q),
)
_row(
    "zeta_integral",
    "Riemann's integral for zeta.",
    x ** (s - 1) / (exp(c * x) - 1),
    gamma(s) * B.Sum(1 / k**s, k, 1, OO) / c**s,
    *(s > 1, c > 0),
)
_row(
    "eta_integral",
    "The integral for the alternating zeta function.",
    x ** (s - 1) / (exp(c * x) + 1),
    gamma(s) * B.Sum((-1) ** (k + 1) / k**s, k, 1, OO) / c**s,
    *(s > 0, c > 0),
)
_row(
    "gaussian_cosine_integral",
    "The Fourier transform of a Gaussian.",
    exp(-c * x**2) * B.cos(p * x),
    B.sqrt(PI / c) * exp(-(p**2) / (4 * c)) / 2,
    c > 0,
)
_row(
    "laplace_integral",
    "The Fourier transform of a Cauchy density.",
    B.cos(p * x) / (1 + c * x**2),
    PI * exp(-abs(p) / B.sqrt(c)) / (2 * B.sqrt(c)),
    c > 0,
)
_row(
    "laplace_sine_integral",
    "The companion of the Fourier transform of a Cauchy density.",
    x * B.sin(p * x) / (1 + c * x**2),
    B.sign(p) * PI * exp(-abs(p) / B.sqrt(c)) / (2 * c),
    c > 0,
)
_row(
    "frullani_cosines", "Frullani's integral.", (B.cos(p * x) - B.cos(q * x)) / x, B.log(q / p), p > 0, q > 0
)
_row("dirichlet_integral", "Dirichlet's integral.", B.sin(p * x) / x, B.sign(p) * PI / 2)
_row("fejer_integral", "The integral of Fejer's kernel.", B.sin(p * x) ** 2 / x**2, abs(p) * PI / 2)
_row("frullani_integral", "Frullani's integral.", (exp(-p * x) - exp(-q * x)) / x, B.log(q / p), p > 0, q > 0)
for name, wave in (("sine", B.sin), ("cosine", B.cos)):
    _row(f"fresnel_{name}_integral", "Fresnel's integral.", wave(c * x**2), B.sqrt(PI / (8 * c)), c > 0)
    value = gamma(s) * wave(PI * s / 2) / c**s
    _row(f"mellin_{name}", "A Mellin transform.", x ** (s - 1) * wave(c * x), value, c > 0, s > 0, s < 1)
_row("log_sine_integral", "Euler's log-sine integral.", B.log(B.sin(x)), -PI * B.log(2) / 2, high=PI / 2)
_row(
    "dilogarithm_integral",
    "The integral for the dilogarithm.",
    B.log(1 - c * x) / x,
    -B.Sum(c**k / k**2, k, 1, OO),
    abs(c) <= 1,
    high=B.ONE,
)
