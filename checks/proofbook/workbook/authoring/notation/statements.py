"""Relations, connectives and quantifiers."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

from proofbook.language import build as b
from proofbook.language import extended_limits
from proofbook.language.terms import Term, make
from proofbook.workbook.authoring.expressions import Expression, lifted, operation, term_of, variable_of

true, false = Expression(b.TRUE), Expression(b.FALSE)
Eq = lifted(extended_limits.equation, "That two values are equal. Python's == compares how they are written.")
Ne = operation("ne", "That two values differ.")
Iff = operation("iff", "That two statements are equivalent.")
And = lifted(b.And, "That all these statements hold. Also `&`.")
Or = lifted(b.Or, "That one of these statements holds. Also `|`.")
Not = lifted(b.Not, "That a statement is false. Also `~`.")
Implies = lifted(b.Implies, "That the second statement holds if the first does. Also `>>`.")


def between(x: Any, low: Any, high: Any) -> Expression:
    """low <= x <= high, where either limit may be infinite."""
    return lifted(b.between)(x, low, high)


def _quantified(quantifier: Callable[[Term, Term], Term], variables: Any, body: Term) -> Expression:
    bound = variables if isinstance(variables, tuple | list) else [variables]
    return Expression(reduce(lambda inner, x: quantifier(variable_of(x), inner), reversed(bound), body))


def ForAll(variables: Any, statement: Any, where: Any = true) -> Expression:
    """That `statement` holds for all values of the variables at which `where` holds."""
    return _quantified(b.ForAll, variables, b.Implies(term_of(where), term_of(statement)))


def Exists(variables: Any, statement: Any, where: Any = true) -> Expression:
    """That `statement` and `where` both hold at some values of the variables."""
    return _quantified(b.Exists, variables, b.And(term_of(where), term_of(statement)))


def defined(*values: Any) -> Expression:
    """That each has a value: in particular, that its means, sums and suprema are finite."""
    return Expression(b.And(*[make("defined", term_of(value)) for value in values]))
