"""The table of what the kernel takes as known: definitions, and a textbook's first laws."""

from __future__ import annotations

from dataclasses import dataclass

from proofbook.language.build import And, Implies
from proofbook.language.meaning import Claim, unfold
from proofbook.language.terms import Term


@dataclass(frozen=True)
class Fact:
    """`formula` holds for all values of its variables."""

    name: str
    about: str
    shown: Claim
    formula: Term


FACTS: dict[str, Fact] = {}


def state(name: str, about: str, statement: Term, *conditions: Term) -> Fact:
    """List a fact. Nothing is added to it: `conditions` must keep each operation inside its domain."""
    if name in FACTS:
        raise ValueError(f"two facts are named {name}")
    FACTS[name] = Fact(
        name, about, Claim(statement, conditions), unfold(Implies(And(*conditions), statement))
    )
    return FACTS[name]
