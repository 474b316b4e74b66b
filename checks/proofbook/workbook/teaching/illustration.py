"""The figures of an audited workbook: those that it declares, and a plot of the gap for each finding."""

from __future__ import annotations

from collections.abc import Mapping

from proofbook import results
from proofbook.replay.runs import STATEMENT, ItemRun
from proofbook.workbook.authoring.book import Workbook
from proofbook.workbook.checking.records import relative_path
from proofbook.workbook.teaching.figures import fitted
from proofbook.workbook.teaching.finding_plots import gap


def figures_of(
    book: Workbook, entry: results.WorkbookRecord, runs: Mapping[str, ItemRun]
) -> tuple[list[results.Figure], list[str]]:
    """The figures, and a `file:line: message` for each that cannot be drawn."""
    figures, faults = [], []
    audited = {item["id"] for item in entry["items"]}
    for figure, place in [declared for declared in book.figures if declared[0]["item"] in audited]:
        try:
            if "finding" in figure and all(finding.id != figure["finding"] for finding in book.findings):
                raise ValueError(f"there is no finding named {figure['finding']!r}")
            figures.append(fitted(figure))
        except ValueError as error:
            faults.append(f"{relative_path(place.file)}:{place.line}: {figure['id']}: {error}")
    for finding in entry["findings"]:
        if all(figure.get("finding") != finding["id"] for figure in figures):
            figures += _gap(finding, runs.get(f"{book.id}/{finding['item']}"))
    return figures, faults


def _gap(finding: results.FindingRecord, run: ItemRun | None) -> list[results.Figure]:
    if run is None:
        return []
    ruling = run.rulings.get(STATEMENT if finding["step"] is None else run.links[finding["step"]].ruling)
    if ruling is None or ruling.evidence.verdict != "refuted" or ruling.evidence.witness is None:
        return []
    figure = gap(finding["item"], finding["id"], ruling.judgement.claim, ruling.evidence.witness)
    return [figure] if figure else []
