"""The general statements that a proof may use: the kernel's facts, and the toolbox's lemmas."""

from __future__ import annotations

from proofbook.kernel import FACTS
from proofbook.kernel.logic.instances import instance
from proofbook.language.terms import Operand, Term, as_term
from proofbook.search.core.matching import Assignment
from proofbook.search.core.steps import Forward


def is_available(name: str) -> bool:
    return name in FACTS


def add_fact(forward: Forward, name: str, /, **values: Operand) -> Term:
    """Add an instance of a fact or a lemma, with its sorts inferred from the values, and return it."""
    formula, assignment = FACTS[name].formula, Assignment()
    by_name = {variable.name: variable for variable in formula.free}
    for key, value in values.items():
        assignment.assign(by_name[key], as_term(value))
    forward.step("fact", (name, *assignment.parameters))
    return instance(formula, *assignment.parameters)
