"""Writes the outcomes of a document's steps down as results, a section an item."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, cast

from proofbook import results
from proofbook.documents.attempts import Outcome
from proofbook.documents.equations import Premise
from proofbook.documents.files import Document
from proofbook.documents.relations import is_value
from proofbook.documents.scanner import is_markdown
from proofbook.documents.steps import Section, Step
from proofbook.language.build import TRUE
from proofbook.language.formulas import formula
from proofbook.language.meaning import Claim
from proofbook.replay.runs import ItemRun, StepLink
from proofbook.replay.settling import section_verdict

_STANDS = ("proved", "definition")
_MAX_DECLARATION = 120
_DEFINES = re.compile(r":\s*=|=\s*:|\\(triangleq|coloneqq?|eqqcolon|equiv|doteq|defeq)|def|≔|≜")
_FAULTS = ("refuted", "vacuous")


def slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:60].strip("-")


def _comment(step: Step, declaration: str) -> str:
    return f"<!-- proofbook: {declaration} -->" if is_markdown(step.file) else f"% proofbook: {declaration}"


class Entries:
    """A step is as strong as the weakest line that it uses, so they are settled in order."""

    def __init__(self, document: Document, outcomes: Sequence[Outcome]) -> None:
        self.document, self.steps, self.outcomes = document, document.steps, outcomes
        self.entries: list[dict[str, Any]] = []
        for step, outcome in zip(self.steps, outcomes, strict=True):
            self.entries.append(self._entry(step, outcome))

    def _place(self, premise: Premise, user: Step) -> str:
        first, last = (self.steps[premise.steps[end]] for end in (0, -1))
        lines = f"line {first.line}" if first.line == last.line else f"lines {first.line} to {last.line}"
        return lines if first.file == user.file else f"{lines} of {first.file}"

    def _standing(self, premise: Premise) -> str:
        verdicts = {self.entries[number]["verdict"] for number in premise.steps}
        if verdicts <= set(_STANDS):
            return "a definition" if verdicts == {"definition"} else "proved"
        return "conditional" if verdicts <= {*_STANDS, "conditional"} else "not itself proved"

    def _is_a_case(self, premise: Premise) -> bool:
        """A plain x = 0 reads as a definition, but is as often one case, which the text later leaves."""
        first = self.steps[premise.steps[0]]
        is_number = is_value(premise.relation) and premise.relation.left.op == "sym"
        return is_number and first.defines and not _DEFINES.search(first.source)

    def _entry(self, step: Step, outcome: Outcome) -> dict[str, Any]:
        claim = outcome.claim
        entry: dict[str, Any] = {
            **(formula(claim.statement) if claim else {"latex": "", "text": ""}),
            "verdict": outcome.verdict,
            "method": "",
            "given": [formula(given) for given in claim.givens] if claim else [],
            "file": step.file,
            "line": step.line,
            "printed": True,
            "source": step.source,
            **outcome.fields,
        }
        displayed = [premise for premise in outcome.used if premise.origin == "display"]
        uses = dict.fromkeys(f"{self._place(p, step)} ({self._standing(p)})" for p in displayed)
        notes = [f"uses {', '.join(uses)}"] * bool(uses) + list(dict.fromkeys(step.guesses))
        if outcome.verdict in ("proved", "conditional"):
            unproved = [
                f"{self._place(p, step)} is right"
                for p in displayed
                if self._standing(p) not in ("proved", "a definition")
            ]
            unproved += [
                f"the value from {self._place(p, step)} still holds" for p in displayed if self._is_a_case(p)
            ]
            if unproved:
                entry |= {
                    "verdict": "conditional",
                    "conditions": [*dict.fromkeys(unproved), *entry.get("conditions", [])],
                }
            if said := [premise.written for premise in outcome.used if premise.origin == "prose"]:
                entry |= {
                    "verdict": "needs-context",
                    "reason": "it follows from something that is said only in prose",
                }
                entry["declaration"] = _comment(step, "given " + ", ".join(dict.fromkeys(said)))
        elif outcome.declaration and len(outcome.declaration) <= _MAX_DECLARATION:
            entry["declaration"] = _comment(step, outcome.declaration)
        if "declaration" in entry:
            entry["reason"] += f"; if that is meant, declare it: {entry['declaration']}"
        if step.declared.known and entry["verdict"] in _FAULTS:
            entry["known"] = step.declared.known
        return entry | ({"comment": "; ".join(notes)} if notes else {})

    def run(self, section: Section, key: str, title: str) -> ItemRun:
        steps = [self.entries[step.number] for step in section.steps]
        record = {
            **formula(TRUE),
            "verdict": section_verdict([step["verdict"] for step in steps]),
            "method": "",
            "file": section.file,
            "line": section.line,
            "id": key.partition("/")[2],
            "kind": "section",
            "title": title,
            "at": "",
            "printed_proof": "none",
            "steps": steps,
            "intuition": "",
            "seconds": round(sum(self.outcomes[step.number].seconds for step in section.steps), 3),
            **{
                name: []
                for name in [
                    "given",
                    "rests_on",
                    "invokes",
                    "readings",
                    "definitions",
                    "variables",
                    "rules",
                    "facts",
                    "citations",
                ]
            },
        }
        run = ItemRun(key, Claim(TRUE), cast(results.Item, record))
        for place, (step, entry) in enumerate(zip(section.steps, steps, strict=True)):
            outcome = self.outcomes[step.number]
            name = f"step-{place}" if outcome.ruling and entry["verdict"] != "needs-context" else ""
            run.links.append(StepLink(outcome.claim or Claim(TRUE), name))
            run.rulings |= {name: outcome.ruling} if name and outcome.ruling else {}
        return run


def _sides(left: str, right: str) -> str:
    short = [f"{Decimal(value):.6g}" for value in (left, right)]
    return "the left side is {} and the right is {}".format(
        *(short if short[0] != short[1] else (left, right))
    )


def fault_lines(item: results.Item) -> Iterator[tuple[str, bool]]:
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
