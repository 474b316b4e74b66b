"""`index.html`: the whole report in one file, which asks the network for nothing."""

from __future__ import annotations

import base64
import gzip
import json
import re
from importlib.resources import files
from itertools import chain

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from proofbook.numerics.trees import evaluate
from proofbook.render import graph, notation, plots, words
from proofbook.render.index import Index, anchor, book_anchor, coverage_of, tally, verdicts_of
from proofbook.render.maths import mathml

# Above this many bytes, parts of the page are compressed, and its script restores them as it loads.
PACK_ABOVE = 3_000_000
# The templates mark these parts. The least needed go first: what a line opens to, then our own proofs.
_PACKABLE = ("details", "details|proof")
_MARKS = re.compile(r"<!--/?(?:details|proof)-->")
_SCRIPTS = ("evaluate.js", "figures.js", "page.js")


def _asset(name: str) -> bytes:
    return (files("proofbook.render") / "assets" / name).read_bytes()


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("proofbook.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        words=words,
        plots=plots,
        graph=graph,
        notation=notation,
        math=mathml,
        anchor=anchor,
        book_anchor=book_anchor,
        coverage_of=coverage_of,
        tally=tally,
        verdicts_of=verdicts_of,
        evaluate=evaluate,
    )
    return environment


def _pack(page: str, kinds: str) -> str:
    parts: list[str] = []

    def take(match: re.Match[str]) -> str:
        parts.append(_MARKS.sub("", match[2]))
        return f"<div data-packed={len(parts) - 1}></div>"

    page = re.sub(rf"<!--({kinds})-->(.*?)<!--/\1-->", take, page, flags=re.DOTALL)
    packed = base64.b64encode(gzip.compress(json.dumps(parts, ensure_ascii=False).encode(), mtime=0)).decode()
    return page.replace("<!--packed-->", f'<script id="packed" type="text/plain">{packed}</script>')


def html_page(index: Index) -> str:
    environment = _environment()
    environment.globals["index"] = index
    page = environment.get_template("page.html").render(
        font=base64.b64encode(_asset("latinmodern-math.woff2")).decode(),
        style=Markup(_asset("page.css").decode()),
        script=Markup("\n".join(_asset(name).decode() for name in _SCRIPTS)),
    )
    forms = chain([page], (_pack(page, kinds) for kinds in _PACKABLE))
    for form in forms:
        if len((finished := _MARKS.sub("", form)).encode()) <= PACK_ABOVE:
            break
    return finished
