"""Holds the entries of a `results.json` against their stored proofs. Both are untrusted data here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from proofbook import results
from proofbook.kernel import Refusal
from proofbook.language.encoding import DamagedData
from proofbook.replay.agreement import disagreement
from proofbook.replay.runs import ItemRun
from proofbook.replay.settling import settled_entries
from proofbook.replay.storage import replay

_SETTLED = ("verdict", "printed_proof", "rests_on", "rules", "facts", "citations")


def replayed(key: str, entry: Any, stored: Any) -> ItemRun | str:
    """The run whose evidence the kernel accepts and whose formulas `entry` shows, or why there is none."""
    try:
        run = replay(key, _with_whole_keys(entry, key.partition("/")[0]), stored)
        if fault := disagreement(run):
            return fault
        # Alone, so that an entry of the wrong shape fails here and not among the others.
        list(wrong_verdicts({key: run}))
    except Refusal as refusal:
        return str(refusal)
    except DamagedData as error:
        return f"its stored proof is damaged: {error}"
    except (KeyError, TypeError, AttributeError) as error:
        return f"its entry in the results is damaged: {type(error).__name__}: {error}"
    return run


def _with_whole_keys(entry: Any, book: str) -> results.Item:
    whole: results.Item = deepcopy(entry)
    for keys in (whole["rests_on"], whole["invokes"], *[step.get("uses", []) for step in whole["steps"]]):
        keys[:] = [key if "/" in key else f"{book}/{key}" for key in keys]
    return whole


def wrong_verdicts(runs: Mapping[str, ItemRun]) -> Iterator[tuple[str, str]]:
    """Each key whose record says something else than follows from the rulings, with what that is."""
    for key, entry in settled_entries(runs).items():
        shown: Mapping[str, Any] = runs[key].record
        due: Mapping[str, Any] = entry
        why = f" ({entry['reason']})" if "reason" in entry else ""
        for name in _SETTLED:
            if shown[name] != due[name]:
                yield key, f"its {name} is given as {shown[name]}, but the kernel finds {due[name]}{why}"
        if shown.get("printed_closes") and not due.get("printed_closes"):
            yield (
                key,
                "its printed proof is given as complete but for its faults, and is not",
            )
        for number, (step, settled) in enumerate(zip(shown["steps"], entry["steps"], strict=True), 1):
            if step["verdict"] != settled["verdict"]:
                yield (
                    key,
                    f"step {number} is given as {step['verdict']}, but the kernel finds {settled['verdict']}",
                )
