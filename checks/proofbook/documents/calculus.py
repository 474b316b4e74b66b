"""The parser's rules for sums, products, limits, integrals and derivatives."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from proofbook.documents.nodes import ONE, Node, mentions, node
from proofbook.documents.source.tokens import BRACKETS, Stream, Token, Unread, outermost, spell, split
from proofbook.documents.symbols import (
    opaque,
    read_symbol,
    script,
    starts_symbol,
    symbols_in,
)
from proofbook.documents.tidy import SIGNS

if TYPE_CHECKING:
    from proofbook.documents.parser import Parser

_DIFFERENTIAL = re.compile(r"\\mathrm\{d\}|\{\\mathrm\{d\}\}|\\partial|d")


def _scripts(stream: Stream) -> tuple[list[Token], list[Token]]:
    found: dict[str, list[Token]] = {}
    while stream.peek() in ("_", "^") and stream.peek() not in found:
        sign = stream.take().text
        found[sign] = script(stream)
    return found.get("_", []), found.get("^", [])


def _variable(parser: Parser, tokens: list[Token], owner: str) -> Node:
    found = parser.index(tokens) if tokens else None
    if found is None or found.op != "sym":
        raise Unread(f"the variable of {owner} is not clear")
    return found


def series(parser: Parser, name: str) -> Node:
    lower, upper = _scripts(parser.stream)
    ranged, chained = split(lower, "="), split(lower, r"\le")
    if len(ranged) == 2 and upper and len(split(ranged[0], ",")) == 1:
        variable, limits = ranged[0], [parser.part(ranged[1]), parser.part(upper)]
    elif len(chained) == 3 and not upper:
        variable, limits = chained[1], [parser.part(chained[0]), parser.part(chained[2])]
    elif len(ranged := split(lower, r"\ge")) == 2 and not upper:
        variable, limits = ranged[0], [parser.part(ranged[1]), node("oo")]
    else:
        variable, limits = split(lower, *SIGNS)[0], []
    index, body = _variable(parser, variable, f"a {name}"), parser.product()
    rest: list[Node] = []
    if name == "prod" and body.op == "mul":
        last = max([n for n, factor in enumerate(body.args) if mentions(factor, index)], default=0)
        rest = list(body.args[last + 1 :])
        if rest and rest[0].op not in ("product", "sum"):
            raise Unread(
                "the reach of the product is ambiguous: its last factors may lie outside; add brackets"
            )
        body = node("mul", *body.args[: last + 1]) if last else body.args[0]
    if limits:
        result = node("sum" if name == "sum" else "product", index, body, *limits)
    elif name == "sum":
        where = opaque(rf"\sum_{{{spell(lower)}}}" + (f"^{{{spell(upper)}}}" if upper else ""), lower + upper)
        result = node("total", index, body, where._replace(args=tuple(a for a in where.args if a != index)))
    else:
        raise Unread("a product over a set is not read")
    return node("mul", result, *rest) if rest else result


def limit(parser: Parser) -> Node:
    halves = split(_scripts(parser.stream)[0], r"\to")
    if len(halves) != 2 or re.search(r"\^\{?[-+]\}?$|[-+]$", spell(halves[1])):
        raise Unread("only a two-sided limit, written with \\to, is read")
    return node("limit", _variable(parser, halves[0], "a limit"), parser.product(), parser.part(halves[1]))


def _after_differential(tokens: list[Token]) -> list[Token] | None:
    for length in (1, 4, 6):
        if len(tokens) >= length and _DIFFERENTIAL.fullmatch(spell(tokens[:length])):
            return tokens[length:]
    return None


def integral(parser: Parser, count: int) -> Node:
    lower, upper = _scripts(parser.stream)
    tokens, pending = parser.stream.pending[::-1], count
    if count > 1:
        tokens, pending = [tokens[0].becomes(r"\int"), *tokens] if tokens else [], 1
    if (
        tokens
        and tokens[0].text == r"\frac"
        and (moved := _after_differential(Stream(tokens[1:]).argument()))
    ):
        rest = Stream(tokens[1:])
        numerator, denominator = rest.argument(), rest.argument()
        brace = [tokens[0].becomes(text) for text in ("{", "1", "}", "{", "}")]
        if starts_symbol(moved[0].text):
            tokens = [tokens[0], *brace[:4], *denominator, brace[4], *numerator, *rest.pending[::-1]]
    for index, token in outermost(tokens):
        pending += {r"\int": 1, r"\iint": 2}.get(token.text, 0)
        after = _after_differential(tokens[index:]) if token.text != r"\partial" else None
        if after and starts_symbol(after[0].text) and tokens[index - 1].text not in ("_", "^"):
            pending -= 1
            if not pending:
                break
    else:
        raise Unread("the integral has no differential, such as dx, at its end")
    parser.stream = Stream(after or [])
    variable = read_symbol(parser.stream, parser.index)
    if parser.stream.peek() in ("(", "^"):
        raise Unread("an integral against a function or a measure is not read")
    body = parser.part(tokens[:index]) if index else ONE
    if not index and not parser.at_end_of_factors():
        raise Unread("an integrand after its differential is not read")
    if lower and upper:
        return node("integral", variable, body, parser.part(lower), parser.part(upper))
    return node("total", variable, body, opaque(r"\int" + (f"_{{{spell(lower)}}}" if lower else ""), lower))


def derivative(parser: Parser, top: list[Token], bottom: list[Token]) -> Node | None:
    operand, below = _after_differential(top), _after_differential(bottom)
    if operand is None or not below or (bottom[0].text == "d" and not starts_symbol(below[0].text)):
        return None
    stream, order = Stream(operand), "1"
    if stream.accept("^"):
        order = spell(script(stream))
    elif stream.peek() in ("+", "-", "_"):
        return None
    variables = [parser.index(part) for part in split(below, r"\partial")]
    if len(variables) == 1 and order in tuple("234") and variables[0].args[1:] == (Node("num", (), order),):
        variables = [variables[0].args[0]] * int(order)
    if str(len(variables)) != order:
        raise Unread("the order of the derivative is not clear")
    if stream:
        body = parser.part(stream.pending[::-1])
    elif parser.stream.peek() in BRACKETS:
        body = parser.factor()
        if parser.stream.peek() not in ("", "+", "-"):
            raise Unread("the reach of the derivative is ambiguous; bracket all of its operand")
    else:
        body = parser.product()
    for variable in variables:
        body = node("derivative", variable, body)
    return body


def gradient(parser: Parser) -> Node:
    """A gradient is an unknown function of its operand."""
    lower, upper = _scripts(parser.stream)
    scripts = [
        node(op, Node("label", symbols_in(t), spell(t)))
        for op, t in (("lower", lower), ("upper", upper))
        if t
    ]
    return Node("call", (Node("sym", tuple(scripts), "grad@"), parser.product()))
