"""The status of a numbered result follows from verdicts, and no label can improve on them."""

import pytest

import proofbook as pb
from proofbook import status
from proofbook.settings import Settings
from proofbook.workbook.authoring.hints import WorkbookError
from proofbook.workbook.checking.assembly import assemble
from proofbook.workbook.checking.results import check_item

x, y = pb.symbols("x y")
WORDS = {"title": "t", "why": "w"}


def audited(book, without=()):
    runs = {item.key: check_item(item, Settings(timeout=2)) for item in book.items if item not in without}
    return assemble([book], runs)


def rows(book, key, without=()):
    return [row[key] for row in audited(book, without).workbooks[0]["standings"]]


def test_each_status():
    book = pb.Workbook("statuses")
    book.theorem("a", x**2 >= 0, number="1")
    b = book.theorem("b", x**2 > 0, number="2")
    repaired = book.theorem("b2", x**2 > 0, [pb.Ne(x, 0)], restates=b, condition="x is not 0")
    c = book.theorem("c", x**2 >= x, number="3", reading="any x")
    book.theorem("c2", x**2 >= x, [x >= 1], restates=c, reading="x from 1 on")
    d = book.theorem("d", x > x, number="4")
    book.theorem("d2", x > x, [x > 0], restates=d, condition="this does not help")
    assert rows(book, "status") == ["holds", "holds-with-condition", "depends-on-reading", "false"]
    assert rows(book, "condition") == ["", "x is not 0", "", ""]
    assert [row["verdict"] for row in rows(book, "readings")[2]] == ["refuted", "proved"]
    assert rows(book, "status", without=[repaired])[1] == "undecided"


@pytest.mark.parametrize(("given", "verdict"), [(x < 0, "vacuous"), (x < 2, "undecided")])
def test_a_contradiction_is_checked(given, verdict):
    book = pb.Workbook("contradictions")
    book.theorem("a", y > 0, [x > 1, given], contradiction=[])
    assert audited(book).workbooks[0]["items"][0]["verdict"] == verdict


@pytest.mark.parametrize(
    ("severity", "mended", "proof"),
    [("slip", True, "valid-after-slip"), ("slip", False, "incomplete"), ("minor", True, "gap")],
)
def test_a_slip_is_forgiven_only_if_the_rest_is_proved_and_is_passed_on(severity, mended, proof):
    book = pb.Workbook("slips")
    lemma = book.lemma("a", x**2 + 1 >= 2 * x, number="1")

    @lemma.printed
    def _(proof):
        proof.have(pb.Eq((x - 1) ** 2, x**2 + 2 * x + 1), label="sign", counterexample={x: 1})
        proof.have(pb.Eq((x - 1) ** 2, x**2 - 2 * x + (1 if mended else 2)), aside=True)

    book.theorem("b", y**2 + 2 >= 2 * y, number="2", by=lemma(x=y), as_printed=True)
    book.finding("sign", lemma.line("sign"), severity=severity, **WORDS)
    assert rows(book, "proof") == [proof, proof]
    assert rows(book, "findings") == [["sign"], ["sign"] if severity == "minor" else []]


def test_findings_are_ranked_and_only_mistakes_are_counted():
    book = pb.Workbook("ranks")
    true, false = book.theorem("a", x**2 >= 0, at="Theorem 1"), book.claim("b", x > 0)
    book.finding("remark", evidence=true, severity="remark", **WORDS)
    book.finding("second", false, kind="false-statement", **WORDS)
    book.finding("first", false, severity="major", rank=1, **WORDS)
    assembly = audited(book)
    (entry,) = assembly.workbooks
    assert not assembly.faults
    assert [finding["id"] for finding in entry["findings"]] == ["first", "second", "remark"]
    assert [finding["id"] for finding in status.mistakes(entry)] == ["first", "second"]
    assert [row["number"] for row in entry["standings"]] == ["Theorem 1"]


def test_evidence_must_be_proved():
    book = pb.Workbook("evidence")
    book.finding("remark", evidence=book.claim("b", x > 0), severity="remark", **WORDS)
    assert any("rests on this, but it is refuted" in fault for fault in audited(book).faults)


def test_settings_nest_and_end():
    book = pb.Workbook("settings")
    with book.setting(given=[x > 0], example={x: 1}, readings=["outer"]):
        with book.setting(given=[y > 0], readings="inner"):
            inner = book.lemma("inner", x * y > 0, [x < 5], readings=["own"])
        own = book.lemma("own", x >= 0, example={x: 2})
    after = book.lemma("after", x**2 >= 0)
    assert inner.claim.givens == tuple(given.term for given in (x > 0, y > 0, x < 5))
    assert inner.readings == ("outer", "inner", "own")
    assert [item.example.values[x.term].data for item in (inner, own)] == [1, 2]
    assert (after.claim.givens, after.readings, after.example) == ((), (), None)


def test_labels_that_make_no_sense_are_refused():
    book = pb.Workbook("labels")
    plain, numbered = book.lemma("plain", x > 0), book.lemma("numbered", x > 0, number="1")
    for details, message in [
        ({"condition": "c"}, "needs restates"),
        ({"restates": plain, "condition": "c"}, "that has a number"),
        ({"restates": numbered}, "either reading= or condition="),
        ({"restates": numbered, "reading": "r"}, "name that one's"),
        ({"number": "1"}, "two results have the number"),
    ]:
        with pytest.raises(WorkbookError, match=message):
            book.lemma("new", x > 0, **details)
    with pytest.raises(WorkbookError, match="needs a severity"):
        book.finding("f", plain, **WORDS)
    with pytest.raises(WorkbookError, match="points to no result"):
        book.finding("f", concerns=plain, severity="major", **WORDS)
