"""An integral towards infinity or a pole at 0: waves are integrated by parts, and the rest is enclosed."""

from __future__ import annotations

import math
from fractions import Fraction

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.ratios import Ratio, multiplied
from proofbook.kernel.analysis.calculus import derivative
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language import build as b
from proofbook.language.build import OO
from proofbook.language.sorts import REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, fresh, make, num, replace, substitute
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis import integrals
from proofbook.search.analysis.antiderivatives import antiderivative
from proofbook.search.analysis.ranged import Ranged, combine, compare, value_in
from proofbook.search.analysis.work import Laws, Work
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Stuck, by, need
from proofbook.search.inequalities.grids import at

_OTHER_WAVE = {"sin": "cos", "cos": "sin"}
# Each integration by parts gains a power of the variable.
PARTS = 2


def _steadied(work: Work, r: Ranged, count: int) -> tuple[Term, Ranged]:
    """A value and a smaller integral, whose sum is an integral of a wave times what decays slowly."""
    laws, primitive, rest = work.supposing(r.inside).formal_laws(), b.ZERO, r.body
    waves = [t for t in subterms(r.body) if t.op in _OTHER_WAVE and r.x in t.free]
    need(len(waves) == 1)
    (wave,), rate = waves, normal(derivative(waves[0].args[0], r.x))
    need(r.x not in rate.free)
    for _ in range(count):
        envelope = laws.tidy(laws.ratio(rest) / laws.ratio(wave))
        need(all(atom.op not in _OTHER_WAVE or r.x not in atom.free for atom in envelope.atoms))
        wave = make(_OTHER_WAVE[wave.op], *wave.args)
        step = wave / (rate if wave.op == "sin" else -rate)
        primitive += step * A.written(envelope)
        rest = -step * A.written(laws.ratio(derivative(A.written(envelope), r.x)))
    slope, smaller = r.but(body=derivative(primitive, r.x)), r.but(body=rest)
    value = value_in(integrals.by_primitive(work, slope, primitive))
    need(integrals.convergence(work, smaller) == smaller.converges)
    total = combine(work, r, [(b.ONE, slope.body, value), (b.ONE, rest, smaller.term)])
    work.show(r.has(total), work.linearly)
    return value, smaller


def convergence(work: Work, r: Ranged) -> Term:
    """An integral that converges only by oscillating."""
    need(r.shape == (False, True))
    start = r.low + 1
    near, far = integrals.halves(work, r, start)
    need(integrals.convergence(work, near) == near.converges)
    _steadied(work, far, 1)
    return r.converges


def _dominant(p: Ratio, r: Ranged) -> Ratio:
    """The term of a polynomial that is largest far out, without the functions that stay bounded."""
    far = at(r.x, [1e-5 if r.is_finite else 1e5 if r.high == OO else -1e5])

    def size(term: Term) -> float:
        return float(abs(far.of(term)[0]).log()) if term.free else 0

    moving = [
        tuple(f for f in m if r.x in f[0].free and f[0].op not in _OTHER_WAVE) for m in P.ordered(p.top)
    ]
    scales = [A.of_monomial(tuple(f for f in m if abs(size(f[0])) > 2)) for m in moving]
    return max(scales, key=lambda scale: size(scale.term))


def _without_roots(laws: Laws, r: Ranged) -> tuple[Ratio, dict[Term, Term]]:
    """The integrand with each root of a sum as that of its largest term, times a named and bounded rest."""
    f, names, parts = laws.ratio(r.body), dict[Term, Term](), {}
    for atom in f.atoms:
        base, exponent = laws.powers.get(atom, (None, A.ONE))
        if base is not None and A.moves(base, r.x) and len(base.top) > 1:
            scale, name = _dominant(base, r), fresh("share", REAL, r.term, r.x, *names)
            names[name] = _shares(laws, base, scale) ** exponent.term
            parts[atom] = scale.term**exponent.term * name
    return laws.ratio(replace(f.term, parts)), names


def _shares(laws: Laws, p: Ratio, scale: Ratio) -> Term:
    return b.total([laws.tidy(A.of_monomial(m) * c / scale).term for m, c in p.top.items()])


def _scale_and_rest(laws: Laws, r: Ranged) -> tuple[Term, Term]:
    """A positive function with an antiderivative, and the integrand over it, written to be bounded."""
    f, names = _without_roots(laws, r)
    constant, factors = f.factors
    scales, rest = [], [num(constant)]
    for p, k in factors:
        scale = _dominant(p, r)
        scales.append(scale**k)
        rest.append(_shares(laws, p, scale) ** k)
    pieces = [p**k for p, k in laws.tidy(multiplied(scales)).factors[1]]
    pieces.sort(key=lambda piece: {"exp": 0, "log": 2}.get(piece.atoms[0].op, 1))
    # The slowest factors are given up first.
    while pieces and antiderivative(laws, multiplied(pieces), r.x) is None:
        rest.append(pieces.pop().term)
    need(bool(pieces))
    sign = need(laws.sign(scale := multiplied(pieces)) or None)
    return A.written(scale * sign), sign * substitute(b.product_of(rest), names)


def _rounded(value: object, side: int) -> Term:
    if not isinstance(value, Fraction):
        raise Stuck
    grain = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - 60)
    return num(side * math.ceil(side * value / grain) * grain)


def _sandwiched(work: Work, r: Ranged) -> tuple[Term, Term]:
    inside = work.supposing(r.inside)
    scale, rest = _scale_and_rest(inside.formal_laws(), r)
    known = ranges_under((*b.conjuncts(r.inside),)).of(rest)
    ends = _rounded(known.low, -1), _rounded(known.high, 1)
    area = value_in(work.search.evaluate(work, r.but(body=scale).term))

    def pointwise(sheet: Work) -> Proof | None:
        sheet.show(b.And(b.between(rest, *ends), scale >= 0, b.Eq(r.body, scale * rest)))
        for gap in (rest - ends[0], ends[1] - rest):
            add_fact(sheet, "sign_of_combination", c=scale, x=gap, r=0, y=scale * gap)
        return sheet.linearly(sheet.goal)

    def termwise(goal: Goal) -> Proof | None:
        return work.search.apart(
            goal,
            lambda part: by(part, "assumption") or work.search.run(pointwise, part) or work.search.side(part),
        )

    below, above = (r.but(body=end * scale) for end in ends)
    for end, bound in zip(ends, (below, above), strict=True):
        combine(work, bound, [(end, scale, area)])
    compare(work, below, r.body, False, termwise)
    compare(work, r, above.body, False, termwise)
    return ends[0] * area, ends[1] * area


def enclosure(work: Work, r: Ranged) -> Term:
    """Bounds on a convergent integral with no variables, that reaches infinity or starts at 0."""
    is_slow = not r.is_finite and all(part.op != "exp" for part in subterms(r.body))
    if is_slow and (found := work.attempt(_by_parts, r)) is not None:
        return found
    return b.between(r.term, *_sandwiched(work, r))


def _by_parts(work: Work, r: Ranged) -> Term:
    value, smaller = _steadied(work, r, PARTS)
    low, high = _sandwiched(work, smaller)
    return b.between(r.term, value + low, value + high)
