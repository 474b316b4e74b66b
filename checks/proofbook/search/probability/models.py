"""Builds the spaces on which a witness lives: finite tables of values, independent of one another.

A family gets a real infinite product, with a draw at every integer, so a given on all indices means there
what it says.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import NamedTuple

from proofbook.kernel.logic.instances import Sorts, Values
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.independence import independent_parts
from proofbook.language.meaning import unfold
from proofbook.language.randomness import together
from proofbook.language.terms import Term, lam, make, num, open_lam, var, variables

# Each row is a probability, and a value for each variable of a block.
Table = Sequence[tuple[Term, Sequence[Term]]]


@dataclass(frozen=True)
class JointDraw:
    """Random variables with a joint `table`. If they are families, each index has an independent draw:
    from its table in `special`, or else from `table`."""

    variables: tuple[Term, ...]
    table: Table
    special: Mapping[int, Table] = field(default_factory=dict)

    @property
    def is_family(self) -> bool:
        """Whether the variables take an index."""
        return self.variables[0].sort.args[0] == s.INT


class Independence(NamedTuple):
    """`kind` is "variables", "family" or "identical". `groups` are the random variables of each side."""

    kind: str
    groups: tuple[tuple[Term, ...], ...]


def independence_of(statement: Term) -> Independence | None:
    """What one conjunct of a hypothesis of independence, or of identical distribution, is about."""
    body = unfold(statement)
    is_family = body.op == "forall" and body.args[0].data == s.INT
    if is_family:
        _, body = open_lam(body.args[0])
    if parts := independent_parts(body):
        if is_family:
            return Independence("family", (_random_variables(parts[1]),))
        return Independence("variables", tuple(map(_random_variables, parts[1:])))
    if is_family and body.op == "eq" and all(side.op == "bind" for side in body.args):
        return Independence("identical", (_random_variables(body),))
    return None


def _random_variables(term: Term) -> tuple[Term, ...]:
    return tuple(x for x in variables(term) if s.is_function(x.sort) and _takes_the_outcome(x.sort))


def _takes_the_outcome(sort: s.Sort) -> bool:
    return s.is_function(sort) and (sort.args[0] == OUTCOME.sort or _takes_the_outcome(sort.args[1]))


def model(blocks: Sequence[JointDraw]) -> tuple[Values, Sorts]:
    """Values for `Pr` and for the variables, and a space of outcomes, that make the blocks independent."""
    names = [x for block in blocks for x in block.variables]
    is_endless = any(block.is_family for block in blocks)
    law = _infinite_product(blocks) if is_endless else _product([block.table for block in blocks])
    outcome, index = var("omega", law.sort.args[0]), var("i", s.INT)
    values = [(AMBIENT, law)]
    for number, block in enumerate(blocks):
        place = _place(index if block.is_family else b.ZERO, number, len(blocks))
        for x in block.variables:
            entry = _entry(outcome[place] if is_endless else outcome, names.index(x), len(names))
            function = lam(outcome, entry > 0 if _is_event(x.sort) else entry)
            values.append((x, lam(index, function) if block.is_family else function))
    return tuple(values), ((OUTCOME.sort, outcome.sort),)


def _is_event(sort: s.Sort) -> bool:
    """An event is drawn as its indicator."""
    return _is_event(sort.args[1]) if s.is_function(sort) else sort == s.BOOL


def _product(tables: Sequence[Table]) -> Term:
    """The law of the tuple of all the variables."""
    parts = []
    for rows in product(*tables):
        weights = [weight for weight, _ in rows]
        is_plain = all(weight.op == "num" for weight in weights)
        parts.append(num(prod(w.data for w in weights)) if is_plain else b.product_of(weights))
        parts.append(together(*[b.indicator(x) if x.sort == s.BOOL else x for _, row in rows for x in row]))
    return make("finite", *parts)


def _infinite_product(blocks: Sequence[JointDraw]) -> Term:
    """The blocks take turns at the places. What a draw says of the other blocks' variables is never read."""
    filler: list[Table] = [[(b.ONE, block.table[0][1])] for block in blocks]
    place = var("j", s.INT)
    law = _product(
        [block.table if block.is_family else row for block, row in zip(blocks, filler, strict=True)]
    )
    for number, block in enumerate(blocks):
        for index, table in (block.special if block.is_family else {0: block.table}).items():
            here = _product([*filler[:number], table, *filler[number + 1 :]])
            law = b.ite(b.Eq(place, _place(num(index), number, len(blocks))), here, law)
    return make("draws", lam(place, law))


def _place(index: Term, number: int, count: int) -> Term:
    if index.op == "num":
        return num(count * index.data + number)
    return index if count == 1 else count * index + number


def _entry(values: Term, position: int, count: int) -> Term:
    for _ in range(position):
        values = make("second", values)
    return values if position == count - 1 else make("first", values)
