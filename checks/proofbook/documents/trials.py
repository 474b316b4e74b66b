"""Tries a step at a few plain points. This only steers the search, and supplies points for the kernel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import NamedTuple

from mpmath import mp

from proofbook.documents.algebra import determinant
from proofbook.documents.solving import computed, definitions, solve
from proofbook.kernel.logic.instances import Sorts, Values
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.sorts import Sort
from proofbook.language.terms import (
    Term,
    lam,
    make,
    num,
    substitute,
    subterms,
    var,
    variables,
)
from proofbook.numerics.evaluator import FAILURES, Evaluator
from proofbook.numerics.machine import Machine
from proofbook.numerics.reals import Undefined
from proofbook.search.core.budget import Budget

DRAWS, PLAIN_DRAWS, ENOUGH, DIGITS = 30, 6, 2, 20
_STEPS, _STEPS_A_UNIT, _MOST_WORK = 40_000, 100, 300

Example = tuple[Values, Sorts]


class Trial(NamedTuple):
    """`status` is holds, fails or unknown. It does so at each of the `points`."""

    status: str
    points: tuple[Example, ...] = ()


def _number(random: Random, draw: int) -> Fraction:
    """Positive numbers first, below 1 and above by turns. A negative draw asks for very plain ones."""
    if draw < 0:
        return (
            Fraction(random.choice([1, 2, 3, 4, 5])) if draw % 2 else Fraction(1, random.choice([2, 3, 4, 5]))
        )
    size = Fraction(random.randint(2, 27), random.choice([29, 31, 37]))
    scales = [(1,), (4,), (1, 4), (1, 4), (Fraction(1, 4), 1, 12), (1, 4, 12)][draw % 6]
    return size * random.choice(scales) * (random.choice([1, -1]) if draw >= DRAWS * 2 // 3 else 1)


def _summary(x: Term, random: Random) -> Term:
    """A number that depends on all of an argument."""
    if s.is_number(x.sort):
        return x
    probes = [make("vector", *[random.randint(1, 3) for _ in range(int(size.name))]) for size in x.sort.args]
    return make("dot", probes[0], x @ probes[1] if len(probes) > 1 else x) / 4


def _value(sort: Sort, random: Random, draw: int, arguments: tuple[Term, ...] = ()) -> Term:
    if s.is_function(sort):
        x = var("ijklmn"[len(arguments) % 6] + "'" * (len(arguments) // 6), sort.args[0])
        return lam(x, _value(sort.args[1], random, draw, (*arguments, x)))
    if sort.kind == "law":
        return make("finite", num(1, 2), 1, num(1, 3), 2, num(1, 6), 3)
    if sort.kind == "vector":
        return make(
            "vector", *[_value(s.REAL, random, draw, arguments) for _ in range(int(sort.args[0].name))]
        )
    if s.is_matrix(sort):
        return _matrix(sort, random, draw, arguments)
    inputs = [_summary(x, random) for x in arguments]
    if sort == s.INT:
        whole = num(
            random.randint(2, 3 + max(0, draw) // 3) if draw < DRAWS * 2 // 3 else random.randint(-3, 12)
        )
        return b.Min(3, 1 + abs(b.floor(b.total(inputs)))) if inputs else whole
    constant = num(_number(random, draw))
    if not inputs:
        return constant
    mixed = b.total([x if weight == 1 else weight * x for x in inputs for weight in [random.randint(1, 3)]])
    if draw < 0:
        return mixed + constant if draw % 2 else 1 / (mixed**2 + random.randint(2, 5))
    return num(9 * constant.data) / (mixed**2 + random.randint(9, 17))


def _matrix(sort: Sort, random: Random, draw: int, arguments: tuple[Term, ...]) -> Term:
    """A heavy diagonal makes it invertible, and positive definite if it is symmetric."""
    height, width = (int(size.name) for size in sort.args)
    rows = [[_value(s.REAL, random, draw, arguments) for _ in range(width)] for _ in range(height)]
    for i in range(min(height, width)):
        for j in range(i if sort.kind == "symmetric" else 0):
            rows[i][j] = rows[j][i]
    for i in range(min(height, width)):
        heavy = sum(abs(entry.data) if entry.op == "num" else 1 for entry in rows[i])
        rows[i][i] = num(heavy) if rows[i][i].op == "num" else rows[i][i] + heavy
    return make("matrix", *[make("vector", *row) for row in rows])


@lru_cache(maxsize=4096)
def _drawn(name: str, sort: Sort, draw: int) -> Term:
    if name.rstrip("'") == "det" and s.is_function(sort) and s.is_matrix(sort.args[0]):
        matrix, places = var("M", sort.args[0]), range(int(sort.args[0].args[0].name))
        columns = [matrix @ make("vector", *[int(i == j) for i in places]) for j in places]
        return lam(matrix, determinant([[column[i + 1] for i in places] for column in columns]))
    if name.startswith("N_") and sort == s.INT:
        return num(3 if draw % 2 == 0 else 2)
    return _value(sort, Random(f"{name} {draw}"), draw)


def _sorts(terms: Sequence[Term], draw: int) -> dict[Sort, Sort]:
    """Dimensions differ in one draw in three, since a square matrix may hide a mistake."""
    found = dict.fromkeys(v for term in subterms(*terms, closed=False) for v in s.sort_variables(term.sort))
    found |= dict.fromkeys(
        term.data for term in subterms(*terms) if term.op == "dim" and term.data.kind != "size"
    )
    sizes = [3, 2] if draw % 6 == 1 else [2, 3] if draw % 6 == 2 else [2, 2]
    return {v: s.REAL if v.kind == "space" else s.dimension(sizes[n > 0]) for n, v in enumerate(found)}


def _points(terms: Sequence[Term], draws: Sequence[int], budget: Budget) -> Iterator[Example]:
    """Points that meet the givens, which are all the terms but the first."""
    defined = definitions(terms[1:])
    unknowns = [x for x in variables(*terms) if x not in defined]
    numeric = [given for given in terms[1:] if given.op == "eq" and s.is_number(given.args[0].sort)]
    equations = sorted([substitute(equation, defined) for equation in numeric], key=lambda e: len(e.free))
    for draw in draws if unknowns else draws[:1]:
        sorts = _sorts(terms, draw)
        evaluator = Evaluator(DIGITS, sorts)
        evaluator.steps_each = _STEPS
        point = {x: _drawn(x.name, s.replace_sorts(x.sort, sorts), draw) for x in unknowns}
        for place, equation in enumerate(equations):
            solve(equation, equations[:place], point, evaluator)
        point |= {x: computed(substitute(value, point, sorts), evaluator) for x, value in defined.items()}
        if all(evaluator.accepts(given, point) for given in terms[1:]):
            yield (tuple(point.items()), tuple(sorts.items()))
        budget.spend(1 + evaluator.steps_used // _STEPS_A_UNIT)


class AtPoint:
    """Evaluates statements at one point, and remembers the values of the terms that they share."""

    def __init__(self, example: Example, budget: Budget) -> None:
        self.machine, self.budget = Machine(dict(example[0]), dict(example[1])), budget

    def truth(self, statement: Term) -> bool | None:
        """None if the statement has no value at the point, or if that is too hard to tell."""
        self.machine.steps, found = _STEPS, None
        with mp.workdps(2 * DIGITS), suppress(Undefined, *FAILURES):
            found = bool(self.machine.value(statement))
        self.budget.spend((_STEPS - self.machine.steps) // _STEPS_A_UNIT)
        return found


def trial(statement: Term, givens: Sequence[Term], budget: Budget, plain: bool = False) -> Trial:
    """With `plain`, only at the plainest points, which make the best counterexamples."""
    held: list[Example] = []
    enough = PLAIN_DRAWS if plain else ENOUGH if statement.op == "eq" else 3 * ENOUGH
    draws = range(-1, -1 - PLAIN_DRAWS, -1) if plain else range(DRAWS)
    stop = budget.left - _MOST_WORK
    for example in _points([statement, *givens], draws, budget):
        found = AtPoint(example, budget).truth(statement)
        if found is False:
            return Trial("fails", (example,))
        held += [example] * bool(found)
        if len(held) >= enough or budget.left < stop:
            break
    return Trial("holds" if held else "unknown", tuple(held))
