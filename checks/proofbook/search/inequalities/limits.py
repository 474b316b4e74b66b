"""The limit of a function at an open end of an interval."""

from __future__ import annotations

from proofbook.language.terms import Term
from proofbook.search.inequalities.search import Search
from proofbook.search.tactics import Forward


def add_limit(search: Search, steps: Forward, limit: Term) -> Term | None:
    return None
