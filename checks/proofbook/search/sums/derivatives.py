"""Derivatives of formulas in sequences and vectors, such as the gradient of a loss."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.language.subterms import subterms
from proofbook.search.core.steps import Forward, by
from proofbook.search.core.tactics import COMPARISONS, Cost, Search, tactic
from proofbook.search.inequalities.preparation import compute_derivatives


def _differentiates_a_sum_or_an_array(goal: Goal) -> bool:
    slopes = [part for part in subterms(goal.conclusion) if part.op in ("derivative", "differentiable")]
    return any(part.op in ("sum", "dot", "trace") for part in subterms(*slopes, closed=False))


@tactic((*COMPARISONS, "differentiable"), Cost.EXACT, when=_differentiates_a_sum_or_an_array)
def by_differentiating(prover: Search, goal: Goal) -> Proof | None:
    """Term by term."""
    forward = Forward(goal)
    compute_derivatives(forward, prover.prove)
    return forward.finish(prover.prove(forward.goal)) if forward.goal != goal else None


@tactic(["near"], Cost.STRUCTURAL)
def by_continuity(prover: Search, goal: Goal) -> Proof | None:
    """A strict inequality that holds at a point holds near it."""
    return by(goal, "neighbourhood", (), prover.prove)
