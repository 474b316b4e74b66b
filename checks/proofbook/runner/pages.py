"""The rendered pages of a report, which are slow to make, kept from one audit to the next."""

from __future__ import annotations

import hashlib
import json

from proofbook.render import render_report
from proofbook.results import Results
from proofbook.runner.cache import Cache
from proofbook.runner.fingerprint import checker_hash, renderer_hash

_KEY = "pages"


def cached_pages(results: Results, cache: Cache) -> dict[str, bytes]:
    """The last audit's pages, if its results and the code that shows them were the same."""
    timeless = [
        {**book, "items": [{**item, "seconds": 0} for item in book["items"]]} for book in results["workbooks"]
    ]
    # A result that was replayed has its keys in another order than one that was found.
    shown = {**results, "workbooks": timeless}
    content = json.dumps([checker_hash(), renderer_hash(), shown], sort_keys=True)
    about = hashlib.sha256(content.encode()).hexdigest()
    match cache.get(_KEY):
        case [kept_about, dict(pages)] if kept_about == about:
            return {name: text.encode() for name, text in pages.items()}
    files = render_report(results)
    cache.put(_KEY, [about, {name: data.decode() for name, data in files.items()}])
    return files
