"""`proofbook check`."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from proofbook.cli import options
from proofbook.cli.progress import Progress
from proofbook.cli.status import INTERNAL_ERROR, BadInput, Status, worst
from proofbook.cli.text import answer_text, badge
from proofbook.language.claim_file import TypedClaim, count_entries, read_entries
from proofbook.render.printable import printable
from proofbook.runner.claims import Answer, answer_all
from proofbook.settings import Settings

_STATUSES = {
    **dict.fromkeys(("proved", "cited"), Status.OK),
    **dict.fromkeys(("refuted", "vacuous", "conditional"), Status.FAULT),
    **dict.fromkeys(("supported", "undecided"), Status.OPEN),
    "error": Status.BAD_INPUT,
}


class _Check(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A claim may begin with a minus sign. With a space before it, it is not taken for options.
        return super().parse_args(ctx, [f" {word}" if _is_claim(word) else word for word in args])


def _is_claim(word: str) -> bool:
    return word.startswith("-") and not word.startswith("--") and any(sign in word for sign in "<>=≤≥≠\\")


@click.command("check", cls=_Check, short_help="Prove or refute a claim, or each claim of a file.")
@click.argument("claim", required=False)
@click.option("--given", multiple=True, metavar="RELATION", help="A hypothesis. Repeatable.")
@click.option("--integer", multiple=True, metavar="NAME", help="A symbol that is an integer. Repeatable.")
@click.option(
    "--declare",
    multiple=True,
    metavar="DECLARATION",
    help='What symbols are, as in "random X, Y", "vector w_t" or "convex f". Repeatable.',
)
@click.option("--latex", is_flag=True, help="Read the claim and the hypotheses as LaTeX.")
@click.option(
    "--file",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    metavar="CLAIMS.jsonl",
    help="Check a file with a JSON object a line; - is standard input.",
)
@options.timeout
@options.jobs
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON a claim.")
def command(
    claim: str | None,
    given: tuple[str, ...],
    integer: tuple[str, ...],
    declare: tuple[str, ...],
    latex: bool,
    file: str | None,
    timeout: float,
    jobs: int,
    as_json: bool,
) -> Status:
    """Prove or refute CLAIM for all values of its symbols that meet the hypotheses.

    A symbol is a real number unless it is declared.

    \b
    proofbook check "log(x) <= x - 1" --given "x > 0"
    proofbook check "E[X]^2 <= E[X^2]" --declare "random X"
    """
    if (claim is None) == (file is None):
        raise click.UsageError("give either a claim, in quotes, or --file")
    if file is not None and (given or integer or declare):
        raise click.UsageError('with --file, put "given", "integers" and "declare" in each line')
    if claim and re.fullmatch(r"[\w./ -]+\.[A-Za-z]{2,5}", claim):
        raise click.UsageError(
            f"{claim} is a file name: use `proofbook audit` for a document or workbook, --file for claims"
        )
    answers = partial(answer_all, settings=Settings(timeout), latex=latex, jobs=jobs)
    if file is None:
        integers = tuple(name for names in integer for name in names.replace(",", " ").split())
        ((entry, answer),) = answers([TypedClaim(1, 1, (claim or "").strip(" "), given, integers, declare)])
        if as_json:
            click.echo(json.dumps(answer.fields))
        elif answer.verdict == "error":
            click.echo(f"Error: {printable(answer.fields['message'])}", err=True)
        else:
            click.echo(answer_text(answer.fields))
        return _status(answer)
    with Progress("Checking") as progress, closing(answers(_entries(file, progress))) as outcomes:
        return _show_all(outcomes, file, as_json, progress)


def _entries(file: str, progress: Progress) -> Iterator[TypedClaim]:
    if file != "-" and progress.is_shown and Path(file).is_file():
        with open(file, "rb") as stream:
            progress.update(0, count_entries(stream))
    with open(0 if file == "-" else file, "rb", closefd=file != "-") as stream:
        yield from read_entries(stream)


def _status(answer: Answer) -> Status:
    if answer.traceback:
        click.echo(f"{answer.traceback}{INTERNAL_ERROR}", err=True)
    return Status.INTERNAL_ERROR if answer.traceback else _STATUSES[answer.verdict]


def _show_all(
    outcomes: Iterable[tuple[TypedClaim, Answer]], file: str, as_json: bool, progress: Progress
) -> Status:
    status, counts = Status.OK, Counter[str]()
    for entry, answer in outcomes:
        status = worst(status, _status(answer))
        counts[answer.verdict] += 1
        progress.update()
        if as_json:
            progress.echo(json.dumps(answer.fields))
        elif answer.verdict == "error":
            progress.echo(printable(f"{file}:{entry.line}: {answer.fields['message']}"), err=True)
        else:
            progress.echo(answer_text(answer.fields, f"{entry.id}: ", brief=True))
    if not counts:
        raise BadInput(f"{file} holds no claim")
    if not as_json:
        progress.echo(
            "\n" + "   ".join(f"{badge(name)} {counts[name]}" for name in _STATUSES if counts[name])
        )
    return status
