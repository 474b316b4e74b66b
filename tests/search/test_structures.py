"""Witnesses and examples that are more than numbers."""

import pytest

from proofbook.kernel import judge
from proofbook.language.parser import parse_claim
from proofbook.language.text import to_text
from proofbook.search import Budget, decide, find_counterexample, find_example, find_repair, trial
from proofbook.settings import Settings


def parsed(claim, givens="", declare=""):
    return parse_claim(
        claim, [g for g in givens.split(";") if g], ["n"], [d for d in declare.split(";") if d]
    )


def decided(*text, explain=False):
    return decide(parsed(*text), Settings(4), 100, explain)


IN_UNIT = "X_i >= 0; X_i <= 1; E[X_i] = m; t > 0; n >= 1"
FALSE = [
    ("Var(X - Y) = Var(X) - Var(Y)", "", "independent X, Y"),
    ("E[X^4] <= 3*E[X^2]^2", "E[X] = 0", "random X"),
    ("E[Var(X | Y)] = Var(X)", "", "random X, Y"),
    ("P[Sum(X_i, (i, 1, n))/n - m >= t] <= exp(-5/2*n*t^2)", IN_UNIT, "iid X_i"),
    ("P[Sum(X_i, (i, 1, n))/n - m >= t] <= exp(-2*n*t^2)", IN_UNIT, "random X_i"),
    ("Sum(abs(x_i), (i, 1, n)) <= 2*sqrt(Sum(x_i^2, (i, 1, n)))", "n >= 1", ""),
    ("a_n <= (1 - r)^n*a_1", "a_{t+1} <= (1 - r)*a_t; a_t >= 0; r > 0; r < 1; n >= 1", ""),
    ("Sum(h_t, (t, 1, n)) <= sqrt(n)", "h_t = 1/sqrt(t); n >= 1", ""),
    ("||w_{n+1}||^2 <= n*r^2", "w_{t+1} = w_t + x_t; ||x_t|| <= r; w_1 = 0; n >= 1", "vector w_t, x_t"),
    ("||u + v + w||^2 >= 1", "||u|| = 1; ||v|| = 1; ||w|| = 1", "vector u, v, w"),
    ("tr(S*M*N) >= 0", "", "positive definite S, M, N"),
    ("A*B = 0", "B*A = 0", "matrix A, B"),
    ("f(x) >= f(y) + <grad(f, x), x - y>", "", "convex f; vector x, y"),
    ("||w_{n+1}|| <= ||w_1||", "w_{t+1} = w_t - h*grad(f, w_t); h > 0; n >= 1", "convex f; vector w_t"),
    ("Integral(f(t), (t, a, b)) <= (b - a)*f((a + b)/2)", "a < b", "convex f"),
    ("f((x + y)/2) <= (f(x) + f(y))/2", "", "increasing f"),
]


@pytest.mark.parametrize("text", FALSE, ids=[text[0] for text in FALSE])
def test_a_false_claim_gets_a_witness_that_the_kernel_accepts(text):
    assert judge(parsed(*text), decided(*text).evidence).verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            ("E[abs(X)] <= abs(E[X])", "E[X] = 0; X >= -1; X <= 1; X^2 = 1", "random X"),
            [{"outcomes with probabilities (1/2, 1/2)"}, {"X = (-1, 1)", "X = (1, -1)"}],
        ),
        (
            ("Var(X_1 + X_2) = Var(X_1)", "X_i^2 = 1; E[X_i] = 0", "iid X_i"),
            [{f"X = independent draws from {{{a}: 1/2, {-a}: 1/2}}" for a in (1, -1)}],
        ),
        (
            ("x[1] >= x[2]", "x[i] >= 0", ""),
            [{"x = {0 for i <= 1; 1 for i >= 2}", "x = {0 for i <= 1; 1 for i = 2; 0 for i >= 3}"}],
        ),
        (
            ("Sum(x_i, (i, 1, n))^2 <= Sum(x_i^2, (i, 1, n))", "n >= 1; x_i >= 1", ""),
            [{"n = 2"}, {"x = 1 for all i"}],
        ),
    ],
)
def test_the_witness_is_small_and_is_shown_as_tables(text, shown):
    lines = [line["text"] for line in decided(*text).fields()["witness_tables"]]
    assert len(lines) == len(shown) and all(
        line in allowed for line, allowed in zip(lines, shown, strict=True)
    )


def test_a_real_limit_of_a_sum_is_made_whole():
    claim = parse_claim("Sum(x_i, (i, 1, m))^2 <= Sum(x_i^2, (i, 1, m))", ["m >= 1"])
    assert to_text(find_counterexample(claim, Budget(300)).values[0][1]) == "2"


def test_a_claim_that_may_have_no_value_is_conditional():
    assert decided("E[X]/E[X] = 1", "", "random X").verdict == "conditional"


@pytest.mark.parametrize(
    ("givens", "declare"),
    [
        ("a_{t+1} = a_t/2; a_t > 0", ""),
        ("a_{t+1} > a_t + 1", ""),
        ("for all s: E[exp(s*X)] <= exp(s^2*c^2/2); c > 0", "random X"),
        ("Var(X_i) = c^2; c > 0; E[X_i] = 1", "iid X_i"),
        ("tr(S) = 1; u^T S u = 3", "positive definite S; vector u"),
        ("f(1) > f(0); f(-1) > f(0); grad(f, 2) > 0", "convex f"),
        ("Sum(p_i, (i, 1, n)) = 1; p_i > 0; n >= 30", ""),
    ],
)
def test_examples_are_found_unaided(givens, declare):
    assert find_example(parsed("0 = 0", givens, declare), Budget(3000))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (("||u - v||^2 = 2 - 2*<u, v>", "||u|| = 1; ||v|| = 1", "vector u, v"), "holds"),
        (("||u - v||^2 = 2 - <u, v>", "||u|| = 1; ||v|| = 1", "vector u, v"), "fails"),
        (("E[X*Y] = E[X]*E[Y]", "", "independent X, Y"), "holds"),
        (("E[X*Y] = E[X]*E[Y]", "", "random X, Y"), "fails"),
        (("h((u + v)/2) <= (h(u) + h(v))/2", "", "convex h"), "holds"),
        (("Integral(a*t, (t, 0, 1)) = a", "", ""), "fails"),
        (("x = 1", "x^2 < 0", ""), "unknown"),
    ],
)
def test_a_trial_meets_the_equations_among_the_givens(text, status):
    assert trial(parsed(*text), Budget(200)).status == status


@pytest.mark.parametrize(
    ("text", "repaired", "kind"),
    [
        (("||u + v||^2 = ||u||^2 + <u, v> + ||v||^2", "", "vector u, v"), "2*dot(u, v)", "factor"),
        (("Var(X) = E[X^2] + E[X]^2", "", "random X"), "E[X^2] - E[X]^2", "sign"),
        (("Sum(q^k, (k, 0, n)) = (1 - q^n)/(1 - q)", "q > 0; q < 1; n >= 0", ""), "q^(n + 1)", "index"),
        (("(a + b)^2 - a*b = a^2 + b^2", "", ""), "", "factor"),
    ],
)
def test_a_slip_is_undone(text, repaired, kind):
    claim = parsed(*text)
    repair = find_repair(
        claim, trial(claim, Budget(200)).points[0], Budget(1500), only=lambda side, kind: True
    )
    assert repair.kind == kind and repaired in to_text(repair.claim.statement)
    assert repair.claim.givens == claim.givens
