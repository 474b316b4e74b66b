"""What a student is told of a line: its reason, and the difference of its sides."""

import pytest

import proofbook as pb
from proofbook import E, Eq, P, exp
from proofbook.settings import Settings
from proofbook.toolbox import markov
from proofbook.workbook.checking.results import check_item
from proofbook.workbook.teaching.differences import difference
from proofbook.workbook.teaching.figures import label_of

x, y, c = pb.symbols("x y c")
X = pb.random("X")


def test_each_line_has_the_reason_that_its_proof_uses():
    @pb.Workbook("reasons").lemma("a", P(X**2 >= c) <= 1 / c, given=[Eq(E(X**2), 1), c > 0])
    def item(proof):
        proof.have(Eq((c + 1) ** 2, c**2 + 2 * c + 1))
        proof.have(Eq(E(3 * X**2 + c), 3 + c))
        proof.have(exp(c) > 1 + c)
        proof.have(exp(c) - c > 1)
        proof.have(P(X**2 >= c) <= E(X**2) / c, by=markov(X=X**2))

    expand, linear, _, earlier, applied = (
        step["because"] for step in check_item(item, Settings()).record["steps"]
    )
    assert expand == [{"says": "expand and cancel"}]
    assert linear[0] == {"says": "linearity of expectation"}
    assert 2 in [reason.get("step") for reason in earlier]
    assert applied[0]["lemma"] == "toolbox/markov" and applied[0]["values"]["text"] == "X = X^2"


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        (Eq((x**2 + c**2 * x) / (x + c**2) ** 2, x / (x + c**2)), "0"),
        (x**2 + y**2 >= 2 * x * y, "(x - y)^2"),
        (E(X) ** 2 + 1 >= 2 * E(X), "(E[X] - 1)^2"),
        (exp(x) >= 1 + y, "None"),
        (Eq(E(X + 1), E(X) + 1), "None"),
    ],
)
def test_a_difference_is_zero_or_factored_or_left_out(statement, text):
    assert str(difference(statement.term)) == text


def test_an_axis_is_labelled_with_its_letter():
    assert list(map(label_of, ["varepsilon", "lambda_1", "Delta", "n"])) == ["ε", "λ₁", "Δ", "n"]
