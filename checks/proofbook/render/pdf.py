"""`report.pdf`, set by Typst. Prose reaches it as JSON data, never as markup."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from tempfile import TemporaryDirectory
from typing import Any

import typst
from tex2typst import tex2typst

from proofbook.render.blocks import report_blocks
from proofbook.render.index import Index
from proofbook.render.spans import Block, Span

_TRIAL = b'#for source in json(bytes(sys.inputs.data)) { let _ = eval(source, mode: "math") }'


def formulas_in(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict) and "latex" in data:
        yield data
    elif isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from formulas_in(part)


def _bar(match: re.Match[str]) -> str:
    sized = match.string[: match.start()].endswith((r"\left", r"\right"))
    side = "" if sized else r"\left" if match[1] else r"\right"
    return side + ("|" if "v" in match.groups() else r"\|")


def _convert(latex: str) -> str:
    """Typst's notation, or "" if there is none that is plainly maths and not code."""
    latex = re.sub(r"\\(?:no)?limits(?![A-Za-z])|\\!", " ", latex)
    # Typst puts its own space around words, and reads a lone bar as a relation.
    latex = re.sub(r"\\text\{\s*([^{}]*?)\s*\}", r"\\text{\1}", latex)
    latex = re.sub(
        r"(?<!\\)(?<!left)(?<!right)\|([^|]+)(?<!\\)(?<!left)(?<!right)\|", r"\\left|\1\\right|", latex
    )
    latex = re.sub(r"\\(?:l([vV])ert|r([vV])ert)(?![A-Za-z])", _bar, latex)
    try:
        source = str(tex2typst(latex))
    except (ValueError, RuntimeError):
        return ""
    unquoted = re.sub(r'\\.|"(?:[^"\\]|\\.)*"', "", source)
    # The converter itself writes these arguments, for spaces and for the brackets of matrices.
    unquoted = re.sub(r"#h\(-?[\d.]+em\)|#none\b|#(?:true|false)\b", "", unquoted)
    return "" if "#" in unquoted or "$" in unquoted else source


def _accepted(compiler: typst.Compiler, sources: list[str]) -> set[str]:
    """Those that Typst can set. A batch that fails is halved, so that one formula cannot sink the rest."""
    try:
        compiler.compile(_TRIAL, format="svg", sys_inputs={"data": json.dumps(sources)})
    except typst.TypstError:
        half = len(sources) // 2
        return _accepted(compiler, sources[:half]) | _accepted(compiler, sources[half:]) if half else set()
    return set(sources)


def _widths(table: Block) -> list[int]:
    """Each column's share of the room, or 0 for one so narrow that it may take what it needs."""

    def length(span: Span) -> int:
        return len(span if isinstance(span, str) else span.get("text") or span.get("verdict") or "")

    columns = zip(*table["rows"], strict=True)
    longest = [max(sum(map(length, cell)) for cell in column) for column in columns]
    return [min(size, 60) if size > 18 or size == max(longest) else 0 for size in longest]


def add_typst(blocks: list[Block]) -> None:
    """Give each formula its Typst notation, or None if it must be shown as plain text."""
    formulas = list(formulas_in(blocks))
    sources = {latex: _convert(latex) for latex in dict.fromkeys(f["latex"] for f in formulas) if latex}
    with _compiler() as compiler:
        accepted = _accepted(compiler, [source for source in sources.values() if source])
    for formula in formulas:
        source = sources.get(formula["latex"])
        formula["typst"] = source if source in accepted else None


@contextmanager
def _compiler() -> Iterator[typst.Compiler]:
    """It can read no file, and uses only the fonts that come with it."""
    with TemporaryDirectory() as empty:
        yield typst.Compiler(root=empty, ignore_system_fonts=True)


def pdf_document(index: Index) -> bytes:
    blocks = list(report_blocks(index, in_full=True))
    add_typst(blocks)
    for block in [inner for outer in blocks for inner in outer.get("blocks", [outer])]:
        if block["kind"] == "table":
            block["widths"] = _widths(block)
    origins = [book["source"] for book in index.books if book["source"]]
    first = next(block["anchor"] for block in blocks if block["kind"] == "heading")
    data = {"title": index.title, "first": first, "sources": origins, "blocks": blocks}
    template = (files("proofbook.render") / "templates" / "report.typ").read_bytes()
    with _compiler() as compiler:
        document = compiler.compile(template, format="pdf", sys_inputs={"data": json.dumps(data)})
    assert isinstance(document, bytes)
    return document
