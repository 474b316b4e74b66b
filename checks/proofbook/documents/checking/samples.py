"""Reads a family under an expectation as a sample, where the text speaks of independence."""

from __future__ import annotations

from typing import NamedTuple

from proofbook.documents.formulas.names import plain_name
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    NO_LAW,
    ONE,
    Node,
    Relation,
    bound_in,
    indices,
    is_capital,
    replaced,
    symbols,
    walk,
)


class Draws(NamedTuple):
    """`relation` has all its means on one space, where `family` is of this `kind`. The `note` says so."""

    relation: Relation
    kind: str
    family: Node
    note: str


def _source(law: Node) -> str:
    return law.args[1].text.rpartition(r"\sim")[2].strip()


def as_sample(relation: Relation) -> Draws | None:
    """The X of E[f(X)] is then distributed as each X_i, so the first of those stands for it."""
    means = [part for part in walk(*relation.sides) if part.op in AVERAGES]
    inside, bound = symbols(*[arg for mean in means for arg in mean.args[1:]]), bound_in(*relation.sides)
    members = [x for x in inside if len(indices(x)) == 1 and indices(x)[0] in bound]
    if len({x.text for x in members}) > 1:
        members = [x for x in members if is_capital(x)]
    laws = {mean.args[0] for mean in means} - {NO_LAW}
    if len({x.text for x in members}) != 1 or len(set(map(_source, laws))) > 1:
        return None
    family, outside = members[0], set(symbols(*[_without(side, means) for side in relation.sides]))
    if any(x.text == family.text for x in outside):
        return None
    bare, first = family._replace(args=()), replaced(family, {indices(family)[0]: ONE})
    changes = {**dict.fromkeys(laws, NO_LAW), bare: first}
    sample = Relation(relation.op, *[replaced(side, changes) for side in relation.sides])
    name = plain_name(family)
    if bare in inside:
        return Draws(sample, "iid", family, f"the {name} are independent copies of {plain_name(bare)}")
    if first in inside:
        return Draws(sample, "iid", family, f"the {name} are independent and identically distributed")
    return Draws(sample, "independent", family, f"the {name} are independent")


def _without(side: Node, means: list[Node]) -> Node:
    return replaced(side, dict.fromkeys(means, ONE))
