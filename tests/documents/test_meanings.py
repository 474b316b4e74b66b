"""What the field's words and signs say. Each is paired with a false twin that must not be accepted."""

import pytest

VECTORS = r"Let $x, y, z \in \mathbb{R}^d$ and $f : \mathbb{R}^d \to \mathbb{R}$. "
MEASURE = r"Let $\mu$ be a probability measure. "


@pytest.mark.parametrize(
    ("context", "true", "false", "condition"),
    [
        (
            VECTORS + r"Suppose that $f$ is $L$-smooth.",
            r"f(z) - f(x) \le \nabla f(x)^\top (z - x) + \frac{L}{2} \|x - z\|^2",
            r"f(z) - f(x) \le \nabla f(x)^\top (z - x) + \frac{L}{4} \|x - z\|^2",
            "f is smooth",
        ),
        (
            VECTORS + r"Suppose that $\nabla f$ is $L$-Lipschitz.",
            r"\|\nabla f(x) - \nabla f(z)\| \le L \|x - z\|",
            r"|f(x) - f(z)| \le L \|x - z\|",
            "usual meaning",
        ),
        (
            VECTORS + r"Let $p$ be a minimizer of $f$.",
            r"2 f(p) \le f(x) + f(y)",
            r"2 f(p) \ge f(x) + f(y)",
            "is an optimum",
        ),
        (
            VECTORS + r"Let $p = \arg\min_u f(u)$.",
            r"2 f(p) \le f(x) + f(y)",
            r"2 f(x) \le f(p) + f(y)",
            "the argmin is attained",
        ),
        (
            VECTORS + r"Let $g \in \partial f(x)$.",
            r"f(x) - f(z) \le g^\top (x - z)",
            r"f(x) - f(z) \ge g^\top (x - z)",
            "subdifferential",
        ),
        (
            VECTORS,
            r"\|\Pi_C(x) - y\|^2 \le \|x - y\|^2",
            r"\|\Pi_C(x) - y\|^2 \ge \|x - y\|^2",
            "projection onto a convex set",
        ),
        (
            VECTORS,
            r"\|x - z\|_A \le \|x - y\|_A + \|y - z\|_A",
            r"\|x - z\|_A \le \|x - y\|_A - \|y - z\|_A",
            "is a norm",
        ),
        (
            VECTORS,
            r"\langle x, y - z \rangle \le \|x\| \|y - z\|_*",
            r"2 \langle x, y - z \rangle \le \|x\| \|y - z\|_*",
            "dual norm",
        ),
        (MEASURE, r"\mu(A) + \mu(B) \le 2", r"\mu(A) + \mu(B) \le 1", "has mass 1"),
    ],
)
def test_a_usual_meaning_is_a_listed_condition(last, context, true, false, condition):
    entry = last(rf"{context} Then \[ {true} \]")
    assert entry["verdict"] == "conditional"
    assert any(condition in text for text in entry["conditions"])
    assert last(rf"{context} Then \[ {false} \]")["verdict"] not in ("proved", "conditional")


@pytest.mark.parametrize("words", ["a local minimizer of", "the minimum of", "not a minimizer of"])
def test_other_words_give_no_optimum(last, words):
    entry = last(VECTORS + rf"Let $p$ be {words} $f$. Then \[ 2 f(p) \le f(x) + f(y) \]")
    assert entry["verdict"] not in ("proved", "conditional")


@pytest.mark.parametrize(
    ("context", "true", "false"),
    [
        (r"Let $h : X \to [0, 1]$.", r"h(u) + h(v) \le 2", r"h(u) + h(v) \le 1"),
        (r"Let $h : t \mapsto t^2 + 1$.", r"h(a) + h(b) \ge 2", r"h(a) + h(b) \ge 3"),
        (
            r"Let $x, b \in \mathbb{R}^d$.",
            r"\nabla_x \|x - b\|^2 = 2 (x - b)",
            r"\nabla_x \|x - b\|^2 = 2 (b - x)",
        ),
        (
            r"Let $\mu$ be a measure.",
            r"\mu\{g > 2\} \le \mu\{g > 1\}",
            r"\mu\{g > 1\} \le \mu\{g > 2\}",
        ),
        ("", r"\sum (a_i + b_i) = \sum a_i + \sum b_i", r"\sum a_i b_i = \sum a_i \sum b_i"),
        (
            "",
            r"\max(a_1, \dots, a_n) = \max_{1 \le i \le n} a_i",
            r"\max(a_1, \dots, a_n) = \min_{1 \le i \le n} a_i",
        ),
    ],
)
def test_notation_is_read(last, context, true, false):
    assert last(rf"{context} Then \[ {true} \]")["verdict"] in ("proved", "conditional")
    assert last(rf"{context} Then \[ {false} \]")["verdict"] not in ("proved", "conditional")


def test_what_is_said_of_the_members_of_a_set_is_not_proved_of_other_points(last):
    entry = last(r"Assume $h(u) \le 1$ for all $u \in A$. Then for $v$ real \[ 2 h(v) \le 2 \]")
    assert entry["verdict"] == "conditional"
    assert any("A" in text for text in entry["conditions"])
    entry = last(r"Assume that $\|g\| \le G$ for all $g \in S$. Let $x$ be a vector. \[ \|x\|^2 \le G^2 \]")
    assert entry["verdict"] not in ("proved", "conditional")


def test_a_letter_may_change_its_shape_between_sections(last):
    entry = last(
        r"\section{One} Let $A$ be a matrix and $b$ a vector. "
        r"\section{Two} \[ z = (b + 1)^2 = b^2 + 2b + 1 \]"
    )
    assert entry["verdict"] in ("proved", "conditional")


def test_a_macro_may_make_a_macro_and_compare_numerals(last):
    text = r"""
        \newcommand{\make}[1]{\newcommand{#1}[1]{(##1)^2}} \make{\sq}
        \newcommand{\pick}[1]{\ifnum#1=1 2ab\else ab\fi}
        \[ \sq{a + b} = a^2 + \pick{%d} + b^2 \]"""
    assert last(text % 1)["verdict"] == "proved"
    assert last(text % 2)["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("citation", "is_used"),
    [(r"\ref{far}", True), (r"\hyperref[far]{the lemma}", True), (r"\ref*{far}", True), ("this", False)],
)
def test_a_later_lemma_serves_only_a_proof_that_cites_it(last, citation, is_used):
    entry = last(
        r"\begin{theorem} \label{main} \[ \psi(c) \le 2c \] \end{theorem}"
        r"\begin{lemma} \label{far} For all $t$, \[ \phi(t) \le t \] \end{lemma}"
        rf"\begin{{proof}}[Proof of \ref{{main}}] By {citation}, \[ 3 \phi(c) \le 3c \] \end{{proof}}"
    )
    assert (entry["verdict"] == "conditional") == is_used


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\Pr[A] + \Pr[\overline{A}] = 1", r"\Pr[A] + \Pr[\overline{B}] = 1"),
        (r"2 Regret_n(u) - Regret_n(u) = Regret_n(u)", r"Regret_n(u) = e^2 R g r t_n(u)"),
        (
            r"\max_{1 \le i \le n} a_i + b_i \ge \max_{1 \le j \le n} (a_j + b_j)",
            r"\max_{1 \le i \le n} a_i - a_i = 0",
        ),
    ],
)
def test_an_abuse_of_notation_is_read_as_it_is_meant(last, true, false):
    assert last(rf"\[ z = {true} \]")["verdict"] in ("proved", "conditional")
    assert last(rf"\[ z = {false} \]")["verdict"] not in ("proved", "conditional")


def test_an_epsilon_with_only_an_upper_bound_is_positive(last):
    text = r"For $%s < 1/2$, \[ z = 1 + %s \le (1 + 4 %s)(1 - %s) \]"
    assert last(text % ((r"\epsilon",) * 4))["conditions"][0].endswith("> 0")
    assert last(text % (("x",) * 4))["verdict"] == "refuted"
    assert last((text % ((r"\epsilon",) * 4)).replace("1/2", "3/4"))["verdict"] == "refuted"


def test_a_case_that_is_set_aside_is_no_claim(check):
    entries = check(r"We assume $a b = 1$. The case for which $a b = 0$ is handled separately.")
    assert {entry["verdict"] for entry in entries} == {"hypothesis"}
    assert check(r"We assume $a b = 1$. Also $a b = 0$ happens.")[-1]["verdict"] == "needs-context"


def test_an_accent_over_a_braced_symbol_makes_a_symbol(last):
    assert last(r"\[ z = 2 \hat{{a}} - \hat a = \hat{a} \]")["verdict"] == "proved"


@pytest.mark.parametrize(
    ("step", "reading"),
    [
        (r"\exp(a + b)^2 = \exp(2a + 2b)", "outside the exponential"),
        (r"|B^\top B| = |B|^2", "determinant"),
    ],
)
def test_a_second_reading_is_named(last, step, reading):
    assert any(reading in text for text in last(rf"\[ z = {step} \]")["conditions"])
