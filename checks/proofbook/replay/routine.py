"""Whether a statement follows from the lines of a printed proof by a routine step.

The prover can do many theorems alone, which says nothing about their printed lines. So the part of the
kernel's proof that is not the proof of a line, its glue, is examined. Side conditions aside, the glue may use
no calculus, induction, bisection, or result that the source does not invoke. And if it is more than logic,
simplification and linear arithmetic, then it must fail once the lines are taken away.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

from proofbook.kernel import TIERS, Goal, Proof, Refusal, reduce
from proofbook.kernel.verdicts import main_goal
from proofbook.language.build import ONE, conjuncts
from proofbook.language.meaning import Claim, defined
from proofbook.language.terms import Term
from proofbook.replay.lines import ADDS_CONSEQUENCES

_DEEP = {"induction", "bisection", *[rule.__name__ for rule in TIERS["analysis"]]}
_LIST_THEIR_HYPOTHESES = ("keep", "certificate", "arithmetic")


def follows_routinely(claim: Claim, proof: Proof, lines: Collection[Term], invoked: Collection[str]) -> bool:
    """`proof` is one of `claim` that the kernel has accepted, and `lines` are as the kernel proves them."""
    source, goal = _Source(lines, invoked), main_goal(claim)
    glue = list(source.glue(goal, proof, set(conjuncts(defined(claim.statement)))))
    if any(step.rule in _DEEP or step.rule == "lemma" for step in glue):
        return False
    return all(map(_is_elementary, glue)) or not source.is_needless(goal, proof)


def _is_elementary(step: Proof) -> bool:
    if step.rule == "arithmetic":
        return bool(step.parameters[1] == "linear")
    if step.rule == "certificate":
        summands = [summand for kind, data in step.parameters[1] if kind == "combine" for summand in data]
        return all(root == ONE and len(factors) <= 1 for _, root, factors in summands)
    return step.rule != "fact"


@dataclass(frozen=True)
class _Source:
    """What the source supplies: its lines, and the results that it invokes."""

    lines: Collection[Term]
    invoked: Collection[str]

    def supplies(self, step: Proof) -> bool:
        if step.rule == "cut":
            return step.parameters[0] in self.lines
        return step.rule == "lemma" and step.parameters[0] in self.invoked

    def glue(self, goal: Goal, proof: Proof, side_conditions: set[Term]) -> Iterator[Proof]:
        pending = [(goal, proof)]
        while pending:
            goal, step = pending.pop()
            if goal.conclusion in side_conditions:
                continue
            subgoals = reduce(goal, step.rule, *step.parameters) if step.children else []
            rest = list(zip(subgoals, step.children, strict=True))
            if not self.supplies(step):
                yield step
                pending += rest
                continue
            pending.append(rest[-1])
            added = subgoals[-1].hypotheses[len(goal.hypotheses) :]
            if step.rule == "lemma" and added and added[0].op == "implies":
                side_conditions.update(conjuncts(added[0].args[0]))

    def is_needless(self, goal: Goal, step: Proof) -> bool:
        """Whether the proof goes through without it, and without the consequences that need it."""
        while True:
            subgoals = None if self.supplies(step) else self._subgoals(goal, step)
            if subgoals is not None and all(map(self.is_needless, subgoals[:-1], step.children)):
                if not subgoals:
                    return True
                goal = subgoals[-1]
            elif step.rule not in ("cut", "obtain", *ADDS_CONSEQUENCES):
                return False
            step = step.children[-1]

    @staticmethod
    def _subgoals(goal: Goal, step: Proof) -> list[Goal] | None:
        parameters = step.parameters
        if step.rule in _LIST_THEIR_HYPOTHESES:
            parameters = (tuple(h for h in parameters[0] if h in goal.hypotheses), *parameters[1:])
        with suppress(Refusal):
            subgoals = reduce(goal, step.rule, *parameters)
            return subgoals if len(subgoals) == len(step.children) else None
        return None
