"""Different claims must not be printed alike."""

import pytest

import proofbook as pb
from proofbook import E, Eq, Sup
from proofbook.language.formulas import definitions
from proofbook.language.latex import to_latex
from proofbook.language.text import to_text
from proofbook.settings import Settings
from proofbook.workbook.authoring.hints import WorkbookError
from proofbook.workbook.checking.results import check_item

x, y, real_k = pb.symbols("x y k")
k = pb.integers("k")
X, Y = pb.random("X Y")
Omega = pb.Space("Omega")
Q, other = pb.symbols("Q", pb.Laws(Omega)), pb.symbols("omega_2", Omega)
S, M = pb.symbols("M", pb.SymmetricMatrices("n")), pb.symbols("M", pb.Matrices("n", "n"))
v = pb.symbols("v", pb.Vectors("n"))
twice = pb.define("T", 2 * x)

LOOKALIKES = {
    "another law on the same space": (E(X), E(X, (pb.omega, Q))),
    "an independent copy": (E(E(X * Y)), E(X * Y.subs(pb.omega, other), (pb.omega, pb.Pr), (other, pb.Pr))),
    "almost surely under another law": (pb.almost_surely(X > 0), pb.almost_surely(X > 0, (pb.omega, Q))),
    "a supremum over the integers": (Sup(k, k, k < 1), Sup(real_k, real_k, real_k < 1)),
    "all symmetric matrices": (pb.ForAll(S, Eq(S.T, S)), pb.ForAll(M, Eq(M.T, M))),
}


@pytest.mark.parametrize("printer", [to_latex, to_text])
@pytest.mark.parametrize("case", LOOKALIKES)
def test_they_are_printed_differently(case, printer):
    first, second = LOOKALIKES[case]
    assert printer(first.term) != printer(second.term)


CLASHES = {
    "k": Eq(k, real_k),
    "x_{1}": Eq(*pb.symbols("x1 x_1")),
    "n": Eq(pb.integers("n"), pb.dim("n")),
    r"\pi": Eq(pb.symbols("pi"), pb.pi),
    "e": Eq(pb.symbols("e") ** x, pb.exp(x)),
    "T": Eq(twice, twice.subs(x, y)),
}


@pytest.mark.parametrize("symbol", CLASHES)
def test_one_symbol_with_two_meanings_is_refused(symbol):
    for declare in (pb.check, lambda claim: pb.Workbook("clash").claim("a", claim)):
        with pytest.raises(WorkbookError) as error:
            declare(CLASHES[symbol])
        assert f"would both be printed as {symbol}:" in str(error.value)


def test_a_symbol_may_be_overloaded_on_the_sort_of_its_argument():
    of_number, of_vector = pb.define("N(#1)", x * x, x), pb.define("N(#1)", v @ v, v)
    claim = pb.Workbook("overloaded").claim("a", of_number(x) + of_vector(v) >= 0).claim
    shown = [entry["text"] for entry in definitions(claim.statement)]
    assert shown == ["N(x) = x*x", "N(v) = dot(v, v)"]


def test_a_definition_is_listed_again_when_a_line_uses_it_at_other_values():
    shown = [entry["text"] for entry in definitions(twice.term, twice.subs(x, y).term, twice.term)]
    assert shown == ["T = 2*x", "T = 2*y"]


def test_a_line_about_a_typical_point_says_so():
    D = pb.symbols("D", pb.Laws(pb.Reals))

    @pb.Workbook("typical").claim("a", pb.almost_surely(x > 0, (x, D)), [pb.almost_surely(x >= 1, (x, D))])
    def item(proof):
        with proof.almost_surely(x, D):
            proof.have(x > 0, "as it is at least 1")

    (step,) = check_item(item, Settings()).record["steps"]
    assert (step["text"], step["comment"]) == ("x > 0", "as it is at least 1")
    assert [draw["text"] for draw in step["draws"]] == ["for almost all x ~ D"]
