"""Points in floating point that meet a setting's hypotheses. A guess that fails at one is not worked out."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import cache
from itertools import permutations
from random import Random

from proofbook.search.positivity.setting import Setting
from proofbook.search.positivity.signs import SYMBOLS, Poly, symbols_in

TOLERANCE = 1e-9
_SCALES = [2.0**k for k in range(-12, 13, 2)]
_Terms = list[tuple[float, list[tuple[int, int]]]]


class FloatPoint:
    """Values of the variables, from which those of the roots and reciprocals follow."""

    def __init__(self, table: FloatPoints, values: dict[int, float]) -> None:
        self.table, self.values = table, values

    def _symbol(self, number: int) -> float:
        if number not in self.values:
            setting = self.table.setting
            if number in setting.roots:
                order, radicand, *_ = setting.roots[number]
                self.values[number] = math.pow(self(radicand), 1 / order)
            else:
                self.values[number] = 1 / self(setting.reciprocals[number].denominator)
        return self.values[number]

    def __call__(self, poly: Poly) -> float:
        """Raises an `ArithmeticError`, a `ValueError` or a `KeyError` where there is no value."""
        return sum(
            c * math.prod(self._symbol(n) ** k for n, k in powers) for c, powers in self.table.terms(poly)
        )


@cache
def _directions(size: int) -> list[tuple[float, ...]]:
    """Near the middle, where the curvature decides, and near the faces and corners."""
    random = Random(0)
    found = [
        tuple(math.exp(random.uniform(-spread, spread)) for _ in range(size))
        for spread in (0.03, 0.3, 1, 2, 4, 7)
        for _ in range(6)
    ]
    for values in ((1, 1, 1e-3), (1, 1e-3, 1e-3), (1, 1, 0.3), (1, 0.3, 0.3), (1, 2, 1e-3), (1, 0.02, 1e-4)):
        found += list(dict.fromkeys(permutations((values * size)[:size])))[:6]
    return found


class FloatPoints:
    """The points, for the variables that `numbers` lists."""

    def __init__(self, setting: Setting, numbers: list[int]) -> None:
        self.setting, self.numbers = setting, numbers
        self._terms: dict[int, tuple[Poly, _Terms]] = {}
        known = [x.poly for x in setting.signs if self._is_about(x.poly)]
        equations = [x.poly for x in setting.equations if self._is_about(x.poly)]
        free = [SYMBOLS[number] not in known for number in numbers]
        tight = equations or [x for x in known if len({sum(powers) for powers in x.monoms()}) > 1]
        setting.budget.spend(10 if tight else 2)
        self.points: list[FloatPoint] = []
        for count, direction in enumerate(_directions(len(numbers))):
            signed = [
                -x if is_free and count % 7 == k else x
                for k, (x, is_free) in enumerate(zip(direction, free, strict=True))
            ]
            with suppress(ArithmeticError, ValueError, KeyError):
                scale = (
                    self._onto(tight[0], signed)
                    if tight and (equations or count % 2)
                    else 3.0 ** (count % 5 - 2)
                )
                point = self.at([x * scale for x in signed])
                if all(point(x) >= -TOLERANCE for x in known) and all(
                    abs(point(x)) < 1e-6 for x in equations[1:]
                ):
                    self.points.append(point)

    def _is_about(self, poly: Poly) -> bool:
        return all(n in self.numbers or self.setting.is_defined(n) for n in self.setting.under(poly))

    def terms(self, poly: Poly) -> _Terms:
        """The coefficients and powers of a polynomial."""
        if id(poly) not in self._terms:
            present = symbols_in(poly)
            found = [
                (float(c), [(n, int(powers[n])) for n in present if powers[n]]) for powers, c in poly.terms()
            ]
            self._terms[id(poly)] = poly, found
        return self._terms[id(poly)][1]

    def at(self, values: list[float]) -> FloatPoint:
        """A point that need not meet the hypotheses."""
        return FloatPoint(self, dict(zip(self.numbers, values, strict=True)))

    def _onto(self, poly: Poly, direction: list[float]) -> float:
        """The scale at which a polynomial is 0 along a ray, by the Illinois method."""

        def value(scale: float) -> float:
            return self.at([x * scale for x in direction])(poly)

        low = min(_SCALES)
        first = value(low)
        for high in _SCALES[1:]:
            if (last := value(high)) * first <= 0:
                break
            low, first = high, last
        else:
            raise ValueError
        for _ in range(40):
            middle = (low * last - high * first) / (last - first)
            found = value(middle)
            low, first = (high, last) if found * last < 0 else (low, first / 2)
            high, last = middle, found
            if abs(high - low) < 1e-14 * high or not found:
                break
        return high
