"""Puts all the means of a step on one space, where the text's words or subscripts say how."""

from __future__ import annotations

import re
from collections.abc import Sequence

from proofbook.documents.checking.variants.base import Variant, parts_of
from proofbook.documents.checking.variants.densities import total_like
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    NO_LAW,
    ONE,
    Node,
    Relation,
    bound_in,
    flattened,
    indices,
    is_capital,
    node,
    plain_name,
    replaced,
    symbol,
    symbols,
    walk,
)
from proofbook.documents.scopes.steps import StepProblem

_TIMES = tuple(map(symbol, "tkns"))
_MARKED = re.compile("hat|bar|tilde|check|dot|ring|star|'")


def _means(relations: Sequence[Relation]) -> list[Node]:
    return [part for relation in relations for part in walk(*relation.sides) if part.op in AVERAGES]


def _source(law: Node) -> str:
    return law.args[1].text.rpartition(r"\sim")[2].strip()


def as_sample(relations: Sequence[Relation]) -> Variant | None:
    """A family under the first relation's means is independent. If X is there too, X_1 stands for it."""
    step, means = relations[0], _means(relations)
    own = symbols(*[arg for mean in _means([step]) for arg in mean.args[1:]])
    members = [x for x in own if len(indices(x)) == 1 and indices(x)[0] in bound_in(*step.sides)]
    if len({x.text for x in members}) > 1:
        members = [x for x in members if is_capital(x)]
    laws = {mean.args[0] for mean in means} - {NO_LAW}
    if len({x.text for x in members}) != 1 or len(set(map(_source, laws))) > 1:
        return None
    family = members[0]
    sides = [side for relation in relations for side in relation.sides]
    outside = symbols(*[replaced(side, dict.fromkeys(means, ONE)) for side in sides])
    if any(x.text == family.text for x in outside):
        return None
    inside = symbols(*[arg for mean in means for arg in mean.args[1:]])
    bare, first = family._replace(args=()), replaced(family, {indices(family)[0]: ONE})
    changes = {**dict.fromkeys(laws, NO_LAW), bare: first}
    changed = [Relation(r.op, *[replaced(side, changes) for side in r.sides]) for r in relations]
    kind, words = "iid", "independent and identically distributed"
    if bare in inside:
        words = f"independent copies of {plain_name(bare)}"
    elif first not in inside:
        kind = words = "independent"
    return Variant(changed, (f"the {plain_name(family)} are {words}",), ((kind, family),), finite=False)


def _given_the_past(tree: Node, law: Node) -> Node:
    tree = tree._replace(args=tuple(_given_the_past(arg, law) for arg in tree.args))
    if tree.op != "expect" or tree.args[0] != law or len(tree.args) > 2:
        return tree
    return node("expect", NO_LAW, tree.args[1], Node("sym", (node("lower", *law.args[1].args),), "past@"))


def as_conditional(relations: Sequence[Relation]) -> Variant | None:
    """Beside a plain E, an E_t is the expectation given all that is known at time t."""
    laws = {mean.args[0] for mean in _means(relations)}
    law = next(iter(laws - {NO_LAW}), None)
    if len(laws) != 2 or NO_LAW not in laws or law is None or symbol(law.args[1].text) not in _TIMES:
        return None
    changed = [Relation(r.op, *[_given_the_past(side, law) for side in r.sides]) for r in relations]
    return Variant(changed, (f"E_{law.args[1].text} is the expectation given the past",), finite=False)


def as_one_law(relations: Sequence[Relation]) -> Variant | None:
    """An author may drop a subscript that only names the distribution, and draws no symbol."""
    means = _means(relations)
    law = next((mean.args[0] for mean in means if mean.args[0] != NO_LAW), None)
    if law is None or {mean.args[0] for mean in means} != {law, NO_LAW} or law.args[0].args:
        return None
    if _MARKED.match(law.args[1].text):
        return None  # A hat or a bar on E makes another mean.
    named = {x.text for x in law.args[1].args}
    if any(x.text in named for mean in means for x in symbols(*mean.args[1:]) if not x.args):
        return None
    changed = [Relation(r.op, *[replaced(side, {law: NO_LAW}) for side in r.sides]) for r in relations]
    note = f"the means with and without the subscript {plain_name(law.args[1])} are alike"
    return Variant(changed, (note,), finite=False)


def _against_a_density(mean: Node, calls: list[Node]) -> tuple[Node, Node] | None:
    """For the subscript q, q(z) or z ~ q: that z, and q(z) times the operand. A capital Z stands for z."""
    if mean.args[0] == NO_LAW or len(mean.args) != 2:
        return None
    (drawn, label), operand = mean.args[0].args, mean.args[1]
    named = {x.text for x in label.args} - {x.text for x in drawn.args}
    found = []
    for density in [x for x in calls if x.args[0].text in named and x.args[1].op == "sym"]:
        z = density.args[1]
        capital = z._replace(text=z.text[0].upper() + z.text[1:])
        own = [x for x in dict.fromkeys((z, capital)) if x in (drawn.args or walk(operand))]
        if len(own) == 1 and len(drawn.args) < 2:
            found.append((z, flattened(node("mul", density, replaced(operand, {own[0]: z})))))
    found = [pair for pair in found if not is_capital(pair[0])] or found
    return found[0] if len(found) == 1 else None


def as_integrals(relations: Sequence[Relation], _: StepProblem) -> Variant | None:
    """With each mean under a density as the integral, or the sum, against that density."""
    parts = parts_of(relations)
    calls = [part for part in parts if part.op == "call" and len(part.args) > 1]
    changes = {}
    for mean in [part for part in parts if part.op == "expect"]:
        if found := _against_a_density(mean, calls):
            changes[mean] = total_like(parts, *found)
    changed = [Relation(r.op, *[replaced(side, changes) for side in r.sides]) for r in relations]
    return Variant(changed, ("the subscript of a mean names its density",), finite=True) if changes else None
