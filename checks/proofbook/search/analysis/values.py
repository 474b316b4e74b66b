"""Replaces each limiting operation in a goal by its value, and settles whether it exists."""

from __future__ import annotations

from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.language.build import TRUE, And, Eq, ForAll, Not, conjuncts, ordered
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, lam, make, open_lam
from proofbook.search.analysis import (
    EXISTENCE,
    definite,
    exchanges,
    far_ends,
    integrals,
    limits,
    operations_in,
    sums,
)
from proofbook.search.analysis.points import special_points
from proofbook.search.analysis.proposals import is_value_asked
from proofbook.search.analysis.ranged import Ranged, value_in
from proofbook.search.analysis.work import Work
from proofbook.search.core.steps import apart, need

_VALUES = {predicate: op for op, predicate in EXISTENCE.items()}


def _questions(goal: Goal) -> list[Term]:
    """Values first, and inner ones before those that hold them."""
    found = dict.fromkeys(t for part in goal.terms[::-1] for t in operations_in(part) if not t.loose)
    return sorted(found, key=lambda term: (term.op not in EXISTENCE, term.size))


def learn(work: Work) -> None:
    """Add what can be found out about each operation in the goal. A question is asked only once."""
    search, seen = work.search, set[Term]()
    context = search.context(work.goal)
    while pending := [term for term in _questions(work.goal) if term not in seen]:
        term, start = pending[0], len(search.doubts)
        seen.add(term)
        if (term, context) in search.unanswered:
            search.doubts += search.unanswered[term, context]
        elif not (
            _is_answered(work.goal, term)
            or (term in work.goal.hypotheses and search.is_learnt(term, work.goal))
        ):
            found = work.attempt(simplest_value if term.op in EXISTENCE else _existence, term)
            if found is None:
                search.unanswered[term, context] = search.doubts[start:]
            elif found.op != "not":
                search.note_learnt(conjuncts(found), work.goal)


def _is_answered(goal: Goal, term: Term) -> bool:
    if term.op in EXISTENCE:
        return term in _equations(goal) or Not(make(EXISTENCE[term.op], *term.args)) in goal.hypotheses
    value = make(_VALUES[term.op], *term.args) if term.op in _VALUES else None
    # What the hypotheses say exists is looked into only if it has no value, since it may not exist after all.
    return Not(term) in goal.hypotheses or (term in goal.hypotheses and value in _equations(goal))


def _equations(goal: Goal) -> dict[Term, Term]:
    found = [h.args for h in goal.hypotheses if h.op == "eq" and h.args[0].op in EXISTENCE]
    return {term: value for term, value in found if term not in subterms(value)}


def put_in_values(work: Work) -> bool:
    """Whether there were any."""
    before = work.goal
    while equations := _equations(work.goal):
        term = max(equations, key=lambda term: term.size)
        work.rewrite(term, equations[term])
    return work.goal != before


def simplest_value(work: Work, term: Term) -> Term:
    found = evaluate(work, term)
    if found.op == "not":
        return found
    *exists, equation = conjuncts(found)
    simple = work.simplified(equation.args[1])
    # A sine that is multiplied out in a divisor is no longer seen not to be 0.
    divisors = [
        *P.atoms(simple.bottom),
        *[t for atom in simple.atoms if atom.op == "div" for t in subterms(atom)],
    ]
    return (
        found
        if sum(t.op == "sin" and bool(t.free) for t in divisors) > 1
        else And(*exists, Eq(term, simple.term))
    )


def evaluate(work: Work, term: Term) -> Term:
    """That a limiting operation exists and has some value, or that it does not exist."""
    if any(inner.loose for inner in operations_in(term.args[0])):
        return _from_within(work, term)
    if term.op == "limit":
        return limits.expand(work, term)
    if term.op == "derivative":
        return limits.differentiate(work, term)
    r = Ranged.of(work, term)
    if term.op == "integral":
        return definite.evaluate(work, r)
    # For a finite sum, induction is quicker than a closed form that our own methods did not find.
    if r.is_finite or not is_value_asked(work, term):
        return sums.evaluate(work, r)
    return work.first(
        partial(method, r=r) for method in (sums.evaluate, exchanges.as_an_integral, sums.by_proposal)
    )


def _from_within(work: Work, term: Term) -> Term:
    """First evaluate the operations in the body."""
    search = work.search
    r = Ranged.of(work, term) if term.op in ("sum", "integral") else None
    x, body = (r.x, r.body) if r else open_lam(term.args[0], *work.goal.terms)
    scratch = Work(search, Goal(search.context(work.goal), Eq(body, x)).assume(r.inside if r else TRUE))
    learn(scratch)
    put_in_values(scratch)
    simpler = scratch.goal.conclusion.args[0]
    need(not any(x in inner.free for inner in operations_in(simpler)))
    new = make(term.op, lam(x, simpler), *term.args[1:])
    found = need(work.attempt(evaluate, new))
    exists = r.converges if r else make(EXISTENCE[term.op], *term.args)
    if r:
        r.law(work, "congr", partial(_from_the_context, work), f=r.f, g=new.args[0])
    else:
        _with_equal_bodies(work, term, new)
    return Not(exists) if found.op == "not" else And(exists, Eq(term, value_in(found)))


def _from_the_context(work: Work, goal: Goal) -> Proof | None:
    """The operation around this one may stand in a hypothesis, and is not to be looked into again."""
    outer = [h for h in goal.hypotheses if h.op != "forall" and any(t.loose for t in operations_in(h))]
    return apart(
        Goal(tuple(h for h in goal.hypotheses if h not in outer), goal.conclusion), work.search.prove
    )


def _with_equal_bodies(work: Work, term: Term, new: Term) -> None:
    x, body = open_lam(term.args[0], *work.goal.terms)
    work.show(ForAll(x, Eq(body, new.args[0](x))), partial(_from_the_context, work))
    work.step("congruence", (term, new))
    work.step("congruence", tuple(make(EXISTENCE[term.op], *limit.args) for limit in (term, new)))


def _existence(work: Work, question: Term) -> Term:
    """The question, or its denial."""
    if question.op in ("near", "nearly_all"):
        # As conclusions these have their own tactics.
        need(question in work.goal.hypotheses)
        if question.op == "near":
            return limits.expand(work, question)
        return integrals.singular(work, question, special_points(work, Ranged.of(work, question)))
    found = None
    if question.op.endswith("_converges"):
        r = Ranged.of(work, question)
        need(r.op == "integral" or ordered(r.low, r.high).op == "true")
        found = work.attempt((integrals if r.op == "integral" else sums).convergence, r)
        if found is None and r.op == "integral":
            found = work.attempt(far_ends.convergence, r)
    found = evaluate(work, make(_VALUES[question.op], *question.args)) if found is None else found
    return found if found.op == "not" else question
