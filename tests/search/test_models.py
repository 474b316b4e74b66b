"""The kernel confirms what is true on a model, and nothing else."""

import pytest

from proofbook.kernel import Goal, Refusal, check, reduce
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.verdicts import point_goal
from proofbook.language import build as b
from proofbook.language import randomness as r
from proofbook.language.meaning import holds
from proofbook.language.sorts import INT
from proofbook.language.terms import lam, make, num, var
from proofbook.search.core.budget import Budget
from proofbook.search.engine import prove
from proofbook.search.probability.models import JointDraw, independence_of, model

i, j = var("i", INT), var("j", INT)
U, V, W = map(r.random_variable, "UVW")


def X(index):
    return r.random_variable("X", index if not isinstance(index, int) else num(index))


def Y(index):
    return r.random_variable("Y", index)


def block(terms, *rows, special=()):
    def table(rows):
        return [(num(1, len(rows)), [num(value) for value in row]) for row in rows]

    return JointDraw(tuple(term.args[0] for term in terms), table(rows), {k: table(v) for k, v in special})


COINS = [block([X(i)], [0], [1])]
UNEQUAL = [block([X(i)], [0], [1], special=[(2, [[3], [4], [5]])])]
MIXED = [block([X(i)], [0], [1]), block([Y(i)], [-1], [2]), block([U], [1], [5])]
THREE = [block([term], [0], [1], [4]) for term in (U, V, W)]
# Each two of these are independent, and the three are not.
PARITY = [block([U, V, W], [0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0])]
TIED = [block([U, V], [1, 0], [3, 0], [7, 1])]


def is_confirmed(blocks, statement):
    goal = point_goal(holds(statement), *model(blocks))
    proof = prove(goal, Budget(1500))
    return proof is not None and check(goal, proof) is not None


@pytest.mark.parametrize(
    ("blocks", "statement"),
    [
        (COINS, r.independent_family(X(i), i)),
        (COINS, r.identically_distributed(X(i), i)),
        (COINS, b.ForAll(i, b.And(b.Eq(r.variance(X(i)), num(1, 4)), r.surely(X(i) <= 1)))),
        (COINS, b.Eq(r.probability(b.Sum(X(i), i, 1, 3) >= 2), num(1, 2))),
        (COINS, b.ForAll(i, b.ForAll(j, b.Implies(b.Ne(i, j), b.Eq(r.covariance(X(i), X(j)), 0))))),
        (COINS, r.surely(b.Eq(r.conditional_mean(X(1), X(1) + X(2)), (X(1) + X(2)) / 2))),
        (UNEQUAL, r.independent_family(X(i), i)),
        (UNEQUAL, b.And(b.Eq(r.mean(X(2)), 4), b.ForAll(i, r.mean(X(i)) <= 4))),
        (MIXED, r.mutually_independent(r.whole_family(X(i), i), r.whole_family(Y(i), i), U)),
        (MIXED, b.And(r.independent_family(Y(i), i), r.identically_distributed(Y(i), i))),
        (MIXED, b.Eq(r.mean(X(1) * Y(num(1)) * U), num(3, 4))),
        (THREE, r.mutually_independent(U, V, W)),
        (PARITY, r.mutually_independent(U, W)),
        (TIED, b.Eq(r.variance(r.conditional_mean(U, V)), num(50, 9))),
    ],
)
def test_what_holds_is_confirmed(blocks, statement):
    assert is_confirmed(blocks, statement)


@pytest.mark.parametrize(
    ("blocks", "statement"),
    [
        (COINS, r.independent_family(X(i) + X(i + 1), i)),
        (COINS, r.independent_family(X(1) + 0 * i, i)),
        (COINS, r.mutually_independent(X(i), X(j))),
        (COINS, b.ForAll(i, b.ForAll(j, b.Eq(r.mean(X(i) * X(j)), num(1, 4))))),
        (UNEQUAL, r.identically_distributed(X(i), i)),
        (PARITY, r.mutually_independent(U, V, W)),
        (TIED, r.mutually_independent(U, V)),
    ],
)
def test_what_fails_is_not(blocks, statement):
    assert not is_confirmed(blocks, statement)


def test_a_conditional_mean_has_no_value_off_the_atoms():
    x = var("x")
    coin = make("finite", num(1, 2), 0, num(1, 2), 1, 0, 2)
    at = [normal(b.Expect(x, x, make("conditional", coin, lam(x, x), y))) for y in (1, 2, 3)]
    assert [term.op for term in at] == ["num", "expect", "expect"]


def test_a_place_that_is_random_is_not_read_as_fixed():
    law = model(COINS)[0][0][1]
    S = var("S", law.sort.args[0])
    wandering = S[b.floor(S[1]) + 1]
    assert normal(b.Expect(wandering, S, law)).op == "expect"
    with pytest.raises(Refusal, match="itself random"):
        reduce(Goal((), r.independence(law, lam(S, wandering), lam(S, S[2]))), "separate_draws")


def test_weights_that_are_no_law_leave_a_condition():
    x = var("x")
    law = make("finite", x, 0, x, 1)
    (subgoal,) = reduce(Goal((), b.Eq(law, make("finite", x, 1, x, 0))), "same_masses")
    assert b.Eq(x + x, 1) in b.conjuncts(subgoal.conclusion)


def test_masses_are_compared_only_between_discrete_laws():
    x, coin = var("x"), make("finite", num(1, 2), 0, num(1, 2), 1)
    with pytest.raises(Refusal, match="does not equate laws"):
        reduce(Goal((), b.Eq(x, 1)), "same_masses")
    with pytest.raises(Refusal, match="not discrete"):
        reduce(Goal((), b.Eq(var("D", coin.sort), var("Q", coin.sort))), "same_masses")


def test_hypotheses_are_recognised():
    kinds = [r.mutually_independent(U, V), r.independent_family(X(i), i), r.identically_distributed(X(i), i)]
    assert [independence_of(given).kind for given in kinds] == ["variables", "family", "identical"]
    assert independence_of(b.ForAll(i, b.Eq(r.mean(X(i)), 0))) is None
