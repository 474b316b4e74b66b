"""Chooses the facts that bear on a form, at the instances that its own terms suggest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from proofbook.documents.checking.forms import StepForm, Values, instance_of, is_circular, matches
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    CONSTANTS,
    Node,
    Relation,
    binds,
    bound_in,
    head_of,
    indices,
    key_of,
    mentions,
    node,
    walk,
)
from proofbook.documents.formulas.relations import as_statement, from_statement
from proofbook.documents.scopes.ledger import keys_of
from proofbook.documents.scopes.steps import DEFINITION, RESULT, Stated

MAX_GIVENS, MAX_LINES, _ROUNDS, _INSTANCES, _BINDINGS = 16, 6, 3, 2, 40
_NEAREST, _LEAST_LIKENESS = 3, 0.2
_TRIGGERS = ("call", "gradient", "norm", "log", "exp", "sqrt", "expect", "probability", "variance")
Atoms = frozenset[Node | str]


class Given(NamedTuple):
    """An instance of the fact at `place`, for `every` value of some indices, and what the fact asks for."""

    place: int
    relation: Relation
    every: tuple[Node, ...] = ()
    guards: tuple[Relation, ...] = ()


class Selection(NamedTuple):
    """`unmet` are the places of the facts that bear on the form, and are left out."""

    givens: tuple[Given, ...] = ()
    unmet: tuple[int, ...] = ()


@lru_cache(maxsize=1 << 12)
def _atoms(tree: Node) -> Atoms:
    """Its symbols by their keys, and its unknown functions: at their arguments, unless those are bound."""
    if tree.op in ("sym", "law"):
        return (
            frozenset()
            if tree.op == "law" or tree in CONSTANTS or tree.text == "zerobm"
            else frozenset([key_of(tree)])
        )
    inside = frozenset[Node | str]().union(*map(_atoms, tree.args[1:] if tree.op == "call" else tree.args))
    if tree.op == "gradient":
        return inside - {tree.args[0]} | {tree}
    if binds(tree):
        variable = tree.args[0]
        return frozenset(
            key_of(head_of(x.args[0] if x.op == "gradient" else x)) + "()"
            if isinstance(x, Node) and mentions(x, variable)
            else x
            for x in inside
            if x != key_of(variable)
        )
    return inside | {tree} if tree.op == "call" else inside


def atoms_of(relation: Relation) -> Atoms:
    """What a relation is about."""
    return _atoms(relation.left) | _atoms(relation.right)


def is_inside(given: Given, own: Atoms) -> bool:
    """Whether a given is about some unknowns alone."""
    return atoms_of(given.relation) - set(map(key_of, given.every)) <= own


def is_range(given: Given, own: Atoms) -> bool:
    """Whether a given only bounds some unknowns, and ties none to the others."""
    is_plain = all(part.op not in AVERAGES for part in walk(*given.relation.sides))
    return given.relation.op != "eq" and is_plain and is_inside(given, own)


@lru_cache(maxsize=1 << 12)
def _is_limiting(relation: Relation) -> bool:
    return any(part.op in ("oo", "limit") for part in walk(*relation.sides))


def _bindings(
    patterns: list[Node], terms: list[Node], every: Sequence[Node], values: Values
) -> Iterator[Values]:
    if not patterns:
        yield values
        return
    first, *rest = patterns
    if any(mentions(first, x) for x in every if x not in values):
        for term in terms:
            if matches(first, term, every, more := dict(values)):
                yield from _bindings(rest, terms, every, more)
    yield from _bindings(rest, terms, every, values)


def _instances(place: int, fact: Stated, about: Sequence[Relation]) -> Iterator[Given]:
    """Under a sum a fact is needed at every index. Elsewhere it is needed where its terms match."""
    if not fact.every:
        yield Given(place, fact.relation, (), fact.guards)
        return
    sides = [side for relation in about for side in relation.sides]
    own, bound = list(walk(*fact.relation.sides)), bound_in(*sides)
    terms = list(
        dict.fromkeys(
            part for part in walk(*sides) if part.op in _TRIGGERS or (part.op == "sym" and part.args)
        )
    )
    families = {
        key_of(head_of(x))
        for x in terms
        if x.op in ("sym", "call") and any(mentions(i, k) for i in indices(head_of(x)) for k in bound)
    }
    scripted = [
        head_of(x)
        for x in own
        if x.op in ("sym", "call") and any(mentions(i, k) for i in indices(head_of(x)) for k in fact.every)
    ]
    if families.intersection(map(key_of, scripted)) and fact.origin != RESULT:
        every = tuple(k for k in fact.every if any(mentions(x, k) for x in scripted))
        on_indices = [g for g in fact.guards if any(mentions(side, k) for side in g.sides for k in every)]
        cases = (*[node("not", as_statement(guard)) for guard in on_indices], as_statement(fact.relation))
        whole = from_statement(node("or", *cases)) if on_indices else fact.relation
        yield Given(place, whole, every, tuple(guard for guard in fact.guards if guard not in on_indices))
        return
    patterns = [
        x
        for x in dict.fromkeys(own)
        if (x.op in _TRIGGERS or x in scripted) and any(mentions(x, k) for k in fact.every)
    ]
    ground = [term for term in terms if not any(mentions(term, k) for k in bound)]
    present = frozenset[Node | str]().union(*map(atoms_of, about))
    scores: dict[Given, float] = {}
    for values in islice(_bindings(patterns[:6], ground, fact.every, {}), _BINDINGS):
        relation = instance_of(fact.relation, values)
        guards = [instance_of(guard, values) for guard in fact.guards]
        if relation and all(guards) and relation.left != relation.right and not is_circular(fact, values):
            found = [
                part
                for part in dict.fromkeys(walk(*relation.sides))
                if part.op in _TRIGGERS or part.op == "sym" and part.args
            ]
            hits = sum(part in ground for part in found)
            if hits or not patterns:
                scores[Given(place, relation, (), tuple(g for g in guards if g))] = (
                    hits - len(atoms_of(relation) - present) - (len(found) - hits) / 2
                )
    yield from sorted(scores, key=lambda given: -scores[given])[
        : _INSTANCES * (2 if len(patterns) == 1 else 1)
    ]


def _is_free_to_hold(given: Given, private: Atoms) -> bool:
    """Whether a side is an unknown that nothing else speaks of, so that some value meets the relation."""
    for side, other in (given.relation.sides, given.relation.sides[::-1]):
        own = side if side.op in ("call", "gradient") else key_of(side) if side.op == "sym" else None
        if own in private and own not in _atoms(other):
            return True
    return False


@lru_cache(maxsize=1 << 12)
def _changes(relation: Relation) -> frozenset[Node]:
    """The terms that one side has and the other lacks."""
    left, right = (
        {part for part in walk(side) if part.op not in ("num", "add", "neg", "mul", "div")}
        for side in relation.sides
    )
    return frozenset(left ^ right)


def likeness(first: Relation, second: Relation) -> float:
    """From 0 to 1: how far two relations trade the same terms for each other."""
    one, other = _changes(first), _changes(second)
    return len(one & other) / (len(one | other) or 1)


def nearest(form: StepForm, facts: Sequence[tuple[int, Stated]]) -> list[Given]:
    """The few instances that are most like the form, any one of which may be all that it needs."""
    step, scores = form.relation, dict[Given, float]()
    for place, fact in facts:
        is_unfit = step.op == "eq" and fact.relation.op != "eq"
        if is_unfit or (_is_limiting(fact.relation) and not _is_limiting(step)):
            continue
        for given in (Given(place, fact.relation, (), fact.guards), *_instances(place, fact, [step])):
            if (score := likeness(step, given.relation)) >= _LEAST_LIKENESS:
                scores[given] = score + fact.is_cited / 4 - (fact.is_far or fact.origin == RESULT) / 10
    return sorted(scores, key=lambda given: -scores[given])[:_NEAREST]


def select(form: StepForm, written: Relation, facts: Sequence[tuple[int, Stated]]) -> Selection:
    """The facts that are tied to the form's unknowns, without those that have a loose end of their own."""
    own, chosen = atoms_of(form.relation), dict[Given, Atoms]()
    about, reached = [form.relation, written, *form.guards], own | atoms_of(written)
    by_place, set_aside = dict(facts), list[int]()
    for turn in range(_ROUNDS):
        before, keys = len(chosen), frozenset().union(*map(keys_of, about))
        for place, fact in facts:
            if turn and not fact.is_firm and not fact.is_cited and (fact.every or turn > 1):
                continue
            if (
                keys.isdisjoint(keys_of(fact.relation) - set(map(key_of, fact.every)))
                and not fact.is_cited
                and keys_of(fact.relation) - set(map(key_of, fact.every))
            ):
                continue
            if _is_limiting(fact.relation) and not _is_limiting(form.relation):
                # No test point meets it, and it seldom helps a step that takes no limit.
                set_aside += [place] if own & atoms_of(fact.relation) else []
                continue
            if (
                form.relation.op == "eq"
                and fact.relation.op != "eq"
                and not fact.is_firm
                and len(_atoms(fact.relation.left) | _atoms(fact.relation.right)) > 2
            ):
                # Inequalities seldom make an equation, and would pin its test points to a corner.
                set_aside += [place] if own & atoms_of(fact.relation) else []
                continue
            for given in _instances(place, fact, about if not turn or len(fact.every) < 2 else about[:2]):
                atoms = atoms_of(given.relation) - set(map(key_of, given.every))
                if given not in chosen and atoms & reached:
                    chosen[given] = atoms
        firm = [given for given in chosen if by_place[given.place].is_firm]
        about, reached = (
            [*about[:2], *[given.relation for given in firm]],
            reached.union(*[chosen[given] for given in firm]),
        )
        if len(chosen) == before:
            break
    kept, unmet = _without_loose_ends(chosen, own)

    def rank(given: Given) -> tuple[bool, bool, bool, int]:
        fact = by_place[given.place]
        is_unlike = not fact.is_firm and likeness(form.relation, given.relation) < _LEAST_LIKENESS
        return not fact.is_cited and not fact.is_firm, is_unlike, not chosen[given] <= own, given.place

    ranked = sorted(kept, key=rank)
    lines = [given for given in ranked if not by_place[given.place].is_firm][MAX_LINES:]
    givens = [given for given in ranked if given not in lines][:MAX_GIVENS]
    unmet += [given for given in ranked if given not in givens and chosen[given] & own]
    # A fact about every argument of a function is met only at the instances that were chosen.
    general = [
        place
        for place, fact in facts
        if fact.origin not in (DEFINITION, RESULT)
        and any(
            x.op == "call"
            and any(mentions(arg, k) for arg in x.args[1:] for k in fact.every)
            and any(
                isinstance(y, Node)
                and x.args[0] in walk(y, scripts=True)
                or isinstance(y, Node)
                and head_of(y.args[0] if y.op == "gradient" else y) == x.args[0]
                for y in own
            )
            for x in walk(*fact.relation.sides)
        )
    ]
    return Selection(
        tuple(givens), tuple(dict.fromkeys([*[given.place for given in unmet], *set_aside, *general]))
    )


def _without_loose_ends(chosen: dict[Given, Atoms], own: Atoms) -> tuple[list[Given], list[Given]]:
    kept, unmet = list(chosen), list[Given]()
    while True:
        counts = Counter(atom for given in kept for atom in chosen[given])
        private = frozenset(atom for atom, times in counts.items() if times == 1 and atom not in own)
        # The limit of a sum is no loose end: the other terms of the sum are.
        limits = {
            key_of(x)
            for given in kept
            for part in walk(*given.relation.sides)
            if binds(part)
            for x in walk(*part.args[2:])
            if x.op == "sym"
        }
        loose = [given for given in kept if chosen[given] & private - limits]
        if not loose:
            break
        unmet += [given for given in loose if chosen[given] & own and not _is_free_to_hold(given, private)]
        kept = [given for given in kept if given not in loose]
    reached, count = set(own), -1
    while count != len(reached):
        count = len(reached)
        reached.update(*[chosen[given] for given in kept if chosen[given] & reached])
    return [given for given in kept if chosen[given] & reached], unmet
