"""Declaring an exercise. `grading.py` judges the answers to it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Required, TypedDict

from proofbook import results
from proofbook.language.background import AMBIENT
from proofbook.language.build import And, Eq
from proofbook.language.formulas import definitions, formula, ranges
from proofbook.language.meaning import Claim
from proofbook.language.randomness import random_variable
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term, num, substitute
from proofbook.workbook.authoring.expressions import statement_of, term_of, variable_of
from proofbook.workbook.authoring.hints import Instance, WorkbookError, instance_of, unknown
from proofbook.workbook.authoring.script import Place, caller
from proofbook.workbook.teaching.figures import check_arguments

# Each kind, and the arguments that it alone needs.
KINDS = {
    "false-step": {"lines"},
    "hypothesis": {"claim"},
    "next-line": {"claim", "blank"},
    "constant": {"claim", "blank"},
}


class Task(TypedDict, total=False):
    """See `docs/report.md`."""

    kind: Required[str]
    prompt: Required[str]
    answer: Required[Any]
    given: Sequence[Any]
    lines: Sequence[Any]
    claim: Any
    blank: Any
    hint: str
    solution: str
    example: Instance | Mapping[Any, Any]


@dataclass(frozen=True)
class Exercise:
    """`lines` holds the one claim, unless the task is to find the false one of several."""

    id: str
    item: str
    kind: str
    prompt: str
    givens: tuple[Term, ...]
    lines: tuple[Term, ...]
    blank: Term | None
    answer: Term
    hint: str
    solution: str
    example: Instance | None
    place: Place

    @property
    def variables(self) -> list[Term]:
        return [x for x in Claim(And(*self.lines), self.givens).variables if x != self.blank]

    @property
    def answerable(self) -> list[Term]:
        """The variables that an answer may hold: the numbers, and the random variables within means."""
        return [x for x in self.variables if is_number(x.sort) or x in random_variable(x.name).free]

    @property
    def allowed(self) -> list[Term]:
        """Those that a student's answer may hold. A constant depends on no more than the solution does."""
        return [x for x in self.answerable if self.kind != "constant" or x in self.answer.free]

    def filled(self, value: Term) -> Term:
        """The claim, with `value` in its blank."""
        return self.lines[0] if self.blank is None else substitute(self.lines[0], {self.blank: value})

    def _marked(self, line: Term) -> results.Formula:
        """With a question mark under the blank, where it is typeset."""
        if self.blank is None:
            return formula(line)
        marked = Term("named", (self.blank,), rf"\underbrace{{{formula(self.blank)['latex']}}}_{{?}}")
        return {**formula(line), "latex": formula(substitute(line, {self.blank: marked}))["latex"]}

    def record(self, grade: str) -> results.ExerciseRecord:
        answer = formula(self.answer if self.blank is None else Eq(self.blank, self.answer))
        if self.kind == "false-step":
            answer = {"latex": rf"\text{{Line }} {self.answer}", "text": f"Line {self.answer}"}
        return {
            "id": self.id,
            "kind": self.kind,
            "item": self.item,
            "prompt": self.prompt,
            "variables": ranges(x for x in self.variables if is_number(x.sort)),
            "definitions": definitions(*self.givens, *self.lines),
            "given": [formula(given) for given in self.givens],
            "lines": [self._marked(line) for line in self.lines],
            "hint": self.hint,
            "answer": answer,
            "solution": self.solution,
            "grade": grade,
        }


def declare(id: str, item: str, task: Task) -> Exercise:
    """The exercise that a workbook's arguments describe. Raises `WorkbookError`."""
    check_arguments(task, Task)
    kind = task["kind"]
    if kind not in KINDS:
        raise unknown("kind of exercise", kind, list(KINDS))
    if task.keys() & {"lines", "claim", "blank"} != KINDS[kind]:
        takes = " and ".join(f"{name}=" for name in sorted(KINDS[kind]))
        raise WorkbookError(f"of lines=, claim= and blank=, an exercise of the kind {kind} takes {takes}")
    given = task.get("given", ())
    exercise = Exercise(
        id,
        item,
        kind,
        task["prompt"],
        tuple(map(statement_of, given if isinstance(given, list | tuple) else [given])),
        tuple(map(statement_of, task["lines"] if "lines" in task else [task["claim"]])),
        variable_of(task["blank"]) if "blank" in task else None,
        (statement_of if kind == "hypothesis" else term_of)(task["answer"]),
        task.get("hint", ""),
        task.get("solution", ""),
        instance_of(task.get("example")),
        caller(),
    )
    _require_sense(exercise)
    return exercise


def _require_sense(exercise: Exercise) -> None:
    count, blank, answer = len(exercise.lines), exercise.blank, exercise.answer
    if exercise.kind == "false-step" and answer not in [num(n + 1) for n in range(count)]:
        raise WorkbookError(f"the answer is the number of the false line, from 1 to {count}")
    if blank is not None:
        claim = exercise.lines[0]
        if (
            claim.op not in RELATIONS
            or claim.op == "ne"
            or blank not in claim.free
            or blank in And(*exercise.givens).free
        ):
            raise WorkbookError(
                f"the claim must be an equation or a bound in {blank}, which no given may use"
            )
        exercise.filled(answer)
    if loose := sorted(x.name for x in answer.free if x not in (*exercise.answerable, AMBIENT)):
        raise WorkbookError(
            f"the answer uses {loose[0]}, which is not one of the exercise's numbers or random variables"
        )
