"""What earlier lines say, and the forms that a step takes when they are put into it."""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count, groupby
from typing import NamedTuple

from proofbook.documents.lifetimes import OVERLOADED
from proofbook.documents.nodes import (
    AVERAGES,
    BINDERS,
    CONSTANTS,
    ZERO,
    Node,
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
from proofbook.documents.relations import Relation, is_value
from proofbook.documents.steps import Step

MAX_CHAINS, MAX_USES, MAX_SIZE = 40, 6, 600
_FIXED_ARRAYS = ("I", "Ibm", "zerobm")


class Premise(NamedTuple):
    """`steps` are the displayed steps that state it. `origin` is display, prose or declaration."""

    relation: Relation
    origin: str
    steps: tuple[int, ...] = ()
    near: bool = True  # it is stated in the step's own section, or in one round it
    labels: tuple[str, ...] = ()
    written: str = ""


class Form(NamedTuple):
    relation: Relation
    used: tuple[Premise, ...] = ()

    @property
    def unknowns(self) -> frozenset[Node]:
        return unknowns(self.relation.left) | unknowns(self.relation.right)

    @property
    def one_sided(self) -> frozenset[Node]:
        return unknowns(self.relation.left) ^ unknowns(self.relation.right)


def loose_ends(form: Form) -> list[Node]:
    """The unknowns that an equation mentions just once. They cannot cancel, so it is no identity."""
    op, left, right = form.relation
    everything = list(walk(left, right))
    vanishes = any(
        part.op in ("derivative", "limit", *AVERAGES[1:]) and not is_name(part) for part in everything
    )
    vanishes |= any(ZERO in part.args for part in everything if part.op in ("mul", "pow"))
    if op != "eq" or vanishes:
        return []
    counts = Counter(x for side in (left, right) for x in occurrences(side))
    limits = {x for part in everything if part.op in BINDERS for x in walk(*part.args[2:]) if x.op == "sym"}
    sizes = {index for x in counts if x.text in ("I", "Ibm") for script in x.args for index in script.args}
    lone = [x for x, count in counts.items() if count == 1 and x not in limits | sizes and x.op != "law"]
    calls = Counter(x.args[0] for x in counts if x.op == "call")
    return [x for x in lone if x.text not in _FIXED_ARRAYS and not (x.op == "call" and calls[x.args[0]] > 1)]


def premises_of(step: Step, earlier: Sequence[Step], identities: Collection[int]) -> list[Premise]:
    """The latest first. `earlier` holds no refuted step. An identity tells nothing about its symbols."""
    found = [Premise(given, "declaration") for given in step.declared.givens]
    current = (old for old in earlier if old.number not in step.ended and not old.alternative)
    chains = [list(chain) for _, chain in groupby(current, lambda old: old.chain)]
    for age, chain in enumerate(reversed(chains)):
        near = chain[0].scope == step.scope[: len(chain[0].scope)]
        if chain[0].chain != step.chain and (age < MAX_CHAINS or chain[0].defines):
            found += [premise._replace(near=near) for premise in _stated_by(chain, identities)]
    found = [p for p in found if not any(_rules_out(given, p.relation) for given in step.declared.givens)]
    return found + [Premise(relation, "prose", written=text) for relation, text in reversed(step.prose)]


def _rules_out(given: Relation, earlier: Relation) -> bool:
    """As a given x > 0 ends the case x = 0."""
    return is_value(earlier) and given.op in ("lt", "gt", "ne") and {*given[1:]} == {*earlier[1:]}


def _stated_by(chain: Sequence[Step], identities: Collection[int]) -> Iterator[Premise]:
    """Each link, and each name against every later side that equals it."""
    for start, first in enumerate(chain):
        if first.left is None:
            continue
        run = [first]
        for later in chain[start + 1 :] if first.op == "eq" and (not start or is_name(first.left)) else ():
            if later.op != "eq" or later.number != run[-1].number + 1:
                break
            run.append(later)
        for end in dict.fromkeys([len(run), *range(1, len(run))]):
            numbers, right = tuple(link.number for link in run[:end]), run[end - 1].right
            if right is not None and not all(number in identities for number in numbers):
                yield Premise(Relation(first.op, first.left, right), "display", numbers, labels=first.labels)


def is_cited(premise: Premise, step: Step) -> bool:
    return any(
        re.search(rf"(?<![\w:.-]){re.escape(label)}(?![\w:.-])", step.cites) for label in premise.labels
    )


class _Rule(NamedTuple):
    old: Node
    new: Node
    parameters: tuple[Node, ...]
    premise: Premise


def _parameters(old: Node, new: Node) -> tuple[Node, ...]:
    """The arguments and indices for which an equation is meant to hold at every value."""
    head = old.args[0] if old.op == "call" else old
    scripts = [x for part in walk(old) if part.op == "sym" for x in symbols(*part.args)] + symbols(
        *head.args[:2] if head.op == "sym" else ()
    )
    found = [x for x in scripts if x.text in tuple("ijklmnrst") and not x.args]
    if old.op == "call" and head.text not in OVERLOADED:
        found += [arg for arg in old.args[1:] if is_name(arg) and arg.op != "call"]

    def is_whole(parameter: Node) -> bool:
        rest = replaced(new, {parameter: Node("label")})
        return mentions(new, parameter) and not any(mentions(rest, x) for x in symbols(parameter))

    return tuple(filter(is_whole, dict.fromkeys(found)))


def _rules(premise: Premise) -> Iterator[_Rule]:
    op, left, right = premise.relation
    for old, new in ((left, right), (right, left)) if op == "eq" else ():
        if unknowns(old) and old not in CONSTANTS and old not in walk(new):
            parameters = _parameters(old, new)
            yield _Rule(old, new, parameters, premise)
            if old.op == "call" and len(old.args) == 2 and old.args[1] in parameters and old is left:
                head, x = old.args
                for _ in range(2):
                    head, new = head._replace(text=head.text + "'"), node("derivative", x, new, x)
                    yield _Rule(old._replace(args=(head, x)), new, parameters, premise)


def _matches(pattern: Node, tree: Node, parameters: Sequence[Node], values: dict[Node, Node]) -> bool:
    if pattern in parameters:
        return values.setdefault(pattern, tree) == tree
    if (pattern.op, pattern.text, len(pattern.args)) != (tree.op, tree.text, len(tree.args)):
        return False
    if pattern.op in BINDERS and pattern.args[0] in parameters:
        return pattern == tree
    return all(_matches(p, t, parameters, values) for p, t in zip(pattern.args, tree.args, strict=True))


def _instance(rule: _Rule, tree: Node) -> Node | None:
    values: dict[Node, Node] = {}
    if not _matches(rule.old, tree, rule.parameters, values):
        return None
    values = {parameter: value for parameter, value in values.items() if parameter != value}
    variables = bound_in(rule.new) | {
        part.args[0] for part in walk(rule.new) if part.op == "derivative" and part.args[0] not in values
    }
    if any(mentions(value, x) for value in values.values() for x in variables):
        return None
    return _put(rule.new, values)


def _put(tree: Node, values: Mapping[Node, Node]) -> Node:
    """A derivative in a parameter is taken first, and then evaluated."""
    points = {
        part: node(
            "derivative",
            *part.args[:2],
            replaced(part.args[-1] if len(part.args) > 2 else part.args[0], values),
        )
        for part in walk(tree)
        if part.op == "derivative" and part.args[0] in values
    }
    if points and len(values) > 1:
        return Node("opaque", tuple(symbols(tree, *values.values())), r"\dots")
    return replaced(tree, {**values, **points})


def _is_shielded(binder: Node, rule: _Rule) -> bool:
    """The equation is about the binder's own variable, or its value would be captured by a sum's index."""
    variable = binder.args[0]
    is_captured = mentions(rule.new, variable) and not mentions(rule.old, variable) and not rule.parameters
    return rule.old == variable or (is_captured and binder.op in ("sum", "product"))


def _rewritten(tree: Node, rule: _Rule) -> Node:
    if (new := _instance(rule, tree)) is not None:
        return new
    if tree.op in ("sym", "law", "opaque", "num"):
        return tree
    place = 1 + _is_shielded(tree, rule) if tree.op in BINDERS else int(tree.op == "call")
    args, width = list(tree.args[:place]), len(rule.old.args)
    has_runs = tree.op == rule.old.op and tree.op in ("mul", "add")
    while place < len(tree.args):
        run = _instance(rule, tree._replace(args=tree.args[place : place + width])) if has_runs else None
        args.append(run or _rewritten(tree.args[place], rule))
        place += width if run else 1
    return tree._replace(args=tuple(args))


def _outline(tree: Node) -> Node:
    return Node("outline", (), f"{tree.op} {tree.args[0].text if tree.op == 'call' else tree.text}")


def _needs(rule: _Rule) -> set[Node]:
    """What a form must have for a rule to apply."""
    if rule.parameters:
        return {
            _outline(part) for part in walk(rule.old) if not any(part in walk(x) for x in rule.parameters)
        }
    return set(rule.old.args) if rule.old.op in ("mul", "add") else {rule.old}


def forms_of(step: Step, relation: Relation, premises: Sequence[Premise]) -> Iterator[Form]:
    """The step as it stands, then with equations put in: first those that even out its two sides."""
    rules = [rule for premise in premises for rule in _rules(premise)]
    needs = [_needs(rule) for rule in rules]
    order, seen = count(), {relation}
    pending: list[tuple[float, int, Form, tuple[int, ...]]] = [(0.0, next(order), Form(relation), ())]
    while pending:
        _, _, form, ranks = heapq.heappop(pending)
        yield form
        op, left, right = form.relation
        parts = set(walk(left, right))
        present = parts | set(map(_outline, parts))
        for rank, rule in enumerate(rules if len(form.used) < MAX_USES else ()):
            if not needs[rank] <= present or rank in ranks:
                continue
            changed = Relation(op, flattened(_rewritten(left, rule)), flattened(_rewritten(right, rule)))
            if changed not in seen and sum(1 for _ in walk(*changed[1:])) <= MAX_SIZE:
                seen.add(changed)
                following = Form(changed, tuple(dict.fromkeys((*form.used, rule.premise))))
                cost = sum(_cost(premise, step) for premise in following.used) + rank / 1000
                heapq.heappush(
                    pending, (len(following.one_sided) + cost, next(order), following, (*ranks, rank))
                )


def _cost(premise: Premise, step: Step) -> float:
    if is_cited(premise, step):
        return -0.5
    return 0.4 + 0.5 * (premise.origin == "prose") + 0.3 * (not premise.near)


def binding(form: Form, premises: Sequence[Premise]) -> list[Premise]:
    """What is said of the form's unknowns alone, which a counterexample must respect."""
    present = form.unknowns
    letters = {(x.op, x.text, x.args[0].text if x.op == "call" else len(x.args)) for x in present}

    def is_present(x: Node) -> bool:
        is_indexed = x.op == "sym" and any(
            i.op == "label" or i.text in tuple("ijk") for s in x.args for i in s.args
        )
        return x in present or (is_indexed and (x.op, x.text, len(x.args)) in letters)

    found = []
    for premise in premises:
        about = unknowns(premise.relation.left) | unknowns(premise.relation.right)
        about = frozenset(x for x in about if x.text not in _FIXED_ARRAYS)
        if premise.near and premise.origin != "declaration" and about and all(map(is_present, about)):
            found.append(premise)
    return found
