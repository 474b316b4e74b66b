"""Compares a part of a report with the one that its evidence gives, key by key."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

_NAMES = {
    "text": "formula",
    "latex": "formula's LaTeX",
    "given": "hypotheses",
    "steps": "step",
    "findings": "finding",
    "witness_latex": "witness's LaTeX",
}
_LONGEST_QUOTED = 120
_ABSENT = object()

# LaTeX is presentation, so another version may space it and size it otherwise. Nothing else may differ:
# braces, brackets and fonts all carry meaning.
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S", re.DOTALL)
_TYPOGRAPHY = re.compile(r"\\([,;:]|left|right|middle|[bB]igg?[lrm]?|(no)?limits|(display|text)style)")
_SYNONYMS = {
    r"\leq": r"\le",
    r"\geq": r"\ge",
    r"\neq": r"\ne",
    r"\tfrac": r"\frac",
    r"\dfrac": r"\frac",
    r"\lvert": "|",
    r"\rvert": "|",
    r"\lVert": r"\|",
    r"\rVert": r"\|",
}


def _content(latex: str) -> list[str]:
    return [
        _SYNONYMS.get(token, token) for token in _TOKEN.findall(latex) if not _TYPOGRAPHY.fullmatch(token)
    ]


def _quoted(value: Any) -> str:
    if value is _ABSENT:
        return "nothing"
    if isinstance(value, list):
        value = [part.get("text", part) if isinstance(part, dict) else part for part in value]
    text = str(value["text"] if isinstance(value, dict) and "text" in value else value)
    return text if len(text) <= _LONGEST_QUOTED else text[:_LONGEST_QUOTED] + "..."


def differences(shown: Any, expected: Any, path: str = "", key: str = "") -> Iterator[str]:
    """A sentence for each place where the two differ. A key that only one of them has is such a place."""
    if type(shown) is type(expected) and not isinstance(shown, dict | list):
        if shown == expected or (key.endswith("latex") and _content(shown) == _content(expected)):
            return
    elif shown is expected:
        return
    if isinstance(shown, dict) and isinstance(expected, dict):
        # The verdict first, since other keys change with it, and the text before its LaTeX.
        for name in sorted({**expected, **shown}, key=lambda name: (name != "verdict", name != "text")):
            place = f"{path}, {_NAMES.get(name, name)}" if path else _NAMES.get(name, name)
            yield from differences(shown.get(name, _ABSENT), expected.get(name, _ABSENT), place, name)
    elif isinstance(shown, list) and isinstance(expected, list) and len(shown) == len(expected):
        for number, pair in enumerate(zip(shown, expected, strict=True), 1):
            yield from differences(pair[0], pair[1], f"{path} {number}", key)
    else:
        yield f"{path}: the report has {_quoted(shown)}, but the kernel finds {_quoted(expected)}"
