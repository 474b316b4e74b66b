"""The strict parser of one side of a relation. What could be read in two ways is refused, or else noted."""

from __future__ import annotations

import re
from contextlib import suppress

from proofbook.documents.formulas import calculus, events, operators
from proofbook.documents.formulas.cursor import (
    LATTICE,
    OPERATIONS,
    FormulaCursor,
    Usage,
    enclosed,
    is_divergence,
)
from proofbook.documents.formulas.ellipses import without_ellipsis
from proofbook.documents.formulas.nodes import (
    INDEX_LETTERS,
    ONE,
    ZERO,
    Node,
    head_of,
    indices,
    is_capital,
    key_of,
    node,
    operation,
    plain_name,
    replaced,
    symbol,
    symbols,
    walk,
)
from proofbook.documents.formulas.symbols import (
    is_accent,
    is_letter,
    is_transpose,
    opaque,
    plainly_spelled,
    read_scripts,
    read_stem,
    read_symbol,
    script,
    starts_symbol,
    unbraced,
)
from proofbook.documents.formulas.tidy import SIGNS, WIDE_SPACE
from proofbook.documents.source.tokens import (
    BRACKETS,
    OPENERS,
    SourceToken,
    Stream,
    Unread,
    outermost,
    spell,
    split,
)

MAX_DEPTH, MAX_DIGITS, _LONGEST_SET = 40, 400, 24
_SCRIPT_CAPITAL = re.compile(r"\\math(cal|scr) ?\{?[A-DF-HSVX-Z]\}?(_\w|_\{[^{}]*\})?")
_WITHIN_NUMBERS = frozenset("0123456789.,{")
_POINTWISE = ("sym", "num", "add", "neg", "mul", "div", "pow", "abs", "sqrt", "max", "min", "sum")
_FENCES = {r"\lfloor": "floor", r"\lceil": "ceiling", r"\lvert": "abs", r"\lVert": "norm"}
_SEPARATORS = (",", ";", ":", r"\mid", r"\cup", r"\cap", *SIGNS)
_USUAL_FUNCTIONS = ("f", "g", "h", "F", "G", "phi", "varphi", "psi", "Phi", "ell", "Lcal", "Ncal")
# Letters that can be said as a word, as in `Regret_n(u)`.
_SPOKEN = re.compile("[A-Z][lr]?[aeiou][a-z]{2,}|(?=.{5})([^aeiouA-Z]{1,2}[aeiou]+){2,}[^aeiouA-Z]*")
_PLAIN_WORDS = (*operators.FUNCTIONS, "max", "min", "Var", "var", "Cov", "cov", "Pr", "KL", "diag")


def parse(tokens: list[SourceToken], usage: Usage, depth: int = 0) -> Node:
    """`tokens` are tidy, and hold no relation."""
    if depth > MAX_DEPTH:
        raise Unread("the formula is nested too deeply")
    texts = {token.text for token in tokens}
    for op, sign in (("binomial", r"\choose"), ("div", r"\over")):
        if sign in texts and len(halves := split(tokens, sign)) == 2:
            return operators.two_part(op, halves, Parser([], usage, depth))
    parser = Parser([token for token in tokens if token.text != WIDE_SPACE], usage, depth)
    result = parser.sum()
    if parser.stream:
        raise parser.unexpected()
    if r"\dots" in texts and any(part.op == "dots" for part in walk(result)):
        raise Unread("an ellipsis leaves terms to be guessed")
    return result


class Parser(FormulaCursor):
    """Sums, products, powers, brackets and the application of letters."""

    def part(self, tokens: list[SourceToken]) -> Node:
        """Parse some tokens that were cut out."""
        return parse(tokens, self.usage, self.depth + 1)

    def index(self, tokens: list[SourceToken]) -> Node:
        """Parse a subscript, which is no evidence of how a letter is used."""
        return parse(tokens, Usage(), self.depth + 1)

    def sum(self) -> Node:
        """Parse a whole side."""
        terms = [self._signed()]
        while self.stream.peek() in ("+", "-"):
            terms.append(self._signed())
        if len(terms) > 1 and any(term.op in ("min", "max") and term.text for term in terms):
            raise Unread(r"the reach of \wedge or \vee beside + or - is ambiguous; add brackets")
        terms = without_ellipsis(
            "sum",
            [
                term._replace(text="")
                if term.op in ("add", "min", "max") and (term.op != "add" or terms[1:])
                else term
                for term in terms
            ],
        )
        return node("add", *terms) if len(terms) > 1 else terms[0]

    def _signed(self) -> Node:
        negative = False
        while self.stream.peek() in ("+", "-"):
            negative ^= self.stream.take().text == "-"
        term = self.product()
        while self.stream.peek() in (*OPERATIONS, *LATTICE):
            sign = self.stream.take().text
            if sign in OPERATIONS:
                term = operation(sign[1:], term, self.product())
            elif negative:
                raise Unread(f"the reach of {sign} after a minus sign is ambiguous; add brackets")
            else:
                term = Node(
                    LATTICE[sign],
                    (term._replace(text="") if term.op in LATTICE.values() else term, self.product()),
                    "bare",
                )
        return node("neg", _visible(term)) if negative else term

    def product(self) -> Node:
        """Parse up to the next + or -."""
        factors = [self.factor()]
        while True:
            if self.stream.accept("/"):
                divisor = [self._signed_factor()]
                while not self.at_end_of_factors():
                    divisor.append(self.factor())
                if len(divisor) > 1:
                    self.usage.ambiguities.append("a/bc means a/(bc), and not (a/b)c")
                factors = [node("div", _visible(_product(factors)), _visible(_product(divisor)))]
            elif self.stream.accept(r"\cdot", "*"):
                factors.append(self._signed_factor())
            elif self.at_end_of_factors():
                return _product(factors)
            elif self.stream.peek() == "|" and self.stream.peek(1) in ("_", "^"):
                self.stream.take()
                factors = [calculus.evaluated(self, _product(factors), *self.scripts())]
            else:
                start = self.stream.peek()
                factors.append(self.factor())
                _check_neighbours(factors[-2], factors[-1], start)

    def _signed_factor(self) -> Node:
        return node("neg", self.factor()) if self.stream.accept("-") else self.factor()

    def factor(self) -> Node:
        """Parse the next operand, with its power."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unread("the formula is nested too deeply")
        opener = self.stream.peek()
        result = self._suffixed(self.atom(), opener)
        self.depth -= 1
        return result

    def _suffixed(self, base: Node, opener: str) -> Node:
        while True:
            if self.stream.peek() in ("^", "_"):
                base = self._scripted(_visible(base), opener, *self.scripts())
                if self.stream.peek() in ("^", "_"):
                    raise Unread("a double superscript or subscript is ambiguous; add braces")
            elif self.stream.accept("!"):
                if self.stream.peek() == "!":
                    raise Unread("!! is ambiguous: a double factorial, or the factorial of one")
                base = node("factorial", _visible(base))
            elif self.stream.accept(r"\%"):
                base = node("div", base, Node("num", (), "100"))._replace(text="%")
            elif base.op != "num" and self.stream.accept("'"):
                base = operation("prime", base)
            elif self.stream.peek() == "(" and (functions := self._functions_in(base)):
                self.usage.ambiguities.append("a formula in functions is applied to the bracket after it")
                self.usage.applied.update(map(key_of, functions))
                base = _applied(base, functions, self.argument(self.bracketed()))
            elif (
                base.op == "call"
                and "@@" in base.args[0].text
                and self.stream.peek() == "("
                and self.is_single(self.ahead())
            ):
                base = operation("value", base, self.argument(self.bracketed()))
            else:
                return base

    def _functions_in(self, tree: Node) -> list[Node]:
        """Those of a formula such as (f - g), if one symbol follows it. Nobody brackets that to multiply."""
        if not self.is_single(self.ahead()) or not starts_symbol(self.stream.peek(1)):
            return []
        if head_of(tree).text == "circ@@" and all(x.op == "sym" for x in tree.args[1:]):
            return list(tree.args[1:])
        is_plain = all(part.op in _POINTWISE for part in walk(tree))
        is_plain &= tree.op != "sym" and not (tree.op == "pow" and tree.args[0].op == "sym")
        known = (self.usage.applied | self.usage.functions) - self.usage.values
        return [x for x in symbols(tree) if key_of(x) in known] if is_plain else []

    def _scripted(self, base: Node, opener: str, lower: list[SourceToken], upper: list[SourceToken]) -> Node:
        if spell(lower) == "+" or (not lower and spell(upper) == "+"):
            base, upper = node("max", base, ZERO), upper if lower else []
        elif (
            lower
            and opener in ("[", "(")
            and (
                upper
                and not is_transpose(upper)
                and (opener == "[" or split(lower, "=")[1:])
                or split(lower, "=")[1:]
            )
            and base.op not in ("sym", "call")
        ):
            return calculus.evaluated(self, base, lower, upper)
        elif lower:
            base = operation("entry", base, opaque(spell(lower), lower))
        if not upper:
            return base
        is_an_entry = is_capital(base) and [i.text in INDEX_LETTERS for i in indices(base)] == [True, True]
        if is_an_entry and (is_transpose(upper) or spell(upper) in ("T", "-1")):
            self.usage.ambiguities.append(
                f"the superscript applies to {plain_name(base)}, and not to its matrix"
            )
        if is_transpose(upper) or (spell(upper) == "T" and _is_a_row_of_numbers(base)):
            return node(
                "transpose",
                node("matrix", node("row", *base.args[1:])) if _is_a_row_of_numbers(base) else base,
            )
        if upper[0].text == "-" and is_transpose(upper[1:]):
            return node("transpose", node("pow", base, node("neg", ONE)))
        if spell(upper) == r"\prime":
            return operation("prime", base)
        if spell(upper) in ("*", "-", r"\dagger", r"\perp", r"\prime", r"\circ") or upper[0].text in (
            r"\otimes",
            r"\odot",
        ):
            return operation("marked", base, opaque(spell(upper), upper))
        return node("pow", base, self.part(upper))

    def atom(self) -> Node:
        """Parse the next operand, without its power."""
        text = self.stream.peek()
        if text.isascii() and (text.isdigit() or (text == "." and self.stream.peek(1).isdigit())):
            return self._number()
        if text == "{":
            return self._group()
        if text in BRACKETS:
            return self._bracket(text)
        if text in ("|", r"\lvert") and (size := self._size_of_a_set()):
            return size
        if text in _FENCES:
            return self._fenced(_FENCES[text], self.argument(self.bracketed()))
        if text in ("|", r"\|"):
            return self._between_bars()
        if self.stream.accept(r"\#"):
            return operation("count", self.factor())
        if text == r"\nabla" and self.stream.peek(1) == r"\cdot":
            del self.stream.pending[-2:]
            operand = self.bracketed() if self.stream.peek() in BRACKETS else [self.stream.take()]
            # It is no function of its operand's value.
            return operation("divergence", opaque(spell(operand), operand))
        if is_accent(text) and self.stream.peek(1) == "{" and (found := self._accented()):
            return found
        if starts_symbol(text):
            return self._named()
        if text[:1] == "\\" and (found := operators.command(self)):
            return found
        raise self.unexpected()

    def _size_of_a_set(self) -> Node | None:
        """|S| as the sum of 1 over S."""
        bar, *rest = self.stream.pending[:-_LONGEST_SET:-1]
        inside = Stream(rest).until("|" if bar.text == "|" else r"\rvert")
        name = spell(plainly_spelled(inside))
        if len(inside) == len(rest) or not (name in self.usage.sets or _SCRIPT_CAPITAL.fullmatch(name)):
            return None
        del self.stream.pending[-len(inside) - 2 :]
        member = [bar.becomes(text) for text in (r"\sum", "_", "{", r"\upsilon", r"\in")]
        return self.part([*member, *inside, bar.becomes("}"), bar.becomes("1")])

    def _accented(self) -> Node | None:
        """A bar or a hat over more than a symbol is an operation of which nothing is known."""
        rest = Stream(self.stream.pending[-2::-1])
        inside = rest.argument()
        with suppress(Unread):
            if self.is_single(unbraced(inside)) or spell(inside).isalpha() or spell(inside) == r"\nabla":
                return None
        accent, self.stream = self.stream.peek()[1:], rest
        return operation(accent, self.part(inside))

    def _bracket(self, opener: str) -> Node:
        inside = self.bracketed()
        top = [token.text for _, token in outermost(inside)]
        if opener == r"\{" and inside and inside[0].text == r"\begin{array}":
            rows = Parser(inside, self.usage, self.depth)
            body = Stream(rows.bracketed())
            body.argument()
            return events.cases(self, [row for row in split(body.pending[::-1], r"\\") if row])
        if opener == r"\{" and (set(top) & {",", ":", ";", r"\mid", *SIGNS} or top.count("|") % 2):
            return operation("set", opaque(spell(inside), inside))
        if r"\mid" in top or set(top) & SIGNS:
            return operation("set", opaque(spell(inside), inside))
        if "," in top:
            return operation(
                "tuple" if opener == "(" else "list", *map(self.argument, split(inside, ",", ";"))
            )
        return self.part(unbraced(inside))

    def _group(self) -> Node:
        inside = self.bracketed()
        is_operator = len(inside) == 1 and inside[0].text[0] == "\\"
        if inside and starts_symbol(inside[0].text):
            rest = Stream(inside)
            read_symbol(rest, self.index)
            is_operator = not rest and not (
                {"_", "^"} & {t.text for t in inside} and self.stream.peek() in ("_", "^")
            )
        if is_operator:
            self.stream.push(inside)
            return self.atom()
        found = self.part(inside)
        return found._replace(text="braced") if found.op == "add" and _has_bare_sum(inside) else found

    def _number(self) -> Node:
        digits = self.stream.take().text
        while (text := self.stream.peek()) in _WITHIN_NUMBERS:
            if text.isdigit() and not self.stream.pending[-1].before:
                digits += self.stream.take().text
                continue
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
        if digits.count(".") > 1 or len(digits) > MAX_DIGITS or not digits.isascii():
            raise Unread(f"{digits[:20]} is not a number that can be read")
        if re.match(r"e-?\d", spell(self.stream.pending[:-4:-1])) and not any(
            t.before for t in self.stream.pending[-3:]
        ):
            self.usage.ambiguities.append(
                f"the e after {digits} is Euler's number, and marks no power of ten"
            )
        is_marked = self.stream.peek() in ("_", r"\{", "[")
        if digits == "1" and is_marked and (found := events.of_chance(self, symbol("onebm"))):
            return found
        if digits in ("0", "1") and self.stream.accept("_"):
            script(self.stream)
            return symbol("zerobm" if digits == "0" else "onebm")
        return Node("num", (), digits)

    def _fenced(self, op: str, inside: Node) -> Node:
        if op != "norm" or "_" not in (self.stream.peek(), *self._after_superscript()):
            return node(op, inside)
        lower, upper = self.scripts()
        kind = re.sub(r"\\mathrm|[{}]", "", spell(lower))
        if kind in ("F", "Fro", "2", "op"):
            found = Node("norm", (inside,), kind[0].replace("o", "2"))
        elif kind in ("p", "q", r"\infty") or kind.isdigit():
            found = node("norm", inside, self.part(lower))
        else:
            found = operation("norm", inside, opaque(spell(lower), lower))
        return self._scripted(found, "", [], upper)

    def _after_superscript(self) -> list[str]:
        rest = Stream(self.stream.pending[::-1])
        return [rest.peek()] if rest.accept("^") and rest.argument() else []

    def _between_bars(self) -> Node:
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
        return self._fenced("norm" if doubled or bar != "|" else "abs", inside)

    def _word(self) -> Node | None:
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
        known = {*"fghpqPFB", *self.usage.applied, *self.usage.functions}
        is_name = (takes_list and word[-1] not in known) or (word in _PLAIN_WORDS and after in ("(", "["))
        if not is_name and after in ("(", "_", "^") and _SPOKEN.fullmatch(word):
            self.usage.ambiguities.append(f"{word} is one name")
        elif not (is_name or word == "const"):
            return None
        del self.stream.pending[-count:]
        return symbol(word + "@")

    def _named(self) -> Node:
        stem = self._word() or read_stem(self.stream, self.index)
        if found := operators.worded(self, stem):
            return found
        head = read_scripts(stem, self.stream, self.index)
        if found := operators.named(self, head) or events.of_measure(self, head):
            return found
        if self.stream.peek() == "^":
            sign, power = self.stream.take(), script(self.stream)
            if (
                self.stream.peek() == "("
                and not is_transpose(power)
                and spell(power) != "T"
                and self._is_applied(head, True)
            ):
                raised = head._replace(args=(*head.args, node("upper", self.argument(power))))
                return self.call(raised, self.bracketed())
            self.stream.push([sign, sign.becomes("{"), *power, sign.becomes("}")])
        if self.stream.peek() == "{" and self.stream.peek(1) in ("(", "["):
            self.stream.push(self.stream.argument())
        if self.stream.peek() not in BRACKETS:
            self.usage.bare.add(key_of(head))
        elif self._is_applied(head, self.stream.peek() != "(" and "@" not in head.text):
            return self.call(head, self.bracketed())
        return head

    def _is_applied(self, head: Node, is_unusual: bool) -> bool:
        """Whether a symbol before a bracket is a function or a factor. A power or a `[` makes it unusual."""
        usage, key, inside = self.usage, key_of(head), self.ahead()
        top = [token.text for _, token in outermost(inside)]
        if _is_an_extreme_value(head) and any(token.text.isupper() for token in inside[:4]):
            return True
        is_a_set = self.is_single(enclosed(inside, r"\{") or [])
        if set(top) & set(_SEPARATORS) or top.count("|") % 2 or is_divergence(inside) or is_a_set:
            usage.applied.add(key)
            return True
        if key in usage.functions or key in usage.values:
            return key in usage.functions
        if self.stream.pending[-1].before == "," or any(token.text.startswith(r"\begin") for token in inside):
            return False
        if self.is_single(inside):
            usage.applied.add(key)
            return True
        shown = f"{head.text.replace('@', '')}({spell(inside)}) is a product"
        is_inside = any(token.text.lstrip("\\") == key for token in inside)
        is_likely = key in usage.applied or (key in tuple("fgh") and "(" in spell(inside) and not is_inside)
        if key in usage.bare and is_likely and not {"+", "-"} & set(top[1:]) and top[:1] != ["-"]:
            # One term needs no bracket to be multiplied.
            usage.ambiguities.append(shown.replace("a product", "the value of a function"))
            return True
        if key in usage.bare or is_inside:
            if key in usage.applied and not is_inside and not key.endswith("'"):
                usage.ambiguities.append(shown)
            return key in usage.applied and key.endswith("'")
        if key in usage.applied or "@" in key:
            return True
        if not is_unusual and (head.text.rstrip("'") in _USUAL_FUNCTIONS or key in usage.mentioned):
            return True
        is_one_fraction = top[:1] == [r"\frac"] and not {"+", "-"} & set(top)  # It needs no bracket.
        (usage.ambiguities if is_one_fraction else usage.guesses).append(shown)
        return False


def _applied(formula: Node, functions: list[Node], point: Node) -> Node:
    if formula.op == "call":
        return node("call", functions[0], node("call", functions[1], point))
    return replaced(formula, {function: node("call", function, point) for function in functions})


def _is_a_row_of_numbers(tree: Node) -> bool:
    is_listed = tree.op == "call" and tree.args[0].text in ("tuple@@", "list@@")
    return is_listed and all(x.op in ("num", "neg", "div", "sqrt") for x in walk(*tree.args[1:]))


def _is_an_extreme_value(head: Node) -> bool:
    """Whether it names the largest or the least eigenvalue or singular value."""
    return head.text in ("lambda", "sigma") and [x.text for x in indices(head)] in (["max"], ["min"])


def _has_bare_sum(tokens: list[SourceToken]) -> bool:
    return any(index and token.text in ("+", "-") for index, token in outermost(tokens))


def _visible(operand: Node) -> Node:
    if operand.op == "add" and operand.text:
        raise Unread("a sum in braces is ambiguous here, as braces are not printed; use brackets")
    return operand


def _product(factors: list[Node]) -> Node:
    factors = without_ellipsis("product", factors) if len(factors) > 1 else factors
    return node("mul", *map(_visible, factors)) if len(factors) > 1 else factors[0]


def _check_neighbours(left: Node, right: Node, start: str) -> None:
    if left.op == "num" and right.op == "num" and start not in OPENERS:
        raise Unread(f"{left.text} {right.text} is ambiguous: one number, or a product")
    is_fraction = start == r"\frac" and right.op == "div" and all(part.op == "num" for part in right.args)
    if left.op == "num" and is_fraction:
        raise Unread("a whole number before a fraction is ambiguous: a mixed number, or a product")
