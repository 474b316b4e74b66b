"""A test point that contradicts a proof is an assumption's fault only if the proof rests on it."""

import pytest

import proofbook as pb
from proofbook.search.crosscheck import CONTRADICTED, SoundnessError
from proofbook.settings import Settings
from proofbook.workbook.checking.assembly import assemble
from proofbook.workbook.checking.results import check_item

x = pb.symbols("x")


def contradicted(id):
    book = pb.Workbook("blame")
    assumed = book.assumption("assumed", pb.exp(x) > x)
    middle = book.lemma("middle", pb.exp(x) + 1 > x, by=assumed)
    book.lemma("leaning", pb.exp(x) + 2 > x, by=middle)
    book.lemma("apart", x**2 >= 0)
    runs = {item.key: check_item(item, Settings()) for item in book.items}
    runs[f"blame/{id}"].record["numeric"]["note"] = f"{CONTRADICTED}it fails at x = 1"
    return assemble([book], runs)


def test_a_result_that_rests_on_the_assumption_blames_it():
    (fault,) = contradicted("leaning").faults
    assert "leaning" in fault and "an assumption seems false" in fault


def test_one_that_does_not_is_an_internal_error():
    with pytest.raises(SoundnessError, match="apart"):
        contradicted("apart")
