"""Values and convergence of integrals."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.ratios import Ratio
from proofbook.kernel.analysis import integrals as K
from proofbook.kernel.analysis.calculus import derivative
from proofbook.kernel.facts import integrals as I
from proofbook.language import build as b
from proofbook.language.build import PI, Eq, Not, ordered
from proofbook.language.sorts import INFINITE
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, lam, replace
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis.antiderivatives import antiderivative, inner_functions, through
from proofbook.search.analysis.changes import Change, changes, reflections
from proofbook.search.analysis.points import inner_point, quarter_turns, special_points, without_a_kink
from proofbook.search.analysis.ranged import Part, Ranged, combine, value_in
from proofbook.search.analysis.standard import as_written
from proofbook.search.analysis.work import Laws, Step, Work
from proofbook.search.core.steps import Stuck, attempt, by, need
from proofbook.search.inequalities.control import add_law

MAX_CHANGES = 2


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
    if in_order and (plain := without_a_kink(work, r)):
        return _as(evaluate(work, plain, spare), r)
    laws = (work.supposing(r.inside) if in_order else work).formal_laws()
    return work.first(_methods(work, r, laws, laws.ratio(r.body), spare if in_order else 0))


def _methods(work: Work, r: Ranged, laws: Laws, f: Ratio, spare: int) -> Iterator[Step]:
    is_standard = r.high == b.OO or (r.is_finite and normal(r.high) in (b.ONE, normal(PI / 2)))
    if r.low == b.ZERO and is_standard and A.coefficients(f, r.x) is None:
        yield partial(_by_standards, r=r, laws=laws, f=f)
    for inner in inner_functions(r.body, r.x):
        yield partial(by_guess, r=r, guess=partial(through, laws, r.body, r.x, inner))
    yield partial(by_guess, r=r, guess=partial(antiderivative, laws, f, r.x))
    if spare:
        further = partial(evaluate, spare=spare - 1)
        yield from (
            partial(by_change, r=r, change=c, further=further) for c in dict.fromkeys(changes(laws, f, r))
        )
        for mirror in reflections(r):
            yield partial(by_symmetry, r=r, laws=laws, mirror=mirror, value=_value_after_a_change)
        circular = any(t.op in ("sin", "cos") for t in f.atoms) and r.is_finite
        if (point := inner_point(work, r, _split_order(laws, r) if circular else [b.ZERO])) is not None:
            yield partial(_in_halves, r=r, point=point, spare=spare)


def _value_after_a_change(work: Work, r: Ranged) -> Term:
    return value_in(evaluate(work, r, 1))


def by_guess(work: Work, r: Ranged, guess: Callable[[], Term | None]) -> Term:
    """By an antiderivative, whose search gets a part of the work."""
    return by_primitive(work, r, need(attempt(work.search.budget, guess, work.search.share(0.4))))


def by_primitive(work: Work, r: Ranged, primitive: Term) -> Term:
    """By the fundamental theorem of calculus."""
    return work.infer("antiderivative", K.by_antiderivative, r.term, lam(r.x, primitive))


def _split_order(laws: Laws, r: Ranged) -> list[Term]:
    return sorted(quarter_turns(laws, r), key=lambda c: (laws.ratio(c / PI).value or 0) % 2 != 1)


def _in_halves(work: Work, r: Ranged, point: Term, spare: int) -> Term:
    values = []
    for half in halves(work, r, point):
        found = need(work.attempt(evaluate, half, spare))
        if found.op == "not":
            return Not(r.converges)
        values.append(value_in(found))
    return r.has(b.total(values))


def _by_standards(work: Work, r: Ranged, laws: Laws, f: Ratio) -> Term:
    whole = as_written(laws, f, r)
    below = Ratio.of(f.bottom)
    summands = (A.of_monomial(m) * c / below for m, c in A.collected(f.top, r.x).items())
    parts: list[Part] = []
    for c, instance in [whole] if whole else [need(as_written(laws, g, r)) for g in summands]:
        work.use(instance.row.fact, **instance.named)
        parts.append((c, instance.over(r.x).body, instance.value))
    return r.has(_reflected(work, laws, combine(work, r, parts)))


def _reflected(work: Work, laws: Laws, value: Term) -> Term:
    """The simplifier knows Euler's reflection formula only where gamma's argument is a polynomial."""
    gammas = [t for t in subterms(value) if t.op == "gamma" and not laws.ratio(t.args[0]).is_polynomial]
    for first, second in combinations(gammas, 2):
        if normal(first.args[0] + second.args[0]) == b.ONE:
            law = add_law(work, "gamma-reflection", first.args[0])
            work.detach(law)
            *_, equation = b.conjuncts(law.args[1])
            work.rewrite(second, equation.args[1], work.linearly)
            return replace(value, {second: equation.args[1]})
    return value


def substituted(work: Work, r: Ranged, change: Change) -> Ranged:
    old, direction, low, high = change
    work.infer("substitution", K.by_substitution, r.term, lam(r.x, old), direction, low, high)
    return r.but(body=r.at(old) * (direction * derivative(old, r.x)), low=low, high=high)


def by_change(work: Work, r: Ranged, change: Change, further: Callable[[Work, Ranged], Term]) -> Term:
    """`further` evaluates the new integral."""
    new = substituted(work, r, change)
    # A root of a square of waves is seen only as it is written.
    if r.x not in normal(derivative(change.old, r.x)).free or change.old.args[-1:] == (b.sin(r.x),):
        return _as(further(work, new), r)
    laws = work.supposing(new.inside).formal_laws()
    undone = [
        t for t in subterms(new.body) if t.op == "lambertw" and not laws.ratio(t.args[0] - r.x * b.exp(r.x))
    ]
    plain = new.but(body=A.written(laws.ratio(replace(new.body, dict.fromkeys(undone, r.x)))))
    found = further(work, plain)
    new.law(work, "congr", f=new.f, g=plain.f)
    return _as(found, r)


def _size(f: Ratio, x: Term) -> int:
    return sum(atom.size for atom in f.atoms if x in atom.free)


def by_symmetry(
    work: Work, r: Ranged, laws: Laws, mirror: Term, value: Callable[[Work, Ranged], Term]
) -> Term:
    """The integrand plus its image, under a falling map of the range, may be simpler than either."""
    alone = laws.ratio(r.body)
    f = laws.ratio(r.body - r.at(mirror) * derivative(mirror, r.x))
    is_inverted = not r.is_finite and not all(r.shape) and A.is_rational(f, r.x) and f - alone * 2
    need(_size(f, r.x) < _size(alone, r.x) or bool(is_inverted))
    need(convergence(work, r) == r.converges)
    both = r.but(body=A.written(f))
    total = value(work, both)
    mirrored = substituted(work, r, Change(mirror, -1, r.low, r.high))
    work.show(mirrored.has(r.term), work.linearly)
    combine(work, both, [(b.ONE, r.body, r.term), (b.ONE, mirrored.body, r.term)])
    return r.has(total / 2)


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
