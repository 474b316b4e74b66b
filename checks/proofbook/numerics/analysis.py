"""Sums, products, integrals, limits and derivatives, for the mpmath evaluator.

mpmath's `nsum` gives values to divergent series and is wrong on slow ones, so it is not used.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from itertools import accumulate, chain, pairwise

from mpmath import mp, mpf

from proofbook.language.terms import Term
from proofbook.numerics import linear, reals
from proofbook.numerics.machine import MEANINGS, ROUGH_DIGITS, Bound, Machine, Value, meaning, scale, strict
from proofbook.numerics.quadrature import Function, grid, integrate
from proofbook.numerics.reals import Inconclusive, Real, Undefined, to_float
from proofbook.numerics.tallies import Kind, Tally, indexed_sequence

_HEAD = 400


def _indices(machine: Machine, low: Real, high: Real) -> range:
    first, last = reals.whole(low), reals.whole(high)
    if first is None or last is None:
        raise Inconclusive("a limit of a sum is not an integer") if machine.total else Undefined
    if last - first > machine.longest_sum:
        raise Inconclusive("a sum has too many terms")
    machine.spend(max(0, last - first))
    return range(first, last + 1)


def _is_infinite(x: Real) -> bool:
    return not reals.is_exact(x) and bool(mp.isinf(x))


@meaning("sum", "product")
def _series(machine: Machine, term: Term, bound: Bound) -> Value:
    f, low, high = machine.arguments(term, bound)
    adding = term.op == "sum"
    place = indexed_sequence(term.args[0]) if adding else None
    if place is not None and type(tally := bound[place]) is Tally and (low, high) == (1, sum(tally.counts)):
        parts = [scale(count, f(Kind(k))) for k, count in enumerate(tally.counts) if count]
        return reduce(machine.add, parts)
    if not (_is_infinite(low) or _is_infinite(high)):
        terms = map(f, _indices(machine, low, high))
        if adding:
            return reduce(machine.add, terms, linear.zero(machine, term.sort))
        return reduce(reals.multiply, terms, 1)
    if to_float(low) >= to_float(high):
        return int(not adding)
    if _is_infinite(low) and _is_infinite(high):
        tails = [(f, 0), (lambda k: f(-k), 1)]
    else:
        tails = [(f, low) if _is_infinite(high) else (lambda k: f(-k), -high)]
    starts = [(g, _indices(machine, start, start).start) for g, start in tails]
    if adding:
        return machine.sum(_infinite_sum(machine, *tail) for tail in starts)
    return reduce(reals.multiply, [_infinite_product(machine, *tail) for tail in starts])


def _infinite_product(machine: Machine, f: Function, start: int) -> Real:
    later = max(start, 0) + 50
    head = reduce(reals.multiply, map(f, _indices(machine, start, later - 1)))
    try:
        return reals.multiply(
            head, mp.exp(to_float(_infinite_sum(machine, lambda k: reals.log(f(k)), later)))
        )
    except Undefined as error:
        raise Inconclusive("an infinite product does not settle") from error


def _infinite_sum(machine: Machine, f: Function, start: int) -> Real:
    if start < -_HEAD * 10:
        raise Inconclusive("a sum has too many terms")
    terms, total, largest, quiet = [], mpf(0), mpf(0), 0
    end = max(start, 0) + _HEAD
    for k in range(start, end):
        terms.append(to_float(f(k)))
        total += terms[-1]
        largest = max(largest, abs(terms[-1]))
        quiet = quiet + 1 if mp.mag(terms[-1]) <= mp.mag(largest) - 7 * mp.prec // 8 else 0
        if quiet > 12 and k > 30 and largest:
            return total
    if not largest:
        return machine.rough(mpf(0))
    far = [abs(to_float(f(end * 10**k))) for k in (6, 12)]
    if far[1] >= far[0] > 0:
        raise _divergence(machine)
    if all(a * b < 0 for a, b in pairwise(terms[-20:])):
        return machine.rough(_alternating(list(accumulate(terms))[-20:]), largest)
    if abs(terms[-1]) * 10**20 < largest and far[0] * 10**40 < largest:
        return machine.rough(total, largest)
    if not all(a * b > 0 for a, b in pairwise(terms[-20:])):
        raise Inconclusive("a series does not settle")
    if far[1] * 10**6 * 1.001 >= far[0] > 0:
        raise _divergence(machine)
    return machine.rough(total + _smooth_tail(machine, f, end), largest)


def _divergence(machine: Machine) -> Undefined:
    """Far values only suggest it: the terms of exp(10^23) still grow there."""
    machine.by_trial = True
    return Undefined()


def _alternating(partial_sums: list[Real]) -> Real:
    while len(partial_sums) > 2:
        partial_sums = [(a + b) / 2 for a, b in pairwise(partial_sums)]
    if abs(partial_sums[0] - partial_sums[1]) * 10 ** (ROUGH_DIGITS + 2) > abs(partial_sums[0]):
        raise Inconclusive("a series does not settle")
    return partial_sums[0]


def _smooth_tail(machine: Machine, f: Function, start: int) -> Real:
    """The sum from `start` on, by the midpoint form of the Euler-Maclaurin formula."""
    a, b, c, d = (to_float(f(k)) for k in range(start - 2, start + 2))
    third = d - 3 * c + 3 * b - a
    if abs(third) * 10**5 > abs(c):
        raise Inconclusive("a series does not settle")
    try:
        area = integrate(machine, f, start - Fraction(1, 2), mp.inf)
    except (Undefined, TypeError) as error:
        raise Inconclusive("a series' terms have no values between the integers") from error
    return area + (c - b) / 24 - third * 17 / 5760


def _approaches(point: Real, digits: int) -> list[Real]:
    if _is_infinite(point):
        return [int(mp.sign(point)) * (10**digits + Fraction(step, 7)) for step in (3, 11)]
    step = Fraction(7, 10**digits)
    return [point + side * (step if reals.is_exact(point) else to_float(step)) for side in (-1, 1)]


def _near_values(machine: Machine, f: Function, point: Real) -> list[list[Real]]:
    """A function's values near a point, and much nearer. Digits that cancel there must not matter."""
    before, noise, machine.cancelled = machine.cancelled, machine.keeps_noise, False

    def values() -> list[list[Real]]:
        return [[to_float(f(x)) for x in _approaches(point, digits)] for digits in (25, 45)]

    try:
        with mp.workdps(mp.dps + 250):
            found = values()
            if machine.cancelled:
                machine.keeps_noise = True
                pairs = zip(chain(*found), chain(*values()), strict=True)
                if any(abs(a - b) * 10 ** (2 * ROUGH_DIGITS) > max(1, abs(a)) for a, b in pairs):
                    raise Inconclusive("a limit's digits are lost to cancellation")
    finally:
        machine.cancelled, machine.keeps_noise = machine.cancelled or before, noise
    return found


def _limit(machine: Machine, f: Function, point: Real) -> Real:
    early, late = _near_values(machine, f, point)
    size = max(map(abs, early))
    if max(map(abs, late)) * 10**4 < size and size * 10**4 < 1:
        return machine.rough(mpf(0), size * 10**ROUGH_DIGITS)
    if all(abs(value - late[0]) * 10 ** (ROUGH_DIGITS + 2) <= size for value in early + late):
        return machine.rough(+late[0])
    settled = all(abs(a - b) * 10**ROUGH_DIGITS <= size for a, b in zip(early, late, strict=True))
    if settled or max(map(abs, late)) > size * 10**4 > 10**8:
        raise _divergence(machine)
    raise Inconclusive("a limit does not settle")


def _derivative(machine: Machine, f: Function, point: Real) -> Real:
    digits = mp.dps
    with mp.workdps(3 * digits):
        x = to_float(point)
        step = (abs(x) if 0 < abs(x) < 1 else 1) * mpf(10) ** -digits
        below, there, above = (to_float(f(x + side * step)) for side in (-1, 0, 1))
        left, right = (there - below) / step, (above - there) / step
        # Where the slope is 0, a difference quotient is all error, and changes with the step.
        is_tiny = abs(left + right) < step * max(1, abs(there))
        wider = (
            (to_float(f(x + 2 * step)) - to_float(f(x - 2 * step))) / (2 * step) if is_tiny else left + right
        )
    if abs(left - right) * mpf(10) ** (digits // 4) > max(abs(left), abs(there), 1):
        raise Undefined
    is_flat = abs(left + right) <= 1000 * max(abs(left - right), abs(wider - left - right))
    machine.cancelled |= is_flat
    return 0 if is_flat else (left + right) / 2


def _exists(op: str) -> Callable[[Machine, Term, Bound], bool]:
    def predicate(machine: Machine, term: Term, bound: Bound) -> bool:
        return machine.satisfies(Term("defined", (Term(op, term.args),)), bound)

    return predicate


def _nearly_all(machine: Machine, p: Function, low: Real, high: Real) -> bool:
    machine.by_trial = True
    low, high = sorted(map(to_float, (low, high)))
    return low == high or all(map(p, grid(low, high)))


def _near(machine: Machine, p: Function, point: Real) -> bool:
    machine.by_trial = True
    return all(map(p, _approaches(point, 45)))


strict("integral", integrate)
strict("limit", _limit)
strict("derivative", _derivative)
strict("nearly_all", _nearly_all)
strict("near", _near)
EXISTENCE = {
    "sum_converges": "sum",
    "product_converges": "product",
    "integral_converges": "integral",
    "limit_exists": "limit",
    "differentiable": "derivative",
    "has_sup": "sup",
    "integrable": "expect",
}
MEANINGS.update({predicate: _exists(op) for predicate, op in EXISTENCE.items()})
