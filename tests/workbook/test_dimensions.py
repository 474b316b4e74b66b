"""A hint or an instance may give a dimension, which no variable of a claim need show."""

import pytest

from proofbook import Eq, Exists, Rational, Vectors, Workbook, dim, fact, symbols
from proofbook.settings import Settings
from proofbook.workbook.authoring.hints import WorkbookError
from proofbook.workbook.checking.results import STATEMENT, check_item


def test_a_hint_gives_a_dimension():
    u = symbols("u", Vectors("d"))
    item = Workbook("dimensions").lemma("unit", Exists(u, Eq(u @ u, 1)), by=fact("unit_vector")(n=dim("d")))
    assert check_item(item, Settings()).rulings[STATEMENT].judgement.verdict == "proved"


def test_a_witness_shows_its_dimension():
    item = Workbook("dimensions").claim("small", dim("d") <= 2, counterexample={dim("d"): 3})
    run = check_item(item, Settings())
    assert run.rulings[STATEMENT].judgement.verdict == "refuted"
    assert run.record["witness"] == {"d": "3"}


def test_a_dimension_is_a_whole_number():
    with pytest.raises(WorkbookError, match="whole number"):
        fact("unit_vector")(n=Rational(1, 2)).assignment()
