from pathlib import Path

import pytest
import sympy

from proofbook import Eq, Workbook, check, integers, symbols

NOTEBOOK = Path(__file__).parents[2] / "examples" / "tour.ipynb"
x = symbols("x")


def test_text_gets_a_verdict_that_is_true_only_if_it_stands():
    assert check("n^2 >= n", integers="n") and check("x^2 <= x", "0 < x < 1").verdict == "proved"
    refuted = check("n^2 >= n")
    assert not refuted and refuted.verdict == "refuted" and 0 < sympy.Rational(refuted.witness["n"]) < 1
    assert repr(refuted).startswith("<refuted: n^2 >= n; witness n = ")
    assert check("x > 0", ["x > 1", "x < 0"]).verdict == "vacuous"


def test_expressions_keep_their_domains_and_sympy_symbols_their_assumptions():
    conditional = check(Eq(x / x, 1))
    assert not conditional and conditional.conditions == ["x != 0"]
    p = sympy.Symbol("p", positive=True)
    assert "as sympy evaluated it" in check(p + 1 / p >= 2)._repr_markdown_() and check(p + 1 / p >= 2)
    n = integers("n")
    assert check(n >= 1, given="n > 0")


def test_a_witness_meets_the_assumptions_of_a_sympy_symbol():
    assert check(sympy.Symbol("x", zero=False) ** 2 > 0)
    assert check(sympy.Symbol("x", negative=False) + 1 > 0)
    assert check(sympy.Gt(sympy.Symbol("x", extended_positive=True), 0, evaluate=False))


def test_a_result_is_no_stronger_than_what_it_rests_on():
    book = Workbook("notebook")
    taken = book.assumption("taken", x**2 >= 1, given=[x >= 1])
    leaning = book.theorem("leaning", x**2 > 0, given=[x >= 1])
    leaning(lambda proof: proof.use(taken))
    assert check(leaning).verdict == "cited"


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["x^2 >="], {}, "column 7"),
        (["x > 0"], {"timeout": 0}, "timeout"),
        ([x == x], {}, "already decided"),
        ([sympy.Symbol("p", positive=True) > 0], {}, "sympy has already decided"),
        ([sympy.Symbol("q", rational=True) ** 2 > 2], {}, "rational=True"),
        ([x > 0], {"declare": "vector x"}, "cannot be declared vector"),
        ([x + 1], {}, "not a statement"),
        ([x > 0], {"integers": "x"}, "applies to text"),
    ],
)
def test_bad_input_says_why(arguments, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        check(*arguments, **options)


def test_the_notebook_runs_and_shows_typeset_maths(monkeypatch):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    monkeypatch.setenv("PYTHONPATH", str(NOTEBOOK.parents[1] / "checks"))
    notebook = nbclient.execute(nbformat.read(NOTEBOOK, 4), timeout=300)
    shown = [output["data"] for cell in notebook.cells for output in cell.get("outputs", [])]
    typeset = [data.get("text/markdown") or data["text/latex"] for data in shown]
    assert len(typeset) == 6 and all("$" in text for text in typeset)
    assert "refuted" in typeset[1] and typeset[-1].partition("Our proof")[2].count("proved") == 3


def test_a_given_holds_only_within_the_range_of_its_index():
    n, x = sympy.Symbol("n", integer=True), sympy.IndexedBase("x")
    each = x[sympy.Idx("i", (1, n))] > 0
    assert [check(x[place] > 0, each).verdict for place in (1, 0)] == ["proved", "refuted"]


def test_the_size_of_a_matrix_is_that_dimension_in_every_given():
    n = sympy.Symbol("n", integer=True)
    A = sympy.MatrixSymbol("A", n, n)
    claim = sympy.Eq(sympy.Trace(A.T * A), sympy.Trace(A) ** 2)
    assert check(claim, sympy.Eq(n, 1), timeout=0.3).verdict != "refuted"
    with pytest.raises(ValueError, match="size of a matrix"):
        check(claim, "n = 1")


@pytest.mark.parametrize("name", ["θ", r"\theta"])
def test_a_symbol_is_the_same_in_text_however_it_is_spelt(name):
    assert check(sympy.Symbol(name, real=True) > 0, "θ > 1").verdict == "proved"


def test_text_does_not_take_a_term_of_a_sequence_for_another_number():
    with pytest.raises(ValueError, match=r"write x\[1\]"):
        check("x_1 > 0", sympy.IndexedBase("x")[sympy.Idx("k")] > 0)
