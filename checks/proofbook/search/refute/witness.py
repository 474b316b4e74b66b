"""Writes a counterexample down for a reader: its values, both sides there, and how to recompute them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mpmath import mp

from proofbook.kernel import Refusal
from proofbook.kernel.logic.instances import Sorts, Values
from proofbook.language.compact import compact
from proofbook.language.formulas import formula, witness_keys
from proofbook.language.meaning import Claim, unfold
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import is_number
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, num, substitute
from proofbook.language.text import to_text
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.folding import folded
from proofbook.numerics.machine import ROUGH_DIGITS
from proofbook.numerics.reals import Real, is_exact, to_float
from proofbook.numerics.script import mpmath_script
from proofbook.search.refute.gaussians import with_gaussian_means
from proofbook.search.refute.simplest import tidied

SHOWN_DIGITS = 20
_GUARD_DIGITS, _MAX_DIGITS, _MAX_EXACT_TEXT = 40, 320, 48


def comparisons(statement: Term) -> Iterator[Term]:
    """The relations between numbers that a statement asserts."""
    if statement.op in RELATIONS and is_number(statement.args[0].sort):
        yield statement
    elif statement.op == "named":
        yield from comparisons(call(*statement.args))
    elif statement.op in ("and", "implies"):
        for part in statement.args if statement.op == "and" else statement.args[1:]:
            yield from comparisons(part)


def describe_witness(claim: Claim, values: Values, sorts: Sorts = ()) -> dict[str, Any]:
    """Keys of `results.Checked`."""
    fields: dict[str, Any] = witness_keys(claim, values, sorts)
    evaluator, point = Evaluator(SHOWN_DIGITS + _GUARD_DIGITS, dict(sorts)), dict(values)
    evaluator.longest_sum, evaluator.steps_each = 50_000, 600_000
    for relation in comparisons(claim.statement):
        computed = relation
        if any(value.op == "normal" for value in point.values()):
            computed = with_gaussian_means(unfold(substitute(relation, point, dict(sorts))))
        outcome = evaluator.outcome(computed, point)
        if outcome.by_trial:  # A supremum over trial values may fall short of the true one.
            break
        if outcome.status != "holds" or relation == claim.statement:
            return fields | _sides(computed, values, evaluator, outcome.rough, relation)
    return fields


def _sides(
    relation: Term, values: Values, evaluator: Evaluator, rough: bool, written: Term
) -> dict[str, Any]:
    """`relation` is the `written` one, or an equal form that is easier to evaluate."""
    digits, point = ROUGH_DIGITS if rough else SHOWN_DIGITS, dict(values)
    while True:
        evaluator.digits = digits + _GUARD_DIGITS
        sides = [evaluator.value(side, point) for side in relation.args]
        if any(side is None for side in sides):
            return {}
        texts = [decimal(side, digits) for side in sides]
        if texts[0] != texts[1] or rough or all(map(is_exact, sides)) and sides[0] == sides[1]:
            break
        if digits >= _MAX_DIGITS:
            digits, texts = SHOWN_DIGITS, [decimal(side, SHOWN_DIGITS) for side in sides]
            break
        digits *= 2
    names = ("left", "right")
    fields: dict[str, Any] = {"values": dict(zip(names, texts, strict=True))}
    forms = [_exact(side, value, values, evaluator) for side, value in zip(relation.args, sides, strict=True)]
    exact = {name: formula(form) for name, form in zip(names, forms, strict=True) if form is not None}
    script = mpmath_script(written.args, [(x, compact(v)) for x, v in values], evaluator.sorts, digits)
    return fields | ({"exact_values": exact} if exact else {}) | ({"reproduce": script} if script else {})


def decimal(value: Real, digits: int) -> str:
    """A number to so many significant digits."""
    with mp.workdps(digits + 20):
        return str(mp.nstr(to_float(value), digits)).removesuffix(".0")


def _exact(side: Term, value: Real, values: Values, evaluator: Evaluator) -> Term | None:
    with suppress(Refusal, ValueError):
        if is_exact(value):
            form = compact(num(value))
        else:
            form = folded(tidied(unfold(substitute(side, dict(values), evaluator.sorts))))
        is_plain = all(is_number(part.sort) for part in subterms(form))
        return form if is_plain and len(to_text(form)) <= _MAX_EXACT_TEXT else None
    return None
