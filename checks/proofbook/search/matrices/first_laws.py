"""The first laws of vectors and matrices: extensionality, the sign of a length, and inverses."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.arrays import column_of, words
from proofbook.kernel.algebra.normal import normal
from proofbook.language import sorts as s
from proofbook.language.build import Ne
from proofbook.language.terms import Term, make
from proofbook.language.vocabulary import det
from proofbook.search.certificates.finder import by_linear
from proofbook.search.core.forms import surface
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import Cost, Search, knowledge, tactic
from proofbook.search.matrices.norms import ENTRYWISE, as_norm, vector_in, written_norms


def _equates_arrays(goal: Goal) -> bool:
    return s.is_array(goal.conclusion.args[0].sort) and normal(goal.conclusion).op == "eq"


@tactic(["eq"], Cost.STRUCTURAL, when=_equates_arrays)
def by_extensionality(prover: Search, goal: Goal) -> Proof | None:
    """Arrays are equal if their inner products with all vectors are."""
    forward = Forward(goal)
    left, right = goal.conclusion.args
    if left.sort.kind == "vector":
        return forward.conclude(prover.use(forward, "equal_vectors", u=left, v=right))
    return forward.conclude(prover.use(forward, "equal_matrices", M=left, N=right))


@tactic(["eq"], Cost.MODERATE, when=_equates_arrays)
def by_a_vanishing_length(prover: Search, goal: Goal) -> Proof | None:
    """Vectors are equal if their difference has no length."""
    forward, difference = Forward(goal), goal.conclusion.args[0] - goal.conclusion.args[1]
    if difference.sort.kind != "vector" or not written_norms(*goal.hypotheses):
        return None
    if not forward.have(difference @ difference <= 0, prover.guess):
        return None
    add_fact(forward, "norm_nonnegative", u=difference)
    return forward.finish(by_linear(forward.goal))


def _is_about_an_unknown_matrix(goal: Goal) -> bool:
    return normal(goal.conclusion).op == "invertible"


@tactic(["invertible"], Cost.EXACT, when=_is_about_an_unknown_matrix)
def by_the_determinant(prover: Search, goal: Goal) -> Proof | None:
    """For a product or a multiple, or where something is known of a determinant."""
    (matrix,), forward = goal.conclusion.args, Forward(goal)
    is_composite = matrix.op in ("matmul", "scale", "transpose", "inverse")
    if not is_composite and all(term.op != "det" for term in surface(*goal.hypotheses)):
        return None
    if not forward.have(Ne(det(matrix), 0), prover.guess):
        return None
    used = Ne(det(matrix), 0), add_fact(forward, "det_nonzero", M=matrix)
    return forward.finish(by_linear(forward.goal, used))


@tactic(["invertible"], Cost.EXACT, when=_is_about_an_unknown_matrix)
def by_definiteness(prover: Search, goal: Goal) -> Proof | None:
    """A matrix whose quadratic form is positive is invertible."""
    forward = Forward(goal)
    return forward.conclude(prover.use(forward, "definite_is_invertible", M=goal.conclusion.args[0]))


@knowledge(["dot"])
def sign_of_a_length(prover: Search, forward: Forward, product: Term) -> None:
    """A squared length is positive, except at the origin."""
    if product.args[0] == product.args[1] and normal(product).op != "num":
        prover.use(forward, "norm_nonnegative", u=product.args[0])


@knowledge(["sqrt"])
def sign_of_a_norm(prover: Search, forward: Forward, root: Term) -> None:
    """A norm is defined."""
    if (found := as_norm(root)) and found.kind == ENTRYWISE:
        prover.use(forward, "frobenius_nonnegative", A=found.array)


@knowledge(["pow"])
def scaling_of_a_norm(prover: Search, forward: Forward, root: Term) -> None:
    """A factor comes out of a p-norm, however the multiple is written."""
    each = root.args[0].args[0] if root.args[0].op == "sum" else None
    if each is None or each.args[0].op != "pow" or (order := each.args[0].args[1]).loose:
        return
    vector = vector_in(each.with_args(each.args[0].args[:1]))
    if vector is not None and len(terms := words(vector)) == 1:
        ((word, factor),) = terms.items()
        if P.as_constant(factor) not in (1, -1):
            prover.use(forward, "p_norm_scaling", c=P.to_term(factor), u=column_of(word), p=order)


@tactic(["has_sup"], Cost.QUICK)
def by_being_a_norm(prover: Search, goal: Goal) -> Proof | None:
    """The supremum that defines a norm exists."""
    found, forward = as_norm(make("sup", *goal.conclusion.args)), Forward(goal)
    if found is None:
        return None
    values = {found.kind.names[0]: found.array}
    return forward.conclude(prover.use(forward, f"{found.kind.name}_nonnegative", **values))
