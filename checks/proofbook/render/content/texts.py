"""The page of one text: how it is read, its notation, and each of its results."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofbook.render import words
from proofbook.render.content import dependencies, parts
from proofbook.render.content.index import Index, PlacedItem, Text, anchor, tally, verdicts_of
from proofbook.render.content.notation import shown_by, where
from proofbook.render.content.proofs import because, proofs
from proofbook.render.model import (
    Block,
    Card,
    Code,
    Headline,
    Hyperlink,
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
    joined,
    math,
    paragraph,
    table,
)
from proofbook.results import Coverage, ItemRecord


def statement(entry: PlacedItem, label: str = "", alone: bool = False) -> Statement:
    """A result's own formula, with its hypotheses and just the symbols that these show."""
    item = entry.item
    defined = where(shown_by(item, item), None if alone else entry.text.notation)
    return Statement(math(item), parts.context(item["variables"], item["given"]), defined, label)


def _verdicts(entry: PlacedItem) -> list[Span]:
    item = entry.item
    if not words.has_statement(item):
        return parts.counts(tally(verdicts_of(item)))
    spans: list[Span] = ["Statement ", parts.badge(item["verdict"])]
    row = next((row for row in entry.text.standings if row["item"] == item["id"]), None)
    if row and row["status"] in ("holds-with-condition", "depends-on-reading"):
        spans += [" as read here · ", parts.badge(row["status"], words.status_text(row))]
    if item["printed_proof"] != "none":
        spans += [" · Printed proof ", parts.badge(row["proof"] if row else item["printed_proof"])]
    return [*spans, *[span for fault in entry.text.bearing_on(entry) for span in (" · ", fault.link)]]


def _variants(index: Index, entry: PlacedItem) -> Iterator[Row]:
    item = entry.item
    yield "Read as", [item.get("reading", "")]
    yield "Added condition", [item.get("condition", "")]
    yield "Restates", parts.links(index.find_all(entry.text, [item.get("restates", "")]))
    for other in index.find_all(entry.text, item.get("variants", [])):
        name = "With" if "condition" in other.item else "If read as"
        words_of_it = other.item.get("condition") or other.item.get("reading") or other.title
        yield (
            name,
            [Hyperlink(words_of_it, other.anchor, other.title), " ", parts.badge(other.item["verdict"])],
        )


def _trusted(index: Index, kind: str, names: list[str]) -> list[Span]:
    targets = {name: index.trusted_anchors.get((kind, name)) for name in names}
    return joined(Hyperlink(name, target) if target else name for name, target in targets.items())


def _tables(item: ItemRecord) -> Iterator[Block]:
    laws = [
        [
            [test["law"]],
            [test.get("setting", "")],
            [test["left"]],
            [test["right"]],
            [test["outcome"]],
            [test["method"]],
        ]
        for test in item.get("laws", [])
    ]
    sizes = [
        [
            [row["setting"]],
            ["none found" if row["size"] is None else f"{row['size']:,}"],
            [row.get("note", "")],
        ]
        for row in item.get("first_useful", [])
    ]
    yield from group("Where the bound first drops below 1", table(["Setting", "Sample size", "Note"], sizes))
    heads = ["Distribution", "Setting", "Left side", "Right side", "Outcome", "Method"]
    yield from group("Tests on concrete distributions", table(heads, laws), Tier.OUR_PROOFS, folded=True)


def _about(index: Index, entry: PlacedItem, alone: bool) -> Iterator[Block]:
    item = entry.item
    is_false = words.look(item["verdict"]).tone == "bad"
    yield statement(entry, f"This claim is {item['verdict']}" if is_false else "", alone)
    yield from paragraph(item["intuition"])
    yield from facts(
        [
            *parts.evidence(item),
            ("Proved by", because(index, entry, item)),
            *_variants(index, entry),
            *parts.readings(entry, alone),
            ("Printed proof", [item.get("printed_gap", "") if item["printed_proof"] == "incomplete" else ""]),
            ("Rests on", parts.links(entry.rests_on)),
            ("Trusted", [words.ON_Z3 if item.get("on_z3") else ""]),
        ]
    )
    yield from dependencies.faults_under(index, entry)


def _checks(index: Index, entry: PlacedItem) -> Iterator[Block]:
    item = entry.item
    rows = [row for row in parts.checks(item) if row[0] != "Trusted"]
    rows += [
        ("Its example uses", parts.links(index.find_all(entry.text, item.get("example_uses", [])))),
        ("Facts", _trusted(index, "facts", item["facts"])),
        ("Rules", _trusted(index, "rules", item["rules"])),
    ]
    yield from dependencies.ancestors(entry)
    users = f"Used by {words.count(len(entry.used_by), 'result')}"
    yield from group(users, paragraph(*parts.links(entry.used_by)), Tier.SCREEN, folded=True)
    yield from group("How the statement was checked", facts(rows), Tier.CHECKS, folded=True)


def heading_of(entry: PlacedItem) -> str:
    """The number comes first, and the title of what is false does not assert it."""
    is_false = words.has_statement(entry.item) and words.look(entry.item["verdict"]).tone == "bad"
    title = f"“{entry.title}”" if is_false else entry.title
    return f"{entry.item['number']}. {title}" if "number" in entry.item else title


def result_card(index: Index, entry: PlacedItem, alone: bool = False) -> Card:
    """With `alone`, nothing is left to the text's own page."""
    item, stated = entry.item, words.has_statement(entry.item)
    explained = {finding["id"] for finding in entry.text.book["findings"]}
    figures = [f for f in entry.text.book.get("figures", []) if f["item"] == item["id"]]
    blocks = [
        Paragraph(_verdicts(entry), "verdicts"),
        *(_about(index, entry, alone) if stated else ()),
        *[parts.drawing(entry.text, figure) for figure in figures if figure.get("finding") not in explained],
        *proofs(index, entry, None if alone else entry.text.notation),
        *_tables(item),
        *(_checks(index, entry) if stated else ()),
    ]
    name = f"{entry.text.book['id']}/{item['id']}" if alone else item["id"]
    kicker: list[Span] = [entry.place, " · ", Code(name)] if entry.place else [Code(name)]
    verdicts = [*tally(verdicts_of(item)), item["printed_proof"]]
    return Card("result", entry.anchor, heading_of(entry), kicker, blocks, verdicts, item["text"], stated)


def _contents(entries: list[PlacedItem]) -> Iterator[Block]:
    rows: list[list[list[Span]]] = [
        [
            [Hyperlink(heading_of(entry), entry.anchor)],
            ["" if entry.is_added else entry.place],
            [parts.badge(entry.item["verdict"])]
            if words.has_statement(entry.item)
            else parts.counts(tally(verdicts_of(entry.item))),
        ]
        for entry in entries
    ]
    return table(["Result", "Place", "Verdict"], rows, style="contents")


def _in_order(coverage: list[Coverage]) -> list[Coverage]:
    """Places that differ only in their numbers go in the order of those."""
    kinds = list(dict.fromkeys(re.sub(r"\d+", "", row["place"]) for row in coverage))

    def order(row: Coverage) -> tuple[int, list[str]]:
        numbers = [number.zfill(20) for number in re.findall(r"\d+", row["place"])]
        return kinds.index(re.sub(r"\d+", "", row["place"])), numbers

    return sorted(coverage, key=order)


def _front(index: Index, text: Text) -> Iterator[Block]:
    yield from paragraph(text.book["source"], style="note")
    yield from paragraph(text.book["about"])
    own = [entry for entry in text.entries if not entry.is_added] or text.entries
    yield Headline("In reading order", f"{text.anchor}.contents")
    yield from _contents(own)
    added = [entry for entry in text.entries if entry not in own]
    yield from group("Lemmas, repairs and sharper bounds that the audit adds", _contents(added), folded=True)
    covered: list[list[Spans]] = [
        [[row["place"]], parts.links(index.find_all(text, row["items"])), [row["note"]]]
        for row in _in_order(text.book["coverage"])
    ]
    title, listed = "Where each part of the text is checked", table(["Place", "Checked in", "Note"], covered)
    yield from group(title, listed, folded=True, anchor=f"{text.anchor}.coverage")
    if text.standing_readings:
        yield Headline("Standing readings", f"{text.anchor}.reading")
    for number, reading in enumerate(text.standing_readings, 1):
        yield Paragraph([Strong(f"{number}."), f" {reading}"], anchor=f"{text.anchor}.reading.{number}")
    if text.notation.shared:
        yield Headline("Notation", text.notation.anchor)
        yield from text.notation.paragraphs()


def file_of(text: Text) -> str:
    """Its Markdown file. A workbook may have the name of one of the other pages."""
    name = anchor(text.book["id"])
    return f"pages/{'text-' if name.lower() in ('findings', 'exercises', 'trusted') else ''}{name}.md"


def text_page(index: Index, text: Text) -> Page:
    """A workbook, or the documents of an audit."""
    blocks = [*_front(index, text), *[result_card(index, entry) for entry in text.entries]]
    return Page(text.anchor, text.book["title"], words.short_name(text.book), file_of(text), blocks)
