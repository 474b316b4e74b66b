"""Truth values by unit propagation, with a clause learnt from each conflict and a record of its sources.

A literal is the number of a statement, or its negative for the denial.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(eq=False)
class Clause:
    """One of `literals` is true. `kind` and `data` say why, and `sources` are the clauses that it needs."""

    literals: tuple[int, ...]
    kind: str
    data: Any = None
    sources: tuple[Clause, ...] = ()


class Trail:
    """The literals that are taken to be true, in order, each by a decision or because of a clause."""

    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self.literals: list[int] = []
        self.reasons: dict[int, Clause | None] = {}
        self.steps = 0
        self._levels: dict[int, int] = {}
        self._decisions: list[int] = []
        self._holding: dict[int, list[Clause]] = defaultdict(list)
        self._unseen: list[Clause] = []

    def add(self, clause: Clause) -> Clause:
        """Add a clause, which the next `propagate` looks at."""
        clause.literals = tuple(dict.fromkeys(clause.literals))
        self.clauses.append(clause)
        self._unseen.append(clause)
        for literal in clause.literals:
            self._holding[literal].append(clause)
        return clause

    def take(self, literal: int, reason: Clause | None = None) -> None:
        """Make a literal true. With no reason, that is a decision."""
        if reason is None:
            self._decisions.append(len(self.literals))
        self.literals.append(literal)
        self.reasons[literal], self._levels[literal] = reason, len(self._decisions)
        self._unseen += self._holding.get(-literal, ())

    def possible(self, clause: Clause) -> list[int]:
        """The literals of a clause that are not yet false."""
        return [literal for literal in clause.literals if -literal not in self.reasons]

    def propagate(self) -> Clause | None:
        """Take each literal that is forced. Gives a clause that has become false, if one has."""
        while self._unseen:
            clause = self._unseen.pop()
            possible = self.possible(clause)
            self.steps += 1
            if not possible:
                return clause
            if len(possible) == 1 and possible[0] not in self.reasons:
                self.take(possible[0], clause)
        return None

    def learn(self, conflict: Clause) -> bool:
        """Learn at the first unique implication point, and go back. False if there is no decision."""
        level = max([self._levels[-literal] for literal in conflict.literals], default=0)
        if not level:
            return False
        literals, sources = dict.fromkeys(conflict.literals), [conflict]
        for taken in reversed(self.literals):
            if -taken in literals:
                reason = self.reasons[taken]
                if reason is None or sum(self._levels[-literal] == level for literal in literals) == 1:
                    break
                del literals[-taken]
                literals.update(dict.fromkeys(literal for literal in reason.literals if literal != taken))
                sources.append(reason)
        earlier = [self._levels[-literal] for literal in literals if self._levels[-literal] < level]
        self._back_to(max(earlier, default=0))
        if len(sources) > 1:
            self.add(Clause(tuple(literals), "resolve", sources=tuple(sources)))
        else:
            self._unseen.append(conflict)
        return True

    def _back_to(self, level: int) -> None:
        height = self._decisions[level]
        for literal in self.literals[height:]:
            # The clause may have come late, and force its literal at this level too.
            if reason := self.reasons.pop(literal):
                self._unseen.append(reason)
        del self.literals[height:], self._decisions[level:]

    def core(self, conflict: Clause) -> Iterable[Clause]:
        """The clauses that the last conflict rests on, in the order in which they came."""
        forced, pending = {conflict}, [conflict]
        while pending:
            for literal in pending.pop().literals:
                if (reason := self.reasons.get(-literal)) and reason not in forced:
                    forced.add(reason)
                    pending.append(reason)
        for clause in reversed(self.clauses):
            if clause in forced:
                forced.update(clause.sources)
        return [clause for clause in self.clauses if clause in forced]
