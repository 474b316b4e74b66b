"""Unrolls a formula about vectors, sums, functions and finite laws into arithmetic on their parameters.

A quantifier over infinitely many values runs over some of them, so the result only steers a search. A value
is a term (a number or a statement), a tuple (a vector, a matrix's rows, a pair), a Python function of one
argument, or a `Spread`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from itertools import product as combinations
from typing import Any, NamedTuple, TypeAlias

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.build import FALSE, ONE, TRUE, ZERO
from proofbook.language.memory import remembered
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import BOOL, INT, REAL, Sort
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, num
from proofbook.numerics.folding import combine, product, total
from proofbook.numerics.templates import Shape

Ground: TypeAlias = Any
Scope: TypeAlias = tuple[Ground, ...]  # the values of the bound variables, innermost first
Weighted: TypeAlias = list[tuple[Term, Ground]]

_MAX_TERMS, _HEAD, _FAR = 130, 30, 12
_SIMPSON = (1, 4, 2, 4, 2, 4, 2, 4, 1)
_REALS = [
    num(Fraction(text))
    for text in ("1/2", "-30", "30", "0", "-1", "1", "3", "-1/200", "1/200", "-4", "1/7", "1/5000", "-1/5000")
]
_TRIALS_AT_DEPTH = {1: 13, 2: 5}


class Ungroundable(Exception):
    """A term has no finite form, or too long a one."""


class Spread(NamedTuple):
    """A law: `over(f)` lists the values of f at its outcomes, each after its weight."""

    over: Callable[[Callable[[Ground], Ground]], Weighted]


class _Undrawn(Ungroundable):
    """A function looks at a place of a sample that has not been drawn yet."""


@remembered(1 << 12)
def _depth(term: Term) -> int:
    """How many quantifiers over numbers or vectors are nested in a term."""
    own = term.op in ("forall", "exists", "sup") and term.args[0].data != INT
    return own + max(map(_depth, term.args), default=0)


def _sum(values: Sequence[Ground]) -> Ground:
    """In one order, so that samples with the same draws in other places give the same term."""
    if type(values[0]) is tuple:
        return tuple(map(_sum, zip(*values, strict=True)))
    return total(sorted(values, key=hash))


def _scaled(factor: Term, x: Ground) -> Ground:
    return tuple(_scaled(factor, part) for part in x) if type(x) is tuple else product([factor, x])


def _entrywise(op: str, *xs: Ground) -> Ground:
    if type(xs[-1]) is tuple:
        shared = xs[:1] if op == "ite" else ()
        return tuple(_entrywise(op, *shared, *parts) for parts in zip(*xs[len(shared) :], strict=True))
    if not isinstance(xs[-1], Term):
        raise Ungroundable
    return combine(op, *xs)


def _dot(u: Ground, v: Ground) -> Term:
    return total([product(pair) for pair in zip(u, v, strict=True)])


def _transposed(rows: Ground) -> Ground:
    return tuple(zip(*rows, strict=True))


def _times(rows: Ground, right: Ground) -> Ground:
    if type(right[0]) is not tuple:
        return tuple(_dot(row, right) for row in rows)
    return tuple(_times(_transposed(right), row) for row in rows)


def _cofactor(rows: Ground, i: int, j: int) -> Term:
    minor = _determinant([row[:j] + row[j + 1 :] for row in (*rows[:i], *rows[i + 1 :])])
    return combine("neg", minor) if (i + j) % 2 else minor


def _determinant(rows: Ground) -> Term:
    if len(rows) > 4:
        raise Ungroundable
    return _dot(rows[0], [_cofactor(rows, 0, j) for j in range(len(rows))]) if rows else ONE


def _inverse(rows: Ground) -> Ground:
    places, factor = range(len(rows)), combine("div", ONE, _determinant(rows))
    return tuple(tuple(product([factor, _cofactor(rows, j, i)]) for j in places) for i in places)


def _identity(size: int) -> Ground:
    return tuple(tuple(ONE if i == j else ZERO for j in range(size)) for i in range(size))


def _whole(value: Term) -> int:
    if value.op != "num" or value.sort != INT:
        raise Ungroundable
    return int(value.data)


def _bind(law: Spread, kernel: Callable[[Ground], Spread]) -> Spread:
    def over(f: Callable[[Ground], Ground]) -> Weighted:
        nested = law.over(lambda x: kernel(x).over(f))
        return [(product([outer, inner]), value) for outer, part in nested for inner, value in part]

    return Spread(over)


def _sample(laws: Callable[[Term], Spread]) -> Spread:
    """An independent draw at each place. Only the places that a function looks at are drawn."""

    def over(f: Callable[[Ground], Ground]) -> Weighted:
        def given(drawn: dict[Term, tuple[Term, Ground]]) -> Weighted:
            def entry(place: Term) -> Ground:
                if place not in drawn:
                    raise _Undrawn(entry, place)
                return drawn[place][1]

            try:
                return [(product(sorted([weight for weight, _ in drawn.values()], key=hash)), f(entry))]
            except _Undrawn as unseen:
                if unseen.args[0] is not entry:
                    raise
                place = unseen.args[1]
            return [pair for atom in laws(place).over(lambda x: x) for pair in given({**drawn, place: atom})]

        return given({})

    return Spread(over)


def _point_mass(x: Ground) -> Spread:
    return Spread(lambda f: [(ONE, f(x))])


class Grounder:
    """`values` are the variables' templates. Any other variable is a parameter, and stands for itself."""

    def __init__(
        self, shape: Shape, values: Mapping[Term, Term], positive: Collection[Term] = (), reach: int = 0
    ) -> None:
        self.shape, self.values, self.steps = shape, dict(values), 0
        self.last_step = 1000
        self.known: dict[Term, Ground] = {}
        self.window = [*range(min(shape.first, 0) - 2, max(shape.last, reach) + 3)]
        if set(shape.progressions) - {"table", "constant"}:
            self.window += [-_FAR, self.window[-1] + _FAR]
        self.positive = {self.value(term) for term in positive}
        self._trials = 0
        self.is_rough = False  # an integral or a series was approximated
        self.is_sampled = False  # a quantifier over numbers or vectors ran over a few of them

    def _step(self) -> None:
        self.steps += 1
        if self.steps > self.last_step:
            raise Ungroundable

    def value(self, term: Term, scope: Scope = ()) -> Ground:
        if term.op == "bound":
            return scope[term.data[0]]
        if term.op == "num":
            return term
        if not term.loose and term in self.known:
            return self.known[term]
        self._step()
        if term.op in _LAZY:
            result = _LAZY[term.op](self, term, scope)
        else:
            result = self._strict(term, [self.value(arg, scope) for arg in term.args])
        if not term.loose:
            self.known[term] = result
        return result

    def _strict(self, term: Term, args: list[Ground]) -> Ground:
        if term.op in _STRICT:
            return _STRICT[term.op](self, *args)
        if term.sort == s.INFINITE or not (
            term.sort == BOOL or s.is_number(term.sort) or s.is_array(term.sort)
        ):
            raise Ungroundable
        if not args:
            return term
        if not all(type(arg) in (Term, tuple) for arg in args):
            raise Ungroundable
        return _entrywise(term.op, *args)

    def _variable(self, term: Term, _: Scope) -> Ground:
        if term in self.values:
            return self.value(self.values[term])
        if not s.is_number(term.sort):
            raise Ungroundable
        return term

    def _choice(self, term: Term, scope: Scope) -> Ground:
        test = self.value(term.args[0], scope)
        if test.op in ("true", "false"):
            return self.value(term.args[1 if test == TRUE else 2], scope)
        return _entrywise("ite", test, *[self.value(arg, scope) for arg in term.args[1:]])

    def _connective(self, term: Term, scope: Scope) -> Term:
        """From the left, and no further than is needed, so that a guard keeps its body from being reached."""
        parts, decisive = [], FALSE if term.op == "and" else TRUE
        for place, arg in enumerate(term.args):
            part = self.value(arg, scope)
            parts.append(b.Not(part) if term.op == "implies" and not place else part)
            if parts[-1] == decisive:
                return decisive
        return b.And(*parts) if term.op == "and" else b.Or(*parts)

    def size(self, dimension: Sort) -> int:
        size = s.size_of(self.shape.concrete(dimension))
        if size is None:
            raise Ungroundable
        return size

    def zero(self, sort: Sort) -> Ground:
        sort = self.shape.concrete(sort)
        if sort.kind == "pair":
            return tuple(map(self.zero, sort.args))
        if sort.kind in ("sequence", "law"):
            inner = self.zero(sort.args[0])
            return (lambda _: inner) if sort.kind == "sequence" else _point_mass(inner)
        result: Ground = ZERO
        for dimension in reversed(sort.args):
            result = (result,) * self.size(dimension)
        return result

    def equal(self, x: Ground, y: Ground) -> Term:
        self._step()
        if type(x) is tuple:
            return b.And(*map(self.equal, x, y))
        if isinstance(x, Spread):
            outcomes = [value for law in (x, y) for _, value in law.over(lambda value: value)]
            return b.And(*[combine("eq", self.mass(x, value), self.mass(y, value)) for value in outcomes])
        if not isinstance(x, Term):
            return b.And(*[self.equal(x(num(place)), y(num(place))) for place in self.window])
        return combine("eq", x, y)

    def _roughly(self, term: Term) -> None:
        """Only what has a template in it is worth an approximation: mpmath does better with the rest."""
        if not any(x in self.values and not s.is_number(x.sort) for x in term.free):
            raise Ungroundable
        self.is_rough = self.is_sampled = True

    def _integral(self, term: Term, scope: Scope) -> Term:
        """By Simpson's rule. A template is integrable over any bounded range."""
        self._roughly(term)
        f, low, high = (self.value(arg, scope) for arg in term.args)
        if term.op != "integral":
            return TRUE
        step = combine("div", combine("sub", high, low), num(len(_SIMPSON) - 1))
        heights = [f(total([low, product([num(k), step])])) for k in range(len(_SIMPSON))]
        return product([step, _dot([num(weight, 3) for weight in _SIMPSON], heights)])

    def _endless_series(self, term: Term, scope: Scope) -> Term:
        """By its first terms. It is taken to converge if the last of them is small."""
        self._roughly(term)
        f, low = (self.value(arg, scope) for arg in term.args[:2])
        last = _whole(low) + _HEAD
        if term.op == "sum":
            return total([f(num(place)) for place in range(_whole(low), last)])
        return combine("le", combine("abs", f(num(last))), num(1, 10**6))

    def _series(self, term: Term, scope: Scope) -> Ground:
        if term.op == "sum" and term.args[2] == b.OO:
            return self._endless_series(term, scope)
        f, low, high = (self.value(arg, scope) for arg in term.args)
        if _whole(high) - _whole(low) > _MAX_TERMS:
            raise Ungroundable
        terms = [f(num(place)) for place in range(_whole(low), _whole(high) + 1)]
        return _sum(terms or [self.zero(term.sort)]) if term.op == "sum" else product(sorted(terms, key=hash))

    # Laws.

    def mean(self, law: Spread, f: Callable[[Ground], Ground]) -> Ground:
        pairs = Counter(law.over(f)).items()
        return _sum([_scaled(product([num(count), weight]), value) for (weight, value), count in pairs])

    def mass(self, law: Spread, x: Ground) -> Term:
        return self.mean(law, lambda y: combine("indicator", self.equal(x, y)))  # type: ignore[no-any-return]

    def surely(self, law: Spread, p: Callable[[Ground], Term]) -> Term:
        pairs = dict.fromkeys(law.over(p))
        return b.And(
            *[truth if self._is_positive(w) else b.Or(combine("eq", w, ZERO), truth) for w, truth in pairs]
        )

    def _is_positive(self, weight: Term) -> bool:
        if weight.op == "mul":
            return all(map(self._is_positive, weight.args))
        return weight in self.positive or (weight.op == "num" and weight.data > 0)

    def conditioned(self, law: Spread, g: Callable[[Ground], Ground], observed: Ground) -> Spread:
        def over(f: Callable[[Ground], Ground]) -> Weighted:
            pairs = law.over(lambda x: (combine("indicator", self.equal(g(x), observed)), f(x)))
            weights = [product([weight, agrees]) for weight, (agrees, _) in pairs]
            whole = total(weights)
            return [
                (combine("div", w, whole), value) for w, (_, (_, value)) in zip(weights, pairs, strict=True)
            ]

        return Spread(over)

    def _power(self, term: Term, scope: Scope) -> Spread:
        law, size = (self.value(arg, scope) for arg in term.args)
        filler = _point_mass(self.zero(term.args[0].sort.args[0]))
        return _sample(lambda place: law if 1 <= _whole(place) <= _whole(size) else filler)

    # Quantifiers.

    def _candidates(self, term: Term, scope: Scope) -> list[Ground]:
        """The values that a bound variable runs over."""
        function = term.args[0]
        sort = self.shape.concrete(function.data)
        if function.data in self.shape.small:
            return [num(place + 1) for place in range(self.shape.points)]
        if sort == INT:
            return [num(place) for place in self.window]
        at_hand = [self.value(x) for x in sorted(term.free, key=hash) if x.sort == function.data]
        numbers, self.is_sampled = _REALS[: self._trials], True
        if sort == REAL:
            return [*numbers, *at_hand[:2]]
        if sort.kind == "pair" and all(part in self.shape.small for part in function.data.args):
            return list(combinations([num(place + 1) for place in range(self.shape.points)], repeat=2))
        if sort.kind != "vector":
            return [*at_hand, *([self.zero(sort)] if s.is_value(sort) else [])]
        size = self.size(sort.args[0])
        mixed = [tuple(_REALS[(i + 2 * j) % 7] for j in range(size)) for i in range(min(self._trials, 7))]
        return list(dict.fromkeys([*mixed, *at_hand[:2], *self._critical(function, size, scope)]))

    def _critical(self, predicate: Term, size: int, scope: Scope) -> list[Ground]:
        """If a quadratic form is compared with 0, the directions that decide its sign."""
        body = predicate.args[0]
        while body.op in ("implies", "and"):
            body = body.args[-1]
        has_matrix = any(s.is_matrix(part.sort) for part in subterms(body, closed=False))
        if not has_matrix or body.op not in RELATIONS or not s.is_number(body.args[0].sort):
            return []

        def form(u: Ground) -> Term:
            return combine("sub", *[self.value(side, (u, *scope)) for side in body.args])

        basis = _identity(size)
        twice = [
            [combine("sub", form(_sum([u, v])), total([form(u), form(v)])) for v in basis] for u in basis
        ]
        minors = [[row[:count] for row in twice[:count]] for count in range(2, size + 1)]
        conjugate = [[_cofactor(minor, len(minor) - 1, j) for j in range(len(minor))] for minor in minors]
        conjugate += [[_cofactor(twice, i, j) for j in range(size)] for i in range(size - 1)]
        return [*basis, *[(*u, *[ZERO] * (size - len(u))) for u in conjugate]]

    def _instances(self, term: Term, scope: Scope) -> list[list[Ground]]:
        """The arguments of a binder at each candidate. A body is left out where its guard is false."""
        outer = self._trials
        self._trials = outer or _TRIALS_AT_DEPTH.get(_depth(term), 3)
        try:
            found = []
            for x in self._candidates(term, scope):
                first = self.value(term.args[0].args[0], (x, *scope))
                if len(term.args) == 1 or first != FALSE:
                    found.append([first, *[self.value(f.args[0], (x, *scope)) for f in term.args[1:]]])
            return found
        finally:
            self._trials = outer

    def _quantifier(self, term: Term, scope: Scope) -> Term:
        return (b.And if term.op == "forall" else b.Or)(*[truth for (truth,) in self._instances(term, scope)])

    def _supremum(self, term: Term, scope: Scope) -> Term:
        members = self._instances(term, scope)
        if term.op == "has_sup":
            return b.Or(*[member for member, _ in members])
        heights = [combine("ite", member, height, num(-(10**9))) for member, height in members]
        return combine("max", *heights) if heights else ZERO


def _call(_: Grounder, function: Ground, *arguments: Ground) -> Ground:
    for argument in arguments:
        function = function(argument)
    return function


def _finite(_: Grounder, *args: Ground) -> Spread:
    return Spread(lambda f: [(weight, f(x)) for weight, x in zip(args[::2], args[1::2], strict=True)])


def _component(_: Grounder, v: Ground, index: Term) -> Ground:
    return v[_whole(index) - 1] if 1 <= _whole(index) <= len(v) else ZERO


_LAZY: dict[str, Callable[[Grounder, Term, Scope], Ground]] = {
    "var": Grounder._variable,
    "lam": lambda self, term, scope: lambda x: self.value(term.args[0], (x, *scope)),
    "ite": Grounder._choice,
    **dict.fromkeys(("and", "or", "implies"), Grounder._connective),
    **dict.fromkeys(("sum", "product"), Grounder._series),
    **dict.fromkeys(("forall", "exists"), Grounder._quantifier),
    **dict.fromkeys(("sup", "has_sup"), Grounder._supremum),
    "sum_converges": Grounder._endless_series,
    **dict.fromkeys(("integral", "integral_converges"), Grounder._integral),
    "power": Grounder._power,
    "integrable": lambda *_: TRUE,
    "dim": lambda self, term, _: num(self.size(term.data)),
    "zero": lambda self, term, _: self.zero(term.data),
    "identity": lambda self, term, _: _identity(self.size(term.data)),
}
_STRICT: dict[str, Callable[..., Ground]] = {
    **dict.fromkeys(("apply", "at"), _call),
    **dict.fromkeys(("vector", "matrix", "pair"), lambda _, *parts: parts),
    "sequence": lambda _, function: function,
    "first": lambda _, pair: pair[0],
    "second": lambda _, pair: pair[1],
    "eq": Grounder.equal,
    "ne": lambda self, x, y: b.Not(self.equal(x, y)),
    "component": _component,
    "scale": lambda _, factor, x: _scaled(factor, x),
    "dot": lambda _, u, v: _dot(u, v),
    "outer": lambda _, u, v: tuple(_scaled(x, v) for x in u),
    "matmul": lambda _, rows, right: _times(rows, right),
    "transpose": lambda _, rows: _transposed(rows),
    "trace": lambda _, rows: total([row[i] for i, row in enumerate(rows)]),
    "det": lambda _, rows: _determinant(rows),
    "inverse": lambda _, rows: _inverse(rows),
    "invertible": lambda _, rows: combine("ne", _determinant(rows), ZERO),
    "finite": _finite,
    "draws": lambda _, laws: _sample(laws),
    "bind": lambda _, law, kernel: _bind(law, kernel),
    "conditional": Grounder.conditioned,
    "expect": Grounder.mean,
    "almost": Grounder.surely,
    "density": lambda self, q, p, x: combine("div", self.mass(q, x), self.mass(p, x)),
    "has_density": lambda self, q, p: self.surely(q, lambda x: combine("gt", self.mass(p, x), ZERO)),
}
