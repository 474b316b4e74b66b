import json

import pytest

from proofbook import workers
from proofbook.runner import items

HEAD = 'from proofbook import *\nbook = Workbook("paper")\nx = symbols("x")\n'
GOOD = 'book.lemma("good", x**2 >= 0)\n'
FALSE = 'bad = book.claim("bad", x**2 > 0)\n'
FINDING = 'book.finding("zero", bad, title="At zero", kind="slip", why="It is 0.")\n'


@pytest.fixture
def audit(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(body, *flags):
        (tmp_path / "paper.py").write_text(HEAD + body)
        return cli("audit", "paper.py", *flags)

    return call


def verdicts(folder):
    books = json.loads((folder / "proofbook-report" / "results.json").read_bytes())["workbooks"]
    return {item["id"]: item["verdict"] for book in books for item in book["items"]}


@pytest.mark.parametrize(
    ("body", "status", "shown"),
    [
        (FALSE + FINDING, 0, "At zero"),
        (GOOD + FALSE, 1, "paper.py:5: bad: refuted"),
        (FALSE.replace(">", ">=") + FINDING, 1, "this is proved"),
    ],
)
def test_a_refutation_fails_the_audit_unless_a_finding_explains_it(audit, tmp_path, body, status, shown):
    done = audit(body)
    assert done.status == status and shown in done.out
    written = [path for path in (tmp_path / "proofbook-report").rglob("*") if path.is_file()]
    assert {"index.html", "README.md", "results.json", "proofs.json"} <= {path.name for path in written}
    assert not [path for path in written if str(tmp_path).encode() in path.read_bytes()]


def test_only_takes_a_result_and_what_it_rests_on(audit, tmp_path):
    body = f'{FALSE}good = {GOOD}book.theorem("top", x**2 + 1 > 0, by=good(x=x))\n'
    assert audit(body, "--only", "paper/top", "--no-cache").status == 0
    assert verdicts(tmp_path) == {"good": "proved", "top": "proved"}
    assert not list((tmp_path / "proofbook-report").glob(".*"))


@pytest.mark.parametrize(
    ("body", "flags", "message"),
    [
        ("1 / 0\n", [], "paper.py:4: ZeroDivisionError"),
        ("def (\n", [], "paper.py:4: SyntaxError"),
        (f"@{GOOD}def good(proof):\n    proof.have(z > 0)\n", [], "paper.py:6: NameError"),
        ("book = 1\n", [], "defines no workbook"),
        ("", [], "no results"),
        (GOOD, ["--only", "goood"], "did you mean"),
    ],
)
def test_a_broken_workbook_is_bad_input(audit, tmp_path, body, flags, message):
    done = audit(body, *flags)
    assert done.status == 2 and message in done.err and "Traceback" not in done.err
    assert not (tmp_path / "proofbook-report").exists()


def test_a_readme_of_the_users_own_stops_the_audit(audit, tmp_path):
    (tmp_path / "README.md").write_text("Mine")
    done = audit(GOOD, "--out", ".")
    assert done.status == 2 and "README.md was not written by proofbook" in done.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["README.md", "paper.py"]
    assert (tmp_path / "README.md").read_text() == "Mine"


def test_a_script_in_an_unmarked_folder_is_not_run(cli, tmp_path):
    for name in ("__init__.py", "plot.py"):
        (tmp_path / name).write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert cli("audit", tmp_path, "--out", tmp_path / "out").status == 2
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(workers.start_method() != "fork", reason="the worker must see a patch")
@pytest.mark.parametrize("mishap", ["time.sleep(600)", "os._exit(9)"])
def test_a_hang_or_a_death_costs_one_undecided(audit, tmp_path, monkeypatch, mishap):
    monkeypatch.setattr(items, "LEAST_SECONDS", 3)
    body = f'import os, time\n@book.lemma("stuck", x >= x)\ndef stuck(proof):\n    {mishap}\n{GOOD}'
    assert audit(body, "--timeout", 0.1).status == 3
    assert verdicts(tmp_path) == {"stuck": "undecided", "good": "proved"}


def test_workers_that_are_not_forked_load_the_workbook_themselves(audit, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "start_method", lambda: "spawn")
    assert audit(GOOD + FALSE + FINDING, "--jobs", 1).status == 0
    assert verdicts(tmp_path) == {"good": "proved", "bad": "refuted"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A folder with one workbook, which leaves a file behind if it is run."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wb").mkdir()
    (tmp_path / "wb" / "WORKBOOK").touch()
    (tmp_path / "wb" / "__init__.py").write_text(HEAD + GOOD + "open('.ran', 'w').close()")
    return tmp_path


def test_a_folder_of_workbooks_is_run_also_beside_its_report(cli, project):
    assert [cli("audit", ".").status for _ in range(2)] == [0, 0] and (project / ".ran").exists()


def test_a_folder_with_a_document_has_it_audited_and_runs_no_python(cli, project):
    (project / "paper.tex").write_text(r"\[ (a+b)^2 = a^2 + b^2 \]")
    done = cli("audit", ".")
    assert done.status == 1 and "paper.tex:1: refuted" in done.out
    assert "wb is a workbook, and was not run" in done.err and not (project / ".ran").exists()


def test_a_folder_with_other_things_runs_no_python(cli, project):
    (project / "data.csv").touch()
    done = cli("audit", ".")
    assert done.status == 2 and "name the workbooks" in done.err and not (project / ".ran").exists()


def test_a_document_in_a_named_workbook_is_audited_too(cli, project):
    (project / "wb" / "paper.tex").write_text(r"\[ (a+b)^2 = a^2 + b^2 \]")
    assert "paper.tex:1: refuted" in cli("audit", "wb").out and (project / ".ran").exists()


def test_no_control_character_reaches_an_output(audit, cli, tmp_path):
    odd = repr("\x1b[31mE\x1b]0;T\x07 \u202eRTL")
    body = f'bad = book.claim("bad", x > 0, title={odd}, at={odd})\nbook.title = {odd}\n'
    body += f'book.figure("f", bad, title={odd}, x=(x, 0, 1), curves={{{odd}: x}})\n'
    runs = [audit(body), cli("explain", "bad", "--from", "paper.py")]
    written = [path for path in (tmp_path / "proofbook-report").rglob("*.*") if path.is_file()]
    (tmp_path / "macro.tex").write_text("\\def\\\x1b{\\\x1b\\\x1b}\\\x1b")
    runs.append(cli("audit", "macro.tex", "--out", "other"))
    outputs = [*[done.out + done.err for done in runs], *[path.read_text("utf-8") for path in written]]
    assert sum("RTL" in output for output in outputs) >= 5
    assert not [output for output in outputs if set(output) & set("\x1b\x07\u202e")]


def test_a_closed_pipe_is_not_a_refutation(python, tmp_path):
    (tmp_path / "paper.py").write_text(HEAD + GOOD)
    for arguments in (["check", "x^2 >= 0"], ["audit", "paper.py", "--jobs", 1]):
        process = python("-m", "proofbook", *arguments, cwd=tmp_path)
        process.stdout.close()
        assert process.wait() == 141 and "Traceback" not in process.stderr.read()
        process.stderr.close()
    assert (tmp_path / "proofbook-report" / "index.html").exists()


def test_strict_fails_a_document_with_a_step_that_is_not_checked(cli, project):
    (project / "paper.tex").write_text("\\[ 1 + 1 = 2 \\]\n\\[ \\mystery{x} = 1 \\]")
    done = cli("audit", "paper.tex")
    assert done.status == 0 and done.out.endswith("1 of 2 steps settled, 1 not checked.\n")
    assert cli("audit", "paper.tex", "--strict").status == 3


def test_a_file_that_a_workbook_leaves_open_is_written(python, tmp_path):
    (tmp_path / "paper.py").write_text(HEAD + GOOD + 'notes = open("notes.txt", "w")\nnotes.write("kept")\n')
    python("-m", "proofbook", "audit", "paper.py", cwd=tmp_path).communicate()
    assert (tmp_path / "notes.txt").read_text() == "kept"
