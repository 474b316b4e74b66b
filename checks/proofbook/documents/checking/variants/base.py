"""What a variant is, and the ways to take a formula apart that several of them share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from proofbook.documents.formulas.nodes import ONE, Node, Relation, flattened, node, walk


class Variant(NamedTuple):
    """The step and its givens, rewritten. The `notes` say what is assumed, and `said` are the kinds."""

    relations: list[Relation]
    notes: tuple[str, ...]
    said: tuple[tuple[str, Node], ...] = ()
    guards: tuple[Relation, ...] = ()  # what has to hold for it to be the step
    laws: tuple[Relation, ...] = ()  # what holds if the notes do
    finite: bool | None = None  # whether its means must be finite sums, or must be on one space


def parts_of(relations: Sequence[Relation]) -> list[Node]:
    """Each once."""
    return list(dict.fromkeys(walk(*[side for relation in relations for side in relation.sides])))


def rewritten(relations: Sequence[Relation], change: Callable[[Node], Node], note: str) -> Variant | None:
    """With each part changed, from the inside out. None if the step itself stays as it is."""

    def whole(tree: Node) -> Node:
        if tree.op in ("sym", "law", "opaque", "gradient") or not tree.args:
            return change(tree)
        kept = int(tree.op == "call")
        return change(tree._replace(args=(*tree.args[:kept], *map(whole, tree.args[kept:]))))

    changed = [Relation(r.op, *[flattened(whole(side)) for side in r.sides]) for r in relations]
    return (
        Variant(changed, (note,)) if changed[0].sides != tuple(map(flattened, relations[0].sides)) else None
    )


def as_fraction(tree: Node) -> tuple[list[Node], list[Node]]:
    """The factors above the line and those below it, without those that cancel."""
    if tree.op not in ("mul", "div"):
        return [tree] if tree != ONE else [], []
    above, below = list[Node](), list[Node]()
    for place, (top, bottom) in enumerate(map(as_fraction, tree.args)):
        top, bottom = (bottom, top) if tree.op == "div" and place else (top, bottom)
        above, below = above + top, below + bottom
    for factor in list(below):
        if factor in above:
            above.remove(factor)
            below.remove(factor)
    return above, below


def product(above: Sequence[Node], below: Sequence[Node] = ()) -> Node:
    """The inverse of `as_fraction`."""
    top = node("mul", *above) if above[1:] else above[0] if above else ONE
    return node("div", top, product(below)) if below else top


def arguments(call: Node, *separators: str) -> list[list[Node]] | None:
    """Its arguments in groups, as some of these separators part them, in this order. A comma parts none."""
    groups: list[list[Node]] = [[call.args[1]], *[[] for _ in separators]]
    place = 0
    for mark, argument in zip(call.text.split(), call.args[2:], strict=True):
        if mark != "," and mark not in separators[place:]:
            return None
        place = place if mark == "," else separators.index(mark, place) + 1
        groups[place].append(argument)
    return groups
