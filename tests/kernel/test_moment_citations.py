"""The two citations about moments, instantiated as they are listed and computed exactly on finite laws."""

from fractions import Fraction
from itertools import combinations

import pytest
import sympy

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.facts import FACTS, moments
from proofbook.language import build as b
from proofbook.language.sorts import REAL
from proofbook.language.sympy_bridge import to_sympy
from proofbook.language.terms import call, lam, make, num, substitute, var

VALUES = [Fraction(-3), Fraction(-1, 2), Fraction(0), Fraction(1), Fraction(2)]
WEIGHTS = [Fraction(1, 6), Fraction(1, 3), Fraction(1, 2)]
LAWS = [list(zip(WEIGHTS, values, strict=True)) for values in combinations(VALUES, 3)]
x = var("x")


def claim_on(name, law, values):
    finite = make("finite", *[part for pair in law for part in pair])
    values = {moments.D: finite, moments.f: lam(x, x), **values}
    claim = FACTS[name].shown
    return [substitute(part, values, {moments.A: REAL}) for part in (claim.statement, *claim.givens)]


@pytest.mark.parametrize("order", [1, 2, 3, 5])
@pytest.mark.parametrize("law", LAWS)
def test_the_layers_of_the_exact_tail_add_up_to_the_moment(law, order):
    tail = lam(x, b.total([weight * b.indicator(x < abs(value)) for weight, value in law]))
    statement, _, bounds_the_tail, _ = claim_on("layer_cake", law, {moments.g: tail, moments.r: num(order)})
    moment, layers = statement.args
    ends = sorted({0, *[abs(value) for _, value in law], 10})
    area = 0
    for low, high in zip(ends, ends[1:], strict=False):
        # Between two values the integrand is c y^(r-1), so its middle gives c.
        middle = Fraction(low + high, 2)
        assert normal(call(bounds_the_tail.args[0], num(middle))) == b.TRUE
        height = normal(call(layers.args[0], num(middle))).data
        area += height / middle ** (order - 1) * (high**order - low**order) / order
    assert statement.op == "le" and layers.args[1:] == (b.ZERO, b.OO)
    assert normal(moment).data == area


@pytest.mark.parametrize("law", LAWS[::3])
def test_the_series_of_moments_is_the_taylor_series(law):
    statement, *_ = claim_on("moment_series", law, {})
    mean, series = statement.args
    function, t = to_sympy(normal(mean)), to_sympy(moments.t)
    assert series.args[1:] == (b.ZERO, b.OO)
    for k in range(7):
        taylor = sympy.diff(function, t, k).subs(t, 0) * t**k / sympy.factorial(k)
        assert sympy.expand(to_sympy(normal(call(series.args[0], num(k)))) - taylor) == 0
