"""Forward reasoning under a binder, where what will be shown is not known beforehand, and by equal parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.probability.linearity import at_a_typical_point
from proofbook.language import build as b
from proofbook.language.sorts import BOOL, is_function
from proofbook.language.terms import Term, call, fresh, lam, make, replace
from proofbook.search.core.budget import Allowance
from proofbook.search.core.steps import Forward, by, detach, kept, need, take_apart
from proofbook.search.core.tactics import Search

Derivation = Callable[[Forward], Term | None]


def for_all(forward: Forward, x: Term, guard: Term, derive: Derivation) -> Term | None:
    """Add what `derive` shows of the new variable x, for all x that meet the guard. Give it, as said of x."""
    inner = Forward(forward.goal.assume(guard).show(b.Eq(x, x)))
    statement = derive(inner)
    proof = None if statement is None else inner.finish(by(inner.goal.show(statement), "assumption"))
    if statement is None or proof is None:
        return None
    whole = make("forall", lam(x, make("implies", guard, statement)))
    forward.step("cut", (whole,), Proof("fix", (x,), (Proof("suppose", (), (proof,)),)))
    return statement


def almost_surely(forward: Forward, law: Term, x: Term, derive: Derivation) -> Term | None:
    """As `for_all`, for a typical draw x from `law`."""
    inner = Forward(at_a_typical_point(forward.goal, law, x).show(b.Eq(x, x)))
    statement = derive(inner)
    proof = None if statement is None else inner.finish(by(inner.goal.show(statement), "assumption"))
    if statement is None or proof is None:
        return None
    forward.step("cut", (b.Almost(statement, x, law),), Proof("almost_surely", (x,), (proof,)))
    return statement


def rewritten(forward: Forward, term: Term, changes: Mapping[Term, Term]) -> Term:
    """`term` with parts replaced by what they are known to equal. Its equation, or the new statement if
    `term` is a hypothesis, is added."""
    equations = [b.Eq(old, new) for old, new in changes.items()]
    result = term
    for old in sorted(changes, key=lambda part: -part.size):
        result = replace(result, {old: changes[old]})
    if result == term:
        return term
    used = (*equations, term) if term.sort == BOOL else tuple(equations)
    if not all(forward.have(statement, _known) for statement in used):
        return term
    wanted = result if term.sort == BOOL else b.Eq(term, result)
    inner = Forward(Goal(tuple(dict.fromkeys(used)), wanted))
    start = inner.goal.hypotheses
    replace_throughout(inner, changes)
    proof = inner.conclude()
    return result if proof and forward.have(wanted, lambda _: kept(start, proof)) else term


def replace_throughout(forward: Forward, changes: Mapping[Term, Term]) -> None:
    """Rewrite the whole goal by known equations, the larger parts first, since they may hold the smaller."""
    pending = sorted(changes.items(), key=lambda change: -change[0].size)
    while pending:
        old, new = pending.pop(0)
        forward.step("rewrite", (old, new), need(_known(forward.goal.show(b.Eq(old, new)))))
        pending = [(part, replace(value, {old: new})) for part, value in pending]


def chained(forward: Forward, first: Term, *later: Term) -> bool:
    """Add that the first term equals the last, where each is known to equal the next."""
    reached = first
    for term in later:
        if normal(term) != normal(reached) and normal(reached) != normal(first):
            links = b.Eq(first, reached), b.Eq(reached, term)
            inner = Forward(Goal(links, b.Eq(first, term)))
            replace_throughout(inner, {reached: term})
            proof = inner.conclude()
            if proof is None or not all(forward.have(link, _known) for link in links):
                return False
            forward.step("cut", (b.Eq(first, term),), kept(links, proof))
        reached = term
    return forward.have(b.Eq(first, reached), _known)


def _known(goal: Goal) -> Proof | None:
    return by(goal, "assumption")


def by_equal_arguments(prover: Search, goal: Goal) -> Proof | None:
    """Two terms of one shape are equal if they are so wherever they differ, also inside finite sums."""
    if proof := by(goal, "assumption"):
        return proof
    if goal.conclusion.op != "eq":
        return take_apart(goal, partial(by_equal_arguments, prover))
    forward = Forward(goal)
    pairs = dict(_differences(*goal.conclusion.args))
    if not all(_equate(prover, forward, *pair) for pair in pairs.items()):
        return None
    replace_throughout(forward, pairs)
    return forward.conclude()


def _differences(left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
    if normal(left) == normal(right):
        return
    is_alike = left.op == right.op and len(left.args) == len(right.args) > 0
    pairs = list(zip(left.args, right.args, strict=True)) if is_alike else []
    # Two functions, or two sequences, are compared only where they are read.
    if pairs and all(ours == theirs or not _is_read(ours) for ours, theirs in pairs):
        for pair in pairs:
            yield from _differences(*pair)
    else:
        yield left, right


def _is_read(term: Term) -> bool:
    return is_function(term.sort) or (term.sort.kind == "sequence" and term.op == "var")


def _equate(prover: Search, forward: Forward, left: Term, right: Term) -> bool:
    if left.sort == BOOL:
        return False
    if left.op == right.op and left.op in ("sum", "product") and left.args[1:] == right.args[1:]:
        f, low, high = left.args
        k = fresh("k", f.data, *forward.goal.terms, left, right)
        each = b.ForAll(k, b.Implies(b.between(k, low, high), b.Eq(call(f, k), call(right.args[0], k))))
        return forward.have(each, partial(by_equal_arguments, prover)) and prover.use(
            forward, f"{left.op}_congr", f=f, g=right.args[0], a=low, b=high
        )
    if left.op == right.op == "sequence":
        return False
    choices = [choice for choice in map(normal, (left, right)) if choice.op == "ite"]
    for choice in choices:
        _decide(prover, forward, choice)
    tactic = _known if choices else partial(prover.guess, work=Allowance.GLANCE)
    return forward.have(b.Eq(left, right), tactic)


def _decide(prover: Search, forward: Forward, choice: Term) -> None:
    """Add which branch a choice takes. Arithmetic sees into a choice only between numbers."""
    test = choice.args[0]
    for truth, statement in ((b.FALSE, b.Not(test)), (b.TRUE, test)):
        if forward.have(statement, prover.evident):
            count = len(forward.goal.hypotheses)
            forward.step("congruence", (choice, b.ite(truth, *choice.args[1:])))
            for implication in forward.goal.hypotheses[count:]:
                detach(forward, implication)
            return
