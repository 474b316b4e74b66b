"""A place in the tokens of a claim, and the errors that point there."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from proofbook.language.limits import Gauge, LimitError
from proofbook.language.sorts import INFINITE, SortError
from proofbook.language.terms import Term, make
from proofbook.language.tokens import ParseError, Token, tokenize

INFINITY = "oo can only be a limit of a sum, a product or an integral, or the point or the value of a Limit"
_KINDS = {"real": "number", "integer": "number", "symmetric": "matrix"}


class Cursor:
    """Reads tokens from left to right, and builds terms within the limits of `limits.py`."""

    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, list(tokenize(text))
        self.index = 0
        self.gauge = Gauge()

    @property
    def next(self) -> Token:
        """The token that is read next. The last one, which marks the end, is never passed."""
        return self.tokens[self.index]

    @property
    def last(self) -> Token:
        """The token that was read last."""
        return self.tokens[self.index - 1]

    def ahead(self, count: int) -> list[str]:
        """The texts of the next few tokens."""
        return [token.text for token in self.tokens[self.index : self.index + count]]

    def take(self) -> Token:
        """Read a token."""
        token = self.next
        self.index += token.kind != "end"
        return token

    def accept(self, *texts: str) -> Token | None:
        """Read a token if it is one of these."""
        return self.take() if self.next.text in texts else None

    def accept_words(self, *words: str) -> bool:
        """Read these tokens, if all of them come next."""
        found = self.ahead(len(words)) == list(words)
        if found:
            self.index += len(words)
        return found

    def expect(self, text: str, purpose: str) -> None:
        """Read this token, or fail."""
        if not self.accept(text):
            raise self.unexpected(f"'{text}' {purpose}")

    def error(self, reason: str, token: Token) -> ParseError:
        """An error that points at `token`."""
        return ParseError(reason, self.text, token.start)

    def unexpected(self, wanted: str) -> ParseError:
        """An error that says what should have come next."""
        found = "the text ends" if self.next.kind == "end" else f"found '{self.next.text[:30]}'"
        return self.error(f"expected {wanted}, but {found}", self.next)

    def made(self, token: Token, builder: Callable[..., Term], *args: Any) -> Term:
        """Call a builder. What it refuses becomes an error that points at `token`."""
        try:
            return self.gauge.admit(builder(*args))
        except ParseError:
            raise
        except (SortError, LimitError, ValueError) as error:
            raise self.error(str(error), token) from None

    def build(self, token: Token, op: str, *args: Term) -> Term:
        """Apply an operator, which the user wrote as `token`."""
        try:
            return self.made(token, lambda term: term, make(op, *args))
        except SortError:
            kinds = dict.fromkeys(f"a {_KINDS.get(arg.sort.kind, arg.sort.kind)}" for arg in args)
            reason = f"'{token.text}' cannot take {' and '.join(kinds)}"
            raise self.error(
                INFINITY if any(arg.sort == INFINITE for arg in args) else reason, token
            ) from None
