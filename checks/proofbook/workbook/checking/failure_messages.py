"""Words for why a line is not proved, or an example not confirmed. Nothing here bears on a verdict."""

from __future__ import annotations

from contextlib import suppress

from proofbook.kernel import Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.logic.instances import Sorts, Values, instance
from proofbook.language import build as b
from proofbook.language.meaning import Claim, defined, holds, unfold
from proofbook.language.sorts import SortError
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, variables
from proofbook.workbook.authoring.hints import Application


def dependence(application: Application, target: Term | None, goal: Goal) -> str:
    """A value may mention a variable that the line binds, and so mean another one than its author thinks."""
    parts = subterms(b.TRUE if target is None else target, closed=False)
    bound = {(part.hint, part.data) for part in parts if part.op == "lam"}
    with suppress(SortError):
        for variable, value in application.assignment().values.items():
            for x in variables(value):
                if x.data in bound and x not in variables(*goal.terms):
                    return f"{application.key} needs one {variable} for all {x}, but {value} depends on {x}; "
    return ""


def against_values(claim: Claim, values: Values, sorts: Sorts) -> str:
    """What is plainly wrong with an author's values, if anything is."""
    plain = tuple((x, unfold(value)) for x, value in values)
    for x, value in plain:
        if normal(defined(value)) == b.FALSE:
            return f"the value {value} of {x} is not defined"
    for given in claim.givens:
        if normal(instance(holds(given), plain, sorts)) == b.FALSE:
            return f"the values do not meet the given {given}"
    return ""
