"""The shapes of a relation that the tactics look for."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from proofbook.kernel import Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.functions import FUNCTIONS
from proofbook.language.memory import remembered
from proofbook.language.terms import Term

QUANTIFIED = ("forall", "exists", "almost", "integrable", "has_sup")
BINDERS = ("expect", "sum", "product", "sup")
_RING = ("add", "sub", "neg", "mul", "div")
_ARITHMETIC = (*_RING, "pow", "abs", "min", "max", "sign", "floor", "ceiling", "ite", "indicator", "binomial")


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


def as_a_multiple(term: Term, belongs: Callable[[Term], bool]) -> tuple[Term, Term] | None:
    """A factor and one member of a family, if their product is all of `term`."""
    parts = linear_parts(term, belongs, b.ONE)
    return parts[0] if len(parts) == 1 and normal(parts[0][0] * parts[0][1]) == normal(term) else None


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


def facing(statement: Term) -> Term:
    """An inequality with its smaller side first."""
    flipped = {"ge": "le", "gt": "lt"}.get(statement.op)
    return Term(flipped, statement.args[::-1]) if flipped else statement


def is_opaque(term: Term) -> bool:
    """Whether it is a number into which arithmetic does not look, though it is not a variable."""
    return (
        s.is_number(term.sort) and bool(term.args) and term.op not in _ARITHMETIC and term.op not in FUNCTIONS
    )


@remembered(1 << 13)
def notable(term: Term) -> tuple[Term, ...]:
    """The numbers in it, under no binder, that the ring laws do not take apart."""
    return tuple(
        part
        for part in surface(term)
        if s.is_number(part.sort) and part.args and part.free and not _is_ring(part)
    )


def _is_whole_power(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op == "num" and term.args[1].sort == s.INT


@remembered(1 << 12)
def leanings(relation: Term) -> dict[Term, int]:
    """For each subterm, by its normal form: 1 if the inequality gains as it grows, -1 if it loses, or 0.

    This is a guess, which takes every factor to be positive.
    """
    found: dict[Term, int] = {}
    smaller, larger = facing(relation).args if relation.op in ("le", "lt", "ge", "gt") else (b.ZERO, b.ZERO)
    pending = [(smaller, -1), (larger, 1)]
    while pending:
        term, way = pending.pop()
        if term.free and s.is_number(term.sort):
            found[normal(term)] = way if found.get(normal(term), way) == way else 0
        if not is_opaque(term) and term.op not in ("indicator", "ite"):
            pending += [(arg, way * _direction(term, place)) for place, arg in enumerate(term.args)]
    return found


def _is_ring(term: Term) -> bool:
    return term.op in _RING or _is_whole_power(term)


def _looks_negative(term: Term) -> bool:
    if term.op in ("mul", "div"):
        return sum(map(_looks_negative, term.args)) % 2 == 1
    return term.op == "neg" or (term.op == "num" and term.data < 0)


def _direction(term: Term, place: int) -> int:
    op, args = term.op, term.args
    if op in FUNCTIONS:
        return bool(FUNCTIONS[op].rises) - bool(FUNCTIONS[op].falls)
    if op in ("mul", "div", "pow"):
        others = [arg for index, arg in enumerate(args) if index != place]
        way = -1 if sum(map(_looks_negative, others)) % 2 else 1
        return -way if (op, place) == ("div", 1) else way
    return 0 if op == "abs" else -1 if (op, place) in (("neg", 0), ("sub", 1)) else 1


def is_finite(term: Term) -> bool:
    """Whether it is a sum or a product of numbers between two integers."""
    is_ranged = term.op in ("sum", "product") and all(limit.sort == s.INT for limit in term.args[1:])
    return is_ranged and s.is_number(term.sort)


def whole_reals(goal: Goal) -> list[Term]:
    """The real variables that a hypothesis says are whole, as it does of the limits of a sum."""
    found = [h.args[1] for h in goal.hypotheses if h.op == "eq" and h.args[0].op == "floor"]
    return [x for x in found if x.op == "var" and x.sort == s.REAL and b.is_integer(x) in goal.hypotheses]


def each_term(statement: Term, index: Term, ranged: Term) -> Term:
    """That a statement holds at each index of a sum or a product."""
    return b.ForAll(index, b.Implies(b.between(index, ranged.args[1], ranged.args[2]), statement))


def has_unknown_terms(goal: Goal) -> bool:
    """Whether the conclusion reads a sequence or an unknown function. The rest is for `analysis`."""
    return _reads_unknowns(goal.conclusion)


@remembered(1 << 13)
def _reads_unknowns(term: Term) -> bool:
    return term.op in ("at", "apply", "component") or any(map(_reads_unknowns, term.args))


def signed_terms(term: Term) -> list[Term]:
    """The terms of a sum as it is written, each with its sign."""
    if term.op == "add":
        return [part for arg in term.args for part in signed_terms(arg)]
    if term.op in ("sub", "neg"):
        kept = signed_terms(term.args[0]) if term.op == "sub" else []
        return [*kept, *[part.args[0] if part.op == "neg" else -part for part in signed_terms(term.args[-1])]]
    return [term]


@remembered(1 << 13)
def opaque_terms(statement: Term) -> frozenset[Term]:
    """In normal form."""
    return frozenset(filter(is_opaque, notable(normal(statement))))


def on_its_terms(goal: Goal) -> tuple[Term, ...]:
    """The hypotheses with no mean, sum or the like that the conclusion lacks, less the domains of powers."""
    ours = opaque_terms(goal.conclusion)
    plain = [h for h in goal.hypotheses if h.op != "or" or all(t.op != "floor" for t in notable(h))]
    return tuple(h for h in plain if opaque_terms(h) <= ours)


def unspent(goal: Goal) -> tuple[Term, ...]:
    """The hypotheses, less each implication or disjunction of which the others say more."""
    known = set(goal.hypotheses)

    def is_spent(hypothesis: Term) -> bool:
        ways = {"implies": hypothesis.args[1:], "or": hypothesis.args}.get(hypothesis.op, ())
        return any(known.issuperset(b.conjuncts(way)) for way in ways)

    return tuple(h for h in goal.hypotheses if not is_spent(h))
