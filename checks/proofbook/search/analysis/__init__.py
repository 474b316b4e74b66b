"""Proves goals about sums, products, integrals, limits, derivatives and the integers.

This module only says which goals those are, so that the others do not pay for importing `analyst`.
"""

from __future__ import annotations

from proofbook.kernel import Goal
from proofbook.language.memory import remembered
from proofbook.language.sorts import INT
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term

# Each limiting operation, and the predicate that says that it exists.
EXISTENCE = {
    "sum": "sum_converges",
    "product": "product_converges",
    "integral": "integral_converges",
    "limit": "limit_exists",
    "derivative": "differentiable",
}
OPERATIONS = frozenset((*EXISTENCE, *EXISTENCE.values(), "nearly_all", "near"))
_COUNTING = ("pow", "factorial", "gamma", "sin", "cos")
_CIRCULAR = ("sin", "cos", "tan", "asin", "acos", "atan", "gamma")
_OPAQUE = frozenset(("apply", "at", "component", "expect", "variance", "sup", "dot", "density"))


@remembered(1 << 13)
def operations_in(term: Term) -> tuple[Term, ...]:
    """The limiting operations on explicit formulas, innermost first. Some may use an outer binder."""
    if term.op in OPERATIONS and any(t.op in _OPAQUE and t.loose for t in subterms(term, closed=False)):
        return ()
    inner = [found for arg in term.args if arg.args for found in operations_in(arg)]
    return tuple(dict.fromkeys([*inner, term] if term.op in OPERATIONS else inner))


@remembered(1 << 13)
def counts(term: Term) -> bool:
    """Whether it has a binomial or a floor, or an integer in an exponent, a factorial or an angle."""
    if term.op in _COUNTING and any(v.sort == INT for v in term.args[-1].free):
        return True
    if term.op in ("binomial", "floor", "ceiling"):
        return True
    return term.op not in _OPAQUE and any(counts(arg) for arg in term.args if arg.args)


@remembered(1 << 10)
def has_exact_angles(statement: Term) -> bool:
    """Whether it has an equation between constants, with pi and a circular function in it."""
    if statement.op == "and":
        return any(map(has_exact_angles, statement.args))
    heads = (
        {part.op for part in subterms(statement)} if statement.op == "eq" and not statement.free else set()
    )
    return "pi" in heads and not heads.isdisjoint(_CIRCULAR)


@remembered(1 << 10)
def has_inverses(statement: Term) -> bool:
    """Whether it has an equation between constants, with several logarithms or angles in it."""
    if statement.op == "and":
        return any(map(has_inverses, statement.args))
    is_closed = statement.op == "eq" and not statement.free
    return is_closed and sum(part.op in ("log", "atan", "asin", "acos") for part in subterms(statement)) > 1


def concerns(goal: Goal) -> bool:
    wanted = goal.conclusion
    return (
        counts(wanted)
        or has_exact_angles(wanted)
        or has_inverses(wanted)
        or any(map(operations_in, goal.terms))
    )
