"""Abbreviations. A long one that many results share is spelt out once, at the head of its text."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from proofbook.results import Formula, Workbook

# An abbreviation is shared if this many results show it, and it has more symbols than this.
SHARED_BY, SHORT = 3, 24


class Shared(NamedTuple):
    anchor: str
    name: Formula
    definition: Formula


def is_short(definition: Formula) -> bool:
    symbols = re.sub(r"\\(math[a-z]+|boldsymbol|left|right|text)|[{}^_ ]", "", definition["latex"])
    return len(re.sub(r"\\[A-Za-z]+", "x", symbols)) <= SHORT


def _name(definition: Formula) -> Formula | None:
    """What stands before the defining sign."""
    latex = definition["latex"]
    for sign in re.finditer(r" \\iff " if r" \iff " in latex else " = ", latex):
        name = latex[: sign.start()]
        if sum(map(name.count, "([{")) == sum(map(name.count, ")]}")):
            return {"latex": name, "text": re.split(" = | <=> | iff ", definition["text"])[0]}
    return None


def sorted_out(
    definitions: list[Formula], shared: Mapping[str, Shared]
) -> tuple[list[Formula], list[Formula], list[Shared]]:
    """The short ones, the long ones, and those that need only a link."""
    own = [definition for definition in definitions if definition["latex"] not in shared]
    linked = [shared[definition["latex"]] for definition in definitions if definition["latex"] in shared]
    return list(filter(is_short, own)), [definition for definition in own if not is_short(definition)], linked


def shared_notation(book: Workbook, prefix: str) -> dict[str, Shared]:
    """By the LaTeX of the definition, in order of first use."""
    every = [definition for item in book["items"] for definition in item["definitions"]]
    uses = Counter(definition["latex"] for definition in every)
    return {
        latex: Shared(f"{prefix}.notation.{hashlib.sha256(latex.encode()).hexdigest()[:8]}", name, definition)
        for definition in every
        if uses[latex := definition["latex"]] >= SHARED_BY
        and not is_short(definition)
        and (name := _name(definition))
    }
