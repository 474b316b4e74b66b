"""What a failed search leaves behind: the subgoals at which it stuck, and what was tried there."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from proofbook.kernel import Goal
from proofbook.kernel.logic.instances import Sorts, Values
from proofbook.language.terms import Term
from proofbook.search.core.library import Entry


class Lack(NamedTuple):
    """An instance of a lemma that fitted a goal, and the hypothesis of it that was not shown."""

    entry: Entry
    values: Values
    sorts: Sorts
    statement: Term
    condition: Term


@dataclass
class Subgoal:
    """A goal that had to be proved, with the tactics and the library's lemmas that were tried on it."""

    goal: Goal
    tried: list[str] = field(default_factory=list)
    lacks: list[Lack] = field(default_factory=list)


@dataclass
class Trace:
    """Guesses leave no trace, since most of them are wrong."""

    # A subgoal fails before the goals that needed it.
    failed: list[Subgoal] = field(default_factory=list)
    latest: Subgoal | None = None
    # Of the lemmas that an author named: what each gave, by its key, or else what it lacked.
    uses: list[tuple[str, Term]] = field(default_factory=list)
    lacks: list[Lack] = field(default_factory=list)

    @property
    def stuck(self) -> Subgoal | None:
        """The first subgoal that failed, or else the one in hand when the work ran out."""
        return self.failed[0] if self.failed else self.latest
