"""Reads the order between symmetric matrices as an inequality between their quadratic forms."""

from __future__ import annotations

from proofbook.documents.formulas.nodes import (
    ZERO,
    Node,
    Relation,
    head_of,
    is_capital,
    letter,
    node,
    symbol,
    walk,
)

AS_FORMS = "matrices are compared as quadratic forms, and an I is the identity"
ORDER_SIGNS, _ANY_VECTOR = {r"\preceq": "le", r"\succeq": "ge"}, symbol("x@")


def compares_forms(relation: Relation) -> bool:
    """Whether it says something of the quadratic forms at every vector."""
    return any(
        part.op in ("norm", "transpose") and part.args[0] == _ANY_VECTOR for part in walk(*relation.sides)
    )


def as_forms(sign: str, left: Node, right: Node) -> Relation | None:
    """None for other signs, and for vectors, between which the same sign compares entries."""
    parts = list(walk(left, right))
    ends = [x.args[-1] for x in parts if x.op == "mul" and is_capital(x.args[0])]
    is_a_vector = any(end.op == "sym" and not is_capital(end) for end in ends)
    if sign not in ORDER_SIGNS or is_a_vector or not any(is_capital(head_of(part)) for part in parts):
        return None
    return Relation(ORDER_SIGNS[sign], _form(left), _form(right))


def _form(matrix: Node) -> Node:
    if matrix.op in ("add", "neg"):
        return matrix._replace(args=tuple(map(_form, matrix.args)))
    *factors, last = matrix.args if matrix.op == "mul" else (matrix,)
    if last.op == "sym" and letter(last) == "I":
        square = node("pow", node("norm", _ANY_VECTOR), Node("num", (), "2"))
        return node("mul", *factors, square) if factors else square
    if factors and factors[0].op == "num":
        return node("mul", factors[0], _form(node("mul", *factors[1:], last) if factors[1:] else last))
    is_zero = matrix.text in ("0", "zerobm")
    return ZERO if is_zero else node("mul", node("transpose", _ANY_VECTOR), *factors, last, _ANY_VECTOR)
