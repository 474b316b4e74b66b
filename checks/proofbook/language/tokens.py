"""Splits a claim's text into tokens, and reads Unicode maths as its plain spelling."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from proofbook.language.decoding import UNDECODED, UNDECODED_ADVICE
from proofbook.language.limits import MAX_LENGTH


class ParseError(ValueError):
    """Text that is not in the claim language. As a string it shows the text, with a mark at the place."""

    def __init__(self, reason: str, text: str, position: int) -> None:
        super().__init__(reason, text, position)
        self.reason, self.text, self.position = reason, text, position

    def __str__(self) -> str:
        start, end = max(0, self.position - 50), self.position + 25
        before = ("..." if start else "") + self.text[start : self.position]
        after = self.text[self.position : end] + ("..." if end < len(self.text) else "")
        shown = "".join(character if character.isprintable() else " " for character in before + after)
        return f"{self.reason} (column {self.position + 1})\n  {shown}\n  {' ' * len(before)}^"


class Token(NamedTuple):
    """A word or a sign in its plain spelling, and where it was written."""

    kind: str  # number, name, symbol, side or end
    text: str
    start: int
    end: int


_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ", "0123456789-T")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_GREEK = "α-ωΑ-ΡΣ-Ωϵϑϕϱµ"
_TOKEN = re.compile(
    rf"""(?P<space>[\s\ufeff]+)
    |(?P<side>'(?:\+-|[-+])'|"(?:\+-|[-+])")
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<name>(?:[A-Za-z][A-Za-z0-9]*|[{_GREEK}][0-9]*)(?:_[A-Za-z0-9{_GREEK}]+|[₀-₉]+)*['′]*|[∞√])
    |(?P<raised>⁻?[⁰¹²³⁴-⁹]+|ᵀ)
    |(?P<symbol>\*\*|==|!=|<=|>=|=>|[-+*/^()\[\]{{}}<>=,:!|@_‖∥⟨⟩∇⊤⇒∣−–×·⋅∗÷≤≥⩽⩾≠])""",
    re.VERBOSE,
)
_SPELLINGS = {
    "**": "^",
    "==": "=",
    "−": "-",
    "–": "-",
    "×": "*",
    "·": "*",
    "⋅": "*",
    "∗": "*",
    "÷": "/",
    "≤": "<=",
    "⩽": "<=",
    "≥": ">=",
    "⩾": ">=",
    "≠": "!=",
    "∞": "oo",
    "√": "sqrt",
    "∥": "‖",
    "∣": "|",
    "⊤": "T",
    "⇒": "=>",
}
_ADVICE = dict.fromkeys("\\$", "; for LaTeX, use --latex")
_ESCAPES = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))


def _greek_name(letter: re.Match[str]) -> str:
    *_, case, _, name = (
        unicodedata.name(unicodedata.normalize("NFKC", letter[0])).replace("FINAL ", "").split()
    )
    name = name.lower().replace("lamda", "lambda")
    return name.capitalize() if case == "CAPITAL" else name


def plain_name(name: str) -> str:
    """One spelling for each symbol: `δ₁` is `delta_1`."""
    name = re.sub("[₀-₉]+", lambda digits: "_" + digits[0].translate(_SUBSCRIPTS), name)
    return re.sub(f"[{_GREEK}]", _greek_name, name).replace("′", "'")


def require_visible(text: str) -> None:
    """Refuse a control character: in JSON and in Python, `\\tan` is a tab and then `an`."""
    if UNDECODED in text:
        raise ParseError(UNDECODED_ADVICE, text, text.index(UNDECODED))
    if found := re.search(r"([\x00-\x1f\x7f-\x9f])([A-Za-z]{0,20})", text.rstrip(" \t\r\n")):
        reason = f"there is a control character (U+{ord(found[1]):04X}) here"
        if found[1] in _ESCAPES:
            meant = _ESCAPES[found[1]] + found[2]
            reason += f", which the lone backslash of \\{meant} makes: in JSON or Python, write \\\\{meant}"
        else:
            reason += ", perhaps made by a lone backslash: in JSON or Python, write \\\\"
        raise ParseError(reason, text, found.start())


def tokenize(text: str) -> Iterator[Token]:
    """The tokens of a text, and then one that marks its end."""
    if len(text) > MAX_LENGTH:
        raise ParseError(f"the text is longer than the limit of {MAX_LENGTH} characters", text, MAX_LENGTH)
    require_visible(text)
    position = 0
    while position < len(text):
        found = _TOKEN.match(text, position)
        if found is None:
            character = text[position]
            raise ParseError(
                f"unexpected character {character!r}{_ADVICE.get(character, '')}", text, position
            )
        kind, written, span = str(found.lastgroup), found[0], found.span()
        if kind == "raised":
            yield Token("symbol", "^", *span)
            yield Token("name" if written == "ᵀ" else "number", written.translate(_SUPERSCRIPTS), *span)
        elif kind != "space":
            yield Token(kind, _SPELLINGS.get(written) or plain_name(written).replace("−", "-"), *span)
        position = found.end()
    yield Token("end", "", position, position)
