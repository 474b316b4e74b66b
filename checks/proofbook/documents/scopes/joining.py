"""Joins a formula that is typed as several, so that no part of a side is checked for the whole."""

from __future__ import annotations

import re
from collections.abc import Iterable

from proofbook.documents.formulas.chains import LAYOUT
from proofbook.documents.formulas.cursor import has_sign
from proofbook.documents.formulas.tidy import tidy
from proofbook.documents.source.events import Closing, Event, Maths, Opening, Reference, Words
from proofbook.documents.source.tokens import SourceToken

_BLANK = re.compile(rf"[&{{}}~]|\\([\\,;:!> ]|q?quad|no(number|tag)|displaystyle)|{LAYOUT.pattern}")
_BINARY = ("+", r"\times", r"\cdot")
_OPEN_ENDS = (*_BINARY, "-", "=", r"\le", r"\leq", r"\ge", r"\geq")


def _edge(tokens: Iterable[SourceToken]) -> str:
    """The first thing that is printed. The + of x^+ and of +∞ is no operator."""
    printed = (token.text for token in tokens if not _BLANK.fullmatch(token.text))
    first, second = next(printed, ""), next(printed, "")
    return "" if second in ("^", "_", r"\infty") and first in ("+", "-") else first


def _goes_on(earlier: Maths, later: Maths) -> bool:
    end, start = _edge(reversed(earlier.tokens)), _edge(later.tokens)
    if end in _OPEN_ENDS or start in _BINARY:
        return end != "."
    is_signed = (has_sign(tidy(formula.tokens)) for formula in (earlier, later))
    return start == "-" and end not in (".", ",", ";") and not all(is_signed)


def _touch(earlier: Maths, later: Maths, between: list[Event]) -> bool:
    if earlier.displayed:
        return all(
            (isinstance(x, Words) and not x.text.strip()) or (isinstance(x, Reference) and x.is_set)
            for x in between
        )
    last, first = earlier.tokens[-1], later.tokens[0]
    return last.source is first.source and last.source.text[last.end : first.start].split() == ["$", "$"]


def joined(events: Iterable[Event]) -> list[Event]:
    """Where words part a display from a term that is added to it, its last side is left open."""
    found: list[Event] = []
    latest: dict[bool, tuple[int, Maths]] = {}  # the last display, and the last inline formula
    for event in events:
        if isinstance(event, Opening | Closing):
            latest.clear()
        elif isinstance(event, Maths) and event.tokens:
            place, earlier = latest.get(event.displayed, (0, None))
            if earlier and _goes_on(earlier, event):
                first = event.tokens[0]
                if _touch(earlier, event, found[place + 1 :]):
                    whole = earlier._replace(tokens=[*earlier.tokens, first.becomes(r"\\"), *event.tokens])
                    found[place], latest[event.displayed] = whole, (place, whole)
                    continue
                if event.displayed and _edge(event.tokens) in _BINARY:
                    found[place] = earlier._replace(tokens=[*earlier.tokens, earlier.tokens[-1].becomes("+")])
            latest[event.displayed] = len(found), event
        found.append(event)
    return found
