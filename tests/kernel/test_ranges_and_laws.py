"""Interval arithmetic and the laws of algebra: by example, and against values at random points."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest
from tests.kernel.points import enclose, truth

from proofbook.kernel import Goal, Refusal, reduce
from proofbook.kernel.algebra.equality import _SecondPass, are_same
from proofbook.kernel.algebra.simplifier import Simplifier
from proofbook.kernel.enclosures.balls import Unknown
from proofbook.kernel.enclosures.ranges import Ranges
from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.parser import parse_relation
from proofbook.language.sorts import INT
from proofbook.language.subterms import subterms
from proofbook.language.terms import make, num, var
from proofbook.search.algebra.laws import Rewriter, simplified

x, y, n = var("x"), var("y"), var("n", INT)


def relation(text):
    return parse_relation(text, ["n"])


def goal(conclusion, *hypotheses):
    return Goal(tuple(map(relation, hypotheses)), relation(conclusion))


@pytest.mark.parametrize(
    ("conclusion", "enough", "too_little"),
    [
        ("1/x > 0", ["x > 0"], ["x >= 0"]),
        ("x^2 > 0", ["x != 0"], ["x != 1"]),
        ("log(2/x) > 0", ["x > 0", "x < 2"], ["x > 0", "x <= 2"]),
        ("n >= 1", ["n > 0"], ["n > -1"]),
        ("x < 1", ["x <= y", "y < 1"], ["x <= y", "y <= 1"]),
        ("x > -2", ["abs(x + 1) < 1"], ["abs(x + 1) <= 1"]),
        ("x - pi > 0", ["x > pi"], ["x > 3.14159"]),
        ("x^y > 0", ["x > 0"], ["x >= 0", "y > 0"]),
        ("sin(x) > 0", ["x > 0", "x < pi"], ["x > 0", "x <= pi"]),
        ("cos(x) <= 0", ["x >= pi/2", "x <= 3*pi/2"], ["x >= 1.57", "x <= 3*pi/2"]),
        ("gamma(x) > 0", ["x > 0"], ["x > -1"]),
        ("LambertW(x, -1) < -1", ["x > -1/3", "x < 0"], ["x > -1/3", "x <= 0"]),
    ],
)
def test_ranges_need_their_bounds(conclusion, enough, too_little):
    assert reduce(goal(conclusion, *enough), "ranges") == []
    with pytest.raises(Refusal, match="do not show"):
        reduce(goal(conclusion, *too_little), "ranges")


@pytest.mark.parametrize(
    "text",
    [
        "x/x = 1",
        "sqrt(x)^2 = x",
        "sqrt(x^2) = x",
        "sqrt(x*y) = sqrt(x)*sqrt(y)",
        "exp(log(x)) = x",
        "log(x*y) = log(x) + log(y)",
        "log(x^2) = 2*log(x)",
        "(x^y)^2 = x^(2*y)",
        "x^(y + 1) = x*x^y",
        "gamma(x + 1) = x*gamma(x)",
        "tan(x)*cos(x) = sin(x)",
        "asin(sin(x)) = x",
        "acos(cos(x)) = x",
        "atan(tan(x)) = x",
        "log(LambertW(x)) = log(x) - LambertW(x)",
        "log(exp(2*x) - 1) = log(exp(x) - 1) + log(exp(x) + 1)",
        "sqrt(1 - cos(x)^2) = sqrt(1 - cos(x))*sqrt(1 + cos(x))",
        "sin(asin(x)) = x",
        "LambertW(x*exp(x)) = x",
        "LambertW(x)*exp(LambertW(x)) = x",
        "exp(LambertW(x)) = x/LambertW(x)",
    ],
)
def test_a_law_is_used_only_with_its_conditions_as_subgoals(text):
    statement, asked = relation(text), []

    def knows(condition):
        holds = truth(condition, {x: Fraction(1, 2), y: Fraction(3)}) is True
        if holds:
            asked.append(condition)
        return holds

    trivial = b.Eq(0, 0)
    assert simplified(Rewriter(knows), statement, True) == trivial
    asked.clear()
    assert are_same(Simplifier(knows), statement, trivial)
    *conditions, rest = reduce(Goal((), statement), "simplify", statement, trivial, tuple(asked))
    assert [condition.conclusion for condition in conditions] == asked and rest.conclusion == trivial
    with pytest.raises(Refusal, match="do not show"):
        reduce(Goal((), statement), "simplify", statement, trivial, ())


def test_conditions_that_contradict_each_other_do_not_make_a_power_loop():
    statement = relation("x^n = 1")
    assert (
        simplified(Rewriter(lambda condition: condition.op == "lt"), statement, False).sort == statement.sort
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [("exp(1) > 3", "is false"), ("pi < 3.14159", "is false"), ("x^2 >= 1", "cannot be decided")],
)
def test_evaluation_accepts_only_what_it_computes_to_be_true(text, message):
    assert reduce(goal("exp(1) < 3"), "evaluate") == []
    with pytest.raises(Refusal, match=message):
        reduce(goal(text), "evaluate")


@pytest.mark.parametrize(
    ("old", "new"),
    [("x > 1", "x - 1 >= 0"), ("x > 1", "1 - x > 0"), ("x > 1 and y > 1", "x - 1 > 0 or y - 1 > 0")],
)
def test_a_statement_is_restated_only_with_its_own_relations(old, new):
    (rest,) = reduce(goal("x > 1"), "simplify", relation("x > 1"), relation("-1 + x > 0"), ())
    assert rest == goal("-1 + x > 0")
    with pytest.raises(Refusal, match="do not show"):
        reduce(goal(old), "simplify", relation(old), relation(new), ())


def test_a_condition_may_be_spelt_in_any_way():
    assert reduce(goal("x > 1"), "simplify", b.exp(b.log(x + y)), y + x, (relation("-2*y < 2*x"),))


def test_normalising_changes_only_the_spelling():
    (after,) = reduce(goal("exp(x + x) > 1", "x + x > 0"), "normalise", ((x + x, x * 2),))
    assert after == goal("exp(x*2) > 1", "x*2 > 0")
    with pytest.raises(Refusal, match="differ"):
        reduce(goal("x/x = 1"), "normalise", ((x / x, b.ONE),))


def test_a_huge_expansion_is_refused():
    statement = relation("(x + y + n + sin(x) + exp(y) + 1)^60 + 1 = 0")
    with pytest.raises(Refusal, match="too large"):
        reduce(Goal((), statement), "simplify", statement, b.Eq(0, 0), ())


def random_term(generator, depth):
    if not depth or generator.random() < 0.15:
        return generator.choice([x, x, y, y, n, b.PI, b.EULER, *map(num, (0, 1, 2, -1, Fraction(1, 2)))])
    first, second = (random_term(generator, depth - 1) for _ in range(2))
    kind = generator.random()
    if kind < 0.5:
        return make(generator.choice(["add", "sub", "mul", "mul", "div", "pow", "min", "max"]), first, second)
    if kind < 0.6:
        return first ** generator.choice([2, 3, -1, Fraction(1, 3), Fraction(3, 2), n, n + 1])
    common = ["exp", "log", "sqrt", "abs", "neg"] * 4
    return make(generator.choice([*FUNCTIONS, *common, "floor", "ceiling", "sign"]), first)


def random_cases(seed, count):
    """Terms, each with a point at which it is defined, and bounds on its value there."""
    generator = random.Random(seed)
    for _ in range(count):
        point = {name: Fraction(generator.randint(-6, 9), 1 if name == n else 4) for name in (x, y, n)}
        term = random_term(generator, generator.randint(2, 4))
        with suppress(Unknown):
            bounds = enclose(term, point, 128)
            if None not in bounds:
                yield generator, term, point, bounds


def test_a_range_holds_the_value(seed=1, count=500):
    bounded = 0
    for generator, term, point, (low, high) in random_cases(seed, count):
        others = [*subterms(term), x, y, x - y, x * y]
        guesses = [
            make(generator.choice(["lt", "le", "gt", "ge", "ne"]), generator.choice(others), limit)
            for limit in generator.choices([0, 1, -1, 2, b.PI, b.PI / 2, x, y, num(point[x])], k=10)
        ]
        found = Ranges(tuple(guess for guess in guesses if truth(guess, point))).of(term)
        assert not found.above(high) and not found.below(low), (term, point)
        assert not (found.nonzero and low == high == 0), (term, point)
        bounded += isinstance(found.low, Fraction)
    assert bounded > count // 5


def test_simplifying_keeps_the_value(seed=2, count=500):
    compared = 0
    for generator, term, point, (low, high) in random_cases(seed, count):
        # Only some of the true conditions are granted, since a law must also do without them.
        salt = generator.randrange(4)
        laws = Rewriter(
            lambda c, point=point, salt=salt: (not salt or c.key % 4 != salt) and truth(c, point) is True
        )
        with suppress(Refusal, Unknown):
            simpler = simplified(laws, b.Eq(term, 0), generator.random() < 0.7).args[0]
            least, most = enclose(simpler, point, 128)
            assert (least is None or least <= high) and (most is None or low <= most), (term, point)
            compared += 1
    assert compared > count // 3


@pytest.mark.parametrize(
    ("term", "value", "is_rewritten"),
    [
        ("exp(LambertW(x))", Fraction(1), True),
        ("exp(LambertW(x))", Fraction(0), False),
        ("exp(LambertW(x))", Fraction(-1), False),
        ("exp(LambertW(x, -1))", Fraction(-1, 4), True),
        ("exp(LambertW(x, -1))", Fraction(1), False),
    ],
)
def test_the_exponential_of_lambert_w_is_a_quotient_only_on_its_branch(term, value, is_rewritten):
    laws = Rewriter(lambda condition: truth(condition, {x: value}) is True)
    assert ("exp(" not in str(simplified(laws, relation(f"{term} = y"), True))) == is_rewritten


def disagreements(seed, count):
    """How often the kernel agrees with the search's form, where it does not, and where its value is wrong."""
    agreed, refused, wrong = 0, [], []
    for generator, term, point, (low, high) in random_cases(seed, count):

        def knows(condition, point=point):
            return truth(condition, point) is True

        with suppress(Refusal, Unknown):
            old, first = b.Eq(term, 0), Simplifier(knows)
            if are_same(first, old, simplified(Rewriter(knows), old, generator.random() < 0.7)):
                agreed += 1
            else:
                refused.append((term, point))
            least, most = enclose(_SecondPass(first)(term), point, 128)
            if (least is not None and least > high) or (most is not None and most < low):
                wrong.append((term, point))
    return agreed, refused, wrong


def test_the_kernel_agrees_with_the_forms_of_the_search():
    agreed, refused, wrong = disagreements(3, 300)
    assert agreed > 150 and len(refused) <= agreed // 50 and not wrong
