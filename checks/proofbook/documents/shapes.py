"""Infers which symbols are vectors and matrices from how they are written: bold, transposed, in a trace."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from proofbook.documents.declarations import Declarations
from proofbook.documents.nodes import (
    AVERAGES,
    BINDERS,
    CONSTANTS,
    Node,
    is_bold,
    is_capital,
    parts,
    symbol,
    walk,
)

_T = symbol("T")
_OF_ARRAYS = ("transpose", "trace", "det", "norm")
_ARRAY_KINDS = ("vector", "matrix", "positive definite")


@dataclass(frozen=True)
class Evidence:
    """What a section shows about its letters."""

    arrays: frozenset[str] = frozenset()
    t_is_number: bool = False


def stem(tree: Node) -> str:
    """Symbols with one stem have one kind, but a vector's entry x_i is told from x by its script."""
    head = tree.args[0] if tree.op == "call" else tree
    return head.text + "_" * bool(head.args) + "()" * (tree.op == "call")


def evidence_in(sides: Sequence[Node]) -> Evidence:
    operands = [arg for part in walk(*sides) for arg in (part.args[:1] if part.op == "pow" else parts(part))]
    t_is_number = _T in (*sides, *operands)
    read = [with_transposes(side, t_is_number, Declarations()) for side in sides]
    return Evidence(frozenset(Arrays(read, Declarations()).stems), t_is_number)


def with_transposes(tree: Node, t_is_number: bool, declared: Declarations) -> Node:
    """A raised T is a transpose, unless T is a number elsewhere and the base is not plainly an array."""
    tree = tree._replace(args=tuple(with_transposes(arg, t_is_number, declared) for arg in tree.args))
    if tree.op != "pow" or tree.args[1] != _T:
        return tree
    base = tree.args[0]
    plain = any(is_bold(part) or is_declared_array(part, declared) for part in walk(base))
    has_number = base in CONSTANTS or any(t.op == "num" for t in (base, *base.args[: 9 * (base.op == "add")]))
    is_power = t_is_number or has_number or declared.mentions(_T)
    return Node("transpose", (base,)) if plain or not is_power else tree


def is_declared_array(tree: Node, declared: Declarations) -> bool:
    return any(declared.says(kind, tree) for kind in _ARRAY_KINDS)


class Arrays:
    """`stems` are taken as arrays. Those that are `certain` may not turn out to be numbers."""

    def __init__(self, sides: Sequence[Node], declared: Declarations, hinted: Iterable[str] = ()) -> None:
        self.declared = declared
        everything = list(walk(*sides))
        names = [part for part in everything if part.op in ("sym", "call")]
        self.certain = {stem(x) for x in names if is_bold(x) or is_declared_array(x, declared)}
        self.certain |= {stem(p.args[0]) for p in everything if p.op == "transpose" and p.args[0].op == "sym"}
        self.certain -= {"zerobm"}
        self.stems = (
            self.certain | {"zerobm"} | ({stem(x) for x in names if not declared.mentions(x)} & {*hinted})
        )
        self.stems |= {stem(x) for x in names if x.op == "call" and is_bold(x.args[0])}
        size = -1
        while size != len(self.stems):
            size = len(self.stems)
            for part in everything:
                self._learn(part)
            self._agree(sides if len(sides) == 2 else ())

    def _learn(self, tree: Node) -> None:
        if tree.op in _OF_ARRAYS:
            self._require(tree.args[0])
        elif tree.op == "add":
            self._agree(tree.args)
        elif tree.op == "mul" and any(map(self.is_array, tree.args)):
            for factor in tree.args:
                if self._could_be_matrix(factor):
                    self._require(factor)
            arrays = [index for index, factor in enumerate(tree.args) if self.is_array(factor)]
            last = tree.args[-1]
            follows = arrays and arrays[-1] == len(tree.args) - 2 and not self._is_column(tree.args[-2])
            if follows and last.op in ("sym", "add", "expect") and self.is_array(tree):
                self._require(last)

    def _agree(self, terms: Sequence[Node]) -> None:
        if any(map(self.is_array, terms)):
            for term in terms:
                self._require(term)

    def _could_be_matrix(self, tree: Node) -> bool:
        if tree.op == "pow":
            return tree.args[1].op == "neg" and self._could_be_matrix(tree.args[0])
        if tree.op in ("add", "mul", "neg"):
            return (all if tree.op == "add" else any)(map(self._could_be_matrix, tree.args))
        return is_capital(tree) and "@" not in tree.text and tree.text != "N"

    def _require(self, tree: Node) -> None:
        if tree.op in ("sym", "call"):
            if not self.declared.says("integer", tree):
                self.stems.add(stem(tree))
        elif tree.op in ("add", "neg"):
            for term in tree.args:
                self._require(term)
        elif tree.op in ("div", "pow"):
            self._require(tree.args[0])
        elif tree.op in ("expect", *BINDERS):
            self._require(tree.args[1])
        elif tree.op == "mul" and not any(map(self.is_array, tree.args)):
            capitals = [factor for factor in tree.args if self._could_be_matrix(factor)]
            self._require((capitals or tree.args)[-1])

    def _is_column(self, tree: Node) -> bool:
        if tree.op in ("sym", "call"):
            return stem(tree)[0].islower() and not self.declared.says("matrix", tree)
        if tree.op in ("add", "neg"):
            return any(map(self._is_column, tree.args))
        if tree.op == "mul":
            return any(map(self._is_column, [factor for factor in tree.args if self.is_array(factor)][-1:]))
        return tree.op in ("div", "expect", "sum") and self._is_column(tree.args[tree.op != "div"])

    def is_array(self, tree: Node) -> bool:
        if tree.op in ("sym", "call"):
            return stem(tree) in self.stems
        if tree.op in ("add", "neg"):
            return any(map(self.is_array, tree.args))
        if tree.op in ("div", "pow"):
            return self.is_array(tree.args[0])
        if tree.op in (*AVERAGES, *BINDERS):
            return self.is_array(tree.args[1])
        if tree.op == "mul":
            arrays = [factor for factor in tree.args if self.is_array(factor)]
            starts_with_row = (
                bool(arrays) and arrays[0].op == "transpose" and self._is_column(arrays[0].args[0])
            )
            return bool(arrays) and not (starts_with_row and self._is_column(arrays[-1]))
        return tree.op in ("transpose", "matrix")
