"""Guesses at where a term is 0, as formulas. Whoever uses one must prove what it needs of it."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.terms import Term, num


def by_powers(term: Term, atom: Term) -> dict[int, Term]:
    """The coefficient of each power of an atom."""
    groups: dict[int, P.Poly] = {}
    for monomial, c in polynomial(term).items():
        rest = tuple(factor for factor in monomial if factor[0] != atom)
        groups.setdefault(dict(monomial).get(atom, 0), {})[rest] = c
    return {power: P.to_term(groups[power]) for power in sorted(groups)}


def _values(coefficients: dict[int, Term]) -> list[Term]:
    """The roots of a polynomial that has two terms, or degree 2."""
    low, high = min(coefficients), max(coefficients)
    if len(coefficients) == 2:
        value, degree = -coefficients[low] / coefficients[high], high - low
        root = value if degree == 1 else value ** num(1, degree)
        return [root] if degree % 2 else [root, -root]
    if high - low == 2:
        r, q, p = coefficients.values()
        return [(-q + side * b.sqrt(q**2 - 4 * p * r)) / (2 * p) for side in (1, -1)]
    return [b.ZERO] * (low > 0)


def _preimages(atom: Term, value: Term, x: Term) -> Iterator[Term]:
    if atom == x:
        yield normal(value)
    elif atom.op in FUNCTIONS:
        for preimage in FUNCTIONS[atom.op].solutions(value)[:1]:
            yield from roots(atom.args[0] - preimage, x)
    elif atom.op == "div":
        yield from roots(atom.args[1] - 1 / value, x)
    elif atom.op == "abs":
        yield from (root for side in (1, -1) for root in roots(atom.args[0] - side * value, x))
    elif atom.op == "pow":
        base, k = atom.args
        if x not in k.free:
            yield from roots(base - value ** (1 / k), x)
        elif x not in base.free:
            yield from roots(k - b.log(value) / b.log(base), x)


def roots(term: Term, x: Term) -> list[Term]:
    poly = polynomial(term)
    atoms = [atom for atom in P.atoms(poly) if x in atom.free]
    if len(atoms) == 1:
        return [
            root for value in _values(by_powers(term, atoms[0])) for root in _preimages(atoms[0], value, x)
        ]
    if len(atoms) == 2 and atoms[0].op == atoms[1].op and atoms[0].op in ("exp", "log", "sqrt"):
        first, second = (by_powers(term, atom).get(1, b.ZERO) for atom in atoms)
        rest = normal(term - first * atoms[0] - second * atoms[1])
        u, v = (atom.args[0] for atom in atoms)
        if all(x not in part.free for part in (first, second, rest)) and b.ZERO not in (first, second):
            if atoms[0].op == "log" and normal(first + second) == b.ZERO:
                return roots(u - v * b.exp(-rest / first), x)
            if atoms[0].op == "exp" and rest == b.ZERO:
                return roots(u - v - b.log(-second / first), x)
            if atoms[0].op == "sqrt" and rest == b.ZERO:
                return roots(first**2 * u - second**2 * v, x)
    return []
