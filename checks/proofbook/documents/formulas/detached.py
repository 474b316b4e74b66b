"""Finds notation that a translation would cut off from its meaning, as it would A_{ij} from the matrix A.

What is left is an unrelated unknown, so a counterexample to it says nothing. A typed claim is refused, and
in a document the unknown is a stand-in.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofbook.documents.formulas.declarations import FUNCTION_KINDS, MATRIX_KINDS, RANDOM_KINDS
from proofbook.documents.formulas.names import Names
from proofbook.documents.formulas.nodes import (
    NO_LAW,
    Node,
    head_of,
    indices,
    is_capital,
    is_raised,
    plain_name,
    symbols,
)
from proofbook.documents.formulas.symbols import ORDERED


def first_detached(names: Names) -> str:
    """The cause, in words for the user. Empty if there is none."""
    causes = [*_of_indices(names), *_of_marks(names), *_of_means(names)]
    return causes[0] if causes else ""


def _said(names: Names, *kinds: str) -> set[Node]:
    return {x for kind, subjects in names.declared.said if kind in kinds or not kinds for x in subjects}


def _of_indices(names: Names) -> Iterator[str]:
    for head in names.strays():
        if not names.is_over_reals(head):
            yield f"an index of {head.text} is not read: it must be a sum or a product of fixed integers"
    for x in names.trees:
        if x.op != "sym" or not x.args or x in _said(names):
            continue
        whole, places = x._replace(args=()), indices(x)
        is_entry = len(places) == 2 or (places[0].op == "num" and len(places[0].text) == 2)
        if is_entry and whole in _said(names, *MATRIX_KINDS):
            yield f"an entry of the matrix {x.text} is not read"
        if whole in _said(names, "independent", "iid"):
            yield f"{x.text} is declared with no index: for a family, declare it as {x.text}_i"


def _of_marks(names: Names) -> Iterator[str]:
    """A marked symbol that is declared, or that a given defines, is a name of its own.

    A document is full of such names, so there only the marks on what is declared count.
    """
    defined = {head_of(given.left).text for given in names.declared.givens if given.op == "eq"}
    functions, matrices = ({x.text for x in _said(names, *kinds)} for kinds in (FUNCTION_KINDS, MATRIX_KINDS))
    values = {x.text for x in _said(names)}
    if names.style.strict:
        functions |= {x.args[0].text for x in names.trees if x.op == "call" and not is_raised(x.args[0])}
        values |= {x.text for x in names.values}
    for tree in names.trees:
        head, owners = head_of(tree), functions if tree.op == "call" else matrices
        if head in _said(names) or names.without_prime(tree):
            continue
        if tree.op == "call" and head.text in functions and is_raised(head):
            yield f"a superscript on the function {head.text} is ambiguous: write a power as {head.text}(x)^2"
        if head.text in defined or names.declared.says(head):
            continue
        if head.text.endswith(ORDERED) and (stem := head.text.removesuffix(ORDERED)) in values:
            yield f"an order statistic of {stem} is not read"
        for marks, marked in (("'+|star|dagger", owners), ("plus|minus", values)):
            if (found := re.fullmatch(f"(.+?)(?:{marks})", head.text)) and found[1] in marked:
                yield f"{plain_name(head)} would have nothing to do with {found[1]}: declare or define it"


def _of_means(names: Names) -> Iterator[str]:
    chance = names.randomness
    if not names.is_one_space:
        return
    for mean in chance.means:
        law, inside = mean.args[0], [x for x in symbols(*mean.args[1:]) if x not in names.bound]
        varying = [x for x in inside if names.is_random(x)]
        capitals = [x for x in inside if is_capital(x) and not names.is_identity(x)]
        constants = [x for x in capitals if not names.declared.says(x)]
        if names.style.strict and constants and not varying and _said(names, *RANDOM_KINDS):
            name = plain_name(constants[0])
            yield f"nothing is random under a mean of {name}: declare 'random {name}'"
        if law == NO_LAW:
            continue
        named = {x.text for x in (*law.args[0].args, *law.args[1].args)}
        times = {i.text for x in varying for i in symbols(*indices(x))}
        declared = [x for x in varying if names.declared.says(x, *RANDOM_KINDS)]
        others = [x for x in declared if x.text not in named]
        if others and named & (times | {x.text for x in chance.sources}):
            yield (
                f"a mean with a subscript may hold {plain_name(others[0])} fixed: "
                "write what it is given after a bar"
            )
