"""Small changes to a term."""

from fractions import Fraction

from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import INT, SortError
from proofbook.language.terms import make, num

NUDGE = Fraction(1, 10**9)
OTHER_OPERATOR = {
    "le": ("lt", "ge"),
    "ge": ("gt", "le"),
    "lt": ("le", "gt"),
    "gt": ("ge", "lt"),
    "ne": ("eq",),
    "eq": ("lt", "le"),
    "add": ("sub",),
    "sub": ("add",),
    "min": ("max",),
    "max": ("min",),
    "div": ("mul",),
    "and": ("or",),
    "or": ("and",),
    "forall": ("exists",),
    "exists": ("forall",),
    "sum": ("product",),
    "exp": ("log",),
    "log": ("sqrt",),
    "sqrt": ("abs",),
    "abs": ("neg",),
    "floor": ("ceiling",),
}


def alternatives(term):
    if term.op == "num":
        return [num(term.data + step) for step in (NUDGE, -NUDGE, 1, -1)]
    if term.op in ("var", "bound") and term.sort.kind in ("real", "integer"):
        return [-term, term + 1, term - 1, *([] if term.sort == INT else [1 / term, abs(term)])]
    found = []
    for op in OTHER_OPERATOR.get(term.op, ()):
        try:
            found.append(make(op, *term.args))
        except SortError:
            continue
    if term.op in RELATIONS and term.args[1].sort.kind in ("real", "integer"):
        found += [term.with_args((term.args[0], term.args[1] + step)) for step in (NUDGE, -NUDGE)]
    return found + ([term.args[0]] if term.op in ("neg", "not", "abs") else [])


def mutant(term, random):
    """`term` with one part changed, or None if the part that was drawn has no alternative that fits."""
    try:
        if not term.args or random.random() * term.size < 2:
            return random.choice(alternatives(term) or [None])
        (place,) = random.choices(range(len(term.args)), [arg.size for arg in term.args])
        new = mutant(term.args[place], random)
        return None if new is None else term.with_args((*term.args[:place], new, *term.args[place + 1 :]))
    except SortError:
        return None
