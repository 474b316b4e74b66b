"""Checks typed claims, each in a worker that can be killed."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from proofbook.language.claim_file import TypedClaim
from proofbook.language.declarations import is_finiteness, readings
from proofbook.language.meaning import Claim
from proofbook.language.parser import ParseError, parse_claim
from proofbook.language.text import to_text
from proofbook.language.tokens import require_visible
from proofbook.settings import Settings
from proofbook.workers import Stopped, WorkerLimits, run_tasks

# The clock allows this many times the timeout, so that the counted work usually ends first.
CLOCK_MARGIN = 1.5
GRACE_SECONDS = 2.0  # for describing the verdict, before the worker is killed
_KEYS = ("witness", "suspect", "values", "conditions", "suggestion", "reason", "difference", "numeric")


class Answer(NamedTuple):
    """`fields` is the line that `check --json` prints. `traceback` is set if our own code failed."""

    fields: dict[str, Any]
    traceback: str = ""

    @property
    def verdict(self) -> str:
        """One of the verdicts, or `error`."""
        return str(self.fields["verdict"])


def answer_all(
    entries: Iterable[TypedClaim], settings: Settings, latex: bool = False, jobs: int = 1
) -> Generator[tuple[TypedClaim, Answer], None, None]:
    """Each entry with its answer, in order."""
    limits = WorkerLimits(CLOCK_MARGIN * settings.timeout + GRACE_SECONDS)
    work = partial(_answer, settings, latex)
    with closing(run_tasks(work, entries, limits, jobs, ("proofbook.search.decision",))) as outcomes:
        for entry, outcome in outcomes:
            if isinstance(outcome, Stopped):
                fields = _line(entry, "undecided", "", outcome.seconds) | {"reason": outcome.reason}
                yield entry, Answer(fields, outcome.traceback)
            else:
                yield entry, Answer(outcome)


def _line(entry: TypedClaim, verdict: str, method: str, seconds: float) -> dict[str, Any]:
    return {"id": entry.id, "verdict": verdict, "method": method, "seconds": round(seconds, 3)}


def _parsed(entry: TypedClaim, latex: bool) -> Claim:
    for text in (entry.claim, *entry.given, *entry.declare):
        require_visible(text)
    if latex:
        from proofbook.documents.formulas.claims import parse_latex_claim

        return parse_latex_claim(entry.claim, entry.given, entry.integers, entry.declare)
    return parse_claim(entry.claim, entry.given, entry.integers, entry.declare)


def _answer(settings: Settings, latex: bool, entry: TypedClaim) -> dict[str, Any]:
    from proofbook.replay.settling import rests_on_z3
    from proofbook.search import decide, lemmas_under

    began = time.perf_counter()
    if entry.error:
        return _line(entry, "error", "", 0) | {"message": entry.error}
    try:
        claim = _parsed(entry, latex)
    except ParseError as error:
        return _line(entry, "error", "", time.perf_counter() - began) | {"message": str(error)}
    decision = decide(claim, settings, CLOCK_MARGIN)
    found = decision.fields()
    line = _line(entry, decision.verdict, found["method"], time.perf_counter() - began)
    givens = [to_text(given) for given in claim.givens if not is_finiteness(given)]
    line |= {"claim": to_text(claim.statement), "given": givens}
    line |= {
        key: said for key, said in (("declare", [*entry.declare]), ("readings", readings(claim))) if said
    }
    line |= {key: found[key] for key in _KEYS if key in found}
    line |= {key: found[key]["text"] for key in ("suggestion", "difference") if key in found}
    if "witness_tables" in found:
        line["witness_tables"] = [row["text"] for row in found["witness_tables"]]
    if decision.judgement and rests_on_z3([decision.judgement, *lemmas_under([decision.judgement]).values()]):
        line["on_z3"] = True
    return line | ({"cut_by_clock": True} if decision.cut_by_clock else {})
