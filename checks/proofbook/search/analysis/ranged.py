"""What finite sums, series and integrals have in common: they are linear, monotone and additive."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.facts import integrals as I
from proofbook.kernel.facts import series, sums
from proofbook.language import build as b
from proofbook.language.build import MINUS_OO, OO, TRUE, And, Eq
from proofbook.language.sorts import INFINITE
from proofbook.language.terms import Operand, Term, as_term, call, lam, make
from proofbook.search.analysis import EXISTENCE
from proofbook.search.analysis.work import Work, new_variable
from proofbook.search.core.steps import Tactic, need

MAX_PEELED = 8
# A coefficient, a body, and the value that the body has over the range in question.
Part = tuple[Term, Term, Term]


@dataclass(frozen=True)
class Ranged:
    """A sum, product or integral of `body` over x."""

    op: str
    x: Term
    body: Term
    low: Term
    high: Term

    @staticmethod
    def of(work: Work, term: Term) -> Ranged:
        f, low, high = term.args
        x = new_variable(f.data, term, *work.goal.terms)
        op = "integral" if term.op == "nearly_all" else term.op.removesuffix("_converges")
        return Ranged(op, x, call(f, x), low, high)

    def but(self, **changes: Any) -> Ranged:
        return replace(self, **changes)

    def at(self, value: Operand) -> Term:
        return call(self.f, as_term(value))

    @property
    def f(self) -> Term:
        return lam(self.x, self.body)

    @property
    def term(self) -> Term:
        return make(self.op, self.f, self.low, self.high)

    @property
    def is_finite(self) -> bool:
        return INFINITE not in (self.low.sort, self.high.sort)

    @property
    def inside(self) -> Term:
        return b.between(self.x, self.low, self.high, strict=self.op == "integral")

    @property
    def converges(self) -> Term:
        always = self.op != "integral" and self.is_finite
        return TRUE if always else make(EXISTENCE[self.op], *self.term.args)

    @property
    def ends(self) -> dict[str, Term]:
        """The finite limits, by the names that the facts give them."""
        return {name: end for name, end in (("a", self.low), ("b", self.high)) if end.sort != INFINITE}

    @property
    def shape(self) -> tuple[bool, bool]:
        return self.low == MINUS_OO, self.high == OO

    def has(self, value: Term) -> Term:
        return And(self.converges, Eq(self.term, value))

    def law(self, work: Work, name: str, tactic: Tactic | None = None, **values: Operand) -> None:
        """Use the fact of that name for this kind of range."""
        if self.op == "integral":
            fact = getattr(I, f"integral_{name}")[self.shape]
        else:
            need(self.low.sort != INFINITE)
            fact = getattr(sums, f"sum_{name}") if self.is_finite else getattr(series, f"series_{name}")
        work.use(fact, tactic, **self.ends, **values)


def value_in(statement: Term | None) -> Term:
    """The value in what `Ranged.has` makes. A statement of divergence has none."""
    last = list(b.conjuncts(need(statement)))[-1]
    need(last.op == "eq")
    return last.args[1]


def combine(work: Work, r: Ranged, parts: list[Part]) -> Term:
    """The value of `r`, whose body is a combination of bodies with known values."""
    body, value = b.ZERO, b.ZERO
    if parts and parts[0][0] == b.ONE:
        (_, body, value), *parts = parts
    elif r.converges != TRUE:
        r.law(work, "zero")
    for c, g, v in parts:
        r.law(work, "linear", f=lam(r.x, body), g=lam(r.x, g), c=c, u=value, v=v)
        body, value = make("add", body, make("mul", c, g)), make("add", value, make("mul", c, v))
    if normal(body) != normal(r.body):
        r.law(work, "congr", f=r.f, g=lam(r.x, body))
    return value


def whole_gap(high: Term, low: Term) -> int | None:
    gap = normal(high - low) if INFINITE not in (low.sort, high.sort) else high
    return int(gap.data) if gap.op == "num" and abs(gap.data) <= MAX_PEELED else None


def peel(work: Work, r: Ranged, first: bool) -> tuple[Term, Ranged]:
    """Add that a sum or a product is its first or its last term with the rest, and return the two."""
    if not r.is_finite:
        work.use(series.series_split, f=r.f, a=r.low, j=r.low)
        work.use(sums.sum_first, f=r.f, a=r.low, b=r.low)
        work.use(sums.sum_empty, f=r.f, a=r.low + 1, b=r.low)
    elif r.op == "sum":
        work.use(sums.sum_first if first else sums.sum_last, f=r.f, **r.ends)
    else:
        need(not first)
        work.use(sums.product_last, f=r.f, **r.ends)
    rest = r.but(low=normal(r.low + 1)) if first else r.but(high=normal(r.high - 1))
    return r.at(r.low if first else r.high), rest


def difference(work: Work, r: Ranged, other: Ranged) -> Term:
    """How much a sum exceeds one with the same body whose limits are a few places away."""
    ahead = (
        need(whole_gap(other.low, r.low)),
        0 if r.high == other.high else need(whole_gap(r.high, other.high)),
    )
    inner = r.but(low=other.low if ahead[0] > 0 else r.low, high=other.high if ahead[1] > 0 else r.high)
    extra = []
    for sign, outer in ((1, r), (-1, other)):
        for first, count in ((True, sign * ahead[0]), (False, sign * ahead[1])):
            for _ in range(count):
                term, outer = peel(work, outer, first)
                extra.append(sign * term)
        need(normal(outer.term) == normal(inner.term))
    return b.total(extra)


def spelt_out(work: Work, r: Ranged) -> Term:
    """The value of a sum or a product of no terms or a few."""
    gap = whole_gap(r.high, r.low)
    if r.low.op == r.high.op == "num" and gap is not None:
        terms = [r.at(k) for k in range(int(r.low.data), int(r.high.data) + 1)]
        return r.has((b.total if r.op == "sum" else b.product_of)(terms))
    if gap is None or gap < 0:
        need(work.known(r.high < r.low))
        work.use(sums.sum_empty if r.op == "sum" else sums.product_empty, f=r.f, **r.ends)
        return r.has(b.ZERO if r.op == "sum" else b.ONE)
    last, rest = peel(work, r, first=False)
    value = value_in(spelt_out(work, rest))
    if r.op == "product":
        work.step("congruence", (make("mul", rest.term, last), make("mul", value, last)))
    return r.has(value * last if r.op == "product" else value + last)


def compare(work: Work, r: Ranged, larger: Term, strict: bool, tactic: Tactic) -> None:
    """Add that `r` is at most the same sum or integral of a larger body. Both must be known to converge."""
    bodies = {"f": r.f, "g": lam(r.x, larger)}
    if strict and r.op == "integral":
        r.law(work, "mono_strict", tactic, **bodies)
    elif strict and r.is_finite:
        last_is_smaller = work.known(r.at(r.high) < r.but(body=larger).at(r.high))
        r.law(work, "mono_strict", tactic, j=r.high if last_is_smaller else r.low, **bodies)
    else:
        r.law(work, "mono", tactic, **bodies)
        if strict:
            work.show(r.at(r.low) < r.but(body=larger).at(r.low), tactic)


def gap_of(comparison: Term) -> Term:
    """The side that is said to be the larger, less the other."""
    left, right = comparison.args
    return right - left if comparison.op in ("le", "lt") else left - right
