"""Each way to a definite integral finds its value, and the facts behind them keep their conditions."""

import pytest

from proofbook.kernel import FACTS, Goal, check
from proofbook.kernel.algebra.simplifier import granted
from proofbook.kernel.verdicts import main_goal
from proofbook.language import build as b
from proofbook.language.parser import parse_claim
from proofbook.language.sorts import INT
from proofbook.language.terms import lam, num, substitute, var
from proofbook.search import Budget, prove

VALUES = {
    "an inversion": ("log(x)/(25 + x^2), (x, 0, oo)", "pi*log(5)/10"),
    "a parameter": ("(atan(5*x) - atan(2*x))/x, (x, 0, oo)", "pi*log(5/2)/2"),
    "a parameter under a wave": ("exp(-3*x)*sin(2*x)/x, (x, 0, oo)", "atan(2/3)"),
    "a geometric series": ("x*log(x)/(1 + x^2), (x, 0, 1)", "-pi^2/48"),
    "an exponential series": ("x^(-2*x), (x, 0, 1)", "Sum(2^(k - 1)/k^k, (k, 1, oo))"),
    "poles, then single waves": ("(1 - cos(2*x))^2/x^2, (x, 0, oo)", "pi"),
    "parts": ("x/tan(2*x), (x, 0, pi/4)", "pi*log(2)/8"),
    "a Gaussian in x - 1/x": ("exp(-9*x^2 - 1/x^2), (x, 0, oo)", "sqrt(pi)*exp(-6)/6"),
    "a root of a square": ("sqrt(1 + cos(4*x)), (x, 0, pi/8)", "sqrt(2)/2*sin(pi/4)"),
    "W as the variable": ("LambertW(x)/x^(4/3), (x, 0, oo)", "3^(5/3)*gamma(2/3)"),
    "a moment of a wave": ("x*exp(-x^2)*sin(4*x), (x, 0, oo)", "sqrt(pi)*exp(-4)"),
    "a Mellin transform": ("sin(x^4), (x, 0, oo)", "gamma(1/4)*sin(pi/8)/4"),
    "Euler's substitution": ("1/((1 + 8*x^2)*sqrt(1 - x^2)), (x, 0, 1)", "pi/6"),
    "like constants": ("1/sqrt(x^2 - 4), (x, 2, 4)", "log(26 + 15*sqrt(3))/3"),
}
BOUNDS = {
    "an oscillating tail": ("cos(2*x)/sqrt(x), (x, 1, oo)", "-0.4497", "0.002"),
    "a slow tail": ("(2 + 1/x)/(x*log(x)^3), (x, 3, oo)", "0.9085", "0.002"),
}


def is_proved(text, *givens, integers=()):
    goal = main_goal(parse_claim(text, givens, integers))
    proof = prove(goal, Budget(4000))
    return proof is not None and check(goal, proof) is not None


@pytest.mark.parametrize(("integral", "value"), VALUES.values(), ids=VALUES)
def test_the_value_is_found(integral, value):
    assert is_proved(f"Integral({integral}) = {value}")


@pytest.mark.parametrize(("integral", "value", "error"), BOUNDS.values(), ids=BOUNDS)
def test_a_far_end_is_enclosed(integral, value, error):
    assert is_proved(f"abs(Integral({integral}) - ({value})) <= {error}")


def test_a_rational_series_is_an_integral():
    assert is_proved("Sum((-1)^k/(3*k + 2), (k, 0, oo)) = pi/(3*sqrt(3)) - log(2)/3")


def test_a_sine_is_zero_only_at_a_multiple_of_pi():
    assert is_proved("sin(2*x)/sin(x) = 2*cos(x)", "x/pi != floor(x/pi)")
    assert not is_proved("cos(x) != 0", "x/pi != floor(x/pi)")


def premises(name, **values):
    formula = FACTS[name].formula
    named = {x: values[x.name] for x in formula.free if x.name in values}
    return list(b.conjuncts(substitute(formula, named).args[0]))


def is_denied(statement):
    return prove(Goal((), b.Not(statement)), Budget(500)) is not None


def test_an_exchange_of_integrals_needs_an_integrable_bound():
    """With the kernel (s - x)/(s + x)^3 on the unit square, the two orders give 1/2 and -1/2."""
    s = var("s")
    least_bound = lam(s, 1 / (2 * s) - 1 / (1 + s) ** 2)
    asked = premises("integral_swap", H=least_bound, p=b.ZERO, q=b.ONE)
    assert any(is_denied(part) for part in asked if not part.free)


def test_an_exchange_of_a_series_needs_absolute_convergence():
    k = var("k", INT)
    asked = premises("integral_termwise", w=lam(k, (-1) ** k), areas=lam(k, 1 / (k + 1)))
    assert any(is_denied(part) for part in asked if not part.free)


def test_the_reflection_formula_is_not_offered_at_a_pole():
    (condition,) = premises("euler-reflection", x=num(2))
    sine, product = (part.args[0] for part in condition.args)
    assert not granted(()).ratio(sine) and not granted(()).ratio(product)
    assert is_proved("gamma(z + 1)*gamma(-z) = -pi/sin(pi*z)", "1 < z", "z < 2")


def test_binomials_with_a_real_top_keep_their_recurrences():
    assert is_proved("(z - k)*binomial(z, k) = z*binomial(z - 1, k)", integers=["k"])
