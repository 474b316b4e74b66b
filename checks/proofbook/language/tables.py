"""A witness as a reader would write it: sequences by cases, and random variables outcome by outcome."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby

from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.latex import to_latex
from proofbook.language.sorts import INT, Sort, is_function, sort_variables
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, num, open_lam
from proofbook.language.text import to_text
from proofbook.results import Formula


def _printed(term: Term) -> Formula:
    return {"latex": to_latex(term), "text": to_text(term)}


def _joined(parts: Sequence[Formula], text: str, latex: str, between: str = ",") -> Formula:
    """`text` and `latex` have a %s for the parts."""
    return {
        "latex": latex % rf"{between}\ ".join(part["latex"] for part in parts),
        "text": text % f"{between} ".join(part["text"] for part in parts),
    }


def _selected(term: Term) -> Term:
    """A term with its entries of tables, and its halves of pairs, picked out."""
    term = term.with_args(map(_selected, term.args))
    if term.op in ("first", "second") and term.args[0].op == "pair":
        return term.args[0].args[term.op == "second"]
    if term.op == "ite" and term.args[0].op == "le" and all(x.op == "num" for x in term.args[0].args):
        low, high = term.args[0].args
        return term.args[1 if low.data <= high.data else 2]
    return term


def _steps(index: Term, body: Term) -> list[int] | None:
    """The k of each test `index <= k`, if the body uses the index in no other way."""
    steps: set[int] = set()
    for part in subterms(body, closed=False):
        if part == body == index:
            return None
        if index in part.args:
            if (
                part.op != "le"
                or part.args[0] != index
                or part.args[1].op != "num"
                or part.args[1].sort != INT
            ):
                return None
            steps.add(int(part.args[1].data))
    return sorted(steps)


def _places(index: Term, low: int | None, high: int | None) -> Term:
    if low is None or high is None:
        return index >= low if low is not None else index <= high if high is not None else index
    return Term("eq", (index, num(low))) if low == high else Term("and", (num(low) <= index, index <= high))


def _by_cases(function: Term, outcomes: Sequence[Term], outer: Sequence[Term]) -> Formula | None:
    index, body = open_lam(function, *outer)
    steps = _steps(index, body)
    if steps is None:
        return None
    ends: list[int | None] = [*steps, None]
    entries = [_selected(call(function, num(k))) for k in (*steps, max(steps, default=0) + 1)]
    cases, low = [], None
    for entry, run in groupby(zip(entries, ends, strict=True), key=lambda pair: pair[0]):
        high = list(run)[-1][1]
        shown = _readable(entry, outcomes, [*outer, index])
        if low is None and high is None:
            if outer:
                return shown
            return _joined([shown], f"%s for all {index}", rf"%s\text{{ for all }} {to_latex(index)}")
        where = _printed(_places(index, low, high))
        cases.append(_joined([shown], f"%s for {where['text']}", rf"%s\text{{ for }} {where['latex']}"))
        low = None if high is None else high + 1
    return _joined(cases, "{%s}", r"\{%s\}", ";")


def _readable(value: Term, outcomes: Sequence[Term], outer: Sequence[Term] = ()) -> Formula:
    """`outcomes` are those of the probability space, if the value is random and they are few."""
    function = value.args[0] if value.op == "sequence" else value
    if function.op == "lam" and function.data == INT:
        return _by_cases(function, outcomes, outer) or _printed(value)
    if function.op == "lam" and outcomes:
        entries = [_printed(_selected(call(function, outcome))) for outcome in outcomes]
        return entries[0] if len(entries) == 1 else _joined(entries, "(%s)", "(%s)")
    return _printed(value)


def _is_random(x: Term) -> bool:
    sort = x.sort
    while is_function(sort) and sort.args[0] == INT:
        sort = sort.args[1]
    return is_function(sort) and sort.args[0] == OUTCOME.sort and not is_function(sort.args[1])


def _one_family(values: Mapping[Term, Term]) -> tuple[Term, Formula] | None:
    """The one random family, if it is just the draws that make up the outcome."""
    law, families = values.get(AMBIENT), [x for x in values if OUTCOME.sort in _sorts_in(x) and x != AMBIENT]
    if law is None or law.op != "draws" or len(families) != 1 or not _is_random(families[0]):
        return None
    index, marginal = open_lam(law.args[0])
    member = call(values[families[0]], index) if values[families[0]].data == INT else None
    if member is None or member.op != "lam" or index in marginal.free:
        return None
    outcome, entry = open_lam(member)
    if entry != outcome[index]:
        return None
    return families[0], _joined(
        [_printed(marginal)], "independent draws from %s", r"\text{independent draws from }%s"
    )


def _sorts_in(x: Term) -> set[Sort]:
    return set(sort_variables(x.sort))


def readable_witness(values: Mapping[Term, Term]) -> list[Formula]:
    """An equation for each variable. The space is left out where the random variables already tell it."""
    law, family = values.get(AMBIENT), _one_family(values)
    on_the_space = [x for x in values if OUTCOME.sort in _sorts_in(x) and x != AMBIENT]
    is_finite = law is not None and law.op == "finite" and all(map(_is_random, on_the_space))
    outcomes = law.args[1::2] if law is not None and is_finite else ()
    lines = []
    for x, value in values.items():
        if x == AMBIENT and (family or len(outcomes) == 1):
            continue
        if x == AMBIENT and outcomes:
            weights = [_printed(weight) for weight in value.args[::2]]
            lines.append(
                _joined(
                    weights, "outcomes with probabilities (%s)", r"\text{outcomes with probabilities }(%s)"
                )
            )
            continue
        shown = (
            family[1] if family and x == family[0] else _readable(value, outcomes if _is_random(x) else ())
        )
        lines.append(
            {"latex": f"{to_latex(x)} = {shown['latex']}", "text": f"{to_text(x)} = {shown['text']}"}
        )
    return lines
