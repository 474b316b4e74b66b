"""What a failed claim should have been: its missing conditions, or a nearby claim that the kernel proves."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from proofbook.kernel import Goal, Refusal, judge
from proofbook.kernel.logic.instances import Values
from proofbook.language.build import ZERO, Ne, conjuncts
from proofbook.language.meaning import Claim, defined
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, as_term, make, num
from proofbook.numerics.machine import Assignment
from proofbook.numerics.points import STYLES
from proofbook.search import scalar
from proofbook.search.attempt import Attempt
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.search.explain.difference import simplified_difference
from proofbook.search.explain.edits import edits
from proofbook.search.refute.counterexamples import Hunt
from proofbook.search.refute.simplest import complexity

_WEAKER = {"lt": "le", "gt": "ge"}
_STRICTER = {"le": "lt", "ge": "gt"}
_OTHER_WAY = {"le": ("ge",), "lt": ("ge",), "ge": ("le",), "gt": ("le",), "eq": ("le", "ge"), "ne": ("eq",)}
_POINTS, _CONDITION_WORK, _SHORT = 15, 25, 12


def _plainer(condition: Term) -> Term:
    """A power is 0 just where its base is."""
    if condition.op == "ne" and condition.args[1] == ZERO and condition.args[0].op == "pow":
        base, exponent = condition.args[0].args
        return (
            Ne(base, 0) if exponent.op == "num" and exponent.sort == INT and exponent.data > 0 else condition
        )
    return condition


def missing_conditions(claim: Claim, budget: Budget) -> list[Term]:
    """The domain conditions of the statement, less those that follow from the givens and the others."""
    missing: list[Term] = []
    for condition in map(_plainer, conjuncts(defined(claim.statement))):
        missing.append(condition)
        with suppress(Exhausted), budget.at_most(_CONDITION_WORK):
            if scalar.prove(Goal((), condition).assume(claim.premise, *missing[:-1]), budget):
                missing.pop()
    return missing


def _roundings(term: Term) -> list[Term]:
    if term.op != "num" or complexity(term) < 8:
        return []
    value = term.data
    near = [value.limit_denominator(12), value.limit_denominator(1)]
    near += [Fraction(rounding(value * 10), 10) for rounding in (math.ceil, math.floor)]
    return [num(number) for number in dict.fromkeys(near) if number and number != value]


def _other_constants(term: Term) -> list[Term]:
    if term.op != "num":
        return []
    value = term.data
    near = dict.fromkeys([value + 1, value - 1, 2 * value, value / 2])
    return [num(n) for n in near if n * value > 0 and n.denominator <= value.denominator]


def _slips(term: Term) -> list[Term]:
    """What the author of an equation may have meant to write instead."""
    if term.op == "num":
        return [*_other_constants(term), -term]
    if term.op == "sub":
        return [term.args[0] + term.args[1], term.args[0], term.args[1] - term.args[0]]
    if term.op == "add":
        head = make("add", *term.args[:-1]) if len(term.args) > 2 else term.args[0]
        return [head - term.args[-1], head]
    if term.op == "var" and term.sort == INT:
        return [term + 1, term - 1]
    return [term.args[0]] if term.op == "neg" else []


def _rescaled(statement: Term) -> Iterator[Term]:
    left, right = statement.args
    for factor in (2, 3, 4, 8):
        yield from (statement.with_args([left, changed]) for changed in (factor * right, right / factor))


def _narrowings(claim: Claim, witness: Values) -> Iterator[Term]:
    unknowns = [x for x in claim.variables if x in claim.statement.free]
    for limit in (0, 1):
        for x in unknowns:
            yield from (x >= limit, x > limit, x <= limit)
    yield from (x <= y for x, y in permutations(unknowns, 2))
    for x, value in witness:
        if x in unknowns and value.op == "num" and abs(value.data) < 1000:
            above, below = math.floor(value.data) + 1, math.ceil(value.data) - 1
            yield from (x >= above, x <= below, x >= 2 * above, abs(x) <= 1, abs(x) <= num(1, 2))


def _neighbours(claim: Claim, witness: Values) -> Iterator[Claim]:
    """The smallest changes first."""
    statement, givens = claim.statement, claim.givens
    if statement.op not in _OTHER_WAY:
        return
    left, right = statement.args
    weak = make(_WEAKER.get(statement.op, statement.op), left, right)
    other_way = [make(op, left, right) for op in _OTHER_WAY[statement.op]]
    slips = [*edits(weak, _slips if statement.op == "eq" else _other_constants), *_rescaled(weak)]
    narrower = [Claim(weak, (*givens, condition)) for condition in _narrowings(claim, witness)]
    if statement.op == "eq":
        difference = simplified_difference(statement)
        is_short = difference is not None and difference.size <= min(_SHORT, left.size // 2)
        completed = [make("eq", left, right + difference)] if difference and is_short else []
        yield from (Claim(changed, givens) for changed in [*slips, *completed, *other_way])
        yield from narrower
    else:
        yield from (Claim(changed, givens) for changed in [weak, *edits(weak, _roundings), *other_way])
        yield from narrower
        yield from (Claim(changed, givens) for changed in slips)


def _is_plausible(candidate: Claim, hunt: Hunt, points: list[Assignment]) -> bool:
    """It holds at each known point that it covers, and an added given leaves more than a boundary."""
    added, covered = candidate.givens[len(hunt.claim.givens) :], []
    for point in points:
        hunt.meter.pay(2)
        if all(hunt.meter.accepts(given, point) for given in added):
            if hunt.meter.outcome(candidate.statement, point).status not in ("holds", "unknown"):
                return False
            covered.append(point)
    inside = [make(_STRICTER.get(given.op, given.op), *given.args) for given in added]
    return all(any(hunt.meter.accepts(given, point) for point in covered) for given in inside)


def nearby_claim(claim: Claim, witness: Values, budget: Budget) -> Claim | None:
    """A claim that differs from a refuted one by one small change, and that the kernel proves."""
    hunt, share = Hunt(claim, budget), budget.left * 2 // 3
    points: list[Assignment] = [dict(witness)]
    with suppress(Exhausted):
        for index in range(_POINTS if claim.variables else 0):
            hunt.meter.pay(40)
            point = hunt.sampler.draw(STYLES[index % 3])
            if point is not None and hunt.meter.outcome(claim.statement, point).status != "undefined":
                points.append({x: as_term(value) for x, value in point.items()})
        for candidate in dict.fromkeys(_neighbours(claim, witness)):
            is_trivial = len(set(candidate.statement.args)) == 1
            if candidate != claim and not is_trivial and _is_plausible(candidate, hunt, points):
                evidence = None
                with budget.at_most(share):
                    evidence = Attempt(candidate, budget).run(briefly=True)
                if evidence is not None and evidence.verdict == "proved":
                    with suppress(Refusal):
                        return judge(candidate, evidence).claim
                if evidence is not None and evidence.witness is not None:
                    points.insert(0, dict(evidence.witness.values))
    return None
