"""The table of printers, their brackets, and the printers of names and abbreviations."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from proofbook.language import sorts as s
from proofbook.language.background import OUTCOME, at_the_outcome
from proofbook.language.latex_names import in_quotes, name_to_latex, sort_to_latex, text_to_latex
from proofbook.language.memory import remembered
from proofbook.language.spelling import (
    EXTENDED_LIMITS,
    EXTREMA,
    PLAIN_TEXT,
    binding_abbreviation,
    needs_quotes,
)
from proofbook.language.terms import Term, open_lam

# How tightly a formula holds together. An OPEN one, such as `\log x`, would swallow a factor after it.
QUANTIFIED, IMPLIES, OR, AND, RELATION, SUM, SIGNED, OPEN, PRODUCT, FRACTION, POWER, ATOM = range(12)


class Printed(NamedTuple):
    """LaTeX, and how tightly it holds together."""

    text: str
    level: int = ATOM


_Printer = Callable[[Term], Printed]
_Function = TypeVar("_Function", bound=_Printer)
PRINTERS: dict[str, _Printer] = {}


def to_latex(term: Term) -> str:
    """A term as LaTeX."""
    return print_term(term).text


def membership_to_latex(variable: Term) -> str:
    """What a variable ranges over: `x \\in \\mathbb{R}^n`, or `f : X \\to Y`."""
    sign = " : " if s.is_function(variable.sort) else r" \in "
    return to_latex(variable) + sign + sort_to_latex(variable.sort)


@remembered(1 << 15)
def print_term(term: Term) -> Printed:
    """A term, by the printer of its operator."""
    if term.op in PRINTERS:
        return PRINTERS[term.op](term)
    return Printed(rf"\operatorname{{{term.op.replace('_', '')}}}" + fenced(listed(term.args)))


def printer(*ops: str) -> Callable[[_Function], _Function]:
    """List a function as the printer of these operators."""

    def register(function: _Function) -> _Function:
        PRINTERS.update(dict.fromkeys(ops, function))
        return function

    return register


def fenced(text: str, left: str = "(", right: str = ")") -> str:
    """`text` in brackets, which grow if it is tall."""
    tall = re.search(r"\\(frac|sum|prod|int|binom|begin|left|sup|inf|lim)(?![a-z])", text)
    gap = r"\," if text.startswith(r"\left|") else " " if left[-1].isalpha() else ""
    return rf"\left{left}{gap}{text}\right{right}" if tall else f"{left}{gap}{text}{right}"


def at_level(term: Term, level: int) -> str:
    """A term, in brackets unless it holds together at least this tightly."""
    printed = print_term(term)
    return printed.text if printed.level >= level else fenced(printed.text)


def listed(terms: Iterable[Term]) -> str:
    """Terms with commas between them."""
    return ", ".join(map(to_latex, terms))


def _filled(template: str, args: tuple[Term, ...]) -> str:
    """Put arguments in place of #1, #2... One that the template does not fence gets brackets if need be."""

    def argument(match: re.Match[str]) -> str:
        if not 0 < int(match[1]) <= len(args):
            return text_to_latex(match[0])
        before, after = template[: match.start()].rstrip(), template[match.end() :].lstrip()
        opened = re.search(r"([({\[,;|]|\\(mid|lVert|lvert|langle|lfloor|lceil)|\\[,;])$", before)
        closed = re.match(r"[)}\],;|]|\\([,;|}]|mid|right|rVert|rvert|rangle|rfloor|rceil)", after)
        level = ATOM if after.startswith(("^", "_", "!")) else QUANTIFIED if opened and closed else PRODUCT
        text = at_level(args[int(match[1]) - 1], level)
        if before.endswith(("^", "_")) or (after.startswith("_") and "_" in text):
            return f"{{{text}}}"
        if template[: match.start()][-1:].isalpha():
            text = f" {text}"
        return f"{text} " if template[match.end() :][:1].isalpha() else text

    return re.sub(r"#([0-9])", argument, template)


def template_for(op: str, template: str, level: int = ATOM) -> None:
    """Print an operator by a template, with #1, #2... for its arguments."""
    PRINTERS[op] = lambda term: Printed(_filled(template, term.args), level)


def enclosing(op: str, head: str, left: str = "(", right: str = ")") -> None:
    """Print an operator as `head`, and then its arguments in brackets."""
    PRINTERS[op] = lambda term: Printed(head + fenced(listed(term.args), left, right))


# Leaves and application.

for _op, _text in {"pi": r"\pi", "e": "e", "oo": r"\infty", "identity": r"\mathbf{I}"}.items():
    template_for(_op, _text)
template_for("zero", r"\mathbf{0}")
template_for("minus_oo", r"-\infty", SIGNED)
template_for("true", r"\text{true}")
template_for("false", r"\text{false}")
PRINTERS["dim"] = lambda term: Printed(sort_to_latex(term.data))
PRINTERS["bound"] = lambda term: Printed(text_to_latex(f"#{term.data[0]}"))


@printer("num")
def _number(term: Term) -> Printed:
    top, bottom = abs(term.data.numerator), term.data.denominator
    text, level = (str(top), ATOM) if bottom == 1 else (rf"\frac{{{top}}}{{{bottom}}}", FRACTION)
    return Printed("-" + text, SIGNED) if term.data < 0 else Printed(text, level)


@printer("var")
def print_variable(term: Term, index: str = "") -> Printed:
    """A variable, bold if it is an array, with `index` added to its subscript."""
    sort = term.sort
    while s.is_function(sort) or sort.kind == "sequence":
        sort = sort.args[-1]
    text = name_to_latex(term.name, s.is_array(sort), index)
    if needs_quotes(term):
        return Printed(in_quotes(text))
    return Printed(text, POWER if re.search(r"\^\{[^{}]*\}$|'$", text) else ATOM)


@printer("lam")
def _lambda(term: Term) -> Printed:
    if (random := at_the_outcome(term)) is not None:
        return print_term(random)
    x, body = open_lam(term)
    if x.sort == s.INT and body.op == "lam" and at_the_outcome(body) is not None:
        return print_term(body)  # A family of random variables is shown by a typical member.
    return Printed(rf"{to_latex(x)} \mapsto {to_latex(body)}", QUANTIFIED)


@printer("apply")
def _application(term: Term) -> Printed:
    head, *args = term.args
    shown = [arg for arg in args if arg != OUTCOME]
    if head.op == "var" and len(shown) < len(args) and all(arg.sort == s.INT for arg in shown):
        return print_variable(head, ",".join(map(to_latex, shown)))
    return Printed(to_latex(head) + fenced(listed(shown)))


def _binding(term: Term) -> Printed:
    x, body = open_lam(term.args[1], *term.args[2:])
    operand, limits = at_level(body, OPEN), term.args[2:]
    if term.data in EXTREMA:
        low, high = map(to_latex, limits)
        return Printed(rf"\{EXTREMA[term.data]}_{{{low} \le {to_latex(x)} \le {high}}} {operand}", OPEN)
    point, side, value = EXTENDED_LIMITS[term.data]
    target = f"{at_level(limits[0], ATOM)}^{{{side}}}" if side else to_latex(point or limits[0])
    limit = rf"\lim_{{{to_latex(x)} \to {target}}} {operand}"
    return Printed(f"{limit} = {to_latex(value)}", RELATION) if value else Printed(limit, OPEN)


@printer("named")
def _abbreviation(term: Term) -> Printed:
    if binding_abbreviation(term):
        return _binding(term)
    if PLAIN_TEXT in term.data:
        term = Term("named", term.args, term.data.partition(PLAIN_TEXT)[0])
    text = _filled(term.data, term.args[1:])
    if text.count(r"\frac") + text.count(r"\sum") and term.data.count("(") == 1 and term.data.endswith(")"):
        head, _, rest = term.data.partition("(")
        if r"\right" not in rest and r"\big" not in head.lower():
            text = _filled(rf"{head}\left({rest[:-1]}\right)", term.args[1:])
    outside, count = term.data, 1
    while count:
        outside, count = re.subn(r"\{[^{}]*\}|\([^()]*\)|\[[^][]*\]|(\\?\|)[^|]*\1", "@", outside)
    if re.search(r"[<=>]|\\(le|ge|leq|geq|in|sim|ll|succeq|succ|text)\b", outside) and term.sort == s.BOOL:
        return Printed(text, RELATION)
    if re.search(r"(?<![_^])[-+]", outside):
        return Printed(text, SUM)
    if re.search(r"\\(sum|prod|int|sup|inf|max|min)(?![a-z])", outside):
        return Printed(text, OPEN)
    if re.search(r"/|\\(frac|cdot)|#\d\s*#|^\d+\D", outside):
        return Printed(text, PRODUCT)
    return Printed(text, POWER if re.search(r"(\^(@|\\?\w+|\S)|')(_(@|\\?\w+))?$", outside) else ATOM)
