"""Brings the sign of an algebraic expression down to the signs of polynomials."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from math import comb

from proofbook.language.terms import Term, make
from proofbook.search.core.steps import need
from proofbook.search.positivity.cones import by_cones, first_cones
from proofbook.search.positivity.setting import Reciprocal, Setting, Solution
from proofbook.search.positivity.signs import (
    ONE,
    SYMBOLS,
    ZERO,
    Equation,
    Poly,
    Sign,
    SignedSquare,
    by_contradiction,
    derived,
    equation_of,
    homogeneous_parts,
    is_invertible,
    powers_of,
    product,
    symbols_in,
    term_of,
)

MAX_ROOTS = 2


class Depth(IntEnum):
    """How hard to try. Each value is the number of cuts that the cones may have."""

    SIDE = 12
    CONES = 250
    SQUARES = 0


def sign_of(setting: Setting, poly: Poly, depth: Depth = Depth.SIDE) -> Sign | None:
    """That a polynomial in the symbols is not negative, or even positive."""
    if poly.is_constant():
        value = poly.leading_coefficient() if poly else 0
        return derived(poly, [SignedSquare(value)] if value else []) if value >= 0 else None
    key = str(poly), depth
    if key not in setting.answers:
        setting.answers[key] = None
        setting.charge(poly, poly)
        setting.answers[key] = _at_sight(setting, poly) or _reduced(setting, poly, depth)
    return setting.answers[key]


def _at_sight(setting: Setting, poly: Poly) -> Sign | None:
    """A multiple of a hypothesis, or positive coefficients in symbols that are not negative."""
    lead = poly.leading_coefficient()
    for sign in setting.signs:
        ratio = lead / sign.poly.leading_coefficient() if len(sign.poly) == len(poly) else 0
        if ratio > 0 and sign.poly * ratio == poly:
            return sign if ratio == 1 else derived(poly, [SignedSquare(ratio, (sign,))])
    known = {symbols_in(x.poly)[0]: x for x in reversed(setting.signs) if x.poly in SYMBOLS}
    present = symbols_in(poly)
    if min(poly.coeffs()) < 0 or not known.keys() >= set(present):
        return None
    summands = [
        SignedSquare(
            coefficient, tuple(known[number] for number in present for _ in range(exponents[number]))
        )
        for exponents, coefficient in poly.terms()
    ]
    return derived(poly, summands)


def either_sign(setting: Setting, poly: Poly) -> Sign | None:
    """The sign of a polynomial or of its opposite."""
    first = poly if not poly or sum(poly.coeffs()) >= 0 else -poly
    return sign_of(setting, first) or sign_of(setting, -first)


def _reduced(setting: Setting, poly: Poly, depth: Depth) -> Sign | None:
    setting.budget.spend()
    if sum(number in setting.roots for number in setting.under(poly)) > MAX_ROOTS:
        return None
    if not setting.reciprocals.keys().isdisjoint(symbols_in(poly)):
        numerator, multipliers, rest = cleared(setting, poly)
        found = sign_of(setting, numerator, depth)
        return found and derived(poly, [SignedSquare(1, (found,)), *rest.parts], multipliers)
    if not setting.roots.keys().isdisjoint(symbols_in(poly)):
        return _without_a_root(setting, poly, depth)
    return _by_factors(setting, poly, depth)


def cleared(setting: Setting, poly: Poly) -> tuple[Poly, list[Sign], Equation]:
    """A numerator, positive multipliers, and the equation of their product with `poly` less the numerator."""
    multipliers: list[Sign] = []
    rest = Equation(ZERO)
    while present := [number for number in symbols_in(poly) if number in setting.reciprocals]:
        number = max(present, key=lambda number: len(setting.under(SYMBOLS[number])))
        denominator, unit = setting.reciprocals[number]
        numerator, coefficients = ZERO, powers_of(poly, number)
        for coefficient in coefficients:
            numerator = numerator * denominator + coefficient
        setting.charge(numerator, numerator)
        whole, signs = denominator ** (len(coefficients) - 1), []
        for factor, exponent in (whole / whole.gcd(numerator)).factor()[1]:
            found, count = either_sign(setting, factor), exponent
            if found is None:
                found, count = derived(factor**2, [SignedSquare(1, (), factor)]), (exponent + 1) // 2
                inverse, law = (SYMBOLS[number] * denominator / factor) ** 2, unit.times(unit.poly + 2)
            else:
                inverse, law = SYMBOLS[number] * denominator / found.poly, unit
            signs += [is_invertible(found, inverse, law)] * count
        multiplier = product(sign.poly for sign in signs)
        numerator = numerator * multiplier / whole
        earlier = tuple(part._replace(signs=(*part.signs, *signs)) for part in rest.parts)
        rest = Equation(rest.poly * multiplier, earlier).plus(unit.giving(poly * multiplier - numerator))
        poly, multipliers = numerator, multipliers + signs
    return poly, multipliers, rest


def reciprocal(setting: Setting, poly: Poly) -> Poly:
    """One over a polynomial, which may take a new symbol. Raises `Stuck` unless it is plainly not 0."""
    if poly.is_constant():
        return ONE / need(poly.leading_coefficient() if poly else None)
    number = setting.symbol(make("div", 1, term_of(poly, setting.atoms)))
    if number not in setting.reciprocals:
        define_reciprocal(setting, number, poly, nonzero(setting, poly))
    return SYMBOLS[number]


def nonzero(setting: Setting, poly: Poly) -> Sign:
    """Raises `Stuck` unless a polynomial is plainly positive or plainly negative."""
    found = need(either_sign(setting, poly))
    need(found.op == "gt")
    vanishes = Sign("eq", found.poly)
    return Sign("ne", found.poly, [[SignedSquare(1, (found,)), SignedSquare(-1, (vanishes,))]])


def define_reciprocal(setting: Setting, number: int, denominator: Poly, condition: Sign) -> None:
    """Note what the kernel's definition says of a reciprocal, given that the denominator is not 0."""
    atom: Term = setting.atoms[number]
    unit = Sign("eq", SYMBOLS[number] * denominator - 1, source=atom, needs=(condition,))
    setting.reciprocals[number] = Reciprocal(denominator, equation_of(unit))


def by_powers(larger: Sign, smaller: Poly, order: int, gap: Sign, rest: Equation) -> Sign:
    """x >= y, where x >= 0 is `larger`, and x^order - y^order is `gap` plus `rest`."""

    def summands(denial: Sign) -> Iterator[SignedSquare]:
        yield from (SignedSquare(1, (gap,)), *rest.parts)
        for k in range(1, order + 1):
            yield SignedSquare(comb(order, k), (denial,) * k + (larger,) * (order - k))

    return by_contradiction(larger.poly - smaller, gap.op == "gt", summands)


def lowered(setting: Setting, poly: Poly) -> tuple[Poly, Equation]:
    """With each root to a power below its order, and the equation of the old polynomial less the new."""
    rest = Equation(ZERO)
    for number in sorted(setting.roots, key=lambda number: -len(setting.under(SYMBOLS[number]))):
        order, radicand, equation, _ = setting.roots[number]
        coefficients = powers_of(poly, number)
        if len(coefficients) > order:
            terms = [
                c * radicand ** (k // order) * SYMBOLS[number] ** (k % order)
                for k, c in enumerate(coefficients)
            ]
            lower = sum(terms, ZERO)
            poly, rest = lower, rest.plus(equation.giving(poly - lower))
    return poly, rest


def compared_by_powers(setting: Setting, parts: tuple[Poly, Poly], order: int, depth: Depth) -> Sign | None:
    """The sign of a sum of two parts, where the power of one that is not negative outweighs the other's."""
    for larger, other in (parts, parts[::-1]):
        if sign := sign_of(setting, larger):
            if (also := sign_of(setting, other)) is not None:
                return derived(larger + other, [SignedSquare(1, (sign,)), SignedSquare(1, (also,))])
            setting.charge(*[larger, other] * order**2)
            gap, rest = lowered(setting, larger**order - (-other) ** order)
            if found := sign_of(setting, gap, depth):
                return by_powers(sign, -other, order, found, rest)
    return None


def _without_a_root(setting: Setting, poly: Poly, depth: Depth) -> Sign | None:
    lower, rest = lowered(setting, poly)
    if rest.parts:
        found = sign_of(setting, lower, depth)
        return found and derived(poly, [SignedSquare(1, (found,)), *rest.parts])
    present = [number for number in symbols_in(poly) if number in setting.roots]
    number = max(present, key=lambda number: len(setting.under(SYMBOLS[number])))
    plain, *others = powers_of(poly, number)
    if sum(map(bool, others)) > 1:
        return None
    if not plain:
        found, root = sign_of(setting, others[-1], depth), root_sign(setting, number)
        return found and derived(poly, [SignedSquare(1, (found, *[root] * len(others)))])
    return compared_by_powers(setting, (plain, poly - plain), setting.roots[number].order, depth)


def root_sign(setting: Setting, number: int) -> Sign:
    """A root is not negative, and is positive if its radicand is."""
    order, radicand, equation, sign = setting.roots[number]
    inside = sign_of(setting, radicand)
    if inside is None or inside.op != "gt":
        return sign
    power = [sign] * (order - 1)
    return by_contradiction(
        sign.poly,
        True,
        lambda denial: [SignedSquare(1, (denial, *power)), SignedSquare(1, (inside,)), *equation.parts],
    )


def _by_factors(setting: Setting, poly: Poly, depth: Depth) -> Sign | None:
    """Squares, and small factors whose sign is plain, are set aside."""
    signs, root = [], ONE
    factors = sorted(poly.factor()[1], key=lambda pair: (pair[1] % 2, len(pair[0])))
    for place, (factor, exponent) in enumerate(factors, 1):
        is_last = place == len(factors) and exponent == 1
        if not is_last and (found := either_sign(setting, factor)) is not None:
            signs += [found] * exponent
        else:
            root = root * factor ** (exponent // 2)
    rest = poly / product([root, root, *[sign.poly for sign in signs]])
    found = sign_of(setting, rest) if rest.is_constant() else _of_a_polynomial(setting, rest, depth)
    if found is None or rest == poly:
        return found
    return derived(poly, [SignedSquare(1, (found, *signs), root)])


def _of_a_polynomial(setting: Setting, poly: Poly, depth: Depth) -> Sign | None:
    if depth != Depth.SQUARES and (found := by_cones(setting, poly, depth)):
        return found
    present = set(symbols_in(poly))
    equations = [x for x in setting.equations if not present.isdisjoint(symbols_in(x.poly))]
    bounds = [x for x in setting.signs if present.issuperset(symbols_in(x.poly)) and len(x.poly) > 1]
    is_homogeneous = len(homogeneous_parts(poly)) == 1
    constraints: list[Equation | Sign] = [*equations, *bounds]
    for constraint in () if is_homogeneous else constraints:
        if found := _homogenised(setting, poly, constraint, depth):
            return found
    is_free = depth == Depth.SQUARES and bool(first_cones(setting, poly))
    # To homogenise by one linear equation loses nothing, so solving it would add nothing.
    is_spent = len(equations) == 1 and _fixes_a_positive_sum(setting, equations[0])
    if is_spent and not is_free and not bounds:
        return None
    if equations and not is_free and (found := _by_solving(setting, poly, equations, depth)):
        return found
    is_curved = any(bound.poly.total_degree() > 1 for bound in bounds)
    if depth != Depth.SQUARES or not (is_free or equations or is_curved):
        return None
    # numpy, scipy and Clarabel take a while to load.
    from proofbook.search.positivity.bases import by_squares

    return by_squares(setting, poly, is_free)


def _fixes_a_positive_sum(setting: Setting, equation: Equation) -> bool:
    parts = homogeneous_parts(equation.poly)
    return parts.keys() == {0, 1} and either_sign(setting, parts[1]) is not None


def _homogenised(setting: Setting, poly: Poly, constraint: Equation | Sign, depth: Depth) -> Sign | None:
    """A constraint that compares forms of two degrees lets a ratio of them stand for 1."""
    sides, parts = homogeneous_parts(constraint.poly), homogeneous_parts(poly)
    if len(sides) != 2 or any(map(setting.is_defined, symbols_in(constraint.poly))):
        return None
    (least, low), (most, high) = sides.items()
    step, first = most - least, min(parts)
    classes = {degree % step for degree in parts}
    if len(classes) == 2 and isinstance(constraint, Equation):
        own = sum((part for degree, part in parts.items() if (degree - first) % step == 0), ZERO)
        return compared_by_powers(setting, (own, poly - own), step, depth)
    lower = either_sign(setting, low)
    if len(classes) > 1 or lower is None or lower.op != "gt":
        return None
    upper, count = -high if lower.poly == low else high, (max(parts) - first) // step
    powers = {(degree - first) // step: part for degree, part in parts.items()}
    form = sum((part * lower.poly**k * upper ** (count - k) for k, part in powers.items()), ZERO)
    if isinstance(constraint, Equation):
        found, rest = sign_of(setting, form, depth), constraint.giving(poly * lower.poly**count - form)
        return found and derived(poly, [SignedSquare(1, (found,)), *rest.parts], [lower] * count)
    higher = sign_of(setting, upper)
    # With an inequality, the terms above one degree must move one way, and those below it the other.
    for fixed in range(count + 1) if higher and higher.op == "gt" else ():
        multipliers = [lower] * fixed + [need(higher)] * (count - fixed)
        slack = sign_of(setting, (poly * product(x.poly for x in multipliers) - form) / constraint.poly)
        if slack and (found := sign_of(setting, form, depth)):
            return derived(
                poly, [SignedSquare(1, (found,)), SignedSquare(1, (slack, constraint))], multipliers
            )
    return None


def solution_of(setting: Setting, equation: Equation, number: int) -> Solution:
    """Solve an equation for a symbol. Raises `Stuck` unless it is linear, with a slope that is not 0."""
    coefficients = powers_of(equation.poly, number)
    need(len(coefficients) == 2 and not setting.is_defined(number))
    inverse = reciprocal(setting, coefficients[1])
    solved = equation.times(inverse)
    if not inverse.is_constant():
        solved = solved.plus(setting.reciprocals[symbols_in(inverse)[0]].equation.times(-SYMBOLS[number]))
    return Solution(number, solved)


def _by_solving(setting: Setting, poly: Poly, equations: list[Equation], depth: Depth) -> Sign | None:
    """Solving for a second symbol would leave the same question, so only the simplest is tried."""
    slopes = [(x, n, powers_of(x.poly, n)[1:]) for x in equations for n in symbols_in(x.poly)]
    linear = [(x, n, slope[0]) for x, n, slope in slopes if len(slope) == 1 and not setting.is_defined(n)]
    with setting.on_trial() as trial:
        equation, number, _ = need(min(linear, key=lambda x: (x[2].total_degree(), len(x[2])), default=None))
        solution = solution_of(trial, equation, number)
        changed, difference = solution.put_in(poly)
        trial.equations = [other for other in trial.equations if other is not equation]
        found = need(sign_of(solution.applied_to(trial), changed, depth))
        return derived(poly, [SignedSquare(1, (found,)), *difference.times(-1).parts])
    return None
