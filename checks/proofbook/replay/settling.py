"""Gives each result, line and printed proof its final verdict from the kernel's rulings."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from proofbook import results
from proofbook.kernel import Judgement, settle
from proofbook.replay.runs import STATEMENT, ItemRun

STANDS = ("proved", "cited")
_UNRULED = ("undecided", "needs-context", "unread", "supported")
_NOT_CLAIMS = ("definition", "hypothesis")
_WEAKEST_FIRST = ("refuted", "vacuous", *_UNRULED, "conditional", "cited", "proved")
_Z3_RULE = "arithmetic"

Settled = Mapping[str, tuple[str, str]]


def settled_entries(runs: Mapping[str, ItemRun]) -> dict[str, results.ItemRecord]:
    """Other results are referred to by their whole keys, both in the runs and in the entries."""
    judgements = {
        _name(key, name): ruling.judgement
        for key, run in runs.items()
        for name, ruling in run.rulings.items()
    }
    assumed = {key: run.claim for key, run in runs.items() if run.record["kind"] == "assumption"}
    settled = settle(judgements, assumed)
    cited = {key for key, (verdict, _) in settled.items() if verdict == "cited"}
    entries = {key: _with_verdicts(run, settled, cited) for key, run in runs.items()}
    on_z3 = _on_z3(judgements)
    for key, run in runs.items():
        if key in on_z3:
            entries[key]["on_z3"] = True
        for step, link in zip(entries[key]["steps"], run.links, strict=True):
            if not link.lies_in and _name(key, link.ruling) in on_z3:
                step["on_z3"] = True
        entries[key]["printed_proof"] = (
            _printed_verdict(run, entries, settled) if run.printed_ruling else "none"
        )
    return entries


def rests_on_z3(judgements: Iterable[Judgement]) -> bool:
    """Whether one of them takes z3's word for a step."""
    return any(_Z3_RULE in judgement.basis.rules for judgement in judgements)


def _on_z3(judgements: Mapping[str, Judgement]) -> set[str]:
    found = {name for name, judgement in judgements.items() if rests_on_z3([judgement])}
    lemmas = {name: {key for key, _ in judgement.basis.lemmas} for name, judgement in judgements.items()}
    while more := {name for name, used in lemmas.items() if used & found} - found:
        found |= more
    return found


def survivors(affected: Iterable[str], entries: Mapping[str, results.ItemRecord]) -> list[str]:
    """Those of the results that a fault touches whose statements are proved all the same."""
    return [
        key for key in affected if entries[key]["verdict"] in STANDS and entries[key]["kind"] != "assumption"
    ]


def _name(key: str, ruling: str) -> str:
    return key if ruling == STATEMENT else f"{key}#{ruling}"


def _ruled(run: ItemRun, ruling: str, settled: Settled) -> tuple[str, str] | None:
    """An assumption is settled with no ruling, and lends its steps nothing."""
    return settled[_name(run.key, ruling)] if ruling in run.rulings else None


def _unsettled(entry: results.Checked) -> str:
    """Without the kernel's word, nothing is better than supported."""
    return "supported" if entry["verdict"] == "supported" else "undecided"


def section_verdict(steps: Collection[str]) -> str:
    """A section of a document claims nothing itself, and is as weak as its weakest step."""
    return next((verdict for verdict in _WEAKEST_FIRST if verdict in steps), "definition")


def _section(run: ItemRun, entry: results.ItemRecord, settled: Settled) -> results.ItemRecord:
    """A step of a document is conditional if it is proved under givens that its author does not state."""
    for step, link in zip(entry["steps"], run.links, strict=True):
        shown = step["verdict"]
        unruled = shown if shown in (*_UNRULED, *_NOT_CLAIMS) else "undecided"
        verdict, _ = _ruled(run, link.ruling, settled) or (unruled, "")
        step["verdict"] = "conditional" if verdict == "proved" and step.get("conditions") else verdict
    entry["verdict"] = section_verdict([step["verdict"] for step in entry["steps"]])
    return entry


def _with_verdicts(run: ItemRun, settled: Settled, cited: set[str]) -> results.ItemRecord:
    entry = run.record.copy()
    entry["steps"] = [step.copy() for step in entry["steps"]]
    if entry["kind"] == "section":
        return _section(run, entry, settled)
    entry["verdict"], reason = settled.get(run.key, (_unsettled(entry), ""))
    if reason:
        entry["reason"] = reason
    for step, link in zip(entry["steps"], run.links, strict=True):
        verdict, reason = _ruled(run, link.ruling, settled) or (_unsettled(step), "")
        if link.lies_in and verdict in (*STANDS, "refuted"):
            # A line is cited from the first use of a citation on, since any later line may lean on that one.
            verdict = "cited" if link.leans_on & cited else "proved"
        step["verdict"] = verdict
        if reason:
            step["reason"] = reason
    return entry


def _is_circular(run: ItemRun, entries: Mapping[str, results.ItemRecord]) -> bool:
    """What a printed proof leans on is followed through its own printed proof, or else through ours."""
    ruling = run.rulings.get(run.printed_ruling)
    pending = [*run.record["invokes"], *[key for key, _ in (ruling.judgement.basis.lemmas if ruling else ())]]
    seen: set[str] = set()
    while pending:
        key = pending.pop()
        if key not in seen and key in entries:
            is_printed = entries[key]["invokes"] or any(step["printed"] for step in entries[key]["steps"])
            pending += entries[key]["invokes" if is_printed else "rests_on"]
        seen.add(key)
    return run.key in seen


def _printed_verdict(run: ItemRun, entries: Mapping[str, results.ItemRecord], settled: Settled) -> str:
    entry = entries[run.key]
    lines = [step["verdict"] for step in entry["steps"] if step["printed"]]
    invoked = [entries[key]["verdict"] if key in entries else "undecided" for key in entry["invokes"]]
    whole, _ = _ruled(run, run.printed_ruling, settled) or ("undecided", "")
    if "refuted" in (*lines, *invoked):
        rest = [verdict for verdict in (*lines, *invoked) if verdict != "refuted"]
        if run.is_routine and all(v in STANDS for v in (whole, *rest)) and not _is_circular(run, entries):
            entry["printed_closes"] = True
        return "broken"
    if _is_circular(run, entries):
        entry["printed_gap"] = "it is circular: it rests on the result that it is to prove"
        return "incomplete"
    if whole in STANDS and not run.is_routine:
        entry["printed_gap"] = "the statement is true, but does not follow from the lines by a routine step"
        return "incomplete"
    return "valid" if all(verdict in STANDS for verdict in (whole, *lines, *invoked)) else "incomplete"
