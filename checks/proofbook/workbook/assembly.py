"""Puts the separately checked results together: final verdicts, printed proofs, findings and coverage."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field

from proofbook import results
from proofbook.kernel import settle
from proofbook.workbook.book import Fault, Finding, Item, Workbook
from proofbook.workbook.checking import PRINTED, STATEMENT, ItemRun

STANDS = ("proved", "cited")
FALLS = ("refuted", "vacuous")


@dataclass
class Assembly:
    """`faults` make the exit status 1, and `undecided` make it 3. Each is a `file:line: message`."""

    workbooks: list[results.Workbook] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)


def assemble(books: Sequence[Workbook], runs: Mapping[str, ItemRun]) -> Assembly:
    """Only the results that are in `runs` are reported."""
    items = {item.key: item for book in books for item in book.items if item.key in runs}
    judgements = {
        _name(key, name): ruling.judgement
        for key, run in runs.items()
        for name, ruling in run.rulings.items()
    }
    settled = settle(
        judgements, {key: item.claim for key, item in items.items() if item.kind == "assumption"}
    )
    entries = {key: _with_verdicts(runs[key], settled) for key in items}
    for key, item in items.items():
        if entries[key]["printed_proof"] != "none":
            entries[key]["printed_proof"] = _printed_verdict(item, entries, settled)
    assembly = Assembly()
    for book in books:
        if any(item.key in runs for item in book.items):
            assembly.workbooks.append(_workbook(book, entries, runs, assembly))
    for key, entry in entries.items():
        _shorten_references(entry, items[key].book)
    return assembly


def _name(key: str, ruling: str) -> str:
    return key if ruling == STATEMENT else f"{key}#{ruling}"


def _unsettled(entry: results.Checked) -> str:
    """Without the kernel's word, nothing is better than supported."""
    return "supported" if entry["verdict"] == "supported" else "undecided"


def _with_verdicts(run: ItemRun, settled: Mapping[str, tuple[str, str]]) -> results.Item:
    entry = deepcopy(run.record)
    entry["verdict"], reason = settled.get(run.key, (_unsettled(entry), ""))
    if reason:
        entry["reason"] = reason
    if STATEMENT in run.rulings:
        basis = run.rulings[STATEMENT].judgement.basis
        entry["rests_on"] = sorted({key for key, _ in basis.lemmas})
        entry["rules"], entry["facts"], entry["citations"] = map(
            sorted, (basis.rules, basis.facts, basis.citations)
        )
    leaning: set[str] = set()
    for step, link in zip(entry["steps"], run.links, strict=True):
        verdict, reason = settled.get(_name(run.key, link.ruling), (_unsettled(step), ""))
        if link.lies_in and verdict in (*STANDS, "refuted"):
            # A line is cited from the first use of a citation on, since any later line may lean on that one.
            if link.cites or any(settled[key][0] == "cited" for key in step.get("uses", [])):
                leaning.add(link.ruling)
            verdict = "cited" if link.ruling in leaning else "proved"
        step["verdict"] = verdict
        if reason:
            step["reason"] = reason
    return entry


def _printed_verdict(
    item: Item, entries: Mapping[str, results.Item], settled: Mapping[str, tuple[str, str]]
) -> str:
    entry = entries[item.key]
    lines = [step["verdict"] for step in entry["steps"] if step["printed"]]
    invoked = [entries[key]["verdict"] if key in entries else "undecided" for key in entry["invokes"]]
    if "refuted" in (*lines, *invoked):
        return "broken"
    whole, _ = settled.get(_name(item.key, PRINTED if item.printed_writer else STATEMENT), ("undecided", ""))
    return "valid" if all(verdict in STANDS for verdict in (whole, *lines, *invoked)) else "incomplete"


def _reference(key: str, book: Workbook) -> str:
    return key.removeprefix(f"{book.id}/")


def _shorten_references(entry: results.Item, book: Workbook) -> None:
    for keys in (entry["rests_on"], entry["invokes"], *[step.get("uses", []) for step in entry["steps"]]):
        keys[:] = [_reference(key, book) for key in keys]


def _step_index(fault: Fault, run: ItemRun) -> int | None:
    return (
        next((i for i, link in enumerate(run.links) if link.label == fault.label), None)
        if fault.label
        else None
    )


def _finding(
    finding: Finding, book: Workbook, entries: Mapping[str, results.Item], runs: Mapping[str, ItemRun]
) -> results.Finding:
    affected = dict.fromkeys(fault.item.key for fault in finding.faults)
    while more := [
        k for k, e in entries.items() if k not in affected and not affected.keys().isdisjoint(e["invokes"])
    ]:
        affected |= dict.fromkeys(more)
    main = finding.faults[0]
    others = [key for key in affected if key in entries and (key != main.item.key or main.label)]
    return {
        "id": finding.id,
        "title": finding.title,
        "kind": finding.kind,
        "item": _reference(main.item.key, book),
        "step": _step_index(main, runs[main.item.key]),
        "why": finding.why,
        "transcription": finding.transcription,
        "repair": _reference(finding.repair.key, book)
        if finding.repair and finding.repair.key in entries
        else None,
        "affects": [_reference(key, book) for key in others],
        "survives": [_reference(key, book) for key in others if entries[key]["verdict"] in STANDS],
    }


def _where(entry: results.Checked, id: str) -> str:
    return f"{entry['file']}:{entry['line']}: {id}"


def _acknowledged(
    book: Workbook, entries: Mapping[str, results.Item], runs: Mapping[str, ItemRun], assembly: Assembly
) -> set[tuple[str, int | None]]:
    """The results and lines that the findings point to. A finding that is no longer true is itself a fault."""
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
    return pointed


def _workbook(
    book: Workbook, entries: Mapping[str, results.Item], runs: Mapping[str, ItemRun], assembly: Assembly
) -> results.Workbook:
    pointed = _acknowledged(book, entries, runs, assembly)
    items = [item for item in book.items if item.key in entries]
    for item in items:
        entry = entries[item.key]
        parts: list[tuple[int | None, results.Checked]] = [(None, entry), *enumerate(entry["steps"])]
        for index, part in parts:
            message = f"{_where(part, item.id)}: {part['verdict']}"
            if part["verdict"] in FALLS and (item.key, index) not in pointed:
                assembly.faults.append(f"{message}, and no finding says why: {part['text']}")
            if part["verdict"] in ("supported", "undecided") and not item.open:
                assembly.undecided.append(f"{message}: {part.get('reason', part['text'])}")
    found = [finding for finding in book.findings if finding.faults[0].item.key in entries]
    return {
        "id": book.id,
        "title": book.title,
        "source": book.source,
        "about": book.about,
        "items": [entries[item.key] for item in items],
        "findings": [_finding(finding, book, entries, runs) for finding in found],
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
