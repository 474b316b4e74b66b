"""Exact angles, extended limits, and what sympy proposes."""

import sys

import pytest

from proofbook.kernel.verdicts import main_goal
from proofbook.language import build as b
from proofbook.language.parser import parse_claim
from proofbook.language.terms import var
from proofbook.search import Budget, Exhausted, decide, prove
from proofbook.search.analysis import definite
from proofbook.search.analysis.proposals import by_algorithms, proposed
from proofbook.settings import Settings

x = var("x")


def verdict(text, *givens):
    return decide(parse_claim(text, givens), Settings(5), explain=False).verdict


@pytest.mark.parametrize(
    "text",
    [
        "cos(pi/7) - cos(2*pi/7) + cos(3*pi/7) = 1/2",
        "atan(sqrt(2) - 1) = pi/8",
        "Integral(tan(5*x), (x, 0, pi/20)) = log(2)/10",
        "Integral(sqrt(tan(x))/cos(x)^2, (x, 0, pi/4)) = 2/3",
        "Integral(x/(1 + x^4), (x, 0, 1)) = pi/8",
        "Sum(1/(k*(k + 15)), (k, 1, oo)) = Sum(1/k, (k, 1, 15))/15",
        "Limit(tan(x), x, pi/2-) = oo and Limit(log(x), x, 0+) = -oo",
        "Limit(x^x, x, 0+) = 1 and Limit(floor(x), x, 1-) = 0",
        "Limit(exp(x)*(exp(1/x - exp(-x)) - exp(1/x)), x, oo) = -1",
        "beta(1/2, 1/2) = pi and cbrt(-8) = -2",
    ],
)
def test_is_proved(text):
    assert verdict(text) == "proved"


@pytest.mark.parametrize(
    "text",
    [
        "2*cos(pi/5) = (1 - sqrt(5))/2",
        "Limit(1/x, x, 0-) = oo",
        "Limit(sin(x)/x, x, 0) = oo",
        "Limit(abs(x)/x, x, 0-) = 1",
    ],
)
def test_the_other_root_and_the_other_side_are_refuted(text):
    assert verdict(text) == "refuted"


def test_a_wrong_proposal_proves_nothing(monkeypatch):
    asked = []
    monkeypatch.setattr(definite, "proposed", lambda _, __, body, x: asked.append(body) or x**2)
    goal = main_goal(parse_claim("Integral(exp(sin(x)), (x, 0, 1)) = 1"))
    assert prove(goal, Budget(3000)) is None and asked


def test_sympy_stops_when_its_work_is_spent():
    before = sys.getprofile()
    with pytest.raises(Exhausted):
        proposed(Budget(320), by_algorithms, b.sqrt(b.tan(x)) / b.log(x), x)
    assert sys.getprofile() is before
