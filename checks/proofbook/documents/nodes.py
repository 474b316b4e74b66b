"""A formula as it was written, before its symbols are given sorts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple


class Node(NamedTuple):
    """The main operators, with `text` and `args`:

    num      digits
    sym      a name, and its scripts; a script is `lower` or `upper` with a part for each index
    call     an unknown function's separators, then its head (a `sym`) and arguments
    opaque   LaTeX that is not looked into, and the symbols in it
    named    an earlier equation's number, then what is written and what that equation says it is
    binders  the variable, the body, then limits; `total` is a sum or integral over an unspecified set
    """

    op: str
    args: tuple[Node, ...] = ()
    text: str = ""


BINDERS = ("sum", "product", "integral", "total", "limit", "derivative")
AVERAGES = ("expect", "variance", "covariance")
ZERO, ONE = Node("num", (), "0"), Node("num", (), "1")


def node(op: str, *args: Node) -> Node:
    return Node(op, args)


def symbol(name: str) -> Node:
    return Node("sym", (), name)


def parts(tree: Node) -> tuple[Node, ...]:
    """The arguments that make up the value: not a function's head, nor a name that was replaced."""
    return tree.args[1:] if tree.op in ("call", "named") else tree.args


def walk(*trees: Node, scripts: bool = False) -> Iterator[Node]:
    for tree in trees:
        yield tree
        if tree.op != "sym" or scripts:
            yield from walk(*parts(tree), scripts=scripts)
        if tree.op == "call" and scripts:
            yield from walk(*tree.args[0].args, scripts=True)


def mentions(tree: Node, variable: Node) -> bool:
    """Whether the variable occurs free, if only in a subscript."""
    if tree == variable:
        return True
    if tree.op in BINDERS and tree.op != "derivative" and tree.args[0] == variable:
        return any(mentions(limit, variable) for limit in tree.args[2:])
    return any(mentions(arg, variable) for arg in (tree.args[1:] if tree.op == "named" else tree.args))


def replaced(tree: Node, changes: Mapping[Node, Node]) -> Node:
    if tree in changes:
        return changes[tree]
    if tree.op in BINDERS and tree.args[0] in changes:
        inside = {old: new for old, new in changes.items() if old != tree.args[0]}
        limits = [replaced(limit, changes) for limit in tree.args[2:]]
        return tree._replace(args=(tree.args[0], replaced(tree.args[1], inside), *limits))
    return tree._replace(args=tuple(replaced(arg, changes) for arg in tree.args))


def is_capital(tree: Node) -> bool:
    return tree.op == "sym" and tree.text[0].isupper()


def is_bold(tree: Node) -> bool:
    return tree.op == "sym" and tree.text.rstrip("'").endswith("bm")
