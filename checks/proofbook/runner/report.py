"""The files of an audit's report."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from proofbook.replay.storage import Stored, report_seal, seal, workbook_seal
from proofbook.results import FORMAT, Results
from proofbook.runner.cache import Cache

RESULTS, PROOFS = "results.json", "proofs.json"
MAIN_FILES = ("index.html", "README.md", RESULTS, PROOFS)


def report_files(
    results: Results, proofs: Mapping[str, Stored], pdf: bool = False, cache: Cache | None = None
) -> dict[str, bytes]:
    from proofbook.render import render_report
    from proofbook.runner.pages import cached_pages

    return {
        **(render_report(results, pdf) if pdf or cache is None else cached_pages(results, cache)),
        RESULTS: json.dumps(results, indent=1).encode(),
        PROOFS: _proofs_file(results, proofs).encode(),
    }


def _proofs_file(results: Results, proofs: Mapping[str, Stored]) -> str:
    """A line a result, so that a search or a diff of the file can be read."""
    entries = {f"{book['id']}/{item['id']}": item for book in results["workbooks"] for item in book["items"]}
    sealed = {key: {**proofs[key], "seal": seal(entry, proofs[key])} for key, entry in entries.items()}
    lines = ",\n".join(f"{_compact(key)}: {_compact(stored)}" for key, stored in sealed.items())
    books = _compact({book["id"]: workbook_seal(book) for book in results["workbooks"]})
    head = f'"format": {FORMAT},\n"seal": "{report_seal(results)}"'
    return f'{{{head},\n"workbooks": {books},\n"items": {{\n{lines}\n}}\n}}'


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))
