"""Guesses an antiderivative by undetermined coefficients, in the manner of Risch and Norman."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.polynomials import Monomial
from proofbook.kernel.algebra.ratios import Ratio, multiplied
from proofbook.kernel.analysis.calculus import derivative
from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.sorts import INT, REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, fresh, replace, substitute
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis.work import Laws
from proofbook.search.core.steps import outcome

MAX_SHAPES = 14
MAX_COLUMNS = 90
MAX_INNER = 3
# Their derivatives are simpler than they are, so an antiderivative may hold a higher power of them.
_PRIMITIVES = ("log", "atan", "asin", "erf", "lambertw")


def antiderivative(laws: Laws, f: Ratio, x: Term, simple_poles: bool = False) -> Term | None:
    """With `simple_poles`, its slope may miss `f` by terms with simple poles, or with no power of x."""
    if not A.moves(f, x):
        return A.written(f) * x
    poles = [(p, -k) for p, k in f.factors[1] if k < 0 and A.moves(p, x)]
    if any(atom.op == "exp" and x in atom.free for p, _ in poles for atom in p.atoms):
        # exp(2x) is not seen to be the square of exp(x), so a change of variable does better.
        return None
    shapes = _shapes(laws, f, x)
    inner = [_slope(laws, atom, x) for atom in f.atoms if atom.op in ("log", "atan") and x in atom.free]
    every_pole = [p for g in (f, *inner) for p, k in g.factors[1] if k < 0 and A.moves(p, x)]
    special = [] if simple_poles else list(dict.fromkeys(_special(laws, f, x, every_pole)))
    denominators = [multiplied([p ** (k - 1) for p, k in poles])]
    if any(not A.is_rational(p, x) for p, _ in poles):
        denominators.append(multiplied([p**k for p, k in poles]))
    for denominator in denominators:
        degrees = max(A.degree(f.top, x), A.degree(denominator.top, x)) + 2
        if degrees * len(shapes) > MAX_COLUMNS:
            return None
        guesses = [A.of_monomial(shape) / denominator for shape in shapes]
        slopes, power = [_slope(laws, A.written(guess), x) for guess in guesses], Ratio.of(x)
        columns = [
            slope * power**j + guess * power ** max(j - 1, 0) * j
            for guess, slope in zip(guesses, slopes, strict=True)
            for j in range(degrees)
        ]
        others = [_slope(laws, term, x) for term in special]
        for p, _ in poles if simple_poles else ():
            others += [A.of_monomial(m) * power**j / p for m in shapes for j in range(A.degree(p.top, x))]
        if simple_poles and not poles:
            others += map(A.of_monomial, shapes)
        found = A.solve(laws, x, [*columns, *others], f)
        if found is not None:
            parts = [
                A.written(guess * sum((c * power**j for j, c in enumerate(row)), start=A.ZERO))
                for i, guess in enumerate(guesses)
                if any(row := found[i * degrees : (i + 1) * degrees])
            ]
            extra = [
                A.written(c) * term for c, term in zip(found[len(columns) :], special, strict=False) if c
            ]
            return b.total(parts + extra)
    return None


def inner_functions(body: Term, x: Term) -> list[Term]:
    """The arguments of functions that might serve as the variable. A linear one does only in an angle."""
    found = []
    for part in subterms(body):
        is_root = part.op == "pow" and part.args[1].sort != INT and x not in part.args[1].free
        if not (part.op in FUNCTIONS or is_root) or part.args[0] == x:
            continue
        slope = outcome(partial(derivative, part.args[0], x)) or b.ZERO
        if slope != b.ZERO and (part.op in ("sin", "cos", "tan") or x in normal(slope).free):
            found.append(part.args[0])
    return list(dict.fromkeys(found))[:MAX_INNER]


def through(outer: Laws, body: Term, x: Term, inner: Term) -> Term | None:
    """G(inner), if the integrand is a function of `inner` times the derivative of `inner`."""
    u = fresh("u", REAL, body)
    laws = Laws(lambda condition: outer.known(substitute(condition, {u: inner})), outer.budget)
    rest = replace(body, {inner: u}) / derivative(inner, x)
    for f in map(laws.ratio, (rest, rest * inner / u)):
        if x not in f.term.free:
            found = antiderivative(laws, f, u)
            return found and substitute(found, {u: inner})
    return None


def _slope(laws: Laws, term: Term, x: Term) -> Ratio:
    return laws.ratio(derivative(term, x))


def _shapes(laws: Laws, f: Ratio, x: Term) -> list[Monomial]:
    """The products of functions in `f`, those in their derivatives, and so on."""

    def within(g: Ratio) -> list[Monomial]:
        return [tuple(p for p in m if p[0] != x) for m in A.collected(g.top, x)]

    shapes = list(dict.fromkeys(within(f)))
    for shape in list(shapes):
        for atom, _ in shape:
            if atom.op in _PRIMITIVES:
                shapes += within(A.of_monomial(shape) * Ratio.of(atom))
    shapes = list(dict.fromkeys([*shapes, *within(Ratio.of(f.bottom)), ()]))
    for shape in shapes:
        if len(shapes) < MAX_SHAPES:
            slope = _slope(laws, A.of_monomial(shape).term, x)
            shapes += [new for new in dict.fromkeys(within(slope)) if new not in shapes]
    return sorted(shapes[:MAX_SHAPES], key=len)


def _special(laws: Laws, f: Ratio, x: Term, poles: list[Ratio]) -> Iterator[Term]:
    """The new functions that an antiderivative may need."""
    for p in poles:
        yield _logarithm(laws, p)
        moving = [atom for atom in p.atoms if x in atom.free]
        if len(moving) == 1 and (square := _completed_square(p, moving[0])):
            _, centred, rest = square
            if sign := laws.sign(rest):
                width = A.root(laws, rest * sign)
                yield b.atan((centred / width).term) if sign > 0 else _logarithm(laws, centred - width)
        elif moving == [x]:
            yield from _for_a_biquadratic(laws, p, x)
    for atom in f.atoms:
        if atom.op == "lambertw" and x in atom.free:
            yield b.exp(atom)
        base, exponent = laws.powers.get(atom, (A.ONE, A.ZERO))
        if base is None and (square := _completed_square(exponent, x)):
            lead, centred, rest = square
            if laws.positive(-lead):
                yield b.exp(laws.times(lead, rest).term) * b.erf(b.sqrt(A.written(-lead)) * centred.term)
        elif base is None:
            yield from _gaussians(laws, exponent, x)
    # A root of a quadratic with real zeros has been split in two, so the radicands are multiplied again.
    roots = [laws.powers[atom] for atom in f.atoms if atom in laws.powers and x in atom.free]
    radicand = multiplied([base for base, exponent in roots if base and exponent.value == Fraction(1, 2)])
    if square := _completed_square(radicand, x):
        lead, centred, rest = square
        if laws.positive(lead):
            yield b.log(abs(centred.term + b.sqrt((radicand / lead).term)))
        elif laws.positive(-lead) and laws.positive(-rest):
            yield b.asin(centred.term / b.sqrt(A.written(-rest)))
        for line in (A.coefficients(p, x) for p in poles):
            if line and len(line) == 2:
                yield from _beside_a_root(laws, radicand, x, (-line[0] / line[1]).term)


def _gaussians(laws: Laws, exponent: Ratio, x: Term) -> Iterator[Term]:
    """Cauchy and Schlömilch: exp(-a^2 x^2 - c^2/x^2) is a Gaussian in a x + c/x, and in a x - c/x."""
    q = A.coefficients(exponent * Ratio.of(x) ** 2, x)
    if q and len(q) == 5 and laws.positive(-q[0]) and laws.positive(-q[4]):
        a, c = (laws(b.sqrt((-q[j]).term)) for j in (4, 0))
        for side in (1, -1):
            yield b.exp(q[2].term + 2 * side * a * c) * b.erf(a * x + side * c / x)


def _beside_a_root(laws: Laws, radicand: Ratio, x: Term, pole: Term) -> Iterator[Term]:
    """The antiderivative of 1/((x - pole) sqrt(radicand)), up to a factor."""
    value, slope = (substitute(g, {x: pole}) for g in (radicand.term, derivative(radicand.term, x)))
    if sign := laws.sign(laws.ratio(value)):
        line, root = laws(value + slope * (x - pole) / 2), laws(b.sqrt(sign * value)) * b.sqrt(radicand.term)
        yield b.log(abs(line + root)) if sign > 0 else b.atan(root / line)


def _for_a_biquadratic(laws: Laws, p: Ratio, x: Term) -> Iterator[Term]:
    """x^4 + c x^2 + k^2, over x^2, is a quadratic in x - k/x and in x + k/x."""
    q = A.coefficients(p, x)
    if q is None or len(q) != 5 or q[1] or q[3] or not laws.positive(q[0] / q[4]):
        return
    k, c, square = A.root(laws, q[0] / q[4]), q[2] / q[4], Ratio.of(x) ** 2
    for above, below, rest in ((square - k, x, c + k * 2), (square + k, x, c - k * 2)):
        if sign := laws.sign(rest):
            width = A.root(laws, rest * sign).term * below
            yield (
                b.atan(above.term / width)
                if sign > 0
                else b.log(abs((above.term - width) / (above.term + width)))
            )
    if sign := laws.sign(rest := k**2 - c**2 / 4):
        centred, root = (square + c / 2).term, A.root(laws, rest * sign).term
        yield b.atan(centred / root) if sign > 0 else b.log(abs((centred - root) / (centred + root)))


def _logarithm(laws: Laws, p: Ratio) -> Term:
    sign = laws.sign(p)
    return b.log((p * sign).term if sign else abs(p.term))


def _completed_square(p: Ratio, x: Term) -> tuple[Ratio, Ratio, Ratio] | None:
    """a, u and c, where `p` is a (u^2 + c) and u is x plus a constant."""
    q = A.coefficients(p, x)
    if q is None or len(q) != 3:
        return None
    half = q[1] / q[2] / 2
    return q[2], Ratio.of(x) + half, q[0] / q[2] - half**2
