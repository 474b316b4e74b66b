"""One result, an exercise or an audit's summary, for a terminal. Print these with `rich.console.Console`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from proofbook.render import words
from proofbook.render.index import Entry, Fault, Index
from proofbook.render.printable import printable
from proofbook.results import Checked, Exercise, Formula, Item, Results, Step

_STYLES = {"good": "green", "bad": "bold red", "warn": "yellow", "open": "cyan", "quiet": "dim"}


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _badge(verdict: str) -> Text:
    return _text(words.badge(verdict), _STYLES[words.look(verdict).tone])


def _joined(formulas: Iterable[Formula]) -> str:
    return ",  ".join(formula["text"] for formula in formulas)


@dataclass(frozen=True)
class _Trimmed:
    """A table without the spaces that pad its lines out."""

    table: RenderableType

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        for segments in console.render_lines(self.table, options, pad=False):
            line = Text.assemble(*[(segment.text, segment.style or "") for segment in segments], no_wrap=True)
            line.rstrip()
            yield line


def _grid(rows: Iterable[tuple[str | Text, ...]], indent: int = 2) -> RenderableType:
    grid, kept = Table.grid(padding=(0, 2)), [row for row in rows if row[-1]]
    for column in range(len(kept[0]) if kept else 0):
        grid.add_column(no_wrap=column < len(kept[0]) - 1, overflow="fold")
    for row in kept:
        grid.add_row(*[_text(cell) if isinstance(cell, str) else cell for cell in row])
    return _Trimmed(Padding(grid, (0, 0, 0, indent), expand=False)) if kept else Group()


def _context(about: Item | Exercise) -> list[tuple[str, str]]:
    return [(name, _joined(formulas)) for name, formulas in words.context(about)]


def _definitions(about: Item | Exercise) -> list[tuple[str, str]]:
    return [("" if place else "Where", formula["text"]) for place, formula in enumerate(about["definitions"])]


def _evidence(checked: Checked) -> Iterator[tuple[str, str]]:
    yield "Witness", _joined(words.witness(checked))
    yield words.SUSPECT, words.suspect(checked)
    for side, exact, decimal in words.sides(checked):
        yield side, (exact["text"] if exact else "") + decimal
    yield "Conditions", "; ".join(checked.get("conditions", []))
    yield "Reason", words.reason(checked)
    yield "Provable", checked["suggestion"]["text"] if "suggestion" in checked else ""


def _line(steps: list[Step], number: int) -> tuple[str | Text, ...]:
    step = steps[number - 1]
    line = _text("  " * step.get("depth", 0) + (words.chain_line(step)["text"] or step.get("source", "")))
    notes = [("Given", _joined(words.local_givens(steps, number))), *_evidence(step)]
    for note in (words.remark(step), *[f"{name}: {value}" for name, value in notes if value]):
        if note:
            line.append(_text(f"\n    {note}", "dim"))
    return str(number), _badge(step["verdict"]), line


def _finding(fault: Fault) -> Iterator[RenderableType]:
    finding = fault.finding
    yield _text(f"\n{fault.kind}: {finding['title']}", "bold")
    notes = [("Why", finding["why"]), ("Transcription", finding["transcription"])]
    yield _grid([*notes, ("Repair", finding["repair"] or ""), ("Affects", ", ".join(finding["affects"]))])


def _result(entry: Entry) -> Iterator[RenderableType]:
    item = entry.item
    yield _text(entry.title, "bold")
    yield _text(
        "  ".join(filter(None, [f"{entry.book['id']}/{item['id']}", item["at"], words.place(item)])), "dim"
    )
    if item["intuition"]:
        yield _text("\n" + item["intuition"])
    if words.has_statement(item):
        yield Text()
        yield _grid(
            [
                *_context(item),
                ("Claim", _text(item["text"], "bold")),
                *_definitions(item),
                ("Statement", _badge(item["verdict"])),
                ("Printed proof", _badge(item["printed_proof"]) if item["printed_proof"] != "none" else ""),
                ("Its gap", words.printed_gap(item)),
                ("Method", item["method"]),
                *_evidence(item),
                ("Open", item.get("open", "")),
                ("Numeric check", words.numeric_text(item)),
                *[("Reading", reading) for reading in item["readings"]],
                ("Rests on", ", ".join(item["rests_on"])),
                ("Cites", ", ".join(item["citations"])),
            ]
        )
    for title, _, steps in words.chains(item):
        yield _text(f"\n{title}", "bold")
        yield _grid(_line(steps, number + 1) for number in range(len(steps)))
    for fault in entry.faults:
        if fault.finding["why"]:
            yield from _finding(fault)


def result_view(results: Results, workbook: str, item: str) -> RenderableType:
    entries = Index(results).entries
    return Group(*_result(next(e for e in entries if (e.book["id"], e.item["id"]) == (workbook, item))))


def _summary(index: Index) -> Iterator[RenderableType]:
    for book in index.books:
        yield _text(book["title"], "bold")
        counts = [_text(f"{n:,} ") + _badge(verdict) for verdict, n in index.tally(book).items()]
        proofs = words.tally_text(index.proofs(book)) if index.proofs(book) else ""
        yield _grid([("Verdicts", Text("   ").join(counts)), ("Printed proofs", proofs)])
    # A document's faults are printed as `file:line: message`, for editors to read.
    if faults := [fault for fault in index.faults if words.has_statement(fault.entry.item)]:
        yield _text("\nFindings", "bold")
        yield _grid((str(f.rank), _badge(f.claim["verdict"]), _fault_line(f)) for f in faults)
    if statements := [entry.item for entry in index.unsettled() if words.has_statement(entry.item)]:
        yield _text("\nNot settled", "bold")
        yield _grid(
            (
                _badge(item["verdict"]),
                f"{item['id']}: {item.get('open') or item.get('reason') or item['method']}",
            )
            for item in statements
        )
    yield _text("\n" + index.extent())


def _fault_line(fault: Fault) -> Text:
    line = _text(fault.finding["title"])
    if fault.finding["why"]:
        return line + _text(f"  ({fault.entry.item['id']})", "dim")
    details = [words.place(fault.claim), fault.claim["text"]]
    details += [f"{name}: {value}" for name, value in _evidence(fault.claim) if value]
    return line + _text("".join(f"\n{detail}" for detail in details if detail), "dim")


def summary_view(results: Results) -> RenderableType:
    return Group(*_summary(Index(results)))


def exercise_view(exercise: Exercise) -> RenderableType:
    numbered = exercise["kind"] == "false-step"
    lines = [(f"({n})" if numbered else "Claim", line["text"]) for n, line in enumerate(exercise["lines"], 1)]
    return Group(
        _text(f"{words.EXERCISE_KINDS[exercise['kind']]}  ({exercise['id']})", "bold"),
        _text(exercise["prompt"] + "\n"),
        _grid([*_context(exercise), *lines, *_definitions(exercise)]),
        _text(f"\nAnswer with {words.ANSWER_FORMS[exercise['kind']]}.", "dim"),
    )


def exercises_view(exercises: list[Exercise]) -> RenderableType:
    rows = [(_text(task["id"], "bold"), task["prompt"]) for task in exercises]
    return _grid(rows, indent=0) if rows else _text("There are no exercises.")


def grade_view(exercise: Exercise, outcome: str, message: str, checked: Checked | None) -> RenderableType:
    symbol, tone = {"correct": ("✓", "good"), "wrong": ("✗", "bad")}.get(outcome, ("?", "open"))
    rows = [("Given", _joined(checked["given"])), ("Claim", checked["text"])] if checked else []
    # A nearby claim that holds would give the answer away.
    rows += [row for row in _evidence(checked) if row[0] != "Provable"] if checked else []
    rows.append(("Solution", exercise["solution"]) if outcome == "correct" else ("Hint", exercise["hint"]))
    return Group(_text(f"{symbol} {outcome.capitalize()}. ", _STYLES[tone]) + _text(message), _grid(rows))
