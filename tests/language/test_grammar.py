"""The syntax of expectations, sequences, arrays and functions."""

import pytest

from proofbook.language import build as b
from proofbook.language import randomness as r
from proofbook.language import sorts as s
from proofbook.language import vocabulary as v
from proofbook.language.declarations import DIMENSION
from proofbook.language.formulas import witness_keys
from proofbook.language.parser import ParseError, parse_claim, parse_relation, parse_term
from proofbook.language.terms import make, num, var
from proofbook.language.text import to_text

DECLARE = ["random X, Y, Z_i", "vector u, v, w_t", "matrix A, B", "convex f, g_t", "function h"]
X, Y = r.random_variable("X"), r.random_variable("Y")
u, w = b.symbols("u v", s.vector(DIMENSION))
A, B = b.symbols("A B", s.matrix(DIMENSION, DIMENSION))
x, y = b.symbols("x y", s.REAL)
i, n = b.symbols("i n", s.INT)
a = var("a", s.sequence(s.REAL))
f = var("f", s.function(u.sort, s.REAL, borel=True))


def read(text):
    return parse_term(text, ["n"], DECLARE)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("E[X]^2", r.mean(X) ** 2),
        ("E(2|X|)", r.mean(2 * abs(X))),
        ("E[X|Y]", r.conditional_mean(X, Y)),
        ("E[2|X| | |Y|, X]", r.conditional_mean(2 * abs(X), abs(Y), X)),
        ("E[X | Y > 0]", r.conditional_mean(X, Y > 0)),
        ("Var(X | Y) + Cov(X, Y)", r.conditional_variance(X, Y) + r.covariance(X, Y)),
        ("P[X > 0 or not Y < 1 and X = Y]", r.probability(b.Or(X > 0, b.And(b.Not(Y < 1), b.Eq(X, Y))))),
        ("Pr(|X| > 1, Y > 0 | Y > X)", r.conditional_probability(b.And(abs(X) > 1, Y > 0), Y > X)),
        ("1{x > 0} + 1[y > 0]", b.indicator(x > 0) + b.indicator(y > 0)),
        ("Sum(Z_i*a_{i + 1}, (i, 1, n))", b.Sum(r.random_variable("Z", i) * a[i + 1], i, 1, n)),
        ("max(a_i, (i, 1, n)) - min(a[i], (i, 0, n))", v.maximum(a[i], i, 1, n) - v.minimum(a[i], i, 0, n)),
        ("a[floor(x)]", a[b.floor(x)]),
        ("||u||^2 + ‖v‖_1 + ||u||_oo", v.power(v.norm(u), num(2)) + v.norm(w, 1) + v.norm(u, b.OO)),
        ("|||u|| - ||v|||", abs(v.norm(u) - v.norm(w))),
        ("||x| - |y||", abs(abs(x) - abs(y))),
        ("||A||_F + norm(u, x)", v.norm(A, v.FROBENIUS) + v.norm(u, x)),
        ("<u, v> + 2⟨u, u⟩", u @ w + 2 * (u @ u)),
        ("-u^T A v", make("dot", -u, A @ w)),
        ("x*u uᵀ", x * b.outer(u, u)),
        ("tr(A^T B^-1) + det(A^2)", b.trace(b.transpose(A) @ b.inverse(B)) + v.det(A @ A)),
        ("u_1 + (A u)[n]", u[1] + (A @ u)[n]),
        ("<∇f(u), grad(f, v)> + f(u)", v.gradient(f, u) @ v.gradient(f, w) + f(u)),
        ("Phi(x) + sigmoid(x) + kl(x, y)", v.Phi(x) + v.sigmoid(x) + v.kl(x, y)),
        ("beta(x, y) + cbrt(x)", v.beta(x, y) + v.cbrt(x)),
    ],
)
def test_reads_and_prints_back(text, term):
    assert read(text) == term
    assert read(to_text(term)) == term


@pytest.mark.parametrize(
    "text",
    [
        "g_t(w_t - (u + v)/2) <= <grad g_t(w_{t+1}), w[t]> + w[t][1]",
        "h'(x) = Derivative(h(x), x)",
        "A (I - u v^T) = 0",
        "for all x, u: x > 0 => (h(x) > 0 or u != 0)",
        "for all i: almost surely: Z_i >= a_i",
        "Limit(1/x, x, 0+) = oo and Limit(x, x, -oo) = -oo",
        "Limit(abs(x)/x, x, y, '-') = Limit(x, x, y + 1-)",
    ],
)
def test_a_statement_prints_back(text):
    statement = parse_relation(text, (), DECLARE)
    assert parse_relation(to_text(statement), (), DECLARE) == statement


def names(text, *givens, integers=()):
    return {x.name: x.sort.kind for x in parse_claim(text, givens, integers).variables}


def test_a_subscript_is_an_index_wherever_it_is_bound_or_an_integer():
    assert names("Sum(x_i, (i, 1, 3)) = x_1 + x_max") == {"x": "sequence", "x_max": "real"}
    assert names("c_n <= c_0", integers=["n"]) == {"c": "sequence", "n": "integer"}
    assert names("c_1 <= d_0", "c_{k+1} <= d_k") == {"c": "sequence", "d": "sequence"}
    assert names("x_1 + x_2 >= 0", "x_i >= 0") == {"x": "sequence"}
    assert set(names("x_1 > 0", "x_1 > x_n", "x_n > 0")) == {"x_1", "x_n"}
    assert names("x_1 + x_2 <= sigma_s") == dict.fromkeys(("x_1", "x_2", "sigma_s"), "real")
    assert names("x_n <= n", integers=["n"]) == {"n": "integer", "x_n": "real"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("||x||*||y|| = |x*y|", "declare 'vector x'"),
        ("E[W^2] = E[W]^2", "declare 'random W'"),
        ("E[X*W] = E[X]*E[W]", "declare 'random W'"),
        ("P[X] = 0", "an event"),
        ("k(x) > 0", "declare 'function k'"),
        ("Sum(a_ij, (i, 1, n)) = Sum(1, (j, 1, n))", "hides an index"),
        ("Integral(x_t, (t, 0, 1)) = x_t", "would not vary with t"),
        ("Limit(a[k], k, oo) = 0", "cannot be an index"),
        ("a[x/2] > 0", "must be an integer"),
        ("u*v = 0", "transpose one"),
        ("u^T = v^T", "must be multiplied by a vector"),
        ("u^2 = 0", "no powers"),
        ("|u| = 0", "for a norm"),
        ("||A|| = 0", "which norm"),
        ("u <= v", "cannot take a vector"),
        ("2<u, v> = 0", "before an inner product"),
        ("f(u) = f(x)", "in one place"),
        ("f = 0", "needs an argument"),
        ("Z > 0", "a family"),
        ("Sum(X, (X, 1, n)) = 0", "cannot be bound"),
        ("x = oo", "only be a limit"),
        ("x or y > 0", "expected a relation"),
        ("(x > 0) + 1 > 0", "a statement"),
        ("2*\theta > 0", r"lone backslash of \\theta"),
        ("\nu > 0", r"lone backslash of \\nu"),
        ("x\x1b > 0", "control character"),
    ],
)
def test_what_could_be_misread_is_refused(text, reason):
    with pytest.raises(ParseError, match=reason):
        parse_claim(text, (), ["n"], DECLARE)


def test_many_bars_are_read_without_endless_backtracking():
    with pytest.raises(ParseError):
        parse_term("|" * 90 + "x")


@pytest.mark.parametrize(
    ("text", "declare", "cause"),
    [
        ("for some f: f(0) = 1", "function f", "cannot range"),
        ("for some x: x[1] > 0", "integer n", "cannot range"),
        ("for some c: X <= c", "random X", "whether c may be random"),
        ("X >= 0 => E[X] >= 0", "random X", "one outcome or of all"),
        ("for all t: X >= t => P[X < t] = 0", "random X", "one outcome or of all"),
        ("Sum(X[i], (i, 1, 2)) = X_1 + X_2", "random X_1, X_2", "declare the family X_i"),
        ("(A^-1)^0 = I", "matrix A", "may have no value"),
    ],
)
def test_what_would_be_read_as_another_claim_is_refused(text, declare, cause):
    with pytest.raises(ParseError, match=cause):
        parse_claim(text, declare=[declare])


@pytest.mark.parametrize(
    "text",
    ["X > 0 => X^3 > 0", "X > E[X] => X + 1 > E[X]", "E[X^2] = 0 => X = 0", "for some integer i: Z_i > 0"],
)
def test_a_statement_about_one_outcome_holds_almost_surely(text):
    assert parse_claim(text, declare=DECLARE).statement == r.surely(parse_relation(text, (), DECLARE))


def test_a_quantifier_ranges_over_what_is_declared():
    S = var("S", s.symmetric(DIMENSION))
    every, some = (
        parse_relation(f"for {word} S: tr(S) > 0", (), ["positive definite S"]) for word in ("all", "some")
    )
    assert every == b.ForAll(S, b.Implies(v.positive_definite(S), b.trace(S) > 0))
    assert some == b.Exists(S, b.And(v.positive_definite(S), b.trace(S) > 0))


def test_a_quantified_letter_is_real_though_it_is_an_index_elsewhere():
    assert parse_relation("a[x] > 0 => (for all x: x^2 >= x)").args[1] == b.ForAll(x, x**2 >= x)
    assert parse_relation("a[i] > 0 => (for all i: a_i > 0)").args[1] == b.ForAll(i, a[i] > 0)


@pytest.mark.parametrize("text", ["k_i", "k_1", "k[i]"])
def test_each_term_of_a_family_of_integers_is_one(text):
    assert parse_term(text, (), ["integer k_i"]).sort == s.INT


def test_a_dimension_does_not_hide_a_number_of_its_name_in_a_witness():
    claim = parse_claim("tr(A) = d", declare=["matrix A"])
    keys = witness_keys(claim, [(var("d"), b.ZERO)], [(DIMENSION, s.dimension(1))])
    assert keys["witness"] == {"d": "0", "dimension": "1"}
