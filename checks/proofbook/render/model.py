"""The one model of a report: pages of blocks, and the spans within them.

`content/` builds it from the results. The HTML, the Markdown, the PDF and the terminal only set it. A string
is a span too, and is always shown as it is.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from proofbook import results


@dataclass(frozen=True)
class Math:
    """A formula. Its plain text is shown where its LaTeX cannot be."""

    latex: str
    text: str


@dataclass(frozen=True)
class Code:
    """Text to be typed, or taken from a file."""

    text: str


@dataclass(frozen=True)
class Strong:
    """Words that lead a sentence."""

    text: str


@dataclass(frozen=True)
class Hyperlink:
    """`target` is an anchor of the report, and `title` says what is there."""

    text: str
    target: str
    title: str = ""


@dataclass(frozen=True)
class Badge:
    """A verdict or a status. It differs from the others by its symbol as well as by its tone."""

    text: str
    symbol: str
    tone: str


Span = str | Math | Code | Strong | Hyperlink | Badge
Spans = Sequence[Span]
Row = tuple[str, Spans]


class Tier(IntEnum):
    """How far a reader must want to go. A back end leaves out the tiers that it has no room for."""

    MAIN = 0
    AFTER = 1  # what a letter to the author would leave to an appendix
    OUR_PROOFS = 2
    CHECKS = 3
    SCREEN = 4


@dataclass(frozen=True)
class Headline:
    """Level 1 is just below a page's title."""

    text: str
    anchor: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    """`style` is empty, or a hint for a back end, such as "note" or "formula"."""

    spans: Spans
    style: str = ""
    anchor: str = ""


@dataclass(frozen=True)
class Facts:
    """Values, each after its name."""

    rows: Sequence[Row]


@dataclass(frozen=True)
class Table:
    """A row with an anchor can be linked to, and is searched."""

    heads: Sequence[str]
    rows: Sequence[Sequence[Spans]]
    anchors: Sequence[str] = ()
    style: str = ""


@dataclass(frozen=True)
class NestedList:
    """Lines, each at its depth."""

    rows: Sequence[tuple[int, Spans]]


@dataclass(frozen=True)
class Statement:
    """A displayed formula, between its hypotheses and the meanings of its symbols."""

    formula: Math
    context: Sequence[Spans] = ()
    where: Sequence[Spans] = ()
    label: str = ""


@dataclass(frozen=True)
class ProofRow:
    """A line of a proof. `inside` is how it was checked, which only the HTML has room for."""

    number: int
    anchor: str
    formula: Math | Code
    indent: int
    verdict: Badge
    notes: Sequence[Spans]
    inside: Sequence[Row]


@dataclass(frozen=True)
class ProofTable:
    """The lines of one proof."""

    lines: Sequence[ProofRow]


@dataclass(frozen=True)
class Drawing:
    """`path` is where its picture goes, if it needs a file."""

    figure: results.Figure
    anchor: str
    path: str


@dataclass(frozen=True)
class Listing:
    """A program in Python."""

    text: str


@dataclass(frozen=True)
class Question:
    """The lines of an exercise, and in the HTML the means to answer it."""

    exercise: results.ExerciseRecord
    context: Sequence[Spans]
    lines: Sequence[Math]
    where: Sequence[Spans]
    command: tuple[str, str]  # before and after the answer


@dataclass(frozen=True)
class Group:
    """Blocks under a small title, or behind it if they are `folded`."""

    title: str
    blocks: Sequence[Block]
    tier: Tier = Tier.MAIN
    folded: bool = False
    anchor: str = ""


@dataclass(frozen=True)
class Card:
    """A result, a finding, an exercise or a trusted entry: what has a permanent link, and is searched."""

    kind: str
    anchor: str
    title: str
    kicker: Spans
    blocks: Sequence[Block]
    verdicts: Sequence[str] = ()
    keywords: str = ""
    apart: bool = False  # the HTML shows it on a screen of its own


Block = (
    Headline
    | Paragraph
    | Facts
    | Table
    | NestedList
    | Statement
    | ProofTable
    | Drawing
    | Listing
    | Question
    | Group
    | Card
)


@dataclass(frozen=True)
class Page:
    """`menu` is its short name, and `file` its place among the Markdown files."""

    anchor: str
    title: str
    menu: str
    file: str
    blocks: Sequence[Block]
    is_appendix: bool = True


@dataclass(frozen=True)
class Report:
    """`verdicts` are those by which it can be searched, each with its words."""

    title: str
    pages: Sequence[Page]
    verdicts: dict[str, str] = field(default_factory=dict)


def math(formula: results.Formula) -> Math:
    """A formula of the results as a span."""
    return Math(formula["latex"], formula["text"])


def joined(parts: Iterable[Span], separator: str = ", ") -> list[Span]:
    """The spans, with the separator between them."""
    return [span for part in parts for span in (separator, part)][1:]


def paragraph(*spans: Span, style: str = "") -> Iterator[Block]:
    """Nothing, if it would be empty."""
    if any(spans):
        yield Paragraph(spans, style)


def facts(rows: Iterable[Row]) -> Iterator[Block]:
    """Without the rows that are empty."""
    if kept := [(name, spans) for name, spans in rows if any(spans)]:
        yield Facts(kept)


def table(
    heads: Sequence[str], rows: Iterable[Sequence[Spans]], anchors: Sequence[str] = (), style: str = ""
) -> Iterator[Block]:
    """Without the columns that are empty."""
    cells = list(rows)
    if used := [column for column in range(len(heads)) if any(any(row[column]) for row in cells)]:
        yield Table([heads[c] for c in used], [[row[c] for c in used] for row in cells], anchors, style)


def group(
    title: str, blocks: Iterable[Block], tier: Tier = Tier.MAIN, folded: bool = False, anchor: str = ""
) -> Iterator[Block]:
    """Nothing, if it would be empty."""
    if inside := list(blocks):
        yield Group(title, inside, tier, folded, anchor)


def up_to(tier: Tier, blocks: Iterable[Block]) -> list[Block]:
    """Without the groups of later tiers."""
    return [
        replace(block, blocks=up_to(tier, block.blocks)) if isinstance(block, Group | Card) else block
        for block in blocks
        if not (isinstance(block, Group) and block.tier > tier)
    ]


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Each block, and the blocks inside it."""
    for block in blocks:
        yield block
        if isinstance(block, Group | Card):
            yield from walk(block.blocks)


def anchors_in(blocks: Iterable[Block]) -> Iterator[str]:
    """Those that a printed form has. The lines of proofs have anchors only in the HTML."""
    for block in walk(blocks):
        if isinstance(block, Table):
            yield from block.anchors
        elif isinstance(block, Headline | Paragraph | Card) and block.anchor:
            yield block.anchor


def nearest(target: str, anchors: Collection[str]) -> str:
    """The anchor, or that of the card which it lies in. Empty if neither is there."""
    while target and target not in anchors:
        target = target.rpartition(".")[0]
    return target
