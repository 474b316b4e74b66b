"""Keeps the outcomes of steps from one audit to the next. A proof is checked again when it is read."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from typing import Any, NamedTuple, Protocol, cast

from proofbook import results
from proofbook.documents.checking.outcomes import StepOutcome
from proofbook.documents.scopes.steps import StepProblem
from proofbook.kernel import Refusal
from proofbook.language.build import TRUE
from proofbook.language.encoding import DamagedData
from proofbook.language.meaning import Claim
from proofbook.replay.runs import ItemRun
from proofbook.replay.storage import replay, store

_RULING = "step"


class Files(Protocol):
    """Somewhere to keep JSON under a hash."""

    def get(self, key: str) -> Any:
        """None if nothing is kept."""

    def put(self, key: str, value: Any) -> None:
        """Keep a value."""


class Keeping(NamedTuple):
    """Where outcomes are kept, and a hash of the checker and its settings."""

    files: Files
    version: str


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()


class StepCache:
    """One file for each document. A step is known by all that it depends on, and not by its place."""

    def __init__(self, keeping: Keeping | None, document: str) -> None:
        self.keeping, self.key = keeping, _hash(keeping and keeping.version, document)
        stored = keeping.files.get(self.key) if keeping else None
        self.old: dict[str, Any] = stored if isinstance(stored, dict) else {}
        self.new: dict[str, Any] = {}

    def get(self, problem: StepProblem, task: str) -> StepOutcome | None:
        """The outcome of an earlier audit."""
        key = _hash(problem, task) if self.old else ""
        with suppress(DamagedData, Refusal, KeyError, TypeError, ValueError):
            verdict, fields, used, has_claim, is_exact, is_final, stored = self.old[key]
            run = replay("", cast(results.ItemRecord, {}), stored)
            self.new[key] = self.old[key]
            return StepOutcome(
                verdict,
                run.claim if has_claim else None,
                run.rulings.get(_RULING),
                fields,
                tuple(used),
                is_exact,
                is_final,
            )
        return None

    def put(self, problem: StepProblem, task: str, outcome: StepOutcome) -> None:
        """Keep an outcome, unless the clock had a part in it."""
        if self.keeping and not outcome.cut_by_clock:
            run = ItemRun(
                "",
                outcome.claim or Claim(TRUE),
                cast(results.ItemRecord, {}),
                {_RULING: outcome.ruling} if outcome.ruling else {},
            )
            row = [
                outcome.verdict,
                outcome.fields,
                outcome.used,
                bool(outcome.claim),
                outcome.is_exact,
                outcome.is_final,
                store(run),
            ]
            self.new[_hash(problem, task)] = json.loads(json.dumps(row))

    def save(self) -> None:
        """Write what this audit used, and nothing older."""
        if self.keeping and self.new.keys() != self.old.keys():
            self.keeping.files.put(self.key, self.new)
