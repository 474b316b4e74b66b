"""Linear problems share one z3 context, and must leave nothing in it."""

from itertools import combinations

from proofbook.kernel.algebra.arithmetic import solve
from proofbook.language import build as b
from proofbook.language.terms import var

x = var("x")


def pigeons(holes):
    places = [var(f"p{i}") for i in range(holes + 1)]
    housed = [b.Or(*[b.Eq(place, k) for k in range(holes)]) for place in places]
    return (*housed, *[b.Ne(*pair) for pair in combinations(places, 2)])


def test_a_problem_does_not_see_the_one_before():
    for bound in range(20):
        problems = [(x > bound, x < bound), (x > bound,), (x < bound,)]
        assert [solve(p, "linear", 10**5).status for p in problems] == ["unsat", "sat", "sat"]


def test_a_limit_holds_for_its_own_problem_alone():
    assert solve(pigeons(4), "linear", 100).status == "unknown"
    assert solve(pigeons(4), "linear", 10**7).status == "unsat"
    assert solve(pigeons(4), "linear", 101).status == "unknown"
