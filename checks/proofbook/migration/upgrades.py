"""What has become of the rules and the spellings of format 1.

An upgrade takes a stored step and its goal, and gives the step as today's kernel wants it. The last subgoals
of the new step keep the stored children, which are upgraded in their turn. Whatever the kernel still refuses
is proved again by search, so an upgrade is needed only where search would fail or be slow. A fact that has
become a toolbox lemma of the same name needs no entry.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from proofbook.kernel import Goal, Proof, Refusal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.simplifier import granted
from proofbook.kernel.analysis import asymptotics, integrals
from proofbook.language.terms import Term, call
from proofbook.search import Allowance, Budget, Exhausted
from proofbook.search.algebra.laws import Rewriter, simplified
from proofbook.search.inequalities.boxes import by_boxes
from proofbook.search.inequalities.comparisons import Comparisons
from proofbook.search.inequalities.shapes import slope_of

Upgrade = Callable[[Goal, Proof], Proof]


def _given_its_result(count: int, result: Callable[..., Any]) -> Upgrade:
    """For a rule that took `count` parameters and computed its result, which is now one more."""

    def upgrade(_: Goal, step: Proof) -> Proof:
        if len(step.parameters) != count:
            return step
        return replace(step, parameters=(*step.parameters, result(*step.parameters)))

    return upgrade


def _inferred(method: Callable[..., integrals.Inference], *parameters: Any) -> integrals.Inference:
    return method(granted(parameters[-1]), *parameters[:-1])


def _normalise(_: Goal, step: Proof) -> Proof:
    (terms,) = step.parameters
    return replace(step, parameters=(tuple((t, normal(t)) if isinstance(t, Term) else t for t in terms),))


def _power_and_gamma_laws(_: Goal, step: Proof) -> Proof:
    term, conditions = step.parameters
    return Proof("simplify", (term, granted(conditions)(term), conditions), step.children)


def _simplify(goal: Goal, step: Proof) -> Proof:
    """The form that the rule chose is now the search's choice, and may be checked under other conditions."""
    old, factor, conditions = step.parameters
    if isinstance(factor, Term):
        return step
    new, used = (
        simplified(Rewriter(conditions.__contains__), old, factor),
        zip(conditions, step.children, strict=False),
    )
    with suppress(Exhausted):
        if (sides := Comparisons(Budget(Allowance.TACTIC)).restated(goal, old, new, dict(used))) is not None:
            return Proof("simplify", (old, new, tuple(sides)), (*sides.values(), *step.children[-1:]))
    raise Refusal("the laws of algebra do not show that the two are the same")


def _bisection(goal: Goal, step: Proof) -> Proof:
    """The rule searched for its own cuts."""
    with suppress(Exhausted):
        if len(step.parameters) == 1 and (found := by_boxes(goal, Budget(20 * Allowance.DEAR_TACTIC))):
            return found
    return step


# By the name of the rule in format 1. Each leaves a step that is already upgraded as it is.
RULES: dict[str, Upgrade] = {
    "normalise": _normalise,
    "simplify": _simplify,
    "power_and_gamma_laws": _power_and_gamma_laws,
    "bisection": _bisection,
    "differentiate": _given_its_result(1, lambda term: call(slope_of(term.args[0]), term.args[1])),
    "monotone": _given_its_result(5, lambda f, *_: slope_of(f)),
    "concave": _given_its_result(4, lambda f, *_: slope_of(slope_of(f))),
    "asymptotic_expansion": _given_its_result(
        3, lambda question, order, conditions: asymptotics.answer(granted(conditions), question, order)
    ),
    "antiderivative": _given_its_result(4, partial(_inferred, integrals.by_antiderivative)),
    "substitution": _given_its_result(7, partial(_inferred, integrals.by_substitution)),
    "continuous_integrand": _given_its_result(3, partial(_inferred, integrals.by_continuity)),
    "singularity": _given_its_result(5, partial(_inferred, integrals.by_singularity)),
}

# A pattern in a formula's plain text, and how that is spelt now.
SPELLINGS = {r" ?\bmid\b ?| ?\| ?": "|", r"\bdots\b": "..."}
SPELLINGS |= {r" succ 0\b": " is positive definite", r" succeq 0\b": " is positive semidefinite"}
