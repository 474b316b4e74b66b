"""Tries guesses at radicals in floating point, and looks for the weights of Jensen's and Hölder's shares."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import product as choices
from operator import mul

from proofbook.search.positivity.floats import TOLERANCE, FloatPoints
from proofbook.search.positivity.radicals import Guess, Radical
from proofbook.search.positivity.signs import (
    ONE,
    SYMBOLS,
    ZERO,
    Poly,
    symbols_in,
)

# The coefficients of a linear form in a share. In more variables only the first few are tried.
MIXTURES = (0, 1, 2, 3, 5, 8)
TRIALS_A_UNIT = 60
# At a point: what is shared out; each term with its factor and value; its variables; the simple factors.
_Row = tuple[float, list[tuple[Radical, float, float]], list[list[float]], list[list[float]]]


def _estimate(term: Radical, style: str, value: float, guess: float) -> float:
    """The bound of `tangents.py`, with its sign in the sum, where T has a value."""
    q, power = term.order, (value / guess) ** term.order
    if style == "direct":
        gap = (value - guess) / value if term.is_added else (guess - value) / value
        return (guess if term.is_added else -guess) if gap > -TOLERANCE else -math.inf
    if not term.is_added:
        return -guess * (power + q - 1) / q
    return (
        guess * (q + 1 - 1 / power) / q if style == "tangent" else guess * q * power / ((q - 1) * power + 1)
    )


def _is_enough(summands: list[float]) -> bool:
    return sum(summands) > -TOLERANCE * min(sum(map(abs, summands)), 1e30)


def seems_enough(table: FloatPoints, plain: Poly, guesses: list[tuple[Radical, Guess, str]]) -> bool:
    """Whether the bounds at these guesses leave the sum non-negative at each point."""
    table.setting.budget.spend(2)
    for at in table.points:
        with suppress(ArithmeticError, ValueError):
            bounds = [
                at(term.factor.poly)
                * _estimate(term, style, at(term.sign.poly), at(guess.above) / at(guess.below))
                for term, guess, style in guesses
            ]
            if not _is_enough([at(plain), *bounds]):
                return False
    return True


def _rotations(table: FloatPoints, group: list[Radical]) -> list[list[int]]:
    """For each term, the order of the variables in which it looks like the first, if each has one."""
    numbers = sorted(table.numbers, key=lambda number: str(table.setting.atoms[number]))
    values = {number: 1 + k / 7 + k * k / 31 for k, number in enumerate(numbers)}

    def size(term: Radical, order: list[int]) -> float:
        moved = dict(zip(numbers, order, strict=True))
        at = table.at([values[moved[number]] for number in table.numbers])
        return at(term.sign.poly) * at(term.factor.poly)

    orders = [numbers[k:] + numbers[:k] for k in range(len(numbers))]
    with suppress(ArithmeticError, ValueError, StopIteration):
        return [
            next(x for x in orders if math.isclose(size(group[0], x), size(term, numbers))) for term in group
        ]
    return []


def shares_for(table: FloatPoints, group: list[Radical], share: Poly) -> Iterator[tuple[list[Poly], str]]:
    """Shares and a style whose bounds hold at the points. A share is a linear form times a factor."""
    orders = _rotations(table, group)
    size = len(orders[0]) if orders else 0
    total = sum((SYMBOLS[number] for number in table.numbers), ZERO)
    bases = [[ONE] * len(group), [term.factor.poly for term in group]]
    for place in range(size):
        own = [SYMBOLS[order[place]] for order in orders]
        bases += [
            own,
            [total - x for x in own],
            [x * term.factor.poly for x, term in zip(own, group, strict=True)],
        ]
    bases = [base for k, base in enumerate(bases) if all(base) and base not in bases[:k]]
    mixtures = [
        x for x in choices(MIXTURES[: len(MIXTURES) - 2 * max(size - 3, 0)], repeat=size) if math.gcd(*x) == 1
    ]
    has_roots = not table.setting.roots.keys().isdisjoint(symbols_in(share))
    styles = ("tangent", "newton") if group[0].is_added and not has_roots else ("tangent",)
    rows = []
    for at in table.points:
        with suppress(ArithmeticError, ValueError):
            terms = [(term, at(term.factor.poly), at(term.sign.poly)) for term in group]
            variables = [[at.values[number] for number in order] for order in orders]
            rows.append((at(share), terms, variables, [list(map(at, base)) for base in bases]))

    def holds(row: _Row, base: int, mixture: tuple[int, ...], style: str) -> bool:
        whole, terms, variables, factors = row
        weights = factors[base]
        if mixture:
            weights = [w * sum(map(mul, mixture, own)) for w, own in zip(weights, variables, strict=True)]
        with suppress(ArithmeticError):
            unit = whole / sum(weights)
            bounds = [
                c * _estimate(t, style, value, unit * w / c)
                for (t, c, value), w in zip(terms, weights, strict=True)
            ]
            return _is_enough([-whole if group[0].is_added else whole, *bounds])
        return True

    trials = choices(styles, range(len(bases)), [(), *sorted(mixtures, key=sum)])
    by_cost = sorted(trials, key=lambda x: (x[0] != "tangent", bases[x[1]][0].total_degree() + bool(x[2])))
    for count, (style, base, mixture) in enumerate(by_cost):
        table.setting.budget.spend(int(count % TRIALS_A_UNIT == 0))
        failing = next((k for k, row in enumerate(rows) if not holds(row, base, mixture, style)), None)
        if failing is not None:
            rows.insert(0, rows.pop(failing))
            continue
        forms = [
            sum((c * SYMBOLS[n] for c, n in zip(mixture, order, strict=False)), ZERO) for order in orders
        ]
        yield list(map(mul, bases[base], forms)) if mixture else bases[base], style
