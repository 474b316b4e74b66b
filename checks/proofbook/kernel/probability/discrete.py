"""Spells out what ranges over a few known values: a discrete law, or a short run of integers."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from math import ceil, floor, prod

from proofbook.kernel.algebra import normal as N
from proofbook.language import build as b
from proofbook.language.build import TRUE, And, Eq, Or
from proofbook.language.meaning import own_condition
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, call, make, num, shift

MAX_OUTCOMES = 256

Outcomes = list[tuple[Term, Term]]


def outcomes(law: Term, *readers: Term) -> tuple[Outcomes, Term] | None:
    """The weights and values of a discrete law, and the condition for it to be a law.

    An infinite product is discrete only as far as the `readers`, which are functions of its draw, can tell.
    """
    if law.op == "finite":
        return list(zip(law.args[::2], law.args[1::2], strict=True)), own_condition(law)
    if law.op == "power":
        size = N.normal(law.args[1])
        is_small = size.op == "num" and 0 <= size.data <= N.MAX_UNROLLED_TERMS
        base = outcomes(law.args[0]) if is_small else None
        if base is None:
            return None
        return _samples(law, {num(place + 1): base for place in range(int(size.data))}, base[1])
    if law.op == "draws":
        read = [_places(reader.args[0], 0) for reader in readers]
        if not read or None in read:
            return None
        places = [place for some in read for place in some or ()]
        return _samples(law, {place: outcomes(N.normal(call(law.args[0], place))) for place in places}, TRUE)
    if law.op == "ite":
        test = b.indicator(law.args[0])
        return _mixed([(test, law.args[1]), (1 - test, law.args[2])], TRUE, readers)
    if law.op == "bind" and (first := outcomes(law.args[0], law.args[1])):
        return _mixed([(w, N.normal(call(law.args[1], value))) for w, value in first[0]], first[1], readers)
    return _given_an_atom(law, readers) if law.op == "conditional" and readers else None


def _mixed(parts: Outcomes, valid: Term, readers: tuple[Term, ...]) -> tuple[Outcomes, Term] | None:
    result: Outcomes = []
    for weight, law in parts:
        found = outcomes(law, *readers)
        if found is None or len(result) + len(found[0]) > MAX_OUTCOMES:
            return None
        result += [(weight * inner, outcome) for inner, outcome in found[0]]
        valid = And(valid, found[1])
    return result, valid


def _samples(
    law: Term, at: dict[Term, tuple[Outcomes, Term] | None], valid: Term
) -> tuple[Outcomes, Term] | None:
    """A draw for each place. If two places are in fact one, it gets one of their draws in every outcome."""
    each = [found for found in at.values() if found is not None]
    if len(each) < len(at) or prod(len(draws) for draws, _ in each) > MAX_OUTCOMES:
        return None
    result = []
    for drawn in product(*[draws for draws, _ in each]):
        index, entry = Term("bound", (), (0, INT)), Term("zero", (), law.sort.args[0].args[0])
        for place, (_, value) in zip(at, drawn, strict=True):
            entry = b.ite(Eq(index, shift(place, 1)), shift(value, 1), entry)
        weight = b.product_of([weight for weight, _ in drawn])
        result.append((weight, make("sequence", Term("lam", (entry,), INT, "i"))))
    return result, And(valid, *[condition for _, condition in each])


def _places(body: Term, depth: int) -> list[Term] | None:
    """The places at which `body` reads the sequence that is bound at `depth`, if they are fixed."""
    if all(index != depth for index, _ in body.loose):
        return []
    if body.op == "at" and body.args[0].op == "bound" and body.args[0].data[0] == depth:
        place = body.args[1]
        return [shift(place, -depth - 1)] if all(index > depth for index, _ in place.loose) else None
    inner = [_places(arg, depth + (body.op == "lam")) for arg in body.args]
    return None if not inner or None in inner else [place for some in inner for place in some or ()]


def _given_an_atom(given: Term, readers: tuple[Term, ...]) -> tuple[Outcomes, Term] | None:
    """Only where y has positive probability do all versions of a conditional law agree."""
    law, g, y = given.args
    found = outcomes(law, g, *readers)
    if found is None:
        return None
    kept = [(N.normal(w * b.indicator(_equal(N.normal(call(g, x)), y))), x) for w, x in found[0]]
    mass = b.total([weight for weight, _ in kept])
    return [(w / mass, x) for w, x in kept if w != b.ZERO], And(found[1], N.normal(mass > 0))


def _equal(left: Term, right: Term) -> Term:
    return And(*map(_equal, left.args, right.args)) if left.op == right.op == "pair" else Eq(left, right)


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


def _over_a_law(term: Term) -> Term | None:
    found = outcomes(*term.args)
    return over_outcomes(term, found[0]) if found and found[1] == TRUE else None


def _over_a_run(term: Term) -> Term | None:
    if term.args[0].data != INT:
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


# Each gives an equal term without the outermost binder of one whose arguments are normal.
N.SPELLINGS.update(expect=_over_a_law, integrable=_over_a_law, almost=_over_a_law)
N.SPELLINGS.update(forall=_over_a_run, sup=_over_a_run, has_sup=_over_a_run)
