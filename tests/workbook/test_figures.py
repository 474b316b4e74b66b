import math

import pytest

from proofbook import E, Eq, Rational, Workbook, exp, finite, integers, log, normal, sqrt, symbols
from proofbook.kernel import Point
from proofbook.language.meaning import Claim
from proofbook.numerics.trees import evaluate
from proofbook.workbook.teaching.figures import fitted
from proofbook.workbook.teaching.finding_plots import gap

x, y, t, mu = symbols("x y t mu")
n = integers("n")


def declare(**changes):
    book = Workbook("figures")
    arguments = {"title": "A figure", "x": (x, 0, 2), "curves": {"square": x**2}} | changes
    book.figure("f", book.lemma("a", x**2 >= 0), **{k: v for k, v in arguments.items() if v is not None})
    return book.figures[0][0]


def test_a_curve_is_a_side_of_a_statement_as_a_slider_moves():
    bound = exp(mu**2 * t / (1 - 2 * t) - t * (1 + mu**2)) / sqrt(1 - 2 * t) <= exp(16 * t**2)
    figure = declare(x=(mu, 0, 3), sliders=[(t, 0, 0.25)], curves={"mean": bound.lhs, "bound": bound.rhs})
    heights = [evaluate(curve["tree"], {"mu": 2, "t": 0.25}) for curve in figure["curves"]]
    assert heights == pytest.approx([2.9938901350377120419, math.e])


def test_the_range_of_y_holds_the_curve_but_not_a_pole():
    assert 4 <= fitted(declare())["y"]["high"] < 4.5
    assert fitted(declare(x=(x, 1e-9, 2), curves={"pole": 1 / x}))["y"]["high"] < 100
    with pytest.raises(ValueError, match="no curve has a value"):
        fitted(declare(curves={"nowhere": log(-1 - x)}))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"curves": {"c": x + y}}, "depends on y"),
        ({"curves": {"c": x > 1}}, r"\.lhs"),
        ({"curves": {"c": E(y * x, (y, normal(0, 1)))}}, "closed form"),
        ({"x": (x, 2, 1)}, "low < high"),
        ({"x": (x, 0, 1, "log")}, "0 < low"),
        ({"x": (x, 0, 1, 5)}, "outside its range"),
        ({"x": (n, 0, 1.5)}, "whole numbers"),
        ({"x": (0, 1)}, "a range is"),
        ({"sliders": [(x, 0, 1)]}, "two ranges"),
        ({"crossings": [("square", "sqare")]}, "did you mean square"),
        ({"slider": []}, "did you mean sliders"),
        ({"title": None}, "title= is missing"),
    ],
)
def test_a_figure_that_makes_no_sense_says_why(changes, message):
    with pytest.raises((ValueError, TypeError), match=message):
        declare(**changes)


def gap_of(statement, givens, values):
    witness = Point(tuple((name.term, value.term) for name, value in values.items()), None)
    return gap("item", "finding", Claim(statement.term, tuple(given.term for given in givens)), witness)


def test_the_gap_is_drawn_where_the_hypotheses_hold_and_shaded_where_the_claim_fails():
    law = symbols("D", finite({0: 1}).term.sort)
    claim = E(y * x**2, (y, law)) >= x
    figure = gap_of(claim, [x > 0, x < Rational(5, 4)], {x: Rational(1, 2), law: finite({1: 1})})
    assert 0 < figure["x"]["low"] < 0.5 < figure["x"]["high"] < 1.25
    assert [evaluate(figure["regions"][0]["where"], {"x": at}) for at in (0.5, 1.1)] == [1, 0]


def test_no_gap_is_drawn_where_it_would_not_help():
    assert gap_of(x**2 >= x, [Eq(2 * x, 1)], {x: Rational(1, 2)}) is None
    assert gap_of(x <= x - Rational(1, 10**9), [], {x: Rational(1)}) is None
