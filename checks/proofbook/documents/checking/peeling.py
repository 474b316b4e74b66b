"""Takes off what both sides apply alike, where the engine cannot look under it."""

from __future__ import annotations

from typing import NamedTuple

from proofbook.documents.formulas.nodes import AVERAGES, BINDERS, NO_LAW, Node, Relation, walk

_MONOTONE = ("add", "exp", "expect", "limit", "sum", "total")


class Peeled(NamedTuple):
    """The step follows if `relation` holds for all values of the `variables`, and as `notes` say."""

    relation: Relation
    variables: tuple[Node, ...]
    notes: tuple[str, ...]


def _only_difference(left: Node, right: Node) -> int | None:
    """The place of the one operand in which they differ."""
    is_alike = (left.op, left.text, len(left.args)) == (right.op, right.text, len(right.args))
    if not is_alike or left.op in (
        "sym",
        "opaque",
        "gradient",
        "probability",
        "indicator",
        "cases",
        "matrix",
    ):
        return None
    places = [place for place, (x, y) in enumerate(zip(left.args, right.args, strict=True)) if x != y]
    if len(places) != 1 or left.op in ("derivative", "slope", "integral", "sup", "inf", "row"):
        return None
    if left.op in (*BINDERS, *AVERAGES):
        return 1 if places == [1] else None
    return None if left.op == "call" and places == [0] else places[0]


def _is_monotone(tree: Node) -> bool:
    if tree.op == "operator":
        return tree.text.startswith("lim")
    return tree.op in _MONOTONE and tree.text != "product"


def peeled(relation: Relation) -> Peeled | None:
    """What stands under a common limit or argmax, or under the outer of means with several distributions."""
    op, left, right = relation
    variables, notes, found = list[Node](), list[str](), None
    while op in ("eq", "le", "ge") and (place := _only_difference(left, right)) is not None:
        if op != "eq" and not _is_monotone(left):
            break
        outer, left, right = left, left.args[place], right.args[place]
        inner_laws = {part.args[0] for part in walk(left, right) if part.op in AVERAGES}
        if outer.op in AVERAGES and outer.args[0] != NO_LAW:
            variables += outer.args[0].args[1].args
        elif outer.op in BINDERS:
            variables.append(outer.args[0])
        if outer.op in (*BINDERS, *AVERAGES):
            name = "expectation" if outer.op in AVERAGES else outer.text or outer.op
            notes.append(f"the outer {name} exists (checked for what stands under it)")
        if outer.op in ("limit", "operator") or (outer.op in AVERAGES and inner_laws - {outer.args[0]}):
            found = Peeled(Relation(op, left, right), tuple(variables), tuple(dict.fromkeys(notes)))
    return found
