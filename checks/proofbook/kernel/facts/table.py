"""The table of what the kernel takes as known: textbook facts, and results cited from the literature."""

from __future__ import annotations

from dataclasses import dataclass

from proofbook.language.build import And, Implies
from proofbook.language.meaning import Claim, unfold
from proofbook.language.terms import Term


@dataclass(frozen=True)
class Fact:
    """`formula` holds for all values of its variables. One with a `reference` is a citation."""

    name: str
    about: str
    shown: Claim
    formula: Term
    reference: str = ""


FACTS: dict[str, Fact] = {}


def _enter(entry: Fact) -> Fact:
    if entry.name in FACTS:
        raise ValueError(f"two facts are named {entry.name}")
    FACTS[entry.name] = entry
    return entry


def state(name: str, about: str, statement: Term, *conditions: Term) -> Fact:
    """List a fact. Nothing is added to it: `conditions` must keep each operation inside its domain."""
    formula = unfold(Implies(And(*conditions), statement))
    return _enter(Fact(name, about, Claim(statement, conditions), formula))


def cite(name: str, about: str, reference: str, statement: Term, *givens: Term) -> Fact:
    """List a citation. It is read as a claim is: where the givens hold, it is defined and true."""
    claim = Claim(statement, givens)
    return _enter(Fact(name, about, claim, claim.formula, reference))
