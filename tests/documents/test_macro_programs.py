"""Macros that test their arguments or make other macros. Each text has `%s` where a factor 2 belongs."""

import pytest

from proofbook.documents.source.tokens import DocumentError

SQUARE = r"\[ z = (a + b)^2 = a^2 + %s ab + b^2 \]"
LETTERS = (
    r"Let $\cA, \cB \in \mathbb{R}$. \[ z = (\cA + \cB)^2 = \mathcal{A}^2 + %s \cA \cB + \mathcal{B}^2 \]"
)


def power(call):
    return rf"\[ z = {call} = a^2 + %s ab + b^2 \]"


@pytest.mark.parametrize(
    ("preamble", "text"),
    [
        (
            r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}"
            r"\def\one#1{\expandafter\def\csname c#1\endcsname{\ensuremath{\mathcal{#1}}}}"
            r"\each A\alpha B\each ",
            LETTERS,
        ),
        (
            r"\makeatletter\@tfor\next:=ABC\do{\def\make@it#1{\expandafter\def\csname c#1\endcsname"
            r"{{\mathcal{#1}}}}\expandafter\make@it\next}\makeatother",
            LETTERS,
        ),
        (r"\foreach \x in {A,...,D}{\expandafter\xdef\csname c\x\endcsname{\noexpand\mathcal{\x}}}", LETTERS),
        (r"\newcommand{\one}[1]{\csdef{c#1}{\mathcal{#1}}}\forcsvlist{\one}{A,B}", LETTERS),
        (r"\NewDocumentCommand{\p}{m o}{(#1)\IfValueT{#2}{^{#2}}}", power(r"\p{\p{a + b}}[2]")),
        (r"\NewDocumentCommand{\p}{s m}{\IfBooleanTF{#1}{(#2)^2}{(#2)}}", power(r"\p*{\p{a + b}}")),
        (r"\NewDocumentCommand{\p}{D<>{2} m}{(#2)^{#1}}", power(r"\p{\p<1>{a + b}}")),
        (r"\newcommand{\p}[2][]{(#2)\ifthenelse{\equal{#1}{}}{}{^{#1}}}", power(r"\p[2]{\p{a + b}}")),
        (r"\newcommand{\p}[2][]{(#2)\ifstrempty{#1}{}{^{#1}}}", power(r"\p[2]{\p{a + b}}")),
        (r"\newcommand{\p}[2][]{(#2)\ifx\relax#1\relax\else^{#1}\fi}", power(r"\p[2]{\p{a + b}}")),
        (
            r"\newcommand{\p}[2][]{(#2)\if\relax\detokenize{#1}\relax\else^{#1}\fi}",
            power(r"\p[2]{\p{a + b}}"),
        ),
        (r"\def\p{\@ifstar{\p@two}{\p@one}}\def\p@two#1{(#1)^2}\def\p@one#1{(#1)}", power(r"\p*{\p{a + b}}")),
        (r"\DeclarePairedDelimiterXPP{\p}[1]{}{(}{)}{^2}{#1}", power(r"\p{a + b}")),
        (
            r"\let\oldleft\left \renewcommand{\left}{\mathopen{}\mathclose\bgroup\oldleft}",
            power(r"\left(a + b\right)^2"),
        ),
        (
            r"\newcommand\up[2]{\raisebox{1pt}{$#1#2$}} \newcommand\two{^{\mathpalette\up{2}}}",
            power(r"(a + b)\two"),
        ),
    ],
)
def test_it_is_followed(last, preamble, text):
    assert last(preamble + text % 2)["verdict"] == "proved"
    assert last(preamble + text % 3)["verdict"] == "refuted"


def test_a_test_that_cannot_be_decided_leaves_the_formula_unread(last):
    entry = last(r"\newcommand{\p}[1]{\ifx\other\undefined (#1)^2 \else (#1) \fi}" + power(r"\p{a + b}") % 2)
    assert entry["verdict"] == "unread"


def test_a_loop_that_makes_no_macro_is_left_as_text(check):
    entries = check(r"\foreach \x in {1,2,3}{" + SQUARE % 3 + "}")
    assert [entry["verdict"] for entry in entries].count("refuted") == 1


def test_loops_within_loops_have_a_limit(read):
    loops = "".join(rf"\foreach \{name} in {{A,...,z}}{{" for name in "uvwxy")
    with pytest.raises(DocumentError, match="never stops expanding"):
        read(loops + r"\csname a\endcsname" + "}" * 5)


@pytest.mark.parametrize("broken", [r"$\csname a$", r"\def\csname a{}", r"$\ifx a b$", r"\@tfor\x:=AB"])
def test_a_program_that_is_left_open_swallows_nothing(last, broken):
    assert last(broken + SQUARE % 3)["verdict"] == "refuted"


def test_both_branches_of_a_test_in_the_text_are_read(check):
    entries = check(r"\ifx\draft\relax" + SQUARE % 3 + r"\else" + SQUARE % 4 + r"\fi")
    assert [entry["verdict"] for entry in entries].count("refuted") == 2


def test_a_package_changes_only_the_looks_of_a_line_break(last, tmp_path):
    (tmp_path / "style.sty").write_text(r"\def\\{\string\break} \renewcommand{\sqrt}[1]{\hook{#1}}")
    text = r"\usepackage{style} \begin{align} z &= \sqrt{4} a \\ &= 2a \end{align}"
    assert last(text)["verdict"] == "proved"


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\int_0^1 dt \, 2t = 1", r"\int_0^1 dt \, 2t = 2"),
        (r"2 \sqrt\frac{1}{4} = 1", r"2 \sqrt\frac{1}{4} = 2"),
        (r"\int_{t=0}^1 2t \, dt = 1", r"\int_{t=0}^1 2t \, dt = 2"),
        (r"\Pr(B) + \Pr(\neg B) = 1", r"\mathbb{E}[X \mid \neg B] = \mathbb{E}[X \mid B]"),
        (r"\mathbb{E}'[2X] = 2 \mathbb{E}'[X]", r"2 \mathbb{E}'[X] = \mathbb{E}[2X]"),
        (r"\hat{\mathbb{E}}[2X] = 2 \hat{\mathbb{E}}[X]", r"2 \hat{\mathbb{E}}[X] = \mathbb{E}[2X]"),
        (r"2 \left({a + b}\right) = 2a + 2b", r"2 \left({a + b}\right) = 2a + b"),
        (r"x^{(k)\top} y = y^\top x^{(k)}", r"x^{(k)\top} y = y^\top x"),
        (r"\llbracket a = b \rrbracket \le 1", r"\llbracket a = b \rrbracket \le 0"),
        (r"\min_{i=1,2,\dots k} a_i \le a_1", r"\min_{i=1,2,\dots k} a_i \ge a_1"),
        (r"\max_{i \in [n]} -a_i \ge -a_1", r"\max_{i \in [n]} -a_i \ge a_1"),
        (r"\min_{A x = b} 2 f(x) = 2 \min_{A x = b} f(x)", r"\min_{A x = b} f(x) = \min_{A x = c} f(x)"),
        (r"2 \#L - \#L = \#L", r"2 \#L - \#L = \#S"),
        (r"2 \nabla \cdot (u v) = \nabla \cdot (u v) 2", r"\nabla \cdot (u v) = u \nabla \cdot v"),
        (r"a + a = 2a (\text{by adding})", r"a + a = 3a (\text{by adding})"),
        (r"t^2 \big|^2_1 = 3", r"t^2 \big|^2_1 = 5"),
        (r"2 (w^-(p) + 1) = 2 w^-(p) + 2", r"2 (w^-(p) + 1) = 2 w^+(p) + 2"),
        (r"\sum_{ij} 2 a_{ij} = 2 \sum_{ij} a_{ij}", r"\sum_{ij} 2 a_{ij} = \sum_{ij} a_{ij}"),
        (r"\sum_1^n (a_i + 1) = n + \sum_1^n a_i", r"\sum_0^n (a_i + 1) = n + \sum_0^n a_i"),
    ],
)
def test_shorthand_is_read(last, true, false):
    assert last(rf"\[ z = {true} \]")["verdict"] in ("proved", "conditional")
    assert last(rf"\[ z = {false} \]")["verdict"] not in ("proved", "conditional")
