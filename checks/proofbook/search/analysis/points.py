"""Where an integrand has a kink, a jump or a pole, and what it is between such points."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.ratios import Ratio
from proofbook.language import build as b
from proofbook.language.build import PI, Eq, ordered
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import REAL, is_number
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, num, replace, substitute
from proofbook.language.vocabulary import for_all
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis.ranged import Ranged
from proofbook.search.analysis.work import Laws, Work
from proofbook.search.core.steps import apart, by

MAX_QUARTER_TURNS = 8
MAX_STEPS = 12
# The argument at whose zeros each operation may fail to be smooth.
_SINGULAR = {"div": 1, "log": 0, "sqrt": 0, "pow": 0, "abs": 0, "sign": 0}
_KINKS = ("abs", "sign", "min", "max", "indicator", "ite", "floor", "ceiling", "sqrt")
_WAVES = ("sin", "cos", "tan")


def _zeros(laws: Laws, term: Term, r: Ranged) -> Iterator[Term]:
    """Points where a term may vanish: the zeros of its linear and quadratic factors, and of sin and cos."""
    for p, _ in laws.ratio(term).factors[1]:
        q = A.coefficients(p, r.x)
        if q and len(q) == 2:
            yield A.written(-q[0] / q[1])
        elif q and len(q) == 3 and laws.positive(gap := q[1] ** 2 - q[0] * q[2] * 4, strict=False):
            yield from (A.written((A.root(laws, gap) * sign - q[1]) / (q[2] * 2)) for sign in (-1, 1))
        elif laws.sign(p):
            continue
        elif any(atom.op in ("sin", "cos") and r.x in atom.free for atom in p.atoms):
            yield from quarter_turns(laws, r)
        elif (inverse := _inverted(laws, p, r.x)) is not None:
            yield from _zeros(laws, inverse, r)
        elif q is None:
            yield from (c for c in (b.ZERO, b.ONE) if not laws.ratio(r.but(body=p.term).at(c)))


def _inverted(laws: Laws, p: Ratio, x: Term) -> Term | None:
    """For a + b exp(u) or a + b log(u), a term without that function that has the same zeros."""
    moving = [atom for atom in p.atoms if x in atom.free]
    line = A.coefficients(p, moving[0]) if len(moving) == 1 and moving[0].op in ("exp", "log") else None
    if not line or len(line) != 2:
        return None
    value = -line[0] / line[1]
    if moving[0].op == "log":
        return moving[0].args[0] - b.exp(value.term)
    return moving[0].args[0] - b.log(value.term) if laws.positive(value) else None


def quarter_turns(laws: Laws, r: Ranged) -> list[Term]:
    low, high = (laws.ratio(2 * end / PI).value if r.is_finite else None for end in (r.low, r.high))
    if low is None or high is None or high - low > MAX_QUARTER_TURNS:
        return [b.ZERO, PI / 2, PI, -PI / 2]
    return [num(j, 2) * PI if j else b.ZERO for j in range(math.floor(low), math.ceil(high) + 1)]


def special_points(work: Work, r: Ranged) -> list[Term]:
    """Where the body may have a kink, a jump or a pole. It may be a statement."""
    laws, terms = work.formal_laws(), []
    for t in subterms(r.body):
        if r.x not in t.free:
            continue
        if t.op in ("min", "max", *RELATIONS) and is_number(t.args[0].sort):
            terms.append(t.args[0] - t.args[1])
        elif t.op in ("floor", "ceiling") and r.is_finite:
            ends = [laws.ratio(r.but(body=t).at(end)).value for end in (r.low, r.high)]
            low, high = sorted(int(end or 0) for end in ends)
            terms += [t.args[0] - j for j in range(low, high + 1)[:MAX_STEPS]]
        elif t.op == "tan":
            terms.append(b.cos(t.args[0]))
        elif t.op in _SINGULAR and not (
            t.op == "pow" and t.args[1].op == "num" and t.args[1].data in range(99)
        ):
            terms.append(t.args[_SINGULAR[t.op]])
    return list(dict.fromkeys(point for term in terms if r.x in term.free for point in _zeros(laws, term, r)))


def inner_point(work: Work, r: Ranged, points: list[Term]) -> Term | None:
    def is_an_end(c: Term) -> bool:
        return any(work.known(Eq(c, end)) for end in r.ends.values())

    for strict in (True, False):
        for c in points:
            within = work.known(ordered(r.low, c, strict)) and work.known(ordered(c, r.high, strict))
            if within and (strict or not is_an_end(c)):
                return c
    return None


def _squared_waves(laws: Laws, radicand: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """A radicand as the square of a wave times a monomial, where the laws of powers do not see that."""
    angles = dict.fromkeys(t.args[0] for t in subterms(radicand) if t.op in _WAVES and x in t.free)
    if not angles or len(laws.ratio(radicand).top) + len(laws.ratio(radicand).bottom) <= 2:
        return
    doubled = laws.ratio(substitute(radicand, {x: 2 * x}))
    for angle in angles:
        for u in (angle, angle / 2):
            for wave in (b.cos(u), 1 / b.cos(u), b.sin(u), b.cos(u) + b.sin(u), b.cos(u) - b.sin(u)):
                whole = laws.ratio(radicand) if u is angle else doubled
                square = laws.ratio((wave if u is angle else substitute(wave, {x: 2 * x})) ** 2)
                rest = laws.tidy(whole / square)
                if len(rest.top) == len(rest.bottom) == 1 and (u is angle or not A.moves(rest, x)):
                    yield wave, rest.term


def _branches(laws: Laws, kink: Term, r: Ranged) -> list[tuple[Term, Term]]:
    """Conditions, and what a piecewise function is under each."""
    op, args = kink.op, kink.args
    if op == "sqrt":
        found = [(side * wave, rest) for wave, rest in _squared_waves(laws, args[0], r.x) for side in (1, -1)]
        return [(wave >= 0, wave * b.sqrt(rest)) for wave, rest in found[:2]]
    if op in ("floor", "ceiling"):
        value = laws(r.but(body=kink).at((r.low + r.high) / 2)) if r.is_finite else kink
        return [(b.And(args[0] > value - int(op == "ceiling"), args[0] < value + int(op == "floor")), value)]
    if op in ("min", "max"):
        return [(b.And(*[u <= v if op == "min" else u >= v for v in args if v != u]), u) for u in args]
    if op in ("indicator", "ite"):
        return list(zip((args[0], b.Not(args[0])), args[1:] or (b.ONE, b.ZERO), strict=True))
    if op == "abs":
        return [(args[0] >= 0, args[0]), (args[0] <= 0, -args[0])]
    return [(args[0] > 0, b.ONE), (args[0] < 0, num(-1))]


def without_a_kink(work: Work, r: Ranged) -> Ranged | None:
    """The same integral, with a piecewise function replaced by the piece that holds throughout."""
    inside, search = work.supposing(r.inside), work.search
    for kink in reversed([t for t in subterms(r.body) if t.op in _KINKS and r.x in t.free]):
        for condition, value in _branches(inside.formal_laws(), kink, r):
            if value != kink and search.plausible(inside.goal.show(condition)):
                plain = r.but(body=replace(r.body, {kink: value}))
                if work.achieves(_same, r, plain, partial(_on_a_branch, kink, condition, value)):
                    return plain
    return None


def _same(work: Work, r: Ranged, plain: Ranged, pointwise: Callable[[Work], Proof | None]) -> Term:
    search = work.search

    def leaf(goal: Goal) -> Proof | None:
        return search.run(pointwise, goal) if goal.conclusion.op == "eq" else search.side(goal)

    r.law(work, "congr", lambda goal: search.apart(goal, leaf), f=r.f, g=plain.f)
    return b.And(b.Iff(r.converges, plain.converges), Eq(r.term, plain.term))


def _as_a_root(work: Work, root: Term, wave: Term, rest: Term) -> None:
    y, z, u = b.symbols("y z u", REAL)
    premise = b.And(y >= 0, z >= 0, Eq(u, y**2 * z))
    law = for_all([y, z, u], b.Implies(premise, Eq(b.sqrt(u), y * b.sqrt(z))))
    work.show(law, lambda goal: apart(Goal((), goal.conclusion), work.search.plain.prove))
    for value in (wave, rest.args[0], root.args[0]):
        work.step("specialise", (law, value))
        law = call(law.args[0], value)
    work.detach(law)


def _on_a_branch(kink: Term, condition: Term, value: Term, work: Work) -> Proof | None:
    work.show(condition, work.search.termwise)
    if kink.op == "sqrt":
        _as_a_root(work, kink, condition.args[0], value.args[-1])
    work.rewrite(kink, value, work.linearly)
    return by(work.goal, "assumption")
