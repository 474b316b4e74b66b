"""`proofbook exercise`."""

from __future__ import annotations

from pathlib import Path

import click

from proofbook.cli import options
from proofbook.cli.lookup import find, from_option, workbook_paths
from proofbook.cli.status import BadInput, Status
from proofbook.cli.text import show
from proofbook.runner.loading import LoadError, load_workbooks
from proofbook.settings import Settings

_STATUSES = {"correct": Status.OK, "wrong": Status.FAULT, "undecided": Status.OPEN}


# An answer may begin with a minus sign, so here there are no short options.
@click.command(
    "exercise",
    short_help="Show an exercise, or grade an answer to it by proof.",
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
)
@click.argument("id", required=False)
@click.argument("answer", required=False)
@from_option
@options.timeout
def command(id: str | None, answer: str | None, paths: tuple[Path, ...], timeout: float) -> Status:
    """Show the exercise ID, or grade ANSWER by proof. With no ID, list the exercises.

    The exit status is 0 for a correct answer, 1 for a wrong one, and 3 if that cannot be decided.
    """
    from proofbook.render import terminal
    from proofbook.runner.teaching import grade_answer, with_its_workbook
    from proofbook.workbook.teaching.grading import Grade, read_answer
    from proofbook.workers import Stopped

    if id == "-h":
        click.echo(click.get_current_context().get_help())
        return Status.OK
    try:
        books = load_workbooks(workbook_paths(paths))
    except LoadError as error:
        raise BadInput(str(error)) from None
    exercises = {f"{book.id}/{exercise.id}": exercise for book in books for exercise in book.exercises}
    if id is None:
        show(terminal.exercises_view([exercise.record("") for exercise in exercises.values()]))
        return Status.OK
    exercise = find("exercise", id, exercises, bool(paths))
    if answer is None:
        show(terminal.exercise_view(with_its_workbook(exercise.record(""), exercise)))
        return Status.OK
    try:
        understood = read_answer(exercise, answer)
    except ValueError as error:
        raise BadInput(str(error)) from None
    grade = grade_answer(exercise, understood, Settings(timeout))
    if isinstance(grade, Stopped):
        if grade.traceback:
            click.echo(f"{grade.traceback}Internal error: this is a fault in proofbook.", err=True)
            return Status.INTERNAL_ERROR
        grade = Grade("undecided", f"Grading was stopped: {grade.reason}.")
    show(terminal.grade_view(exercise.record(""), grade.outcome, grade.message, grade.checked))
    return _STATUSES[grade.outcome]
