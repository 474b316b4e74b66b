"""Goals, proofs as plain data, and the table of rules.

A rule takes a goal and its own parameters, and gives the subgoals from which the goal follows, or refuses.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from proofbook.language.build import conjuncts
from proofbook.language.terms import Term


class Refusal(Exception):
    """The kernel does not accept a step. The message names the condition that is not met."""


@dataclass(frozen=True)
class Goal:
    """For all values of the free variables, the hypotheses imply the conclusion."""

    hypotheses: tuple[Term, ...]
    conclusion: Term

    def assume(self, *statements: Term) -> Goal:
        parts = [part for statement in statements for part in conjuncts(statement)]
        return Goal(tuple(dict.fromkeys((*self.hypotheses, *parts))), self.conclusion)

    def show(self, conclusion: Term) -> Goal:
        return Goal(self.hypotheses, conclusion)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*self.hypotheses, self.conclusion)


@dataclass(frozen=True, eq=False)
class Proof:
    """A rule, its parameters (terms, sorts, integers, strings and tuples of them), and a proof a subgoal."""

    rule: str
    parameters: tuple[Any, ...] = ()
    children: tuple[Proof, ...] = ()


Rule = Callable[..., list[Goal]]
# By name. `kernel/__init__.py` lists them.
RULES: dict[str, Rule] = {}


def require(condition: bool, message: str) -> None:
    """Refuse unless a side condition holds."""
    if not condition:
        raise Refusal(message)


def require_hypothesis(goal: Goal, statement: Term) -> None:
    """Refuse unless the goal has this very hypothesis."""
    if statement not in goal.hypotheses:
        raise Refusal(f"{statement} is not a hypothesis")


def require_new(goal: Goal, variable: Term, *others: Term) -> None:
    """Refuse a variable that is free in the goal or in the other terms."""
    if variable.op != "var" or any(variable in term.free for term in (*goal.terms, *others)):
        raise Refusal(f"{variable} is not a new variable: something already depends on it")
