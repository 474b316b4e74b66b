"""Sums, products and maxima of unknown terms: each true claim is proved, and its slip is refuted."""

import pytest

import proofbook
from proofbook.kernel import check
from proofbook.kernel.verdicts import main_goal
from proofbook.language.parser import parse_claim
from proofbook.search import Budget, prove_line

# The claim, a part of it and the slip that makes it false, and the givens.
CLAIMS = {
    "telescoping": ("Sum(a[t] - a[t+1] + c, (t, 1, n)) <= a[1] + n*c", ("a[1]", "a[2]"), "a[t] >= 0"),
    "a soft maximum": (
        "log(Sum(exp(x[i]), (i, 1, n))) <= max(x[i], (i, 1, n)) + log(n)",
        ("log(n)", "log(n)/2"),
        "",
    ),
    "a root of squares": (
        "sqrt(Sum(x[i]^2, (i, 1, n))) <= sqrt(n)*max(abs(x[i]), (i, 1, n))",
        ("abs(x[i])", "x[i]"),
        "",
    ),
    "shifting": ("Sum((k+1)*g[k+1], (k, 0, n-1)) = Sum(k*g[k], (k, 1, n))", ("(k+1)*", "k*"), ""),
    "reversing": ("Sum(x[n-i], (i, 0, n)) = Sum(x[i], (i, 0, n))", ("x[n-i]", "x[n+i]"), ""),
    "splitting": (
        "Sum(x[i], (i, 1, n)) = Sum(x[i], (i, 1, m)) + Sum(x[i], (i, m+1, n))",
        ("m+1", "m"),
        "m >= 1; m <= n",
    ),
    "a triangle": (
        "Sum(Sum(x[j], (j, 1, i)), (i, 1, n)) = Sum((n-j+1)*x[j], (j, 1, n))",
        ("n-j+1", "n-j"),
        "",
    ),
    "weights": (
        "Sum(p[i]*x[i], (i, 1, n)) <= max(x[i], (i, 1, n))",
        ("max", "min"),
        "p[i] >= 0; Sum(p[i], (i, 1, n)) = 1",
    ),
    "weights that are not none": (
        "Sum(p[i]*exp(x[i]), (i, 1, n)) > 0",
        ("exp(x[i])", "x[i]^2"),
        "p[i] > 0; Sum(p[i], (i, 1, n)) = 1",
    ),
    "one term": ("max(x[i], (i, 1, n)) <= log(Sum(exp(x[i]), (i, 1, n)))", ("exp(x", "exp(-x"), ""),
    "factors": (
        "Product(1 - x[t], (t, 1, n)) <= exp(-Sum(x[t], (t, 1, n)))",
        ("-Sum", "-2*Sum"),
        "x[t] <= 1",
    ),
    "a likelihood": (
        "log(Product(c*exp(-x[i]), (i, 1, n))) = n*log(c) - Sum(x[i], (i, 1, n))",
        ("n*log", "log"),
        "c > 0",
    ),
    "a recurrence": ("a[n] <= r^n*a[0]", ("r^n", "r^(n+1)"), "a[t+1] <= r*a[t]; r >= 0"),
    "an end term": (
        "Sum((a[t] - a[t+1])/h[t], (t, 1, n)) <= D/h[n]",
        ("D/h[n]", "D/h[1]"),
        "a[t] >= 0; a[t] <= D; h[t] > 0; h[t+1] <= h[t]",
    ),
    "a bound for each step": (
        "Sum(r[t], (t, 1, n)) <= Sum(c[t], (t, 1, n))",
        ("Sum(c[t]", "Sum(c[t]/2"),
        "a[t] >= 0; r[t] <= (t-1)*a[t] - t*a[t+1] + c[t]",
    ),
    "labels": ("exp(-c*y[n]) = cosh(c) - y[n]*sinh(c)", ("- y", "+ y"), "y[t] = 1 or y[t] = -1"),
    "a lemma": (
        "Sum(p[i]*log(p[i]/q[i]), (i, 1, n)) >= 0",
        (">= 0", "> 0"),
        "p[i] > 0; q[i] > 0; Sum(p[i], (i, 1, n)) = 1; Sum(q[i], (i, 1, n)) = 1",
    ),
}


def attempt(text, givens, work):
    claim = parse_claim(text, ["n >= 1", *filter(None, givens.split("; "))], ["n", "m"])
    goal = main_goal(claim)
    return goal, prove_line(goal, Budget(work))


@pytest.mark.parametrize("name", CLAIMS)
def test_it_is_proved(name):
    text, _, givens = CLAIMS[name]
    goal, tried = attempt(text, givens, 8000)
    assert tried.proof, tried.reason
    check(goal, tried.proof)


@pytest.mark.parametrize("name", CLAIMS)
def test_its_slip_is_refuted(name):
    text, slip, givens = CLAIMS[name]
    given = ["n >= 1", *filter(None, givens.split("; "))]
    assert proofbook.check(text.replace(*slip), given, integers="n m", timeout=2).verdict == "refuted"


def test_a_stuck_goal_names_the_missing_sign():
    _, tried = attempt("Sum(c*exp(a[t]), (t, 1, n)) <= Sum(c*exp(a[t] + 1), (t, 1, n))", "", 3000)
    assert "open subgoal" in tried.reason and "c >= 0" in tried.reason


def test_a_real_limit_is_told_to_be_an_integer():
    _, tried = attempt("Sum(a[t]^2, (t, 1, u)) >= 0", "u >= 1", 500)
    assert "declare u an integer" in tried.reason


def test_a_limit_that_is_not_declared_an_integer_is_a_condition():
    result = proofbook.check("Sum(x[i], (i, 1, n))^2 <= n*Sum(x[i]^2, (i, 1, n))", given=["n >= 1"])
    assert result.verdict == "conditional"
    assert "/2" in result.witness["n"]
