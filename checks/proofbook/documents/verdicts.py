"""Checks all the steps of some documents, in workers, so that none rests on a refuted one."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from proofbook.documents.attempts import Outcome
from proofbook.documents.checking import check_step
from proofbook.documents.equations import Premise, premises_of
from proofbook.documents.nodes import AVERAGES, BINDERS, walk
from proofbook.documents.steps import Step
from proofbook.settings import Settings
from proofbook.workers import Limits, Stopped, run_tasks

MAX_ROUNDS = 4
_CLOCK_MARGIN = 12
_SETTLED = ("definition", "unread", "vacuous")

Key = tuple[int, int]  # a document, and a step's number in it
Task = tuple[Key, Step, list[Premise], bool]
OnProgress = Callable[[int, int], None]


def _check(settings: Settings, task: Task) -> Outcome:
    began = time.perf_counter()
    return replace(check_step(task[1], task[2], settings, task[3]), seconds=time.perf_counter() - began)


class Verdicts:
    """`crashes` are the tracebacks of failures in our own code."""

    def __init__(
        self, documents: Sequence[Sequence[Step]], settings: Settings, jobs: int, on_progress: OnProgress
    ) -> None:
        self.documents, self.settings, self.jobs, self.on_progress = documents, settings, jobs, on_progress
        self.outcomes: dict[Key, Outcome] = {}
        self.crashes: list[str] = []
        self._identities: set[Key] = set()

    def run(self) -> None:
        everything = [(index, step.number) for index, steps in enumerate(self.documents) for step in steps]
        self._check_all([(key, self._step(key), self._dependencies(key), True) for key in everything])
        self._identities = {key for key in everything if self.outcomes[key].is_identity}
        rest = [key for key in everything if key not in self._identities]
        pending = rest = [key for key in rest if self.outcomes[key].verdict not in _SETTLED]
        for _ in range(MAX_ROUNDS):
            self._check_all([(key, self._step(key), self.premises(key), False) for key in pending])
            pending = [key for key in rest if self._leans_on_refuted(key, heeded=True)]
        for key in pending:
            if self._leans_on_refuted(key, heeded=False):
                reason = "it leans on an equation that is refuted"
                self.outcomes[key] = Outcome(
                    "needs-context", self.outcomes[key].claim, fields={"reason": reason}
                )

    def _step(self, key: Key) -> Step:
        return self.documents[key[0]][key[1]]

    def _dependencies(self, key: Key) -> list[Premise]:
        """Under a sum, a derivative, an integral or a mean, it matters what each symbol stands for."""
        step = self._step(key)
        if not any(part.op in (*BINDERS, *AVERAGES) for part in walk(*(step.relation or ())[1:])):
            return []
        return premises_of(step, self.documents[key[0]][: key[1]], ())

    def premises(self, key: Key) -> list[Premise]:
        document, number = key
        earlier = [
            step
            for step in self.documents[document][:number]
            if not self._is_suspect((document, step.number))
        ]
        return premises_of(
            self._step(key), earlier, {n for index, n in self._identities if index == document}
        )

    def _leans_on_refuted(self, key: Key, heeded: bool) -> bool:
        outcome = self.outcomes[key]
        premises = (*outcome.used, *(outcome.heeded if heeded else ()))
        return any(self._is_suspect((key[0], number)) for premise in premises for number in premise.steps)

    def _is_suspect(self, key: Key) -> bool:
        """A refuted step may be wrong on its left side, and then an unproved link before it is wrong too."""
        following, verdict = (key[0], key[1] + 1), self.outcomes[key].verdict
        is_before = (
            following in self.outcomes
            and self._step(following).continues
            and self.outcomes[following].verdict == "refuted"
        )
        return verdict == "refuted" or (is_before and verdict != "definition" and key not in self._identities)

    def _check_all(self, tasks: list[Task]) -> None:
        self.on_progress(0, len(tasks))
        limits = Limits(_CLOCK_MARGIN * self.settings.timeout)
        with closing(run_tasks(partial(_check, self.settings), tasks, limits, self.jobs)) as results:
            for (key, step, _, _), outcome in results:
                self.on_progress(1, 0)
                if isinstance(outcome, Stopped):
                    if outcome.traceback:
                        self.crashes.append(f"While checking {step.file}:{step.line}:\n{outcome.traceback}")
                    outcome = Outcome("undecided", fields={"reason": outcome.reason})
                self.outcomes[key] = outcome
