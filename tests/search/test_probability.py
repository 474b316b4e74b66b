"""What the prover shows of means and tails unaided, and the slips beside them that it must not."""

import re

import pytest

from proofbook.kernel import check
from proofbook.kernel.verdicts import main_goal
from proofbook.language.parser import parse_claim
from proofbook.search import Budget, Exhausted, prove

TOTAL = "Sum(X_i, (i, 1, n))"
LARGEST = "max(X_i, (i, 1, n))"
UNIT = ["X_i >= 0", "X_i <= 1", "E[X_i] = m", "c > 0", "n >= 1"]

TRUE = {
    "linearity": ("random X, Y", "Cov(a*X + b, c*Y) = a*c*Cov(X, Y)", []),
    "independence": ("independent X, Y", "Var(X - Y) = Var(X) + Var(Y)", []),
    "an exponential splits": ("independent X, Y", "E[exp(X + Y)] = E[exp(X)]*E[exp(Y)]", []),
    "events split": ("independent X, Y", "P[min(X, Y) > t] = P[X > t]*P[Y > t]", []),
    "cross terms": ("iid X_i", f"Var({TOTAL}) = n*Var(X_1)", ["n >= 1"]),
    "a maximum splits": ("iid X_i", f"P[{LARGEST} <= t] = P[X_1 <= t]^n", ["n >= 1"]),
    "bounds multiply": ("random X", "Var(X) <= (b - a)^2/4", ["X >= a", "X <= b"]),
    "jensen": ("random X", "E[1/X] >= 1/E[X]", ["X > 0"]),
    "cauchy-schwarz": ("random X, Y", "Cov(X, Y)^2 <= Var(X)*Var(Y)", []),
    "a bounded factor": ("random X, Y", "E[X*Y] <= b*s", ["abs(Y) <= b", "E[X^2] <= s^2", "s >= 0"]),
    "markov": ("random X", "P[X > log(1/d)] <= d", ["E[exp(X)] <= 1", "d > 0"]),
    "markov for a sum": ("random X_i", f"P[{TOTAL} >= c] <= n*m/c", UNIT),
    "hoeffding's lemma": ("random X", "E[exp(t*(X - E[X]))] <= exp(t^2/8)", ["X >= 0", "X <= 1"]),
    "reverse markov": ("random X", "P[X <= a] <= (1 - E[X])/(1 - a)", ["X <= 1", "a < 1"]),
    "chebyshev": ("random X", "P[abs(X - m) < 2*s] >= 3/4", ["E[X] = m", "Var(X) <= s^2", "s > 0"]),
    "second moment": ("random X", "P[X > 0] >= E[X]^2/E[X^2]", ["X >= 0", "E[X] > 0"]),
    "hoeffding": ("independent X_i", f"P[abs({TOTAL}/n - m) >= c] <= 2*exp(-2*n*c^2)", UNIT),
    "the best rate": (
        "random X",
        "P[X >= t] <= exp(-t^2/2)",
        ["for all u: E[exp(u*X)] <= exp(u^2/2)", "t > 0"],
    ),
    "two events": ("random X, Y", "P[X + Y > 2] <= 2*d", ["P[X > 1] <= d", "P[Y > 1] <= d"]),
    "union bound": ("random X_i", f"P[{LARGEST} > t] <= n*p", ["P[X_i > t] <= p", "n >= 1"]),
    "maximal": ("random X_i", f"E[{LARGEST}] <= log(n) + p", ["E[exp(X_i)] <= exp(p)", "n >= 1"]),
    "triangle": ("random X_i", f"E[abs({TOTAL})] <= n*c", ["E[abs(X_i)] <= c", "n >= 1"]),
    "total variance": ("random X, Y", "Var(X) = E[Var(X | Y)] + Var(E[X | Y])", []),
    "what is given comes out": ("random X, Y", "E[X*Y] = 0", ["E[X | Y] = 0"]),
    "an independent condition": ("independent X, Y", "E[X | Y] = E[X]", []),
    "independent vectors": ("independent vector X, Y", "E[<X, Y>] = <E[X], E[Y]>", []),
    "cross terms of vectors": (
        "independent vector X_i",
        f"E[||{TOTAL}||^2] <= n*s",
        ["E[X_i] = 0", "E[||X_i||^2] <= s", "n >= 1"],
    ),
    "alike vectors": ("iid vector X, Y", "E[||X - Y||^2] = 2*E[||X - E[X]||^2]", []),
    "the length of a mean": ("random vector X", "||E[X]||^2 <= E[||X||^2]", []),
    "a bounded length": ("random vector X", "E[||X + E[X]||^2] <= 4*b^2", ["||X|| <= b"]),
    "the trace of a covariance": ("random vector X", "tr(E[X X^T]) = E[||X||^2]", []),
    "the size of a difference": ("iid X, Y", "E[|X - Y + c|] <= 2*E[|X|] + |c|", []),
    "the length of a difference": ("iid vector X, Y", "E[||X - Y||] <= 2*E[||X||]", []),
    "a maximum under a sum": ("iid X_i", "E[max(X_i^2, (i, 1, n))] <= n*E[X_1^2]", ["n >= 1"]),
    "a sum of means": ("random X_i", f"E[{TOTAL}^2] <= n*Sum(E[X_i^2], (i, 1, n))", ["n >= 1"]),
    "a bound for all indices": ("random X_i", "Var(X_3) <= 1/4", ["for all i: 0 <= X_i <= 1"]),
    "a guarded bound": ("random X_i", "E[X_3] >= 0", ["for all i: i >= 2 => X_i >= 0"]),
}
# Each lacks one hypothesis of a method, or has a constant that is too good.
FALSE = {
    "no independence": ("random X, Y", "Var(X - Y) = Var(X) + Var(Y)", []),
    "dependent vectors": ("random vector X, Y", "E[<X, Y>] = <E[X], E[Y]>", []),
    "a vector with itself": ("independent vector X, Y", "E[<X, X>] = <E[X], E[X]>", []),
    "not identical": ("independent X_i", "E[X_2] = E[X_1]", []),
    "a member with itself": ("independent X_i", "E[X_i*X_j] = E[X_i]*E[X_j]", []),
    "outside the guard": ("random X_i", "E[X_1] >= 0", ["for all i: i >= 2 => X_i >= 0"]),
    "unlike sizes": ("independent X, Y", "E[|X - Y|] <= 2*E[|X|]", []),
    "no sign": ("random X", "P[X >= 1] <= E[X]", []),
    "a dependent condition": ("random X, Y", "E[X | Y] = E[X]", []),
    "what is not given": ("random X, Y, Z", "E[X*Z | Y] = Z*E[X | Y]", []),
    "too good a constant": ("independent X_i", f"P[{TOTAL}/n - m >= c] <= exp(-3*n*c^2)", UNIT),
}


def is_proved(declaration, text, givens, work):
    integers = ["n"] if re.search(r"\bn\b", text) else []
    goal = main_goal(parse_claim(text, givens, integers, [declaration]))
    try:
        proof = prove(goal, Budget(work))
    except Exhausted:
        return False
    return proof is not None and check(goal, proof) is not None


@pytest.mark.parametrize("name", TRUE)
def test_is_proved_unaided(name):
    assert is_proved(*TRUE[name], work=5000)


@pytest.mark.parametrize("name", FALSE)
def test_a_slip_is_not_proved(name):
    assert not is_proved(*FALSE[name], work=600)


def test_a_sum_of_means_is_not_rewritten_by_itself_for_ever():
    givens = ["X_i >= 0", "X_i <= 1", "n >= 1"]
    assert not is_proved("independent X_i", f"Var({TOTAL}) <= n/5", givens, work=5000)
