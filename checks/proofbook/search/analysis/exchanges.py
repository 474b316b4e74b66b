"""Values of integrals by exchanging two limits: a parameter under the integral, and a series term by term."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.ratios import Ratio, multiplied
from proofbook.kernel.analysis.calculus import derivative
from proofbook.kernel.facts.series import has_sum
from proofbook.language import build as b
from proofbook.language.build import OO, TRUE, And, ForAll, Implies, Ne
from proofbook.language.meaning import defined
from proofbook.language.sorts import INT, REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, fresh, lam, num, replace, substitute
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis import integrals, sums
from proofbook.search.analysis.ranged import Ranged, combine, value_in
from proofbook.search.analysis.standard import geometric_parts
from proofbook.search.analysis.summands import partial_fractions
from proofbook.search.analysis.work import Laws, Step, Work
from proofbook.search.core.steps import by, each_apart, kept, need, outcome

_VARIED = ("log", "atan", "exp", "sin", "cos", "pow")
# Gives the value of an integral by every way, these included.
Valuer = Callable[[Work, Ranged], Term]


def for_each(work: Work, x: Term, within: Term, step: Step) -> Term:
    """Add that what a step finds holds for each x in a range. Gives what it found."""
    context = work.search.context(work.goal)
    sheet = Work(work.search, Goal(context, TRUE).assume(within))
    found = need(sheet.attempt(step))
    proof = Proof("fix", (x,), (Proof("suppose", (), (need(sheet.finish(Proof("assumption"))),)),))
    work.step("cut", (ForAll(x, Implies(within, found)),), kept(context, proof))
    return found


def _value(work: Work, r: Ranged, spare: int = integrals.MAX_CHANGES) -> Term:
    value = value_in(work.attempt(integrals.evaluate, r, spare))
    return r.has(work.simplified(value).term)


def _shown(work: Work, statement: Term) -> Term:
    work.show(statement, work.search.prove)
    return statement


def _premises(work: Work) -> Callable[[Goal], Proof | None]:
    return partial(each_apart, tactic=lambda part: by(part, "assumption") or work.search.side(part))


def _variations(laws: Laws, r: Ranged, t: Term) -> Iterator[tuple[Term, Term, Term]]:
    """The integrand with t in place of a coefficient, that coefficient, and another value that t may take."""
    inner = [part for part in subterms(r.body) if part.op in _VARIED and r.x in part.free]
    for part in inner:
        argument = laws.ratio(part.args[-1] if part.op != "pow" or r.x not in part.args[1].free else b.ZERO)
        if part.op == "pow":
            summands = [(A.ONE, argument)] if not argument.value or argument.value > 1 else []
        elif A.moves(below := Ratio.of(argument.bottom), r.x):
            summands = [(argument, A.ONE)]
        else:
            summands = [(A.of_monomial(m), c / below) for m, c in A.collected(argument.top, r.x).items()]
            summands.sort(key=lambda summand: not A.moves(summand[0], r.x))
        for shape, c in summands:
            twins = [u for u in inner if u != part and u.op == part.op and u.args[:-1] == part.args[:-1]]
            gaps = [laws.tidy((laws.ratio(u.args[-1]) - argument) / shape) for u in twins]
            # In a quadratic, a square for the coefficient keeps roots out of the inner integral.
            is_square = (
                part.op == "log" and A.degree(argument.top, r.x) == 2 and not twins and laws.positive(c)
            )
            coefficient, end = (t**2, laws(b.sqrt(c.term))) if is_square else (t, A.written(c))
            varied = part.with_args([*part.args[:-1], (argument - shape * c).term + coefficient * shape.term])
            for start in [*[c + gap for gap in gaps if not A.moves(gap, r.x)], A.ZERO]:
                yield replace(r.body, {part: varied}), end, A.written(start)


def by_parameters(work: Work, r: Ranged, laws: Laws, value: Valuer) -> Iterator[Step]:
    """An integrand that is simple at one value of a coefficient grows by its slope in that coefficient."""
    t = fresh("t", REAL, r.x, r.term, *work.goal.terms)
    for varied, end, start in _variations(laws, r, t):
        if end != start and _is_simple(rest := laws.ratio(substitute(varied, {t: start})), r):
            ranged = Ranged("integral", t, varied, start, end)
            yield partial(_from_a_start, r=r, varied=ranged, rest=A.written(rest), value=value)


def _is_simple(f: Ratio, r: Ranged) -> bool:
    """Whether an integrand is 0, constant on a finite range, or a rational multiple of a new log x."""
    functions = [atom for atom in f.atoms if r.x in atom.free and atom != r.x]
    if functions == [b.log(r.x)] and b.log(r.x) not in subterms(r.body):
        return (r.low, r.high) == (b.ZERO, OO)
    return not f or (r.is_finite and not A.moves(f, r.x) and b.log(0) not in f.atoms)


def _from_a_start(work: Work, r: Ranged, varied: Ranged, rest: Term, value: Valuer) -> Term:
    if rest == b.ZERO:
        return _by_fubini(work, r, varied, value)
    change = r.but(body=r.body - rest)
    first = (b.ONE, change.body, value_in(_by_fubini(work, change, varied, value)))
    return r.has(combine(work, r, [first, (b.ONE, rest, value(work, r.but(body=rest)))]))


def _by_fubini(work: Work, r: Ranged, varied: Ranged, evaluate: Valuer) -> Term:
    t, primitive = varied.x, varied.body
    if not work.known(varied.low < varied.high):
        need(work.known(varied.high < varied.low))
        varied, primitive = varied.but(low=varied.high, high=varied.low), -primitive
    laws = work.supposing(And(r.inside, varied.inside)).formal_laws()
    slope = laws.ratio(derivative(primitive, t))
    need(_difficulty(slope, r.x) < _difficulty(laws.ratio(r.body), r.x))
    g, h = r.but(body=A.written(slope)), r.but(body=_majorant(laws, slope))
    skipped = next(_coincidences(laws, slope, r.x, t), varied.low)
    within = And(varied.inside, Ne(t, skipped))
    G = varied.but(body=value_in(for_each(work, t, within, partial(_value, r=g))))
    value = value_in(work.first([partial(_value, r=G), lambda sheet: G.has(evaluate(sheet, G))]))
    H = G if h == g else varied.but(body=value_in(for_each(work, t, within, partial(_value, r=h))))
    need(work.attempt(integrals.convergence, H) == H.converges)
    need(work.attempt(integrals.convergence, r) == r.converges)

    def rebuilt(sheet: Work) -> Term:
        inner = varied.but(body=g.body)
        sheet.have(defined(r.body), sheet.search.termwise)
        sheet.show(b.Eq(value_in(integrals.by_primitive(sheet, inner, primitive)), r.body))
        return inner.has(r.body)

    for_each(work, r.x, r.inside, rebuilt)
    functions = {"f": r.f, "G": G.f, "H": H.f, "kernel": lam(t, g.f), "bound": lam(t, h.f)}
    r.law(work, "swap", _premises(work), **functions, p=varied.low, q=varied.high, c=skipped, v=value)
    return r.has(value)


def _difficulty(f: Ratio, x: Term) -> int:
    """What keeps an integrand from having an antiderivative: logarithms, angles, and a pole at 0."""
    count = sum(atom.op in ("log", "atan") and x in atom.free for atom in f.atoms)
    return count + sum(-k for p, k in f.factors[1] if k < 0 and p.as_atom == x)


def _majorant(laws: Laws, f: Ratio) -> Term:
    """The size of a product, with 1 for each polynomial in sines and cosines whose sign is open."""
    constant, factors = f.factors
    sizes = []
    for p, k in factors:
        if sign := laws.sign(p, strict=False):
            sizes.append((p * sign) ** k)
        else:
            need(k > 0 and all(atom.op in ("sin", "cos") for atom in p.atoms))
            sizes.append(Ratio.of(sum(map(abs, p.top.values()))) ** k)
    return A.written(multiplied(sizes) * abs(constant))


def _coincidences(laws: Laws, f: Ratio, x: Term, t: Term) -> Iterator[Term]:
    """The positive t at which two poles meet, so that the partial fractions have no value."""
    poles = [q for p, k in f.factors[1] if k < 0 and (q := A.coefficients(p, x)) and len(q) > 1]
    for first, second in combinations(poles, 2):
        gap = Ratio.of((first[0] * second[-1] - first[-1] * second[0]).top)
        for p, _ in gap.factors[1] if gap and len(first) == len(second) else ():
            line = A.coefficients(p, t)
            if line and len(line) == 2 and laws.positive(root := -line[0] / line[1]):
                yield A.written(root)


def _series_in(laws: Laws, f: Ratio, r: Ranged, k: Term) -> Iterator[tuple[Ratio, Ratio, Term]]:
    """The integrand as a factor, times the sum of the powers of a ratio with some coefficients."""
    for atom in f.atoms:
        if atom.op == "pow" and all(r.x in part.free for part in atom.args):
            yield (
                laws.tidy(f / Ratio.of(atom)),
                laws.ratio(atom.args[1] * b.log(atom.args[0])),
                1 / b.factorial(k),
            )
    summands = [A.of_monomial(m) * c for m, c in A.collected(f.bottom, r.x).items()]
    for first, second in (summands, summands[::-1]) if len(summands) == 2 else ():
        ratio = laws.tidy(-second / first)
        if laws.positive(A.ONE - laws.abs(ratio)):
            yield laws.tidy(Ratio.of(f.top) / first), ratio, b.ONE


def _is_elementary(laws: Laws, f: Ratio, x: Term) -> bool:
    """Whether it is made of powers of x, log x and exponentials, so that its powers can be integrated."""
    bases = [laws.powers.get(atom, (Ratio.of(atom),))[0] for atom in f.atoms if x in atom.free]
    is_plain = all(base is None or base.as_atom in (x, b.log(x)) or not A.moves(base, x) for base in bases)
    return is_plain and len(A.collected(f.bottom, x)) == 1


def by_series(work: Work, r: Ranged, laws: Laws, f: Ratio) -> Iterator[Step]:
    """A geometric or an exponential series, whose terms have one sign each."""
    k = fresh("k", INT, r.term, *work.goal.terms)
    for factor, ratio, coefficient in _series_in(laws, f, r, k):
        if not (_is_elementary(laws, factor, r.x) and _is_elementary(laws, ratio, r.x)):
            continue
        if (outer := laws.sign(factor, strict=False)) and (inner := laws.sign(ratio, strict=False)):
            weight = coefficient if inner > 0 else coefficient * (-1) ** k
            term = r.but(body=A.written(factor * outer) * A.written(ratio * inner) ** k)
            yield partial(_termwise, r=r, term=term, weights=Ranged("sum", k, outer * weight, b.ZERO, OO))


def _termwise(work: Work, r: Ranged, term: Ranged, weights: Ranged) -> Term:
    k, weight = weights.x, weights.body
    G = value_in(for_each(work, k, weights.inside, partial(_value, r=term, spare=1)))
    sizes = weights.but(body=abs(weight) * G)
    plain = sizes.but(body=outcome(lambda: work.supposing(weights.inside).formal_laws()(sizes.body)) or G)
    need(work.attempt(sums.convergence, plain) == plain.converges)
    sizes.law(work, "congr", f=sizes.f, g=plain.f)
    work.show(sizes.converges, work.linearly)
    need(work.attempt(integrals.convergence, r) == r.converges)
    expansion = has_sum(weights.but(body=weight * term.body).term, r.body)
    for_each(work, r.x, r.inside, partial(_shown, statement=expansion))
    r.law(work, "termwise", _premises(work), f=r.f, w=weights.f, terms=lam(k, term.f), areas=lam(k, G))
    return r.has(weights.but(body=weight * G).term)


def as_an_integral(work: Work, r: Ranged) -> Term:
    """A series in z^k/(k + c) is an integral of a geometric series, since 1/(k + c) is that of a power."""
    need(r.op == "sum" and r.low.op == "num" and r.high == OO and not r.term.free)
    if r.low != b.ZERO:
        moved = r.but(body=r.at(r.x + r.low), low=b.ZERO)
        r.law(work, "shift", f=r.f, j=r.low)
        return r.has(value_in(as_an_integral(work, moved)))
    laws, k = work.supposing(r.inside).formal_laws(), r.x
    f = laws.ratio(r.body)
    rising, falling = geometric_parts(laws, f, k)
    z = need((rising / falling).value)
    rational = laws.ratio(r.body / num(z) ** k)
    need(abs(z) <= 1 and A.is_rational(rational, k) and A.leading(rational, k)[0] < 0)
    if z == -1 and A.leading(rational, k)[0] == -1:
        # The means of neighbouring terms converge absolutely, and the rest telescopes.
        G, means = r.but(body=-r.body / 2), r.but(body=(r.body + r.at(k + 1)) / 2)
        steps = r.but(body=G.at(k + 1) - G.body)
        values = [sums.telescoped(work, steps, G), as_an_integral(work, means)]
        parts = [
            (b.ONE, part.body, value_in(found)) for part, found in zip((steps, means), values, strict=True)
        ]
        return r.has(combine(work, r, parts))
    poles = [(c, need(A.coefficients(g**-1, k))) for c, g in partial_fractions(laws, rational, k)]
    need(all(len(line) == 2 and ((line[0] / line[1]).value or 0) > 0 for _, line in poles))
    shifts = [(c / line[1], need((line[0] / line[1]).value)) for c, line in poles]
    order, x = (
        math.lcm(*[shift.denominator for _, shift in shifts]),
        fresh("x", REAL, r.term, *work.goal.terms),
    )
    top = b.total([(c * order).term * x ** num(shift * order - 1) for c, shift in shifts])
    area = Ranged("integral", x, top / (1 - z * x**order), b.ZERO, b.ONE)
    sign = need(work.supposing(area.inside).formal_laws().sign(laws.ratio(top), strict=False) or None)
    area = area.but(body=A.written(laws.ratio(area.body)))
    value = value_in(work.attempt(_value, area))
    term = area.but(body=sign * top * x ** (order * k))
    series = Ranged.of(work, value_in(_termwise(work, area, term, r.but(body=sign * num(z) ** k))))
    r.law(work, "congr", f=r.f, g=series.f)
    work.show(r.has(value), work.linearly)
    return r.has(value)
