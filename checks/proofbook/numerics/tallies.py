"""Exact means over large samples from a finite law.

If a function sees its sample only through sums over all the draws, their order does not matter. Its mean
then runs over the tallies, of which two outcomes in 100 draws have 101, and not over 2^100 sequences.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from proofbook.language.memory import remembered
from proofbook.language.terms import Term
from proofbook.numerics.machine import Value


class OrderMatters(Exception):
    """A function asks a tally for the draw in some place."""


class Kind(int):
    """In place of an index, it stands for any draw that gave one outcome."""


@dataclass(frozen=True)
class Tally:
    """A sample, known only by how often each outcome was drawn."""

    outcomes: tuple[Value, ...]
    counts: tuple[int, ...]

    def __call__(self, index: int) -> Value:
        if type(index) is not Kind:
            raise OrderMatters
        return self.outcomes[index]

    @property
    def orderings(self) -> int:
        return math.factorial(sum(self.counts)) // math.prod(map(math.factorial, self.counts))


def partitions(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    """Each way to write a number as a sum of so many counts."""
    if parts == 1:
        yield (total,)
        return
    for first in range(total + 1):
        yield from ((first, *rest) for rest in partitions(total - first, parts - 1))


@remembered(1024)
def indexed_sequence(summand: Term) -> int | None:
    """If a `lam` uses its variable only to index one bound sequence, that sequence's de Bruijn index."""
    found: set[int | None] = set()

    def visit(term: Term, depth: int) -> None:
        if all(index != depth for index, _ in term.loose):
            return
        if term.op == "at" and all(arg.op == "bound" for arg in term.args) and term.args[0].data[0] > depth:
            found.add(term.args[0].data[0] - depth - 1)
        elif term.op == "bound":
            found.add(None)
        else:
            for arg in term.args:
                visit(arg, depth + (term.op == "lam"))

    visit(summand.args[0], 0)
    return found.pop() if len(found) == 1 else None
