"""The shapes of a relation that the tactics look for."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from proofbook.kernel import Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.terms import Term

QUANTIFIED = ("forall", "exists", "almost", "integrable", "has_sup")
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


def surface(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm that lies under no binder, parents first."""
    seen: set[Term] = set()
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        if term not in seen and term.op != "lam":
            seen.add(term)
            yield term
            pending.extend(reversed(term.args))


def is_known(goal: Goal, statement: Term) -> bool:
    wanted = normal(statement)
    return wanted.op == "true" or any(normal(hypothesis) == wanted for hypothesis in goal.hypotheses)


@remembered(1 << 13)
def is_plain(statement: Term) -> bool:
    """Whether the scalar prover can see all of a statement's logic."""
    return all(term.op not in QUANTIFIED for term in surface(normal(statement)))


@remembered(1 << 13)
def atoms_of(statement: Term) -> frozenset[Term]:
    return frozenset(surface(normal(statement)))


def has_loose_end(goal: Goal) -> bool:
    """Whether a comparison has a term of which nothing is known, so that arithmetic cannot settle it."""
    wanted = normal(goal.conclusion)
    wanted = wanted.args[0] if wanted.op == "not" else wanted
    if wanted.op not in ("eq", "ge") or not s.is_number(wanted.args[0].sort):
        return False
    terms = wanted.args[0].args if wanted.args[0].op == "add" else [wanted.args[0]]
    for term in terms:
        unknown = (
            term.args[1] if term.op == "mul" and len(term.args) == 2 and term.args[0].op == "num" else term
        )
        if unknown.op in ("expect", "dot", "sup", "var") and unknown.free:
            others = [*[other for other in terms if other is not term], *goal.hypotheses]
            if not any(unknown in atoms_of(other) or normal(other) == b.FALSE for other in others):
                return True
    return False


def shows(*heads: str) -> Callable[[Goal], bool]:
    """The test that a conclusion has a subterm with one of these heads, outside every binder."""
    return lambda goal: any(term.op in heads for term in atoms_of(goal.conclusion))


def is_computation(goal: Goal) -> bool:
    """An equation between means under different laws, or a mean and its value, is seldom true inside."""
    wanted = goal.conclusion
    if wanted.op != "eq":
        return False
    alike = len({range_of(t) for t in surface(wanted) if t.op in BINDERS}) == 1
    return not alike or not all(any(t.op in BINDERS for t in surface(side)) for side in wanted.args)
