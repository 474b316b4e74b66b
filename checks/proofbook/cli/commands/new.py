"""`proofbook new`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from proofbook.cli.status import BadInput
from proofbook.runner.scaffold import starter, write_workbook


@click.command("new", short_help="Start a workbook.")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
def command(folder: Path) -> None:
    """Write a small workbook to DIR, which must be new or empty."""
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise BadInput(f"{folder} is not empty: choose a new folder")
    source = write_workbook(folder, starter(folder))
    click.echo(f"Wrote {source}. Check it with: proofbook audit {shlex.quote(str(folder))}")
