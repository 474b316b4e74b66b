"""Finds the instances of a general fact that the terms of a step suggest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from proofbook.documents.checking.forms import Put, arguments_in, is_unfit, puts
from proofbook.documents.formulas.matching import Values, instance, instance_of, matches
from proofbook.documents.formulas.names import is_counter
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    CONSTANTS,
    Node,
    Relation,
    binds,
    bound_in,
    head_of,
    indices,
    is_row_times_column,
    key_of,
    mentions,
    node,
    walk,
)
from proofbook.documents.formulas.relations import as_statement, from_statement
from proofbook.documents.scopes.meanings import POINTS
from proofbook.documents.scopes.steps import RESULT, Stated

_INSTANCES, _BINDINGS = 2, 80
_TRIGGERS = (
    *("call", "gradient", "norm", "inner", "trace", "det", "log", "exp", "sqrt", "kl", "Phi", "gamma"),
    *("expect", "probability", "variance"),
)
_REFLEXIVE = ("eq", "le", "ge")
Atoms = frozenset[Node | str]


class Given(NamedTuple):
    """An instance of the fact at `place`, for `every` value of some indices, and what the fact asks for."""

    place: int
    relation: Relation
    every: tuple[Node, ...] = ()
    guards: tuple[Relation, ...] = ()
    put: tuple[Put, ...] = ()


@lru_cache(maxsize=1 << 12)
def atoms_within(tree: Node) -> Atoms:
    """Its symbols by their keys, and its unknown functions: at their arguments, unless those are bound."""
    if tree.op in ("sym", "law"):
        return (
            frozenset()
            if tree.op == "law" or tree in CONSTANTS or tree.text == "zerobm"
            else frozenset([key_of(tree)])
        )
    inside = frozenset[Node | str]().union(
        *map(atoms_within, tree.args[1:] if tree.op == "call" else tree.args)
    )
    if tree.op == "gradient":
        return inside - {tree.args[0]} | {tree}
    if binds(tree):
        variable = tree.args[0]
        return frozenset(
            _function_of(x) if isinstance(x, Node) and mentions(x, variable) else x
            for x in inside
            if x != key_of(variable)
        )
    return inside | {tree} if tree.op == "call" else inside


def atoms_of(relation: Relation) -> Atoms:
    """What a relation is about."""
    return atoms_within(relation.left) | atoms_within(relation.right)


def atoms_in(given: Given) -> Atoms:
    """What a given is about. Its indices are bound, as under a sum."""
    tree = node("rel", *given.relation.sides)
    for index in given.every:
        tree = node("every", index, tree)
    return atoms_within(tree)


def with_functions(atoms: Atoms) -> Atoms:
    """What is said of a function at every index is also said of it at one."""
    return atoms | {_function_of(x) for x in atoms if isinstance(x, Node)}


def _function_of(applied: Node) -> str:
    return key_of(head_of(applied.args[0] if applied.op == "gradient" else applied)) + "()"


def is_inside(given: Given, own: Atoms) -> bool:
    """Whether a given is about some unknowns alone."""
    return atoms_in(given) <= with_functions(own)


def is_range(given: Given, own: Atoms) -> bool:
    """Whether a given only bounds some unknowns, and ties none to the others."""
    is_plain = all(part.op not in (*AVERAGES, "sum") for part in walk(*given.relation.sides))
    return given.relation.op != "eq" and is_plain and is_inside(given, own)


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


def _plainly(tree: Node) -> Node:
    """One spelling for an inner product and for a length."""
    if is_row_times_column(tree):
        return node("inner", tree.args[0].args[0], tree.args[1])
    return tree._replace(text="") if tree.op == "norm" else tree


def _spellings(tree: Node) -> Iterator[Node]:
    """A distance and an inner product are the same both ways round."""
    yield (tree := _plainly(tree))
    if tree.op == "inner":
        yield tree._replace(args=tree.args[::-1])
    elif tree.op in ("norm", "abs") and tree.args[0].op == "add":
        first, *rest = tree.args[0].args
        if [term.op for term in rest] == ["neg"]:
            yield tree._replace(args=(node("add", rest[0].args[0], node("neg", first)), *tree.args[1:]))


def _notable(*sides: Node) -> list[Node]:
    """The terms by which an instance is found."""
    parts = map(_plainly, walk(*sides))
    return list(dict.fromkeys(filter(_is_notable, parts)))


def _is_notable(tree: Node) -> bool:
    is_exponential = tree.op == "pow" and tree.args[0] == CONSTANTS[0]
    is_a_form = tree.op == "mul" and tree.args[0].op == "transpose" and tree.args[0].args[0] == tree.args[-1]
    return tree.op in _TRIGGERS or is_a_form or is_exponential or (tree.op == "sym" and bool(tree.args))


def _at_each(place: int, relation: Relation, every: tuple[Node, ...], guards: Sequence[Relation]) -> Given:
    """For every value of some indices at which the guards on them hold."""
    on_indices = [g for g in guards if any(mentions(side, k) for side in g.sides for k in every)]
    cases = (*[node("not", as_statement(guard)) for guard in on_indices], as_statement(relation))
    whole = from_statement(node("or", *cases)) if on_indices else relation
    return Given(place, whole, every, tuple(guard for guard in guards if guard not in on_indices))


def _completed(fact: Stated, values: Values) -> Values:
    """A name that a result defines has the value that its definition gives."""
    for op, name, value in fact.guards:
        if op == "eq" and name in fact.every and name not in values and (found := instance(value, values)):
            values = values | {name: found}
    return values


def instances(place: int, fact: Stated, about: Sequence[Relation]) -> Iterator[Given]:
    """Under a sum a fact is needed at every index. Elsewhere it is needed where its terms match."""
    if not fact.every:
        yield Given(place, fact.relation, (), fact.guards)
        return
    sides = [side for relation in about for side in relation.sides]
    terms, bound = _notable(*sides), bound_in(*sides)
    counters = [part.args[0] for part in walk(*sides) if binds(part) and is_counter(part)]
    families = {
        key_of(head_of(x))
        for x in terms
        if x.op in ("sym", "call") and any(mentions(i, k) for i in indices(head_of(x)) for k in bound)
    }
    scripted = [
        head_of(x)
        for x in walk(*fact.relation.sides)
        if x.op in ("sym", "call") and any(mentions(i, k) for i in indices(head_of(x)) for k in fact.every)
    ]
    # A recurrence is needed at every index, if it is to link two terms that are far apart.
    stepped = {key for key, count in Counter(map(key_of, set(scripted))).items() if count > 1}
    ends = [head_of(x) for x in walk(*about[0].sides) if x.op == "sym" and key_of(x) in stepped]
    is_unrolled = {all(i.op == "num" for i in indices(x)) for x in ends} == {True, False}
    if (is_unrolled or families.intersection(map(key_of, scripted))) and fact.origin != RESULT:
        every = tuple(k for k in fact.every if any(mentions(x, k) for x in scripted))
        if set(fact.every).isdisjoint(POINTS):
            put = puts(place, {k: k for k in every}, every)
            yield _at_each(place, fact.relation, every, fact.guards)._replace(put=put)
        if every == fact.every:
            return
    patterns = [
        x
        for x in _notable(*fact.relation.sides)
        if (x.op != "sym" or x in scripted) and any(mentions(x, k) for k in fact.every)
    ]
    usable = [term for term in terms if not any(mentions(term, k) for k in bound.difference(counters))]
    ground = list(dict.fromkeys(spelled for term in usable for spelled in _spellings(term)))
    present = frozenset[Node | str]().union(*map(atoms_of, about))
    scores: dict[Given, float] = {}
    for values in islice(_bindings(patterns[:6], ground, fact.every, {}), _BINDINGS):
        values = _completed(fact, values)
        relation = instance_of(fact.relation, values)
        guards = [instance_of(guard, values) for guard in fact.guards]
        is_telling = relation and relation.left != relation.right and not is_unfit(fact, values)
        is_barred = any(not g or (g.left == g.right and g.op not in _REFLEXIVE) for g in guards)
        if relation and is_telling and not is_barred and not _is_misplaced(fact, values):
            found = _notable(*relation.sides)
            hits = sum(part in ground for part in found)
            every = tuple(dict.fromkeys(k for k in counters if any(mentions(x, k) for x in values.values())))
            given = _at_each(place, relation, every, [g for g in guards if g and g.left != g.right])
            given = given._replace(put=puts(place, values, every))
            if hits or not patterns:
                scores[given] = hits - len(atoms_in(given) - present) - (len(found) - hits) / 2
    yield from sorted(scores, key=lambda given: -scores[given])[
        : _INSTANCES * (2 if len(patterns) == 1 else 1)
    ]


def _is_misplaced(fact: Stated, values: Values) -> bool:
    """Whether a point of our own has no value, a value is of another kind, or two points are one."""
    if any(x in POINTS and x not in values for x in fact.every):
        return True
    arguments = arguments_in(fact)
    is_plain_bound = fact.relation.right.op == "num"
    points = [value for x, value in values.items() if x in arguments or x in POINTS]
    return fact.relation.op != "eq" and not is_plain_bound and len(set(points)) < len(points)


@lru_cache(maxsize=1 << 12)
def _changes(relation: Relation) -> frozenset[Node]:
    """The terms that one side has and the other lacks."""
    left, right = (
        {
            min(_spellings(part))
            for part in map(_plainly, walk(side))
            if part.op not in ("num", "add", "neg", "mul", "div", "transpose")
        }
        for side in relation.sides
    )
    return frozenset(left ^ right)


def likeness(first: Relation, second: Relation) -> float:
    """From 0 to 1: how far two relations trade the same terms for each other."""
    one, other = _changes(first), _changes(second)
    return len(one & other) / (len(one | other) or 1)
