"""The first laws of vectors and matrices: extensionality, the sign of a length, and inverses."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import sorts as s
from proofbook.language.terms import Term
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import Cost, Search, knowledge, tactic


def _equates_arrays(goal: Goal) -> bool:
    return s.is_array(goal.conclusion.args[0].sort) and normal(goal.conclusion).op == "eq"


@tactic(["eq"], Cost.STRUCTURAL, when=_equates_arrays)
def by_extensionality(prover: Search, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    left, right = goal.conclusion.args
    if left.sort.kind == "vector":
        return forward.conclude(prover.use(forward, "equal_vectors", u=left, v=right))
    return forward.conclude(prover.use(forward, "equal_matrices", M=left, N=right))


@tactic(["invertible"], Cost.EXACT, when=lambda goal: normal(goal.conclusion).op == "invertible")
def by_definiteness(prover: Search, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    return forward.conclude(prover.use(forward, "definite_is_invertible", M=goal.conclusion.args[0]))


@knowledge(["dot"])
def sign_of_a_length(prover: Search, forward: Forward, product: Term) -> None:
    if product.args[0] == product.args[1] and normal(product).op != "num":
        prover.use(forward, "norm_nonnegative", u=product.args[0])
