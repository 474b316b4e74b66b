"""An audit, from paths to results."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from proofbook.documents.files import Sources
from proofbook.language.spelling import suggestion
from proofbook.replay.entries import described
from proofbook.replay.rechecking import expected_entries, expected_workbook
from proofbook.replay.runs import ItemRun
from proofbook.replay.storage import canonical, store
from proofbook.results import FORMAT, ItemRecord, Results, Trusted
from proofbook.runner.cache import Cache
from proofbook.runner.fingerprint import checker_hash
from proofbook.runner.items import Checker, Done
from proofbook.runner.loading import LoadError, load_workbooks
from proofbook.runner.teaching import add_teaching
from proofbook.runner.trusted import trusted
from proofbook.settings import Settings
from proofbook.workbook.authoring.book import BOOKS, Workbook
from proofbook.workbook.checking.assembly import assemble
from proofbook.workbook.teaching.differences import add_differences
from proofbook.workbook.teaching.reasons import add_reasons

if TYPE_CHECKING:
    from proofbook.documents.audit import DocumentAudit

# It is told how many pieces of work were just finished, and how many were just found.
OnProgress = Callable[[int, int], None]


@dataclass(frozen=True)
class Request:
    """What to audit, and how."""

    workbooks: tuple[Path, ...]
    only: tuple[str, ...] = ()
    settings: Settings = field(default_factory=Settings)
    jobs: int = 1
    cache: Cache | None = None
    teaching: bool = True  # whether to draw the figures and grade the exercises
    documents: Sources = field(default_factory=Sources)


@dataclass
class Audit:
    """`faults` and `undecided` are what no workbook acknowledges, each as `file:line: message`."""

    results: Results
    proofs: dict[str, str]  # as `canonical` texts
    faults: list[str]
    undecided: list[str]
    crashes: list[str]
    searched: list[str]  # the keys of the results that the cache could not answer
    notices: list[str] = field(default_factory=list)  # faults that a document acknowledges
    warnings: list[str] = field(default_factory=list)


def run_audit(request: Request, on_progress: OnProgress = lambda finished, found: None) -> Audit:
    """Raises `LoadError` for a workbook that cannot be run, or an id that none of them has."""
    books = load_workbooks(request.workbooks)
    checker = Checker(request.workbooks, request.settings, request.cache, request.cache is not None)
    done: dict[str, Done] = {}
    checked: dict[str, Done] = {}
    documents = _documents(request, books, on_progress)
    sections = {key: described(run) for key, run in documents.runs.items()} if documents else {}
    for run in sections.values():
        add_reasons(run)
        add_differences(run)
    borrowed = {key for run in sections.values() for key in run.needs} - sections.keys()
    wanted = [*_selected(books, request.only), *sorted(borrowed)]
    while wanted:
        checked |= checker.run(
            [key for key in wanted if key not in checked], request.jobs, on_progress, checked
        )
        done |= {key: checked[key] for key in wanted}
        wanted = sorted({key for outcome in done.values() for key in outcome.run.needs} - done.keys())
    if request.cache:
        request.cache.prune({outcome.hash for outcome in checked.values()})
    used = {checker.item(key).book for key in done}
    books += sorted(used - set(books), key=lambda book: book.id)
    runs = {item.key: done[item.key].run for book in books for item in book.items if item.key in done}
    assembly = assemble(books, runs)
    if request.teaching:
        add_teaching(assembly, books, runs, request.settings, request.jobs, request.cache)
    results: Results = {
        "format": FORMAT,
        "settings": asdict(request.settings),
        "workbooks": assembly.workbooks,
        "trusted": _trusted([*runs.values(), *sections.values()]),
    }
    audit = Audit(
        results,
        {key: done[key].stored for key in runs},
        assembly.faults,
        assembly.undecided,
        [f"While checking {key}:\n{done[key].traceback}" for key in runs if done[key].traceback],
        [key for key in runs if not done[key].from_cache],
    )
    if documents:
        _add_documents(audit, documents, expected_entries(runs | sections))
    return audit


def _trusted(runs: Iterable[ItemRun]) -> Trusted:
    return trusted(ruling.judgement.basis for run in runs for ruling in run.rulings.values())


def _documents(request: Request, books: Sequence[Workbook], on_progress: OnProgress) -> DocumentAudit | None:
    if not request.documents.paths:
        return None
    from proofbook.documents.audit import audit_documents
    from proofbook.documents.checking.cache import Keeping

    taken = ["toolbox", *[book.id for book in books]]
    keeping = Keeping(request.cache, f"{checker_hash()} {request.settings}") if request.cache else None
    return audit_documents(request.documents, request.settings, request.jobs, on_progress, taken, keeping)


def _add_documents(audit: Audit, found: DocumentAudit, entries: Mapping[str, ItemRecord]) -> None:
    audit.results["workbooks"].insert(0, expected_workbook(found.workbook, entries))
    audit.proofs |= {key: canonical(store(run)) for key, run in found.runs.items()}
    audit.faults += found.faults
    audit.undecided += found.undecided
    audit.crashes += found.crashes
    audit.notices, audit.warnings = found.acknowledged, found.warnings


def _selected(books: Sequence[Workbook], only: Sequence[str]) -> list[str]:
    """An id names a result, with or without its workbook's id before it, or a whole workbook."""
    names = {item.key: (item.id, item.key, book.id) for book in books for item in book.items}
    if books and not names:
        raise LoadError(f"the workbook '{books[0].id}' states no results")
    # A result that the workbooks borrow, as from the toolbox, is checked if its key is given.
    borrowed = [item.key for book in BOOKS.values() for item in book.items if item.key not in names]
    names |= {key: (key, key, key) for key in borrowed if key in only}
    known = sorted({name for aliases in names.values() for name in aliases})
    for name in only:
        if name not in known:
            raise LoadError(f"no result has the id '{name}'{suggestion(name, known)}")
    return [key for key, aliases in names.items() if not only or not set(only).isdisjoint(aliases)]
