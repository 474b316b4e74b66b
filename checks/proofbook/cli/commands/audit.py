"""`proofbook audit`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from proofbook.cli import options
from proofbook.cli.progress import Progress
from proofbook.cli.status import INTERNAL_ERROR, BadInput, Status, worst
from proofbook.cli.text import show
from proofbook.render import MissingExtra, require_pdf
from proofbook.render.printable import printable
from proofbook.render.words import OPEN
from proofbook.runner.cache import FOLDER, Cache
from proofbook.runner.loading import LoadError, bundled_workbooks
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
@click.option("--strict", is_flag=True, help="End with status 3 if any step of a document is not checked.")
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
    strict: bool,
    declarations: Path | None,
    follow_outside: bool,
) -> Status:
    """Check workbooks, or documents, and write a report. With no PATH, check the bundled workbooks.

    A document is a .tex, .md, .qmd, .Rmd or .ipynb file. A workbook is Python code, and is run.
    """
    from proofbook.documents.files import Sources
    from proofbook.documents.source.tokens import DocumentError
    from proofbook.runner.audit import Request, run_audit
    from proofbook.runner.paths import sorted_out
    from proofbook.runner.report import MAIN_FILES, report_files
    from proofbook.tuning import collect_seldom

    collect_seldom()
    out = out or Path("proofbook-report" if paths or only else "report")
    try:
        if pdf:
            require_pdf()
        require_room(out, [*MAIN_FILES, "report.pdf"] if pdf else MAIN_FILES)
        cache = None if no_cache else Cache(out / FOLDER)
        named = sorted_out(paths or bundled_workbooks())
        if only and not named.workbooks:
            raise BadInput(
                "--only selects results of workbooks; to leave steps of a document out, declare skip"
            )
        for path in named.not_run:
            click.echo(printable(f"{path} is a workbook, and was not run: name it to run it."), err=True)
        workbooks, documents = tuple(named.workbooks), () if only else tuple(named.documents)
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
    steps = [
        step
        for book in audit.results["workbooks"]
        for item in book["items"]
        for step in item["steps"]
        if item["kind"] == "section"
    ]
    is_partial = strict and any(step["verdict"] in OPEN for step in steps)
    return worst(status, Status.OPEN) if is_partial else status


def _show(audit: Audit) -> Status:
    from proofbook.render.terminal import summary_view

    for warning in audit.warnings:
        click.echo(printable(warning.replace(": ", ": warning: ", 1)), err=True)
    messages = [*audit.faults, *audit.notices, *audit.undecided]
    for message in messages:
        click.echo(printable(message))
    if messages:
        click.echo()
    show(summary_view(audit.results))
    for crash in audit.crashes:
        click.echo(printable(crash + INTERNAL_ERROR), err=True)
    if audit.crashes:
        return Status.INTERNAL_ERROR
    return Status.FAULT if audit.faults else Status.OPEN if audit.undecided else Status.OK
