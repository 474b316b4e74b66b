"""Equal arguments give equal values: an equation is put in, or two like terms are shown to be one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.functions import FUNCTIONS
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import (
    BINDERS,
    is_opaque,
    is_plain,
    linear_parts,
    notable,
    range_of,
    shows,
    sides_of,
    surface,
)
from proofbook.search.core.steps import Forward, detach
from proofbook.search.core.tactics import COMPARISONS, Cost, Search, tactic

MAX_PAIRS = 4
_NAMES = ("var", "at", "apply")
_SUBSTITUTING, _UNLOCKING = "substituting", "proving a guard"
_has_sums = shows("sum", "product")


def _definitions(goal: Goal) -> Iterator[Term]:
    """Equations that give a value to a name in the conclusion, where arithmetic could not put it in."""
    wanted = normal(goal.conclusion)
    hidden = {part for term in notable(wanted) if is_opaque(term) for part in subterms(*term.args)}
    if (wanted.op == "eq" and not s.is_number(wanted.args[0].sort)) or _has_sums(goal):
        hidden |= set(subterms(wanted))
    for hypothesis in goal.hypotheses:
        if hypothesis.op == "eq" and hypothesis.args[0].op in _NAMES:
            name, value = hypothesis.args
            is_open = normal(name) in hidden and normal(name) not in subterms(normal(value))
            if is_open and s.fits(value.sort, name.sort):
                yield hypothesis


def _is_recursive(equation: Term) -> bool:
    name, value = equation.args
    return any(
        t.op == name.op != "var" and t.args[0] == name.args[0] and t.args[1].free for t in subterms(value)
    )


def put_in(forward: Forward, name: Term, value: Term) -> None:
    """Replace each spelling of `name`, which a hypothesis equates with `value`, throughout the goal."""
    spellings = [t for t in subterms(*forward.goal.terms) if t.op == name.op and normal(t) == normal(name)]
    for spelling in spellings:
        if spelling != name:
            forward.step("rewrite", (spelling, name), Proof("assumption"))
    forward.step("rewrite", (name, value), Proof("assumption"))
    forward.step("keep", (tuple(h for h in forward.goal.hypotheses if normal(h) != b.TRUE),))


def _has_definitions(goal: Goal) -> bool:
    return next(_definitions(goal), None) is not None


# Beside a sum, a name may be an end term that is wanted as it is.
@tactic(COMPARISONS, Cost.STRUCTURAL, when=lambda goal: not _has_sums(goal) and _has_definitions(goal))
@tactic(COMPARISONS, Cost.DEAR, when=lambda goal: _has_sums(goal) and _has_definitions(goal))
def by_substitution(prover: Search, goal: Goal) -> Proof | None:
    """A recurrence is unrolled by one step: a term goes, and the earlier one that defines it stays."""
    if prover.is_within(_SUBSTITUTING):
        return None
    found, forward = list(_definitions(goal)), Forward(goal)
    needed = {normal(part) for equation in found for part in subterms(equation.args[1]) if part.op == "at"}
    for equation in found:
        if normal(equation.args[0]) not in needed and equation in forward.goal.hypotheses:
            put_in(forward, *equation.args)
    for equation in list(_definitions(forward.goal)):
        if equation in forward.goal.hypotheses and not _is_recursive(equation):
            put_in(forward, *equation.args)
    with prover.within(_SUBSTITUTING):
        return None if forward.goal == goal else forward.finish(prover.prove(forward.goal))


def _kind(term: Term) -> object:
    if term.op in ("apply", "at", "component"):
        return term.args[0]
    if term.op in BINDERS:
        return range_of(term)
    is_function = term.op in FUNCTIONS or (term.op == "pow" and term.args[1].op != "num")
    return term.op if is_function and any(t.op in BINDERS for t in notable(term)) else None


def _lone_pairs(goal: Goal) -> Iterator[tuple[Term, Term]]:
    """Like terms, one on each side, that the other side lacks."""
    sides = [{normal(t): t for t in surface(side) if _kind(t) is not None} for side in goal.conclusion.args]
    for key, left in sides[0].items():
        for other, right in sides[1].items():
            if key not in sides[1] and other not in sides[0] and _kind(left) == _kind(right):
                is_whole = {left, right} == set(goal.conclusion.args)
                has_binder = any(arg.op == "lam" for arg in left.args)
                if not (has_binder and (is_whole or goal.conclusion.op != "eq")) and len(left.args) == len(
                    right.args
                ):
                    yield left, right


def _equate(prover: Search, forward: Forward, left: Term, right: Term) -> bool:
    if any(arg.op == "lam" for arg in left.args):
        return forward.have(b.Eq(left, right), prover.guess)
    pairs = [b.Eq(x, y) for x, y in zip(left.args, right.args, strict=True) if normal(x) != normal(y)]
    is_whole = forward.goal.conclusion.op == "eq"
    if b.FALSE in map(normal, pairs) or not all(
        forward.have(pair, prover.guess if is_whole else prover.briefly) for pair in pairs
    ):
        return False
    count = len(forward.goal.hypotheses)
    forward.step("congruence", (left, right))
    return all(detach(forward, added) for added in forward.goal.hypotheses[count:] if added.op == "implies")


@tactic(COMPARISONS, Cost.MODERATE, when=lambda goal: next(_lone_pairs(goal), None) is not None)
def by_equal_parts(prover: Search, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    sides = sides_of(goal.conclusion)
    linear = linear_parts(sides[1] - sides[0], lambda t: t.op in ("expect", "sum"), b.ONE) if sides else []
    # Those are compared term by term, which allows for what stands beside them.
    families = {normal(member): range_of(member) for _, member in linear}
    for left, right in islice(_lone_pairs(goal), MAX_PAIRS):
        if families.get(normal(left), left) == families.get(normal(right), right):
            continue
        if _equate(prover, forward, left, right) and (proof := prover.briefly(forward.goal)):
            return forward.finish(proof)
    return None


def _locked(goal: Goal) -> Iterator[Term]:
    """Implications that speak of the goal's terms, under a guard which arithmetic alone may not settle."""
    ours = {term for term in notable(normal(goal.conclusion)) if is_opaque(term)}
    for hypothesis in reversed(goal.hypotheses):
        if hypothesis.op == "implies" and hypothesis.args[1] not in goal.hypotheses:
            guard, conclusion = hypothesis.args
            theirs = {term for term in notable(normal(conclusion)) if is_opaque(term)}
            is_hard = not is_plain(guard) or any(t.op not in _NAMES and is_opaque(t) for t in notable(guard))
            if is_hard and theirs & ours and normal(conclusion) != b.TRUE:
                yield hypothesis


@tactic(COMPARISONS, Cost.MODERATE, when=lambda goal: next(_locked(goal), None) is not None)
def by_a_hypothesis(prover: Search, goal: Goal) -> Proof | None:
    if prover.is_within(_UNLOCKING):
        return None
    forward = Forward(goal)
    with prover.within(_UNLOCKING):
        for implication in islice(_locked(goal), MAX_PAIRS):
            is_open = forward.have(implication.args[0], prover.guess) and detach(forward, implication)
            if is_open and (proof := prover.scalar(forward.goal, Allowance.FIRST_TRY)):
                return forward.finish(proof)
    return None
