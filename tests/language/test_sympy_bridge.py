import pickle

import pytest
import sympy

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


@pytest.mark.parametrize("bad", [0.5, sympy.Symbol("x") * 0.5, sympy.I, sympy.zoo, sympy.zeta(3), "x"])
def test_floats_and_strangers_are_refused(bad):
    with pytest.raises(sorts.SortError):
        from_sympy(bad)


def test_assumptions_become_givens():
    expression = sympy.Symbol("x", positive=True) + sympy.Symbol("k", integer=True, nonnegative=True)
    assert givens_of(expression) == (k >= 0, x > 0)
