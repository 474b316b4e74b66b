"""Checks one claim or one result in this process, outside any audit."""

from __future__ import annotations

from contextlib import suppress

from proofbook import results
from proofbook.kernel import Refusal
from proofbook.language.meaning import Claim
from proofbook.replay.runs import ItemRun
from proofbook.replay.storage import replay
from proofbook.search import stored_run
from proofbook.settings import Settings
from proofbook.workbook.authoring.book import BOOKS, Item, Workbook, item_with_key
from proofbook.workbook.authoring.hints import Instance
from proofbook.workbook.authoring.script import Place
from proofbook.workbook.checking.assembly import assemble
from proofbook.workbook.checking.results import check_item

_SCRATCH = "proofbook.scratch"


def _shipped(item: Item) -> ItemRun | None:
    """A toolbox lemma, replayed from the proof that ships with it."""
    with suppress(Refusal):
        if stored := stored_run(item.key):
            run = replay(item.key, stored["record"], stored["stored"])
            return run if run.claim == item.claim else None
    return None


def check_result(item: Item, settings: Settings) -> results.ItemRecord:
    """With every result that it rests on, since its verdict waits on theirs."""
    runs: dict[str, ItemRun] = {}
    books, pending = {item.book.id: item.book}, [item]
    while pending:
        if (current := pending.pop()).key not in runs:
            runs[current.key] = (current is not item and _shipped(current)) or check_item(current, settings)
            books.setdefault(current.book.id, current.book)
            own = {other.key: other for other in current.book.items}
            pending += [own.get(key) or item_with_key(key) for key in runs[current.key].needs]
    entries = assemble(list(books.values()), runs).workbooks[0]["items"]
    return next(entry for entry in entries if entry["id"] == item.id)


def check_claim(claim: Claim, settings: Settings, example: Instance | None = None) -> results.ItemRecord:
    book = Workbook(_SCRATCH)
    del BOOKS[_SCRATCH]
    book.items.append(Item(book, "claim", "claim", claim, Place("claim", 0), example=example))
    entry = check_result(book.items[0], settings)
    entry["file"] = ""
    return entry
