"""A line's verdict is as trustworthy as a result's."""

import pytest

import proofbook as pb
from proofbook import Eq, Exists, Instance, P
from proofbook.replay.agreement import disagreement
from proofbook.replay.settling import settled_entries
from proofbook.settings import Settings
from proofbook.workbook.checking import check_item
from proofbook.workbook.hints import WorkbookError

x, y = pb.symbols("x y")


def last_entry(book):
    runs = {item.key: check_item(item, Settings(timeout=2)) for item in book.items}
    assert not any(map(disagreement, runs.values()))
    return settled_entries(runs)[book.items[-1].key]


def test_a_failed_counterexample_script_borrows_no_other_ruling():
    book = pb.Workbook("borrowing")
    false = book.lemma("false", P(x > 0, (x, pb.normal(0, 1))) >= 2)

    @Instance({x: 0})
    def witness(proof):
        proof.use(false)
        proof.have(y > 0)

    book.claim("a", x > 1, counterexample=witness)
    entry = last_entry(book)
    assert entry["verdict"] == "refuted"
    assert entry["steps"][0]["verdict"] == "undecided"


@pytest.mark.parametrize(("right", "printed"), [(x - y, "incomplete"), (x + y, "broken")])
def test_a_line_after_an_open_obtain_is_about_the_obtained_value(right, printed):
    book = pb.Workbook("obtaining")

    @book.theorem("a", Exists(y, Eq(y**5, x - y)), as_printed=True)
    def _(proof):
        proof.obtain(y, Eq(y**5 + y, x))
        proof.have(Eq(y**5, right))

    entry = last_entry(book)
    assert entry["steps"][0]["verdict"] == "undecided"
    assert entry["printed_proof"] == printed


def test_a_proof_that_would_go_unread_is_refused():
    book = pb.Workbook("unread")
    for item in (book.claim("a", x**2 >= 0, counterexample={x: 1}), book.assumption("b", x**2 >= 0)):
        with pytest.raises(WorkbookError, match="takes no proof"):
            item(lambda proof: proof.have(x + 1 <= x))
