"""However a false display is wrapped, the report has it: refuted, or else unread."""

import json

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

WITHIN = [
    *[
        rf"\{name}{{#}}"
        for name in ("boxed", "mathbf", "hat", "underbrace", "mathrm", "sqrt", "unknown", "smash")
    ],
    *[
        rf"\begin{{{name}}} # \end{{{name}}}"
        for name in ("aligned", "split", "cases", "pmatrix", "mine", "gathered")
    ],
    *[
        "{#}",
        r"\left( # \right)",
        r"\left\{ # \right.",
        r"\textcolor{red}{#}",
        r"{\color{blue} #}",
        r"\alert<2>{#}",
    ],
    *[
        r"\colorbox{red}{$#$}",
        r"\resizebox{1cm}{!}{$#$}",
        r"\text{$#$}",
        r"\displaystyle #",
        r"# \tag{3}",
        r"2 [#]",
    ],
    *[
        r"\begin{array}{l} # \end{array}",
        r"# \quad \text{always}",
        r"\overset{!}{#}",
        r"\frac{#}{2}",
        r"f(#)",
    ],
    *[
        r"\text{#}",
        r"\operatorname{#}",
        r"\intertext{so $#$}",
        r"x \footnote{$#$}",
        r"x \tag{$#$}",
        r"\underbrace{x}_{#}",
    ],
]
DISPLAYS = [
    r"\[ # \]",
    "$$ # $$",
    *[rf"\begin{{{n}}} # \end{{{n}}}" for n in ("equation", "align*", "multline")],
]
AROUND = [
    *[
        rf"\begin{{{name}}} # \end{{{name}}}"
        for name in ("proof", "lemma", "center", "frame", "mine", "quote")
    ],
    *[rf"\{name}{{#}}" for name in ("emph", "footnote", "unknown", "only<1>", "textcolor{red}", "mbox")],
    *[
        r"\begin{itemize} \item # \end{itemize}",
        r"\iftrue # \fi",
        r"\iffalse a \else # \fi",
        r"\ifx\a\b # \fi",
    ],
    *[r"\iftoggle{long}{#}{}", "{#}", r"\section{Next} #", r"Thus # holds."],
]


def margin(first, rest):
    return lambda text: first + text.replace("\n", "\n" + rest)


CONTAINERS = [
    margin("> ", "> "),
    margin("- ", "  "),
    margin("1. So\n\n   ", "   "),
    margin("!!! note\n\n    ", "    "),
    margin("Code?\n\n    ", "    "),
    lambda text: f"::: {{.proof}}\n{text}\n:::",
    lambda text: f"<details>\n{text}\n</details>",
    lambda text: f"**Lemma 1.** Then\n{text}",
    lambda text: "{0}{{prf:theorem}}\n{1}\n{0}".format("`" * (3 + text.count("`")), text),
]
quick = settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def wrapped(text, patterns):
    for pattern in patterns:
        text = pattern.replace("#", text)
    return text


def is_reported(document):
    """As the false claim that it is, or as something that is not read."""
    sides = [(s.problem.relation.left.op, s.problem.relation.right.text) for s in document.steps if s.problem]
    is_claimed = ("add", "3") in sides and all(s.role in ("claim", "statement") for s in document.steps)
    return is_claimed or any(step.unread for step in document.steps)


@quick
@given(
    st.lists(st.sampled_from(WITHIN), max_size=3),
    st.sampled_from(DISPLAYS),
    st.lists(st.sampled_from(AROUND), max_size=3),
)
@example(within=[r"\overset{!}{#}"], display=r"\[ # \]", around=[])
@example(within=[r"\text{$#$}", r"\colorbox{red}{$#$}"], display=r"\[ # \]", around=[])
@example(within=[r"# \quad \text{always}", r"\left( # \right)"], display=r"\[ # \]", around=[])
@example(within=[r"\left\{ # \right.", r"\mathrm{#}"], display=r"\[ # \]", around=[])
def test_in_latex(read, within, display, around):
    assert is_reported(read(wrapped("1 + 1 = 3", [*within, display, *around])))


@quick
@given(
    st.lists(st.sampled_from([pattern for pattern in WITHIN if "$" not in pattern]), max_size=2),
    st.sampled_from(["$$ # $$", "$$\n#\n$$", "```math\n#\n```", "\\begin{equation}\n#\n\\end{equation}"]),
    st.lists(st.sampled_from(CONTAINERS), max_size=3),
)
def test_in_markdown(read, within, display, containers):
    text = wrapped("1 + 1 = 3", [*within, display])
    for container in containers:
        text = container(text)
    assert is_reported(read(text, "notes.md"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\begin{mystery} a &= b \end{mystery}"),
        ("a.tex", "\\[ 1 = 2 \n\n \\section{Next}"),
        ("a.tex", r"\[ a \approx b \]"),
        ("a.tex", r"\[ \text{so 1 + 1 = 3.} \]"),
        ("a.tex", r"\[ \mathrm{so 1.5 + 1 = 3} \]"),
        ("a.md", "$$\n1 = 2\n\nand no end"),
    ],
)
def test_what_cannot_be_read_is_listed(read, name, text):
    assert [bool(step.unread) for step in read(text, name).steps] == [True]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.qmd", "```{r}\nx$y = 2 $ 3\n```\n\n::: {#thm-a}\n$$ 1 + 1 = 3 $$ {#eq-a}\n:::\n"),
        ("a.Rmd", "```{r, echo=FALSE}\nx <- 1\n```\n\n$$ 1 + 1 = 3 $$\n"),
        ("a.md", "---\nmath:\n  '\\two': '1 + 1'\n---\n\n$$ \\two = 3 $$\n"),
        ("a.tex", r"\usepackage{physics} \[ \abs{1} + \qty(1) = 3 \]"),
        ("a.tex", r"\newif\iflong \longtrue \iflong \[ 1 + 1 = 3 \] \else \[ 0 = 1 \] \fi"),
    ],
)
def test_each_format_is_read(check, name, text):
    assert [entry["verdict"] for entry in check(text, name)] == ["refuted"]


@pytest.mark.parametrize("formula", [r"\mathrm{\left\{ 1+1=3 \right.}", r"\mathit{1 + 1 = 2.5}"])
def test_a_font_round_a_relation_is_taken_off(check, formula):
    assert [entry["verdict"] for entry in check(rf"\[ {formula} \]")] == ["refuted"]


@pytest.mark.parametrize(
    "formula",
    [
        r"a \phantom{=} + b \le c",
        r"\alert<2>{a} := \left< b, c \right>",
        r"a \overset{b > 0}{\le} c \label{a<c}",
    ],
)
def test_a_sign_that_compares_nothing_is_not_listed(read, formula):
    assert [step.unread for step in read(rf"\[ {formula} \]").steps] == [""]


def test_a_notebook_has_its_markdown_cells_read_at_their_lines(check):
    cells = [
        {"cell_type": "code", "source": ["'$$ 0 = 1 $$'"]},
        {"cell_type": "markdown", "source": ["So\n", "\n", "$$ 1 + 1 = 3 $$"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    (entry,) = check(text, "a.ipynb")
    assert entry["verdict"] == "refuted" and "1 + 1" in text.split("\n")[entry["line"] - 1]
