"""What a step's own signs usually say: norms, entries, maxima, densities, averages and projections."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofbook.documents.formulas.nodes import (
    INDEX_LETTERS,
    ONE,
    ZERO,
    Node,
    Relation,
    bound_in,
    head_of,
    indices,
    is_capital,
    is_row_times_column,
    mentions,
    node,
    replaced,
    symbol,
    walk,
)
from proofbook.documents.scopes.meanings import IN_THE_SET, POINTS, Meaning, filled, hides, laws_of, parsed
from proofbook.documents.source.tokens import SourceToken

_PROJECTION = (r"\|f(x) - y\| \le \|x - y\|", r"\|f(x) - f(y)\| \le \|x - y\|")
_NORM = (
    r"\|x + y\|_s \le \|x\|_s + \|y\|_s",
    r"\|x - y\|_s \le \|x\|_s + \|y\|_s",
    r"\|x - z\|_s \le \|x - y\|_s + \|y - z\|_s",
    r"\|x - y\|_s = \|y - x\|_s",
    r"\|x - x\|_s = 0",
    r"\|\mathbf{0}\|_s = 0",
)
_DUAL_NORM = r"|\langle x, y \rangle| \le \|x\| \|y\|_*"
_OPERATOR_NORM = r"\|x y\|_{q} \le \|x\|_{p,q} \|y\|_{p}"
_RAYLEIGH = {"max": r"x^\top A x \le c \|x\|^2", "min": r"x^\top A x \ge c \|x\|^2"}
_MATRIX = re.compile(
    r"([A-DGHMPQSVW]|\\(Sigma|Lambda)|\\mathbf\{[A-Z]\})(_[a-z0-9]|_\{[a-z][-+]1\})?(\^\{-1\})?"
)
_DENSITIES = ("p", "q", "P", "pi")
_SPACE = re.compile(r"[a-z]?'?|\\math(cal|bb)[A-Z](\^\w)?|\\(Omega|Theta)")
_COUNTS = tuple("nNmMdKT")
_TWO = Node("num", (), "2")
_PROJECTIONS = ("Pi", "Proj@", "proj@")


def _whole(entry: Node, index: Node) -> Node | None:
    """The v of v_i, or the v(t) of v_i(t)."""
    head = head_of(entry)
    if head.op != "sym" or [script.args for script in head.args if script.op == "lower"] != [(index,)]:
        return None
    whole = head._replace(args=tuple(script for script in head.args if script.op != "lower"))
    return whole if entry == head else entry._replace(args=(whole, *entry.args[1:]))


def _of_entries(step: Relation, token: SourceToken) -> Iterator[Meaning]:
    """Where a vector v is measured beside a sum over v_i, those are its entries."""
    parts = list(walk(*step.sides))
    measures = [p for p in parts if p.op in ("norm", "inner") or is_row_times_column(p)]
    for total in [part for part in parts if part.op in ("sum", "total") and part.text in ("", "sum")]:
        index, body, *over = total.args
        if not (over[0] == ONE and over[1].op in ("sym", "num") if over[1:] else _is_over_all(total)):
            continue  # It may be over some of them.
        entries = {whole: x for x in walk(body) if x.op in ("sym", "call") and (whole := _whole(x, index))}
        laws = []
        for measure in measures:
            vectors = [x.args[0] if x.op == "transpose" else x for x in measure.args]
            (first, *rest) = [entries.get(x) for x in vectors]
            if first and measure.op != "norm" and rest[0]:
                laws.append((measure, node("mul", first, rest[0])))
            elif first and measure.op == "norm" and not rest:
                laws.append((node("pow", measure, _TWO), node("pow", first, _TWO)))
            elif first and measure.op == "norm" and vectors[1] == ONE:
                laws.append((measure, node("abs", first)))
        if laws:
            relations = [Relation("eq", left, total._replace(args=(index, x, *over))) for left, x in laws]
            yield Meaning("the sum is over the entries of the vector", tuple(relations), token)


def _is_over_all(total: Node) -> bool:
    """Whether a sum or an integral names no range, or a whole space."""
    where = re.sub(r"\\bullet|\\in|[\s_{}]", "", total.args[2].text)
    return total.text in ("sum", "integral") and bool(_SPACE.fullmatch(where))


def _of_totals(step: Relation, token: SourceToken) -> Iterator[Meaning]:
    """A maximum bounds each member, a density has mass 1, and a bar marks an average."""
    ranges = {part.args[2:] for part in walk(*step.sides) if part.op == "sum"}
    for total in dict.fromkeys(part for part in walk(*step.sides) if part.op in ("sum", "total")):
        x, body, *over = total.args
        if total.text in ("max", "min") and step.op != "eq" and not hides(body, x):
            bound = Relation("le" if total.text == "max" else "ge", replaced(body, {x: POINTS[0]}), total)
            yield Meaning(
                f"the {total.text} is over a set that has the point it is compared with", (bound,), token
            )
        factors = body.args if body.op == "mul" and _is_over_all(total) else ()
        for density in [f for f in factors if f.op == "call" and f.args[0].text in _DENSITIES][:1]:
            if (
                density.args[1] == x
                and density.text[:1] in ("", "|", ";")
                and not mentions(density.args[0], x)
            ):
                mass = Relation("eq", total._replace(args=(x, density, *over)), ONE)
                sign = Relation("ge", replaced(density, {x: POINTS[0]}), ZERO)
                yield Meaning(f"{density.args[0].text} is a distribution of {x.text}", (mass, sign), token)
        is_whole = total.op == "sum" and over[0] == ONE and ranges == {tuple(over)}
        terms = [part for part in walk(body) if part.op == "sym" and is_whole]
        for term in dict.fromkeys(term for term in terms if _whole(term, x) == symbol(term.text)):
            if (mean := symbol(f"{term.text}bar")) in walk(*step.sides):
                average = Relation("eq", mean, node("div", total._replace(args=(x, term, *over)), over[1]))
                yield Meaning(f"the bar on {term.text} marks the average", (average,), token)


def _of_counts(step: Relation, token: SourceToken) -> Iterator[Meaning]:
    """Sums over i that name no range have n terms, if that is the only count in the step."""
    parts = list(walk(*step.sides))
    bare = [
        x for x in parts if x.op == "total" and x.text == "sum" and not x.args[2].args and _is_over_all(x)
    ]
    counts = {x for x in parts if x.op == "sym" and x.text in _COUNTS and not x.args} - bound_in(*step.sides)
    if len({x.args[0] for x in bare}) == len(counts) == 1 and bare[0].args[0].text in INDEX_LETTERS:
        (index, _, where), count = bare[0].args, counts.pop()
        law = Relation("eq", bare[0]._replace(args=(index, ONE, where)), count)
        yield Meaning(f"the sum over {index.text} has {count.text} terms", (law,), token)


def _of_a_form(kind: Node, token: SourceToken) -> Meaning:
    """The norm that a positive definite matrix gives."""
    inverse = kind.text.removesuffix("^{-1}") if kind.text.endswith("^{-1}") else f"{kind.text}^{{-1}}"
    own, dual = (rf"\|{x}\|_{{{text}}}" for x, text in (("x", kind.text), ("y", inverse)))
    laws = rf"{own}^2 = x^\top {kind.text} x", rf"|\langle x, y \rangle| \le {own} {dual}"
    return Meaning(f"‖·‖_{kind.text} is the norm of that positive definite matrix", laws_of(*laws), token)


def of_notation(step: Relation, token: SourceToken) -> Iterator[Meaning]:
    """The laws of the norms, entries, eigenvalues and projections in a step."""
    calls = [part for part in walk(*step.sides) if part.op == "call"]
    yield from _of_entries(step, token)
    yield from _of_totals(step, token)
    yield from _of_counts(step, token)
    for call in [call for call in calls if call.args[0].text == "lambda" and len(call.args) == 2]:
        for end in [x.text for x in indices(call.args[0]) if x.text in _RAYLEIGH]:
            relations = laws_of(_RAYLEIGH[end], c=call, A=call.args[1])
            yield Meaning(f"λ_{end} is an extreme eigenvalue of a symmetric matrix", relations, token)
    for kind in dict.fromkeys(call.args[2] for call in calls if call.args[0].text == "norm@@"):
        named = {parsed(_NORM[0]).left.args[2]: kind}
        laws = [Relation(r.op, *[filled(side, named) for side in r.sides]) for r in laws_of(*_NORM)]
        yield Meaning(f"‖·‖_{kind.text} is a norm", tuple(laws), token)
        if _MATRIX.fullmatch(kind.text):
            yield _of_a_form(kind, token)
        if kind.text == "*":
            yield Meaning("‖·‖_* is the dual norm", laws_of(_DUAL_NORM), token)
        if kind.text == "p,q":
            yield Meaning("‖·‖_{p,q} is the operator norm from p to q", laws_of(_OPERATOR_NORM), token)
    for head in dict.fromkeys(call.args[0] for call in calls if len(call.args) == 2):
        is_onto_a_set = all(map(is_capital, [x for script in head.args for x in script.args]))
        if head.text in _PROJECTIONS and is_onto_a_set and len(head.args) < 2:
            condition = f"{head.text.rstrip('@')} is the projection onto a convex set, {IN_THE_SET}"
            yield Meaning(condition, laws_of(*_PROJECTION, f=head), token)
