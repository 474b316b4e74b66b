"""Tells `x_i`, a term of a sequence, from `sigma_s`, a name with a label."""

from __future__ import annotations

import re
from collections.abc import Iterable

from proofbook.language.sorts import SortError

_USUAL_INDICES = tuple("ijklmnt")


def split(name: str) -> tuple[str, str]:
    """The name without its last subscript, and that subscript: `x_i'` gives `x'` and `i`."""
    found = re.fullmatch(r"(.+)_([^_']+)('*)", name)
    return (found[1] + found[3], found[2]) if found else (name, "")


def _is_generic(base: str, subscript: str, texts: list[set[str]]) -> bool:
    """Whether a given such as `x_i >= 0` is about the x_1 and x_2 of the claim. Else it would be idle."""
    claimed, *assumed = [{other for stem, other in map(split, names) if stem == base} for names in texts]
    is_alone = all(others == {subscript} for others in assumed if subscript in others)
    return subscript in _USUAL_INDICES and bool(claimed) and subscript not in claimed and is_alone


class Subscripts:
    """What one claim shows of its subscripts. It is known only at the end, so the claim is then read again.

    A name is a sequence if one of its subscripts is an index: a bound variable, or a letter that is an index
    elsewhere. A declared integer is one too, unless it is the name's only subscript, when nothing differs.
    So is a usual index letter that a given has and the claim lacks.
    """

    def __init__(self, integers: Iterable[str]) -> None:
        self.sequences: set[str] = set()
        self.indices: set[str] = set()
        # The variables of integrals, limits and derivatives.
        self.moving: set[str] = set()
        self._integers = set(integers)
        # For each text, the claim first, the names with a subscript that were read as plain symbols.
        self._labelled: list[set[str]] = []

    def begin_text(self) -> None:
        """Go on to the next of the claim and its givens."""
        self._labelled.append(set())

    def note_label(self, name: str) -> None:
        """Record that a name with a subscript was read as a plain symbol."""
        self._labelled[-1].add(name)

    def settle(self) -> bool:
        """Learn from the last reading. It stands if this gives True, and otherwise must be repeated."""
        texts, self._labelled = self._labelled, []
        labelled = sorted(set().union(*texts))
        pairs = [split(name) for name in labelled]
        bases = [base for base, _ in pairs]
        found = {base for base, subscript in pairs if _is_generic(base, subscript, texts)}
        for base, subscript in pairs:
            is_one_of_several = subscript in self._integers and bases.count(base) > 1
            if subscript in self.indices or is_one_of_several or self.is_term(base, subscript):
                found.add(base)
        self.sequences |= found
        if not found:
            for name in labelled:
                self._require_no_hidden_index(name)
        return not found

    def is_term(self, base: str, subscript: str) -> bool:
        """Whether `base_subscript` is a term of a sequence."""
        return base in self.sequences and self.may_index(subscript)

    def may_index(self, subscript: str) -> bool:
        """Whether a sequence's subscript is an index, and not a word as in `x_max`."""
        return subscript.isdecimal() or len(subscript) == 1 or subscript in self.indices

    def _require_no_hidden_index(self, name: str) -> None:
        base, *parts = name.rstrip("'").split("_")
        letters = self.indices | self._integers
        for part in parts:
            if part in self.moving:
                raise SortError(f"{name} would not vary with {part}: declare 'function {base}', or rename it")
            is_pair = len(part) == 2 and all(x in letters or x.isdecimal() for x in part)
            if part in self.indices or (is_pair and not self.indices.isdisjoint(part)):
                raise SortError(f"{name} hides an index: write {base}[i, j] for a term, or rename the symbol")
