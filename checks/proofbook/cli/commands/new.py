"""`proofbook new`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from proofbook.cli import options
from proofbook.cli.status import BadInput
from proofbook.runner.scaffold import starter, workbook_id, write_workbook


@click.command("new", short_help="Start a workbook.")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.option(
    "--from",
    "document",
    type=click.Path(exists=True, path_type=Path),
    metavar="DOCUMENT",
    help="Start from the steps of a .tex, .md, .qmd, .Rmd or .ipynb file.",
)
@options.declarations
@options.follow_outside
def command(folder: Path, document: Path | None, declarations: Path | None, follow_outside: bool) -> None:
    """Write a small workbook to DIR, which must be new or empty."""
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise BadInput(f"{folder} is not empty: choose a new folder")
    code = starter(folder) if document is None else _drafted(folder, document, declarations, follow_outside)
    source = write_workbook(folder, code)
    click.echo(f"Wrote {source}. Check it with: proofbook audit {shlex.quote(str(folder))}")


def _drafted(folder: Path, document: Path, declarations: Path | None, follow_outside: bool) -> str:
    from proofbook.documents.draft import draft
    from proofbook.documents.files import Sources, documents_at
    from proofbook.documents.source.tokens import DocumentError

    if not any(documents_at(document)):
        raise BadInput(f"{document} neither is nor holds a .tex, .md, .qmd, .Rmd or .ipynb file")
    try:
        return draft(Sources((document,), declarations, follow_outside), workbook_id(folder))
    except DocumentError as error:
        raise BadInput(str(error)) from None
