"""The terms of a polynomial that hold roots, each with the equation of its power."""

from __future__ import annotations

import math
from typing import NamedTuple

from flint import fmpq

from proofbook.search.core.steps import Stuck, need
from proofbook.search.positivity.reduction import (
    either_sign,
    lowered,
    root_sign,
    sign_of,
)
from proofbook.search.positivity.setting import Root, Setting
from proofbook.search.positivity.signs import (
    ONE,
    RING,
    SYMBOLS,
    Equation,
    Poly,
    Sign,
    SignedSquare,
    by_contradiction,
    derived,
    equation_of,
    product,
    symbols_in,
)

MAX_TERMS = 7
MAX_ORDER = 6


class Radical(NamedTuple):
    """The term `factor` * T. `sign` is that of T, and T^`order` * `below` - `above` is 0 by `equation`."""

    factor: Sign
    is_added: bool
    sign: Sign
    order: int
    above: Poly
    below: Poly
    equation: Equation


class Guess(NamedTuple):
    """A quotient of polynomials that a radical is compared with."""

    above: Poly
    below: Poly = ONE


def define_root(setting: Setting, number: int, order: int, radicand: Poly, condition: Sign) -> None:
    """Note what the kernel's definition says of a root, given that what is under it is not negative."""
    atom, strict = setting.atoms[number], condition
    if condition.op == "gt":
        condition = by_contradiction(
            strict.poly, False, lambda x: [SignedSquare(1, (x,)), SignedSquare(1, (strict,))]
        )
    power = Sign("eq", SYMBOLS[number] ** order - radicand, source=atom, needs=(condition,))
    sign = Sign("ge", SYMBOLS[number], source=atom, needs=(condition,))
    setting.roots[number] = Root(order, radicand, equation_of(power), sign)
    setting.signs.append(root_sign(setting, number))


def _root_under(setting: Setting, number: int) -> int | None:
    """The root that a symbol is, or whose reciprocal it is."""
    if number in setting.reciprocals and setting.reciprocals[number].denominator in SYMBOLS:
        number = symbols_in(setting.reciprocals[number].denominator)[0]
    return number if number in setting.roots else None


def _radical(setting: Setting, powers: dict[int, int], coefficient: Poly) -> Radical:
    roots = {number: need_root(setting, number) for number in powers}
    order = math.lcm(*[setting.roots[root].order for root in roots.values()])
    whole = product(SYMBOLS[number] ** k for number, k in powers.items())
    over, under = (
        product(SYMBOLS[roots[n]] ** k for n, k in powers.items() if (n in setting.roots) == is_root)
        for is_root in (True, False)
    )
    (above, to_above), (below, to_below) = lowered(setting, over**order), lowered(setting, under**order)
    equation, rest = to_above.plus(to_below.times(-(whole**order))), (whole * under) ** order
    for number in powers.keys() & setting.reciprocals.keys():
        unit = setting.reciprocals[number].equation
        quotient, rest = divmod(rest, unit.poly)
        equation = equation.plus(unit.times(quotient))
    need(order <= MAX_ORDER and equation.poly == whole**order * below - above)
    signs = [need(sign_of(setting, SYMBOLS[number])) for number, k in powers.items() for _ in range(k)]
    factor = need(either_sign(setting, coefficient))
    sign = derived(whole, [SignedSquare(1, tuple(signs))])
    return Radical(factor, factor.poly == coefficient, sign, order, above, below, equation)


def need_root(setting: Setting, number: int) -> int:
    """Raises `Stuck` unless the symbol is a root or its reciprocal."""
    if (root := _root_under(setting, number)) is None:
        raise Stuck
    return root


def radicals_in(setting: Setting, poly: Poly) -> list[Radical]:
    """The terms with a root of a variable, by their products of roots."""
    varying = [
        number
        for number in symbols_in(poly)
        if (root := _root_under(setting, number)) is not None
        and not setting.roots[root].radicand.is_constant()
    ]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
    for exponents, coefficient in poly.terms():
        rest = tuple(0 if number in varying else k for number, k in enumerate(exponents))
        groups.setdefault(tuple(int(exponents[number]) for number in varying), {})[rest] = coefficient
    groups.pop((0,) * len(varying), None)
    need(0 < len(groups) <= MAX_TERMS)
    return [
        _radical(setting, {n: k for n, k in zip(varying, powers, strict=True) if k}, RING.from_dict(terms))
        for powers, terms in groups.items()
    ]
