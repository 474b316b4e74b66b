"""`proofbook explain`."""

from __future__ import annotations

from pathlib import Path

import click

from proofbook.cli import options
from proofbook.cli.lookup import find, from_option, workbook_paths
from proofbook.cli.progress import Progress
from proofbook.cli.status import BadInput, Status
from proofbook.cli.text import show
from proofbook.runner.cache import FOLDER, Cache
from proofbook.runner.loading import LoadError, load_workbooks
from proofbook.settings import Settings


@click.command("explain", short_help="Show one result, with its proof and its verdicts.")
@click.argument("id")
@from_option
@options.timeout
def command(id: str, paths: tuple[Path, ...], timeout: float) -> Status:
    """Check the result ID, and show its statement, its proofs with a verdict a line, and its findings."""
    from proofbook import toolbox
    from proofbook.render.terminal import result_view
    from proofbook.runner.audit import Request, run_audit
    from proofbook.workbook.authoring.book import BOOKS, Item
    from proofbook.workers import available_cores

    # An earlier audit's proofs save the search, but looking at a result must not create a folder.
    folders = [
        Path(out, FOLDER) for out in (["proofbook-report"] if paths else ["report", "proofbook-report"])
    ]
    cache = next((Cache(folder) for folder in folders if folder.is_dir()), None)
    try:
        workbooks = workbook_paths(paths)
        own = {item.key: item for book in load_workbooks(workbooks) for item in book.items}
        ids = {item.id for item in own.values()}
        borrowed = {i.key: i for book in BOOKS.values() for i in book.items if i.id not in ids or i.key == id}
        # A toolbox lemma's name in Python need not be its id.
        named = getattr(toolbox, id.removeprefix("toolbox/"), None) if id not in ids else None
        item = named if isinstance(named, Item) else find("result", id, borrowed | own, bool(paths))
        request = Request(
            workbooks, (item.key,), Settings(timeout), min(available_cores(), 8), cache, teaching=False
        )
        with Progress("Checking") as progress:
            audit = run_audit(request, progress.update)
    except LoadError as error:
        raise BadInput(str(error)) from None
    show(result_view(audit.results, item.book.id, item.id))
    for crash in audit.crashes:
        click.echo(f"{crash}Internal error: this is a fault in proofbook, not in your input.", err=True)
    return Status.INTERNAL_ERROR if audit.crashes else Status.OK
