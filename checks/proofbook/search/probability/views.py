"""Writes a function of a draw as a function of something observed: a variable, a tuple or a family."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook.kernel.algebra.normal import normal
from proofbook.language.sorts import INT, widen
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, lam, make


def member_of(family: Term) -> Term:
    """The `lam` of a `sequence`, without the choice that blanks some of its places."""
    (function,) = family.args
    (entry,) = function.args
    if entry.op == "ite":
        entry = next((side for side in entry.args[1:] if side.op != "zero"), entry)
    return function.with_args([entry])


def places_in(term: Term, member: Term) -> list[Term]:
    """The indices, under no binder, at which `term` reads the family whose `member` is this `lam`."""
    found = [_place(part, member) for part in subterms(term)]
    return list(dict.fromkeys(place for place in found if place is not None))


def _place(term: Term, member: Term) -> Term | None:
    if term.op != member.args[0].op or any(arg.op == "lam" for arg in term.args):
        return None
    indices = (part for part in subterms(term, closed=False) if part.sort == INT)
    return next((index for index in indices if call(member, index) == term), None)


def _coordinates(observed: Term, name: Term) -> Iterator[tuple[Term, Term]]:
    if observed.op == "pair":
        yield from _coordinates(observed.args[0], make("first", name))
        yield from _coordinates(observed.args[1], make("second", name))
    else:
        yield observed, name


def view(term: Term, observed: Term, x: Term) -> Term | None:
    """A `lam` that gives `term` from `observed`, if that is all that it uses of the draw x.

    A family is read at any place, so the caller must prove that the places are not blank.
    """
    name = fresh("y", widen(observed.sort), term, observed)
    coordinates = dict(_coordinates(observed, name))
    families = [(member_of(part), at) for part, at in coordinates.items() if part.op == "sequence"]
    coordinates |= {normal(part): at for part, at in coordinates.items()} | {observed: name}

    def swapped(part: Term) -> Term:
        if x not in part.free:
            return part
        if part in coordinates:
            return coordinates[part]
        for member, at in families:
            if (place := _place(part, member)) is not None:
                return at[place]
        return part.with_args(map(swapped, part.args))

    seen = swapped(term)
    return None if x in seen.free else lam(name, seen)


def of_one_member(term: Term, member: Term, index: Term, x: Term) -> Term | None:
    """A function of the index and of the family's member there that gives `term`, if there is one."""
    function = view(term, call(member, index), x)
    return None if function is None else lam(index, function)
