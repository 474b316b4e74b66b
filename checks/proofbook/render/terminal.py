"""The terminal's back end: one result, an exercise, or an audit's summary, as what `rich` prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import rich.console
import rich.padding
import rich.table
import rich.text
from rich.console import RenderableType

from proofbook.render import model as m
from proofbook.render import words
from proofbook.render.content import parts, summary
from proofbook.render.content.exercises import question
from proofbook.render.content.findings import finding_card
from proofbook.render.content.index import Index
from proofbook.render.content.texts import result_card
from proofbook.render.printable import printable
from proofbook.results import Checked, ExerciseRecord, Results

_STYLES = {"good": "green", "bad": "bold red", "warn": "yellow", "open": "cyan", "quiet": "dim"}
_WORDY = ("What it says", "Finding")
_NAMED_CELLS = {"Printed proof": "printed proof: "}


def _span(span: m.Span) -> tuple[str, str]:
    if isinstance(span, m.Badge):
        return printable(f"{span.symbol} {span.text}"), _STYLES[span.tone]
    return printable(span if isinstance(span, str) else span.text), "bold" if isinstance(
        span, m.Strong
    ) else ""


def _text(spans: m.Spans, style: str = "") -> rich.text.Text:
    return rich.text.Text.assemble(*map(_span, spans), style=style)


@dataclass(frozen=True)
class _Trimmed:
    """A table without the spaces that pad its lines out."""

    table: RenderableType

    def __rich_console__(
        self, console: rich.console.Console, options: rich.console.ConsoleOptions
    ) -> Iterator[rich.text.Text]:
        for segments in console.render_lines(self.table, options, pad=False):
            line = rich.text.Text.assemble(
                *[(part.text, part.style or "") for part in segments], no_wrap=True
            )
            line.rstrip()
            yield line


def _grid(rows: Sequence[Sequence[rich.text.Text]], heads: Sequence[str] = ()) -> RenderableType:
    grid = rich.table.Table(
        box=None, show_header=bool(heads), header_style="dim", padding=(0, 2, 0, 0), pad_edge=False
    )
    for place, column in enumerate(zip(*rows, strict=True)):
        # A narrow column keeps its cells whole, so that the wide ones wrap first.
        is_narrow, widest = max(map(len, column)) <= 14, 24 if place == 0 and len(rows[0]) > 1 else None
        grid.add_column(heads[place] if heads else "", no_wrap=is_narrow, max_width=widest, overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return _Trimmed(rich.padding.Padding(grid, (0, 0, 0, 2), expand=False))


def _line(line: m.ProofRow) -> list[rich.text.Text]:
    shown = _text(["  " * line.indent, line.formula])
    for note in line.notes:
        shown.append(_text(["\n    ", *note], "dim"))
    return [_text([str(line.number)]), _text([line.verdict]), shown]


def _stacked(cells: dict[str, m.Spans], wordy: str) -> list[rich.text.Text]:
    """A row on two lines, since a terminal is too narrow for its columns."""
    first, *others = [head for head in cells if head != wordy]
    shown = _text(cells[wordy])
    for place, head in enumerate(head for head in others if any(cells[head])):
        shown.append("   " if place else "\n").append(_text([_NAMED_CELLS.get(head, "")], "dim"))
        shown.append(_text(cells[head], "dim" if isinstance(cells[head][0], str) else ""))
    return [_text(cells[first]), shown]


def _displayed(
    context: Sequence[m.Spans], shown: Iterable[m.Spans], where: Sequence[m.Spans]
) -> RenderableType:
    lines = [*map(_text, context), *[_text(["  ", *spans], "bold") for spans in shown], *map(_text, where)]
    return _grid([[line] for line in lines])


def _set(block: m.Block) -> Iterator[RenderableType]:
    match block:
        case m.Headline():
            yield _text(["\n", block.text], "bold")
        case m.Paragraph():
            yield _text(block.spans)
        case m.Facts():
            yield _grid([[_text([name], "dim"), _text(spans)] for name, spans in block.rows])
        case m.Table() if wordy := next((head for head in block.heads if head in _WORDY), ""):
            yield _grid([_stacked(dict(zip(block.heads, row, strict=True)), wordy) for row in block.rows])
        case m.Table():
            yield _grid([list(map(_text, row)) for row in block.rows], block.heads)
        case m.NestedList():
            yield _grid([[_text(["  " * depth, *spans])] for depth, spans in block.rows])
        case m.Statement():
            yield _text([f"\n{block.label}:" if block.label else ""])
            yield _displayed(block.context, [[block.formula]], block.where)
            yield ""
        case m.Question():
            numbered: list[m.Spans] = [[f"({n}) ", line] for n, line in enumerate(block.lines, 1)]
            yield _displayed(block.context, numbered if len(numbered) > 1 else [block.lines], block.where)
        case m.ProofTable():
            yield _grid(list(map(_line, block.lines)))
        case m.Group() | m.Card():
            inside = [part for inner in block.blocks for part in _set(inner)]
            if block.title and inside:
                yield _text(["\n", block.title], "bold")
            if isinstance(block, m.Card):
                yield _text(block.kicker, "dim")
            yield from inside


def _view(blocks: Iterable[m.Block]) -> RenderableType:
    return rich.console.Group(*[part for block in blocks for part in _set(block)])


def result_view(results: Results, workbook: str, item: str) -> RenderableType:
    """A result with its proofs, and what the findings say of it."""
    index = Index(results)
    entry = next(e for e in index.entries if (e.text.book["id"], e.item["id"]) == (workbook, item))
    findings = [finding_card(index, fault) for fault in entry.faults if fault.finding["why"]]
    return _view(
        [*m.up_to(m.Tier.CHECKS, [result_card(index, entry, alone=True)]), *m.up_to(m.Tier.MAIN, findings)]
    )


def summary_view(results: Results) -> RenderableType:
    """It ends with the tables of the report's first screen. A document's faults are printed elsewhere."""
    index = Index(results)
    blocks: list[m.Block] = []
    workbooks = [text for text in index.sources if not text.is_document]
    for text in workbooks:
        blocks += m.group(
            f"Findings: {words.short_name(text.book)}", summary.findings_table(text, text.faults)
        )
        for fault in text.faults:
            if not fault.finding["why"]:
                rows = [("Claim", [m.math(fault.claim)]), *parts.evidence(fault.claim)]
                blocks += m.group(f"{fault.name}, at {words.place(fault.claim)}", m.facts(rows))
        blocks += summary.left_open(text)
    for text in sorted(index.sources, key=lambda text: text.is_document):
        blocks += [
            m.Headline(text.book["title"], ""),
            *summary.step_counts(text),
            m.Paragraph([summary.what_stands(text)]),
        ]
        if text in workbooks:
            blocks += summary.standings_table(index, text)
    return _view(blocks)


def exercise_view(exercise: ExerciseRecord) -> RenderableType:
    """The question alone."""
    title = f"{words.EXERCISE_KINDS[exercise['kind']]}  ({exercise['id']})"
    return _view([m.Paragraph([m.Strong(title)]), *question(exercise)])


def exercises_view(exercises: list[ExerciseRecord]) -> RenderableType:
    """Each id with its prompt."""
    rows = [(task["id"], [task["prompt"]]) for task in exercises]
    return _view(m.facts(rows) if rows else m.paragraph("There are no exercises."))


def grade_view(
    exercise: ExerciseRecord, outcome: str, message: str, checked: Checked | None
) -> RenderableType:
    """What the grader found, with the solution's words or else the hint."""
    symbol, tone = {"correct": ("✓", "good"), "wrong": ("✗", "bad")}.get(outcome, ("?", "open"))
    rows: list[m.Row] = []
    if checked:
        rows = [("Given", m.joined(map(m.math, checked["given"]), ",  ")), ("Claim", [m.math(checked)])]
        # A nearby claim that holds would give the answer away.
        rows += [row for row in parts.evidence(checked) if row[0] != words.PROVABLE]
    rows.append(
        ("Solution", [exercise["solution"]]) if outcome == "correct" else ("Hint", [exercise["hint"]])
    )
    return _view(
        [m.Paragraph([m.Badge(f"{outcome.capitalize()}.", symbol, tone), f" {message}"]), *m.facts(rows)]
    )
