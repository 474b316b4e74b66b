"""A trimmed proof is still a proof, needs little, and serves again."""

import pytest

from proofbook.kernel import Goal, Proof, Refusal, check
from proofbook.language import build as b
from proofbook.language.sorts import INT, REAL, function, law
from proofbook.language.terms import call, lam, var
from proofbook.replay.lines import steps_of
from proofbook.search import Budget, Forward, Proved, by_linear, prove, trimmed

x, y, z = b.symbols("x y z", REAL)
n, i = b.symbols("n i", INT)
f, D = var("f", function(REAL, REAL)), var("D", law(REAL))
POSITIVE = b.ForAll(z, f(z) > 0)


def test_an_instance_that_is_not_used_goes():
    forward = Forward(goal := Goal((y > 7, POSITIVE), f(x) > -1))
    for value in (y, x, x + y):
        forward.step("specialise", (POSITIVE, value))
    short = trimmed(goal, forward.finish(by_linear(forward.goal)))
    assert short.needs == (POSITIVE,)
    assert [step.parameters[1] for step in steps_of(short) if step.rule == "specialise"] == [x]
    check(goal, short)


def test_a_lemma_that_is_not_used_is_not_rested_on():
    forward = Forward(goal := Goal((x > 1,), x > 0))
    forward.step("lemma", ("book/idle", y**2 >= 0, ()))
    proof = forward.finish(Proof("ranges"))
    assert check(goal, proof).lemmas
    assert not check(goal, trimmed(goal, proof)).lemmas


def test_a_rewritten_hypothesis_is_traced_to_its_source():
    forward = Forward(goal := Goal((b.Eq(x, y), f(x) > 2, f(x + 1) > 3, z > 0), f(y) > 1))
    forward.step("rewrite", (x, y), Proof("assumption"))
    short = trimmed(goal, forward.finish(by_linear(forward.goal)))
    assert short.needs == (b.Eq(x, y), f(x) > 2)
    check(goal, short)


def test_a_variable_stays_new_when_the_step_that_forgot_it_goes():
    goal = Goal((x > 0,), b.ForAll(x, b.exp(x) > 0))
    proof = Proof("keep", ((),), (Proof("fix", (x,), (Proof("ranges"),)),))
    check(goal, trimmed(goal, proof))


@pytest.mark.parametrize(
    "goal",
    [
        Goal((b.Almost(abs(f(z)) <= x, z, D), y > 0), b.Integrable(f(z) ** 2, z, D)),
        Goal((n >= 1, y > 0, POSITIVE), b.Sum(call(lam(z, f(z)), i), i, 1, n) > 0),
        Goal((n >= 0, y > 0, x >= 0), (1 + x) ** n >= 1 + n * x),
    ],
)
def test_what_the_prover_gives_needs_no_idle_hypothesis(goal):
    proof = prove(goal, Budget(5000))
    assert (y > 0) not in proof.needs
    check(Goal(proof.needs, goal.conclusion), proof)


def test_a_proof_is_recalled_only_where_its_hypotheses_are_known():
    proved = Proved()
    proved.add(Goal((x > 1, y > 0), x > 0), Proof("ranges"))
    check(goal := Goal((z > 0, x > 1), x > 0), proved.recall(goal))
    assert proved.recall(Goal((y > 0,), x > 0)) is None


def test_a_faulty_proof_is_left_for_the_kernel_to_refuse():
    goal = Goal((x > 0,), y > 0)
    faulty = Proof("suppose", (), (Proof("assumption"),))
    kept = trimmed(goal, faulty)
    assert kept.children == (faulty,)
    with pytest.raises(Refusal):
        check(goal, kept)


@pytest.mark.parametrize("wanted", [b.And(x > 0, y > 0), b.And(y > 0, x > 0)])
def test_a_shared_proof_is_checked_again_for_another_goal(wanted):
    shared = Proof("keep", ((x > 0,),), (Proof("assumption"),))
    check(Goal((x > 0,), x > 0), shared)
    with pytest.raises(Refusal, match="hypothes"):
        check(Goal((x > 0,), wanted), Proof("split", (), (shared, shared)))
