"""The page of exercises."""

from __future__ import annotations

import shlex

from proofbook.render import words
from proofbook.render.content import parts
from proofbook.render.content.index import Index, Text, anchor
from proofbook.render.content.notation import where
from proofbook.render.model import Block, Card, Code, Page, Question, Span, group, math, paragraph
from proofbook.results import ExerciseRecord


def question(task: ExerciseRecord) -> list[Block]:
    """What is asked, with nothing of the answer."""
    source = f" --from {shlex.quote(task['path'])}" if "path" in task else ""
    command = (f"proofbook exercise {shlex.quote(task['id'])} ", source)
    context = parts.context(task["variables"], task["given"])
    lines = list(map(math, task["lines"]))
    blank = task["answer"]["latex"].partition(" = ")[0], task["answer"]["text"].partition(" = ")[0]
    asked: list[Span] = [f"Answer with {words.ANSWER_FORMS[task['kind']]}"]
    if task["kind"] in ("next-line", "constant"):
        asked += [" for ", math({"latex": blank[0], "text": blank[1]})]
    return [
        *paragraph(task["prompt"]),
        Question(task, context, lines, where(task["definitions"]), command),
        *paragraph(*asked, ". To have it graded by proof: ", Code('"ANSWER"'.join(command)), style="command"),
    ]


def _card(index: Index, text: Text, task: ExerciseRecord, number: int) -> Card:
    doubt = "" if task["grade"] == "correct" else f" The grader finds this solution {task['grade']}."
    blocks = [
        *question(task),
        *group("Hint", paragraph(task["hint"]), folded=True),
        *group("Solution", paragraph(math(task["answer"]), ". ", task["solution"], doubt), folded=True),
    ]
    kicker = [f"Exercise {number} · on ", *parts.links(index.find_all(text, [task["item"]]))]
    target = anchor(text.book["id"], "exercise", task["id"])
    return Card("exercise", target, words.EXERCISE_KINDS[task["kind"]], kicker, blocks, keywords=task["id"])


def exercises_page(index: Index) -> Page | None:
    """None if there are no exercises."""
    cards = [_card(index, text, task, number) for number, (text, task) in enumerate(index.exercises(), 1)]
    return Page("exercises", "Exercises", "Exercises", "pages/exercises.md", cards) if cards else None
