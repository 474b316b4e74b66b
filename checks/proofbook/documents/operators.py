"""The parser's rules for commands and named functions: fractions, logarithms, matrices, means."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from proofbook.documents import calculus
from proofbook.documents.nodes import ONE, Node, node, symbol
from proofbook.documents.source.tokens import BRACKETS, Stream, Token, Unread, outermost, spell, split
from proofbook.documents.symbols import (
    is_letter,
    opaque,
    script,
    unbraced,
)
from proofbook.documents.tidy import STEP_SIGNS

if TYPE_CHECKING:
    from proofbook.documents.parser import Parser

_FUNCTIONS = {
    name: name
    for name in ["exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc", "det", "sign"]
}
_FUNCTIONS |= {"ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "sgn": "sign"}
_FUNCTIONS |= {"tr": "trace", "Tr": "trace", "trace": "trace", "cot": "cot", "sec": "sec", "csc": "csc"}
_AVERAGES = dict.fromkeys(("Ebb", "E@"), "expect") | dict.fromkeys(("Cov@", "cov@"), "covariance")
_AVERAGES |= dict.fromkeys(("Var@", "var@", "Vbb"), "variance")
_BIG = (r"\sum", r"\prod", r"\int", r"\iint", r"\lim")


def command(parser: Parser) -> Node | None:
    """The operand that starts with the next command, if that is known."""
    stream, text = parser.stream, parser.stream.peek()
    if text == r"\langle":
        return _angled(parser)
    if re.fullmatch(r"\\begin\{([pbv]?matrix|smallmatrix|array)\}", text):
        return _matrix(parser)
    name = text[1:]
    if text not in _BIG and name not in (
        *_FUNCTIONS,
        *["frac", "binom", "sqrt", "infty", "max", "min", "Pr", "nabla"],
    ):
        return None
    stream.take()
    if name in ("frac", "binom"):
        halves = [_argument(stream, text), _argument(stream, text)]
        return two_part("div" if name == "frac" else "binomial", halves, parser)
    if name == "sqrt":
        degree = stream.option()
        inside = parser.part(parser.bracketed() if stream.peek() == "(" else _argument(stream, text))
        return node("root", inside, parser.part(degree)) if degree else node("sqrt", inside)
    if name == "infty":
        return node("oo")
    if name == "nabla":
        return calculus.gradient(parser)
    if name in ("int", "iint"):
        return calculus.integral(parser, len(name) - 2)
    if text in _BIG:
        return calculus.limit(parser) if name == "lim" else calculus.series(parser, name)
    lower = (
        [node("lower", Node("label", (), spell(script(stream))))]
        if name == "Pr" and stream.accept("_")
        else []
    )
    return named(parser, Node("sym", tuple(lower), name + "@"))


def _argument(stream: Stream, owner: str) -> list[Token]:
    if stream.peek() in ("", "}"):
        raise Unread(f"{owner} lacks an argument")
    if stream.peek() == "{" and sum((t.text == "}") - (t.text == "{") for t in stream.pending) < 0:
        raise Unread("{ is never closed")
    return stream.argument()


def two_part(op: str, halves: list[list[Token]], parser: Parser) -> Node:
    if op == "div" and (derivative := calculus.derivative(parser, *map(unbraced, halves))):
        return derivative
    if op == "binomial" and len(split(unbraced(halves[1]), ",")) > 1:
        return opaque(rf"\binom{{{spell(halves[0])}}}{{{spell(halves[1])}}}", halves[0] + halves[1])
    return node(op, *map(parser.part, halves))


def named(parser: Parser, head: Node) -> Node | None:
    """A function or an average that `head` names, applied to what follows."""
    stream, name = parser.stream, head.text.removesuffix("@")
    if head.text == "d@":
        raise Unread("a differential outside an integral or a derivative is not read")
    if name in _FUNCTIONS and head.text != name:
        return _function(parser, _FUNCTIONS[name], head)
    if head.text in ("max@", "min@"):
        if head.args or stream.peek() not in BRACKETS:
            raise Unread(f"a {name}imum over a set is not read")
        values = [parser.part(part) for part in split(parser.bracketed(), ",")]
        return node(name, *values) if len(values) > 1 else Node("call", (head, *values))
    if head == symbol("Gamma") and stream.peek() in ("(", "["):
        inside = parser.bracketed()
        return (
            call(parser, head, inside) if len(split(inside, ",")) > 1 else node("gamma", parser.part(inside))
        )
    is_plain_mean = head.text in ("E", "Ebm") and (
        stream.peek() == "[" or stream.peek() == "(" and "E" not in parser.usage.bare
    )
    if head.text in _AVERAGES or is_plain_mean:
        return _average(parser, _AVERAGES.get(head.text, "expect"), head)
    if head.text in ("Pr@", "Pbb", "P@", "onebb", "Ibb") and stream.peek() in BRACKETS:
        return call(parser, head._replace(text="Pbb") if head.text[0] == "P" else head, parser.bracketed())
    if head.text == "onebm" and stream.peek() in ("[", r"\{"):
        return call(parser, head._replace(text="onebb"), parser.bracketed())
    if head.text in ("O", "o", "Ocal") and stream.peek() == "(":
        return Node("call", (symbol("O@"), parser.part(parser.bracketed())))
    return None


def _starts_operator(stream: Stream) -> bool:
    word = re.match(r"\\(?:mathrm\{)?([a-zA-Z]+)", spell(stream.pending[:-10:-1]))
    return stream.peek() in _BIG or bool(word and word[1] in _FUNCTIONS)


def _operand(parser: Parser, name: str) -> Node:
    """The argument of a function that is written without brackets."""
    stream = parser.stream
    factors = [parser.signed_factor()]
    # As in \sin 2x and \log 2\pi.
    while factors[0].op == "num" and is_letter(stream.peek()) and stream.pending[-1].before != ",":
        factors.append(parser.factor())
    if stream.peek() == "/" or not (parser.at_end_of_factors() or _starts_operator(stream)):
        if stream.peek()[:1] not in ("\\", "(", "[", "{", "/", "|") and not stream.peek().isalnum():
            raise parser.unexpected()
        raise Unread(
            f"the argument of {name} is ambiguous: it may or may not take in what follows; add brackets"
        )
    return node("mul", *factors) if len(factors) > 1 else factors[0]


def _function(parser: Parser, op: str, head: Node) -> Node:
    stream, power = parser.stream, None
    base = head.args[0].args[0] if head.args and len(head.args[0].args) == 1 else None
    for _ in range(2):
        if stream.accept("^"):
            power = parser.part(script(stream))
        elif stream.accept("_"):
            base = parser.part(script(stream))
    if (base or head.args) and (op != "log" or base is None):
        raise Unread(f"a subscript on {op} is not read")
    if base is None and head.text == "log@" and parser.usage.log_base:
        base = Node("num", (), parser.usage.log_base)
    if power == node("neg", ONE):
        if op not in ("sin", "cos", "tan"):
            raise Unread(f"{op}^{{-1}} is ambiguous: an inverse function, or a reciprocal")
        op, power = "a" + op, None
    if stream.peek() == "{" and stream.peek(1) in BRACKETS:
        stream.push(stream.argument())
    if stream.peek() in (*BRACKETS, "{"):
        inside = parser.part(parser.bracketed())
        if op in ("log", "trace") and stream.peek() in ("^", "!") and inside.op not in ("sym", "num"):
            raise Unread(f"{op}(...){stream.peek()} is ambiguous: it may apply inside {op} or outside")
    else:
        inside = _operand(parser, op)
    result = node(op, inside)
    result = node("div", result, node("log", base)) if base else result
    return node("pow", result, power) if power else result


def is_divergence(tokens: list[Token]) -> bool:
    """Whether two things are parted by a double bar, as in KL(p || q)."""
    bars = [(index, token.text) for index, token in outermost(tokens) if token.text in ("|", r"\|")]
    return (
        bool(bars)
        and bars[0][0] > 0
        and ([text for _, text in bars] == [r"\|"] or bars == [(bars[0][0], "|"), (bars[0][0] + 1, "|")])
    )


def call(parser: Parser, head: Node, inside: list[Token]) -> Node:
    """An unknown function. Its separators are part of its name, so p(x, y) and p(x | y) are unrelated."""
    top = [token.text for _, token in outermost(inside)]
    marks = [",", ";", r"\mid", *STEP_SIGNS]
    marks += ["|", r"\|"] if top.count("|") % 2 or is_divergence(inside) else []
    pieces = split(inside, *marks)
    separators = [text.replace(r"\mid", "|") for text in top if text in marks]
    if is_divergence(inside) and "|" in separators:
        at = separators.index("|")
        separators[at : at + 2], pieces[at + 1 : at + 2] = [r"\|"], []
    arguments = []
    for piece in pieces:
        try:
            arguments.append(parser.part(piece))
        except Unread as error:
            if not piece or "ambiguous" in str(error) or "close" in str(error):
                raise
            arguments.append(opaque(spell(piece), piece))
    return Node("call", (head, *arguments), " ".join(separators))


def _average(parser: Parser, op: str, head: Node) -> Node:
    stream = parser.stream
    law = Node("law", head.args)
    if stream.peek() == "{" and stream.peek(1) in BRACKETS:
        stream.push(stream.argument())
    if stream.peek() not in BRACKETS:
        if op != "expect":
            raise Unread(f"{head.text.removesuffix('@')} needs its argument in brackets")
        return node(op, law, _operand(parser, "E"))
    inside = parser.bracketed()
    found = call(parser, head._replace(text="Ebb") if op == "expect" else head, inside)
    if op == "covariance" and not found.text:
        op = "variance"
    if found.text != ("," if op == "covariance" else "") or any(arg.op == "opaque" for arg in found.args):
        return found
    if op == "expect" and stream.peek() == "^" and found.args[1].op == "add":
        raise Unread("E(...)^k is ambiguous: the power may be inside the mean or outside; add brackets")
    return node(op, law, *found.args[1:])


def _angled(parser: Parser) -> Node:
    """An inner product, or a physicist's mean."""
    pair = [parser.part(part) for part in split(parser.bracketed(), ",")]
    lower = (node("lower", parser.index(script(parser.stream))),) if parser.stream.accept("_") else ()
    if len(pair) == 2 and not lower:
        return node("mul", node("transpose", pair[0]), pair[1])
    if len(pair) > 1:
        raise Unread("this use of angle brackets is not read")
    return node("expect", Node("law", lower), pair[0])


def _matrix(parser: Parser) -> Node:
    opener = parser.stream.peek()
    stream = Stream(parser.bracketed())
    if "array" in opener:
        stream.argument()
    rows = [
        node("row", *map(parser.part, split(row, "&"))) for row in split(stream.pending[::-1], r"\\") if row
    ]
    if len({len(row.args) for row in rows}) != 1:
        raise Unread("the rows of a matrix differ in length")
    return node("det", node("matrix", *rows)) if "vmatrix" in opener else node("matrix", *rows)
