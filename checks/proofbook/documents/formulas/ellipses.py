"""What an ellipsis leaves out of a sum, a product or a maximum."""

from __future__ import annotations

from collections.abc import Sequence

from proofbook.documents.formulas.nodes import ONE, ZERO, Node, node, replaced, symbol, walk
from proofbook.documents.formulas.ranges import Limits, shifted
from proofbook.documents.source.tokens import Unread

_INDICES = tuple(map(symbol, ("k", "j", "i", "k'", "j'", "i'", "k''")))


def _differences(first: Node, last: Node) -> set[Limits] | None:
    if first == last:
        return set()
    if first.op == "num" or (first.op, first.text, len(first.args)) != (last.op, last.text, len(last.args)):
        return {(first, last)}
    inner = [_differences(*pair) for pair in zip(first.args, last.args, strict=True)]
    return {pair for pairs in inner if pairs for pair in pairs}


def _generalised(first: Node, last: Node, index: Node) -> Node:
    if first == last:
        return first
    if first.op == "num" or (first.op, first.text, len(first.args)) != (last.op, last.text, len(last.args)):
        return index
    args = tuple(_generalised(x, y, index) for x, y in zip(first.args, last.args, strict=True))
    return first._replace(args=args)


def _as_written(tree: Node) -> Node:
    """Nobody writes x^1, x^0, 1/1 or a factor 1."""
    tree = tree._replace(args=tuple(map(_as_written, tree.args)))
    if tree.op in ("pow", "div") and tree.args[1] == ONE:
        return tree.args[0]
    if tree.op == "pow" and (tree.args[1] == ZERO or tree.args[0] == ONE):
        return ONE
    if tree.op == "mul" and ONE in tree.args:
        first, *rest = [factor for factor in tree.args if factor != ONE] or [ONE]
        return node("mul", first, *rest) if rest else first
    return tree


def _pattern(first: Node, last: Node, index: Node) -> tuple[Node, Node, Node] | None:
    """The general term, and the values of its index in two terms that differ only in a count."""
    # 1 + 2 + ... + 2^n may count in ones.
    powers = [x for x in walk(last) if x.op == "pow" and "num" not in (x.args[0].op, x.args[1].op)]
    for power in powers if len(powers) == 1 else ():
        body = replaced(last, {power: node("pow", power.args[0], index)})
        if first == _as_written(replaced(body, {index: ONE})):
            return body, ONE, power.args[1]
    pairs = _differences(first, last) or set()
    return (_generalised(first, last, index), *pairs.pop()) if len(pairs) == 1 else None


def without_ellipsis(op: str, terms: Sequence[Node]) -> list[Node]:
    """The terms, with x_1, ..., x_n as one sum or product. Its ends differ only in a count that runs up."""
    place = next((place for place, term in enumerate(terms) if term.op == "dots"), None)
    if place is None:
        return list(terms)
    refusal = Unread("an ellipsis leaves terms to be guessed")
    if not 0 < place < len(terms) - 1:
        raise refusal
    before, last = terms[place - 1], terms[place + 1]
    used = set(walk(before, last, scripts=True))
    index = next(x for x in _INDICES if x not in used)
    if not (pattern := _pattern(before, last, index)):
        raise refusal
    (body, low, high), start = pattern, place - 1
    if low.op != "num" or not low.text.isdigit() or high.op in ("num", "mul", "pow", "div", "neg"):
        raise refusal
    while start and low != ZERO:
        if _as_written(replaced(body, {index: shifted(low, -1)})) != _as_written(terms[start - 1]):
            break
        start, low = start - 1, shifted(low, -1)
    if place - start < 2 and body == index and any(part.op == "mul" for part in walk(high)):
        raise refusal  # 1 + ... + (2n - 1) is of the odd numbers.
    # 1 + 3 + ... + n does not count in ones, and 1 + ... + n shows no step unless it starts at 0 or 1.
    if (
        low not in (ZERO, ONE)
        and (start or place - start < 2)
        or (start and terms[start - 1].op == "num" == before.op)
    ):
        raise refusal
    return without_ellipsis(op, [*terms[:start], node(op, index, body, low, high), *terms[place + 2 :]])
