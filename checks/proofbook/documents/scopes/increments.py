"""Reads Δt as one symbol, in a text whose Δ never stands without a letter after it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from proofbook.documents.formulas.symbols import is_letter
from proofbook.documents.formulas.tidy import SIGNS, tidy
from proofbook.documents.source.events import Event, Heading, Maths
from proofbook.documents.source.tokens import SourceToken

_MARKS = (r"\Delta", r"\delta")


def _alone(tokens: Sequence[SourceToken]) -> set[str]:
    texts = pairwise([*[token.text for token in tokens], ""])
    return {mark for mark, after in texts if mark in _MARKS and after != "_" and not is_letter(after)}


def _introduces_a_variation(formula: Maths) -> bool:
    """A δ before a letter is most often a factor, unless the two stand alone, as in "let δx > 0"."""
    texts = [*[token.text for token in tidy(formula.tokens[:4])], "=", "="]
    return not formula.displayed and texts[0] == _MARKS[1] and is_letter(texts[1]) and texts[2] in SIGNS


def _joined(tokens: Sequence[SourceToken], marks: set[str]) -> Iterator[SourceToken]:
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        if token.text in marks and after and is_letter(after.text):
            name = token.text[1:] + after.text.lstrip("\\")
            yield token.becomes(r"\mathrm")
            yield from (token.becomes(text)._replace(before="", end=after.end) for text in f"{{{name}}}")
        elif not (before and before.text in marks and is_letter(token.text)):
            yield token


def with_increments(events: Sequence[Event]) -> Iterator[Event]:
    """A mark that stands alone anywhere up to the end of a section is a factor there."""
    starts = [0, *[place for place, event in enumerate(events) if isinstance(event, Heading)], len(events)]
    factors = set[str]()
    for section in (events[start:end] for start, end in pairwise(starts)):
        marked = [x for x in section if isinstance(x, Maths) and any(t.text in _MARKS for t in x.tokens)]
        factors.update(*[_alone(formula.tokens) for formula in marked])
        marks = set(_MARKS[: 1 + any(map(_introduces_a_variation, marked))]) - factors
        changed = {id(x): x._replace(tokens=list(_joined(x.tokens, marks))) for x in marked}
        yield from (changed.get(id(event), event) for event in section)
