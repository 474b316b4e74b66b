"""What is declared of a formula's symbols, in the kinds of `language/declarations.py`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from proofbook.documents.formulas.cursor import Usage
from proofbook.documents.formulas.nodes import Node, Relation, head_of, indices, key_of, keys_in, symbol
from proofbook.documents.formulas.relations import is_kind, read_side
from proofbook.documents.source.tokens import SourceToken, Unread, spell, split
from proofbook.language.declarations import read_declarations
from proofbook.language.latex_names import LETTERS
from proofbook.language.tokens import ParseError

RANDOM_KINDS = ("random", "independent", "iid")
SYMMETRIC_KINDS = ("symmetric", "positive definite", "positive semidefinite")
MATRIX_KINDS = ("matrix", *SYMMETRIC_KINDS)
ARRAY_KINDS = ("vector", *MATRIX_KINDS)
FUNCTION_KINDS = ("function", "convex", "concave", "increasing", "decreasing")


class Said(NamedTuple):
    """A kind, and the symbols of which it is said together."""

    kind: str
    subjects: tuple[Node, ...]


class Declared(NamedTuple):
    """The kinds and the givens that are in force."""

    said: tuple[Said, ...] = ()
    givens: tuple[Relation, ...] = ()
    is_strict: bool = False  # if x is a vector, x_i is its entry and not another vector

    def says(self, tree: Node, *kinds: str) -> bool:
        """Whether a symbol or an unknown function has one of these kinds, or with none named, any."""
        head = head_of(tree)
        return head.op == "sym" and any(
            covers(subject, head)
            and (bool(subject.args) or not head.args or not self.is_strict or kind != "vector")
            for kind, subjects in self.said
            if kind in kinds or not kinds
            for subject in subjects
        )

    def mentions(self, tree: Node) -> bool:
        """Whether a kind or a given is about this symbol."""
        key = key_of(head_of(tree))
        return self.says(tree) or any(key in keys_in(side) for given in self.givens for side in given.sides)

    def adding(self, said: Iterable[Said] = (), relations: Iterable[Relation] = ()) -> Declared:
        """With more kinds, and more relations, of which those such as `n \\in N` give kinds too."""
        relations = list(relations)
        kinds = [Said(relation.op, (relation.left,)) for relation in relations if is_kind(relation)]
        givens = [relation for relation in relations if not is_kind(relation)]
        return self._replace(
            said=tuple(dict.fromkeys((*self.said, *said, *kinds))), givens=(*self.givens, *givens)
        )

    def heeded_by(self, usage: Usage) -> None:
        """Tell the parser which letters are functions."""
        for kind, subjects in self.said:
            (usage.functions if kind in FUNCTION_KINDS else usage.values).update(map(key_of, subjects))


def is_family(subject: Node) -> bool:
    """Whether each index is a letter, as in X_i."""
    return bool(subject.args) and all(index.op == "sym" and not index.args for index in indices(subject))


def covers(subject: Node, head: Node) -> bool:
    """What is declared of x_i holds of x_j and x_1, and what is declared of x holds of them all."""
    if subject.text != head.text:
        return False
    return (
        subject == head
        or not subject.args
        or (is_family(subject) and len(indices(subject)) == len(indices(head)))
    )


def kinds_in(text: str) -> tuple[list[str], str]:
    """The kinds with which a declaration starts, and the rest of it. Raises `Unread`."""
    words = re.match(r"\s*(?:[A-Za-z-]{3,}(?:\s+|(?=[\\$])))*", text)
    start = words[0] if words and words[0].strip() else text
    try:
        return [declaration.kind for declaration in read_declarations(f"{start} x")], text[len(start) :]
    except ParseError as error:
        raise Unread(error.reason) from None


def subjects_in(tokens: list[SourceToken]) -> tuple[Node, ...]:
    """Symbols with commas between them. A Greek letter may lack its backslash."""
    parts = split([token for token in tokens if token.text != "$"], ",")
    if not all(parts):
        raise Unread("a declaration takes symbols, with commas between them")
    found = tuple(
        symbol(spell(part)) if spell(part) in LETTERS else read_side(part, Usage()) for part in parts
    )
    if any(subject.op != "sym" for subject in found):
        raise Unread("a declaration takes symbols, with commas between them")
    return found
