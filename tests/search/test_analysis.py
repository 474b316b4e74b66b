"""Each method for sums, integrals and limits finds a proof that the kernel accepts, and none of a slip."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest

from proofbook.kernel import check
from proofbook.kernel.verdicts import main_goal
from proofbook.language.parser import parse_claim
from proofbook.search import analysis, scalar
from proofbook.search.core.budget import Budget, Exhausted

CLAIMS = Path(__file__).parents[1] / "data" / "analysis.jsonl"
TRUE = {
    "gosper": "Sum(k*2^k, (k, 1, n)) = (n - 1)*2^(n + 1) + 2 | n >= 1",
    "shifts": "Sum(log(1 + 1/k), (k, 1, n)) = log(n + 1) | n >= 1",
    "binomial mean": "Sum(k*binomial(n, k)*p^k*(1 - p)^(n - k), (k, 0, n)) = n*p | n >= 1; p >= 0; p <= 1",
    "vandermonde": "Sum(binomial(n, k)^2, (k, 0, n)) = binomial(2*n, n) | n >= 0",
    "zeilberger": "Sum(binomial(n + k, k)/2^k, (k, 0, n)) = 2^n | n >= 0",
    "nested": "Sum(Sum(j, (j, 1, k)), (k, 1, n)) = n*(n + 1)*(n + 2)/6 | n >= 1",
    "induction": "Sum(1/sqrt(k), (k, 1, n)) <= 2*sqrt(n) - 1 | n >= 1",
    "trapezium": "Sum(1/k, (k, 1, n)) >= log(n) + 1/2 | n >= 1",
    "long head": "Sum(1/sqrt(k), (k, 1, n)) >= 2*sqrt(n) - 1.47 | n >= 1",
    "weights": "Sum(binomial(n, k), (k, 0, m)) <= (E*n/m)^m | m >= 1; n >= m",
    "extension": "Sum(1/k^2, (k, 1, n)) < 2 | n >= 1",
    "product": "Product(1 - 1/k^2, (k, 2, n)) = (n + 1)/(2*n) | n >= 2",
    "wallis": "Product(4*k^2/(4*k^2 - 1), (k, 1, oo)) = pi/2",
    "geometric": "Sum(t^k*2^(k + 1)*s^(2*k), (k, 2, oo)) = 8*t^2*s^4/(1 - 2*t*s^2) | 4*s^2*abs(t) <= 1",
    "poisson": "Sum(k^2*exp(-a)*a^k/factorial(k), (k, 0, oo)) = a^2 + a | a > 0",
    "digamma": "Sum(1/((4*k + 1)*(4*k + 3)), (k, 0, oo)) = pi/8",
    "integral test": "Sum(1/k^s, (k, 1, oo)) <= s/(s - 1) | s > 1",
    "ratio test": "Sum(1/factorial(k), (k, n + 1, oo)) <= 2/factorial(n + 1) | n >= 0",
    "series enclosure": "Sum(1/k^3, (k, 1, oo)) < 1.2021",
    "entropy bound": "binomial(n, k) <= exp(-k*log(k/n) - (n - k)*log(1 - k/n)) | k >= 1; n > k",
    "factorials": "factorial(n)*(n + 1)^m <= factorial(n + m) | n >= 0; m >= 0",
    "exponential term": "x^n/factorial(n) < exp(x) | x > 0; n >= 0",
    "parity": "floor(n/2)*ceiling(n/2) = floor(n^2/4)",
    "normal": "Integral(exp(t*x - (x - a)^2/(2*v)), (x, -oo, oo)) = sqrt(2*pi*v)*exp(a*t + v*t^2/2) | v > 0",
    "gamma": "Integral(abs(x)^p*exp(-x^2/2), (x, -oo, oo)) = 2^((p + 1)/2)*gamma((p + 1)/2) | p > 0",
    "beta": "Integral(binomial(n, k)*p^k*(1 - p)^(n - k), (p, 0, 1)) = 1/(n + 1) | k >= 0; n >= k",
    "kink": "Integral(abs(x - 2)*x*exp(-x), (x, 0, oo)) = 8*exp(-2)",
    "partial fractions": "Integral(1/(1 + x^3), (x, 0, 1)) = log(2)/3 + pi/(3*sqrt(3))",
    "weierstrass": "Integral(1/(2 + cos(x)), (x, 0, 2*pi)) = 2*pi/sqrt(3)",
    "reflection": "Integral(x*sin(x)/(1 + cos(x)^2), (x, 0, pi)) = pi^2/4",
    "majorant": "Integral(exp(-t)/t, (t, x, oo)) <= exp(-x)/x | x > 0",
    "improper enclosure": "Integral(exp(-x)/(1 + x), (x, 0, oo)) < 0.6",
    "limit": "Limit((1 + 1/x)^(x^2)/exp(x), x, oo) = exp(-1/2)",
    "limit by cases": "Limit(log(exp(t*a) + exp(t*c))/t, t, oo) = max(a, c)",
    "derivative at a kink": "Derivative(x*abs(x), x) = 2*abs(x)",
}
PARTIAL = {
    "radius": "Sum(x^k, (k, 0, oo)) = 1/(1 - x)",
    "pole in a sum": "Sum(1/(k*(k + 1)), (k, m, n)) = 1/m - 1/(n + 1) | m <= n; m != 0; n >= 1",
    "pole in an integral": "Integral(1/x^2, (x, a, c)) = 1/a - 1/c | a < c; a != 0; c != 0",
    "rate": "Integral(exp(-a*x), (x, 0, oo)) = 1/a",
    "real limit": "Sum(k, (k, 1, y)) = y*(y + 1)/2 | y >= 1",
    "corner": "Derivative(abs(x), x) = sign(x)",
}
FALSE = [
    "Sum(r^k, (k, 0, n)) = (1 - r^n)/(1 - r) | n >= 1; r != 1",
    "Sum(k, (k, 1, n)) = n*(n + 1)/2",
    "Sum(2^k, (k, 0, oo)) = -1",
    "Sum(k, (k, -oo, n)) <= 0",
    "Sum((-1)^k, (k, 0, oo)) = 1/2",
    "Sum(1/k, (k, 1, n)) < 1 + log(n) | n >= 1",
    "Integral(1/x^2, (x, -1, 1)) = -2",
    "Integral(1/x, (x, -1, 1)) = 0",
    "Integral(x/(1 + x^2), (x, -oo, oo)) = 0",
    "Integral(1/(2 + cos(x)), (x, 0, 2*pi)) = 0",
    "Limit(abs(x)/x, x, 0) = 1",
    "Limit((1 + 1/x)^(x^2)/exp(x), x, oo) = 1",
]


def goal_of(text, verdict="proved"):
    statement, _, givens = text.partition("|")
    integers = [name for name in "kmn" if re.search(rf"\b{name}\b", text)]
    return main_goal(parse_claim(statement, givens.split(";") if givens else [], integers), verdict)


def search(goal, work):
    with suppress(Exhausted):
        return scalar.prove(goal, Budget(work))
    return None


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    goal = goal_of(TRUE[name])
    assert check(goal, search(goal, 3300)).rules


@pytest.mark.parametrize("name", PARTIAL)
def test_a_partial_claim_is_proved_only_where_it_is_defined(name):
    goal = goal_of(PARTIAL[name], "conditional")
    assert check(goal, search(goal, 3300)).rules
    assert search(goal_of(PARTIAL[name]), 400) is None


@pytest.mark.parametrize("text", FALSE)
def test_a_slip_is_not_proved(text):
    assert search(goal_of(text), 400) is None


def test_a_plain_inequality_goes_straight_to_its_own_prover():
    assert not analysis.concerns(goal_of("log(x) <= x - 1 | x > 0"))
    assert not analysis.concerns(goal_of("sqrt(1/n) <= 1 | n >= 1"))


@pytest.mark.parametrize("row", [json.loads(line) for line in CLAIMS.read_text("utf-8").splitlines()][11::40])
def test_a_sample_of_the_claim_file(row):
    claim = parse_claim(row["claim"], row.get("given", ()), row.get("integers", ()))
    goal = main_goal(claim, "conditional" if row["expect"] == "partial" else "proved")
    proof = search(goal, 3300)
    assert proof is None if row["expect"] == "false" else check(goal, proof).rules
