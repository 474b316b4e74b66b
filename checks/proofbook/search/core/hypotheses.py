"""Draws from the hypotheses what a goal is likely to need: instances, and names for what exists."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, call, fresh, subterms, variables
from proofbook.search.certificates.finder import by_linear
from proofbook.search.core.forms import QUANTIFIED, atoms_of, is_plain, surface
from proofbook.search.core.steps import Forward, detach
from proofbook.search.core.tactics import Search

MAX_CANDIDATES, MAX_INSTANCES = 5, 120
# A contradiction is sought among the terms of this many of the latest hypotheses.
LATEST = 3
_NAMING = ("var", "at", "apply", "first", "second")


def by_logic(goal: Goal) -> Proof | None:
    """Treat a quantified conclusion as one truth value, if the hypotheses speak of that very statement."""
    wanted = {term for term in surface(normal(goal.conclusion)) if term.op in QUANTIFIED}
    if all(atoms_of(hypothesis).isdisjoint(wanted) for hypothesis in goal.hypotheses):
        return None
    return by_linear(goal)


@remembered(1 << 10)
def _candidates(wanted: Term) -> dict[Sort, list[Term]]:
    """The values at which a universal hypothesis may bear on `wanted`, the likeliest first."""
    # Only the normal form shows what an entry of an explicit sequence applies a function to.
    views = [wanted]
    if any(t.op == "sequence" for t in subterms(wanted, closed=False)):
        views.append(normal(wanted))
    terms = list(subterms(*views))
    arguments = [arg for term in terms if term.op in ("apply", "at", "component") for arg in term.args[1:]]
    # An argument of a function variable under a binder is a closed subterm of an open one.
    inner = [t for t in subterms(*views, closed=False) if t.op in ("apply", "at") and t.loose]
    arguments += [arg for term in inner for arg in term.args[1:] if not arg.loose]
    named = [
        term for term in terms if term.op in _NAMING and (term.op == "var" or not s.is_number(term.sort))
    ]
    found: dict[Sort, list[Term]] = {}
    for term in dict.fromkeys(arguments + named):
        if s.is_value(term.sort):
            found.setdefault(term.sort, []).append(term)
            if term.sort == s.INT and term in arguments:
                found.setdefault(s.REAL, []).append(term)
    return found


def instantiate(prover: Search, forward: Forward, about: Term | None = None) -> None:
    """Use each universal hypothesis at the terms of the conclusion, where its guard is evident."""
    about = forward.goal.conclusion if about is None else about
    if about == b.FALSE:
        about = b.And(*forward.goal.hypotheses[-LATEST:][::-1])
    if not any(h.op in ("forall", "implies") for h in forward.goal.hypotheses):
        return
    candidates, count, index = dict(_candidates(about)), 0, 0
    topical = [*reversed(prover.fixed), *prover.topics]
    for sort in dict.fromkeys(x.sort for x in topical):
        candidates.setdefault(sort, [x for x in topical if x.sort == sort])
    # Under 'for all Q', what is known of all laws is wanted of Q, and seldom of the prior.
    if prover.fixed and prover.fixed[-1].sort.kind == "law":
        candidates[prover.fixed[-1].sort] = [prover.fixed[-1]]
    # A statement about all samples and laws may be needed for a part that mentions only the law.
    for x in variables(*[h for h in forward.goal.hypotheses[-4 * LATEST :] if h.op != "forall"]):
        if x.sort.kind == "sequence":
            candidates.setdefault(x.sort, [x])
    while index < len(forward.goal.hypotheses) and count < MAX_INSTANCES:
        hypothesis = forward.goal.hypotheses[index]
        index += 1
        if hypothesis.op == "forall":
            (body,) = hypothesis.args
            for value in candidates.get(body.data, [])[:MAX_CANDIDATES]:
                if _is_new(forward, call(body, value)):
                    forward.step("specialise", (hypothesis, value))
                    count += 1
        elif hypothesis.op == "implies" and not is_plain(hypothesis.args[1]):
            # The scalar prover could not look inside this conclusion, so it has to be brought out.
            if _is_new(forward, hypothesis.args[1]) and forward.have(hypothesis.args[0], prover.evident):
                detach(forward, hypothesis)
        elif hypothesis.op == "implies" and hypothesis.args[1].op == "eq":
            # Nor does it look for equal arguments under a guard.
            guard, equation = hypothesis.args
            if _is_new(forward, equation) and not _is_new(forward, guard):
                detach(forward, hypothesis)
    prover.budget.spend(1 + count // 4)


def unlock(prover: Search, forward: Forward, assumed: Term) -> None:
    """A block may have assumed the same universal statement, with its domain conditions spelt out."""
    for hypothesis in forward.goal.hypotheses:
        premise = hypothesis.args[0] if hypothesis.op == "implies" else b.TRUE
        alike = any(
            part.op == "forall" and part.args[0].data == assumed.args[0].data for part in b.conjuncts(premise)
        )
        if alike and _is_new(forward, hypothesis.args[1]) and forward.have(premise, prover.guess):
            detach(forward, hypothesis)


def _is_new(forward: Forward, statement: Term) -> bool:
    return any(part not in forward.goal.hypotheses for part in b.conjuncts(statement))


def with_names(prover: Search, start: int, goal: Goal) -> Proof | None:
    """Prove a goal, with a name for each value that a hypothesis from `start` on says exists."""
    forward = Forward(goal)
    while start < len(forward.goal.hypotheses):
        hypothesis = forward.goal.hypotheses[start]
        if hypothesis.op == "exists":
            (body,) = hypothesis.args
            forward.step("obtain", (hypothesis, fresh(body.hint, body.data, *forward.goal.terms)))
        if hypothesis.op == "forall" and hypothesis.args[0].data != s.INT:
            unlock(prover, forward, hypothesis)
        start += 1
    return forward.finish(prover.prove(forward.goal))
