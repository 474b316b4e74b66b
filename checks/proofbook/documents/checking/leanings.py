"""Says which way a formula moves when one of its operands grows."""

from __future__ import annotations

from typing import NamedTuple

from proofbook.documents.formulas.nodes import CONSTANTS, COUNTS, Node, head_of

_NEVER_NEGATIVE = ("num", "norm", "abs", "exp", "sqrt", "probability", "indicator")
_KEEP_ORDER = ("sum", "maximum", "minimum", "total", "limit", "expect")


class Leaning(NamedTuple):
    """`sign` is 1 or -1, or 0 if it is not known. It holds if the symbols in `positive` are."""

    sign: int
    is_strict: bool = False
    positive: tuple[Node, ...] = ()

    def then(self, inner: Leaning) -> Leaning:
        """That of an operand's operand."""
        return Leaning(
            self.sign * inner.sign, self.is_strict and inner.is_strict, self.positive + inner.positive
        )


def _sign_rests_on(*trees: Node) -> tuple[Node, ...] | None:
    """The symbols that have to be positive for none of these to be negative."""
    found: list[Node] = []
    for tree in trees:
        is_square = tree.op == "pow" and tree.args[1].text == "2"
        if tree.op in _NEVER_NEGATIVE or tree in CONSTANTS or is_square or head_of(tree).text == "norm@@":
            continue
        operands = (
            tree.args[:1] if tree.op == "pow" else tree.args if tree.op in ("add", "mul", "div") else ()
        )
        is_plain = tree.op == "sym" or (tree.op == "log" and tree.args[0].text in COUNTS)
        inner = (tree,) if is_plain else _sign_rests_on(*operands) if operands else None
        if inner is None:
            return None
        found += inner
    return tuple(found)


def leaning(tree: Node, start: int, end: int) -> Leaning:
    """For the operands from `start` up to `end`, taken together."""
    if tree.op in ("add", "neg"):
        return Leaning(1 if tree.op == "add" else -1, is_strict=True)
    if tree.op == "mul" or (tree.op == "div" and not start):
        positive = _sign_rests_on(*tree.args[:start], *tree.args[end:])
        return Leaning(0) if positive is None else Leaning(1, positive=positive)
    if tree.op in ("exp", "max", "min") or (tree.op == "pow" and tree.args[0] == CONSTANTS[0] and start):
        return Leaning(1)
    is_even = tree.op == "sqrt" or (tree.op == "pow" and not start and tree.args[1].text == "2")
    if is_even and _sign_rests_on(tree.args[0]) == ():
        return Leaning(1)
    return Leaning(int(tree.op in _KEEP_ORDER and tree.text != "product" and start == 1))
