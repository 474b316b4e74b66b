"""Audits documents: from paths to one workbook of results."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from itertools import count

from proofbook import results
from proofbook.documents.checking.cache import Keeping
from proofbook.documents.checking.rounds import OnProgress, Rounds
from proofbook.documents.entries import Entries, fault_lines, slug
from proofbook.documents.files import Sources, passed_over, read_documents
from proofbook.documents.scopes.steps import Part
from proofbook.replay.runs import ItemRun
from proofbook.settings import Settings

_ABOUT = "Each relation is checked as it is written, with the hypotheses, definitions and lines in its scope."


@dataclass
class DocumentAudit:
    """Each of the lists but `crashes` holds lines of the form `file:line: message`.

    `undecided` holds the missing includes, and says so if nothing could be checked.
    """

    workbook: results.WorkbookRecord
    runs: dict[str, ItemRun]
    faults: list[str]
    acknowledged: list[str]
    undecided: list[str]
    warnings: list[str]
    crashes: list[str]


def _unused(name: str, taken: Collection[str]) -> str:
    return next(new for n in count(1) if (new := f"{name}-{n}" if n > 1 else name) not in taken)


def _heading(part: Part, file: str) -> str:
    own = f"{part.at} ({part.title})" if part.at and part.title else part.at or part.title
    return ": ".join(filter(None, [file, own]))


def audit_documents(
    sources: Sources,
    settings: Settings,
    jobs: int = 1,
    on_progress: OnProgress = lambda finished, found: None,
    taken: Collection[str] = (),
    keeping: Keeping | None = None,
) -> DocumentAudit:
    """Raises `DocumentError`. `taken` are the ids of other workbooks in the same report."""
    documents = read_documents(sources)
    rounds = Rounds(documents, settings, jobs, on_progress, keeping)
    rounds.run()
    named = [path.resolve().name.encode(errors="replace").decode() for path in sources.paths]
    title = named[0] if len(named) == 1 else f"{len(documents)} documents"
    book = _unused(slug(title if len(named) == 1 else "") or "documents", taken)
    runs: dict[str, ItemRun] = {}
    for index, document in enumerate(documents):
        entries, file = Entries(rounds, index), document.name.rpartition("/")[2]
        for part in document.parts:
            heading = _heading(part, file if len(documents) > 1 else "") or file
            key = _unused(
                f"{book}/{slug(part.at if part.at and len(documents) == 1 else heading) or 'section'}", runs
            )
            runs[key] = entries.run(part, key, heading)
    items = [run.record for run in runs.values()]
    lines = [line for item in items for line in fault_lines(item)]
    undecided = [line for document in documents for line in document.missing]
    return DocumentAudit(
        {
            "id": book,
            "title": title,
            "source": "",
            "about": _ABOUT,
            "items": items,
            "findings": [],
            "coverage": [],
        },
        runs,
        [line for line, is_known in lines if not is_known],
        [line for line, is_known in lines if is_known],
        undecided
        if any(run.rulings for run in runs.values())
        else [*undecided, f"{title}: no step could be checked"],
        passed_over(sources),
        rounds.crashes,
    )
