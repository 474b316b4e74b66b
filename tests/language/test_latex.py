from fractions import Fraction

import pytest
from math_core import LatexToMathML

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.functions import FUNCTIONS
from proofbook.language.latex import membership_to_latex, to_latex
from proofbook.language.signature import TYPINGS
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, lam, make, num, var

x, y, z = b.symbols("x y z", s.REAL)
k, n = b.symbols("k n", s.INT)
size = s.dimension("n")
w, mu = b.symbols("w mu", s.vector(size))
A = var("Sigma", s.matrix(size, size))
D, Q = b.symbols("D Q", s.law(s.REAL))
S = var("S", s.sequence(s.REAL))
omega, P = var("omega", s.space("Omega")), var("Pr", s.law(s.space("Omega")))
X = var("X", s.function(s.space("Omega"), s.REAL))

EXAMPLES = [
    (x - (y + z), "x - (y + z)"),
    (x + -2 * y, "x - 2 y"),
    (x * -y, "x (-y)"),
    ((-x) ** 2 * 3, r"(-x)^{2} \cdot 3"),
    ((x**y) ** z, "(x^{y})^{z}"),
    ((x / y) ** Fraction(1, 2), r"\left(\frac{x}{y}\right)^{1/2}"),
    (b.log(x) * y + y * b.log(x), r"\log(x) y + y \log x"),
    (b.log(x) ** 2, r"(\log x)^{2}"),
    (b.factorial(n + 1) * b.exp(-x), "(n + 1)! e^{-x}"),
    (b.Sum(k, k, 1, n) * x, r"\left(\sum_{k=1}^{n} k\right) x"),
    (make("mul", make("mul", -2, b.Sum(k, k, 1, n)), x), r"-2 \left(\sum_{k=1}^{n} k\right) x"),
    (b.Sum(S[n], n, 1, n), "\\sum_{n'=1}^{n} S_{n'}"),
    (w @ A @ mu, r"\mathbf{w}^{\top} \boldsymbol{\Sigma} \boldsymbol{\mu}"),
    (b.Prob(x > 0, x, D), r"\mathbb{P}_{x \sim D}[x > 0]"),
    (b.Expect(X(omega) ** 2, omega, P), r"\mathbb{E}[X^{2}]"),
    (make("power", D, n), "D^{n}"),
    (make("finite", x, 0, 1 - x, 1), r"x \, \delta_{0} + (1 - x) \, \delta_{1}"),
    (b.ForAll(x, b.Implies(b.between(x, 0, 1), x <= y)), r"\forall 0 \le x \le 1\colon\ x \le y"),
    (Term("named", (lam(x, x), y + 1), r"\phi(#1)") ** 2, r"\phi(y + 1)^{2}"),
    (Term("named", (lam(x, x), y + 1), "#1^2"), "(y + 1)^2"),
    (var("muhat_s") + var("zstar") ** 2 + var("Qcal"), r"\hat{\mu}_{s} + (z^{*})^{2} + \mathcal{Q}"),
    (var("<b>\\x{"), r"{\text{“}\text{<b>∖x\{}\text{”}}"),
]


def every_operator():
    f, p, g = lam(x, x * y), lam(x, x > 0), lam(k, x**k)
    pair, column = make("pair", x, w), make("vector", x, 1)
    return [
        *[make(op, x) for op in (*FUNCTIONS, "floor", "ceiling", "sign", "abs", "defined")],
        *[make(op, x, y) for op in ("binomial", "min", "max", "eq", "ne", "lt", "ge", "normal", "uniform")],
        *[make(op, x > 0, b.TRUE) for op in ("or", "iff")],
        *[make(op, g, 1, b.OO) for op in ("product", "sum_converges", "product_converges")],
        *[make(op, f, b.MINUS_OO, b.PI) for op in ("integral", "integral_converges", "with_density")],
        *[make(op, f, b.EULER) for op in ("limit", "derivative", "limit_exists", "differentiable")],
        *[make(op, p, f) for op in ("sup", "inf", "has_sup")],
        *[make(op, A) for op in ("inverse", "trace", "det", "invertible", "transpose")],
        *[make(op, D, f) for op in ("integrable", "variance")],
        *[make("nearly_all", p, 0, 1), make("near", p, 0), make("exists", p), make("not", b.FALSE)],
        *[Term("dim", (), size), Term("zero", (), w.sort), Term("identity", (), size), b.ite(x > 0, x, y)],
        *[make("matrix", column, column), w[1], 2 * w, b.outer(w, mu), b.Derivative(x * y, x), num(-1, 2)],
        *[make("first", pair), make("second", pair), make("sequence", g), make("almost", D, p)],
        *[make("bind", D, lam(x, Q)), make("has_density", Q, D), make("density", Q, D, x)],
        *[make("draws", lam(k, D)), make("conditional", D, lam(x, x**2), x)],
        *[term for term, _ in EXAMPLES],
    ]


@pytest.mark.parametrize(("term", "latex"), EXAMPLES)
def test_prints_as_a_textbook_would(term, latex):
    assert to_latex(term) == latex


def test_every_operator_prints_as_latex_that_converts():
    terms = every_operator()
    assert {term.op for term in subterms(*terms, closed=False)} == set(TYPINGS)
    for latex in [*map(to_latex, terms), *map(membership_to_latex, (x, k, w, A, D, S, X))]:
        assert "<math" in LatexToMathML().convert_with_local_state(latex, displaystyle=True)


def test_a_bound_variable_keeps_its_name_beside_an_equal_term():
    from proofbook.language.build import Sum
    from proofbook.language.sorts import INT
    from proofbook.language.terms import lam, var

    n, i, k = (var(name, INT) for name in "nik")
    sums = [lam(n, Sum(index, index, 1, n))(n) for index in (i, k)]
    assert sums[0] == sums[1]
    assert [total.args[0].hint for total in sums] == ["i", "k"]
