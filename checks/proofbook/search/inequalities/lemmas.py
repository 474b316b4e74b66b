"""True statements about the atoms of a goal, offered from the cheapest to the dearest."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations
from typing import NamedTuple

from proofbook.kernel import Fact, Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.kernel.facts import elementary as E
from proofbook.language import build as b
from proofbook.language.memory import remembered
from proofbook.language.terms import Operand, Term, as_term, make, substitute
from proofbook.search.inequalities.shapes import is_transcendental


class Lemma(NamedTuple):
    """Part of an instance of a fact; or, with no fact, what interval arithmetic shows."""

    statement: Term
    fact: str = ""
    values: tuple[tuple[Term, Term], ...] = ()


@remembered(1 << 12, by_parts=True)
def _instance(name: str, formula: Term, values: tuple[tuple[Term, Term], ...]) -> list[Lemma]:
    return [Lemma(part, name, values) for part in b.conjuncts(substitute(formula, dict(values)))]


def values_for(fact: Fact, *values: Operand) -> tuple[tuple[Term, Term], ...]:
    """The values go to those of x, y, p and q that the fact has, in that order."""
    names = [name for name in (E.x, E.y, E.p, E.q) if name in fact.formula.free]
    return tuple(zip(names, map(as_term, values), strict=True))


def instance(fact: Fact, *values: Operand) -> list[Lemma]:
    return _instance(fact.name, fact.formula, values_for(fact, *values))


def _round_down(bound: Fraction, value: Fraction) -> Fraction:
    """A short number below `bound` that is much nearer to it than `value` is."""
    if bound.denominator <= 64:
        return bound
    scale = 1
    while (bound - value) * scale < 16:
        scale *= 4
    return Fraction(math.floor(bound * scale * 4), scale * 4)


def range_lemmas(goal: Goal, model: dict[Term, Fraction]) -> Iterator[Lemma]:
    ranges = ranges_under(goal.hypotheses)
    for atom, value in model.items():
        if is_transcendental(atom) or atom.op == "pow":
            low, high, low_open, high_open, _ = ranges.of(atom)
            if isinstance(low, Fraction) and (value < low or (value == low and low_open)):
                end = _round_down(low, value) if value < low else low
                yield Lemma(atom > end if low_open else atom >= end)
            if isinstance(high, Fraction) and (value > high or (value == high and high_open)):
                end = -_round_down(-high, -value) if value > high else high
                yield Lemma(atom < end if high_open else atom <= end)


_ALONE = {
    "sin": (E.PYTHAGORAS, E.SIN_SIGN, E.SIN_TAYLOR),
    "cos": (E.PYTHAGORAS, E.COS_SIGN, E.COS_TAYLOR),
    "atan": (E.ATAN_RANGE,),
    "asin": (E.ASIN_RANGE,),
}
_ORDERS = {"exp": E.EXP_ORDER, "log": E.LOG_ORDER, "atan": E.ATAN_ORDER, "erfc": E.ERFC_ORDER}


def tiers(atoms: list[Term]) -> Iterator[Iterator[list[Lemma]]]:
    args: dict[str, list[Term]] = {}
    for atom in atoms:
        args.setdefault(atom.op, []).extend(atom.args[:1])
    exps, logs = args.get("exp", []), args.get("log", [])
    powers = [atom for atom in atoms if atom.op == "pow" and is_transcendental(atom)]
    yield _order(args, powers)
    yield _tangents(args, exps, logs)
    yield _products(exps, logs, powers)
    yield _relative_tangents(args, exps, logs)
    yield _approximants(exps, logs)


def _order(args: dict[str, list[Term]], powers: list[Term]) -> Iterator[list[Lemma]]:
    for op, fact in (("lambertw", E.W_DEFINITION), ("lambertw_lower", E.W_LOWER_DEFINITION)):
        yield from (instance(fact, x) for x in args.get(op, []))
    for op, fact in _ORDERS.items():
        anchor = b.ONE if op == "log" else b.ZERO
        # exp(0) and log(1) are numbers in normal form. The other anchors are bounded in the next round.
        points = [*args.get(op, []), anchor]
        yield from (instance(fact, x, y) for x, y in combinations(points, 2))
    for x in args.get("exp", []):
        if x.op == "log":
            yield instance(E.EXP_LOG, x.args[0])
        yield from (instance(E.EXP_LOG_ORDER, x, y) for y in args.get("log", []))
    for power in powers:
        yield from (instance(fact, *power.args) for fact in (E.POWER_SIGN, E.POWER_OF_ZERO, E.POWER_ZERO))
        yield instance(E.POWER_BASE_ORDER, power.args[0], 1, power.args[1])
        for k in (0, 1):
            yield instance(E.POWER_EXPONENT_ORDER, power.args[0], k, power.args[1])
            yield instance(E.POWER_EXPONENT_ORDER, *power.args, k)
    for first, second in permutations(powers, 2):
        if first.args[1] == second.args[1]:
            yield instance(E.POWER_BASE_ORDER, first.args[0], *second.args)
        if first.args[0] == second.args[0]:
            yield instance(E.POWER_EXPONENT_ORDER, *first.args, second.args[1])
    yield from (instance(E.GAMMA_ORDER, x, y) for x, y in permutations(args.get("gamma", []), 2))


def _tangents(args: dict[str, list[Term]], exps: list[Term], logs: list[Term]) -> Iterator[list[Lemma]]:
    for x in exps:
        yield from [instance(E.EXP_TANGENT, x, 0), instance(E.EXP_TANGENT, 0, x)] * bool(x.free)
    for x in logs:
        yield from [instance(E.LOG_TANGENT, x, 1), instance(E.LOG_TANGENT, 1, x)] * bool(x.free)
    for op, facts in _ALONE.items():
        for x in args.get(op, []):
            paired = x in args.get("sin", []) and x in args.get("cos", [])
            yield from (instance(fact, x) for fact in facts if paired or fact is not E.PYTHAGORAS)


def _products(exps: list[Term], logs: list[Term], powers: list[Term]) -> Iterator[list[Lemma]]:
    for fact, points, combine in (
        (E.EXP_SUM, [*exps, b.ZERO], Term.__add__),
        (E.LOG_PRODUCT, [*logs, b.ONE], Term.__mul__),
    ):
        for i, x in enumerate(points[:-1]):
            yield from (instance(fact, x, y) for y in points[i:-1] if normal(combine(x, y)) in points)
    yield from (instance(E.POWER_AS_EXP, *power.args) for power in powers if exps or logs)


def _relative_tangents(
    args: dict[str, list[Term]], exps: list[Term], logs: list[Term]
) -> Iterator[list[Lemma]]:
    yield from (instance(E.EXP_TANGENT, x, y) for x, y in permutations(exps, 2) if x.free)
    yield from (instance(E.LOG_TANGENT, x, y) for x, y in permutations(logs, 2) if x.free)
    for op, fact in (("sin", E.SIN_LIPSCHITZ), ("cos", E.COS_LIPSCHITZ)):
        yield from (instance(fact, x, y) for x, y in combinations(args.get(op, []), 2))
    for op in ("lambertw", "lambertw_lower"):
        for w in [make(op, x) for x in args.get(op, [])]:
            yield from (instance(E.W_ORDER, *pair) for x in exps if x != w for pair in ((w, x), (x, w)))


def _approximants(exps: list[Term], logs: list[Term]) -> Iterator[list[Lemma]]:
    yield from (instance(fact, x) for x in exps if x.free for fact in (E.EXP_PADE, E.EXP_TAYLOR))
    yield from (instance(E.LOG_PADE, x) for x in logs if x.free)
