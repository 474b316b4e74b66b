"""The forms that a step takes when the text's definitions and equations are put into it."""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from proofbook.documents.checking.leanings import Leaning, leaning
from proofbook.documents.formulas.matching import Values, instance, instance_of, matches
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    BINDERS,
    CONSTANTS,
    INDEX_LETTERS,
    ONE,
    RANGED,
    SLOPES,
    ZERO,
    Node,
    Relation,
    binds,
    bound_in,
    flattened,
    is_capital,
    is_name,
    mentions,
    node,
    occurrences,
    symbols,
    unknowns,
    walk,
)
from proofbook.documents.scopes.meanings import POINTS
from proofbook.documents.scopes.steps import DEFINITION, LINE, RESULT, USUAL, Stated
from proofbook.language.signature import MIRRORED

MAX_USES, MAX_SIZE, MAX_PENDING = 6, 600, 200
FIXED_ARRAYS = ("I", "Ibm", "zerobm")
BOUND_PUT_IN = (
    "a bound may take the place of its term (this is done before the proof, which does not check it)"
)
OUTSIDE = re.compile(r"\\(notin|setminus)\b|\^ *\{? *c\b")
_GROWS = {"le": 1, "lt": 1, "ge": -1, "gt": -1}


class Put(NamedTuple):
    """A value that was put in for a parameter of the fact at `place`."""

    place: int
    parameter: Node
    value: Node


def puts(place: int, values: Values, bound: Collection[Node]) -> tuple[Put, ...]:
    """A parameter that stays as it is counts only if it is bound, and so takes many values."""
    return tuple(Put(place, x, value) for x, value in values.items() if x != value or x in bound)


class StepForm(NamedTuple):
    """`used` are places among the facts, and `guards` are what their instances ask for."""

    relation: Relation
    used: tuple[int, ...] = ()
    guards: tuple[Relation, ...] = ()
    put: tuple[Put, ...] = ()
    is_stronger: bool = False  # a bound was put in, so it may fail though the step holds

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
    vanishes |= any(part.op == "sum" and part.args[1] == ZERO for part in everything)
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
        if x.text not in FIXED_ARRAYS
        and not (x.args and heads[x.args[0].text if x.op == "call" else x.text] > 1)
    ]


def arguments_in(fact: Stated) -> set[Node]:
    """What its unknown functions are applied to."""
    return {x for call in walk(*fact.relation.sides) if call.op == "call" for x in call.args[1:]}


def is_unfit(fact: Stated, values: Values) -> bool:
    """Whether a general fact is not meant of these values."""
    # What is said of each subgradient g is not said of x - y, though both have a norm.
    members = [x for x in fact.restricted if x in values and x.text not in INDEX_LETTERS]
    strangers = {x for x in members if values[x].op != "sym" or values[x].text[0] != x.text[0]}
    points = [value for x, value in values.items() if x in POINTS]
    if fact.origin == USUAL and len(points) > 2 and len({is_capital(x) for x in points if x.op == "sym"}) > 1:
        return True  # The distance to a set obeys other laws.
    return bool(strangers and strangers - arguments_in(fact)) or _is_circular(fact, values)


def _is_circular(fact: Stated, values: Values) -> bool:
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
    grows: int = 0  # 1 if the new term is an upper bound, and -1 if it is a lower one


class _Found(NamedTuple):
    values: Values
    leaning: Leaning


def _bounds(place: int, fact: Stated) -> Iterator[_Rewrite]:
    op, left, right = fact.relation
    for old, new, grows in ((left, right, 1), (right, left, -1)) if op in _GROWS else ():
        open_ends = [x for x in fact.every if mentions(new, x) and not mentions(old, x)]
        # A formula in the parameters is what a term is bounded by, and not itself a term.
        is_plain = all(x.op == "sym" and not x.args for x in unknowns(old)) and all(
            x.op not in ("norm", *AVERAGES) for x in walk(old)
        )
        is_range = is_plain and (old is right or fact.origin != LINE or not unknowns(new))
        if unknowns(old) and old not in fact.every and not is_range and not set(open_ends) & set(POINTS):
            yield _Rewrite(old, new, place, fact, grows * _GROWS[op])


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
    if binder.op == "total" and rule.fact.restricted and OUTSIDE.search(binder.args[2].text):
        return True  # What is said of the members of a set is not said of the others.
    if rule.grows:
        return any(is_free)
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
    if guard.op == "gt" and guard.left.op == "log" and guard.right == ZERO:
        op, index, limit = "gt", guard.left.args[0], ONE
    binders = [part for part in walk(*sides) if binds(part) and part.args[0] == index]
    if binders and all(part.op == "limit" and part.args[2].op == "oo" for part in binders):
        return op in ("ge", "gt") and not mentions(limit, index)  # It holds from some point on.

    def is_met(low: Node, high: Node) -> bool:
        if op in ("ge", "gt") and low.text.isdigit() and limit.text.isdigit():
            return int(low.text) >= int(limit.text) + (op == "gt")
        return (op, limit) in (("ge", low), ("le", high))

    return bool(binders) and all(part.op in RANGED and is_met(*part.args[2:]) for part in binders)


def _rewritten(tree: Node, rule: _Rewrite, found: list[_Found], outer: Leaning) -> Node:
    """A bound is put in only where the step gets harder by it, which is where `outer` has its sign."""

    def at(part: Node, leans: Leaning) -> Node | None:
        values: Values = {}
        if (
            rule.grows not in (0, leans.sign)
            or not matches(rule.old, part, rule.fact.every, values)
            or (new := instance(rule.new, values)) is None
            or is_unfit(rule.fact, values)
        ):
            return None
        found.append(_Found(values, leans))
        return new

    def within(start: int, end: int) -> Leaning:
        return outer.then(leaning(tree, start, end)) if rule.grows else outer

    if rule.grows and not outer.sign:
        return tree
    if (new := at(tree, outer)) is not None:
        return new
    if tree.op in ("sym", "law", "opaque", "num", "gradient"):
        inner = tree.args[0] if tree.op == "gradient" else None
        if inner is None or rule.grows:
            return tree
        return node(
            "gradient",
            inner._replace(
                args=(inner.args[0], *[_rewritten(x, rule, found, outer) for x in inner.args[1:]])
            ),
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
        end = place + width
        run = at(tree._replace(args=tree.args[place:end]), within(place, end)) if has_runs else None
        args.append(run or _rewritten(tree.args[place], rule, found, within(place, place + 1)))
        place += width if run else 1
    return tree._replace(args=tuple(args))


def _outline(tree: Node) -> tuple[str, str]:
    return tree.op, tree.args[0].text if tree.op == "call" else tree.text


def _cost(fact: Stated) -> float:
    if fact.is_cited:
        return -0.5
    if fact.origin == USUAL and all(side.op == "sym" for side in fact.relation.sides):
        return 0  # It only changes a spelling.
    return 0.8 if fact.is_far or fact.origin == RESULT else 0.3 if fact.is_firm else 0.5


def distance(facts: Sequence[tuple[int, Stated]], form: StepForm) -> float:
    """Less for a form whose sides are more alike, and whose facts are nearer."""
    return len(form.one_sided) + sum(_cost(fact) for place, fact in facts if place in form.used)


def _applied(form: StepForm, rule: _Rewrite) -> StepForm | None:
    """None if the rule changes nothing, or asks for something that cannot be said outside a binder."""
    op, sides, found = form.relation.op, form.relation.sides, list[_Found]()
    harder = _GROWS.get(op, 0)
    left, right = (
        flattened(_rewritten(side, rule, found, Leaning(sign, is_strict=True)))
        for side, sign in zip(sides, (harder, -harder), strict=True)
    )
    guards = [instance_of(guard, one.values) for guard in rule.fact.guards for one in found]
    if not found or not all(guards) or sum(1 for _ in walk(left, right)) > MAX_SIZE:
        return None
    bound = bound_in(*sides)
    if rule.grows:
        guards += [Relation("gt", x, ZERO) for one in found for x in one.leaning.positive]
        if rule.fact.relation.op in ("lt", "gt") and any(one.leaning.is_strict for one in found):
            op = {"lt": "le", "gt": "ge"}.get(op, op)
    asked = list(filter(None, guards))
    kept = [guard for guard in asked if not any(mentions(side, x) for side in guard.sides for x in bound)]
    if not all(guard in kept or _is_within_its_range(guard, sides) for guard in asked):
        return None
    return StepForm(
        Relation(op, left, right),
        tuple(dict.fromkeys((*form.used, rule.place))),
        tuple(dict.fromkeys((*form.guards, *kept))),
        (*form.put, *[put for one in found for put in puts(rule.place, one.values, bound)]),
        form.is_stronger or bool(rule.grows),
    )


def forms_of(
    relation: Relation, facts: Sequence[tuple[int, Stated]], with_bounds: bool = False
) -> Iterator[StepForm]:
    """The step as it stands, then with equations put in: first those that even out its two sides."""
    rules = [rule for place, fact in facts for rule in _rewrites(place, fact)]
    rules += [rule for place, fact in facts for rule in _bounds(place, fact)] if with_bounds else []
    needs = [
        {_outline(part) for part in walk(rule.old) if part not in rule.fact.every}
        - {("mul", ""), ("add", "")}
        for rule in rules
    ]
    order, seen = count(), {relation}
    pending: list[tuple[float, int, StepForm, tuple[int, ...]]] = [(0.0, next(order), StepForm(relation), ())]
    while pending:
        _, _, form, ranks = heapq.heappop(pending)
        yield form
        present = set(map(_outline, walk(*form.relation.sides)))
        for rank, rule in enumerate(rules if len(form.used) < MAX_USES and len(seen) < MAX_PENDING else ()):
            following = _applied(form, rule) if needs[rank] <= present and rank not in ranks else None
            if following and following.relation not in seen:
                seen.add(following.relation)
                cost = distance(facts, following) + rank / 1000
                heapq.heappush(pending, (cost, next(order), following, (*ranks, rank)))
