"""Claims about a function of which only the shape is known."""

import pytest

from proofbook.kernel import check
from proofbook.kernel.verdicts import main_goal
from proofbook.language.parser import parse_claim
from proofbook.search import Budget, Exhausted, prove

VECTORS = "vector u, v, w, w_t"


def is_proved(text, givens, declare, work):
    goal = main_goal(parse_claim(text, givens, ["n"], [*declare.split("; "), VECTORS]))
    try:
        proof = prove(goal, Budget(work))
    except Exhausted:
        return False
    return proof is not None and check(goal, proof) is not None


@pytest.mark.parametrize(
    ("text", "givens", "declare"),
    [
        ("f(x + h) - f(x) <= f(y + h) - f(y)", ["x <= y", "h >= 0"], "convex f"),
        ("f(a + b) <= f(a) + f(b)", ["f(0) >= 0", "a >= 0", "b >= 0"], "concave f"),
        ("f(Sum(x_t, (t, 1, n))/n) <= c", ["n >= 1", "f(x_t) <= c"], "convex f"),
        ("f((u + v + w)/3) <= (f(u) + f(v) + f(w))/3", [], "convex f"),
        ("f(u + c*(v - u)) >= f(u) + c*(f(v) - f(u))", ["c >= 1"], "convex f"),
        ("f(Sum(w_t, (t, 0, n))/(n + 1)) <= Sum(f(w_t), (t, 0, n))/(n + 1)", ["n >= 0"], "convex f"),
        ("f(u) <= f(v)", ["∇f(u) = 0"], "convex f"),
        ("f_n(u) - f_n(v) <= <∇f_n(u), u - v>", [], "convex f_t"),
        ("f(u - ∇f(u)) <= f(u)", ["for all v, w: ||∇f(v) - ∇f(w)|| <= 2*||v - w||"], "function f"),
        ("f(g((x + y)/2)) <= (f(g(x)) + f(g(y)))/2", [], "convex f, g; increasing f"),
        ("min(f(x_i), (i, 1, n)) <= f(Sum(x_i, (i, 1, n))/n)", ["n >= 1"], "increasing f"),
        ("f(a) <= E[f(X)]", ["E[X] >= a"], "convex increasing f; random X"),
        ("Sum(log(x_i), (i, 1, n))/n <= log(Sum(x_i, (i, 1, n))/n)", ["n >= 1", "x_i > 0"], "function f"),
    ],
)
def test_is_proved(text, givens, declare):
    assert is_proved(text, givens, declare, 4000)


@pytest.mark.parametrize(
    ("text", "givens", "declare"),
    [
        ("f(u + c*(v - u)) <= f(u) + c*(f(v) - f(u))", ["c >= 0"], "convex f"),
        ("f((u + v)/2) <= (f(u) + f(v))/2", [], "concave f"),
        ("f(u) - f(v) <= <∇f(u), u - v>", [], "function f"),
    ],
)
def test_a_missing_hypothesis_is_not_supplied(text, givens, declare):
    assert not is_proved(text, givens, declare, 300)
