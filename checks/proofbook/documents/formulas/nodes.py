"""A formula as it was written, before its symbols are given sorts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple


class Node(NamedTuple):
    """The main operators, with `text` and `args`:

    num       digits
    sym       a name, and its scripts; a script is `lower` or `upper` with a part for each index
    call      an unknown function's separators, then its head (a `sym`) and arguments
    opaque    LaTeX that is not looked into, and the symbols in it
    binders   the variable, the body, then limits. A `total` runs over a set that is not spelled out, and its
              text says whether it is a sum, a product, an integral, a max or a min
    averages  the `law` (its subscript), the operand, and then what it is conditioned on
    rel       a relation of the term language, as in an event; `and`, `or` and `not` join events
    """

    op: str
    args: tuple[Node, ...] = ()
    text: str = ""


class Relation(NamedTuple):
    """`op` is a relation of the term language, or a kind such as `integer`, which is said of `left`."""

    op: str
    left: Node
    right: Node

    @property
    def sides(self) -> tuple[Node, Node]:
        """The left and the right."""
        return self.left, self.right


RANGED = ("sum", "product", "maximum", "minimum", "some", "every")
SLOPES = ("derivative", "slope")
BINDERS = (*RANGED, *SLOPES, "integral", "total", "limit", "sup", "inf", "operator")
AVERAGES = ("expect", "variance", "covariance", "probability")
ZERO, ONE = Node("num", (), "0"), Node("num", (), "1")
CONSTANTS = (Node("sym", (), "e"), Node("sym", (), "pi"))
INDEX_LETTERS, COUNTS = tuple("ijklt"), tuple("nNmMdKT")
ORDERS_OF_GROWTH = ("O@@", "o@@", "Otilde@@", "Op@@", "op@@", "Otildep@@")  # p is for "in probability"
ANY, NO_LAW = Node("label", (), ""), Node("law")


def node(op: str, *args: Node) -> Node:
    """A node with no text."""
    return Node(op, args)


def symbol(name: str) -> Node:
    """A symbol with no script."""
    return Node("sym", (), name)


def operation(name: str, *args: Node) -> Node:
    """An operation of which no law is known, such as a Kronecker product."""
    return Node("call", (symbol(f"{name}@@"), *args), " ".join("," * (len(args) - 1)))


def head_of(tree: Node) -> Node:
    """The symbol that a call applies, or else the tree itself."""
    return tree.args[0] if tree.op == "call" else tree


def indices(head: Node) -> list[Node]:
    """The parts of a symbol's scripts."""
    return [index for script in head.args for index in script.args]


def letter(tree: Node) -> str:
    """A symbol's name, whether or not it is bold."""
    return tree.text.removesuffix("bm") or tree.text


@lru_cache(maxsize=4096)
def plain_name(tree: Node) -> str:
    """As in sympy: `muhat`, `x_ip1`, `x__k`."""
    if tree.op == "sym":
        name = re.sub("[@-]", "", tree.text).rstrip("'")
        return name + "".join(map(plain_name, tree.args)) + "'" * tree.text.count("'")
    if tree.op in ("lower", "upper"):
        return ("_" if tree.op == "lower" else "__") + ("".join(map(plain_name, tree.args)) or "o")
    if tree.op in ("add", "neg"):
        parts = [plain_name(arg) for arg in tree.args]
        signed = [part if arg.op == "neg" else "p" + part for part, arg in zip(parts, tree.args, strict=True)]
        return "m" + parts[0] if tree.op == "neg" else parts[0] + "".join(signed[1:])
    inner = "" if tree.op in ("label", "opaque") else "".join(map(plain_name, tree.args))
    return re.sub(r"\\math[a-z]+|[^A-Za-z0-9]", "", tree.text + inner)


def parts(tree: Node) -> tuple[Node, ...]:
    """The arguments that make up the value: not a function's head."""
    return tree.args[1:] if tree.op == "call" else tree.args


def walk(*trees: Node, scripts: bool = False) -> Iterator[Node]:
    """Every part, parents first. The subscripts of symbols and of means are entered only on request."""
    pending = list(reversed(trees))
    while pending:
        tree = pending.pop()
        yield tree
        if tree.op == "call":
            pending += tree.args[:0:-1]
            if scripts:
                pending += tree.args[0].args
        elif scripts or tree.op not in ("sym", "law"):
            pending += tree.args[::-1]


def binds(tree: Node) -> bool:
    """Whether the tree's value does not depend on its first argument."""
    return tree.op in BINDERS and (tree.op not in SLOPES or len(tree.args) > 2)


def mentions(tree: Node, variable: Node) -> bool:
    """Whether the variable occurs free, if only in a subscript."""
    if tree == variable:
        return True
    if binds(tree) and tree.args[0] == variable:
        return any(mentions(limit, variable) for limit in tree.args[2:])
    return any(mentions(arg, variable) for arg in tree.args)


def replaced(tree: Node, changes: Mapping[Node, Node]) -> Node:
    """With free occurrences replaced. A derivative in a replaced variable is taken first, then evaluated."""
    if tree in changes:
        return changes[tree]
    if not tree.args:
        return tree
    if tree.op == "call":
        head = tree.args[0]
        if head in changes and changes[head].op == "sym":
            head = changes[head]
        else:
            head = head._replace(args=tuple(replaced(script, changes) for script in head.args))
        return tree._replace(args=(head, *[replaced(arg, changes) for arg in tree.args[1:]]))
    if tree.op in BINDERS and tree.args[0] in changes:
        inside = {old: new for old, new in changes.items() if old != tree.args[0]}
        limits = [replaced(limit, changes) for limit in (tree.args[2:] if binds(tree) else tree.args[:1])]
        return tree._replace(args=(tree.args[0], replaced(tree.args[1], inside), *limits))
    return tree._replace(args=tuple(replaced(arg, changes) for arg in tree.args))


def entries_of(x: Node, tree: Node) -> set[Node]:
    """The x_i under a binder over i that has no x itself. In k(x, x_i) they are other points."""
    bodies = [part.args[:2] for part in walk(tree) if binds(part) and not mentions(part.args[1], x)]
    kin = [(i, y) for i, body in bodies for y in symbols(body) if y.text == x.text and not x.args]
    return {y for i, y in kin if i in indices(y)}


def is_row_times_column(tree: Node) -> bool:
    """Whether it is an inner product that is written with a transpose."""
    return tree.op == "mul" and len(tree.args) == 2 and tree.args[0].op == "transpose"


def is_capital(tree: Node) -> bool:
    """Whether it is a symbol in upper case."""
    return tree.op == "sym" and tree.text[0].isupper()


def is_bold(tree: Node) -> bool:
    """Whether it is a bold symbol."""
    return tree.op == "sym" and tree.text.rstrip("'").endswith("bm")


def is_raised(head: Node) -> bool:
    """Whether a symbol has a superscript. On a function it may be a power, an inverse or a derivative."""
    return any(script.op == "upper" for script in head.args)


def is_name(tree: Node) -> bool:
    """Whether a side is the kind of thing that an equation defines or evaluates."""
    if tree.op in ("pow", "transpose", "abs", "log", "det", "trace", "gradient"):
        return is_name(tree.args[0]) and all(not symbols(arg) or arg == symbol("T") for arg in tree.args[1:])
    if tree.op in SLOPES:
        variable, operand = tree.args[:2]
        return operand.op in ("sym", "call", *SLOPES) and is_name(operand) and variable != operand
    if tree.op in AVERAGES:
        return tree.op == "probability" or all(map(is_name, tree.args[1:]))
    return tree.op == "call" or (tree.op == "sym" and tree not in CONSTANTS)


def bound_in(*trees: Node) -> set[Node]:
    """The variables of the sums, integrals and the like."""
    return {part.args[0] for part in walk(*trees) if binds(part)}


def symbols(*trees: Node) -> list[Node]:
    """In order of appearance, without subscripts and the heads of functions."""
    return list(dict.fromkeys(part for part in walk(*trees) if part.op == "sym" and part not in CONSTANTS))


def flattened(tree: Node) -> Node:
    """Without the brackets of a product within a product."""
    if not tree.args:
        return tree
    args = tuple(map(flattened, tree.args))
    if tree.op == "mul":
        args = tuple(factor for arg in args for factor in (arg.args if arg.op == "mul" else [arg]))
    return Node(tree.op, args, "" if tree.op == "add" else tree.text)


def occurrences(tree: Node, bound: frozenset[Node] = frozenset()) -> Iterator[Node]:
    """The symbols and opaque terms that a value depends on. Under a sum over i, all x_i count as one."""
    if tree in bound or tree in CONSTANTS or tree == NO_LAW:
        return
    if tree.op in ("sym", "call", "opaque", "law", "gradient"):
        yield replaced(tree, dict.fromkeys(bound, ANY)) if bound and tree.args else tree
    elif tree.op in SLOPES and is_name(tree):
        yield tree
    else:
        for place, arg in enumerate(tree.args):
            yield from occurrences(arg, bound | {tree.args[0]} if place < 2 and binds(tree) else bound)


@lru_cache(maxsize=1 << 14)
def unknowns(tree: Node) -> frozenset[Node]:
    """The distinct `occurrences`."""
    return frozenset(occurrences(tree))


def key_of(head: Node) -> str:
    """What the text's remarks on a symbol are filed under. All of x_1, x_i and x_{i+1} share `x_`."""
    return f"{head.text}_" if head.args else head.text


@lru_cache(maxsize=1 << 14)
def keys_in(tree: Node) -> frozenset[str]:
    """The keys of the free symbols and unknown functions. A subscript is part of its symbol."""
    if tree.op in ("sym", "law"):
        return frozenset() if tree.op == "law" or tree in CONSTANTS else frozenset([key_of(tree)])
    inside = [keys_in(arg) for arg in tree.args]
    if binds(tree):
        inside[:2] = [inside[1] - inside[0]]
    return frozenset(key for keys in inside for key in keys if "@@" not in key)


def halves_of(tree: Node) -> int:
    """1 for a square root that is written as a power, -1 for its inverse, and else 0."""
    two = Node("num", (), "2")
    exponents = {node("div", ONE, two): 1, node("neg", node("div", ONE, two)): -1}
    return exponents.get(tree.args[1], 0) if tree.op == "pow" else 0
