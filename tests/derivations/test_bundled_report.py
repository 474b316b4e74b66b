"""What the audit of the two texts tells its reader."""

import pytest

from proofbook import status
from proofbook.runner.loading import bundled_folder

PAPER = "honorio-jaakkola-2014"


@pytest.fixture(scope="module")
def paper(bundled):
    return next(book for book in bundled.results["workbooks"] if book["id"] == PAPER)


def with_id(entries, id):
    return next(entry for entry in entries if entry["id"] == id)


@pytest.mark.parametrize(
    ("id", "sizes"),
    [
        ("lemma-7", [21]),
        ("lemma-8", [61]),
        ("theorem-9", [361, 575, 1081, 1725, 35641, 56921, 3599641, 5748971]),
        ("theorem-9-sharp", [181, 234, 279, 2856, 208060]),
        ("lemma-12", [13]),
        ("lemma-13", [361]),
        ("lemma-13-sharp", [21]),
        ("theorem-14", [14956, 19624]),
        ("theorem-14-sharp", [785]),
    ],
)
def test_first_useful_sample_sizes(paper, id, sizes):
    assert [row["size"] for row in with_id(paper["items"], id)["first_useful"]] == sizes


def test_theorem_14_survives_the_fall_of_eq_37(paper):
    assert {"lemma-13", "theorem-14"} <= set(with_id(paper["findings"], "eq-37-mean")["survives"])


def test_the_dimension_in_theorem_9_is_a_finding_with_a_repair(paper):
    finding = with_id(paper["findings"], "theorem-9-dimension")
    verdicts = [with_id(paper["items"], finding[key])["verdict"] for key in ("item", "repair")]
    assert verdicts == ["refuted", "proved"]


def test_every_numbered_equation_of_the_paper_is_in_the_coverage_table(paper):
    assert {f"eq. ({number})" for number in range(1, 38)} <= {row["place"] for row in paper["coverage"]}


def test_a_witness_shows_no_value_that_trial_points_may_understate(bundled):
    lecture = next(book for book in bundled.results["workbooks"] if book["id"] == "shi-2014")
    polynomial = with_id(lecture["items"], "vc-polynomial")
    assert polynomial["witness"] and "values" not in polynomial


@pytest.mark.parametrize(
    ("id", "holding", "others", "count"),
    [
        (PAPER, 9, {"Theorem 2", "Theorem 5", "Theorem 11"}, 9),
        ("shi-2014", 19, None, 5),
    ],
)
def test_the_headline(bundled, id, holding, others, count):
    book = with_id(bundled.results["workbooks"], id)
    standings = status.standings(book)
    assert sum(standing["status"] == "holds" for standing in standings) == holding
    assert others in (None, {standing["number"] for standing in standings if standing["status"] != "holds"})
    assert len(status.mistakes(book)) == count


def test_nothing_is_cited_or_left_open(bundled):
    verdicts = {item["verdict"] for book in bundled.results["workbooks"] for item in book["items"]}
    assert verdicts == {"proved", "refuted", "vacuous"}  # Definition 10 is vacuous on the ellipsoid.


def test_the_texts_are_proved_from_lemmas_and_name_no_fact_of_the_kernel():
    assert [path.name for path in bundled_folder().rglob("*.py") if "fact(" in path.read_text("utf-8")] == []
