"""Reports that release 0.1 wrote. They are never written again: a change of the kernel adds an upgrade."""

import json
from pathlib import Path

import pytest

from proofbook.migration.format_1 import FormatOne
from proofbook.replay.rechecking import replayed

PINNED = Path(__file__).parents[1] / "data" / "format-1"


@pytest.mark.parametrize("name", ["workbook", "document", "honest", "arrays"])
def test_a_report_of_the_release_is_confirmed(cli, name):
    done = cli("recheck", PINNED / name, "--jobs", 1)
    assert done.status == 0, done.out


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("almost", "step 2: its evidence is about another claim"),
        ("dead_cut", "step 1: it is not a line of the stored proof"),
        ("dropped_given", "step 1: its evidence is about another claim"),
        ("named", "definitions"),
        ("right", "step 1, relation"),
        ("section", "small/good: rules"),
        ("sorts", "variables 1"),
        ("valid", "printed proof is not about its statement"),
        ("valid_only", "printed proof is not about its statement"),
    ],
)
def test_a_report_that_was_edited_and_sealed_again_fails(cli, name, reason):
    done = cli("recheck", PINNED / "edited" / name, "--jobs", 1)
    assert done.status == 1 and reason in done.out


def test_a_step_that_the_kernel_no_longer_takes_is_proved_again():
    stored = json.loads((PINNED / "honest" / "proofs.json").read_bytes())["items"]["small/good"]
    entry = json.loads((PINNED / "honest" / "results.json").read_bytes())["workbooks"][0]["items"][0]
    for row in stored["proofs"]:
        row[0] = row[0].replace("ranges", "withdrawn")
    entry["rules"] = sorted(name.replace("ranges", "withdrawn") for name in entry["rules"])
    run = replayed("small/good", entry, stored, FormatOne())
    assert "withdrawn" not in run.record["rules"] and run.rulings["statement"].judgement.verdict == "proved"


def test_the_pinned_reports_use_every_rule_of_the_release():
    listed = json.loads((PINNED / "workbook" / "results.json").read_bytes())["trusted"]["rules"]
    stored = json.loads((PINNED / "workbook" / "proofs.json").read_bytes())["items"].values()
    assert {row[0] for item in stored for row in item["proofs"]} == {rule["name"] for rule in listed}
