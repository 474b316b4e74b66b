"""Writes conditional entropies and informations with joint entropies, whose laws are linear."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from proofbook.documents.checking.variants.base import Variant, arguments, parts_of, rewritten
from proofbook.documents.formulas.nodes import (
    ZERO,
    Node,
    Relation,
    is_capital,
    key_of,
    keys_in,
    node,
    symbol,
    symbols,
)
from proofbook.documents.scopes.steps import StepProblem
from proofbook.documents.scopes.traits import Trait

_ENTROPIES, _INFORMATIONS = ("H", "Hbb", "H@", "h"), ("I", "Ibb", "I@")
_OF_SHANNON = re.compile("entrop|information")
_OF_OTHERS = re.compile("cross|relative|\\bmin|renyi|tsallis|neumann|quantum|fisher")
_MAX_SETS = 12

Variables = frozenset[Node]
_NONE: Variables = frozenset()


def _signed_sets(call: Node) -> list[tuple[int, Variables]]:
    """The joint entropies that a call adds and subtracts. Empty if it is no entropy or information."""
    head = call.args[0] if call.op == "call" else ZERO
    if head.args or head.text not in (*_ENTROPIES, *_INFORMATIONS):
        return []
    # P and Q are distributions, of which H is the cross-entropy.
    names = [x for x in symbols(*call.args[1:]) if is_capital(x)]
    if not all(set(symbols(x)) & set(names) for x in call.args[1:]) or any(x.text in "PQ" for x in names):
        return []
    if head.text in _ENTROPIES and (groups := arguments(call, "|")):
        x, z = map(frozenset, groups)
        return [(1, x | z), (-1, z)]
    groups = arguments(call._replace(text=call.text.replace(":", ";")), ";", "|")
    if head.text in _INFORMATIONS and groups and groups[1]:
        x, y, z = map(frozenset, groups)
        return [(1, x | z), (1, y | z), (-1, x | y | z), (-1, z)]
    return []


def as_joint_entropies(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """It needs a sign that they are Shannon's: a condition, an information, or the word."""
    calls = {part: found for part in parts_of(relations) if (found := _signed_sets(part))}
    said = " ".join(
        words for key, words in problem.wording.remarks if any(key_of(x.args[0]) == key for x in calls)
    )
    is_named = bool(_OF_SHANNON.search(said))
    heads = {call.args[0] for call in calls if call.args[0].text in _ENTROPIES} or {symbol("H")}
    is_shown = any(set(call.text) & set("|;:") for call in calls)
    if not (is_named or is_shown) or _OF_OTHERS.search(said) or len(heads) > 1:
        return None
    (head,) = heads

    def entropy(variables: Variables) -> Node:
        call = Node("call", (head, *sorted(variables)), " ".join("," * (len(variables) - 1)))
        return call if variables else ZERO

    def joint(tree: Node) -> Node:
        terms = [entropy(x) if sign > 0 else node("neg", entropy(x)) for sign, x in _signed_sets(tree) if x]
        return node("add", *terms) if terms[1:] else terms[0] if terms else tree

    drawn = frozenset().union(*map(keys_in, calls))
    if any(key in drawn and "event" in words for key, words in problem.wording.remarks):
        return None
    has_a_law = not drawn.isdisjoint(problem.wording.having(Trait.CONTINUOUS))
    is_discrete = head.text != "h" and not has_a_law and "continuous" not in problem.wording.topics
    note = f"{head.text.rstrip('@')} and I are Shannon's entropy and information"
    note += ", of discrete variables" if is_discrete and relations[0].op != "eq" else ""
    variant = rewritten(relations, joint, note) or Variant(list(relations), (note,))
    own = parts_of(relations[:1])
    sets = dict.fromkeys(x for call in calls if call in own for _, x in calls[call] if x)
    if relations[0].op == "eq" or not sets:
        return variant if variant.relations[0] != relations[0] else None
    laws = (
        Relation("le", *[node("add", *map(entropy, side)) for side in sides])
        for sides in _inequalities(list(sets)[:_MAX_SETS], is_discrete)
    )
    return variant._replace(laws=tuple(laws))


def _inequalities(sets: Sequence[Variables], is_discrete: bool) -> Iterator[Iterable[Sequence[Variables]]]:
    """Shannon's, among these sets: the smaller side and then the larger."""
    for first, second in combinations([_NONE, *sets], 2):
        if first < second or second < first:
            smaller, larger = sorted((first, second), key=len)
            yield from [((smaller, _NONE), (larger, _NONE))] if is_discrete else ()
        elif first | second in sets and (first & second in sets or not first & second):
            yield (first | second, first & second), (first, second)
