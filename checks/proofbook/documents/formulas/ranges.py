"""What the subscript of a sum, a maximum or a quantifier ranges over, and what an ellipsis leaves out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from proofbook.documents.formulas.cursor import FormulaCursor, enclosed
from proofbook.documents.formulas.nodes import ONE, ZERO, Node, node, replaced, symbol, symbols, walk
from proofbook.documents.formulas.symbols import opaque, plainly_spelled, starts_symbol, symbols_in
from proofbook.documents.formulas.tidy import SIGNS
from proofbook.documents.source.tokens import SourceToken, Unread, outermost, spell, split

EXTREMA = ("max", "min", "sup", "inf")
Limits = tuple[Node, Node]


class Range(NamedTuple):
    """Each variable runs between integer `limits`, or through `listed` values, or else over `where`."""

    variables: list[Node]
    limits: Limits | None = None
    listed: tuple[Node, ...] = ()
    where: Node = Node("opaque")


def integers_in(cursor: FormulaCursor, tokens: list[SourceToken]) -> Limits | None:
    """The limits of [n], of {1, ..., n} or of 1, ..., n."""
    inside = enclosed(tokens, "[")
    if inside and len(split(inside, ",", ";", ":")) == 1:
        return ONE, cursor.part(inside)
    items = split(enclosed(tokens, r"\{") or tokens, ",", ":")
    if len(items) > 1 and len(items[-1]) > 1 and items[-1][0].text == r"\dots":
        items[-1:] = items[-1][:1], items[-1][1:]  # A comma is often left out after the dots.
    if len(items) == 2 and any(token.text == ":" for token in tokens):
        return cursor.part(items[0]), cursor.part(items[1])
    if len(items) == 3 and spell(items[2]) == r"\dots":
        first = cursor.part(items[0])
        return (first, node("oo")) if cursor.part(items[1]) == shifted(first, 1) else None
    if len(items) not in (3, 4) or spell(items[-2]) != r"\dots":
        return None
    first = cursor.part(items[0])
    if len(items) == 4 and cursor.part(items[1]) != shifted(first, 1):
        return None
    return first, cursor.part(items[-1])


def shifted(tree: Node, by: int) -> Node:
    """The tree plus a whole number."""
    if tree.op == "num" and tree.text.isdigit() and int(tree.text) + by >= 0:
        return Node("num", (), str(int(tree.text) + by))
    size = Node("num", (), str(abs(by)))
    return node("add", *(tree.args if tree.op == "add" else [tree]), size if by > 0 else node("neg", size))


def _variables(cursor: FormulaCursor, tokens: list[SourceToken]) -> list[Node]:
    found = [cursor.index(part) for part in split(enclosed(tokens, "(") or tokens, ",")]
    if len(found) == 1 and found[0].op == "mul" and [x.text.islower() for x in found[0].args] == [True] * 2:
        found = list(found[0].args)  # as in a sum over ij
    if any(x.op != "sym" for x in found):
        raise Unread(f"{spell(tokens)} is not a variable")
    return found


def _spelled_out(cursor: FormulaCursor, lower: list[SourceToken], upper: list[SourceToken]) -> Range | None:
    signs = [token.text for _, token in outermost(lower) if token.text in SIGNS]
    pieces = split(lower, *SIGNS)
    if signs == ["="] and upper:
        return Range(_variables(cursor, pieces[0]), (cursor.part(pieces[1]), cursor.part(upper)))
    if upper:
        return None
    if len(signs) == 2 and set(signs) <= {r"\le", "<"}:
        low, high = cursor.part(pieces[0]), cursor.part(pieces[2])
        limits = shifted(low, 1) if signs[0] == "<" else low, shifted(high, -1) if signs[1] == "<" else high
        return Range(_variables(cursor, pieces[1]), limits)
    if signs == [r"\ge"]:
        return Range(_variables(cursor, pieces[0]), (cursor.part(pieces[1]), node("oo")))
    if signs in (["="], [r"\in"]):
        if ends := integers_in(cursor, pieces[1]):
            return Range(_variables(cursor, pieces[0]), ends)
        values = tuple(map(cursor.part, split(enclosed(pieces[1], r"\{") or [], ",")))
        is_number = [(value.args[0] if value.op == "neg" else value).op == "num" for value in values]
        if all(is_number) and len(set(values)) == len(values):
            return Range(_variables(cursor, pieces[0]), listed=values)
    return None


def from_one(cursor: FormulaCursor, lower: list[SourceToken]) -> list[SourceToken]:
    """`i \\le n` as `1 \\le i \\le n`, if both letters are usually counts."""
    if not re.fullmatch(r"[ijkst]\\le [mnNKdtT]", spell(lower)):
        return lower
    cursor.usage.ambiguities.append(f"{lower[0].text} counts from 1")
    return [lower[0].becomes("1"), lower[1], *lower]


def range_of(cursor: FormulaCursor, lower: list[SourceToken], upper: list[SourceToken], owner: str) -> Range:
    """Raises `Unread` if it names no variable."""
    with suppress(Unread):
        if found := _spelled_out(cursor, lower, upper):
            return found
    return unspelled(cursor, lower, upper, owner)


def unspelled(cursor: FormulaCursor, lower: list[SourceToken], upper: list[SourceToken], owner: str) -> Range:
    """A set of which only the variables are read."""
    pieces = split(split(enclosed(lower, r"\{") or lower, ":", r"\mid", r"\\", ";")[0], *SIGNS)
    if len(pieces) > 2 and pieces[0] and not starts_symbol(pieces[0][0].text):
        named = [piece for piece in pieces[1:-1] if len(split(piece, ",")) == 1] or pieces[1:2]
    else:
        named = pieces[:1]
    try:
        bars = [[t for t in piece if t.text not in ("|", r"\|", r"\lVert", r"\rVert")] for piece in named]
        variables = list(dict.fromkeys(x for piece in bars for x in _variables(cursor, piece)))
    except Unread:
        variables = _implied_variables(cursor, named[0], lower, owner)
    if [token.text for _, token in outermost(lower) if token.text in SIGNS] == [r"\in"]:
        member, whole = split(lower, r"\in")
        lower = [*member, lower[len(member)], *plainly_spelled(whole)]
        cursor.usage.sets.add(spell(plainly_spelled(whole)))
    # Sums over x in S and over y in S are over one set.
    own = spell(named[0]) if len(variables) == 1 and len(pieces) > 1 else ""
    text = "".join(r"\bullet " if token.text == own else spell([token]) + " " for token in lower)
    where = opaque(f"_{{{text}}}" + (f"^{{{spell(upper)}}}" if upper else ""), lower + upper)
    return Range(variables, where=where)


def _implied_variables(
    cursor: FormulaCursor, bounded: list[SourceToken], whole: list[SourceToken], owner: str
) -> list[Node]:
    """The b of a subscript such as |b - c| < r."""
    with suppress(Unread):
        tree = cursor.index(bounded)
        if tree.op in ("norm", "abs", "call", "pow") and (found := symbols(tree)[:1]) and not found[0].args:
            cursor.usage.ambiguities.append(f"{owner} is over {found[0].text} alone")
            return found
    # Under a constraint such as Ax = b, those letters vary that the operand has too.
    operand = symbols_in(split(cursor.stream.pending[::-1], "+", *SIGNS)[0])
    if 0 < len(shared := [x for x in symbols_in(whole) if x in operand]) <= 2 and owner.endswith(EXTREMA):
        cursor.usage.ambiguities.append(f"{owner} is over {' and '.join(x.text for x in shared)}")
        return shared
    raise Unread(f"the variable of {owner} is not clear")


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


def without_ellipsis(op: str, terms: Sequence[Node]) -> list[Node]:
    """The terms, with x_1, ..., x_n as one sum or product. Its ends differ only in a count that runs up."""
    place = next((place for place, term in enumerate(terms) if term.op == "dots"), None)
    if place is None:
        return list(terms)
    refusal = Unread("an ellipsis leaves terms to be guessed")
    if not 0 < place < len(terms) - 1:
        raise refusal
    before, last = terms[place - 1], terms[place + 1]
    pairs = _differences(before, last) or set()
    if len(pairs) != 1:
        raise refusal
    ((low, high),) = pairs
    if low.op != "num" or not low.text.isdigit() or high.op in ("num", "mul", "pow", "div", "neg"):
        raise refusal
    used = set(walk(before, last, scripts=True))
    index = next(x for x in map(symbol, ("k", "j", "i", "k'", "j'", "i'", "k''")) if x not in used)
    body, start = _generalised(before, last, index), place - 1
    while start and low != ZERO and replaced(body, {index: shifted(low, -1)}) == terms[start - 1]:
        start, low = start - 1, shifted(low, -1)
    # 1 + 3 + ... + n does not count in ones, and 1 + ... + n shows no step unless it starts at 0 or 1.
    if (
        low not in (ZERO, ONE)
        and (start or place - start < 2)
        or (start and terms[start - 1].op == "num" == before.op)
    ):
        raise refusal
    return without_ellipsis(op, [*terms[:start], node(op, index, body, low, high), *terms[place + 2 :]])
