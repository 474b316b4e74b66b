import pytest

from proofbook import E, Eq, Lambda, Pr, Rational, Workbook, integers, random, signs, sqrt, symbols
from proofbook.settings import Settings
from proofbook.workbook.teaching import grading

x, s, C, mu, v = symbols("x s C mu v")
n, X = integers("n"), random("X")
TASKS = {
    "line": {"kind": "false-step", "lines": [x**2 >= 0, x**2 >= x, Eq(x / x, 1)], "answer": 2},
    "hypothesis": {"kind": "hypothesis", "given": [x > 0], "claim": x**2 <= sqrt(x), "answer": x <= 1},
    "integer": {"kind": "hypothesis", "claim": n**2 >= 2 * n, "answer": n >= 2},
    "constant": {"kind": "constant", "claim": x * (1 - x) <= C, "blank": C, "answer": Rational(1, 4)},
    "blunt": {"kind": "constant", "claim": x * (1 - x) <= C, "blank": C, "answer": 1},
    "expand": {"kind": "next-line", "claim": Eq((x + 1) ** 2, C), "blank": C, "answer": x**2 + 2 * x + 1},
    "factor": {"kind": "next-line", "claim": Eq(x**2 + 2 * x + 1, C), "blank": C, "answer": (x + 1) ** 2},
    "tidy": {"kind": "next-line", "claim": Eq(x + 1 + x - 0, C), "blank": C, "answer": 2 * x + 1},
    "moment": {
        "kind": "next-line",
        "given": [Eq(E(X), mu), Eq(E(X**2), v)],
        "claim": Eq(E((X - mu) ** 2), C),
        "blank": C,
        "answer": v - mu**2,
        "example": {Pr: signs, X: Lambda(s, 2 + 3 * s), mu: 2, v: 13},
    },
}


def declare(name, **changes):
    book = Workbook("exercises")
    book.exercise(name, book.lemma("a", x**2 >= 0), prompt="?", **TASKS[name] | changes)
    return book.exercises[0]


def graded(name, text):
    exercise = declare(name)
    return grading.grade(exercise, grading.read_answer(exercise, text), Settings())


@pytest.mark.parametrize(
    ("name", "text", "outcome", "words"),
    [
        ("line", "Line 2", "correct", "false"),
        ("line", "3", "correct", "undefined"),
        ("line", "1", "wrong", "proved"),
        ("hypothesis", "1 - x >= 0", "correct", "proved"),
        ("hypothesis", "log(x) <= 0", "correct", "proved"),
        ("hypothesis", "x < 1/2", "correct", "weaker"),
        ("hypothesis", "x <= 2", "wrong", "false"),
        ("hypothesis", "x < 0", "wrong", "Nothing meets"),
        ("hypothesis", "x^2 <= sqrt(x)", "wrong", "restates"),
        ("hypothesis", "x < 5 and 2*sqrt(x) - 2*x^2 >= 0", "wrong", "restates"),
        ("hypothesis", "x^3 <= x*sqrt(x)", "wrong", "restates"),
        ("hypothesis", "exp(x^2) < exp(sqrt(x))", "wrong", "restates"),
        ("integer", "n > 1", "correct", "proved"),
        ("integer", "n*(n - 2) >= 0", "wrong", "restates"),
        ("constant", "C = 0.5^2", "correct", "equal"),
        ("constant", "0.2499999999", "wrong", "false"),
        ("constant", "0.2500000001", "wrong", "sharper"),
        ("blunt", "1/4", "correct", "at least as sharp"),
        ("expand", "1 + x*(x + 2)", "correct", "equal"),
        ("expand", "(1 + x)^2", "wrong", "repeats"),
        ("expand", "(-x - 1)^2", "wrong", "repeats"),
        ("expand", "(2*x + 2)*(x + 1)/2", "wrong", "repeats"),
        ("expand", "abs(x + 1)^2", "wrong", "repeats"),
        ("expand", "(x + 1)^2*(sin(x)^2 + cos(x)^2)", "wrong", "repeats"),
        ("expand", "(x + 1)^2 + exp(x)*exp(-x) - 1", "wrong", "repeats"),
        ("factor", "(1 + x)*(x + 1)", "correct", "equal"),
        ("factor", "1 + x + x + x*x", "wrong", "repeats"),
        ("tidy", "1 + 2*x", "correct", "equal"),
        ("tidy", "1 + x + x - 0", "wrong", "repeats"),
        ("moment", "E[(mu - X)^2]", "wrong", "repeats"),
        ("moment", "E[X^2] - E[X]^2", "correct", "equal"),
        ("moment", "E[X^2]", "wrong", "false"),
        ("expand", "x^2 + 1", "wrong", "false"),
        ("expand", "(x^3 + 2*x^2 + x)/x", "wrong", "undefined"),
        ("moment", "-mu*mu + v", "correct", "equal"),
        ("moment", "v + mu^2", "wrong", "false"),
    ],
)
def test_grades(name, text, outcome, words):
    grade = graded(name, text)
    assert (grade.outcome, words in grade.message) == (outcome, True), grade.message
    assert words not in ("false", "undefined") or grade.checked["witness"]


@pytest.mark.parametrize(("name", "text"), [("line", "2"), ("hypothesis", "x <= 1"), ("constant", "1/4")])
def test_an_undecided_answer_is_not_marked_wrong(name, text, monkeypatch):
    monkeypatch.setattr(grading, "check_claim", lambda *_: {"verdict": "supported"})
    assert graded(name, text).outcome == "undecided"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("line", "4", "from 1 to 3"),
        ("line", "", "from 1 to 3"),
        ("hypothesis", "x", "expected a relation"),
        ("hypothesis", "y > 0", "cannot use y"),
        ("constant", "x*(1 - x)", "give a number"),
        ("moment", "X - mu", "only inside E"),
        ("expand", "C = x +", "column 8"),
    ],
)
def test_what_is_no_answer_gets_a_message(name, text, message):
    with pytest.raises(ValueError, match=message):
        graded(name, text)


def test_a_workbooks_own_solution_is_graded():
    assert grading.grade_solution(declare("constant", answer=Rational(1, 5)), Settings()).outcome == "wrong"
    assert "no further" in grading.grade_solution(declare("integer", claim=n**2 >= n), Settings()).message


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("line", {"answer": 4}, "from 1 to 3"),
        ("line", {"kind": "false-line"}, "did you mean false-step"),
        ("line", {"claim": x > 0}, "takes lines="),
        ("constant", {"blank": s}, "an equation or a bound in s"),
        ("hypothesis", {"answer": s > 0}, "the answer uses s"),
    ],
)
def test_an_exercise_that_makes_no_sense_says_why(name, changes, message):
    with pytest.raises(ValueError, match=message):
        declare(name, **changes)
