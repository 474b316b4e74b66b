"""An integrand as a sum of simpler ones: by its functions, by partial fractions, and by single waves."""

from __future__ import annotations

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.polynomials import Monomial
from proofbook.kernel.algebra.ratios import Ratio
from proofbook.language import build as b
from proofbook.language.terms import Term, make, substitute
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis.work import Laws

MAX_SUMMANDS = 8
_WAVES = ("sin", "cos")


def _single_waves(laws: Laws, monomial: Monomial) -> list[tuple[Ratio, Term]]:
    """A product of sines and cosines as a sum of multiples of single ones."""
    waves = [(A.ONE, "cos", A.ZERO)]
    for atom in (atom for atom, count in monomial for _ in range(count)):
        angle, products = laws.ratio(atom.args[0]), []
        for c, op, old in waves:
            signs = (1, 1) if atom.op == "cos" else (1, -1) if op == "cos" else (-1, 1)
            new = "cos" if op == atom.op else "sin"
            products += [(c * signs[0] / 2, new, old + angle), (c * signs[1] / 2, new, old - angle)]
        waves = products
    found = []
    for c, op, angle in waves:
        if angle:
            is_turned = P.leading(angle.top) < 0
            found.append(
                (-c if is_turned and op == "sin" else c, make(op, (-angle if is_turned else angle).term))
            )
        elif op == "cos":
            found.append((c, b.ONE))
    return found


def partial_fractions(laws: Laws, f: Ratio, x: Term) -> list[tuple[Ratio, Ratio]]:
    """Multiples of x^j over the powers of each factor of the denominator."""
    if not A.is_rational(f, x):
        return [(A.ONE, f)]
    power = Ratio.of(x)
    columns = [power**j for j in range(A.leading(f, x)[0] + 1)]
    for p, k in f.factors[1]:
        columns += [power**j / p**i for i in range(1, 1 - k) for j in range(A.degree(p.top, x))]
    found = A.solve(laws, x, columns, f)
    return [(A.ONE, f)] if found is None else [(c, g) for c, g in zip(found, columns, strict=True) if c]


def summands(laws: Laws, f: Ratio, x: Term) -> list[tuple[Term, Term]]:
    """Coefficients and bodies. Nothing if they are too many."""
    cofactors: dict[Term, Ratio] = {}
    below = Ratio.of(f.bottom)
    for monomial, c in A.collected(f.top, x).items():
        waves = tuple(pair for pair in monomial if pair[0].op in _WAVES and A.is_rational(below, x))
        others = A.of_monomial(tuple(pair for pair in monomial if pair not in waves and pair[0] != x))
        for weight, wave in _single_waves(laws, waves):
            key = others.term if wave == b.ONE else others.term * wave
            part = c * weight * Ratio.of(x) ** dict(monomial).get(x, 0) / below
            cofactors[key] = cofactors.get(key, A.ZERO) + part
    found = [
        (c, key, g) for key, whole in cofactors.items() if whole for c, g in partial_fractions(laws, whole, x)
    ]
    # Over x, a cosine or an exponential converges only beside another.
    singular = [(c, key) for c, key, g in found if not g * Ratio.of(x) - 1 and _is_one_at_zero(laws, key, x)]
    pairs = [(A.written(c), (key - singular[0][1]) / x) for c, key in singular[1:]]
    if sum((c for c, _ in singular), start=A.ZERO):
        singular, pairs = [], []
    kept = [(c, key, g) for c, key, g in found if not any(c is other for other, _ in singular)]
    bodies = [*pairs, *[(A.written(c), key * A.written(g)) for c, key, g in kept]]
    return bodies if len(bodies) <= MAX_SUMMANDS else []


def _is_one_at_zero(laws: Laws, term: Term, x: Term) -> bool:
    return laws.ratio(substitute(term, {x: b.ZERO})).value == 1
