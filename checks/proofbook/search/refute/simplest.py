"""Simple numbers near a given one, so that a witness reads 1/2 and not 0.50003."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from mpmath import mp

from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.sorts import is_array, is_number
from proofbook.language.terms import Term, num
from proofbook.numerics.points import SIMPLE
from proofbook.numerics.reals import Real, to_float, to_fraction

_IRRATIONAL = 40
_MAX_ROUNDING = 24


def trailing_zeros(whole: int) -> int:
    """How many decimal zeros a number ends in."""
    count = 0
    while whole and whole % 10 == 0:
        whole, count = whole // 10, count + 1
    return count


def _bits(whole: int) -> float:
    zeros = trailing_zeros(whole)
    return math.log2(whole // 10**zeros or 1) + 3.3 * math.log2(1 + zeros)


def complexity(value: Term | Fraction) -> float:
    """About the bits that it takes to write a number down."""
    if isinstance(value, Term):
        return complexity(value.data) if value.op == "num" else _IRRATIONAL + value.size
    return _bits(abs(value.numerator)) + 1.1 * _bits(value.denominator) + 1.2 * (value < 0)


def simpler_numbers(value: Fraction) -> list[Fraction]:
    """Small fractions, roundings of `value` and powers of ten on its side of 1, simplest first."""
    found = {*SIMPLE, *[value.limit_denominator(limit) for limit in (5, 12, 40, 300)]}
    if value:
        side = 1 if value > 0 else -1
        size = math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator))
        for unit in (Fraction(10) ** (size - digits) for digits in range(_MAX_ROUNDING)):
            found |= {math.floor(value / unit) * unit, math.ceil(value / unit) * unit}
        found |= {side * Fraction(10) ** int(size * share / 8) for share in range(8)}
        found |= {side * factor * Fraction(10) ** size for factor in (Fraction(1, 10), Fraction(1, 2), 2, 5)}
        anchor = value.limit_denominator(4)
        if 0 < abs(value - anchor) * 100 < 1:
            found |= {anchor + Fraction(1 if value > anchor else -1, 10**k) for k in range(1, _MAX_ROUNDING)}
    return sorted(found, key=lambda number: (complexity(number), number))


def tidied(value: Term) -> Term:
    """A closed term with its rational arithmetic done."""
    value = value.with_args(map(tidied, value.args))
    if value.loose or not (is_number(value.sort) or is_array(value.sort)):
        return value
    return min(value, normal(value), key=lambda term: term.size)


def denominators(value: Fraction, largest: int) -> Iterator[int]:
    """Those of the convergents of a continued fraction."""
    before, current = 0, 1
    while value % 1 and current < largest:
        value = 1 / (value % 1)
        before, current = current, math.floor(value) * current + before
        if current < largest:
            yield current


_SHAPES: list[tuple[Callable[[Real], Real], Callable[[Term], Term]]] = [
    (lambda x: x * x, b.sqrt),
    (mp.log, b.exp),
    (lambda x: mp.exp(min(x, 50)), b.log),
    (lambda x: x / mp.pi, lambda q: q * b.PI),
    (lambda x: x / mp.e, lambda q: q * b.EULER),
    (lambda x: x * mp.e, lambda q: q / b.EULER),
    (lambda x: x**3, lambda q: q ** num(1, 3)),
    (lambda x: mp.log(1 + x), lambda q: b.exp(q) - 1),
    (lambda x: x / mp.ln2, lambda q: q * b.log(2)),
    (lambda x: x * mp.ln2, lambda q: q / b.log(2)),
]


def _fraction(x: Real, largest: int) -> Fraction | None:
    if not x or abs(mp.mag(x)) > 24:
        return None
    near = to_fraction(x).limit_denominator(largest)
    return near if abs(to_float(near) - x) * 10**8 < min(1, abs(x)) else None


def closed_forms(value: Fraction) -> Iterator[Fraction | Term]:
    """Short exact numbers that agree with `value` to about eight digits."""
    x = abs(to_float(value))
    if not x or abs(mp.mag(x)) > 200:
        return
    if (near := _fraction(x, 2000)) is not None:
        yield near if value > 0 else -near
    for undo, shape in _SHAPES:
        if (near := _fraction(undo(x), 100)) is not None:
            yield shape(num(near)) if value > 0 else -shape(num(near))
    for centre in (Fraction(k, 4) for k in range(-12, 13) if k):
        if (square := _fraction(to_float(value - centre) ** 2, 64)) is not None and near is None:
            yield centre + b.sqrt(square) if value > centre else centre - b.sqrt(square)
