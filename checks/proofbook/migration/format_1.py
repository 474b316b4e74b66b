"""Reads a report in format 1, which release 0.1 wrote.

Its proofs are brought up to today's kernel, and its entries are held to the evidence like any others.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from proofbook import results
from proofbook.language.encoding import expect, fields
from proofbook.language.formulas import definitions, formula
from proofbook.migration.proofs import borrowed_lemmas, upgraded_ruling
from proofbook.migration.upgrades import SPELLINGS
from proofbook.replay.agreement import Disagreement, Draws, draws_around, places_of_lines
from proofbook.replay.comparison import differences
from proofbook.replay.entries import reference_to, relation_of
from proofbook.replay.rechecking import Format, first_difference
from proofbook.replay.runs import STATEMENT, ItemRun
from proofbook.replay.storage import replay

_NEW_KEYS = ("on_z3", "printed_closes", "suspect", "defines", "example_uses", "witness_tables")
_NEW_STEP_KEYS = (*_NEW_KEYS, "variables", "draws")
# These describe the proof, which may have been found anew, or are held to the evidence by `run`.
_TAKEN_AS_SHOWN = ("rules", "facts", "citations", "rests_on", "definitions", "reason")
_TAKEN_AS_SHOWN_IN_A_STEP = ("uses", "relation", "right", "reason")
_READS_AS_A_FORMULA = re.compile(r"[-−+*/=<>≤≥≠|:]|^[\W\d]*$|\b(oo|true|false|not|and|or)\b")


class FormatOne(Format):
    """Format 1 has no seal on its lists of results and workbooks, so one that is left out is not missed."""

    def run(self, key: str, entry: results.ItemRecord, stored: Any) -> ItemRun:
        rows = [fields(row, 5, "a step") for row in expect(stored["steps"], list, "the steps")]
        steps: list[Any] = [[shown, ruling, lies_in, label, []] for shown, ruling, lies_in, _, label in rows]
        run = replay(key, entry, {**stored, "steps": steps}, upgraded_ruling)
        _require_basis(key, entry, stored)
        _require_definitions(run)
        if len(run.links) == len(entry["steps"]):
            _require_chains(run)
            run.links = [
                replace(link, draws=draws) for link, draws in zip(run.links, _draws(run), strict=True)
            ]
        return run

    def lemmas(self, runs: Mapping[str, ItemRun]) -> dict[str, ItemRun]:
        return borrowed_lemmas(runs.values())

    def fault_in_entry(self, shown: results.ItemRecord, expected: results.ItemRecord) -> str:
        then = _as_then(expected, shown, _NEW_KEYS, _TAKEN_AS_SHOWN)
        then["steps"] = [
            _as_then(step, old, _NEW_STEP_KEYS, _TAKEN_AS_SHOWN_IN_A_STEP)
            for step, old in zip(expected["steps"], shown["steps"], strict=True)
        ]
        return first_difference(_respelt(shown), _respelt(then))

    def fault_in_workbook(self, shown: results.WorkbookRecord, expected: results.WorkbookRecord) -> str:
        then = expected.copy()
        then.pop("standings", None)
        return super().fault_in_workbook(shown, then)

    def seals_workbook(self, book: Mapping[str, Any], sealed: Any) -> bool:
        return bool(_seal(book, {}) == sealed)

    def seals_report(self, whole: Mapping[str, Any], sealed: Any) -> bool:
        return True

    def seals_entry(self, entry: Mapping[str, Any], stored: Mapping[str, Any]) -> bool:
        return bool(_seal(entry, stored) == stored.get("seal"))


def _seal(*parts: Mapping[str, Any]) -> str:
    kept = [{k: v for k, v in part.items() if k not in ("seconds", "seal", "items")} for part in parts]
    return hashlib.sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest()


def _as_then(
    expected: Mapping[str, Any], shown: Mapping[str, Any], new: tuple[str, ...], taken: tuple[str, ...]
) -> dict[str, Any]:
    entry = {key: value for key, value in expected.items() if key not in (*new, *taken)}
    entry |= {key: shown[key] for key in taken if key in shown}
    if (shown["verdict"], expected["verdict"]) == ("cited", "proved"):
        entry["verdict"] = "cited"  # What was a citation has since been proved.
    if "suspect" in expected:
        # A point that the kernel had not confirmed was stored as a witness too.
        entry |= {key: shown[key] for key in ("witness", "witness_latex") if key in shown}
        if shown["verdict"] in ("refuted", "conditional") and "conditions" not in shown:
            del entry["witness"]
    return entry


def _unquoted(quoted: re.Match[str]) -> str:
    """Format 1 put no name in quotes. That is let pass, unless the name reads as a sum or a statement."""
    outside = re.sub(r"(?<=[_^])(\{[^{}]*\}|\([^()]*\))|(?<=\w)[_^]?[-+*]$", "", quoted[1])
    return quoted[0] if _READS_AS_A_FORMULA.search(outside) else quoted[1]


def _respelt(part: Any, is_text: bool = False) -> Any:
    """With one spelling for each formula, whichever release printed it."""
    if isinstance(part, dict):
        return {key: _respelt(value, is_text or key in ("text", "witness")) for key, value in part.items()}
    if isinstance(part, list):
        return list(map(_respelt, part))
    if isinstance(part, str):
        part = re.sub(r"\{\\text\{“\}(.*?)\\text\{”\}\}", r"\1", part)
    if is_text and isinstance(part, str):
        part = re.sub("“([^“”]*)”", _unquoted, part)
        for pattern, spelling in SPELLINGS.items():
            part = re.sub(pattern, spelling, part)
    return part


def _require_same(name: str, shown: Any, expected: Any) -> None:
    if fault := next(differences(_respelt(shown), _respelt(expected), name), ""):
        raise Disagreement(fault)


def _require_basis(key: str, entry: results.ItemRecord, stored: Any) -> None:
    """What the entry lists is what the proof used as it was stored."""
    evidence = stored["rulings"].get(STATEMENT, {}).get("evidence", {})
    pending = [point[1] for name in ("example", "witness") if (point := evidence.get(name))]
    if evidence.get("proof") is not None:
        pending.append(evidence["proof"])
    seen: set[int] = set()
    while pending:
        if (place := pending.pop()) not in seen:
            seen.add(place)
            pending += stored["proofs"][place][2]
    rows, book = [stored["proofs"][place] for place in seen], key.partition("/")[0]
    lemmas = sorted({row[1][0] for row in rows if row[0] == "lemma"})
    facts = sorted({row[1][0] for row in rows if row[0] == "fact"})
    _require_same("rules", entry["rules"], sorted({row[0] for row in rows}))
    _require_same("facts", sorted(entry["facts"] + entry["citations"]), facts)
    _require_same(
        "rests_on", *([reference_to(book, k) for k in keys] for keys in (entry["rests_on"], lemmas))
    )


def _require_definitions(run: ItemRun) -> None:
    """A section of a document listed none."""
    claims = [run.claim, *[link.shown for link in run.links]] if run.record["kind"] != "section" else []
    shown = [part for claim in claims for part in (claim.statement, *claim.givens)]
    expected = [{"latex": entry["latex"], "text": entry["text"]} for entry in definitions(*shown)]
    _require_same("definitions", run.record["definitions"], expected)


def _require_chains(run: ItemRun) -> None:
    """Other lines could stand between two links of a chain."""
    ends = set()
    for number, (step, link) in enumerate(zip(run.record["steps"], run.links, strict=True), 1):
        relation, expected = relation_of(link.shown.statement), {}
        if relation is not None and relation.args[0] in ends:
            expected = {"relation": relation.op, "right": formula(relation.args[1])}
        if shown := {key: value for key, value in step.items() if key in ("relation", "right")}:
            _require_same(f"step {number}", shown, expected)
        if relation is not None:
            ends.add(relation.args[1])


def _draws(run: ItemRun) -> list[Draws]:
    """The typical points of a line were named in its comment alone."""
    found: list[Draws] = []
    for step, link, places in zip(run.record["steps"], run.links, places_of_lines(run), strict=True):
        candidates = [line.context.draws for line in places]
        if not link.lies_in and link.ruling in run.rulings:
            candidates = [draws_around(run.rulings[link.ruling].judgement.claim, link.shown, run.claim) or ()]
        comment = step.get("comment", "")
        named = [draws for draws in candidates if all(_names(comment, point.name) for point, _ in draws)]
        found.append(max(named, key=len, default=()))
    return found


def _names(comment: str, point: str) -> bool:
    return f"for almost all {point} ~ " in comment or (point == "omega" and "almost surely" in comment)
