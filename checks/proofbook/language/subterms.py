"""The walk over a term's parts. No verdict rests on it."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook.language.terms import Term


def subterms(*terms: Term, closed: bool = True) -> Iterator[Term]:
    """Each distinct subterm once, parents first. With `closed`, only those that no binder reaches into."""
    seen: set[Term] = set()
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        if term not in seen:
            seen.add(term)
            if not (closed and term.loose):
                yield term
            pending.extend(reversed(term.args))
