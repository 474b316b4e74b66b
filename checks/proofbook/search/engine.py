"""Puts the prover together from its subjects. Everything that wants a proof comes here."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from proofbook.kernel import Goal, Proof
from proofbook.language.memory import remembered
from proofbook.language.sorts import is_number
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term
from proofbook.search import analysis, scalar
from proofbook.search.core.budget import Budget
from proofbook.search.core.prover import Prover
from proofbook.search.core.trimming import trimmed

# The folders whose modules register tactics and knowledge.
SUBJECTS = ("convexity", "logic", "matrices", "order", "probability", "sums")
_BEYOND_NUMBERS = ("sup", "exists", "expect", "almost", "bind", "has_density", "dot", "trace")


@cache
def load_tactics() -> None:
    """A claim about numbers alone does not pay for this."""
    for subject in SUBJECTS:
        package = import_module(f"{__package__}.{subject}")
        for module in iter_modules(package.__path__):
            import_module(f"{package.__name__}.{module.name}")


def new_prover(budget: Budget) -> Prover:
    """For several goals that share a budget, or for the trace of a failure."""
    load_tactics()
    from proofbook.search.sketches import SmallCases

    return Prover(budget, scalar.Scalars(budget), SmallCases)


@remembered(1 << 12)
def _is_about_numbers(term: Term) -> bool:
    return all(is_number(x.sort) for x in term.free) and not any(
        part.op in _BEYOND_NUMBERS for part in subterms(term, closed=False)
    )


def is_scalar(goal: Goal) -> bool:
    """Whether arithmetic and calculus see all of a goal, so that the other tactics have nothing to add."""
    if not all(map(_is_about_numbers, goal.terms)):
        return False
    return analysis.concerns(goal) or all(hypothesis.op != "forall" for hypothesis in goal.hypotheses)


def prove(goal: Goal, budget: Budget) -> Proof | None:
    """A proof of any goal, or None. Raises `Exhausted` with the budget."""
    if not is_scalar(goal):
        return new_prover(budget).prove(goal)
    proof = scalar.prove(goal, budget)
    return proof and trimmed(goal, proof)
