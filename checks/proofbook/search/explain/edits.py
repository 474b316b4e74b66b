"""The statements that differ from a given one by one slip of the pen, the likeliest first."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.sorts import INT, SortError, is_array, is_number
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, as_term, make, num
from proofbook.search.refute.simplest import complexity

WEAKER = {"lt": "le", "gt": "ge"}
_OTHER_WAY = {"le": ("ge",), "lt": ("ge",), "ge": ("le",), "gt": ("le",), "eq": ("le", "ge"), "ne": ("eq",)}
_SQUARABLE = ("var", "bound", "at", "apply", "named", "abs", "expect", "sum", "add", "sub", "div", "mul")
_MAX_PUT_BACK = 10

Change = Callable[[Term], Iterable[Term]]


class Edit(NamedTuple):
    """`side` is left, right or relation. `kind` is a key of `KINDS`, or another such word."""

    statement: Term
    side: str
    kind: str


def edits(term: Term, change: Change) -> Iterator[Term]:
    """`term`, or one part of it, the rightmost first, replaced by each alternative that fits."""
    with suppress(SortError):
        yield from change(term)
    # The definition of an abbreviation is not the author's to get wrong.
    for place in reversed(range(term.op in ("named", "apply"), len(term.args))):
        for new in edits(term.args[place], change):
            with suppress(SortError):
                yield _without_ones(term.with_args((*term.args[:place], new, *term.args[place + 1 :])))


def _without_ones(term: Term) -> Term:
    if term.op == "mul" and b.ONE in term.args:
        return b.product_of([factor for factor in term.args if factor != b.ONE])
    return term.args[0] if term.op in ("div", "pow") and term.args[1] == b.ONE else term


def _roundings(term: Term) -> Iterator[Term]:
    if term.op == "num" and complexity(term) >= 8:
        value = term.data
        near = [value.limit_denominator(12), value.limit_denominator(1)]
        near += [Fraction(rounding(value * 10), 10) for rounding in (math.ceil, math.floor)]
        yield from (num(number) for number in dict.fromkeys(near) if number and number != value)


def _numbers(term: Term) -> Iterator[Term]:
    if term.op == "num":
        value = term.data
        near = dict.fromkeys([value + 1, value - 1, 2 * value, value / 2, value + 2, value - 2])
        is_alike = [n for n in near if n * value > 0 and n.denominator <= value.denominator]
        yield from map(num, is_alike if value else (1, -1))


def _summands(term: Term) -> list[Term]:
    if term.op == "sub":
        return [*_summands(term.args[0]), _negated(term.args[1])]
    return [*_summands(term.args[0]), *term.args[1:]] if term.op == "add" else [term]


def _negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else -term


def _added(terms: list[Term]) -> Term:
    result = terms[0]
    for term in terms[1:]:
        is_negative = term.op == "neg" or (term.op == "num" and term.data < 0)
        result = result - _negated(term) if is_negative else result + term
    return result


def _each_summand(term: Term, change: Change) -> Iterator[Term]:
    parts = _summands(term)
    for place in reversed(range(len(parts) if len(parts) > 1 else 0)):
        yield from (_added([*parts[:place], new, *parts[place + 1 :]]) for new in change(parts[place]))


def _signs(term: Term) -> Iterator[Term]:
    yield from _each_summand(term, lambda part: [_negated(part)])
    if term.op == "sub":
        yield term.args[1] - term.args[0]
    if term.op == "neg" or (term.op == "num" and term.data):
        yield _negated(term)
    if term.op in ("exp", "pow"):
        yield term.with_args([*term.args[:-1], _negated(term.args[-1])])


def _scaled(term: Term, factors: Iterable[Term | int] = (2,)) -> Iterator[Term]:
    if term.op == "neg":
        yield from map(_negated, _scaled(term.args[0], factors))
    elif term.op != "num":
        for factor in map(as_term, factors):
            yield make("mul", factor, *term.args) if term.op == "mul" else factor * term
            yield term / factor


def _factors(term: Term) -> Iterator[Term]:
    yield from _each_summand(term, _scaled)
    if term.op in FUNCTIONS:
        yield from (term.with_args([new]) for new in _scaled(term.args[0]))


def _limits(term: Term) -> Iterator[Term]:
    if term.sort == INT and term.op in ("var", "bound"):
        yield from (term + 1, term - 1)
    if term.op == "sum" and term.args[1] == b.ONE:
        yield term.with_args([term.args[0], b.ZERO, term.args[2]])
    if term.op == "sub" and term.sort == INT:
        yield term + 1
    if term.sort == INT and term.op in ("add", "sub") and term.args[1:] == (b.ONE,):
        yield term.args[0]


def _powers(term: Term) -> Iterator[Term]:
    if term.op in ("pow", "sqrt"):
        yield term.args[0]
    if term.op == "div" and term.args[0].op != "num":
        yield term.args[1] / term.args[0]
    if term.op in _SQUARABLE and is_number(term.sort):
        yield term**2


def _dropped(term: Term) -> Iterator[Term]:
    parts = _summands(term)
    for place in reversed(range(len(parts) if len(parts) > 1 else 0)):
        yield _added(parts[:place] + parts[place + 1 :])


KINDS: dict[str, Change] = {
    "rounding": _roundings,
    "number": _numbers,
    "sign": _signs,
    "factor": _factors,
    "index": _limits,
    "power": _powers,
    "extra term": _dropped,
}


# With a term gone or negated, an inequality often holds for no reason that its author had in mind.
_IN_EQUATIONS_ONLY = ("extra term", "sign")


def _put_back(side: Term, other: Term) -> Iterator[tuple[Term, str]]:
    """The side with a term, or a factor, that the other side has."""
    parts = [part for part in subterms(other, side) if part.op != "num" and part != other]
    terms = [part for whole in parts + [other] if whole.op in ("add", "sub") for part in _summands(whole)]
    for term in list(dict.fromkeys(terms))[:_MAX_PUT_BACK]:
        if term not in _summands(side):
            with suppress(SortError):
                yield from ((_added([side, new]), "lost term") for new in (term, _negated(term)))
    factors = [x for part in parts + [other] if part.op in ("mul", "div") for x in part.args if x.op != "num"]
    factors += [x for x in parts if x.op == "var"]
    factors = [x for x in dict.fromkeys(factors) if is_number(x.sort) and not x.loose][:_MAX_PUT_BACK]
    for new in (*_scaled(side, factors), *_each_summand(side, lambda part: _scaled(part, factors))):
        yield new, "lost factor"


def _made_whole(side: Term, other: Term) -> Iterator[Term]:
    """The side with a term put back into a bracket, where the other side has that bracket whole."""
    whole: dict[Term, list[Term]] = {}
    for part in subterms(*other.args, closed=False):
        terms = _summands(part)
        for place in range(len(terms) if len(terms) > 1 else 0):
            rest = _added(terms[:place] + terms[place + 1 :])
            if rest.loose == part.loose:
                whole.setdefault(rest, []).append(part)
    found = edits(side, lambda part: dict.fromkeys(whole.get(part, ())) if part != side else ())
    return (new for new in found if not new.loose)


def _of_the_sides(relation: Term) -> Iterator[Edit]:
    left, right = relation.args

    def with_sides(first: Term, second: Term, side: str, kind: str) -> Iterator[Edit]:
        if first != second:
            with suppress(SortError):
                yield Edit(make(relation.op, first, second), side, kind)

    for kind, change in KINDS.items():
        if relation.op != "eq" and kind in _IN_EQUATIONS_ONLY:
            continue
        for new in edits(right, change):
            yield from with_sides(left, new, "right", kind)
        # If the right side has lost a symbol, some change on the left is bound to make it cancel.
        for new in edits(left, change) if relation.op != "eq" or left.free <= right.free else ():
            yield from with_sides(new, right, "left", kind)
        if kind == "factor":
            negated = [_negated(right)] if relation.op == "eq" else []
            for new in (*negated, *_scaled(right, (2, 3, 4, 8))):
                yield from with_sides(left, new, "right", "scale")
    for new in _made_whole(right, left) if relation.op == "eq" else ():
        yield from with_sides(left, new, "right", "short bracket")
    for new, kind in _put_back(right, left):
        yield from with_sides(left, new, "right", kind)


def near_misses(statement: Term) -> Iterator[Edit]:
    """None has the same tree on both sides. What is said almost surely is changed within."""
    if statement.op == "almost":
        law, event = statement.args
        for edit in near_misses(event.args[0]):
            yield edit._replace(statement=statement.with_args([law, event.with_args([edit.statement])]))
    if statement.op not in _OTHER_WAY or not (is_number(sort := statement.args[0].sort) or is_array(sort)):
        return
    weak = make(WEAKER.get(statement.op, statement.op), *statement.args)
    turned = [
        Edit(make(op, *statement.args), "relation", "direction")
        for op in _OTHER_WAY[statement.op]
        if is_number(sort) or op == "eq"
    ]
    if statement.op == "eq":
        yield from _of_the_sides(weak)
        yield from turned
        return
    if weak != statement:
        yield Edit(weak, "relation", "strictness")
    changed = _of_the_sides(weak)
    for edit in changed:
        if edit.kind != "rounding":
            yield from turned
            yield edit
            break
        yield edit
    else:
        yield from turned
    yield from changed
