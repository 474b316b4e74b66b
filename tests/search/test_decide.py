import pytest

from proofbook.kernel import judge
from proofbook.language.parser import parse_claim
from proofbook.search.crosscheck import SoundnessError, second_check
from proofbook.search.decision import decide
from proofbook.settings import Settings


def decided(claim, *givens, timeout=3, explain=True):
    return decide(parse_claim(claim, givens, ["n"]), Settings(timeout), 60, explain)


@pytest.mark.parametrize(
    ("verdict", "claim", "givens"),
    [
        ("proved", "x^2 >= 0", []),
        ("refuted", "x^2 > 0", []),
        ("conditional", "x/x = 1", []),
        ("vacuous", "n = 7", ["0 < n < 1"]),
    ],
)
def test_each_verdict_comes_with_evidence_that_the_kernel_accepts(verdict, claim, givens):
    decision = decided(claim, *givens)
    assert decision.verdict == verdict == judge(parse_claim(claim, givens, ["n"]), decision.evidence).verdict


def test_a_proof_is_checked_again_at_the_digits_asked_for():
    fields = decide(parse_claim("exp(x) >= 1 + x"), Settings(digits=80), 60).fields()
    assert fields["numeric"]["digits"] == 80 and fields["numeric"]["points"] >= 10
    assert float(fields["numeric"]["margin"]) == 0


def test_a_true_claim_without_a_proof_is_only_supported():
    decision = decided("Sum(floor(n/k), (k, 1, n)) <= n*log(n) + n/5 + 2*sqrt(n)", "n >= 1", timeout=0.2)
    assert (decision.verdict, decision.evidence) == ("supported", None)
    assert "no counterexample" in decision.fields()["reason"]


def test_a_claim_that_is_nowhere_defined_is_undecided():
    decision = decided("log(-1 - x^2) = 0", timeout=0.2)
    assert decision.verdict == "undecided" and "at which it is defined" in decision.fields()["reason"]


def test_a_search_that_the_clock_cuts_is_marked():
    assert decide(parse_claim("exp(x) >= 1 + x"), Settings(), clock_margin=-1).cut_by_clock


@pytest.mark.parametrize(
    ("claim", "givens"),
    [
        ("x*log(x) > -1/E", ["x > 0"]),  # equality at 1/e
        ("x + 7/x > 2*sqrt(7)", ["x > 0"]),
        ("(x - 3/17)^2 + (y - 2*x)^2 > 0", []),
        ("exp(-10^8*(x - 0.3137)^2) < 1/2", []),  # a sliver
        ("log(x) <= 250", ["x > 0"]),  # beyond 1e100
        ("log(log(log(x))) <= 3", ["x > 20"]),
        ("sin(x) >= x - x^3/6.0000000001", ["0 <= x <= 1"]),
        ("exp(x) >= 1 + x + 10^(-30)", []),  # a tiny margin
        ("abs(sin(n)) > 10^(-9)", ["n >= 1"]),
    ],
)
def test_counterexamples_that_sampling_misses(claim, givens):
    assert decided(claim, *givens, explain=False).verdict == "refuted"


def test_the_witness_is_simple_and_shows_both_sides():
    fields = decided("x*(1 - x) < 0.24999", "0.001 < x < 0.999").fields()
    assert fields["witness"] == {"x": "1/2"}
    assert fields["values"] == {"left": "0.25", "right": "0.24999"}
    assert fields["exact_values"]["left"]["text"] == "1/4"


def test_sides_are_shown_to_enough_digits_to_differ():
    values = decided("exp(10^(-30)) <= 1").fields()["values"]
    assert values["left"] != values["right"]


@pytest.mark.parametrize(
    ("claim", "givens", "suggestion"),
    [
        ("exp(x) > 1 + x", [], "exp(x) >= 1 + x"),
        ("log(x) >= x - 1", ["x > 0"], "log(x) <= x - 1"),
        ("(a - b)^2 = a^2 - 2*a*b - b^2", [], "(a - b)^2 = a^2 - 2*a*b + b^2"),
        ("(a + b + c)^2 <= 2*(a^2 + b^2 + c^2)", [], "(a + b + c)^2 <= 3*(a^2 + b^2 + c^2)"),
        ("x <= c/t", ["t*x <= c", "t != 0"], "x <= c/t, given t >= 0"),
    ],
)
def test_a_refuted_claim_gets_a_nearby_true_one(claim, givens, suggestion):
    assert decided(claim, *givens, timeout=5).fields()["suggestion"]["text"] == suggestion


def test_only_the_missing_conditions_are_listed():
    assert decided("log(x) + y/y <= x", "x > 0").fields()["conditions"] == ["y != 0"]


def test_a_confirmed_point_against_a_proof_is_an_internal_error():
    false = parse_claim("x^2 >= x")
    assert second_check(false, 50)["note"].startswith("it fails at")
    with pytest.raises(SoundnessError):
        second_check(false, 50, is_proved=True)


def test_a_claim_with_no_test_point_says_so():
    check = second_check(parse_claim("x = 1", ["x^2 < 0"]), 50, is_proved=True)
    assert check["points"] == 0 and "x^2 < 0" in check["note"]


@pytest.mark.parametrize(
    "text", ["for some y: y > x", "for all x: for some y: y <= x - 3", "for some y: x < y and y < x + 1/7"]
)
def test_a_value_is_found_by_its_limits(text):
    assert decide(parse_claim(text), Settings()).verdict == "proved"


@pytest.mark.parametrize("text", ["for some y: x < y and y < x", "for some y: y > x and y^2 < 0"])
def test_limits_that_no_value_meets_prove_nothing(text):
    assert decide(parse_claim(text), Settings()).verdict != "proved"
