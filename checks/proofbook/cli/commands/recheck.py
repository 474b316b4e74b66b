"""`proofbook recheck`."""

from __future__ import annotations

from pathlib import Path

import click

from proofbook.cli import options
from proofbook.cli.progress import Progress
from proofbook.cli.status import BadInput, Status
from proofbook.cli.text import printable
from proofbook.render.words import count


@click.command("recheck", short_help="Replay a report's stored proofs through the kernel.")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), metavar="DIR")
@options.jobs
def command(folder: Path, jobs: int) -> Status:
    """Confirm each verdict of DIR/results.json from the proofs and witnesses that are stored beside it.

    Only the kernel runs: no search, and no workbook's code.
    """
    from proofbook.language.encoding import DamagedData
    from proofbook.runner.recheck import recheck

    try:
        with Progress("Replaying") as progress:
            outcome = recheck(folder, jobs, progress.update)
    except DamagedData as error:
        raise BadInput(printable(str(error))) from None
    for key, reason in outcome.failures.items():
        click.echo(printable(f"{key}: {reason}"))
    if outcome.failures:
        click.echo(f"The recheck fails, with {count(len(outcome.failures), 'fault')}.")
        return Status.FAULT
    click.echo(
        f"Every verdict is confirmed: {count(outcome.items, 'result')}, from the evidence for "
        f"{count(outcome.rulings, 'claim')}."
    )
    return Status.OK
