"""Reads the inner product and the norm of one named space as those of vectors."""

from __future__ import annotations

import re
from collections.abc import Sequence

from proofbook.documents.checking.variants.base import Variant, parts_of, rewritten
from proofbook.documents.formulas.declarations import FUNCTION_KINDS
from proofbook.documents.formulas.nodes import (
    Node,
    Relation,
    head_of,
    is_row_times_column,
    key_of,
    node,
    walk,
)
from proofbook.documents.scopes.steps import StepProblem
from proofbook.documents.scopes.traits import Trait

_SQUARE_INTEGRABLE = re.compile(r"(L|\\ell) ?[_^]\{?2\}?(\([^()]*\))?")
_OF_HILBERT = re.compile("hilbert|rkhs")


def _space(tree: Node) -> Node | None:
    is_marked = head_of(tree).text in ("inner@@", "norm@@") and tree.args[-1].op == "opaque"
    return tree.args[-1] if is_marked and len(tree.args) == 3 + (head_of(tree).text == "inner@@") else None


def as_vectors(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """Finitely many members of an inner product space lie in a Euclidean one."""
    parts = parts_of(relations)
    spaces = {space for part in parts if (space := _space(part))}
    has_plain = any(part.op in ("inner", "norm", "transpose") or is_row_times_column(part) for part in parts)
    if len(spaces) != 1 or has_plain or problem.wording.having(Trait.COMPLEX):
        return None
    (space,) = spaces
    said = " ".join(words for key, words in problem.wording.remarks if key in map(key_of, space.args))
    has_inner = any(head_of(part).text == "inner@@" for part in parts)
    if "banach" in said or not (
        has_inner or _OF_HILBERT.search(said) or _SQUARE_INTEGRABLE.fullmatch(space.text)
    ):
        return None

    members = [x for part in parts if _space(part) for x in walk(*part.args[1:-1]) if x.op == "mul"]
    functions = {
        "f",
        "g",
        "h",
        *[x.text for kind, said in problem.described if kind in FUNCTION_KINDS for x in said],
    }
    is_a_product = any(
        x.op == "sym" and x.text in functions for product in members for x in product.args[:-1]
    )
    if is_a_product or problem.wording.having(Trait.SIGNED) & set(map(key_of, space.args)):
        return None

    def plain(tree: Node) -> Node:
        return node(head_of(tree).text.rstrip("@"), *tree.args[1:-1]) if _space(tree) else tree

    note = f"{space.text} has a real inner product, which gives its norm (checked in every finite dimension)"
    return rewritten(
        relations, plain, note + ("; of a product, only the last factor is a member" if members else "")
    )
