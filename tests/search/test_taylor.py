"""Tight bounds, cancellation at a pole, and boxes in several variables."""

import pytest

from proofbook import check

SINE = "abs((x - x^3/6 + x^5/120 - sin(x))/sin(x))"
CAMEL = "4*x^2 - 2.1*x^4 + x^6/3 + x*y - 4*y^2 + 4*y^4"
# A claim, its givens, and a change that makes it false.
CLAIMS = {
    "relative error": (f"{SINE} <= 7.6e-10", "x > 0; x <= 1/8", "7.6", "7.5"),
    "zero of order 7": ("tan(sin(x)) - sin(tan(x)) > x^7/30", "x > 0; x <= 1/2", "30", "29"),
    "pole": ("1/sin(x)^2 - 1/x^2 - 1/3 - x^2/15 > 2*x^4/189", "x != 0; abs(x) < 1", "189", "188"),
    "two variables": (f"{CAMEL} >= -1.031629", "abs(x) <= 3; abs(y) <= 2", "629", "628"),
}


@pytest.mark.parametrize(("claim", "givens", "old", "new"), CLAIMS.values(), ids=CLAIMS)
def test_a_tight_claim_is_proved_and_a_slightly_tighter_one_is_not(claim, givens, old, new):
    assert check(claim, given=givens.split(";")).verdict == "proved"
    assert check(claim.replace(old, new), given=givens.split(";"), timeout=1).verdict == "refuted"
