import json

import pytest

from proofbook.documents.audit import audit_documents
from proofbook.documents.checking.cache import Keeping
from proofbook.documents.files import Sources
from proofbook.runner.cache import Cache
from proofbook.settings import Settings

PAPER = r"""\section{Squares}
\[ s := t + 1 \]
\begin{align}
  s^2 &= t^2 + 2t + 1 \\
      &= t (t + 3) + 1
\end{align}
\[ \frac{t}{t} + t = 1 + t = n^23 \]
\[ 2t + 1 = 0 \]
\[ \mathbb{E}[2X] = 2 \mathbb{E}[X] \]
"""


@pytest.fixture(autouse=True)
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my paper.tex").write_text(PAPER)
    return tmp_path / "my paper.tex"


def test_an_audit_prints_each_fault_and_its_report_replays(cli, paper):
    (paper.parent / "setup.py").write_text("raise SystemExit('a script beside the paper was run')")
    audit = cli("audit", ".", "--jobs", 1)
    assert audit.status == 1
    assert audit.out.startswith("my paper.tex:5: refuted: ") and "it fails at t = " in audit.out
    assert "unread" in audit.out
    path = paper.parent / "proofbook-report" / "results.json"
    results = json.loads(path.read_bytes())
    steps = results["workbooks"][0]["items"][0]["steps"]
    wanted = ["definition", "proved", "refuted", "conditional", "unread", "needs-context", "conditional"]
    assert [step["verdict"] for step in steps] == wanted
    assert "△&nbsp;2 conditional" in (path.parent / "README.md").read_text("utf-8")
    assert cli("recheck", path.parent).status == 0
    steps[5]["verdict"] = "proved"
    path.write_text(json.dumps(results))
    assert cli("recheck", path.parent).status == 1


def test_a_known_fault_is_shown_and_does_not_fail(cli, paper):
    paper.write_text("% proofbook: known an erratum is out\n\\[ (a+b)^2 = a^2 + b^2 \\]")
    audit = cli("audit", paper, "--jobs", 1)
    assert audit.status == 0 and "refuted" in audit.out and "an erratum is out" in audit.out


@pytest.mark.parametrize(("text", "status"), [("No formula.", 3), (r"\input{my paper}", 2)])
def test_the_status_of_a_document_that_cannot_be_checked(cli, paper, text, status):
    paper.write_text(text)
    assert cli("audit", paper).status == status


def test_check_reads_latex(cli):
    assert cli("check", "--latex", r"\frac{t^2}{t} = t", "--given", r"t \ne 0").status == 0
    refused = cli("check", "--latex", "1/2n = 1")
    assert refused.status == 2 and "ambiguous" in refused.err


def test_a_new_workbook_states_the_steps(cli, paper):
    assert cli("new", "book", "--from", paper).status == 0
    assert cli("audit", "book", "--jobs", 1).status == 1
    results = json.loads((paper.parent / "proofbook-report" / "results.json").read_bytes())
    found = {item["at"]: item["verdict"] for item in results["workbooks"][0]["items"]}
    wanted = {4: "proved", 5: "refuted", 7: "proved", 9: "proved"}
    assert found == {f"my paper.tex:{line}": verdict for line, verdict in wanted.items()}


def test_a_missing_include_gives_status_3_unless_it_is_skipped(cli, paper):
    paper.write_text("\\[ 1 + 1 = 2 \\]\n\\input{proofs}")
    audit = cli("audit", paper, "--jobs", 1)
    assert audit.status == 3 and "my paper.tex:2: the included file proofs is missing" in audit.out
    paper.write_text("\\[ 1 + 1 = 2 \\]\n% proofbook: skip\n\\input{proofs}")
    assert cli("audit", paper, "--jobs", 1).status == 0


def test_a_text_that_is_passed_over_is_named(cli, paper):
    paper.write_text(r"\[ 1 + 1 = 2 \]")
    (paper.parent / "notes.rst").write_text(".. math:: 1 = 2")
    assert "notes.rst" in cli("audit", ".", "--jobs", 1).err


def test_a_document_that_is_too_long_is_refused(cli, paper):
    paper.write_text("x " * 2_100_000)
    audit = cli("audit", paper)
    assert audit.status == 2 and "4 million characters" in audit.err


def test_only_a_step_that_changed_is_checked_again(paper, monkeypatch):
    posed = []

    def run_tasks(work, tasks, *_):
        posed.extend(tasks)
        return ((task, work(task)) for task in tasks)

    def verdicts(text):
        paper.write_text(text)
        posed.clear()
        audit = audit_documents(
            Sources((paper,)), Settings(), keeping=Keeping(Cache(paper.parent / "kept"), "1")
        )
        return [step["verdict"] for step in audit.workbook["items"][0]["steps"]]

    monkeypatch.setattr("proofbook.documents.checking.rounds.run_tasks", run_tasks)
    assert verdicts(r"\[ 1 + 1 = 2 \] \[ 2 + 2 = 5 \]") == ["proved", "refuted"]
    assert verdicts("\n\n" + r"\[ 1 + 1 = 2 \] \[ 2 + 2 = 5 \]") == ["proved", "refuted"] and not posed
    assert verdicts(r"\[ 1 + 1 = 2 \] \[ 2 + 2 = 4 \]") == ["proved", "proved"] and len(posed) == 1
