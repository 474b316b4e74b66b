"""Looks for the certificate of one goal."""

from __future__ import annotations

from typing import NamedTuple

from proofbook.kernel import Goal, Proof
from proofbook.search.certificates.linear import GivenUp, LinearSearch
from proofbook.search.certificates.problem import Problem
from proofbook.search.certificates.products import Products
from proofbook.search.core.steps import by


class Finding(NamedTuple):
    """A proof, if one was found, and the steps spent. `has_values` says that linear reasoning cannot give one."""

    proof: Proof | None
    steps: int
    has_values: bool = False


def find(goal: Goal, steps: int, multiply: bool = False) -> Finding:
    """Without `multiply`, each monomial is an unknown of its own."""
    search = LinearSearch(Problem(goal), steps)
    try:
        conflict = search.conflict()
        if conflict is None and not multiply:
            return Finding(None, search.steps, has_values=True)
        if conflict is None:
            products = Products(search)
            while (conflict := search.conflict()) is None:
                products.refine()
    except GivenUp:
        return Finding(None, search.steps)
    proof = search.problem.proof(conflict)
    return Finding(by(goal, proof.rule, proof.parameters), search.steps)
