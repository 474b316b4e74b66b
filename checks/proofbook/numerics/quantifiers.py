"""Quantifiers and suprema, for the mpmath evaluator.

They are exact over a bounded range of integers and over an abstract space. Over anything else they run
through trial values, and the machine records that they did.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial, reduce
from itertools import combinations, product
from random import Random

from proofbook.language import sorts as s
from proofbook.language.build import TRUE, conjuncts
from proofbook.language.memory import remembered
from proofbook.language.sorts import INT, REAL, Sort
from proofbook.language.terms import Term, uses_parameter
from proofbook.numerics import linear, reals
from proofbook.numerics.catalogue import OUTCOMES, Catalogue
from proofbook.numerics.distributions import Finite, TooManyOutcomes
from proofbook.numerics.machine import Bound, Machine, Sample, Value, every, meaning
from proofbook.numerics.reals import Inconclusive, Real, Undefined, tidy

_MAX_RANGE = 300
_ABSORBING = 10**9  # Beside a larger limit, a step of 1 may be lost.
_INTEGERS = (0, 1, 2, 3, 4, 7, -1, -2)
_REALS = tuple(map(tidy, map(Fraction, ("0", "1", "-1", "1/2", "-1/3", "2", "-5/2", "1/100", "17", "-40"))))


def _spelt_out(machine: Machine, part: Term) -> Term:
    """Membership of a set that the point gives by a formula, as that formula."""
    formula = machine.point.get(part.args[0]) if part.op == "apply" and len(part.args) == 2 else None
    if isinstance(formula, Term) and formula.op == "lam" and part.args[1].op == "bound":
        return part if part.args[1].data[0] else formula.args[0]
    return part


@remembered(1 << 10)
def _limiting(guard: Term) -> list[Term]:
    """The parts of a guard that may limit its variable: comparisons, and memberships."""
    return [part for part in conjuncts(guard) if part.op == "apply" or _ends(part)]


@remembered(1 << 10)
def _ends(statement: Term) -> list[tuple[Term, bool, bool]]:
    """Each term that a statement compares the variable with, and whether it is a lower and an upper limit."""
    found = []
    for part in conjuncts(statement):
        for side in (0, 1) if part.op in ("le", "lt", "ge", "gt", "eq") else ():
            x, limit = part.args[side], part.args[1 - side]
            if x.op == "bound" and x.data[0] == 0 and not uses_parameter(limit):
                is_upper = (part.op[0] == "l") == (side == 0)
                found.append((limit, not is_upper or part.op == "eq", is_upper or part.op == "eq"))
    return found


def _limits(machine: Machine, guard: Term, bound: Bound) -> tuple[list[Real], list[Real]]:
    """The lower and the upper limits that a guard puts on its variable."""
    lower, upper = [], []
    for written in _limiting(guard):
        for limit, is_lower, is_upper in _ends(_spelt_out(machine, written)):
            with suppress(Undefined):
                value = machine.value(limit, (None, *bound))
                if is_upper:
                    upper.append(value)
                if is_lower:
                    lower.append(value)
    return lower, upper


@lru_cache(maxsize=256)
def _stock(sort: Sort, sorts: tuple[tuple[Sort, Sort], ...], small: tuple[Sort, ...]) -> tuple[Term, ...]:
    catalogue = Catalogue(Random(0), dict(sorts), small)
    return tuple(dict.fromkeys(catalogue.draw(sort) for _ in range(6)))


def _at_hand(machine: Machine, sort: Sort) -> Iterator[Value]:
    """The values of one sort that the point itself holds, as variables or as outcomes of its laws."""
    for variable in machine.point:
        if variable.sort == sort:
            yield machine.value(variable)
        elif variable.sort == s.law(sort) and isinstance(law := machine.value(variable), Finite):
            yield from (x for _, x in law.outcomes)


def _trial_reals(lower: list[Real], upper: list[Real]) -> list[Real]:
    ends = [x if reals.is_exact(x) else reals.to_fraction(x) for x in lower + upper]
    inside = [a + (b - a) * Fraction(i, 7) for a in ends for b in ends if a < b for i in range(1, 7)]
    near = [end + step for end in ends for step in (Fraction(1, 1000), Fraction(-1, 1000), 1, -1)]
    far = [end + side * abs(end) for end in ends for side in (1, -1) if abs(end) > _ABSORBING]
    return [*lower, *upper, *map(tidy, inside + near + far), *_REALS]


def _candidates(machine: Machine, sort: Sort, guard: Term, bound: Bound) -> tuple[list[Value], bool]:
    """The values to try for a bound variable, and whether they are all that the guard allows."""
    concrete = machine.concrete(sort)
    if sort in machine.small_spaces:
        values = list(dict.fromkeys([*OUTCOMES, *_at_hand(machine, sort)]))
        return values, True
    lower, upper = _limits(machine, guard, bound) if s.is_number(concrete) else ([], [])
    if concrete == INT:
        lows, highs = [-reals.floor(-x) for x in lower], [reals.floor(x) for x in upper]
        if lows and highs and min(highs) - max(lows) < _MAX_RANGE:
            return list(range(max(lows), min(highs) + 1)), True
        near = [end + step for end in lows + highs for step in (0, 1, 2, 5, 30, -1, -2)]
        return list(dict.fromkeys([*near, *_INTEGERS])), False
    if concrete == REAL:
        return list(dict.fromkeys([*_trial_reals(lower, upper), *_at_hand(machine, sort)])), False
    if s.is_function(sort) and sort.args[0] in machine.small_spaces and sort.args[1] == s.BOOL:
        return [set(part).__contains__ for k in range(4) for part in combinations(OUTCOMES, k)], True
    stock = _stock(sort, tuple(machine.sorts.items()), tuple(machine.small_spaces))
    return [*_at_hand(machine, sort), *_special(machine, concrete), *map(machine.value, stock)], False


def _special(machine: Machine, sort: Sort) -> list[Value]:
    """The values at which a statement about vectors is most often decided."""
    inner = sort.args[0] if sort.kind in ("sequence", "law") else sort
    if inner.kind != "vector":
        return [linear.zero(machine, sort)] if s.is_array(sort) else []
    origin, basis = linear.zero(machine, inner), linear.identity(linear.size(machine, inner.args[0]))
    if sort.kind == "sequence":
        return [Sample(basis, origin)]
    if sort.kind == "law":
        corners = list(product((1, -1), repeat=min(len(basis), 8)))
        return [Finite([(Fraction(1, len(corners)), u) for u in corners])] if len(basis) <= 8 else []
    square = s.symmetric(inner.args[0])
    forms = [machine.value(x) for x in machine.point if machine.concrete(x.sort) == square]
    directions = [u for form in forms for u in linear.conjugate_directions(machine, form)]
    return list(dict.fromkeys([origin, *basis, *directions]))


def _holds_within_reach(machine: Machine, body: Term, bound: Bound) -> bool:
    """A trial value that makes a sample too large to go through is left untried."""
    with suppress(TooManyOutcomes):
        return bool(machine.value(body, bound))
    return True


@meaning("forall", "exists")
def _quantifier(machine: Machine, term: Term, bound: Bound) -> bool:
    (predicate,) = term.args
    body, universal = predicate.args[0], term.op == "forall"
    guard = body if not universal else body.args[0] if body.op == "implies" else TRUE
    values, complete = _candidates(machine, predicate.data, guard, bound)
    test = machine.value if universal else machine.satisfies
    if universal and not complete and predicate.data == INT:
        test = partial(_holds_within_reach, machine)
    if not every(lambda x: test(body, (x, *bound)), values, universal):
        return not universal
    machine.by_trial |= not complete
    return universal


@meaning("sup", "inf")
def _supremum(machine: Machine, term: Term, bound: Bound) -> Real:
    member, f = machine.arguments(term, bound)
    values, complete = _candidates(machine, term.args[0].data, term.args[0].args[0], bound)
    heights = [f(x) for x in values if member(x)]
    if not heights:
        raise Undefined if complete else Inconclusive("no trial value lies under a supremum")
    machine.by_trial |= not complete
    side = 1 if term.op == "sup" else -1
    return reduce(lambda x, y: y if side * machine.order(y, x) > 0 else x, heights)
