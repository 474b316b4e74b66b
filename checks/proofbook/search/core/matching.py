"""The one matcher: it finds values for the holes of a pattern at which it becomes a given term.

It matches as written where it can, and else modulo the ring laws, so that `x[t + 1]` fits `x[n]`. A hole for
a function is filled by abstraction. A constraint with too many holes waits until others have filled some.
A match is only a proposal: whoever uses one must still prove what it needs.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language import terms
from proofbook.language.memory import remembered
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, call, fresh, lam, make, substitute, var
from proofbook.search.core.assignment import unify_sorts
from proofbook.search.core.budget import Budget
from proofbook.search.core.forms import facing, surface
from proofbook.search.core.quotients import common_factor, parted, quotient
from proofbook.search.core.steps import outcome

HOLE = "?"
STEPS_A_UNIT = 8
MAX_FACTORS = 4
_RING = ("add", "sub", "neg", "mul", "div")
_COMMUTATIVE = ("add", "mul", "dot", "eq", "ne", "min", "max", "and", "or")


class Constraint(NamedTuple):
    """`bound` stand for the variables of the binders that were entered. No hole may depend on them."""

    pattern: Term
    term: Term
    bound: frozenset[Term] = frozenset()


class Match(NamedTuple):
    """Values by the holes' names. `flaws` counts the places where the two sides differ all the same."""

    values: Mapping[str, Term] = {}
    sorts: Mapping[Sort, Sort] = {}
    waiting: tuple[Constraint, ...] = ()
    flaws: int = 0

    def filled(self, pattern: Term) -> Term:
        values = tuple([(x, self.values[x.name]) for x in holes(pattern) if x.name in self.values])
        sorts = tuple([(old, self.sorts[old]) for old in sort_holes(pattern) if old in self.sorts])
        if sorts:
            pattern = _in_sorts(pattern, sorts)
            values = tuple([(_in_sorts(x, sorts), value) for x, value in values])
        return _at_values(pattern, *[term for pair in values for term in pair]) if values else pattern

    def with_sort(self, general: Sort, special: Sort, exact: bool = False) -> Match:
        new = _sorts_of_holes(general, special, exact)
        return self._replace(sorts={**new, **self.sorts}) if new else self

    def with_value(self, hole: Term, value: Term) -> Match | None:
        match = self.with_sort(hole.sort, value.sort)
        if not s.fits(value.sort, s.replace_sorts(hole.sort, match.sorts)):
            return None
        return match._replace(values={**match.values, hole.name: value})


@lru_cache(1 << 12)
def _sorts_of_holes(general: Sort, special: Sort, exact: bool) -> dict[Sort, Sort]:
    found: dict[Sort, Sort] = {}
    unify_sorts(general, special, found, exact)
    return {old: sort for old, sort in found.items() if old.name.startswith(HOLE) and old != sort}


@remembered(1 << 13, by_parts=True)
def _in_sorts(pattern: Term, sorts: tuple[tuple[Sort, Sort], ...]) -> Term:
    return substitute(pattern, {}, dict(sorts))


@remembered(1 << 14)
def _at_values(pattern: Term, *pairs: Term) -> Term:
    """Each hole is followed by its value."""
    return substitute(pattern, dict(zip(pairs[::2], pairs[1::2], strict=True)))


Way = tuple[list[Constraint], Match]


@remembered(1 << 13)
def holes(pattern: Term) -> frozenset[Term]:
    return frozenset(x for x in pattern.free if x.name.startswith(HOLE))


@remembered(1 << 13)
def sort_variables(term: Term) -> frozenset[Sort]:
    own = s.sort_variables(term.data if isinstance(term.data, Sort) else term.sort)
    return frozenset(own).union(*map(sort_variables, term.args))


@remembered(1 << 13)
def sort_holes(pattern: Term) -> list[Sort]:
    return [sort for sort in sort_variables(pattern) if sort.name.startswith(HOLE)]


def as_hole(sort: Sort) -> Sort:
    return sort._replace(name=HOLE + sort.name)


@remembered(1 << 12)
def as_pattern(statement: Term) -> Term:
    """A general statement, with a hole for each of its variables, spaces and dimensions."""
    sorts = {sort: as_hole(sort) for sort in sort_variables(statement)}
    values = {x: var(HOLE + x.name, s.replace_sorts(x.sort, sorts)) for x in statement.free}
    return substitute(statement, values, sorts)


def is_flexible(pattern: Term) -> bool:
    """Whether it is a hole, or a hole for a function or a sequence at some arguments."""
    head = pattern.args[0] if pattern.op in ("apply", "at") else pattern
    return head.op == "var" and head.name.startswith(HOLE)


class Matcher:
    """Counts its work, and allows a match at most `max_flaws` flaws."""

    def __init__(self, budget: Budget, max_flaws: int = 0) -> None:
        self.budget, self.max_flaws, self._steps = budget, max_flaws, 0

    def matches(self, pattern: Term, term: Term, start: Match | None = None) -> Iterator[Match]:
        """Each distinct way to extend `start`, those as written first."""
        seen = []
        for match in self._solve([Constraint(pattern, term)], start or Match(), set()):
            if match.values not in seen:
                seen.append(match.values)
                yield match

    def _solve(self, pending: list[Constraint], match: Match, visited: set[object]) -> Iterator[Match]:
        # A part often fits in several ways with the same values, and the rest need be tried only once.
        state = (*pending, frozenset(match.values.items()), *match.sorts.items(), match.waiting, match.flaws)
        if state in visited:
            return
        visited.add(state)
        self._steps += 1
        if self._steps % STEPS_A_UNIT == 0:
            self.budget.spend()
        if not pending:
            yield match
            return
        first, *rest = pending
        for constraints, extended in outcome(lambda: _ways(first, match)) or []:
            if extended.flaws <= self.max_flaws:
                woken = extended.waiting if len(extended.values) > len(match.values) else ()
                awake = extended._replace(waiting=()) if woken else extended
                yield from self._solve([*constraints, *rest, *woken], awake, visited)


def _ways(constraint: Constraint, match: Match) -> list[Way]:
    term, bound = constraint.term, constraint.bound
    pattern = match.filled(constraint.pattern)
    if (informed := match.with_sort(pattern.sort, term.sort)) is not match:
        match, pattern = informed, informed.filled(constraint.pattern)
    constraint = Constraint(pattern, term, bound)
    if not holes(pattern) and not sort_holes(pattern):
        is_same = pattern == term or normal(pattern) == normal(term)
        # What a binder ranges over must agree. A constant may differ in a way that the hypotheses explain.
        if not is_same and not (s.is_number(term.sort) and bound.isdisjoint(term.free | pattern.free)):
            return []
        return [([], match if is_same else match._replace(flaws=match.flaws + 1))]
    if is_flexible(pattern):
        return _filling(constraint, match)
    ways = _as_written(Constraint(facing(pattern), facing(term), bound), match)
    if pattern.op in ("le", "lt", "ge", "gt") and term.op in ("le", "lt", "ge", "gt"):
        return ways + _as_gaps(constraint, match)
    if s.is_number(term.sort) and s.is_number(pattern.sort):
        if pattern.op in _RING:
            return ways + _by_algebra(constraint, match)
        return ways + _as_a_power(constraint, match) + _in_normal_form(constraint, match)
    return ways


def _filling(constraint: Constraint, match: Match) -> list[Way]:
    pattern, term, bound = constraint
    hole, *arguments = pattern.args or [pattern]
    if any(map(holes, arguments)):
        return _as_written(constraint, match) or [_waiting(constraint, match)]
    for written, places in ((term, arguments), (normal(term), [*map(normal, arguments)])):
        value = outcome(lambda: _abstracted(written, places, hole, bound))  # noqa: B023
        if value is not None and value.free.isdisjoint(bound):
            extended = match.with_value(hole, make("sequence", value) if pattern.op == "at" else value)
            return [([], extended)] if extended else []
    return []


def _abstracted(term: Term, arguments: list[Term], hole: Term, bound: frozenset[Term]) -> Term:
    parameters: list[Term] = []
    sort = s.function(s.INT, s.REAL) if hole.sort.kind == "sequence" else hole.sort
    for argument in arguments:
        is_own = argument in bound and argument.sort == sort.args[0]
        parameters.append(argument if is_own else fresh("z", sort.args[0], term, *parameters, *bound))
        sort = sort.args[1]
    value = terms.replace(term, dict(zip(arguments, parameters, strict=True)))
    for parameter in reversed(parameters):
        value = lam(parameter, value)
    return value


def _waiting(constraint: Constraint, match: Match) -> Way:
    return [], match._replace(waiting=(*match.waiting, constraint))


def _as_written(constraint: Constraint, match: Match) -> list[Way]:
    pattern, term, bound = constraint
    if pattern.op != term.op or len(pattern.args) != len(term.args):
        return _regrouped(constraint, match)
    if isinstance(pattern.data, Sort):
        match = match.with_sort(pattern.data, term.data, exact=True)
        pattern = match.filled(pattern)
    if pattern.data != term.data:
        return []
    if pattern.op == "lam":
        x = fresh(term.hint or "x", term.data, pattern, term, *bound, *match.values.values())
        return [([Constraint(call(pattern, x), call(term, x), bound | {x})], match)]
    orders = (
        [term.args, term.args[::-1]] if pattern.op in _COMMUTATIVE and len(term.args) == 2 else [term.args]
    )
    return [
        ([Constraint(*pair, bound) for pair in zip(pattern.args, order, strict=True)], match)
        for order in dict.fromkeys(orders)
    ]


def _regrouped(constraint: Constraint, match: Match) -> list[Way]:
    """A product of two functions fits each way to part the factors in two."""
    pattern, term, bound = constraint
    if (
        pattern.op != "mul"
        or len(pattern.args) != 2
        or not all(p.args and is_flexible(p) for p in pattern.args)
    ):
        return []
    factors = term.args if term.op == "mul" and len(term.args) <= MAX_FACTORS else (term,)
    places = range(len(factors))
    ways: list[Way] = []
    for count in (*range(1, len(factors) + 1), 0):
        for chosen in combinations(places, count):
            halves = [b.product_of([factors[i] for i in places if (i in chosen) == side]) for side in (1, 0)]
            ways.append(
                ([Constraint(*pair, bound) for pair in zip(pattern.args, halves, strict=True)], match)
            )
    return ways


def _as_a_power(constraint: Constraint, match: Match) -> list[Way]:
    """A square fits a monomial with even exponents."""
    pattern, term, bound = constraint
    poly = polynomial(term)
    if pattern.op != "pow" or normal(pattern.args[1]) != terms.num(2):
        return []
    if len(poly) != 1 or P.leading(poly) != 1 or any(k % 2 for _, k in next(iter(poly))):
        return []
    root = b.product_of(P.factors((atom, k // 2) for atom, k in next(iter(poly))))
    return [([Constraint(pattern.args[0], root, bound)], match)]


def _in_normal_form(constraint: Constraint, match: Match) -> list[Way]:
    simple = normal(constraint.term)
    is_new = simple.op == constraint.pattern.op != constraint.term.op
    return _as_written(constraint._replace(term=simple), match) if is_new else []


def _gap(relation: Term) -> Term:
    smaller, larger = facing(relation).args
    return larger - smaller


def _as_gaps(constraint: Constraint, match: Match) -> list[Way]:
    """Two inequalities fit if the differences of their sides do, up to a factor and to strictness."""
    pattern, term, bound = constraint
    ours, theirs = _gap(pattern), _gap(term)
    if rigid := [part for part in _rigid_parts(ours) if not part.free.isdisjoint(bound)]:
        return _through(rigid[0], constraint, match)
    if facing(pattern).op != facing(term).op:
        match = match._replace(flaws=match.flaws + 1)
    moving = P.to_term(parted(polynomial(ours), bound)[0])
    if holes(moving) or moving == b.ZERO:
        return [([Constraint(ours, theirs, bound)], match)]
    factor = quotient(P.to_term(parted(polynomial(theirs), bound)[0]), moving)
    if not factor.free.isdisjoint(bound) or P.leading(polynomial(factor)) < 0 or factor == b.ZERO:
        return []
    rest = [P.to_term(parted(polynomial(gap), bound)[1]) for gap in (ours, theirs)]
    return [([Constraint(rest[0], quotient(rest[1], factor), bound)], match)]


def _rigid_parts(pattern: Term) -> list[Term]:
    """The largest parts of a ring expression that have a hole inside some other operation."""
    if not holes(pattern) or is_flexible(pattern):
        return []
    if pattern.op in _RING or (pattern.op == "pow" and pattern.args[1].op == "num"):
        return sorted((part for arg in pattern.args for part in _rigid_parts(arg)), key=lambda t: -t.size)
    return [pattern]


def _through(part: Term, constraint: Constraint, match: Match) -> list[Way]:
    """Match one part against a like part of the term, and then the whole again."""
    if any(not holes(part).isdisjoint(holes(waiting.pattern)) for waiting in match.waiting):
        return [_waiting(constraint, match)]
    alike = [t for t in surface(constraint.term, normal(constraint.term)) if t.op == part.op]
    return [([Constraint(part, other, constraint.bound), constraint], match) for other in alike]


def _by_algebra(constraint: Constraint, match: Match) -> list[Way]:
    pattern, term, bound = constraint
    rigid = _rigid_parts(pattern)
    ways = _through(rigid[0], constraint, match) if rigid else []
    if any(not part.free.isdisjoint(bound) for part in rigid):
        return ways
    poly = polynomial(pattern)
    moving, fixed = parted(poly, bound)
    if moving and fixed and holes(P.to_term(fixed)):
        halves = zip((moving, fixed), parted(polynomial(term), bound), strict=True)
        return [*ways, ([Constraint(P.to_term(p), P.to_term(t), bound) for p, t in halves], match)]
    if rigid:
        return ways
    unknown = [atom for atom in P.atoms(poly) if holes(atom)]
    if len(unknown) == 1:
        return _solved(constraint, unknown[0], match)
    return _with_a_common_factor(constraint, unknown, match) or [_waiting(constraint, match)]


def _solved(constraint: Constraint, unknown: Term, match: Match) -> list[Way]:
    pattern, term, bound = constraint
    poly = polynomial(pattern)
    degrees = {dict(monomial).get(unknown, 0) for monomial in poly} - {0}
    if len(degrees) != 1:
        return [_waiting(constraint, match)]
    power = unknown if degrees == {1} else unknown ** degrees.pop()
    rest = P.to_term({m: c for m, c in poly.items() if unknown not in dict(m)})
    value = quotient(term - rest, quotient(pattern - rest, power))
    if power.op == "div":
        return [([Constraint(power.args[1], quotient(b.ONE, value), bound)], match)]
    return [([Constraint(power, value, bound)], match)]


def _with_a_common_factor(constraint: Constraint, unknown: list[Term], match: Match) -> list[Way]:
    """A constant times a function: the constant is the factor that all the terms share, or is left open."""
    pattern, term, bound = constraint
    constants = [atom for atom in unknown if atom.free.isdisjoint(bound)]
    if len(unknown) != 2 or len(constants) != 1 or len(polynomial(pattern)) != 1 or constants[0].op != "var":
        return []
    poly = polynomial(term)
    shared = tuple(factor for factor in common_factor(poly) if factor[0].free.isdisjoint(bound))
    factor = P.to_term({shared: abs(P.leading(poly))})
    return [_waiting(constraint, match), ([Constraint(constants[0], factor, bound), constraint], match)]
