"""The wording that every form of the report shares."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from proofbook.results import Checked, Exercise, Formula, Item, Step, Workbook


class Verdict(NamedTuple):
    symbol: str
    tone: str  # good, bad, warn, open or quiet
    meaning: str


VERDICTS = {
    "proved": Verdict(
        "✓", "good", "The kernel accepted a proof for all values, and the hypotheses can hold."
    ),
    "cited": Verdict("§", "good", "Proved from a named result that is taken from the literature."),
    "refuted": Verdict("✗", "bad", "A confirmed witness meets every hypothesis and breaks the claim."),
    "vacuous": Verdict("∅", "bad", "The hypotheses are proved to contradict each other."),
    "conditional": Verdict("△", "warn", "Proved under conditions that it does not state, which are listed."),
    "supported": Verdict("≈", "open", "Not proved. It held at every point that was tested."),
    "undecided": Verdict("?", "open", "Neither proved nor refuted."),
    "needs-context": Verdict("…", "open", "Not decided: it depends on something outside the formula."),
    "unread": Verdict("⊘", "open", "Not checked: the formula could not be read."),
    "definition": Verdict("≡", "quiet", "It gives a name to something, and claims nothing."),
}
PROOFS = {
    "valid": Verdict("✓", "good", "The kernel derives the statement along the printed lines."),
    "broken": Verdict("✗", "bad", "A printed line, or a result that one invokes, is refuted."),
    "incomplete": Verdict("?", "open", "No printed line is refuted, but they fall short of the statement."),
}
# In order of consequence.
FINDING_KINDS = {
    "false-statement": "False statement",
    "false-step": "False step",
    "broken-proof": "Broken proof",
    "missing-hypothesis": "Missing hypothesis",
    "slip": "Probable slip",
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
UNDER_CONDITIONS = "What holds under conditions"
GROUPS = {
    "What stands": ("proved", "cited"),
    UNDER_CONDITIONS: ("conditional",),
    "What falls": ("refuted", "vacuous"),
    "What is not settled": ("supported", "undecided", "needs-context", "unread"),
}
SCOPE = (
    "What was checked is a transcription of the source into formulas, so a fault may be the transcription’s "
    "and not the author’s. Each formula shown is printed from the term that was checked."
)
SUSPECT = "Seems to fail"
ON_Z3 = "a step of arithmetic is taken on z3’s word, since no certificate was found for it"
INHERITS = "Printed proof inherits"
LAW_TESTS = "Tests on concrete laws"
ADDED = "added by the audit"
ADDITIONS = "Lemmas, repairs and sharper bounds that the audit adds"
ALL_SURVIVE = "every statement affected, by a proof that avoids the fault"
TRUST = (
    "Search for proofs is not trusted. A verdict rests on the kernel’s rules, on the facts and citations "
    "below, and on the libraries that do its exact and ball arithmetic."
)
_THE_SAME = Formula(latex=r"\text{the same}", text="the same")
_RELATIONS = {
    "eq": ("=", "="),
    "ne": (r"\ne", "!="),
    "lt": ("<", "<"),
    "le": (r"\le", "<="),
    "gt": (">", ">"),
    "ge": (r"\ge", ">="),
}


def look(verdict: str) -> Verdict:
    return VERDICTS.get(verdict) or PROOFS.get(verdict) or Verdict("·", "quiet", "")


def badge(verdict: str) -> str:
    return f"{look(verdict).symbol} {verdict}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tally_text(tally: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {verdict}" for verdict, number in tally.items()) or "none"


def sentence(text: str) -> str:
    text = text.strip()
    return text if not text or text[-1] in ".?!" else f"{text}."


def _is_equation(checked: Checked) -> bool:
    outside, found = checked["text"], 1
    while found:
        outside, found = re.subn(r"\([^()]*\)|\[[^][]*\]", "", outside)
    return " = " in outside


def numeric_text(checked: Checked) -> str:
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


def printed_gap(item: Item) -> str:
    return item.get("printed_gap", "") if item["printed_proof"] == "incomplete" else ""


def short_name(book: Workbook) -> str:
    """Its title or, if that is long, its authors."""
    names = (book["title"], book["source"].partition(",")[0])
    return next((name for name in names if 0 < len(name) <= 36), book["id"])


def kind_and_place(item: Item, place: str = "") -> str:
    kind, at = item["kind"].capitalize(), place or item["at"]
    return at if at.startswith(kind) else " · ".join(filter(None, [kind, at]))


def place(checked: Checked) -> str:
    return f"{checked['file']}:{checked['line']}" if checked.get("file") else ""


def has_statement(item: Item) -> bool:
    """A section of a document is only its steps."""
    return item["kind"] != "section"


def _grouped(variables: list[Formula]) -> list[Formula]:
    """Variables that range over the same set share one phrase."""
    groups: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for variable in variables:
        name, *over = re.split(r"(?= \\in | : )", variable["latex"], maxsplit=1)
        plain, colon, sort = variable["text"].partition(": ")
        groups.setdefault(("".join(over), colon + sort), []).append((name, plain))
    return [
        {"latex": ", ".join(n for n, _ in names) + over, "text": ", ".join(p for _, p in names) + sort}
        for (over, sort), names in groups.items()
    ]


def context(about: Item | Exercise, step: Step | None = None) -> list[tuple[str, list[Formula]]]:
    """What stands above a statement: its variables and its hypotheses."""
    given = about["given"] + (step["given"] if step else [])
    parts = (("For", _grouped(about["variables"])), ("Given", given))
    return [(name, formulas) for name, formulas in parts if formulas]


def chain_line(step: Step) -> Formula:
    """A step as a chain shows it: without its left side, if that is the right side of the step before."""
    if "relation" not in step or "right" not in step:
        return {"latex": step["latex"], "text": step["text"]}
    relation = step["relation"]
    spellings = (pair for name, pair in _RELATIONS.items() if relation in (name, *pair))
    latex, text = next(spellings, (relation, relation))
    return {"latex": f"{latex} {step['right']['latex']}", "text": f"{text} {step['right']['text']}"}


class Chain(NamedTuple):
    title: str
    name: str  # in the anchors of its lines
    steps: list[Step]


def chains(item: Item) -> list[Chain]:
    """The proofs of an item. Each numbers its own lines from 1."""
    printed = [step for step in item["steps"] if step["printed"] or step.get("aside")]
    ours = [step for step in item["steps"] if not (step["printed"] or step.get("aside"))]
    refuted = item["verdict"] == "refuted"
    every = [
        Chain("The printed proof", "printed", printed),
        Chain("Our working" if refuted else "Our proof", "step", ours),
    ]
    return [
        chain
        for chain in (every if has_statement(item) else [Chain("Steps", "step", item["steps"])])
        if chain.steps
    ]


def line_of(item: Item, index: int) -> tuple[str, int]:
    """The name of the chain that shows the step at `index`, and the step's number there."""
    lines = ((chain.name, n, step) for chain in chains(item) for n, step in enumerate(chain.steps, 1))
    return next((name, number) for name, number, step in lines if step is item["steps"][index])


def local_givens(steps: list[Step], number: int) -> list[Formula]:
    """What a line supposes beyond its result's hypotheses, without spelling out a repeat."""
    given = steps[number - 1]["given"]
    return [_THE_SAME] if given and number > 1 and given == steps[number - 2]["given"] else given


def remark(step: Step) -> str:
    said = ": ".join(filter(None, [step.get("at"), step.get("comment")]))
    return f"{said} (our line, not the source’s)".strip() if step.get("aside") else said


def witness(checked: Checked) -> list[Formula]:
    if "witness_tables" in checked:
        return checked["witness_tables"]
    texts = [f"{name} = {value}" for name, value in checked.get("witness", {}).items()]
    typeset = checked.get("witness_latex", [])
    if len(typeset) != len(texts):
        typeset = [""] * len(texts)
    return [{"latex": latex, "text": text} for latex, text in zip(typeset, texts, strict=True)]


def suspect(checked: Mapping[str, Any]) -> str:
    """The point at which a claim that is not refuted seems to be false, if there is one."""
    if "suspect" not in checked:
        return ""
    point = ", ".join(f"{name} = {value}" for name, value in checked["suspect"].items())
    return f"{f'at {point}' if point else 'as it stands'}, by mpmath; the kernel could not confirm this"


def sides(checked: Checked) -> list[tuple[str, Formula | None, str]]:
    """Each side's name, its exact value at the witness if it has one, and the decimal to follow that."""
    rows = []
    for side in ("left", "right"):
        exact, decimal = checked.get("exact_values", {}).get(side), checked.get("values", {}).get(side, "")
        if exact and decimal in (exact["text"], exact["text"] + ".0"):
            decimal = ""
        if exact and decimal:
            is_rounded = len(re.sub(r"e.*|\D", "", decimal).lstrip("0")) > 7
            decimal = f" {'≈' if is_rounded else '='} {decimal}"
        if exact or decimal:
            rows.append((f"{side.capitalize()} side", exact, decimal))
    return rows


def tables(item: Item) -> list[tuple[str, list[str], list[list[str]]]]:
    """The title, the column heads and the rows of each table of an item."""
    laws = [
        [test["law"], test.get("setting", ""), test["left"], test["right"], test["outcome"], test["method"]]
        for test in item.get("laws", [])
    ]
    sizes = [
        [row["setting"], "none found" if row["size"] is None else f"{row['size']:,}", row.get("note", "")]
        for row in item.get("first_useful", [])
    ]
    every = (
        (LAW_TESTS, ["Law", "Setting", "Left side", "Right side", "Outcome", "Method"], laws),
        ("Where the bound first drops below 1", ["Setting", "Sample size", "Note"], sizes),
    )
    shown = []
    for title, heads, rows in every:
        used = [column for column in range(len(heads)) if any(row[column] for row in rows)]
        if used:
            shown.append((title, [heads[c] for c in used], [[row[c] for c in used] for row in rows]))
    return shown
