"""Splitting into cases, so that in each the goal is one smooth formula."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, make
from proofbook.search.core.steps import Forward, apart, by
from proofbook.search.inequalities.control import Attempt, Control
from proofbook.search.inequalities.factors import by_signs
from proofbook.search.inequalities.samples import sign_of
from proofbook.search.inequalities.shapes import (
    PIECEWISE,
    as_sign,
    functions_in,
    parts,
    plain_comparison,
)
from proofbook.search.inequalities.solver import is_linear, linear


def _branches(piece: Term) -> tuple[Term, Term, Term]:
    """A test, and the piece's values where it holds and where it does not."""
    first, *others = piece.args
    if piece.op == "abs":
        return first >= 0, first, -first
    if piece.op == "sign":
        return first > 0, b.ONE, b.ite(first < 0, -1, 0)
    if piece.op in ("min", "max"):
        second = others[0] if len(others) == 1 else make(piece.op, *others)
        return first <= second if piece.op == "min" else first >= second, first, second
    then, otherwise = others or (b.ONE, b.ZERO)
    return first, then, otherwise


def _branch(search: Control, piece: Term, value: Term, goal: Goal, before: Goal) -> Proof | None:
    steps = Forward(goal)
    tests = tuple(h for h in goal.hypotheses if h not in before.hypotheses)
    equal = linear(Goal(tests or goal.hypotheses, b.Eq(piece, value)), search.budget)
    if equal is None:
        return None
    steps.step("rewrite", (piece, value), equal)
    rest = tuple(h for h in steps.goal.hypotheses if h != b.Eq(piece, value))
    # |u| <= v is u <= v and -u <= v: the test is then only in the way.
    free = Goal(tuple(h for h in rest if h not in tests), steps.goal.conclusion)
    is_curved = not all(is_linear(test) and not functions_in(test) for test in tests)
    chosen = free if is_curved and search.plausible(free) else Goal(rest, steps.goal.conclusion)
    return steps.finish(apart(chosen, search.prove))


def _by_piece(search: Control, goal: Goal, piece: Term) -> Proof | None:
    test, then, otherwise = _branches(piece)
    tactics = [partial(_branch, search, piece, value, before=goal) for value in (then, otherwise)]
    for tactic, known in zip(tactics, (test, b.Not(test)), strict=True):
        if proof := search.quick(goal.show(known)):
            return by(goal, "cut", (known,), lambda _, proof=proof: proof, tactic)  # type: ignore[misc]
    return search.cases(goal, test, *tactics)


def piece_split(search: Control, goal: Goal) -> Attempt | None:
    """Split at the simplest abs, min, max, sign or choice."""
    pieces = [part for term in goal.terms for part in parts(term) if part.op in PIECEWISE]
    return partial(_by_piece, search, goal, min(pieces, key=lambda piece: piece.size)) if pieces else None


def _signs_that_matter(goal: Goal) -> Iterator[Term]:
    for part in parts(goal.conclusion):
        if part.op == "pow" and part.args[1].op != "num":
            yield part.args[1] if normal(part.args[0]) == b.ZERO else part.args[0]
        if part.op == "lambertw" and goal.conclusion.op == "eq":
            yield part.args[0]


def sign_split(search: Control, goal: Goal) -> Attempt | None:
    """A power with a variable exponent obeys its laws only once the sign of its base is known."""
    for term in _signs_that_matter(goal):
        if term.free and not any(
            search.quick(goal.show(known)) for known in (term > 0, term < 0, b.Eq(term, 0))
        ):
            return partial(by_signs, goal, term, search.prove)
    return None


def excluded_point_split(search: Control, goal: Goal) -> Attempt | None:
    for hypothesis in goal.hypotheses:
        comparison = plain_comparison(hypothesis)
        if comparison is not None and comparison.op == "ne" and hypothesis.free <= goal.conclusion.free:
            return partial(
                _either, search, goal, hypothesis, [make(op, *comparison.args) for op in ("gt", "lt")]
            )
    return None


def disjunction_split(search: Control, goal: Goal) -> Attempt | None:
    for hypothesis in goal.hypotheses:
        if hypothesis.op in ("or", "implies"):
            first, *others = hypothesis.args
            options = [first if hypothesis.op == "or" else b.Not(first), b.Or(*others)]
            return partial(_either, search, goal, hypothesis, options)
    return None


def _either(search: Control, goal: Goal, hypothesis: Term, options: list[Term]) -> Proof | None:
    others = Goal(tuple(h for h in goal.hypotheses if h != hypothesis), goal.conclusion)

    def second(case: Goal) -> Proof | None:
        steps = Forward(case)
        known = steps.have(
            options[1],
            lambda part: linear(Goal((hypothesis, b.Not(options[0])), part.conclusion), search.budget),
        )
        return steps.finish(apart(others.assume(options[1]), search.prove)) if known else None

    return by(goal, "cases", (options[0],), lambda _: apart(others.assume(options[0]), search.prove), second)


def edge_split(search: Control, goal: Goal, term: Term) -> Attempt | None:
    """Set a closed edge of the region apart, if a root, a log or a divisor is at 0 there."""
    samples = search.samples(goal.hypotheses)
    delicate = [
        part.args[part.op == "div"]
        for part in parts(term)
        if part.op in ("sqrt", "log", "div") or _is_root(part)
    ]
    for sign in map(as_sign, goal.hypotheses):
        if sign is not None and sign.op == "ge" and is_linear(sign):
            edge = [k for k, gap in enumerate(samples.of(sign.args[0])) if sign_of(gap) == 0]
            if edge and any(all(sign_of(samples.of(u)[k]) == 0 for k in edge) for u in delicate):
                return partial(search.deeper, partial(by_signs, goal, normal(sign.args[0]), search.prove))
    return None


def _is_root(term: Term) -> bool:
    return term.op == "pow" and term.args[1].sort != INT
