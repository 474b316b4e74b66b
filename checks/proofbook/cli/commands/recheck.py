"""`proofbook recheck`."""

from __future__ import annotations

from pathlib import Path

import click

from proofbook.cli import options
from proofbook.cli.progress import Progress
from proofbook.cli.status import BadInput, Status
from proofbook.render.printable import printable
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
        raise BadInput(str(error)) from None
    for key, reason in outcome.failures.items():
        click.echo(printable(f"{key}: {reason}"))
    if outcome.failures:
        click.echo(f"The recheck fails, with {count(len(outcome.failures), 'fault')}.")
        return Status.FAULT
    runs = outcome.runs.values()
    click.echo(
        f"Every verdict is confirmed: {count(len(runs), 'result')}, from the evidence for "
        f"{count(sum(len(run.rulings) for run in runs), 'claim')}."
    )
    items = [item for book in outcome.workbooks for item in book["items"]]
    if on_z3 := sum("on_z3" in part for item in items for part in (item, *item["steps"])):
        click.echo(f"For {count(on_z3, 'verdict')}, a step of arithmetic is taken on z3's word.")
    if outcome.shown["format"] == 1:
        click.echo("The report is in format 1, in which a result that was left out whole is not missed.")
    return Status.OK
