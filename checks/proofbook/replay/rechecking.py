"""Holds the entries of a `results.json` against their stored proofs. Both are untrusted data here."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any, cast

from proofbook import results, status
from proofbook.kernel import Refusal
from proofbook.language.encoding import DamagedData
from proofbook.language.sorts import SortError
from proofbook.replay.agreement import Disagreement
from proofbook.replay.comparison import differences
from proofbook.replay.entries import described, reference_to, unchecked_part, whole_key, with_references
from proofbook.replay.runs import ItemRun
from proofbook.replay.settling import settled_entries, survivors
from proofbook.replay.storage import replay, report_seal, seal, workbook_seal

# What an entry of the wrong shape raises, wherever it is first used.
WRONG_SHAPE = (KeyError, TypeError, AttributeError, IndexError, SortError)


class Format:
    """How the parts of a report are read. This is the current format, and `migration` has the earlier one."""

    def run(self, key: str, entry: results.ItemRecord, stored: Any) -> ItemRun:
        """The run that an entry and its stored proofs stand for. The kernel has accepted its evidence."""
        return replay(key, entry, stored)

    def lemmas(self, runs: Mapping[str, ItemRun]) -> dict[str, ItemRun]:
        """The results that the runs rest on, and that the report cannot be expected to hold."""
        return {}

    def fault_in_entry(self, shown: results.ItemRecord, expected: results.ItemRecord) -> str:
        """How a result's entry differs from the one that its evidence gives. Empty if it does not."""
        return first_difference(shown, expected)

    def fault_in_workbook(self, shown: results.WorkbookRecord, expected: results.WorkbookRecord) -> str:
        """The same for a workbook, its results aside."""
        return first_difference({**shown, "items": []}, {**expected, "items": []})

    def seals_workbook(self, book: Mapping[str, Any], sealed: Any) -> bool:
        return bool(workbook_seal(book) == sealed)

    def seals_report(self, whole: Mapping[str, Any], sealed: Any) -> bool:
        return bool(report_seal(whole) == sealed)

    def seals_entry(self, entry: Mapping[str, Any], stored: Mapping[str, Any]) -> bool:
        return bool(seal(entry, stored) == stored.get("seal"))


def replayed(key: str, entry: Any, stored: Any, format: Format | None = None) -> ItemRun | str:
    """The run, with its record built from the evidence, or why there is none."""
    try:
        whole = with_references(entry, partial(whole_key, key.partition("/")[0]))
        run = described((format or Format()).run(key, whole, stored))
        # Alone, so that an entry of the wrong shape fails here and not among the others.
        settled_entries({key: run})
    except (Refusal, Disagreement) as refusal:
        return str(refusal)
    except DamagedData as error:
        return f"its stored proof is damaged: {error}"
    except WRONG_SHAPE as error:
        return f"its entry in the results is damaged: {type(error).__name__}: {error}"
    return run


def expected_entries(runs: Mapping[str, ItemRun]) -> dict[str, results.ItemRecord]:
    """Each run's entry as a report has it."""
    return {
        key: with_references(entry, partial(reference_to, key.partition("/")[0]))
        for key, entry in settled_entries(runs).items()
    }


def first_difference(shown: Mapping[str, Any], expected: Mapping[str, Any]) -> str:
    """Empty if there is none."""
    found = next(differences(shown, expected), "")
    is_lowered = found.startswith("verdict") and expected["verdict"] == "undecided" and "reason" in expected
    return f"{found} ({expected['reason']})" if is_lowered else found


def expected_workbook(
    shown: results.WorkbookRecord, entries: Mapping[str, results.ItemRecord]
) -> results.WorkbookRecord:
    """A workbook with what it says of its results built from their `entries`. May raise `WRONG_SHAPE`."""
    key = partial(whole_key, shown["id"])
    book = cast(results.WorkbookRecord, unchecked_part(shown, results.WorkbookRecord))
    book["items"], book["findings"] = [entries[key(item["id"])] for item in shown["items"]], []
    for finding in shown["findings"]:
        standing = survivors(map(key, finding["affects"]), entries)
        expected = unchecked_part(finding, results.FindingRecord)
        expected["survives"] = [reference_to(shown["id"], other) for other in standing]
        book["findings"].append(cast(results.FindingRecord, expected))
    is_document = any(item["kind"] == "section" for item in book["items"])
    if "standings" in shown or not is_document:
        book["standings"] = status.standings(book)
    return book
