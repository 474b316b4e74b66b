"""Reads one claim that is typed in LaTeX. Unlike a step of a document, it is given no unstated conditions."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from proofbook.documents.declarations import Declarations
from proofbook.documents.names import Style
from proofbook.documents.nodes import Node, symbol
from proofbook.documents.parser import Usage
from proofbook.documents.relations import Relation, read_side, relations_in
from proofbook.documents.shapes import evidence_in, with_transposes
from proofbook.documents.tidy import tidy
from proofbook.documents.tokens import Token, Unread, tokens_of
from proofbook.documents.translation import translate_all
from proofbook.language.latex_names import LETTERS
from proofbook.language.limits import MAX_GIVENS, MAX_LENGTH
from proofbook.language.meaning import Claim
from proofbook.language.parser import ParseError
from proofbook.language.terms import Term

Result = TypeVar("Result")


class LatexError(ParseError):
    """The cause names the faulty part, so no column is marked."""

    def __str__(self) -> str:
        shown = "".join(character if character.isprintable() else " " for character in self.text[:200])
        return f"{self.reason}\n  {shown}"


def _read(text: str, reader: Callable[[list[Token]], Result]) -> Result:
    try:
        if len(text) > MAX_LENGTH:
            raise Unread(f"the text is longer than the limit of {MAX_LENGTH} characters")
        if re.search(r"(?<!\\)%", text):
            raise Unread("% starts a comment; write \\% for a percentage")
        inside = re.fullmatch(r"\s*(?:\$\$?(.*?)\$\$?|\\[\[(](.*)\\[\])])\s*", text, re.DOTALL)
        return reader(tidy(tokens_of((inside[1] or inside[2] or "") if inside else text)))
    except Unread as error:
        raise LatexError(str(error), text, 0) from None


def _integer(name: str) -> Node:
    found = symbol(name) if name in LETTERS else _read(name, lambda tokens: read_side(tokens, Usage()))
    if found.op != "sym":
        raise LatexError("only a symbol can be declared an integer", name, 0)
    return found


def parse_latex_claim(text: str, givens: Iterable[str] = (), integers: Iterable[str] = ()) -> Claim:
    """Raises `ParseError`."""
    texts, usage = [text, *givens], Usage()
    if len(texts) > MAX_GIVENS:
        raise LatexError(f"there are more givens than the limit of {MAX_GIVENS}", text, 0)
    # The first pass learns which letters are functions.
    for _ in range(2):
        usage.notes.clear()
        claimed, *assumed = [_read(part, lambda tokens: relations_in(tokens, usage)) for part in texts]
    if usage.notes:
        raise LatexError(
            f"a letter is both a function and a number, so it is ambiguous that {usage.notes[0]}", text, 0
        )
    if not claimed or any(relation.op == "integer" for relation in claimed):
        raise LatexError("a claim is an equation or an inequality", text, 0)
    declared = Declarations(kinds=frozenset(("integer", _integer(name)) for name in integers))
    declared = declared.assuming([relation for part in assumed for relation in part])
    shapes = evidence_in([side for relation in (*claimed, *declared.givens) for side in relation[1:]])

    def read(relations: Iterable[Relation]) -> tuple[Relation, ...]:
        return tuple(
            Relation(op, *[with_transposes(side, shapes.t_is_number, declared) for side in sides])
            for op, *sides in relations
        )

    style = Style(hinted=shapes.arrays, strict=True)
    reading = _read(text, lambda _: translate_all(read(claimed), read(declared.givens), declared, style))
    return Claim(reading.statement, reading.givens)


def parse_latex_term(text: str, integers: Iterable[str] = ()) -> Term:
    return parse_latex_claim(f"{text} = 0", (), integers).statement.args[0]
