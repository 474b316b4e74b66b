import pytest

from proofbook.documents.files import Sources, read_documents
from proofbook.documents.source.tokens import DocumentError

CLEAN = "Déjà vu.\n\\begin{align}\n \\alpha - 1 &\\le \\alpha \\\\\n &= \\alpha + 0\n\\end{align}\n"


def sketch(document):
    return [(step.line, step.problem.relation, step.problem.continues) for step in document.steps]


def places(document):
    return [(step.file.rpartition("/")[2], step.line) for step in document.steps]


@pytest.mark.parametrize(
    "variant",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("latin-1"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\\alpha", "α").replace("\\le", "≤").replace("-", "−"),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(read, variant):
    clean = sketch(read(CLEAN))
    assert [(line, continues) for line, _, continues in clean] == [(3, False), (4, True)]
    assert sketch(read(variant, "my paper.tex")) == clean


def test_macros_comments_remarks_and_continued_sides(read):
    document = read(
        r"""\newcommand{\sq}[1]{(#1)^2} \def\be{\begin{eqnarray}} \def\ee{\end{eqnarray}}
% \[ 1 = 2 \]
\be \sq{a+b} &=& a^2 + 2ab \nonumber \\
  && + b^2 \quad \text{by expanding} \label{eq:square} \ee
\[ u = 1, \qquad v = 2 \]"""
    )
    assert [step.problem.relation for step in document.steps] == [
        step.problem.relation
        for step in read(r"\[ (a+b)^2 = a^2 + 2ab + b^2 \] \[ u = 1 \] \[ v = 2 \]").steps
    ]
    assert [step.line for step in document.steps] == [3, 5, 5]


def test_markdown_has_displays_and_fenced_maths_but_no_code(read):
    text = "# A\n\n$$ a = b $$\n\n```python\n'$$ 1 = 2 $$'\n```\n\n`$$ 1 = 2 $$`\n\n```math\nc \\le d\n```\n"
    assert [step.line for step in read(text, "notes.md").steps] == [3, 12]


def test_an_unread_step_names_its_cause_and_the_rest_goes_on(read):
    steps = read(r"\[ a = n^23 = b = c \]").steps
    assert ["ambiguous" in step.unread for step in steps] == [True, True, False]


def test_includes_keep_their_own_lines_and_a_missing_one_is_reported(read, tmp_path):
    (tmp_path / "part.tex").write_text("\n\\[ a = b \\]")
    document = read("\\input{part}\n\\include{absent}\n\\[ c = d \\]")
    assert places(document) == [("part.tex", 2), ("paper.tex", 2), ("paper.tex", 3)]
    assert ["absent is missing" in line for line in document.missing] == [True]
    assert len(read_documents(Sources((tmp_path,)))) == 1


def test_an_include_from_outside_is_followed_only_on_request(read, tmp_path):
    (tmp_path / "outside.tex").write_text(r"\[ a = b \]")
    (tmp_path / "inner").mkdir()
    refused = read(r"\input{../outside}", "inner/paper.tex")
    assert not refused.steps[0].problem and "--follow-outside" in refused.missing[0]
    assert len(read(r"\input{../outside}", "inner/paper.tex", follow_outside=True).steps) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\input{paper}", "paper.tex:1: the includes never end"),
        ("\\def\\a{\\a\\a}\n\\[ \\a = 1 \\]", "paper.tex:2: the macro .* never stops"),
        ("\n% proofbook: interger n", "paper.tex:2: .*integer"),
        ("% proofbook: given x", "a relation"),
        ("% proofbook: vector x + y", "takes symbols"),
        (b"\0\1\2", "not a text file"),
    ],
)
def test_bad_input_is_a_clear_error(read, text, cause):
    with pytest.raises(DocumentError, match=cause):
        read(text)


def test_a_declaration_holds_to_the_end_of_its_section(read):
    steps = read(
        r"""% proofbook: given a > 0
\section{One} \[ abc > 1 \]
% proofbook: given b, c > 0
\subsection{Inner} \[ abc > 2 \]
\section{Two} \[ abc > 3 \]"""
    ).steps
    assert [len(step.problem.declared.givens) for step in steps] == [1, 3, 1]


def test_skip_within_a_display_is_for_that_display_alone(read):
    steps = read(
        "\\[ 1 = 1 % proofbook: skip\n\\]\n\\[ 2 = 2 \\]\n% proofbook: skip\n\\[ 3 = 3 \\] \\[ 4 = 4 \\]"
    ).steps
    assert [step.problem is None for step in steps] == [True, False, True, True]


def test_a_side_file_declares_for_the_whole_or_from_a_line(read, tmp_path):
    (tmp_path / "paper.tex.proofbook").write_text("# mine\ngiven a > 0\n2: given b > 0\n")
    assert [len(step.problem.declared.givens) for step in read("\\[ ab > 1 \\]\n\\[ ab > 2 \\]").steps] == [
        1,
        2,
    ]
