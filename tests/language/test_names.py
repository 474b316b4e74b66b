"""A name cannot change what a formula seems to say."""

import pytest

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.declarations import NUMBER_READING, readings
from proofbook.language.formulas import formula, ranges
from proofbook.language.parser import ParseError, parse_claim
from proofbook.language.terms import Term, var
from proofbook.migration.format_1 import _respelt

d = Term("dim", (), s.dimension("d"))


@pytest.mark.parametrize("name", ["x - y", "x^2", "2", "x ", "\u0445", "f(x)", "x\u200b", "x” - “y"])
def test_an_odd_name_is_quoted_wherever_it_is_printed(name):
    x = var(name)
    places = [x**2 >= 0, b.ForAll(x, x > 0), Term("dim", (), s.dimension(name)) > 0]
    for shown in [*map(formula, places), *ranges([x, var("z", s.space(name))])]:
        assert "“" in shown["text"] and "“" in shown["latex"]
    assert str(x).count("“") == str(x).count("”") == 1


@pytest.mark.parametrize("name", ["x", "mu_s", "x_", "x''", "∇f", "θ", "z__star"])
def test_a_plain_name_is_not(name):
    assert formula(var(name))["text"] == name


@pytest.mark.parametrize("name", ["sigma^2", "x_{t+1}", r"\hat{x}", "w*", "x^+", "step size", "x - y", "2"])
def test_format_1_may_leave_a_name_unquoted_unless_it_reads_as_a_formula(name):
    is_accepted = _respelt(formula(var(name) > 0))["text"] == f"{name} > 0"
    assert is_accepted == (name not in ("x - y", "2"))


def test_an_unknown_function_or_space_cannot_pass_for_a_known_one():
    assert str(var("log", s.function(s.REAL, s.REAL))(var("x"))) == "“log”(x)"
    assert str(s.space("integer")) == "“integer”"


def test_a_letter_that_names_the_dimension_is_the_dimension():
    claim = parse_claim("tr(identity(d)) = d", ["d >= 2"])
    assert claim.statement.args[1] == d and claim.givens == (d >= 2,)
    unnamed = parse_claim("||u|| <= d", declare=["vector u"])
    assert var("d") in unnamed.variables
    assert (readings(claim), readings(unnamed)) == ([], [NUMBER_READING])


@pytest.mark.parametrize("text", ["tr(I) = d", "for all d: tr(identity(d)) = d"])
def test_a_letter_that_may_or_may_not_be_the_dimension_is_refused(text):
    with pytest.raises(ParseError, match="is the dimension"):
        parse_claim(text, declare=["matrix A"])
