"""The pieces that findings, results and exercises share."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from proofbook.render import words
from proofbook.render.content.index import PlacedItem, Text, anchor
from proofbook.render.content.notation import shown_by
from proofbook.render.model import Badge, Code, Drawing, Hyperlink, Math, Row, Span, Spans, joined, math
from proofbook.results import Checked, Figure, Formula, ItemRecord, StepRecord


def badge(verdict: str, text: str = "") -> Badge:
    """A verdict, a status, or what is said of a printed proof."""
    look = words.look(verdict)
    return Badge(text or words.said(verdict), look.symbol, look.tone)


def counts(totals: Mapping[str, int]) -> list[Span]:
    """Such as "3 proved, 1 refuted"."""
    return joined((badge(verdict, f"{n:,} {words.said(verdict)}") for verdict, n in totals.items()), "  ")


def links(entries: Iterable[PlacedItem]) -> list[Span]:
    """Titles may hold commas, so these are set apart by semicolons."""
    return joined(dict.fromkeys(entry.link for entry in entries), "; ")


def _grouped(variables: Iterable[Formula]) -> list[Math]:
    """Variables that range over the same set share one phrase."""
    groups: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for variable in variables:
        name, *over = re.split(r"(?= \\in | : )", variable["latex"], maxsplit=1)
        plain, colon, sort = variable["text"].partition(": ")
        groups.setdefault(("".join(over), colon + sort), []).append((name, plain))
    return [
        Math(", ".join(name for name, _ in names) + over, ", ".join(plain for _, plain in names) + sort)
        for (over, sort), names in groups.items()
    ]


def context(variables: Iterable[Formula], given: Iterable[Formula]) -> list[Spans]:
    """What stands above a statement: its variables and its hypotheses."""
    parts = (("For ", _grouped(variables)), ("Given ", list(map(math, given))))
    return [[name, *joined(formulas)] for name, formulas in parts if formulas]


def names_in(item: ItemRecord, step: StepRecord) -> set[str]:
    """The words of a line, of its own hypotheses and of their definitions. Its variables are among them."""
    shown = [step, *step["given"], *shown_by(item, step)]
    return {
        word for formula in shown for word in re.findall(r"[^\s,;:()\[\]{}|*/+^<>=!@~-]+", formula["text"])
    }


def _witness(checked: Checked) -> dict[str, Math]:
    values = checked.get("witness", {})
    typeset = checked.get("witness_latex", [])
    typeset = typeset if len(typeset) == len(values) else [""] * len(values)
    return {
        name: Math(latex, f"{name} = {values[name]}") for name, latex in zip(values, typeset, strict=True)
    }


def rest_of_witness(checked: Checked, names: Collection[str]) -> Row:
    """The values that serve only to meet the hypotheses of a line's result."""
    return "The witness’s other values", joined(
        v for name, v in _witness(checked).items() if name not in names
    )


def _side(checked: Checked, side: str) -> list[Span]:
    """Its exact value at the witness, if it has a short one, and its decimal."""
    exact, decimal = checked.get("exact_values", {}).get(side), checked.get("values", {}).get(side, "")
    if exact is None:
        return [decimal]
    if decimal in ("", exact["text"], exact["text"] + ".0"):
        return [math(exact)]
    is_rounded = len(re.sub(r"e.*|\D", "", decimal).lstrip("0")) > 7
    return [math(exact), f" {'≈' if is_rounded else '='} {decimal}"]


def evidence(checked: Checked, names: Collection[str] | None = None) -> Iterator[Row]:
    """Why a claim does not stand. With `names`, only those variables of the witness are given."""
    point = joined(value for name, value in _witness(checked).items() if names is None or name in names)
    if "witness_tables" in checked and (names is None or not rest_of_witness(checked, names)[1]):
        point = joined(map(math, checked["witness_tables"]))
    yield "Undefined at" if checked["verdict"] == "conditional" else "Witness", point
    yield words.SUSPECT, [words.suspect(checked)]
    yield "Left side", _side(checked, "left")
    yield "Right side", _side(checked, "right")
    yield "Conditions", ["; ".join(checked.get("conditions", []))]
    yield "Reason", [words.reason(checked)]
    yield words.PROVABLE, [math(checked["suggestion"])] if "suggestion" in checked else []
    yield "Acknowledged", [str(checked.get("known") or checked.get("open") or "")]


def checks(checked: Checked) -> Iterator[Row]:
    """How a claim was checked."""
    yield "Left minus right", [math(checked["difference"])] if "difference" in checked else []
    yield "Kernel’s method", [checked["method"]]
    yield "Trusted", [words.ON_Z3 if checked.get("on_z3") else ""]
    yield "Numeric check", [words.numeric_text(checked)]
    yield "Stated at", [Code(words.place(checked))] if words.place(checked) else []


def readings(entry: PlacedItem, alone: bool = False) -> Iterator[Row]:
    """Those that stand for the whole text are only pointed to, unless the result is shown `alone`."""
    standing = [] if alone else entry.text.standing_readings
    yield from (("Reading", [reading]) for reading in entry.item["readings"] if reading not in standing)
    numbers = [number for number, reading in enumerate(standing, 1) if reading in entry.item["readings"]]
    pointers = (Hyperlink(str(n), f"{entry.text.anchor}.reading.{n}", standing[n - 1]) for n in numbers)
    yield "Standing readings", joined(pointers)


def drawing(text: Text, figure: Figure) -> Drawing:
    """A figure of a text."""
    book = text.book["id"]
    return Drawing(figure, anchor(book, "figure", figure["id"]), f"figures/{anchor(book, figure['id'])}.svg")
