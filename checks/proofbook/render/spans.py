"""Plain blocks, and the spans within them.

A span is a string, which is always shown as it is, or a dict: `code`, `strong`, `verdict`, `link` or `latex`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from proofbook.render import words
from proofbook.results import Formula

Span = str | dict[str, Any]
Block = dict[str, Any]
Row = tuple[str, Sequence[Span]]


def heading(level: int, text: str, target: str) -> Block:
    return {"kind": "heading", "level": level, "text": text, "anchor": target}


def paragraph(*spans: Span) -> Iterator[Block]:
    if any(spans):
        yield {"kind": "paragraph", "spans": list(spans)}


def facts(rows: Iterable[Row]) -> Iterator[Block]:
    if kept := [[name, list(spans)] for name, spans in rows if any(spans)]:
        yield {"kind": "facts", "rows": kept}


def table(heads: list[str], rows: Iterable[Iterable[Any]]) -> Iterator[Block]:
    cells = [[cell if isinstance(cell, list) else [cell] for cell in row] for row in rows]
    if used := [column for column in range(len(heads)) if any(any(row[column]) for row in cells)]:
        yield {
            "kind": "table",
            "heads": [heads[c] for c in used],
            "rows": [[r[c] for c in used] for r in cells],
        }


def math(formula: Formula) -> dict[str, Any]:
    return {"latex": formula["latex"], "text": formula["text"]}


def badge(verdict: str) -> Span:
    return {"verdict": words.badge(verdict), "tone": words.look(verdict).tone}


def link(text: str, target: str) -> Span:
    return {"link": target, "text": text}


def commas(spans: Iterable[Span]) -> list[Span]:
    return [part for span in spans for part in (", ", span)][1:]
