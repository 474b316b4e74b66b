"""The left side of a relation minus its right side, simplified for a reader."""

from __future__ import annotations

from proofbook.kernel import Refusal
from proofbook.kernel.algebra.normal import normal
from proofbook.language.meaning import unfold
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term

_MAX_INPUT, _MAX_SHOWN = 400, 60


def simplified_difference(statement: Term) -> Term | None:
    """None if the statement compares no numbers, or if the difference is too long to tell a reader much."""
    if statement.op not in RELATIONS or not is_number(statement.args[0].sort):
        return None
    difference = unfold(statement.args[0] - statement.args[1])
    if difference.size > _MAX_INPUT:
        return None
    try:
        simplest = normal(difference)
    except Refusal:
        return None
    return simplest if simplest.size <= _MAX_SHOWN else None
