"""The strict parser of one side of a relation. What could be read in two ways is refused, with the cause."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from proofbook.documents import operators
from proofbook.documents.nodes import Node, mentions, node, symbol, walk
from proofbook.documents.source.tokens import OPENERS, Stream, Token, Unread, nesting, outermost, spell, split
from proofbook.documents.symbols import is_letter, is_transpose, read_symbol, script, starts_symbol
from proofbook.documents.tidy import REMARK, SIGNS, WIDE_SPACE

MAX_DEPTH, MAX_DIGITS = 40, 400
_ENDS_PRODUCT = ("", "+", "-", r"\cdot", "*", "/")
_FENCES = {r"\lfloor": "floor", r"\lceil": "ceiling", r"\lvert": "abs", r"\lVert": "norm"}
_SEPARATORS = (",", ";", r"\mid", *SIGNS)
_USUAL_FUNCTIONS = ("f", "g", "h", "F", "G", "phi", "varphi", "psi", "Phi", "ell", "Lcal", "Ncal")
_PLAIN_WORDS = re.compile(r"(log|ln|exp|sinh?|cosh?|tanh?|max|min|det|tr|erf|Var|var|Cov|cov|Pr|KL)[(\[]")


@dataclass
class Usage:
    """How the text round a formula uses its letters. A first parse fills this in, and a second heeds it."""

    applied: set[str] = field(default_factory=set)  # as in f(x) or f(x, y)
    bare: set[str] = field(default_factory=set)  # not followed by a bracket
    variables: set[Node] = field(default_factory=set)  # e or pi, where the text defines or bounds it
    log_base: str = ""  # where the text gives one
    notes: list[str] = field(default_factory=list)  # the choices that were made on this evidence


def key_of(head: Node) -> str:
    return head.text + "_" * bool(head.args)


def parse(tokens: list[Token], usage: Usage, depth: int = 0) -> Node:
    """`tokens` are tidy, and hold no relation."""
    if depth > MAX_DEPTH:
        raise Unread("the formula is nested too deeply")
    for op, sign in (("binomial", r"\choose"), ("div", r"\over")):
        if len(halves := split(tokens, sign)) == 2:
            return operators.two_part(op, halves, Parser([], usage, depth))
    parser = Parser([token for token in tokens if token.text != WIDE_SPACE], usage, depth)
    result = parser.sum()
    if parser.stream:
        raise parser.unexpected()
    return result


class Parser:
    def __init__(self, tokens: list[Token], usage: Usage, depth: int) -> None:
        self.stream, self.usage, self.depth = Stream(tokens), usage, depth
        self.bars = 0

    def part(self, tokens: list[Token]) -> Node:
        return parse(tokens, self.usage, self.depth + 1)

    def index(self, tokens: list[Token]) -> Node:
        return parse(tokens, Usage(), self.depth + 1)

    def unexpected(self) -> Unread:
        text = self.stream.peek()
        if not text:
            return Unread("an operand is missing at the end")
        if text == REMARK:
            return Unread(f'the words "{self.stream.take().note}" are part of the formula')
        if text == r"\dots":
            return Unread("an ellipsis leaves terms to be guessed")
        if nesting(self.stream.pending[-1]) < 0:
            return Unread(f"{text} closes a bracket that is not open")
        if text[0] == "\\" and text not in (*SIGNS, r"\cdot"):
            return Unread(f"{text} is not a command that can be read here")
        return Unread(
            f"{text!r} is not expected here" if not text.isprintable() else f"{text} is not expected here"
        )

    def sum(self) -> Node:
        terms = [self.signed()]
        while self.stream.peek() in ("+", "-"):
            terms.append(self.signed())
        for number, term in enumerate(terms):
            for binder in walk(term):
                if binder.op in ("sum", "product", "limit") and _ends_with(term, binder):
                    index = binder.args[0]
                    if not mentions(term, index) and any(mentions(t, index) for t in terms[number + 1 :]):
                        raise Unread(
                            f"the reach of the {binder.op} over {index.text} is ambiguous; add brackets"
                        )
        return node("add", *map(_spliced, terms)) if len(terms) > 1 else terms[0]

    def signed(self) -> Node:
        negative = False
        while self.stream.peek() in ("+", "-"):
            negative ^= self.stream.take().text == "-"
        term = self.product()
        return node("neg", _visible(term)) if negative else term

    def at_end_of_factors(self) -> bool:
        text = self.stream.peek()
        return text in _ENDS_PRODUCT or (text in ("|", r"\|") and self.bars > 0)

    def product(self) -> Node:
        factors = [self.factor()]
        while True:
            if self.stream.accept("/"):
                divisor = self.signed_factor()
                if not self.at_end_of_factors():
                    raise Unread("a/bc is ambiguous: it may mean a/(bc) or (a/b)c; add brackets")
                factors = [node("div", _visible(_product(factors)), _visible(divisor))]
            elif self.stream.accept(r"\cdot", "*"):
                factors.append(self.signed_factor())
            elif self.at_end_of_factors():
                return _product(factors)
            else:
                start = self.stream.peek()
                factors.append(self.factor())
                _check_neighbours(factors[-2], factors[-1], start)

    def signed_factor(self) -> Node:
        return node("neg", self.factor()) if self.stream.accept("-") else self.factor()

    def factor(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unread("the formula is nested too deeply")
        result = self.suffixed(self.atom())
        self.depth -= 1
        return result

    def suffixed(self, base: Node) -> Node:
        raised = False
        while True:
            if self.stream.accept("^"):
                if raised:
                    raise Unread("a double superscript is ambiguous; add braces")
                base, raised = self.raised(_visible(base), script(self.stream)), True
            elif self.stream.accept("!"):
                if self.stream.peek() == "!":
                    raise Unread("!! is ambiguous: a double factorial, or the factorial of one")
                base, raised = node("factorial", _visible(base)), False
            elif self.stream.accept(r"\%"):
                base = node("div", base, Node("num", (), "100"))
            elif self.stream.peek() == "_":
                raise Unread("a subscript on a bracket, as for an entry or for limits, is not read")
            else:
                return base

    def raised(self, base: Node, exponent: list[Token]) -> Node:
        if is_transpose(exponent):
            return node("transpose", base)
        if exponent and exponent[0].text == "-" and is_transpose(exponent[1:]):
            return node("transpose", node("pow", base, node("neg", Node("num", (), "1"))))
        return node("pow", base, self.part(exponent))

    def bracketed(self) -> list[Token]:
        """The contents of the bracket that comes next."""
        opener = self.stream.take().text
        closer = OPENERS.get(opener) or opener.replace("begin", "end", 1)
        depth, inside = 1, list[Token]()
        while self.stream:
            token = self.stream.take()
            depth += nesting(token)
            if not depth:
                if token.text != closer:
                    raise Unread(f"{opener} is closed by {token.text}")
                return inside
            inside.append(token)
        raise Unread(f"{opener} is never closed")

    def atom(self) -> Node:
        text = self.stream.peek()
        if text.isascii() and (text.isdigit() or (text == "." and self.stream.peek(1).isdigit())):
            return self.number()
        if text == "{":
            return self.group()
        if text in ("(", "[", r"\{"):
            inside = self.bracketed()
            if len(split(inside, ",", ":")) > 1:
                raise Unread("a set, a tuple or an interval is not read")
            return self.part(inside)
        if text in _FENCES:
            return self.fenced(_FENCES[text], self.part(self.bracketed()))
        if text in ("|", r"\|"):
            return self.between_bars()
        if starts_symbol(text):
            return self.named()
        if text[:1] == "\\" and (found := operators.command(self)):
            return found
        raise self.unexpected()

    def group(self) -> Node:
        inside = self.bracketed()
        if inside and starts_symbol(inside[0].text):
            rest = Stream(inside)
            read_symbol(rest, self.index)
            if not rest and not ({"_", "^"} & {t.text for t in inside} and self.stream.peek() in ("_", "^")):
                self.stream.push(inside)
                return self.named()
        found = self.part(inside)
        return found._replace(text="braced") if found.op == "add" and _has_bare_sum(inside) else found

    def number(self) -> Node:
        digits = self.stream.take().text
        while self.stream:
            ahead = spell(self.stream.pending[:-8:-1])
            grouped = self.stream.pending[-1].before == "," and re.match(r"\d{3}(?!\d)", ahead)
            if re.match(r"\{,\}\d{3}(?!\d)", ahead) and digits != "0":
                self.stream.argument()
            elif re.match(r"(,|\{,\})\d", ahead):
                raise Unread("a comma within a number is ambiguous: it may mark decimals or thousands")
            elif re.match(r"\.?[0-9]", ahead) and (grouped or not self.stream.pending[-1].before):
                digits += self.stream.take().text
            else:
                break
        if digits.count(".") > 1 or len(digits) > MAX_DIGITS:
            raise Unread(f"{digits[:20]} is not a number that can be read")
        if digits in ("0", "1") and self.stream.accept("_"):
            script(self.stream)
            return symbol("zerobm" if digits == "0" else "onebm")
        return Node("num", (), digits)

    def fenced(self, op: str, inside: Node) -> Node:
        if op == "norm" and self.stream.accept("_") and (kind := spell(script(self.stream))) != "2":
            return Node("call", (symbol("norm@"), inside), kind if kind.isalnum() else "other")
        return node(op, inside)

    def between_bars(self) -> Node:
        bar = self.stream.take().text
        texts = [token.text for token in reversed(self.stream.pending)]
        later = [index for index, text in enumerate(texts) if text == "|"]
        doubled = bar == "|" and len(later) > 2 and later[0] == 0 and later[2] == later[1] + 1
        if doubled:
            self.stream.take()
        self.bars += 1
        inside = self.sum()
        self.bars -= 1
        if not self.stream.accept(bar) or (doubled and not self.stream.accept(bar)):
            raise Unread(f"{bar} is never closed")
        return self.fenced("norm" if doubled or bar != "|" else "abs", inside)

    def word(self) -> Node | None:
        """Letters that are typed together as the name of a function: `log(x)`, `kl(q, p)`."""
        count = 0
        while len(self.stream.peek(count)) == 1 and is_letter(self.stream.peek(count)):
            if count and self.stream.pending[-1 - count].before:
                break
            count += 1
        if count < 2:
            return None
        word, after = spell(self.stream.pending[: -1 - count : -1]), self.stream.peek(count)
        rest = Parser(self.stream.pending[-1 - count :: -1], self.usage, self.depth)
        if after == "{" and rest.bracketed() and rest.stream.peek() == "{":
            raise Unread(f"{word}{{...}}{{...}} is not a command: a backslash or a letter may be missing")
        takes_list = after == "(" and len(split(rest.bracketed(), ",", ";", r"\|")) > 1
        is_name = takes_list and word[-1] not in "fghpqPFB" and word[-1] not in self.usage.applied
        if not (is_name or word == "const" or _PLAIN_WORDS.fullmatch(word + after)):
            return None
        del self.stream.pending[-count:]
        return symbol(word + "@")

    def named(self) -> Node:
        head = self.word() or read_symbol(self.stream, self.index)
        if found := operators.named(self, head):
            return found
        if self.stream.peek() == "^" and key_of(head) in self.usage.applied - self.usage.bare:
            sign, power = self.stream.take(), script(self.stream)
            if self.stream.peek() == "(" and not is_transpose(power):
                head = head._replace(args=(*head.args, node("upper", self.index(power))))
                return operators.call(self, head, self.bracketed())
            self.stream.push([sign, sign.becomes("{"), *power, sign.becomes("}")])
        if self.stream.peek() == "(" or (self.stream.peek() == "[" and "@" in head.text):
            before = list(self.stream.pending)
            inside = self.bracketed()
            if self.is_applied(head, inside, before[-1].before == ","):
                return operators.call(self, head, inside)
            self.stream.pending = before
        else:
            self.usage.bare.add(key_of(head))
        return head

    def is_applied(self, head: Node, inside: list[Token], spaced: bool) -> bool:
        """Whether a symbol before a bracket is a function or a factor."""
        key, top = key_of(head), [token.text for _, token in outermost(inside)]
        if (
            set(top) & {*_SEPARATORS, r"\cup", r"\cap"}
            or top.count("|") % 2
            or operators.is_divergence(inside)
        ):
            self.usage.applied.add(key)
            return True
        if spaced or any(token.text.startswith(r"\begin") for token in inside):
            return False
        if _is_single(inside, self):
            self.usage.applied.add(key)
            return True
        is_function = key in self.usage.applied or head.text.rstrip("'") in _USUAL_FUNCTIONS or "@" in key
        if is_function and key in self.usage.bare and not key.endswith("'"):
            if key in self.usage.applied and spell(inside).count(head.text) == 0:
                self.usage.notes.append(f"{head.text.replace('@', '')}({spell(inside)}) is read as a product")
            return False
        return is_function and not any(token.text.lstrip("\\") == key for token in inside)


def _is_single(tokens: list[Token], parser: Parser) -> bool:
    """Nobody brackets a lone symbol or number to multiply by it."""
    if tokens and starts_symbol(tokens[0].text):
        rest = Stream(tokens)
        read_symbol(rest, parser.index)
        return not rest
    return spell(tokens).replace(".", "").isdigit()


def _has_bare_sum(tokens: list[Token]) -> bool:
    return any(index and token.text in ("+", "-") for index, token in outermost(tokens))


def _ends_with(term: Node, binder: Node) -> bool:
    return term is binder or (term.op in ("mul", "neg") and _ends_with(term.args[-1], binder))


def _spliced(term: Node) -> Node:
    return term._replace(text="") if term.op == "add" else term


def _visible(operand: Node) -> Node:
    if operand.op == "add" and operand.text:
        raise Unread("a sum in braces is ambiguous here, as braces are not printed; use brackets")
    return operand


def _product(factors: list[Node]) -> Node:
    return node("mul", *map(_visible, factors)) if len(factors) > 1 else factors[0]


def _check_neighbours(left: Node, right: Node, start: str) -> None:
    if left.op == "num" and right.op == "num" and start not in OPENERS:
        raise Unread(f"{left.text} {right.text} is ambiguous: one number, or a product")
    if (
        left.op == "num"
        and start == r"\frac"
        and right.op == "div"
        and all(a.op == "num" for a in right.args)
    ):
        raise Unread("a whole number before a fraction is ambiguous: a mixed number, or a product")
