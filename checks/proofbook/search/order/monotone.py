"""Compares two sides of one shape by comparing their parts.

Each row of the table is a small theorem about numbers, such as: a c <= a d if a >= 0 and c <= d. The rows for
a function come from its record. A row is proved once, for all numbers, and then used at the sides' parts,
so a large subterm that both sides share is never looked into. Means and sums are entered by `termwise`.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import permutations
from typing import NamedTuple

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.sorts import REAL, is_number
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, make, substitute, variables
from proofbook.language.vocabulary import for_all
from proofbook.search import scalar
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.core.forms import facing, is_opaque, notable, signed_terms
from proofbook.search.core.steps import Forward, attempt, by, detach, kept
from proofbook.search.core.tactics import ORDER, Cost, Search, tactic

# The operands of the left side are x and y, and those of the right side u and v.
x, y, u, v = b.symbols("x y u v", REAL)
MAX_PAIRS = 4


class OrderRule(NamedTuple):
    """`left <= right`, if the `conditions` hold, which should be evident, and the `comparisons` do."""

    left: Term
    right: Term
    conditions: tuple[Term, ...]
    comparisons: tuple[Term, ...]

    def strictly(self) -> OrderRule | None:
        """The same for `<`."""
        if len(self.comparisons) > 1 or self.left.op in ("min", "max", "floor", "ceiling"):
            return None
        strict = {"ge": "gt", "le": "lt"}
        shared = self.left.free & self.right.free
        tightened = [
            make(strict.get(c.op, c.op), *c.args) if c.free <= shared else c for c in self.conditions
        ]
        return OrderRule(self.left, self.right, tuple(tightened), (make("lt", *self.comparisons[0].args),))


_ROWS = [
    OrderRule(x * y, x * v, (x >= 0,), (y <= v,)),
    OrderRule(x * y, x * v, (x <= 0,), (v <= y,)),
    OrderRule(x * y, u * v, (x >= 0, v >= 0), (x <= u, y <= v)),
    OrderRule(x * y, u * v, (y >= 0, u >= 0), (x <= u, y <= v)),
    OrderRule(x / y, x / v, (x >= 0, v > 0), (v <= y,)),
    OrderRule(x / y, x / v, (x <= 0, y > 0), (y <= v,)),
    OrderRule(x / y, u / v, (u >= 0, v > 0), (x <= u, v <= y)),
    OrderRule(x**y, u**y, (x >= 0, y > 0), (x <= u,)),
    OrderRule(x**y, u**y, (x > 0, y >= 0), (x <= u,)),
    OrderRule(x**y, u**y, (u > 0, y <= 0), (u <= x,)),
    OrderRule(x**y, x**v, (x >= 1,), (y <= v,)),
    OrderRule(x**y, x**v, (x > 0, x <= 1), (v <= y,)),
    OrderRule(abs(x), abs(u), (x >= 0,), (x <= u,)),
    OrderRule(-x, -u, (), (u <= x,)),
    *[OrderRule(bound(x, y), bound(u, v), (), (x <= u, y <= v)) for bound in (b.Min, b.Max)],
    *[OrderRule(rounded(x), rounded(u), (), (x <= u,)) for rounded in (b.floor, b.ceiling)],
]


@cache
def rows(head: str) -> list[OrderRule]:
    if head not in FUNCTIONS:
        return [row for row in _ROWS if row.left.op == head]
    function, found = FUNCTIONS[head], []
    for stretches, small, large in ((function.rises, x, u), (function.falls, u, x)):
        for stretch in stretches:
            ends = (
                b.ordered(stretch.low, small, stretch.low_open),
                b.ordered(large, stretch.high, stretch.high_open),
            )
            found.append(
                OrderRule(function(x), function(u), tuple(b.conjuncts(b.And(*ends))), (small <= large,))
            )
    return found


@cache
def theorem(row: OrderRule, relation: str) -> tuple[Term, Proof | None]:
    """A row as a statement about all numbers, with its proof. It has a budget of its own, as it is shared."""
    statement = b.Implies(b.And(*row.conditions, *row.comparisons), make(relation, row.left, row.right))
    statement = for_all(variables(statement), statement)
    budget = Budget(Allowance.TACTIC)
    proof = attempt(budget, lambda: scalar.prove(Goal((), statement), budget), Allowance.GUESS)
    return statement, proof and kept((), proof)


def _without_shared(left: list[Term], right: list[Term]) -> tuple[list[Term], list[Term], list[Term]]:
    """What both lists have, and what is left of each."""
    shared, rest, others = [], [], list(right)
    for term in left:
        twin = next((other for other in others if normal(other) == normal(term)), None)
        if twin is None:
            rest.append(term)
        else:
            shared.append(term)
            others.remove(twin)
    return shared, rest, others


def _factors(term: Term) -> list[Term]:
    if term.op == "neg":
        return [-b.ONE, *_factors(term.args[0])]
    if term.op == "div":
        return [*_factors(term.args[0]), *[1 / factor for factor in _factors(term.args[1])]]
    if term.op == "mul":
        return [factor for arg in term.args for factor in _factors(arg)]
    if term.op == "num" and term.data < 0 and term.data != -1:
        return [-b.ONE, -term]
    return [] if term == b.ONE else [term]


def _shapes(left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to write the sides with one operation each."""
    shared, ours, theirs = _without_shared(_factors(left), _factors(right))
    if shared and ours and theirs:
        yield (
            make("mul", b.product_of(shared), b.product_of(ours)),
            make("mul", b.product_of(shared), b.product_of(theirs)),
        )
    elif left.op == right.op != "mul" and len(left.args) == len(right.args):
        yield left, right
    elif len(ours) == len(theirs) > 1 or min(len(ours), len(theirs)) > 1:
        for first, *rest in list(permutations(theirs))[:2] if len(theirs) == 2 else [theirs]:
            yield make("mul", ours[0], b.product_of(ours[1:])), make("mul", first, b.product_of(rest))


def _by_row(prover: Search, goal: Goal, row: OrderRule, left: Term, right: Term) -> Proof | None:
    values: dict[Term, Term] = {}
    for name, value in zip((*row.left.args, *row.right.args), (*left.args, *right.args), strict=True):
        if normal(values.setdefault(name, value)) != normal(value):
            return None
    forward = Forward(goal)
    if not all(forward.have(substitute(condition, values), prover.briefly) for condition in row.conditions):
        return None
    if not all(forward.have(substitute(comparison, values), prover.prove) for comparison in row.comparisons):
        return None
    statement, proof = theorem(row, facing(goal.conclusion).op)
    if proof is None:
        return None
    forward.step("cut", (statement,), proof)
    for name in variables(row.left, row.right):
        forward.step("specialise", (statement, values[name]))
        statement = call(statement.args[0], values[name])
    return forward.conclude(detach(forward, statement))


def _likeness(left: Term, right: Term) -> tuple[bool, int]:
    heads = [{term.op for term in notable(side)} for side in (left, right)]
    return heads[0] == heads[1], len(set(subterms(left)) & set(subterms(right)))


def _by_summands(prover: Search, goal: Goal, ours: list[Term], theirs: list[Term]) -> Proof | None:
    """Compare each term with the one most like it. Arithmetic may then do the rest."""
    forward, theirs = Forward(goal), list(theirs)
    for term in [term for term in ours if notable(term)][:MAX_PAIRS]:
        if theirs:
            partner = max(theirs, key=lambda other: _likeness(term, other))  # noqa: B023
            if forward.have(term <= partner, prover.guess):
                theirs.remove(partner)
    return None if forward.goal == goal else forward.finish(prover.scalar(forward.goal, Allowance.FIRST_TRY))


def _has_structure(goal: Goal) -> bool:
    wanted = goal.conclusion
    return is_number(wanted.args[0].sort) and any(map(is_opaque, notable(wanted)))


@tactic(ORDER, Cost.STRUCTURAL, when=_has_structure)
def by_monotonicity(prover: Search, goal: Goal) -> Proof | None:
    wanted = facing(goal.conclusion)
    shared, ours, theirs = _without_shared(*map(signed_terms, wanted.args))
    if shared:
        return by(goal, "restate", (make(wanted.op, b.total(ours), b.total(theirs)),), prover.prove)
    if len(ours) > 1 and len(theirs) > 1:
        return _by_summands(prover, goal, ours, theirs)
    for left, right in _shapes(*wanted.args):
        for weak in rows(left.op):
            row = weak if wanted.op == "le" else weak.strictly()
            if (
                row
                and len(row.left.args) == len(left.args)
                and (proof := _by_row(prover, goal, row, left, right))
            ):
                return proof
    return None
