"""A line's verdict is as trustworthy as a result's."""

import pytest
import sympy

import proofbook as pb
from proofbook import Eq, Exists, Instance, P
from proofbook.replay.settling import settled_entries
from proofbook.settings import Settings
from proofbook.workbook.authoring.hints import WorkbookError
from proofbook.workbook.checking.assembly import assemble
from proofbook.workbook.checking.results import check_item

x, y = pb.symbols("x y")


def last_entry(book):
    runs = {item.key: check_item(item, Settings(timeout=2)) for item in book.items}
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


def verdicts(entry):
    return [step["verdict"] for step in entry["steps"]]


def test_lines_about_a_reused_variable_are_not_judged_by_its_old_givens():
    book = pb.Workbook("reusing")

    @book.theorem("a", x + 1 > 0, [x > 0], as_printed=True)
    def _(proof):
        with proof.fix(x):
            proof.have(x > 0)
            proof.obtain(y, y > x)
            proof.have(y + 1 > x)
        proof.obtain(x, Eq(x**2, 4), by=pb.exhibit(2))
        proof.have(Eq(x, 2))

    entry = last_entry(book)
    assert verdicts(entry) == ["undecided"] * 5
    assert "needs a new variable" in entry["steps"][-1]["reason"]
    assert entry["printed_proof"] == "incomplete"


def test_a_block_passes_on_that_an_obtained_value_exists():
    book = pb.Workbook("escaping")

    @book.theorem("a", pb.ForAll(x, Exists(y, y + 1 > x)))
    def _(proof):
        with proof.fix(x):
            proof.obtain(y, y > x, by=pb.exhibit(x + 1))
            proof.have(y + 1 > x)

    entry = last_entry(book)
    assert [entry["verdict"], *verdicts(entry)] == ["proved"] * 3


def test_a_line_of_an_example_is_not_refuted_at_another_point():
    book = pb.Workbook("elsewhere")
    book.claim("a", x > 1, counterexample=Instance({x: 0})(lambda proof: proof.have(x < 1)))
    (step,) = last_entry(book)["steps"]
    assert step["verdict"] == "undecided" and "write the example's" in step["reason"]


def test_a_fixed_sympy_symbol_keeps_its_assumptions():
    book, c = pb.Workbook("assuming"), sympy.Symbol("c", positive=True)

    @book.theorem("a", x**2 >= 0)
    def _(proof):
        with proof.fix(c):
            proof.have(c**3 + 3 * c >= c**2)

    assert verdicts(last_entry(book)) == ["proved"]


@pytest.mark.parametrize(
    ("given", "verdict"), [(x > 0, "proved"), (x < 0, "undecided"), (x < 1, "undecided")]
)
def test_a_typical_point_needs_a_law(given, verdict):
    book = pb.Workbook("lawless")

    @book.theorem("a", x**2 >= 0, [given])
    def _(proof):
        with proof.almost_surely(y, pb.normal(0, x)):
            proof.have(y**2 >= 0)

    assert verdicts(last_entry(book)) == [verdict]


@pytest.mark.parametrize("way", ["itself", "a printed proof", "our proof"])
def test_a_circular_printed_proof_is_not_valid(way):
    book = pb.Workbook("circling")
    first = book.theorem("first", pb.exp(x) >= 1 + x)
    second = book.theorem("second", pb.exp(x) - 1 >= x, by=first if way == "our proof" else None)
    first.printed(lambda proof: proof.use(first if way == "itself" else second))
    if way == "a printed proof":
        second.printed(lambda proof: proof.use(first))
    book.items.reverse()
    entry = last_entry(book)
    assert (entry["verdict"], entry["printed_proof"]) == ("proved", "incomplete")
    assert "circular" in entry["printed_gap"]


def test_a_false_lemma_in_the_last_step_breaks_a_printed_proof():
    book = pb.Workbook("closing")
    false = book.lemma("false", pb.sqrt(x) <= x, [x >= 0])
    book.theorem("a", pb.sqrt(y) <= y + 1, [y >= 0]).printed(lambda proof: proof.conclude(false(x=y)))
    assert last_entry(book)["printed_proof"] == "broken"


def test_a_false_assumption_is_refuted_and_supports_nothing():
    book = pb.Workbook("trusting")
    false = book.assumption("false", pb.sqrt(x) <= x, [x >= 0])
    assert last_entry(book)["verdict"] == "refuted"
    book.theorem("a", pb.sqrt(y) <= y, [y >= 0], by=false(x=y))
    assert last_entry(book)["verdict"] == "undecided"


def test_an_example_serves_a_result_with_no_proof_function():
    book, (n, k) = pb.Workbook("factoring"), pb.integers("n k")
    givens = [Eq(n * k, 1000003 * 1000033), n > 1, k > 1]
    book.theorem("a", n > 1, givens, example={n: 1000003, k: 1000033})
    assert last_entry(book)["verdict"] == "proved"


def test_a_finding_is_held_to_its_repair_and_outlives_its_first_fault():
    book = pb.Workbook("repairing")
    first, second = book.claim("a", x > 0), book.claim("b", x > 1)
    book.finding("f", first, second, title="", kind="slip", why="", repair=second)
    assembly = assemble([book], {second.key: check_item(second, Settings())})
    assert [finding["item"] for finding in assembly.workbooks[0]["findings"]] == ["b"]
    assert ["is the repair" in fault for fault in assembly.faults] == [True]


def test_only_a_printed_proof_invokes():
    book = pb.Workbook("invoking")
    square = book.lemma("square", x**2 >= 0)
    book.theorem("a", x**2 + 1 > 0)(lambda proof: proof.invoke(square))
    with pytest.raises(WorkbookError, match="is for the source's proof"):
        last_entry(book)


def test_a_finding_points_to_the_printed_line_and_no_assumption_survives_it():
    book = pb.Workbook("labelling")
    item = book.theorem("a", x**2 >= 0)(lambda proof: proof.have(x**2 + 1 > 0, label="key"))
    item.printed(lambda proof: proof.have(x > 0, label="key"))
    book.assumption("b", y**2 >= 0).printed(lambda proof: proof.invoke(item))
    book.finding("f", item.line("key"), title="", kind="slip", why="")
    assembly = assemble([book], {item.key: check_item(item, Settings()) for item in book.items})
    (finding,) = assembly.workbooks[0]["findings"]
    assert (finding["step"], finding["affects"], finding["survives"]) == (1, ["a", "b"], ["a"])
    assert not assembly.faults
