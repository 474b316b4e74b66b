"""What a failed search leaves behind: the subgoal at which it stuck, and what was tried there."""

from __future__ import annotations

from dataclasses import dataclass, field

from proofbook.kernel import Goal
from proofbook.language.terms import Term


@dataclass
class Subgoal:
    """A goal that had to be proved. `lacks` has each lemma that fitted it, with the hypothesis not shown."""

    goal: Goal
    tried: list[str] = field(default_factory=list)
    lacks: dict[str, Term] = field(default_factory=dict)


@dataclass
class Trace:
    """Guesses leave no trace, since most of them are wrong."""

    first_failed: Subgoal | None = None
    latest: Subgoal | None = None

    @property
    def stuck(self) -> Subgoal | None:
        """The first subgoal that failed, or else the one in hand when the work ran out."""
        return self.first_failed or self.latest
