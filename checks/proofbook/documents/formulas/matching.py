"""Matches a general statement against a formula, and puts values in for its parameters."""

from __future__ import annotations

from collections.abc import Sequence

from proofbook.documents.formulas.events import law_named
from proofbook.documents.formulas.nodes import (
    BINDERS,
    NO_LAW,
    SLOPES,
    Node,
    Relation,
    binds,
    bound_in,
    entries_of,
    flattened,
    mentions,
    replaced,
    walk,
)

Values = dict[Node, Node]


def matches(pattern: Node, tree: Node, parameters: Sequence[Node], values: Values) -> bool:
    """Whether the tree is the pattern at some values of the parameters, which are added to `values`."""
    if pattern in parameters:
        return values.setdefault(pattern, tree) == tree and tree.op not in ("lower", "upper", "label")
    if pattern.op == tree.op == "mul" and pattern.args[0] in parameters:
        # The t of tX takes in all the factors before the X.
        extra = len(tree.args) - len(pattern.args)
        if extra > 0 and set(pattern.args[1:]).isdisjoint(parameters):
            tree = tree._replace(args=(tree._replace(args=tree.args[: extra + 1]), *tree.args[extra + 1 :]))
    if (pattern.op, pattern.text, len(pattern.args)) != (tree.op, tree.text, len(tree.args)):
        return False
    if binds(pattern) and pattern.args[0] != tree.args[0]:
        if mentions(pattern.args[1], tree.args[0]):
            return False
        pattern = pattern._replace(
            args=(tree.args[0], replaced(pattern.args[1], {pattern.args[0]: tree.args[0]}), *pattern.args[2:])
        )
    if pattern.op in BINDERS and pattern.args[0] in parameters:
        return pattern == tree
    if pattern.op in ("opaque", "label"):
        return pattern == tree and all(values.setdefault(x, x) == x for x in pattern.args if x in parameters)
    is_match = all(matches(p, t, parameters, values) for p, t in zip(pattern.args, tree.args, strict=True))
    return is_match and not (
        binds(pattern)
        and any(mentions(value, tree.args[0]) for x, value in values.items() if mentions(pattern, x))
    )


def instance(tree: Node, values: Values) -> Node | None:
    """None if a value would be captured, or would go into something that is not parsed."""
    entries = {y: x for x, value in values.items() if x != value for y in entries_of(x, tree)}
    if any(mentions(tree, x) or values[x].op != "sym" or values[x].args for x in entries.values()):
        return None
    renamed = {y: y._replace(text=values[x].text) for y, x in entries.items()}
    values = {x: value for x, value in values.items() if x != value and mentions(tree, x)}
    if not values and not renamed:
        return tree
    laws = {law_named(x): law_named(value) for x, value in values.items() if value.op == "sym"}
    parts = list(walk(replaced(tree, dict.fromkeys(laws, NO_LAW)), scripts=True))
    if any(part.op == "call" and values.get(part.args[0], part.args[0]).op != "sym" for part in parts):
        return None  # Only a name can take the place of a function.
    is_hidden = any(x in values for part in parts if part.op in ("opaque", "label") for x in part.args)
    variables = bound_in(tree) | {
        part.args[0] for part in walk(tree) if part.op in SLOPES and len(values) > 1
    }
    if is_hidden or any(mentions(value, x) for value in values.values() for x in variables):
        return None
    return flattened(replaced(tree, values | laws | renamed))


def instance_of(relation: Relation, values: Values) -> Relation | None:
    """`instance` on both sides."""
    left, right = (instance(side, values) for side in relation.sides)
    return Relation(relation.op, left, right) if left and right else None
