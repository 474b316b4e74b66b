"""Confirms that an author's example meets the givens, or that a counterexample breaks a claim."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, product

from proofbook.kernel import Point, Refusal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.logic.instances import Sorts, Values, instance
from proofbook.kernel.verdicts import point_goal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.background import OUTCOME
from proofbook.language.meaning import Claim, unfold
from proofbook.language.sorts import Sort, SortError
from proofbook.language.terms import Term, lam, make, num, substitute, subterms, var
from proofbook.search.core.assignment import Assignment
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.search.refute.examples import find_example
from proofbook.workbook.authoring.hints import Instance, assignment_of
from proofbook.workbook.authoring.script import Script
from proofbook.workbook.checking import failure_messages as objections
from proofbook.workbook.checking.interpreter import Interpreter, Reading

MAX_GUESSES, GUESS_WORK = 24, 1500


def is_scalar(*terms: Term) -> bool:
    """Whether only numbers are involved, as in the claim language."""
    parts = subterms(*map(unfold, terms), closed=False)
    return all(t.op == "lam" or (t.sort.kind in ("integer", "real", "statement", "infinity")) for t in parts)


def _simple_values(sort: Sort, seen: tuple[Term, ...] = ()) -> list[Term]:
    """A few plain values of a concrete sort, the likeliest to meet a hypothesis first."""
    if s.is_function(sort):
        x = var(f"x{len(seen)}", sort.args[0])
        return [lam(x, body) for body in _simple_values(sort.args[1], (*seen, x))]
    if s.is_number(sort):
        return [*[x for x in reversed(seen) if x.sort == sort][:1], b.ONE, b.ZERO]
    if sort.kind == "vector":
        size = s.size_of(sort.args[0]) or 1
        return [make("vector", first, *[0] * (size - 1)) for first in (1, 0)]
    if sort.kind == "symmetric":
        return [Term("identity", (), sort.args[0])]
    if sort.kind == "law" and sort.args[0] != s.INT:
        one = _simple_values(sort.args[0])[0]
        spread = s.is_number(one.sort) or s.is_array(one.sort)
        return [
            *([make("finite", num(1, 2), -one, num(1, 2), one)] if spread else []),
            make("finite", 1, one),
        ]
    if sort.kind == "pair":
        return [make("pair", *[_simple_values(part)[0] for part in sort.args])]
    if sort.kind == "sequence" and sort.args[0] != s.INT:
        return [make("sequence", lam(var("i", s.INT), _simple_values(sort.args[0])[0]))]
    return [b.TRUE if sort == s.BOOL else Term("zero", (), sort)]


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


def _completions(claim: Claim, formula: Term, given: Instance) -> Iterator[tuple[Values, Sorts]]:
    """The author's values, with simple ones for the rest at which `formula` may hold."""
    assignment = concrete_assignment(claim, given)
    values, sorts = assignment.parameters
    missing = [x for x in claim.variables if x not in assignment.values and not s.is_number(x.sort)]
    numbers = [x for x in claim.variables if x not in assignment.values and s.is_number(x.sort)]
    choices = [_simple_values(s.replace_sorts(x.sort, dict(sorts))) for x in missing]
    for chosen in islice(product(*choices), MAX_GUESSES):
        filled = (*values, *zip(missing, chosen, strict=True))
        if not missing and not numbers:
            yield filled, sorts
            return
        rest = normal(instance(formula, tuple((x, unfold(value)) for x, value in filled), sorts))
        conditions = [
            part for part in b.conjuncts(rest) if is_scalar(part) and not part.free.isdisjoint(numbers)
        ]
        if rest != b.FALSE:
            with suppress(Exhausted):
                if found := find_example(Claim(b.TRUE, tuple(conditions)), Budget(GUESS_WORK)):
                    yield (*filled, *[(x, dict(found.values).get(x, b.ONE)) for x in numbers]), sorts


def confirm(
    claim: Claim, formula: Term, given: Instance, new_budget: Callable[[], Budget], guesses: int = 4
) -> tuple[Point | None, Reading]:
    """A point that extends `given` and at which `formula` is proved, with how its script fared."""
    reading = Reading(reason="no simple values were found for the other variables")
    try:
        for values, sorts in islice(_completions(claim, formula, given), 1 if given.script else guesses):
            script, goal = Script.written_by(given.script), point_goal(formula, values, sorts)
            reading = Interpreter(new_budget, valued=[x for x, _ in values]).read(script, goal, given.hints)
            if reading.proof:
                return Point(values, reading.proof, sorts), reading
        plainly = objections.against_values(claim, *concrete_assignment(claim, given).parameters)
        reading.reason = plainly or reading.reason
    except (Refusal, SortError) as error:
        reading.reason = str(error)
    return None, reading
