"""The formulas that differ from a step by one slip of the pen: a sign, a number, a factor or a power."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from proofbook.documents.nodes import BINDERS, ONE, ZERO, Node, node, unknowns
from proofbook.documents.relations import Relation

_TWO = Node("num", (), "2")


def _number(value: Fraction | int) -> Node:
    return Node("num", (), str(value))


def _negated(tree: Node) -> Node:
    return tree.args[0] if tree.op == "neg" else node("neg", tree)


def _likeliest(tree: Node) -> Iterator[Node]:
    if tree.op == "num" and tree.text.isdigit():
        value = int(tree.text)
        others = [
            value - 1,
            value + 1,
            2 * value,
            *[value // 2] * (value % 2 == 0),
            value - 2,
            value + 2,
            1,
            2,
        ]
        yield from (_number(n) for n in dict.fromkeys(others) if n > 0 and n != value)
    elif tree.op == "add":
        for place, term in enumerate(tree.args):
            yield tree._replace(args=(*tree.args[:place], _negated(term), *tree.args[place + 1 :]))
    elif tree.op == "neg":
        yield tree.args[0]
    elif tree.op == "pow" and tree.args[1].op != "neg":
        yield node("pow", tree.args[0], _negated(tree.args[1]))


def _others(tree: Node) -> Iterator[Node]:
    if tree.op in ("add", "div", "mul"):
        yield from (node("pow", tree, _TWO), node("neg", tree))
    if tree.op == "add":
        for place, term in enumerate(tree.args):
            for new in (node("mul", _TWO, term), node("div", term, _TWO)) if term.op != "num" else ():
                yield tree._replace(args=(*tree.args[:place], new, *tree.args[place + 1 :]))
    elif tree.op == "div":
        yield node("div", tree.args[1], tree.args[0])
    elif tree.op == "pow":
        yield node("pow", tree.args[0], node("add", tree.args[1], ONE))
    elif tree.op in ("sym", "call", "abs", "norm", "expect"):
        yield from (node("pow", tree, _TWO), node("pow", tree, _number(3)), node("neg", tree))
    elif tree.op in ("exp", "log", "sqrt"):
        yield from (node(tree.op, new) for new in _rescaled(tree.args[0]))


def _rescaled(tree: Node) -> list[Node]:
    return [_negated(tree), node("mul", _TWO, tree), node("div", tree, _TWO)]


def _edited(tree: Node, likeliest: bool) -> Iterator[Node]:
    yield from (_likeliest if likeliest else _others)(tree)
    if tree.op not in ("sym", "law", "opaque"):
        for place in range(tree.op == "call" or tree.op in BINDERS, len(tree.args)):
            for new in _edited(tree.args[place], likeliest):
                yield tree._replace(args=(*tree.args[:place], new, *tree.args[place + 1 :]))


def _terms_negated(tree: Node) -> Iterator[Node]:
    for place, arg in enumerate(tree.args):
        for new in [*_terms_negated(arg), *[_negated(arg)] * (tree.op == "add")]:
            yield tree._replace(args=(*tree.args[:place], new, *tree.args[place + 1 :]))


def near_misses(relation: Relation, terms_may_vanish: bool = False) -> Iterator[Relation]:
    """Two cross terms that are rightly gone would also cancel with one sign changed, which is no slip."""
    op, left, right = relation
    cancelling = set(_terms_negated(left)) if terms_may_vanish else set()
    if right.op == "num":
        yield Relation(op, left, ZERO)
    for likeliest in (True, False):
        yield from (Relation(op, left, new) for new in _edited(right, likeliest))
        # If the right side has lost a symbol, some change on the left is bound to make it cancel.
        for new in _edited(left, likeliest) if unknowns(left) <= unknowns(right) else ():
            yield from [Relation(op, new, right)] * (new not in cancelling)
        if likeliest:
            yield from (Relation(op, left, new) for new in _rescaled(right))
