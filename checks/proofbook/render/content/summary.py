"""The first page: what stands of each text, with the table of its numbered results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from proofbook import status
from proofbook.render import words
from proofbook.render.content import parts
from proofbook.render.content.index import Index, PlacedFinding, PlacedItem, Text, tally, verdicts_of
from proofbook.render.model import (
    Block,
    Headline,
    Hyperlink,
    Page,
    Paragraph,
    Span,
    Spans,
    Strong,
    Tier,
    group,
    joined,
    paragraph,
    table,
)
from proofbook.results import Standing

# The rest are on the other pages, so that the summary stays short whatever is audited.
MOST_ROWS = 60


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _stated(text: Text) -> list[PlacedItem]:
    return [entry for entry in text.entries if not entry.is_added]


def what_stands(text: Text) -> str:
    """The report's one set of counts. What the audit adds is not in it."""
    if text.is_document:
        claims = [v for entry in text.entries for v in verdicts_of(entry.item) if v not in words.NOT_CLAIMS]
        settled = sum(verdict not in words.OPEN for verdict in claims)
        steps = words.count(len(claims), "step")
        return f"{settled:,} of {steps} settled, {len(claims) - settled:,} not checked."
    if rows := text.standings:
        counts = Counter(row["status"] for row in rows)
        said = [words.status_count(name, counts[name]) for name in status.STATUS_WORDS if counts[name]]
        opening = f"Of its {words.count(len(rows), 'numbered result')}, {_listed(said)}."
    else:
        totals = tally(entry.item["verdict"] for entry in _stated(text))
        if not totals and not text.faults:
            return "Nothing in it was checked."
        said = [f"{n:,} {'is' if n == 1 else 'are'} {verdict}" for verdict, n in totals.items()]
        opening = f"Of its {words.count(sum(totals.values()), 'statement')}, {_listed(said or ['none'])}."
    kinds = [
        words.count(len(faults), noun.lower())
        for noun in ("Mistake", "Slip", "Remark")
        if (faults := text.of_class(noun))
    ]
    return f"{opening} The audit finds {_listed(kinds) if kinds else 'no mistake'}."


def step_counts(text: Text) -> Iterator[Block]:
    """The verdicts on a document's steps."""
    if text.is_document:
        yield from paragraph(
            *parts.counts(tally(v for entry in text.entries for v in verdicts_of(entry.item)))
        )


def _standing(index: Index, text: Text, row: Standing) -> list[Spans]:
    entry = index.find_all(text, [row["item"]])[0]
    return [
        [Hyperlink(row["number"], entry.anchor)],
        [entry.title],
        [parts.badge(row["status"], words.status_text(row))],
        [parts.badge(row["proof"])] if row["proof"] != "none" else [],
        joined(fault.link for fault in text.bearing_on(entry)),
    ]


def _plain_row(entry: PlacedItem) -> list[Spans]:
    item, stated = entry.item, words.has_statement(entry.item)
    return [
        [Hyperlink(entry.title, entry.anchor)],
        [item["at"]] if stated else [],
        [parts.badge(item["verdict"])] if stated else parts.counts(tally(verdicts_of(item))),
        [parts.badge(item["printed_proof"])] if item["printed_proof"] != "none" else [],
        joined(fault.link for fault in entry.faults[:MOST_ROWS]),
    ]


def _cut_short(text: Text, rows: int) -> Iterator[Block]:
    if rows > MOST_ROWS:
        yield Paragraph(
            [Hyperlink(f"The other {rows - MOST_ROWS:,} are on the text’s page.", text.anchor)], "note"
        )


def standings_table(index: Index, text: Text) -> Iterator[Block]:
    """The numbered results. A text that has none shows what it states, and a document its sections."""
    heads = ["Result", "What it says", "Status", "Printed proof", "Findings"]
    rows = [_standing(index, text, row) for row in text.standings]
    if not rows:
        heads[:3] = ["Section" if text.is_document else "Statement", "Place", "Verdict"]
        rows = list(map(_plain_row, _stated(text)))
    yield from table(heads, rows[:MOST_ROWS], style="standings" if text.standings else "")
    yield from _cut_short(text, len(rows))


def findings_table(text: Text, faults: list[PlacedFinding]) -> Iterator[Block]:
    """The titles of some of a text's findings."""
    rows: list[list[Spans]] = [
        [[fault.link], [fault.grade], [fault.finding["title"]], [fault.at]] for fault in faults[:MOST_ROWS]
    ]
    yield from table(["No.", "Severity", "Finding", "Where"], rows, style="mistakes")
    if len(faults) > MOST_ROWS:
        more = f"The other {len(faults) - MOST_ROWS:,} are among the report’s findings."
        yield Paragraph([Hyperlink(more, f"{text.anchor}.findings")], "note")


def left_open(text: Text) -> Iterator[Block]:
    """What the audit of a workbook does not settle, and what it does not check."""
    rows: list[list[Spans]] = [
        [[entry.link], [parts.badge(item["verdict"])], [item.get("open") or words.reason(item)]]
        for entry in text.entries
        if words.has_statement(item := entry.item) and item["verdict"] in words.OPEN
    ]
    rows += [
        [[row["place"]], ["not checked"], [row["note"]]]
        for row in text.book["coverage"]
        if not row["items"] and row["note"] != "definition"
    ]
    yield from group(
        "Left open", [*table(["What", "State", "Why"], rows[:MOST_ROWS]), *_cut_short(text, len(rows))]
    )


def _where_to_start(index: Index) -> list[Span]:
    """The first result that the text numbers, or states, and that has a proof to follow."""
    starts: list[Span] = []
    for text in index.sources:
        numbered = index.find_all(text, [row["item"] for row in text.standings])
        worked = [e for e in numbered or _stated(text) if e.item["steps"] and e.item["verdict"] == "proved"]
        if worked and not text.is_document:
            starts += [" or ", worked[0].link]
    spans: list[Span] = ["start with ", *starts[1:]] if starts else []
    if index.exercises():
        spans += [", and try the " if spans else "try the ", Hyperlink("exercises", "exercises")]
    return [Strong("To learn the material,"), " ", *spans, "."] if spans else []


def _key(index: Index) -> Iterator[Block]:
    rows = [row for text in index.sources for row in text.standings]
    shown = [*[row["status"] for row in rows], *[row["proof"] for row in rows]]
    shown += [part["verdict"] for entry in index.entries for part in (entry.item, *entry.item["steps"])]
    shown += [entry.item["printed_proof"] for entry in index.entries]
    meanings: list[list[Spans]] = [
        [[parts.badge(word)], [look.meaning]] for word, look in words.LOOKS.items() if word in shown
    ]
    yield Headline("What the words mean", "key")
    yield from paragraph(words.SCOPE)
    yield from table(["Word", "Meaning"], meanings, style="key")


def _blocks(index: Index) -> Iterator[Block]:
    for text in index.sources:
        authors = f" {words.sentence(text.book['source'])}" if text.book["source"] else ""
        if len(index.sources) > 1:
            yield Paragraph(
                [Hyperlink(text.book["title"], f"{text.anchor}.summary"), "." + authors], "source"
            )
        else:
            yield from paragraph(authors.strip(), style="source")
        yield Paragraph([what_stands(text)], "lead")
        yield from step_counts(text)
    yield from paragraph(*_where_to_start(index), style="start")
    for text in index.sources:
        yield Headline(
            words.short_name(text.book) if len(index.sources) > 1 else "What stands", f"{text.anchor}.summary"
        )
        yield from standings_table(index, text)
        yield from group(
            "Mistakes",
            findings_table(text, text.of_class("Mistake")),
            Tier.MAIN if text.is_document else Tier.AFTER,
        )
        yield from left_open(text)
    yield from _key(index)


def summary_page(index: Index, title: str) -> Page:
    """It answers a referee, and tells a student where to start."""
    return Page("summary", title, "Summary", "README.md", list(_blocks(index)), False)
