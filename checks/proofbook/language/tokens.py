"""Splits a claim's text into tokens, and reads Unicode maths as its plain spelling."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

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
    kind: str  # number, name, symbol or end
    text: str
    start: int
    end: int


_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_GREEK = "α-ωΑ-ΡΣ-Ωϵϑϕϱµ"
_TOKEN = re.compile(
    rf"""(?P<space>[\s\ufeff]+)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<name>(?:[A-Za-z][A-Za-z0-9]*|[{_GREEK}][0-9]*)(?:_[A-Za-z0-9{_GREEK}]+|[₀-₉]+)*['′]*|[∞√])
    |(?P<raised>⁻?[⁰¹²³⁴-⁹]+)
    |(?P<symbol>\*\*|==|!=|<=|>=|[-+*/^()<>=,!|−–×·⋅∗÷≤≥⩽⩾≠])""",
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
}
_ADVICE = {
    **dict.fromkeys("\\$", "; for LaTeX, use --latex"),
    **dict.fromkeys("[]{}", "; use round brackets"),
}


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


def tokenize(text: str) -> Iterator[Token]:
    if len(text) > MAX_LENGTH:
        raise ParseError(f"the text is longer than the limit of {MAX_LENGTH} characters", text, MAX_LENGTH)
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
            yield Token("number", written.translate(_SUPERSCRIPTS), *span)
        elif kind != "space":
            yield Token(kind, _SPELLINGS.get(written) or plain_name(written).replace("−", "-"), *span)
        position = found.end()
    yield Token("end", "", position, position)
