"""Proves one line of a written proof, with its author's hints, and says why if it cannot."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from proofbook.kernel import Goal, Proof, Refusal
from proofbook.language.sorts import REAL, SortError
from proofbook.language.terms import Term, variables
from proofbook.search.core.budget import Allowance, Budget, Exhausted
from proofbook.search.core.instances import Move, Use
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import ROUTINE
from proofbook.search.core.trimming import Proved
from proofbook.search.engine import new_prover
from proofbook.search.explain.stuck import obstacle


class Tried(NamedTuple):
    """A proof, or else the reason why there is none."""

    proof: Proof | None
    reason: str = ""


def prove_line(
    goal: Goal,
    budget: Budget,
    hints: Sequence[Use | Move] = (),
    target: Term | None = None,
    written: Sequence[Term] = (),
    routine: bool = False,
    proved: Proved | None = None,
) -> Tried:
    """`target` is the line as its author wrote it, and `written` the statements round it.

    A `routine` step is short, looks for no lemma and begins no induction.
    `proved` is what earlier lines have found.
    """
    from proofbook.search.logic.hints import Misapplied, follow

    budget.left = min(budget.left, Allowance.GUESS) if routine else budget.left
    prover = new_prover(budget)
    prover.proved = proved or Proved()
    prover.topics = [x for x in variables(goal.conclusion) if x.sort != REAL]
    notation = [*written, *([] if target is None else [target])]
    try:
        with prover.within(ROUTINE) if routine else nullcontext():
            proof = follow(prover, target, hints, goal)
    except Exhausted:
        spent = "time" if budget.cut_by_clock else "work"
        return Tried(None, f"the search ran out of {spent}; {obstacle(prover.trace, goal, notation)}")
    except (Misapplied, Refusal, SortError) as error:
        return Tried(None, str(error))
    return Tried(proof) if proof else Tried(None, obstacle(prover.trace, goal, notation))


def with_supports(forward: Forward, law: Term, budget: Budget) -> None:
    """Add what is almost sure under a distribution because of how it is made."""
    from proofbook.search.probability.support import learn_supports

    learn_supports(new_prover(budget), forward, law)
