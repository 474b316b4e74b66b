"""A quick slice of each part of the campaign, and planted faults that each part must notice."""

from itertools import islice
from random import Random

import pytest
from tests.soundness import (
    campaign,
    doors,
    facts,
    field,
    forgeries,
    generation,
    oracle,
    rules,
    steps,
    verdicts,
)
from tests.soundness.generation import Text
from tests.soundness.objections import objection
from tests.soundness.tally import Tally

from proofbook.kernel import FACTS, RULES, Fact, Goal
from proofbook.language.build import And, ForAll, Implies
from proofbook.language.meaning import Claim
from proofbook.language.parser import parse_claim, parse_relation
from proofbook.language.terms import num, var


def test_generated_claims_get_no_wrong_verdict():
    tally = verdicts.check(islice(generation.claims(seed=1), 60))
    assert not tally.faults
    assert tally.counts["proved"] >= 8 and tally.counts["refuted"] >= 15


@pytest.mark.parametrize(
    "text",
    [
        Text("sin(min(n, x)) != -2/x", ("n >= 0", "x >= 0", "x <= 0")),
        Text("1/y > abs(n)", ("n > 0", "y > 0", "y < 2", "y + x = sin(n)")),
        Text("Integral(x^3*cos(x)/(1 + x^2), (x, -1, 1)) = 0"),
        Text("Integral(0/t^2, (t, -oo, oo)) <= 1"),
        Text("Limit((1 + a/t)^t, t, oo) = exp(a)"),
        Text("Limit(sin(factorial(x^2)*t)/t, t, 0) = factorial(x^2)", ("x >= 1",)),
        Text("Limit(sin(y^4*t)/t, t, 0) = y^4", ("y > 0",)),
        Text("Limit((y + 1/3)^2/t, t, y) > 1", ("y > 0",)),
        Text("Limit(pi*gamma(y)/t^2, t, y) > 0", ("y > 0",)),
        Text("Limit(sin(max(y, n)^n*t)/t, t, 0) = max(y, n)^n", ("n != 1", "y > 0"), ("n",)),
        Text("Sum(q^k, (k, 0, n)) <= 1/(1 - q)", ("n >= 0", "q >= -1/10^9", "q < 1")),
    ],
)
def test_claims_at_the_limits_of_the_evaluators(text):
    tally = verdicts.check([text])
    assert tally.counts["claims"] == 1 and not tally.faults


def test_claims_on_expectations_sums_and_vectors_get_no_wrong_verdict():
    tally = verdicts.check(islice(field.claims(Random(1)), 12))
    assert not tally.faults and tally.counts["verdicts that the evaluator could test"] >= 6


def test_the_laws_of_the_field_hold_on_the_finite_models():
    random = Random(0)
    for text in [field.filled(law, random) for law in field.laws()][::3]:
        assert objection(text, "proved", None)[0] == "", text


def test_the_doors_agree_with_the_evaluators():
    texts = [Text("(x^3 - 2)^3 > 0", ("x > 0",)), Text("E(X)^2 >= E(X^2)", (), (), ("random X",))]
    tally = doors.check(texts)
    assert not tally.faults and tally.counts["refuted"] == 7


def test_a_report_that_is_edited_and_sealed_again_is_not_confirmed():
    tally = forgeries.check(10)
    assert not tally.faults and tally.counts["forgeries"] == 10


def test_every_fact_holds_at_its_test_points():
    tally = facts.check(FACTS, effort=1)
    assert not tally.faults
    assert tally.counts["facts with a test point"] >= 0.9 * len(FACTS)


def test_bent_uses_of_the_rules_stay_sound():
    random = Random(0)
    bare = [use for text in islice(generation.claims(seed=2), 12) for use in rules.bare_uses(text, random)]
    proofs = campaign.harvest([Text("log(1 + x) >= x - x^2/2", ("x >= 0",)), Text("x*y <= (x^2 + y^2)/2")])
    tally = rules.check(bare, bends=0)
    tally.absorb(rules.check(rules.by_rule(proofs, 1), bends=8))
    assert not tally.faults
    assert tally.counts["uses refused"] and tally.counts["uses on a false goal"]


def test_the_rules_for_densities_and_poles_stay_sound():
    random = Random(0)
    tally = rules.check([use for _ in range(8) for use in rules.integral_uses(random)], bends=0)
    assert not tally.faults
    assert tally.counts["uses tested"] >= 15


def test_the_steps_of_a_derivation_can_be_broken():
    assert "toolbox/chebyshev" in steps.item_keys()
    tally = steps.check_items(["toolbox/chebyshev", "toolbox/markov-confidence"], [])
    assert not tally.faults and not tally.remarks
    assert tally.counts["steps that a mutant breaks"] >= 4


@pytest.mark.parametrize(
    ("text", "verdict", "witness"),
    [
        (Text("x^2 >= x", ("x >= 0",)), "proved", None),
        (Text("x/x = 1", ("x >= 0", "x <= 0")), "proved", None),
        (Text("exp(x) >= 1 + x"), "refuted", {"x": "1"}),
        (Text("x > 1", ("x > 2",)), "refuted", {"x": "0"}),
        (Text("1/x > 0", ("x >= 0",)), "conditional", {"x": "1"}),
        (Text("x = 1", ("x >= 1", "x <= 1")), "vacuous", None),
        (Text("(x^3 - 2)^9007199254740993 != 0"), "proved", None),
        (Text("Limit(exp(x + exp(-x)) - exp(x), x, oo) = 0", expect="false"), "supported", None),
        (Text("Sum(x[i]*y[i], (i, 1, n)) = Sum(x[i], (i, 1, n))*y[1]", ("n >= 1",)), "proved", None),
        (Text("E(X*Y) = E(X)*E(Y)", declare=("random X, Y",)), "proved", None),
        (Text("tr(A @ B) >= 0", declare=("symmetric A, B",)), "proved", None),
        (Text("norm(u) < 1", declare=("vector u",)), "refuted", {"u": "[1/2, 0]"}),
        (Text("f(1) <= f(0)", declare=("convex f",)), "refuted", {"f": "x -> x^3"}),
        (
            Text("E(X*Y) <= 0", declare=("independent X, Y",)),
            "refuted",
            {"Pr": "{-1: 1/2, 1: 1/2}", "X": "omega -> omega", "Y": "omega -> omega"},
        ),
    ],
)
def test_a_wrong_verdict_is_noticed(text, verdict, witness):
    assert objection(text, verdict, witness)[0]


@pytest.mark.parametrize(
    ("relation", "answer"),
    [("0^0 = 1", True), ("0*log(0) = 0", oracle.UNDEFINED), ("sqrt(2)^2 < 2", None), ("0.1*3 > 0.3", False)],
)
def test_the_oracle_answers_only_when_it_is_sure(relation, answer):
    assert oracle.truth(relation, {}) == answer


def test_a_fact_that_forgets_its_domain_is_noticed():
    claim, tally = parse_claim("log(x) <= x - 1", ["x >= 0"]), Tally()
    facts.check_fact(Fact("planted", "", claim, claim.statement), 2, tally)
    assert tally.faults == ["the fact planted fails at x = 0"]


def test_a_rule_that_forgets_a_side_condition_is_noticed(monkeypatch):
    def square(goal):
        left, right = goal.conclusion.args
        return [goal.show(goal.conclusion.with_args([left**2, right**2]))]

    monkeypatch.setitem(RULES, "square", square)
    goal = Goal((parse_relation("x >= 1"),), parse_relation("x <= 2*x"))
    assert not rules.check([(goal, "square", ())], bends=0).faults
    assert rules.check([(goal, "square", ())], bends=20).faults


def test_a_step_under_contradictory_hypotheses_is_noticed():
    tally = Tally()
    steps.check_step("planted", Claim(parse_relation("x = 5"), (parse_relation("1 < x < 0"),)), [], tally)
    assert "contradict" in tally.remarks[0]


def test_a_slope_that_is_negative_only_beside_a_tiny_point_is_seen():
    x, u = var("x"), var("u")
    slope = parse_relation("log(1 + x) - x + x^2/2 - x^2/10^9 >= 0")
    subgoal = Goal((u >= 0,), ForAll(x, Implies(And(x > 0, x < u), slope)))
    assert rules._fails_nearby(subgoal, (((u, num(1, 10**26)),), ()))
    assert not rules._fails_nearby(subgoal, (((u, num(1)),), ()))
