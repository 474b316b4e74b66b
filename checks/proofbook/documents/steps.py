"""A step of a document, with what was declared and said before it."""

from __future__ import annotations

from dataclasses import dataclass, field

from proofbook.documents.cues import Cues
from proofbook.documents.declarations import Declarations
from proofbook.documents.nodes import Node
from proofbook.documents.relations import (
    Relation,
)
from proofbook.documents.shapes import Evidence


@dataclass(frozen=True)
class Step:
    """One relation of a chain. A side is None if it is unread."""

    number: int
    chain: int
    scope: tuple[int, ...]  # the sections that it lies in, outermost first
    file: str
    line: int
    source: str
    continues: bool
    op: str
    left: Node | None = None
    right: Node | None = None
    unread: str = ""
    defines: bool = False
    alone: bool = False  # it is its chain's only relation
    solving: bool = False
    alternative: bool = False  # "or" joins its chain to another
    lead_in: str = ""
    labels: tuple[str, ...] = ()
    cites: str = ""  # what is written over or beside its sign
    guesses: tuple[str, ...] = ()
    conventions: tuple[str, ...] = ()  # the conditions on its notation
    ended: frozenset[int] = frozenset()  # the earlier steps about a name that has since changed its meaning
    declared: Declarations = field(default_factory=Declarations)
    prose: tuple[tuple[Relation, str], ...] = ()  # relations in the section's text, and how they are written
    law_is_known: bool = False  # the text says something of how its random variables are distributed
    may_omit: bool = False  # the text up to the next display says that something is zero or is left out
    cues: Cues = field(default_factory=Cues)
    later: tuple[Node, ...] = ()  # the next sides that its chain sets equal to it
    shapes: Evidence = field(default_factory=Evidence)

    @property
    def relation(self) -> Relation | None:
        return Relation(self.op, self.left, self.right) if self.left and self.right else None


@dataclass
class Section:
    title: str
    file: str
    line: int
    steps: list[Step] = field(default_factory=list)
