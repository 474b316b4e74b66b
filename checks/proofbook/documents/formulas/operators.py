"""The parser's rules for commands and named functions: fractions, logarithms, matrices."""

from __future__ import annotations

import re
from contextlib import suppress

from proofbook.documents.formulas import calculus, events
from proofbook.documents.formulas.cursor import FormulaCursor
from proofbook.documents.formulas.ellipses import without_ellipsis
from proofbook.documents.formulas.nodes import ONE, ZERO, Node, indices, node, operation, plain_name, symbol
from proofbook.documents.formulas.ranges import EXTREMA
from proofbook.documents.formulas.symbols import is_letter, opaque, script, unbraced
from proofbook.documents.source.tokens import BRACKETS, SourceToken, Stream, Unread, spell, split

_PLAIN = ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc", "det", "sign")
FUNCTIONS = {name: name for name in (*_PLAIN, "cot", "sec", "csc", "sigmoid")}
FUNCTIONS |= {"ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "sgn": "sign"}
FUNCTIONS |= dict.fromkeys(("tr", "Tr", "trace", "Trace"), "trace")
_UNKNOWN_OPERATORS = ("argmax", "argmin", "limsup", "liminf", "bigcup", "bigcap", "bigoplus", "bigotimes")
_WORDS = (
    *FUNCTIONS,
    *EXTREMA,
    *_UNKNOWN_OPERATORS,
    "Pr",
    "angle",
    "dim",
    "ker",
    "deg",
    "gcd",
    "arg",
    "Re",
    "Im",
)
_BIG = (r"\sum", r"\prod", r"\int", r"\iint", r"\lim")
_SETS = (r"\emptyset", r"\varnothing")
_ORDERS_OF_GROWTH = ("O", "o", "Ocal", "Otilde", "Ocaltilde", "poly@", "polylog@")


def command(cursor: FormulaCursor) -> Node | None:
    """The operand that starts with the next command, if that is known. A function's name is put back."""
    stream, text = cursor.stream, cursor.stream.peek()
    if text == r"\langle":
        return _angled(cursor)
    if re.fullmatch(r"\\begin\{([pbvB]?matrix|smallmatrix|array|[dr]?cases)\}", text):
        return _table(cursor)
    name = text[1:]
    if text not in (*_BIG, *_SETS) and name not in (
        *_WORDS,
        "frac",
        "binom",
        "sqrt",
        "infty",
        "nabla",
        "partial",
        "dots",
    ):
        return None
    stream.take()
    if name in ("frac", "binom"):
        halves = [_argument(stream, text), _argument(stream, text)]
        return two_part("div" if name == "frac" else "binomial", halves, cursor)
    if name == "sqrt":
        degree = stream.option()
        inside = cursor.part(cursor.bracketed() if stream.peek() == "(" else _argument(stream, text))
        return node("root", inside, cursor.part(degree)) if degree else node("sqrt", inside)
    if name in ("infty", "dots") or text in _SETS:
        return {"infty": node("oo"), "dots": node("dots")}.get(name, Node("opaque", (), r"\emptyset"))
    if name in ("nabla", "partial"):
        return calculus.gradient(cursor, name)
    if name in ("int", "iint"):
        return calculus.integral(cursor, len(name) - 2)
    if name == "lim":
        return calculus.limit(cursor)
    if text in _BIG:
        return calculus.series(cursor, "sum" if name == "sum" else "product")
    if name == "arg" and stream.peek() in (r"\max", r"\min"):
        name += stream.take().text[1:]
    return worded(cursor, symbol(name + "@")) or operation(name, _operand(cursor, name))


def _argument(stream: Stream, owner: str) -> list[SourceToken]:
    if stream.peek() in ("", "}"):
        raise Unread(f"{owner} lacks an argument")
    if stream.peek() == "{" and sum((t.text == "}") - (t.text == "{") for t in stream.pending) < 0:
        raise Unread("{ is never closed")
    return script(stream) if stream.peek() == r"\frac" and owner == r"\sqrt" else stream.argument()


def two_part(op: str, halves: list[list[SourceToken]], cursor: FormulaCursor) -> Node:
    """A fraction, a derivative or a binomial coefficient."""
    if op == "div" and (derivative := calculus.derivative(cursor, *map(unbraced, halves))):
        return derivative
    if op == "binomial" and len(split(unbraced(halves[1]), ",")) > 1:
        return opaque(rf"\binom{{{spell(halves[0])}}}{{{spell(halves[1])}}}", halves[0] + halves[1])
    return node(op, *map(cursor.part, halves))


def worded(cursor: FormulaCursor, stem: Node) -> Node | None:
    """The function or operator that a word or a letter names, applied to what follows its scripts."""
    name = stem.text.removesuffix("@")
    if stem.args or name == stem.text:
        return events.of_chance(cursor, stem)
    if name in FUNCTIONS:
        return _function(cursor, name)
    if name in _UNKNOWN_OPERATORS:
        return calculus.unknown_operator(cursor, name)
    if name in EXTREMA:
        return _extremum(cursor, name)
    return events.of_chance(cursor, stem)


def _extremum(cursor: FormulaCursor, name: str) -> Node:
    lower, upper = cursor.scripts()
    if lower:
        return calculus.extremum(cursor, name, lower, upper)
    if cursor.stream.peek() == "{" and cursor.stream.peek(1) in BRACKETS:
        cursor.stream.push(cursor.stream.argument())
    if cursor.stream.peek() not in BRACKETS:
        return operation(name, cursor.product())
    inside = cursor.bracketed()
    pieces = split(inside, ",")
    if len(pieces) > 2 and spell(pieces[-2]) == r"\dots":
        with suppress(Unread):
            terms = [node("dots") if piece is pieces[-2] else cursor.part(piece) for piece in pieces]
            kind = "max" if name in ("max", "sup") else "min"
            first, *rest = without_ellipsis(f"{kind}imum", terms)
            return node(kind, first, *rest) if rest else first
    if len(pieces) < 2 or any(token.text in (r"\dots", ":", r"\mid") for token in inside):
        return operation(name, opaque(spell(inside), inside))
    return node("max" if name in ("max", "sup") else "min", *map(cursor.part, pieces))


def named(cursor: FormulaCursor, head: Node) -> Node | None:
    """The function that a letter names by convention, unless the text says otherwise."""
    stream = cursor.stream
    if head.text == "d@":
        raise Unread("a differential outside an integral or a derivative is not read")
    is_likely = [plain_name(x) in ("p", "P", "Pbb") for x in indices(head)] == [True]  # in probability
    if head.text in _ORDERS_OF_GROWTH and is_likely:
        head = head._replace(args=())
    if (
        stream.peek() not in ("(", "[")
        or head.args
        or head.text in cursor.usage.functions | cursor.usage.values
    ):
        return None
    count = len(split(cursor.ahead(), ",", r"\|"))
    if head.text in ("Gamma", "Phi") and count == 1:
        return node("gamma" if head.text == "Gamma" else "Phi", cursor.part(cursor.bracketed()))
    if head.text.lower() == "relu@" and count == 1:
        return node("max", cursor.part(cursor.bracketed()), ZERO)
    if head.text == "kl@" and count == 2:
        return node("kl", *map(cursor.part, split(cursor.bracketed(), ",", r"\|")))
    if (head.text in _ORDERS_OF_GROWTH and count == 1) or (head.text, spell(cursor.ahead())) == (
        "omega",
        "1",
    ):
        name = head.text.replace("cal", "").rstrip("@") + ("p" if is_likely and head.text[0] in "oO" else "")
        return operation(name, cursor.part(cursor.bracketed()))
    return None


def _starts_operator(stream: Stream) -> bool:
    word = re.match(r"\\(?:mathrm\{)?([a-zA-Z]+)", spell(stream.pending[:-10:-1]))
    return stream.peek() in _BIG or bool(word and word[1] in FUNCTIONS)


def _operand(cursor: FormulaCursor, name: str) -> Node:
    """The argument of a function that is written without brackets."""
    stream = cursor.stream
    factors = [node("neg", cursor.factor()) if stream.accept("-") else cursor.factor()]
    # As in \sin 2x and \log 2\pi.
    while factors[0].op == "num" and is_letter(stream.peek()) and stream.pending[-1].before != ",":
        factors.append(cursor.factor())
    if stream.peek() == "/" or not (cursor.at_end_of_factors() or _starts_operator(stream)):
        if stream.peek()[:1] not in ("\\", "(", "[", "{", "/", "|") and not stream.peek().isalnum():
            raise cursor.unexpected()
        cursor.usage.ambiguities.append(f"the argument of {name} does not take in what follows it")
    return node("mul", *factors) if len(factors) > 1 else factors[0]


def _function(cursor: FormulaCursor, name: str) -> Node:
    stream, op = cursor.stream, FUNCTIONS[name]
    base, power = (cursor.part(tokens) if tokens else None for tokens in cursor.scripts())
    base = base or (cursor.usage.base if name == "log" else None)
    if base and op != "log":
        raise Unread(f"a subscript on {op} is not read")
    if power == node("neg", ONE):
        if op not in ("sin", "cos", "tan"):
            raise Unread(f"{op}^{{-1}} is ambiguous: an inverse function, or a reciprocal")
        op, power = "a" + op, None
    if stream.peek() == "{" and stream.peek(1) in BRACKETS:
        stream.push(stream.argument())
    # The braces of a macro, as in \log{f}(x), do not part a function from its argument.
    is_applied = (
        stream.peek() == "{"
        and cursor.is_single(group := cursor.ahead())
        and stream.peek(len(group) + 2) == "("
    )
    if stream.peek() in (*BRACKETS, "{") and not is_applied:
        inside = cursor.part(cursor.bracketed())
        if op in ("log", "trace") and stream.peek() in ("^", "!") and inside.op not in ("sym", "num"):
            raise Unread(f"{op}(...){stream.peek()} is ambiguous: it may apply inside {op} or outside")
        if op == "exp" and stream.peek() == "^" and inside.op == "add":
            cursor.usage.ambiguities.append("the power after exp(...) is outside the exponential")
        if op == "log" and stream.peek() == "(" and inside.op not in ("sym", "num"):
            cursor.usage.ambiguities.append("the argument of log does not take in what follows it")
    else:
        inside = _operand(cursor, op)
    result = node(op, inside)
    result = node("div", result, node("log", base)) if base else result
    return node("pow", result, power) if power else result


def _angled(cursor: FormulaCursor) -> Node:
    """An inner product, or a physicist's mean."""
    pair = [cursor.part(part) for part in split(cursor.bracketed(), ",", r"\mid")]
    lower = cursor.scripts()[0] if cursor.stream.peek() == "_" else []
    if len(pair) == 2 and spell(lower) in ("", "2", "F", r"\mathrm{F}"):
        return node("inner", *pair)
    if len(pair) > 1:
        return operation("inner", *pair, opaque(spell(lower), lower))
    return node("expect", events.law_of(cursor, "", lower, []), pair[0])


def _table(cursor: FormulaCursor) -> Node:
    opener = cursor.stream.peek()
    stream = Stream(cursor.bracketed())
    if "array" in opener:
        stream.argument()
    lines = [row for row in split(stream.pending[::-1], r"\\") if row]
    if not lines:
        raise Unread(f"{opener} is empty")
    if "cases" in opener:
        return events.cases(cursor, lines)
    if any(token.text == r"\dots" for row in lines for token in row):
        cells = [token for row in lines for token in row if token.text != "&"]
        return operation("Matrix", opaque(r" \\ ".join(map(spell, lines)).replace("&", r"\;"), cells))
    rows = [node("row", *map(cursor.part, split(row, "&"))) for row in lines]
    if len({len(row.args) for row in rows}) != 1:
        raise Unread("the rows of a matrix differ in length")
    return node("det", node("matrix", *rows)) if "vmatrix" in opener else node("matrix", *rows)
