"""A statement takes from its own proof only what holds whatever the proof supposes."""

import pytest

from proofbook.documents.checking.outcomes import ACCEPTED

FALSE_STATEMENTS = {
    "a sign in words": ("y \\le 3", r"Let $y$ be negative. Then $$ y \le 0 $$"),
    "a case in words": ("y \\le 3", r"For negative $y$, $$ y \le 1 $$"),
    "a case under another name": ("y \\le 3", r"Let $v = y$. Suppose $v$ is negative. Then $$ v \le 0 $$"),
    "an integer": ("y^2 \\ge y", r"Let $y \in \mathbb{Z}$. Then $$ y^2 - y \ge 0 $$"),
    "an integer under another name": ("y^2 \\ge y", r"Let $v = y$ be an integer. Then $$ v^2 - v \ge 0 $$"),
    "a convex function": (
        "g(0) + g(4) \\ge 2g(2)",
        r"Let $g$ be convex. Then $$ g(2) \le (g(0) + g(4))/2 $$",
    ),
    "a name used twice": ("y = z", r"Let $v = y$. Now let $v = z$. Then $$ v = z $$"),
    "a range and then a value": ("y \\le 3", r"Let $s < 1$. Let $s = y$. Then $$ y \le 3 $$"),
    "definitions in a circle": ("y \\ge 0", r"Let $v = w + y$ and $w = v - 5$. Then $$ y \ge 1 $$"),
    "a root that is only named": ("y \\ge 0", r"Let $v = \sqrt{y}$. Then $$ v \ge 0 $$"),
    "a quotient that is only named": ("y \\ne 0", r"Let $v = 1/y$. Then $$ v^2 \ge 0 $$"),
    "a base case": ("2^n \\le n + 1", r"Let $n = 1$. Then $$ 2^n = 2 \le n + 1 $$"),
}


def statement(check, text):
    return [entry for entry in check(text) if entry.get("role") == "statement"][-1]


def theorem(claim, proof):
    return rf"\begin{{theorem}} We have $$ {claim} $$ \end{{theorem}} \begin{{proof}} {proof} \end{{proof}}"


@pytest.mark.parametrize(("claim", "proof"), FALSE_STATEMENTS.values(), ids=FALSE_STATEMENTS)
def test_what_a_proof_supposes_does_not_prove_its_statement(check, claim, proof):
    assert statement(check, theorem(claim, proof))["verdict"] not in ACCEPTED


def test_a_root_under_a_line_asks_for_its_domain(check):
    entry = statement(check, theorem(r"y^3 \ge 0", r"Let $v = \sqrt{y}$. Then $$ y^3 \ge 0 $$"))
    assert entry["verdict"] == "conditional" and entry["conditions"][0].startswith("y >")


def test_a_proof_may_not_redefine_what_its_statement_depends_on(check):
    text = "Let $c = 2v$. " + theorem(r"c \ge 0", r"Let $v = y^2$. Then $$ v \ge 0 $$")
    assert statement(check, text)["verdict"] not in ACCEPTED


def test_a_proof_may_choose_a_symbol_of_its_own(check):
    lemma = r"\begin{lemma}\label{l} For all $s > 0$, $$ A \le s + B/s $$ \end{lemma}"
    proof = r"Apply Lemma \ref{l} with $s = 2$ to get $$ A \le 2 + B/2 \le 4 + B/2 $$"
    assert statement(check, lemma + theorem(r"A - 4 \le B/2", proof))["verdict"] in ACCEPTED


@pytest.mark.parametrize(
    ("supposed", "line", "later"),
    [
        ("$y$ is negative", r"y \le 1", r"y \le 3"),
        ("$m$ is an integer", r"m^2 \ge m", r"m^2 + 2 \ge m + 2"),
        ("$g$ is convex", r"2g(2) \le g(0) + g(4)", r"2g(2) - g(0) \le g(4)"),
    ],
)
def test_a_line_is_proved_only_while_what_it_rests_on_is_supposed(last, supposed, line, later):
    assert last(rf"Suppose that {supposed}. Then ${line}$. Hence \[ {later} \]")["verdict"] == "proved"
    assert last(rf"If {supposed}, then ${line}$. In general, \[ {later} \]")["verdict"] != "proved"
