"""Looks for the certificate of one goal."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from proofbook.kernel import Goal, Proof, Refusal
from proofbook.language.memory import remembered
from proofbook.language.terms import Term
from proofbook.search.certificates.linear import GivenUp, LinearSearch
from proofbook.search.certificates.problem import Contradiction
from proofbook.search.certificates.products import Products
from proofbook.search.core.budget import Allowance

STEPS_A_UNIT = 1000


class Searched(NamedTuple):
    """A proof, if one was found, and the work spent. If there is no linear proof, `values` are
    those of the atoms at the point that shows it."""

    proof: Proof | None
    work: int
    values: dict[Term, Fraction] | None = None


def find(goal: Goal, work: int, multiply: bool = False) -> Searched:
    """Without `multiply`, each monomial is an unknown of its own."""
    return _find(goal, work, multiply)


@remembered(1 << 11, by_parts=True)
def _find(goal: Goal, work: int, multiply: bool) -> Searched:
    search = LinearSearch(Contradiction(goal), work * STEPS_A_UNIT)
    try:
        conflict = search.conflict()
        if conflict is None and not multiply:
            return Searched(None, search.steps // STEPS_A_UNIT, search.values_of_atoms())
        if conflict is None:
            products = Products(search)
            while (conflict := search.conflict()) is None:
                products.refine()
        proof = search.problem.proof(conflict)
    except (GivenUp, Refusal):
        return Searched(None, search.steps // STEPS_A_UNIT)
    return Searched(proof, search.steps // STEPS_A_UNIT)


def by_linear(goal: Goal, used: tuple[Term, ...] | None = None) -> Proof | None:
    """By logic and linear arithmetic, from all the hypotheses or only from those that are `used`."""
    if used is not None:
        goal = Goal(tuple(h for h in used if h in goal.hypotheses), goal.conclusion)
    try:
        return find(goal, Allowance.LINEAR).proof
    except Refusal:
        # The kernel will not expand a term that is too large.
        return None
