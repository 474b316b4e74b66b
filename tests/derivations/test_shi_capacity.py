"""Finite classes and the VC dimension: planted slips are refuted, and the quoted figures are computed."""

from dataclasses import replace
from importlib import import_module

import pytest
from mpmath import mp, mpf

from proofbook import Eq, Instance, Lambda, P, Rational, e, exp, finite, pair, true
from proofbook.language.meaning import Claim
from proofbook.numerics.evaluator import Evaluator
from proofbook.runner.loading import bundled_folder, load_workbook
from proofbook.settings import Settings
from proofbook.workbook.checking.results import STATEMENT, check_item
from proofbook.workbook.teaching.sample_sizes import first_useful

BOOK = load_workbook(bundled_folder() / "shi_2014")
PACKAGE = BOOK["sauer"].writer.__module__.rpartition(".")[0]
notation, single, counting, sauer, vc = (
    import_module(f"{PACKAGE}.{name}")
    for name in ("notation", "one_hypothesis", "counting", "sauer", "vc_bound")
)
n, i, delta, epsilon, N, h = notation.n, notation.i, notation.delta, notation.epsilon, counting.N, sauer.h
HALF = Rational(1, 2)
COIN = {single.Q: finite({0: HALF, 1: HALF}), single.f: Lambda(single.t, single.t)}
ON_A_COIN = {**COIN, single.a: 0, single.b: 1, n: 1, epsilon: Rational(2, 5)}
FAIR_LABEL = {
    notation.g: Lambda((notation.theta, notation.any_input), 1),
    notation.D: finite([(pair(0, -1), HALF), (pair(0, 1), HALF)]),
    n: 1,
    N: 1,
}
deviates = P(abs(single.deviation) > epsilon, single.draws)
union = BOOK["union-bound"].statement


def finite_class_at(radius):
    return counting.for_all(single.gap(counting.member) <= radius) >= 1 - delta


SLIPS = {
    "a constant in Hoeffding's exponent": ("hoeffding", deviates <= 2 * exp(-8 * n * epsilon**2), ON_A_COIN),
    "one tail's bound for both": ("hoeffding", deviates <= exp(-2 * n * epsilon**2), ON_A_COIN),
    "an unbounded f": ("hoeffding", 0, {**ON_A_COIN, single.b: Rational(1, 10)}),
    "a union as a sum": (
        "union-bound",
        Eq(union.lhs, union.rhs),
        {counting.A: Lambda((i, counting.u), true), N: 2},
    ),
    "a narrower radius": (
        "finite-class",
        finite_class_at(counting.radius / 2),
        {**FAIR_LABEL, delta: Rational(2, 5)},
    ),
    "a subtracted radius": (
        "finite-class",
        finite_class_at(-counting.radius),
        {**FAIR_LABEL, delta: Rational(2, 5)},
    ),
    "a lost e": ("binomial-sum-bound", sauer.binomial_sum(n, h) <= (n / h) ** h, {n: 2, h: 1}),
    "fewer points than h": ("binomial-sum-bound", 1, {n: 1, h: 2}),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_planted_slip_is_refuted(slip):
    """A slip is another statement, or the place of a hypothesis that is dropped."""
    id, change, witness = SLIPS[slip]
    item = BOOK[id]
    givens = item.claim.givens
    if isinstance(change, int):
        claim = Claim(item.claim.statement, givens[:change] + givens[change + 1 :])
    else:
        claim = Claim(change.term, givens)
    assert refutes(item, claim, Instance(witness))
    assert not refutes(item, item.claim, Instance(witness))


def refutes(item, claim, witness):
    changed = replace(
        item, claim=claim, counterexample=witness, printed_writer=None, tests=(), size_questions=()
    )
    ruling = check_item(changed, Settings(timeout=1)).rulings.get(STATEMENT)
    return ruling is not None and ruling.judgement.verdict == "refuted"


def value(expression, values):
    return Evaluator(30).value(expression.subs(values).term, {})


@pytest.mark.parametrize(
    ("radius", "expected"),
    [
        (counting.radius, "0.061647799877781860551"),
        (counting.wider_radius, "0.064397397618622864933"),
        (vc.vc_radius, "0.45778379147135259239"),
        (vc.printed_radius_at(4 * n**2 - 2 * n + 2), "0.38874346037875846089"),
        (vc.sharp_radius_at(4 * n**2 - 2 * n + 2), "0.19077231228795479144"),
    ],
)
def test_the_radii_at_a_thousand_examples(radius, expected):
    with mp.workdps(30):
        assert abs(value(radius, {n: 1000, N: 100, h: 3, delta: Rational(1, 20)}) - mpf(expected)) < 1e-20


def test_the_figures_that_the_text_quotes():
    assert round(float(value((e * n / h) ** h, {n: 1, h: 2})), 2) == 1.85
    assert value(counting.radius, {n: 1, N: 1, delta: Rational(2, 3)}) < 0.5


def test_the_vc_bound_first_drops_below_one_at_167():
    item = BOOK["vc-bound"]
    assert first_useful(item.claim, item.size_questions[0])["size"] == 167
    before, after = (value(vc.vc_radius, {n: size, h: 3, delta: Rational(1, 20)}) for size in (166, 167))
    assert before >= 1 > after
