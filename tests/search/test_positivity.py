"""Each way of proving an algebraic inequality gives a certificate that the kernel accepts."""

import pytest

from proofbook.kernel import check
from proofbook.kernel.verdicts import main_goal
from proofbook.language.build import conjuncts
from proofbook.language.parser import parse_claim
from proofbook.search import Budget, decide
from proofbook.search.positivity.entry import by_positivity
from proofbook.search.positivity.reduction import Depth
from proofbook.settings import Settings

POSITIVE = ("x > 0", "y > 0", "z > 0")
BY_CONES = {
    "a cubic": ("x^3 + y^3 + z^3 + 3*x*y*z >= x*y*(x + y) + y*z*(y + z) + z*x*(z + x)", *POSITIVE),
    "denominators": ("x/(y + z) + y/(z + x) + z/(x + y) >= 3/2", *POSITIVE),
    "strict": ("x/(x + y) + y/(y + z) + z/(z + x) > 1", *POSITIVE),
    "free signs": ("x^4 + y^4 >= x^3*y + x*y^3",),
    "a box": ("x*y + y*z + z*x <= 1 + 2*x*y*z", *POSITIVE, "x <= 1", "y <= 1", "z <= 1"),
    "a triangle": ("x^2 + y^2 + z^2 < 2*(x*y + y*z + z*x)", "x < y + z", "y < z + x", "z < x + y"),
    "homogenised": ("x*y + y*z + z*x - 2*x*y*z <= 7/27", *POSITIVE, "x + y + z = 1"),
    "degrees in two classes": ("x + y + z >= 3", *POSITIVE, "x*y + y*z + z*x = 3"),
    "an inequality homogenises": ("x^3 + y^3 + z^3 >= 3", *POSITIVE, "x + y + z >= 3"),
    "a solved equation": ("x^2 + y^2 + z^2 + 3 >= 2*(x + y + z)", *POSITIVE, "x*y*z = 1"),
    "a curved hypothesis": ("x + y + z >= 3", *POSITIVE, "x*y + y*z + z*x + x*y*z = 4"),
    "one root": ("(x*y*z)^(1/3) <= (x + y + z)/3", *POSITIVE),
    "two roots": ("sqrt(x*y) + sqrt((x^2 + y^2)/2) <= x + y", "x > 0", "y > 0"),
    "tangent planes": (
        "sqrt(x^2 + 3*y^2) + sqrt(y^2 + 3*z^2) + sqrt(z^2 + 3*x^2) >= 2*(x + y + z)",
        *POSITIVE,
    ),
    "Jensen": ("sqrt(4*x + 1) + sqrt(4*y + 1) + sqrt(4*z + 1) <= sqrt(21)", *POSITIVE, "x + y + z = 1"),
    "Hölder": ("x/sqrt(y + z) + y/sqrt(z + x) + z/sqrt(x + y) >= sqrt(3*(x + y + z)/2)", *POSITIVE),
    "Cauchy under a root": (
        "x*sqrt(y + 2*z) + y*sqrt(z + 2*x) + z*sqrt(x + 2*y) <= sqrt(3*(x + y + z)*(x*y + y*z + z*x))",
        *POSITIVE,
    ),
}
BY_SQUARES = {
    "irrational equality": ("(x^2 + y^2 + z^2)^2 >= 3*(x^3*y + y^3*z + z^3*x)",),
    "a curve of zeros": ("x^4 - 2*x^2*y*z + y^2*z^2 + (x*y - 1)^2 >= 0",),
    "a ball": ("x*y + y*z - z*x <= 1/2", "x^2 + y^2 + z^2 <= 1"),
}
FALSE = [
    ("x/(y + z) + y/(z + x) + z/(x + y) > 3/2", *POSITIVE),
    ("x/(y + z) + y/(z + x) + z/(x + y) >= 1.501", *POSITIVE),
    ("x^3 + y^3 + z^3 >= 3*x*y*z",),
    ("x^3 + y^3 + z^3 >= 3", *POSITIVE, "x + y + z <= 3"),
    ("sqrt(x^2 + 3*y^2) + sqrt(y^2 + 3*z^2) + sqrt(z^2 + 3*x^2) <= 2*(x + y + z)", *POSITIVE),
]


def proved(texts, depth):
    goal = main_goal(parse_claim(texts[0], texts[1:]))
    *domain, wanted = conjuncts(goal.conclusion)
    goal = goal.assume(*domain).show(wanted)
    proof = by_positivity(goal, Budget(10_000), depth)
    return proof is not None and check(goal, proof).rules == {"certificate"}


@pytest.mark.parametrize("texts", BY_CONES.values(), ids=BY_CONES)
def test_cones_prove(texts):
    assert proved(texts, Depth.CONES)


@pytest.mark.parametrize("texts", BY_SQUARES.values(), ids=BY_SQUARES)
def test_squares_prove(texts):
    assert proved(texts, Depth.SQUARES)


@pytest.mark.parametrize("texts", FALSE, ids=lambda texts: texts[0])
def test_nothing_is_offered_for_a_false_inequality(texts):
    assert not any(proved(texts, depth) for depth in (Depth.CONES, Depth.SQUARES))


def test_a_claim_reaches_these_methods():
    text, *givens = BY_CONES["Hölder"]
    decision = decide(parse_claim(text, givens), Settings())
    assert decision.verdict == "proved" and "arithmetic" not in decision.judgement.basis.rules
