"""Replays a report's stored proofs. No workbook's code is run, and no search but to migrate an old proof."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from proofbook import results
from proofbook.language.decoding import read_text
from proofbook.language.encoding import DamagedData, expect
from proofbook.replay.entries import whole_key
from proofbook.replay.rechecking import (
    WRONG_SHAPE,
    Format,
    expected_entries,
    expected_workbook,
    replayed,
)
from proofbook.replay.runs import ItemRun
from proofbook.runner.report import PROOFS, RESULTS
from proofbook.workers import Stopped, WorkerLimits, run_tasks

SECONDS_AN_ITEM = 300.0
_EDITED = "it has been edited since the audit"


@dataclass
class Recheck:
    """`failures` has the first reason for each result or workbook that fails.

    If there is none, `workbooks` are the report's, as this version writes them.
    """

    shown: dict[str, Any]
    runs: dict[str, ItemRun]
    workbooks: list[results.WorkbookRecord]
    failures: dict[str, str]


def recheck(
    folder: Path, jobs: int = 1, on_progress: Callable[[int, int], None] = lambda *_: None
) -> Recheck:
    """Raises `DamagedData` if the folder holds no report that can be opened."""
    shown, proofs = _read(folder / RESULTS), _read(folder / PROOFS)
    if shown["format"] != proofs["format"]:
        raise DamagedData(f"{RESULTS} and {PROOFS} are in different formats, so not from one audit")
    format = _format(shown["format"])
    books = expect(shown.get("workbooks"), list, f"the workbooks in {RESULTS}")
    stored = expect(proofs.get("items"), dict, f"the items in {PROOFS}")
    seals = expect(proofs.get("workbooks"), dict, f"the workbooks in {PROOFS}")
    failures: dict[str, str] = {}
    entries = _entries(books, failures)
    failures |= {key: f"it is missing from {PROOFS}" for key in entries if key not in stored}
    failures |= {key: f"it is missing from {RESULTS}" for key in stored if key not in entries}
    tasks = [(key, entry, stored[key]) for key, entry in entries.items() if key in stored]
    on_progress(0, len(tasks))
    runs: dict[str, ItemRun] = {}
    with closing(
        run_tasks(partial(_replayed, format), tasks, WorkerLimits(SECONDS_AN_ITEM), jobs)
    ) as outcomes:
        for (key, _, _), outcome in outcomes:
            on_progress(1, 0)
            if isinstance(outcome, ItemRun):
                runs[key] = outcome
            else:
                failures[key] = outcome.reason if isinstance(outcome, Stopped) else outcome
    added = format.lemmas(runs)
    expected = expected_entries(runs | added)
    for key in runs:
        fault = format.fault_in_entry(entries[key], expected[key])
        if fault or not format.seals_entry(entries[key], stored[key]):
            failures.setdefault(key, fault or _EDITED)
    workbooks = [_workbook(book, expected, format, failures) for book in books] if not failures else []
    for book in books:
        if not format.seals_workbook(book, seals.get(book["id"])):
            failures.setdefault(book["id"], f"{_EDITED}: its list of results, or another part, differs")
    if not format.seals_report(shown, proofs.get("seal")):
        failures[RESULTS] = f"{_EDITED}: its list of workbooks, or another part, differs"
    return Recheck(shown, runs, workbooks, failures)


def _format(number: int) -> Format:
    if number == results.FORMAT:
        return Format()
    from proofbook.migration.format_1 import FormatOne

    return FormatOne()


def _replayed(format: Format, task: tuple[str, Any, Any]) -> ItemRun | str:
    run = replayed(*task, format)
    return run.without_proofs() if isinstance(run, ItemRun) else run


def _workbook(
    shown: results.WorkbookRecord,
    entries: Mapping[str, results.ItemRecord],
    format: Format,
    failures: dict[str, str],
) -> results.WorkbookRecord:
    try:
        book = expected_workbook(shown, entries)
        for finding in book["findings"]:
            item = entries[whole_key(book["id"], finding["item"])]
            if finding["step"] is not None and finding["step"] not in range(len(item["steps"])):
                failures[book["id"]] = f"the finding {finding['id']} points to no step"
    except (*WRONG_SHAPE, ValueError) as error:
        failures[shown["id"]] = f"it is damaged, or names a result that is missing: {error}"
        return shown
    if fault := format.fault_in_workbook(shown, book):
        failures[shown["id"]] = fault
    return book


def _read(path: Path) -> dict[str, Any]:
    try:
        content = expect(json.loads(read_text(path)), dict, "the whole")
    except FileNotFoundError:
        raise DamagedData(f"{path} does not exist: give a folder that `proofbook audit` wrote") from None
    except (ValueError, RecursionError) as error:
        raise DamagedData(f"{path} is damaged: {error}") from None
    if content.get("format") not in range(1, results.FORMAT + 1):
        raise DamagedData(
            f"{path} is in none of the formats that this proofbook reads, 1 to {results.FORMAT}"
        )
    return content


def _entries(books: list[Any], failures: dict[str, str]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for book in books:
        book_id = expect(expect(book, dict, "a workbook").get("id"), str, "a workbook's id")
        for item in expect(book.get("items"), list, f"the items of {book_id}"):
            key = f"{book_id}/{expect(expect(item, dict, 'an item').get('id'), str, 'an id')}"
            if entries.setdefault(key, item) is not item:
                failures[key] = f"it appears twice in {RESULTS}"
    return entries
