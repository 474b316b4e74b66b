"""Proposes changes of variable that lead to an antiderivative or to a standard integral."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from proofbook.kernel.algebra.ratios import Ratio, multiplied
from proofbook.language import build as b
from proofbook.language.build import MINUS_OO, OO, PI
from proofbook.language.sorts import INFINITE
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, num, replace, substitute
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis.ranged import Ranged
from proofbook.search.analysis.work import Laws

_CIRCULAR = ("sin", "cos", "tan")


class Change(NamedTuple):
    """The old variable in terms of the new, which has the same name, whether it rises, and the new limits."""

    old: Term
    direction: int
    low: Term
    high: Term


def _change(laws: Laws, r: Ranged, old: Term, new: Term, direction: int, far: tuple[Term, Term]) -> Change:
    """`new` is the inverse of `old`. `far` has its limits at the ends, for where it has no value."""
    ends = []
    for end, beyond in zip((r.low, r.high), far, strict=True):
        value = None if end.sort == INFINITE else laws.ratio(substitute(new, {r.x: end}))
        ends.append(beyond if value is None or b.log(0) in value.atoms else A.written(value))
    return Change(old, direction, *ends[::direction])


def changes(laws: Laws, f: Ratio, r: Ranged) -> Iterator[Change]:
    """The changes of variable that are worth a try."""
    inner = [t for t in subterms(f.term) if r.x in t.free]
    yield from _rationalising(laws, f, r)
    yield from _by_inner_functions(laws, f, r, inner)
    if r.is_finite and any(t.op in _CIRCULAR for t in inner):
        yield from _circular_changes(laws, r, f)
    else:
        yield from _towards_standard_ranges(laws, r, inner)


def reflections(r: Ranged) -> list[Term]:
    """The mirror image of the variable, if the range has a middle."""
    return [r.low + r.high - r.x] if r.is_finite else [-r.x] if all(r.shape) else []


def symmetries(laws: Laws, f: Ratio, r: Ranged) -> list[Term]:
    """Falling maps of the range to itself. An inversion exchanges the zeros of a denominator."""
    if (r.low, r.high) == (b.ZERO, b.ONE):
        return [1 - r.x, (1 - r.x) / (1 + r.x)]
    if (r.low, r.high) != (b.ZERO, OO):
        return reflections(r)
    poles = [q for p, k in f.factors[1] if k < 0 and (q := A.coefficients(p, r.x)) and len(q) > 1 and q[0]]
    squares = [laws.power(q[0] / q[-1], Ratio.of(Fraction(2, len(q) - 1))) for q in poles]
    return [c / r.x for c in dict.fromkeys(A.written(c) for c in squares if laws.positive(c))] or [1 / r.x]


def rescalings(laws: Laws, r: Ranged) -> list[Change]:
    """The one angle of an integrand becomes the variable, or its tangent does, or (1 - x)/(1 + x)."""
    x, waves = r.x, [t for t in subterms(r.body) if t.op in _CIRCULAR and r.x in t.free]
    angles, mirror = {t.args[0] for t in waves}, (1 - x) / (1 + x)
    quotients = [laws.ratio(t) for t in subterms(r.body) if t.op == "div" and x in t.args[1].free]
    if (r.low, r.high) == (b.ZERO, b.ONE) and any(
        not q - laws.ratio(mirror**k) for q in quotients for k in (1, -1)
    ):
        return [Change(mirror, -1, r.low, r.high)]
    is_quarter = r.low == b.ZERO and r.is_finite and not laws.ratio(r.high - PI / 2)
    if is_quarter and waves == [b.tan(x)] and x not in replace(r.body, {b.tan(x): b.ONE}).free:
        return [Change(b.atan(x), 1, b.ZERO, OO)]
    if len(angles) == 1 and (r.low, r.high) == (b.ZERO, OO):
        powers = A.powers(laws, laws.ratio(waves[0].args[0]), x)
        degree = powers[0][1].value if len(powers) == 1 and powers[0][0] and powers[0][0].as_atom == x else 1
        return [Change(x ** num(1 / Fraction(degree)), 1, r.low, r.high)] if degree and degree > 1 else []
    line = A.coefficients(laws.ratio(angles.pop()), r.x) if len(angles) == 1 and r.is_finite else None
    if not line or len(line) != 2 or line[0] or line[1].value == 1 or not laws.positive(line[1]):
        return []
    rate = line[1].term
    return [Change(r.x / rate, 1, laws(rate * r.low), laws(rate * r.high))]


def towards_angles(laws: Laws, f: Ratio, r: Ranged) -> Iterator[Change]:
    """Changes that lead to the logarithm of a sine over a right angle."""
    x, logarithms = r.x, [atom for atom in f.atoms if atom.op == "log" and r.x in atom.free]
    quarter = b.ZERO, PI / 2
    if not logarithms:
        return
    if any(t.op in _CIRCULAR for t in subterms(logarithms[0])):
        if r.is_finite and laws.ratio((r.high - r.low) / PI).value == Fraction(1, 2):
            is_at_the_top = any(not laws.ratio(substitute(t.args[0], {x: r.high})) for t in logarithms)
            if is_at_the_top or r.low != b.ZERO:
                yield Change(r.high - x, -1, *quarter) if is_at_the_top else Change(r.low + x, 1, *quarter)
    elif r.low == b.ZERO and r.is_finite and any(t in laws.powers for t in f.atoms):
        yield Change(r.high * b.sin(x), 1, *quarter)


def _rationalising(laws: Laws, f: Ratio, r: Ranged) -> Iterator[Change]:
    """Euler's substitutions, for the root of c^2 - x^2, x^2 + c^2 or x^2 - c^2 over its natural range."""
    x, roots = r.x, [laws.powers[atom] for atom in f.atoms if atom in laws.powers and r.x in atom.free]
    radicand = multiplied([base for base, exponent in roots if base and exponent.value == Fraction(1, 2)])
    q = A.coefficients(radicand, x)
    if not q or len(q) != 3 or q[1] or not (sign := laws.sign(q[0] / q[2])):
        return
    c = laws(b.sqrt((q[0] / q[2] * sign).term))
    if sign > 0 and (r.low, r.high) == (b.ZERO, OO):
        yield Change(c * (1 / x - x) / 2, -1, b.ZERO, b.ONE)
    elif sign < 0 and r.high == OO and r.low != MINUS_OO and not laws.ratio(r.low - c):
        yield Change(c * (1 / x + x) / 2, -1, b.ZERO, b.ONE)
    elif sign < 0 and r.is_finite and not laws.ratio(r.high - c) and not laws.ratio(r.low * (r.low + c)):
        yield Change(2 * c * x / (1 + x**2), 1, b.ZERO if r.low == b.ZERO else -b.ONE, b.ONE)


def _by_inner_functions(laws: Laws, f: Ratio, r: Ranged, inner: list[Term]) -> Iterator[Change]:
    """A root or an exponential of something linear, or the logarithm, becomes the variable."""
    x = r.x
    for t in inner:
        base, exponent = laws.powers.get(t, (A.ONE, A.ZERO))
        line = A.coefficients(base or exponent, x)
        if not line or len(line) != 2 or not (sign := laws.sign(line[1])):
            continue
        start, slope = (c.term for c in line)
        if base and exponent.value is not None and f.atoms != [t]:
            degree = exponent.value.denominator
            yield _change(laws, r, (x**degree - start) / slope, base.term ** num(1, degree), sign, (OO, OO))
        elif base is None and (t not in f.atoms or t in Ratio.of(f.bottom).atoms):
            far = (b.ZERO, OO) if sign > 0 else (OO, b.ZERO)
            yield _change(laws, r, b.log(x) / slope, b.exp(slope * x), sign, far)
    for t in inner if (r.low, r.high) == (b.ZERO, OO) else ():
        powers = A.powers(laws, laws.ratio(t.args[0]), x) if t.op == "lambertw" else []
        if len(powers) == 1 and (power := powers[0][1].value) and not laws.ratio(t.args[0] - x ** num(power)):
            yield Change((x * b.exp(x)) ** num(1 / power), 1 if power > 0 else -1, b.ZERO, OO)
    if b.log(x) in inner:
        if r.high != OO and laws.positive(laws.ratio(1 - r.high), strict=False):
            yield _change(laws, r, b.exp(-x), -b.log(x), -1, (OO, MINUS_OO))
        else:
            yield _change(laws, r, b.exp(x), b.log(x), 1, (MINUS_OO, OO))


def _towards_standard_ranges(laws: Laws, r: Ranged, inner: list[Term]) -> Iterator[Change]:
    x, low, high = r.x, r.low, r.high
    if all(r.shape):
        squares = [
            q for t in inner if t.op == "add" and (q := A.coefficients(laws.ratio(t), x)) and len(q) == 3
        ]
        yield from (Change(x - A.written(q[1] / q[2] / 2), 1, low, high) for q in squares[:1] if q[1])
    elif low == MINUS_OO:
        yield Change(high - x, -1, b.ZERO, OO)
    elif high == OO:
        yield from [Change(low + x, 1, b.ZERO, OO)] if low != b.ZERO else []
        if laws.positive(laws.ratio(low)) and not any(t.op == "exp" for t in inner):
            yield Change(low / x, -1, b.ZERO, b.ONE)
    elif (low, high) != (b.ZERO, b.ONE):
        yield Change(low + (high - low) * x, 1, b.ZERO, b.ONE)
    else:
        degrees = [
            t.args[1] for t in subterms(r.body) if t.op == "pow" and t.args[0] == x and t.args[1].op == "num"
        ]
        if any(t in laws.powers for t in inner):
            yield from (Change(x ** num(1 / d.data), 1, low, high) for d in degrees if d.data > 1)
        yield from [Change(1 - x, -1, low, high)] if any(t.op == "log" for t in inner) else []


def _circular_changes(laws: Laws, r: Ranged, f: Ratio) -> Iterator[Change]:
    x = r.x
    turns = [laws.ratio(end / PI).value for end in (r.low, r.high)]
    if turns[0] is None or turns[1] is None:
        return
    if any(atom.op == "pow" and x in atom.free for atom in f.atoms):
        if turns[0] == 0 and 2 * turns[1] == 1:
            yield Change(b.asin(b.sqrt(x)), 1, b.ZERO, b.ONE)
        elif turns[1] == turns[0] + num(1, 2).data:
            yield Change(r.high - x, -1, b.ZERO, PI / 2)
        return
    if 0 <= turns[0] < turns[1] <= 1 and not laws.tidy(f + laws.ratio(r.at(-x))):
        yield Change(b.acos(x), -1, *[A.written(laws.ratio(b.cos(end))) for end in (r.high, r.low)])
    if 2 * (turns[1] - turns[0]) == 1 and not laws.tidy(f - laws.ratio(r.at(x + PI))):
        # With the period pi, the tangent of the whole angle will do.
        is_rising = turns[0].denominator == 1
        ends = (b.ZERO, OO) if is_rising else (MINUS_OO, b.ZERO)
        yield Change((r.low if is_rising else r.high) + b.atan(x), 1, *ends)
    # Weierstrass's substitution, within one period of the tangent of the half angle.
    centre = 2 * math.floor((turns[0] + 1) / 2)
    if turns[1] <= centre + 1:
        limits = [
            far if abs(turn - centre) == 1 else A.written(laws.ratio(b.tan(num(turn) * PI / 2)))
            for turn, far in ((turns[0], MINUS_OO), (turns[1], OO))
        ]
        yield Change(centre * PI + 2 * b.atan(x), 1, *limits)
