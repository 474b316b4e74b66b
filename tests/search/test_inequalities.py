"""The prover for inequalities: a claim for each method, and a false neighbour that it must not prove."""

import pytest

from proofbook.kernel import Goal, check
from proofbook.kernel.verdicts import main_goal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.build import FALSE
from proofbook.language.parser import parse_claim, parse_relation
from proofbook.language.terms import var
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.search.inequalities import z3_answers
from proofbook.search.scalar import prove

KL = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"
UNIT_SQUARE = "p > 0; p < 1; q > 0; q < 1"

# A claim and its givens; then a part of the claim, and what makes it false in that part's place.
CLAIMS = {
    "range": ("log(2/d)/n > 0", "d > 0; d < 1; n >= 1", "2/d", "1/(2*d)"),
    "identity": ("2*exp(-2*n*sqrt(log(2/d)/(2*n))^2) = d", "d > 0; d < 1; n >= 1", "2/d", "1/d"),
    "polynomial": ("(a + b + c)^2 <= 3*(a^2 + b^2 + c^2)", "", "3*", "2.99*"),
    "equation": ("s^2 - s = t^2", "s = (1 + sqrt(1 + 4*t^2))/2", "- s", "+ s"),
    "conjugate exponents": ("a*b <= a^p/p + b^q/q", "a > 0; b > 0; p > 1; 1/p + 1/q = 1", "a*b", "1.01*a*b"),
    "lemma": ("x <= log(r) - 1 + exp(x)/r", "r > 0", "<=", "<"),
    "hypothesis": ("x <= log(c)/t + t/2", "t > 0; c >= 1; exp(t*x) <= c*exp(t^2/2)", "t/2", "t/3"),
    "hoeffding": ("log(1 - p + p*exp(t)) - p*t <= t^2/8", "p >= 0; p <= 1", "/8", "/8.000001"),
    "pinsker": (f"{KL} >= 2*(p - q)^2", UNIT_SQUARE, "2*(", "2.000001*("),
    "logarithms": ("cosh(x) <= exp(x^2/2)", "", "x^2/2", "0.4999999*x^2"),
    "lipschitz": ("abs(tanh(x) - tanh(y)) <= abs(x - y)", "", "<= ", "<= 0.999*"),
    "concave": ("b^x <= 1 - (1 - b)*x", "b > 0; x >= 0; x <= 1", "<=", "<"),
    "irrational touch": ("log(x) <= 3*x^(1/3)/E", "x > 0", "<=", "<"),
    "limit at infinity": ("erfc(x) < exp(-x^2)/(x*sqrt(pi))", "x > 0", "(x*", "(1.0001*x*"),
    "limit at zero": ("-p*log(p) - (1 - p)*log(1 - p) >= 2*p*(1 - p)", "p > 0; p < 1", "2*p", "3*p"),
    "bisection": ("abs(exp(x) - 1 - x - x^2/2) <= 0.000171", "abs(x) <= 1/10", "171", "170"),
    "waves": ("sin(x) >= 2*x/pi", "x >= 0; x <= pi/2", ">=", ">"),
    "waves far out": ("sin(x)/x < (2 + cos(x))/3", "x > 0", "/3", "/3.001"),
    "angles": ("4*atan(1/5) - atan(1/239) = pi/4", "", "pi/4", "5*pi/4"),
    "roots": ("2*sqrt(log(n)) + sqrt(log(1/d)) <= 3*sqrt(log(n/d))", "n >= 1; d > 0; d < 1", "3*", "2.2*"),
    "stirling": ("gamma(x) > sqrt(2*pi)*x^(x - 1/2)*exp(-x)", "x > 0", "2*pi", "2.001*pi"),
    "log-convexity": ("gamma(x + s) <= x^s*gamma(x)", "x > 0; s >= 0; s <= 1", "x^s", "x^(s/2)"),
    "duplication": ("gamma(x)*gamma(x + 1/2) = 2^(1 - 2*x)*sqrt(pi)*gamma(2*x)", "x > 0", "1 - 2", "2 - 2"),
    "lambert": ("LambertW(x) >= log(x) - log(log(x))", "x >= E", ">=", ">"),
    "lower branch": ("LambertW(x*exp(x), -1) = x", "x <= -1", ", -1", ""),
    "first integers": ("3^n >= n^3", "n >= 1", ">=", ">"),
    "roundings": ("floor(x) + floor(x + 1/2) = floor(2*x)", "", "1/2", "1/3"),
    "powers of zero": ("(a + b)^p >= a^p + b^p", "a >= 0; b >= 0; p >= 1", ">=", ">"),
    "high powers": ("a*(b + 1)^33 > a*b^33", "a > 0; b > 0", "(b + 1)", "(1 - b)"),
    "gap in the range": ("x - log(1 + x) >= min(x, x^2)/4", "x >= 0", "/4", "/3"),
    "derivative": ("abs(Derivative(exp(-x^2), x)) <= sqrt(2/E)", "", "2/E", "1.99/E"),
}


def goal_of(text, givens):
    return main_goal(parse_claim(text, filter(None, givens.split("; ")), ["n"]))


def attempt(goal, work):
    try:
        return prove(goal, Budget(work))
    except Exhausted:
        return None


@pytest.mark.parametrize("name", CLAIMS)
def test_the_kernel_accepts_the_proof(name):
    goal = goal_of(*CLAIMS[name][:2])
    proof = attempt(goal, 3000)
    assert proof is not None
    check(goal, proof)


@pytest.mark.parametrize("name", CLAIMS)
def test_a_false_neighbour_is_not_proved(name):
    text, givens, right, wrong = CLAIMS[name]
    assert right in text
    assert attempt(goal_of(text.replace(right, wrong, 1), givens), 250) is None


def test_the_same_goal_takes_the_same_work_and_gets_the_same_proof():
    goal, budgets = goal_of(*CLAIMS["pinsker"][:2]), [Budget(3000), Budget(3000)]

    def flat(proof):
        return proof.rule, proof.parameters, list(map(flat, proof.children))

    first, second = (flat(prove(goal, budget)) for budget in budgets)
    assert first == second
    assert budgets[0].left == budgets[1].left


def test_the_search_stops_when_the_work_runs_out():
    with pytest.raises(Exhausted):
        prove(goal_of(*CLAIMS["hoeffding"][:2]), Budget(20))


Z, LAW = var("z"), var("D", s.law(s.REAL))
MOMENTS = [b.Expect(Z**k, Z, LAW) for k in range(1, 14)]
MGF, T = b.Expect(b.exp(var("t") * Z), Z, LAW), var("t")
CLUTTER = (
    *[moment <= var(f"c{k}") ** 2 for k, moment in enumerate(MOMENTS)],
    *[b.Integrable(Z**k, Z, LAW) for k in range(1, 14)],
    *[b.ForAll(Z, Z**2 + var(f"c{k}") >= T) for k in range(13)],
    *map(parse_relation, ("t > 0", "a*b >= exp(c1)", "log(a) <= c2*c3")),
    MGF > 0,
    MGF <= b.exp(T**2 / 8),
)


def test_what_is_not_about_numbers_is_an_unknown_and_costs_little():
    goal = Goal(CLUTTER, b.log(MGF) / T <= T / 8)
    check(goal, prove(goal, Budget(150)))


@pytest.mark.parametrize("conclusion", [b.log(MGF) / T <= T / 9, MOMENTS[1] >= 0, b.Eq(MGF, 1)])
def test_what_does_not_follow_is_given_up_at_once(conclusion):
    assert prove(Goal(CLUTTER, conclusion), Budget(60)) is None


def test_contradictory_hypotheses_prove_anything():
    goal = Goal(tuple(map(parse_relation, ("x > 0", "cosh(x) > exp(x^2/2)"))), b.FALSE)
    check(goal, prove(goal, Budget(1000)))


def test_a_problem_that_takes_z3_no_step_has_a_count():
    assert z3_answers.solve((FALSE,), "real", 1000) == z3_answers.SolverAnswer("unsat", {}, 0)
