"""Equations between constants that hold sines and cosines of rational multiples of pi.

Each is a Chebyshev polynomial in the cosine of one small angle. That cosine is a root of its minimal
polynomial, and an enclosure says which root. What is left is real algebra.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial

from flint import fmpz_poly

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.algebra.ratios import Ratio
from proofbook.language import build as b
from proofbook.language.build import PI, Eq
from proofbook.language.sorts import REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, make, num, rank
from proofbook.language.vocabulary import for_all
from proofbook.search.analysis import has_exact_angles
from proofbook.search.analysis.work import Work
from proofbook.search.constants import bracket, by_evaluation
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import apart, need
from proofbook.search.inequalities.control import add_law

# The small angle is pi over at most this.
MAX_PARTS = 60
_INVERSES = ("log", "atan", "asin")


def _turn(wave: Term) -> Fraction | None:
    """The r for which a sine or a cosine is cos(r pi)."""
    poly = polynomial(wave.args[0]) if wave.op in ("sin", "cos") else {}
    if poly.keys() != P.atom(PI).keys():
        return None
    return abs(P.leading(poly) if wave.op == "cos" else Fraction(1, 2) - P.leading(poly))


def _at(poly: fmpz_poly, x: Term) -> Term:
    return normal(b.total([int(c) * x**power for power, c in enumerate(poly.coeffs()) if c]))


def _waves(term: Term) -> dict[Term, Fraction]:
    return {part: turn for part in subterms(term) if (turn := _turn(part)) is not None}


def _instance(work: Work, law: Term, *values: Term) -> None:
    for value in values:
        work.step("specialise", (law, value))
        law = call(law.args[0], value)


def _multiples(work: Work, step: Fraction, count: int) -> list[Term]:
    """Add that cos(k step pi) is the Chebyshev polynomial of degree k, up to `count`, and give those."""
    x, y = b.symbols("x y", REAL)
    recurrence = for_all([x, y], Eq(b.cos(x + y), 2 * b.cos(x) * b.cos(y) - b.cos(x - y)))
    work.show(b.And(recurrence, Eq(b.cos(0), 1), Eq(b.cos(PI), -1)))
    angles = [num(k * step) * PI for k in range(count + 1)]
    values = [_at(fmpz_poly.chebyshev_t(k), b.cos(angles[1])) for k in range(count + 1)]

    def next_one(sheet: Work, k: int) -> Term:
        _instance(sheet, recurrence, angles[k], angles[1])
        sheet.step(
            "congruence", (make("mul", b.cos(angles[k]), values[1]), make("mul", values[k], values[1]))
        )
        return Eq(b.cos(angles[k + 1]), values[k + 1])

    for k in range(1, count):
        need(work.attempt(next_one, k))
    return values


def _minimal_polynomial(work: Work, parts: int, base: Term) -> Term:
    """Of the factors of the Chebyshev polynomial plus 1, all but one are seen not to be 0."""
    whole = fmpz_poly.chebyshev_t(parts) + 1
    minimal = fmpz_poly.cos_minpoly(2 * parts)(fmpz_poly([0, 2]))
    factor, power = next((p, k) for p, k in whole.factor()[1] if minimal % p == 0)
    root, rest = _at(factor, base), _at(whole // factor**power, base)
    x, y = b.symbols("x y", REAL)
    law = for_all([x, y], b.Implies(b.And(Eq(x**power * y, 0), b.Ne(y, 0)), Eq(x, 0)))
    work.show(law, lambda goal: apart(Goal((), goal.conclusion), work.search.side))
    work.show(b.Ne(rest, 0), by_evaluation)
    _instance(work, law, root, rest)
    return Eq(root, 0)


def _by_algebra(work: Work) -> Proof | None:
    waves = _waves(work.goal.conclusion)
    parts = math.lcm(*[turn.denominator for turn in waves.values()])
    need(1 < parts <= MAX_PARTS and max(waves.values()) <= 2)
    work.step("keep", ((),))
    values = _multiples(work, Fraction(1, parts), max(parts, int(max(waves.values()) * parts)))
    base, x = values[1], fresh("x", REAL)
    turned = [Eq(b.sin(x), b.cos(PI / 2 - x)), Eq(b.sin(x), b.cos(x - PI / 2)), Eq(b.cos(x), b.cos(-x))]
    work.show(law := b.ForAll(x, b.And(*turned)))
    known = [need(work.attempt(_minimal_polynomial, parts, base)), need(bracket(base, 12))]
    work.show(known[1], by_evaluation)
    for wave, turn in waves.items():
        _instance(work, law, wave.args[0])
        known.append(Eq(wave, values[int(turn * parts)]))
        work.show(known[-1], work.linearly)
    work.step("keep", (tuple(part for statement in known for part in b.conjuncts(statement)),))
    for equation in known[2:]:
        work.rewrite(equation.args[0], equation.args[1], work.linearly)
    work.step("abbreviate", (x, base))
    work.forget(Eq(x, base))
    return work.search.plain.prove(work.goal)


def by_exact_angles(work: Work) -> Proof | None:
    """Two angles are equal if they are near and the sine of their difference is 0."""
    wanted = work.goal.conclusion
    need(has_exact_angles(wanted) and wanted.op == "eq")
    gap = wanted.args[0] - wanted.args[1]
    if not any(part.op in ("atan", "asin", "acos") for part in subterms(gap)):
        need(_waves(simple := work.simplified(gap).term))
        work.show(Eq(simple, 0), partial(work.search.run, _by_algebra))
        return work.linearly(work.goal)
    need(_waves(simple := work.simplified(b.sin(gap)).term))
    work.show(b.And(gap < PI, gap > -PI), by_evaluation)
    work.show(Eq(simple, 0), partial(work.search.run, _by_algebra))
    add_law(work, "sin-zero", gap)
    return work.linearly(work.goal)


def _groups(gap: Ratio) -> list[P.Poly]:
    """The logarithms, and the angles, that have one coefficient up to a rational factor."""
    groups: dict[tuple[P.Monomial, bool], P.Poly] = {}
    for monomial in P.ordered(gap.top):
        own = [pair for pair in monomial if pair[0].op in _INVERSES] or [p for p in monomial if p[0] == PI]
        need(len(own) == 1)
        (atom, count), others = own[0], tuple(pair for pair in monomial if pair != own[0])
        key = tuple(sorted((*others, (atom, count - 1)) if count > 1 else others, key=lambda p: rank(p[0])))
        groups.setdefault((key, atom.op == "log"), {})[((atom, 1),)] = gap.top[monomial]
    return list(groups.values())


def by_like_constants(work: Work) -> Proof | None:
    """Sums of logarithms and of angles are compared apart, by their exponentials and by their sines."""
    wanted = work.goal.conclusion
    need(wanted.op == "eq" and not wanted.free)
    gap = work.simplified(wanted.args[0] - wanted.args[1])

    def vanishes(sheet: Work) -> Proof | None:
        for group in _groups(gap):
            parts = [c * 4 if m[0][0] == PI else c for m, c in group.items()]
            step = Fraction(
                math.gcd(*[c.numerator for c in parts]), math.lcm(*[c.denominator for c in parts])
            )
            total = P.to_term(P.scale(group, 1 / step))
            sheet.show(Eq(total, 0), partial(work.search.run, _is_zero))
            atom = max(P.atoms(group), key=lambda atom: atom.size)
            sheet.rewrite(
                atom, normal(atom - P.to_term(P.scale(group, 1 / group[((atom, 1),)]))), sheet.linearly
            )
        return work.search.side(sheet.goal)

    work.show(
        Eq(gap.term, 0), lambda goal: apart(Goal((), goal.conclusion), partial(work.search.run, vanishes))
    )
    return work.linearly(work.goal)


def _is_zero(work: Work) -> Proof | None:
    total = work.goal.conclusion.args[0]
    if any(atom.op == "log" for atom in P.atoms(polynomial(total))):
        work.show(b.And(Eq(b.exp(total), 1), Eq(b.exp(0), 1)), work.search.termwise)
        add_fact(work, "exp-order", x=total, y=0)
    else:
        work.show(b.And(total < PI, total > -PI), by_evaluation)
        if (sides := work.search.plain.restated(work.goal, b.sin(total), b.ZERO, {})) is not None:
            work.step("simplify", (b.sin(total), b.ZERO, tuple(sides)), *sides.values())
        work.show(Eq(b.sin(total), 0), work.search.termwise)
        add_law(work, "sin-zero", total)
    return work.linearly(work.goal)
