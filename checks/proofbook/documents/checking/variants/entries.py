"""Writes traces, quadratic forms and entries of products as sums, beside the entries of their matrices."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count

from proofbook.documents.checking.variants.base import Variant, parts_of, rewritten
from proofbook.documents.formulas.nodes import (
    ONE,
    Node,
    Relation,
    bound_in,
    head_of,
    indices,
    key_of,
    letter,
    node,
    symbol,
)
from proofbook.documents.scopes.steps import StepProblem
from proofbook.documents.scopes.traits import Trait
from proofbook.documents.source.tokens import Unread

_NO_RANGE = re.compile(r"_\{[a-z, ]*\}(_\d)?")
_TWO = Node("num", (), "2")
Size = Node | None  # the last index along an axis, and None if there is no such axis


def _with_limits(total: Node) -> Node:
    """A sum that names no range counts as far as all others with its letter."""
    if total.op != "total" or total.text != "sum" or not _NO_RANGE.fullmatch(total.args[2].text):
        return total
    index, body, _ = total.args
    return node("sum", index, body, ONE, symbol(f"n{index.text}@"))


class _Indexing:
    """The arrays of which a step has entries, each with one of those and its sizes."""

    def __init__(self, parts: Sequence[Node]) -> None:
        sums = {(x.args[0], x.args[3]) for x in parts if x.op == "sum" and x.args[2] == ONE}
        sums = {(i, size) for i, size in sums if size.op in ("sym", "num") and size.text not in tuple("ijl")}
        sizes = {index: size for index, size in sums if sum(i == index for i, _ in sums) == 1}
        wholes = {letter(x): x for x in parts if x.op == "sym" and not x.args}
        self.shapes: dict[Node, tuple[Node, tuple[Node, ...]]] = {}
        for entry in parts:
            if entry.op == "sym" and [s.op for s in entry.args] == ["lower"] and letter(entry) in wholes:
                known = [sizes[i] for i in indices(entry) if i in sizes]
                shape = tuple(sizes.get(i, known[0]) for i in indices(entry)) if known else ()
                if len(shape) in (1, 2) and wholes[letter(entry)] not in sizes.values():
                    self.shapes.setdefault(wholes[letter(entry)], (entry, shape))
        self._fresh = (symbol(f"k{number}@") for number in count())

    def shape(self, tree: Node) -> tuple[Size, Size]:
        """Rows and columns. Raises `Unread` for anything but sums and products of the arrays."""
        if tree in self.shapes:
            rows, *columns = self.shapes[tree][1]
            return rows, columns[0] if columns else None
        if tree.op == "transpose":
            return self.shape(tree.args[0])[::-1]
        if tree.op not in ("add", "neg", "mul"):
            raise Unread("its entries are not known")
        shapes = list(map(self.shape, tree.args))
        return (shapes[0][0], shapes[-1][1]) if tree.op == "mul" else shapes[0]

    def entry(self, tree: Node, row: Size, column: Size) -> Node:
        """Raises `Unread`."""
        if tree in self.shapes:
            written, shape = self.shapes[tree]
            places = tuple(filter(None, (row, column)))
            if len(places) != len(shape) or row is None:
                raise Unread("its shapes do not fit")
            return written._replace(args=(node("lower", *places),))
        self.shape(tree)
        if tree.op == "transpose":
            return self.entry(tree.args[0], column, row)
        if tree.op != "mul":
            return tree._replace(args=tuple(self.entry(term, row, column) for term in tree.args))
        first, rest = tree.args[0], tree._replace(args=tree.args[1:]) if tree.args[2:] else tree.args[1]
        if (size := self.shape(first)[1]) is None:
            return node("mul", self.entry(first, row, None), self.entry(rest, None, column))
        k = next(self._fresh)
        return node("sum", k, node("mul", self.entry(first, row, k), self.entry(rest, k, column)), ONE, size)

    def trace(self, tree: Node) -> Node:
        """Or the number that a row times a column is. Raises `Unread`."""
        rows, columns = self.shape(tree)
        if rows is None or columns is None:
            return self.entry(tree, None, None)
        k = next(self._fresh)
        return node("sum", k, self.entry(tree, k, k), ONE, rows)

    def number(self, tree: Node) -> Node:
        """As a sum over entries, if it is a number that is made of the arrays."""
        try:
            if tree.op == "trace" or (tree.op == "mul" and self.shape(tree) == (None, None)):
                return self.trace(tree.args[0] if tree.op == "trace" else tree)
            if tree.op == "inner":
                return self.trace(node("mul", node("transpose", tree.args[0]), tree.args[1]))
            if tree.op == "pow" and tree.args[1] == _TWO and (norm := tree.args[0]).op == "norm":
                is_euclidean = norm.text == "F" or self.shape(norm.args[0])[1] is None
                return (
                    self.number(node("inner", *norm.args * 2)) if is_euclidean and not norm.args[1:] else tree
                )
            if head_of(tree).text == "entry@@" and tree.args[2].text.replace(",", "").isalpha():
                row, *column = map(symbol, tree.args[2].text.replace(",", ""))
                return (
                    self.entry(tree.args[1], row, column[0] if column else None) if not column[1:] else tree
                )
        except Unread:
            pass
        return tree


def as_entries(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """For a step that has a matrix A beside its A_ij."""
    note = "the letters with subscripts are the entries of the arrays, and the sums are over all of them"
    if not any(x.op == "sym" and len(indices(x)) == 2 for x in parts_of(relations[:1])):
        return None
    ranged = rewritten(relations, _with_limits, note)
    relations = ranged.relations if ranged else relations
    entries = _Indexing(parts_of(relations[:1]))
    for whole, (entry, shape) in entries.shapes.items():
        said = dict(problem.wording.sizes).get(key_of(whole), "").split(r"\cdot")
        summed = zip(indices(entry), shape, said, strict=False)
        bound = bound_in(*relations[0].sides)
        if any(i in bound and own and "@" not in size.text and own != size.text for i, size, own in summed):
            return None
    has_a_matrix = any(len(shape) == 2 for _, shape in entries.shapes.values())
    return rewritten(relations, entries.number, note) if has_a_matrix else None


def as_symmetric(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """Any symmetric table is the mean of some table and its transpose."""
    keys = problem.wording.having(Trait.SYMMETRIC)

    def averaged(tree: Node) -> Node:
        if tree.op != "sym" or key_of(tree) not in keys or [len(s.args) for s in tree.args] != [2]:
            return tree
        turned = tree._replace(args=(tree.args[0]._replace(args=tuple(indices(tree)[::-1])),))
        return node("div", node("add", tree, turned), _TWO)

    is_of_numbers = not any(x.op in ("transpose", "trace", "det", "norm") for x in parts_of(relations))
    note = "the letters with two subscripts are the entries of the symmetric matrix"
    return rewritten(relations, averaged, note) if is_of_numbers else None
