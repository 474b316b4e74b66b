"""The rules of the differential calculus."""

import pytest

from proofbook.kernel import Goal, Refusal, reduce
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.analysis.calculus import continuous, derivative, smooth
from proofbook.kernel.enclosures.enclosure import closed_truth
from proofbook.language import build as b
from proofbook.language.parser import parse_term
from proofbook.language.sorts import INT, REAL, dimension, function, vector
from proofbook.language.terms import lam, make, num, substitute, var
from proofbook.search.constants import enclose
from proofbook.search.core.budget import Budget
from proofbook.search.inequalities.shapes import slope_of
from proofbook.search.scalar import prove

x = var("x")
ANYTHING = Goal((), b.FALSE)


def unproved(subgoals):
    """The places of the conditions that do not hold. The last subgoal is the goal itself."""
    return [k for k, subgoal in enumerate(subgoals[:-1]) if not prove(subgoal, Budget(600))]


@pytest.mark.parametrize(
    "text",
    [
        "x^3/(1 + x) - sqrt(x)*log(x)",
        "x^x + 2^x + x^(1/3)",
        "sin(x)*cos(2*x) + tan(x)",
        "asin(x) + 2*acos(x) + atan(x^2)",
        "sinh(x)*cosh(x)/tanh(x)",
        "erf(x) - 3*erfc(x^2)",
        "LambertW(x) + LambertW(-x/2, -1)",
        "abs(x - 1) + max(x, x^2, 1/4) - min(x, 1 - x) + floor(x)",
    ],
)
def test_a_derivative_agrees_with_a_difference_quotient(text):
    f, point, step = parse_term(text), num(2, 5), num(1, 10**20)
    assert closed_truth(substitute(smooth(f, x), {x: point}))
    quotient = (substitute(f, {x: point + step}) - substitute(f, {x: point})) / step
    low, high = enclose(quotient - substitute(derivative(f, x), {x: point}), bits=256)
    assert -1e-15 < low <= high < 1e-15


@pytest.mark.parametrize(
    ("text", "point", "is_continuous"),
    [
        ("abs(x)", 0, True),
        ("sqrt(x)", 0, True),
        ("max(x, 1)", 1, True),
        ("asin(x)", 1, True),
        ("x^(1/3)", 0, True),
        ("x^x", 0, False),
        ("1/x", 0, False),
        ("x*log(x)", 0, False),
        ("floor(x)", 2, False),
        ("sign(x)", 0, False),
    ],
)
def test_a_corner_or_a_jump_is_not_smooth(text, point, is_continuous):
    f = parse_term(text)
    assert closed_truth(substitute(smooth(f, x), {x: num(point)})) is False
    assert closed_truth(substitute(continuous(f, x), {x: num(point)})) is is_continuous


def test_there_is_no_derivative_without_a_formula():
    with pytest.raises(Refusal, match="no formula"):
        derivative(b.gamma(x), x)
    with pytest.raises(Refusal, match="real variable"):
        derivative(var("n", INT) ** 2, var("n", INT))


@pytest.mark.parametrize(("point", "failing"), [(1, []), (0, [0])])
def test_differentiating_needs_a_smooth_point(point, failing):
    term = make("derivative", lam(x, abs(x)), point)
    assert unproved(reduce(ANYTHING, "differentiate", term, b.sign(point))) == failing


def test_a_given_derivative_may_be_spelt_in_any_way_but_must_be_right():
    f, ends = lam(x, x**3 + x), (b.ZERO, b.ONE)
    uses = [
        ("differentiate", (make("derivative", f, x),), 1 + x * x * 3, 3 * x**2),
        ("monotone", (f, ends, (True, True), ends, False), lam(x, 1 + x * x * 3), lam(x, 3 * x**2)),
        ("concave", (f, ends, x, False), lam(x, x * 6), lam(x, -6 * x)),
    ]
    for rule, parameters, right, wrong in uses:
        assert reduce(ANYTHING, rule, *parameters, right)
        with pytest.raises(Refusal, match="not the derivative"):
            reduce(ANYTHING, rule, *parameters, wrong)


@pytest.mark.parametrize(("point", "failing"), [(1, []), (0, [0])])
def test_a_weak_inequality_at_a_point_need_not_hold_near_it(point, failing):
    subgoals = reduce(Goal((), make("near", lam(x, x >= 0), point)), "neighbourhood")
    assert unproved([*subgoals, None]) == failing


@pytest.mark.parametrize(
    ("text", "points", "closed", "strict", "failing"),
    [
        ("x^3", (-1, 1), True, False, []),
        ("x^3", (1, -1), True, False, [0]),
        ("x^3", (-1, 2), True, False, [0]),
        ("x^3", (-1, 1), True, True, [3]),
        ("x^2", (-1, 1), True, False, [3]),
        ("-1/x", (-1, 1), True, False, [2, 3]),
        ("x - floor(x/2 + 1/2)", (-1, 1), True, False, [2]),
        ("-1/(x + 1)", (-1, 0), False, False, [1]),
    ],
)
def test_each_condition_of_monotonicity_can_fail(text, points, closed, strict, failing):
    parameters = (
        lam(x, parse_term(text)),
        (num(-1), num(1)),
        (closed, True),
        tuple(map(num, points)),
        strict,
    )
    assert unproved(reduce(ANYTHING, "monotone", *parameters, slope_of(parameters[0]))) == failing


@pytest.mark.parametrize(
    ("text", "point", "strict", "failing"),
    [
        ("-x^2", 0, True, []),
        ("-x^2", 2, False, [0]),
        ("-x^2", 1, True, [0]),
        ("x", 0, True, [2]),
        ("x^2", 0, False, [2]),
        ("abs(x)", 0, False, [2]),
        ("floor(x/2 + 1/2)", 0, False, [1]),
    ],
)
def test_each_condition_of_concavity_can_fail(text, point, strict, failing):
    parameters = (lam(x, parse_term(text)), (num(-1), num(1)), num(point), strict)
    assert unproved(reduce(ANYTHING, "concave", *parameters, slope_of(slope_of(parameters[0])))) == failing


def test_concavity_needs_a_bounded_interval():
    with pytest.raises(Refusal, match="bounded"):
        reduce(ANYTHING, "concave", lam(x, -x), (b.ZERO, b.OO), b.ONE, False, lam(x, 0))


def test_a_finite_sum_is_differentiated_term_by_term():
    i, n = var("i", INT), var("n", INT)
    total = b.Sum(b.log(x + i), i, 1, n)
    assert derivative(total, x) == b.Sum(derivative(b.log(x + i), x), i, 1, n)
    assert smooth(total, x) == b.ForAll(i, b.Implies(b.between(i, 1, n), smooth(b.log(x + i), x)))


@pytest.mark.parametrize("high", [b.OO, make("floor", x)])
@pytest.mark.parametrize("rule", [derivative, smooth, continuous])
def test_a_sum_is_not_differentiated_if_it_is_infinite_or_its_limit_moves(rule, high):
    i = var("i", INT)
    with pytest.raises(Refusal):
        rule(b.Sum(x**i, i, 1, high), x)


def test_an_inner_product_is_differentiated_only_if_it_is_linear_in_the_variable():
    u, g = var("u", vector(dimension("d"))), var("g", function(REAL, vector(dimension("d"))))
    assert normal(derivative((x * u) @ u, x)) == normal(u @ u)
    with pytest.raises(Refusal):
        derivative(g(x) @ u, x)


@pytest.mark.parametrize(
    ("high", "is_open"), [(var("n", INT), True), (b.OO, False), (make("floor", 1 / x), False)]
)
def test_only_finitely_many_inequalities_hold_together_near_a_point(high, is_open):
    i = var("i", INT)
    each = b.ForAll(i, b.Implies(b.between(i, 1, high), x * i < 1))
    (subgoal,) = reduce(Goal((), make("near", lam(x, each), num(0))), "neighbourhood")
    assert (subgoal.conclusion != b.FALSE) == is_open
