"""The parser's rules for commands and named functions: fractions, logarithms, sums, integrals, means."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from proofbook.documents.nodes import ONE, Node, mentions, node, symbol
from proofbook.documents.symbols import is_letter, read_symbol, script, starts_symbol, symbols_in, unbraced
from proofbook.documents.tidy import SIGNS, STEP_SIGNS
from proofbook.documents.tokens import Stream, Token, Unread, outermost, spell, split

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
_BRACKETS = ("(", "[", r"\{")
_DIFFERENTIAL = re.compile(r"\\mathrm\{d\}|\{\\mathrm\{d\}\}|\\partial|d")
# What may stand in the argument of an unknown function without being parsed.
_INERT = frozenset(
    [
        r"\dots",
        r"\cup",
        r"\cap",
        r"\setminus",
        r"\backslash",
        r"\emptyset",
        r"\varnothing",
        r"\mid",
        r"\|",
        r"\{",
        r"\}",
        r"\cdot",
        r"\bullet",
        r"\infty",
        r"\frac",
        r"\sqrt",
        r"\otimes",
        r"\top",
        r"\sum",
        r"\prod",
        r"\bigcup",
        r"\bigcap",
        r"\log",
        r"\ln",
        r"\exp",
        r"\neg",
        r"\land",
        r"\lor",
        r"\wedge",
        r"\vee",
        r"\lvert",
        r"\rvert",
        r"\lVert",
        r"\rVert",
        r"\max",
        r"\min",
        r"\sup",
        r"\inf",
        r"\nabla",
        r"\partial",
        r"\exists",
        r"\forall",
        r"\langle",
        r"\rangle",
        r"\det",
        r"\int",
    ]
)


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
        return _gradient(parser)
    if name in ("int", "iint"):
        return _integral(parser, len(name) - 2)
    if text in _BIG:
        return _limit(parser) if name == "lim" else _series(parser, name)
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
    if op == "div" and (derivative := _derivative(parser, *map(unbraced, halves))):
        return derivative
    if op == "binomial" and len(split(unbraced(halves[1]), ",")) > 1:
        return _opaque(rf"\binom{{{spell(halves[0])}}}{{{spell(halves[1])}}}", halves[0] + halves[1])
    return node(op, *map(parser.part, halves))


def named(parser: Parser, head: Node) -> Node | None:
    """A function or an average that `head` names, applied to what follows."""
    stream, name = parser.stream, head.text.removesuffix("@")
    if head.text == "d@":
        raise Unread("a differential outside an integral or a derivative is not read")
    if name in _FUNCTIONS and head.text != name:
        return _function(parser, _FUNCTIONS[name], head)
    if head.text in ("max@", "min@"):
        if head.args or stream.peek() not in _BRACKETS:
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
    if head.text in ("Pr@", "Pbb", "P@", "onebb", "Ibb") and stream.peek() in _BRACKETS:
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
    if power == node("neg", ONE):
        if op not in ("sin", "cos", "tan"):
            raise Unread(f"{op}^{{-1}} is ambiguous: an inverse function, or a reciprocal")
        op, power = "a" + op, None
    if stream.peek() == "{" and stream.peek(1) in _BRACKETS:
        stream.push(stream.argument())
    if stream.peek() in (*_BRACKETS, "{"):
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


def _opaque(text: str, tokens: list[Token]) -> Node:
    for token in tokens:
        known = token.text in _INERT or token.text in SIGNS or starts_symbol(token.text)
        if not known and (token.text[0] in "\\#$&%" or not token.text.isascii()):
            raise Unread(f"{token.text} is not a command that can be read here")
    return Node("opaque", symbols_in(tokens), text)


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
            arguments.append(_opaque(spell(piece), piece))
    return Node("call", (head, *arguments), " ".join(separators))


def _average(parser: Parser, op: str, head: Node) -> Node:
    stream = parser.stream
    law = Node("law", head.args)
    if stream.peek() == "{" and stream.peek(1) in _BRACKETS:
        stream.push(stream.argument())
    if stream.peek() not in _BRACKETS:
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


def _series(parser: Parser, name: str) -> Node:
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
        where = _opaque(
            rf"\sum_{{{spell(lower)}}}" + (f"^{{{spell(upper)}}}" if upper else ""), lower + upper
        )
        result = node("total", index, body, where._replace(args=tuple(a for a in where.args if a != index)))
    else:
        raise Unread("a product over a set is not read")
    return node("mul", result, *rest) if rest else result


def _limit(parser: Parser) -> Node:
    halves = split(_scripts(parser.stream)[0], r"\to")
    if len(halves) != 2 or re.search(r"\^\{?[-+]\}?$|[-+]$", spell(halves[1])):
        raise Unread("only a two-sided limit, written with \\to, is read")
    return node("limit", _variable(parser, halves[0], "a limit"), parser.product(), parser.part(halves[1]))


def _after_differential(tokens: list[Token]) -> list[Token] | None:
    for length in (1, 4, 6):
        if len(tokens) >= length and _DIFFERENTIAL.fullmatch(spell(tokens[:length])):
            return tokens[length:]
    return None


def _integral(parser: Parser, count: int) -> Node:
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
    return node("total", variable, body, _opaque(r"\int" + (f"_{{{spell(lower)}}}" if lower else ""), lower))


def _derivative(parser: Parser, top: list[Token], bottom: list[Token]) -> Node | None:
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
    elif parser.stream.peek() in _BRACKETS:
        body = parser.factor()
        if parser.stream.peek() not in ("", "+", "-"):
            raise Unread("the reach of the derivative is ambiguous; bracket all of its operand")
    else:
        body = parser.product()
    for variable in variables:
        body = node("derivative", variable, body)
    return body


def _gradient(parser: Parser) -> Node:
    """A gradient is an unknown function of its operand."""
    lower, upper = _scripts(parser.stream)
    scripts = [
        node(op, Node("label", symbols_in(t), spell(t)))
        for op, t in (("lower", lower), ("upper", upper))
        if t
    ]
    return Node("call", (Node("sym", tuple(scripts), "grad@"), parser.product()))
