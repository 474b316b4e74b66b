"""Formal algebra for guessing: undetermined coefficients, and the shape of a term in one variable."""

from __future__ import annotations

from fractions import Fraction

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.polynomials import Monomial
from proofbook.kernel.algebra.ratios import Ratio, added, multiplied
from proofbook.kernel.algebra.simplifier import Simplifier
from proofbook.language import build as b
from proofbook.language.terms import Term, num
from proofbook.search.analysis.work import Laws
from proofbook.search.core.steps import need

MAX_DENOMINATOR = 120
ZERO, ONE = Ratio.of(0), Ratio.of(1)


def moves(f: Ratio, x: Term) -> bool:
    return any(x in atom.free for atom in f.atoms)


def is_rational(f: Ratio, x: Term) -> bool:
    return all(atom == x or x not in atom.free for atom in f.atoms)


def of_monomial(monomial: Monomial) -> Ratio:
    return Ratio.of({monomial: Fraction(1)})


def written(f: Ratio) -> Term:
    """As a quotient of products of its factors."""
    constant, factors = f.factors
    above = [p.term if k == 1 else p.term**k for p, k in factors if k > 0]
    below = [p.term if k == -1 else p.term**-k for p, k in factors if k < 0]
    top = b.product_of(above if constant == 1 else [num(constant), *above])
    return top / b.product_of(below) if below else top


def collected(poly: P.Poly, x: Term) -> dict[Monomial, Ratio]:
    """The coefficient, free of x, of each product of the atoms that hold x."""
    groups: dict[Monomial, P.Poly] = {}
    for monomial in P.ordered(poly):
        moving = tuple(factor for factor in monomial if x in factor[0].free)
        groups.setdefault(moving, {})[tuple(f for f in monomial if f not in moving)] = poly[monomial]
    return {moving: Ratio.of(rest) for moving, rest in groups.items()}


def families(f: Ratio, x: Term) -> list[Ratio]:
    """`f` as a sum of terms, no two of which differ by a rational function of x alone."""
    groups: dict[Monomial, P.Poly] = {}
    for monomial in P.ordered(f.top):
        key = tuple(factor for factor in monomial if x in factor[0].free and factor[0] != x)
        groups.setdefault(key, {})[monomial] = f.top[monomial]
    return [Ratio.lowest(top, f.bottom) for top in groups.values()]


def coefficients(f: Ratio, x: Term) -> list[Ratio] | None:
    """Of 1, x, x^2 and so on, if `f` is a polynomial in the atom x."""
    below = Ratio.of(f.bottom)
    by_degree: dict[int, P.Poly] = {}
    for monomial, c in f.top.items():
        by_degree.setdefault(dict(monomial).get(x, 0), {})[tuple(p for p in monomial if p[0] != x)] = c
    found = [Ratio.of(by_degree.get(j, {})) / below for j in range(max(by_degree, default=0) + 1)]
    return None if x in below.atoms or (x.op == "var" and any(moves(c, x) for c in found)) else found


def degree(poly: P.Poly, x: Term) -> int:
    return max((dict(monomial).get(x, 0) for monomial in poly), default=0)


def leading(f: Ratio, x: Term) -> tuple[int, Ratio]:
    """A rational function of x behaves like x to this power, times this."""
    top, bottom = ((coefficients(Ratio.of(poly), x) or [ZERO]) for poly in (f.top, f.bottom))
    return len(top) - len(bottom), top[-1] / bottom[-1]


def shifted(f: Ratio, x: Term, step: int) -> Ratio:
    """A rational function of x, at x + step."""

    def horner(poly: P.Poly) -> Ratio:
        result = ZERO
        for c in reversed(coefficients(Ratio.of(poly), x) or []):
            result = result * (Ratio.of(x) + step) + c
        return result

    return horner(f.top) / horner(f.bottom)


def common_denominator(fs: list[Ratio]) -> Ratio:
    result, seen = ONE, []
    for f in fs:
        if not f.is_polynomial and f.bottom not in seen:
            seen.append(f.bottom)
            result *= Ratio.of((result / Ratio.of(f.bottom)).bottom)
            need(len(result.top) <= MAX_DENOMINATOR)
    return result


def powers(laws: Simplifier, f: Ratio, x: Term) -> list[tuple[Ratio | None, Ratio]]:
    """The factors of `f` that hold x, as bases (None for e) and exponents."""
    found: dict[Term, tuple[Ratio | None, Ratio]] = {}
    for p, k in f.factors[1]:
        if moves(p, x):
            base, exponent = laws.powers.get(p.as_atom or b.ONE, (p, ONE))
            key = b.ZERO if base is None else (base if base.value else base / P.leading(base.top)).term
            if key in found and p.as_atom not in laws.powers:
                base = found[key][0]
            found[key] = base, exponent * k + found.get(key, (None, ZERO))[1]
    return list(found.values())


def root(laws: Simplifier, f: Ratio) -> Ratio:
    """A square root of either sign."""
    constant, factors = f.factors
    odd = multiplied([p for p, k in factors if k % 2]) * constant
    return multiplied([p ** (k // 2) for p, k in factors]) * laws.ratio(b.sqrt(odd.term))


def solve(laws: Laws, x: Term, columns: list[Ratio], target: Ratio) -> list[Ratio] | None:
    """Coefficients, free of x, that combine the columns into the target. Earlier columns are preferred."""
    scale = common_denominator([*columns, target])
    rows: dict[Monomial, dict[int, Ratio]] = {}
    for index, column in enumerate([*columns, target]):
        cleared = laws.times(column, scale)
        if moves(Ratio.of(cleared.bottom), x):
            return None
        for monomial, c in collected(cleared.top, x).items():
            rows.setdefault(monomial, {})[index] = c / Ratio.of(cleared.bottom)
    pivots: dict[int, dict[int, Ratio]] = {}
    for row in sorted(rows.values(), key=len):
        while row and (first := min(row)) in pivots:
            factor = row[first]
            for index, c in pivots[first].items():
                row[index] = row.get(index, ZERO) - factor * c
                laws.charge(row[index])
            row = {index: c for index, c in row.items() if c and laws.tidy(c)}
        if row and min(row) == len(columns):
            return None
        if row:
            pivots[min(row)] = {index: c / row[min(row)] for index, c in row.items()}
    values = [ZERO] * len(columns) + [-ONE]
    for first in sorted(pivots, reverse=True):
        values[first] = laws.tidy(-added([c * values[j] for j, c in pivots[first].items() if j != first]))
    return values[:-1]
