"""Reads claim files: JSON Lines, a claim a line. A bad line spoils only itself."""

from __future__ import annotations

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from proofbook.language.spelling import suggestion

MAX_LINE = 1_000_000
_KEYS = ("claim", "given", "integers", "id", "expect", "witness", "kind", "source")


@dataclass(frozen=True)
class Entry:
    """A claim as it was typed, or the `error` that its line has."""

    id: str | int | float
    line: int
    claim: str = ""
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    error: str = ""


def read_entries(stream: io.BufferedReader) -> Iterator[Entry]:
    for number, line in _lines(stream):
        if len(line) > MAX_LINE:
            yield Entry(number, number, error=f"the line is longer than the limit of {MAX_LINE} characters")
        else:
            yield _entry(line, number)


def count_entries(stream: io.BufferedReader) -> int:
    return sum(1 for _ in _lines(stream))


def _lines(stream: io.BufferedReader) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, numbered. Of one that is too long, only the start is ever held."""
    encoding = json.detect_encoding(stream.peek(4)[:4])
    errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
    text = io.TextIOWrapper(stream, encoding, errors)
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            yield number, line
            while line and not line.endswith("\n"):
                line = text.readline(MAX_LINE)
        elif line := _repaired(line).strip("\ufeff\x1a").strip():
            yield number, line


def _repaired(line: str) -> str:
    """A line that is not UTF-8 is read as Windows-1252, which covers Latin-1."""
    with suppress(UnicodeError):
        line.encode()
        return line
    return line.encode(errors="surrogateescape").decode("cp1252", "replace")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in pairs:
        if key in row:
            raise ValueError(f"the key {key[:40]!r} appears twice")
        row[key] = value
    return row


def _entry(line: str, number: int) -> Entry:
    name: str | int | float = number
    try:
        row = _parse(line)
        name = _name(row.get("id"), number)
        for key in row:
            if key not in _KEYS:
                advice = suggestion(key, _KEYS) or f"; the keys are {', '.join(_KEYS)}"
                raise ValueError(f"unknown key {key[:40]!r}{advice}")
        if not isinstance(row.get("claim"), str):
            raise ValueError("the line needs a 'claim', as a string")
        return Entry(name, number, row["claim"], _strings(row, "given"), _strings(row, "integers"))
    except ValueError as error:
        return Entry(name, number, error=str(error))


def _parse(line: str) -> dict[str, Any]:
    if not line.startswith("{"):
        raise ValueError('each line should be one JSON object, such as {"claim": "x^2 >= 0"}')
    try:
        return dict(json.loads(line, object_pairs_hook=_object))
    except json.JSONDecodeError as error:
        raise ValueError(f"the line is not one JSON object: {error.msg} (column {error.colno})") from None
    except RecursionError:
        raise ValueError("the line's JSON is nested too deeply") from None


def _name(value: Any, number: int) -> str | int | float:
    if value is None:
        return number
    if isinstance(value, str) or (type(value) in (int, float) and abs(value) < 1e300):
        name: str | int | float = value
        return name
    raise ValueError("'id' should be a string or a number")


def _strings(row: dict[str, Any], key: str) -> tuple[str, ...]:
    value = row.get(key)
    values = [] if value in (None, "") else [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(part, str) for part in values):
        raise ValueError(f"'{key}' should be a list of strings")
    return tuple(values)
