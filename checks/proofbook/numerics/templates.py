"""Small values of every sort, as terms with real parameters: vectors, finite laws, tables and formulas.

An abstract space that is left open is *small*: it becomes the reals, of which only 1, 2, 3... are used. A
function on it, or on the integers, is a table that is constant beyond its two ends. A function of real
numbers is one of a few formulas. Giving the parameters values, at random or by a search, makes a point.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.sorts import BOOL, INT, REAL, Sort
from proofbook.language.terms import Term, lam, make, num, var
from proofbook.language.vocabulary import NABLA, parameter_sorts


class Family(NamedTuple):
    """A formula in x with two parameters, and a slope that is its derivative if it is `smooth`."""

    value: Callable[[Term, Term, Term], Term]
    slope: Callable[[Term, Term, Term], Term]
    smooth: bool = True


FAMILIES = {
    "square": Family(lambda x, a, c: a * x**2 + c * x, lambda x, a, c: 2 * a * x + c),
    "bowl": Family(lambda x, a, _: a * x**2, lambda x, a, _: 2 * a * x),
    "corner": Family(lambda x, a, c: a * abs(x - c), lambda x, a, c: a * b.sign(x - c), False),
    "line": Family(lambda x, a, _: a * x, lambda _, a, __: a),
    "hinge": Family(lambda x, a, c: a * b.Max(0, x - c), lambda x, a, c: a * b.indicator(x > c), False),
    "exponential": Family(lambda x, a, c: a * b.exp(c * x), lambda x, a, c: a * c * b.exp(c * x)),
    "cube": Family(lambda x, a, c: a * x**3 + c * x, lambda x, a, c: 3 * a * x**2 + c),
    "step": Family(lambda x, a, c: a * b.indicator(x > c), lambda *_: b.ZERO, False),
    "bump": Family(
        lambda x, a, c: a / (1 + (x - c) ** 2), lambda x, a, c: -2 * a * (x - c) / (1 + (x - c) ** 2) ** 2
    ),
}
# How a function of an integer may depend on it.
PROGRESSIONS = ("table", "constant", "arithmetic", "geometric")


@dataclass(frozen=True)
class Shape:
    """All that is chosen before the parameters are: concrete sorts, and the sizes of laws and tables."""

    sorts: Mapping[Sort, Sort] = field(default_factory=dict)
    small: Collection[Sort] = ()
    outcomes: int = 2
    # A table on the integers has its own entries from `first` to `last`, and repeats those two beyond them.
    first: int = 1
    last: int = 3
    families: Sequence[str] = ("square",)
    progressions: Sequence[str] = ("table",)
    plain: bool = False  # equal weights, and progressions with nothing added
    bare: bool = False  # a function is its family's simplest member, with no parameters
    # How many points of a small space each law leaves out.
    spare: int = 0

    @property
    def points(self) -> int:
        """The size of a small space."""
        return self.outcomes + self.spare

    def is_discrete(self, sort: Sort) -> bool:
        """Whether a few whole numbers stand for all the values of a sort."""
        return sort in self.small or self.concrete(sort) == INT

    def concrete(self, sort: Sort) -> Sort:
        return s.replace_sorts(sort, self.sorts)


@remembered(1 << 14)
def _open_in(term: Term) -> tuple[Sort, ...]:
    own = [x for sort in (term.sort, term.data) if isinstance(sort, Sort) for x in s.sort_variables(sort)]
    return tuple(dict.fromkeys([*own, *open_sorts(term.args)]))


def open_sorts(terms: Iterable[Term]) -> list[Sort]:
    """The abstract spaces and dimensions that some terms mention."""
    return list(dict.fromkeys(sort for term in terms for sort in _open_in(term)))


class Inputs(NamedTuple):
    """What a number within a value may depend on: places in a table, and real numbers."""

    places: tuple[tuple[Term, range], ...] = ()
    numbers: tuple[Term, ...] = ()
    arguments: tuple[Term, ...] = ()


class Templates:
    """Makes the templates of one point. `positive` are the terms, such as weights, that must exceed 0."""

    def __init__(self, shape: Shape, random: Random) -> None:
        self.shape, self.random = shape, random
        self.parameters: list[Term] = []
        self.weights: list[Term] = []
        self.positive: list[Term] = []
        self._family, self._progression = FAMILIES["line"], "table"
        # Otherwise a constant is added to a geometric progression, and a square to an arithmetic one.
        self._is_pure = shape.plain or (shape.progressions[0] in PROGRESSIONS[2:] and random.random() < 0.5)
        self._coefficients: list[tuple[Term, Term]] = []
        self._slopes: dict[Term, tuple[Family, list[tuple[Term, Term]]]] = {}

    def parameter(self) -> Term:
        self.parameters.append(var(f"#{len(self.parameters)}"))
        return self.parameters[-1]

    def chances(self, count: int) -> list[Term]:
        """Positive weights that add up to 1."""
        if count == 1 or self.shape.plain:
            return [num(1, count)] * count
        free = [self.parameter() for _ in range(count - 1)]
        self.weights += free
        self.positive += [*free, 1 - b.total(free)]
        return self.positive[-count:]

    def for_all(self, unknowns: Sequence[Term]) -> dict[Term, Term]:
        """A template for each variable. A gradient is the slope of its function; a subgradient may be."""
        names = {x.name for x in unknowns}
        values: dict[Term, Term] = {}
        for x in sorted(unknowns, key=lambda x: (x.name.startswith(NABLA), _result(x.sort) != REAL)):
            source = self._primitive(x)
            if source is not None:
                family, coefficients = self._slopes[source]
                values[x] = self._gradient(x.sort, family, iter(coefficients), Inputs())
                continue
            smooth = [name for name in self.shape.families if FAMILIES[name].smooth] or ["square"]
            self.choose_forms(smooth if NABLA + x.name in names else self.shape.families)
            if self._progression != "constant" and REAL in map(_entries, parameter_sorts(x)):
                self._progression = "table"
            values[x] = self.value(x.sort)
            if _result(x.sort) == REAL and self._coefficients:
                self._slopes[x] = self._family, self._coefficients
        return {x: values[x] for x in unknowns}

    def choose_forms(self, families: Sequence[str]) -> None:
        """Settle how the next value depends on numbers, and on indices."""
        self._family, self._coefficients = FAMILIES[self.random.choice(families)], []
        self._progression = self.random.choice(self.shape.progressions)

    def _primitive(self, x: Term) -> Term | None:
        """The function whose slope x is to be."""
        if _result(x.sort).kind == "matrix":
            return None
        if x.name.startswith(NABLA):
            return next((f for f in self._slopes if NABLA + f.name == x.name), None)
        if s.is_function(x.sort) and x.sort.args[0] == x.sort.args[1]:
            alike = [f for f in self._slopes if f.sort.args == (x.sort.args[0], REAL)]
            chance = 1 if self.shape.bare else 0.8 if s.is_array(x.sort.args[0]) else 0.3
            if alike and self.random.random() < chance:
                return alike[0]
        return None

    def _gradient(
        self, sort: Sort, family: Family, coefficients: Iterable[tuple[Term, Term]], inputs: Inputs
    ) -> Term:
        """It takes the coefficients in the order in which `_number` made them."""
        arguments = []
        while s.is_function(sort):
            x, inputs = self._argument(sort.args[0], inputs)
            arguments.append(x)
            sort = sort.args[1]
        width = len(self._coordinates(arguments[-1]))
        pending = list(coefficients)

        def entry(place: int) -> Term:
            own = iter(pending[len(inputs.numbers) - width + place :: len(inputs.numbers)])
            x = inputs.numbers[place - width]
            return _table(inputs.places, lambda: family.slope(x, *next(own)))

        entries = [entry(place) for place in range(width)]
        result = make("vector", *entries) if sort.kind == "vector" else entries[0]
        for x in reversed(arguments):
            result = lam(x, result)
        return result

    def value(self, sort: Sort, inputs: Inputs | None = None) -> Term:
        """A template of one sort. Its numbers are functions of the `inputs`."""
        inputs = inputs or Inputs()
        if sort in self.shape.small:
            return _table(inputs.places, lambda: num(self.random.randint(1, self.shape.points)))
        if sort.kind == "space":
            return self.value(self.shape.concrete(sort), inputs)
        if sort == BOOL:
            return self._number(inputs) > 0
        if sort == INT:
            return _table(inputs.places, lambda: num(self.random.randint(1, self.shape.last)))
        if sort == REAL:
            return self._number(inputs)
        if s.is_array(sort):
            return self._array(self.shape.concrete(sort), inputs)
        if sort.kind == "pair":
            return make("pair", *[self.value(part, inputs) for part in sort.args])
        if sort.kind == "law":
            return self._law(sort.args[0], inputs)
        parameter, result = (INT, sort.args[0]) if sort.kind == "sequence" else sort.args
        x, inner = self._argument(parameter, inputs)
        function = lam(x, self.value(result, inner))
        return make("sequence", function) if sort.kind == "sequence" else function

    def _argument(self, sort: Sort, inputs: Inputs) -> tuple[Term, Inputs]:
        names = "ijk" if sort == INT else [sort.name.lower()] if sort.kind == "space" else "xyz"
        taken = [x.name for x in inputs.arguments]
        name = next((name for name in names if name not in taken), names[0] + "'" * len(taken))
        x = var(name, self.shape.concrete(sort))
        return x, self._with(x, sort, inputs._replace(arguments=(*inputs.arguments, x)))

    def _with(self, x: Term, sort: Sort, inputs: Inputs) -> Inputs:
        """The inputs, and what a value of this sort tells."""
        shape = self.shape
        if sort == INT:
            if self._progression == "constant":
                return inputs
            return inputs._replace(places=(*inputs.places, (x, range(shape.first, shape.last + 1))))
        if sort in shape.small:
            return inputs._replace(places=(*inputs.places, (x, range(1, shape.points + 1))))
        if sort.kind == "space":
            return self._with(x, shape.concrete(sort), inputs)
        if sort.kind == "pair":
            first, second = sort.args
            return self._with(make("second", x), second, self._with(make("first", x), first, inputs))
        if sort.kind == "sequence":
            return self._with(x[2], sort.args[0], self._with(x[1], sort.args[0], inputs))
        return inputs._replace(numbers=(*inputs.numbers, *self._coordinates(x)))

    def _coordinates(self, x: Term) -> list[Term]:
        if s.is_number(x.sort):
            return [x]
        if x.sort.kind == "vector":
            return [x[place + 1] for place in range(s.size_of(x.sort.args[0]) or 1)]
        if x.sort == s.law(REAL):
            y = var("y")
            return [b.Prob(y <= 1, y, x)]
        return [b.trace(x)] if s.is_matrix(x.sort) and x.sort.args[0] == x.sort.args[1] else []

    def _number(self, inputs: Inputs) -> Term:
        def formula() -> Term:
            is_bare = self.shape.bare and bool(inputs.numbers)
            pairs = [
                (b.ONE, b.ZERO) if is_bare else (self.parameter(), self.parameter()) for _ in inputs.numbers
            ]
            self._coefficients += pairs
            parts = [self._family.value(x, *pair) for x, pair in zip(inputs.numbers, pairs, strict=True)]
            return b.total(parts if is_bare else [*parts, self.parameter()])

        indices = [x for x, _ in inputs.places if x.sort == INT]
        if not indices or self._progression == "table":
            return _table(inputs.places, formula)
        index, others = indices[0], [place for place in inputs.places if place[0] != indices[0]]
        if self._progression == "arithmetic":
            line = _table(others, formula) + _table(others, self.parameter) * index
            return line if self._is_pure else line + _table(others, self.parameter) * index**2
        ratio = self.parameter()
        self.positive.append(ratio**2)
        growing = _table(others, self.parameter) * ratio**index
        return growing if self._is_pure else _table(others, formula) + growing

    def _array(self, sort: Sort, inputs: Inputs) -> Term:
        rows, columns = (s.size_of(size) or 1 for size in (sort.args[0], sort.args[-1]))
        if sort.kind == "vector":
            return make("vector", *[self._number(inputs) for _ in range(rows)])
        entries: dict[tuple[int, int], Term] = {}
        for i in range(rows):
            for j in range(columns):
                entries[i, j] = entries[j, i] if sort.kind == "symmetric" and j < i else self._number(inputs)
        return make(
            "matrix", *[make("vector", *[entries[i, j] for j in range(columns)]) for i in range(rows)]
        )

    def _law(self, sort: Sort, inputs: Inputs) -> Term:
        count = self.shape.outcomes
        if sort in self.shape.small:
            values = [
                num(place) for place in sorted(self.random.sample(range(1, self.shape.points + 1), count))
            ]
        else:
            values = [self.value(sort, inputs) for _ in range(count)]
        weights = self.chances(count)
        return make("finite", *[part for pair in zip(weights, values, strict=True) for part in pair])


def _entries(sort: Sort) -> Sort:
    return REAL if s.is_array(sort) else sort


def _result(sort: Sort) -> Sort:
    return _result(sort.args[1]) if s.is_function(sort) else sort


def _table(places: Sequence[tuple[Term, range]], entry: Callable[[], Term]) -> Term:
    """A new entry for each combination of places, in rising order."""
    if not places:
        return entry()
    (x, keys), *others = places
    entries = [_table(others, entry) for _ in keys]
    result = entries.pop()
    for key, value in reversed(list(zip(keys, entries, strict=False))):
        result = b.ite(x <= key, value, result)
    return result
