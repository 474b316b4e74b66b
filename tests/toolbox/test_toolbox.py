"""The toolbox is proved from the rules, with no citation, and its reference page lists it."""

import re
from pathlib import Path

import proofbook
from proofbook import toolbox
from proofbook.settings import Settings
from proofbook.workbook.checking.in_process import check_result

PAGE = (Path(__file__).parents[2] / "docs" / "workbooks.md").read_text(encoding="utf-8")


def test_every_result_is_proved(bundled):
    """The bundled audit has checked most of them already."""
    (audited,) = [book["items"] for book in bundled.results["workbooks"] if book["id"] == "toolbox"]
    verdicts = {entry["id"]: entry["verdict"] for entry in audited}
    for item in reversed(toolbox.book.items):
        if item.id not in verdicts:
            verdicts[item.id] = check_result(item, Settings())["verdict"]
    assert verdicts == {item.id: "proved" for item in toolbox.book.items}


def test_the_reference_names_all_that_is_public():
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", PAGE))))
    elsewhere = {"check", "Verdict", "Workbook"}  # In report.md, and in a code block.
    assert {*proofbook.__all__, *toolbox.__all__} - named <= elsewhere
