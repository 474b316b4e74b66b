"""A result's proofs, a line a row, each line with its reason."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook.render import words
from proofbook.render.content import parts
from proofbook.render.content.index import Index, PlacedItem
from proofbook.render.content.notation import Notation, shown_by, where
from proofbook.render.model import (
    Block,
    Code,
    Hyperlink,
    Math,
    ProofRow,
    ProofTable,
    Span,
    Spans,
    Tier,
    group,
    joined,
    math,
)
from proofbook.results import Checked, Reason, StepRecord

_RELATIONS = {
    "eq": ("=", "="),
    "ne": (r"\ne", "!="),
    "lt": ("<", "<"),
    "le": (r"\le", "<="),
    "gt": (">", ">"),
    "ge": (r"\ge", ">="),
}


def _formula(step: StepRecord) -> Math | Code:
    """Without its left side, if that is the right side of the step before."""
    if "relation" in step and "right" in step:
        latex, text = _RELATIONS[step["relation"]]
        return Math(f"{latex} {step['right']['latex']}", f"{text} {step['right']['text']}")
    return math(step) if step["latex"] or step["text"] else Code(step.get("source", ""))


def _reason(index: Index, entry: PlacedItem, reason: Reason) -> list[Span]:
    if "step" in reason:
        return [entry.line_link(reason["step"])]
    if lemma := index.find(entry.text, reason.get("lemma")):
        return [lemma.link, ", for ", math(reason["values"])] if "values" in reason else [lemma.link]
    target = index.trusted_anchors.get(("facts", reason.get("fact", "")))
    return [Hyperlink(reason["says"], target) if target else reason["says"]]


def because(index: Index, entry: PlacedItem, checked: Checked) -> list[Span]:
    """Why a claim holds, in a textbook's words."""
    return [span for r in checked.get("because", []) for span in ("; ", *_reason(index, entry, r))][1:]


def _scope(step: StepRecord, before: StepRecord | None) -> list[Span]:
    """What a line supposes beyond its result's hypotheses. The line before may have said all of it."""

    def supposed(step: StepRecord) -> list[Math]:
        return list(map(math, [*step.get("variables", []), *step["given"], *step.get("draws", [])]))

    own = supposed(step)
    if not own:
        return []
    if before and own == supposed(before):
        return (
            ["under the same hypotheses"]
            if (step["given"] or "draws" in step) and "right" not in step
            else []
        )
    return ["given " if step["given"] else "for " if "variables" in step else "", *joined(own)]


def _notes(index: Index, entry: PlacedItem, step: StepRecord, before: StepRecord | None) -> Iterator[Spans]:
    yield _scope(step, before)
    if "source" in step:
        yield [Code(words.place(step) + (f": {step['source']}" if step["latex"] or step["text"] else ""))]
    said = ": ".join(filter(None, [step.get("at"), step.get("comment")]))
    remarks = "; ".join(filter(None, ["our line, not the source’s" if step.get("aside") else "", said]))
    reasons = because(index, entry, step)
    yield [remarks, " · " if remarks else "", "Why: ", *reasons] if reasons else [remarks]
    yield from ([f"Reading: {reading}"] for reading in step.get("readings", []))
    found = parts.evidence(step, parts.names_in(entry.item, step))
    yield from ([f"{name}: ", *spans] for name, spans in found if any(spans))


def proofs(index: Index, entry: PlacedItem, notation: Notation | None) -> Iterator[Block]:
    """The printed proof, and then ours. A symbol is defined at the first line that shows it."""
    item = entry.item
    for title, name, indices in words.chains(item):
        lines, before, defined = [], None, shown_by(item, item)
        for number, step in enumerate((item["steps"][at] for at in indices), 1):
            new = [definition for definition in shown_by(item, step) if definition not in defined]
            defined += new
            notes = [*filter(any, _notes(index, entry, step, before)), *where(new, notation)]
            uses = parts.links(index.find_all(entry.text, step.get("uses", [])))
            rest = parts.rest_of_witness(step, parts.names_in(item, step))
            lines.append(
                ProofRow(
                    number,
                    f"{entry.anchor}.{name}.{number}",
                    _formula(step),
                    step.get("depth", 0) + ("right" in step),
                    parts.badge(step["verdict"]),
                    notes,
                    [row for row in (("Uses", uses), rest, *parts.checks(step)) if any(row[1])],
                )
            )
            before = step
        is_ours = words.has_statement(item) and name != "printed" and not entry.faults
        yield from group(title, [ProofTable(lines)], Tier.OUR_PROOFS if is_ours else Tier.MAIN)
