"""A formula as it was written, before its symbols are given sorts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple


class Node(NamedTuple):
    """The main operators, with `text` and `args`:

    num      digits
    sym      a name, and its scripts; a script is `lower` or `upper` with a part for each index
    call     an unknown function's separators, then its head (a `sym`) and arguments
    opaque   LaTeX that is not looked into, and the symbols in it
    binders  the variable, the body, then limits; `total` is a sum or integral over an unspecified set
    """

    op: str
    args: tuple[Node, ...] = ()
    text: str = ""


BINDERS = ("sum", "product", "integral", "total", "limit", "derivative")
AVERAGES = ("expect", "variance", "covariance")
ZERO, ONE = Node("num", (), "0"), Node("num", (), "1")
CONSTANTS = (Node("sym", (), "e"), Node("sym", (), "pi"))
ANY = Node("label", (), "")


def node(op: str, *args: Node) -> Node:
    return Node(op, args)


def symbol(name: str) -> Node:
    return Node("sym", (), name)


def parts(tree: Node) -> tuple[Node, ...]:
    """The arguments that make up the value: not a function's head."""
    return tree.args[1:] if tree.op == "call" else tree.args


def walk(*trees: Node, scripts: bool = False) -> Iterator[Node]:
    pending = list(reversed(trees))
    while pending:
        tree = pending.pop()
        yield tree
        if tree.op == "call":
            pending += tree.args[:0:-1] + tree.args[0].args * scripts
        elif tree.op != "sym" or scripts:
            pending += tree.args[::-1]


def mentions(tree: Node, variable: Node) -> bool:
    """Whether the variable occurs free, if only in a subscript."""
    if tree == variable:
        return True
    if tree.op in BINDERS and tree.op != "derivative" and tree.args[0] == variable:
        return any(mentions(limit, variable) for limit in tree.args[2:])
    return any(mentions(arg, variable) for arg in tree.args)


def replaced(tree: Node, changes: Mapping[Node, Node]) -> Node:
    if tree in changes:
        return changes[tree]
    if tree.op == "call":
        head = tree.args[0]
        scripts = tuple(replaced(script, changes) for script in head.args)
        return tree._replace(
            args=(head._replace(args=scripts), *[replaced(arg, changes) for arg in tree.args[1:]])
        )
    if tree.op in BINDERS and tree.args[0] in changes:
        inside = {old: new for old, new in changes.items() if old != tree.args[0]}
        limits = [replaced(limit, changes) for limit in tree.args[2:]]
        return tree._replace(args=(tree.args[0], replaced(tree.args[1], inside), *limits))
    return tree._replace(args=tuple(replaced(arg, changes) for arg in tree.args))


def is_capital(tree: Node) -> bool:
    return tree.op == "sym" and tree.text[0].isupper()


def is_bold(tree: Node) -> bool:
    return tree.op == "sym" and tree.text.rstrip("'").endswith("bm")


def is_name(tree: Node) -> bool:
    """Whether a side is the kind of thing that an equation defines or evaluates."""
    if tree.op in ("pow", "transpose", "abs", "log", "det", "trace"):
        return is_name(tree.args[0]) and all(not symbols(arg) or arg == symbol("T") for arg in tree.args[1:])
    if tree.op == "derivative":
        return (
            is_name(tree.args[1])
            and tree.args[1].op in ("sym", "call", "derivative")
            and tree.args[0] != tree.args[1]
        )
    if tree.op in AVERAGES:
        return all(map(is_name, tree.args[1:]))
    return tree.op == "call" or (tree.op == "sym" and tree not in CONSTANTS)


def bound_in(*trees: Node) -> set[Node]:
    return {part.args[0] for part in walk(*trees) if part.op in BINDERS and part.op != "derivative"}


def symbols(*trees: Node) -> list[Node]:
    """In order of appearance, without subscripts and the heads of functions."""
    return list(dict.fromkeys(part for part in walk(*trees) if part.op == "sym" and part not in CONSTANTS))


def flattened(tree: Node) -> Node:
    """Without the brackets of a product within a product."""
    args = tuple(map(flattened, tree.args))
    if tree.op == "mul":
        args = tuple(factor for arg in args for factor in (arg.args if arg.op == "mul" else [arg]))
    return Node(tree.op, args, "" if tree.op == "add" else tree.text)


def occurrences(tree: Node, bound: frozenset[Node] = frozenset()) -> Iterator[Node]:
    """The symbols and opaque terms that a value depends on. Under a sum over i, all x_i count as one."""
    if tree in bound or tree in CONSTANTS:
        return
    if tree.op in ("sym", "call", "opaque", "law"):
        yield replaced(tree, dict.fromkeys(bound, ANY)) if bound and tree.args else tree
    elif tree.op == "derivative" and is_name(tree):
        yield tree
    else:
        binds = tree.op in BINDERS and tree.op != "derivative"
        for place, arg in enumerate(tree.args):
            yield from occurrences(arg, bound | {tree.args[0]} if binds and place < 2 else bound)


@lru_cache(maxsize=4096)
def unknowns(tree: Node) -> frozenset[Node]:
    return frozenset(occurrences(tree))
