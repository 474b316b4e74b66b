"""Replays a proof through the rules."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from proofbook.kernel.logic.goals import RULES, Goal, Proof, Refusal, require
from proofbook.language.meaning import is_unfolded
from proofbook.language.sorts import BOOL, Sort
from proofbook.language.terms import Term


@dataclass(frozen=True)
class Basis:
    """What a proof rests on. Each lemma is a key and the formula that was used under that key."""

    rules: frozenset[str] = frozenset()
    facts: frozenset[str] = frozenset()
    lemmas: frozenset[tuple[str, Term]] = frozenset()

    def __or__(self, other: Basis) -> Basis:
        return Basis(
            *[ours | theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True)]
        )


def _require_plain(parameter: Any) -> None:
    if isinstance(parameter, Term):
        if parameter.loose or not is_unfolded(parameter):
            raise Refusal(
                "a term has a variable that nothing binds" if parameter.loose else "unfold it first"
            )
    elif isinstance(parameter, tuple) and not isinstance(parameter, Sort):
        for part in parameter:
            _require_plain(part)
    elif type(parameter) not in (int, str, bool, Sort):
        raise Refusal(f"{type(parameter).__name__} is not plain data")


def reduce(goal: Goal, rule: str, *parameters: Any) -> list[Goal]:
    """The subgoals that one rule leaves. Search builds its proofs from these."""
    require(rule in RULES, f"there is no rule named {rule}; it may have been withdrawn")
    _require_plain(parameters)
    try:
        subgoals = RULES[rule](goal, *parameters)
    except (TypeError, ValueError, AttributeError, IndexError) as error:
        raise Refusal(f"{rule} does not take these parameters: {error}") from error
    require({term.sort for g in subgoals for term in g.terms} <= {BOOL}, f"{rule} needs a statement")
    return subgoals


def check(goal: Goal, proof: Proof) -> Basis:
    """Refuse unless `proof` proves `goal`, from the basis that is returned."""
    rules, facts, lemmas = set(), set(), set()
    pending, met = [(goal, proof)], set()
    while pending:
        goal, proof = pending.pop()
        subgoals = reduce(goal, proof.rule, *proof.parameters)
        require(len(subgoals) == len(proof.children), f"{proof.rule} leaves {len(subgoals)} subgoals")
        # A proof that is used again comes under `keep`, and so with the very same goal.
        if proof.rule != "keep" or (subgoals[0], proof) not in met:
            pending.extend(zip(subgoals, proof.children, strict=True))
        if proof.rule == "keep":
            met.add((subgoals[0], proof))
        rules.add(proof.rule)
        if proof.rule == "fact":
            facts.add(proof.parameters[0])
        if proof.rule == "lemma":
            lemmas.add(proof.parameters[:2])
    return Basis(frozenset(rules), frozenset(facts), frozenset(lemmas))
