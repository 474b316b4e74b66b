"""Adds figures and exercises to an audit, and grades answers, in workers that can be stopped."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial

from proofbook.language.terms import Term
from proofbook.replay.runs import ItemRun
from proofbook.runner.cache import Cache
from proofbook.runner.fingerprint import Fingerprint
from proofbook.settings import Settings
from proofbook.workbook.authoring.book import Workbook
from proofbook.workbook.checking.assembly import Assembly
from proofbook.workbook.checking.records import relative_path
from proofbook.workbook.teaching.exercises import Exercise
from proofbook.workbook.teaching.grading import Grade, grade, grade_solution
from proofbook.workbook.teaching.illustration import figures_of
from proofbook.workers import Limits, Stopped, run_tasks

# Grading checks up to this many claims.
_CHECKS = 6
_SEARCH = ("proofbook.workbook.teaching.grading", "z3", "flint")


def _limits(settings: Settings) -> Limits:
    return Limits(max(30.0, 2 * _CHECKS * settings.timeout))


def grade_answer(exercise: Exercise, answer: Term, settings: Settings) -> Grade | Stopped:
    grader = partial(grade, exercise, settings=settings)
    ((_, outcome),) = run_tasks(grader, [answer], _limits(settings), preload=_SEARCH)
    return outcome


def _grade_solutions(
    exercises: Sequence[Exercise], settings: Settings, jobs: int, cache: Cache | None
) -> list[Grade]:
    hashes = [Fingerprint(exercise, settings).hash for exercise in exercises]
    grades = {key: Grade(*kept) for key in hashes if cache and (kept := cache.get(key))}
    left = {key: exercise for key, exercise in zip(hashes, exercises, strict=True) if key not in grades}
    grader = partial(grade_solution, settings=settings)
    with closing(run_tasks(grader, left.values(), _limits(settings), jobs, _SEARCH)) as outcomes:
        for key, (_, outcome) in zip(left, outcomes, strict=True):
            grades[key] = Grade("undecided", outcome.reason) if isinstance(outcome, Stopped) else outcome
            if cache and grades[key].outcome == "correct":
                cache.put(key, [grades[key].outcome, grades[key].message])
    return [grades[key] for key in hashes]


def add_teaching(
    assembly: Assembly,
    books: Sequence[Workbook],
    runs: Mapping[str, ItemRun],
    settings: Settings,
    jobs: int = 1,
    cache: Cache | None = None,
) -> None:
    """A solution that the grader does not pass counts against the audit, as a result that fails does."""
    for entry in assembly.workbooks:
        book = next(book for book in books if book.id == entry["id"])
        entry["figures"], faults = figures_of(book, entry, runs)
        assembly.faults += faults
        exercises = [exercise for exercise in book.exercises if f"{book.id}/{exercise.item}" in runs]
        entry["exercises"] = []
        for exercise, found in zip(
            exercises, _grade_solutions(exercises, settings, jobs, cache), strict=True
        ):
            entry["exercises"].append(exercise.record(found.outcome))
            if found.outcome != "correct":
                where = f"{relative_path(exercise.place.file)}:{exercise.place.line}: {exercise.id}"
                messages = assembly.faults if found.outcome == "wrong" else assembly.undecided
                messages.append(f"{where}: the solution is {found.outcome}. {found.message}")
