"""Audits documents: from paths to one workbook of results."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from proofbook import results
from proofbook.documents.entries import Entries, fault_lines, slug
from proofbook.documents.files import Sources, read_documents
from proofbook.documents.verdicts import OnProgress, Verdicts
from proofbook.replay.runs import ItemRun
from proofbook.settings import Settings


@dataclass
class DocumentAudit:
    """Each of the lists but `crashes` holds lines of the form `file:line: message`."""

    workbook: results.Workbook
    runs: dict[str, ItemRun]
    faults: list[str]
    acknowledged: list[str]
    undecided: list[str]
    warnings: list[str]
    crashes: list[str]


def _unused(name: str, taken: Collection[str]) -> str:
    return next(new for n in range(len(taken) + 1) if (new := f"{name}-{n + 1}" if n else name) not in taken)


def audit_documents(
    sources: Sources,
    settings: Settings,
    jobs: int = 1,
    on_progress: OnProgress = lambda finished, found: None,
    taken: Collection[str] = (),
) -> DocumentAudit:
    """Raises `DocumentError`. `taken` are the ids of other workbooks in the same report."""
    documents = read_documents(sources)
    verdicts = Verdicts([document.steps for document in documents], settings, jobs, on_progress)
    verdicts.run()
    named = [path.resolve().name.encode(errors="replace").decode() for path in sources.paths]
    title = named[0] if len(named) == 1 else f"{len(documents)} documents"
    book = _unused(slug(title if len(named) == 1 else "") or "documents", taken)
    runs: dict[str, ItemRun] = {}
    for index, document in enumerate(documents):
        entries = Entries(document, [verdicts.outcomes[index, step.number] for step in document.steps])
        for section in document.sections:
            parts = [document.name.rpartition("/")[2]] * (len(documents) > 1 or not section.title)
            heading = ": ".join(filter(None, [*parts, section.title]))
            key = _unused(f"{book}/{slug(heading) or 'section'}", runs)
            runs[key] = entries.run(section, key, heading)
    items = [run.record for run in runs.values()]
    lines = [line for item in items for line in fault_lines(item)]
    about = "Each relation in a displayed formula is checked as it is written, with the lines before it."
    checked = any(run.rulings for run in runs.values())
    return DocumentAudit(
        {
            "id": book,
            "title": title,
            "source": "",
            "about": about,
            "items": items,
            "findings": [],
            "coverage": [],
        },
        runs,
        [line for line, is_known in lines if not is_known],
        [line for line, is_known in lines if is_known],
        [] if checked else [f"{title}: no step could be checked"],
        [warning for document in documents for warning in document.warnings],
        verdicts.crashes,
    )
