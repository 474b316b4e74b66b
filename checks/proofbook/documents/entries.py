"""Writes the outcomes of a document's steps down as results: an item for each theorem and each section."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, cast

from proofbook import results
from proofbook.documents.checking.outcomes import ACCEPTED
from proofbook.documents.checking.rounds import Rounds
from proofbook.documents.checking.standing import has_outlived
from proofbook.documents.formulas.nodes import walk
from proofbook.documents.formulas.quadratic import AS_FORMS, compares_forms
from proofbook.documents.formulas.relations import is_value
from proofbook.documents.scopes.steps import (
    CLAIM,
    DEFINITION,
    LAPSED,
    LINE,
    RESULT,
    STATEMENT,
    USUAL,
    Part,
    Premise,
    Step,
)
from proofbook.documents.source.markdown import is_markdown
from proofbook.language.build import TRUE
from proofbook.language.formulas import formula
from proofbook.language.meaning import Claim
from proofbook.replay.runs import ItemRun, StepLink
from proofbook.replay.settling import section_verdict

_STANDS = ("proved", "definition", "hypothesis")
_FAULTS = ("refuted", "vacuous")
_DEFINES = re.compile(r":\s*=|=\s*:|\\(triangleq|coloneqq?|eqqcolon|equiv|doteq|defeq)|def|≔|≜")
_LISTS = (
    "given",
    "rests_on",
    "invokes",
    "readings",
    "definitions",
    "variables",
    "rules",
    "facts",
    "citations",
)


def slug(text: str) -> str:
    """An id made of a title's words."""
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:60].strip("-")


def _keeps(step: Step, value: Premise) -> bool:
    """An author who means to use a value puts it in. If both sides keep the name, it may be of an aside."""
    relation, sides = value.fact.relation, step.problem.relation.sides if step.problem else ()
    return is_value(relation) and all(relation.left in walk(side) for side in sides)


def _may_be_left(step: Step, premise: Premise) -> bool:
    return premise.supposed_in not in (0, step.run) and not premise.fact.guards


class Entries:
    """A step is as strong as the weakest line that it uses, so statements are settled after their proofs."""

    def __init__(self, rounds: Rounds, index: int) -> None:
        self.rounds, self.index, self.steps = rounds, index, rounds.documents[index].steps
        self._entries: dict[int, dict[str, Any]] = {}
        self._supports: dict[int, list[Premise]] = {}
        for step in sorted(self.steps, key=lambda step: step.role == STATEMENT):
            self._entries[step.number] = self._entry(step)
        self.entries = [self._entries[step.number] for step in self.steps]

    def _place(self, premise: Premise, user: Step) -> str:
        file, line = premise.place
        first = self.steps[premise.steps[0]].line if premise.steps else line
        lines = f"line {line}" if first == line else f"lines {first} to {line}"
        return (f"{premise.at}, " if premise.at else "") + (
            lines if file == user.file else f"{lines} of {file}"
        )

    def _standing(self, premise: Premise) -> str:
        if premise.fact.origin == LAPSED:
            return "said elsewhere"
        if premise.fact.origin == USUAL:
            return "its usual meaning"
        if premise.fact.is_firm:
            return f"a {premise.fact.origin}"
        verdicts = {
            self._entries.get(number, {}).get("verdict") or self._lowered(number) for number in premise.steps
        }
        if verdicts <= set(_STANDS):
            return "proved"
        return "conditional" if verdicts <= {*_STANDS, *ACCEPTED} else "not itself proved"

    def _lowered(self, number: int) -> str:
        verdict = self.rounds.outcomes[self.index, number].verdict
        return "conditional" if verdict in ACCEPTED else verdict

    def _condition(self, premise: Premise, step: Step) -> str:
        place, fact = self._place(premise, step), premise.fact
        if fact.origin == RESULT:
            return f"{place} is right, and applies here"
        if fact.origin == USUAL:
            return premise.condition
        if fact.is_firm and compares_forms(fact.relation):
            return AS_FORMS
        if premise.condition and self._standing(premise) != "proved":
            return f"{place} is right for {premise.condition}, and is used only there"
        if fact.origin == LAPSED or _may_be_left(step, premise) or fact.is_far and not fact.is_firm:
            return f"what {place} says still holds"
        if (
            fact.origin == DEFINITION
            and is_value(fact.relation)
            and fact.relation.left.op == "sym"
            and premise.steps
        ):
            stated = self.steps[premise.steps[0]]
            # A displayed x = 0 reads as a definition, but is as often one case, which the text later leaves.
            is_meant = _DEFINES.search(stated.source) or (stated.inline and not _keeps(step, premise))
            return "" if is_meant else f"the value from {place} still holds"
        if fact.origin == DEFINITION and fact.is_far:
            # It may have been one example, and this step a claim about every such thing.
            return f"the definition on {place} still holds"
        return (
            ""
            if fact.is_firm or self._standing(premise) == "proved"
            else f"{place} {'are' if place.startswith('lines') else 'is'} right"
        )

    def _below(self, number: int) -> list[Premise]:
        """What the proved lines that a step uses rest on. Any other line is itself a listed condition."""
        lines = [p for p in self.rounds.used((self.index, number)) if p.fact.origin == LINE]
        proved = [n for line in lines if self._standing(line) == "proved" for n in line.steps]
        for line in proved:
            if line not in self._supports:
                self._supports[line] = []  # A statement and its proof may name each other.
                self._supports[line] = [*self.rounds.used((self.index, line)), *self._below(line)]
        return list(dict.fromkeys(p for line in proved for p in self._supports[line] if p.fact.is_firm))

    def _is_stale(self, line: Premise, user: Step) -> bool:
        """A proved line costs no condition, unless the text has since left what it was proved from."""
        if line.fact.origin != LINE or line.must_stand or self._standing(line) != "proved":
            return False
        steps = [self.steps[number] for number in line.steps if self.steps[number].is_checked]
        return any(has_outlived(step, line.fact, self._supports.get(step.number, ()), user) for step in steps)

    def _entry(self, step: Step) -> dict[str, Any]:
        key = (self.index, step.number)
        outcome, used = self.rounds.outcomes[key], self.rounds.used(key)
        claim, is_claim = outcome.claim, step.role in (CLAIM, STATEMENT)
        entry: dict[str, Any] = {
            **(formula(claim.statement) if claim else {"latex": "", "text": ""}),
            "verdict": outcome.verdict if is_claim or outcome.verdict == "unread" else step.role,
            "method": "",
            "given": [formula(given) for given in claim.givens] if claim else [],
            "file": step.file,
            "line": step.line,
            "printed": True,
            "source": step.source,
            **outcome.fields,
        }
        entry |= {"inline": True} if step.inline else {}
        entry |= {"role": STATEMENT} if step.role == STATEMENT else {}
        if uses := dict.fromkeys(
            f"{self._place(premise, step)} ({self._standing(premise)})" for premise in used
        ):
            entry["comment"] = f"uses {', '.join(uses)}"
        values = [
            premise
            for premise in self._below(step.number)
            if (premise.fact.origin == DEFINITION and _keeps(step, premise)) or _may_be_left(step, premise)
        ]
        unproved = [said for p in (*used, *values) if (said := self._condition(p, step))]
        unproved += [
            f"what {self._place(p, step)} rests on still holds" for p in used if self._is_stale(p, step)
        ]
        for place, index in entry.pop("widened", ()):
            unproved.append(
                f"{self._place(self.rounds.offered[key][place], step)} is meant for every {index}"
            )
        if outcome.verdict in ACCEPTED and unproved:
            entry |= {
                "verdict": "conditional",
                "conditions": [*dict.fromkeys(unproved), *entry.get("conditions", [])],
            }
        if advice := entry.pop("declaration", ""):
            entry["declaration"] = (
                f"<!-- proofbook: {advice} -->" if is_markdown(step.file) else f"% proofbook: {advice}"
            )
        if step.known and entry["verdict"] in _FAULTS:
            entry["known"] = step.known
        return entry

    def run(self, part: Part, key: str, title: str) -> ItemRun:
        """The item of a section or a block, with the kernel's rulings on its steps."""
        steps = [self.entries[step.number] for step in part.steps]
        outcomes = [self.rounds.outcomes[self.index, step.number] for step in part.steps]
        record = {
            **formula(TRUE),
            "verdict": section_verdict([step["verdict"] for step in steps]),
            "method": "",
            "file": part.file,
            "line": part.line,
            "id": key.partition("/")[2],
            "kind": "section",
            "title": title,
            "at": part.at,
            "printed_proof": "none",
            "steps": steps,
            "intuition": "",
            "seconds": round(sum(outcome.seconds for outcome in outcomes), 3),
            **{name: [] for name in _LISTS},
            **({"block": part.block} if part.block else {}),
        }
        run = ItemRun(key, Claim(TRUE), cast(results.ItemRecord, record))
        for place, outcome in enumerate(outcomes):
            run.links.append(
                StepLink(outcome.claim or Claim(TRUE), f"step-{place}" if outcome.ruling else "")
            )
            if outcome.ruling:
                run.rulings[f"step-{place}"] = outcome.ruling
        return run


def _sides(left: str, right: str) -> str:
    short = [f"{Decimal(value):.6g}" for value in (left, right)]
    return "the left side is {} and the right is {}".format(
        *(short if short[0] != short[1] else (left, right))
    )


def fault_lines(item: results.ItemRecord) -> Iterator[tuple[str, bool]]:
    """`file:line: message` for each fault, and whether the author has acknowledged it."""
    for step in item["steps"]:
        if step["verdict"] in _FAULTS:
            witness = ", ".join(f"{name} = {value}" for name, value in step.get("witness", {}).items())
            parts = [
                f"{step['file']}:{step['line']}: {step['verdict']}: {step.get('source', '')}",
                witness and f"it fails at {witness}",
                _sides(**step["values"]) if "values" in step else step.get("reason", ""),
                step.get("comment", ""),
                f"this can be proved: {step['suggestion']['text']}" if "suggestion" in step else "",
                f"known: {step['known']}" if "known" in step else "",
            ]
            yield "; ".join(filter(None, parts)), "known" in step
