"""Words for why a line is not proved, or an example not confirmed. Nothing here bears on a verdict."""

from __future__ import annotations

from contextlib import suppress

from proofbook.kernel import Goal, Refusal
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.logic.instances import Sorts, Values, instance
from proofbook.language import build as b
from proofbook.language.meaning import Claim, defined, holds, unfold
from proofbook.language.measurability import is_measurable
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term, make, substitute, subterms, variables
from proofbook.workbook.authoring.hints import Application


def _two_sided(term: Term) -> Term:
    """Search moves everything to one side of an inequality. This moves the negative terms back."""
    if term.op == "ge" and term.args[0].op == "add" and term.args[1] == b.ZERO:
        poly = polynomial(term.args[0])
        sides = [{m: side * c for m, c in poly.items() if side * c > 0} for side in (1, -1)]
        term = make("ge", *map(P.to_term, sides))
    return term.with_args(map(_two_sided, term.args))


def open_subgoal(wanted: Term) -> str:
    if wanted.op == "integrable" and not is_measurable(wanted.args[1]):
        return f"open subgoal: {wanted}, but its function is not known to be measurable"
    with suppress(Refusal, SortError):
        wanted = _two_sided(wanted)
    return f"open subgoal: {wanted}"


def as_written(result: Claim, values: Values, sorts: Sorts, condition: Term) -> Term:
    """The given of `result` that asks for `condition` at these values, if it is shorter to say."""
    for given in result.givens:
        if condition in b.conjuncts(substitute(holds(given), dict(values), dict(sorts))):
            written = substitute(given, dict(values), dict(sorts))
            return min(condition, written, key=lambda statement: len(str(statement)))
    return condition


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


def gives(application: Application, target: Term | None) -> str:
    assignment = application.assignment(target)
    statement = substitute(application.shown.statement, assignment.values, assignment.sorts)
    return f"{application.key} gives {statement}"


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
