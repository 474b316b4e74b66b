"""Hands a goal to the methods for numbers: at a glance, at more length, and when all else has failed."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import is_plain, opaque_terms, surface
from proofbook.search.core.tactics import ANY, Cost, Search, tactic

_NOT_ARITHMETIC = ("almost", "exists", "integrable", "has_sup")


def _is_arithmetic(goal: Goal) -> bool:
    return goal.conclusion.op not in _NOT_ARITHMETIC


@tactic(ANY, Cost.QUICK, when=_is_arithmetic)
def by_arithmetic(prover: Search, goal: Goal) -> Proof | None:
    # Events with quantifiers are compared by logic.
    if any(t.op == "indicator" and not is_plain(t) for t in surface(goal.conclusion)):
        return prover.glance(goal)
    # With no mean, sum or unknown term in it, a goal has little else to hope for.
    return prover.scalar(goal, Allowance.FIRST_TRY if opaque_terms(goal.conclusion) else Allowance.GUESS)


@tactic(ANY, Cost.DEAR, when=_is_arithmetic)
def by_longer_arithmetic(prover: Search, goal: Goal) -> Proof | None:
    return prover.scalar(goal, prover.budget.left)


@tactic(ANY, Cost.LAST, when=_is_arithmetic)
def by_calculus(prover: Search, goal: Goal) -> Proof | None:
    return prover.scalar(goal)
