"""A claim's verdict as text for a terminal. It does without rich, which is slow to import."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, cast

import click

from proofbook.render import words
from proofbook.render.printable import printable
from proofbook.results import Checked

if TYPE_CHECKING:
    from rich.console import RenderableType

_COLOURS = {"good": "green", "bad": "red", "warn": "yellow", "open": "cyan"}


def show(view: RenderableType) -> None:
    """Print what `render.terminal` made. If rich wrote it, a closed pipe would give status 1."""
    from rich.console import Console

    console = Console()
    with console.capture() as capture:
        console.print(view)
    click.echo(capture.get(), nl=False, color=True)


def badge(verdict: str) -> str:
    """A verdict with its symbol, in its colour."""
    return click.style(words.badge(verdict), fg=_COLOURS.get(words.look(verdict).tone), bold=True)


def answer_text(answer: Mapping[str, Any], label: str = "", brief: bool = False) -> str:
    """`answer` is a line of `check --json`. With `brief`, only what needs attention is shown."""
    rows = [(name, value) for name, value in _details(answer, brief) if value]
    width = max((len(name) for name, _ in rows), default=0)
    lines = [f"  {click.style(name.ljust(width), dim=True)}  {printable(value)}" for name, value in rows]
    return "\n".join([f"{badge(answer['verdict'])}  {printable(label + answer.get('claim', ''))}", *lines])


def _details(answer: Mapping[str, Any], brief: bool) -> Iterator[tuple[str, str]]:
    if not brief or answer["verdict"] != "proved":
        yield "Declared", ";  ".join(answer.get("declare", []))
        yield "Given", ",  ".join(answer.get("given", []))
    for reading in answer.get("readings", []):
        yield "Reading", reading
    values = [f"{name} = {value}" for name, value in answer.get("witness", {}).items()]
    point = ",  ".join(answer.get("witness_tables", values))
    yield "Undefined at" if answer["verdict"] == "conditional" else "Witness", point
    yield words.SUSPECT, words.suspect(answer)
    for side, value in answer.get("values", {}).items():
        yield f"{side.title()} side", value
    yield "Needs", ",  ".join(answer.get("conditions", []))
    yield "Provable", answer.get("suggestion", "")
    yield "Reason", answer.get("reason", "")
    if not brief:
        yield "Method", answer["method"]
        yield "Trusted", words.ON_Z3 if answer.get("on_z3") else ""
        yield "Numeric check", words.numeric_text(cast(Checked, {**answer, "text": answer.get("claim", "")}))
