"""Writes a very large or very small number shortly."""

from __future__ import annotations

from fractions import Fraction

from proofbook.language.terms import Term, num


def compact(value: Term) -> Term:
    """A number with a long run of zeros as a multiple of a power of ten."""
    if value.op != "num" or not value.data:
        return value
    top, bottom = value.data.numerator, value.data.denominator
    for exponent in (_zeros(top), -_zeros(bottom)):
        factor = value.data / Fraction(10) ** exponent
        if abs(exponent) >= 6 and factor.denominator == 1:
            power = num(10) ** exponent
            return power if factor == 1 else -power if factor == -1 else num(factor) * power
    return value


def _zeros(whole: int) -> int:
    count = 0
    while whole % 10 == 0:
        whole, count = whole // 10, count + 1
    return count
