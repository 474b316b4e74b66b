"""The whole report, and its page of what is trusted."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofbook.render import words
from proofbook.render.content.exercises import exercises_page
from proofbook.render.content.findings import findings_page
from proofbook.render.content.index import Index, anchor, tally, verdicts_of
from proofbook.render.content.summary import summary_page
from proofbook.render.content.texts import text_page
from proofbook.render.model import (
    Block,
    Card,
    Headline,
    Hyperlink,
    Math,
    Page,
    Report,
    Statement,
    Tier,
    facts,
    group,
    paragraph,
)


def _trusted(index: Index) -> Iterator[Block]:
    trusted = index.results["trusted"]
    yield from paragraph(words.TRUST)
    on_z3 = [e for e in index.entries if any(part.get("on_z3") for part in (e.item, *e.item["steps"]))]
    if on_z3:
        yield from paragraph(f"In {words.count(len(on_z3), 'result')}, each of which says so, {words.ON_Z3}.")
    kinds = {"facts": trusted["facts"], "rules": trusted["rules"]}
    for kind, entries in kinds.items():
        if entries:
            yield Headline(kind.capitalize(), anchor("trusted", kind))
        for entry in entries:
            about = words.sentence(entry["about"][:1].upper() + entry["about"][1:])
            blocks = list(paragraph(about))
            if "latex" in entry:
                blocks.append(Statement(Math(entry["latex"], "")))
            yield Card("trusted", index.trusted_anchors[kind, entry["name"]], entry["name"], [], blocks)
    # The Markdown leaves this tier out, so that it does not depend on the machine.
    versions = {**trusted["versions"], **index.results["settings"]}
    yield from group("Libraries and settings", facts((k, [str(v)]) for k, v in versions.items()), Tier.CHECKS)


def _title(index: Index) -> str:
    sources = index.sources
    return (
        f"Audit: {sources[0].book['title']}"
        if len(sources) == 1
        else f"An audit of {words.count(len(sources), 'text')}"
    )


def report(index: Index) -> Report:
    """Every page, in the order of the menu."""
    texts = sorted(index.texts, key=lambda text: text.is_borrowed)
    pages = [
        summary_page(index, _title(index)),
        findings_page(index),
        *[text_page(index, text) for text in texts],
        exercises_page(index),
        Page("trusted", "What is trusted", "What is trusted", "pages/trusted.md", list(_trusted(index))),
    ]
    verdicts = {
        v: words.badge(v) for v in tally(v for entry in index.entries for v in verdicts_of(entry.item))
    }
    printed = {entry.item["printed_proof"] for entry in index.entries}
    verdicts |= {v: f"{words.badge(v)} proof" for v in words.LOOKS if v in printed}
    return Report(_title(index), [page for page in pages if page], verdicts)


def handout(index: Index) -> Report | None:
    """The exercises alone, for a teacher to hand out. None if there are none."""
    if (page := exercises_page(index)) is None:
        return None
    cards = [
        replace(card, kicker=[span.text if isinstance(span, Hyperlink) else span for span in card.kicker])
        for card in page.blocks
        if isinstance(card, Card)
    ]
    return Report("Exercises", [replace(page, blocks=cards)])
