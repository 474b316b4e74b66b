"""Confirms that an author's example meets the givens, or that a counterexample breaks a claim."""

from __future__ import annotations

from collections.abc import Callable

from proofbook.kernel import Point, Refusal
from proofbook.kernel.verdicts import point_goal, witness_formula
from proofbook.language import sorts as s
from proofbook.language.background import OUTCOME
from proofbook.language.meaning import Claim, unfold
from proofbook.language.sorts import Sort, SortError
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, substitute
from proofbook.search import Allowance, Assignment, Budget, find_counterexample, find_example, guesses
from proofbook.workbook.authoring.hints import Instance, assignment_of
from proofbook.workbook.authoring.script import Script
from proofbook.workbook.checking import failure_messages as objections
from proofbook.workbook.checking.interpreter import Interpreter, Reading

_GUESSES = 3


def is_scalar(*terms: Term) -> bool:
    """Whether only numbers are involved, as in the claim language."""
    parts = subterms(*map(unfold, terms), closed=False)
    return all(t.op == "lam" or (t.sort.kind in ("integer", "real", "statement", "infinity")) for t in parts)


def concrete_assignment(claim: Claim, given: Instance, every_value: bool = False) -> Assignment:
    """A space or a dimension that the values leave open is the real line, in the values themselves too."""
    wanted = given.values if every_value else claim.variables
    values = {x: value for x, value in given.values.items() if x in wanted or x.op == "dim"}
    general = {x for x, value in values.items() if any(s.sort_variables(value.sort))}
    sorts = assignment_of(
        {x: value for x, value in values.items() if x not in general and OUTCOME not in value.free}
    ).sorts
    sorts = {old: new for old, new in sorts.items() if old != new}
    for term in subterms(claim.statement, *claim.givens, closed=False):
        for sort in s.sort_variables(term.data if isinstance(term.data, Sort) else term.sort):
            sorts.setdefault(sort, s.REAL if sort.kind == "space" else s.dimension(1))
    concrete = {x: substitute(value, {}, sorts) for x, value in values.items()}
    assignment = assignment_of(concrete, substitute(OUTCOME, {}, sorts))
    assignment.sorts |= sorts
    return assignment


def confirm(
    claim: Claim, verdict: str, given: Instance, new_budget: Callable[[], Budget]
) -> tuple[Point | None, Reading]:
    """An example ("proved") or a witness ("refuted") that extends `given`, with how its script fared."""
    reading = Reading(reason="no simple values were found for the other variables")
    formula = claim.premise if verdict == "proved" else witness_formula(claim)
    try:
        is_unaided = not (given.values or given.script or given.hints)
        values, sorts = ((), ()) if is_unaided else concrete_assignment(claim, given).parameters
        budget, is_whole = new_budget(), dict(values).keys() >= set(claim.variables)
        if not (given.script or given.hints or is_whole):
            budget.left = budget.left if is_unaided else min(budget.left, Allowance.GUESS)
            point = (find_example if verdict == "proved" else find_counterexample)(
                claim, budget, (values, sorts)
            )
            reading.cut_by_clock = budget.cut_by_clock
            if point or is_unaided:
                reading.proof = point.proof if point else None
                return point, reading
        count = 1 if given.script else _GUESSES
        points = (
            [(values, sorts)] if is_whole else guesses(claim, new_budget(), verdict, (values, sorts), count)
        )
        # The guesses share one budget, but each line of a script has its own.
        shared = new_budget()
        for filled, all_sorts in points:
            interpreter = Interpreter(
                new_budget if given.script else lambda: shared, valued=[x for x, _ in filled]
            )
            goal = point_goal(formula, filled, all_sorts)
            reading = interpreter.read(Script.written_by(given.script), goal, given.hints)
            if reading.proof:
                return Point(filled, reading.proof, all_sorts), reading
        reading.reason = objections.against_values(claim, values, sorts) or reading.reason
    except (Refusal, SortError) as error:
        reading.reason = str(error)
    return None, reading
