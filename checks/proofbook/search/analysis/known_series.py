"""Guesses which of the standard sums a term is related to, and at what values of their variables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.ratios import Ratio, multiplied
from proofbook.kernel.algebra.simplifier import Simplifier
from proofbook.kernel.facts import series as S
from proofbook.kernel.facts.series import STANDARD, Standard
from proofbook.language import build as b
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, substitute, subterms
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis.gosper import distance, quotient, step_ratio
from proofbook.search.analysis.ranged import Ranged, whole_gap
from proofbook.search.analysis.work import Laws

_BY_NAME = {standard.fact.name: standard for standard in STANDARD}
_BINOMIAL = ("binomial_theorem", "binomial_first_derivative", "binomial_second_derivative")


@dataclass(frozen=True)
class Instance:
    standard: Standard
    values: tuple[tuple[str, Term], ...]

    def _put(self, term: Term, k: Term = S.k) -> Term:
        given = dict(self.values)
        return substitute(term, {S.k: k, **{v: given[v.name] for v in term.free if v.name in given}})

    def over(self, k: Term) -> Ranged:
        return Ranged("sum", k, self._put(self.standard.term, k), b.ZERO, self._put(self.standard.high))

    @property
    def conditions(self) -> list[Term]:
        return [self._put(condition) for condition in self.standard.fact.shown.givens]

    @property
    def value(self) -> Term:
        return self._put(self.standard.value)


def _instance(name: str, **values: Term) -> Instance:
    return Instance(_BY_NAME[name], tuple(values.items()))


@cache
def _growth(name: str) -> tuple[int, Ratio, int]:
    """A standard term's ratio behaves like k^d c x^m. This gives d, c and m."""
    laws, term = (
        Simplifier(lambda condition: condition.op == "ne" or S.k in condition.free),
        _BY_NAME[name].term,
    )
    d, lead = A.leading(laws.ratio(substitute(term, {S.k: S.k + 1}) / term), S.k)
    m = A.degree(lead.top, S.x)
    return d, lead / Ratio.of(S.x) ** m, m


def _linear_offsets(f: Ratio, k: Term) -> list[Ratio]:
    lines = [A.coefficients(p, k) for p, m in f.factors[1] if m > 0]
    return [line[0] / line[1] for line in lines if line and len(line) == 2]


def _series(laws: Laws, f: Ratio, r: Ranged) -> Iterator[Instance]:
    k, ratio = r.x, step_ratio(laws, f, r.x)
    if not ratio:
        return
    d, z = A.leading(ratio, k)
    for standard in STANDARD:
        name, names = standard.fact.name, {v.name for v in standard.term.free}
        if standard.high != b.OO or "p" in names or name == "lambert_series" or _growth(name)[0] != d:
            continue
        _, c, m = _growth(name)
        if m and (m == 1 or not laws.positive(-z / c, strict=False)):
            yield _instance(name, x=A.written(z / c if m == 1 else A.root(laws, z / c)))
        elif not m and not z - c and "x" not in names:
            yield _instance(name)
        elif not m and not z - c:
            for p, _ in f.factors[1]:
                if (q := A.coefficients(p, k)) and len(q) == 3:
                    yield _instance(name, x=A.written(A.root(laws, q[0] / q[2] - (q[1] / q[2] / 2) ** 2)))
    for p in _linear_offsets(ratio, k) if d == 0 else ():
        if p.value is None or p.value.denominator > 1:
            p = p if p.value is None else Ratio.of(p.value % 1)
            yield _instance("negative_binomial_series", p=p.term, x=A.written(z))


def geometric_parts(laws: Laws, f: Ratio, k: Term) -> tuple[Term, Term]:
    """x and y, where `f` has the factor x^k y^-k."""
    rising, falling = list[Ratio](), list[Ratio]()
    for base, exponent in A.powers(laws, f, k):
        line = A.coefficients(exponent, k)
        if line and len(line) == 2 and not (base is not None and A.moves(base, k)):
            is_falling = line[1].value is not None and line[1].value < 0
            slope = -line[1] if is_falling else line[1]
            (falling if is_falling else rising).append(
                laws.exp(slope) if base is None else laws.power(base, slope)
            )
    return A.written(multiplied(rising)), A.written(multiplied(falling))


def _rows(r: Ranged) -> list[tuple[Term, ...]]:
    return [t.args for t in subterms(r.body) if t.op == "binomial" and r.x not in t.args[0].free]


def _finite(laws: Laws, f: Ratio, r: Ranged) -> Iterator[Instance]:
    x, y = geometric_parts(laws, f, r.x)
    for n in [n for n, _ in _rows(r) if n.sort == INT][:1] or [r.high]:
        yield from (_instance(name, n=n, x=x, y=y) for name in _BINOMIAL)
    yield from _convolutions(r)


def _convolutions(r: Ranged) -> Iterator[Instance]:
    rows = _rows(r)
    for (x, _), (y, lower) in [(rows[0], rows[-1]), (rows[-1], rows[0])] if rows else ():
        for n in (normal(lower + r.x), normal(y - lower + r.x)):
            if r.x not in n.free and n.sort == INT:
                yield _instance("vandermonde", x=x, y=y, n=n)


def _has_range(instance: Instance, r: Ranged) -> bool:
    gaps = [whole_gap(r.low, b.ZERO), whole_gap(r.high, instance.over(r.x).high) if r.is_finite else 0]
    return None not in gaps


def as_written(laws: Laws, f: Ratio, r: Ranged) -> tuple[Term, Instance] | None:
    """A constant multiple of a standard term, where binomial coefficients may leave Pascal's triangle."""
    x, y = geometric_parts(laws, f, r.x)
    newton = [_instance("binomial_series", p=p, x=laws(x / y)) for p, _ in _rows(r)]
    lambert = [_instance("lambert_series", x=laws(sign * x / y)) for sign in (1, -1)]
    has_moving_base = any(t.op == "pow" and all(r.x in arg.free for arg in t.args) for t in subterms(r.body))
    for instance in _convolutions(r) if r.is_finite else lambert if has_moving_base else newton:
        term = laws.ratio(instance.over(r.x).body)
        if term and not A.moves(multiple := laws.tidy(f / term), r.x) and _has_range(instance, r):
            return A.written(multiple), instance
    return None


def related(laws: Laws, f: Ratio, r: Ranged) -> list[tuple[Instance, Ratio]]:
    """The standard terms that are rational multiples of `f`, each with that multiple."""
    found = []
    guesses = (
        (_finite if r.is_finite else _series)(laws, f, r) if whole_gap(r.low, b.ZERO) is not None else ()
    )
    for instance in dict.fromkeys(guesses):
        term = laws.ratio(instance.over(r.x).body)
        multiple = quotient(laws, term, f, r.x)
        if (
            multiple
            and _has_range(instance, r)
            and _poles_match(term, f, r.x)
            and all(map(laws.known, instance.conditions))
        ):
            found.append((instance, multiple))
    return found


def _poles_match(term: Ratio, f: Ratio, k: Term) -> bool:
    """A standard term is no help if it brings in poles of a kind that `f` does not have."""
    ours = [p for p, m in f.factors[1] if m < 0] + [Ratio.of(k)]
    poles = [p for p, m in term.factors[1] if m < 0 and A.moves(p, k) and A.is_rational(p, k)]
    return not all(A.is_rational(p, k) for p in ours) or all(
        any(distance(p, q, k) is not None for q in ours) for p in poles
    )
