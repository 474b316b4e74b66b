import pickle

import pytest
import sympy
from sympy import stats
from sympy.stats.rv import RandomSymbol

from proofbook.language import build as b
from proofbook.language import sorts
from proofbook.language.parser import parse_term
from proofbook.language.sympy_bridge import from_sympy, givens_of, to_sympy
from proofbook.language.terms import var

x, k = var("x"), var("k", sorts.INT)
a = var("a", sorts.sequence(sorts.REAL))


@pytest.mark.parametrize(
    "text",
    [
        "1 - 3*x/(2*sqrt(y))",
        "LambertW(x, -1)",
        "Sum(x^k, (k, 0, oo))",
        "Integral(exp(-x^2), (x, -oo, y))",
        "Limit(sin(x)/x, x, 0)",
        "Limit(1/x, x, oo)",
        "Derivative(x^3, x)",
    ],
)
def test_there_and_back(text):
    assert from_sympy(to_sympy(parse_term(text))) == parse_term(text)


def test_what_sympy_lacks_comes_back():
    mean = b.Expect(x, x, var("D", sorts.law(sorts.REAL)))
    assert from_sympy(sympy.expand(2 * (to_sympy(mean) + 1) - 2)) == 2 * mean
    assert from_sympy(pickle.loads(pickle.dumps(to_sympy(mean)))) == mean


def test_an_opaque_term_still_depends_on_a_bound_variable():
    assert set(from_sympy(to_sympy(b.Sum(a[k], k, 1, 2)).doit()).args) == {a[1], a[2]}


@pytest.mark.parametrize("bad", [0.5, sympy.Symbol("x") * 0.5, sympy.I, sympy.zoo, sympy.besselj(0, 3), "x"])
def test_floats_and_strangers_are_refused(bad):
    with pytest.raises(sorts.SortError):
        from_sympy(bad)


def test_assumptions_become_givens():
    expression = sympy.Symbol("x", positive=True) + sympy.Symbol("k", integer=True, nonnegative=True)
    assert givens_of(expression) == (k >= 0, x > 0)


def sympy_and_text():
    i, n = sympy.symbols("i n", integer=True)
    t, seq, f = sympy.Symbol("t"), sympy.IndexedBase("a"), sympy.Function("f")
    A, B = (sympy.MatrixSymbol(name, sympy.Symbol("d"), sympy.Symbol("d")) for name in "AB")
    u = sympy.MatrixSymbol("u", sympy.Symbol("d"), 1)
    X, Y = RandomSymbol("X"), RandomSymbol("Y")
    return [
        (sympy.Sum(seq[i + 1], (i, 1, n)), "Sum(a[i + 1], (i, 1, n))"),
        (f(t) ** 2, "f(t)^2"),
        (sympy.Trace(A.T * B.inv()), "tr(A^T B^-1)"),
        (u.T * A * u, "u^T A u"),
        (sympy.Determinant(A**2), "det(A^2)"),
        (u[0, 0], "u[1]"),
        (stats.Expectation(X**2), "E[X^2]"),
        (stats.Expectation(X, Y > 0), "E[X | Y > 0]"),
        (stats.Probability(X > t), "P[X > t]"),
        (stats.Variance(X), "Var(X)"),
        (stats.Covariance(X, Y), "Cov(X, Y)"),
        (sympy.harmonic(n), "if(n >= 0, Sum(1/k, (k, 1, n)), undefined)"),
        (sympy.loggamma(t), "if(t > 0, log(gamma(t)), undefined)"),
        (sympy.Limit(1 / t, t, 1), "Limit(1/t, t, 1+)"),
    ]


@pytest.mark.parametrize(("expression", "text"), sympy_and_text())
def test_sympys_notation_means_what_the_text_does(expression, text):
    declare = ["function f", "matrix A, B", "vector u", "random X, Y"]
    assert from_sympy(expression) == parse_term(text, ["n"], declare)


def test_the_size_of_a_matrix_is_its_dimension():
    n = sympy.Symbol("n", integer=True, positive=True)
    expression = sympy.Trace(sympy.MatrixSymbol("A", n, n)) / n
    assert [x.name for x in from_sympy(expression).free] == ["A"] and not givens_of(expression)[0].free


@pytest.mark.parametrize(
    ("assumptions", "givens"),
    [
        ({"zero": False}, ["x != 0"]),
        ({"negative": False}, ["x >= 0"]),
        ({"extended_positive": True}, ["x > 0"]),
        ({"positive": True, "integer": False}, ["floor(x) != x", "x > 0"]),
        ({"odd": False}, ["x - 2*floor(x/2) != 1"]),
        ({"even": True, "nonpositive": False}, ["x - 2*floor(x/2) = 0", "x > 0"]),
        ({"integer": True, "rational": True, "finite": True}, []),
    ],
)
def test_every_assumption_is_a_given(assumptions, givens):
    assert [str(given) for given in givens_of(sympy.Symbol("x", **assumptions))] == givens


@pytest.mark.parametrize(
    "name", ["rational", "irrational", "algebraic", "transcendental", "prime", "imaginary", "infinite"]
)
def test_or_else_it_is_refused(name):
    with pytest.raises(sorts.SortError, match=f"{name}=True"):
        givens_of(sympy.Symbol("x", **{name: True}))


def test_sequences_functions_indices_and_distributions_carry_assumptions_too():
    term = sympy.IndexedBase("a", positive=True)[sympy.Idx("i", (1, 5))]
    value = sympy.Function("f", nonnegative=True)(sympy.Symbol("t"))
    assert sorted(map(str, givens_of(term + value))) == [
        "1 <= i",
        "for all integer i: a[i] > 0",
        "for all x: f(x) >= 0",
        "i <= 5",
    ]
    normal, coin, independence = givens_of(stats.Normal("X", 0, 2) + stats.Bernoulli("Y", sympy.S.Half))
    assert "Normal(0, 2^2)" in f"{normal}{coin}" and "independent" in str(independence)
    with pytest.raises(sorts.SortError, match="cannot state"):
        givens_of(stats.Cauchy("X", 0, 1))


def test_two_symbols_of_one_name_are_refused():
    with pytest.raises(sorts.SortError, match="rename one"):
        givens_of(sympy.Symbol("x") - sympy.Symbol("x", positive=True))
