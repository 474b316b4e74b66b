"""However a step is broken into rows and formulas, it has the verdict that it has on one line."""

import pytest

BEFORE = r"Let \[ w = a - b. \] Then "


@pytest.mark.parametrize(
    "layout",
    [
        r"\begin{eqnarray} && LEFT \\ &=& FIRST \\ && + b^2 \end{eqnarray}",
        r"\begin{eqnarray} LEFT &=& FIRST \\* && +\: b^2 \end{eqnarray}",
        r"\begin{align} & LEFT \\ \intertext{and so} &= FIRST + b^2 \end{align}",
        r"\begin{align} LEFT &= FIRST \displaybreak[1] \\ & + b^2 \end{align}",
        r"\begin{align} LEFT &= FIRST \\[\jot] & + b^2 \end{align}",
        r"\begin{align} LEFT &= FIRST \\ \noalign{\smallskip} & + b^2 \end{align}",
        r"\begin{align} LEFT &= FIRST, \\ & + b^2 \end{align}",
        r"\begin{align} LEFT &= FIRST \end{align} \begin{align} &\quad + b^2 \end{align}",
        r"\begin{IEEEeqnarray}{rCl} \IEEEeqnarraymulticol{3}{l}{LEFT} \\ &=& FIRST + b^2 \end{IEEEeqnarray}",
        r"\[ LEFT = FIRST \] \[ + b^2 \]",
        r"\[ LEFT = FIRST \] \begin{equation} \label{rest} + b^2 \end{equation}",
        r"\begin{equation} LEFT = FIRST + \label{start} \end{equation} \[ b^2 \]",
        r"\[ LEFT = FIRST \] \[ \hspace{2cm} \textstyle + b^2 \]",
        r"\[ LEFT = FIRST \] \[ \phantom{LEFT} + b^2 \]",
        r"$$ LEFT = FIRST + $$ $$ + b^2 $$",
        r"\[ LEFT = \] \[ FIRST + b^2 \]",
        r"\[ LEFT \] \[ - b^2 = FIRST \]",
        r"$z = LEFT = FIRST$ $+ b^2$.",
    ],
)
def test_a_broken_step_is_read_whole(last, layout):
    text = BEFORE + layout.replace("LEFT", "(a + b)^2")
    assert last(text.replace("FIRST", "a^2 + 2ab"))["verdict"] == "proved"
    assert last(text.replace("FIRST", "a^2 + 3ab"))["verdict"] == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ 2(a + b) = 2a + 2b \quad \forall a \in \mathbb{R}_+ \] \[ 3(a + b) = 3a + 3b \]",
        r"\[ 2(a + b) = 2a + 2b \] \[ -3(a + b) = -3a - 3b \]",
        r"\[ 2(a + b) = 2a + 2b \] \[ \begin{pmatrix} -1 & 0 \end{pmatrix} \] \[ 3(a + b) = 3a + 3b \]",
    ],
)
def test_whole_formulas_stay_apart(check, text):
    verdicts = [entry["verdict"] for entry in check(text) if entry["verdict"] != "hypothesis"]
    assert verdicts == ["proved", "proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{align} (a + b)^2 &= a^2 + 2ab \\ \intertext{(the cross term)} & + b^2 \end{align}",
        r"\[ (a + b)^2 + (a - b)^2 = 2(a^2 + b^2). \] The first term is \[ = a^2 + 2ab + b^2. \]",
    ],
)
def test_a_part_is_not_refuted_for_the_whole(check, text):
    assert "refuted" not in [entry["verdict"] for entry in check(text)]


@pytest.mark.parametrize(
    ("interval", "is_open"), [("]0, 1[", True), (r"\left]0, 1\right]", True), ("[0, 1[", False)]
)
def test_a_bracket_that_faces_outward_leaves_its_end_out(last, interval, is_open):
    step = last(rf"For all $t \in {interval}$, \[ t^2 + t > 0. \]")
    assert step["verdict"] == ("proved" if is_open else "refuted")


def test_a_bar_may_part_an_inner_product(last):
    assert (
        last(r"\[ \langle u + v | w \rangle = \langle u, w \rangle + \langle v \mid w \rangle \]")["verdict"]
        == "proved"
    )


def test_an_argmin_may_be_typed_in_letters(check):
    assert check(r"\[ w = \underset{u \in C}{Arg\min} \, g(u) \]")[0]["verdict"] == "definition"
