"""Concrete values of every sort, as terms: small vectors, matrices, finite laws, tables and sequences.

An abstract space that the author leaves open is *small*: it becomes the reals, of which only `OUTCOMES` are
used. Every function that is drawn on it is a table of values at them, and every law lives on them.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from random import Random

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.sorts import BOOL, INT, REAL, Sort
from proofbook.language.terms import Term, lam, make, num, var

OUTCOMES = (1, 2, 3)
# Each is a set of numbers to draw from, chosen to meet a common hypothesis: in [0, 1], a sign, positive...
_PALETTES = [
    [Fraction(text) for text in palette.split()]
    for palette in (
        "0 1 1/2 1/3 1/4 3/4 1/5",
        "0 1",
        "-1 1",
        "-1 1 0 1/2 -1/2 1/3 -1/4",
        "1/2 1 2 3 1/3 5/2",
        "-2 -1 0 1 2 3 1/2 -3/2",
        "1/2 1/3 1/4 -1/3 1/5 -1/8",
    )
]
_WEIGHTS = [
    [Fraction(text) for text in weights.split()]
    for weights in ("1/2 1/2", "1/4 3/4", "1/3 1/3 1/3", "1/2 1/3 1/6", "1/10 3/10 3/5", "1/8 3/4 1/8")
]


@remembered(1 << 14)
def _open_in(term: Term) -> tuple[Sort, ...]:
    own = [x for sort in (term.sort, term.data) if isinstance(sort, Sort) for x in s.sort_variables(sort)]
    return tuple(dict.fromkeys([*own, *open_sorts(term.args)]))


def open_sorts(terms: Iterable[Term]) -> list[Sort]:
    """The abstract spaces and dimensions that some terms mention."""
    return list(dict.fromkeys(sort for term in terms for sort in _open_in(term)))


def choose_sorts(wanted: Iterable[Sort], fixed: Mapping[Sort, Sort], random: Random) -> dict[Sort, Sort]:
    drawn = {
        sort: REAL if sort.kind == "space" else s.dimension(random.choice((1, 2, 2, 3))) for sort in wanted
    }
    return {**drawn, **fixed}


def with_small_spaces(sort: Sort, sorts: Mapping[Sort, Sort], small: Collection[Sort]) -> Sort:
    """`sort` made concrete, but for its small spaces."""
    return s.replace_sorts(sort, {old: new for old, new in sorts.items() if old not in small})


def _is_discrete(sort: Sort) -> bool:
    return sort == INT or sort.kind == "space"


def _variable(name: str, sort: Sort) -> Term:
    return var(name, s.replace_sorts(sort, dict.fromkeys(s.sort_variables(sort), REAL)))


class Catalogue:
    """Draws values of concrete sorts and small spaces. The numbers of one value come from one palette."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.palette = _PALETTES[0]

    def draw(self, sort: Sort) -> Term:
        self.palette = self.random.choice(_PALETTES)
        return self._value(sort, 0)

    def _value(self, sort: Sort, depth: int) -> Term:
        if sort == BOOL:
            return self.random.choice((b.TRUE, b.TRUE, b.FALSE))
        if sort == REAL or _is_discrete(sort):
            return num(
                self.random.choice(OUTCOMES) if _is_discrete(sort) else self.random.choice(self.palette)
            )
        if s.is_array(sort):
            return self._array(sort)
        if sort.kind == "pair":
            return self._pair(sort, depth)
        if sort.kind == "law":
            return self._law(sort.args[0], depth)
        if sort.kind == "sequence":
            return make("sequence", self._function(INT, sort.args[0], depth))
        return self._function(sort.args[0], sort.args[1], depth)

    def _pair(self, sort: Sort, depth: int) -> Term:
        first, palette = self._value(sort.args[0], depth), self.palette
        # The second of a pair is often a label.
        self.palette = self.random.choice((palette, _PALETTES[2]))
        second = self._value(sort.args[1], depth)
        self.palette = palette
        return make("pair", first, second)

    def _array(self, sort: Sort) -> Term:
        rows, columns = (s.size_of(size) or 1 for size in (sort.args[0], sort.args[-1]))
        entries = [[self.random.choice(self.palette) for _ in range(columns)] for _ in range(rows)]
        if sort.kind == "vector":
            return make("vector", *entries[0])
        if sort.kind == "symmetric" or (rows == columns and self.random.random() < 0.3):
            entries = [[entries[min(i, j)][max(i, j)] for j in range(rows)] for i in range(rows)]
            if self.random.random() < 0.7:
                # A dominant diagonal makes it positive definite.
                for i, row in enumerate(entries):
                    row[i] = sum(map(abs, row), Fraction(1))
        return make("matrix", *[make("vector", *row) for row in entries])

    def _law(self, sort: Sort, depth: int) -> Term:
        weights = self.random.choice(_WEIGHTS)
        values = [
            num(OUTCOMES[i]) if _is_discrete(sort) else self._value(sort, depth) for i in range(len(weights))
        ]
        if sort == REAL and self.random.random() < 0.3:
            mean = sum(weight * value.data for weight, value in zip(weights, values, strict=True))
            values = [num(value.data - mean) for value in values]
        masses: dict[Term, Fraction] = {}
        for weight, value in zip(weights, values, strict=True):
            masses[value] = masses.get(value, 0) + weight
        return make("finite", *[part for value, mass in masses.items() for part in (mass, value)])

    def _function(self, parameter: Sort, result: Sort, depth: int) -> Term:
        x = _variable(f"x{depth or ''}", parameter)
        feature = self._feature(x)
        first, second, third = (self._value(result, depth + 1) for _ in range(3))
        if parameter == result == REAL and self.random.random() < 0.5:
            return lam(x, self.random.choice((x, first * x + second, x * x, abs(x), b.exp(x), -x)))
        if s.is_number(parameter) and result == REAL and self.random.random() < 0.3:
            # These have a finite sum, and a finite integral.
            return lam(x, first * self.random.choice((b.exp(-x * x), 2 ** -abs(x))))
        low, high = OUTCOMES[:2] if _is_discrete(parameter) else self._thresholds(parameter)
        return lam(x, _table((feature <= low, feature <= high), (first, second, third), depth))

    def _thresholds(self, sort: Sort) -> tuple[Fraction | int, Fraction | int]:
        return (1, self.random.choice((2, 3))) if any(s.sort_variables(sort)) else (0, Fraction(1, 2))

    def _feature(self, x: Term) -> Term:
        """A number that depends on a value."""
        kind = x.sort.kind
        if s.is_number(x.sort):
            return x
        if kind == "pair":
            return self._feature(make("first", x)) * self._feature(make("second", x))
        if kind == "sequence":
            return self._feature(x[1]) + self._feature(x[2]) - self._feature(x[self.random.choice((1, 2, 3))])
        if kind == "law":
            y = var("y", x.sort.args[0])
            return b.Prob(self._feature(y) <= 1, y, x)
        return x[1] if kind == "vector" else b.trace(x @ b.transpose(x))


def _table(tests: tuple[Term, Term], values: tuple[Term, ...], depth: int) -> Term:
    if values[0].op == "lam":
        y = var(f"x{depth + 1}", values[0].data)
        return lam(y, _table(tests, tuple(value(y) for value in values), depth + 1))
    if values[0].sort == BOOL:
        cells = (tests[0], b.And(b.Not(tests[0]), tests[1]), b.Not(tests[1]))
        return b.Or(*map(b.And, cells, values))
    return b.ite(tests[0], values[0], b.ite(tests[1], values[1], values[2]))
