"""Adds figures and exercises to an audit, and grades answers, in workers that can be stopped."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from proofbook import results
from proofbook.language.terms import Term, num
from proofbook.replay.runs import ItemRun
from proofbook.runner.cache import Cache
from proofbook.runner.fingerprint import Fingerprint
from proofbook.runner.loading import bundled_folder, shown_path
from proofbook.settings import Settings
from proofbook.workbook.authoring.book import Workbook
from proofbook.workbook.checking.assembly import Assembly
from proofbook.workbook.checking.records import relative_path
from proofbook.workbook.teaching.exercises import Exercise
from proofbook.workbook.teaching.grading import Grade, grade, grade_solution
from proofbook.workbook.teaching.illustration import figures_of
from proofbook.workbook.teaching.trials import trial
from proofbook.workers import Stopped, WorkerLimits, run_tasks

# Grading checks up to this many claims.
_CHECKS = 6
_SEARCH = ("proofbook.workbook.teaching.grading", "z3", "flint")


def _limits(settings: Settings) -> WorkerLimits:
    return WorkerLimits(max(30.0, 2 * _CHECKS * settings.timeout))


def grade_answer(exercise: Exercise, answer: Term, settings: Settings) -> Grade | Stopped:
    """In a worker, since a student's answer may be of any size."""
    grader = partial(grade, exercise, settings=settings)
    ((_, outcome),) = run_tasks(grader, [answer], _limits(settings), preload=_SEARCH)
    return outcome


def _prepared(exercise: Exercise, settings: Settings) -> tuple[str, results.ExerciseRecord]:
    """What the grader says of the solution, and the exercise with what the page needs to judge answers."""
    found = grade_solution(exercise, settings)
    record = exercise.record(found.outcome)
    if exercise.kind != "false-step":
        record["trial"] = trial(exercise)
        return found.message, record
    record["choices"] = []
    for line in map(num, range(1, len(exercise.lines) + 1)):
        chosen = found if line == exercise.answer else grade(exercise, line, settings)
        witness = chosen.checked.get("witness", {}) if chosen.checked else {}
        values = chosen.checked.get("values", {}) if chosen.checked else {}
        record["choices"].append(
            {"outcome": chosen.outcome, "message": chosen.message, "witness": witness, "values": values}
        )
    return found.message, record


def _all_prepared(
    exercises: Sequence[Exercise], settings: Settings, jobs: int, cache: Cache | None
) -> list[tuple[str, results.ExerciseRecord]]:
    hashes = [Fingerprint(exercise, settings).hash for exercise in exercises]
    done = {key: (kept[0], kept[1]) for key in hashes if cache and (kept := cache.get(key))}
    left = {key: exercise for key, exercise in zip(hashes, exercises, strict=True) if key not in done}
    if left:
        tasks = run_tasks(
            partial(_prepared, settings=settings), left.values(), _limits(settings), jobs, _SEARCH
        )
        with closing(tasks) as outcomes:
            for key, (exercise, outcome) in zip(left, outcomes, strict=True):
                done[key] = (
                    (outcome.reason, exercise.record("undecided"))
                    if isinstance(outcome, Stopped)
                    else outcome
                )
                if cache and done[key][1]["grade"] == "correct":
                    cache.put(key, done[key])
    return [done[key] for key in hashes]


def with_its_workbook(record: results.ExerciseRecord, exercise: Exercise) -> results.ExerciseRecord:
    """With the path for `--from`, from the current folder. The results name no place on one machine."""
    file = Path(exercise.place.file)
    if file.is_relative_to(bundled_folder()):
        return record
    workbook = shown_path(str([file, *file.parents][relative_path(exercise.place.file).count("/")]))
    return {**record, "path": workbook.name if workbook.is_absolute() else workbook.as_posix()}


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
        prepared = _all_prepared(exercises, settings, jobs, cache)
        for exercise, (message, record) in zip(exercises, prepared, strict=True):
            file = relative_path(exercise.place.file)
            entry["exercises"].append(with_its_workbook(record, exercise))
            if record["grade"] != "correct":
                messages = assembly.faults if record["grade"] == "wrong" else assembly.undecided
                where = f"{file}:{exercise.place.line}: {exercise.id}"
                messages.append(f"{where}: the solution is {record['grade']}. {message}")
