"""What `supported`, "seems" and a suggestion may and may not say."""

import pytest

from proofbook.language import build as b
from proofbook.language.meaning import Claim
from proofbook.language.parser import parse_claim, parse_relation
from proofbook.language.randomness import probability, random_variable
from proofbook.language.terms import num, var
from proofbook.numerics.evaluator import Evaluator
from proofbook.search import Budget, decide, find_example, second_check
from proofbook.search.refute import confirmation
from proofbook.settings import Settings

x, t, X = var("x"), var("t"), random_variable("X")
TINY = num(3, 10**76)


def decided(claim, *givens, timeout=0.3):
    return decide(parse_claim(claim, givens, ["n"]), Settings(timeout), 100)


def test_a_limit_whose_digits_cancel_is_no_support():
    check = second_check(parse_claim("Limit(exp(x + exp(-x)) - exp(x), x, oo) = 0"), 50)
    assert check["points"] == 0 and "cancellation" in check["note"]


def test_a_limit_that_cancels_harmlessly_keeps_its_support():
    assert second_check(parse_claim("Limit(sin(x)^2 + cos(x)^2 - 1 + x, x, 0) = 0"), 50)["points"] == 1


@pytest.mark.parametrize(
    ("relation", "status"),
    [("(1 - cos(x))/x^2 <= 1/10", "unknown"), ("2*(sin(x)^2 + cos(x)^2 - 1) = 0", "holds")],
)
def test_a_point_counts_only_if_what_cancelled_cannot_matter(relation, status):
    assert Evaluator().outcome(parse_relation(relation), {x: num(1, 10**600)}).status == status


@pytest.mark.parametrize(
    "statement",
    [b.Sup(x, x) >= 0, probability(b.ForAll(t, X * t <= 1000)) >= 1, b.Not(b.Exists(t, t > 1000 + x**2))],
)
def test_trial_values_give_no_supremum_and_no_event(statement):
    assert second_check(Claim(statement), 50)["points"] == 0
    assert decide(Claim(statement), Settings(0.2), 100).verdict != "supported"


def test_a_universal_statement_is_supported_by_its_instances():
    assert second_check(Claim(b.ForAll(t, t * t + x * x >= t * x)), 50)["points"] > 5


@pytest.mark.parametrize(("claim", "suspect"), [("x^2 > 0", {"x": "0"}), ("||u|| > 0", {"u": "[0]"})])
def test_a_point_that_the_kernel_cannot_confirm_is_in_the_result(monkeypatch, claim, suspect):
    real = confirmation._Confirmer.whole
    monkeypatch.setattr(
        confirmation._Confirmer,
        "whole",
        lambda self, goal: real(self, goal) if goal.conclusion == b.TRUE else None,
    )
    fields = decide(parse_claim(claim, declare=["vector u"]), Settings(0.3), 100).fields()
    assert (fields["verdict"], fields["suspect"]) == ("undecided", suspect)


@pytest.mark.parametrize(
    "relation",
    [
        "x^2/(1 - cos(x)^3) > 1/2",
        "x^2/(1 - cos(x)^(1/2)) > 1",
        "x/acos(cos(x)) > 1/2",
        "1/sin(pi + x) < 0",
        "x^2/log(cos(x)) < -1",
        "gamma(-cos(x)) < 0",
    ],
)
@pytest.mark.parametrize("digits", [6, 24, 50])
def test_rounding_never_makes_a_true_claim_seem_false_or_undefined(relation, digits):
    outcome = Evaluator(digits).outcome(parse_relation(relation), {x: TINY})
    assert outcome.status not in ("fails", "undefined") or not outcome.certain


def test_digits_that_are_partly_lost_give_no_failure():
    rest = "log(gamma(x)) - ((x - 1/2)*log(x) - x + log(2*pi)/2)"
    relation = parse_relation(f"0 < {rest} < 1/(12*x) - 1/(360*x^3) + 1/(1260*x^5)")
    assert Evaluator(30).outcome(relation, {x: num(10**22)}).status == "holds"


def test_a_given_that_only_rounding_meets_gives_no_suspect():
    assert "suspect" not in decided("x = 0", "cos(x) = 1", "abs(x) < 1").fields()


@pytest.mark.parametrize(
    ("claim", "givens"),
    [("a <= b", []), ("2*a < 2*b + 1", []), ("c_n <= c_0", ["n >= 0"]), ("c_n >= 0", []), ("a >= 0", [])],
)
def test_a_suggestion_never_assumes_the_claim(claim, givens):
    fields = decided(claim, *givens, timeout=3).fields()
    assert fields["verdict"] == "refuted" and "given" not in fields.get("suggestion", {"text": ""})["text"]


def test_the_search_for_an_example_ends_within_its_work():
    givens = ["for all s: E[exp(s*X)] <= exp(s^2/2)", "Var(X) >= 2"]
    budget = Budget(150)
    assert find_example(parse_claim("E[X] = 0", givens, declare=["random X"]), budget) is None
    assert budget.left >= -30
