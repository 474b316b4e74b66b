"""The shapes of a relation that the tactics look for, and the work that each may spend."""

from __future__ import annotations

from collections.abc import Callable

from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term

GLANCE, FIRST_TRY, TRY = 60, 200, 2500
BINDERS = ("expect", "sum", "product", "sup")


def sides_of(relation: Term) -> tuple[Term, Term] | None:
    """The smaller and the larger side of a weak inequality or an equation between numbers."""
    if relation.op not in ("le", "ge", "eq") or not s.is_number(relation.args[0].sort):
        return None
    return (
        (relation.args[1], relation.args[0]) if relation.op == "ge" else (relation.args[0], relation.args[1])
    )


def linear_parts(term: Term, belongs: Callable[[Term], bool], factor: Term) -> list[tuple[Term, Term]]:
    """The members of a family of which `term` is a linear combination as written, with their factors."""
    op, args = term.op, term.args
    if belongs(term):
        return [(normal(factor), term)]
    if op in ("add", "sub", "neg"):
        signs = {"add": [1] * len(args), "sub": [1, -1], "neg": [-1]}[op]
        return [
            part
            for sign, arg in zip(signs, args, strict=True)
            for part in linear_parts(arg, belongs, sign * factor)
        ]
    if op == "div":
        return linear_parts(args[0], belongs, factor / args[1])
    for index in reversed(range(len(args))) if op == "mul" else []:
        if parts := linear_parts(
            args[index], belongs, b.product_of([factor, *args[:index], *args[index + 1 :]])
        ):
            return parts
    return []


def function_of(binder: Term) -> Term:
    return binder.args[0 if binder.op in ("sum", "product") else 1]


def range_of(binder: Term) -> tuple[object, ...]:
    return (binder.op, *[normal(arg) for arg in binder.args if arg is not function_of(binder)])
