"""Reads the claim language. It keeps what is written, so `x/x` keeps its domain, and it runs nothing.

Only literals are folded: `-2`, `0.25` and a fraction in lowest terms such as `1/2` are single numbers.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from proofbook.language import build as b
from proofbook.language.limits import MAX_DIGITS, MAX_GIVENS, MAX_NESTING, Gauge, LimitError
from proofbook.language.meaning import Claim
from proofbook.language.sorts import INFINITE, INT, REAL, SortError
from proofbook.language.spelling import BINDERS, CONSTANTS, RELATIONS, apply_function, require_function
from proofbook.language.terms import Term, lam, make, num, replace, var
from proofbook.language.tokens import ParseError, Token, tokenize

__all__ = ["ParseError", "parse_claim", "parse_relation", "parse_term"]

_INFINITY = "oo can only be a limit of a sum, a product, an integral or a Limit"


def parse_claim(text: str, givens: Iterable[str] = (), integers: Iterable[str] = ()) -> Claim:
    """A given that is a chain, such as `0 < x < 1`, becomes one given for each link."""
    integers = tuple(integers)
    statement = parse_relation(text, integers)
    assumed: list[Term] = []
    for given in givens:
        assumed.extend(b.conjuncts(parse_relation(given, integers)))
        if len(assumed) > MAX_GIVENS:
            raise ParseError(f"there are more givens than the limit of {MAX_GIVENS}", given, 0)
    return Claim(statement, tuple(assumed))


def parse_relation(text: str, integers: Iterable[str] = ()) -> Term:
    """A relation, a chain of relations, or several of these joined by `and`."""
    reader = _Reader(text, integers)
    return reader.finish(reader.statement())


def parse_term(text: str, integers: Iterable[str] = ()) -> Term:
    reader = _Reader(text, integers)
    return reader.finish(reader.finite())


def _symbol_name(text: str) -> str:
    first, *rest = tokenize(text)
    if first.kind != "name" or len(rest) != 1 or first.text in CONSTANTS:
        raise ParseError("only the name of a symbol can be declared an integer", text, 0)
    return first.text


class _Reader:
    def __init__(self, text: str, integers: Iterable[str]) -> None:
        self.text, self.tokens = text, list(tokenize(text))
        self.integers = {_symbol_name(name) for name in integers}
        self.index = self.nesting = 0
        self.inside_bars = False
        self.gauge = Gauge()

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self) -> Token:
        token = self.next
        self.index += token.kind != "end"
        return token

    def accept(self, *texts: str) -> Token | None:
        return self.take() if self.next.text in texts else None

    def expect(self, text: str, purpose: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"'{text}' {purpose}")

    def error(self, reason: str, token: Token) -> ParseError:
        return ParseError(reason, self.text, token.start)

    def unexpected(self, wanted: str) -> ParseError:
        found = "the text ends" if self.next.kind == "end" else f"found '{self.next.text[:30]}'"
        return self.error(f"expected {wanted}, but {found}", self.next)

    def finish(self, term: Term) -> Term:
        if self.next.text == ")":
            raise self.error("this bracket closes nothing", self.next)
        if self.next.kind != "end":
            raise self.unexpected("an operator or the end")
        return term

    def admit(self, token: Token, term: Term) -> Term:
        try:
            return self.gauge.admit(term)
        except LimitError as error:
            raise self.error(str(error), token) from None

    def build(self, token: Token, op: str, *args: Term) -> Term:
        try:
            return self.admit(token, make(op, *args))
        except SortError:
            raise self.error(_INFINITY, token) from None

    def statement(self) -> Term:
        links = self.chain()
        while self.accept("and"):
            links += self.chain()
        return b.And(*links)

    def chain(self) -> list[Term]:
        links: list[Term] = []
        left = self.finite()
        while token := self.accept(*RELATIONS):
            if token.text == "!=":
                self.check_not_equal(token, links)
            right = self.finite()
            links.append(self.build(token, RELATIONS[token.text], left, right))
            left = right
        if not links:
            raise self.unexpected("a relation (=, !=, <, <=, > or >=)")
        return links

    def check_not_equal(self, token: Token, links: list[Term]) -> None:
        if any(link.op == "ne" for link in links):
            raise self.error("a chain of != is ambiguous: join its parts with 'and'", token)
        attached = self.text[token.start] == "!" and not self.text[token.start - 1].isspace()
        if attached and (self.next.start > token.end or any(t.text == "!" for t in self.tokens)):
            raise self.error("'n!=' is ambiguous: write 'n! =' or 'n !='", token)

    def finite(self) -> Term:
        start, term = self.next, self.sum()
        if term.sort == INFINITE:
            raise self.error(_INFINITY, start)
        return term

    def sum(self) -> Term:
        start, terms = self.next, [self.product()]
        while token := self.accept("+", "-"):
            if token.text == "+":
                terms.append(self.product())
            else:
                terms = [self.build(token, "sub", self.joined(start, "add", terms), self.product())]
        return self.joined(start, "add", terms)

    def joined(self, token: Token, op: str, parts: list[Term]) -> Term:
        return self.build(token, op, *parts) if len(parts) > 1 else parts[0]

    def product(self) -> Term:
        start, factors = self.next, [self.signed()]
        while (token := self.accept("*", "/")) or self.at_implicit_factor():
            if token is None or token.text == "*":
                factors.append(self.signed())
                continue
            factors = [self.quotient(token, self.joined(start, "mul", factors), self.signed())]
            if self.at_implicit_factor():
                raise self.error("a product after '/' is ambiguous: write a/(b*c) or (a/b)*c", self.next)
        return self.joined(start, "mul", factors)

    def at_implicit_factor(self) -> bool:
        """Whether a factor follows with no `*`, as in `2x` and `(a + b)(a - b)`."""
        token, last = self.next, self.tokens[self.index - 1]
        opens = token.text == "(" or (token.text == "|" and not self.inside_bars)
        if not (opens or token.kind == "name") or token.text in ("and", "or"):
            return False
        if last.kind == "name" and self.text[last.start].isascii() and self.text[token.start].isalpha():
            name = last.text[:30]
            raise self.error(f"write {name}*... for a product, or {name}(...) for a function", token)
        return True

    def quotient(self, token: Token, top: Term, bottom: Term) -> Term:
        if all(part.op == "num" and part.sort == INT for part in (top, bottom)) and bottom.data > 1:
            value = top.data / bottom.data
            if value.denominator == bottom.data:
                return num(value)
        return self.build(token, "div", top, bottom)

    def signed(self) -> Term:
        if self.nesting > MAX_NESTING:
            raise self.error(f"this is nested deeper than the limit of {MAX_NESTING} levels", self.next)
        self.nesting += 1
        sign = self.accept("+", "-")
        term = self.signed() if sign else self.power()
        self.nesting -= 1
        return self.admit(sign, -term) if sign and sign.text == "-" else term

    def power(self) -> Term:
        base = self.atom()
        if token := self.accept("!"):
            if self.next.text == "!":
                raise self.error("'!!' is ambiguous: for a factorial's factorial, write (n!)!", token)
            base = self.build(token, "factorial", base)
        if not (token := self.accept("^")):
            return base
        exponent, last = self.signed(), self.tokens[self.index - 1]
        raised = self.text[token.start] not in "^*"
        if not raised and self.next.start == last.end and last.text != ")" and self.at_implicit_factor():
            raise self.error("a product after '^' is ambiguous: write a^(b*c) or a^b*c", self.next)
        return self.build(token, "pow", base, exponent)

    def atom(self) -> Term:
        if self.next.kind not in ("number", "name") and self.next.text not in ("(", "|"):
            raise self.unexpected("a number, a name or '('")
        token = self.take()
        if token.kind == "number":
            return self.number(token)
        if token.kind == "name" and self.next.text != "(":
            if self.text[token.start] == "√":
                raise self.error("write √(...), with brackets", token)
            return CONSTANTS[token.text] if token.text in CONSTANTS else self.symbol(token)
        outer, self.inside_bars = self.inside_bars, token.text == "|"
        if token.kind == "name":
            term = self.call(token)
        else:
            term = self.build(token, "abs", self.sum()) if self.inside_bars else self.sum()
        opener = "bar" if self.inside_bars else "bracket"
        self.expect("|" if self.inside_bars else ")", f"to close the {opener} at column {token.end}")
        self.inside_bars = outer
        return term

    def number(self, token: Token) -> Term:
        digits, _, exponent = token.text.lower().partition("e")
        if len(exponent) > 8 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
            raise self.error(f"this number has more digits than the limit of {MAX_DIGITS}", token)
        return num(Fraction(token.text))

    def symbol(self, token: Token) -> Term:
        return var(token.text, INT if token.text in self.integers else REAL)

    def call(self, token: Token) -> Term:
        try:
            # Lower-case γ is not the gamma function, though the symbol is spelt `gamma`.
            name = require_function("γ" if self.text[token.start] == "γ" else token.text)
        except ValueError as error:
            raise self.error(str(error), token) from None
        self.take()
        args = [self.finite()]
        if name in BINDERS:
            return self.binder(token, name, args[0])
        while self.accept(","):
            args.append(self.finite())
        try:
            return self.admit(token, apply_function(name, args))
        except ParseError:
            raise
        except ValueError as error:
            raise self.error(str(error), token) from None

    def binder(self, token: Token, name: str, body: Term) -> Term:
        op, sort, count, usage = BINDERS[name]
        self.expect(",", f"as in {usage}")
        if count == 2:
            self.expect("(", f"as in {usage}")
        if self.next.kind != "name" or self.next.text in CONSTANTS:
            raise self.unexpected(f"a variable, as in {usage}")
        outer, limits = self.symbol(self.take()), []
        for _ in range(count):
            self.expect(",", f"as in {usage}")
            limits.append(self.sum())
        if count == 2:
            self.expect(")", f"as in {usage}")
        # The body was read before its variable was known to be bound, and so of which sort.
        inner = var(outer.name, sort)
        return self.build(token, op, lam(inner, replace(body, {outer: inner})), *(limits or [outer]))
