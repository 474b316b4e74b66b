"""The one matcher for the standard sums and integrals, which are rows of the table of facts.

A row is any fact that gives the value of a sum or an integral from 0. The same features are read off its term
and off the term in hand: the rate inside an exponential, the ratio of successive terms, and so on. Equating
those of one kind gives the row's parameters, and the simplifier then says whether the two terms fit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from proofbook.kernel import FACTS, Fact
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.ratios import Ratio, multiplied
from proofbook.kernel.algebra.simplifier import Simplifier
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language import build as b
from proofbook.language.sorts import fits, is_number
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, open_lam, substitute
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis.gosper import distance, quotient, step_ratio
from proofbook.search.analysis.ranged import Ranged, whole_gap

Features = dict[str, list[Ratio]]
# A row may differ from the term in these, since a sum need only be a rational multiple of it.
_LOOSE = ("offset", "square", "geometric", "rising", "falling")


def _binomial(laws: Simplifier, p: Ratio, x: Term) -> tuple[Ratio, Ratio, Ratio] | None:
    """a, c and e, where `p` is a + c x^e."""
    groups, below = A.collected(p.top, x), Ratio.of(p.bottom)
    moving = [(m, c) for m, c in groups.items() if m]
    found = A.powers(laws, A.of_monomial(moving[0][0]), x) if len(moving) == 1 else []
    if len(found) != 1 or found[0][0] is None or found[0][0].as_atom != x or A.moves(below, x):
        return None
    return groups.get((), A.ZERO) / below, moving[0][1] / below, found[0][1]


def _of_integrand(laws: Simplifier, f: Ratio, r: Ranged) -> Iterator[tuple[str, Ratio]]:
    x, factors = r.x, A.powers(laws, f, r.x)
    yield "power", next((e for base, e in factors if base and base.as_atom == x), A.ZERO)
    for base, e in factors:
        if base and (found := _binomial(laws, base, x)) and found[0]:
            yield from (("exponent", e), ("rate", found[1] / found[0]), ("degree", found[2]))
    inner = [t for t in subterms(r.body) if t.op in ("sin", "cos", "tan", "log")]
    for term in (*[atom for atom in f.atoms if atom.op == "exp"], *inner):
        if x in term.free and (found := _binomial(laws, laws.ratio(term.args[0]), x)):
            kind = term.op if term.op in ("exp", "log") else "wave"
            yield f"{kind} rate", found[1] / found[0] if kind == "log" and found[0] else found[1]
            yield f"{kind} degree", found[2]


def geometric_parts(laws: Simplifier, f: Ratio, k: Term) -> tuple[Ratio, Ratio]:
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
    return multiplied(rising), multiplied(falling)


def _of_steps(laws: Simplifier, f: Ratio, k: Term) -> Iterator[tuple[str, Ratio]]:
    """The features of a hypergeometric term, whose ratio to the next behaves like z k^d."""
    if ratio := step_ratio(laws, f, k):
        d, z = A.leading(ratio, k)
        yield from (("growth", Ratio.of(d)), ("ratio", z))
        for line in (A.coefficients(p, k) for p, m in ratio.factors[1] if m > 0):
            if line and len(line) == 2:
                offset = line[0] / line[1]
                if fraction := offset if offset.value is None else Ratio.of(offset.value % 1):
                    yield "offset", fraction
        for q in (A.coefficients(p, k) for p, _ in f.factors[1]):
            if q and len(q) == 3:
                yield "square", q[0] / q[2] - (q[1] / q[2] / 2) ** 2


def _of_summand(laws: Simplifier, f: Ratio, r: Ranged) -> Iterator[tuple[str, Ratio]]:
    k, parts = r.x, list(subterms(r.body))
    binomials = [t.args for t in parts if t.op == "binomial" and k not in t.args[0].free]
    yield from (("top", laws.ratio(top)) for top, _ in binomials)
    rising, falling = geometric_parts(laws, f, k)
    if r.is_finite:
        yield from (("rising", rising), ("falling", falling))
        for total in (normal(t) for top, lower in binomials for t in (lower + k, top - lower + k)):
            if k not in total.free:
                yield "total", laws.ratio(total)
    else:
        yield "geometric", laws.times(rising, laws.inverse(falling))
        if any(t.op == "pow" and all(k in arg.free for arg in t.args) for t in parts):
            yield "moving base", A.ONE


def _gathered(*sources: Iterable[tuple[str, Ratio]]) -> Features:
    found: dict[str, dict[Term, Ratio]] = defaultdict(dict)
    for source in sources:
        for kind, value in source:
            found[kind].setdefault(value.term, value)
    return {kind: list(values.values()) for kind, values in found.items()}


@dataclass(frozen=True)
class Row:
    """A fact that says that `term`, a sum or an integral from 0, has a value."""

    fact: Fact
    term: Term
    value: Term

    @cached_property
    def _read(self) -> tuple[Features, bool]:
        r = Ranged(self.term.op, *open_lam(self.term.args[0]), *self.term.args[1:])
        known = ranges_under((*self.fact.shown.givens, r.inside))
        laws = Simplifier(lambda condition: condition.op == "ne" or known.shows(condition))
        f = laws.ratio(r.body)
        if r.op == "integral":
            return _gathered(_of_integrand(laws, f, r)), False
        steps = list(_of_steps(laws, f, r.x))
        return _gathered([] if r.is_finite else steps, _of_summand(laws, f, r)), bool(steps)

    @property
    def is_hypergeometric(self) -> bool:
        return self._read[1]

    def instances(self, laws: Simplifier, theirs: Features) -> Iterator[RowInstance]:
        """The values of the parameters at which the row has the features of another term."""
        choices: dict[Term, list[Term]] = {}
        for kind, ours in self._read[0].items():
            for feature in ours:
                if feature.value is not None:
                    if kind not in _LOOSE and all(feature - value for value in theirs.get(kind, ())):
                        return
                elif len(feature.atoms) == 1 and (x := feature.atoms[0]) not in choices:
                    choices[x] = [
                        root
                        for v in theirs.get(kind, ())
                        if (root := _solved(laws, feature, x, v)) is not None
                    ]
        if choices.keys() == self.term.free:
            yield from (
                RowInstance(self, tuple(zip(choices, values, strict=True)))
                for values in product(*choices.values())
            )


def _solved(laws: Simplifier, feature: Ratio, x: Term, value: Ratio) -> Term | None:
    """The x at which a feature a + c x, or a + c x^2, has a value."""
    constant, *_, lead = line = A.coefficients(feature, x) or [A.ZERO, A.ONE]
    root = laws.tidy((value - constant) / lead)
    if len(line) == 3:
        if laws.positive(-root, strict=False):
            return None
        root = A.root(laws, root)
    term = root.term if root.is_whole else A.written(root)
    return term if fits(term.sort, x.sort) else None


@dataclass(frozen=True)
class RowInstance:
    """A row, at some values of its parameters."""

    row: Row
    values: tuple[tuple[Term, Term], ...]

    def _put(self, term: Term) -> Term:
        return substitute(term, dict(self.values))

    def over(self, x: Term) -> Ranged:
        """Its sum or integral, in the variable x."""
        f, low, high = self._put(self.row.term).args
        return Ranged(self.row.term.op, x, call(f, x), low, high)

    @property
    def named(self) -> dict[str, Term]:
        return {x.name: value for x, value in self.values}

    @property
    def conditions(self) -> list[Term]:
        return [self._put(condition) for condition in self.row.fact.shown.givens]

    @property
    def value(self) -> Term:
        return self._put(self.row.value)


@cache
def rows(op: str) -> list[Row]:
    """The facts on `sum` or `integral` that are rows. Those with several parameters fit more, and go last."""
    found = []
    for fact in FACTS.values():
        *_, last = b.conjuncts(fact.formula.args[1] if fact.formula.op == "implies" else fact.formula)
        is_from_zero = last.op == "eq" and last.args[0].op == op and last.args[0].args[1] == b.ZERO
        if is_from_zero and all(is_number(x.sort) for x in fact.formula.free):
            found.append(Row(fact, *last.args))
    return sorted(found, key=lambda row: op == "sum" and len(row.term.free) > 1)


def _instances(
    laws: Simplifier, features: Features, r: Ranged, candidates: list[Row]
) -> Iterator[RowInstance]:
    fixed = {kind: [v for v in values if not A.moves(v, r.x)] for kind, values in features.items()}
    for row in candidates:
        if (row.term.args[2] == b.OO) == (r.high == b.OO):
            for instance in row.instances(laws, fixed):
                gap = 0 if r.high == b.OO else whole_gap(r.high, instance.over(r.x).high)
                if gap == 0 or (gap is not None and r.op == "sum"):
                    yield instance


def as_written(laws: Simplifier, f: Ratio, r: Ranged) -> tuple[Term, RowInstance] | None:
    """A row of whose term `f` is a constant multiple, and that multiple."""
    if r.op == "integral":
        features = _gathered(_of_integrand(laws, f, r))
        # 1/(exp(x) - 1) may be written in exp(-x), and sin(x)^2 in cos(2x).
        features["exp rate"] = [c * side for side in (1, -1) for c in features.get("exp rate", ())]
        features["wave rate"] = [c / parts for parts in (1, 2) for c in features.get("wave rate", ())]
    elif whole_gap(r.low, b.ZERO) is not None:
        features = _gathered(_of_summand(laws, f, r))
    else:
        return None
    for instance in _instances(laws, features, r, [row for row in rows(r.op) if not row.is_hypergeometric]):
        term = laws.ratio(instance.over(r.x).body)
        if term and not A.moves(multiple := laws.tidy(f / term), r.x):
            return A.written(multiple), instance
    return None


def related(laws: Simplifier, f: Ratio, r: Ranged) -> list[tuple[RowInstance, Ratio]]:
    """The standard terms that are rational multiples of the summand `f`, each with that multiple."""
    if whole_gap(r.low, b.ZERO) is None:
        return []
    found, features = [], _gathered(_of_summand(laws, f, r), [] if r.is_finite else _of_steps(laws, f, r.x))
    if r.is_finite and not any(top.is_whole for top in features.get("top", ())):
        # The binomial coefficient may be written in factorials.
        features["top"] = [*features.get("top", ()), laws.ratio(r.high)]
    candidates = [row for row in rows("sum") if row.is_hypergeometric or r.is_finite]
    for instance in _instances(laws, features, r, candidates):
        term = laws.ratio(instance.over(r.x).body)
        multiple = quotient(laws, term, f, r.x)
        if multiple and _poles_match(term, f, r.x) and all(map(laws.known, instance.conditions)):
            found.append((instance, multiple))
    return found


def _poles_match(term: Ratio, f: Ratio, k: Term) -> bool:
    """A standard term is no help if it brings in poles of a kind that `f` does not have."""
    ours = [p for p, m in f.factors[1] if m < 0] + [Ratio.of(k)]
    poles = [p for p, m in term.factors[1] if m < 0 and A.moves(p, k) and A.is_rational(p, k)]
    return not all(A.is_rational(p, k) for p in ours) or all(
        any(distance(p, q, k) is not None for q in ours) for p in poles
    )
