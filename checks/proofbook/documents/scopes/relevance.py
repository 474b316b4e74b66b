"""Which of the facts, declarations and shapes in scope bear on one step."""

from __future__ import annotations

from proofbook.documents.formulas.declarations import Declared, Said
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    Relation,
    binds,
    bound_in,
    head_of,
    indices,
    key_of,
    mentions,
    symbols,
    walk,
)
from proofbook.documents.formulas.shapes import Arrays, stem
from proofbook.documents.scopes.ledger import keys_of
from proofbook.documents.scopes.steps import (
    Premise,
    Stated,
)

_EXTREMES = ("max", "min", "sup", "inf", "maximum", "minimum")


def does_not_reach(fact: Stated, step: Relation) -> bool:
    """What is likely does not bound a mean, and what holds of one x does not hold under a binder over x."""
    if not (fact.fixed or fact.is_unsure):
        return False
    means = [part for part in walk(*step.sides) if part.op in AVERAGES]
    drawn = {x for mean in means if mean.args[0].args for x in mean.args[0].args[0].args}
    is_bound = any(
        x in drawn or (x in bound_in(*step.sides) and not any(mentions(s, x) for s in step.sides))
        for x in fact.fixed
    )
    extremes = [x for x in walk(*step.sides) if binds(x) and (x.text or x.op) in _EXTREMES]
    is_bound |= fact.is_unsure and any(x.args[0] in fact.every for x in extremes)  # That takes a union bound.
    return is_bound or (
        fact.is_unsure and bool(means) and all(x.op not in AVERAGES for x in walk(*fact.relation.sides))
    )


def named_arrays(
    values: list[Relation], keys: frozenset[str], declared: Declared
) -> tuple[set[str], list[Said]]:
    """The names in a step that their definitions make arrays, and the kinds of those that are sums."""
    own = [x for x in values if x.left.op == "sym" and key_of(x.left) in keys and not declared.says(x.left)]
    if not own:
        return set(), []
    terms = [(x.left, term) for x in own if x.right.op == "add" for term in x.right.args if term.op == "sym"]
    plain = [(name, term) for name, term in terms if not term.args]
    shapes = [
        Said(kind, (name,))
        for name, term in plain
        for kind in ("vector", "matrix")
        if declared.says(term, kind)
    ]
    return {stem(x.left) for x in own} & Arrays(values, declared).stems, list(dict.fromkeys(shapes))


def recurs(line: Premise, chain: set[int]) -> bool:
    """Whether it is all that a chain has shown so far, of every term. The next link may apply it again."""
    return bool(line.fact.every) and line.fact.relation.op != "eq" and set(line.steps) == chain


def subscripts(relation: Relation) -> set[str]:
    """The keys of the letters in the subscripts of its means, and of what stands under them."""
    means = [part for part in walk(*relation.sides) if part.op in AVERAGES]
    if not means:
        return set()
    inside = {x for x in walk(*means, scripts=True) if x.op == "sym"} - bound_in(*relation.sides)
    return set(map(key_of, inside))


def bearing(declared: Declared, keys: frozenset[str]) -> Declared:
    """The givens that share a symbol or an index with the step, or with such a given."""
    reached, count = set(keys), -1
    while count != len(reached):
        count = len(reached)
        reached = reached.union(*[keys_of(given) for given in declared.givens if reached & keys_of(given)])
    return declared._replace(givens=tuple(given for given in declared.givens if reached & keys_of(given)))


def free_indices(relation: Relation) -> set[str]:
    """The keys of the letters in the scripts of its symbols that nothing binds."""
    heads = [head_of(part) for part in walk(*relation.sides) if part.op in ("sym", "call")]
    letters = {x for head in heads for x in symbols(*indices(head))}
    return set(map(key_of, letters - bound_in(*relation.sides)))
