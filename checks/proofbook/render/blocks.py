"""The report as a run of plain blocks, from which the Markdown and the PDF are both set."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from proofbook.render import plots, words
from proofbook.render.index import Entry, Fault, Index, anchor, book_anchor, coverage_of, tally, verdicts_of
from proofbook.render.notation import Shared, sorted_out
from proofbook.render.spans import (
    Block,
    Row,
    Span,
    badge,
    commas,
    facts,
    heading,
    link,
    math,
    paragraph,
    table,
)
from proofbook.results import Checked, Exercise, Figure, Formula, Item, Step, Workbook


def _references(index: Index, book: Workbook, names: Iterable[str]) -> list[Span]:
    return commas(link(name, entry.anchor) if (entry := index.find(book, name)) else name for name in names)


def _standing(item: Item) -> Span:
    return badge(item["verdict"]) if words.has_statement(item) else words.tally_text(tally(verdicts_of(item)))


def _context(about: Item | Exercise, step: Step | None = None) -> list[list[Span]]:
    return [[f"{name} ", *commas(map(math, formulas))] for name, formulas in words.context(about, step)]


def _where(about: Item | Exercise, shared: Mapping[str, Shared]) -> list[list[Span]]:
    short, long, linked = sorted_out(about["definitions"], shared)
    lines = [commas(map(math, formulas)) for formulas in [short, *[[each] for each in long]] if formulas]
    names: list[Span] = ["The text’s notation defines ", *commas(math(each.name) for each in linked)]
    said: list[list[Span]] = [["and " if place else "where ", *line] for place, line in enumerate(lines)]
    return [*said, names] if linked else said


def _shown(formula: Formula, context: Sequence[list[Span]] = (), after: Sequence[list[Span]] = ()) -> Block:
    return {"kind": "statement", "context": list(context), "formula": math(formula), "after": list(after)}


def _statement(item: Item, step: Step | None = None, shared: Mapping[str, Shared] | None = None) -> Block:
    return _shown(step or item, _context(item, step), _where(item, shared or {}))


def _evidence(checked: Checked) -> Iterator[Row]:
    yield "Witness", commas(map(math, words.witness(checked)))
    for side, exact, decimal in words.sides(checked):
        yield side, [math(exact) if exact else "", decimal]
    yield "Conditions", ["; ".join(checked.get("conditions", []))]
    yield "Reason", [words.reason(checked)]
    yield "Provable instead", [math(checked["suggestion"])] if "suggestion" in checked else []
    yield "Acknowledged", [str(checked.get("known") or checked.get("open") or "")]


def _figure(book: Workbook, figure: Figure) -> Block:
    setting = ", ".join(f"{s['label']} = {plots.number(s['start'])}" for s in figure["sliders"])
    caption = [figure["caption"], f"Drawn at {setting}." if setting else ""]
    return {
        "kind": "figure",
        "path": f"figures/{anchor(book['id'], figure['id'])}.svg",
        "svg": plots.svg(figure, standalone=True),
        "title": words.sentence(figure["title"]),
        "caption": " ".join(filter(None, caption)),
    }


def _summary(index: Index) -> Iterator[Block]:
    yield from paragraph(f"{index.extent()} {words.SCOPE}")
    groups = [(name, [words.tally_text(totals)]) for name, totals in index.groups().items()]
    proofs = words.tally_text(index.proofs()) if index.proofs() else ""
    passages = words.count(len(index.unchecked()), "passage") if index.unchecked() else ""
    added = words.tally_text(index.added()) if index.added() else ""
    yield from facts(
        [*groups, ("Not checked", [passages]), ("Printed proofs", [proofs]), (words.ADDITIONS, [added])]
    )
    texts = ([link(b["title"], book_anchor(b)), words.tally_text(index.tally(b))] for b in index.books)
    yield from table(["Text", "Verdicts"], texts if len(index.books) > 1 else [])
    if index.faults:
        yield heading(1, "Findings", "findings")
        ranked = (
            [str(f.rank), link(f.finding["title"], f.anchor), f.kind, index.where(f.entry.book, f.at)]
            for f in index.faults
        )
        yield from table(["No.", "Finding", "Kind", "Where"], ranked)


def _finding(index: Index, fault: Fault) -> Iterator[Block]:
    finding, entry, book = fault.finding, fault.entry, fault.entry.book
    yield heading(2, f"{fault.rank}. {finding['title']}", fault.anchor)
    yield from paragraph(
        {"strong": fault.kind},
        f", {where}" if (where := index.where(book, fault.at)) else "",
        f". {fault.subject} of ",
        link(entry.item["id"], entry.anchor),
        " is ",
        badge(fault.claim["verdict"]),
        ".",
    )
    yield _statement(entry.item, fault.step)
    yield from paragraph(finding["why"])
    repair, survivors = index.find(book, finding["repair"]), _references(index, book, finding["survives"])
    yield from facts(
        [
            *_evidence(fault.claim),
            *[("Reading", [reading]) for reading in entry.item["readings"]],
            ("Transcription", [finding["transcription"]]),
            ("Also at", _references(index, book, fault.others)),
            ("Affects", _references(index, book, finding["affects"])),
            ("Still standing", [words.ALL_SURVIVE] if fault.all_survive else survivors),
            ("Stated at", [{"code": words.place(fault.claim)}] if words.place(fault.claim) else []),
        ]
    )
    if "reproduce" in fault.claim:
        code = {"kind": "code", "text": fault.claim["reproduce"].strip()}
        yield {"kind": "fold", "title": "Reproduce the numbers with mpmath alone", "blocks": [code]}
    yield from (_figure(book, figure) for figure in fault.figures)
    if repair:
        named = link(repair.title, repair.anchor)
        yield from paragraph({"strong": "Repair."}, " ", named, " is ", badge(repair.item["verdict"]), ".")
        yield _statement(repair.item, shared=index.shared(repair.book)) | {"repeat": True}


def _step(steps: list[Step], number: int) -> dict[str, Any]:
    step = steps[number - 1]
    line = words.chain_line(step)
    notes: list[list[Span]] = [[words.remark(step)]]
    if "source" in step:
        notes.append(
            [{"code": words.place(step) + f": {step['source']}" * bool(line["latex"] or line["text"])}]
        )
    rows = [("Given", commas(map(math, words.local_givens(steps, number)))), *_evidence(step)]
    notes += [[f"{name.lower()}: ", *spans] for name, spans in rows if any(spans)]
    return {
        "number": number,
        "line": math(line) if line["latex"] or line["text"] else {"code": step.get("source", "")},
        "indent": step.get("depth", 0) + ("right" in step),
        "verdict": badge(step["verdict"]),
        "note": [span for note in notes if any(note) for span in ("; ", *note)][1:],
    }


def _result(index: Index, entry: Entry) -> Iterator[Block]:
    item, book, stated = entry.item, entry.book, words.has_statement(entry.item)
    yield heading(2, entry.title, entry.anchor)
    spans: list[Span] = [
        {"code": item["id"]},
        f" · {entry.place} · " if entry.place else " · ",
        _standing(item),
    ]
    if item["printed_proof"] != "none":
        spans += [" · printed proof ", badge(item["printed_proof"])]
    spans += [span for f in entry.faults for span in (" · ", link(f"finding {f.rank}", f.anchor))]
    yield from paragraph(*spans)
    if stated:
        yield _statement(item, shared=index.shared(book))
    yield from paragraph(item["intuition"])
    yield from facts(
        [
            *(_evidence(item) if stated else []),
            *[("Reading", [reading]) for reading in item["readings"]],
            ("Printed proof", [words.printed_gap(item)]),
            (words.INHERITS, commas(link(f"finding {f.rank}", f.anchor) for f in entry.inherits)),
            ("Rests on", _references(index, book, item["rests_on"])),
            ("Cites", [", ".join(item["citations"])]),
        ]
    )
    yield from (_figure(book, figure) for figure in entry.figures)
    yield from _proofs(item)


def _proofs(item: Item) -> Iterator[Block]:
    stated = words.has_statement(item)
    for title, name, steps in words.chains(item):
        chain = {"kind": "chain", "steps": [_step(steps, number + 1) for number in range(len(steps))]}
        label = f"{title}: {words.tally_text(tally(step['verdict'] for step in steps))}"
        yield {"kind": "fold", "title": label, "blocks": [chain], "ours": stated and name != "printed"}
    for title, heads, rows in words.tables(item):
        yield {
            "kind": "fold",
            "title": title,
            "blocks": list(table(heads, rows)),
            "tests": title == words.LAW_TESTS,
        }


def checked_blocks(item: Item) -> Iterator[Block]:
    """One result on its own, with no report around it."""
    spans: list[Span] = [{"strong": item["title"]}, " · "] if item["title"] else []
    printed = [] if item["printed_proof"] == "none" else [" · printed proof ", badge(item["printed_proof"])]
    yield from paragraph(*spans, badge(item["verdict"]), *printed)
    yield _statement(item)
    yield from facts(
        [
            *_evidence(item),
            ("Method", [item["method"]]),
            ("Numeric check", [words.numeric_text(item)]),
            *[("Reading", [reading]) for reading in item["readings"]],
            ("Rests on", [", ".join(item["rests_on"])]),
            ("Cites", [", ".join(item["citations"])]),
        ]
    )
    yield from _proofs(item)


def _text(index: Index, book: Workbook) -> Iterator[Block]:
    yield heading(1, book["title"], book_anchor(book))
    yield from paragraph(book["source"])
    yield from paragraph(book["about"])
    order = (
        [
            link(e.title, e.anchor),
            e.place,
            _standing(e.item),
            "" if proof == "none" else badge(proof),
        ]
        for e in index.reading_order(book)
        for proof in [e.item["printed_proof"]]
    )
    yield from table(["In reading order", "Place", "Verdict", "Printed proof"], order)
    if shared := index.shared(book):
        yield heading(2, "Notation", f"{book_anchor(book)}.notation")
        yield from (block for each in shared.values() for block in paragraph(math(each.definition)))
    covered = (
        [row["place"], _references(index, book, row["items"]), row["note"]] for row in coverage_of(book)
    )
    if book["coverage"]:
        listed = list(table(["Place", "Checked in", "Note"], covered))
        yield {"kind": "fold", "title": "Coverage: where each part of the text is checked", "blocks": listed}
    for entry in index.of(book):
        blocks = list(_result(index, entry))
        # After a result's heading and its verdicts comes what a short report may leave out.
        yield from (*blocks[:2], *[block | {"helper": entry.is_helper} for block in blocks[2:]])


def _exercise(number: int, book: Workbook, task: Exercise) -> Iterator[Block]:
    yield heading(
        2, f"{number}. {words.EXERCISE_KINDS[task['kind']]}", anchor(book["id"], "exercise", task["id"])
    )
    form = words.ANSWER_FORMS[task["kind"]]
    yield from paragraph({"code": task["id"]}, " ", task["prompt"], f" Answer with {form}.")
    for place, line in enumerate(task["lines"], 1):
        numbered: list[list[Span]] = [[f"Line {place}"]] if task["kind"] == "false-step" else []
        context = _context(task) if place == 1 else []
        yield _shown(line, [*context, *numbered], _where(task, {}) if place == len(task["lines"]) else [])
    if task["hint"]:
        yield {"kind": "fold", "title": "Hint", "blocks": list(paragraph(task["hint"]))}
    doubt = "" if task["grade"] == "correct" else f" The grader finds this solution {task['grade']}."
    solution = paragraph(math(task["answer"]), ". ", task["solution"], doubt)
    yield {"kind": "fold", "title": "Solution", "blocks": list(solution)}


def _trusted(index: Index, in_full: bool) -> Iterator[Block]:
    trusted = index.results["trusted"]
    yield heading(1, "Verdicts, and what is trusted", "trusted")
    yield from table(["Verdict", "Meaning"], ([badge(v), words.look(v).meaning] for v in index.verdicts()))
    yield from paragraph(words.TRUST)
    for kind, entries in (
        ("Citations", trusted["citations"]),
        ("Facts", trusted["facts"]),
        ("Rules", trusted["rules"]),
    ):
        if entries and (in_full or kind == "Citations"):
            yield heading(2, kind, anchor("trusted", kind.lower()))
            for entry in entries:
                about = " ".join(f"{words.sentence(entry['about'])} {entry.get('reference', '')}".split())
                yield from paragraph({"code": entry["name"]}, " ", about)
                if entry.get("latex"):
                    yield _shown({"latex": entry.get("latex", ""), "text": ""})
    if in_full:
        yield heading(2, "Libraries", anchor("trusted", "libraries"))
        yield from facts((name, [version]) for name, version in trusted["versions"].items())
    else:
        yield from paragraph(
            "The facts, the rules and the libraries' versions are listed in ", {"code": "index.html"}, "."
        )


def report_blocks(index: Index, in_full: bool) -> Iterator[Block]:
    """Without `in_full`, nothing here depends on the machine that ran the audit."""
    yield from _summary(index)
    for fault in index.faults:
        yield from _finding(index, fault)
    for book in index.books:
        yield from _text(index, book)
    if index.exercises():
        yield heading(1, "Exercises", "exercises")
        yield from paragraph("Have an answer graded by proof: ", {"code": 'proofbook exercise ID "ANSWER"'})
    for number, (book, task) in enumerate(index.exercises(), 1):
        yield from _exercise(number, book, task)
    yield from _trusted(index, in_full)
