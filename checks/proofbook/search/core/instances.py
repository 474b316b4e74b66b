"""Finds the instances of a general statement that bear on a goal, and ranks them.

The terms of the statement that arithmetic cannot see into are its triggers. They are matched against those
of the goal and of its hypotheses. A variable that no trigger has is found from the statement's own
hypotheses, or from the goal's sides. An instance ranks by how much of the goal it speaks of, on the side
from which the goal needs it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from proofbook.kernel import Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.logic.instances import Sorts, Values
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.meaning import unfold
from proofbook.language.memory import remembered
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import Sort
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, substitute, var
from proofbook.language.vocabulary import is_definition_of_a_shape
from proofbook.search.core.budget import Budget
from proofbook.search.core.forms import is_opaque, leanings, notable
from proofbook.search.core.library import Entry
from proofbook.search.core.matching import (
    HOLE,
    Match,
    Matcher,
    as_hole,
    as_pattern,
    holes,
    is_flexible,
    sort_variables,
)
from proofbook.search.core.steps import outcome

MAX_MATCHES, MAX_WAYS, MAX_TERMS = 40, 4, 24
_THE_GOAL_ITSELF = 8
_RING = frozenset(("add", "sub", "neg", "mul", "div", "pow", "num", "var", "bound", "lam", "apply", "at"))
_ORDERS = {"lt": "le", "ge": "le", "gt": "le"}


@dataclass(frozen=True)
class Use:
    """A statement to use, with the values that its user gives. A variable that nothing else fixes stands for
    its namesake in `scope`, or for itself."""

    entry: Entry
    values: Mapping[Term, Term] = field(default_factory=dict)
    sorts: Mapping[Sort, Sort] = field(default_factory=dict)
    scope: tuple[Term, ...] = ()

    @property
    def is_complete(self) -> bool:
        return all(x in self.values for x in self.entry.claim.variables)


class Fit(NamedTuple):
    """`statement` is what the instance says. `links` pairs its terms with those that they only resemble."""

    entry: Entry
    values: Values
    sorts: Sorts
    statement: Term
    links: tuple[tuple[Term, Term], ...] = ()
    covered: frozenset[Term] = frozenset()
    new_terms: int = 0
    score: int = 0
    # The variables in it of which the goal says nothing.
    strangers: frozenset[Term] = frozenset()

    @property
    def is_apt(self) -> bool:
        """Whether it speaks of some term of the goal, and of nothing unknown to it."""
        return (bool(self.covered) or self.score >= _THE_GOAL_ITSELF // 2) and not self.strangers

    def is_among(self, hypotheses: tuple[Term, ...]) -> bool:
        return normal(self.statement) in map(normal, hypotheses)


class _Partial(NamedTuple):
    match: Match
    pairs: tuple[tuple[Term, Term], ...] = ()


@remembered(1 << 12)
def _operators(term: Term) -> frozenset[str]:
    """Those that any term which matches it must have too."""
    parts = subterms(term, closed=False)
    return frozenset(_ORDERS.get(part.op, part.op) for part in parts if part.op not in _RING)


@remembered(1 << 12)
def triggers(pattern: Term) -> tuple[Term, ...]:
    """Those that fix the most go first. An unknown function at an unknown place fixes nothing."""
    found = [term for term in notable(pattern) if holes(term)]
    return tuple(sorted(found, key=lambda term: (is_flexible(term), not is_opaque(term), -term.size)))


def conclusions(entry: Entry) -> list[Term]:
    """The parts of what a statement says, as patterns."""
    return list(b.conjuncts(as_pattern(unfold(entry.claim.statement))))


def _givens(entry: Entry) -> list[Term]:
    return [part for given in entry.claim.givens for part in b.conjuncts(as_pattern(unfold(given)))]


def _needs_a_shape(entry: Entry) -> bool:
    """A lemma on a convex or a differentiable function would fit any term. `search/convexity` applies it."""
    return any(is_definition_of_a_shape(unfold(given)) for given in entry.claim.givens)


class Surroundings:
    """The terms of a goal that an instance may speak of. `target` is the part of it that is asked about."""

    def __init__(self, goal: Goal, target: Term, budget: Budget) -> None:
        self.goal, self.target, self.budget = goal, target, budget
        self.leanings = leanings(target)
        self.wanted = _distinct([*notable(target), *filter(is_opaque, notable(normal(target)))])
        self.keys = {normal(term) for term in self.wanted}
        near = [h for h in reversed(goal.hypotheses) if not h.free.isdisjoint(target.free)]
        known = [term for h in near if h.op in RELATIONS for term in notable(h)]
        known += [Term("expect", h.args) for h in near if h.op == "integrable"]
        self.terms = _distinct([*self.wanted, *known])[: len(self.wanted) + MAX_TERMS]
        self.known = {atom for term in self.terms for atom in (normal(term), *notable(normal(term)))}

    def may_fit(self, entry: Entry, with_numbers: bool) -> bool:
        """A cheap test, so that most of the library is never matched."""
        if _needs_a_shape(entry):
            return False
        found = [t for part in conclusions(entry) for t in triggers(part) if not is_flexible(t)]
        decisive = [t for t in found if is_opaque(t)] or (found if with_numbers else [])
        return any(self._like(t, self.wanted) for t in decisive) and (
            sum(not self._like(t, self.terms) for t in decisive) <= 1
        )

    def _like(self, trigger: Term, among: Sequence[Term]) -> list[Term]:
        return [t for t in among if t.op == trigger.op and _operators(trigger) <= _operators(t)]

    def fits(self, use: Use, is_hint: bool = False) -> list[Fit]:
        """The best first. A hint may differ more from the goal, and may have variables that nothing fixes."""
        if use.is_complete:
            statement = substitute(unfold(use.entry.claim.statement), use.values, use.sorts)
            return [Fit(use.entry, tuple(use.values.items()), tuple(use.sorts.items()), statement)]
        matcher = Matcher(self.budget, 2 if is_hint else 1)
        start = Match(
            {HOLE + x.name: value for x, value in use.values.items()},
            {as_hole(old): new for old, new in use.sorts.items()},
        )
        found: dict[tuple[Term, ...], Fit] = {}
        for conclusion in conclusions(use.entry):
            for partial in islice(self._partials(matcher, conclusion, start, is_hint), MAX_MATCHES):
                for match in islice(self._completed(matcher, use, conclusion, partial.match, is_hint), 3):
                    fit = outcome(lambda: self._fit(use, conclusion, match, partial.pairs))  # noqa: B023
                    if fit is not None:
                        key = tuple(normal(value) for _, value in fit.values)
                        found[key] = max(found.get(key, fit), fit, key=lambda fit: fit.score)
        return sorted(found.values(), key=lambda fit: -fit.score)

    def _partials(
        self, matcher: Matcher, conclusion: Term, start: Match, is_hint: bool
    ) -> Iterator[_Partial]:
        if is_hint:
            yield from map(_Partial, islice(matcher.matches(conclusion, self.target, start), MAX_WAYS))
        for partial in self._by_triggers(matcher, list(triggers(conclusion)), _Partial(start)):
            # Unasked, a lemma's means and sums must be in the goal, or be fixed by those that are.
            left = [
                x
                for t in triggers(conclusion)
                if is_opaque(t)
                for x in holes(t)
                if x.name not in partial.match.values
            ]
            if is_hint or (not left and any(term in self.wanted for _, term in partial.pairs)):
                yield partial

    def _by_triggers(self, matcher: Matcher, pending: list[Term], so_far: _Partial) -> Iterator[_Partial]:
        if not pending:
            yield so_far
            return
        trigger, *rest = pending
        filled = outcome(lambda: so_far.match.filled(trigger))
        if filled is not None and holes(filled):
            taken = [term for _, term in so_far.pairs]
            for term in self._like(filled, [t for t in self.terms if t not in taken]):
                for match in islice(matcher.matches(filled, term, so_far.match), MAX_WAYS):
                    yield from self._by_triggers(
                        matcher, rest, _Partial(match, (*so_far.pairs, (trigger, term)))
                    )
        yield from self._by_triggers(matcher, rest, so_far)

    def _completed(
        self, matcher: Matcher, use: Use, conclusion: Term, match: Match, is_hint: bool
    ) -> Iterator[Match]:
        """Fill the holes that are left: from the hypotheses, then from the goal's sides."""
        # A given that only bounds a number would fit almost any hypothesis.
        sources = [
            (given, self._hypotheses_like(given)) for given in _givens(use.entry) if _is_telling(given)
        ]
        is_anchored = is_hint or any(map(is_opaque, triggers(conclusion)))
        if is_anchored and conclusion.op in RELATIONS and self.target.op in RELATIONS:
            sources.append((conclusion, [self.target]))
        if is_hint:
            yield _with_namesakes(use, match)
        for filled in self._from_sources(matcher, sources, match):
            if is_hint:
                yield _with_namesakes(use, filled)
            elif all(HOLE + x.name in filled.values for x in use.entry.formula.free):
                yield filled

    def _hypotheses_like(self, given: Term) -> list[Term]:
        head = _ORDERS.get(given.op, given.op)
        return [h for h in reversed(self.goal.hypotheses) if _ORDERS.get(h.op, h.op) == head]

    def _from_sources(
        self, matcher: Matcher, sources: list[tuple[Term, list[Term]]], match: Match
    ) -> Iterator[Match]:
        if not sources:
            yield match
            return
        (pattern, candidates), *rest = sources
        if any(x.name not in match.values for x in holes(pattern)):
            for candidate in candidates[:MAX_TERMS]:
                for extended in islice(matcher.matches(pattern, candidate, match), 2):
                    new = [value for name, value in extended.values.items() if name not in match.values]
                    if extended.flaws == match.flaws and new and all(_is_plain_in(x, candidate) for x in new):
                        yield from self._from_sources(matcher, rest, extended)
        yield from self._from_sources(matcher, rest, match)

    def _unpaired(self, statement: Term, taken: list[Term]) -> list[tuple[Term, Term]]:
        """A function of a sum that the goal has too, with an argument that is written in another way."""
        ours = [t for t in notable(statement) if not is_opaque(t) and normal(t) not in self.keys]
        theirs = [
            t for t in notable(self.target) if t not in taken and normal(t) not in notable(normal(statement))
        ]
        return [
            (x, y) for x in ours for y in theirs if x.op == y.op and _unknowns(x) == _unknowns(y) != set()
        ][:1]

    def _fit(
        self, use: Use, conclusion: Term, match: Match, pairs: Sequence[tuple[Term, Term]]
    ) -> Fit | None:
        formula = use.entry.formula
        sorts = {x: match.sorts.get(as_hole(x), x) for x in sorted(sort_variables(formula))}
        values = {x: match.values.get(HOLE + x.name) for x in use.entry.claim.variables}
        named = {
            x: var(x.name, s.replace_sorts(x.sort, sorts)) if v is None else v for x, v in values.items()
        }
        whole = Match({HOLE + x.name: v for x, v in named.items()}, {as_hole(x): v for x, v in sorts.items()})
        statement = whole.filled(conclusion)
        if normal(statement) == b.TRUE and any(x not in use.values for x in values):
            return None
        alike = [(whole.filled(trigger), term) for trigger, term in pairs]
        alike += self._unpaired(statement, [term for _, term in pairs])
        links = {ours: theirs for ours, theirs in alike if normal(ours) != normal(theirs)}
        score, new_terms, covered = -len(links) - match.flaws, 0, set()
        leans = leanings(statement)
        is_of_numbers = not any(map(is_opaque, triggers(conclusion)))
        for term in _distinct([*notable(statement), *notable(normal(statement))]):
            key = normal(links.get(term, term))
            if key in self.keys:
                covered.add(key)
                agrees = leans.get(normal(term), 0) * self.leanings.get(key, 0)
                score += -4 if agrees < 0 else 4 if is_opaque(term) and statement.op != "eq" else 2
            elif is_of_numbers and key not in self.known:
                new_terms += 2
            elif key in self.known or all(atom in self.known for atom in notable(key) if is_opaque(atom)):
                score += int(key in self.known)
            elif is_opaque(term):
                new_terms += 1
        strangers = statement.free.difference(*[term.free for term in self.goal.terms])
        score += (
            _THE_GOAL_ITSELF * (normal(statement) == normal(self.target)) - new_terms - 3 * len(strangers)
        )
        said = {normal(h) for h in self.goal.hypotheses}
        score += sum(
            normal(whole.filled(given)) in said for given in _givens(use.entry) if _is_telling(given)
        )
        changed = tuple((old, new) for old, new in sorts.items() if old != new)
        given = tuple((x, value) for x, value in values.items() if value is not None and x in formula.free)
        return Fit(
            use.entry,
            given,
            changed,
            statement,
            tuple(links.items()),
            frozenset(covered),
            new_terms,
            score,
            strangers,
        )


def _distinct(found: list[Term]) -> list[Term]:
    """The first of those with one normal form."""
    first: dict[Term, Term] = {}
    for term in found:
        first.setdefault(normal(term), term)
    return list(first.values())


def _unknowns(term: Term) -> set[Term]:
    return set(filter(is_opaque, notable(normal(term))))


def _is_plain_in(value: Term, source: Term) -> bool:
    """Any inequality can be solved for a variable, but a value made of its means or sums is an accident."""
    return not s.is_number(value.sort) or not _unknowns(value) or value in subterms(source)


def _is_telling(given: Term) -> bool:
    return given.op not in RELATIONS or bool(notable(given)) or len(holes(given)) > 1


def _with_namesakes(use: Use, match: Match) -> Match:
    """A namesake may live in another space."""
    namesakes = {x.name: x for x in use.scope}
    for x in use.entry.claim.variables:
        other = namesakes.get(x.name)
        if HOLE + x.name not in match.values and other is not None and other.sort.kind == x.sort.kind:
            match = match.with_value(as_pattern(x), other) or match
    return match


@dataclass(frozen=True)
class Move:
    """A hint that changes the goal."""

    kind: str
    terms: tuple[Term, ...]
