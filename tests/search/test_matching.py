"""The matcher finds values modulo the ring laws, and never lets a hole capture a bound variable."""

import pytest

from proofbook.kernel.algebra.normal import normal
from proofbook.language.meaning import unfold
from proofbook.language.parser import parse_claim
from proofbook.search import Budget
from proofbook.search.core.matching import Matcher, as_pattern

DECLARED = ["random X, Y"]


def term(text):
    return unfold(parse_claim(f"{text} = 0", integers=["n", "t"], declare=DECLARED).statement.args[0])


def instances(pattern, text):
    general = as_pattern(term(pattern))
    return [normal(match.filled(general)) for match in Matcher(Budget(500)).matches(general, term(text))]


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("x[t + 1]", "y[n]"),
        ("E[exp(s*X)]", "E[exp(2*a*Y - 2*a*b)]"),
        ("E[X^2]", "E[Y^4]"),
        ("P[X >= c]", "P[a <= Y^2]"),
        ("Sum(u[i]*v[i], (i, 1, n))", "Sum(x[i]*y[i]*z[i], (i, 1, n + 1))"),
        ("Sum(x[i]^2, (i, 1, n))", "Sum((y[j] - c)^2, (j, 1, t))"),
        ("exp(2*a + 1)", "exp(b)"),
    ],
)
def test_a_match_makes_the_two_equal(pattern, text):
    assert normal(term(text)) in instances(pattern, text)


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("Sum(c, (i, 1, n))", "Sum(x[i], (i, 1, n))"),
        ("E[exp(X)]", "E[Y^2]"),
        ("x[2*t]", "y[2*n + 1]"),
        ("Sum(x[i], (i, 1, n))", "Sum(x[i], (i, 0, n))"),
    ],
)
def test_what_does_not_fit_has_no_match(pattern, text):
    assert normal(term(text)) not in instances(pattern, text)
