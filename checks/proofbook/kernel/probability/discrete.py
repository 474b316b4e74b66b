"""Spells out what ranges over a few known values: a discrete law, or a short run of integers."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from math import ceil, floor

from proofbook.kernel.algebra import normal as N
from proofbook.language import build as b
from proofbook.language.build import TRUE, And, Eq, Or
from proofbook.language.meaning import own_condition
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, call, make, num, shift

MAX_OUTCOMES = 256

Outcomes = list[tuple[Term, Term]]


def outcomes(law: Term) -> tuple[Outcomes, Term] | None:
    """The weights and values of a discrete law, and the condition for it to be a law."""
    if law.op == "finite":
        return list(zip(law.args[::2], law.args[1::2], strict=True)), own_condition(law)
    first = outcomes(law.args[0]) if law.op in ("power", "bind") else None
    if first is None:
        return None
    draws, valid = first
    if law.op == "power":
        size = N.normal(law.args[1])
        if (
            size.op != "num"
            or not 0 <= size.data <= N.MAX_UNROLLED_TERMS
            or len(draws) ** size.data > MAX_OUTCOMES
        ):
            return None
        return [_sample(law, drawn) for drawn in product(draws, repeat=int(size.data))], valid
    result: Outcomes = []
    for weight, value in draws:
        second = outcomes(N.normal(call(law.args[1], value)))
        if second is None or len(result) + len(second[0]) > MAX_OUTCOMES:
            return None
        result += [(weight * inner, outcome) for inner, outcome in second[0]]
        valid = And(valid, second[1])
    return result, valid


def _sample(law: Term, drawn: tuple[tuple[Term, Term], ...]) -> tuple[Term, Term]:
    place, entry = Term("bound", (), (0, INT)), Term("zero", (), law.sort.args[0].args[0])
    for index, (_, value) in enumerate(drawn, 1):
        entry = b.ite(Eq(place, index), shift(value, 1), entry)
    return b.product_of([weight for weight, _ in drawn]), make("sequence", Term("lam", (entry,), INT, "i"))


def over_outcomes(term: Term, draws: Outcomes) -> Term:
    """What an `expect`, `integrable` or `almost` term comes to on a discrete law."""
    f = term.args[1]
    if term.op == "expect":
        return b.total([weight * call(f, value) for weight, value in draws])
    return And(*[Or(Eq(w, 0), call(f, value)) for w, value in draws]) if term.op == "almost" else TRUE


def _run(conditions: list[Term]) -> range | None:
    """The few integers that these normal conditions leave to a binder's variable, or some more."""
    place = Term("bound", (), (0, INT))
    lows: list[Fraction] = []
    highs: list[Fraction] = []
    for condition in conditions:
        poly = N.polynomial(condition.args[0]) if condition.op == "ge" else {}
        slope = poly.get(((place, 1),))
        if slope and poly.keys() <= {((place, 1),), ()}:
            (lows if slope > 0 else highs).append(-poly.get((), 0) / slope)
    if not lows or not highs or min(highs) - max(lows) >= N.MAX_UNROLLED_TERMS:
        return None
    return range(ceil(max(lows)), floor(min(highs)) + 1)


def spell_out(term: Term) -> Term | None:
    """An equal term without the outermost binder of `term`, whose arguments are normal."""
    if term.op in ("expect", "integrable", "almost"):
        found = outcomes(term.args[0])
        return over_outcomes(term, found[0]) if found and found[1] == TRUE else None
    if term.op not in ("forall", "sup", "has_sup") or term.args[0].data != INT:
        return None
    (body,) = term.args[0].args
    run = _run(list(b.conjuncts(b.Not(body) if term.op == "forall" else body)))
    if run is None:
        return None
    cases = [N.normal(call(term.args[0], num(k))) for k in run]
    if term.op == "forall":
        return And(*cases)
    if not cases or any(case != TRUE for case in cases):
        return None
    values = [call(term.args[1], num(k)) for k in run]
    return TRUE if term.op == "has_sup" else b.Max(*values) if len(values) > 1 else values[0]
