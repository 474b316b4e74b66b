"""The results, with the links between them followed: what uses what, and where each fault lies."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from proofbook import status
from proofbook.render import words
from proofbook.render.content.notation import Notation
from proofbook.render.model import Hyperlink
from proofbook.render.printable import all_printable, has_control
from proofbook.results import (
    Checked,
    ExerciseRecord,
    Figure,
    FindingRecord,
    ItemRecord,
    Results,
    Standing,
    StepRecord,
    WorkbookRecord,
)

FAULTS = ("refuted", "vacuous", "conditional")
# A reading that so many results share is stated once, for their text.
_STANDING_FROM = 3
_CLASSES = {"major": "Mistake", "minor": "Mistake", "slip": "Slip", "remark": "Remark"}


def anchor(*parts: str | int) -> str:
    """Made of ids alone, so that a link outlives any change of title or order. Distinct ids stay distinct."""
    return ".".join(re.sub(r"[^A-Za-z0-9-]", lambda odd: f"_{ord(odd[0]):x}_", str(part)) for part in parts)


def tally(verdicts: Iterable[str]) -> dict[str, int]:
    """How often each verdict occurs, the best first."""
    counts = Counter(verdicts)
    return {verdict: counts[verdict] for verdict in {**words.VERDICTS, **counts} if counts[verdict]}


def verdicts_of(item: ItemRecord) -> list[str]:
    """What an item adds to the totals: its statement or, for a section of a document, each step."""
    return [item["verdict"]] if words.has_statement(item) else [step["verdict"] for step in item["steps"]]


@dataclass(eq=False)
class Text:
    """A workbook in its place."""

    book: WorkbookRecord
    entries: list[PlacedItem] = field(default_factory=list)
    faults: list[PlacedFinding] = field(default_factory=list)
    is_borrowed: bool = False  # it is here only for the lemmas that another workbook uses

    def __post_init__(self) -> None:
        self.anchor = anchor(f"text-{self.book['id']}")
        self.is_document = any(not words.has_statement(item) for item in self.book["items"])
        self.notation = Notation(self.book, self.anchor)
        uses = Counter(reading for item in self.book["items"] for reading in set(item["readings"]))
        every = dict.fromkeys(reading for item in self.book["items"] for reading in item["readings"])
        self.standing_readings = [reading for reading in every if uses[reading] >= _STANDING_FROM]

    @property
    def link(self) -> Hyperlink:
        return Hyperlink(self.book["title"], self.anchor)

    @cached_property
    def standings(self) -> list[Standing]:
        return [] if self.is_document else self.book.get("standings") or status.standings(self.book)

    def bearing_on(self, entry: PlacedItem) -> list[PlacedFinding]:
        """Its own findings and, for a numbered result, the mistakes that its printed proof inherits."""
        listed = [id for row in self.standings if row["item"] == entry.item["id"] for id in row["findings"]]
        return [fault for fault in self.faults if fault.finding["id"] in listed or fault in entry.faults]

    def of_class(self, name: str) -> list[PlacedFinding]:
        """Its mistakes, its slips or its remarks, in their order."""
        return [fault for fault in self.faults if fault.noun == name]


@dataclass(eq=False)
class PlacedItem:
    """An item in its place."""

    text: Text
    item: ItemRecord
    rests_on: list[PlacedItem] = field(default_factory=list)
    invokes: list[PlacedItem] = field(default_factory=list)
    used_by: list[PlacedItem] = field(default_factory=list)
    faults: list[PlacedFinding] = field(
        default_factory=list
    )  # the findings that point to it, or are about it
    is_added: bool = False  # the source does not state it

    def __post_init__(self) -> None:
        self.anchor = anchor(self.text.book["id"], self.item["id"])
        self.title = self.item["title"] or self.item["id"]
        self.lines = words.line_numbers(self.item)

    @property
    def link(self) -> Hyperlink:
        """By its number, if it has one."""
        number = self.item.get("number")
        return Hyperlink(number or self.title, self.anchor, self.title if number else "")

    @property
    def place(self) -> str:
        return words.ADDED if self.is_added else self.item["at"]

    def line_link(self, index: int) -> Hyperlink:
        """In a document it is a step, since there a line is one of the file."""
        noun = "line" if words.has_statement(self.item) else "step"
        chain, number = self.lines[index]
        return Hyperlink(f"{noun} {number}", f"{self.anchor}.{chain}.{number}")


@dataclass(eq=False)
class PlacedFinding:
    """A finding in its place. `places` are the results and the steps that it points to."""

    finding: FindingRecord
    places: list[tuple[PlacedItem, int | None]]
    number: int = 0

    def __post_init__(self) -> None:
        self.entry, self.index = self.places[0]
        self.severity = status.severity_of(self.finding)
        self.noun = _CLASSES[self.severity]
        self.anchor = anchor(self.entry.text.book["id"], "finding", self.finding["id"])

    @property
    def name(self) -> str:
        return f"{self.noun} {self.number}"

    @property
    def link(self) -> Hyperlink:
        return Hyperlink(self.name, self.anchor, self.finding["title"])

    @property
    def grade(self) -> str:
        """Major or minor, if it is a mistake that the workbook has weighed."""
        return self.severity if self.noun == "Mistake" and self.finding["why"] else ""

    @property
    def step(self) -> StepRecord | None:
        return None if self.index is None else self.entry.item["steps"][self.index]

    @property
    def claim(self) -> Checked:
        return self.step or self.entry.item

    @property
    def broken(self) -> list[tuple[PlacedItem, int | None]]:
        """Those of its places that do not stand. A finding may rest on proved results alone."""
        return [
            (entry, index)
            for entry, index in self.places
            if (entry.item if index is None else entry.item["steps"][index])["verdict"] in FAULTS
        ]

    @property
    def at(self) -> str:
        own = (self.step.get("at") if self.step else "") or self.entry.item["at"]
        is_document = self.entry.text.is_document
        return words.place(self.claim) if is_document else self.finding.get("at") or own

    @property
    def figures(self) -> list[Figure]:
        return [f for f in self.entry.text.book.get("figures", []) if f.get("finding") == self.finding["id"]]


def _unexplained(entry: PlacedItem, taken: set[int | None]) -> Iterator[PlacedFinding]:
    """A finding for each fault that the workbook says nothing of, so that none is left off the first page."""
    item = entry.item
    claims: list[tuple[int | None, Checked]] = list(enumerate(item["steps"]))
    if words.has_statement(item) and item["verdict"] in FAULTS:
        claims = [] if taken else [(None, item)]
    for at, claim in claims:
        # A document often leaves a natural condition unsaid, and that is no fault.
        usual = claim["verdict"] == "conditional" and not words.has_statement(item)
        if claim["verdict"] in FAULTS and at not in taken and not usual:
            subject = "the statement" if at is None else entry.line_link(at).text
            finding = FindingRecord(
                id=f"{item['id']}-{'statement' if at is None else at + 1}",
                title=f"{entry.link.text}: {subject} is {claim['verdict']}",
                kind="false-statement" if at is None and claim["verdict"] == "refuted" else "broken-proof",
                item=item["id"],
                step=at,
                why="",
                transcription="",
                repair=None,
                affects=[],
                survives=[],
            )
            yield PlacedFinding(finding, [(entry, at)])


def shortest_path(
    start: PlacedItem, end: PlacedItem, edges: Callable[[PlacedItem], list[PlacedItem]]
) -> list[PlacedItem]:
    """From `start` to `end`, both included. Empty if there is none."""
    paths = {start: [start]}
    queue = [start]
    for entry in queue:
        for other in edges(entry):
            if other not in paths:
                paths[other] = [*paths[entry], other]
                queue.append(other)
    return paths.get(end, [])


class Index:
    """All the results of a report."""

    def __init__(self, results: Results) -> None:
        self.results: Results = all_printable(results) if has_control(results) else results
        self.texts = [Text(book) for book in self.results["workbooks"]]
        for text in self.texts:
            text.entries = [PlacedItem(text, item) for item in text.book["items"]]
        self.entries = [entry for text in self.texts for entry in text.entries]
        self._by_id = {(entry.text.book["id"], entry.item["id"]): entry for entry in self.entries}
        trusted = self.results["trusted"]
        listed = {"facts": trusted["facts"], "rules": trusted["rules"]}
        self.trusted_anchors = {
            (kind, entry["name"]): anchor("trusted", kind, entry["name"])
            for kind, entries in listed.items()
            for entry in entries
        }
        for entry in self.entries:
            entry.rests_on = self.find_all(entry.text, entry.item["rests_on"])
            entry.invokes = self.find_all(entry.text, entry.item["invokes"])
            for earlier in dict.fromkeys(entry.rests_on + entry.invokes):
                earlier.used_by.append(entry)
        for text in self.texts:
            self._mark_additions(text)
            self._place_findings(text)
        self.sources = [text for text in self.texts if not text.is_borrowed]

    def _mark_additions(self, text: Text) -> None:
        """A result with no place is ours if its neighbours have one, or if its workbook serves another."""
        has_places = any(entry.item["at"] for entry in text.entries)
        is_used = any(user.text is not text for entry in text.entries for user in entry.used_by)
        is_toolbox = text.book["id"].startswith("toolbox") and len(self.texts) > 1
        text.is_borrowed = is_toolbox or (is_used and not has_places and not text.book["findings"])
        for entry in text.entries:
            has_no_place = words.has_statement(entry.item) and not entry.item["at"]
            entry.is_added = has_no_place and (has_places or text.is_borrowed)

    def _place_findings(self, text: Text) -> None:
        explained: dict[PlacedItem, set[int | None]] = {entry: set() for entry in self.entries}
        for finding in text.book["findings"]:
            named = [(place["item"], place["step"]) for place in finding.get("also", [])]
            named.insert(0, (finding["item"], finding["step"]))
            places = [(entry, step) for name, step in named if (entry := self.find(text, name))]
            text.faults.append(PlacedFinding(finding, places))
            for entry, step in places:
                explained[entry].add(step)
        text.faults += [fault for entry in text.entries for fault in _unexplained(entry, explained[entry])]
        text.faults.sort(key=lambda fault: status.SEVERITIES.index(fault.severity))
        counts: Counter[str] = Counter()
        for fault in text.faults:
            counts[fault.noun] += 1
            fault.number = counts[fault.noun]
            concerned = self.find_all(text, fault.finding.get("concerns", []))
            for entry in dict.fromkeys([*[entry for entry, _ in fault.places], *concerned]):
                entry.faults.append(fault)

    def find(self, text: Text, reference: str | None) -> PlacedItem | None:
        """The item that `text` means by `reference`, unless the run left it out."""
        other, _, name = (reference or "").rpartition("/")
        return self._by_id.get((text.book["id"], reference or "")) or self._by_id.get((other, name))

    def find_all(self, text: Text, references: Iterable[str]) -> list[PlacedItem]:
        return [entry for reference in references if (entry := self.find(text, reference))]

    def exercises(self) -> list[tuple[Text, ExerciseRecord]]:
        return [(text, exercise) for text in self.texts for exercise in text.book.get("exercises", [])]
