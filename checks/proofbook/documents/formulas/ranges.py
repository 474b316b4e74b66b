"""What the subscript of a sum, a maximum or a quantifier ranges over."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from proofbook.documents.formulas.cursor import FormulaCursor, enclosed
from proofbook.documents.formulas.nodes import ONE, Node, node, replaced, symbols
from proofbook.documents.formulas.symbols import opaque, plainly_spelled, starts_symbol, symbols_in
from proofbook.documents.formulas.tidy import SIGNS
from proofbook.documents.source.tokens import SourceToken, Unread, outermost, spell, split, tokens_of

EXTREMA = ("max", "min", "sup", "inf")
Limits = tuple[Node, Node]


class Range(NamedTuple):
    """Each variable runs between integer `limits`, or through `listed` values, or else over `where`."""

    variables: list[Node]
    limits: Limits | None = None
    listed: tuple[Node, ...] = ()
    where: Node = Node("opaque")


def bound_over(over: Range, kind: str, body: Node) -> Node:
    """A sum, a product, a max or a min of `body`, with a binder for each variable."""
    for place, variable in reversed(list(enumerate(over.variables))):
        if over.limits:
            body = node({"max": "maximum", "min": "minimum"}.get(kind, kind), variable, body, *over.limits)
        elif over.listed:
            terms = [replaced(body, {variable: value}) for value in over.listed]
            body = node({"sum": "add", "product": "mul"}.get(kind, kind), *terms) if terms[1:] else terms[0]
        else:
            outer = tuple(x for x in over.where.args if x not in over.variables[place:])
            where = Node("opaque", outer, over.where.text + ("" if len(over.variables) == 1 else f"_{place}"))
            body = Node("total", (variable, body, where), kind)
    return body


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
    dots = next((place for place, item in enumerate(items) if spell(item) == r"\dots"), 0)
    if not dots or len(items) > dots + 2 or len(items) < 3:
        return None
    first, *rest = map(cursor.part, items[:dots])
    if rest != [shifted(first, place) for place in range(1, dots)]:
        return None
    return first, cursor.part(items[-1]) if items[dots + 1 :] else node("oo")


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
        is_named = len(values) > 1 and all(value.op == "sym" for value in values)
        if (all(is_number) or is_named) and len(set(values)) == len(values):
            cursor.usage.ambiguities += ["the members that are listed are distinct"] if is_named else []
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
    text = "".join(spell([token]) + " " for token in lower)
    if len(variables) == 1 and (len(pieces) > 1 or split(lower, ":")[1:]):
        own = "".join(spell([token]) + " " for token in named[0])
        text = re.sub(rf"(?<!\S){re.escape(own)}(?!')", r"\\bullet ", text)
    where = opaque(f"_{{{text}}}" + (f"^{{{spell(upper)}}}" if upper else ""), lower + upper)
    if r"\bullet" in text:  # Else the x of a bound x' would seem to be free.
        where = where._replace(args=tuple(x for x in where.args if x in symbols_in(tokens_of(where.text))))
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
