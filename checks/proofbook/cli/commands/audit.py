"""`proofbook audit`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from proofbook.cli import options
from proofbook.cli.lookup import workbook_paths
from proofbook.cli.progress import Progress
from proofbook.cli.status import INTERNAL_ERROR, BadInput, Status
from proofbook.cli.text import printable
from proofbook.render import MissingExtra, require_pdf
from proofbook.runner.cache import FOLDER, Cache
from proofbook.runner.loading import MARKER, LoadError, workbooks_at
from proofbook.runner.output import ForeignFile, require_room, write_report
from proofbook.settings import Settings

if TYPE_CHECKING:
    from proofbook.runner.audit import Audit


@click.command("audit", short_help="Check workbooks or documents, and write a report.")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="[PATH ...]")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the report goes.  [default: report for the whole bundled audit, else proofbook-report]",
)
@click.option(
    "--only", multiple=True, metavar="ID", help="Check this result and what it rests on. Repeatable."
)
@options.jobs
@options.timeout
@options.digits
@click.option("--no-cache", is_flag=True, help="Neither use nor keep the proofs of earlier runs.")
@click.option("--pdf", is_flag=True, help="Also write report.pdf.")
@options.declarations
@options.follow_outside
def command(
    paths: tuple[Path, ...],
    out: Path | None,
    only: tuple[str, ...],
    jobs: int,
    timeout: float,
    digits: int,
    no_cache: bool,
    pdf: bool,
    declarations: Path | None,
    follow_outside: bool,
) -> Status:
    """Check workbooks, or .tex and .md files, and write a report. With no PATH, check the bundled workbooks.

    A workbook is Python code, and is run.
    """
    from proofbook.documents.files import Sources
    from proofbook.documents.tokens import DocumentError
    from proofbook.runner.audit import Request, run_audit
    from proofbook.runner.report import MAIN_FILES, report_files
    from proofbook.workers import collect_seldom

    collect_seldom()
    out = out or Path("proofbook-report" if paths or only else "report")
    try:
        if pdf:
            require_pdf()
        require_room(out, [*MAIN_FILES, *["report.pdf"] * pdf])
        cache = None if no_cache else Cache(out / FOLDER)
        workbooks, documents = _sorted_out(paths)
        if documents and only:
            raise BadInput(
                "--only selects results of workbooks; to leave steps of a document out, declare skip"
            )
        sources = Sources(documents, declarations, follow_outside)
        request = Request(workbooks, only, Settings(timeout, digits), jobs, cache, documents=sources)
        with Progress("Checking") as progress:
            audit = run_audit(request, progress.update)
        try:
            write_report(out, report_files(audit.results, audit.proofs, pdf, cache))
        finally:  # A full disk should not cost the verdicts.
            status = _show(audit)
    except (LoadError, DocumentError, ForeignFile, MissingExtra) as error:
        raise BadInput(str(error)) from None
    click.echo(f"The report is in {out / 'index.html'}", err=True)
    return status


def _sorted_out(paths: tuple[Path, ...]) -> tuple[tuple[Path, ...], tuple[Path, ...]]:
    """The workbooks, and the paths that are read as documents."""
    from proofbook.documents.files import documents_at

    documents = tuple(path for path in paths if not workbooks_at(path))
    for path in documents:
        if not any(documents_at(path)):
            raise BadInput(
                f"{path} is neither a Python file nor a folder that holds a file named {MARKER}, "
                "and it neither is nor holds a .tex or .md file"
            )
    others = [path for path in paths if path not in documents]
    return workbook_paths(others) if others or not paths else (), documents


def _show(audit: Audit) -> Status:
    from rich.console import Console

    from proofbook.render.terminal import summary_view

    for warning in audit.warnings:
        click.echo(printable(warning.replace(": ", ": warning: ", 1)), err=True)
    messages = [*audit.faults, *audit.notices, *audit.undecided]
    for message in messages:
        click.echo(printable(message))
    if messages:
        click.echo()
    Console().print(summary_view(audit.results))
    for crash in audit.crashes:
        click.echo(f"{crash}{INTERNAL_ERROR}", err=True)
    if audit.crashes:
        return Status.INTERNAL_ERROR
    return Status.FAULT if audit.faults else Status.OPEN if audit.undecided else Status.OK
