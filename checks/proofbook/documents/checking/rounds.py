"""Checks all the steps of some documents, in workers, so that none rests on a refuted one."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from proofbook.documents.checking.cache import Keeping, StepCache
from proofbook.documents.checking.outcomes import ACCEPTED, StepOutcome
from proofbook.documents.checking.standing import OwnProof
from proofbook.documents.checking.verdicts import FIRM, PROOF, REST, SHOW, WHOLE, check
from proofbook.documents.scopes.reader import Document
from proofbook.documents.scopes.steps import CLAIM, LINE, RESULT, STATEMENT, Premise, Step, StepProblem
from proofbook.settings import Settings
from proofbook.workers import Stopped, WorkerLimits, run_tasks

MAX_ROUNDS = 4
_CLOCK_MARGIN, _LEAST_SECONDS = 6, 30

Key = tuple[int, int]  # a document, and a step's number in it
OnProgress = Callable[[int, int], None]


class _Task(NamedTuple):
    problem: StepProblem
    kind: str


def _check(settings: Settings, task: _Task) -> StepOutcome:
    began = time.perf_counter()
    return replace(check(task.problem, task.kind, settings), seconds=time.perf_counter() - began)


def _is_supported(outcome: StepOutcome) -> bool:
    return outcome.ruling is None and "numeric" in outcome.fields


class Rounds:
    """An outcome's `used` refers to the `offered` premises. `crashes` are failures of our own code."""

    def __init__(
        self,
        documents: Sequence[Document],
        settings: Settings,
        jobs: int = 1,
        on_progress: OnProgress = lambda finished, found: None,
        keeping: Keeping | None = None,
    ) -> None:
        self.documents, self.settings, self.jobs, self.on_progress = documents, settings, jobs, on_progress
        self.caches = [StepCache(keeping, document.name) for document in documents]
        self.outcomes: dict[Key, StepOutcome] = {}
        self.offered: dict[Key, list[Premise]] = {}
        self.crashes: list[str] = []
        self._first: dict[Key, StepOutcome] = {}

    def run(self) -> None:
        """First from hypotheses and definitions alone, then with earlier lines, and the statements last."""
        steps = {
            (index, step.number): step
            for index, document in enumerate(self.documents)
            for step in document.steps
        }
        first = {}
        for key, step in steps.items():
            self.offered[key] = [
                premise for premise in step.premises if premise.fact.is_in_force and not premise.must_stand
            ]
            if step.problem is None:
                self.outcomes[key] = StepOutcome("unread", fields={"reason": step.unread})
            elif not step.is_checked:
                first[key] = SHOW
            else:
                first[key] = WHOLE if len(self.offered[key]) == len(step.premises) else FIRM
        self._check_all(first)
        self._first = dict(self.outcomes)
        rest = [key for key in first if not self.outcomes[key].is_final]
        for pending in ([key for key in rest if steps[key].role == role] for role in (CLAIM, STATEMENT)):
            for _ in range(MAX_ROUNDS):
                self.offered |= {key: self._premises(key) for key in pending}
                self._check_all({key: PROOF if _is_supported(self._first[key]) else REST for key in pending})
                pending = [key for key in rest if self.outcomes[key].is_final and self._leans_on_refuted(key)]
            for key in pending:
                reason = {"reason": "it leans on a line that is refuted, or a chain that is not shown"}
                self.outcomes[key] = StepOutcome("needs-context", self._first[key].claim, fields=reason)
        for cache in self.caches:
            cache.save()

    def _step(self, key: Key) -> Step:
        return self.documents[key[0]].steps[key[1]]

    def used(self, key: Key) -> list[Premise]:
        """The facts that a step's outcome rests on, or that its witness meets."""
        return [self.offered[key][place] for place in self.outcomes[key].used]

    def _premises(self, key: Key) -> list[Premise]:
        """No refuted line is offered, nor an identity, which tells nothing about its symbols."""
        found, step, steps = [], self._step(key), self.documents[key[0]].steps
        used = partial(self._accepted_on, key[0])
        for premise in OwnProof(step, steps, used).premises() if step.role == STATEMENT else step.premises:
            keys = [(key[0], number) for number in premise.steps if steps[number].is_checked]
            if premise.fact.origin in (LINE, RESULT):
                is_accepted = (
                    bool(keys)
                    and len(keys) == len(premise.steps)
                    and all(self._first[other].verdict in ACCEPTED for other in keys)
                )
                is_identity = (
                    is_accepted
                    and premise.fact.relation.op == "eq"
                    and not any(self._first[other].used for other in keys)
                )
                if is_identity or self._is_broken(keys):
                    continue
                premise = premise._replace(fact=premise.fact._replace(is_accepted=is_accepted))
            found.append(premise)
        return found

    def _accepted_on(self, document: int, step: Step) -> list[Premise] | None:
        key = document, step.number
        return self.used(key) if self.outcomes[key].verdict in ACCEPTED else None

    def _leans_on_refuted(self, key: Key) -> bool:
        lines = [premise for premise in self.used(key) if not premise.fact.is_firm]
        links = [(key[0], n) for line in lines for n in line.steps if n != key[1]]
        if self.outcomes[key].verdict not in ACCEPTED:
            return any(map(self._is_suspect, links))  # A witness is no worse for meeting open lines.
        return self._is_broken(links)

    def _is_broken(self, links: list[Key]) -> bool:
        """One open link may be a fact that the reader is expected to know. A run of them shows nothing."""
        claims = [key for key in links if self._step(key).role == CLAIM and self.outcomes[key].is_final]
        unshown = {
            key: self._step(key).problem for key in claims if self.outcomes[key].verdict not in ACCEPTED
        }
        has_run = any(
            problem and problem.continues and (d, n - 1) in unshown for (d, n), problem in unshown.items()
        )
        return has_run or any(map(self._is_suspect, links))

    def _is_suspect(self, key: Key) -> bool:
        """A link that is refuted may owe that to its left side, which the link before it ends in."""
        following = (key[0], key[1] + 1)
        problem = self._step(following).problem if following in self.outcomes else None
        is_shared = problem is not None and problem.continues and self._first[key].verdict not in ACCEPTED
        return any(self.outcomes[k].verdict == "refuted" for k in ((key, following) if is_shared else (key,)))

    def _check_all(self, kinds: dict[Key, str]) -> None:
        """Steps that pose one problem are checked once."""
        waiting: dict[_Task, list[Key]] = {}
        for key, kind in kinds.items():
            problem = self._step(key).problem
            assert problem
            task = _Task(problem._replace(facts=tuple(premise.fact for premise in self.offered[key])), kind)
            if outcome := self.caches[key[0]].get(*task):
                self._record(key, outcome)
            else:
                waiting.setdefault(task, []).append(key)
        if not waiting:
            return
        self.on_progress(0, len(waiting))
        limits = WorkerLimits(max(_LEAST_SECONDS, _CLOCK_MARGIN * self.settings.timeout))
        with closing(run_tasks(partial(_check, self.settings), list(waiting), limits, self.jobs)) as finished:
            for task, found in finished:
                self.on_progress(1, 0)
                if isinstance(found, Stopped):
                    step = self._step(waiting[task][0])
                    self.crashes += (
                        [f"While checking {step.file}:{step.line}:\n{found.traceback}"]
                        if found.traceback
                        else []
                    )
                    found = StepOutcome("undecided", fields={"reason": found.reason}, cut_by_clock=True)
                for key in waiting[task]:
                    self.caches[key[0]].put(*task, found)
                    self._record(key, found)

    def _record(self, key: Key, outcome: StepOutcome) -> None:
        """What held at its test points from hypotheses alone is not refuted, or made less, by more facts."""
        first = self._first.get(key)
        if first and _is_supported(first) and outcome.verdict not in ACCEPTED:
            outcome = replace(first, used=(), is_final=True, seconds=outcome.seconds)
        self.outcomes[key] = replace(outcome, seconds=outcome.seconds + (first.seconds if first else 0))
