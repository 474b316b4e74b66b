"""Keeps a user's control characters out of every output."""

from __future__ import annotations

import json
import re
from typing import Any

# Those that drive a terminal, reorder what follows them, or may not stand in XML.
_CONTROL = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_ESCAPED_CONTROL = re.compile(r"\\[ubfrt]")


def printable(text: str) -> str:
    """With a space for each control character but the line feed."""
    return _CONTROL.sub(" ", text)


def all_printable(data: Any) -> Any:
    """The same for each string of some JSON data."""
    if isinstance(data, str):
        return data if data.isprintable() else printable(data)
    if isinstance(data, dict):
        return {all_printable(key): all_printable(value) for key, value in data.items()}
    return list(map(all_printable, data)) if isinstance(data, list) else data


def has_control(data: Any) -> bool:
    """Whether `all_printable` may have work to do. This is much the quicker."""
    text = json.dumps(data, ensure_ascii=False).replace("\\\\", "")
    return bool(_ESCAPED_CONTROL.search(text) or _CONTROL.search("".join(set(text))))
