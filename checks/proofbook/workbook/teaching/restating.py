"""Whether an answer only says again what was asked. Equivalence cannot be the test, since the weakest
hypothesis for a claim is always equivalent to it. So this looks at form."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import sympy

from proofbook.language.build import conjuncts
from proofbook.language.meaning import unfold
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import REAL
from proofbook.language.subterms import subterms
from proofbook.language.sympy_bridge import to_sympy
from proofbook.language.terms import Term, replace, var

_RATIONAL = ("add", "sub", "neg", "mul", "div", "pow")


def restates(hypothesis: Term, conclusion: Term, despite: Term) -> bool:
    """A part of the conclusion that the solution `despite` itself states may be stated."""
    said, allowed, asked = (
        [part for part in conjuncts(unfold(statement)) if part.op in RELATIONS]
        for statement in (hypothesis, despite, conclusion)
    )
    open_parts = [part for part in asked if not any(_disguises(own, part) for own in allowed)]
    return hypothesis == conclusion or any(_disguises(own, part) for own in said for part in open_parts)


def _disguises(said: Term, asked: Term) -> bool:
    return (
        said == asked or _wraps(said, asked) or _rearranges(said, asked) or _rearranges(*_opaque(said, asked))
    )


def _opaque(*relations: Term) -> list[Term]:
    """With a variable for each root, logarithm and the like, which sympy would merge into its neighbours."""
    parts = [
        part for part in subterms(*relations) if part.args and part.sort == REAL and part.op not in _RATIONAL
    ]
    names = {part: var(f"part {place}") for place, part in enumerate(parts)}
    return [replace(relation, names) for relation in relations]


def _wraps(said: Term, asked: Term) -> bool:
    """Something is done to both sides, as in exp(a) <= exp(b) for a <= b."""
    if all(side.size == 1 for side in asked.args):
        return False
    left, right = (set(subterms(side)) for side in said.args)
    return any(one in left and other in right for one, other in (asked.args, asked.args[::-1]))


def _gap(relation: Term) -> Any:
    left, right = map(to_sympy, relation.args)
    return sympy.expand(left - right)


def _rearranges(said: Term, asked: Term) -> bool:
    """Terms change sides, or both sides are multiplied by something, or one is shifted by a constant."""
    with suppress(ValueError, TypeError, sympy.PolynomialError):
        mine, theirs = _gap(said), _gap(asked)
        if not (mine.free_symbols and theirs.free_symbols):
            return False
        top, their_top = (sympy.expand(sympy.numer(sympy.together(gap))) for gap in (mine, theirs))
        if not sympy.denom(sympy.cancel(top / their_top)).free_symbols:
            return True
        moving, their_moving = (
            gap.as_independent(*gap.free_symbols, as_Add=True)[1] for gap in (mine, theirs)
        )
        return not sympy.cancel(moving / their_moving).free_symbols
    return False
