"""Sorts, terms and claims as JSON: flat tables in which a row refers to earlier rows by their place.

Shared parts are stored once, nothing recurses on the depth of a term, and no row can refer to itself.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

from proofbook.language import sorts as s
from proofbook.language.meaning import Claim
from proofbook.language.signature import WITH_DATA
from proofbook.language.sorts import Sort, SortError
from proofbook.language.terms import Term

T = TypeVar("T")

# With sharing, a few rows can stand for a tree that nothing could ever walk.
MAX_TREE_SIZE = 10**8
MAX_SORT_SIZE = 200
_INTEGER = "0|[1-9][0-9]{0,3999}|0x[0-9a-f]{1,1000000}"
_FRACTION = re.compile(f"(-?(?:{_INTEGER}))(?:/({_INTEGER}))?")


class DamagedData(ValueError):
    """Stored data does not have the form that proofbook writes."""


def expect(value: Any, kind: type[T], what: str) -> T:
    """`value`, which must be of exactly this type."""
    if type(value) is not kind:
        raise DamagedData(f"{what} should be {kind.__name__}, not {type(value).__name__}")
    return value


def fields(value: Any, count: int, what: str) -> list[Any]:
    """A list of exactly `count` parts."""
    parts = expect(value, list, what)
    if len(parts) != count:
        raise DamagedData(f"{what} should have {count} parts")
    return parts


def row_of(table: Sequence[T], place: Any, what: str) -> T:
    """The row at a stored place."""
    if type(place) is not int or not 0 <= place < len(table):
        raise DamagedData(f"a reference to a {what} leads nowhere")
    return table[place]


class NodeTable:
    """The distinct nodes of some trees, children first."""

    def __init__(
        self, children: Callable[[Any], Sequence[Any]], row: Callable[[Any, list[int]], Any]
    ) -> None:
        self.rows: list[Any] = []
        self._children, self._row = children, row
        self._by_content: dict[str, int] = {}
        # By identity, since equal terms may name their bound variables differently. Keeping the node
        # stops its id from being reused.
        self._by_identity: dict[int, tuple[int, Any]] = {}

    def add(self, root: Any) -> int:
        """The place of a tree, whose new nodes become rows."""
        known, pending = self._by_identity, [root]
        while pending:
            node = pending.pop()
            if id(node) in known:
                continue
            children = self._children(node)
            places = [entry[0] for child in children if (entry := known.get(id(child)))]
            if len(places) < len(children):
                pending += [node, *reversed(children)]
                continue
            row = self._row(node, places)
            place = self._by_content.setdefault(repr(row), len(self.rows))
            if place == len(self.rows):
                self.rows.append(row)
            known[id(node)] = place, node
        return known[id(root)][0]


def _integer_text(value: int) -> str:
    # Python refuses to convert a very long integer to or from decimal.
    return str(value) if value.bit_length() < 13_000 else hex(value)


@lru_cache(maxsize=1024)
def _number(text: str) -> Fraction:
    written = _FRACTION.fullmatch(text)
    if written is None or not int(written[2] or "1", 0):
        raise DamagedData("a number should be an integer or a fraction")
    return Fraction(int(written[1], 0), int(written[2] or "1", 0))


class TermWriter:
    """Collects sorts and terms into tables."""

    def __init__(self) -> None:
        self._sorts = NodeTable(lambda sort: sort.args, lambda sort, args: [sort.kind, args, sort.name])
        self._terms = NodeTable(lambda term: term.args, lambda t, args: [t.op, args, self._data(t), t.hint])

    def sort(self, sort: Sort) -> int:
        """The place of a sort."""
        return self._sorts.add(sort)

    def term(self, term: Term) -> int:
        """The place of a term."""
        return self._terms.add(term)

    def claim(self, claim: Claim) -> list[int]:
        """The statement, then the givens."""
        return [self.term(part) for part in (claim.statement, *claim.givens)]

    def tables(self) -> dict[str, Any]:
        """All the rows so far, as JSON."""
        return {"sorts": self._sorts.rows, "terms": self._terms.rows}

    def _data(self, term: Term) -> Any:
        if term.op == "num":
            top, bottom = map(_integer_text, term.data.as_integer_ratio())
            return top if bottom == "1" else f"{top}/{bottom}"
        if term.op in ("var", "bound"):
            return [term.data[0], self.sort(term.data[1])]
        return self.sort(term.data) if isinstance(term.data, Sort) else term.data


class TermReader:
    """Reads what `TermWriter.tables` gave. Anything else raises `DamagedData`."""

    def __init__(self, tables: Any) -> None:
        self._sorts: list[Sort] = []
        self._sort_sizes: list[int] = []
        self._terms: list[Term] = []
        for row in expect(expect(tables, dict, "the tables").get("sorts"), list, "the table of sorts"):
            self._read_sort(*fields(row, 3, "a sort"))
        for row in expect(tables.get("terms"), list, "the table of terms"):
            self._read_term(*fields(row, 4, "a term"))

    def sort(self, place: Any) -> Sort:
        """The sort at a place."""
        return row_of(self._sorts, place, "sort")

    def term(self, place: Any) -> Term:
        """The term at a place."""
        return row_of(self._terms, place, "term")

    def claim(self, places: Any) -> Claim:
        """The claim whose statement and givens are at these places."""
        parts = [self.term(place) for place in expect(places, list, "a claim")]
        if not parts or any(part.sort != s.BOOL or part.loose for part in parts):
            raise DamagedData("a claim should be made of closed statements")
        return Claim(parts[0], tuple(parts[1:]))

    def _read_sort(self, kind: Any, args: Any, name: Any) -> None:
        parts = tuple(map(self.sort, expect(args, list, "a sort's parts")))
        size = 1 + sum(self._sort_sizes[place] for place in args)
        sort = Sort(expect(kind, str, "a sort's kind"), parts, expect(name, str, "a sort's name"))
        if size > MAX_SORT_SIZE or (kind == "size" and len(name) > 9):
            raise DamagedData("a sort is too large")
        if not (sort in (s.BOOL, s.INFINITE) or s.is_variable_sort(sort) or s.is_valid_dimension(sort)):
            raise DamagedData(f"there is no such sort as {kind[:40]!r} with these parts")
        self._sorts.append(sort)
        self._sort_sizes.append(size)

    def _read_term(self, op: Any, args: Any, data: Any, hint: Any) -> None:
        if not (type(op) is type(hint) is str and type(args) is list):
            raise DamagedData("a term should have an operator, a list of arguments and a hint")
        if data is not None and op not in WITH_DATA:
            raise DamagedData(f"{op[:40]!r} carries no data")
        parts = tuple([row_of(self._terms, place, "term") for place in args])
        try:
            term = Term(op, parts, self._data(op, data) if op in WITH_DATA else data, hint)
        except SortError as error:
            raise DamagedData(f"a term is not well sorted: {error}") from None
        if term.size > MAX_TREE_SIZE:
            raise DamagedData("a term is too large")
        self._terms.append(term)

    def _data(self, op: str, data: Any) -> Any:
        if op == "num":
            return _number(expect(data, str, "a number"))
        if op in ("var", "bound"):
            label, sort = fields(data, 2, "a variable")
            if op == "bound" and expect(label, int, "a bound variable's index") < 0:
                raise DamagedData("a bound variable's index is negative")
            return expect(label, str, "a variable's name") if op == "var" else label, self.sort(sort)
        if op in ("lam", "dim", "zero", "identity"):
            return self.sort(data)
        return expect(data, str, "an abbreviation's template")
