"""Relations that stand alone: in a declaration, in prose, beside a display, or on the command line."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable
from fractions import Fraction

from proofbook.documents.formulas.chains import Chain, chains_of
from proofbook.documents.formulas.cursor import Usage
from proofbook.documents.formulas.events import within
from proofbook.documents.formulas.nodes import (
    CONSTANTS,
    ONE,
    ZERO,
    Node,
    Relation,
    flattened,
    indices,
    is_name,
    symbol,
    unknowns,
)
from proofbook.documents.formulas.parser import Parser, parse
from proofbook.documents.formulas.ranges import integers_in
from proofbook.documents.formulas.tidy import STEP_SIGNS
from proofbook.documents.source.tokens import SourceToken, Unread, spell, split
from proofbook.language.signature import MIRRORED, OPPOSITE

ORDERS, COMPARISONS = tuple(MIRRORED), tuple(OPPOSITE)
HOLDS = "holds"  # its left is a whole statement, such as two relations joined by "or"
_NUMBERS = re.compile(r"\\math(?:bb|bf|rm)\{? ?([NZRC])\}?(.*)")
_SIMPLEX = re.compile(r"\\Delta ?([_^]\{?[a-zA-Z](-1)?\}?|\(.+\))")
_SIGNED = {
    "": "",
    "+": "ge",
    "++": "gt",
    ">0": "gt",
    r"\ge0": "ge",
    "*": "ne",
    "+*": "gt",
    "*+": "gt",
    "0": "",
}
_DEFINITE = {r"\succ": "positive definite", r"\succeq": "positive semidefinite"}


def is_value(relation: Relation) -> bool:
    """As in n = 1, or a vector that is zero."""
    is_constant = all(x.text == "zerobm" for x in unknowns(relation.right))
    return relation.op == "eq" and is_name(relation.left) and is_constant


def is_setting(relation: Relation) -> bool:
    """As in n = 1 or z = m: it picks a case, and abbreviates nothing."""
    return is_value(relation) or (relation.op == "eq" and all(x.op == "sym" for x in relation.sides))


def is_plain_range(relation: Relation) -> bool:
    """Whether it compares a symbol with a number, as n >= 1 does."""
    op, left, right = relation
    return op != "eq" and any(x.op == "sym" and not unknowns(y) for x, y in ((left, right), (right, left)))


def _as_bound(relation: Relation) -> tuple[Node, str, Fraction] | None:
    """A term, how it compares with a number, and that number."""
    op, left, right = relation
    for term, sign, other in ((left, op, right), (right, MIRRORED.get(op, op), left)):
        size = other.args[0] if other.op == "neg" else other
        if size.op == "num":
            return term, sign, Fraction(size.text) * (-1 if other.op == "neg" else 1)
    return None


def are_rivals(old: Relation, new: Relation) -> bool:
    """Whether they plainly cannot both hold, as x < y and y <= x cannot, or n = 1 and n >= 2."""
    if old.op not in COMPARISONS or new.op not in COMPARISONS:
        return False
    first, second = _as_bound(old), _as_bound(new)
    if set(old.sides) == set(new.sides):
        turned = new.op if new.sides == old.sides else MIRRORED.get(new.op, new.op)
        first, second = (old.left, old.op, Fraction(0)), (old.left, turned, Fraction(0))
    if first is None or second is None or first[0] != second[0]:
        return False
    (_, one, a), (_, other, b) = first, second
    points = (min(a, b) - 1, a, (a + b) / 2, b, max(a, b) + 1)
    return not any(getattr(operator, one)(x, a) and getattr(operator, other)(x, b) for x in points)


def are_opposed(old: Relation, new: Relation) -> bool:
    """Whether they are rivals, or share only their boundary, as x <= y and y <= x do."""
    strict = new._replace(op={"le": "lt", "ge": "gt"}.get(new.op, new.op))
    return are_rivals(old, new if old.op == "eq" else strict)


def is_kind(relation: Relation) -> bool:
    """Whether it says what kind of thing a symbol is, as `n \\in N` does."""
    return relation.op not in (*COMPARISONS, HOLDS)


def as_statement(relation: Relation) -> Node:
    """The relation as a part of a larger statement."""
    return relation.left if relation.op == HOLDS else Node("rel", relation.sides, relation.op)


def from_statement(tree: Node) -> Relation:
    """A statement as a relation."""
    return Relation(tree.text, *tree.args) if tree.op == "rel" else Relation(HOLDS, tree, ZERO)


def read_side(tokens: list[SourceToken], usage: Usage) -> Node:
    """Raises `Unread`."""
    if not tokens:
        raise Unread("one side of the relation is missing")
    tree = flattened(parse(tokens, usage))
    return _as_variables(tree, usage.variables) if usage.variables else tree


def _as_variables(tree: Node, constants: set[Node]) -> Node:
    """An e that has a formula for its exponent is still the constant."""
    if tree in constants:
        return tree._replace(text=tree.text + "@")
    if tree.op == "law":
        return tree
    is_exponential = tree.op == "pow" and tree.args[0].text == "e" and tree.args[1].op != "num"
    kept = 1 if (tree.op == "call" and not tree.args[0].args) or is_exponential else 0
    return tree._replace(
        args=(*tree.args[:kept], *[_as_variables(arg, constants) for arg in tree.args[kept:]])
    )


def variable_constants(relations: Iterable[Relation]) -> set[Node]:
    """Each of e and pi that is set equal to a formula, or compared with a number that is less than 2."""
    found = set()
    for op, left, right in relations:
        for side, other in ((left, right), (right, left))[: 1 if op == "eq" else 2]:
            top = other.args[0] if other.op == "div" else other
            is_small = top.op == "num" and Fraction(top.text) < 2 and (op != "eq" or other.op == "num")
            is_scaled = other.op == "mul" and other.args[-1].args[:1] == (Node("num", (), "10"),)
            if side in CONSTANTS and (is_small or (op == "eq" and (is_scaled or unknowns(other)))):
                found.add(side)
    return found


def relations_in(tokens: list[SourceToken], usage: Usage) -> list[Relation]:
    """Raises `Unread` unless all of the text is understood."""
    chains = chains_of(tokens)
    if not chains or not all(chain.signs for chain in chains):
        raise Unread("a relation, such as = or \\le, is missing")
    if any(chain.role == "exception" for chain in chains):
        raise Unread('"unless" is not read')
    found = [relations_of(chain, usage) for chain in chains]
    if not any(chain.alternative for chain in chains):
        if any(chain.solving for chain in chains):
            raise Unread("an implication is not read; make its premise a given")
        return [relation for some in found for relation in some]
    if not all(chain.alternative for chain in chains) or any(is_kind(r) for some in found for r in some):
        raise Unread('it is not clear how far "or" reaches')
    return [
        Relation(
            HOLDS, Node("or", tuple(Node("and", tuple(map(as_statement, some))) for some in found)), ZERO
        )
    ]


def relations_of(chain: Chain, usage: Usage) -> list[Relation]:
    """What a chain says, of each of its subjects if it starts with a list such as a, b > 0."""
    found = []
    for place, sign in enumerate(chain.signs):
        left, right = chain.sides[place : place + 2]
        for subject in members([*chain.subjects, left], usage) if not place else [read_side(left, usage)]:
            found += _link(sign.text, subject, right, usage)
    return found


def members(items: list[list[SourceToken]], usage: Usage) -> list[Node]:
    """The terms of a list. `x_1, ..., x_n` is the family x_i."""
    found = [read_side(item, usage) for item in items if spell(item) != r"\dots"]
    if len(found) == len(items):
        return found
    if not found or any(x.op != "sym" or len(indices(x)) != 1 for x in found):
        raise Unread("an ellipsis leaves terms to be guessed")
    return list(dict.fromkeys(x._replace(args=(x.args[0]._replace(args=(symbol("i"),)),)) for x in found))


def _link(sign: str, left: Node, right: list[SourceToken], usage: Usage) -> list[Relation]:
    items = [spell(part) for part in split(right, ",")]
    if sign == r"\in" or (sign == "=" and r"\dots" in items):
        return _membership(left, right, usage)
    if sign == "=" and len(items) > 2 and all(item.isdigit() and len(item) < 3 for item in items):
        return _membership(left, [right[0].becomes(r"\{"), *right, right[0].becomes(r"\}")], usage)
    if sign in _DEFINITE and left.op == "sym" and read_side(right, usage).text in ("0", "zerobm"):
        return [Relation(_DEFINITE[sign], left, left)]
    if sign not in STEP_SIGNS:
        raise Unread(f"{sign} is not a relation that can be checked")
    return [Relation(STEP_SIGNS[sign], left, read_side(right, usage))]


def _membership(member: Node, tokens: list[SourceToken], usage: Usage) -> list[Relation]:
    if numbers := _NUMBERS.fullmatch(spell(tokens)):
        return _among_numbers(member, numbers[1], numbers[2])
    if _SIMPLEX.fullmatch(spell(tokens)) and member.op == "sym":
        return [Relation("distribution", member, member)]
    cursor = Parser([], usage, 0)
    if limits := integers_in(cursor, tokens):
        bounds = [Relation("ge", member, limits[0]), Relation("le", member, limits[1])]
        return [Relation("integer", member, member), *bounds[: 1 if limits[1].op == "oo" else 2]]
    return [from_statement(flattened(part)) for part in within(cursor, member, tokens)]


def _among_numbers(member: Node, field: str, scripts: str) -> list[Relation]:
    marks = re.sub(r"[_^{} ]", "", scripts)
    if field == "C" or member.op != "sym":
        return [Relation("complex" if field == "C" else "real", member, member)]
    if marks in _SIGNED and not (marks == "0" and field != "N"):
        found = [Relation("real" if field == "R" else "integer", member, member)]
        if field == "N":
            return [*found, Relation("ge", member, ONE if marks not in ("", "0") else ZERO)]
        return [*found, Relation(_SIGNED[marks], member, ZERO)] if marks else found
    if field != "R" or not re.fullmatch(r"\^(\{[^{}]*\}|\\?\w+)", scripts):
        raise Unread("this set of numbers is not read")
    return [Relation("matrix" if r"\cdot" in scripts else "vector", member, Node("label", (), marks))]
