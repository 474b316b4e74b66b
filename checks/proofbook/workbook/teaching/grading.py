"""Grades an answer by proof. Only the kernel's word makes one correct or shows it false."""

from __future__ import annotations

import re
from dataclasses import dataclass

from proofbook import results
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.build import Eq
from proofbook.language.meaning import Claim
from proofbook.language.parser import parse_relation, parse_term
from proofbook.language.randomness import surely
from proofbook.language.sorts import INT, SortError, is_number
from proofbook.language.terms import Term, num
from proofbook.settings import Settings
from proofbook.workbook.checking.in_process import check_claim
from proofbook.workbook.checking.instances import is_scalar
from proofbook.workbook.teaching.copies import is_copy
from proofbook.workbook.teaching.exercises import Exercise
from proofbook.workbook.teaching.restating import restates

STANDS = ("proved", "cited")


class BadAnswer(ValueError):
    """The text is not an answer of the kind that is asked for."""


@dataclass(frozen=True)
class Grade:
    """`outcome` is correct, wrong or undecided. `checked` is the claim whose verdict `message` speaks of."""

    outcome: str
    message: str
    checked: results.Checked | None = None


def read_answer(exercise: Exercise, text: str) -> Term:
    """Raises `BadAnswer`, or the parser's own error."""
    if exercise.kind == "false-step":
        number = re.fullmatch(r"(?:line|step)?\s*\(?([0-9]{1,6})\)?\.?", text.strip().lower())
        if not number or not 1 <= int(number[1]) <= len(exercise.lines):
            raise BadAnswer(f"give the number of the false line, from 1 to {len(exercise.lines)}")
        return num(int(number[1]))
    declared = [f"random {x.name}" for x in exercise.answerable if not is_number(x.sort)]
    integers = [x.name for x in exercise.answerable if x.sort == INT]
    if exercise.blank is None:
        answer = surely(parse_relation(text, integers, declared))
    else:
        # Blanked out and not cut off, so that an error still points at the right column.
        named = re.match(rf"\s*{re.escape(exercise.blank.name)}\s*=(?!=)", text)
        answer = parse_term(" " * named.end() + text[named.end() :] if named else text, integers, declared)
    if loose := sorted(x.name for x in answer.free.difference(exercise.allowed, [AMBIENT, OUTCOME])):
        names = ", ".join(x.name for x in exercise.allowed)
        raise BadAnswer(
            f"the answer cannot use {loose[0]}: {f'use only {names}' if names else 'give a number'}"
        )
    if OUTCOME in answer.free:
        raise BadAnswer("a random variable can stand only inside E, Var or P")
    try:
        exercise.filled(answer)
    except SortError:
        raise BadAnswer("the answer must be an integer") from None
    return answer


def grade(exercise: Exercise, answer: Term, settings: Settings) -> Grade:
    """Whether an answer is correct, with the claim that shows it."""
    grader = _Grader(exercise, answer, settings)
    if exercise.kind == "false-step":
        return grader.false_step()
    return grader.hypothesis() if exercise.kind == "hypothesis" else grader.blank()


def grade_solution(exercise: Exercise, settings: Settings) -> Grade:
    """What an audit makes of the workbook's own answer."""
    if exercise.kind == "hypothesis":
        alone = _Grader(exercise, exercise.answer, settings).check(exercise.lines[0])
        if alone["verdict"] in STANDS:
            return Grade("wrong", "The claim needs no further hypothesis.", alone)
    return grade(exercise, exercise.answer, settings)


def _open(checked: results.Checked, what: str) -> Grade:
    tested = " It held at every point that was tested." if checked["verdict"] == "supported" else ""
    return Grade("undecided", f"{what} could be neither proved nor refuted.{tested}", checked)


@dataclass(frozen=True)
class _Grader:
    exercise: Exercise
    answer: Term
    settings: Settings

    def check(self, statement: Term, *extra: Term) -> results.Checked:
        givens = (*self.exercise.givens, *extra)
        numeric = tuple(filter(is_scalar, givens))
        if is_scalar(statement) and numeric != givens and statement not in self.exercise.lines:
            # A comparison of two answers is easier without the hypotheses about laws, and holds with them.
            fewer = check_claim(Claim(statement, numeric), self.settings)
            if fewer["verdict"] in STANDS:
                return fewer
        return check_claim(Claim(statement, givens), self.settings, self.exercise.example)

    def false_step(self) -> Grade:
        line = self.check(self.exercise.lines[int(self.answer.data) - 1])
        if line["verdict"] in ("refuted", "conditional"):
            fault = "false" if line["verdict"] == "refuted" else "undefined"
            return Grade("correct", f"Line {self.answer} is {fault} at this point.", line)
        if line["verdict"] in STANDS:
            return Grade("wrong", f"Line {self.answer} is proved.", line)
        return _open(line, f"Line {self.answer}")

    def hypothesis(self) -> Grade:
        claim, solution = self.exercise.lines[0], self.exercise.answer
        if restates(self.answer, claim, despite=solution):
            return Grade("wrong", "This restates the conclusion. Give a condition from which it follows.")
        checked = self.check(claim, self.answer)
        if checked["verdict"] == "vacuous":
            return Grade("wrong", "Nothing meets this hypothesis together with the others.", checked)
        if checked["verdict"] not in STANDS:
            return self._failure(checked, "With this hypothesis the claim")
        narrower = self.answer != solution and self.check(self.answer, solution)["verdict"] == "refuted"
        remark = " A weaker hypothesis would do." if narrower and self._implies_solution() else ""
        return Grade("correct", f"With this hypothesis the claim is proved.{remark}", checked)

    def _implies_solution(self) -> bool:
        return self.check(self.exercise.answer, self.answer)["verdict"] in STANDS

    def _failure(self, checked: results.Checked, subject: str) -> Grade:
        if checked["verdict"] in ("refuted", "conditional"):
            fault = "false" if checked["verdict"] == "refuted" else "undefined"
            return Grade("wrong", f"{subject} is {fault} at this point.", checked)
        return _open(checked, subject)

    def _only_repeats(self, mine: Term, theirs: Term) -> bool:
        for side, other in ((0, 1), (1, 0)):
            is_question = self.exercise.blank not in self.exercise.lines[0].args[other].free
            if is_question and is_copy(mine.args[side], mine.args[other], theirs.args[side]):
                return True
        return False

    def blank(self) -> Grade:
        mine, theirs = self.exercise.filled(self.answer), self.exercise.filled(self.exercise.answer)
        if self._only_repeats(mine, theirs):
            return Grade("wrong", "This only repeats the other side.")
        same = self.check(Eq(self.answer, self.exercise.answer))["verdict"] in STANDS
        # An equal answer may be harder to prove in place than the solution is.
        checked = self.check(theirs if same else mine)
        if checked["verdict"] not in STANDS:
            return self._failure(checked, "With this answer the line")
        if same and mine != theirs:
            return Grade(
                "correct", "The answer is proved equal to the solution, whose line is proved.", checked
            )
        if same or mine.op == "eq":
            return Grade("correct", "With this answer the line is proved.", checked)
        sharp = self.check(_as_sharp(mine, theirs))["verdict"]
        if sharp in STANDS:
            return Grade("correct", "The line is proved, and is at least as sharp as the solution.", checked)
        if sharp == "refuted":
            return Grade("wrong", "The line is true, but a sharper one holds.", checked)
        return Grade("undecided", "The line is true. Whether it is sharp could not be decided.", checked)


def _as_sharp(mine: Term, theirs: Term) -> Term:
    """That one inequality has no more slack than the other. A side that they share is left out."""
    (low, high), (their_low, their_high) = (
        r.args[:: -1 if r.op in ("ge", "gt") else 1] for r in (mine, theirs)
    )
    if low == their_low:
        return high <= their_high
    return their_low <= low if high == their_high else high - low <= their_high - their_low
