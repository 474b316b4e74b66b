"""The PDF back end, set by Typst. Prose reaches it as JSON data, never as markup."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass, replace
from importlib.resources import files
from tempfile import TemporaryDirectory
from typing import Any

import typst
from tex2typst import tex2typst

from proofbook.render import model as m
from proofbook.render import plots

_TRIAL = b'#for source in json(bytes(sys.inputs.data)) { let _ = eval(source, mode: "math") }'


def _data(node: Any, anchors: set[str], formulas: list[dict[str, Any]]) -> Any:
    """A part of the model as JSON. Its formulas are also listed, to be given their Typst notation."""
    if isinstance(node, list | tuple):
        return [_data(part, anchors, formulas) for part in node]
    if not is_dataclass(node):
        return node
    if isinstance(node, m.Drawing):
        title, caption = plots.caption(node.figure)
        return {
            "kind": "Drawing",
            "svg": plots.svg(node.figure, standalone=True),
            "title": title,
            "caption": caption,
        }
    left_out = ("exercise", "inside", "keywords")
    data = {
        name: _data(value, anchors, formulas) for name, value in vars(node).items() if name not in left_out
    }
    data |= {"kind": type(node).__name__, "role": data.get("kind", "")}
    if isinstance(node, m.Math):
        formulas.append(data)
    elif isinstance(node, m.Hyperlink):
        data["target"] = m.nearest(node.target, anchors)
    elif isinstance(node, m.Table):
        data["widths"] = _widths(node)
    return data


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


def _widths(table: m.Table) -> list[int]:
    """Each column's share of the room, or 0 for one so narrow that it may take what it needs."""
    columns = zip(*table.rows, strict=True)
    sizes = [
        sorted(sum(len(s if isinstance(s, str) else s.text) for s in cell) for cell in cells)
        for cells in columns
    ]
    usual = [max(lengths[len(lengths) * 3 // 4], 18) if lengths[-1] > 18 else 0 for lengths in sizes]
    return [min(size, 70) for size in usual]


def _add_typst(formulas: list[dict[str, Any]]) -> None:
    """Give each formula its Typst notation, or None if it must be shown as plain text."""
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


def _pages(report: m.Report) -> list[m.Page]:
    """First what an author could be sent alone. The findings' details are the first appendix."""
    front = [page for page in report.pages if not page.is_appendix]
    detail: list[m.Block] = []
    for block in [block for page in front[1:] for block in page.blocks]:
        inner = block.blocks if isinstance(block, m.Card) else [block]
        later = [part for part in inner if isinstance(part, m.Group) and part.tier == m.Tier.AFTER]
        if isinstance(block, m.Headline) and block.level == 1:
            detail.append(replace(block, anchor=""))
        elif isinstance(block, m.Card) and later:
            detail.append(replace(block, anchor="", blocks=later))
        else:
            detail += later
    return [
        *[replace(page, blocks=m.up_to(m.Tier.MAIN, page.blocks)) for page in front],
        *([m.Page("findings-in-detail", "The findings in detail", "", "", detail)] if detail else []),
        *[
            replace(page, blocks=m.up_to(m.Tier.OUR_PROOFS, page.blocks))
            for page in report.pages
            if page.is_appendix
        ],
    ]


def typst_data(report: m.Report) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What the template sets, and the formulas in that."""
    pages = _pages(report)
    anchors = {anchor for page in pages for anchor in (page.anchor, *m.anchors_in(page.blocks))}
    formulas: list[dict[str, Any]] = []
    data = {"title": report.title, "pages": _data(pages, anchors, formulas)}
    _add_typst(formulas)
    return data, formulas


def pdf_document(report: m.Report) -> bytes:
    """The summary and the findings, and then the rest as appendices."""
    data, _ = typst_data(report)
    template = (files("proofbook.render") / "templates" / "report.typ").read_bytes()
    with _compiler() as compiler:
        document = compiler.compile(template, format="pdf", sys_inputs={"data": json.dumps(data)})
    assert isinstance(document, bytes)
    return document
