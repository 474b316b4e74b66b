"""Terms as LaTeX, with the brackets that a textbook would print and no others."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from proofbook.language import sorts as s
from proofbook.language.build import TRUE, conjuncts
from proofbook.language.latex_names import name_to_latex, sort_to_latex, text_to_latex
from proofbook.language.terms import Term, call, num, open_lam

__all__ = ["membership_to_latex", "name_to_latex", "sort_to_latex", "text_to_latex", "to_latex"]

OMEGA = s.space("Omega")

# How tightly a formula holds together. An OPEN one, such as `\log x`, would swallow a factor after it.
QUANTIFIED, IMPLIES, OR, AND, RELATION, SUM, SIGNED, OPEN, PRODUCT, FRACTION, POWER, ATOM = range(12)


class _Printed(NamedTuple):
    text: str
    level: int = ATOM


_Printer = Callable[[Term], _Printed]
_PRINTERS: dict[str, _Printer] = {}


def to_latex(term: Term) -> str:
    return _print(term).text


def membership_to_latex(variable: Term) -> str:
    """What a variable ranges over: `x \\in \\mathbb{R}^n`, or `f : X \\to Y`."""
    sign = " : " if s.is_function(variable.sort) else r" \in "
    return to_latex(variable) + sign + sort_to_latex(variable.sort)


def _print(term: Term) -> _Printed:
    if term.op in _PRINTERS:
        return _PRINTERS[term.op](term)
    return _Printed(rf"\operatorname{{{term.op.replace('_', '')}}}" + _fenced(_listed(term.args)))


def _printer(*ops: str) -> Callable[[_Printer], _Printer]:
    def register(printer: _Printer) -> _Printer:
        _PRINTERS.update(dict.fromkeys(ops, printer))
        return printer

    return register


def _fenced(text: str, left: str = "(", right: str = ")") -> str:
    tall = re.search(r"\\(frac|sum|prod|int|binom|begin|left|sup|inf|lim)(?![a-z])", text)
    gap = r"\," if text.startswith(r"\left|") else " " if left[-1].isalpha() else ""
    return rf"\left{left}{gap}{text}\right{right}" if tall else f"{left}{gap}{text}{right}"


def _at(term: Term, level: int) -> str:
    printed = _print(term)
    return printed.text if printed.level >= level else _fenced(printed.text)


def _listed(terms: Iterable[Term]) -> str:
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
        text = _at(args[int(match[1]) - 1], level)
        if before.endswith(("^", "_")) or (after.startswith("_") and "_" in text):
            return f"{{{text}}}"
        return (
            " " * template[: match.start()][-1:].isalpha()
            + text
            + " " * template[match.end() :][:1].isalpha()
        )

    return re.sub(r"#([0-9])", argument, template)


def _template(op: str, template: str, level: int = ATOM) -> None:
    _PRINTERS[op] = lambda term: _Printed(_filled(template, term.args), level)


def _enclosing(op: str, head: str, left: str = "(", right: str = ")") -> None:
    _PRINTERS[op] = lambda term: _Printed(head + _fenced(_listed(term.args), left, right))


# Leaves and application.

for _op, _text in {"pi": r"\pi", "e": "e", "oo": r"\infty", "identity": r"\mathbf{I}"}.items():
    _template(_op, _text)
_template("zero", r"\mathbf{0}")
_template("minus_oo", r"-\infty", SIGNED)
_template("true", r"\text{true}")
_template("false", r"\text{false}")
_PRINTERS["dim"] = lambda term: _Printed(sort_to_latex(term.data))
_PRINTERS["bound"] = lambda term: _Printed(text_to_latex(f"#{term.data[0]}"))


@_printer("num")
def _number(term: Term) -> _Printed:
    top, bottom = abs(term.data.numerator), term.data.denominator
    text, level = (str(top), ATOM) if bottom == 1 else (rf"\frac{{{top}}}{{{bottom}}}", FRACTION)
    return _Printed("-" + text, SIGNED) if term.data < 0 else _Printed(text, level)


@_printer("var")
def _variable(term: Term, index: str = "") -> _Printed:
    sort = term.sort
    while s.is_function(sort) or sort.kind == "sequence":
        sort = sort.args[-1]
    text = name_to_latex(term.name, s.is_array(sort), index)
    return _Printed(text, POWER if re.search(r"\^\{[^{}]*\}$|'$", text) else ATOM)


@_printer("lam")
def _lambda(term: Term) -> _Printed:
    x, body = open_lam(term)
    return (
        _print(body) if x.sort == OMEGA else _Printed(rf"{to_latex(x)} \mapsto {to_latex(body)}", QUANTIFIED)
    )


@_printer("apply")
def _application(term: Term) -> _Printed:
    head, *args = term.args
    shown = [arg for arg in args if arg.sort != OMEGA]
    if head.op == "var" and len(shown) < len(args) and all(arg.sort == s.INT for arg in shown):
        return _variable(head, ",".join(map(to_latex, shown)))
    return _Printed(to_latex(head) + _fenced(_listed(shown)))


@_printer("named")
def _abbreviation(term: Term) -> _Printed:
    text = _filled(term.data, term.args[1:])
    if text.count(r"\frac") + text.count(r"\sum") and term.data.count("(") == 1 and term.data.endswith(")"):
        head, _, rest = term.data.partition("(")
        if r"\right" not in rest and r"\big" not in head.lower():
            text = _filled(rf"{head}\left({rest[:-1]}\right)", term.args[1:])
    outside, count = term.data, 1
    while count:
        outside, count = re.subn(r"\{[^{}]*\}|\([^()]*\)|\[[^][]*\]|(\\?\|)[^|]*\1", "@", outside)
    if re.search(r"[<=>]|\\(le|ge|leq|geq|in|sim|ll|succeq|succ|text)\b", outside) and term.sort == s.BOOL:
        return _Printed(text, RELATION)
    if re.search(r"(?<![_^])[-+]", outside):
        return _Printed(text, SUM)
    if re.search(r"\\(sum|prod|int|sup|inf|max|min)(?![a-z])", outside):
        return _Printed(text, OPEN)
    if re.search(r"/|\\(frac|cdot)|#\d\s*#|^\d+\D", outside):
        return _Printed(text, PRODUCT)
    return _Printed(text, POWER if re.search(r"(\^(@|\\?\w+|\S)|')(_(@|\\?\w+))?$", outside) else ATOM)


# Numbers, vectors and matrices.

_template("sqrt", r"\sqrt{#1}", POWER)
_template("binomial", r"\binom{#1}{#2}")
_template("factorial", "#1!", POWER)
_template("transpose", r"#1^{\top}", POWER)
_template("inverse", "#1^{-1}", POWER)
_enclosing("floor", "", r"\lfloor", r"\rfloor")
_enclosing("ceiling", "", r"\lceil", r"\rceil")
_enclosing("pair", "")
_enclosing("indicator", r"\mathbf{1}", "[", "]")
_enclosing("normal", r"\mathcal{N}")
_enclosing("uniform", r"\mathcal{U}")
for _op, _text in {
    "gamma": r"\Gamma",
    "lambertw": "W_{0}",
    "lambertw_lower": "W_{-1}",
    "min": r"\min",
    "max": r"\max",
    "sign": r"\operatorname{sgn}",
    "trace": r"\operatorname{tr}",
}.items():
    _enclosing(_op, _text)

_ELEMENTARY = {
    **{op: "\\" + op for op in ("log", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
}


@_printer("div")
def _fraction(term: Term) -> _Printed:
    top, bottom = _print(term.args[0]), to_latex(term.args[1])
    if top.level == SIGNED:
        return _Printed(rf"-\frac{{{top.text[1:]}}}{{{bottom}}}", SIGNED)
    return _Printed(rf"\frac{{{top.text}}}{{{bottom}}}", FRACTION)


def _exponent(term: Term) -> str:
    """A short fraction is set with a slash, as a stacked one is hard to read at that size."""
    if term.op == "num":
        return str(term.data)
    if term.op == "div" and term.size <= 9:
        top, bottom = map(_print, term.args)
        plain = not re.search(r"\\(?:frac|log|sin|cos|tan|arc|sum|prod|int|sup|inf|lim)", top.text)
        if plain and top.level >= SIGNED and bottom.level >= POWER:
            return f"{top.text}/{bottom.text}"
    return to_latex(term)


@_printer("abs")
def _absolute_value(term: Term) -> _Printed:
    inner = to_latex(term.args[0])
    return _Printed(rf"\left|{inner}\right|" if "|" in inner else _fenced(inner, "|", "|"))


@_printer(*_ELEMENTARY)
def _elementary(term: Term, closed: bool = False) -> _Printed:
    (x,) = term.args
    if not closed and x.op in ("var", "num", "div", "abs", "pi") and _print(x).level >= FRACTION:
        return _Printed(f"{_ELEMENTARY[term.op]} {to_latex(x)}", OPEN)
    return _Printed(_ELEMENTARY[term.op] + _fenced(to_latex(x)), POWER)


@_printer("exp")
def _exponential(term: Term) -> _Printed:
    exponent = _exponent(term.args[0])
    if term.size > 14 or re.search(r"\\(frac|sum|int|sup|left)", exponent):
        return _Printed(r"\exp" + _fenced(to_latex(term.args[0])), POWER)
    return _Printed(f"e^{{{exponent}}}", POWER)


@_printer("pow", "power")
def _power(term: Term) -> _Printed:
    base, exponent = term.args
    return _Printed(f"{_at(base, ATOM)}^{{{_exponent(exponent)}}}", POWER)


@_printer("add", "sub")
def _sum(term: Term) -> _Printed:
    text = _at(term.args[0], SUM)
    for part in term.args[1:]:
        printed = _print(part)
        if term.op == "add" and printed.level == SIGNED:
            text += " - " + printed.text[1:]
        else:
            text += (" + " if term.op == "add" else " - ") + _at(part, OPEN)
    return _Printed(text, SUM)


@_printer("neg")
def _negative(term: Term) -> _Printed:
    return _Printed("-" + _at(term.args[0], OPEN), SIGNED)


def _factor(term: Term, first: bool, last: bool) -> _Printed:
    printed = _elementary(term, closed=not last) if term.op in _ELEMENTARY else _print(term)
    if term.op in ("mul", "scale", "matmul") and not last:
        printed = _juxtaposed([_factor(arg, first and not i, False) for i, arg in enumerate(term.args)])
    ends_open = printed.level == OPEN or (printed.level == SIGNED and _ends_open(term))
    bare = printed.level > SIGNED or (printed.level == SIGNED and first)
    return printed if bare and (last or not ends_open) else _Printed(_fenced(printed.text))


def _ends_open(term: Term) -> bool:
    return term.op == "neg" and _print(term.args[0]).level == OPEN


def _juxtaposed(factors: list[_Printed]) -> _Printed:
    text = factors[0].text
    for factor in factors[1:]:
        # Side by side, 2 and 3 would read as 23, and 2 and 1/2 as a mixed number.
        mixed = text[-1].isdigit() and re.match(r"\\frac\{\d+\}\{\d+\}", factor.text)
        text += (r" \cdot " if factor.text[0].isdigit() or mixed else " ") + factor.text
    level = SIGNED if factors[0].level == SIGNED else OPEN if factors[-1].level == OPEN else PRODUCT
    return _Printed(text, level)


@_printer("mul", "scale", "matmul")
def _product(term: Term) -> _Printed:
    count = len(term.args)
    factors = [_factor(arg, i == 0, i == count - 1) for i, arg in enumerate(term.args)]
    if term.args[0] == num(-1) and factors[1].level > SIGNED:
        return _Printed("-" + _juxtaposed(factors[1:]).text, SIGNED)
    return _juxtaposed(factors)


@_printer("dot", "outer")
def _vector_product(term: Term) -> _Printed:
    u, v = term.args
    if term.op == "dot":
        return _juxtaposed([_Printed(_at(u, ATOM) + r"^{\top}"), _factor(v, False, True)])
    return _juxtaposed([_factor(u, True, False), _Printed(_at(v, ATOM) + r"^{\top}")])


@_printer("vector", "matrix")
def _array(term: Term) -> _Printed:
    rows = [" & ".join(map(to_latex, row.args if term.op == "matrix" else [row])) for row in term.args]
    return _Printed(r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}")


@_printer("at", "component", "first", "second")
def _element(term: Term) -> _Printed:
    whole = term.args[0]
    index = {"first": "1", "second": "2"}.get(term.op) or to_latex(term.args[1])
    if whole.op == "var":
        return _variable(whole, index)
    text = _at(whole, ATOM)
    return _Printed(f"{_fenced(text) if '_' in text and text[-1] == '}' else text}_{{{index}}}")


@_printer("ite")
def _cases(term: Term) -> _Printed:
    rows = []
    while term.op == "ite":
        rows.append(rf"{to_latex(term.args[1])} & \text{{if }} {to_latex(term.args[0])} \\ ")
        term = term.args[2]
    return _Printed(
        rf"\begin{{cases}} {''.join(rows)}{to_latex(term)} & \text{{otherwise}} \end{{cases}}", OPEN
    )


# Statements.

SIGNS = {"eq": "=", "ne": r"\ne", "lt": "<", "le": r"\le", "gt": ">", "ge": r"\ge"}


@_printer(*SIGNS)
def _relation(term: Term) -> _Printed:
    return _Printed(f" {SIGNS[term.op]} ".join(_at(side, SUM) for side in term.args), RELATION)


def _links(before: Term, after: Term) -> bool:
    ops = {before.op, after.op}
    return (ops <= {"lt", "le"} or ops <= {"gt", "ge"}) and before.args[1] == after.args[0]


def _conjunction(parts: list[Term], joint: str = r" \text{ and } ") -> str:
    text = _at(parts[0], AND)
    for before, part in zip(parts, parts[1:], strict=False):
        linked = _links(before, part)
        text += f" {SIGNS[part.op]} {_at(part.args[1], SUM)}" if linked else joint + _at(part, AND)
    return text


@_printer("and", "or", "implies", "iff", "not")
def _connective(term: Term) -> _Printed:
    if term.op == "and":
        chain = all(map(_links, term.args, term.args[1:]))
        return _Printed(_conjunction(list(term.args)), RELATION if chain else AND)
    if term.op == "or":
        return _Printed(r" \text{ or } ".join(_at(arg, RELATION) for arg in term.args), OR)
    if term.op == "not":
        return _Printed(r"\neg " + _at(term.args[0], ATOM), RELATION)
    sign = r" \implies " if term.op == "implies" else r" \iff "
    return _Printed(sign.join(_at(arg, OR) for arg in term.args), IMPLIES)


def _range(x: Term, guard: Term, such_that: str = " : ") -> str:
    """A bound variable and the condition on it, which alone is enough if it is like x > 0 or 1 <= x <= n."""
    parts = list(conjuncts(guard))
    if not parts:
        return to_latex(x)
    leads = parts[0].op in SIGNS and parts[0].args[0] == x
    between = len(parts) > 1 and _links(parts[0], parts[1]) and parts[1].args[0] == x
    member = parts[0].op == "named" and parts[0].data.startswith("#1") and parts[0].args[1:2] == (x,)
    return ("" if leads or between or member else to_latex(x) + such_that) + _conjunction(parts, r",\ ")


@_printer("forall", "exists")
def _quantified(term: Term) -> _Printed:
    x, body = open_lam(term.args[0])
    guard = TRUE
    if (term.op, body.op) in (("forall", "implies"), ("exists", "and")) and x in body.args[0].free:
        guard = body.args[0] if len(body.args) == 2 else Term("and", body.args[:-1])
        body = body.args[-1]
    ranged = _range(x, guard, r" \text{ such that } ")
    if x.sort == s.INT:
        ranged = membership_to_latex(x) + ("" if guard == TRUE else r",\ " + _at(guard, AND))
    joint = r"\ " if body.op in ("forall", "exists") else r"\colon\ "
    return _Printed(rf"\{term.op} {ranged}{joint}{to_latex(body)}", QUANTIFIED)


def _said(subject: str, words: str) -> _Printed:
    return _Printed(rf"{subject} \text{{ {words}}}", RELATION)


def _existence(op: str, operation: str, words: str) -> None:
    _PRINTERS[op] = lambda term: _said(to_latex(Term(operation, term.args)), words)


for _op, _text in {
    "sum_converges": "sum",
    "product_converges": "product",
    "integral_converges": "integral",
}.items():
    _existence(_op, _text, "converges")
for _op, _text in {"limit_exists": "limit", "differentiable": "derivative", "integrable": "expect"}.items():
    _existence(_op, _text, "exists")
_existence("has_sup", "sup", "is finite")
_PRINTERS["defined"] = lambda term: _said(_at(term.args[0], SUM), "is defined")
_PRINTERS["invertible"] = lambda term: _said(to_latex(term.args[0]), "is invertible")
_template("has_density", r"#1 \ll #2", RELATION)


# Binders.


def _opened(term: Term, place: int = 0) -> tuple[str, Term]:
    x, body = open_lam(term.args[place], term)
    return to_latex(x), body


@_printer("sum", "product", "limit")
def _big_operator(term: Term) -> _Printed:
    x, body = _opened(term)
    if term.op == "limit":
        return _Printed(rf"\lim_{{{x} \to {to_latex(term.args[1])}}} {_at(body, OPEN)}", OPEN)
    low, high = map(to_latex, term.args[1:])
    sign = r"\sum" if term.op == "sum" else r"\prod"
    return _Printed(f"{sign}_{{{x}={low}}}^{{{high}}} {_at(body, OPEN)}", OPEN)


@_printer("integral")
def _integral(term: Term) -> _Printed:
    x, body = _opened(term)
    low, high = map(to_latex, term.args[1:])
    return _Printed(rf"\int_{{{low}}}^{{{high}}} {_at(body, SIGNED)} \, \mathrm{{d}}{x}", OPEN)


@_printer("derivative")
def _derivative(term: Term) -> _Printed:
    f, point = term.args
    in_place = point.op == "var" and point not in f.free
    x, body = (to_latex(point), call(f, point)) if in_place else _opened(term)
    operand = _at(body, OPEN if body.op == "derivative" else FRACTION)
    text = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{x}}} {operand}"
    return _Printed(text if in_place else rf"\left. {text} \right|_{{{x}={to_latex(point)}}}", OPEN)


@_printer("sup", "inf")
def _supremum(term: Term) -> _Printed:
    x, body = open_lam(term.args[1], term)
    return _Printed(rf"\{term.op}_{{{_range(x, call(term.args[0], x))}}} {_at(body, OPEN)}", OPEN)


@_printer("near", "nearly_all")
def _locally(term: Term) -> _Printed:
    x, body = _opened(term)
    ends = [to_latex(end) for end in term.args[1:]]
    if term.op == "near":
        where = rf"\text{{ for }} {x} \text{{ near }} {ends[0]}"
    else:
        where = rf"\text{{ for all but finitely many }} {x} \in {_fenced(', '.join(ends))}"
    return _Printed(f"{_at(body, AND)} {where}", QUANTIFIED)


@_printer("sequence")
def _sequence(term: Term) -> _Printed:
    k, body = _opened(term)
    return _Printed(f"{_fenced(to_latex(body))}_{{{k}}}")


# Probability.


def _draw(term: Term) -> tuple[str, Term]:
    """`x \\sim D` and the body. A law on Omega is the background one, and is not shown."""
    x, body = _opened(term, 1)
    law = term.args[0]
    return "" if law.op == "var" and law.sort == s.law(OMEGA) else rf"{x} \sim {to_latex(law)}", body


@_printer("expect", "variance", "bind")
def _expectation(term: Term) -> _Printed:
    draw, body = _draw(term)
    head = r"\operatorname{Var}" if term.op == "variance" else r"\mathbb{E}"
    if term.op == "expect" and body.op == "indicator":
        head, body = r"\mathbb{P}", body.args[0]
    return _Printed(head + (f"_{{{draw}}}" if draw else "") + _fenced(to_latex(body), "[", "]"))


@_printer("almost")
def _almost_surely(term: Term) -> _Printed:
    draw, body = _draw(term)
    where = rf"\text{{ for almost all }} {draw}" if draw else r"\text{ almost surely}"
    return _Printed(f"{_at(body, AND)} {where}", QUANTIFIED if draw else AND)


@_printer("finite")
def _point_masses(term: Term) -> _Printed:
    masses = []
    for weight, value in zip(term.args[::2], term.args[1::2], strict=True):
        factor = "" if weight == num(1) else _factor(weight, False, False).text + r" \, "
        masses.append(rf"{factor}\delta_{{{to_latex(value)}}}")
    return _Printed(" + ".join(masses), SUM if len(masses) > 1 else PRODUCT)


@_printer("with_density")
def _law_with_density(term: Term) -> _Printed:
    x, body = _opened(term)
    interval = _fenced(_listed(term.args[1:]))
    return _Printed(rf"{_at(body, PRODUCT)} \, \mathrm{{d}}{x} \text{{ on }} {interval}", SUM)


@_printer("density")
def _density(term: Term) -> _Printed:
    q, p, x = term.args
    return _Printed(
        rf"\frac{{\mathrm{{d}}{_at(q, POWER)}}}{{\mathrm{{d}}{_at(p, POWER)}}}{_fenced(to_latex(x))}", POWER
    )
