"""Values and convergence of integrals."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.analysis import integrals as K
from proofbook.kernel.analysis.ratios import Ratio
from proofbook.kernel.calculus import derivative
from proofbook.kernel.facts import integrals as I
from proofbook.kernel.normal import normal
from proofbook.language import build as b
from proofbook.language.build import PI, Eq, Not, ordered
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import INFINITE, is_number
from proofbook.language.terms import Term, lam, num, replace, subterms
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis.antiderivatives import antiderivative
from proofbook.search.analysis.definite import Change, changes, put, standard_form
from proofbook.search.analysis.ranged import Part, Ranged, combine, value_in
from proofbook.search.analysis.work import Laws, Step, Stuck, Work, need
from proofbook.search.tactics import by

MAX_CHANGES = 2
MAX_QUARTER_TURNS = 8
_KINKS = ("abs", "sign", "min", "max", "indicator", "ite", "floor", "ceiling")
MAX_STEPS = 12
_SINGULAR = {"div": 1, "log": 0, "sqrt": 0, "pow": 0, "abs": 0, "sign": 0}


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
            yield from _quarter_turns(laws, r)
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


def _quarter_turns(laws: Laws, r: Ranged) -> list[Term]:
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
    for strict in (True, False):
        for c in points:
            if work.known(ordered(r.low, c, strict)) and work.known(ordered(c, r.high, strict)):
                if strict or not any(
                    end.sort != INFINITE and work.known(Eq(c, end)) for end in (r.low, r.high)
                ):
                    return c
    return None


def halves(work: Work, r: Ranged, point: Term) -> tuple[Ranged, Ranged]:
    r.law(work, "split", f=r.f, c=point)
    return r.but(high=point), r.but(low=point)


def _turned_round(work: Work, r: Ranged) -> Ranged | None:
    """The same integral forwards, if it is known to run backwards."""
    if work.known(ordered(r.low, r.high)) or not work.known(ordered(r.high, r.low)):
        return None
    forwards = r.but(low=r.high, high=r.low)
    forwards.law(work, "reverse", f=r.f)
    return forwards


def _as(found: Term, r: Ranged, sign: int = 1) -> Term:
    """What was found of another integral, said of `r`."""
    return Not(r.converges) if found.op == "not" else r.has(sign * value_in(found))


def evaluate(work: Work, r: Ranged, spare: int = MAX_CHANGES) -> Term:
    """That an integral has some value, or that it diverges. `spare` changes of variable may be made."""
    if r.is_finite and work.known(Eq(r.low, r.high)):
        work.use(I.integral_empty, f=r.f, **r.ends)
        return r.has(b.ZERO)
    if forwards := _turned_round(work, r):
        return _as(evaluate(work, forwards, spare), r, -1)
    in_order = work.known(ordered(r.low, r.high))
    if in_order and (point := inner_point(work, r, special_points(work, r))) is not None:
        return _in_halves(work, r, point, spare)
    laws = (work.supposing(r.inside) if in_order else work).formal_laws()
    f = laws.ratio(_without_steps(laws, r) if in_order else r.body)
    if _kinks(r.body, r.x) and not _kinks(f.term, r.x):
        plain = r.but(body=A.written(f))
        r.law(work, "congr", f=r.f, g=plain.f)
        return _as(evaluate(work, plain, spare), r)
    return work.first(_methods(work, r, laws, f, spare if in_order else 0))


def _kinks(term: Term, x: Term) -> list[Term]:
    return [t for t in subterms(term) if t.op in _KINKS and x in t.free]


def _without_steps(laws: Laws, r: Ranged) -> Term:
    """Between two of its jumps, a floor has the value that it has half way."""
    steps = [t for t in _kinks(r.body, r.x) if t.op in ("floor", "ceiling") and r.is_finite]
    return replace(r.body, {t: laws(r.but(body=t).at((r.low + r.high) / 2)) for t in steps})


def _methods(work: Work, r: Ranged, laws: Laws, f: Ratio, spare: int) -> Iterator[Step]:
    if (
        r.low == b.ZERO
        and r.high in (b.ONE, b.OO, PI / 2)
        and not (f.is_polynomial and A.is_rational(f, r.x))
    ):
        yield partial(_by_standards, r=r, laws=laws, f=f)
    yield partial(_by_antiderivative, r=r, laws=laws, f=f)
    if spare:
        yield from (
            partial(_by_change, r=r, change=c, spare=spare - 1) for c in dict.fromkeys(changes(laws, f, r))
        )
        yield partial(_by_reflection, r=r, laws=laws)
        circular = any(t.op in ("sin", "cos") for t in f.atoms) and r.is_finite
        if (point := inner_point(work, r, _split_order(laws, r) if circular else [b.ZERO])) is not None:
            yield partial(_in_halves, r=r, point=point, spare=spare)


def _by_antiderivative(work: Work, r: Ranged, laws: Laws, f: Ratio) -> Term:
    return work.infer(
        "antiderivative", K.by_antiderivative, r.term, lam(r.x, need(antiderivative(laws, f, r.x)))
    )


def _split_order(laws: Laws, r: Ranged) -> list[Term]:
    return sorted(_quarter_turns(laws, r), key=lambda c: (laws.ratio(c / PI).value or 0) % 2 != 1)


def _in_halves(work: Work, r: Ranged, point: Term, spare: int) -> Term:
    values = []
    for half in halves(work, r, point):
        found = need(work.attempt(evaluate, half, spare))
        if found.op == "not":
            return Not(r.converges)
        values.append(value_in(found))
    return r.has(b.total(values))


def _by_standards(work: Work, r: Ranged, laws: Laws, f: Ratio) -> Term:
    whole = standard_form(laws, f, r)
    below = Ratio.of(f.bottom)
    summands = (A.of_monomial(m) * c / below for m, c in A.collected(f.top, r.x).items())
    parts: list[Part] = []
    for c, standard, values in [whole] if whole else [need(standard_form(laws, g, r)) for g in summands]:
        work.use(standard.fact, **values)
        parts.append((c, put(standard.integrand, {**values, "x": r.x}), put(standard.value, values)))
    return r.has(combine(work, r, parts))


def substituted(work: Work, r: Ranged, change: Change) -> Ranged:
    old, direction, low, high = change
    work.infer("substitution", K.by_substitution, r.term, lam(r.x, old), direction, low, high)
    return r.but(body=r.at(old) * (direction * derivative(old, r.x)), low=low, high=high)


def _by_change(work: Work, r: Ranged, change: Change, spare: int) -> Term:
    new = substituted(work, r, change)
    if r.x not in normal(derivative(change.old, r.x)).free:
        return _as(evaluate(work, new, spare), r)
    plain = new.but(body=A.written(work.supposing(new.inside).formal_laws().ratio(new.body)))
    found = evaluate(work, plain, spare)
    new.law(work, "congr", f=new.f, g=plain.f)
    return _as(found, r)


def _by_reflection(work: Work, r: Ranged, laws: Laws) -> Term:
    """The integrand plus its mirror image may be simpler than either."""
    need(r.is_finite or all(r.shape))
    mirror = r.low + r.high - r.x if r.is_finite else -r.x
    f, alone = laws.ratio(r.body + r.at(mirror)), laws.ratio(r.body)
    need(
        sum(atom.size for atom in f.atoms if r.x in atom.free)
        < sum(atom.size for atom in alone.atoms if r.x in atom.free)
    )
    need(convergence(work, r) == r.converges)
    both = r.but(body=A.written(f))
    value = value_in(evaluate(work, both, 1))
    mirrored = substituted(work, r, Change(mirror, -1, r.low, r.high))
    work.show(mirrored.has(r.term), work.linearly)
    combine(work, both, [(b.ONE, r.body, r.term), (b.ONE, mirrored.body, r.term)])
    return r.has(value / 2)


def convergence(work: Work, r: Ranged) -> Term:
    """That an integral converges, or that it does not."""
    if forwards := _turned_round(work, r):
        return r.converges if convergence(work, forwards) == forwards.converges else Not(r.converges)
    points = special_points(work, r)
    if (found := work.attempt(Work.infer, "continuous_integrand", K.by_continuity, r.term)) is not None:
        return found
    if (found := work.attempt(singular, r.converges, points)) is not None:
        return found
    for half in halves(work, r, need(inner_point(work, r, points))):
        need(work.attempt(convergence, half) == half.converges)
    return r.converges


def singular(work: Work, question: Term, points: list[Term]) -> Term:
    """Deny that an integral converges, or that its integrand is defined nearly everywhere."""
    low, high = question.args[1:]
    for point in dict.fromkeys([*[end for end in (low, high) if end.sort == INFINITE], *points]):
        for side in (1, -1):
            reaches = b.Or(
                *[
                    b.And(ordered(p, point, side < 0), ordered(point, q, side > 0))
                    for p, q in ((low, high), (high, low))
                ]
            )
            if work.known(reaches) and work.achieves(
                Work.infer, "singularity", K.by_singularity, question, point, side
            ):
                return Not(question)
    raise Stuck


def nearly_everywhere(work: Work, goal: Goal) -> Proof | None:
    r = Ranged.of(work, goal.conclusion)
    _, used = work.consult(lambda laws: K.inside(laws, r.x, r.low, r.high))
    sides = [lambda _, proof=proof: proof for proof in used.values()]
    for points in dict.fromkeys([(), tuple(special_points(work, r))]):
        if found := by(goal, "except_at", (points, tuple(used)), *sides, work.search.prove):
            return found
    return None
