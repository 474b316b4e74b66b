"""The terms that differ from a given one in one place."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from proofbook.language.sorts import SortError
from proofbook.language.terms import Term


def edits(term: Term, alternatives: Callable[[Term], Iterable[Term]]) -> Iterator[Term]:
    """`term` with one part, the rightmost first, replaced by each of its alternatives that fits there."""
    for place in reversed(range(len(term.args))):
        part = term.args[place]
        for new in (*alternatives(part), *edits(part, alternatives)):
            with suppress(SortError):
                yield term.with_args((*term.args[:place], new, *term.args[place + 1 :]))
