"""The Rademacher and margin slides: planted slips are refuted, and the quoted figures are computed."""

from dataclasses import replace
from fractions import Fraction
from importlib import import_module
from itertools import product

import pytest
from mpmath import mp, mpf

from proofbook import (
    Eq,
    Instance,
    Lambda,
    Rational,
    between,
    finite,
    indicator,
    integers,
    pair,
    sequence,
    symbols,
)
from proofbook.language.meaning import Claim
from proofbook.numerics.evaluator import Evaluator
from proofbook.runner.loading import bundled_folder, load_workbook
from proofbook.settings import Settings
from proofbook.workbook.checking.results import STATEMENT, check_item
from proofbook.workbook.teaching.grading import grade_solution

BOOK = load_workbook(bundled_folder() / "shi_2014")
PACKAGE = BOOK["margin-bound"].writer.__module__.rpartition(".")[0]
notation, classes, one, properties, contraction, bound, ball, margins, lessons = (
    import_module(f"{PACKAGE}.{name}")
    for name in [
        *("notation", "complexity", "one_function", "properties", "contraction"),
        *("rademacher_bound", "unit_ball", "margin_bound", "rademacher_lessons"),
    ]
)
n, i, delta, margin = notation.n, notation.i, notation.delta, margins.margin
k, (u, v), HALF = integers("k"), symbols("u v"), Rational(1, 2)
complexity = classes.any_f.complexity()


def constants(value, most=1):
    """The class of the functions `value`, for k from 1 to `most`, on one point."""
    return {classes.f: Lambda((k, u), value), classes.F: Lambda(k, between(k, 1, most)), n: 1}


def sides(id):
    return BOOK[id].statement.lhs, BOOK[id].statement.rhs


ONE_EXAMPLE = {
    ball.kernel: Lambda((u, v), u * v),
    notation.S: sequence(pair(1, 1), i),
    n: 1,
    margins.R: 1,
    margin: HALF,
}
SLIPS = {
    "a lost absolute value": (
        "rademacher-scaling",
        Eq(properties.scaled.complexity(), properties.c * complexity),
        {**constants(1), properties.c: -1},
    ),
    "1 for 2 in the shift": (
        "rademacher-shift",
        properties.shifted.complexity() <= complexity + one.noise_level / 2,
        {**constants(0), one.h: Lambda(u, 1)},
    ),
    "a map that moves 0": (
        "rademacher-contraction",
        Eq(contraction.A(0), 0),
        {**constants(0), contraction.A: Lambda(u, 1), contraction.L: 1},
    ),
    "a margin that is not squared": (
        "margin-trace",
        sides("margin-trace")[0] <= margins.by_the_radius.subs(margin, margin**HALF),
        ONE_EXAMPLE,
    ),
    "a negative margin": ("ramp-lipschitz", margin > 0, {margin: -1, u: 0, v: 1}),
    "a dimension under 4R^2/gamma^2": (
        "margin-tighter-than-vc-repaired",
        4 * margins.R**2 / margin**2 <= margins.h,
        {margin: Rational(1, 10), margins.R: 1, margins.h: 1, n: 10**4, delta: Rational(1, 20)},
    ),
}


def refutes(item, claim, witness):
    changed = replace(item, claim=claim, counterexample=Instance(witness), tests=(), size_questions=())
    ruling = check_item(changed, Settings(timeout=1)).rulings.get(STATEMENT)
    return ruling is not None and ruling.judgement.verdict == "refuted"


@pytest.mark.parametrize("slip", SLIPS)
def test_a_planted_slip_is_refuted(slip):
    """A slip is another statement, or a hypothesis that is dropped."""
    id, change, witness = SLIPS[slip]
    item = BOOK[id]
    rest = tuple(given for given in item.claim.givens if given != change.term)
    statement = change.term if rest == item.claim.givens else item.claim.statement
    assert refutes(item, Claim(statement, rest), witness)


def test_the_second_inequality_of_the_rademacher_bound_is_not_sure():
    item = BOOK["rademacher-bound"]
    surely = Claim(
        (bound.expected_complexity <= bound.is_typical.rhs.subs(delta, delta / 2)).term, item.claim.givens
    )
    witness = {
        classes.g: Lambda((k, u), indicator(Eq(u, 1))),
        classes.G: Lambda(k, between(k, 1, 1)),
        classes.D: finite({0: Rational(1, 4), 1: Rational(3, 4)}),
        classes.S: sequence(0, i),
        bound.a: 0,
        n: 1,
        delta: Rational(3, 4),
    }
    assert refutes(item, surely, witness)


def value(expression, values):
    evaluator = Evaluator(30)
    evaluator.steps_each = 10**7
    return evaluator.value(expression.subs(values).term, {})


def test_the_complexity_of_the_constant_one_is_the_curve_of_its_figure():
    constant = classes.Functions("1", u**0, between(k, 1, 1), k, u, contraction.three.points)
    for size, expected in enumerate([2, 1, 1, Fraction(3, 4), Fraction(3, 4), Fraction(5, 8)], 1):
        walks = [abs(sum(steps)) for steps in product((-1, 1), repeat=size)]
        assert Fraction(2 * sum(walks), size * len(walks)) == expected
        assert value(constant.complexity(), {n: size, constant.points: sequence(1, i)}) == expected
        assert value(lessons.complexity_of_one, {n: size}) == expected


def test_the_absolute_value_takes_three_functions_from_one_to_four_thirds():
    after, before = sides("contraction-needs-a-factor")
    at = {n: 3, contraction.three.points: sequence(i, i)}
    assert (value(before, at), value(after, at)) == (1, Fraction(4, 3))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (bound.printed_deviation, "0.042946940834673756206"),
        (3 * bound.printed_deviation, "0.12884082250402126862"),
        (lessons.printed_penalty, "0.38182303531749161518"),
    ],
)
def test_the_penalties_at_a_thousand_examples(term, expected):
    with mp.workdps(30):
        at = {n: 1000, margins.R: 1, margin: HALF, delta: Rational(1, 20)}
        assert abs(value(term, at) - mpf(expected)) < 1e-20


def test_the_margin_bound_loses_by_the_quoted_figures():
    record = check_item(BOOK["margin-tighter-than-vc"], Settings()).record
    assert record["values"] == {"left": "0.44074304547221858495", "right": "0.10804579401957325372"}


@pytest.mark.parametrize(
    "id", ["signs-do-not-cancel", "ramp-slope", "slack-covers-errors", "mcdiarmid-deviation"]
)
def test_the_answer_to_an_exercise_is_proved(id):
    (exercise,) = [exercise for exercise in BOOK.exercises if exercise.id == id]
    assert grade_solution(exercise, Settings()).outcome == "correct"
