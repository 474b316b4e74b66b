"""Writes reference.md from the package: its public names, the toolbox's statements and the kernel's facts."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import proofbook
from proofbook import toolbox
from proofbook.kernel import FACTS
from proofbook.language.meaning import Claim
from proofbook.language.text import to_text

PAGE = Path(__file__).with_name("reference.md")


def _code(text: str) -> str:
    return "`" + text.replace("|", r"\|") + "`"


def _summary(value: object) -> str:
    return " ".join((inspect.getdoc(value) or "").partition("\n\n")[0].split()).replace("|", r"\|")


def _formulas(claim: Claim) -> str:
    givens = ", ".join(_code(to_text(given)) for given in claim.givens)
    return f"{_code(to_text(claim.statement))} | {givens}"


def _call(name: str, value: object) -> str:
    if not inspect.isroutine(value):
        return name
    parameters = [p for p in inspect.signature(value).parameters.values() if p.name != "self"]
    shown = [str(p.replace(annotation=p.empty, default=p.empty)) for p in parameters]
    return name if shown == ["*args"] else f"{name}({', '.join(shown)})"


def _names() -> Iterator[str]:
    yield "## Names\n\n| Name | Meaning |\n|---|---|"
    values = {name: getattr(proofbook, name) for name in sorted(proofbook.__all__, key=str.lower)}
    callables = {name: v for name, v in values.items() if inspect.isroutine(v) or inspect.isclass(v)}
    for name, value in callables.items():
        yield f"| {_code(_call(name, value))} | {_summary(value)} |"
    for owner, cls in (("book", proofbook.Workbook), ("proof", proofbook.Script)):
        for name, method in vars(cls).items():
            if inspect.isfunction(method) and not name.startswith("_"):
                yield f"| {_code(_call(f'{owner}.{name}', method))} | {_summary(method)} |"
    others = ", ".join(_code(name) for name in values if name not in callables)
    yield f"\nThe constants and sorts are {others}.\n"


def _toolbox() -> Iterator[str]:
    yield "## Toolbox\n\nA name with hyphens is reached as `toolbox.book[id]`.\n"
    names = {id(getattr(toolbox, name)): name for name in toolbox.__all__}
    for file, items in groupby(toolbox.book.items, lambda item: Path(item.place.file).stem):
        yield f"### {file.replace('_', ' ').capitalize()}\n"
        yield "| Name | Title | Statement | Hypotheses |\n|---|---|---|---|"
        for item in items:
            yield f"| {_code(names.get(id(item), item.id))} | {item.title} | {_formulas(item.claim)} |"
        yield ""


def _facts() -> Iterator[str]:
    yield "## Facts\n\n| Name | Meaning | Statement | Hypotheses |\n|---|---|---|---|"
    for name, fact in sorted(FACTS.items()):
        yield f"| {_code(name)} | {fact.about} | {_formulas(fact.shown)} |"


def page() -> str:
    """The whole page."""
    head = "# Reference\n\n`make library` writes this page.\n"
    return "\n".join([head, *_names(), *_toolbox(), *_facts()]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
