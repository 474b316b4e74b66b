"""Which symbols may be held fixed while a variable moves, under a derivative or an argmin."""

from __future__ import annotations

from proofbook.documents.formulas.nodes import (
    Node,
    bound_in,
    head_of,
    key_of,
    keys_in,
    letter,
    mentions,
    plain_name,
    walk,
)
from proofbook.documents.scopes.steps import StepProblem
from proofbook.documents.scopes.traits import Trait


def held_fixed(x: Node, problem: StepProblem, *trees: Node) -> list[str] | None:
    """The conditions that the other symbols of some formulas do not depend on x. None if one may."""
    heads = dict.fromkeys(head_of(part) for part in walk(*trees) if part.op in ("sym", "call"))
    moving = {letter(x), *[letter(head) for head in heads if mentions(head, x)]}
    tied = set(problem.wording.having(Trait.DEPENDENT))
    for op, name, value in (fact.relation for fact in problem.facts if not fact.is_far):
        if op == "eq" and name.op == "sym":
            tied |= keys_in(value) if name == x else {key_of(name)} if mentions(value, x) else set()
    fixed = [head for head in heads if not mentions(head, x) and head not in bound_in(*trees)]
    values = [head for head in fixed if head in walk(*trees)]
    # A w_j moves with w, a Q^π with the θ of π_θ, and an estimate with what it is made of.
    if any(letter(y) in moving for head in fixed for y in walk(head, scripts=True) if y.op == "sym"):
        return None
    if any(key_of(y) in tied or "hat" in y.text for y in values):
        return None
    return [f"{plain_name(y)} does not depend on {plain_name(x)}" for y in values]
