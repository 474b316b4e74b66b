"""Building proofs a rule at a time.

A tactic takes a goal and gives a proof of it, or None.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from proofbook.kernel import Goal, Proof, Refusal, reduce
from proofbook.kernel.algebra.normal import normal
from proofbook.language.build import TRUE, And, conjuncts, floor
from proofbook.language.sorts import INT, SortError
from proofbook.language.terms import Term, fresh
from proofbook.search.certificates.finder import by_linear
from proofbook.search.core.budget import Budget
from proofbook.search.core.forms import whole_reals

T = TypeVar("T")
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

    def adopt(self, branch: Forward) -> None:
        """Take over the steps of a branch that began at this goal. One that fails is just dropped."""
        self.goal = branch.goal
        self._steps += branch._steps

    def follows(self, *statements: Term) -> Proof | None:
        """Finish by linear arithmetic from some of the hypotheses."""
        return self.finish(
            by(self.goal, "assumption") or by_linear(self.goal, tuple(conjuncts(And(*statements))))
        )

    def conclude(self, succeeded: bool = True) -> Proof | None:
        """Finish, if the steps have made the conclusion a hypothesis."""
        return self.finish(by(self.goal, "assumption")) if succeeded else None

    def finish(self, proof: Proof | None) -> Proof | None:
        if proof is not None:
            for step in reversed(self._steps):
                proof = Proof(step.rule, step.parameters, (*step.children, proof))
        return proof


def detach(forward: Forward, implication: Term, *direction: Term) -> bool:
    """Add the conclusion of an implication, or of one direction of an equivalence, whose premise is known."""
    premise, conclusion = direction or implication.args
    if implication.op == "implies" and implication in forward.goal.hypotheses:
        forward.step("detach", (implication,), Proof("assumption"))
        return True
    used = tuple(dict.fromkeys([implication, *conjuncts(premise)]))
    return forward.have(conclusion, lambda goal: by(goal, "assumption") or by_linear(goal, used))


def as_integers(forward: Forward) -> None:
    """Put an integer variable in the place of each real one that is known to be whole."""
    for x in whole_reals(forward.goal):
        whole = fresh(x.name, INT, *forward.goal.terms)
        forward.step("abbreviate", (whole, floor(x)))
        forward.step("rewrite", (x, whole), Proof("assumption"))
        useful = [h for h in forward.goal.hypotheses if x not in h.free and normal(h) != TRUE]
        forward.step("keep", (tuple(useful),))


def kept(hypotheses: tuple[Term, ...], proof: Proof) -> Proof:
    """`proof`, for a goal that may have more hypotheses than it was found with."""
    return Proof("keep", (hypotheses,), (proof,))


def apart(goal: Goal, tactic: Tactic) -> Proof | None:
    """Prove a goal so that the proof also serves where there are more hypotheses."""
    proof = tactic(goal)
    return proof and kept(goal.hypotheses, proof)


class Stuck(Exception):
    """A method does not apply, or one of its conditions is not proved."""


def need(found: T | None) -> T:
    if found is None or found is False:
        raise Stuck
    return found


def outcome(method: Callable[[], T | None]) -> T | None:
    """None is the one way to fail. Inside a method, `Stuck` or the kernel's refusal leaves early."""
    with suppress(Stuck, Refusal, SortError):
        return method()
    return None


def attempt(budget: Budget, method: Callable[[], T | None], work: int) -> T | None:
    """Run a method with a part of the budget."""
    with budget.at_most(work):
        return outcome(method)
    return None


def take_apart(goal: Goal, then: Tactic, name: str = "") -> Proof | None:
    """Undo the outermost `and`, `implies` or `forall`. Each conjunct may use those before it."""
    wanted = goal.conclusion
    if wanted.op == "forall":
        (body,) = wanted.args
        return by(goal, "fix", (fresh(name or body.hint or "x", body.data, *goal.terms),), then)
    return by(goal, "suppose" if wanted.op == "implies" else "split", (), then)


def each_apart(goal: Goal, tactic: Tactic) -> Proof | None:
    """Prove each conjunct of the conclusion from the hypotheses alone."""
    return take_apart(goal, lambda part: apart(goal.show(part.conclusion), tactic))
