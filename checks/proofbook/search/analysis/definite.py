"""Definite integrals with no antiderivative: a short search over ways to restate one as others.

Each way is tried only on an integrand of its shape, and only if an equation asks for the integral's value.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from proofbook.kernel.algebra.ratios import Ratio
from proofbook.kernel.analysis.asymptotics import Approach
from proofbook.kernel.analysis.calculus import derivative
from proofbook.language import build as b
from proofbook.language.build import OO, PI
from proofbook.language.sorts import REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, replace, substitute
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis import exchanges, integrals
from proofbook.search.analysis.antiderivatives import antiderivative
from proofbook.search.analysis.changes import Change, changes, rescalings, symmetries, towards_angles
from proofbook.search.analysis.points import inner_point
from proofbook.search.analysis.proposals import by_algorithms, by_rules, is_value_asked, proposed
from proofbook.search.analysis.ranged import Part, Ranged, combine, value_in
from proofbook.search.analysis.summands import summands
from proofbook.search.analysis.work import Laws, Step, Work
from proofbook.search.core.budget import Allowance
from proofbook.search.core.steps import Stuck, attempt, need, outcome

MAX_DEPTH, DISCOUNT = 5, 2
_INVERSES = ("log", "atan", "asin")
# The integrals that led to the one in hand.
Path = tuple[Term, ...]


def evaluate(work: Work, r: Ranged) -> Term:
    """That an integral has some value, or that it diverges."""
    if not is_value_asked(work, r.term):
        # A bound with no variables can be computed, so a closed form is worth only a short search.
        is_computed = not work.goal.conclusion.free and not r.term.free
        share = Allowance.FIRST_ROUND if is_computed else work.search.budget.left
        return need(attempt(work.search.budget, partial(integrals.evaluate, work, r), share))
    search = work.search
    divisors = [part.args[1] for part in subterms(r.body) if part.op == "div" and r.x in part.args[1].free]
    waves = [t for part in divisors for t in subterms(part) if t.op in ("sin", "cos") and r.x not in t.free]
    if waves and waves[0].free and (found := work.attempt(_with_a_name, r, waves[0])) is not None:
        return found
    # Changes of variable seldom rid an integrand of a logarithm or an angle.
    has_inverse = any(part.op in _INVERSES and r.x in part.free for part in subterms(r.body))
    plainly = partial(work.attempt, integrals.evaluate, r, 1 if has_inverse else integrals.MAX_CHANGES)
    if (found := attempt(search.budget, plainly, search.share(0.6))) is not None:
        return found
    need(work.known(b.ordered(r.low, r.high)))
    laws = work.supposing(r.inside).formal_laws()
    # If an antiderivative is known, it is a side condition that stands in the way.
    need(not r.term.free or antiderivative(laws, laws.ratio(r.body), r.x) is None)
    ways: list[Step] = [partial(_at_a_discount, r=r)]
    # With a parameter, what stops a rational function or an infinite range is usually a pole or a sign.
    is_promising = not r.term.free or (r.is_finite and not A.is_rational(laws.ratio(r.body), r.x))
    for ask in (by_rules, by_algorithms) if is_promising else ():
        ways.append(
            partial(integrals.by_guess, r=r, guess=partial(proposed, search.budget, ask, r.body, r.x))
        )
    return _first(work, iter(ways))


def _at_a_discount(work: Work, r: Ranged) -> Term:
    """These steps take less than half the time that a unit of work stands for."""
    budget = work.search.budget
    budget.left *= DISCOUNT
    try:
        return _restated(work, r, ())
    finally:
        budget.left //= DISCOUNT


def _first(work: Work, ways: Iterator[Step]) -> Term:
    for way in ways:
        found = attempt(work.search.budget, partial(work.attempt, way), work.search.share(0.7))
        if found is not None and found.op != "not":
            return found
    raise Stuck


def _value(work: Work, r: Ranged, path: Path) -> Term:
    return value_in(
        work.first([partial(integrals.evaluate, r=r, spare=0), partial(_restated, r=r, path=path)])
    )


def _restated(work: Work, r: Ranged, path: Path) -> Term:
    laws = work.supposing(r.inside).formal_laws()
    f = laws.ratio(r.body)
    key = r.but(body=A.written(f / (f.factors[0] or 1))).term
    need(key not in path and len(path) < MAX_DEPTH)
    return _first(work, _ways(work, r, laws, f, (*path, key)))


def _ways(work: Work, r: Ranged, laws: Laws, f: Ratio, path: Path) -> Iterator[Step]:
    functions = [atom for atom in f.atoms if r.x in atom.free and atom != r.x]
    for change in rescalings(laws, r):
        yield partial(_by_change, r=r, change=change, path=path)
    for mirror in symmetries(laws, f, r):
        yield partial(integrals.by_symmetry, r=r, laws=laws, mirror=mirror, value=partial(_value, path=path))
    if functions and not any(atom.op in _INVERSES for atom in functions):
        yield partial(_by_parts, r=r, laws=laws, guess=partial(_for_poles, laws, f, r), path=path)
    for change in towards_angles(laws, f, r):
        yield partial(_by_change, r=r, change=change, path=path)
    if functions:
        yield from exchanges.by_series(work, r, laws, f)
        yield partial(_by_summands, r=r, laws=laws, f=f, path=path)
    yield from exchanges.by_parameters(work, r, laws, partial(_value, path=path))
    for u in sorted(_differentiated(f, r), key=lambda u: u == b.log(r.x)):
        yield partial(_by_parts, r=r, laws=laws, guess=partial(_for_a_factor, laws, f, r, u), path=path)
    is_circular = r.is_finite and any(atom.op in ("sin", "cos", "log") for atom in functions)
    points = (
        [b.ONE]
        if r.high == OO and any(atom.op == "log" for atom in functions)
        else [PI, PI / 2]
        if is_circular
        else []
    )
    if (point := inner_point(work, r, [b.ZERO, *points])) is not None:
        yield partial(_in_halves, r=r, point=point, path=path)
    for change in dict.fromkeys(changes(laws, f, r)):
        yield partial(_by_change, r=r, change=change, path=path)


def _with_a_name(work: Work, r: Ranged, wave: Term) -> Term:
    """A parameter's cosine is better seen as a number of its size than multiplied out."""
    c = fresh("c", REAL, r.x, r.term, *work.goal.terms)
    sizes = [bound for bound in (c > -1, c < 1) if work.have(replace(bound, {c: wave}), work.search.termwise)]
    need(bool(sizes))
    named = r.but(body=replace(r.body, {wave: c}))
    found = exchanges.for_each(work, c, b.And(*sizes), partial(_named_value, r=named))
    general = work.goal.hypotheses[-1]
    work.step("specialise", (general, wave))
    work.detach(call(general.args[0], wave))
    return r.has(substitute(value_in(found), {c: wave}))


def _named_value(work: Work, r: Ranged) -> Term:
    found = work.first([partial(integrals.evaluate, r=r), partial(_restated, r=r, path=())])
    return r.has(work.simplified(value_in(found)).term)


def _in_halves(work: Work, r: Ranged, point: Term, path: Path) -> Term:
    return r.has(b.total([_value(work, half, path) for half in integrals.halves(work, r, point)]))


def _by_change(work: Work, r: Ranged, change: Change, path: Path) -> Term:
    return integrals.by_change(work, r, change, lambda sheet, new: new.has(_value(sheet, new, path)))


def _by_summands(work: Work, r: Ranged, laws: Laws, f: Ratio, path: Path) -> Term:
    found = summands(laws, f, r.x)
    has_waves = any(atom.op in ("sin", "cos") for atom in f.atoms) and A.is_rational(Ratio.of(f.bottom), r.x)
    need(len(found) > 1 or (bool(found) and has_waves))
    for _, body in found:
        converges = work.supposing(b.TRUE).attempt(integrals.convergence, r.but(body=body))
        need(converges is None or converges.op != "not")
    parts: list[Part] = [(c, body, _value(work, r.but(body=body), path)) for c, body in found]
    return r.has(combine(work, r, parts))


def _by_parts(work: Work, r: Ranged, laws: Laws, guess: partial[Term], path: Path) -> Term:
    """The integrand is the slope of a guess, and a remainder."""
    primitive = guess()
    slope = r.but(body=derivative(primitive, r.x))
    whole = value_in(integrals.by_primitive(work, slope, primitive))
    rest = r.but(body=_under_one_root(laws, laws.ratio(r.body - slope.body), r.x))
    return r.has(combine(work, r, [(b.ONE, slope.body, whole), (b.ONE, rest.body, _value(work, rest, path))]))


def _under_one_root(laws: Laws, f: Ratio, x: Term) -> Term:
    """The laws of powers split the root of a quadratic in two, which no change of variable would undo."""
    factors = [p for p, k in f.factors[1] if k == 1 and A.moves(p, x) and p.as_atom in laws.powers]
    roots = [(p, *laws.powers[p.term]) for p in factors]
    bases = [(p, base) for p, base, exponent in roots if base and exponent.value == Fraction(1, 2)]
    if len(bases) != 2:
        return A.written(f)
    (first, one), (second, other) = bases
    return A.written(f / first / second * one * other) / b.sqrt((one * other).term)


def _for_poles(laws: Laws, f: Ratio, r: Ranged) -> Term:
    """What leaves only simple poles, or no power beside an exponential, as in Hermite's reduction."""
    has_pole = any(k < -1 and A.moves(p, r.x) and A.is_rational(p, r.x) for p, k in f.factors[1])
    is_moment = A.degree(f.top, r.x) > 0 and any(atom.op == "exp" for atom in f.atoms) and not r.is_finite
    need(has_pole or (is_moment and not A.moves(Ratio.of(f.bottom), r.x)))
    return need(antiderivative(laws, f, r.x, simple_poles=True))


def _differentiated(f: Ratio, r: Ranged) -> list[Term]:
    """The factors that are simpler once they are differentiated."""
    atoms = [p.as_atom for p, k in f.factors[1] if k > 0 and p.as_atom is not None and A.moves(p, r.x)]
    inverses = [atom for atom in atoms if atom.op in _INVERSES]
    return inverses or [atom for atom in atoms if atom == r.x and not A.is_rational(f, r.x)]


def _for_a_factor(laws: Laws, f: Ratio, r: Ranged, u: Term) -> Term:
    """A power of u times an antiderivative of the rest, which is 0 at an end where u has no limit."""
    power = Ratio.of(u) ** A.degree(f.top, u) if u != r.x else Ratio.of(u)
    v = need(antiderivative(laws, laws.tidy(f / power), r.x))
    for end, side in ((r.low, 1), (r.high, -1)):
        limits = [outcome(Approach(laws, 2, r.but(body=g).f, end, side).limit) for g in (u, v)]
        if limits[0] is None and limits[1] is not None:
            return power.term * (v - limits[1])
    return power.term * v
