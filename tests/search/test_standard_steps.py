"""The named inequalities for means, and the steps on sums that proofs of convergence take, with no hint."""

import pytest

from proofbook import check

TRUE = [
    ("E[E[U | Y]] = E[U]", "", "random U, Y; vector U"),
    (
        "a_n <= q^n*a_0 + c/(1 - q)",
        "q > 0; q < 1; c >= 0; n >= 1; a_n <= q^n*a_0 + c*Sum(q^i, (i, 0, n - 1))",
        "integer n",
    ),
    (
        "Sum(Sum(1{t = k}*w_t, (t, 1, n)), (k, 1, m)) = Sum(w_t, (t, 1, n))",
        "n >= 1; n <= m",
        "integer n, m",
    ),
    (
        "F <= (R^2 + G^2*t^2*k)/(2*t*k)",
        "t>0; k >= 1; for all integer i: s_i = t; F <= (R^2+G^2*Sum(s_i^2, (i, 1, "
        "k)))/(2*Sum(s_i, (i, 1, k)))",
        "integer k",
    ),
    (
        "(R^2+G^2*Sum(t_i^2, (i, 1, k)))/(2*Sum(t_i, (i, 1, k))) = (R^2+G^2*Sum(t_i^2, (i, 1, "
        "m)))/(2*Sum(t_i, (i, 1, k))) + G^2*Sum(t_i^2, (i, m+1, k))/(2*Sum(t_i, (i, 1, "
        "m))+2*Sum(t_i, (i, m+1, k)))",
        "t_i>0; k >= m; m >= 1",
        "integer k, m",
    ),
    (
        "F <= (R^2 + G^2*Sum(t_i^2, (i, 1, k)))/(2*Sum(t_i, (i, 1, k)))",
        "t_i>0; k >= 1; norm(g_i) <= G; 2*Sum(t_i, (i, 1, k))*F <= R^2 + Sum(t_i^2*norm(g_i)^2, (i, 1, k))",
        "integer k; vector g_i",
    ),
    (
        "E[Sum(Sum(1{X_i > t}, (t, 1, m)), (i, 1, n))] = E[Sum(Sum(1{X_i > t}, (i, 1, n)), (t, 1, m))]",
        "n >= 1; m >= 1",
        "integer n, m; random X_i",
    ),
    (
        "E[norm(Sum(G_i, (i, 1, n))/n)^2] <= Sum(E[norm(G_i)^2], (i, 1, n))/n",
        "n >= 1",
        "integer n; random G_i; vector G_i",
    ),
    ("f(E[X]) <= E[f(X)]", "", "random X; vector X; convex f"),
    ("E[abs(X*Y)] <= E[abs(X)^p]^(1/p)*E[abs(Y)^q]^(1/q)", "p>1; q>1; 1/p+1/q=1", "random X, Y"),
    ("Cov(X, f(X)) >= 0", "", "random X; increasing f"),
    ("sqrt(Var(X+Y)) <= sqrt(Var(X)) + sqrt(Var(Y))", "", "random X, Y"),
    ("E[max(abs(X_i), (i, 1, n))] <= sqrt(Sum(E[X_i^2], (i, 1, n)))", "n >= 1", "integer n; random X_i"),
    (
        "abs(Product(a_i, (i, 1, n)) - Product(b_i, (i, 1, n))) <= Sum(abs(a_i-b_i), (i, 1, n))",
        "n >= 1; abs(a_i) <= 1; abs(b_i) <= 1",
        "integer n",
    ),
    ("Sum(a_i, (i, 1, n))/Sum(b_i, (i, 1, n)) <= max(a_i/b_i, (i, 1, n))", "n >= 1; b_i>0", "integer n"),
    ("min(a_t, (t, 1, n)) <= Sum(h_t*a_t, (t, 1, n))/Sum(h_t, (t, 1, n))", "n >= 1; h_t>0", "integer n"),
    (
        "E[norm(Sum(G_i, (i, 1, n)))] <= Sum(E[norm(G_i)], (i, 1, n))",
        "n >= 1",
        "integer n; random G_i; vector G_i",
    ),
    ("X = 0", "X >= 0; E[X]=0", "random X"),
    ("E[f(X)] <= f(E[X])", "", "random X; vector X; concave f"),
    ("E[abs(X)^r]^(1/r) <= E[abs(X)^s]^(1/s)", "0<r<s", "random X"),
    (
        "d_n <= q^n*d_0 + Sum(q^(n-1-k)*e_k, (k, 0, n-1))",
        "n >= 0; q>0; for all integer k: d_(k+1) <= q*d_k + e_k",
        "integer n",
    ),
    (
        "Sum(Sum(q^(t-s)*a_s, (s, 1, t)), (t, 1, n)) = Sum(a_s*Sum(q^(t-s), (t, s, n)), (s, 1, n))",
        "n >= 1; q>0",
        "integer n",
    ),
]
FALSE = [
    ("E[E[U | Y]] = 2*E[U]", "", "random U, Y; vector U"),
    (
        "a_n <= q^n*a_0 + c*q/(1 - q)",
        "q > 0; q < 1; c >= 0; n >= 1; a_n <= q^n*a_0 + c*Sum(q^i, (i, 0, n - 1))",
        "integer n",
    ),
    (
        "Sum(Sum(1{t = k}*w_t, (t, 1, n)), (k, 1, m)) = Sum(w_t, (t, 1, n))",
        "n >= 1; n <= m + 1",
        "integer n, m",
    ),
    ("E[abs(X*Y)] <= E[abs(X)^3]^(1/3)*E[abs(Y)^(4/3)]^(3/4)", "", "random X, Y"),
    ("Cov(X, X^2) >= 0", "", "random X"),
    ("sqrt(Var(X+Y)) >= sqrt(Var(X)) + sqrt(Var(Y))", "", "random X, Y"),
    ("X = 0", "E[X]=0", "random X"),
    ("Sum(t_i, (i, 1, k)) = Sum(t_i, (i, 1, m)) + Sum(t_i, (i, m+1, k))", "k >= 1; m >= 1", "integer k, m"),
    (
        "min(a_t, (t, 1, n)) <= Sum(h_t*a_t, (t, 1, n))/Sum(h_t, (t, 1, n))",
        "n >= 1; Sum(h_t, (t, 1, n))>0",
        "integer n",
    ),
    ("f(E[X]) >= E[f(X)]", "", "random X; vector X; convex f"),
    ("E[abs(X)^3]^(1/3) <= E[X^2]^(1/2)", "", "random X"),
    (
        "E[norm(Sum(G_i, (i, 1, n)))^2] <= Sum(E[norm(G_i)^2], (i, 1, n))",
        "n >= 1",
        "integer n; random G_i; vector G_i",
    ),
]


def verdict(claim, given, declare, timeout):
    given, declare = ([part for part in text.split("; ") if part] for text in (given, declare))
    return check(claim, given=given, declare=declare, timeout=timeout).verdict


@pytest.mark.parametrize(("claim", "given", "declare"), TRUE)
def test_it_is_proved(claim, given, declare):
    assert verdict(claim, given, declare, 5) == "proved"


@pytest.mark.parametrize(("claim", "given", "declare"), FALSE)
def test_a_false_twin_is_not(claim, given, declare):
    assert verdict(claim, given, declare, 1) in ("refuted", "undecided")


def test_an_index_may_be_a_product_of_one_integer():
    assert verdict("x[n*n] + x[n*n] = 2*x[n*n]", "", "integer n", 1) == "proved"
    assert verdict("x[n*n] = x[n]", "", "integer n", 1) == "refuted"
