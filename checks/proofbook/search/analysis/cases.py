"""Makes use of equations among the hypotheses, and splits a goal where a side condition may go either way."""

from __future__ import annotations

from collections import Counter

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language import build as b
from proofbook.language.build import Eq
from proofbook.language.sorts import BOOL, INT, fits
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, num, variables
from proofbook.search.analysis import counts, operations_in, sums
from proofbook.search.analysis.points import special_points
from proofbook.search.analysis.ranged import Ranged
from proofbook.search.analysis.work import Work, new_variable
from proofbook.search.core.steps import Tactic, as_integers, by
from proofbook.search.inequalities.preparation import exclude_zeros
from proofbook.search.inequalities.shapes import is_comparison, solved


def prepare(work: Work) -> None:
    exclude_zeros(work, work.search.plain)
    as_integers(work)
    inside = [term for part in work.goal.terms for term in operations_in(part)]
    if counts(work.goal.conclusion):
        inside.append(work.goal.conclusion)
    for x in variables(*inside):
        if (value := _value_of(work, x)) is not None:
            work.rewrite(x, value, work.linearly)
    for hypothesis in work.goal.hypotheses:
        if hypothesis.op == "forall" and hypothesis.args[0].data == INT:
            _use_at_poles(work, hypothesis)


def _value_of(work: Work, x: Term) -> Term | None:
    context = work.search.context(work.goal)
    known = ranges_under(context).of(x)
    if known.low == known.high:
        return num(known.low)
    for hypothesis in context:
        line = solved(hypothesis, x) if hypothesis.op == "eq" and x in hypothesis.free else None
        if line and line.slope.op == "num" and x not in line.root.free and fits(line.root.sort, x.sort):
            return line.root
    return None


def _use_at_poles(work: Work, hypothesis: Term) -> None:
    """That each term of a sum is defined keeps the poles out of its range."""
    k = new_variable(INT, *work.goal.terms)
    body = Ranged("sum", k, call(hypothesis.args[0], k), b.MINUS_OO, b.OO)
    for point in special_points(work, body):
        if normal(point).sort == INT:
            work.step("specialise", (hypothesis, normal(point)))


def _quantities(doubt: Term) -> list[Term]:
    """Each up to a constant factor."""
    gaps = [polynomial(t.args[0] - t.args[1]) for t in subterms(doubt) if t.sort == BOOL and is_comparison(t)]
    return [P.to_term(P.scale(gap, 1 / P.leading(gap))) for gap in gaps]


def by_doubt(work: Work, doubts: list[Term]) -> Proof | None:
    """Split by the ratio test, or on the open sign that was most asked about."""
    search, goal = work.search, work.goal
    ours = set(variables(*goal.terms))
    given = [h for h in goal.hypotheses if h.op == "sum_converges" and not search.is_learnt(h, goal)]
    for series in given:
        if series.args[1].sort == INT and (alternatives := sums.radius_cases(work, Ranged.of(work, series))):
            return among(goal, alternatives, search.prove, work)
    for quantity, _ in Counter(q for doubt in doubts for q in _quantities(doubt)).most_common():
        if quantity.free and quantity.free <= ours and not operations_in(quantity) and quantity.size < 30:
            signs = (quantity < 0, quantity > 0, Eq(quantity, 0))
            if not any(map(work.known, signs)):
                return among(goal, signs, search.prove, work)
    return None


def among(goal: Goal, alternatives: tuple[Term, ...], tactic: Tactic, work: Work) -> Proof | None:
    """Prove the goal under each alternative that is possible. Together they must leave nothing out."""

    def under(alternative: Term) -> Tactic:
        def prove(case: Goal) -> Proof | None:
            if work.search.quick(goal.show(b.Not(alternative))) is not None:
                return by(case, "cut", (b.Not(alternative),), work.search.quick, work.linearly)
            proof = tactic(goal.assume(alternative))
            return proof and Proof("keep", (goal.assume(alternative).hypotheses,), (proof,))

        return prove

    def rest(index: int) -> Tactic:
        if index == len(alternatives):
            return lambda case: by(case, "cut", (b.FALSE,), work.search.plain.prove, work.linearly)
        return lambda case: by(
            case, "cases", (alternatives[index],), under(alternatives[index]), rest(index + 1)
        )

    return rest(0)(goal)
