"""The builders of the notation of probability."""

import pytest

from proofbook.language import build as b
from proofbook.language import randomness as r
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.independence import independent_parts
from proofbook.language.latex import to_latex
from proofbook.language.meaning import defined, holds, unfold
from proofbook.language.measurability import is_measurable
from proofbook.language.sorts import INT, SortError
from proofbook.language.terms import lam, make, var
from proofbook.language.text import to_text

i, n = var("i", INT), var("n", INT)
X, Y, Z = map(r.random_variable, "XYZ")
W = r.random_variable("W", i)


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (r.conditional_mean(X, Y, Z), "E[X | Y, Z]"),
        (r.conditional_variance(X, Y), "Var[X | Y]"),
        (r.conditional_probability(X > 0, Y), "P[X > 0 | Y]"),
        (r.conditional_mean(X, Y > 0), "E[X | Y > 0]"),
        (r.covariance(X + 1, Y), "Cov(X + 1, Y)"),
        (r.mutually_independent(X, Y), "X is independent of Y"),
    ],
)
def test_text(term, text):
    assert to_text(term) == text


def test_latex_of_a_history():
    assert r"\mid W_{1}, \dots, W_{n}" in to_latex(r.conditional_mean(X, r.history(W, i, n)))


def test_a_conditional_mean_is_random_only_given_variables():
    assert r.is_random(r.conditional_mean(X, Y))
    assert not r.is_random(r.conditional_mean(X, Y > 0))
    with pytest.raises(SortError, match="either on random variables or on events"):
        r.conditional_mean(X, Y, Z > 0)


def test_a_conditional_mean_needs_a_mean_and_is_measurable():
    mean = r.conditional_mean(X, Y)
    assert b.Integrable(X, OUTCOME, AMBIENT) in b.conjuncts(defined(mean))
    assert is_measurable(lam(OUTCOME, mean))


def test_what_is_given_must_be_defined():
    assert r.surely(Y > 0) in b.conjuncts(defined(r.conditional_mean(X, b.log(Y))))


def test_each_of_three_is_independent_of_the_other_two():
    parts = [independent_parts(part) for part in b.conjuncts(holds(r.mutually_independent(X, Y, Z)))]
    assert [(f(OUTCOME), g(OUTCOME)) for _, f, g in parts] == [
        (X, r.together(Y, Z)),
        (Y, r.together(X, Z)),
        (Z, r.together(X, Y)),
    ]


def test_another_equation_between_laws_is_not_independence():
    joint = unfold(r.mutually_independent(X, Y)).args[0]
    assert independent_parts(make("eq", joint, joint)) is None


def test_the_index_of_a_family_is_bound():
    assert i not in holds(b.And(r.independent_family(W, i), r.identically_distributed(W, i))).free


def test_a_family_at_one_outcome_is_borel_in_its_index():
    assert is_measurable(lam(i, W), True)
    assert not is_measurable(lam(i, lam(OUTCOME, W)), True)
