"""The forms that a step takes when the text's definitions and equations are put into it."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from proofbook.documents.formulas.nodes import (
    AVERAGES,
    BINDERS,
    CONSTANTS,
    RANGED,
    SLOPES,
    ZERO,
    Node,
    Relation,
    binds,
    bound_in,
    flattened,
    is_name,
    mentions,
    node,
    occurrences,
    replaced,
    symbols,
    unknowns,
    walk,
)
from proofbook.documents.scopes.steps import DEFINITION, RESULT, Stated
from proofbook.language.signature import MIRRORED

MAX_USES, MAX_SIZE, MAX_PENDING = 6, 600, 200
_FIXED_ARRAYS = ("I", "Ibm", "zerobm")
Values = dict[Node, Node]


class StepForm(NamedTuple):
    """`used` are places among the facts, and `guards` are what their instances ask for."""

    relation: Relation
    used: tuple[int, ...] = ()
    guards: tuple[Relation, ...] = ()

    @property
    def one_sided(self) -> frozenset[Node]:
        """The unknowns that only one side has."""
        return unknowns(self.relation.left) ^ unknowns(self.relation.right)


def loose_ends(relation: Relation) -> list[Node]:
    """The unknowns that an equation mentions just once. They cannot cancel, so it is no identity."""
    op, left, right = relation
    everything = list(walk(left, right))
    vanishes = any(
        p.op in (*SLOPES, "limit", *AVERAGES[1:], "indicator", "cases") and not is_name(p) for p in everything
    )
    vanishes |= any(part.op == "expect" and len(part.args) > 2 for part in everything)
    vanishes |= any(ZERO in part.args for part in everything if part.op in ("mul", "pow"))
    if op != "eq" or vanishes:
        return []
    counts = Counter(x for side in (left, right) for x in occurrences(side))
    bound = frozenset(bound_in(left, right))
    ends = [limit for part in everything if part.op in BINDERS for limit in part.args[2:]]
    limits = {x for limit in ends for x in (*walk(limit), *occurrences(limit, bound))}
    sizes = {index for x in counts if x.text in ("I", "Ibm") for script in x.args for index in script.args}
    lone = [x for x, times in counts.items() if times == 1 and x not in limits | sizes and x.op != "law"]
    heads = Counter(x.args[0].text if x.op == "call" else x.text for x in counts if x.args)
    if any(part.op == "expect" for part in everything):
        # X may be distributed as the X_i are.
        letters = Counter(x.text for x in symbols(left, right))
        lone = [x for x in lone if letters[x.text] < 2]
    return [
        x
        for x in lone
        if x.text not in _FIXED_ARRAYS
        and not (x.args and heads[x.args[0].text if x.op == "call" else x.text] > 1)
    ]


def matches(pattern: Node, tree: Node, parameters: Sequence[Node], values: Values) -> bool:
    """Whether the tree is the pattern at some values of the parameters, which are added to `values`."""
    if pattern in parameters:
        return values.setdefault(pattern, tree) == tree and tree.op not in ("lower", "upper", "label")
    if (pattern.op, pattern.text, len(pattern.args)) != (tree.op, tree.text, len(tree.args)):
        return False
    if binds(pattern) and pattern.args[0] != tree.args[0]:
        if mentions(pattern.args[1], tree.args[0]):
            return False
        pattern = pattern._replace(
            args=(tree.args[0], replaced(pattern.args[1], {pattern.args[0]: tree.args[0]}), *pattern.args[2:])
        )
    if pattern.op in BINDERS and pattern.args[0] in parameters:
        return pattern == tree
    if pattern.op in ("opaque", "label"):
        return pattern == tree and all(values.setdefault(x, x) == x for x in pattern.args if x in parameters)
    is_match = all(matches(p, t, parameters, values) for p, t in zip(pattern.args, tree.args, strict=True))
    return is_match and not (
        binds(pattern)
        and any(mentions(value, tree.args[0]) for x, value in values.items() if mentions(pattern, x))
    )


def instance(tree: Node, values: Values) -> Node | None:
    """None if a value would be captured, or would go into something that is not parsed."""
    values = {
        parameter: value
        for parameter, value in values.items()
        if parameter != value and mentions(tree, parameter)
    }
    if not values:
        return tree
    is_hidden = any(
        x in values for part in walk(tree, scripts=True) if part.op in ("opaque", "label") for x in part.args
    )
    variables = bound_in(tree) | {
        part.args[0] for part in walk(tree) if part.op in SLOPES and len(values) > 1
    }
    if is_hidden or any(mentions(value, x) for value in values.values() for x in variables):
        return None
    return flattened(replaced(tree, values))


def instance_of(relation: Relation, values: Values) -> Relation | None:
    """`instance` on both sides."""
    left, right = (instance(side, values) for side in relation.sides)
    return Relation(relation.op, left, right) if left and right else None


def is_circular(fact: Stated, values: Values) -> bool:
    """Whether an equation would give a term by itself. `a_n = a_0 + y` says nothing of n = 0."""
    op, left, right = fact.relation
    if op != "eq" or left.op != "sym" or not left.args or left in walk(right):
        return False
    found = instance_of(fact.relation, values)
    return found is not None and found.left in walk(found.right)


class _Rewrite(NamedTuple):
    old: Node
    new: Node
    place: int
    fact: Stated


def _rewrites(place: int, fact: Stated) -> Iterator[_Rewrite]:
    op, left, right = fact.relation
    for old, new in ((left, right), (right, left)) if op == "eq" else ():
        is_general = (
            any(mentions(new, x) and not mentions(old, x) for x in fact.every) and fact.origin == RESULT
        )
        if not unknowns(old) or old in CONSTANTS or old in fact.every or old in walk(new) or is_general:
            continue
        if fact.origin == RESULT and not fact.is_cited and not any(part.op == "call" for part in walk(old)):
            continue
        yield _Rewrite(old, new, place, fact)
        if old.op == "call" and old is left and old.args[-1] in fact.every:
            x = old.args[-1]
            yield _Rewrite(node("gradient", old), node("slope", x, new), place, fact)
            for _ in range(2 if len(old.args) == 2 else 0):
                old, new = (
                    old._replace(args=(old.args[0]._replace(text=old.args[0].text + "'"), x)),
                    node("derivative", x, new),
                )
                yield _Rewrite(old, new, place, fact)


def _is_shielded(binder: Node, rule: _Rewrite) -> bool:
    """The equation is about the binder's own variable, or its value would be captured by a sum's index."""
    variable = binder.args[0]
    is_free = [mentions(side, variable) and variable not in rule.fact.every for side in (rule.old, rule.new)]
    is_captured = binder.op in RANGED and is_free == [False, True]
    is_summed = binder.op in RANGED or (binder.op == "total" and binder.text != "integral")
    # An equation about a function's argument is meant of each point of a set, but one about a term is not.
    is_fixed = any(is_free) and (
        rule.old.op == "sym" or (binder.op in RANGED and rule.fact.origin != DEFINITION)
    )
    return (
        rule.old == variable
        or (is_summed and is_fixed and (binder.op in RANGED or is_free[0]))
        or is_captured
    )


def _is_within_its_range(guard: Relation, sides: tuple[Node, Node]) -> bool:
    """Whether a condition on a bound index only repeats the limits of each sum over it."""
    op, index, limit = (
        guard if guard.left.op == "sym" else (MIRRORED.get(guard.op, ""), guard.right, guard.left)
    )
    binders = [part for part in walk(*sides) if binds(part) and part.args[0] == index]

    def is_met(low: Node, high: Node) -> bool:
        if op in ("ge", "gt") and low.text.isdigit() and limit.text.isdigit():
            return int(low.text) >= int(limit.text) + (op == "gt")
        return (op, limit) in (("ge", low), ("le", high))

    return bool(binders) and all(part.op in RANGED and is_met(*part.args[2:]) for part in binders)


def _rewritten(tree: Node, rule: _Rewrite, found: list[Values]) -> Node:
    def at(part: Node) -> Node | None:
        values: Values = {}
        if (
            not matches(rule.old, part, rule.fact.every, values)
            or (new := instance(rule.new, values)) is None
            or is_circular(rule.fact, values)
        ):
            return None
        found.append(values)
        return new

    if (new := at(tree)) is not None:
        return new
    if tree.op in ("sym", "law", "opaque", "num", "gradient"):
        inner = tree.args[0] if tree.op == "gradient" else None
        if inner is None:
            return tree
        return node(
            "gradient",
            inner._replace(args=(inner.args[0], *[_rewritten(x, rule, found) for x in inner.args[1:]])),
        )
    place = (
        0
        if tree.op not in (*BINDERS, "call")
        else 2
        if tree.op in BINDERS and _is_shielded(tree, rule)
        else 1
    )
    args, width = list(tree.args[:place]), len(rule.old.args)
    has_runs = tree.op == rule.old.op and tree.op in ("mul", "add")
    while place < len(tree.args):
        run = at(tree._replace(args=tree.args[place : place + width])) if has_runs else None
        args.append(run or _rewritten(tree.args[place], rule, found))
        place += width if run else 1
    return tree._replace(args=tuple(args))


def _outline(tree: Node) -> tuple[str, str]:
    return tree.op, tree.args[0].text if tree.op == "call" else tree.text


def _cost(fact: Stated) -> float:
    if fact.is_cited:
        return -0.5
    return 0.8 if fact.is_far or fact.origin == RESULT else 0.3 if fact.is_firm else 0.5


def forms_of(relation: Relation, facts: Sequence[tuple[int, Stated]]) -> Iterator[StepForm]:
    """The step as it stands, then with equations put in: first those that even out its two sides."""
    rules = [rule for place, fact in facts for rule in _rewrites(place, fact)]
    needs = [
        {_outline(part) for part in walk(rule.old) if part not in rule.fact.every}
        - {("mul", ""), ("add", "")}
        for rule in rules
    ]
    costs, order, seen = {place: _cost(fact) for place, fact in facts}, count(), {relation}
    pending: list[tuple[float, int, StepForm, tuple[int, ...]]] = [(0.0, next(order), StepForm(relation), ())]
    while pending:
        _, _, form, ranks = heapq.heappop(pending)
        yield form
        present = set(map(_outline, walk(*form.relation.sides)))
        for rank, rule in enumerate(rules if len(form.used) < MAX_USES and len(seen) < MAX_PENDING else ()):
            if not needs[rank] <= present or rank in ranks:
                continue
            found: list[Values] = []
            changed = Relation(
                relation.op, *[flattened(_rewritten(side, rule, found)) for side in form.relation.sides]
            )
            if changed in seen or sum(1 for _ in walk(*changed.sides)) > MAX_SIZE:
                continue
            seen.add(changed)
            bound = bound_in(*form.relation.sides)
            guards = [instance_of(guard, values) for guard in rule.fact.guards for values in found]
            if not all(guards):
                continue
            kept = [guard for guard in guards if guard and bound.isdisjoint(symbols(*guard.sides))]
            if not all(
                g in kept or _is_within_its_range(g, form.relation.sides) for g in filter(None, guards)
            ):
                continue
            following = StepForm(
                changed,
                tuple(dict.fromkeys((*form.used, rule.place))),
                tuple(dict.fromkeys((*form.guards, *kept))),
            )
            cost = len(following.one_sided) + sum(costs[place] for place in following.used) + rank / 1000
            heapq.heappush(pending, (cost, next(order), following, (*ranks, rank)))
