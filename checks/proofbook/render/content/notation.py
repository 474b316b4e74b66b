"""Abbreviations. A long one that many results share is spelt out once, at the head of its text."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterable

from proofbook.render.model import Hyperlink, Math, Paragraph, Span, Spans, joined, math
from proofbook.results import Checked, Definition, ItemRecord, WorkbookRecord

# An abbreviation is shared if this many results show it, and it has more symbols than this.
SHARED_BY, SHORT = 3, 24


def shown_by(item: ItemRecord, *parts: Checked) -> list[Definition]:
    """The definitions of just the symbols that these formulas of an item show, each once."""
    places = dict.fromkeys(place for part in parts for place in part.get("defines", []))
    return [item["definitions"][place] for place in places]


def _is_short(definition: Definition) -> bool:
    symbols = re.sub(r"\\(math[a-z]+|boldsymbol|left|right|text)|[{}^_ ]", "", definition["latex"])
    return len(re.sub(r"\\[A-Za-z]+", "x", symbols)) <= SHORT


def _name(definition: Definition) -> Math | None:
    """What stands before the defining sign."""
    latex = definition["latex"]
    for sign in re.finditer(r" \\iff " if r" \iff " in latex else " = ", latex):
        name = latex[: sign.start()]
        if sum(map(name.count, "([{")) == sum(map(name.count, ")]}")):
            return Math(name, re.split(" = | <=> | iff ", definition["text"])[0])
    return None


def where(definitions: Iterable[Definition], notation: Notation | None = None) -> list[Spans]:
    """The lines under a formula. The short definitions share one, and `notation` is only pointed to."""
    every = list(definitions)
    shared = notation.shared if notation else {}
    own = [definition for definition in every if definition["latex"] not in shared]
    groups = [list(filter(_is_short, own)), *[[each] for each in own if not _is_short(each)]]
    lines: list[Spans] = []
    for formulas in filter(None, groups):
        lines.append(["and " if lines else "where ", *joined(map(math, formulas))])
    names: list[Span] = [name for each in every if each["latex"] in shared and (name := _name(each))]
    if notation and names:
        verb = "is" if len(names) == 1 else "are"
        lines.append(
            [*joined(names), f" {verb} as in ", Hyperlink("the text’s notation", notation.anchor), "."]
        )
    return lines


class Notation:
    """The definitions that a text states once. A symbol has at most one of them: its most usual."""

    def __init__(self, book: WorkbookRecord, prefix: str) -> None:
        self.anchor = f"{prefix}.notation"
        every = {each["latex"]: each for item in book["items"] for each in item["definitions"]}
        uses = Counter(each["latex"] for item in book["items"] for each in item["definitions"])
        usual: dict[str, str] = {}
        for latex, count in uses.most_common():
            if count >= SHARED_BY and not _is_short(every[latex]) and _name(every[latex]):
                usual.setdefault(every[latex].get("symbol", latex), latex)
        self.shared = {latex: each for latex, each in every.items() if latex in usual.values()}

    def paragraphs(self) -> list[Paragraph]:
        return [
            Paragraph(
                [math(each)], "formula", f"{self.anchor}.{hashlib.sha256(latex.encode()).hexdigest()[:8]}"
            )
            for latex, each in self.shared.items()
        ]
