"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path

import click

from proofbook.settings import Settings
from proofbook.workers import available_cores


def _seconds(_context: click.Context, _parameter: click.Parameter, value: float) -> float:
    if not 0 < value <= 86_400:  # Also false for nan, which click's own ranges let through.
        raise click.BadParameter("give a number of seconds above 0 and up to 86400")
    return value


timeout = click.option(
    "--timeout",
    type=float,
    default=Settings.timeout,
    show_default=True,
    callback=_seconds,
    metavar="S",
    help="About how many seconds of work a claim gets.",
)
digits = click.option(
    "--digits",
    type=click.IntRange(15, 1000),
    default=Settings.digits,
    show_default=True,
    metavar="N",
    help="Precision of the numerical checks.",
)
jobs = click.option(
    "--jobs",
    type=click.IntRange(1, 60),  # Windows cannot wait on many more.
    default=lambda: min(available_cores(), 8),
    metavar="N",
    help="Worker processes.  [default: one a core, up to 8]",
)
declarations = click.option(
    "--declarations",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Declarations for a document that you do not want to edit.",
)
follow_outside = click.option(
    "--follow-outside", is_flag=True, help="Read files that a document includes from outside its folder."
)
