"""The wording that every form of the report shares."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from proofbook.results import Checked, ItemRecord, Standing, WorkbookRecord
from proofbook.status import PROOF_WORDS, STATUS_WORDS


class Look(NamedTuple):
    """How a verdict or a status is shown, and what it means."""

    symbol: str
    tone: str  # good, bad, warn, open or quiet
    meaning: str


VERDICTS = {
    "proved": Look("✓", "good", "The kernel accepted a proof for all values, and the hypotheses can hold."),
    "cited": Look("§", "good", "Proved from a result that the workbook assumes."),
    "refuted": Look("✗", "bad", "A confirmed witness meets every hypothesis and breaks the claim."),
    "vacuous": Look("∅", "bad", "The hypotheses are proved to contradict each other."),
    "conditional": Look("△", "warn", "Proved under conditions that it does not state, which are listed."),
    "supported": Look("≈", "open", "Not proved. It held at every point that was tested."),
    "undecided": Look("?", "open", "Neither proved nor refuted."),
    "needs-context": Look("…", "open", "Not decided: it depends on something outside the formula."),
    "unread": Look("⊘", "open", "Not checked: the formula could not be read."),
    "definition": Look("≡", "quiet", "It gives a name to something, and claims nothing."),
    "hypothesis": Look("⊢", "quiet", "The text assumes it, and does not claim it."),
}
PROOFS = {
    "valid": Look("✓", "good", "Each printed line is proved, and a routine step leads to the statement."),
    "valid-after-slip": Look("✓", "warn", "The printed proof is valid once a slip in it is mended."),
    "gap": Look("✗", "bad", "A printed line, or a result that the proof leans on, is false, and by no slip."),
    "broken": Look("✗", "bad", "A printed line, or a result that one invokes, is refuted."),
    "incomplete": Look("?", "open", "No printed line is refuted, but they fall short of the statement."),
}
STATUSES = {
    "holds": Look("✓", "good", "The statement is proved, under every reading."),
    "holds-with-condition": Look("△", "warn", "It is proved once the named condition is added."),
    "depends-on-reading": Look(
        "◐", "warn", "It is proved under one reading, and false or vacuous under another."
    ),
    "false": Look("✗", "bad", "The statement is refuted."),
    "assumed": Look("§", "open", "It is proved from something that is taken on trust."),
}
LOOKS = {**STATUSES, **PROOFS, **VERDICTS}
OPEN = ("supported", "undecided", "needs-context", "unread")
NOT_CLAIMS = ("definition", "hypothesis")
# What is said of one result, and of several.
_STATUS_VERBS = {
    "holds": ("holds", "hold"),
    "holds-with-condition": ("holds with a condition added", "hold with a condition added"),
    "depends-on-reading": ("depends on the reading", "depend on the reading"),
    "assumed": ("rests on an assumption", "rest on an assumption"),
}
EXERCISE_KINDS = {
    "false-step": "Find the false step",
    "hypothesis": "Supply the missing hypothesis",
    "next-line": "Give the next line",
    "constant": "Give the best constant",
}
ANSWER_FORMS = {
    "false-step": "the number of the line",
    "hypothesis": "a relation, or several joined by 'and'",
    "next-line": "an expression",
    "constant": "an exact expression",
}
SCOPE = (
    "What was checked is a transcription of the source into formulas, so a fault may be the transcription’s "
    "and not the author’s. Each formula shown is printed from the term that was checked."
)
SUSPECT = "Seems to fail"
ON_Z3 = "a step of arithmetic is taken on z3’s word, since no certificate was found for it"
PROVABLE = "Provable instead"
ADDED = "added by the audit"
TRUST = (
    "Search for proofs is not trusted. A verdict rests on the kernel’s rules, on the facts "
    "below, and on the libraries that do its exact and ball arithmetic."
)


def look(verdict: str) -> Look:
    """Of a verdict, a status, or what is said of a printed proof."""
    return LOOKS.get(verdict) or Look("·", "quiet", "")


def said(verdict: str) -> str:
    """The same, in words."""
    return (
        STATUS_WORDS.get(verdict) or (PROOF_WORDS.get(verdict) if verdict != "incomplete" else "") or verdict
    )


def badge(verdict: str) -> str:
    """Its symbol and its words."""
    return f"{look(verdict).symbol} {said(verdict)}"


def status_text(row: Standing) -> str:
    """A numbered result's status, with its condition named."""
    return f"holds if {row['condition']}" if row["condition"] else said(row["status"])


def status_count(status: str, number: int) -> str:
    """Such as "9 hold", or "1 is false"."""
    one, several = _STATUS_VERBS.get(status, (f"is {status}", f"are {status}"))
    return f"{number:,} {one if number == 1 else several}"


def count(number: int, noun: str) -> str:
    """Such as "1 step", or "2 steps"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def sentence(text: str) -> str:
    """With a full stop, if it has no other."""
    text = text.strip()
    return text if not text or text[-1] in ".?!" else f"{text}."


def _is_equation(checked: Checked) -> bool:
    outside, found = checked["text"], 1
    while found:
        outside, found = re.subn(r"\([^()]*\)|\[[^][]*\]", "", outside)
    return " = " in outside


def numeric_text(checked: Checked) -> str:
    """What the mpmath check found."""
    if (check := checked.get("numeric")) is None:
        return ""
    note = sentence(check.get("note", ""))
    note = note[:1].upper() + note[1:]
    if not check["points"]:
        return note or "No test point."
    measure = "largest residual" if _is_equation(checked) else "smallest margin"
    margin = f"; {measure} {check['margin']}" if "margin" in check else ""
    tested = f"mpmath at {count(check['points'], 'point')}, {check['digits']} digits{margin}."
    return f"{tested} {note}".strip()


def reason(checked: Checked) -> str:
    """Why a claim is open. Once it is decided, where a proof of it stuck is of no interest."""
    return checked.get("reason", "") if look(checked["verdict"]).tone in ("open", "quiet") else ""


def short_name(book: WorkbookRecord) -> str:
    """Its title or, if that is long, its authors."""
    names = (book["title"], book["source"].partition(",")[0])
    return next((name for name in names if 0 < len(name) <= 36), book["id"])


def place(checked: Checked) -> str:
    """Its file and line."""
    return f"{checked['file']}:{checked['line']}" if checked.get("file") else ""


def has_statement(item: ItemRecord) -> bool:
    """A section of a document is only its steps."""
    return item["kind"] != "section"


def chains(item: ItemRecord) -> list[tuple[str, str, list[int]]]:
    """Each proof of an item: its title, its name in anchors, and the indices of its steps."""
    indices = list(range(len(item["steps"])))
    printed = [at for at in indices if item["steps"][at]["printed"] or item["steps"][at].get("aside")]
    ours = "Our working" if item["verdict"] == "refuted" else "Our proof"
    every = [("The printed proof", "printed", printed), (ours, "step", sorted(set(indices) - set(printed)))]
    return [chain for chain in (every if has_statement(item) else [("", "step", indices)]) if chain[2]]


def line_numbers(item: ItemRecord) -> dict[int, tuple[str, int]]:
    """For each index of a step, the name of its proof and its number there."""
    return {at: (name, number) for _, name, indices in chains(item) for number, at in enumerate(indices, 1)}


def suspect(checked: Mapping[str, Any]) -> str:
    """The point at which a claim that is not refuted seems to be false, if there is one."""
    if "suspect" not in checked:
        return ""
    point = ", ".join(f"{name} = {value}" for name, value in checked["suspect"].items())
    return f"{f'at {point}' if point else 'as it stands'}, by mpmath; the kernel could not confirm this"
