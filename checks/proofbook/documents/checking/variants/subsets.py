"""Other readings of how far sums reach: over parts of one range, and over a term after them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from proofbook.documents.checking.variants.base import Variant
from proofbook.documents.formulas.cursor import Usage, enclosed
from proofbook.documents.formulas.events import event
from proofbook.documents.formulas.nodes import (
    ONE,
    SLOPES,
    Node,
    Relation,
    flattened,
    head_of,
    mentions,
    node,
    replaced,
    symbols,
    walk,
)
from proofbook.documents.formulas.parser import Parser
from proofbook.documents.source.tokens import SourceToken, Unread, spell, split, tokens_of

_MEMBER = Node("sym", (), "upsilon")
_NAMED_SETS = re.compile(r"([A-Z](_\w)?(\^\{?c\}?)?(\\(cup|cap|setminus) ?|$))+")
_WHOLE = Node("opaque", (), r"_{\bullet \in \Omega }")


def _in(cursor: Parser, tokens: list[SourceToken]) -> Node:
    """That the member lies in a set which is built from named sets and lists."""
    tokens = enclosed(tokens, "(") or tokens
    for sign, op in ((r"\cup", "or"), (r"\cap", "and"), (r"\setminus", "and")):
        if len(pieces := split(tokens, sign)) > 1:
            if len(split(tokens, r"\cup", r"\cap", r"\setminus")) > len(pieces):
                raise Unread("the order of its operations is not clear")
            first, *rest = [_in(cursor, piece) for piece in pieces]
            return node(op, first, *[node("not", x) if sign == r"\setminus" else x for x in rest])
    for mark in ("^{c}", "^c"):
        if spell(tokens[-len(mark) :]) == mark:
            return node("not", _in(cursor, tokens[: -len(mark)]))
    return event(cursor, [*tokens_of(r"\upsilon \in"), *tokens])


def _in_the_domain(cursor: Parser, integral: Node) -> Node:
    """For an integral over a set that capitals name. A lone subscript may instead name the whole space."""
    tokens = enclosed(tokens_of(integral.args[2].text[1:]), "{") or []
    if not _NAMED_SETS.fullmatch(spell(tokens)):
        raise Unread("its set is not read")
    return replaced(_in(cursor, tokens), {_MEMBER: integral.args[0]})


def _membership(total: Node) -> Node | None:
    """What the subscript of a sum asks of its index. None if it asks nothing. Raises `Unread`."""
    cursor, text = Parser([], Usage(), 0), total.args[2].text
    if total.text == "integral" and text:
        return _in_the_domain(cursor, total)
    if r"\bullet" not in text:
        if len(text.split()) > 2:
            raise Unread("its set is not read")
        return None
    subscript = enclosed(tokens_of(text[1:].replace(r"\bullet", r"\upsilon")), "{")
    if subscript is None or len(split(subscript, ",", r"\mid")) > 1:
        raise Unread("its set is not read")
    _, sign, *rest = subscript
    if sign.text == ":":
        found = event(cursor, rest)
    elif split(subscript, ":")[1:]:
        raise Unread("its set is not read")
    else:
        found = _in(cursor, rest) if sign.text in (r"\in", r"\notin") else event(cursor, subscript)
    if any(part.op == "opaque" and _MEMBER in part.args for part in walk(found)):
        raise Unread("its set is not read")
    return replaced(node("not", found) if sign.text == r"\notin" else found, {_MEMBER: total.args[0]})


def _on_one_range(tree: Node, limits: tuple[Node, ...]) -> Node:
    tree = tree._replace(args=tuple(_on_one_range(arg, limits) for arg in tree.args))
    if tree.op != "total" or tree.text not in ("sum", "integral"):
        return tree
    index, body, _ = tree.args
    if asked := _membership(tree):
        body = flattened(node("mul", node("indicator", asked), body))
    if tree.text == "integral":
        return tree._replace(args=(index, body, Node("opaque")))
    return node("sum", index, body, *limits) if limits else tree._replace(args=(index, body, _WHOLE))


def as_subsets(relations: Sequence[Relation]) -> Variant | None:
    """For a step whose sums have one kind of index, and at most one range that is spelled out."""
    sums = [part for part in walk(*relations[0].sides) if part.op == "sum" or part.text == "sum"]
    sums = sums or [part for part in walk(*relations[0].sides) if part.text == "integral"]
    totals, ranges = ({part.args[2:] for part in sums if part.op == op} for op in ("total", "sum"))
    if not totals or len(totals) + len(ranges) < 2 or len(ranges) > 1:
        return None
    limits = next(iter(ranges), ())
    with suppress(Unread):
        changed = [Relation(r.op, *[_on_one_range(side, limits) for side in r.sides]) for r in relations]
        tests = [part for x in sums if x.op == "total" for part in walk(*filter(None, [_membership(x)]))]
        indices = {part.args[0] for part in sums}
        compared = [test for test in tests if test.op == "rel" and not indices.isdisjoint(test.args)]
        named = [x for test in compared for x in test.args if x not in indices]
        # "i < k" cuts a whole range in two. Beside other limits it is a range of its own.
        is_whole = not limits or (limits[0] == ONE and limits[1].op == "sym" and limits[1] not in named)
        is_ordered = any(test.text not in ("eq", "ne") for test in compared)
        if (is_ordered and not is_whole) or any(r"\mathbb" in x.args[2].text for x in sums if limits):
            return None
        named = [x for x in named if symbols(x) and (limits or not is_ordered)]
        if named and not limits:
            return None  # Nothing says that the set has that member.
        guards = [Relation(op, x, end) for x in named for op, end in zip(("ge", "le"), limits, strict=True)]
        whole = "the range that it spells out" if limits else "one range"
        note = f"the sets that it sums over are parts of {whole}"
        return Variant(changed, (note,), guards=tuple(dict.fromkeys(guards)))
    return None


def _widened(tree: Node) -> Node:
    if tree.op == "add" and tree.args[0].op == "sum" and tree.args[1].op == "neg":
        (index, body, *limits), (subtracted,) = tree.args[0].args, tree.args[1].args
        heads = [head_of(x).text.removesuffix("star") for x in (body, subtracted) if x.op in ("sym", "call")]
        if len(heads) == 2 and heads[0] == heads[1]:
            whole = node("sum", index, node("add", body, tree.args[1]), *limits)
            return node("add", whole, *tree.args[2:]) if tree.args[2:] else whole
    return tree._replace(args=tuple(map(_widened, tree.args)))


def with_wider_sums(relations: Sequence[Relation]) -> Variant | None:
    """As if the sum of f(x_t) - f(y) had brackets, where f(y) is so like the summand as to be one."""
    wide = [Relation(r.op, *map(_widened, r.sides)) for r in relations]
    note = "a sum takes in the like term that is subtracted after it"
    return Variant(wide, (note,)) if wide != list(relations) else None


def with_a_longer_reach(relations: Sequence[Relation]) -> Variant | None:
    """A sum or a derivative that opens a step, with no brackets, may be meant of its whole side."""
    op, left, right = relations[0]
    first = left.args[0] if left.op == "add" else left
    if first is left or first.op not in ("sum", *SLOPES) or first.args[1].op == "add":
        return None
    if any(
        part.op == first.op or (first.op == "sum" and mentions(part, first.args[0]))
        for part in walk(*left.args[1:])
    ):
        return None
    whole = first._replace(args=(first.args[0], node("add", first.args[1], *left.args[1:]), *first.args[2:]))
    note = f"the {'sum' if first.op == 'sum' else 'derivative'} at its start takes in the whole of that side"
    return Variant([Relation(op, whole, right), *relations[1:]], (note,)) if op == "eq" else None
