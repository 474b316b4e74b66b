"""States a goal as one sum or integral against a target, and checks a bound against that target."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term, fresh, make, replace
from proofbook.search.analysis import operations_in
from proofbook.search.analysis.ranged import Part, Ranged, combine, gap_of
from proofbook.search.analysis.work import Work
from proofbook.search.core.steps import Stuck, kept, need
from proofbook.search.inequalities.shapes import linear_in


class Bound(NamedTuple):
    """The conclusion, as `r` against `target`."""

    r: Ranged
    target: Term
    strict: bool

    @property
    def relation(self) -> str:
        return "lt" if self.strict else "le"

    @property
    def statement(self) -> Term:
        return make(self.relation, self.r.term, self.target)


def sums_in(work: Work) -> list[Term]:
    return [t for t in operations_in(work.goal.conclusion) if t.op in ("sum", "integral") and not t.loose]


def isolate(work: Work, chosen: Term) -> tuple[Bound, int]:
    """Gather all that runs over the range of `chosen` on the smaller side, and count its terms."""
    gap, parts = gap_of(work.goal.conclusion), list[Part]()
    r = Ranged.of(work, chosen)
    for term in sums_in(work):
        if term.op == chosen.op and list(map(normal, term.args[1:])) == list(map(normal, chosen.args[1:])):
            name = fresh("total", REAL, gap)
            slope, _ = need(linear_in(replace(gap, {term: name}), name))
            gap = _without(gap, term)
            parts.append((normal(-slope), term.args[0](r.x), term))
    r = r.but(body=b.total([g if c == b.ONE else c * g for c, g, _ in parts]))
    need(work.attempt(lambda sheet: r.has(combine(sheet, r, parts))))
    return Bound(r, gap, work.goal.conclusion.op in ("lt", "gt")), len(parts)


def _without(gap: Term, term: Term) -> Term:
    """`gap` with 0 for `term`, and otherwise as it was written."""
    if gap == term or gap.op not in ("add", "sub", "neg", "mul", "div"):
        return replace(gap, {term: b.ZERO})
    args = [_without(arg, term) for arg in gap.args]
    if gap.op == "add" or (gap.op == "sub" and args[1] == b.ZERO):
        return b.total([arg for arg in args if arg != b.ZERO])
    vanishes = b.ZERO in args[: 1 if gap.op == "div" else None] and gap.op != "sub"
    return b.ZERO if vanishes else gap.with_args(args)


def meets(work: Work, bound: Term, target: Term, op: str) -> tuple[Term, Proof]:
    """The comparison and its proof. It is added last, since as a hypothesis it would slow the other steps."""
    statement, search = make(op, bound, target), work.search
    inner = [t for t in operations_in(statement) if t.op in ("sum", "integral") and not t.loose]
    exist = [h for h in work.goal.hypotheses if h in [Ranged.of(work, t).converges for t in inner]]
    search.note_learnt(exist, work.goal)
    goal = Goal((*search.context(work.goal), *exist), statement)
    need(bool(inner) or search.plausible(goal))
    return statement, kept(goal.hypotheses, need(search.prove(goal)))


def conclude(work: Work, bound: Term, target: Term, op: str) -> None:
    statement, proof = meets(work, bound, target, op)
    work.step("cut", (statement,), proof)


def tightest(work: Work, bound: Bound, upper: Term) -> tuple[Term, Proof]:
    """That an upper bound meets the target, strictly if that is wanted and so."""
    if bound.strict:
        with suppress(Stuck):
            return meets(work, upper, bound.target, "lt")
    return meets(work, upper, bound.target, "le")
