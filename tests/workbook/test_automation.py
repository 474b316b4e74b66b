"""A proof needs only a textbook's lines: hints without values, events, and induction."""

from pathlib import Path

import pytest

import proofbook as pb
from proofbook import E, Eq, ForAll, P, Sum, between, exp, toolbox
from proofbook.runner.loading import load_workbooks
from proofbook.settings import Settings
from proofbook.workbook.authoring.hints import WorkbookError
from proofbook.workbook.authoring.script import Script
from proofbook.workbook.checking.in_process import check_result

ROOT = Path(__file__).parents[2]
EXAMPLES = [path for path in ROOT.glob("examples/*.py") if path.stem != "tail_bounds"]
TEXTBOOK = sorted([*EXAMPLES, *ROOT.glob("tests/data/textbook/*.py")])
X, Y, Z = pb.random("X Y Z")
a, b, c, x, delta = pb.symbols("a b c x delta")
i, j, n, t = pb.integers("i j n t")
f = pb.function("f", pb.Integers, pb.Reals)


@pytest.fixture
def book(request):
    return pb.Workbook(f"automation-{request.node.name}".replace("_", "-"))


def checked(item):
    return check_result(item, Settings(timeout=3))


@pytest.mark.parametrize("path", TEXTBOOK, ids=lambda path: path.stem)
def test_the_textbook(path):
    (book,) = load_workbooks([path])
    # The last result rests on the others.
    items, expected = (book.items, "refuted") if path.stem == "false" else (book.items[-1:], "proved")
    assert {item.id: check_result(item, Settings())["verdict"] for item in items} == {
        item.id: expected for item in items
    }


def test_a_hint_needs_no_values_and_reaches_under_a_sum(book):
    assumed = book.assumption("powers", a**b + b**a >= 1, given=[a > 0, b > 0])
    claim = Sum(f(i) ** c + c ** f(i), (i, 1, n)) >= n
    entry = checked(book.lemma("each", claim, given=[ForAll(i, f(i) > 0), c > 0, n >= 1], by=assumed))
    assert entry["verdict"] == "cited" and assumed.id in entry["rests_on"]


def test_a_hint_finds_its_own_distribution(book):
    D, z = pb.symbols("D", pb.Laws(pb.Reals)), pb.symbols("z")
    claim = P(z**2 >= c, (z, D)) <= E(z**2, (z, D)) / c
    item = book.lemma("square", claim, given=[c > 0, pb.defined(claim.rhs)], by=toolbox.markov)
    assert "toolbox/markov" in checked(item)["rests_on"]


def events(book, risk):
    given = [P(X <= a) >= 1 - delta, P(Y > b) <= delta]

    @book.lemma("both", P(X + Y <= a + b) >= 1 - risk, given=given)
    def both(proof):
        with proof.on_event(*given):
            proof.have(X + Y <= a + b)

    return checked(both)


def test_on_an_event_the_union_bound_is_done(book):
    entry = events(book, 2 * delta)
    assert entry["verdict"] == "proved"
    assert any("the union bound" in step.get("comment", "") for step in entry["steps"])


def test_each_event_costs_its_own_risk(book):
    assert events(book, delta)["verdict"] == "refuted"


def test_on_event_takes_only_bounds_on_probabilities():
    with pytest.raises(WorkbookError, match="takes bounds such as"):
        Script().on_event(E(X) <= 1)


def test_induction_keeps_an_upper_bound_on_its_integer(book):
    step = ForAll(t, f(t + 1) <= f(t) + c, where=between(t, 0, n - 1))
    item = book.lemma("steps", f(j) <= f(0) + j * c, given=[step, between(j, 0, n)], by=pb.induction(j, 0))
    assert checked(item)["verdict"] == "proved"


def test_induction_generalises_another_index(book):
    w = pb.function("w", pb.Integers, pb.Integers, pb.Reals)
    given = [ForAll(i, Eq(w(0, i), 1)), ForAll((t, i), Eq(w(t + 1, i), w(t, i + 1) * exp(c))), n >= 0]
    item = book.lemma("shifted", Eq(w(n, j), exp(n * c)), given=given, by=pb.induction(n, 0))
    assert checked(item)["verdict"] == "proved"


def test_a_line_that_waits_on_an_open_one_says_so(book):
    hard = a**b + b**a >= 1

    @book.lemma("twice", 2 * a**b + 2 * b**a >= 2, given=[a > 0, b > 0])
    def twice(proof):
        proof.have(hard)
        proof.have(hard.lhs + 1 >= 2)

    first, second = check_result(twice, Settings(timeout=0.3))["steps"]
    assert "proved" not in (first["verdict"], second["verdict"])
    assert "an earlier line" in second["reason"] and "an earlier line" not in first["reason"]
