"""The files of an audit's report."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from proofbook.replay.storage import report_seal, seal, workbook_seal
from proofbook.results import FORMAT, Results
from proofbook.runner.cache import Cache

RESULTS, PROOFS = "results.json", "proofs.json"
MAIN_FILES = ("index.html", "README.md", RESULTS, PROOFS)


def report_files(
    results: Results, proofs: Mapping[str, str], pdf: bool = False, cache: Cache | None = None
) -> dict[str, bytes]:
    """The contents of each, by its path in the report's folder."""
    from proofbook.render import render_report
    from proofbook.runner.pages import cached_pages

    return {
        **(render_report(results, pdf) if pdf or cache is None else cached_pages(results, cache)),
        RESULTS: _results_file(results).encode(),
        PROOFS: _proofs_file(results, proofs).encode(),
    }


def _results_file(results: Results) -> str:
    """A line a result. Indenting all of it would take Python's slow encoder."""
    books = []
    for book in results["workbooks"]:
        rest = json.dumps({key: value for key, value in book.items() if key != "items"})
        items = ",\n".join(map(json.dumps, book["items"]))
        books.append(f'{rest[:-1]},\n"items": [\n{items}\n]}}')
    rest = json.dumps({key: value for key, value in results.items() if key != "workbooks"})
    listed = ",\n".join(books)
    return f'{rest[:-1]},\n"workbooks": [\n{listed}\n]\n}}'


def _proofs_file(results: Results, proofs: Mapping[str, str]) -> str:
    """A line a result, so that a search or a diff of the file can be read."""
    entries = {f"{book['id']}/{item['id']}": item for book in results["workbooks"] for item in book["items"]}
    texts = {key: proofs[key] for key in entries}
    lines = ",\n".join(
        f'{_compact(key)}: {text[:-1]},"seal":"{seal(entries[key], text)}"}}' for key, text in texts.items()
    )
    books = _compact({book["id"]: workbook_seal(book) for book in results["workbooks"]})
    head = f'"format": {FORMAT},\n"seal": "{report_seal(results)}"'
    return f'{{{head},\n"workbooks": {books},\n"items": {{\n{lines}\n}}\n}}'


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))
