"""Each field of each function's record, against mpmath's own definitions."""

from fractions import Fraction

import pytest
import sympy

from proofbook import check
from proofbook.kernel.enclosures.enclosure import Encloser
from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.latex import to_latex
from proofbook.language.parser import parse_term
from proofbook.language.terms import num, var
from proofbook.numerics import reals
from proofbook.search.constants import enclose

POINTS = sorted(
    {num(k, 8) for k in range(-44, 52, 3)}
    | {num(-1, 100), num(-1, 5), num(146, 100), *map(num, range(-2, 3))},
    key=lambda p: p.data,
)
STEP = num(1, 10**8)
each = pytest.mark.parametrize("f", FUNCTIONS.values(), ids=FUNCTIONS)


def closed_truth(statement):
    return Encloser({}).truth(statement)


def mpmath_value(f, point):
    try:
        return float(reals.FUNCTIONS[f.name](reals.tidy(point.data)))
    except reals.Undefined:
        return None


def where(condition):
    return [point for point in POINTS if closed_truth(condition(point))]


def is_close(left, right):
    return closed_truth(abs(left - right) <= num(1, 10**4) * (1 + abs(left)))


@each
def test_the_domain_and_the_values_are_those_of_mpmath(f):
    assert where(f.domain) == [point for point in POINTS if mpmath_value(f, point) is not None]
    for point in where(f.domain):
        assert float(enclose(f(point))[0]) == pytest.approx(mpmath_value(f, point), abs=1e-14)
        assert closed_truth(f.values.holds(f(point))) is not False
    assert set(where(f.smooth_at)) <= set(where(f.continuous_at)) <= set(where(f.domain))


@each
def test_it_rises_and_falls_where_it_says(f):
    for stretches, direction in ((f.rises, 1), (f.falls, -1)):
        for stretch in stretches:
            values = [direction * enclose(f(point), 200)[0] for point in where(stretch.holds)]
            assert len(values) > 1 and values == sorted(set(values))


@each
def test_its_slope_its_definition_and_its_inverse_agree_with_it(f):
    for point in where(f.smooth_at)[::5]:
        assert not f.slope or is_close(f.slope(point), (f(point + STEP) - f(point)) / STEP)
        assert not f.definition or is_close(f.definition(point), f(point))
    inner = where(lambda y: b.And(f.values.holds(y), abs(y + 1) > 0))
    assert not f.inverse or all(is_close(y, f(f.inverse(y))) for y in inner if y.data != Fraction(0))


@each
def test_it_is_printed_and_read_back(f):
    term = f(var("x") + 1)
    assert parse_term(str(term)) == term
    assert f.name == "exp" or f.latex.replace("#1", "").rstrip("{}") in to_latex(term)


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("digamma(x + 2) - digamma(x) = 1/x + 1/(x + 1)", ["x > 0"], "proved"),
        ("digamma(x) < log(x)", ["x >= 1", "x <= 3"], "proved"),
        ("digamma(x) > 0", ["x > 1"], "refuted"),
        ("digamma(x) < digamma(x) + 1", [], "conditional"),
        ("zeta(x) > zeta(y)", ["1 < x", "x < y"], "proved"),
        ("zeta(x) > zeta(y)", ["0 < x", "x < y"], "refuted"),
        ("zeta(x) > 1/(x - 1)", ["x >= 3/2", "x <= 4"], "proved"),
        ("zeta^2 >= 0", [], "proved"),
    ],
)
def test_a_record_is_enough_for_verdicts(claim, given, verdict):
    assert check(claim, given=given).verdict == verdict


def test_sympy_may_respell_a_function():
    x = sympy.Symbol("x", positive=True)
    assert check(sympy.digamma(x + 1) > sympy.digamma(x)).verdict == "proved"
