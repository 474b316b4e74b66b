from pathlib import Path

import pytest

LESSON = Path(__file__).parents[2] / "examples" / "tail_bounds.py"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 0, "largest-variance"),
        (["which-line"], 0, "(3)"),
        (["tail-bounds/largest-variance", "2^-2"], 0, "Correct"),
        (["largest-variance", "-tanh(1)"], 1, "Witness"),
        (["largest-variance", "1/"], 2, "column 3"),
        (["largest-varience", "1"], 2, "did you mean 'largest-variance'"),
    ],
)
def test_exercise(cli, arguments, status, words):
    done = cli("exercise", *arguments, "--from", LESSON)
    assert done.status == status and words in (done.err if status == 2 else done.out)


def test_explain_shows_one_result_and_writes_nothing(cli, tmp_path):
    done = cli("explain", "radius", "--from", LESSON)
    assert done.status == 0 and not list(tmp_path.iterdir())
    for words in ("✓ proved", "✗ has a gap", "✗ refuted", "Witness", "A factor of two is lost"):
        assert words in done.out
    assert "Chernoff" not in done.out


def test_explain_knows_the_toolbox_and_names_an_unknown_id(cli):
    assert "Markov's inequality" in cli("explain", "toolbox/markov").out
    assert "toolbox/hoeffding-lemma" in cli("explain", "toolbox/hoeffding_lemma", "--from", LESSON).out
    done = cli("explain", "raduis", "--from", LESSON)
    assert done.status == 2 and "did you mean 'radius'" in done.err


def test_a_wrong_solution_or_an_empty_figure_fails_the_audit(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from proofbook import Workbook, log, symbols\n"
        "book, x = Workbook('mine'), symbols('x')\n"
        "a = book.lemma('a', x**2 >= 0)\n"
        "book.exercise('q', a, kind='hypothesis', prompt='?', claim=x**2 >= x, answer=x > 0)\n"
        "book.figure('f', a, title='F', x=(x, -2, -1), curves={'log': log(x)})\n"
    )
    done = cli("audit", "mine.py", "--jobs", 1)
    assert done.status == 1
    assert "mine.py:4: q: the solution is wrong" in done.out and "mine.py:5: f: no curve" in done.out


def test_an_exercise_names_its_workbook_in_the_command_that_grades_it(cli):
    workbook = Path(__file__).parents[2] / "examples" / "tail_bounds.py"
    assert "tail_bounds.py" in cli("exercise", "small-square", "--from", str(workbook)).out
