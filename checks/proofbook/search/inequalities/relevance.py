"""Choosing the few hypotheses that matter among many."""

from __future__ import annotations

from collections import Counter

from proofbook.kernel import Goal
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.enclosures.ranges import Ranges
from proofbook.language.build import TRUE, Not
from proofbook.language.memory import remembered
from proofbook.language.terms import Term
from proofbook.search.inequalities.shapes import is_comparison, is_plain, is_unknown, unknowns

# How an unknown must move to make a statement true: up (or to true), down, or in no one direction.
UP, DOWN, EITHER, FIXED = 1, -1, 2, 0


@remembered(1 << 14)
def _leanings(statement: Term) -> dict[Term, int]:
    """For a normal statement. EITHER: some value of the unknown alone satisfies it."""
    if statement.op == "not":
        flipped = {UP: DOWN, DOWN: UP}
        return {x: flipped.get(way, way) for x, way in _leanings(statement.args[0]).items()}
    if is_unknown(statement):
        return {statement: UP}
    found: dict[Term, int] = {}
    if is_comparison(statement):
        for monomial, c in polynomial(statement.args[0]).items():
            if len(monomial) == 1 and monomial[0][1] == 1 and is_unknown(x := monomial[0][0]):
                whole_equation = statement.op == "eq" and x.sort.kind == "integer"
                way = EITHER if statement.op == "eq" else UP if c > 0 else DOWN
                found[x] = FIXED if x in found or whole_equation or x.op == "dim" else way
            else:
                found.update((x, FIXED) for base, _ in monomial for x in unknowns(base))
        return found
    for part in statement.args:
        for x, way in _leanings(part).items():
            found[x] = way if found.get(x, way) == way != EITHER else FIXED
    return found


def _satisfied_by(statement: Term, loose: set[Term]) -> bool:
    """Whether moving the `loose` unknowns the way that every statement wants makes this one true."""
    if statement.op == "and":
        return all(_satisfied_by(part, loose) for part in statement.args)
    if statement.op == "not" and statement.args[0].op == "and":
        return any(_satisfied_by(Not(part), loose) for part in statement.args[0].args)
    return not loose.isdisjoint(_leanings(statement))


def binding(goal: Goal) -> tuple[Term, ...]:
    """The hypotheses, less those that can be met whatever the others and the conclusion say."""
    kept = {hypothesis: normal(hypothesis) for hypothesis in goal.hypotheses if normal(hypothesis) != TRUE}
    while True:
        ways: dict[Term, int] = dict.fromkeys(unknowns(goal.conclusion), FIXED)
        for statement in kept.values():
            for x, way in _leanings(statement).items():
                ways[x] = way if x not in ways or ways[x] == way != EITHER else FIXED
        loose = {x for x, way in ways.items() if way != FIXED}
        left = {h: statement for h, statement in kept.items() if not _satisfied_by(statement, loose)}
        if len(left) == len(kept):
            return tuple({statement: h for h, statement in reversed(kept.items())}.values())[::-1]
        kept = left


def rings(goal: Goal) -> list[tuple[Term, ...]]:
    """Growing sets of hypotheses: on the conclusion's unknowns, then on their neighbours, then all linked."""
    reached = set(unknowns(goal.conclusion))
    if not reached:
        return [goal.hypotheses]
    found = []
    while True:
        found.append(tuple(h for h in goal.hypotheses if reached.issuperset(unknowns(h))))
        linked = Counter(
            x for h in goal.hypotheses if not reached.isdisjoint(unknowns(h)) for x in unknowns(h)
        )
        if reached.issuperset(linked):
            return list(dict.fromkeys((*found[:2], found[-1])))
        reached.update(linked)


@remembered(256, by_parts=True)
def pruned(goal: Goal) -> Goal:
    """Without the hypotheses that interval arithmetic gets from the others. The larger go first."""
    kept = list(goal.hypotheses)
    for hypothesis in sorted(goal.hypotheses, key=lambda h: h.size)[::-1]:
        others = tuple(h for h in kept if h != hypothesis and not h.free.isdisjoint(hypothesis.free))
        # A plain bound is kept even if a curved one implies it.
        others = tuple(h for h in others if is_plain(h) or not is_plain(hypothesis))
        if Ranges(others, reach=1).shows(hypothesis):
            kept.remove(hypothesis)
    return Goal(tuple(kept), goal.conclusion)
