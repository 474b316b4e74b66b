"""Stronger claims that are easier: without a supremum, say, or an operator that both sides apply."""

from __future__ import annotations

from typing import NamedTuple

from proofbook.documents.checking.dependence import held_fixed
from proofbook.documents.checking.forms import OUTSIDE
from proofbook.documents.checking.limits import without_remainders
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    BINDERS,
    NO_LAW,
    ONE,
    ZERO,
    Node,
    Relation,
    bound_in,
    mentions,
    node,
    replaced,
    walk,
)
from proofbook.documents.formulas.relations import from_statement
from proofbook.documents.scopes.meanings import hides
from proofbook.documents.scopes.steps import StepProblem

_MONOTONE = ("add", "exp", "expect", "integral", "limit", "sum", "total")
_OPTIMA = {"argmin": "le", "argmax": "ge"}
_NOT_NEGATIVE = ("num", "norm", "abs", "exp", "sqrt")


class Peeled(NamedTuple):
    """The step follows if `relation` holds for all values of the `variables`, and as `notes` say."""

    relation: Relation
    variables: tuple[Node, ...]
    notes: tuple[str, ...]
    limits: tuple[Relation, ...] = ()  # the variables of integration lie between these
    is_of_all: bool = False  # no condition may restrict the variables, since their range is not read


def _only_difference(left: Node, right: Node) -> int | None:
    """The place of the one operand in which they differ."""
    is_alike = (left.op, left.text, len(left.args)) == (right.op, right.text, len(right.args))
    if not is_alike or left.op in (
        "sym",
        "opaque",
        "gradient",
        "probability",
        "indicator",
        "cases",
        "matrix",
    ):
        return None
    places = [place for place, (x, y) in enumerate(zip(left.args, right.args, strict=True)) if x != y]
    if len(places) != 1 or left.op in ("derivative", "slope", "sup", "inf", "row"):
        return None
    if left.op in (*BINDERS, *AVERAGES):
        return 1 if places == [1] else None
    return None if left.op == "call" and places == [0] else places[0]


def _is_monotone(tree: Node, place: int) -> bool:
    if tree.op == "mul":
        return all(factor.op in _NOT_NEGATIVE for at, factor in enumerate(tree.args) if at != place)
    if tree.op == "operator":
        return tree.text.startswith("lim")
    return tree.op in _MONOTONE and tree.text != "product"


def _for_each_member(relation: Relation) -> Peeled | None:
    """What bounds each member bounds their supremum."""
    for place, side in enumerate(relation.sides if relation.op in ("le", "ge") else ()):
        kind, variables, sides = (
            "min" if (relation.op == "le") == place else "max",
            list[Node](),
            list(relation.sides),
        )
        while side.op == "total" and side.text == kind and not mentions(sides[1 - place], side.args[0]):
            if OUTSIDE.search(side.args[2].text):
                return None  # What the text says of the members of that set would be taken to apply.
            variables, side = [*variables, side.args[0]], side.args[1]
        if variables and not any(hides(side, x) for x in variables):
            sides[place] = side
            note = f"the set of the outer {kind} is not empty (checked for each member)"
            return Peeled(Relation(relation.op, *sides), tuple(variables), (note,), is_of_all=True)
    return None


def _in_the_same_order(relation: Relation, problem: StepProblem) -> Peeled | None:
    """Two objectives that rank any two points alike have the same optima."""
    op, left, right = relation
    if op != "eq" or not all(x.op == "operator" and x.text in _OPTIMA for x in (left, right)):
        return None
    x, other = left.args[0], left.args[0]._replace(text=left.args[0].text + "'")
    bodies = [side.args[1] for side in (left, right)]
    fixed = held_fixed(x, problem, *bodies)
    is_hidden = any(hides(f, x) or mentions(f, other) or not mentions(f, x) for f in bodies)
    if left.args[::2] != right.args[::2] or is_hidden or fixed is None:
        return None
    first, second = (
        Node("rel", (side.args[1], replaced(side.args[1], {x: other})), _OPTIMA[side.text])
        for side in (left, right)
    )
    ways = [node("or", node("not", given), shown) for given, shown in ((first, second), (second, first))]
    note = "objectives that rank any two points alike have the same optima (checked for that)"
    return Peeled(from_statement(node("and", *ways)), (x, other), (note, *fixed), is_of_all=True)


def _at_one_point(relation: Relation) -> Relation:
    """Beside a limit as s falls to 0, one as t nears a from one side is that of a + s or a - s."""
    for far, near in (relation.sides, relation.sides[::-1]):
        if far.op == near.op == "limit" and far.text and (near.args[2], near.text) == (ZERO, "+"):
            (t, body, point), s = far.args, near.args[0]
            if far.args[::2] == near.args[::2] or point.op in ("oo", "neg") or hides(body, t):
                continue
            if s == t or not (mentions(body, s) or mentions(point, s)):
                moved = node("add", point, s if far.text == "+" else node("neg", s))
                shifted = near._replace(args=(s, replaced(body, {t: moved}), ZERO))
                return Relation(relation.op, *[shifted if side is far else side for side in relation.sides])
    return relation


def _of_any_chances(relation: Relation) -> Peeled | None:
    """A bound on probabilities under several distributions may only need that each lies in [0, 1]."""
    means = [part for part in walk(*relation.sides) if part.op in AVERAGES]
    is_plain = all(x.op == "probability" and len(x.args) == 2 for x in means) and not bound_in(
        *relation.sides
    )
    if relation.op not in ("le", "ge") or not is_plain or len({mean.args[0] for mean in means}) < 2:
        return None
    names, numbers = dict[tuple[Node, Node], Node](), dict[Node, Node]()
    for mean in means:
        law, event = mean.args
        key = law, event.args[0] if event.op == "not" else event
        chance = names.setdefault(key, Node("sym", (), f"probability{len(names) + 1}@"))
        numbers[mean] = node("add", ONE, node("neg", chance)) if event.op == "not" else chance
    limits = tuple(Relation(op, x, end) for x in names.values() for op, end in (("ge", ZERO), ("le", ONE)))
    general = Relation(relation.op, *[replaced(side, numbers) for side in relation.sides])
    note = "it is checked for any numbers from 0 to 1 in the places of its probabilities, which are numbered"
    return Peeled(general, tuple(names.values()), (note,), limits)


def peeled(problem: StepProblem) -> Peeled | None:
    """What stands under a common limit, integral or argmax, or under the outer of two distributions."""
    relation = problem.relation
    if exact := without_remainders(relation):
        return Peeled(exact, (), ("a sum of remainders of one order is one too",))
    op, left, right = _at_one_point(relation)
    variables, notes, limits, found = list[Node](), list[str](), list[Relation](), None
    while op in ("eq", "le", "ge") and (place := _only_difference(left, right)) is not None:
        if op != "eq" and not _is_monotone(left, place):
            break
        outer, left, right = left, left.args[place], right.args[place]
        inner_laws = {part.args[0] for part in walk(left, right) if part.op in AVERAGES}
        if outer.op in AVERAGES and outer.args[0] != NO_LAW:
            variables += outer.args[0].args[1].args
        elif outer.op in BINDERS:
            variables.append(outer.args[0])
        if outer.op in (*BINDERS, *AVERAGES):
            name = "expectation" if outer.op in AVERAGES else outer.text if outer.text.isalpha() else outer.op
            notes.append(f"the outer {name} exists (checked for what stands under it)")
        if outer.op == "integral":
            x, _, low, high = outer.args
            ends = [Relation("ge", x, low), Relation("le", x, high)]
            limits += [end for end in ends if all(part.op != "oo" for part in walk(end.right))]
            if not (low == ZERO and high.op in ("num", "oo")):
                notes.append("the limits of the outer integral are in order")
        is_opaque = outer.op in ("limit", "operator", "integral") or outer.text == "integral"
        is_opaque |= outer.op == "norm" and len(outer.args) > 1
        if is_opaque or (outer.op in AVERAGES and inner_laws - {outer.args[0]}):
            inner = Relation(op, left, right)
            found = Peeled(inner, tuple(variables), tuple(dict.fromkeys(notes)), tuple(limits))
    return (
        _in_the_same_order(relation, problem)
        or found
        or _for_each_member(relation)
        or _of_any_chances(relation)
    )
