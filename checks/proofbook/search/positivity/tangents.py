"""Bounds the terms with roots by rational functions, each tight where the term equals a guess at it.

If T^q = F, then for every positive t the inequality of the means gives

    q t F / ((q - 1) F + t^q)  <=  T  <=  (F / t^(q-1) + (q - 1) t) / q,

and the weaker tangent t (q + 1 - t^q / F) / q <= T. A guess that agrees with T to first order where all the
variables are equal gives Newton's bounds. Guesses that share out the other side in proportion to some weights
give Jensen's and Hölder's inequalities.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from itertools import product as choices
from operator import mul
from typing import NamedTuple

from flint import fmpq

from proofbook.language.terms import Term, num
from proofbook.search.core.budget import Allowance
from proofbook.search.core.steps import Stuck, attempt, need
from proofbook.search.positivity.floats import TOLERANCE, FloatPoints
from proofbook.search.positivity.reduction import (
    Depth,
    by_powers,
    either_sign,
    lowered,
    reciprocal,
    root_sign,
    sign_of,
    solution_of,
)
from proofbook.search.positivity.setting import Root, Setting
from proofbook.search.positivity.signs import (
    MAX_SYMBOLS,
    ONE,
    RING,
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
    product,
    symbols_in,
)

MAX_TERMS = 7
MAX_ORDER = 6
# The coefficients of a linear form in a share. In more variables only the first few are tried.
MIXTURES = (0, 1, 2, 3, 5, 8)
MAX_GUESSES, TRIALS_A_UNIT = 6, 60


class _Radical(NamedTuple):
    """The term `factor` * T. `sign` is that of T, and T^`order` * `below` - `above` is 0 by `equation`."""

    factor: Sign
    is_added: bool
    sign: Sign
    order: int
    above: Poly
    below: Poly
    equation: Equation


# At a point: what is shared out; each term with its factor and value; its variables; the simple factors.
_Row = tuple[float, list[tuple[_Radical, float, float]], list[list[float]], list[list[float]]]


class _Ratio(NamedTuple):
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


def _radical(setting: Setting, powers: dict[int, int], coefficient: Poly) -> _Radical:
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
    return _Radical(factor, factor.poly == coefficient, sign, order, above, below, equation)


def need_root(setting: Setting, number: int) -> int:
    """Raises `Stuck` unless the symbol is a root or its reciprocal."""
    if (root := _root_under(setting, number)) is None:
        raise Stuck
    return root


def _radicals(setting: Setting, poly: Poly) -> list[_Radical]:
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


def _bound(setting: Setting, term: _Radical, guess: _Ratio, style: str) -> tuple[Poly, Sign]:
    """A bound on T, on the side that the goal needs, and the sign of the difference."""
    q, whole = term.order, term.sign.poly
    top, bottom = (need(sign_of(setting, part)) for part in guess)
    x, y = derived(whole * bottom.poly, [SignedSquare(1, (term.sign, bottom))]), top
    below, above = need(sign_of(setting, term.below)), term.above * bottom.poly**q
    # Times `below`, x^q is `above`.
    law = term.equation.times(bottom.poly**q)
    if style == "direct":
        need(below.op == "gt")
        gap = above - y.poly**q * term.below if term.is_added else y.poly**q * term.below - above
        found = need(sign_of(setting, gap))
        larger, smaller = (x, y) if term.is_added else (y, x)
        parts = [SignedSquare(1, (found,)), *law.times(1 if term.is_added else -1).parts]
        power = derived(larger.poly**q - smaller.poly**q, parts, [below])
        sign, slope, level = by_powers(larger, smaller.poly, q, power, Equation(ZERO)), bottom.poly, y.poly
    else:
        order, extra = (
            (q + 1, ()) if style == "tangent" and term.is_added else (q, (x,) if term.is_added else ())
        )
        heavy, light = (x, y) if term.is_added else (y, x)
        # (n - 1) a^n - n a^(n-1) b + b^n is (a - b)^2 times the sum of (k + 1) a^k b^(n-2-k).
        squares = [
            SignedSquare(k + 1, (below, *extra, *[heavy] * k, *[light] * (order - 2 - k)), x.poly - y.poly)
            for k in range(order - 1)
        ]
        if not term.is_added:
            slope, level = (
                q * bottom.poly * y.poly ** (q - 1) * term.below,
                above + (q - 1) * y.poly**q * term.below,
            )
            rest = law.times(-1)
        elif style == "tangent":
            slope, level = q * bottom.poly * above, y.poly * ((q + 1) * above - y.poly**q * term.below)
            rest = law.times((q + 1) * y.poly - q * x.poly)
        else:
            slope, level = bottom.poly * ((q - 1) * above + y.poly**q * term.below), q * y.poly * above
            rest = law.times(q * y.poly - (q - 1) * x.poly)
        gap = slope * whole - level
        sign = derived(gap if term.is_added else -gap, [*squares, *rest.parts])
    # Divided by its slope in T, the bound is a rational function.
    inverse, steep = reciprocal(setting, slope), need(sign_of(setting, slope))
    unit = Equation(ZERO) if inverse.is_constant() else setting.reciprocals[symbols_in(inverse)[0]].equation
    direction = 1 if term.is_added else -1
    parts = [SignedSquare(1, (sign,)), *unit.times(-direction * level).parts]
    return level * inverse, derived(
        direction * (whole - level * inverse), parts, [is_invertible(steep, inverse, unit)]
    )


def _variables(setting: Setting, poly: Poly) -> list[int]:
    return sorted(number for number in setting.under(poly) if not setting.is_defined(number))


def _exact_root(value: fmpq, order: int) -> fmpq:
    need(value > 0)
    root = fmpq(value.p.root(order), value.q.root(order))
    need(root**order == value)
    return root


def _middle(setting: Setting, numbers: list[int]) -> list[fmpq]:
    """The point with equal coordinates at which the first curved or affine constraint is tight, or else 1."""
    value = fmpq(1)
    for constraint in [x.poly for x in setting.equations] + [x.poly for x in setting.signs]:
        if set(symbols_in(constraint)) == set(numbers):
            diagonal = constraint.compose(*[SYMBOLS[0]] * MAX_SYMBOLS)
            linear = [
                factor for factor, _ in diagonal.factor()[1] if factor.total_degree() == 1 < len(factor)
            ]
            if zeros := [z for f in linear if (z := -f.coeffs()[1] / f.coeffs()[0]) > 0]:
                value = zeros[0]
                break
    return [value] * MAX_SYMBOLS


def _at(setting: Setting, poly: Poly, point: list[fmpq], number: int) -> tuple[fmpq, fmpq]:
    """The value of a polynomial in variables and reciprocals at a point, and its slope along one variable."""
    values, slopes = list(point), {number: fmpq(1)}
    for other in symbols_in(poly):
        need(other not in setting.roots)
        if other in setting.reciprocals:
            value, slope = _at(setting, setting.reciprocals[other].denominator, point, number)
            need(value != 0)
            values[other], slopes[other] = 1 / value, -slope / value**2
    return poly(*values), sum((poly.derivative(x)(*values) * slope for x, slope in slopes.items()), fmpq(0))


def _local_guess(setting: Setting, term: _Radical, numbers: list[int], style: int) -> _Ratio:
    """T's value in the middle (style 0), or a ratio of positive linear forms with T's slopes there too."""
    point = _middle(setting, numbers)
    elasticities = {}
    for number in numbers:
        (above, up), (below, down) = (_at(setting, poly, point, number) for poly in (term.above, term.below))
        need(above > 0 and below > 0)
        elasticities[number] = (up / above - down / below) * point[0] / term.order
    guess = [ONE * _exact_root(above / below, term.order), ONE]
    for side, direction in enumerate((1, -1) if style else ()):
        weights = {n: direction * e for n, e in elasticities.items() if direction * e > 0}
        if total := sum(weights.values()):
            # A mean of the variables, to a whole power. A constant makes up a fractional degree.
            degree = int(total.ceil())
            mean = sum((SYMBOLS[n] * w for n, w in weights.items()), ZERO) / point[0] + degree - total
            guess[side] = guess[side] * (mean / degree) ** degree
    return _Ratio(*guess)


def _estimate(term: _Radical, style: str, value: float, guess: float) -> float:
    """What `_bound` gives, with its sign in the sum, where T has a value."""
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


def _seems_enough(table: FloatPoints, plain: Poly, guesses: list[tuple[_Radical, _Ratio, str]]) -> bool:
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


def _rotations(table: FloatPoints, group: list[_Radical]) -> list[list[int]]:
    """For each term, the order of the variables in which it looks like the first, if each has one."""
    numbers = sorted(table.numbers, key=lambda number: str(table.setting.atoms[number]))
    values = {number: 1 + k / 7 + k * k / 31 for k, number in enumerate(numbers)}

    def size(term: _Radical, order: list[int]) -> float:
        moved = dict(zip(numbers, order, strict=True))
        at = table.at([values[moved[number]] for number in table.numbers])
        return at(term.sign.poly) * at(term.factor.poly)

    orders = [numbers[k:] + numbers[:k] for k in range(len(numbers))]
    with suppress(ArithmeticError, ValueError, StopIteration):
        return [
            next(x for x in orders if math.isclose(size(group[0], x), size(term, numbers))) for term in group
        ]
    return []


def _weights(table: FloatPoints, group: list[_Radical], share: Poly) -> Iterator[tuple[list[Poly], str]]:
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


def _lowest(above: Poly, below: Poly) -> _Ratio:
    need(bool(below))
    common = above.gcd(below)
    return _Ratio(above / common, below / common)


def _bounded(setting: Setting, plain: Poly, guesses: list[tuple[_Radical, _Ratio, str]], poly: Poly) -> Sign:
    """`plain` has all of `poly` but the terms that are guessed at."""
    summands = []
    for term, guess, style in guesses:
        bound, sign = _bound(setting, term, guess, style)
        plain = plain + (bound if term.is_added else -bound) * term.factor.poly
        summands.append(SignedSquare(1, (term.factor, sign)))
    found = attempt(setting.budget, lambda: sign_of(setting, plain, Depth.CONES), Allowance.TERMWISE)
    return derived(poly, [SignedSquare(1, (need(found),)), *summands])


def _signed(term: _Radical) -> Poly:
    return term.sign.poly * term.factor.poly * (1 if term.is_added else -1)


def _by_guesses(setting: Setting, poly: Poly) -> Sign | None:
    terms = _radicals(setting, poly)
    numbers = _variables(setting, poly)
    # A term that is like no other is best kept as it is, and removed by taking powers.
    kinds = [(term.is_added, term.order, len(term.above), len(term.below)) for term in terms]
    alike = [term for term, kind in zip(terms, kinds, strict=True) if kinds.count(kind) > 1]
    groups = [terms, alike] if alike and len(alike) + 1 == len(terms) else [terms]
    table = FloatPoints(setting, numbers)
    for (style, bounds), group in choices(((1, "direct"), (0, "tangent"), (1, "newton")), groups):
        with setting.on_trial() as trial:
            guesses = [(term, _local_guess(trial, term, numbers, style), bounds) for term in group]
            plain = poly - sum(map(_signed, group), ZERO)
            need(_seems_enough(table, plain, guesses))
            return _bounded(trial, plain, guesses, poly)
    # The larger group shares out the rest, in which one root may remain.
    group = max(([term for term in terms if term.is_added == side] for side in (True, False)), key=len)
    rest = poly - sum(map(_signed, group), ZERO)
    if len(terms) > len(group) + 1:
        return None
    share = -rest if group[0].is_added else rest
    for weights, style_of_bound in islice(_weights(table, group, share), MAX_GUESSES):
        with setting.on_trial() as trial:
            total = sum(weights, ZERO)
            guesses = [
                (term, _lowest(share * weight, total * term.factor.poly), style_of_bound)
                for term, weight in zip(group, weights, strict=True)
            ]
            return _bounded(trial, rest, guesses, poly)
    return None


def _root_of(setting: Setting, number: int, order: int) -> Poly:
    atom: Term = setting.atoms[number] ** num(1, order)
    root = symbols_in(setting.read(atom))[0]
    if root not in setting.roots:
        define_root(setting, root, order, SYMBOLS[number], need(sign_of(setting, SYMBOLS[number])))
    return SYMBOLS[root]


def _with_roots_as_variables(setting: Setting, poly: Poly) -> Sign:
    """A root of a monomial is a product of roots of variables, and a root of a linear form is a variable."""
    terms = _radicals(setting, poly)
    simple = [x for x in terms if len(x.above) == len(x.below) == 1 and x.above.total_degree() > 1]
    order, changed, summands = math.lcm(*[term.order for term in simple]), poly, []
    for term in simple:
        sides = []
        for side in (term.above, term.below):
            ((exponents, coefficient),) = side.terms()
            roots = [
                _root_of(setting, n, order) ** (exponents[n] * order // term.order) for n in symbols_in(side)
            ]
            sides.append(_exact_root(coefficient, term.order) * product(roots))
        bound, sign = _bound(setting, term, _Ratio(*sides), "direct")
        changed = changed + (bound if term.is_added else -bound) * term.factor.poly - _signed(term)
        summands.append(SignedSquare(1, (term.factor, sign)))
    # Those that are subtracted go first, since a lower bound on the others may be linear in them.
    added = {n for term in terms if term.is_added for n in symbols_in(term.sign.poly)}
    count = len(setting.roots)
    for root in sorted(setting.roots.keys() & set(setting.under(changed)), key=lambda n: n in added):
        radicand, equation = setting.roots[root].radicand, setting.roots[root].equation
        linear = homogeneous_parts(radicand).get(1, ZERO)
        others = [n for n in symbols_in(linear) if n not in symbols_in(radicand - linear)]
        if others := [
            n for n in others if not setting.is_defined(n) and setting.atoms[n].op not in ("sqrt", "pow")
        ]:
            solution = solution_of(setting, equation, others[0])
            changed, difference = solution.put_in(changed)
            setting = solution.applied_to(setting)
            summands += difference.times(-1).parts
    need(len(setting.roots) < count)
    found = sign_of(setting, changed, Depth.CONES) or _by_guesses(setting, changed)
    return derived(poly, [SignedSquare(1, (need(found),)), *summands])


def by_tangents(setting: Setting, poly: Poly) -> Sign | None:
    """For a sum of terms with roots, each with a coefficient of one sign."""
    with setting.on_trial() as trial:
        return need(_by_guesses(trial, poly))
    with setting.on_trial() as trial:
        return _with_roots_as_variables(trial, poly)
    return None
