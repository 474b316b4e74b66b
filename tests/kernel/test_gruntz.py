"""Gruntz's algorithm gives exact limits, and refuses what its theorem does not cover."""

import pytest

from proofbook.kernel import Goal, Refusal, reduce
from proofbook.kernel.algebra.simplifier import granted
from proofbook.kernel.analysis.gruntz import Tower
from proofbook.language import build as b
from proofbook.language.parser import parse_relation, parse_term
from proofbook.language.sorts import INT
from proofbook.language.terms import make, var

x = var("x")


def limit(text, *conditions):
    found = Tower(granted(tuple(map(parse_relation, conditions))), x).limit(parse_term(text))
    return "infinite" if found is None else found.value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("exp(3*x)*(sin(1/x + 2*exp(-3*x)) - sin(1/x))", 2),
        ("exp(exp(x + exp(-2*x)))/exp(exp(x))", 1),
        ("log(log(x^3 + 1))/log(log(x))", 1),
        ("log(x)*(log(log(x) + 5) - log(log(x)))", 5),
        ("x^log(log(x))/exp(log(x)^2)", 0),
        ("exp(exp(x))/x^x", "infinite"),
        ("log(log(log(x)))", "infinite"),
    ],
)
def test_limits(text, value):
    assert limit(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "sin(x) + exp(-x)",
        "exp(x)*(sin(x + exp(-x)) - sin(x))",
        "sin(log(log(x)))",
        "log(1/x - 1/sqrt(x))",
        "exp(x)*(erf(x + exp(-x)) - erf(x))",
        "exp(x)*(floor(1 - exp(-x)) - 1)",
        "exp(a*x)",
    ],
)
def test_waves_open_signs_and_other_functions_are_refused(text):
    with pytest.raises(Refusal):
        limit(text)


def test_the_sign_of_a_parameter_is_a_condition():
    assert limit("exp(a*x)", "-a > 0", "a != 0") == 0


def test_the_variable_must_be_real():
    with pytest.raises(Refusal, match="real"):
        Tower(granted(()), var("n", INT))


def test_the_rule_accepts_only_the_right_value():
    question = b.Limit(parse_term("exp(x)*(log(1 + 1/x + exp(-x)) - log(1 + 1/x))"), x, b.OO)

    def use(value):
        settled = b.And(make("limit_exists", *question.args), b.Eq(question, value))
        return reduce(Goal((), b.FALSE), "asymptotic_expansion", question, 0, (), settled)

    assert use(1)
    with pytest.raises(Refusal, match="something else"):
        use(0)
