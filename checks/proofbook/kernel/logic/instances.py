"""Instances of general statements: of the listed facts, and of lemmas that are proved elsewhere."""

from __future__ import annotations

from proofbook.kernel.facts import FACTS
from proofbook.kernel.logic.goals import Goal, require
from proofbook.language import sorts as s
from proofbook.language.measurability import is_measurable
from proofbook.language.memory import remembered
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, substitute

Values = tuple[tuple[Term, Term], ...]
Sorts = tuple[tuple[Sort, Sort], ...]


def require_value(value: Term, sort: Sort) -> None:
    """Refuse a value of another sort, or a function that may not be measurable."""
    require(s.fits(value.sort, sort), f"a value of sort {value.sort} is given where {sort} is needed")
    if s.is_function(sort):
        borel = "borel" in _kinds(sort)
        kind = "Borel" if borel else "measurable"
        require(is_measurable(value, borel), f"a function is not known to be {kind}")


def _kinds(sort: Sort) -> list[str]:
    return [sort.kind, *_kinds(sort.args[1])] if s.is_function(sort) else []


@remembered(1 << 12, by_parts=True)
def instance(formula: Term, values: Values, sorts: Sorts = (), /) -> Term:
    """`formula` with some of its variables and sort variables replaced."""
    for old, new in sorts:
        is_space = old.kind == "space" and s.is_value(new)
        require(is_space or (old.kind == "dimension" and s.is_valid_dimension(new)), f"{old} cannot be {new}")
    for variable, value in values:
        require_value(value, s.replace_sorts(variable.sort, dict(sorts)))
    return substitute(formula, dict(values), dict(sorts))


def fact(goal: Goal, name: str, values: Values, sorts: Sorts = ()) -> list[Goal]:
    """Use an instance of a listed fact or citation. Its side conditions stay as its premise."""
    require(name in FACTS, f"there is no fact named {name}; it may have been withdrawn")
    return [goal.assume(instance(FACTS[name].formula, values, sorts))]


def lemma(goal: Goal, key: str, formula: Term, values: Values, sorts: Sorts = ()) -> list[Goal]:
    """Use an instance of another result. The verdict then waits on that result's own."""
    return [goal.assume(instance(formula, values, sorts))]
