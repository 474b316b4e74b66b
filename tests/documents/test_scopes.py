"""Structure and grammar give each step its hypotheses."""

import pytest


def verdicts(entries):
    return [entry["verdict"] for entry in entries if entry["verdict"] not in ("hypothesis", "definition")]


BOUND = r"\[ t^2 \le t \]"


@pytest.mark.parametrize(
    "text",
    [
        rf"Let $0 \le t \le 1$. Then {BOUND}",
        rf"{BOUND} where $t \in [0, 1]$.",
        rf"If $t \ge 0$ and $t \le 1$, then {BOUND}",
        r"\[ (\forall t \in [0, 1]) \; t^2 \le t \]",
        r"For $0 \le t \le 1$ we have $t^2 \le t$.",
        rf"\section{{A}} Throughout, $0 \le t \le 1$. \section{{B}} {BOUND}",
        rf"\begin{{lemma}} Let $0 \le t \le 1$. \end{{lemma}} \begin{{proof}} {BOUND} \end{{proof}}",
        r"Let $k$ be a positive integer. Then \[ k + 1 \le 2k \]",
        r"Let $g$ be convex, and $a, b \in \mathbb{R}$. Then \[ 2 g(a/2 + b/2) \le g(a) + g(b) \]",
        r"With $h = 1/m$ and $m > 0$, \[ 2 h m = 2 \]",
        r"We have $|t| = t$ if $t > 0$, and $|t| = -t$ if $t < 0$.",
    ],
)
def test_a_hypothesis_reaches_its_claim(check, text):
    assert set(verdicts(check(text))) == {"proved"}


def test_a_hypothesis_holds_in_its_own_proof_and_nowhere_else(check):
    text = rf"""\begin{{lemma}}\label{{a}} Let $0 \le t \le 1$. \end{{lemma}}
        \begin{{lemma}} Let $t \ge 0$. \end{{lemma}} \begin{{proof}} {BOUND} \end{{proof}}
        \begin{{proof}}[Proof of Lemma~\ref{{a}}] {BOUND} \end{{proof}}"""
    assert verdicts(check(text)) == ["refuted", "proved"]


def test_a_conclusion_is_no_premise_of_its_proof(check):
    text = "**Theorem 1.** We have\n\n$$ g(a) \\le 1 $$\n\n"
    text += "*Proof.* Clearly\n\n$$ g(a) \\le 1 $$ ∎\n\nSo\n\n$$ g(a) \\le 2 $$"
    statement, line, later = check(text, "notes.md")
    assert statement["verdict"] == line["verdict"] == "needs-context"
    assert later["conditions"][0] == "Theorem 1, line 3 is right, and applies here"


def test_a_line_of_another_proof_is_not_available(check):
    first = r"\begin{proof} So \[ g(a) + b \le 1 \] \end{proof}"
    assert (
        verdicts(check(rf"{first} \begin{{proof}} So \[ g(a) + b \le 2 \] \end{{proof}}"))[1] != "conditional"
    )
    assert verdicts(check(r"So \[ g(a) + b \le 1 \] and \[ g(a) + b \le 2 \]"))[1] == "conditional"


def test_an_assumption_about_all_points_is_used_at_the_points_of_a_step(last):
    text = r"""Suppose that, for all $x, y \in \mathbb{R}$, \[ |g(x) - g(y)| \le |x - y|. \]
        Let $a \in \mathbb{R}$. Then \[ g(a + 1) \le g(a) + 1. \]"""
    assert last(text)["verdict"] == "proved"


def test_a_witness_meets_each_relation_on_its_symbols(last):
    entry = last(r"Let $b < 1$, $a + b = 4$ and $a > 3$. Then \[ ab \le -5 \]")
    assert entry["verdict"] == "refuted"
    assert {"a + b = 4", "a > 3"} <= {given["text"] for given in entry["given"]}


@pytest.mark.parametrize(
    ("name", "text", "places"),
    [
        (
            "a.tex",
            r"""\newtheorem{thm}{Theorem}[section] \newtheorem{lem}[thm]{Lemma} \section{A} \section{B}
            \begin{thm} $1 < 2$ \end{thm} \begin{proof} $2 < 3$ \end{proof} \begin{lem}[Tight] \end{lem}""",
            [("Theorem 2.1", 2), ("Lemma 2.2", 0)],
        ),
        ("a.md", "**Lemma 4.** $1 < 2$\n\n**Proof.** $2 < 3$", [("Lemma 4", 2)]),
        ("a.md", "```{prf:theorem} T\n$1 < 2$\n```\n\n```{prf:proof}\n$2 < 3$\n```", [("Theorem 1", 2)]),
        ("a.qmd", "::: {#lem-a}\n$1 < 2$\n:::\n\n::: {.proof}\n$2 < 3$\n:::", [("Lemma 1", 2)]),
    ],
)
def test_a_theorem_and_its_proof_are_one_item_under_the_authors_number(read, name, text, places):
    parts = read(text, name).parts
    assert [(part.at, len(part.steps)) for part in parts] == places
    assert [step.role for step in parts[0].steps] == ["statement", "claim"]


@pytest.mark.parametrize(
    ("decimal", "verdict"),
    [("0.67", "conditional"), ("0.66", "conditional"), ("0.68", "refuted"), ("0.65", "refuted")],
)
def test_a_decimal_is_accepted_only_if_it_is_rounded_or_cut(last, decimal, verdict):
    assert last(rf"\[ \frac{{2}}{{3}} = {decimal} \]")["verdict"] == verdict


@pytest.mark.parametrize(
    ("claim", "givens", "declare", "verdict"),
    [
        (r"\|cu\| = c \|u\|", [], ["vector u"], "refuted"),
        (r"\mathbb{E}[X]^2 \le \mathbb{E}[X^2]", [], ["random X"], "proved"),
        (r"\sum_{i=1}^n x_i \le n b", [r"x_i \le b", r"n \ge 1"], ["integer n"], "proved"),
        (r"f(a) \le f(b)", [r"a \le b"], ["convex f"], "refuted"),
    ],
)
def test_a_declared_step_has_the_verdict_of_check(last, cli, claim, givens, declare, verdict):
    comments = [f"% proofbook: {line}\n" for line in (*declare, *[f"given {given}" for given in givens])]
    options = [f"--given={given}" for given in givens] + [f"--declare={line}" for line in declare]
    assert last("".join(comments) + rf"\[ {claim} \]")["verdict"] == verdict
    assert f'"verdict": "{verdict}"' in cli("check", "--latex", "--json", claim, *options).out


DESCENT = r"\[ g(v) \le g(u) + \nabla g(u)^\top (v - u) + \frac{b}{2} \|u - v\|^2 \]"


@pytest.mark.parametrize(
    ("words", "step", "is_accepted"),
    [
        ("Let $g$ be $b$-smooth.", DESCENT, True),
        ("Take a $b$-smooth function $g$.", DESCENT, True),
        ("Let $g$ be $b$-strongly convex.", DESCENT.replace(r"\le", r"\ge"), True),
        ("Let $g$ be $b$-Lipschitz.", r"\[ g(u) - g(v) \le b \|u - v\| \]", True),
        ("Let $g$ be $c$-smooth.", DESCENT, False),
        ("Let $h$ be $b$-smooth.", DESCENT, False),
        ("Suppose that $g$ is not $b$-smooth.", DESCENT, False),
        ("Let $g$ have a $b$-Lipschitz gradient.", r"\[ g(u) - g(v) \le b \|u - v\| \]", False),
    ],
)
def test_smoothness_and_its_like_have_their_usual_meaning(last, words, step, is_accepted):
    entry = last(f"{words} {step}")
    assert (entry["verdict"] == "conditional") == is_accepted
    assert not is_accepted or "has its usual meaning" in entry["conditions"][0]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ z = g(a) + b \le g(a) + 2c \] since $b \le 2c$.",
        r"\[ z = g(a) + b \le g(a) + 2c \tag{as $b \le 2c$} \]",
    ],
)
def test_a_reason_is_a_premise_of_the_step_before_it(check, text):
    assert verdicts(check(text)) == ["conditional", "needs-context"]


def test_the_limits_of_a_sum_in_words_are_no_values(last):
    assert last(r"We add from $s = 1$ to $s = t$. \[ z = s + t = 2t \]")["verdict"] == "needs-context"


def test_an_inline_claim_does_not_enter_a_chain_that_is_resumed(last):
    text = r"\[ g(a) \le h(a) \] and $u < 3$, so \[ \le k(a) \] Hence \[ z = u + 1 \le k(a) + 1 \]"
    assert last(text)["verdict"] == "needs-context"


def test_an_update_rule_outlasts_a_new_step_size(last):
    text = r"Let $h = 1$. We run \[ x_{k+1} = x_k - h g_k \] Now let $h = 2$. \[ z = x_{k+1} + 2 g_k = x_k \]"
    assert last(text)["conditions"][0] == "what line 1 says still holds"


def theorem(statement, step):
    return f"**Theorem 1.** Let $a, b$ be real. {statement}\n\n**Proof.** We have\n$$ {step} $$"


def test_one_case_of_a_theorem_is_no_hypothesis_of_its_whole_proof(last):
    statement = r"Then $g(a) = a$ in the plain case, i.e. if $b = c$, and $g(a) = ab$ if $b \neq c$."
    entry = last(theorem(statement, r"z = 2a + b - c = 2a"), "paper.md")
    assert entry["verdict"] not in ("proved", "conditional")


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        (r"If $a \ge 1$, then $g(a) \ge a$.", "proved"),
        (r"Suppose that $a \ge 1$. Then $g(a) \ge a$. Also $g(b) \ge 0$.", "proved"),
        (r"Then $g(a) \ge 0$. If moreover $a \ge 1$, then $g(a) \ge a$.", "conditional"),
        (r"For $a \ge 1$ we have $g(a) \ge a$. Also $g(b) \ge 0$.", "conditional"),
        (r"Then $g(b) \ge 0$. Suppose in addition that $a \ge 1$. Then $g(a) \ge a$.", "conditional"),
    ],
)
def test_a_hypothesis_of_one_conclusion_among_several_is_a_listed_condition(last, statement, verdict):
    assert last(theorem(statement, r"a^3 \ge a"), "paper.md")["verdict"] == verdict


@pytest.mark.parametrize("kind", ["lemma", "quote"])
def test_a_claim_keeps_its_case_when_it_is_used(last, kind):
    cases = r"We have $g(a) = a$ if $a \ge 0$, and $h(a) = 2a$ if $a < 0$."
    text = rf"\begin{{{kind}}} {cases} \end{{{kind}}} Let $a < 0$. Then \[ z = 3 g(a) + 1 = 3a + 1 \]"
    assert last(text)["verdict"] not in ("proved", "conditional")
