"""The rules for sums, integrals and limits refuse, or leave a false subgoal, when a condition fails."""

import random
from fractions import Fraction

import pytest
from tests.kernel.points import enclose, truth

from proofbook.kernel import Goal, Proof, Refusal, reduce
from proofbook.kernel.algebra.simplifier import Simplifier, granted
from proofbook.kernel.analysis.integrals import by_antiderivative
from proofbook.kernel.enclosures.balls import Unknown
from proofbook.kernel.enclosures.enclosure import closed_truth
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language import build as b
from proofbook.language.parser import parse_relation, parse_term
from proofbook.language.sorts import INT
from proofbook.language.subterms import subterms
from proofbook.language.terms import lam, make, num, open_lam, replace, substitute, var, variables
from proofbook.migration.upgrades import RULES as UPGRADES
from proofbook.search.analysis.ranged import Ranged
from proofbook.search.analysis.standard import as_written, related, rows

x, k = var("x"), var("k", INT)
NOTHING = Goal((), b.FALSE)


def function(text):
    return lam(x, parse_term(text))


def integral(text, low, high):
    return make("integral", function(text), low, high)


def converges(term):
    return make(f"{term.op}_converges", *term.args)


def subgoals(rule, *parameters):
    """What the rule leaves when it is given the result that the search would compute for it."""
    step = UPGRADES[rule](NOTHING, Proof(rule, parameters))
    return reduce(NOTHING, step.rule, *step.parameters)


def is_blocked(rule, *parameters):
    """Whether the rule refuses, or asks for something that is false at a simple point."""
    try:
        *asked, _ = subgoals(rule, *parameters)
    except Refusal:
        return True
    parts = [part for goal in asked for part in b.conjuncts(goal.conclusion)]
    points = [num(j, 2) for j in range(-4, 5)]
    cases = [case for p in parts for case in (map(p.args[0], points) if p.op == "forall" else [p])]
    return any(closed_truth(case) is False for case in cases)


def learnt(rule, *parameters):
    return subgoals(rule, *parameters)[-1].hypotheses


def test_an_antiderivative_gives_the_value():
    area = integral("2*x", 1, 2)
    assert not is_blocked("antiderivative", 2, area, function("x^2"), ())
    exists, equation = learnt("antiderivative", 2, area, function("x^2"), ())
    assert exists == converges(area) and enclose(equation.args[1]) == (3, 3)


@pytest.mark.parametrize(
    ("body", "primitive"),
    [("2*x", "x^3"), ("1/x^2", "-1/x"), ("1/x", "log(abs(x))"), ("0", "sign(x)"), ("0", "floor(x)")],
)
def test_an_antiderivative_must_be_right_and_unbroken(body, primitive):
    assert is_blocked("antiderivative", 3, integral(body, -1, 2), function(primitive), ())


def test_a_given_result_may_be_spelt_in_any_way_but_must_be_right():
    limit = make("limit", function("(a + 1)*x/(x + 1)"), b.OO)
    area, primitive = integral("2*x", 0, var("a")), function("x^2")
    needed, _ = by_antiderivative(granted(()), 2, area, primitive)

    def use(rule, text):
        if rule == "antiderivative":
            follows = b.And(converges(area), b.Eq(area, parse_term(text)))
            return reduce(NOTHING, rule, 2, area, primitive, (), (needed, follows))
        settled = b.And(make("limit_exists", *limit.args), b.Eq(limit, parse_term(text)))
        return reduce(NOTHING, rule, limit, 2, (), settled)

    assert use("antiderivative", "a*a") and use("asymptotic_expansion", "(2 + 2*a)/2")
    for rule in ("antiderivative", "asymptotic_expansion"):
        with pytest.raises(Refusal, match="something else"):
            use(rule, "a")
    with pytest.raises(Refusal, match="something else"):
        reduce(NOTHING, "antiderivative", 2, area, function("x^2 + x"), (), (b.TRUE, converges(area)))


def test_an_unbounded_antiderivative_shows_divergence():
    area = integral("1/x", 1, b.OO)
    assert learnt("antiderivative", 2, area, function("log(x)"), ()) == (b.Not(converges(area)),)


def test_an_antiderivative_that_oscillates_gives_nothing():
    assert is_blocked("antiderivative", 3, integral("cos(x)", 0, b.OO), function("sin(x)"), ())


@pytest.mark.parametrize(
    ("change", "direction", "low", "high", "blocked"),
    [
        ("x^2", 1, 1, 2, False),
        ("x^2", 1, -1, 2, True),
        ("x^2", 1, 1, 3, True),
        ("x^2", -1, 1, 2, True),
        ("x^2", 2, 1, 2, True),
    ],
)
def test_a_substitution_must_be_monotone_and_meet_the_limits(change, direction, low, high, blocked):
    parameters = (2, integral("x", 1, 4), function(change), direction, num(low), num(high), ())
    assert is_blocked("substitution", *parameters) == blocked


@pytest.mark.parametrize(
    ("body", "low", "high", "blocked"),
    [
        ("1/sqrt(x)", 0, 1, False),
        ("sin(x)/x^2", 1, b.OO, False),
        ("1/x", 0, 1, True),
        ("1/x^2", -1, 1, True),
        ("1/(x*log(x))", 2, b.OO, True),
        ("sin(x)", 0, b.OO, True),
    ],
)
def test_convergence_needs_continuity_and_small_ends(body, low, high, blocked):
    assert is_blocked("continuous_integrand", 3, integral(body, low, high), ()) == blocked


@pytest.mark.parametrize(
    ("body", "low", "high", "side", "blocked"),
    [
        ("1/x^2", -1, 1, 1, False),
        ("1/x^2", 1, 2, 1, True),
        ("1/x^2", 0, 1, -1, True),
        ("1/sqrt(x)", 0, 1, 1, True),
        ("sin(1/x)/x", 0, 1, 1, True),
    ],
)
def test_a_singularity_must_be_strong_and_within_the_range(body, low, high, side, blocked):
    assert is_blocked("singularity", 3, converges(integral(body, low, high)), b.ZERO, side, ()) == blocked


def test_the_exceptional_points_must_all_be_listed():
    goal = Goal((), make("nearly_all", lam(x, parse_relation("x*(x - 1) != 0")), -2, 2))
    (left,) = reduce(goal, "except_at", (b.ZERO,), ())
    assert closed_truth(left.conclusion.args[0](b.ZERO)) and not closed_truth(left.conclusion.args[0](b.ONE))
    with pytest.raises(Refusal):
        reduce(NOTHING, "except_at", (), ())


def test_detach_needs_the_implication_and_asks_for_its_premise():
    implication = b.Implies(x > 0, x > -1)
    premise, rest = reduce(NOTHING.assume(implication), "detach", implication)
    assert premise.conclusion == (x > 0) and (x > -1) in rest.hypotheses
    with pytest.raises(Refusal):
        reduce(NOTHING, "detach", implication)


@pytest.mark.parametrize(
    ("body", "point"),
    [
        ("sin(x)", b.OO),
        ("sin(1/x)", 0),
        ("exp(-a*x)", b.OO),
        ("x^a", b.OO),
        ("x - floor(x)", b.OO),
        ("a^x", b.OO),
    ],
)
def test_an_expansion_gives_no_limit_that_may_not_exist(body, point):
    assert is_blocked("asymptotic_expansion", make("limit", function(body), point), 6, ())


@pytest.mark.parametrize("body", ["abs(x)/x", "atan(1/x)", "floor(x)"])
def test_a_limit_is_two_sided(body):
    agreement, _ = learnt("asymptotic_expansion", make("limit", function(body), 0), 4, ())
    assert closed_truth(agreement.args[1]) is False


@pytest.mark.parametrize(
    ("body", "summable"),
    [
        ("1/k", False),
        ("1/k^1.01", True),
        ("1/(k*log(k))", False),
        ("1/(k*log(k)^2)", True),
        ("k^9/2^k", True),
    ],
)
def test_convergence_of_a_series_at_the_borderline(body, summable):
    question = converges(b.Sum(parse_term(body, ["k"]), k, 2, b.OO))
    assert learnt("asymptotic_expansion", question, 3, ()) == (question if summable else b.Not(question),)


@pytest.mark.parametrize(
    "difference",
    [
        "x/x - 1",
        "sqrt(x^2) - x",
        "log(x*y) - log(x) - log(y)",
        "x^a*x^c - x^(a + c)",
        "gamma(x + 1) - x*gamma(x)",
    ],
)
def test_an_identity_is_not_used_without_its_condition(difference):
    with pytest.raises(Refusal, match="do not show"):
        reduce(NOTHING, "simplify", parse_term(difference), b.ZERO, ())


def test_the_conditions_of_an_identity_become_subgoals():
    condition, rest = reduce(NOTHING, "simplify", x / x, b.ONE, (b.Ne(x, 0),))
    assert condition.conclusion == b.Ne(x, 0) and rest.hypotheses == (b.Eq(x / x, 1),)


LEAVES = [
    parse_term(text, ["n", "m"])
    for text in ["x", "y", "n", "m", "1", "2", "-1", "1/2", "1/3", "pi", "n+1", "1-x", "2*n"]
]
UNARY = [
    "sqrt",
    "exp",
    "log",
    "abs",
    "sign",
    "floor",
    "ceiling",
    "gamma",
    "factorial",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "tanh",
    "erf",
]
BINARY = ["add", "sub", "mul", "mul", "div", "div", "pow", "pow", "binomial", "min", "max"]


def random_term(generator, depth, leaves=LEAVES):
    if not depth or generator.random() < 0.15:
        return generator.choice(leaves)
    op = generator.choice(UNARY if generator.random() < 0.4 else BINARY)
    return make(op, *[random_term(generator, depth - 1, leaves) for _ in range(1 + (op in BINARY))])


def simplification_errors(seed, count):
    """Simplify with what holds at a point, and compare the two values there."""
    generator, compared, wrong = random.Random(seed), 0, []
    for _ in range(count):
        term = random_term(generator, 3)
        point = {v: Fraction(generator.randint(-4, 6), 1 if v.name in "nm" else 4) for v in variables(term)}
        try:
            value = enclose(term, point, 128)
            simpler = Simplifier(lambda c, point=point: truth(c, point) is True)(term)
            other = enclose(simpler, point, 128)
        except (Unknown, Refusal):
            continue
        if None not in (*value, *other):
            compared += 1
            wrong += [(term, point)] * (value[1] < other[0] or other[1] < value[0])
    return compared, wrong


def test_simplification_keeps_the_value():
    compared, wrong = simplification_errors(0, 400)
    assert compared > 150 and not wrong


def at(term, **values):
    return substitute(term, {v: num(Fraction(values[v.name])) for v in term.free if v.name in values})


@pytest.mark.parametrize("row", rows("sum"), ids=lambda row: row.fact.name)
def test_a_standard_sum_has_its_value(row):
    values = {"x": "-1/4", "y": "2/3", "p": "5/2", "n": 6}
    is_slow = not row.term.free or row.fact.name == "coth_series"
    f, low, high = at(row.term, **values).args
    gap = make("sum", f, low, high if high != b.OO else 3000 if is_slow else 40) - at(row.value, **values)
    assert closed_truth(abs(gap) < num(1, 10**3 if is_slow else 10**6))


@pytest.mark.parametrize("row", rows("integral"), ids=lambda row: row.fact.name)
def test_a_standard_integral_has_its_value(row):
    values, step = {"s": 3, "p": 2, "q": "7/2", "c": "3/4"}, num(1, 10**9)
    if row.fact.name.startswith("mellin"):
        values |= {"s": "1/3", "c": 8}
    f, _, high = at(row.term, **values).args
    area, value = make("integral", f, step, 60 if high == b.OO else high - step), at(row.value, **values)
    sums = {t: t.with_args([*t.args[:2], num(400)]) for t in subterms(value) if t.op == "sum"}
    assert closed_truth(abs(area - replace(value, sums)) < num(1, 50))


@pytest.mark.parametrize("row", rows("sum") + rows("integral"), ids=lambda row: row.fact.name)
def test_the_matcher_finds_each_row_from_its_term_alone(row):
    values = {"x": "1/3", "y": "2/3", "p": "5/2", "q": "7/2", "s": "3/2", "c": "3/4"}
    if row.term.op == "integral":
        values["p"] = 3
    term = at(row.term, **values)
    r = Ranged(term.op, *open_lam(term.args[0]), *term.args[1:])
    known = ranges_under((r.inside, var("n", INT) >= 0))
    laws = Simplifier(lambda condition: condition.op == "ne" or known.shows(condition))
    f = laws.ratio(3 * r.body)
    found = (
        [instance for instance, _ in related(laws, f, r)]
        if row.is_hypergeometric
        else [as_written(laws, f, r)[1]]
    )
    assert row in [instance.row for instance in found]


@pytest.mark.parametrize(("body", "value"), [("abs(x)", Fraction(5, 2)), ("floor(x)", 0), ("max(x, 0)", 2)])
def test_quadrature_crosses_a_kink(body, value):
    low, high = enclose(integral(body, -1, 2))
    assert low <= value <= high < low + Fraction(1, 10**6)


@pytest.mark.parametrize("body", ["1/x^2", "sqrt(x)", "log(x)", "tan(x)", "1/(x - 1/3)", "x/x"])
def test_quadrature_refuses_where_the_integrand_may_be_unbounded(body):
    with pytest.raises(Unknown):
        enclose(integral(body, -1, 2))
