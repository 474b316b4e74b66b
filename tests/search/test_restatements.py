"""Inequalities that are proved once they are written in another way."""

import pytest

from proofbook.kernel import check
from proofbook.kernel.verdicts import main_goal
from proofbook.language.parser import parse_claim
from proofbook.search import Budget, prove

POSITIVE = ("x > 0", "y > 0", "z > 0")
CLAIMS = {
    "at infinity": ("atan(1/(x + 2)^(1/3)) + atan(1/x^(1/3)) > 2*atan(1/(x + 1)^(1/3))", "x >= 3"),
    "angles apart": ("sin(2*x + 2*y) + sin(2*x - 2*y) + 2*sin(2*x) >= 0", "x >= 0", "x <= 3/2"),
    "separated": ("(exp(x + y) - 1)/((exp(x) - 1)*(exp(y) - 1)) >= 1/x + 1/y", "x > 0", "y > 0"),
    "a multiplier": ("x^x*y^y*z^z >= 1", *POSITIVE, "sqrt(x) + sqrt(y) + sqrt(z) = 3"),
    "an irrational multiplier": ("exp(x) + exp(y) + exp(z) >= 3*exp(2)", "x + y + z = 6"),
    "one period": ("cos(sin(2*x)) > sin(cos(x))/2",),
    "on the circle": ("cos(x)*cos(y) <= cos((x - y)/2)^2",),
    "a bound in pi passed on": ("tan(y) > 0", "0 < y", "y < x", "x < pi/2"),
    "a bound from each hypothesis": ("tan(x) > 0", "4*x^2 < 9", "sin(x) > 0"),
}


@pytest.mark.parametrize("texts", CLAIMS.values(), ids=CLAIMS)
def test_is_proved(texts):
    goal = main_goal(parse_claim(texts[0], texts[1:]))
    assert check(goal, prove(goal, Budget(3000)))
