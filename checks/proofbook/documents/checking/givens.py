"""Chooses the facts that bear on a form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from proofbook.documents.checking.forms import FIXED_ARRAYS, StepForm
from proofbook.documents.checking.instances import (
    Atoms,
    Given,
    atoms_in,
    atoms_of,
    atoms_within,
    instances,
    likeness,
    with_functions,
)
from proofbook.documents.formulas.nodes import (
    Node,
    Relation,
    binds,
    head_of,
    key_of,
    mentions,
    walk,
)
from proofbook.documents.scopes.ledger import keys_of
from proofbook.documents.scopes.meanings import POINTS
from proofbook.documents.scopes.steps import DEFINITION, RESULT, USUAL, Stated

MAX_GIVENS, MAX_LINES, _ROUNDS = 16, 6, 3
_NEAREST, _LEAST_LIKENESS = 3, 0.2


class Selection(NamedTuple):
    """`unmet` are the places of the facts that bear on the form, and are left out."""

    givens: tuple[Given, ...] = ()
    unmet: tuple[int, ...] = ()


@lru_cache(maxsize=1 << 12)
def _is_limiting(relation: Relation) -> bool:
    return any(part.op in ("oo", "limit") for part in walk(*relation.sides))


def _is_free_to_hold(given: Given, private: Atoms) -> bool:
    """Whether a side is an unknown that nothing else speaks of, so that some value meets the relation."""
    for side, other in (given.relation.sides, given.relation.sides[::-1]):
        own = side if side.op in ("call", "gradient") else key_of(side) if side.op == "sym" else None
        if own in private and own not in atoms_within(other):
            return True
    return False


def nearest(forms: Sequence[StepForm], facts: Sequence[tuple[int, Stated]]) -> list[tuple[StepForm, Given]]:
    """The few instances that are most like some form, any one of which may be all that it needs."""
    scores = dict[tuple[StepForm, Given], float]()
    for rank, form in enumerate(forms):
        step, own = form.relation, dict[Given, float]()
        for place, fact in facts:
            is_unfit = step.op == "eq" and fact.relation.op != "eq"
            if is_unfit or (_is_limiting(fact.relation) and not _is_limiting(step)):
                continue
            is_stated = not set(fact.every) & set(POINTS)
            as_stated = [Given(place, fact.relation, (), fact.guards)] if is_stated else []
            for given in (*as_stated, *instances(place, fact, [step])):
                if (score := likeness(step, given.relation)) >= _LEAST_LIKENESS:
                    own[given] = score + fact.is_cited / 4 - (fact.is_far or fact.origin == RESULT) / 5
        for given in sorted(own, key=lambda given: -own[given])[:_NEAREST]:
            scores[form, given] = own[given] - rank / 20
    return sorted(scores, key=lambda pair: -scores[pair])


def select(form: StepForm, written: Relation, facts: Sequence[tuple[int, Stated]]) -> Selection:
    """The facts that are tied to the form's unknowns, without those that have a loose end of their own."""
    own, chosen = atoms_of(form.relation), dict[Given, Atoms]()
    about, reached = [form.relation, written, *form.guards], own | atoms_of(written)
    by_place, set_aside = dict(facts), list[int]()
    for turn in range(_ROUNDS):
        before, keys = len(chosen), frozenset().union(*map(keys_of, about))
        for place, fact in facts:
            is_pointwise = fact.origin == USUAL and len(fact.every) == 1
            if turn and not (fact.is_firm or fact.is_cited) and (turn > 1 or fact.every and not is_pointwise):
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
                and len(atoms_within(fact.relation.left) | atoms_within(fact.relation.right)) > 2
            ):
                # Inequalities seldom make an equation, and would pin its test points to a corner.
                set_aside += [place] if own & atoms_of(fact.relation) else []
                continue
            for given in instances(place, fact, about if not turn or len(fact.every) < 2 else about[:2]):
                atoms = atoms_in(given)
                if given not in chosen and atoms & reached:
                    chosen[given] = atoms
        firm = [given for given in chosen if by_place[given.place].is_firm or by_place[given.place].is_cited]
        about, reached = (
            [*about[:2], *[given.relation for given in firm]],
            reached.union(*[chosen[given] for given in firm]),
        )
        if len(chosen) == before:
            break
    kept, unmet = _without_loose_ends(chosen, own)

    def rank(given: Given) -> tuple[bool, bool, bool, bool, int]:
        fact = by_place[given.place]
        is_unlike = not fact.is_firm and likeness(form.relation, given.relation) < _LEAST_LIKENESS
        return (
            not fact.is_cited and not fact.is_firm,
            fact.is_far,
            is_unlike,
            not chosen[given] <= own,
            given.place,
        )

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
    tied: Atoms = frozenset()  # by what is left out, which may still restrict them
    while True:
        counts = Counter(atom for given in kept for atom in chosen[given])
        shared = with_functions(own) | set(FIXED_ARRAYS)
        private = frozenset(atom for atom, times in counts.items() if times == 1 and atom not in shared)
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
        free = private - tied
        binding = [given for given in loose if not _is_free_to_hold(given, free)]
        unmet += [given for given in binding if chosen[given] & own]
        tied = tied.union(*[chosen[given] for given in binding])
        kept = [given for given in kept if given not in loose]
    reached, count = set(own), -1
    while count != len(reached):
        count = len(reached)
        reached.update(*[chosen[given] for given in kept if chosen[given] & reached])
    return [given for given in kept if chosen[given] & reached], unmet
