"""True statements about the atoms of a goal, offered from the cheapest to the dearest."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations
from typing import NamedTuple

from proofbook.kernel import Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.kernel.logic.instances import Values
from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.memory import remembered
from proofbook.language.sorts import REAL
from proofbook.language.terms import Operand, Term, as_term, make, substitute
from proofbook.search.core.library import Entry, entry_named
from proofbook.search.inequalities.shapes import is_transcendental

_PLACES = b.symbols("x y p q", REAL)


class Lemma(NamedTuple):
    """Part of an instance of a fact or a toolbox lemma; or, with neither, what interval arithmetic shows."""

    statement: Term
    source: Entry | None = None
    values: Values = ()


@remembered(1 << 12, by_parts=True)
def _parts(formula: Term, values: Values) -> list[Term]:
    return list(b.conjuncts(substitute(formula, dict(values))))


def values_for(law: Entry, *values: Operand) -> Values:
    """The values go to those of x, y, p and q that the law has, in that order."""
    names = [name for name in _PLACES if name in law.formula.free]
    return tuple(zip(names, map(as_term, values), strict=True))


def instance(name: str, *values: Operand) -> list[Lemma]:
    """The parts of an instance of an elementary law, or none if that is a lemma that may not be used."""
    if (law := entry_named(name)) is None:
        return []
    pairs = values_for(law, *values)
    return [Lemma(part, law, pairs) for part in _parts(law.formula, pairs)]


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
    "sin": ("pythagoras", "sin-sign", "sin-taylor"),
    "cos": ("pythagoras", "cos-sign", "cos-taylor"),
    "atan": ("atan-range",),
    "asin": ("asin-range",),
}
# The calculus compares the values of other functions. It cannot where there is no formula for the slope.
_ORDERED = (
    "exp",
    "log",
    "atan",
    "erfc",
    *[n for n, f in FUNCTIONS.items() if not f.slope and len(f.rises + f.falls) == 1],
)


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
    for op, fact in (("lambertw", "w-definition"), ("lambertw_lower", "w-lower-definition")):
        yield from (instance(fact, x) for x in args.get(op, []))
    for op in [op for op in args if op in FUNCTIONS]:
        yield from (instance(f"{op}-law", x) for x in args[op])
    for op in _ORDERED:
        anchor = b.ONE if op == "log" else b.ZERO
        # exp(0) and log(1) are numbers in normal form. The other anchors are bounded in the next round.
        points = [*args.get(op, []), anchor]
        yield from (instance(f"{op}-order", x, y) for x, y in combinations(points, 2))
    for x in args.get("exp", []):
        if x.op == "log":
            yield instance("exp-log", x.args[0])
        yield from (instance("exp-log-order", x, y) for y in args.get("log", []))
    for power in powers:
        yield from (instance(fact, *power.args) for fact in ("power-sign", "power-of-zero", "power-zero"))
        yield instance("power-base-order", power.args[0], 1, power.args[1])
        for k in (0, 1):
            yield instance("power-exponent-order", power.args[0], k, power.args[1])
            yield instance("power-exponent-order", *power.args, k)
    for first, second in permutations(powers, 2):
        if first.args[1] == second.args[1]:
            yield instance("power-base-order", first.args[0], *second.args)
        if first.args[0] == second.args[0]:
            yield instance("power-exponent-order", *first.args, second.args[1])
    yield from (instance("gamma-order", x, y) for x, y in permutations(args.get("gamma", []), 2))


def _tangents(args: dict[str, list[Term]], exps: list[Term], logs: list[Term]) -> Iterator[list[Lemma]]:
    for x in exps:
        yield from [instance("exp-tangent", x, 0), instance("exp-tangent", 0, x)] if x.free else []
    for x in logs:
        yield from [instance("log-tangent", x, 1), instance("log-tangent", 1, x)] if x.free else []
    for op, facts in _ALONE.items():
        for x in args.get(op, []):
            paired = x in args.get("sin", []) and x in args.get("cos", [])
            yield from (instance(fact, x) for fact in facts if paired or fact != "pythagoras")


def _products(exps: list[Term], logs: list[Term], powers: list[Term]) -> Iterator[list[Lemma]]:
    for fact, points, combine in (
        ("exp-sum", [*exps, b.ZERO], Term.__add__),
        ("log-product", [*logs, b.ONE], Term.__mul__),
    ):
        for i, x in enumerate(points[:-1]):
            yield from (instance(fact, x, y) for y in points[i:-1] if normal(combine(x, y)) in points)
    yield from (instance("power-as-exp", *power.args) for power in powers if exps or logs)


def _relative_tangents(
    args: dict[str, list[Term]], exps: list[Term], logs: list[Term]
) -> Iterator[list[Lemma]]:
    yield from (instance("exp-tangent", x, y) for x, y in permutations(exps, 2) if x.free)
    yield from (instance("log-tangent", x, y) for x, y in permutations(logs, 2) if x.free)
    for op, fact in (("sin", "sin-lipschitz"), ("cos", "cos-lipschitz")):
        yield from (instance(fact, x, y) for x, y in combinations(args.get(op, []), 2))
    for op in ("lambertw", "lambertw_lower"):
        for w in [make(op, x) for x in args.get(op, [])]:
            yield from (instance("w-order", *pair) for x in exps if x != w for pair in ((w, x), (x, w)))


def _approximants(exps: list[Term], logs: list[Term]) -> Iterator[list[Lemma]]:
    yield from (instance(fact, x) for x in exps if x.free for fact in ("exp-pade", "exp-taylor"))
    yield from (instance("log-pade", x) for x in logs if x.free)
