"""Two rules that show laws to be equal, and so random variables to be independent."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.logic.goals import Goal, Refusal, require
from proofbook.kernel.probability import discrete
from proofbook.language import build as b
from proofbook.language.independence import independent_parts
from proofbook.language.measurability import is_measurable
from proofbook.language.terms import Term, call, fresh


def same_masses(goal: Goal) -> list[Goal]:
    """Two discrete laws are equal if each value has the same probability under both."""
    wanted = goal.conclusion
    require(wanted.op == "eq" and wanted.args[0].sort.kind == "law", "the conclusion does not equate laws")
    differences: dict[Term, list[Term]] = {}
    conditions = []
    for sign, law in zip((1, -1), map(normal, wanted.args), strict=True):
        # A mixture is taken a component at a time, since a product has too many outcomes for one list.
        is_mixture = law.op == "bind"
        components, valid = _outcomes(*law.args) if is_mixture else ([(b.ONE, law)], b.TRUE)
        for share, x in components:
            draws, also_valid = _outcomes(normal(call(law.args[1], x)) if is_mixture else law)
            conditions += [valid, also_valid]
            for weight, value in draws:
                differences.setdefault(normal(value), []).append(sign * share * weight)
    return [goal.show(b.And(*conditions, *[normal(b.Eq(b.total(d), 0)) for d in differences.values()]))]


def _outcomes(law: Term, *readers: Term) -> tuple[discrete.Outcomes, Term]:
    found = discrete.outcomes(law, *readers)
    if found is None:
        raise Refusal("the law is not discrete, or has too many outcomes")
    return found


def separate_draws(goal: Goal) -> list[Goal]:
    """Under an infinite product, measurable functions that read different places are independent."""
    parts = independent_parts(goal.conclusion)
    if parts is None or parts[0].op != "draws":
        raise Refusal("the conclusion is not an independence under an infinite product")
    require(all(map(is_measurable, parts[1:])), "a function is not known to be measurable")
    draw = fresh("S", parts[1].data, *goal.terms)
    taken = [draw, *goal.terms]
    ours, theirs = (list(_reads(call(f, draw), draw, b.TRUE, taken)) for f in parts[1:])
    apart = [b.Implies(b.And(p, q), b.Ne(i, j)) for p, i in ours for q, j in theirs]
    return [goal.show(b.And(*apart))]


def _reads(term: Term, draw: Term, guard: Term, taken: list[Term]) -> Iterator[tuple[Term, Term]]:
    """Each place of `draw` that `term` may read, and when. A bound variable becomes a new, free one."""
    if draw not in term.free:
        return
    if term.op == "at" and term.args[0] == draw and draw not in term.args[1].free:
        yield guard, term.args[1]
    elif term.op == "lam":
        taken.append(fresh("j", term.data, *taken))
        yield from _reads(call(term, taken[-1]), draw, guard, taken)
    elif term.op == "ite" and draw not in term.args[0].free:
        yield from _reads(term.args[1], draw, b.And(guard, term.args[0]), taken)
        yield from _reads(term.args[2], draw, b.And(guard, b.Not(term.args[0])), taken)
    else:
        require(term != draw, "a function reads the whole sequence, or a place that is itself random")
        for arg in term.args:
            yield from _reads(arg, draw, guard, taken)
