"""Checks the results of workbooks in workers: from the cache if the kernel accepts that, else afresh."""

from __future__ import annotations

import re
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from proofbook.kernel import Refusal
from proofbook.replay.agreement import Disagreement
from proofbook.replay.entries import described
from proofbook.replay.runs import ItemRun
from proofbook.replay.storage import canonical, replay, store
from proofbook.runner.cache import Cache
from proofbook.runner.fingerprint import Fingerprint, checker_hash
from proofbook.runner.loading import LoadError, load_workbooks, running_code_of, shown_path
from proofbook.search import TOOLBOX, stored_run
from proofbook.settings import Settings
from proofbook.workbook.authoring.book import Item, item_with_key
from proofbook.workbook.authoring.hints import WorkbookError
from proofbook.workbook.checking.records import relative_path
from proofbook.workbook.checking.results import CLOCK_MARGIN, check_item, unchecked_item
from proofbook.workers import Stopped, WorkerLimits, run_tasks

LEAST_SECONDS = 60.0  # that a result gets before its worker is killed
_FEW_LINES = 2
_SEARCH = ("proofbook.search", "proofbook.search.analysis.analyst", "z3", "flint")


@dataclass
class Done:
    """A result that has been checked or replayed, with its proofs as they are stored."""

    run: ItemRun
    stored: str  # as `canonical` text, which passes between processes much faster than its parts
    hash: str = ""
    from_cache: bool = False
    traceback: str = ""


@dataclass(frozen=True)
class _Missed:
    """A result that the cache could not answer, with what is needed to keep it there."""

    key: str
    hash: str
    places: list[list[Any]]
    lemmas: list[str]


class _Agenda(Iterator[str]):
    """Keys that wait for a worker. More may come after it has run dry."""

    def __init__(self, known: Collection[str]) -> None:
        self._waiting, self._met = deque[str](), set(known)

    def extend(self, keys: Iterable[str], again: bool = False) -> int:
        """Add those that are new, or with `again` all, and say how many that was."""
        new = [key for key in dict.fromkeys(keys) if again or key not in self._met]
        self._met.update(new)
        self._waiting += new
        return len(new)

    def __next__(self) -> str:
        if not self._waiting:
            raise StopIteration
        return self._waiting.popleft()


@dataclass(frozen=True)
class Checker:
    """It pickles as paths and settings, so that a worker which is not forked loads the workbooks itself."""

    paths: tuple[Path, ...]
    settings: Settings
    cache: Cache | None = None
    use_stored: bool = False  # whether a toolbox lemma may be replayed from the proof that ships with it
    _items: dict[str, Item] = field(default_factory=dict, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Checker, (self.paths, self.settings, self.cache, self.use_stored)

    def item(self, key: str) -> Item:
        if not self._items:
            self._items.update({item.key: item for book in load_workbooks(self.paths) for item in book.items})
        return self._items.get(key) or item_with_key(key)

    def run(
        self,
        keys: Sequence[str],
        jobs: int,
        on_progress: Callable[[int, int], None],
        known: Collection[str] = (),
    ) -> dict[str, Done]:
        """Also checks the lemmas that they mention or use, unless `known`, so that no core waits for one."""
        checker_hash()  # Once here, rather than once in each forked worker.
        done: dict[str, Done] = {}
        missed: dict[str, _Missed] = {}
        agenda = _Agenda(known)
        on_progress(0, agenda.extend(keys, again=True))
        for key, outcome in self._outcomes(self._recall, agenda, jobs, ()):
            if isinstance(outcome, _Missed):
                missed[key] = outcome
                on_progress(0, agenda.extend(outcome.lemmas))
            else:
                done[key] = self._done(key, outcome)
                on_progress(1, agenda.extend(done[key].run.needs))
        # The shortest proofs go last, so that the cores finish together.
        tasks = sorted(missed.values(), key=lambda miss: len(miss.places) <= _FEW_LINES)
        for miss, outcome in self._outcomes(self._check, tasks, jobs, _SEARCH if tasks else ()):
            done[miss.key] = self._done(miss.key, outcome)
            on_progress(1, 0)
        return done

    def _outcomes(
        self, attempt: Callable[[Any], Any], tasks: Iterable[Any], jobs: int, preload: tuple[str, ...]
    ) -> Iterator[Any]:
        limits = WorkerLimits(max(LEAST_SECONDS, CLOCK_MARGIN * self.settings.timeout))
        with closing(run_tasks(attempt, tasks, limits, jobs, preload)) as outcomes:
            for task, outcome in outcomes:
                if isinstance(outcome, LoadError):
                    raise outcome
                yield task, outcome

    def _recall(self, key: str) -> Done | LoadError | _Missed:
        """This runs every proof function, so one that raises stops the audit before any search."""
        began, item = time.perf_counter(), self.item(key)
        try:
            with running_code_of(Path(item.place.file)):
                fingerprint = Fingerprint(item, self.settings)
        except LoadError as error:
            return error
        missed = _Missed(key, fingerprint.hash, places_of(fingerprint), fingerprint.lemmas)
        entry = self.cache and self.cache.get(fingerprint.hash)
        if not entry and self.use_stored and (shipped := stored_run(key)):
            entry = shipped if shipped["content"] == fingerprint.content else None
        try:
            if not entry or not _move(entry["record"], entry["places"], missed.places):
                return missed
            run = described(replay(key, entry["record"], entry["stored"]))
            if run.claim != item.claim or not self._has_lemmas_of(run):
                return missed
        except (Refusal, Disagreement, ValueError, KeyError, TypeError):
            return missed
        run.record["seconds"] = round(time.perf_counter() - began, 3)
        return Done(run.without_proofs(), canonical(entry["stored"]), fingerprint.hash, from_cache=True)

    def _has_lemmas_of(self, run: ItemRun) -> bool:
        """The prover may have used a lemma that the result does not mention, and that has since changed."""
        used = {lemma for ruling in run.rulings.values() for lemma in ruling.judgement.basis.lemmas}
        return all(
            self.item(key).claim.formula == formula for key, formula in used if key.startswith(TOOLBOX)
        )

    def _check(self, missed: _Missed) -> Done | LoadError:
        item = self.item(missed.key)
        try:
            run = check_item(item, self.settings)
        except WorkbookError as error:
            return LoadError(f"{shown_path(item.place.file)}:{item.place.line}: {item.id}: {error}")
        stored = store(run)
        if self.cache and not run.cut_by_clock:
            self.cache.put(missed.hash, {"record": run.record, "stored": stored, "places": missed.places})
        return Done(run.without_proofs(), canonical(stored), missed.hash)

    def _done(self, key: str, outcome: Done | Stopped) -> Done:
        if isinstance(outcome, Done):
            return outcome
        run = unchecked_item(self.item(key), self.settings, outcome.reason)
        run.record["seconds"] = round(outcome.seconds, 3)
        return Done(run, canonical(store(run)), traceback=outcome.traceback)


def places_of(fingerprint: Fingerprint) -> list[list[Any]]:
    """The file and the line of a result, and of each line of its proofs."""
    return [[relative_path(place.file), place.line] for place in fingerprint.places]


def _move(record: dict[str, Any], before: list[list[Any]], after: list[list[Any]]) -> bool:
    """Bring a cached record's files and lines up to date, if that can be done."""
    if before == after:
        return True
    pairs = {(tuple(old), tuple(new)) for old, new in zip(before, after, strict=True)}
    moved, parts = dict(pairs), [record, *record["steps"]]
    reasons = " ".join(part.get(key, "") for part in parts for key in ("reason", "printed_gap"))
    if len(moved) < len(pairs) or re.search(r"line \d", reasons):
        return False
    for part in parts:
        if (part["file"], part["line"]) not in moved:
            return False
        part["file"], part["line"] = moved[part["file"], part["line"]]
    return True
