"""Branch and bound, and Taylor models: the kernel checks each cut and each box that a proof gives."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest
from flint import ctx, fmpq
from tests.kernel.points import enclose
from tests.kernel.test_ranges_and_laws import random_term

from proofbook.kernel import Goal, Refusal, check, reduce
from proofbook.kernel.enclosures.balls import Unknown
from proofbook.kernel.enclosures.enclosure import Encloser, closed_truth
from proofbook.kernel.enclosures.intervals import around, closed
from proofbook.kernel.enclosures.taylor import lower_bound
from proofbook.language import build as b
from proofbook.language.parser import parse_relation
from proofbook.language.terms import num, var, variables
from proofbook.search.core.budget import Budget
from proofbook.search.inequalities.boxes import by_boxes
from proofbook.search.scalar import prove

x, y = var("x"), var("y")
UNIT = ((x, (b.ZERO, b.ONE, False, False)),)
SQUARE = (*UNIT, (y, UNIT[0][1]))


def goal(conclusion, *hypotheses):
    return Goal(tuple(map(parse_relation, hypotheses)), parse_relation(conclusion))


@pytest.mark.parametrize(
    "claim",
    [
        ("exp(x) - 3*x + 0.2959 > 0", "x >= 0", "x <= 2"),
        ("gamma(x) > 0.8856", "x >= 1", "x <= 2"),
        ("x*y + 1/100 > 0", "x >= -1", "x <= 1", "y >= -1", "y <= 1", "x*y >= 0"),
        ("1e-19 > sinh(x) - x - x^3/6 - x^5/120 - x^7/5040", "x >= -1/32", "x <= 1/32"),
        ("x*y - x^2*z - y*z^2 >= -3", "abs(x) <= 1", "abs(y) <= 1", "abs(z) <= 1"),
    ],
)
def test_the_cuts_that_the_search_finds_are_accepted(claim):
    assert "bisection" in check(goal(*claim), by_boxes(goal(*claim), Budget(300))).rules


@pytest.mark.parametrize(
    "claim",
    [
        ("exp(x) - 3*x + 0.2958 > 0", "x >= 0", "x <= 2"),
        ("x^2 > 0", "x >= -1", "x <= 2"),
        ("1/(x - 1/3)^2 > 0", "x >= 0", "x <= 1"),
        ("x - floor(x) > 1/100", "x >= 1/2", "x <= 7/4"),
        ("x + y > 5/4", "x >= 0", "x <= 1", "y >= 0", "y <= 1", "x + y >= 1"),
    ],
)
def test_no_cuts_are_found_for_a_false_claim(claim):
    assert by_boxes(goal(*claim), Budget(2000)) is None


TAYLOR, INTERVALS, HALVE = ("taylor", 4), ("intervals",), ("cut", 0, 1, 2)


@pytest.mark.parametrize(
    ("conclusion", "sides", "region", "steps", "message"),
    [
        ("x + 1 > 0", UNIT, "0 < 1", (HALVE, INTERVALS), "do not cover"),
        ("x + 1 > 0", UNIT, "0 < 1", (INTERVALS, INTERVALS), "parameters"),
        ("x + 1 > 0", UNIT, "0 < 1", (("cut", 0, 2, 1), INTERVALS, INTERVALS), "misses"),
        ("x > 0", UNIT, "0 < 1", (INTERVALS,), "does not show"),
        ("x > 0", UNIT, "0 < 1", (TAYLOR,), "does not show"),
        ("x + y > -9", UNIT, "0 < 1", (TAYLOR,), "does not show"),
        ("abs(x - 1/4) > 1/9", UNIT, "0 < 1", (TAYLOR,), "does not show"),
        ("1 + 0*sqrt(x - 1/4) > 0", UNIT, "0 < 1", (TAYLOR,), "does not show"),
        ("x/x > 1/2", UNIT, "0 < 1", (TAYLOR,), "does not show"),
        ("(x - 1/2)^2 > 1/9", UNIT, "0 < 1", (("faces", 0), INTERVALS, INTERVALS), "not be on a face"),
        # The least value over the box is outside the region, which must not make the whole box pass.
        ("x + y > 5/4", SQUARE, "x + y >= 1", (("faces", 0), ("faces", 1), INTERVALS), "does not show"),
        ("x = x", UNIT, "0 < 1", (TAYLOR,), "exceeds"),
    ],
)
def test_each_step_is_checked(conclusion, sides, region, steps, message):
    with pytest.raises(Refusal, match=message):
        reduce(goal(conclusion), "bisection", sides, parse_relation(region), steps, 64)


def test_the_box_and_the_region_must_be_proved():
    (left,) = reduce(goal("x + 1 > 0"), "bisection", UNIT, x > y, (HALVE, INTERVALS, TAYLOR), 64)
    assert left == Goal((), b.And(x >= 0, x <= 1, x > y))


def test_an_open_end_is_left_out_only_of_the_piece_that_has_it():
    sides = ((x, (b.ZERO, b.OO, True, True)),)
    (left,) = reduce(goal("1/x > 0"), "bisection", sides, b.TRUE, (HALVE, INTERVALS, INTERVALS), 64)
    assert left == Goal((), x > 0)
    with pytest.raises(Refusal, match="does not show"):
        reduce(goal("(x - 1/2)^2 > 0"), "bisection", sides, b.TRUE, (HALVE, INTERVALS, INTERVALS), 64)


def left_by_a_zero(conclusion, reach, multiplicity, *hypotheses):
    subgoals = reduce(goal(conclusion, *hypotheses), "beside_a_zero", x, b.ZERO, reach, multiplicity, 10, 128)
    return [index for index, subgoal in enumerate(subgoals) if not prove(subgoal, Budget(500))]


def test_each_condition_beside_a_zero_can_fail():
    assert left_by_a_zero("tan(x) > x", num(1, 4), 3, "x > 0", "x < 1/4") == []
    assert left_by_a_zero("x > tan(x)", num(-1, 4), 3, "x < 0", "x > -1/4") == []
    assert left_by_a_zero("tan(x) > x", num(1, 4), 3, "x >= 0", "x < 1/4") == [1]
    assert left_by_a_zero("tan(x) >= x", num(1, 4), 3, "x > -1/9", "x < 1/4") == [1]
    assert left_by_a_zero("tan(x) > 1.001*x", num(1, 4), 3, "x > 0", "x < 1/4") == [0]
    for conclusion, reach in (("tan(x) > x", num(-1, 4)), ("tan(x) > x", num(2)), ("x^3 > 9*x^4", num(1, 4))):
        with pytest.raises(Refusal, match="model"):
            left_by_a_zero(conclusion, reach, 3)


def test_taylor_models_and_intervals_hold_the_values(seed=5, count=400):
    generator, modelled = random.Random(seed), 0
    for _ in range(count):
        term, width = random_term(generator, 3), generator.choice([1, 4, 64])
        starts = {name: generator.randint(-6 * width, 9 * width) for name in variables(term)}
        box = {name: closed(fmpq(k, 4 * width), fmpq(k + 1, 4 * width)) for name, k in starts.items()}
        point = {name: (k + Fraction(generator.randint(0, 3), 3)) / (4 * width) for name, k in starts.items()}
        if any(name.name == "n" for name in box):
            continue
        with suppress(Unknown), ctx.workprec(64):
            low, high = enclose(term, point, 128)
            found = around(Encloser(box).value(term)).in_fractions()
            assert None in (low, high) or not (found.above(high) or found.below(low)), (term, point)
            least = around(lower_bound(term, box, generator.choice([1, 2, 9]))).in_fractions().low
            assert high is None or least <= high, (term, point)
            modelled += 1
    assert modelled > count // 5


def test_a_statement_about_a_range_follows_the_total_logic():
    assert closed_truth(b.ForAll(x, b.Implies(b.between(x, -1, 1), b.sqrt(x) >= 0)))
    assert not closed_truth(b.ForAll(x, b.Implies(b.between(x, -1, 1), 1 / x**2 > 0)))
    assert not closed_truth(b.ForAll(x, b.Implies(b.between(x, -1, 1), b.lambertw_lower(x) < 0)))
