import json
from pathlib import Path

import pytest

from proofbook.replay.storage import report_seal, seal, workbook_seal
from proofbook.runner.audit import Request, run_audit
from proofbook.runner.report import report_files


@pytest.fixture(scope="module")
def files():
    audit = run_audit(Request((Path(__file__).parents[1] / "data" / "sample_workbook.py",)))
    written = report_files(audit.results, audit.proofs)
    return {name: written[name] for name in ("results.json", "proofs.json")}


class Report:
    def __init__(self, files, folder):
        self.results, self.proofs = map(json.loads, files.values())
        self.entries = {item["id"]: item for item in self.results["workbooks"][0]["items"]}
        self.folder = folder

    def stored(self, id):
        return self.proofs["items"][f"sample/{id}"]

    def write(self, reseal=False):
        """With `reseal` the seals match again, as after a forgery, so only the kernel can object."""
        for id, entry in self.entries.items() if reseal else ():
            self.stored(id)["seal"] = seal(entry, self.stored(id))
        for book in self.results["workbooks"] if reseal else ():
            self.proofs["workbooks"][book["id"]] = workbook_seal(book)
            self.proofs["seal"] = report_seal(self.results)
        (self.folder / "results.json").write_text(json.dumps(self.results))
        (self.folder / "proofs.json").write_text(json.dumps(self.proofs))
        return self.folder


@pytest.fixture
def report(files, tmp_path):
    return Report(files, tmp_path)


def test_a_report_is_confirmed_without_search_or_workbook_code(python, report):
    process = python("-X", "importtime", "-m", "proofbook", "recheck", report.write())
    output, imports = process.communicate()
    assert process.returncode == 0 and "6 results" in output
    assert "proofbook.kernel" in imports
    assert not [name for name in ("proofbook.search", "proofbook.workbook", "sympy") if name in imports]


@pytest.mark.parametrize(
    ("id", "path", "value", "reason"),
    [
        ("strict", ["verdict"], "proved", "the kernel finds refuted"),
        ("square", ["verdict"], "supported", "the kernel finds proved"),
        ("square", ["text"], "x^2 >= 2*x", "formula:"),
        ("square", ["latex"], r"x^2 \ge 2x", "LaTeX"),
        ("square", ["printed_proof"], "valid", "the kernel finds none"),
        ("tangent", ["given"], [], "hypotheses"),
        ("strict", ["witness", "x"], "2", "witness"),
        ("chain", ["rests_on"], [], "rests_on"),
        ("chain", ["steps"], [], "shows 0 steps"),
        ("chain", ["steps", 0, "verdict"], "refuted", "step 1"),
        ("chain", ["steps", 1, "text"], "0 > 1", "step 2"),
        ("square", ["variables", 0, "text"], "x: integer", "variables"),
        ("square", ["definitions"], [{"text": "x = 1", "latex": "x = 1"}], "definitions"),
        ("square", ["kind"], "section", "states nothing itself"),
        ("square", ["kind"], "axiom", "no such kind"),
        ("square", ["holds_for"], "all x", "holds_for"),
        ("square", ["witness"], {"x": "1"}, "suspect"),
        ("strict", ["witness_latex", 0], "x = 2", "witness's LaTeX"),
        ("chain", ["steps", 1, "right", "text"], "5*y", "step 2, right"),
        ("chain", ["steps", 1, "relation"], "gt", "step 2, relation"),
        ("chain", ["steps", 0, "relation"], "ge", "step 1, relation"),
        ("chain", ["steps", 0, "uses"], [], "step 1, uses"),
        ("chain", ["steps"], None, "damaged"),
    ],
)
def test_a_forged_result_fails_by_name(cli, report, id, path, value, reason):
    part = report.entries[id]
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    done = cli("recheck", report.write(reseal=True), "--jobs", 1)
    assert done.status == 1
    assert done.out.startswith(f"sample/{id}: ") and reason in done.out.splitlines()[0]


def change_number(stored, old, new):
    next(row for row in stored["terms"] if row[0] == "num" and row[2] == old)[2] = new


def withdraw_rule(stored):
    stored["proofs"][0][0] = "magic"


def move_witness(stored):
    stored["terms"].append(["num", [], "2", ""])
    stored["rulings"]["statement"]["evidence"]["witness"][0][0][1] = len(stored["terms"]) - 1


@pytest.mark.parametrize(
    ("id", "forge", "reason"),
    [
        ("square", lambda stored: change_number(stored, "1", "1/2"), "the kernel refuses"),
        ("square", withdraw_rule, "may have been withdrawn"),
        ("square", lambda stored: stored["rulings"].clear(), "the kernel finds undecided"),
        ("square", lambda stored: stored.update(terms=7), "damaged"),
        ("tangent", lambda stored: stored["claim"].pop(), "another claim"),
        ("strict", move_witness, "the kernel refuses"),
        ("strict", lambda s: s["rulings"]["statement"]["evidence"].update(verdict="proved"), "needs a proof"),
        ("chain", lambda stored: stored["steps"][0].__setitem__(1, ""), "the kernel finds"),
        ("chain", lambda stored: stored.update(printed_ruling="lines"), "not about its statement"),
    ],
)
def test_a_forged_proof_fails_by_name(cli, report, id, forge, reason):
    forge(report.stored(id))
    done = cli("recheck", report.write(reseal=True), "--jobs", 1)
    assert done.status == 1
    assert done.out.startswith(f"sample/{id}: ") and reason in done.out.splitlines()[0]
    assert ("sample/chain: " in done.out) == (id != "strict")


def test_a_line_must_be_part_of_the_proof(cli, report):
    stored, step = report.stored("chain"), report.entries["chain"]["steps"][0]
    stored["steps"][0][0] = stored["claim"][1:]
    step |= report.entries["chain"]["given"][0]
    assert "not a line of the stored proof" in cli("recheck", report.write(reseal=True)).out


def test_a_line_cannot_lie_in_a_nameless_proof_with_other_hypotheses(cli, report):
    entry, stored = report.entries["chain"], report.stored("chain")
    stored |= {"rulings": {"": stored["rulings"]["statement"]}, "printed_ruling": ""}
    del stored["claim"][1:]
    for step in stored["steps"]:
        step[1] = ""
    entry |= {"given": [], "verdict": "undecided", "printed_proof": "none"}
    entry |= {"rules": [], "facts": [], "rests_on": []}
    assert "one of its rulings has no name" in cli("recheck", report.write(reseal=True)).out


def test_a_line_about_a_given_value_cannot_pass_for_one_about_a_typical_point(cli, report):
    stored = report.stored("chain")
    terms = stored["terms"]
    point = next(place for place, row in enumerate(terms) if row[0] == "var")
    stored["sorts"].append(["law", [terms[point][2][1]], ""])
    terms.append(["var", [], ["D", len(stored["sorts"]) - 1], ""])
    stored["steps"][0][4] = [[point, len(terms) - 1]]
    assert "step 1: it is not a line" in cli("recheck", report.write(reseal=True)).out


def rename(stored, **names):
    for row in stored["terms"]:
        if row[0] == "var":
            row[2][0] = names.get(row[2][0], row[2][0])


def test_a_name_cannot_pass_for_a_formula(cli, report):
    rename(report.stored("square"), x="x - y")
    entry = report.entries["square"]
    entry["text"] = entry["text"].replace("x", "x - y")
    assert "the kernel finds “x - y”^2" in cli("recheck", report.write(reseal=True)).out


def test_two_variables_cannot_be_printed_alike(cli, report):
    stored = report.stored("square")
    rename(stored, x="x_1")
    terms = stored["terms"]
    point = next(place for place, row in enumerate(terms) if row[0] == "var")
    terms.append(["var", [], ["x1", terms[point][2][1]], ""])
    terms.append(["eq", [point, len(terms) - 1], None, ""])
    stored |= {"claim": [len(terms) - 1], "rulings": {}}
    assert "would both be printed as x_{1}" in cli("recheck", report.write(reseal=True)).out


def test_an_assumption_lends_its_steps_no_verdict(cli, report):
    entry, stored = report.entries["chain"], report.stored("chain")
    stored |= {"rulings": {}, "printed_ruling": ""}
    entry |= {"kind": "assumption", "verdict": "cited", "printed_proof": "none"}
    entry |= {"rules": [], "facts": [], "rests_on": []}
    for step in entry["steps"]:
        del step["uses"]
    failure = cli("recheck", report.write(reseal=True)).out
    assert "step 1, verdict: the report has proved, but the kernel finds undecided" in failure


def test_a_result_cannot_pass_for_a_step_of_another(cli, report):
    entry = report.entries.pop("half")
    entry["id"] = "chain#step-0"
    report.entries[entry["id"]] = entry
    report.proofs["items"]["sample/chain#step-0"] = report.proofs["items"].pop("sample/half")
    assert "its id has a #" in cli("recheck", report.write(reseal=True)).out


def test_any_other_edit_shows(cli, report):
    report.entries["strict"]["values"]["left"] = "7"
    report.entries["square"]["seconds"] = 99
    report.results["workbooks"][0]["findings"].clear()
    report.results["workbooks"][0]["items"].remove(report.entries["half"])
    failed = {line.partition(":")[0] for line in cli("recheck", report.write()).out.splitlines()[:-1]}
    assert failed == {"sample/strict", "sample", "sample/half"}


def test_a_result_or_a_workbook_that_is_left_out_is_missed(cli, report):
    report.results["workbooks"][0]["items"].remove(report.entries["half"])
    del report.proofs["items"]["sample/half"]
    assert "sample: it has been edited" in cli("recheck", report.write()).out
    del report.results["workbooks"][1:]
    assert "results.json: it has been edited" in cli("recheck", report.write()).out


def test_the_standings_are_computed(cli, report):
    book = report.results["workbooks"][0]
    book["standings"].append({"number": "Theorem 1", "item": "strict", "status": "holds"})
    assert "sample: standings" in cli("recheck", report.write(reseal=True)).out


def test_latex_may_be_spaced_and_sized_otherwise(cli, report):
    entry = report.entries["square"]
    entry["latex"] = entry["latex"].replace(r"\ge", r"\;\geq\;")
    assert cli("recheck", report.write(reseal=True)).status == 0


@pytest.mark.parametrize("content", [None, "", "[]", '{"format": 3}', '{"format": 2, "items": 3}'])
def test_a_report_that_cannot_be_opened_is_bad_input(cli, report, content):
    path = report.write() / "proofs.json"
    path.unlink() if content is None else path.write_text(content)
    done = cli("recheck", report.folder)
    assert done.status == 2 and "proofs.json" in done.err and "Traceback" not in done.err
