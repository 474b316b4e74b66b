"""A claim in LaTeX means what the same claim means in the plain syntax."""

import json
from random import Random

import pytest

from proofbook.documents.formulas.claims import parse_latex_claim
from proofbook.kernel.algebra.normal import normal
from proofbook.language.latex import to_latex
from proofbook.language.parser import ParseError, parse_claim
from proofbook.language.text import to_text

XY, UV, AB = ["random X, Y"], ["vector u, v"], ["matrix A, B", "vector u"]


@pytest.mark.parametrize(
    ("latex", "plain", "declare"),
    [
        (r"\mathbb{E}[X \mid Y] \le \mathrm{E}(X | Y)", "E[X | Y] <= E[X | Y]", XY),
        (r"\mathbb E |X| \le \sqrt{\mathbb{E} X^2}", "E[abs(X)] <= sqrt(E[X^2])", XY),
        (r"\mathbb{E}[|X| \,|\, Y] \ge 0", "E[abs(X) | Y] >= 0", XY),
        (r"\operatorname{Var}[X + c] = \text{Cov}(X, X)", "Var[X + c] = Cov(X, X)", XY),
        (r"\mathbb{P}(X > a, Y \le b) \le P\{X > a\}", "P[X > a and Y <= b] <= P[X > a]", XY),
        (r"\Pr(\{X > a\} \cup \{Y > b\}) \le 1", "P[X > a or Y > b] <= 1", XY),
        (r"\Pr(X > a \text{ and } Y > b) \le 1", "P[X > a and Y > b] <= 1", XY),
        (r"\Pr(a \le X < b) = \Pr(X \in [a, b))", "P[a <= X and X < b] = P[X >= a and X < b]", XY),
        (r"\mathbb{1}_{X > t} \le \mathbb{I}(X \ge t)", "1{X > t} <= 1{X >= t}", XY),
        (r"\mathbb{E}[(X - t)_+] \ge 0", "E[max(X - t, 0)] >= 0", XY),
        (
            r"\max_{i \in [n]} x_i \ge \min_{i=1,\dots,n} x_i",
            "max(x[i], (i, 1, n)) >= min(x[i], (i, 1, n))",
            [],
        ),
        (
            r"x_1 + \dots + x_n = \sum_{1 \le i < n + 1} x_i",
            "Sum(x[i], (i, 1, n)) = Sum(x[i], (i, 1, n))",
            [],
        ),
        (r"\sum_{i,j=1}^n x_i x_j \ge 0", "Sum(Sum(x[i]*x[j], (j, 1, n)), (i, 1, n)) >= 0", []),
        (r"\sum_{k \in \{0, 2\}} x^k = a \wedge b", "x^0 + x^2 = min(a, b)", []),
        (r"\|u\|^2_2 \le \lVert u \rVert_1 ||v||_\infty", "||u||^2 <= ||u||_1*||v||_oo", UV),
        (r"\langle u, v \rangle = u^T v", "<u, v> = <u, v>", UV),
        (r"\|Au\| \le \|A\|_F \norm{u}", "||A u|| <= ||A||_F*||u||", AB),
        (r"\langle A, B \rangle = \det(A)", "tr(A^T B) = det(A)", AB),
        (r"\nabla f(u)^\top (v - u) \le f(v)", "<grad(f, u), v - u> <= f(v)", ["convex f", *UV]),
        (r"\Phi(x) \le \mathrm{kl}(p, q)", "Phi(x) <= kl(p, q)", []),
        (r"\left[ t^2 \right]_a^b = 0", "b^2 - a^2 = 0", []),
    ],
)
def test_latex_means_what_the_plain_syntax_does(latex, plain, declare):
    ours, theirs = parse_latex_claim(latex, (), ["n"], declare), parse_claim(plain, (), ["n"], declare)
    assert normal(ours.formula) == normal(theirs.formula)


def test_terms_with_a_bound_or_an_integer_index_are_one_sequence():
    ours = parse_latex_claim(r"c_n \le c_0", [r"c_{k+1} \le c_k", r"n \ge 0"], ["n"])
    assert ours == parse_claim("c[n] <= c[0]", ["c[k + 1] <= c[k]", "n >= 0"], ["n"])


def test_a_subscript_that_counts_nothing_is_part_of_the_name():
    claim = parse_latex_claim(r"\sigma_y > 0", [r"\sigma_x > 0"])
    assert [x.name for x in claim.variables] == ["sigma_x", "sigma_y"]


def test_an_undeclared_capital_under_a_mean_is_random():
    assert parse_latex_claim(r"\mathbb{E}[cX] = 0") == parse_claim("E[c*X] = 0", declare=["random X"])


@pytest.mark.parametrize(
    ("latex", "declare", "cause"),
    [
        (r"\mathbb{E}[x^2] = \mathbb{E}[x]^2", [], "random x"),
        (r"\mathbb{E}[X] \mathbb{E}(X - 1)^2 = 0", XY, "ambiguous"),
        (r"\|A\| \ge 0", AB, "which norm"),
        (r"A \otimes B = 0", AB, "not read"),
        (r"x > 0 \implies x^3 > 0", [], "implication"),
        ("x = x", ["vectr x"], "vector"),
        (r"1 + 3 + \dots + n = 0", [], "ellipsis"),
    ],
)
def test_what_has_no_one_meaning_is_refused(latex, declare, cause):
    with pytest.raises(ParseError, match=cause):
        parse_latex_claim(latex, declare=declare)


LEAVES = r"x y X Y u v A S n 0 1 2 \eta x_i X_i x_{n+1} u_t I e \infty \mathbf{w}"
FORMS = r"""# + #;# - #;# #;\frac{#}{#};(#)^2;(#)^{#};(#)^\top;(#)^{-1};|#|;\|#\|;\|#\|_1;\|#\|_F
;\langle #, # \rangle
;\mathbb{E}[#];\mathbb{E}[# \mid #];\mathrm{Var}(#);\mathrm{Cov}(#, #);\Pr(# \le #);\mathbf{1}\{# > #\}
;f(#);g(#, #)
;\nabla f(#);\sum_{i=1}^{n} (#);\prod_{i=1}^{#} (#);\max_{1 \le i \le n} (#);\sup_{x > 0} (#);\mathrm{tr}(#)
;\det(#);\log(#);\sqrt{#};\int_0^{#} (#) dx;\frac{d}{dx} (#);\lim_{x \to #} (#);\max(#, #);x_{#}"""
DECLARED = [
    "random X, Y",
    "iid X_i",
    "vector u, v",
    "vector u_t",
    "matrix A",
    "positive definite S",
    "convex f",
]


def random_formula(random, depth):
    if not depth or random.random() < 0.2:
        return random.choice(LEAVES.split())
    first, *rest = random.choice(FORMS.split(";")).split("#")
    return first + "".join(random_formula(random, depth - 1) + part for part in rest)


def random_claims(count, seed=0):
    random = Random(seed)
    for _ in range(count):
        claim, given = (
            random_formula(random, depth) + random.choice([" = ", r" \le "]) + random_formula(random, 1)
            for depth in (3, 1)
        )
        declare = [line for line in DECLARED if random.random() < 0.7]
        yield {"claim": claim, "given": [given] if random.random() < 0.4 else [], "declare": declare}


def test_any_formula_is_refused_or_can_be_printed():
    read = 0
    for row in random_claims(400):
        try:
            claim = parse_latex_claim(row["claim"], row["given"], ["n"], row["declare"])
        except ParseError:
            continue
        read += bool(to_text(claim.formula) and to_latex(claim.statement))
    assert read > 60


def test_whatever_parses_gets_a_verdict(cli, tmp_path):
    path = tmp_path / "claims.jsonl"
    path.write_text("\n".join(map(json.dumps, random_claims(24, seed=1))))
    run = cli("check", "--latex", "--file", path, "--json", "--timeout", 0.3, "--jobs", 1)
    assert run.status == 2 and "Traceback" not in run.err
    assert {"error", "refuted"} <= {json.loads(line)["verdict"] for line in run.out.splitlines()}


@pytest.mark.parametrize(
    ("latex", "declare", "cause"),
    [
        (r"\mathbb{E}[X_{n^2} X_m] = \mathbb{E}[X_{n^2}] \mathbb{E}[X_m]", ["iid X_i"], "an index of X"),
        (r"\mathbb{E}[X_N] = \mathbb{E}[X_1]", ["iid X_i", "random N"], "an index of X"),
        (r"\sum_{k=1}^2 x_{k^2} = x_1 + x_4", [], "an index of x"),
        (r"\mathbb{E}[X_{(1)}] = \mathbb{E}[X_1]", ["iid X_i"], "order statistic"),
        (r"\mathbb{E}[X_1 X_2] = 0", ["iid X"], "no index"),
        (r"\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]", ["random X"], "random Y"),
        (r"\mathbb{E}_X[XY] = Y \mathbb{E}_X[X]", XY, "hold Y fixed"),
        (r"\mathbb{E}_t[X_t] = X_t", ["random X_t"], "hold X_t fixed"),
        (r"f^{-1}(x) \le f^{-1}(x + 1)", ["increasing f"], "superscript"),
        (r"f^2(x) \ge 0", ["function f"], "superscript"),
        (r"f''(x) \ge 0", ["convex f"], "nothing to do with f"),
        (r"f^*(y) \ge xy - f(x)", ["convex f"], "nothing to do with f"),
        (r"A_{ij} = A_{ji}", ["symmetric A"], "entry"),
        (r"A^* = A", ["symmetric A"], "nothing to do with A"),
        (r"X^+ \ge 0", ["random X"], "nothing to do with X"),
        (r"\sup_{0 \le m \le 1} m \cdot (1 - m) = 0", [], "not read"),
    ],
)
def test_what_would_be_cut_off_from_its_meaning_is_refused(latex, declare, cause):
    with pytest.raises(ParseError, match=cause):
        parse_latex_claim(latex, declare=declare)


@pytest.mark.parametrize(
    ("latex", "plain", "givens", "declare"),
    [
        (r"f(y) \ge f(x) + f'(x)(y - x)", "f(y) >= f(x) + f'(x)*(y - x)", [], ["convex f"]),
        (r"\zeta(2) = \pi^2/6", "zeta(2) = pi^2/6", [], []),
        (r"u_j^2 \le \|u\|^2", "u_j^2 <= ||u||^2", [], UV),
        ("a_1 > 0", "a_1 > 0", ["a_n > 0"], []),
        (r"\mathbb{E}_X[X^2] \ge 0", "E[X^2] >= 0", [], XY),
    ],
)
def test_scripts_mean_what_they_do_in_the_plain_syntax(latex, plain, givens, declare):
    ours, theirs = parse_latex_claim(latex, givens, (), declare), parse_claim(plain, givens, (), declare)
    assert normal(ours.formula) == normal(theirs.formula)


def test_a_labelled_symbol_is_no_further_draw_of_its_family():
    claim = parse_latex_claim(r"\mathbb{E}[X_{\max}] = \mathbb{E}[X_1]", declare=["iid X_i"])
    assert [to_text(given) for given in claim.givens if "X_max" in to_text(given)] == ["E[X_max] exists"]


def test_a_maximum_runs_over_what_its_variable_is():
    real = parse_latex_claim(r"\max_{0 \le x \le \sqrt[3]{a}} x = 0").statement.args[0]
    whole = parse_latex_claim(r"\sup_{x \ge 1} \sin(\pi x) = 0", integers=["x"]).statement.args[0]
    assert [(term.op, term.args[0].data.kind) for term in (real, whole)] == [
        ("sup", "real"),
        ("sup", "integer"),
    ]
