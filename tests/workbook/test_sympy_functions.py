"""sympy's functions work on a workbook's expressions, and keep their domains."""

import math
import pickle

import pytest
import sympy

import proofbook
from proofbook import E, Eq, Reals, Vectors, check, cos, exp, function, log, norm, random, sin, sqrt, symbols
from proofbook.language.meaning import defined

x, y = symbols("x y")
u, v = symbols("u v", Vectors("d"))
X = random("X")
f = function("f", Reals, Reals)


@pytest.mark.parametrize(
    ("result", "text"),
    [
        (lambda: sympy.expand((x + 1) ** 2), "x^2 + 2*x + 1"),
        (lambda: sympy.expand(E((X + 1) ** 2) <= (y - 1) * y), "E[X^2 + 2*X + 1] <= y^2 - y"),
        (lambda: sympy.expand(norm(u + v) ** 2), "dot(u, u) + 2*dot(u, v) + dot(v, v)"),
        (lambda: sympy.factor(1 / (x**2 - 1)), "1/((x - 1)*(x + 1))"),
        (lambda: sympy.simplify(sin(x) ** 2 + cos(x) ** 2), "1"),
        (lambda: sympy.together(1 / x + 1 / y), "(x + y)/(x*y)"),
        (lambda: sympy.diff(x**3 * y, x), "3*x^2*y"),
        (lambda: sympy.diff(f(x) ** 2, x), "2*f(x)*Derivative(f(x), x)"),
        (lambda: (x**2 + y).subs(x**2, y), "y + y"),
        (lambda: (x / x).xreplace({x: y}), "y/y"),
    ],
)
def test_a_rewriting_gives_an_expression(result, text):
    assert str(result()) == text and hasattr(result(), "term")


@pytest.mark.parametrize(
    ("result", "domain"),
    [
        (lambda: sympy.simplify(x / x), "x != 0"),
        (lambda: sympy.expand(sqrt(x) ** 2), "x >= 0"),
        (lambda: sympy.factor((x**2 - 1) / (x - 1)), "x - 1 != 0"),
        (lambda: sympy.simplify(sympy.simplify(exp(log(x))) - x), "x > 0"),
        (lambda: sympy.diff(log(x), x), "x > 0"),
        (lambda: (0 * log(x)).cancel(), "x > 0"),
    ],
)
def test_a_domain_that_sympy_would_lose_is_kept(result, domain):
    term = result().term
    assert str(term.args[0]) == domain and "false" in str(defined(term))


def test_a_simplified_claim_is_still_conditional():
    assert check(Eq(sympy.simplify(x / x), 1)).verdict == "conditional"
    assert check(Eq(sympy.simplify(x / x), 1), given="x > 0").verdict == "proved"


def test_sympy_does_not_decide_what_it_is_handed():
    assert check(sympy.Eq(x / x, 1)).verdict == check(sympy.Ne(1 / x, 0)).verdict == "conditional"
    assert check(sympy.Rational(1, 2) * x / x > 0).verdict == "conditional"


def test_sympy_sees_the_variables():
    assert (x / x + E(X * y) + u @ u).free_symbols == {x, y, X, u}
    assert sympy.solve(x**2 - 4, x) == [-2, 2] and sympy.solve([x + y - 2, x - y], [x, y]) == {x: 1, y: 1}
    assert sympy.solve(log(x) - y, x) == [sympy.exp(y)] and sympy.solve((x**2 - 1) / (x - 1), x) == [-1]
    assert sympy.integrate(x**2, x).subs(x, 3) == 9
    assert sympy.Poly((x + 1) ** 2, x).all_coeffs() == [1, 2, 1]
    assert sympy.limit(sin(x) / x, x, 0) == sympy.integrate(exp(-x), (x, 0, sympy.oo)) == 1
    assert pickle.loads(pickle.dumps(x / x + x)) == x / x + x


def test_numbers_and_printing():
    assert sympy.lambdify((x, y), exp(x) * y, "math")(0, 3) == 3 == float((x + 1).subs(x, 2))
    assert math.isnan(sympy.lambdify(x, x / x, "math")(0))
    assert (x / x).evalf(subs={x: 0}) is sympy.nan
    assert sympy.latex(x / x) == r"\frac{x}{x}" and str(sympy.Pow(x + 1, 2)) == "(x + 1)**2"


def test_dir_lists_the_api_and_each_name_has_a_docstring():
    assert dir(proofbook) == sorted(proofbook.__all__) and "norm" in dir(proofbook)
    assert [name for name in dir(proofbook) if not getattr(proofbook, name).__doc__] == []
