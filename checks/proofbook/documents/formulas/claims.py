"""Reads one claim that is typed in LaTeX. Unlike a step of a document, it is given no unstated conditions."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from proofbook.documents.formulas.cursor import Usage
from proofbook.documents.formulas.declarations import (
    RANDOM_KINDS,
    Declared,
    Said,
    kinds_in,
    subjects_in,
)
from proofbook.documents.formulas.names import Style
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    NO_LAW,
    Relation,
    is_capital,
    plain_name,
    symbols,
    walk,
)
from proofbook.documents.formulas.relations import is_kind, relations_in
from proofbook.documents.formulas.shapes import uses_t_as_number, with_transposes
from proofbook.documents.formulas.tidy import tidy
from proofbook.documents.formulas.translation import translate
from proofbook.documents.source.packages import standard_macros
from proofbook.documents.source.tokens import SourceToken, Unread, tokens_of
from proofbook.language.limits import MAX_GIVENS, MAX_LENGTH
from proofbook.language.meaning import Claim
from proofbook.language.tokens import ParseError

Result = TypeVar("Result")


class LatexError(ParseError):
    """The cause names the faulty part, so no column is marked."""

    def __str__(self) -> str:
        shown = "".join(character if character.isprintable() else " " for character in self.text[:200])
        return f"{self.reason}\n  {shown}"


def _read(text: str, reader: Callable[[list[SourceToken]], Result]) -> Result:
    try:
        if len(text) > MAX_LENGTH:
            raise Unread(f"the text is longer than the limit of {MAX_LENGTH} characters")
        if re.search(r"(?<!\\)%", text):
            raise Unread("% starts a comment; write \\% for a percentage")
        inside = re.fullmatch(r"\s*(?:\$\$?(.*?)\$\$?|\\[\[(](.*)\\[\])])\s*", text, re.DOTALL)
        return reader(
            standard_macros().expanded(tokens_of((inside[1] or inside[2] or "") if inside else text))
        )
    except Unread as error:
        raise LatexError(str(error), text, 0) from None
    except RecursionError:
        raise LatexError("the formula is nested too deeply", text, 0) from None


def _declaration(text: str) -> list[Said]:
    kinds, rest = _read(text, lambda _: kinds_in(text))
    subjects = _read(rest, lambda tokens: subjects_in(tidy(tokens)))
    return [Said(kind, subjects) for kind in kinds]


def parse_latex_claim(
    text: str, givens: Iterable[str] = (), integers: Iterable[str] = (), declare: Iterable[str] = ()
) -> Claim:
    """Raises `ParseError`."""
    texts, usage = [text, *givens], Usage()
    if len(texts) > MAX_GIVENS:
        raise LatexError(f"there are more givens than the limit of {MAX_GIVENS}", text, 0)
    whole = [Said("integer", _read(name, lambda tokens: subjects_in(tidy(tokens)))) for name in integers]
    declared = Declared(is_strict=True).adding(
        [*whole, *[said for line in declare for said in _declaration(line)]]
    )
    declared.heeded_by(usage)
    # The first pass learns which letters are functions.
    for _ in range(2):
        usage.ambiguities.clear()
        claimed, *assumed = [_read(part, partial(relations_in, usage=usage)) for part in texts]
    if usage.ambiguities:
        raise LatexError(f"it is ambiguous whether {usage.ambiguities[0]}; add brackets", text, 0)
    if not claimed or any(map(is_kind, claimed)):
        raise LatexError("a claim is an equation or an inequality", text, 0)
    declared = declared.adding(relations=[relation for part in assumed for relation in part])
    return _read(text, lambda _: _closed(claimed, declared))


def _closed(claimed: list[Relation], declared: Declared) -> Claim:
    sides = [side for relation in (*claimed, *declared.givens) for side in relation.sides]
    if any(kind == "complex" for kind, _ in declared.said):
        raise Unread("complex numbers are not read")
    for mean in (part for part in walk(*sides) if part.op in AVERAGES):
        inside = symbols(*mean.args[1:])
        has_source = mean.args[0] != NO_LAW or any(kind in RANDOM_KINDS for kind, _ in declared.said)
        if inside and not has_source and not any(map(is_capital, inside)):
            raise Unread(
                f"it is not clear what is random: declare it, as in 'random {plain_name(inside[0])}'"
            )
    t_is_number = uses_t_as_number(sides)

    def read(relations: Iterable[Relation]) -> tuple[Relation, ...]:
        return tuple(
            Relation(op, *[with_transposes(x, t_is_number, declared) for x in two]) for op, *two in relations
        )

    style = Style(only_capitals_vary=True, strict=True)
    return translate(read(claimed), declared._replace(givens=read(declared.givens)), style).claim
