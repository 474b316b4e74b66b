"""Replays a report's stored proofs. No search and no workbook's code is imported or run."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from proofbook.language.encoding import DamagedData, expect
from proofbook.replay.rechecking import replayed, wrong_verdicts
from proofbook.replay.runs import ItemRun
from proofbook.replay.storage import seal
from proofbook.results import FORMAT
from proofbook.runner.report import PROOFS, RESULTS
from proofbook.workers import Limits, Stopped, run_tasks

SECONDS_AN_ITEM = 300.0
_EDITED = "it has been edited since the audit"


@dataclass
class Recheck:
    """`failures` has the first reason for each result or workbook that fails."""

    items: int = 0
    rulings: int = 0
    failures: dict[str, str] = field(default_factory=dict)


def recheck(
    folder: Path, jobs: int = 1, on_progress: Callable[[int, int], None] = lambda *_: None
) -> Recheck:
    """Raises `DamagedData` if the folder holds no report that can be opened."""
    books = expect(_read(folder / RESULTS).get("workbooks"), list, f"the workbooks in {RESULTS}")
    proofs = _read(folder / PROOFS)
    stored = expect(proofs.get("items"), dict, f"the items in {PROOFS}")
    seals = expect(proofs.get("workbooks"), dict, f"the workbooks in {PROOFS}")
    failures: dict[str, str] = {}
    entries = _entries(books, failures)
    failures |= {key: f"it is missing from {PROOFS}" for key in entries if key not in stored}
    failures |= {key: f"it is missing from {RESULTS}" for key in stored if key not in entries}
    tasks = [(key, entry, stored[key]) for key, entry in entries.items() if key in stored]
    on_progress(0, len(tasks))
    runs: dict[str, ItemRun] = {}
    with closing(run_tasks(_replayed, tasks, Limits(SECONDS_AN_ITEM), jobs)) as outcomes:
        for (key, _, _), outcome in outcomes:
            on_progress(1, 0)
            if isinstance(outcome, ItemRun):
                runs[key] = outcome
            else:
                failures[key] = outcome.reason if isinstance(outcome, Stopped) else outcome
    for key, reason in wrong_verdicts(runs):
        failures.setdefault(key, reason)
    for key in runs:
        if seal(entries[key], stored[key]) != stored[key].get("seal"):
            failures.setdefault(key, _EDITED)
    failures |= {book["id"]: _EDITED for book in books if seal(book) != seals.get(book["id"])}
    return Recheck(len(entries), sum(len(run.rulings) for run in runs.values()), failures)


def _replayed(task: tuple[str, Any, Any]) -> ItemRun | str:
    return replayed(*task)


def _read(path: Path) -> dict[str, Any]:
    try:
        content = expect(json.loads(path.read_bytes()), dict, "the whole")
    except FileNotFoundError:
        raise DamagedData(f"{path} does not exist: give a folder that `proofbook audit` wrote") from None
    except (ValueError, RecursionError) as error:
        raise DamagedData(f"{path} is damaged: {error}") from None
    if content.get("format") != FORMAT:
        raise DamagedData(f"{path} is not in format {FORMAT}, which this version of proofbook reads")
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
