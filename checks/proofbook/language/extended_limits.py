"""One-sided and infinite limits, as abbreviations for finite two-sided ones.

x tends to a from above as a + 1/t does for growing t. f tends to infinity just when atan(f) tends to pi/2.
"""

from __future__ import annotations

from typing import NamedTuple

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.sorts import INFINITE, REAL, SortError
from proofbook.language.spelling import EXTENDED_LIMITS, binding_abbreviation
from proofbook.language.terms import Term, lam, make, var

SIDES = ("", "+", "-")
_TEMPLATES = {kind: template for template, kind in EXTENDED_LIMITS.items()}


class LimitPoint(NamedTuple):
    """A `lam` of a real number, the point that its argument tends to, and one of `SIDES`."""

    function: Term
    point: Term
    side: str = ""


def _abbreviation(approach: LimitPoint, value: Term | None) -> Term:
    function, point, side = approach
    f, a, t = var("f", s.function(REAL, REAL)), var("a"), var("t")
    is_finite = point.sort != INFINITE
    inner = f({"": t, "+": a + 1 / t, "-": a - 1 / t}[side])
    end = b.OO if side else a if is_finite else point
    if value is None:
        body = b.Limit(inner, t, end)
    else:
        body = b.Eq(b.Limit(b.atan(inner), t, end), b.PI / 2 if value == b.OO else -b.PI / 2)
    args = (lam(f, lam(a, body)), function, point) if is_finite else (lam(f, body), function)
    return Term("named", args, _TEMPLATES[None if is_finite else point, side, value])


def limit(approach: LimitPoint) -> Term:
    """The finite limit. Infinity is approached from one side anyway."""
    if approach.side not in SIDES:
        raise SortError(f"the side of a limit is '+' or '-', not {approach.side!r}")
    if not approach.side or approach.point.sort == INFINITE:
        return make("limit", approach.function, approach.point)
    return _abbreviation(approach, None)


def equation(left: Term, right: Term) -> Term:
    """left = right, where a limit may be said to equal `oo` or `-oo`."""
    if INFINITE not in (left.sort, right.sort):
        return b.Eq(left, right)
    subject, value = (left, right) if right.sort == INFINITE else (right, left)
    parts = parts_of(subject)
    if parts is None or parts[1] is not None:
        raise SortError("only a Limit can be said to equal oo or -oo")
    return _abbreviation(parts[0], value)


def parts_of(term: Term) -> tuple[LimitPoint, Term | None] | None:
    """How a limit approaches its point, and the infinity that it is said to equal, if any."""
    if term.op == "limit":
        return LimitPoint(term.args[0], term.args[1]), None
    if term.op != "named" or term.data not in EXTENDED_LIMITS or not binding_abbreviation(term):
        return None
    point, side, value = EXTENDED_LIMITS[term.data]
    return LimitPoint(term.args[1], point or term.args[2], side), value
