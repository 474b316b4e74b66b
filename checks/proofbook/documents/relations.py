"""Relations that stand alone: in a declaration, in prose, beside a display, or on the command line."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from proofbook.documents.chains import Chain, chains_of
from proofbook.documents.nodes import CONSTANTS, Node, flattened, is_name, unknowns
from proofbook.documents.parser import Usage, parse
from proofbook.documents.source.tokens import Token, Unread, spell, split
from proofbook.documents.tidy import STEP_SIGNS
from proofbook.search.inequalities.shapes import OPPOSITE

_INTEGERS = re.compile(r"\\mathbb\{?[NZ]")


class Relation(NamedTuple):
    op: str  # a relation of the term language, or `integer`, which says that `left` is one
    left: Node
    right: Node


def is_value(relation: Relation) -> bool:
    """As in n = 1, or a vector that is zero."""
    return (
        relation.op == "eq"
        and is_name(relation.left)
        and all(x.text == "zerobm" for x in unknowns(relation.right))
    )


def read_side(tokens: list[Token], usage: Usage) -> Node:
    if not tokens:
        raise Unread("one side of the relation is missing")
    tree = flattened(parse(tokens, usage))
    return _as_variables(tree, usage.variables) if usage.variables else tree


def _as_variables(tree: Node, constants: set[Node]) -> Node:
    """An e that has a formula for its exponent is still the constant."""
    if tree.op == "sym":
        return tree._replace(text=tree.text + "@") if tree in constants else tree
    kept = int(
        tree.op == "call" or (tree.op == "pow" and tree.args[0].text == "e" and tree.args[1].op != "num")
    )
    return tree._replace(
        args=(*tree.args[:kept], *[_as_variables(arg, constants) for arg in tree.args[kept:]])
    )


def variable_constants(relations: Iterable[Relation]) -> set[Node]:
    """Each of e and pi that is set equal to a formula, or compared with a number that is less than 2."""
    found = set()
    for op, left, right in relations:
        for side, other in ((left, right), (right, left))[: 1 if op == "eq" else 2]:
            top = other.args[0] if other.op == "div" else other
            is_small = top.op == "num" and Fraction(top.text) < 2
            is_scaled = other.op == "mul" and other.args[-1].args[:1] == (Node("num", (), "10"),)
            if side in CONSTANTS and (is_small or (op == "eq" and (is_scaled or unknowns(other)))):
                found.add(side)
    return found


def relations_in(tokens: list[Token], usage: Usage) -> list[Relation]:
    """Raises `Unread` unless all of the text is understood."""
    subjects = split(tokens, ",")
    listed = [part for part in subjects[:-1] if part and not part[0].text.isdigit() and not chains_of(part)]
    if listed and len(listed) == len(subjects) - 1 and (chains := chains_of(subjects[-1])):
        # As in a, b > 0.
        rest = subjects[-1][len(chains[0].sides[0]) :]
        parts = [*[part + rest for part in listed], subjects[-1]]
        return [relation for part in parts for relation in relations_in(part, usage)]
    chains = chains_of(tokens, keep_all=True)
    if not chains or not all(chain.signs for chain in chains):
        raise Unread("a relation, such as = or \\le, is missing")
    if any(chain.alternative or chain.role == "exception" for chain in chains):
        raise Unread('"or" and "unless" are not read')
    return [relation for chain in chains for relation in relations_of(chain, usage)]


def relations_of(chain: Chain, usage: Usage) -> list[Relation]:
    found = []
    for sign, left, right in zip(chain.signs, chain.sides, chain.sides[1:], strict=False):
        if sign.text == r"\in":
            found += _membership(read_side(left, usage), right, usage)
        elif sign.text in STEP_SIGNS:
            found.append(Relation(STEP_SIGNS[sign.text], read_side(left, usage), read_side(right, usage)))
        else:
            raise Unread(f"{sign.text} is not a relation that can be checked")
    return found


def conditions_in(chains: list[Chain], usage: Usage) -> tuple[list[Relation], list[str]]:
    """What the conditions beside a display give, and why any of them gives nothing."""
    found, troubles = [], []
    conditions = [chain for chain in chains if chain.role in ("condition", "exception")]
    for chain in conditions:
        try:
            if chain.alternative:
                raise Unread("it is one of several alternatives")
            relations = relations_of(chain, usage)
            if chain.role == "exception":
                if sum(c.role == "exception" for c in conditions) > 1 or len(relations) != 1:
                    raise Unread("it is an exception with several parts")
                relations = [_opposite(relations[0])]
            found += relations
        except Unread as error:
            troubles.append(f"the condition beside it is not read: {error}")
    return found, troubles


def _opposite(relation: Relation) -> Relation:
    if relation.op not in OPPOSITE:
        raise Unread("it excepts a set")
    return relation._replace(op=OPPOSITE[relation.op])


def _membership(member: Node, tokens: list[Token], usage: Usage) -> list[Relation]:
    if re.fullmatch(r"\\mathbb\{?R\}?", spell(tokens)):
        return []
    if _INTEGERS.match(spell(tokens)):
        return [Relation("integer", member, member)]
    ends = split(tokens[1:-1], ",")
    if len(ends) != 2 or tokens[0].text not in ("(", "[") or tokens[-1].text not in (")", "]"):
        raise Unread(f"the set {spell(tokens)} is not read; write its bounds as inequalities")
    low, high = (read_side(end, usage) for end in ends)
    bounds = [
        Relation("gt" if tokens[0].text == "(" else "ge", member, low),
        Relation("lt" if tokens[-1].text == ")" else "le", member, high),
    ]
    return [bound for bound in bounds if "oo" not in (bound.right.op, *[a.op for a in bound.right.args])]
