"""Reads one symbol: a letter or a word, with its font, accents and subscripts."""

from __future__ import annotations

import re
from collections.abc import Callable

from proofbook.documents.formulas.nodes import Node, symbol
from proofbook.documents.formulas.tidy import REMARK, SIGNS
from proofbook.documents.source.tokens import SourceToken, Stream, Unread, spell, split
from proofbook.language.latex_names import LETTERS, text_to_latex

_ACCENTS = {
    rf"\{name}": name for name in ("hat", "bar", "tilde", "dot", "ddot", "check", "breve", "acute", "grave")
}
_ACCENTS |= {r"\underline": "under", r"\mathring": "ring"}
_FONTS = {r"\mathcal": "cal", r"\mathscr": "scr", r"\mathfrak": "frak", r"\mathbb": "bb"}
_DECORATIONS = {**_ACCENTS, **_FONTS, r"\mathbf": "bm", r"\vec": "bm", r"\mathrm": ""}
_MARKS = {"*": "star", r"\dagger": "dagger", "+": "plus", "-": "minus"}
_AFTER_A_MARK = ("", "(", ")", "[", "]", "}", "+", "-", "=", ",", "_", "|", r"\rvert")
# X_{(1)} is an order statistic, or at any rate not X_1.
ORDERED = "ord"
_TRANSPOSES = (r"\top", r"\mathrm{T}", r"\mathrm{t}", r"\mathrm{\top}")

# What may stand in the argument of an unknown function without being parsed.
_INERT_NAMES = """
    dots cup cap setminus backslash emptyset varnothing mid cdot bullet infty frac sqrt otimes top sum
    prod bigcup bigcap log ln exp neg land lor wedge vee lvert rvert lVert rVert max min sup inf nabla
    partial exists forall langle rangle det int circ odot oplus dagger prime pm lfloor rfloor lceil
    rceil binom text quad implies lim arg Pr sin cos \\ | { } #
    """
_INERT = frozenset("\\" + name for name in _INERT_NAMES.split())

Parse = Callable[[list[SourceToken]], Node]


def is_letter(text: str) -> bool:
    """Whether a token is a Latin or a Greek letter."""
    return (len(text) == 1 and text.isascii() and text.isalpha()) or (
        text[:1] == "\\" and text[1:] in LETTERS
    )


def starts_symbol(text: str) -> bool:
    """Whether a token is a letter, a font or an accent."""
    return is_letter(text) or text in _DECORATIONS


def is_accent(text: str) -> bool:
    """Whether a token is a hat, a bar or the like."""
    return text in _ACCENTS


def unbraced(tokens: list[SourceToken]) -> list[SourceToken]:
    """Without any braces that enclose all of it."""
    while len(tokens) > 2 and tokens[0].text == "{":
        stream = Stream(tokens)
        inside = stream.argument()
        if stream:
            break
        tokens = inside
    return tokens


def plainly_spelled(tokens: list[SourceToken]) -> list[SourceToken]:
    """With braces round each script and after each font, and no others round a symbol."""
    stream, found = Stream(unbraced(tokens)), list[SourceToken]()
    while stream:
        token = stream.take()
        if token.text in (*_DECORATIONS, "_", "^") and stream:
            inside = script(stream) if stream.peek() in _DECORATIONS else stream.argument()
            found += [token, token.becomes("{"), *plainly_spelled(inside), token.becomes("}")]
        elif token.text == "{" and not found:
            stream.push(stream.until("}"))
        else:
            found.append(token)
    return found


def script(stream: Stream) -> list[SourceToken]:
    """What follows `^` or `_`."""
    if not stream or stream.peek() in ("^", "_", "}"):
        raise Unread("a subscript or superscript is missing")
    if stream.peek() in _DECORATIONS:
        command = stream.take()
        return [command, command.becomes("{"), *stream.argument(), command.becomes("}")]
    if stream.peek() == r"\frac":
        command = stream.take()
        pair = [[command.becomes("{"), *stream.argument(), command.becomes("}")] for _ in range(2)]
        return [command, *pair[0], *pair[1]]
    if stream.peek().isdigit() and stream.peek(1).isdigit() and not stream.pending[-2].before:
        digits = stream.peek() + stream.peek(1)
        raise Unread(
            f"the script {digits} is ambiguous: only its first digit is raised or lowered; add braces"
        )
    if stream.peek() in ("-", "(") and stream.peek(1) not in _AFTER_A_MARK:
        raise Unread(f"a script that starts with {stream.peek()} is ambiguous without braces")
    return unbraced(stream.argument())


def is_transpose(tokens: list[SourceToken]) -> bool:
    """Whether a superscript can only be a transpose."""
    return spell(tokens) in _TRANSPOSES


def read_stem(stream: Stream, parse: Parse) -> Node:
    """A letter or a word with its font and accents, before any script that follows it."""
    command = stream.take().text
    if is_letter(command):
        return symbol(command.removeprefix("\\"))
    inside = unbraced(script(stream) if stream.peek() in _DECORATIONS else stream.argument())
    suffix, word = _DECORATIONS[command], spell(inside)
    if command == r"\mathrm" and re.fullmatch(r"\\?arg ?\\?(max|min)|\\?lim ?\\?(sup|inf)", word):
        word = re.sub(r"\W", "", word)
    if word in ("0", "1") and suffix in ("bm", "bb"):
        return symbol(("zero" if word == "0" else "one") + suffix)
    if (
        re.fullmatch("[A-Za-z][-A-Za-z0-9]*[A-Za-z0-9]", word)
        and command not in _ACCENTS
        and (word.isalpha() or command == r"\mathrm")
    ):
        # The mark keeps a word such as "pi" or "that" apart from the letter that it would spell.
        return symbol(word + "@")
    if word == r"\nabla" and command in _ACCENTS:
        return symbol(f"nabla{suffix}@")  # an estimate of a gradient, which obeys no law
    inner = Stream(inside)
    found = read_symbol(inner, parse) if starts_symbol(inner.peek()) else None
    if (found is None or inner) and command in _ACCENTS and re.fullmatch("[A-Za-z]{2,}", word):
        return symbol(f"{word}{suffix}@")
    if found is None or inner:
        raise Unread(f"{command}{{{word}}} is not a symbol")
    if command == r"\mathrm" and len(found.text) == 1 and found.text in "EPVd":
        return found._replace(text=found.text + "@")
    return _decorated(found, suffix)


def _decorated(found: Node, suffix: str) -> Node:
    """Boldness and primes come last in a name, in whatever order they were applied."""
    name = found.text.rstrip("'")
    bold = name.endswith("bm") and len(name) > 2
    stem = name.removesuffix("bm") if bold else name
    ending = "bm" if bold and suffix != "bm" else ""
    return found._replace(text=stem + suffix + ending + found.text[len(name) :])


def _indices(tokens: list[SourceToken], parse: Parse) -> tuple[Node, ...]:
    """`ij` and `i,j` are both two indices. What is not a formula is a label."""
    found: list[Node] = []
    for part in split(tokens, ","):
        text = spell(part)
        if re.fullmatch("[a-z]{3,}", text) and not set(text) <= set("ijklmnrst"):
            found.append(Node("label", (), text))
        elif part and all(is_letter(token.text) or token.text.isdigit() for token in part):
            pieces = re.findall(r"[0-9]+|\\[A-Za-z]+|[A-Za-z]", text)
            found += [Node("num", (), p) if p.isdigit() else symbol(p.lstrip("\\")) for p in pieces]
        else:
            found.append(_index(part, parse))
    return tuple(found)


def _index(tokens: list[SourceToken], parse: Parse) -> Node:
    word = re.fullmatch(r"\\(?:mathrm\{(.*)\}|(max|min))", spell(tokens))
    if word:
        return Node("label", (), re.sub(r"\W", "", word[1] or word[2] or ""))
    try:
        return parse(tokens)
    except Unread:
        return Node("label", symbols_in(tokens), spell(tokens))


def symbols_in(tokens: list[SourceToken]) -> tuple[Node, ...]:
    """Every letter in text that is not parsed, since a binder round it may bind any of them."""
    found, stream = [], Stream(tokens)
    while stream:
        if stream.peek() in _DECORATIONS:
            before = list(stream.pending)
            try:
                found.append(read_stem(stream, lambda part: Node("label", (), spell(part))))
                continue
            except Unread:
                stream.pending = before
        if is_letter(text := stream.take().text):
            found.append(symbol(text.removeprefix("\\")))
    return tuple(dict.fromkeys(found))


def opaque(text: str, tokens: list[SourceToken]) -> Node:
    """An object of which only the letters are known. An unknown command in it is still refused."""
    for token in tokens:
        known = token.text in _INERT or token.text in SIGNS or starts_symbol(token.text)
        if not known and (token.text[0] in "\\#$&%" or not token.text.isascii()):
            raise Unread(f"{token.text} is not a command that can be read here")
    remarks = " ".join(token.note for token in tokens if token.text == REMARK)
    return Node(
        "opaque",
        symbols_in(tokens),
        text.replace(REMARK, r"\,") + (text_to_latex(remarks) if remarks else ""),
    )


def read_symbol(stream: Stream, parse: Parse) -> Node:
    """A stem with its scripts."""
    return read_scripts(read_stem(stream, parse), stream, parse)


def read_scripts(found: Node, stream: Stream, parse: Parse) -> Node:
    """A power or a transpose is left on the stream, even if it is written before the subscript."""
    power = list[SourceToken]()
    while stream.peek() in ("_", "^", "'"):
        sign = stream.take()
        inside = [] if sign.text == "'" else script(stream)
        if sign.text == "^" and len(inside) > 1 and inside[-1].text == r"\top" and _is_a_mark(inside[:-1]):
            # x^{(k)\top} is the transpose of x^{(k)}.
            stream.push([sign, inside.pop()])
        text = spell(inside)
        if sign.text == "_":
            if any(arg.op == "lower" for arg in found.args):
                raise Unread("a symbol has two subscripts")
            if re.fullmatch(r"\([^(),]+\)", text):
                found, inside = _decorated(found, ORDERED), inside[1:-1]
            found = found._replace(args=(Node("lower", _indices(inside, parse)), *found.args))
        elif sign.text == "'" or (text and not text.replace(r"\prime", "")):
            found = found._replace(text=found.text + "'" * max(1, len(inside)))
        elif text in _MARKS or text == r"\circ":
            found = _decorated(found, _MARKS.get(text, "ring"))
        elif _is_label(inside):
            label = Node("upper", _indices(inside[1:-1] if text[0] in "([" else inside, parse))
            found = found._replace(args=(*found.args, label))
        elif power:
            raise Unread("a symbol has two superscripts")
        else:
            power = [sign, sign.becomes("{"), *inside, sign.becomes("}")]
    stream.push(power)
    return found


def _is_a_mark(tokens: list[SourceToken]) -> bool:
    return spell(tokens) in ("*", r"\prime") or _is_label(tokens)


def _is_label(tokens: list[SourceToken]) -> bool:
    """x^{(i)} and x^{\\mathrm{new}} are not powers."""
    text = spell(tokens)
    if re.fullmatch(r"\\mathrm\{[A-Za-z]{2,}\}", text) or len(split(tokens, ",", ":")) > 1:
        return True
    return bool(re.fullmatch(r"[(\[]([^()\[\]+/-]+|[a-z][-+][0-9])[)\]]", text))
