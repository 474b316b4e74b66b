"""The conditions that a claim needs in order to have a value."""

from __future__ import annotations

from contextlib import suppress

from proofbook.kernel import Goal
from proofbook.language.build import ZERO, Ne, conjuncts
from proofbook.language.meaning import Claim, defined
from proofbook.language.sorts import INT
from proofbook.language.terms import Term
from proofbook.search.core.budget import Allowance, Budget, Exhausted
from proofbook.search.engine import prove


def _plainer(condition: Term) -> Term:
    """A power is 0 just where its base is."""
    if condition.op == "ne" and condition.args[1] == ZERO and condition.args[0].op == "pow":
        base, exponent = condition.args[0].args
        return (
            Ne(base, 0) if exponent.op == "num" and exponent.sort == INT and exponent.data > 0 else condition
        )
    return condition


def missing_conditions(claim: Claim, budget: Budget) -> list[Term]:
    """The domain conditions of the statement, less those that follow from the givens and the others."""
    missing: list[Term] = []
    for condition in map(_plainer, conjuncts(defined(claim.statement))):
        missing.append(condition)
        with suppress(Exhausted), budget.at_most(Allowance.GLANCE // 2):
            if prove(Goal((), condition).assume(claim.premise, *missing[:-1]), budget):
                missing.pop()
    return missing
