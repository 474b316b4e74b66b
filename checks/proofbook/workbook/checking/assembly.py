"""Puts the separately checked results together: final verdicts, printed proofs, findings and coverage."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from proofbook import results, status
from proofbook.replay.entries import reference_to, with_references
from proofbook.replay.runs import STATEMENT, ItemRun
from proofbook.replay.settling import STANDS, settled_entries, survivors
from proofbook.search import CONTRADICTED, SoundnessError
from proofbook.workbook.authoring.book import Fault, Finding, Workbook

FALLS = ("refuted", "vacuous")


@dataclass
class Assembly:
    """`faults` make the exit status 1, and `undecided` make it 3. Each is a `file:line: message`."""

    workbooks: list[results.WorkbookRecord] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)


def assemble(books: Sequence[Workbook], runs: Mapping[str, ItemRun]) -> Assembly:
    """Only the results that are in `runs` are reported."""
    items = {item.key: item for book in books for item in book.items if item.key in runs}
    entries = settled_entries({key: runs[key] for key in items})
    assembly = Assembly()
    for book in books:
        if any(item.key in runs for item in book.items):
            assembly.workbooks.append(_workbook(book, entries, runs, assembly))
    for workbook in assembly.workbooks:
        shortened = partial(reference_to, workbook["id"])
        workbook["items"] = [with_references(entry, shortened) for entry in workbook["items"]]
        workbook["standings"] = status.standings(workbook)
    return assembly


def _reference(key: str, book: Workbook) -> str:
    return reference_to(book.id, key)


def _step_index(fault: Fault, run: ItemRun) -> int | None:
    """A line of the source's proof goes before one of ours with the same label."""
    labelled = [i for i, link in enumerate(run.links) if fault.label and link.label == fault.label]
    return max(labelled, key=lambda i: run.record["steps"][i]["printed"], default=None)


def _finding(
    finding: Finding, book: Workbook, entries: Mapping[str, results.ItemRecord], runs: Mapping[str, ItemRun]
) -> results.FindingRecord:
    affected = dict.fromkeys(fault.item.key for fault in finding.faults)
    while more := [
        k for k, e in entries.items() if k not in affected and not affected.keys().isdisjoint(e["invokes"])
    ]:
        affected |= dict.fromkeys(more)
    main, *also = [fault for fault in finding.places if fault.item.key in entries]
    others = [key for key in affected if key in entries and (key != main.item.key or main.label)]
    return {
        "id": finding.id,
        "title": finding.title,
        "kind": finding.kind,
        "severity": finding.severity,
        "at": finding.at,
        "evidence": [_reference(item.key, book) for item in finding.evidence if item.key in entries],
        "concerns": [_reference(item.key, book) for item in finding.concerns if item.key in entries],
        "item": _reference(main.item.key, book),
        "step": _step_index(main, runs[main.item.key]),
        "also": [
            {"item": _reference(fault.item.key, book), "step": _step_index(fault, runs[fault.item.key])}
            for fault in also
        ],
        "why": finding.why,
        "transcription": finding.transcription,
        "repair": _reference(finding.repair.key, book)
        if finding.repair and finding.repair.key in entries
        else None,
        "affects": [_reference(key, book) for key in others],
        "survives": [_reference(key, book) for key in survivors(others, entries)],
    }


def _where(entry: results.Checked, id: str) -> str:
    return f"{entry['file']}:{entry['line']}: {id}"


def _acknowledged(
    book: Workbook, entries: Mapping[str, results.ItemRecord], runs: Mapping[str, ItemRun], assembly: Assembly
) -> set[tuple[str, int | None]]:
    """The results and lines that the findings point to. A finding that is no longer true is itself a
    fault."""
    pointed: set[tuple[str, int | None]] = set()
    for finding in book.findings:
        for fault in [fault for fault in finding.faults if fault.item.key in entries]:
            entry, index = entries[fault.item.key], _step_index(fault, runs[fault.item.key])
            target: results.Checked = entry if index is None else entry["steps"][index]
            pointed.add((fault.item.key, index))
            if fault.label and index is None:
                assembly.faults.append(f"{_where(entry, entry['id'])}: no line is labelled {fault.label!r}")
            elif target["verdict"] not in (*FALLS, "conditional"):
                message = f"the finding {finding.id} points here, but this is {target['verdict']}"
                assembly.faults.append(f"{_where(target, entry['id'])}: {message}")
        for entry in [entries[item.key] for item in finding.evidence if item.key in entries]:
            if entry["verdict"] not in STANDS:
                message = f"the finding {finding.id} rests on this, but it is {entry['verdict']}"
                assembly.faults.append(f"{_where(entry, entry['id'])}: {message}")
        repair = entries.get(finding.repair.key) if finding.repair else None
        if repair and repair["verdict"] in FALLS:
            message = f"this is the repair of the finding {finding.id}, but is {repair['verdict']}"
            assembly.faults.append(f"{_where(repair, repair['id'])}: {message}")
    return pointed


def _rests_on_an_assumption(run: ItemRun, step: int | None, runs: Mapping[str, ItemRun]) -> bool:
    """For a statement or one of its steps, through any number of lemmas."""

    def lemmas(run: ItemRun, ruling: str) -> list[str]:
        return [key for key, _ in run.rulings[ruling].judgement.basis.lemmas] if ruling in run.rulings else []

    pending = [run.key]
    if step is not None:
        link = run.links[step]
        pending = list(link.leans_on) if link.lies_in else lemmas(run, link.ruling)
    under: set[str] = set()
    while pending:
        if (key := pending.pop()) not in under and key in runs:
            under.add(key)
            pending += lemmas(runs[key], STATEMENT)
    return any(runs[key].record["kind"] == "assumption" for key in under)


def _workbook(
    book: Workbook, entries: Mapping[str, results.ItemRecord], runs: Mapping[str, ItemRun], assembly: Assembly
) -> results.WorkbookRecord:
    pointed = _acknowledged(book, entries, runs, assembly)
    items = [item for item in book.items if item.key in entries]
    for item in items:
        entry = entries[item.key]
        if variants := [other.id for other in book.items if other.role.get("restates") == item.id]:
            entry["variants"] = variants
        parts: list[tuple[int | None, results.Checked]] = [(None, entry), *enumerate(entry["steps"])]
        for index, part in parts:
            message = f"{_where(part, item.id)}: {part['verdict']}"
            note = part["numeric"].get("note", "") if "numeric" in part else ""
            is_assumed = part["verdict"] == "cited" and _rests_on_an_assumption(runs[item.key], index, runs)
            if is_assumed and (
                note.startswith(CONTRADICTED) or item.kind == "assumption" and "fails" in note
            ):
                assembly.faults.append(
                    f"{message}, but it fails at a test point, so an assumption seems false"
                )
            elif part["verdict"] in STANDS and note.startswith(CONTRADICTED):
                raise SoundnessError(f"{_where(part, item.id)}: {note.removeprefix(CONTRADICTED)}")
            if part["verdict"] in FALLS and (item.key, index) not in pointed:
                assembly.faults.append(f"{message}, and no finding says why: {part['text']}")
            if part["verdict"] in ("supported", "undecided") and not item.open:
                point = ", ".join(f"{name} = {value}" for name, value in part.get("suspect", {}).items())
                doubt = f"; it seems to fail at {point}, which is not confirmed" if point else ""
                assembly.undecided.append(f"{message}: {part.get('reason', part['text'])}{doubt}")
    found = [finding for finding in book.findings if any(f.item.key in entries for f in finding.places)]
    found.sort(key=lambda finding: finding.rank)
    workbook: results.WorkbookRecord = {
        "id": book.id,
        "title": book.title,
        "source": book.source,
        "about": book.about,
        "items": [entries[item.key] for item in items],
        "findings": status.ranked([_finding(finding, book, entries, runs) for finding in found]),
        "coverage": [
            {
                "place": place,
                "items": [_reference(i.key, book) for i in covering if i.key in entries],
                "note": note,
            }
            for place, covering, note in book.coverage
            if not covering or any(item.key in entries for item in covering)
        ],
    }
    return workbook
