"""What a section says of its symbols, before or after a display, in a form that is not a relation to use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from proofbook.documents.chains import Chain, chains_of
from proofbook.documents.conventions import Convention
from proofbook.documents.descriptions import Description
from proofbook.documents.nodes import ZERO, Node, symbols
from proofbook.documents.parser import Usage
from proofbook.documents.relations import read_side
from proofbook.documents.scanner import Math
from proofbook.documents.source.tokens import Token, Unread, spell, split

_LISTED = re.compile(r"\\\{(?!.*(dots|\.\.)).*\\\}")
_NOT_REAL = re.compile(r"\\mathbb\s*\{?(C|R\}?\^)")
_COMPLEX = re.compile(r"\\mathbb\s*\{?C")
_ALL_COMPLEX = re.compile(
    r"\b(over the (field of )?complex"
    r"|(numbers|scalars|variables|symbols|quantities) (here |below )?are complex)\b",
    re.IGNORECASE,
)
_TENDS = ("=", r"\approx", r"\to", r"\equiv")


class Cues(NamedTuple):
    zeros: frozenset[str] = frozenset()  # the letters in whatever is set equal to zero
    restricted: frozenset[str] = frozenset()  # those that are put in a listed set, such as {-1, 1}
    not_real: frozenset[Node] = frozenset()  # the symbols that are said to be complex, or arrays
    described: frozenset[Node] = frozenset()  # those that words such as "unit" or "idempotent" restrict
    orthogonal: frozenset[Node] = frozenset()
    complex: frozenset[Node] = frozenset()
    all_complex: bool = False
    conventions: tuple[Convention, ...] = ()


def _read(*sides: list[Token]) -> Iterator[Node]:
    for side in sides:
        with suppress(Unread):
            yield read_side(side, Usage())


def _members(tokens: list[Token], sets: re.Pattern[str]) -> list[Node]:
    """The symbols that are said to lie in one of some sets, as a and b in `a, b \\in R^n`."""
    listed: list[list[Token]] = []
    found: list[Node] = []
    for part in split(tokens, ","):
        place = next((i for i, token in enumerate(part) if token.text == r"\in"), None)
        listed.append(part[:place])
        if place is not None:
            rest = tokens[next(i for i, token in enumerate(tokens) if token is part[place]) + 1 :]
            found += [x for x in _read(*listed) if x.op == "sym"] if sets.match(spell(rest)) else []
            listed = []
    return found


def _zeros(chain: Chain) -> list[Node]:
    """In a chain that ends in zero, only its first side counts."""
    ends = list(_read(chain.sides[0], chain.sides[-1]))
    is_zero = any(end == ZERO or end.text == "zerobm" for end in ends)
    return symbols(*ends) if is_zero and all(sign.text in _TENDS for sign in chain.signs) else []


def with_cues(known: Cues, formulas: Iterable[Math]) -> Cues:
    for formula in formulas:
        tokens = formula.tokens
        known = known._replace(
            zeros=known.zeros | {x.text for chain in chains_of(tokens) for x in _zeros(chain)},
            restricted=known.restricted | {x.text for x in _members(tokens, _LISTED)},
            not_real=known.not_real | {*_members(tokens, _NOT_REAL)},
            complex=known.complex | {*_members(tokens, _COMPLEX)},
            all_complex=known.all_complex or any(map(_ALL_COMPLEX.search, formula.beside)),
        )
    return known


def with_descriptions(known: Cues, said: Sequence[Description]) -> Cues:
    return known._replace(
        not_real=known.not_real | {d.symbol for d in said if d.is_not_real},
        complex=known.complex | {d.symbol for d in said if d.is_complex},
        orthogonal=known.orthogonal | {d.symbol for d in said if d.is_orthogonal},
        described=known.described | {d.symbol for d in said if d.is_restricted},
    )
