"""The tables of tactics and of knowledge, and what they may ask of the prover.

A tactic takes a goal whose connectives have been taken apart, and gives a proof or None. It registers under
the heads of the conclusions that it may prove, and its cost says when it is tried. Knowledge adds to the
hypotheses what is known of one subterm. Neither imports the prover: each is handed it, as a `Search`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol, TypeVar

from proofbook.kernel import Goal, Proof
from proofbook.language.terms import Operand, Term
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.core.instances import Use
from proofbook.search.core.steps import Forward
from proofbook.search.core.trace import Trace

T = TypeVar("T")

ORDER = ("le", "lt", "ge", "gt")
WEAK = ("le", "ge", "eq")
COMPARISONS = (*ORDER, "eq", "ne")
ANY = ("any",)
# The activity of gathering what may or may not help, where a wrong turn is likely and must be cheap.
EXPLORING = "exploring"
# A stretch in which no tactic needs an idea: no lemma is looked for, and no induction is begun.
ROUTINE = "routine"


class Search(Protocol):
    """The prover, as a tactic sees it."""

    budget: Budget
    trace: Trace
    # The goals under way, outermost first.
    path: list[Goal]
    # The arbitrary values under discussion, at which a universal hypothesis is likely to be needed.
    fixed: list[Term]
    topics: list[Term]
    # The lemmas that the author has named for the line in hand.
    hints: list[Use]
    # What was drawn from universal hypotheses. A subgoal under a binder drops these, and draws its own.
    instances: set[Term]

    @property
    def guessing(self) -> bool:
        """Whether the goal in hand is only one way among others."""

    @property
    def is_required(self) -> bool:
        """Whether the goal that a tactic was handed must be proved, though the tactic itself is a guess."""

    def prove(self, goal: Goal) -> Proof | None:
        """Any goal, with all the work that is left."""

    def guess(self, goal: Goal, work: int = Allowance.GUESS) -> Proof | None:
        """A goal that may well be false."""

    def briefly(self, goal: Goal) -> Proof | None:
        """As `guess`, with little work and only the quick tactics: for a sign, or for arithmetic."""

    def first(self, ways: Iterable[Callable[[], T | None]], work: int) -> T | None:
        """Attempt each in turn."""

    def attempt(self, method: Callable[[], T | None], work: int) -> T | None:
        """Run something that may well fail, with a part of the budget."""

    def scalar(self, goal: Goal, work: int | None = None) -> Proof | None:
        """By arithmetic and calculus, with every mean, inner product and unknown function an unknown."""

    def glance(self, goal: Goal) -> Proof | None:
        """As `scalar`, with little work and only the nearest hypotheses."""

    def evident(self, goal: Goal) -> Proof | None:
        """As `glance`, for each part of a conjunction and under 'almost surely'."""

    def use(self, forward: Forward, name: str, /, **values: Operand) -> bool:
        """Prove the hypotheses of an instance of a fact or a toolbox lemma, and add its conclusion."""

    def discharge(self, forward: Forward, statement: Term) -> bool:
        """Prove the premise of a hypothesis, if it has one, and add its conclusion."""

    def learn(self, forward: Forward, *about: Term, dear: bool = False) -> None:
        """Add what the table of knowledge has on the subterms of `about`."""

    def within(self, activity: Hashable) -> AbstractContextManager[None]:
        """Mark a stretch of the search, so that a tactic can keep from starting again inside itself."""

    def is_within(self, activity: Hashable) -> bool: ...


class Cost(IntEnum):
    """Cheaper tactics go first. Those of one cost go by module, and then as they are written."""

    EXACT = 0  # It loses nothing, so it gets all the work, and its subgoals are not guesses.
    QUICK = 1
    SURE = 2  # Nothing else is likely to do, so it gets all of its work in the first round.
    DECISIVE = 3  # It is the method for goals of this kind, so it may use every tactic in the first round.
    STRUCTURAL = 4  # It applies to few goals, and is then usually right.
    MODERATE = 5
    DEAR = 6
    CLOSING = 7  # From here on it gets the work that the others left, and its subgoals are not guesses.
    LAST = 8


Method = TypeVar("Method", bound=Callable[[Search, Goal], Proof | None])
Learner = TypeVar("Learner", bound=Callable[[Search, Forward, Term], object])


@dataclass(frozen=True)
class TacticEntry:
    run: Callable[[Search, Goal], Proof | None]
    heads: frozenset[str]
    cost: Cost
    when: Callable[[Goal], object] | None
    routine: bool

    @property
    def name(self) -> str:
        """As a message says it: `by_one_term` is 'one term'."""
        return self.run.__name__.strip("_").removeprefix("by_").replace("_", " ")


@dataclass(frozen=True)
class KnowledgeEntry:
    run: Callable[[Search, Forward, Term], object]
    dear: bool


_TACTICS: list[TacticEntry] = []
_KNOWLEDGE: dict[str, list[KnowledgeEntry]] = {}


def tactic(
    heads: Iterable[str], cost: Cost, when: Callable[[Goal], object] | None = None, routine: bool = True
) -> Callable[[Method], Method]:
    """List a tactic for conclusions with one of these heads. `when` must be cheap, and spends no work."""

    def register(method: Method) -> Method:
        _TACTICS.append(TacticEntry(method, frozenset(heads), cost, when, routine))
        # The order must not depend on which module happened to be imported first.
        _TACTICS.sort(key=lambda entry: (entry.cost, entry.run.__module__))
        return method

    return register


def knowledge(heads: Iterable[str], dear: bool = False) -> Callable[[Learner], Learner]:
    """List what can be said of a subterm with one of these heads.

    Cheap knowledge is added to every goal that has the subterm. `dear` knowledge waits until it is asked for.
    """

    def register(learner: Learner) -> Learner:
        for head in heads:
            _KNOWLEDGE.setdefault(head, []).append(KnowledgeEntry(learner, dear))
            _KNOWLEDGE[head].sort(key=lambda entry: entry.run.__module__)
        return learner

    return register


def tactics_for(goal: Goal, cheapest: Cost, dearest: Cost, only_routine: bool) -> Iterator[TacticEntry]:
    """Each is tested on the goal only when its turn comes, since most goals fall to the first."""
    heads = {goal.conclusion.op, *ANY}
    for entry in _TACTICS:
        is_allowed = cheapest <= entry.cost <= dearest and (entry.routine or not only_routine)
        if is_allowed and entry.heads & heads and (entry.when is None or entry.when(goal)):
            yield entry


def knowledge_of(term: Term, dear: bool) -> list[KnowledgeEntry]:
    return [entry for entry in _KNOWLEDGE.get(term.op, ()) if dear or not entry.dear]
