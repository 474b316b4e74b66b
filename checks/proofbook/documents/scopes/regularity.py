"""What "L-smooth", "L-Lipschitz" and "m-strongly convex" usually say of a function."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofbook.documents import lexicon
from proofbook.documents.formulas.nodes import ZERO, Node, Relation, head_of, node, symbol
from proofbook.documents.scopes.descriptions import subjects_of
from proofbook.documents.scopes.sentences import CLAIMS, Item, Mention, Sentence

POINTS = _X, _Y = symbol("x@"), symbol("y@")
_TWO = Node("num", (), "2")


class Regularity(NamedTuple):
    """The relations hold at all `POINTS`. `words` are the text's."""

    function: Node
    words: str
    relations: tuple[Relation, ...]
    mention: Mention


def _minus(first: Node, second: Node) -> Node:
    return node("add", first, node("neg", second))


def _relations(kind: str, function: Node, constant: Node) -> tuple[Relation, ...]:
    at_x, at_y = (Node("call", (function, point)) for point in POINTS)
    slope, distance = node("gradient", at_x), node("norm", _minus(_Y, _X))
    curve = node("mul", node("div", constant, _TWO), node("pow", distance, _TWO))
    parabola = node("add", at_x, node("inner", slope, _minus(_Y, _X)), curve)
    if kind == "strongly convex":
        return (Relation("ge", at_y, parabola),)
    if kind == "smooth":
        change = node("norm", _minus(node("gradient", at_y), slope))
        return Relation("le", at_y, parabola), Relation("le", change, node("mul", constant, distance))
    change = node("abs", _minus(at_y, at_x))
    return Relation("le", change, node("mul", constant, distance)), Relation(
        "le", node("norm", slope), constant
    )


def _kind(after: list[Item]) -> str:
    words = [item for item in after[:3] if item != "continuous"]
    if words[:2] in (["lipschitz", "gradient"], ["lipschitz", "gradients"], ["lipschitz", "smooth"]):
        return "smooth"
    if words[:2] == ["strongly", "convex"]:
        return "strongly convex"
    return str(words[0]) if words[:1] in (["smooth"], ["lipschitz"]) else ""


def regularities_in(sentence: Sentence) -> Iterator[Regularity]:
    """The function is the symbol that follows "function", or else the one that the sentence starts with."""
    items = sentence.items
    if not lexicon.WITHHOLDING.isdisjoint(sentence.words) or "or" in sentence.words:
        return
    for place, item in enumerate(items):
        kind = _kind(items[place + 1 :]) if isinstance(item, Mention) else ""
        if (
            not kind
            or not isinstance(item, Mention)
            or (item.mood == CLAIMS and item.cue not in ("", "since"))
        ):
            continue
        named = [
            y for x, y in zip(items[place:], items[place + 1 : place + 7], strict=False) if x == "function"
        ]
        owner = next((x for x in (*named, *items[:place]) if isinstance(x, Mention)), None)
        constants, functions = subjects_of(item), subjects_of(owner) if owner else ()
        if len(constants) == 1 and constants[0].op == "sym":
            for function in map(head_of, functions):
                relations = (*_relations(kind, function, constants[0]), Relation("gt", constants[0], ZERO))
                yield Regularity(function, kind, relations, item)
