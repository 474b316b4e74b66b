"""Reports that release 0.1 wrote. They are never written again: a change of the kernel adds an upgrade."""

import json
from pathlib import Path

import pytest

PINNED = Path(__file__).parents[1] / "data" / "format-1"


@pytest.mark.parametrize("name", ["workbook", "document", "honest"])
def test_a_report_of_the_release_is_confirmed(cli, name):
    done = cli("recheck", PINNED / name, "--jobs", 1)
    assert done.status == 0, done.out


def test_the_pinned_reports_use_every_rule_of_the_release():
    listed = json.loads((PINNED / "workbook" / "results.json").read_bytes())["trusted"]["rules"]
    stored = json.loads((PINNED / "workbook" / "proofs.json").read_bytes())["items"].values()
    assert {row[0] for item in stored for row in item["proofs"]} == {rule["name"] for rule in listed}
