"""The grammar of the claim language, from statements down to names."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from proofbook.language import build as b
from proofbook.language import extended_limits, randomness, vocabulary
from proofbook.language import sorts as s
from proofbook.language.calls import AVERAGES, NORM_ORDERS, apply_average, apply_function, require_function
from proofbook.language.cursor import INFINITY, Cursor
from proofbook.language.declarations import DIMENSION, Glossary, as_sort, free_indices
from proofbook.language.limits import MAX_DIGITS, MAX_NESTING
from proofbook.language.products import Factor, RowVector, multiplied, raised, transposed
from proofbook.language.sorts import BOOL, INFINITE, INT, REAL, Sort, SortError
from proofbook.language.spelling import BINDERS, CONSTANTS, RELATIONS
from proofbook.language.subscripts import Subscripts, split
from proofbook.language.terms import Term, lam, num, replace, var
from proofbook.language.tokens import ParseError, Token

_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">", "⟨": "⟩", "|": "|", "‖": "‖"}
_BARS = ("|", "‖")
_CONNECTIVES = ("and", "or", "=>")
_A_RELATION = "a relation (=, !=, <, <=, > or >=)"


class Reader(Cursor):
    """Reads one text. Each method reads one part of the grammar, and gives its term."""

    def __init__(self, text: str, glossary: Glossary, subscripts: Subscripts) -> None:
        super().__init__(text)
        self._glossary, self._subscripts = glossary, subscripts
        self._nesting = 0
        subscripts.begin_text()
        # What opened the innermost bracket. That of a mean is "E", as a bar may part it in two.
        self._opener = ""
        self._not_norms: set[int] = set()

    def whole_statement(self) -> Term:
        """The text, which must be a statement."""
        return self._finished(self._required(self._statement()))

    def whole_value(self) -> Term:
        """The text, which must be a number, a vector or a matrix."""
        return self._finished(self._value())

    def _finished(self, term: Term) -> Term:
        if self.next.text in (")", "]", "}"):
            raise self.error("this bracket closes nothing", self.next)
        if self.next.kind != "end":
            raise self.unexpected("an operator or the end")
        return term

    @contextmanager
    def _inside(self, opener: Token, role: str = "") -> Iterator[None]:
        outer, self._opener = self._opener, role or opener.text
        yield
        kind = "bar" if opener.text in _BARS else "bracket"
        self.expect(_CLOSERS[opener.text], f"to close the {kind} at column {opener.end}")
        self._opener = outer

    # Statements. Inside brackets a value may stand alone, so these give one if they find no relation.

    def _required(self, term: Term) -> Term:
        if term.sort != BOOL:
            raise self.unexpected(_A_RELATION)
        return term

    def _statement(self) -> Term:
        if self.ahead(2) in (["for", "all"], ["for", "some"]):
            return self._quantified()
        if self.accept_words("almost", "surely", ":"):
            return randomness.surely(self._required(self._statement()))
        first = self._relations()
        if self.next.text not in _CONNECTIVES:
            return first
        options = [[self._required(first)]]
        while token := self.accept("and", "or"):
            if token.text == "or":
                options.append([])
            options[-1].append(self._required(self._relations()))
        joined = b.Or(*[b.And(*parts) for parts in options])
        return b.Implies(joined, self._required(self._statement())) if self.accept("=>") else joined

    def _quantified(self) -> Term:
        self.take()
        quantifier = "forall" if self.take().text == "all" else "exists"
        is_whole = bool(self.accept("integer", "integers"))
        if self.ahead(4) == ["vector", "(", DIMENSION.name, ")"]:
            self.index += 4
        names = [self._variable("for all x: ...")]
        while self.accept(","):
            names.append(self._variable("for all x, y: ..."))
        self.expect(":", "as in for all x: ...")
        body = self._required(self._statement())
        for token in reversed(names):
            is_index = is_whole or var(token.text, INT) in body.free
            sort = INT if is_index else self._glossary.sort(token.text)
            shape = self.made(token, self._glossary.condition_on_bound, token.text, body)
            body = b.Implies(shape, body) if quantifier == "forall" else b.And(shape, body)
            body = self.build(token, quantifier, self.made(token, self._bound, token.text, sort, body))
        return body

    def _relations(self) -> Term:
        if self.accept("not"):
            return b.Not(self._required(self._relations()))
        links: list[Term] = []
        start, left = self.next, self._sum()
        while token := self.accept(*RELATIONS):
            if token.text == "!=":
                self._check_not_equal(token, links)
            following, right = self.next, self._sum()
            links.append(self._related(token, left, right, start if left.sort == INFINITE else following))
            start, left = following, right
        return b.And(*links) if links else left

    def _related(self, token: Token, left: Term, right: Term, infinity: Token) -> Term:
        if INFINITE in (left.sort, right.sort):
            if token.text != "=" or not any(map(extended_limits.parts_of, (left, right))):
                raise self.error(INFINITY, infinity)
            return self.made(token, extended_limits.equation, left, right)
        if token.text == "<" and s.is_array(right.sort) and self.next.text == ",":
            raise self.error("write * before an inner product, as in 2*<u, v>", token)
        return self.build(token, RELATIONS[token.text], as_sort(left, right.sort), as_sort(right, left.sort))

    def _check_not_equal(self, token: Token, links: list[Term]) -> None:
        if any(link.op == "ne" for link in links):
            raise self.error("a chain of != is ambiguous: join its parts with 'and'", token)
        attached = self.text[token.start] == "!" and not self.text[token.start - 1].isspace()
        if attached and (self.next.start > token.end or any(t.text == "!" for t in self.tokens)):
            raise self.error("'n!=' is ambiguous: write 'n! =' or 'n !='", token)

    # Arithmetic.

    def _value(self) -> Term:
        start, term = self.next, self._sum()
        if term.sort in (INFINITE, BOOL):
            raise self.error(
                INFINITY if term.sort == INFINITE else "expected a value, not a statement", start
            )
        return term

    def _sum(self) -> Term:
        terms, plus = [self._product()], self.next
        while not self._at_side_of_limit() and (token := self.accept("+", "-")):
            if token.text == "+":
                plus = token
                terms.append(self._product())
            else:
                terms = [self.build(token, "sub", self._added(plus, terms), self._product())]
        return self._added(plus, terms)

    def _at_side_of_limit(self) -> bool:
        return self._opener == "Limit" and self.ahead(2) in (["+", ")"], ["-", ")"])

    def _added(self, token: Token, terms: list[Term]) -> Term:
        return self.build(token, "add", *terms) if len(terms) > 1 else terms[0]

    def _product(self) -> Term:
        start, factors = self.next, [self._signed()]
        while (token := self.accept("*", "/", "@")) or self._at_implicit_factor(factors[-1]):
            if token is None or token.text == "*":
                factors.append(self._signed())
                continue
            left, right = self._multiplied(start, factors), self._multiplied(self.next, [self._signed()])
            if token.text == "@":
                factors = [self.made(token, operator.matmul, left, right)]
                continue
            factors = [self._quotient(token, left, right)]
            if self._at_implicit_factor(right):
                raise self.error("a product after '/' is ambiguous: write a/(b*c) or (a/b)*c", self.next)
        return self._multiplied(start, factors)

    def _multiplied(self, token: Token, factors: list[Factor]) -> Term:
        if len(factors) == 1 and isinstance(factors[0], Term):
            return factors[0]
        if any(isinstance(factor, Term) and factor.sort == INFINITE for factor in factors):
            raise self.error(INFINITY, token)
        return self.made(token, multiplied, factors)

    def _at_implicit_factor(self, before: Factor) -> bool:
        """Whether a factor follows with no `*`, as in `2x`, `(a + b)(a - b)` and `u^T A v`."""
        token, last = self.next, self.last
        if not (token.kind == "name" or token.text in ("(", "⟨") or self._at_opening_bar()):
            return False
        if token.text in _CONNECTIVES:
            return False
        is_array = isinstance(before, RowVector) or s.is_array(before.sort)
        is_word = last.kind == "name" and self.text[last.start].isascii()
        if is_word and self.text[token.start].isalpha() and not is_array:
            name = last.text[:30]
            raise self.error(f"write {name}*... for a product, or {name}(...) for a function", token)
        return True

    def _at_opening_bar(self) -> bool:
        """After a value, a bar may close another, open one, or stand for `given` as in `E[X | Y]`."""
        token = self.next
        if token.text not in _BARS or token.text == self._opener:
            return False
        if token.text == "|" and self._opener == "E":
            return self.tokens[self.index + 1].start == token.end and self._bars_left() > 1
        return True

    def _bars_left(self) -> int:
        """How many bars there are from here to the end of this bracket, outside any other."""
        depth = count = 0
        for token in self.tokens[self.index :]:
            depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
            if depth < 0:
                break
            count += depth == 0 and token.text == "|"
        return count

    def _quotient(self, token: Token, top: Term, bottom: Term) -> Term:
        if s.is_array(top.sort) and s.is_number(bottom.sort):
            return self.build(token, "scale", self._quotient(token, b.ONE, bottom), top)
        if all(part.op == "num" and part.sort == INT for part in (top, bottom)) and bottom.data > 1:
            value = top.data / bottom.data
            if value.denominator == bottom.data:
                return num(value)
        return self.build(token, "div", top, bottom)

    def _signed(self) -> Factor:
        if self._nesting > MAX_NESTING:
            raise self.error(f"this is nested deeper than the limit of {MAX_NESTING} levels", self.next)
        self._nesting += 1
        sign = self.accept("+", "-")
        factor = self._signed() if sign else self._power()
        self._nesting -= 1
        if sign is None or sign.text == "+":
            return factor
        return (
            RowVector(-factor.column)
            if isinstance(factor, RowVector)
            else self.made(sign, operator.neg, factor)
        )

    def _power(self) -> Factor:
        base = self._atom()
        while self.next.text == "[" and base.sort.kind in ("vector", "sequence"):
            base = self.made(self.next, self._glossary.element, base, self._indices(self.take()))
        if token := self.accept("!"):
            if self.next.text == "!":
                raise self.error("'!!' is ambiguous: for a factorial's factorial, write (n!)!", token)
            base = self.build(token, "factorial", base)
        if not (token := self.accept("^")):
            return base
        if s.is_array(base.sort) and self.accept("T"):
            return transposed(base)
        exponent = self._multiplied(self.next, [self._signed()])
        is_typed = self.text[token.start] in "^*" and not s.is_array(base.sort)
        is_attached = self.next.start == self.last.end and self.last.text not in (")", "}")
        if is_typed and is_attached and self._at_implicit_factor(exponent):
            raise self.error("a product after '^' is ambiguous: write a^(b*c) or a^b*c", self.next)
        if s.is_array(base.sort) or (base.op == "named" and s.is_number(base.sort) and exponent.op == "num"):
            return self.made(token, raised, base, exponent)
        return self.build(token, "pow", base, exponent)

    # Atoms.

    def _atom(self) -> Term:
        if self.next.kind not in ("number", "name") and self.next.text not in ("(", "<", "⟨", "∇", *_BARS):
            advice = "; use round brackets" if self.next.text in ("[", "{") else ""
            raise self.error(self.unexpected("a number, a name or '('").reason + advice, self.next)
        if self.next.text == "|" and (norm := self._between_double_bars()):
            return norm
        token = self.take()
        if token.kind == "number":
            return self._number(token)
        if token.text == "∇" or (token.text == "grad" and self.next.text != "(" and self.next.kind == "name"):
            return self._named(self._variable("∇f(x)"), is_gradient=True)
        if token.kind == "name":
            return self._named(token)
        with self._inside(token):
            parts = [self._statement() if token.text == "(" else self._sum()]
            if token.text in ("<", "⟨"):
                self.expect(",", "as in <u, v>")
                parts.append(self._value())
        if token.text == "‖":
            return self._norm(token, parts[0])
        if token.text == "|" and s.is_array(parts[0].sort):
            raise self.error("bars take a number: write ||u|| for a norm, or det(A)", token)
        if token.text == "|":
            return self.build(token, "abs", parts[0])
        return parts[0] if token.text == "(" else self.made(token, vocabulary.inner, *parts)

    def _number(self, token: Token) -> Term:
        if token.text == "1" and (opener := self.accept("[", "{")):
            with self._inside(opener):
                event = self._event()
            return self.build(token, "indicator", event)
        digits, _, exponent = token.text.lower().partition("e")
        if len(exponent) > 8 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
            raise self.error(f"this number has more digits than the limit of {MAX_DIGITS}", token)
        return num(Fraction(token.text))

    def _event(self) -> Term:
        return b.And(*self._several(lambda: self._required(self._statement())))

    def _several(self, part: Callable[[], Term]) -> list[Term]:
        parts = [part()]
        while self.accept(","):
            parts.append(part())
        return parts

    def _at_double_bar(self) -> bool:
        return self.ahead(2) == ["|", "|"] and self.next.end == self.tokens[self.index + 1].start

    def _between_double_bars(self) -> Term | None:
        """A norm, if two bars open here and close together. Those of `||x| - |y||` do not."""
        start, state = self.next, (self.index, self._nesting, self._opener)
        if not self._at_double_bar() or self.index in self._not_norms:
            return None
        self.index, self._opener = self.index + 2, "|"
        try:
            inside = self._sum()
            if not self._at_double_bar():
                raise self.unexpected("'||'")
        except ParseError:
            self.index, self._nesting, self._opener = state
            self._not_norms.add(self.index)
            return None
        self.index, self._opener = self.index + 2, state[2]
        return self._norm(start, inside)

    def _norm(self, token: Token, inside: Term) -> Term:
        order = self._norm_order(in_subscript=True) if self.accept("_") else None
        if s.is_number(inside.sort):
            name = min((x.name for x in inside.free if x.sort == REAL), default="x")
            raise self.error(f"a norm takes a vector: declare 'vector {name}', or write |{name}|", token)
        return self.made(token, vocabulary.norm, inside, order)

    def _norm_order(self, in_subscript: bool = False) -> Term | str:
        if in_subscript and (opener := self.accept("{", "(")):
            with self._inside(opener):
                return self._norm_order()
        if self.next.text in NORM_ORDERS:
            return NORM_ORDERS[self.take().text]
        if not in_subscript:
            return self._value()
        if self.next.kind not in ("name", "number"):
            raise self.unexpected("the order of the norm")
        token = self.take()
        return (
            self._number(token)
            if token.kind == "number"
            else self.made(token, self._glossary.term, token.text)
        )

    # Names.

    def _variable(self, usage: str) -> Token:
        if self.next.kind != "name" or self.next.text in CONSTANTS:
            raise self.unexpected(f"a variable, as in {usage}")
        return self.take()

    def _indices(self, opener: Token) -> list[Term]:
        with self._inside(opener):
            return self._several(self._value)

    def _named(self, token: Token, is_gradient: bool = False) -> Term:
        glossary, name = self._glossary, token.text
        if not glossary.declares(name) and not is_gradient:
            if name in AVERAGES and self.next.text in ("(", "["):
                return self._average(token)
            if name == "undefined":
                return vocabulary.UNDEFINED
            if name in CONSTANTS and self.next.text not in ("(", "[", "_"):
                return CONSTANTS[name]
        if self.text[token.start] == "√" and self.next.text != "(":
            raise self.error("write √(...), with brackets", token)
        name, indices = self._name_and_indices(token)
        if (
            name.endswith("'")
            and not glossary.declares(name)
            and glossary.declares(name[:-1], functions=True)
        ):
            name, is_gradient = name[:-1], True
        arguments: list[Term] = []
        if self.next.text == "(" and (is_gradient or glossary.takes_brackets(name, len(indices))):
            arguments = self._indices(self.take())
            # The printer gives X_i as X(i), and f_t(x) as f(t, x).
            count = 0 if indices or glossary.kinds(name) else glossary.index_count(name)
            indices, arguments = [*indices, *arguments[:count]], arguments[count:]
        elif self.next.text == "(" and not s.is_array(glossary.sort(name, len(indices))):
            if indices:
                raise self.error(
                    f"write {name}[...]*(...) for a product, or declare 'function {name}_i'", token
                )
            return self._call(token)
        term = self.made(token, glossary.gradient if is_gradient else glossary.term, name, indices, arguments)
        if indices:
            self._subscripts.sequences.add(name)
            self._subscripts.indices.update(x.name for x in free_indices(term))
        return term

    def _name_and_indices(self, token: Token) -> tuple[str, list[Term]]:
        glossary, name = self._glossary, token.text
        base, subscript = split(name)
        if subscript and not glossary.kinds(name) and not glossary.index_count(name):
            is_declared = glossary.declares(base.rstrip("'"), integers=False)
            if self._subscripts.is_term(base, subscript) or (
                is_declared and self._subscripts.may_index(subscript)
            ):
                return base, [
                    num(int(subscript[:MAX_DIGITS])) if subscript.isdecimal() else var(subscript, INT)
                ]
            if self.next.text not in ("[", "_"):
                self._subscripts.note_label(name)
        if self.accept("_"):
            if not (opener := self.accept("{", "(")):
                raise self.unexpected("an index, as in x_{i + 1}")
            return name, self._indices(opener)
        if opener := self.accept("["):
            indices = self._indices(opener)
            while len(indices) < glossary.index_count(name) or not glossary.declares(name):
                if not (opener := self.accept("[")):
                    break
                indices += self._indices(opener)
            return name, indices
        return name, []

    # Functions and binders.

    def _average(self, token: Token) -> Term:
        with self._inside(self.take(), "E"):
            values = self._several(self._statement)
            given = self._several(self._statement) if self.accept("|") else []
        return self.made(token, apply_average, token.text, values, given)

    def _call(self, token: Token) -> Term:
        try:
            # Lower-case γ is not the gamma function, though the symbol is spelt `gamma`.
            name = require_function("γ" if self.text[token.start] == "γ" else token.text)
        except ValueError as error:
            raise self.error(str(error), token) from None
        with self._inside(self.take(), "Limit" if name == "Limit" else ""):
            if name == "identity":
                self.expect(DIMENSION.name, "as in identity(d), which is I")
                term = Term("identity", (), DIMENSION)
            elif name == "grad":
                function = self._variable("grad(f, x)").text
                self.expect(",", "as in grad(f, x)")
                term = self.made(token, self._glossary.gradient, function, [], [self._value()])
            else:
                first = self._statement() if name in ("indicator", "if") else self._value()
                term = self._applied(token, name, first)
        return term

    def _applied(self, token: Token, name: str, first: Term) -> Term:
        is_ranged = name in ("max", "min") and self.ahead(4)[:2] + self.ahead(4)[3:] == [",", "(", ","]
        if name in BINDERS or is_ranged:
            return self._binder(token, name, first)
        args: list[Any] = [first]
        while self.accept(","):
            args.append(self._norm_order() if name == "norm" else self._value())
        return self.made(token, apply_function, name, args)

    def _binder(self, token: Token, name: str, body: Term) -> Term:
        op, sort, count, usage = BINDERS.get(name) or (name, INT, 2, f"{name}(f, (k, a, b))")
        self.expect(",", f"as in {usage}")
        if count == 2:
            self.expect("(", f"as in {usage}")
        variable, limits = self._variable(usage).text, []
        for _ in range(count):
            self.expect(",", f"as in {usage}")
            limits.append(self._sum())
        if count == 2:
            self.expect(")", f"as in {usage}")
        function = self.made(token, self._bound, variable, sort, body)
        if op == "limit":
            approach = extended_limits.LimitPoint(function, limits[0], self._side())
            return self.made(token, extended_limits.limit, approach)
        if op in ("max", "min"):
            return self.made(token, vocabulary.extremum, op, function, *limits)
        if op == "derivative":
            point = self.made(token, self._glossary.term, variable)
            if body.op == "apply" and body.args[1:] == (point,):
                return self.made(token, self._glossary.gradient, body.args[0].name, [], [point])
            limits = [point]
        return self.build(token, op, function, *limits)

    def _side(self) -> str:
        """`Limit(f, x, 0+)`, or as sympy has it, `Limit(f, x, 0, '+')`."""
        if self.accept(",") and self.next.text not in ("+", "-"):
            if self.next.kind != "side":
                raise self.unexpected("'+' or '-', for a limit from above or from below")
            return self.take().text[1:-1].replace("+-", "")
        side = self.accept("+", "-")
        return side.text if side else ""

    def _bound(self, name: str, sort: Sort, body: Term) -> Term:
        """The `lam` of a body. It was read before its variable was known to be bound, and of which sort."""
        if self._glossary.is_random(name) or s.widen(self._glossary.sort(name)) != s.widen(sort):
            raise SortError(f"{name} is declared to be something else, so it cannot be bound here")
        if sort != INT and var(name, INT) in free_indices(body):
            raise SortError(f"{name} runs over the real numbers here, so it cannot be an index")
        (self._subscripts.indices if sort == INT else self._subscripts.moving).add(name)
        inner = var(name, sort)
        return lam(inner, replace(body, {var(name): inner, var(name, INT): inner}))
