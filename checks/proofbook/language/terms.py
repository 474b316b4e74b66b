"""The term tree: immutable, well sorted by construction, and never simplified behind the author's back.

Bound variables are de Bruijn indices, so substitution cannot capture, and terms that differ only in
the names of their bound variables are equal. `==` compares trees; `build.Eq` makes an equation.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from operator import attrgetter, is_
from typing import Any, TypeAlias
from zlib import crc32

from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.signature import sort_of
from proofbook.language.sorts import BOOL, Sort, SortError

_NOTHING: frozenset[Any] = frozenset()
_TOKENS = count()
# Recent terms, by their parts, so that a tree is seldom built twice. Equality does not rest on this.
_MADE: dict[tuple[Any, ...], Term] = {}
_MAX_MADE = 1 << 18
rank: Callable[[Term], int] = attrgetter("rank")  # the key by which terms are sorted


@lru_cache(maxsize=4096)
def _digest(op: str, data: Any) -> int:
    # The same in every process, unlike the hash of a string, so that searches and normal forms repeat.
    return hash(data) if op == "num" else crc32(f"{op}{data!r}".encode())


@lru_cache(maxsize=1024)
def _outside_a_binder(loose: frozenset[tuple[int, Sort]]) -> frozenset[tuple[int, Sort]]:
    return frozenset((index - 1, sort) for index, sort in loose if index)


class Term:
    """`op` and `data` are as `signature.py` lists them. `hint` is the name to show for a `lam`'s variable."""

    # Each term holds its own `__hash__`, a method of its key, so that hashing runs no Python code.
    __slots__ = (
        "__hash__",
        "_free",
        "_rank",
        "_token",
        "args",
        "data",
        "hint",
        "key",
        "loose",
        "op",
        "size",
        "sort",
    )
    op: str
    args: tuple[Term, ...]
    data: Any
    hint: str
    sort: Sort
    key: int
    size: int
    loose: frozenset[tuple[int, Sort]]
    _free: frozenset[Term] | None
    _rank: int | None
    _token: int

    def __new__(cls, op: str, args: tuple[Term, ...] = (), data: Any = None, hint: str = "") -> Term:
        # A term in the table keeps its arguments alive, so their ids stay theirs.
        label = None if data is None else data.as_integer_ratio() if type(data) is Fraction else (data,)
        if len(args) == 2:  # The commonest case, which is much faster spelt out.
            parts: tuple[Any, ...] = (op, label, hint, id(args[0]), id(args[1]))
        else:
            parts = (op, label, hint, *map(id, args))
        if (self := _MADE.get(parts)) is not None:
            return self
        self = object.__new__(cls)
        self.sort = sort_of(op, args, data)
        self.op, self.args, self.data, self.hint = op, args, data, hint
        self._free = self._rank = None
        self._token = next(_TOKENS)
        keys, size = [_digest(op, data)], 1
        loose = frozenset([data]) if op == "bound" else _NOTHING
        for arg in args:
            keys.append(arg.key)
            size += arg.size
            if arg.loose and not arg.loose <= loose:
                loose = loose | arg.loose if loose else arg.loose
        self.key, self.size = hash(tuple(keys)), size
        self.__hash__ = self.key.__index__  # type: ignore[method-assign]
        self.loose = _outside_a_binder(loose) if op == "lam" else loose
        if len(_MADE) >= _MAX_MADE:
            _MADE.clear()
        _MADE[parts] = self
        return self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term) or self.key != other.key:
            return False
        if self._token != other._token:
            if not (self.op == other.op and self.data == other.data and self.args == other.args):
                return False
            # Equal trees share the older token from now on, and need not be walked again.
            self._token = other._token = min(self._token, other._token)
        return True

    def __ne__(self, other: object) -> bool:
        return not isinstance(other, Term) or self.key != other.key or not self == other

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data, self.hint)

    def __bool__(self) -> bool:
        if self.sort == BOOL:
            raise TypeError("a statement has no truth value in Python: write And(a < x, x < b)")
        return True

    def __repr__(self) -> str:
        return Term.printer(self)

    def printer(self) -> str:
        """The bare tree. `text.py` puts the claim syntax in its place, so that terms need no printer."""
        data = [] if self.data is None else [str(self.data)]
        return f"{self.op}({', '.join([*data, *map(repr, self.args)])})"

    @property
    def name(self) -> str:
        if self.op != "var":
            raise SortError(f"{self} is not a variable")
        return str(self.data[0])

    @property
    def free(self) -> frozenset[Term]:
        """The free variables. Use `variables` where their order matters."""
        if self._free is None:
            free = frozenset([self]) if self.op == "var" else _NOTHING
            for arg in self.args:
                if not (inner := arg.free) <= free:
                    free = free | inner if free else inner
            self._free = free
        return self._free

    @property
    def rank(self) -> int:
        """What to sort by. Keys can tie, as those of -1 and -2 do, and a normal form needs one order."""
        if self._rank is None:
            data = tuple(map(hex, self.data.as_integer_ratio())) if self.op == "num" else self.data
            text = f"{self.op}{data!r}{[arg.rank for arg in self.args]}"
            self._rank = (self.key << 128) + int.from_bytes(blake2b(text.encode(), digest_size=16).digest())
        return self._rank

    def with_args(self, args: Iterable[Term]) -> Term:
        new = tuple(args)
        if len(new) == len(self.args) and all(map(is_, new, self.args)):
            return self
        return call(new[0], *new[1:]) if self.op == "apply" else Term(self.op, new, self.data, self.hint)

    def __call__(self, *args: Operand) -> Term:
        return call(self, *map(as_term, args))

    def __getitem__(self, index: Operand) -> Term:
        return make("component" if self.sort.kind == "vector" else "at", self, index)

    # Without this, Python would iterate for ever through `__getitem__`.
    __iter__ = None

    def __add__(self, other: Operand) -> Term:
        return make("add", *(self.args if self.op == "add" else [self]), other)

    def __radd__(self, other: Operand) -> Term:
        return as_term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return make("sub", self, other)

    def __rsub__(self, other: Operand) -> Term:
        return make("sub", other, self)

    def __mul__(self, other: Operand) -> Term:
        other = as_term(other)
        if s.is_array(self.sort) or s.is_array(other.sort):
            return make("scale", *((self, other) if s.is_number(self.sort) else (other, self)))
        return make("mul", *(self.args if self.op == "mul" else [self]), other)

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __matmul__(self, other: Term) -> Term:
        """As in numpy: `u @ v` is the inner product, and `u @ M @ v` a bilinear form."""
        if self.sort.kind != "vector":
            return make("matmul", self, other)
        if s.is_matrix(other.sort):
            return make("matmul", make("transpose", other), self)
        if self.op == "matmul" and self.args[0].op == "transpose":
            return make("dot", self.args[1], make("matmul", self.args[0].args[0], other))
        return make("dot", self, other)

    def __truediv__(self, other: Operand) -> Term:
        return make("div", 1, other) * self if s.is_array(self.sort) else make("div", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return make("div", other, self)

    def __pow__(self, other: Operand) -> Term:
        return make("pow", self, other)

    def __rpow__(self, other: Operand) -> Term:
        return make("pow", other, self)

    def __neg__(self) -> Term:
        if self.sort == s.INFINITE:
            return Term("minus_oo" if self.op == "oo" else "oo")
        return num(-self.data) if self.op == "num" else make("neg", self)

    def __abs__(self) -> Term:
        return make("abs", self)

    def __lt__(self, other: Operand) -> Term:
        return make("lt", self, other)

    def __le__(self, other: Operand) -> Term:
        return make("le", self, other)

    def __gt__(self, other: Operand) -> Term:
        return make("gt", self, other)

    def __ge__(self, other: Operand) -> Term:
        return make("ge", self, other)


Operand: TypeAlias = Term | int | Fraction


def num(value: int | Fraction, denominator: int = 1) -> Term:
    """An exact number."""
    if denominator == 1 and type(value) in (int, Fraction):
        return _whole_number(value) if type(value) is int else Term("num", (), value)
    return Term("num", (), Fraction(value, denominator))


@lru_cache(maxsize=1024)
def _whole_number(value: int) -> Term:
    return Term("num", (), Fraction(value))


def var(name: str, sort: Sort = s.REAL) -> Term:
    """A free variable."""
    return Term("var", (), (name, sort))


def as_term(value: Operand) -> Term:
    """A term as it is, or an exact number as a term."""
    if isinstance(value, Term):
        return value
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return num(value)
    raise SortError(f"{value!r} is not an exact number or a term")


def make(op: str, *args: Operand) -> Term:
    """An operator at some arguments."""
    for arg in args:
        if type(arg) is not Term:
            return Term(op, tuple(map(as_term, args)))
    return Term(op, args)  # type: ignore[arg-type]


def variables(*terms: Term) -> list[Term]:
    """The free variables, by name."""
    return sorted(_NOTHING.union(*[term.free for term in terms]), key=lambda v: v.data)


def fresh(name: str, sort: Sort, *avoid: Term) -> Term:
    """A variable whose name is free in none of the terms."""
    taken = {variable.data[0] for variable in _NOTHING.union(*[term.free for term in avoid])}
    while name in taken:
        name += "'"
    return var(name, sort)


Visit: TypeAlias = Callable[[Term, int], Term | None]


def _map(term: Term, visit: Visit) -> Term:
    """Rebuild `term`. `visit` gets a subterm and its binder depth, and gives None to descend."""
    result = visit(term, 0)
    return _rebuilt(term, 0, visit, {}) if result is None else result


def _rebuilt(node: Term, depth: int, visit: Visit, done: dict[tuple[int, int], Term]) -> Term:
    if not node.args:
        return node
    if (result := done.get(key := (id(node), depth))) is None:
        args, inner, result = [], depth + (node.op == "lam"), node
        for arg in node.args:
            if (new := visit(arg, inner)) is None:
                new = _rebuilt(arg, inner, visit, done)
            args.append(new)
            result = result if new is arg else None
        if result is None:
            result = call(*args) if node.op == "apply" else Term(node.op, tuple(args), node.data, node.hint)
        done[key] = result
    return result


def _reindex(term: Term, change: Callable[[int, Sort, int], Term]) -> Term:
    def visit(node: Term, depth: int) -> Term | None:
        if not node.loose or max(node.loose)[0] < depth:
            return node
        return change(node.data[0], node.data[1], depth) if node.op == "bound" else None

    return _map(term, visit)


def shift(term: Term, by: int) -> Term:
    """Move `term` under `by` more binders, or out of binders that it does not use."""
    if not term.loose or not by:
        return term
    if any(index + by < 0 for index, _ in term.loose):
        raise SortError("a bound variable would escape its binder")
    return _reindex(term, lambda index, sort, _: Term("bound", (), (index + by, sort)))


def uses_parameter(body: Term) -> bool:
    """Whether the body of a `lam`, or a part of that body, mentions the `lam`'s variable."""
    return any(index == 0 for index, _ in body.loose)


def lam(variable: Term, body: Operand) -> Term:
    """The function that takes a variable to a body."""
    return _abstracted(variable, as_term(body))


@remembered(1 << 15)
def _abstracted(variable: Term, body: Term) -> Term:
    name = variable.name

    def visit(node: Term, depth: int) -> Term | None:
        if variable not in node.free:
            return node
        return Term("bound", (), (depth, variable.sort)) if node.op == "var" else None

    return Term("lam", (_map(shift(body, 1), visit),), variable.sort, name)


def call(function: Term, *args: Term) -> Term:
    """Apply a `lam`, reducing it at once, or a function variable."""
    if not args:
        return function
    if function.op != "lam":
        return Term("apply", (function, *args))
    value = args[0]
    if not s.fits(value.sort, function.data):
        raise SortError(f"{value} is {value.sort}, where {function.data} is needed")
    return call(_at_value(function.args[0], value), *args[1:])


@remembered(1 << 13)
def _at_value(body: Term, value: Term) -> Term:
    def change(index: int, sort: Sort, depth: int) -> Term:
        return shift(value, depth) if index == depth else Term("bound", (), (index - 1, sort))

    return _reindex(body, change)


def open_lam(function: Term, *avoid: Term) -> tuple[Term, Term]:
    """A variable that is new to `function` and `avoid`, and the body in terms of it."""
    variable = fresh(function.hint or "x", function.data, function, *avoid)
    return variable, call(function, variable)


def replace(term: Term, changes: Mapping[Term, Term]) -> Term:
    """Replace closed subterms, all at once."""
    return _replaced(term, *changes, *changes.values())


@remembered(1 << 13)
def _replaced(term: Term, *old_and_new: Term) -> Term:
    """A step that rewrites a goal is taken by the search, again by the trimmer, and again by the kernel."""
    count = len(old_and_new) // 2
    changes = dict(zip(old_and_new[:count], old_and_new[count:], strict=True))
    least = min([old.size for old in changes], default=term.size + 1)
    return _map(term, lambda node, _: node if node.size < least else changes.get(node))


def substitute(term: Term, values: Mapping[Term, Term], sorts: Mapping[Sort, Sort] | None = None) -> Term:
    """Replace free variables by closed terms, and sort variables by sorts, all at once."""
    sorts = sorts or {}
    for variable, value in values.items():
        wanted = s.replace_sorts(variable.sort, sorts)
        if variable.op != "var" or value.loose or not s.fits(value.sort, wanted):
            raise SortError(f"{value} is {value.sort}, and cannot stand for {variable}, which is {wanted}")
    if not sorts:
        changed = frozenset(values)
        return _map(term, lambda node, _: node if node.free.isdisjoint(changed) else values.get(node))

    def visit(node: Term, _: int) -> Term | None:
        if node in values:
            return values[node]
        if node.op in ("var", "bound"):
            return Term(node.op, (), (node.data[0], s.replace_sorts(node.data[1], sorts)))
        if isinstance(node.data, Sort):
            args = tuple(_map(arg, visit) for arg in node.args)
            return Term(node.op, args, s.replace_sorts(node.data, sorts), node.hint)
        return None

    return _map(term, visit)
