"""What the parser's rules share: the tokens that are left, and how the text uses its letters."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from proofbook.documents.formulas.nodes import Node, operation, symbol
from proofbook.documents.formulas.symbols import opaque, read_symbol, script, starts_symbol
from proofbook.documents.formulas.tidy import REMARK, SIGNS, UNIT
from proofbook.documents.source.tokens import (
    OPENERS,
    SourceToken,
    Stream,
    Unread,
    nesting,
    outermost,
    spell,
    split,
)
from proofbook.language.decoding import UNDECODED, UNDECODED_ADVICE

_ENDS_PRODUCT = ("", "+", "-", r"\cdot", "*", "/")
# Signs of operations of which no law is known. They bind more loosely than a product.
OPERATIONS = (r"\otimes", r"\circ", r"\odot", r"\oplus", r"\cup", r"\cap", r"\setminus", r"\bullet", r"\bmod")
LATTICE = {r"\wedge": "min", r"\vee": "max"}


@dataclass
class Usage:
    """How the text round a formula uses its letters. A first parse fills this in, and a second heeds it."""

    applied: set[str] = field(default_factory=set)  # as in f(x) or f(x, y)
    bare: set[str] = field(default_factory=set)  # not followed by a bracket
    functions: set[str] = field(default_factory=set)  # declared or defined to be functions
    values: set[str] = field(default_factory=set)  # declared to be something else
    measures: set[str] = field(default_factory=set)  # described as measures
    events: set[str] = field(default_factory=set)  # the letters of events, and each P that takes one
    sets: set[str] = field(default_factory=set)  # as they are spelled where a sum or a max runs over them
    mentioned: set[str] = field(default_factory=set)  # alone in the prose
    variables: set[Node] = field(default_factory=set)  # e or pi, where the text defines or bounds it
    after_means: set[str] = field(default_factory=set)  # the brackets that follow E, and "" for none
    base: Node | None = None  # of `log`, if the text gives one
    integrated: Node | None = None  # the variable of the last integral
    ambiguities: list[str] = field(default_factory=list)  # readings that were chosen against some evidence
    guesses: list[str] = field(default_factory=list)  # readings that were chosen for want of evidence


class FormulaCursor(ABC):
    """A place in one side of a relation."""

    def __init__(self, tokens: list[SourceToken], usage: Usage, depth: int) -> None:
        self.stream, self.usage, self.depth = Stream(tokens), usage, depth
        self.bars = 0

    @abstractmethod
    def part(self, tokens: list[SourceToken]) -> Node:
        """Parse some tokens that were cut out."""

    @abstractmethod
    def index(self, tokens: list[SourceToken]) -> Node:
        """Parse a subscript, which is no evidence of how a letter is used."""

    @abstractmethod
    def atom(self) -> Node:
        """Parse the next operand, without its power."""

    @abstractmethod
    def factor(self) -> Node:
        """Parse the next operand, with its power."""

    @abstractmethod
    def product(self) -> Node:
        """Parse up to the next + or -."""

    def at_end_of_factors(self) -> bool:
        """Whether no juxtaposed factor comes next."""
        text = self.stream.peek()
        return text in (*_ENDS_PRODUCT, *OPERATIONS, *LATTICE) or (text in ("|", r"\|") and self.bars > 0)

    def unexpected(self) -> Unread:
        """The error for the next token."""
        text = self.stream.peek()
        if not text:
            return Unread("an operand is missing at the end")
        if text in (REMARK, UNIT):
            return Unread(f'the words "{self.stream.take().note}" are part of the formula')
        if text == r"\dots":
            return Unread("an ellipsis leaves terms to be guessed")
        if text == UNDECODED:
            return Unread(UNDECODED_ADVICE)
        if nesting(self.stream.pending[-1]) < 0:
            return Unread(f"{text} closes a bracket that is not open")
        if text[0] == "\\" and text not in (*SIGNS, r"\cdot"):
            return Unread(f"{text} is not a command that can be read here")
        return Unread(f"{text if text.isprintable() else repr(text)} is not expected here")

    def bracketed(self) -> list[SourceToken]:
        """The contents of the bracket that comes next. An interval may be half open."""
        opener = self.stream.take().text
        closer = OPENERS.get(opener) or opener.replace("begin", "end", 1)
        depth, inside = 1, list[SourceToken]()
        while self.stream:
            token = self.stream.take()
            depth += nesting(token)
            if not depth:
                if token.text == closer:
                    return inside
                if opener + token.text in ("(]", "[)") and len(split(inside, ",")) == 2:
                    return [*inside, token.becomes(";"), token.becomes("0" if opener == "(" else "1")]
                raise Unread(f"{opener} is closed by {token.text}")
            inside.append(token)
        raise Unread(f"{opener} is never closed")

    def ahead(self) -> list[SourceToken]:
        """The contents of the bracket that comes next, which is left in its place."""
        before = list(self.stream.pending)
        inside = self.bracketed()
        self.stream.pending = before
        return inside

    def scripts(self) -> tuple[list[SourceToken], list[SourceToken]]:
        """The subscript and the superscript that come next, in either order."""
        found: dict[str, list[SourceToken]] = {}
        while self.stream.peek() in ("_", "^") and self.stream.peek() not in found:
            sign = self.stream.take().text
            found[sign] = script(self.stream)
        return found.get("_", []), found.get("^", [])

    def is_single(self, tokens: list[SourceToken]) -> bool:
        """Whether it is a lone symbol or number. Nobody brackets one to multiply by it."""
        if tokens and starts_symbol(tokens[0].text):
            rest = Stream(tokens)
            read_symbol(rest, self.index)
            return not rest
        return spell(tokens).replace(".", "").isdigit() or spell(tokens) == r"\cdot"

    def argument(self, tokens: list[SourceToken]) -> Node:
        """What an unknown function is applied to. It need not be a number, and so need not parse."""
        if self.is_single(enclosed(tokens, r"\{") or []):
            return operation("set", opaque(spell(tokens[1:-1]), tokens))
        try:
            return self.part(tokens)
        except Unread as error:
            if not tokens or "ambiguous" in str(error) or "close" in str(error):
                raise
            return opaque(spell(tokens), tokens)

    def call(self, head: Node, inside: list[SourceToken]) -> Node:
        """An unknown function. Its separators are part of its name, so p(x, y) and p(x | y) are unrelated."""
        top = [token.text for _, token in outermost(inside)]
        marks = [",", ";", r"\mid", *SIGNS]
        marks += [":"] if top.count(":") == 1 and head.text in ("I", "Ibb") else []  # an information
        if any(_has_a_lone_bar(piece) for piece in split(inside, ";")) or is_divergence(inside):
            marks += ["|", r"\|"]
        pieces = split(inside, *marks)
        separators = [text.replace(r"\mid", "|") for text in top if text in marks]
        if is_divergence(inside) and "|" in separators:
            at = separators.index("|")
            separators[at : at + 2], pieces[at + 1 : at + 2] = [r"\|"], []
        if head == symbol("KL@") and separators == [","]:
            separators = [r"\|"]
        return Node("call", (head, *map(self.argument, pieces)), " ".join(separators))


def _has_a_lone_bar(tokens: list[SourceToken]) -> bool:
    return bool(sum(token.text == "|" for _, token in outermost(tokens)) % 2)


def is_divergence(tokens: list[SourceToken]) -> bool:
    """Whether two things are parted by a double bar, as in KL(p || q)."""
    bars = [(index, token.text) for index, token in outermost(tokens) if token.text in ("|", r"\|")]
    if not bars or not bars[0][0]:
        return False
    return [text for _, text in bars] == [r"\|"] or bars == [(bars[0][0], "|"), (bars[0][0] + 1, "|")]


def has_sign(tokens: list[SourceToken]) -> bool:
    """Whether a relation sign lies outside all brackets."""
    return any(token.text in SIGNS for _, token in outermost(tokens))


def enclosed(tokens: list[SourceToken], *openers: str) -> list[SourceToken] | None:
    """The contents of the one bracket that all the tokens make up, if they do."""
    if len(tokens) < 2 or tokens[0].text not in openers:
        return None
    depth = 0
    for token in tokens[:-1]:
        depth += nesting(token)
        if not depth:
            return None
    return tokens[1:-1] if depth + nesting(tokens[-1]) == 0 else None
