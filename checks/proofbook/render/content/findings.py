"""The page of findings: each text's mistakes by severity, its table of errata, and its remarks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofbook.render import words
from proofbook.render.content import parts
from proofbook.render.content.index import Index, PlacedFinding, PlacedItem, Text
from proofbook.render.content.notation import shown_by, where
from proofbook.render.content.texts import statement
from proofbook.render.model import (
    Block,
    Card,
    Code,
    Headline,
    Hyperlink,
    Listing,
    Page,
    Paragraph,
    Row,
    Span,
    Spans,
    Statement,
    Strong,
    Tier,
    facts,
    group,
    math,
    paragraph,
    table,
)
from proofbook.results import Definition

ANCHOR = "findings"


def _place(entry: PlacedItem, step: int | None) -> list[Span]:
    return [entry.link] if step is None else [entry.link, ", ", entry.line_link(step)]


def _places(places: list[tuple[PlacedItem, int | None]]) -> list[Span]:
    return [span for place in places for span in ("; ", *_place(*place))][1:]


def _label(fault: PlacedFinding) -> str:
    if fault.entry.text.is_document:
        return "The text’s claim"
    if fault.step and (fault.step["printed"] or not fault.entry.is_added):
        return "The text’s line" if fault.step["printed"] else "A line of the proof"
    return "The claim, as the audit puts it" if fault.entry.is_added else "The text’s claim"


def _claim(fault: PlacedFinding) -> tuple[Statement, list[Spans]]:
    """The formula with its hypotheses, and apart from that what its symbols mean."""
    item, step = fault.entry.item, fault.step
    given = [*item["given"], *([*step["given"], *step.get("draws", [])] if step else [])]
    variables = [*item["variables"], *(step.get("variables", []) if step else [])]
    definitions = shown_by(item, item)
    if step:
        # Of the result's own symbols, only those of its hypotheses are shown here.
        shown = " ".join(formula["latex"] for formula in [step, *given, *shown_by(item, step)])
        definitions = [*shown_by(item, step), *_occurring(definitions, shown, shown_by(item, step))]
    meanings = [*parts.context(variables, []), *where(definitions)]
    return Statement(math(fault.claim), parts.context([], given), label=_label(fault)), meanings


def _occurring(candidates: list[Definition], latex: str, defined: list[Definition]) -> list[Definition]:
    """Those whose symbols occur in the LaTeX, or in another of them. Each comes before those that it uses."""
    found = []
    for definition in candidates:
        pieces = re.split(r"#\d", definition.get("symbol", ""))
        if definition not in defined and all(piece in latex for piece in pieces):
            found.append(definition)
            latex += definition["latex"]
    return found


def _consequences(index: Index, fault: PlacedFinding) -> Iterator[Row]:
    text, finding = fault.entry.text, fault.finding
    yield "Shown by", parts.links(index.find_all(text, finding.get("evidence", [])))
    yield "Concerns", parts.links(index.find_all(text, finding.get("concerns", [])))
    affected = [entry for entry in index.find_all(text, finding["affects"]) if not entry.is_added]
    standing = index.find_all(text, finding["survives"])
    yield "Proved all the same", parts.links(entry for entry in affected if entry in standing)
    yield "Falls with it", parts.links(e for e in affected if e not in standing and e is not fault.entry)


def _refutation(fault: PlacedFinding) -> Iterator[Block]:
    claim, meanings = _claim(fault)
    names = parts.names_in(fault.entry.item, fault.step) if fault.step else None
    yield claim
    yield from facts(
        [
            ("Verdict", [parts.badge(fault.claim["verdict"]), " in ", *_place(fault.entry, fault.index)]),
            ("As written", [Code(fault.step["source"])] if fault.step and "source" in fault.step else []),
            *parts.evidence(fault.claim, names),
        ]
    )
    defined = [Paragraph(line, "formula") for line in meanings]
    rest = facts([parts.rest_of_witness(fault.claim, names)] if names is not None else [])
    yield from group("What the symbols mean", [*defined, *rest], folded=True)


def _repair(repair: PlacedItem) -> Iterator[Block]:
    yield Paragraph([Strong("Repair."), " ", repair.link, " ", parts.badge(repair.item["verdict"])])
    yield from group("", [statement(repair, "The repaired statement")], Tier.AFTER)


def finding_card(index: Index, fault: PlacedFinding) -> Card:
    """Plain sentences, the claim, the witness and the repair. The formal detail is folded."""
    finding, text = fault.finding, fault.entry.text
    is_refuted = (fault.entry, fault.index) in fault.broken
    blocks = [*paragraph(finding["why"]), *(_refutation(fault) if is_refuted else ())]
    if repair := index.find(text, finding["repair"]):
        blocks += _repair(repair)
    asked = [("A fault of the transcription?", [finding["transcription"]])]
    blocks += facts([*_consequences(index, fault), *asked])
    blocks += group("", [parts.drawing(text, figure) for figure in fault.figures], Tier.AFTER)
    detail = [
        *facts([("Also at", _places(fault.broken[1:])), *parts.readings(fault.entry)] if is_refuted else []),
        *([Listing(fault.claim["reproduce"].strip())] if is_refuted and "reproduce" in fault.claim else []),
    ]
    title = "Readings, and the numbers by mpmath alone" if "reproduce" in fault.claim else "Readings"
    blocks += group(title, detail, Tier.AFTER, folded=True)
    grade = f"{fault.name}, {fault.grade}" if fault.grade else fault.name
    kicker = " · ".join(filter(None, [grade, fault.at]))
    return Card("finding", fault.anchor, finding["title"], [kicker], blocks, [fault.claim["verdict"]])


def _erratum(index: Index, fault: PlacedFinding) -> list[Spans]:
    finding = fault.finding
    said: list[Span] = [Strong(words.sentence(finding["title"])), f" {finding['why']}"]
    if finding["transcription"]:
        said.append(f" The transcription’s? {finding['transcription']}")
    checked: list[Span] = ["Refuted as printed: ", *_places(fault.broken), ". "] if fault.broken else []
    if repair := index.find(fault.entry.text, finding["repair"]):
        checked += ["Mended: ", repair.link, " ", parts.badge(repair.item["verdict"])]
    return [[Hyperlink(fault.name, fault.anchor, "Permanent link")], [fault.at], said, checked]


def _of_text(index: Index, text: Text) -> Iterator[Block]:
    yield Headline(text.book["title"], f"{text.anchor}.findings")
    yield from (finding_card(index, fault) for fault in text.of_class("Mistake"))
    if slips := text.of_class("Slip"):
        yield Headline("Errata", f"{text.anchor}.errata", 2)
        rows, anchors = [_erratum(index, fault) for fault in slips], [fault.anchor for fault in slips]
        yield from table(["No.", "Where", "What", "Checked"], rows, anchors, "errata")
        figures = [parts.drawing(text, figure) for fault in slips for figure in fault.figures]
        yield from group("Figures for the errata", figures, Tier.AFTER, folded=True)
    yield from (finding_card(index, fault) for fault in text.of_class("Remark"))


def findings_page(index: Index) -> Page | None:
    """None if there are no findings."""
    blocks = [block for text in index.texts if text.faults for block in _of_text(index, text)]
    return Page(ANCHOR, "Findings", "Findings", "pages/findings.md", blocks, False) if blocks else None
