import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofbook.documents.formulas.claims import parse_latex_claim
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.latex import to_latex
from proofbook.language.meaning import unfold
from proofbook.language.parser import ParseError, parse_claim, parse_term
from proofbook.language.sorts import INT
from proofbook.language.terms import make, num, var


def parse_latex_term(text, integers=()):
    return parse_latex_claim(f"{text} = 0", (), integers).statement.args[0]


@pytest.mark.parametrize(
    ("latex", "means"),
    [
        (r"\tfrac13 y", "y/3"),
        (r"\Bigl[ a - b \Bigr]^3 c", "(a - b)^3*c"),
        (r"\ln m - 1", "log(m) - 1"),
        (r"\ln a \ln b", "log(a)*log(b)"),
        (r"\cos^2 t", "cos(t)^2"),
        (r"\log_3 m", "log(m)/log(3)"),
        (r"e^{-t^2/4}", "exp(-t^2/4)"),
        (r"\hat\theta - \bar{y} + z'", "thetahat - ybar + z'"),
        (r"\tau^2_k", "tau_k^2"),
        (r"m(m-1)/2", "m*(m - 1)/2"),
        (r"|a| - 2|b|", "abs(a) - 2*abs(b)"),
        (r"{m \choose 2} + \sqrt[3]{y}", "binomial(m, 2) + y^(1/3)"),
        (r"\sum_{j=0}^{m} j^3 + 1", "Sum(j^3, (j, 0, m)) + 1"),
        (r"\int_1^2 t^2 \,\mathrm{d}t", "Integral(t^2, (t, 1, 2))"),
        (r"\frac{d}{dt} \sin t", "Derivative(sin(t), t)"),
        (r"\frac{d}{m} \ln m", "d*log(m)/m"),
        ("α² − 0.25", "alpha^2 - 1/4"),
    ],
)
def test_a_formula_is_read_as_it_is_meant(latex, means):
    assert normal(unfold(parse_latex_term(latex))) == normal(parse_term(means))


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        ("1/3m", "ambiguous"),
        ("y^10", "ambiguous"),
        (r"\cos t / t", "ambiguous"),
        (r"1\frac{1}{3}", "mixed number"),
        ("1,5", "comma"),
        (r"y + \unknown{z}", r"\\unknown"),
        ("(y + 1", "never closed|missing"),
        (r"y_1 + y_3 + \dots + y_m", "ellipsis"),
        (r"\int y \, dy", "needs its limits"),
        ("9^{9^{9^9}}", "too large"),
        ("(" * 200 + "y" + ")" * 200, "too deeply"),
    ],
)
def test_what_is_ambiguous_or_invalid_is_refused_with_its_cause(latex, cause):
    with pytest.raises(ParseError, match=cause):
        parse_latex_term(latex)


def test_a_claim_keeps_its_chain_givens_and_integers():
    claim = parse_latex_claim(r"$0 < \delta \le m$", [r"\delta \in (0, 1]", "z > 1"], ["m"])
    assert claim == parse_claim("0 < delta <= m", ["delta > 0", "delta <= 1", "z > 1"], ["m"])


def test_vectors_and_matrices_get_sorts_from_their_transposes():
    left, right = parse_latex_claim(r"u^T A v = v^\top A^\top u").statement.args
    assert sorted(x.sort.kind for x in left.free) == ["matrix", "vector", "vector"]
    assert normal(left) == normal(right)


def test_a_raised_t_is_a_power_where_t_is_a_number():
    assert parse_latex_claim(r"r^T \le T").statement == parse_claim("r^T <= T").statement


K = var("k", INT)
LEAVES = st.sampled_from(
    [*map(var, ["x", "y", "alpha", "muhat", "sigma_s"]), b.PI, *map(num, (0, 1, 2, 12, -3)), num(2, 3)]
)
UNARY = ("neg", "abs", "sqrt", "exp", "log", "sin", "cosh", "atan", "floor", "ceiling", "gamma", "factorial")
BINARY = ("add", "sub", "mul", "div", "pow", "min", "max", "binomial")


def grown(parts):
    return st.one_of(
        st.builds(make, st.sampled_from(UNARY), parts),
        st.builds(make, st.sampled_from(BINARY), parts, parts),
        parts.map(lambda body: b.Sum(body**K, K, 1, var("n", INT))),
        parts.map(lambda body: b.Integral(body + var("t"), var("t"), 0, var("y"))),
    )


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.recursive(LEAVES, grown, max_leaves=6))
def test_a_term_survives_being_printed_and_read(term):
    try:
        read = parse_latex_term(to_latex(term), ["n"])
    except ParseError as error:
        assert "ambiguous" in error.reason or "too large" in error.reason
    else:
        assert normal(unfold(read)) == normal(term)
