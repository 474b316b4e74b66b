"""The results, cross-referenced: anchors, tallies, ranked findings and who depends on whom."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from proofbook.render import words
from proofbook.render.notation import Shared, shared_notation
from proofbook.render.printable import all_printable
from proofbook.results import Checked, Coverage, Exercise, Figure, Finding, Item, Results, Step, Workbook

_FAULTS = ("refuted", "vacuous", "conditional")


def anchor(*parts: str | int) -> str:
    """Made of ids alone, so that a link outlives any change of title or order. Distinct ids stay distinct."""
    return ".".join(re.sub(r"[^A-Za-z0-9-]", lambda odd: f"_{ord(odd[0]):x}_", str(part)) for part in parts)


def book_anchor(book: Workbook) -> str:
    return anchor(f"text-{book['id']}")


def tally(verdicts: Iterable[str]) -> dict[str, int]:
    counts = Counter(verdicts)
    return {
        verdict: counts[verdict]
        for verdict in {**words.VERDICTS, **words.PROOFS, **counts}
        if counts[verdict]
    }


def coverage_of(book: Workbook) -> list[Coverage]:
    """Places that differ only in their numbers go in the order of those."""
    kinds = list(dict.fromkeys(re.sub(r"\d+", "", row["place"]) for row in book["coverage"]))

    def order(row: Coverage) -> tuple[int, list[str]]:
        numbers = [number.zfill(20) for number in re.findall(r"\d+", row["place"])]
        return kinds.index(re.sub(r"\d+", "", row["place"])), numbers

    return sorted(book["coverage"], key=order)


def verdicts_of(item: Item) -> list[str]:
    """What an item adds to the totals: its statement or, for a section of a document, each step."""
    return [item["verdict"]] if words.has_statement(item) else [step["verdict"] for step in item["steps"]]


@dataclass(eq=False)
class Entry:
    """An item in its place."""

    book: Workbook
    item: Item
    name: str = ""  # its id, with its workbook's if another has the same
    rests_on: list[Entry] = field(default_factory=list)
    invokes: list[Entry] = field(default_factory=list)
    used_by: list[Entry] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    inherits: list[Fault] = field(default_factory=list)  # faults in what its printed proof invokes
    is_added: bool = False  # the source does not state it

    @property
    def anchor(self) -> str:
        return anchor(self.book["id"], self.item["id"])

    @property
    def title(self) -> str:
        return self.item["title"] or self.item["id"]

    @property
    def is_helper(self) -> bool:
        """A lemma of the workbook's own, which only its proofs need."""
        is_repair = any(finding["repair"] == self.item["id"] for finding in self.book["findings"])
        is_shown = is_repair or self.faults or self.figures or self.item.get("first_useful")
        return self.is_added and self.item["kind"] == "lemma" and not is_shown

    @property
    def place(self) -> str:
        return words.ADDED if self.is_added else self.item["at"]

    @property
    def figures(self) -> list[Figure]:
        """Those that no finding shows."""
        shown = {finding["id"] for finding in self.book["findings"]}
        figures = self.book.get("figures", [])
        return [f for f in figures if f["item"] == self.item["id"] and f.get("finding") not in shown]


@dataclass(eq=False)
class Fault:
    """A finding in its place."""

    entry: Entry
    finding: Finding
    rank: int = 0

    @property
    def anchor(self) -> str:
        return anchor(self.entry.book["id"], "finding", self.finding["id"])

    @property
    def kind(self) -> str:
        return words.FINDING_KINDS.get(self.finding["kind"], self.finding["kind"])

    @property
    def step(self) -> Step | None:
        at = self.finding["step"]
        return None if at is None else self.entry.item["steps"][at]

    @property
    def subject(self) -> str:
        if (at := self.finding["step"]) is None:
            return "The statement"
        chain, number = words.line_of(self.entry.item, at)
        return f"Line {number} of the printed proof" if chain == "printed" else f"Step {number}"

    @property
    def subject_anchor(self) -> str:
        at = self.finding["step"]
        return self.entry.anchor + ("" if at is None else "." + anchor(*words.line_of(self.entry.item, at)))

    @property
    def claim(self) -> Checked:
        return self.step or self.entry.item

    @property
    def at(self) -> str:
        return (self.step.get("at") if self.step else "") or self.entry.item["at"]

    @property
    def others(self) -> list[str]:
        """The other results in which it explains a fault."""
        names = (place["item"] for place in self.finding.get("also", []))
        return [name for name in dict.fromkeys(names) if name != self.finding["item"]]

    @property
    def all_survive(self) -> bool:
        return bool(self.finding["affects"]) and self.finding["affects"] == self.finding["survives"]

    @property
    def figures(self) -> list[Figure]:
        return [f for f in self.entry.book.get("figures", []) if f.get("finding") == self.finding["id"]]


def _unexplained(item: Item, taken: set[int | None]) -> Iterator[Finding]:
    """A finding for each fault that the workbook says nothing of, so that none is left off the first page."""
    claims: list[tuple[int | None, Checked]] = list(enumerate(item["steps"]))
    if words.has_statement(item):
        claims = [] if taken else [(None, item)] if item["verdict"] in _FAULTS else claims
    for at, claim in claims:
        # A document often leaves a natural condition unsaid, and that is no fault.
        usual = claim["verdict"] == "conditional" and not words.has_statement(item)
        if claim["verdict"] in _FAULTS and at not in taken and not usual:
            kind = "false-statement" if at is None else "false-step"
            subject = "the statement" if at is None else f"step {words.line_of(item, at)[1]}"
            yield Finding(
                id=f"{item['id']}-{'statement' if at is None else at + 1}",
                title=f"{item['title'] or item['id']}: {subject} is {claim['verdict']}",
                kind="missing-hypothesis" if claim["verdict"] == "conditional" else kind,
                item=item["id"],
                step=at,
                why="",
                transcription="",
                repair=None,
                affects=[],
                survives=[],
            )


class Index:
    def __init__(self, results: Results) -> None:
        results = all_printable(results)
        self.results, self.books = results, results["workbooks"]
        self.entries = [Entry(book, item) for book in self.books for item in book["items"]]
        self._notation = {book["id"]: shared_notation(book, book_anchor(book)) for book in self.books}
        listed = {"facts": results["trusted"]["facts"], "citations": results["trusted"]["citations"]}
        self.trusted_anchors = {
            e["name"]: anchor("trusted", kind, e["name"]) for kind in listed for e in listed[kind]
        }
        ids = Counter(entry.item["id"] for entry in self.entries)
        self._by_id = {(entry.book["id"], entry.item["id"]): entry for entry in self.entries}
        for entry in self.entries:
            entry.rests_on = self.find_all(entry.book, entry.item["rests_on"])
            entry.invokes = self.find_all(entry.book, entry.item["invokes"])
            for earlier in dict.fromkeys(entry.rests_on + entry.invokes):
                earlier.used_by.append(entry)
            entry.name = (
                f"{entry.book['id']}/{entry.item['id']}" if ids[entry.item["id"]] > 1 else entry.item["id"]
            )
        self._mark_additions()
        self.faults = sorted(self._faults(), key=_consequence)
        for rank, fault in enumerate(self.faults, 1):
            fault.rank = rank
            for entry in self.find_all(fault.entry.book, fault.finding["affects"]):
                entry.inherits += [fault] * (fault not in entry.faults)

    def _mark_additions(self) -> None:
        """A result with no place is ours if its neighbours have one, or if its workbook serves another."""
        books = {
            entry.book["id"]
            for entry in self.entries
            if entry.item["at"] or any(user.book is not entry.book for user in entry.used_by)
        }
        for entry in self.entries:
            has_no_place = words.has_statement(entry.item) and not entry.item["at"]
            entry.is_added = has_no_place and entry.book["id"] in books

    def _faults(self) -> Iterator[Fault]:
        """Each is also listed under every result that it points to."""
        explained: dict[Entry, set[int | None]] = {entry: set() for entry in self.entries}
        for book in self.books:
            for finding in book["findings"]:
                places = [
                    (finding["item"], finding["step"]),
                    *[(p["item"], p["step"]) for p in finding.get("also", [])],
                ]
                found = [(entry, step) for name, step in places if (entry := self.find(book, name))]
                yield (fault := Fault(found[0][0], finding))
                for entry, step in found:
                    explained[entry].add(step)
                    entry.faults += [fault] * (fault not in entry.faults)
        for entry in self.entries:
            unexplained = [Fault(entry, finding) for finding in _unexplained(entry.item, explained[entry])]
            entry.faults += unexplained
            yield from unexplained

    @property
    def title(self) -> str:
        return f"Audit: {self.books[0]['title']}" if len(self.books) == 1 else "Audit report"

    def where(self, book: Workbook, at: str = "") -> str:
        """A place, with its text if the report has several."""
        return ", ".join(filter(None, [words.short_name(book) if len(self.books) > 1 else "", at]))

    def shared(self, book: Workbook | None) -> dict[str, Shared]:
        return self._notation[book["id"]] if book else {}

    def find(self, book: Workbook, reference: str | None) -> Entry | None:
        """The item that `book` means by `reference`, unless the run left it out."""
        other, _, name = (reference or "").rpartition("/")
        return self._by_id.get((book["id"], reference or "")) or self._by_id.get((other, name))

    def find_all(self, book: Workbook, references: Iterable[str]) -> list[Entry]:
        return [entry for reference in references if (entry := self.find(book, reference))]

    def of(self, book: Workbook) -> list[Entry]:
        return [entry for entry in self.entries if entry.book is book]

    def reading_order(self, book: Workbook) -> list[Entry]:
        """Helpers are left out, unless the workbook has nothing of a source's to put first."""
        entries = self.of(book)
        return entries if all(e.is_added for e in entries) else [e for e in entries if not e.is_helper]

    def tally(self, *books: Workbook) -> dict[str, int]:
        return tally(v for book in books or self.books for item in book["items"] for v in verdicts_of(item))

    def groups(self) -> dict[str, dict[str, int]]:
        """The totals of what the sources themselves say."""
        counts = tally(v for entry in self.entries if not entry.is_added for v in verdicts_of(entry.item))
        found = {name: {v: counts[v] for v in group if v in counts} for name, group in words.GROUPS.items()}
        return {name: totals for name, totals in found.items() if totals or name != words.UNDER_CONDITIONS}

    def added(self) -> dict[str, int]:
        return tally(entry.item["verdict"] for entry in self.entries if entry.is_added)

    def proofs(self, *books: Workbook) -> dict[str, int]:
        printed = (item["printed_proof"] for book in books or self.books for item in book["items"])
        return tally(verdict for verdict in printed if verdict in words.PROOFS)

    def verdicts(self) -> list[str]:
        """Every verdict that the report shows."""
        steps = [step["verdict"] for entry in self.entries for step in entry.item["steps"]]
        return list(tally([*self.tally(), *steps, *self.proofs()]))

    def unsettled(self) -> list[Entry]:
        wanted = words.GROUPS["What is not settled"]
        return [entry for entry in self.entries if any(v in wanted for v in verdicts_of(entry.item))]

    def unchecked(self) -> list[tuple[Workbook, str, str]]:
        """Each place in a text that no item covers, other than a definition, and the reason."""
        rows = ((book, row) for book in self.books for row in book["coverage"])
        return [
            (b, row["place"], row["note"])
            for b, row in rows
            if not row["items"] and row["note"] != "definition"
        ]

    def exercises(self) -> list[tuple[Workbook, Exercise]]:
        return [(book, exercise) for book in self.books for exercise in book.get("exercises", [])]

    def extent(self) -> str:
        statements = sum(words.has_statement(entry.item) for entry in self.entries)
        steps = words.count(sum(len(entry.item["steps"]) for entry in self.entries), "step")
        examined = f"{words.count(statements, 'statement')} and {steps}" if statements else steps
        if added := sum(self.added().values()):
            examined = f"{words.count(statements - added, 'statement')} of the source"
        return f"This audit covers {examined}, and has {words.count(len(self.faults), 'finding')}."


def _consequence(fault: Fault) -> tuple[int, int, bool, int]:
    """By kind; then by how many results fall with it, theorems first; then by how many lean on it."""
    finding, kinds = fault.finding, list(words.FINDING_KINDS)
    kind = kinds.index(finding["kind"]) if finding["kind"] in kinds else len(kinds)
    lost = len(set(finding["affects"]) - set(finding["survives"]))
    return kind, -lost, fault.entry.item["kind"] != "theorem", -len(finding["affects"])
