"""Building proofs a rule at a time.

A tactic takes a goal and gives a proof of it, or None.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from proofbook.kernel import Fact, Goal, Proof, Refusal, reduce
from proofbook.language.sorts import Sort
from proofbook.language.terms import Operand, Term, as_term, substitute

Tactic = Callable[[Goal], Proof | None]


def by(goal: Goal, rule: str, parameters: tuple[Any, ...] = (), *tactics: Tactic) -> Proof | None:
    """Apply a rule, then a tactic to each subgoal. The last tactic serves for all that remain."""
    try:
        subgoals = reduce(goal, rule, *parameters)
    except Refusal:
        return None
    children = []
    for index, subgoal in enumerate(subgoals):
        child = tactics[min(index, len(tactics) - 1)](subgoal)
        if child is None:
            return None
        children.append(child)
    return Proof(rule, parameters, tuple(children))


class Forward:
    """Reasons forward: `goal` gains hypotheses step by step, and `finish` wraps the steps round its proof."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self._steps: list[Proof] = []

    def step(self, rule: str, parameters: tuple[Any, ...] = (), *sides: Proof) -> None:
        """Apply a rule whose last subgoal goes on. `sides` prove the others."""
        self.goal = reduce(self.goal, rule, *parameters)[-1]
        self._steps.append(Proof(rule, parameters, sides))

    def have(self, statement: Term, tactic: Tactic) -> bool:
        if statement not in self.goal.hypotheses:
            proof = tactic(self.goal.show(statement))
            if proof is None:
                return False
            self.step("cut", (statement,), proof)
        return True

    def fact(self, fact: Fact, sorts: Mapping[Sort, Sort] | None = None, **values: Operand) -> Term:
        """Add an instance of a fact, whose variables are given by name, and return it."""
        by_name = {variable.name: variable for variable in fact.formula.free}
        pairs = tuple((by_name[name], as_term(value)) for name, value in values.items())
        self.step("fact", (fact.name, pairs, tuple((sorts or {}).items())))
        return substitute(fact.formula, dict(pairs), sorts)

    def conclude(self, succeeded: bool = True) -> Proof | None:
        """Finish, if the steps have made the conclusion a hypothesis."""
        return self.finish(by(self.goal, "assumption")) if succeeded else None

    def finish(self, proof: Proof | None) -> Proof | None:
        if proof is not None:
            for step in reversed(self._steps):
                proof = Proof(step.rule, step.parameters, (*step.children, proof))
        return proof
