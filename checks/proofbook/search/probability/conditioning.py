"""Conditional means: what holds under a conditional law, and what it treats as known."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.independence import independent_parts
from proofbook.language.memory import remembered
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, open_lam, substitute
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import is_known
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import Search
from proofbook.search.probability.scopes import almost_surely, by_equal_arguments, rewritten
from proofbook.search.probability.views import view


@remembered(1 << 13)
def _conditionals(term: Term) -> tuple[Term, ...]:
    return tuple(part for part in subterms(term, closed=False) if part.op == "conditional")


def observations(law: Term, *terms: Term) -> list[Term]:
    """The functions of a draw from `law` on which these terms condition, the first seen first."""
    found: dict[Term, Term] = {}
    for term in terms:
        for part in _conditionals(term):
            if part.args[0] == law and not part.args[1].loose:
                found.setdefault(normal(part.args[1]), part.args[1])
    return list(found.values())


def learn_conditional_laws(prover: Search, forward: Forward, law: Term) -> None:
    """Under almost every conditional law, what is given is known, and what `law` has is kept: its means
    exist, and what is almost sure stays so."""
    goal = forward.goal
    for observed in observations(law, goal.conclusion) or observations(law, *goal.hypotheses[::-1])[:2]:
        prover.use(forward, "conditional_given", D=law, g=observed)
        for hypothesis in goal.hypotheses:
            if hypothesis.op not in ("almost", "integrable") or hypothesis.args[0] != law:
                continue
            function = hypothesis.args[1]
            if hypothesis.op == "almost" and not _conditionals(function):
                prover.use(forward, "conditional_almost", Pr=law, Y=observed, A=function)
            elif hypothesis.op == "integrable" and s.is_number(function.args[0].sort):
                prover.use(forward, "tower", Pr=law, Y=observed, X=function)
                _learn_if_independent(prover, forward, law, observed, function)
            elif hypothesis.op == "integrable" and function.args[0].sort.kind == "vector":
                prover.use(forward, "conditional_vector_mean", Pr=law, Y=observed, U=function)


def _learn_if_independent(prover: Search, forward: Forward, law: Term, observed: Term, f: Term) -> None:
    """What is independent of the condition has its plain mean."""
    x, body = open_lam(f, *forward.goal.terms)
    for base, *sides in filter(None, map(independent_parts, forward.goal.hypotheses)):
        for name, (ours, theirs) in (("second", sides), ("first", sides[::-1])):
            if base == law and normal(theirs) == normal(observed) and (g := view(body, call(ours, x), x)):
                prover.use(forward, f"given_the_independent_{name}", Pr=law, X=sides[0], Y=sides[1], f=g)


def by_the_tower_law(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    """Add the mean of a conditional mean."""
    if body.op != "expect" or body.args[0].op != "conditional" or x in body.args[1].free:
        return False
    base, observed, value = body.args[0].args
    is_given = normal(base) == normal(law) and normal(call(observed, x)) == value
    if is_given and body.sort.kind == "vector":
        return prover.use(forward, "vector_tower", Pr=law, Y=observed, U=body.args[1])
    return is_given and prover.use(forward, "tower", Pr=law, Y=observed, X=body.args[1])


def with_given_values(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> Term | None:
    """`body` with the parts that a conditional law knows taken at the outcome that it is conditional on.
    Their equality, almost surely under `law`, is added."""
    _, observed, value = law.args
    outcomes = [y for y in value.free if y.sort == x.sort and normal(call(observed, y)) == normal(value)]
    if not outcomes or next(_readable(body, call(observed, x), x), None) is None:
        return None

    def derive(inner: Forward) -> Term | None:
        changes: dict[Term, Term] = {}
        pending = list(_readable(body, call(observed, x), x))
        while pending:
            part, function = pending.pop()
            there = substitute(part, {x: outcomes[0]})
            if prover.attempt(
                partial(_is_given, prover, inner, law, x, part, there, function), Allowance.SIDE
            ):
                changes[part] = there
            else:
                pending += [found for arg in part.args for found in _readable(arg, call(observed, x), x)]
        result = rewritten(inner, body, changes)
        return None if result == body else b.Eq(body, result)

    equation = almost_surely(forward, law, x, derive)
    return None if equation is None else equation.args[1]


def _readable(term: Term, observed: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """The largest parts of `term` that may be functions of what is observed, with those functions."""
    if x not in term.free or term.op == "lam":
        return
    function = view(term, observed, x) if s.is_value(term.sort) else None
    if function is not None:
        yield term, function
    else:
        for arg in term.args:
            yield from _readable(arg, observed, x)


def _is_given(
    prover: Search, forward: Forward, law: Term, x: Term, part: Term, there: Term, function: Term
) -> bool:
    _, observed, value = law.args
    seen = call(observed, x)
    if not is_known(forward.goal, b.Eq(seen, value)):
        return False
    steps = b.Eq(part, call(function, seen)), b.Eq(there, call(function, value))
    if not all(forward.have(step, partial(by_equal_arguments, prover)) for step in steps):
        return False
    # Each side is the same function, of two values that are equal.
    chain = Forward(forward.goal.show(b.Eq(part, there)))
    if normal(part) != normal(call(function, seen)):
        chain.step("rewrite", (part, call(function, seen)), Proof("assumption"))
    chain.step("restate", (b.Eq(call(function, seen), there),))
    chain.step("rewrite", (seen, value), Proof("assumption"))
    return forward.have(b.Eq(part, there), lambda _: chain.conclude())
