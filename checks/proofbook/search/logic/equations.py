"""The scalar prover cannot see an equation between arrays or laws, so this spells out what it says of each
atom."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, make, replace
from proofbook.search.core.forms import is_known, surface
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, by, detach
from proofbook.search.core.tactics import COMPARISONS, Search, knowledge

MAX_SUBSTITUTIONS = 40
_ATOMS = ("dot", "trace", "component", "apply", "expect", "sum", "product", "sup")


@knowledge(COMPARISONS)
def equal_arguments(_: Search, forward: Forward, relation: Term) -> None:
    spell_out(forward, relation)


def spell_out(forward: Forward, *about: Term) -> None:
    """Equate each atom of `about` with what it becomes when an equation's right side replaces its left."""
    _learn_inverses(forward, *about)
    equations = [h for h in forward.goal.hypotheses if h.op == "eq" and not s.is_number(h.args[0].sort)]
    equations = [h for h in equations if h.args[0] not in set(subterms(h.args[1]))]
    pending = list(surface(*about, *map(normal, about))) if equations else []
    seen: set[tuple[Term, Term]] = set()
    while pending and len(seen) < MAX_SUBSTITUTIONS:
        atom = pending.pop(0)
        if not s.is_number(atom.sort) or atom.op not in _ATOMS:
            continue
        for old, new in (equation.args for equation in equations):
            written = next(_showing(atom, old), None)
            if written is not None and (written, old) not in seen:
                seen.add((written, old))
                changed = replace(written, {old: new})
                forward.have(b.Eq(written, changed), partial(_by_rewriting, old, new))
                pending += surface(changed, normal(changed))


def _by_rewriting(old: Term, new: Term, goal: Goal) -> Proof | None:
    equation = Goal((b.Eq(old, new),), goal.conclusion)
    proof = by(equation, "rewrite", (old, new), partial(by, rule="assumption"))
    return proof and Proof("keep", (equation.hypotheses,), (proof,))


def _learn_inverses(forward: Forward, *about: Term) -> None:
    for term in subterms(*about):
        if term.op == "inverse" and is_known(forward.goal, make("invertible", term.args[0])):
            statement = add_fact(forward, "inverse", M=term.args[0])
            detach(forward, statement)


def _showing(atom: Term, part: Term) -> Iterator[Term]:
    """Ways to write `atom` so that `part` is one of its subterms."""
    if part in set(subterms(atom)):
        yield atom
    if atom.op != "dot" or not s.is_array(part.sort):
        return
    wanted = normal(part)
    for left, matrices, right in _readings(atom):
        for start in range(len(matrices) + 1):
            before = reduce(lambda v, m: b.transpose(m) @ v, matrices[:start], left)
            if normal(_applied(matrices[start:], right)) == wanted:
                yield make("dot", before, part)
            for end in range(start + 1, len(matrices) + 1):
                if normal(reduce(Term.__matmul__, matrices[start:end])) == wanted:
                    yield make("dot", before, part @ _applied(matrices[end:], right))


def _applied(matrices: list[Term], vector: Term) -> Term:
    return reduce(lambda v, m: m @ v, reversed(matrices), vector)


def _readings(product: Term) -> Iterator[tuple[Term, list[Term], Term]]:
    """An inner product as u' A B ... v, from either end."""
    (left, before), (right, after) = map(_factors, product.args)
    matrices = [*[b.transpose(m) for m in reversed(before)], *after]
    yield left, matrices, right
    yield right, [b.transpose(m) for m in reversed(matrices)], left


def _factors(term: Term) -> tuple[Term, list[Term]]:
    """The last factor of a product, and the matrices before it."""
    if term.op != "matmul":
        return term, []
    (middle, first), (last, second) = map(_factors, term.args)
    return last, [*first, middle, *second]
