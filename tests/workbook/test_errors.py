"""A mistake in a workbook gets a message that names it."""

import pytest
import sympy

import proofbook as pb
from proofbook import E, Eq, Script
from proofbook.language.sorts import SortError
from proofbook.workbook.authoring.hints import WorkbookError

x, y = pb.symbols("x y")
n = pb.integers("n")
v = pb.symbols("v", pb.Vectors("d"))
X = pb.random("X")


@pytest.fixture
def book():
    book = pb.Workbook("mistakes")
    book.lemma("square", x**2 >= 0)
    return book


def finding(book, *faults, kind="slip"):
    book.finding("f", *faults, title="", kind=kind, why="")


MISTAKES = {
    "a float": (lambda _: x + 0.5, SortError, r"0\.5 is a float.*Rational"),
    "a Python quotient": (lambda _: x ** (1 / 2), SortError, "is a float"),
    "a sympy float": (lambda b: b.claim("a", sympy.Symbol("x") > 0.5), SortError, "is a float"),
    "==": (lambda b: b.claim("a", x + y == y + x), SortError, r"write Eq\(a, b\)"),
    "!=": (lambda b: b.claim("a", x > 0, given=[x != 0]), SortError, r"Ne\(a, b\)"),
    "a chained comparison": (lambda _: 0 < x < 1, TypeError, r"write And\(a < x, x < b\)"),
    "Python's and": (lambda _: x > 0 and y > 0, TypeError, "no truth value"),
    "text for a statement": (lambda b: b.claim("a", "x > 0"), SortError, "a str is not an expression"),
    "a number for a statement": (lambda b: b.claim("a", x + 1), SortError, r"x \+ 1 is not a statement"),
    "a vector plus a number": (lambda _: v + 1, SortError, r"add cannot take vector\(d\), integer"),
    "an integer for a dimension": (lambda _: pb.Vectors(n), SortError, r"a dimension is a name.*n is none"),
    "a bound expression": (lambda _: pb.ForAll(x + 1, x > 0), SortError, r"x \+ 1 is not a variable"),
    "a real index": (lambda _: pb.Sum(x, (x, 1, n)), SortError, "x must be an integer"),
    "an integer under an integral": (lambda _: pb.Integral(n, (n, 0, 1)), SortError, "n must be real"),
    "a draw from another space": (lambda _: E(n, (n, pb.signs)), SortError, "n must be real"),
    "a misspelt option": (lambda b: b.claim("a", x > 0, givens=[]), WorkbookError, "did you mean given"),
    "a misspelt option of a line": (lambda _: Script().have(x > 0, bye=1), WorkbookError, "takes no bye="),
    "a duplicate id": (lambda b: b.claim("square", x > 0), WorkbookError, "two results have the id 'square'"),
    "an id with a space": (lambda b: b.claim("a b", x > 0), WorkbookError, "may hold only letters"),
    "an unknown id": (lambda b: b["sqare"], WorkbookError, "did you mean square"),
    "an unknown fact": (lambda _: pb.fact("fubbini"), WorkbookError, "did you mean fubini"),
    "an unknown variable": (lambda b: b["square"](z=1), WorkbookError, "no variable of .*square named 'z'"),
    "a value without its name": (lambda b: b["square"](y), WorkbookError, "variables of square by name"),
    "prose for a hint": (lambda b: b.claim("a", x > 0, by="algebra"), WorkbookError, "is not a hint"),
    "a move for a result": (lambda _: Script().use(pb.cases(x > 0)), WorkbookError, "a result or a fact"),
    "a chain with no start": (lambda _: Script().le(x), WorkbookError, r"begins with proof\.start"),
    "the side of a conjunction": (lambda _: (Eq(x, 1) & (y > 0)).lhs, SortError, "has no sides"),
    "a hidden parameter": (lambda _: pb.define("K", x + 1, x), SortError, "K has no #1"),
    "a lost assumption": (
        lambda _: pb.log(sympy.Symbol("p", positive=True)),
        SortError,
        "p > 0 would be lost",
    ),
    "a lost assumption in a line": (
        lambda _: Script().have(sympy.Symbol("p", positive=True) ** 3 > 1),
        WorkbookError,
        "p > 0 would be lost",
    ),
    "a block without with": (
        lambda _: Script.written_by(lambda proof: proof.assume(x > 1)),
        WorkbookError,
        "never entered",
    ),
    "a fact to invoke": (
        lambda _: Script().invoke(pb.fact("fubini")),
        WorkbookError,
        "results of a workbook",
    ),
    "two printed proofs": (
        lambda b: [b["square"].printed(lambda _: None) for _ in range(2)],
        WorkbookError,
        "already has a printed",
    ),
    "two findings with one id": (
        lambda b: [finding(b, b["square"]) for _ in range(2)],
        WorkbookError,
        "two findings",
    ),
    "an id for a result": (lambda b: finding(b, "square"), WorkbookError, "needs a result"),
    "a finding about nothing": (finding, WorkbookError, "points to no result"),
    "an unknown kind": (lambda b: finding(b, b["square"], kind="slips"), WorkbookError, "did you mean slip"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_the_message_names_the_mistake(book, name):
    mistake, kind, message = MISTAKES[name]
    with pytest.raises(kind, match=message):
        mistake(book)
    assert [item.id for item in book.items] == ["square"]


def test_a_dimension_may_be_given_as_its_integer():
    assert pb.Matrices(pb.dim("d"), 2) == pb.Matrices("d", 2)
