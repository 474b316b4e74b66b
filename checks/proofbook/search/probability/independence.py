"""Uses independence and equal distributions to take the mean of a monomial apart."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language.independence import family_independence, independent_parts
from proofbook.language.memory import remembered
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, call, fresh, lam, open_lam
from proofbook.search.core.budget import Allowance
from proofbook.search.core.steps import Forward, by
from proofbook.search.core.tactics import Search
from proofbook.search.probability.events import learn_equivalence, quantified
from proofbook.search.probability.monomials import as_one_sum, is_finite_range, summands
from proofbook.search.probability.scopes import by_equal_arguments
from proofbook.search.probability.views import of_one_member, places_in, view


@remembered(1 << 12)
def _family_of(statement: Term) -> tuple[Term, Term] | None:
    """The law and the family, if `statement` says that the family is independent."""
    if statement.op != "forall" or statement.args[0].data != INT:
        return None
    i, body = open_lam(statement.args[0])
    parts = independent_parts(body)
    if parts is None or family_independence(parts[0], lam(i, parts[1])) != statement:
        return None
    return parts[0], lam(i, parts[1])


def has_independence(goal: Goal, law: Term) -> bool:
    """Whether some functions of a draw from `law` are known to be independent."""
    known = [_family_of(h) or independent_parts(h) for h in goal.hypotheses]
    return law.op == "power" or any(parts and parts[0] == law for parts in known)


def families(prover: Search, forward: Forward, law: Term) -> list[Term]:
    """The independent families under `law`, as functions of an index and a draw. A sample is one."""
    if law.op == "power" and all((_family_of(h) or (None,))[0] != law for h in forward.goal.hypotheses):
        prover.use(forward, "sample_independent", D=law.args[0], n=law.args[1])
    return [found[1] for h in forward.goal.hypotheses if (found := _family_of(h)) and found[0] == law]


def member_at(family: Term, x: Term) -> Term:
    """The family at the draw x, as a function of the index."""
    i = fresh(family.hint or "i", INT, family, x)
    return lam(i, call(family, i, x))


def _sources(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs of independent functions that may bear on `body`."""
    for hypothesis in forward.goal.hypotheses:
        parts = independent_parts(hypothesis)
        if parts and parts[0] == law and not _is_all_the_others(parts[2]):
            yield parts[1:]
    for family in families(prover, forward, law):
        statement = family_independence(law, family)
        for place in places_in(body, member_at(family, x)):
            if x not in place.free:
                forward.step("specialise", (statement, place))
                if parts := independent_parts(call(statement.args[0], place)):
                    yield parts[1:]


def _is_all_the_others(g: Term) -> bool:
    return g.args[0].op == "sequence" and g.args[0].args[0].args[0].op == "ite"


def split(
    prover: Search, forward: Forward, law: Term, x: Term, parts: list[Term], join: str
) -> tuple[Term, Term, dict[str, Term]] | None:
    """The sum or the product (`join`) of `parts` as that of two independent functions of the draw.

    It gives the two, and values for a lemma that assumes X independent of Y, U = f(X) and V = g(Y).
    """
    combined = b.total if join == "sum" else b.product_of
    for first, second in _sources(prover, forward, law, x, combined(parts)) if len(parts) > 1 else ():
        ours = [part for part in parts if view(part, call(first, x), x)]
        u, v = combined(ours), combined([part for part in parts if part not in ours])
        if values := _as_functions(prover, forward, law, x, (u, first), (v, second)):
            return u, v, values
    return None


def _as_functions(
    prover: Search, forward: Forward, law: Term, x: Term, *sides: tuple[Term, Term]
) -> dict[str, Term] | None:
    """Each of two values as a function of the independent variable that it comes with."""
    (u, first), (v, second) = sides
    f, g = view(u, call(first, x), x), view(v, call(second, x), x)
    if f is None or g is None or x not in u.free or x not in v.free:
        return None
    equations = b.Eq(u, call(f, call(first, x))), b.Eq(v, call(g, call(second, x)))
    is_shown = all(_surely_equal(prover, forward, law, x, equation) for equation in equations)
    return {"Pr": law, "X": first, "Y": second, "f": f, "g": g} if is_shown else None


def _of_an_inner_product(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    is_mixed = body.op == "dot" and body.args[0] != body.args[1] and all(x in u.free for u in body.args)
    for first, second in _sources(prover, forward, law, x, body) if is_mixed else ():
        for u, v in (body.args, body.args[::-1]):
            if values := _as_functions(prover, forward, law, x, (u, first), (v, second)):
                return prover.use(forward, "independent_inner_product", U=lam(x, u), V=lam(x, v), **values)
    return False


def _surely_equal(prover: Search, forward: Forward, law: Term, x: Term, equation: Term) -> bool:
    def tactic(goal: Goal) -> Proof | None:
        return by(goal, "assumption") or by(goal, "almost_surely", (x,), partial(by_equal_arguments, prover))

    return forward.have(
        b.Almost(equation, x, law), lambda goal: prover.attempt(partial(tactic, goal), Allowance.TERMWISE)
    )


def factorised(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> Term | None:
    """Add the mean of a monomial as a product of means. Give the function that this was said of, which
    differs from `body` where an exponential was split."""
    if _of_an_inner_product(prover, forward, law, x, body):
        return body
    (monomial,) = polynomial(body)
    parts = [b.product_of(P.factors([factor])) for factor in monomial if factor[0].op != "exp"]
    exponent = b.total([k * atom.args[0] for atom, k in monomial if atom.op == "exp"])
    parts += [b.exp(factor * part) for factor, part in summands(exponent, x)[1]]
    if found := split(prover, forward, law, x, parts, "product"):
        u, v, values = found
        if prover.use(forward, "independent_product", U=lam(x, u), V=lam(x, v), **values):
            return u * v
    return body if _over_a_range(prover, forward, law, x, body) else None


def over_members(
    prover: Search, forward: Forward, law: Term, x: Term, terms: Term, low: Term, high: Term
) -> dict[str, Term] | None:
    """Values for a lemma about F(i, X_i) for i from a to n, if the `lam` of `terms` is of that form."""
    i, term = open_lam(terms, x, *forward.goal.terms)
    for family in families(prover, forward, law):
        if function := of_one_member(term, member_at(family, x), i, x):
            return {"Pr": law, "X": family, "F": function, "a": low, "n": high}
    return None


def _over_a_range(prover: Search, forward: Forward, law: Term, x: Term, body: Term) -> bool:
    if body.op == "indicator" and (event := quantified(body.args[0], x, *forward.goal.terms)):
        each = event if event.is_every else event.denial
        values = over_members(prover, forward, law, x, lam(each.place, each.member), each.low, each.high)
        name = "family_intersection" if event.is_every else "family_union"
        if values is None or not learn_equivalence(prover, forward, law, x, body.args[0], event):
            return False
        return prover.use(forward, name, A=lam(x, body.args[0]), **values)
    name, binder = "family_product", body
    if body.op == "exp" and (found := as_one_sum(body.args[0], x, *forward.goal.terms)):
        name, binder = "family_exponential", found[1]
    elif body.op != "product" or not is_finite_range(body, x):
        return False
    values = over_members(prover, forward, law, x, *binder.args)
    return values is not None and prover.use(forward, name, **values)


@remembered(1 << 12)
def _equal_laws(statement: Term) -> tuple[Term, Term, Term] | None:
    """The law of the draw and two functions of it, if `statement` says that they have one distribution."""
    if statement.op != "eq" or any(side.op != "bind" for side in statement.args):
        return None
    points = [side.args[1].args[0] for side in statement.args]
    if statement.args[0].args[0] != statement.args[1].args[0]:
        return None
    if any(point.op != "finite" or point.args[::2] != (b.ONE,) for point in points):
        return None
    left, right = (
        side.args[1].with_args([point.args[1]]) for side, point in zip(statement.args, points, strict=True)
    )
    return statement.args[0].args[0], left, right


def twins(
    forward: Forward, law: Term, x: Term, body: Term, backwards: bool = False
) -> Iterator[dict[str, Term]]:
    """Values X, Y and f such that `body` is f(X), and X is known to have the distribution of Y, or with
    `backwards` Y that of X."""
    # An equation may be known both ways round, and is used only as it was first stated.
    first = {normal(h): h for h in reversed(forward.goal.hypotheses) if h.op == "forall" or _equal_laws(h)}
    for hypothesis in reversed(first.values()):
        instances = [hypothesis]
        if hypothesis.op == "forall" and hypothesis.args[0].data == INT:
            i, each = open_lam(hypothesis.args[0], x)
            general = _equal_laws(each)
            places = places_in(body, lam(i, call(general[1], x))) if general and general[0] == law else []
            if len(places) != 1 or x in places[0].free:
                continue
            forward.step("specialise", (hypothesis, places[0]))
            instances = [call(hypothesis.args[0], places[0])]
        for base, *sides in filter(None, map(_equal_laws, instances)):
            ours, theirs = sides[::-1] if backwards else sides
            if base == law and normal(ours) != normal(theirs) and (f := view(body, call(ours, x), x)):
                yield {"Pr": law, "X": ours, "Y": theirs, "f": f}
