"""`report.pdf`, set by Typst. Prose reaches it as JSON data, never as markup."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from importlib.resources import files
from tempfile import TemporaryDirectory
from typing import Any

import typst
from tex2typst import tex2typst

from proofbook.render.blocks import report_blocks
from proofbook.render.index import Index

_TRIAL = b'#for source in json(bytes(sys.inputs.data)) { let _ = eval(source, mode: "math") }'


def _formulas(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict) and "latex" in data:
        yield data
    elif isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _formulas(part)


def _convert(latex: str) -> str:
    """Typst's notation, or "" if there is none that is plainly maths and not code."""
    latex = re.sub(r"\\(?:no)?limits(?![A-Za-z])|\\!", " ", latex)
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


def pdf_document(index: Index) -> bytes:
    blocks = list(report_blocks(index, in_full=True))
    formulas = list(_formulas(blocks))
    sources = {latex: _convert(latex) for latex in dict.fromkeys(f["latex"] for f in formulas) if latex}
    template = (files("proofbook.render") / "templates" / "report.typ").read_bytes()
    with TemporaryDirectory() as empty:
        compiler = typst.Compiler(root=empty, ignore_system_fonts=True)
        accepted = _accepted(compiler, [source for source in sources.values() if source])
        for formula in formulas:
            source = sources.get(formula["latex"])
            formula["typst"] = source if source in accepted else None
        origins = [book["source"] for book in index.books if book["source"]]
        first = next(block["anchor"] for block in blocks if block["kind"] == "heading")
        data = {"title": index.title, "first": first, "sources": origins, "blocks": blocks}
        document = compiler.compile(template, format="pdf", sys_inputs={"data": json.dumps(data)})
    assert isinstance(document, bytes)
    return document
