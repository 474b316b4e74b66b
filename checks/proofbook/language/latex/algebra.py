"""Printers of numbers, vectors and matrices."""

from __future__ import annotations

import re

from proofbook.language.functions import FUNCTIONS
from proofbook.language.latex.core import (
    ATOM,
    FRACTION,
    OPEN,
    POWER,
    PRODUCT,
    SIGNED,
    SUM,
    Printed,
    at_level,
    enclosing,
    fenced,
    print_term,
    print_variable,
    printer,
    template_for,
    to_latex,
)
from proofbook.language.terms import Term, num

template_for("binomial", r"\binom{#1}{#2}")
template_for("transpose", r"#1^{\top}", POWER)
template_for("inverse", "#1^{-1}", POWER)
enclosing("floor", "", r"\lfloor", r"\rfloor")
enclosing("ceiling", "", r"\lceil", r"\rceil")
enclosing("pair", "")
enclosing("indicator", r"\mathbf{1}", "[", "]")
enclosing("normal", r"\mathcal{N}")
enclosing("uniform", r"\mathcal{U}")
for _op, _text in {
    "min": r"\min",
    "max": r"\max",
    "sign": r"\operatorname{sgn}",
    "trace": r"\operatorname{tr}",
    "det": r"\det",
}.items():
    enclosing(_op, _text)

for _function in FUNCTIONS.values():
    if "#1" in _function.latex:
        template_for(_function.name, _function.latex, POWER)
    else:
        enclosing(_function.name, _function.latex)

# These need no brackets round a short argument.
_ELEMENTARY = {
    name: function.latex
    for name, function in FUNCTIONS.items()
    if re.fullmatch(r"\\(log|(arc)?(sin|cos|tan)h?)", function.latex)
}


@printer("div")
def _fraction(term: Term) -> Printed:
    top, bottom = print_term(term.args[0]), to_latex(term.args[1])
    if top.level == SIGNED:
        return Printed(rf"-\frac{{{top.text[1:]}}}{{{bottom}}}", SIGNED)
    return Printed(rf"\frac{{{top.text}}}{{{bottom}}}", FRACTION)


def _exponent(term: Term) -> str:
    """A short fraction is set with a slash, as a stacked one is hard to read at that size."""
    if term.op == "num":
        return str(term.data)
    if term.op == "div" and term.size <= 9:
        top, bottom = map(print_term, term.args)
        plain = not re.search(r"\\(?:frac|log|sin|cos|tan|arc|sum|prod|int|sup|inf|lim)", top.text)
        if plain and top.level >= SIGNED and bottom.level >= POWER:
            return f"{top.text}/{bottom.text}"
    return to_latex(term)


@printer("abs")
def _absolute_value(term: Term) -> Printed:
    inner = to_latex(term.args[0])
    return Printed(rf"\left|{inner}\right|" if "|" in inner else fenced(inner, "|", "|"))


@printer(*_ELEMENTARY)
def _elementary(term: Term, closed: bool = False) -> Printed:
    (x,) = term.args
    if not closed and x.op in ("var", "num", "div", "abs", "pi") and print_term(x).level >= FRACTION:
        return Printed(f"{_ELEMENTARY[term.op]} {to_latex(x)}", OPEN)
    return Printed(_ELEMENTARY[term.op] + fenced(to_latex(x)), POWER)


@printer("exp")
def _exponential(term: Term) -> Printed:
    exponent = _exponent(term.args[0])
    if term.size > 14 or re.search(r"\\(frac|sum|int|sup|left)", exponent):
        return Printed(r"\exp" + fenced(to_latex(term.args[0])), POWER)
    return Printed(f"e^{{{exponent}}}", POWER)


@printer("pow", "power")
def _power(term: Term) -> Printed:
    base, exponent = term.args
    return Printed(f"{at_level(base, ATOM)}^{{{_exponent(exponent)}}}", POWER)


@printer("add", "sub")
def _sum(term: Term) -> Printed:
    text = at_level(term.args[0], SUM)
    for part in term.args[1:]:
        printed = print_term(part)
        if term.op == "add" and printed.level == SIGNED:
            text += " - " + printed.text[1:]
        else:
            text += (" + " if term.op == "add" else " - ") + at_level(part, OPEN)
    return Printed(text, SUM)


@printer("neg")
def _negative(term: Term) -> Printed:
    return Printed("-" + at_level(term.args[0], OPEN), SIGNED)


def factor_of(term: Term, first: bool, last: bool) -> Printed:
    """A term as a factor, with brackets if its place in the product needs them."""
    printed = _elementary(term, closed=not last) if term.op in _ELEMENTARY else print_term(term)
    if term.op in ("mul", "scale", "matmul") and not last:
        printed = _juxtaposed([factor_of(arg, first and not i, False) for i, arg in enumerate(term.args)])
    ends_open = printed.level == OPEN or (printed.level == SIGNED and _ends_open(term))
    bare = printed.level > SIGNED or (printed.level == SIGNED and first)
    return printed if bare and (last or not ends_open) else Printed(fenced(printed.text))


def _ends_open(term: Term) -> bool:
    return term.op == "neg" and print_term(term.args[0]).level == OPEN


def _juxtaposed(factors: list[Printed]) -> Printed:
    text = factors[0].text
    for factor in factors[1:]:
        # Side by side, 2 and 3 would read as 23, and 2 and 1/2 as a mixed number.
        mixed = text[-1].isdigit() and re.match(r"\\frac\{\d+\}\{\d+\}", factor.text)
        text += (r" \cdot " if factor.text[0].isdigit() or mixed else " ") + factor.text
    level = SIGNED if factors[0].level == SIGNED else OPEN if factors[-1].level == OPEN else PRODUCT
    return Printed(text, level)


@printer("mul", "scale", "matmul")
def _product(term: Term) -> Printed:
    count = len(term.args)
    factors = [factor_of(arg, i == 0, i == count - 1) for i, arg in enumerate(term.args)]
    if term.args[0] == num(-1) and factors[1].level > SIGNED:
        return Printed("-" + _juxtaposed(factors[1:]).text, SIGNED)
    return _juxtaposed(factors)


@printer("dot", "outer")
def _vector_product(term: Term) -> Printed:
    u, v = term.args
    if term.op == "dot":
        return _juxtaposed([Printed(at_level(u, ATOM) + r"^{\top}"), factor_of(v, False, True)])
    return _juxtaposed([factor_of(u, True, False), Printed(at_level(v, ATOM) + r"^{\top}")])


@printer("vector", "matrix")
def _array(term: Term) -> Printed:
    rows = [" & ".join(map(to_latex, row.args if term.op == "matrix" else [row])) for row in term.args]
    if len(rows) == 1 and " & " not in rows[0]:
        return Printed(fenced(rows[0]))
    return Printed(r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}")


@printer("at", "component", "first", "second")
def _element(term: Term) -> Printed:
    whole = term.args[0]
    index = {"first": "1", "second": "2"}.get(term.op) or to_latex(term.args[1])
    if whole.op == "var":
        return print_variable(whole, index)
    text = at_level(whole, ATOM)
    return Printed(f"{fenced(text) if '_' in text and text[-1] == '}' else text}_{{{index}}}")


@printer("ite")
def _cases(term: Term) -> Printed:
    rows = []
    while term.op == "ite":
        rows.append(rf"{to_latex(term.args[1])} & \text{{if }} {to_latex(term.args[0])} \\ ")
        term = term.args[2]
    return Printed(
        rf"\begin{{cases}} {''.join(rows)}{to_latex(term)} & \text{{otherwise}} \end{{cases}}", OPEN
    )
