"""Joins a formula that is typed as several, so that no part of a side is checked for the whole."""

from __future__ import annotations

from collections.abc import Iterable

from proofbook.documents.formulas.chains import LAYOUT
from proofbook.documents.formulas.cursor import has_sign
from proofbook.documents.formulas.tidy import LABEL, WIDE_SPACE, tidy
from proofbook.documents.source.events import Closing, Event, Maths, Opening, Reference, Words
from proofbook.documents.source.tokens import SourceToken

_BLANK = ("&", "{", "}", r"\\", WIDE_SPACE, LABEL)
_BINARY = ("+", r"\cdot")
_OPEN_ENDS = (*_BINARY, "-", "=", r"\le", r"\ge")


def _printed(formula: Maths) -> list[SourceToken]:
    return [t for t in tidy(formula.tokens) if t.text not in _BLANK and not LAYOUT.fullmatch(t.text)]


def _edge(printed: Iterable[SourceToken]) -> str:
    """The first thing that is printed. The + of x^+ and of +∞ is no operator."""
    texts = (token.text for token in printed)
    first, second = next(texts, ""), next(texts, "")
    return "" if second in ("^", "_", r"\infty") and first in ("+", "-") else first


def _goes_on(earlier: Maths, later: Maths, end: str, start: str) -> bool:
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
    latest: dict[bool, tuple[int, Maths, str]] = {}  # the last display and inline formula, and how each ends
    for event in events:
        if isinstance(event, Opening | Closing):
            latest.clear()
        elif isinstance(event, Maths) and event.tokens:
            printed = _printed(event)
            start, end = _edge(printed), _edge(reversed(printed))
            place, earlier, earlier_end = latest.get(event.displayed, (0, None, ""))
            if earlier and _goes_on(earlier, event, earlier_end, start):
                first = event.tokens[0]
                if _touch(earlier, event, found[place + 1 :]):
                    whole = earlier._replace(tokens=[*earlier.tokens, first.becomes(r"\\"), *event.tokens])
                    found[place], latest[event.displayed] = whole, (place, whole, end)
                    continue
                if event.displayed and start in _BINARY:
                    found[place] = earlier._replace(tokens=[*earlier.tokens, earlier.tokens[-1].becomes("+")])
            latest[event.displayed] = len(found), event, end
        found.append(event)
    return found
