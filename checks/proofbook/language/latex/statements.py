"""Printers of statements, of binders and of probability."""

from __future__ import annotations

from proofbook.language import sorts as s
from proofbook.language.background import at_the_outcome, given_at_the_outcome
from proofbook.language.build import TRUE, conjuncts
from proofbook.language.latex.algebra import factor_of
from proofbook.language.latex.core import (
    AND,
    ATOM,
    FRACTION,
    IMPLIES,
    OPEN,
    OR,
    POWER,
    PRINTERS,
    PRODUCT,
    QUANTIFIED,
    RELATION,
    SIGNED,
    SUM,
    Printed,
    at_level,
    fenced,
    listed,
    membership_to_latex,
    printer,
    template_for,
    to_latex,
)
from proofbook.language.terms import Term, call, num, open_lam

# Statements.

SIGNS = {"eq": "=", "ne": r"\ne", "lt": "<", "le": r"\le", "gt": ">", "ge": r"\ge"}


@printer(*SIGNS)
def _relation(term: Term) -> Printed:
    return Printed(f" {SIGNS[term.op]} ".join(at_level(side, SUM) for side in term.args), RELATION)


def _links(before: Term, after: Term) -> bool:
    ops = {before.op, after.op}
    return (ops <= {"lt", "le"} or ops <= {"gt", "ge"}) and before.args[1] == after.args[0]


def _conjunction(parts: list[Term], joint: str = r" \text{ and } ") -> str:
    text = at_level(parts[0], AND)
    for before, part in zip(parts, parts[1:], strict=False):
        linked = _links(before, part)
        text += f" {SIGNS[part.op]} {at_level(part.args[1], SUM)}" if linked else joint + at_level(part, AND)
    return text


@printer("and", "or", "implies", "iff", "not")
def _connective(term: Term) -> Printed:
    if term.op == "and":
        chain = all(map(_links, term.args, term.args[1:]))
        return Printed(_conjunction(list(term.args)), RELATION if chain else AND)
    if term.op == "or":
        return Printed(r" \text{ or } ".join(at_level(arg, RELATION) for arg in term.args), OR)
    if term.op == "not":
        return Printed(r"\neg " + at_level(term.args[0], ATOM), RELATION)
    sign = r" \implies " if term.op == "implies" else r" \iff "
    return Printed(sign.join(at_level(arg, OR) for arg in term.args), IMPLIES)


def _range(x: Term, guard: Term, such_that: str = " : ") -> str:
    """A bound variable and the condition on it, which alone is enough if it is like x > 0 or 1 <= x <= n."""
    parts = list(conjuncts(guard))
    # Unless it is said, the letter would be taken to range over all the reals, or all the matrices.
    if s.widen(x.sort) != x.sort:
        return membership_to_latex(x) + (r",\ " + at_level(guard, AND) if parts else "")
    if not parts:
        return to_latex(x)
    leads = parts[0].op in SIGNS and parts[0].args[0] == x
    between = len(parts) > 1 and _links(parts[0], parts[1]) and parts[1].args[0] == x
    member = parts[0].op == "named" and parts[0].data.startswith("#1") and parts[0].args[1:2] == (x,)
    return ("" if leads or between or member else to_latex(x) + such_that) + _conjunction(parts, r",\ ")


@printer("forall", "exists")
def _quantified(term: Term) -> Printed:
    x, body = open_lam(term.args[0])
    guard = TRUE
    if (term.op, body.op) in (("forall", "implies"), ("exists", "and")) and x in body.args[0].free:
        guard = body.args[0] if len(body.args) == 2 else Term("and", body.args[:-1])
        body = body.args[-1]
    ranged = _range(x, guard, r" \text{ such that } ")
    joint = r"\ " if body.op in ("forall", "exists") else r"\colon\ "
    return Printed(rf"\{term.op} {ranged}{joint}{to_latex(body)}", QUANTIFIED)


def _said(subject: str, words: str) -> Printed:
    return Printed(rf"{subject} \text{{ {words}}}", RELATION)


def _existence(op: str, operation: str, words: str) -> None:
    PRINTERS[op] = lambda term: _said(to_latex(Term(operation, term.args)), words)


for _op, _text in {
    "sum_converges": "sum",
    "product_converges": "product",
    "integral_converges": "integral",
}.items():
    _existence(_op, _text, "converges")
for _op, _text in {"limit_exists": "limit", "differentiable": "derivative", "integrable": "expect"}.items():
    _existence(_op, _text, "exists")
_existence("has_sup", "sup", "is finite")
PRINTERS["defined"] = lambda term: _said(at_level(term.args[0], SUM), "is defined")
PRINTERS["invertible"] = lambda term: _said(to_latex(term.args[0]), "is invertible")
template_for("has_density", r"#1 \ll #2", RELATION)


# Binders.


def _opened(term: Term, place: int = 0) -> tuple[str, Term]:
    x, body = open_lam(term.args[place], term)
    return to_latex(x), body


@printer("sum", "product", "limit")
def _big_operator(term: Term) -> Printed:
    x, body = _opened(term)
    if term.op == "limit":
        return Printed(rf"\lim_{{{x} \to {to_latex(term.args[1])}}} {at_level(body, OPEN)}", OPEN)
    low, high = map(to_latex, term.args[1:])
    sign = r"\sum" if term.op == "sum" else r"\prod"
    return Printed(f"{sign}_{{{x}={low}}}^{{{high}}} {at_level(body, OPEN)}", OPEN)


@printer("integral")
def _integral(term: Term) -> Printed:
    x, body = _opened(term)
    low, high = map(to_latex, term.args[1:])
    return Printed(rf"\int_{{{low}}}^{{{high}}} {at_level(body, SIGNED)} \, \mathrm{{d}}{x}", OPEN)


@printer("derivative")
def _derivative(term: Term) -> Printed:
    f, point = term.args
    in_place = point.op == "var" and point not in f.free
    x, body = (to_latex(point), call(f, point)) if in_place else _opened(term)
    operand = at_level(body, OPEN if body.op == "derivative" else FRACTION)
    text = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{x}}} {operand}"
    return Printed(text if in_place else rf"\left. {text} \right|_{{{x}={to_latex(point)}}}", OPEN)


@printer("sup", "inf")
def _supremum(term: Term) -> Printed:
    x, body = open_lam(term.args[1], term)
    return Printed(rf"\{term.op}_{{{_range(x, call(term.args[0], x))}}} {at_level(body, OPEN)}", OPEN)


@printer("near", "nearly_all")
def _locally(term: Term) -> Printed:
    x, body = _opened(term)
    ends = [to_latex(end) for end in term.args[1:]]
    if term.op == "near":
        where = rf"\text{{ for }} {x} \text{{ near }} {ends[0]}"
    else:
        where = rf"\text{{ for all but finitely many }} {x} \in {fenced(', '.join(ends))}"
    return Printed(f"{at_level(body, AND)} {where}", QUANTIFIED)


@printer("sequence")
def _sequence(term: Term) -> Printed:
    k, body = _opened(term)
    return Printed(f"{fenced(to_latex(body))}_{{{k}}}")


# Probability.


def _draw(term: Term) -> tuple[str, Term]:
    """`x \\sim D` and the body. The background law is not shown."""
    law, function = term.args
    if (random := at_the_outcome(function, law)) is not None:
        return "", random
    x, body = _opened(term, 1)
    return rf"{x} \sim {to_latex(law)}", body


@printer("expect", "variance", "bind")
def _expectation(term: Term) -> Printed:
    draw, body = _draw(term)
    condition = ""
    if (random := given_at_the_outcome(term.args[1], term.args[0])) is not None and random[1]:
        draw, body, condition = "", random[0], rf" \mid {listed(random[1])}"
    head = r"\operatorname{Var}" if term.op == "variance" else r"\mathbb{E}"
    if term.op == "expect" and body.op == "indicator":
        head, body = r"\mathbb{P}", body.args[0]
    return Printed(head + (f"_{{{draw}}}" if draw else "") + fenced(to_latex(body) + condition, "[", "]"))


@printer("conditional")
def _conditional_law(term: Term) -> Printed:
    law, _, value = term.args
    x, observed = _opened(term, 1)
    return Printed(fenced(rf"{x} \sim {to_latex(law)} \mid {to_latex(observed)} = {to_latex(value)}"))


@printer("draws")
def _endless_sample(term: Term) -> Printed:
    place, law = _opened(term)
    return Printed(rf"\bigotimes_{{{place} \in \mathbb{{Z}}}} {at_level(law, PRODUCT)}", OPEN)


@printer("almost")
def _almost_surely(term: Term) -> Printed:
    draw, body = _draw(term)
    where = rf"\text{{ for almost all }} {draw}" if draw else r"\text{ almost surely}"
    return Printed(f"{at_level(body, AND)} {where}", QUANTIFIED if draw else AND)


@printer("finite")
def _point_masses(term: Term) -> Printed:
    masses = []
    for weight, value in zip(term.args[::2], term.args[1::2], strict=True):
        factor = "" if weight == num(1) else factor_of(weight, False, False).text + r" \, "
        point = fenced(listed(value.args)) if value.op == "vector" else to_latex(value)
        masses.append(rf"{factor}\delta_{{{point}}}")
    return Printed(" + ".join(masses), SUM if len(masses) > 1 else PRODUCT)


@printer("with_density")
def _law_with_density(term: Term) -> Printed:
    x, body = _opened(term)
    interval = fenced(listed(term.args[1:]))
    return Printed(rf"{at_level(body, PRODUCT)} \, \mathrm{{d}}{x} \text{{ on }} {interval}", SUM)


@printer("density")
def _density(term: Term) -> Printed:
    q, p = (at_level(law, POWER) for law in term.args[:2])
    return Printed(rf"\frac{{\mathrm{{d}}{q}}}{{\mathrm{{d}}{p}}}{fenced(to_latex(term.args[2]))}", POWER)
