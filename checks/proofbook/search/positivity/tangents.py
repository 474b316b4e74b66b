"""Bounds the terms with roots by rational functions, each tight where the term equals a guess at it.

If T^q = F, then for every positive t the inequality of the means gives

    q t F / ((q - 1) F + t^q)  <=  T  <=  (F / t^(q-1) + (q - 1) t) / q,

and the weaker tangent t (q + 1 - t^q / F) / q <= T. A guess that agrees with T to first order where all the
variables are equal gives Newton's bounds. Guesses that share out the other side in proportion to some weights
give Jensen's and Hölder's inequalities.
"""

from __future__ import annotations

import math
from itertools import islice
from itertools import product as choices

from flint import fmpq

from proofbook.language.terms import Term, num
from proofbook.search.core.budget import Allowance
from proofbook.search.core.steps import attempt, need
from proofbook.search.positivity.floats import FloatPoints
from proofbook.search.positivity.radicals import Guess, Radical, define_root, radicals_in
from proofbook.search.positivity.reduction import (
    Depth,
    by_powers,
    reciprocal,
    sign_of,
    solution_of,
)
from proofbook.search.positivity.setting import Setting
from proofbook.search.positivity.shares import seems_enough, shares_for
from proofbook.search.positivity.signs import (
    MAX_SYMBOLS,
    ONE,
    SYMBOLS,
    ZERO,
    Equation,
    Poly,
    Sign,
    SignedSquare,
    derived,
    homogeneous_parts,
    is_invertible,
    product,
    symbols_in,
)

MAX_GUESSES = 6


def _bound(setting: Setting, term: Radical, guess: Guess, style: str) -> tuple[Poly, Sign]:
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


def _local_guess(setting: Setting, term: Radical, numbers: list[int], style: int) -> Guess:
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
    return Guess(*guess)


def _lowest(above: Poly, below: Poly) -> Guess:
    need(bool(below))
    common = above.gcd(below)
    return Guess(above / common, below / common)


def _bounded(setting: Setting, plain: Poly, guesses: list[tuple[Radical, Guess, str]], poly: Poly) -> Sign:
    """`plain` has all of `poly` but the terms that are guessed at."""
    summands = []
    for term, guess, style in guesses:
        bound, sign = _bound(setting, term, guess, style)
        plain = plain + (bound if term.is_added else -bound) * term.factor.poly
        summands.append(SignedSquare(1, (term.factor, sign)))
    found = attempt(setting.budget, lambda: sign_of(setting, plain, Depth.CONES), Allowance.TERMWISE)
    return derived(poly, [SignedSquare(1, (need(found),)), *summands])


def _signed(term: Radical) -> Poly:
    return term.sign.poly * term.factor.poly * (1 if term.is_added else -1)


def _by_guesses(setting: Setting, poly: Poly) -> Sign | None:
    terms = radicals_in(setting, poly)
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
            need(seems_enough(table, plain, guesses))
            return _bounded(trial, plain, guesses, poly)
    # The larger group shares out the rest, in which one root may remain.
    group = max(([term for term in terms if term.is_added == side] for side in (True, False)), key=len)
    rest = poly - sum(map(_signed, group), ZERO)
    if len(terms) > len(group) + 1:
        return None
    share = -rest if group[0].is_added else rest
    for weights, style_of_bound in islice(shares_for(table, group, share), MAX_GUESSES):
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
    terms = radicals_in(setting, poly)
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
        bound, sign = _bound(setting, term, Guess(*sides), "direct")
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
