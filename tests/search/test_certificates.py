"""The finder agrees with z3 on linear problems, and finished proofs lose their appeals to z3."""

import subprocess
import sys
from itertools import combinations
from random import Random

import pytest

from proofbook.kernel import Evidence, Goal, Point, Proof, check, judge
from proofbook.language import build as b
from proofbook.language.parser import parse_claim
from proofbook.language.terms import make, num, var
from proofbook.search import by_linear, certified
from proofbook.search.certificates.finder import find
from proofbook.search.certificates.leaves import without_z3
from proofbook.search.inequalities.z3_answers import solve


def goal_of(text, *givens):
    claim = parse_claim(text, givens, ["m", "n"])
    return Goal((), claim.statement).assume(*claim.givens)


def random_statement(random, depth):
    if depth and random.random() < 0.6:
        parts = [random_statement(random, depth - 1) for _ in range(2)]
        return random.choice((b.And, b.Or, b.Implies, b.Iff))(*parts)
    x, y = (var(name) for name in random.sample("xyz", 2))
    side = random.choice((x, x, abs(x), b.Max(x, y), b.ite(y > 0, x, 1)))
    relation = random.choice(("le", "lt", "ge", "gt", "eq", "ne"))
    return make(relation, random.randint(1, 2) * side + random.randint(-1, 1) * y, random.randint(-1, 1))


def test_it_decides_linear_problems_as_z3_does():
    random, answers = Random(0), []
    for _ in range(60):
        statements = tuple(random_statement(random, 2) for _ in range(random.randint(5, 10)))
        finding = find(Goal(statements, b.FALSE), 1000)
        answers.append("unsat" if finding.proof else "unknown" if finding.values is None else "sat")
        assert answers[-1] == solve(statements, "linear", 10**7).status, statements
    assert min(map(answers.count, ("sat", "unsat"))) >= 10


def test_it_learns_from_conflicts_and_keeps_to_its_work():
    places = [var(f"p{i}") for i in range(4)]
    housed = [b.Or(*[b.Eq(place, k) for k in range(3)]) for place in places]
    pigeons = Goal((*housed, *[b.Ne(*pair) for pair in combinations(places, 2)]), b.FALSE)
    assert check(pigeons, find(pigeons, 1000).proof).rules == {"certificate"}
    assert find(pigeons, 1)[::2] == (None, None)


def test_a_power_of_e_is_the_same_atom_when_it_is_written_back():
    assert by_linear(goal_of("y > 2", "y = (E + 1)*(E + 2)*z", "(E + 1)*(E + 2)*z > 2")) is not None


def test_a_certificate_names_only_the_hypotheses_that_it_needs():
    goal = goal_of("x > 0", "y > 0", "x > 1", "z > x")
    assert by_linear(goal).parameters[0] == goal.hypotheses[1:2]


@pytest.mark.parametrize(
    "texts",
    [
        ("x > 0", "x > 1/10^80"),
        ("x < y", "x < z", "z < y", "y - x < 1/10^80"),
        ("n >= 2", "2*n > 3"),
        ("2*m != 2*n + 1",),
        ("n^2 >= n",),
        ("x/z <= y/z", "x <= y", "z > 0"),
        ("sqrt(x) <= sqrt(y)", "0 <= x", "x <= y"),
        ("abs(x) = 1", "x^2 = 1"),
        ("4*x*y <= x^2 + 4*y^2",),
        ("t*x + (1 - t)*y <= max(x, y)", "0 <= t", "t <= 1"),
        ("(x + y)^2 <= (1 + k)*(x^2 + y^2/k)", "k > 0"),
    ],
    ids=lambda texts: texts[0],
)
def test_a_step_of_z3_gets_a_certificate(texts):
    goal = goal_of(*texts)
    assert "arithmetic" not in check(goal, without_z3(goal, "integer")).rules


@pytest.mark.parametrize(
    "texts", [("x^2 >= x",), ("x/x = 1",), ("x*y > 0", "x >= 0", "y > 0"), ("x >= 1", "x > 0")]
)
def test_a_false_goal_gets_none(texts):
    assert find(goal_of(*texts), 100, multiply=True).proof is None


def test_the_steps_of_z3_are_replaced_under_other_rules():
    claim, x = parse_claim("x^3 > 0", ["x > 0"], []), var("x")
    oracle = Proof("arithmetic", ((x > 0,), "real", 10**5))
    example = Point(((x, num(1)),), Proof("arithmetic", ((), "linear", 10**5)))
    evidence = Evidence("proved", Proof("cut", (x * x > 0,), (oracle, oracle)), example)
    assert judge(claim, evidence).basis.rules == {"cut", "arithmetic"}
    assert judge(claim, certified(claim, evidence)).basis.rules == {"cut", "certificate"}


def test_without_z3_the_kernel_loads_and_says_what_it_lacks():
    script = (
        "import sys; sys.modules['z3'] = None\n"
        "from proofbook.kernel import Goal, reduce\n"
        "from proofbook.language.build import TRUE\n"
        "reduce(Goal((), TRUE), 'certificate', (), ())\n"
        "reduce(Goal((), TRUE), 'arithmetic', (), 'real', 100)\n"
    )
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False).stderr
    assert "rests on z3, which is not installed" in error
