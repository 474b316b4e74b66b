"""Reads claim files: JSON Lines, a claim a line. A bad line spoils only itself."""

from __future__ import annotations

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from proofbook.language.decoding import decode
from proofbook.language.spelling import suggestion

MAX_LINE = 1_000_000
_KEYS = ("claim", "given", "integers", "declare", "id", "expect", "witness", "kind", "source")


@dataclass(frozen=True)
class TypedClaim:
    """A claim as it was typed, or the `error` that its line has."""

    id: str | int | float
    line: int
    claim: str = ""
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    declare: tuple[str, ...] = ()
    error: str = ""


def read_entries(stream: io.BufferedReader) -> Iterator[TypedClaim]:
    """An entry for each line that is not blank, as soon as that line has been read."""
    for number, line in _lines(stream):
        if len(line) > MAX_LINE:
            yield TypedClaim(
                number, number, error=f"the line is longer than the limit of {MAX_LINE} characters"
            )
        else:
            yield _entry(line, number)


def count_entries(stream: io.BufferedReader) -> int:
    """How many entries `read_entries` would give."""
    return sum(1 for _ in _lines(stream))


def _lines(stream: io.BufferedReader) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, numbered. Of one that is too long, only the start is ever held."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number, line = 1, ""
    for piece in chain(decode(iter(stream.read1, b"")), ["\n\n"]):
        *ended, rest = newlines.decode(piece).split("\n")
        for end in ended:
            if text := (line + end).strip().strip("\ufeff\x1a").strip():
                yield number, text if len(line) <= MAX_LINE else line
            number, line = number + 1, ""
        line = (line + rest)[: MAX_LINE + 1]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in pairs:
        if key in row:
            raise ValueError(f"the key {key[:40]!r} appears twice")
        row[key] = value
    return row


def _entry(line: str, number: int) -> TypedClaim:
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
        given, integers, declare = (_strings(row, key) for key in ("given", "integers", "declare"))
        return TypedClaim(name, number, row["claim"], given, integers, declare)
    except ValueError as error:
        return TypedClaim(name, number, error=str(error))


def _parse(line: str) -> dict[str, Any]:
    if not line.startswith("{"):
        raise ValueError('each line should be one JSON object, such as {"claim": "x^2 >= 0"}')
    try:
        return dict(json.loads(line, object_pairs_hook=_object))
    except json.JSONDecodeError as error:
        advice = "; a lone backslash must be doubled" if "escape" in error.msg else ""
        reason = f"the line is not one JSON object: {error.msg} (column {error.colno}){advice}"
        raise ValueError(reason) from None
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
