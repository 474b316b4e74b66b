"""Encloses a series or an improper integral with no variables: it computes the bulk and bounds the ends."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.enclosures.balls import Unknown
from proofbook.kernel.enclosures.enclosure import closed_truth
from proofbook.kernel.facts import series as S
from proofbook.language import build as b
from proofbook.language.build import MINUS_OO, OO, And
from proofbook.language.sorts import INFINITE, REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, fresh, num, replace
from proofbook.search.analysis import far_ends, integrals, operations_in, tails
from proofbook.search.analysis.points import inner_point, special_points
from proofbook.search.analysis.ranged import Ranged, compare, value_in
from proofbook.search.analysis.work import Work
from proofbook.search.constants import by_evaluation, enclose
from proofbook.search.core.steps import Stuck, apart, by, need, outcome

# At each try: how many terms are added up, and to how many bits the ends of an integral are made small.
EFFORTS = ((10, 6), (30, 16), (70, 26), (150, 40), (2000, 90))
COST_OF_QUADRATURE = 40


def by_quadrature(work: Work) -> Proof | None:
    """For bounds on integrals over finite ranges, and what defines them. No antiderivative is looked for."""
    wanted = work.goal.conclusion
    found = [t for t in operations_in(wanted) if t.op != "nearly_all"] if not wanted.free else []
    need(bool(found) and all(part.op != "eq" for part in b.conjuncts(wanted)))
    need(all(t.op.startswith("integral") and not t.loose and Ranged.of(work, t).is_finite for t in found))
    for part in sorted(b.conjuncts(wanted), key=lambda part: part.op == "nearly_all"):
        is_computed = part.op != "nearly_all" and bool(operations_in(part))
        work.search.budget.spend(COST_OF_QUADRATURE // 2 if is_computed else 0)
        proof = apart(
            Goal(work.search.context(work.goal), part), by_evaluation if is_computed else work.search.prove
        )
        work.step("cut", (part,), need(proof))
    return Proof("assumption")


def by_enclosures(work: Work) -> Proof | None:
    wanted, budget = work.goal.conclusion, work.search.budget
    need(not wanted.free and wanted.op != "eq")
    budget.spend(COST_OF_QUADRATURE)
    if (truth := closed_truth(wanted)) is not None:
        return Proof("evaluate") if truth else None
    terms = [
        t for t in operations_in(wanted) if t.op in ("sum", "integral") and not t.loose and _size(t) is None
    ]
    need(bool(terms))
    for effort in EFFORTS:
        budget.spend(COST_OF_QUADRATURE + effort[0] // 10)
        found = [work.attempt(_enclosure, Ranged.of(work, term), *effort) for term in terms]
        known = [bounds for bounds in found if bounds is not None]
        if len(known) < len(terms):
            # A bound that fails close in may hold further out.
            need(effort == EFFORTS[0])
            continue
        need(closed_truth(_for_all(terms, known, b.Not(wanted))) is not True)
        if work.have(general := _for_all(terms, known, wanted), lambda goal: by(goal, "evaluate")):
            for term in terms:
                work.step("specialise", (general, term))
                work.detach(work.goal.hypotheses[-1])
                general = work.goal.hypotheses[-1]
            return Proof("assumption")
    return None


def _termwise(work: Work, goal: Goal) -> Proof | None:
    """Far out, all that matters of a sine or a cosine is its range."""

    def without_waves(sheet: Work) -> Proof | None:
        waves = [t for t in subterms(sheet.goal.conclusion) if t.op in ("sin", "cos") and t.free]
        for wave in waves:
            name = fresh("wave", REAL, *sheet.goal.terms)
            sheet.show(b.between(wave, -1, 1))
            sheet.step("abbreviate", (name, wave))
            sheet.forget(b.Eq(name, wave))
        need(bool(waves) and sheet.search.plausible(sheet.goal))
        return sheet.search.termwise(sheet.goal)

    return work.search.apart(
        goal, lambda part: work.search.run(without_waves, part) or work.search.termwise(part)
    )


def _for_all(terms: list[Term], known: list[Term], statement: Term) -> Term:
    """The statement, for all values within the bounds in place of the terms."""
    for term, bounds in reversed(list(zip(terms, known, strict=True))):
        name = fresh("value", REAL, statement)
        statement = b.ForAll(name, replace(b.Implies(bounds, statement), {term: name}))
    return statement


def _size(term: Term) -> Fraction | None:
    try:
        low, high = enclose(term)
    except Unknown:
        return None
    return None if low is None or high is None else max(-low, high)


def _enclosure(work: Work, r: Ranged, count: int, bits: int) -> Term:
    low, high = _series(work, r, count) if r.op == "sum" else _integral(work, r, bits)
    return b.between(r.term, low, high)


def _series(work: Work, r: Ranged, count: int) -> tuple[Term, Term]:
    need(r.low.op == "num" and r.high == OO)
    head, tail = r.but(high=num(r.low.data + count - 1)), r.but(low=num(r.low.data + count))
    work.use(S.series_split, f=r.f, a=r.low, j=head.high)
    for method in (*tails.METHODS, _dominated_series):
        if (found := work.attempt(method, tail)) is not None:
            low, high = tails.ends(found)
            return head.term + low, head.term + high
    raise Stuck


def _dominated_series(work: Work, r: Ranged) -> Term:
    work.show(r.converges, work.linearly)
    majorant = _majorant(r, r.x, r.low.data, 1)
    bounds = []
    for side in (-1, 1):
        larger = r.but(body=side * majorant)
        bounds.append(tails.ends(tails.by_integral(work, larger))[side > 0])
        work.show(larger.converges, work.linearly)
        compare(work, *((r, larger.body) if side > 0 else (larger, r.body)), False, partial(_termwise, work))
    return b.between(r.term, bounds[0], bounds[1])


def _integral(work: Work, r: Ranged, bits: int) -> tuple[Term, Term]:
    work.search.budget.spend(COST_OF_QUADRATURE // 2)
    if _size(r.term) is not None:
        return r.term, r.term
    work.show(r.converges, work.linearly)
    point = inner_point(work, r, special_points(work, r))
    point = b.ZERO if point is None and r.shape == (True, True) else point
    if point is not None:
        (a, c), (d, e) = [_integral(work, half, bits) for half in integrals.halves(work, r, point)]
        return a + d, c + e
    low, high = b.ZERO, b.ZERO
    for end, side in ((r.low, 1), (r.high, -1)):
        if (cut := _cut(r, end, side, bits)) is not None:
            piece, r = integrals.halves(work, r, cut[0])[::side]
            work.show(And(piece.converges, r.converges), work.linearly)
            found = (
                work.attempt(far_ends.enclosure, piece)
                if end.sort == INFINITE or (end, side) == (b.ZERO, 1)
                else None
            )
            if found is not None:
                low, high = low + tails.ends(found)[0], high + tails.ends(found)[1]
                continue
            need(cut[1] != b.ZERO)
            below, above = piece.but(body=-cut[1]), piece.but(body=cut[1])
            low += value_in(work.search.evaluate(work, below.term))
            high += value_in(work.search.evaluate(work, above.term))
            compare(work, below, piece.body, False, partial(_termwise, work))
            compare(work, piece, above.body, False, partial(_termwise, work))
    return r.term + low, r.term + high


def _cut(r: Ranged, end: Term, side: int, bits: int) -> tuple[Term, Term] | None:
    """Where to cut off an improper end, and a bound on the size of the integrand beyond that, or 0."""
    if end.sort != INFINITE:
        step = Fraction(1, 4**bits)
        if _size(r.but(body=r.body, low=end - step, high=end + step).term) is not None:
            return None
        inwards = r.but(body=r.at(end + side * r.x))
        majorant = outcome(partial(_majorant, inwards, side * (r.x - end), step, -1))
        return end + side * step, b.ZERO if majorant is None else majorant
    distance = r.x if end == OO else -r.x
    outwards = r.but(body=r.at(distance))
    other = r.high if end == MINUS_OO else r.low
    start = Fraction(2 * math.ceil(need(_size(other)) + 1))
    # Waves make a long range dear, and their tails are small.
    farthest = bits * 16 if any(t.op in ("sin", "cos") for t in subterms(r.body)) else 2**bits
    while start < farthest and _largest(outwards, start) * start * 2**bits > 1:
        start *= 2
    majorant = outcome(partial(_majorant, outwards, distance, start, 1))
    return num(-side * start), b.ZERO if majorant is None else majorant


def _largest(r: Ranged, x: Fraction) -> Fraction:
    """About the size of the body at x, even if it oscillates."""
    points = [x * Fraction(j, 7) for j in range(7, 12)]
    return max(need(_size(r.at(math.ceil(p) if r.op == "sum" else p))) for p in points)


def _majorant(r: Ranged, distance: Term, start: Fraction, direction: int) -> Term:
    """A power of the distance that seems to bound the body from `start` outwards, or inwards to 0."""
    places = [start * Fraction(8) ** (direction * j) for j in range(6)]
    sizes = [_largest(r, x) for x in places]
    exponents = (
        (-8, -4, -3, -2, Fraction(-3, 2), Fraction(-5, 4))
        if direction > 0
        else (0, Fraction(-1, 2), Fraction(-3, 4))
    )
    for exponent in exponents:
        scaled = [_log2(size) - exponent * _log2(x) for size, x in zip(sizes, places, strict=True)]
        if max(scaled[3:]) <= max(scaled[:3]) + 0.1:
            return Fraction(2) ** math.ceil(max(scaled) + 1) * (distance**exponent if exponent else b.ONE)
    raise Stuck


def _log2(x: Fraction) -> float:
    return math.log2(x.numerator) - math.log2(x.denominator) if x else -400.0
