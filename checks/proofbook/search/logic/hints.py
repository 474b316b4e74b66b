"""Follows what an author gives a line after `by=`: lemmas to use, and moves that change the goal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from proofbook.kernel import Goal, Proof, Refusal, reduce
from proofbook.language import build as b
from proofbook.language.meaning import holds, unfold
from proofbook.language.terms import Term, call, fresh
from proofbook.search.core.budget import Allowance
from proofbook.search.core.instances import Fit, Move, Surroundings, Use
from proofbook.search.core.steps import Forward, Tactic, attempt, by, detach
from proofbook.search.core.tactics import Search
from proofbook.search.core.trace import Trace
from proofbook.search.logic.lemmas import MAX_A_LEMMA, apply
from proofbook.search.sums.induction import by_induction_on


class Misapplied(Exception):
    """A hint cannot be followed. The message says why."""


def follow(prover: Search, target: Term | None, hints: Sequence[Use | Move], goal: Goal) -> Proof | None:
    """Prove a goal with its hints, in order. `target` is the line as it is written, without its domain."""
    if not hints:
        return prover.prove(goal)
    hint, rest = hints[0], partial(follow, prover, target, hints[1:])
    if isinstance(hint, Use):
        return _with_lemma(prover, goal, rest, hint, goal.conclusion if target is None else unfold(target))
    terms = hint.terms if hint.kind == "specialise" else map(unfold, hint.terms)
    return _MOVES[hint.kind](prover, goal, rest, *terms)


def _with_lemma(prover: Search, goal: Goal, rest: Tactic, use: Use, target: Term) -> Proof | None:
    """The best instance comes first. If values are left open, the lemma also stays at hand for subgoals."""
    fits = Surroundings(goal, target, prover.budget).fits(use, is_hint=True)
    if use.is_complete:
        return _with_instance(prover, goal, rest, fits[0], target)
    chosen = [fit for fit in fits[:1] if use.values or not fit.strangers]
    chosen += [fit for fit in fits[1:MAX_A_LEMMA] if fit.is_apt]
    prover.hints.append(use)
    try:
        ways = [partial(_with_instance, prover, goal, rest, fit, target) for fit in chosen]
        if len(ways) > 1 and (proof := _each_briefly(prover, ways)):
            return proof
        for way in ways:
            if proof := attempt(prover.budget, way, prover.budget.left * 3 // 4):
                return proof
        if not chosen:
            prover.trace.uses += [(fit.entry.key, fit.statement) for fit in fits[:1]]
        return rest(goal)
    finally:
        prover.hints.pop()


def _each_briefly(prover: Search, ways: Sequence[Callable[[], Proof | None]]) -> Proof | None:
    """So that a wrong instance does not hold up the right one. A failure here is none to report."""
    trace, prover.trace = prover.trace, Trace()
    try:
        with suppress(Misapplied):
            return prover.first(ways, Allowance.FIRST_TRY)
        return None
    finally:
        prover.trace = trace


def _with_instance(prover: Search, goal: Goal, rest: Tactic, fit: Fit, target: Term) -> Proof | None:
    forward = Forward(goal)
    try:
        lack = apply(prover, forward, fit, target)
    except Refusal as error:
        raise Misapplied(f"{fit.entry.key} does not apply: {error}") from error
    if lack is not None:
        prover.trace.lacks.append(lack)
        return None
    prover.trace.uses.append((fit.entry.key, fit.statement))
    return forward.finish(rest(forward.goal))


def _detach(prover: Search, forward: Forward, implication: Term) -> Term:
    for condition in b.conjuncts(implication.args[0]):
        if not forward.have(condition, prover.prove):
            raise Misapplied(f"the universal statement needs {condition}, which is not shown")
    detach(forward, implication)
    return implication.args[1]


def _specialise(prover: Search, goal: Goal, rest: Tactic, written: Term, *values: Term) -> Proof | None:
    forward, statement = Forward(goal), holds(written)
    if not forward.have(statement, prover.prove):
        raise Misapplied(f"{written} is not known")
    for value in values:
        if statement.op == "implies":
            statement = _detach(prover, forward, statement)
        statement = next((part for part in b.conjuncts(statement) if part.op == "forall"), statement)
        forward.step("specialise", (statement, unfold(value)))
        statement = call(statement.args[0], unfold(value))
    if statement.op == "implies":
        _detach(prover, forward, statement)
    return forward.finish(rest(forward.goal))


def _required(goal: Goal, rule: str, parameters: tuple[Term, ...], *tactics: Tactic) -> Proof | None:
    """As `by`, but the author is told if the rule itself refuses."""
    try:
        reduce(goal, rule, *parameters)
    except Refusal as error:
        raise Misapplied(str(error)) from error
    return by(goal, rule, parameters, *tactics)


def _in_turn(rule: str) -> Callable[..., Proof | None]:
    def move(prover: Search, goal: Goal, rest: Tactic, *terms: Term) -> Proof | None:
        if not terms:
            return rest(goal)
        name = [fresh("a", terms[0].sort, terms[0], *goal.terms)] if rule == "abbreviate" else []
        return _required(goal, rule, (*name, terms[0]), lambda inner: move(prover, inner, rest, *terms[1:]))

    return move


def _induction(prover: Search, goal: Goal, rest: Tactic, n: Term, start: Term) -> Proof | None:
    _required(goal, "induction", (n, start), lambda _: None)
    forward = Forward(goal)
    if not forward.have(n >= start, prover.prove):
        raise Misapplied(f"the induction needs {n >= start}, which is not shown")
    return forward.finish(by_induction_on(prover, forward.goal, n, start, rest))


def _dominated_by(prover: Search, goal: Goal, rest: Tactic, larger: Term) -> Proof | None:
    forward = Forward(goal)
    parts = list(b.conjuncts(goal.conclusion))
    for place, mean in enumerate(parts):
        if (
            mean.op == "integrable"
            and mean.args[1].data == larger.data
            and not by(goal.show(mean), "assumption")
        ):
            if not all(forward.have(earlier, prover.prove) for earlier in parts[:place]):
                return None
            if not prover.use(forward, "dominated", D=mean.args[0], f=mean.args[1], g=larger):
                return None
            break
    return forward.finish(rest(forward.goal))


_MOVES: dict[str, Callable[..., Proof | None]] = {
    "specialise": _specialise,
    "rewrite": lambda prover, goal, rest, old, new: _required(
        goal, "rewrite", (old, new), prover.prove, rest
    ),
    "abbreviate": _in_turn("abbreviate"),
    "cases": _in_turn("cases"),
    "exhibit": _in_turn("exhibit"),
    "induction": _induction,
    "dominated_by": _dominated_by,
}
