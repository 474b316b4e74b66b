"""What the author tells the reader in `proofbook:` comments, or in a side file."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path

from proofbook.documents.macros import Macros
from proofbook.documents.nodes import Node, symbols
from proofbook.documents.parser import Usage
from proofbook.documents.relations import Relation, read_side, relations_in
from proofbook.documents.scanner import Declared, declared
from proofbook.documents.source.tokens import DECLARATION, DocumentError, Source, Token, Unread, spell, split
from proofbook.documents.tidy import tidy
from proofbook.language.spelling import suggestion

SIDE_FILE_SUFFIX = ".proofbook"
_KINDS = ("integer", "random", "vector", "matrix", "positive definite")
_KEYWORDS = ("given", *_KINDS, "skip", "known")
_SIDE_LINE = re.compile(
    r"(?:(?:(?P<file>[^:\\]+):)?(?P<line>\d+):)?\s*(?:(?:%+|<!--)?\s*proofbook\s*:)?\s*(?P<said>.*?)\s*(?:-->)?"
)


@dataclass(frozen=True)
class Declarations:
    givens: tuple[Relation, ...] = ()
    kinds: frozenset[tuple[str, Node]] = frozenset()
    skip: bool = False
    known: str = ""

    def says(self, kind: str, symbol: Node) -> bool:
        """What is declared of x holds of x_i too, and what is declared of x_i holds of x_j."""
        return any(said == kind and _covers(subject, symbol) for said, subject in self.kinds)

    def bounds(self, symbol: Node) -> bool:
        """Whether a given is about this symbol."""
        return any(_covers(subject, symbol) for g in self.givens for subject in symbols(g.left, g.right))

    def mentions(self, symbol: Node) -> bool:
        return self.bounds(symbol) or any(_covers(subject, symbol) for _, subject in self.kinds)

    def assuming(self, relations: list[Relation]) -> Declarations:
        integers = {("integer", relation.left) for relation in relations if relation.op == "integer"}
        givens = tuple(relation for relation in relations if relation.op != "integer")
        return replace(self, givens=self.givens + givens, kinds=self.kinds | integers)

    def after(self, event: Declared, usage: Usage) -> Declarations:
        try:
            return self._after(event, usage)
        except Unread as error:
            raise DocumentError(f"{event.token.place}: this declaration cannot be read: {error}") from None

    def _after(self, event: Declared, usage: Usage) -> Declarations:
        keyword, rest = [*event.token.note.split(None, 1), "", ""][:2]
        keyword, tokens = keyword.lower(), tidy(event.tokens)
        if keyword == "positive" and spell(tokens[:8]).lower() == "definite":
            keyword, tokens = "positive definite", tokens[8:]
        if keyword not in _KEYWORDS:
            raise Unread(f"it must start with one of {', '.join(_KEYWORDS)}{suggestion(keyword, _KEYWORDS)}")
        if keyword == "skip":
            return replace(self, skip=True)
        if not rest:
            raise Unread(f"something must follow {keyword}")
        if keyword == "known":
            return replace(self, known=rest)
        if keyword == "given":
            return self.assuming(relations_in(tokens, usage))
        subjects = [read_side(part, Usage()) for part in split(tokens, ",")]
        if any(subject.op != "sym" for subject in subjects):
            raise Unread(f"{keyword} takes symbols, with commas between them")
        return replace(self, kinds=self.kinds | {(keyword, subject) for subject in subjects})


def _covers(subject: Node, symbol: Node) -> bool:
    if symbol.op != "sym" or subject.text != symbol.text:
        return False
    is_family = all(
        index.op == "sym" and index.text in tuple("ijklt") for s in subject.args for index in s.args
    )
    return subject == symbol or (is_family and bool(symbol.args))


def side_declarations(path: Path, macros: Macros) -> list[tuple[str, int, Declared]]:
    """Each with the file (or "") and the line (or 0) before which it stands."""
    source, found, start = Source.read(path, path.name), [], 0
    for line in source.text.split("\n"):
        match = _SIDE_LINE.fullmatch(line.strip())
        if match and match["said"] and match["said"][0] not in "#%":
            token = Token(DECLARATION, source, start, start + len(line), note=match["said"])
            found.append((match["file"] or "", int((match["line"] or "0")[:9]), declared(token, macros)))
        start += len(line) + 1
    return found
