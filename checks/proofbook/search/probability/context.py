"""Draws from the hypotheses what a goal is likely to need: instances, and what holds almost surely."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, call, fresh, make, subterms, variables
from proofbook.search.core.matching import is_known, surface
from proofbook.search.core.steps import Forward, by

if TYPE_CHECKING:
    from proofbook.search.probability.engine import Engine

MAX_CANDIDATES, MAX_INSTANCES = 5, 120
# A contradiction is sought among the terms of this many of the latest hypotheses.
LATEST = 3
_QUANTIFIED = ("forall", "exists", "almost", "integrable", "has_sup")
_NAMING = ("var", "at", "apply", "first", "second")


@remembered(1 << 13)
def is_plain(statement: Term) -> bool:
    """Whether the scalar prover can see all of a statement's logic."""
    return all(term.op not in _QUANTIFIED for term in surface(normal(statement)))


@remembered(1 << 13)
def _unknowns(statement: Term) -> frozenset[Term]:
    return frozenset(surface(normal(statement)))


def has_loose_end(goal: Goal) -> bool:
    """Whether a comparison has a term of which nothing is known, so that arithmetic cannot settle it."""
    wanted = normal(goal.conclusion)
    wanted = wanted.args[0] if wanted.op == "not" else wanted
    if wanted.op not in ("eq", "ge") or not s.is_number(wanted.args[0].sort):
        return False
    terms = wanted.args[0].args if wanted.args[0].op == "add" else [wanted.args[0]]
    for term in terms:
        unknown = (
            term.args[1] if term.op == "mul" and len(term.args) == 2 and term.args[0].op == "num" else term
        )
        if unknown.op in ("expect", "dot", "sup", "var") and unknown.free:
            others = [*[other for other in terms if other is not term], *goal.hypotheses]
            if not any(unknown in _unknowns(other) or normal(other) == b.FALSE for other in others):
                return True
    return False


def detach(forward: Forward, implication: Term, *direction: Term) -> bool:
    """Add the conclusion of an implication, or of one direction of an equivalence, whose premise is known."""
    premise, conclusion = direction or implication.args
    if implication.op == "implies" and implication in forward.goal.hypotheses:
        forward.step("detach", (implication,), Proof("assumption"))
        return True
    used = tuple(dict.fromkeys([implication, *b.conjuncts(premise)]))
    return forward.have(
        conclusion, lambda goal: by(goal, "assumption") or by(goal, "arithmetic", (used, "linear", 10**6))
    )


def by_logic(goal: Goal) -> Proof | None:
    """Treat a quantified conclusion as one truth value, if the hypotheses speak of that very statement."""
    wanted = {term for term in surface(normal(goal.conclusion)) if term.op in _QUANTIFIED}
    if all(_unknowns(hypothesis).isdisjoint(wanted) for hypothesis in goal.hypotheses):
        return None
    return by(goal, "arithmetic", (goal.hypotheses, "linear", 10**5))


@remembered(1 << 10)
def _candidates(wanted: Term) -> dict[Sort, list[Term]]:
    """The values at which a universal hypothesis may bear on `wanted`, the likeliest first."""
    # Only the normal form shows what an entry of an explicit sequence applies a function to.
    views = [wanted, *[normal(wanted)] * any(t.op == "sequence" for t in subterms(wanted, closed=False))]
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


def instantiate(engine: Engine, forward: Forward, about: Term | None = None) -> None:
    """Use each universal hypothesis at the terms of the conclusion, where its guard is evident."""
    about = forward.goal.conclusion if about is None else about
    if about == b.FALSE:
        about = b.And(*forward.goal.hypotheses[-LATEST:][::-1])
    if not any(h.op in ("forall", "implies") for h in forward.goal.hypotheses):
        return
    candidates, count, index = dict(_candidates(about)), 0, 0
    topical = [*reversed(engine.fixed), *engine.topics]
    for sort in dict.fromkeys(x.sort for x in topical):
        candidates.setdefault(sort, [x for x in topical if x.sort == sort])
    # Under 'for all Q', what is known of all laws is wanted of Q, and seldom of the prior.
    if engine.fixed and engine.fixed[-1].sort.kind == "law":
        candidates[engine.fixed[-1].sort] = [engine.fixed[-1]]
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
            if _is_new(forward, hypothesis.args[1]) and forward.have(hypothesis.args[0], engine.evident):
                detach(forward, hypothesis)
        elif hypothesis.op == "implies" and hypothesis.args[1].op == "eq":
            # Nor does it look for equal arguments under a guard.
            guard, equation = hypothesis.args
            if _is_new(forward, equation) and not _is_new(forward, guard):
                detach(forward, hypothesis)
    engine.budget.spend(1 + count // 4)


def unlock(engine: Engine, forward: Forward, assumed: Term) -> None:
    """A block may have assumed the same universal statement, with its domain conditions spelt out."""
    for hypothesis in forward.goal.hypotheses:
        premise = hypothesis.args[0] if hypothesis.op == "implies" else b.TRUE
        alike = any(
            part.op == "forall" and part.args[0].data == assumed.args[0].data for part in b.conjuncts(premise)
        )
        if alike and _is_new(forward, hypothesis.args[1]) and forward.have(premise, engine.guess):
            detach(forward, hypothesis)


def _is_new(forward: Forward, statement: Term) -> bool:
    return any(part not in forward.goal.hypotheses for part in b.conjuncts(statement))


def sure_statements(forward: Forward, law: Term) -> list[Term]:
    return [
        h.args[1] for h in forward.goal.hypotheses if h.op == "almost" and normal(h.args[0]) == normal(law)
    ]


def learn_supports(engine: Engine, forward: Forward, law: Term) -> None:
    """Add what is almost sure under `law` because of how it is made, or because of its density."""
    if law.op == "finite":
        x = fresh("x", law.sort.args[0], law)
        support = b.Almost(b.Or(*[b.Eq(x, value) for value in law.args[1::2]]), x, law)
        if normal(support) != b.TRUE:
            forward.step("outcomes", (support,))
        forward.have(support, engine.scalar)
    if law.op == "power":
        base, size = law.args
        learn_supports(engine, forward, base)
        for statement in sure_statements(forward, base):
            engine.use(forward, "sample_almost", D=base, n=size, p=statement)
    for hypothesis in forward.goal.hypotheses:
        if hypothesis.op == "has_density" and law in hypothesis.args:
            posterior, prior = hypothesis.args
            engine.use(forward, "density_sign", Q=posterior, D=prior)
            if posterior == prior:
                engine.use(forward, "density_self", D=prior)
            for statement in sure_statements(forward, prior) if law == posterior != prior else []:
                if not is_known(forward.goal, make("almost", law, statement)):
                    engine.use(forward, "density_almost", Q=posterior, D=prior, p=statement)
