"""Lets sympy rewrite a term, and gives the result the domain that the term had."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from proofbook.kernel import Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.meaning import defined, unfold
from proofbook.language.signature import RELATIONS
from proofbook.language.subterms import subterms
from proofbook.language.sympy_bridge import Opaque, from_sympy, to_sympy
from proofbook.language.terms import Term, lam, open_lam, replace, variables
from proofbook.language.vocabulary import UNDEFINED, restricted
from proofbook.search import Allowance, Budget, Exhausted, prove

Rewrite = Callable[[Any], Any]


def _unrestricted(term: Term) -> Term:
    while guarded := [t for t in subterms(term) if t.op == "ite" and t.args[2] == UNDEFINED]:
        term = replace(term, {part: part.args[1] for part in guarded})
    return term


def plain(term: Term) -> Any:
    """A number as sympy evaluates it, with no domain. What sympy lacks still depends on its variables."""
    return to_sympy(_unrestricted(term), tuple(x for x in variables(term) if s.is_number(x.sort)))


def keeping_domain(old: Term, new: Term) -> Term:
    """The number or array `new`, with no value where `old` has none."""
    known, lost = [defined(new)], []
    pending = list(b.conjuncts(defined(old)))
    while pending:
        condition = pending.pop(0)
        if condition.op == "implies" and condition.args[1] == b.FALSE:
            # This is how `defined` states the domain of a restricted value.
            pending[:0] = b.conjuncts(b.Not(condition.args[0]))
        elif not _follows(condition, known):
            known.append(condition)
            lost.append(condition)
    if s.is_array(new.sort) and lost:
        return restricted(b.ONE, b.And(*lost)) * new
    return restricted(new, b.And(*lost))


def _follows(condition: Term, known: list[Term]) -> bool:
    goal = Goal((), condition).assume(*known)
    with suppress(Exhausted):
        return condition in goal.hypotheses or prove(goal, Budget(Allowance.SIDE)) is not None
    return False


def rewritten(term: Term, rewrite: Rewrite, arrays: bool = False) -> Term:
    """Apply a rewriting that keeps values to each number in `term`, also under means and in statements.

    With `arrays`, products of vectors and matrices are multiplied out too, which sympy cannot do for us.
    """
    if s.is_number(term.sort):
        return keeping_domain(term, _rewritten(term, rewrite, arrays))
    if s.is_array(term.sort) and arrays:
        return keeping_domain(term, normal(unfold(term)))
    if term.op in (*RELATIONS, "and", "or", "not", "implies", "iff"):
        return term.with_args(rewritten(arg, rewrite, arrays) for arg in term.args)
    return _inside(term, lambda part: rewritten(part, rewrite, arrays))


def _rewritten(term: Term, rewrite: Rewrite, arrays: bool) -> Term:
    value = to_sympy(_unrestricted(term))
    inner = {}
    for atom in value.atoms(Opaque):
        if arrays and atom.term.op in ("dot", "trace", "component"):
            inner[atom] = to_sympy(normal(unfold(atom.term)))
        elif atom.term.op != "lam":
            inner[atom] = to_sympy(_inside(atom.term, lambda part: rewritten(part, rewrite, arrays)))
    return from_sympy(rewrite(value.xreplace(inner)))


def _inside(term: Term, change: Callable[[Term], Term]) -> Term:
    """`term` with the body of each of its binders changed."""
    if term.op == "lam":
        x, body = open_lam(term)
        return lam(x, change(body))
    if term.op == "named":
        return term
    return term.with_args(change(arg) if arg.op == "lam" else arg for arg in term.args)
