"""The one solver for a variable, and equations among the givens."""

import pytest

from proofbook.language.parser import parse_claim, parse_relation
from proofbook.language.terms import num, var
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.solver import solutions
from proofbook.search import decide
from proofbook.settings import Settings

x, y = var("x"), var("y")


@pytest.mark.parametrize(
    ("equation", "count"),
    [
        ("y*x + 2*(x - y) = 1", 1),
        ("x^2 - y*x = 1", 2),
        ("x^3 = -y", 1),
        ("x^5 = y*x^2", 2),
        ("x^4 - 5*x^2 + 4 = 0", 4),
        ("x + 1/x = y", 2),
        ("1/x + 1/y = 1", 1),
        ("(x - 1)/(x + 1) = y", 1),
        ("exp(x)^2 + exp(x) = y", 1),
        ("log(x + 1) - log(x) = y", 1),
        ("exp(2*x) = y*exp(x)", 1),
        ("sqrt(x + 1) = 2*sqrt(x)", 1),
        ("x*exp(x) = y", 1),
        ("x = cos(x)", 0),
    ],
)
def test_the_solver_finds_every_real_solution(equation, count):
    relation, evaluator = parse_relation(equation), Evaluator(30)
    points = [{x: root, y: num(3)} for root in solutions(*relation.args, x)]
    assert sum(evaluator.accepts(relation, point) for point in points) == count


@pytest.mark.parametrize(
    ("claim", "givens", "verdict"),
    [
        ("log(x + y) <= x", ["x >= 0", "y >= 0", "y^2 = 1 + x^2"], "proved"),
        ("exp(y) >= 1 + x/(1 + x)", ["x > 0", "(1 + x)*y = x"], "proved"),
        ("cosh(a*x) >= 1 + x^2", ["a*a = 2"], "proved"),
        ("c^x >= 1 + x", ["c <= exp(1)", "exp(1) <= c"], "proved"),
        ("exp(a) >= 1", ["a*a = 2"], "refuted"),
    ],
)
def test_the_spelling_of_a_value_does_not_decide(claim, givens, verdict):
    assert decide(parse_claim(claim, givens), Settings(3), 100, explain=False).verdict == verdict
