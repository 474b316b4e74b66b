"""Runs tasks in worker processes, so that one that hangs, dies or outgrows its memory costs only itself."""

from __future__ import annotations

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from multiprocessing.connection import wait
from typing import Any, TypeVar

from proofbook.tuning import keep_what_is_left, prepare_worker, with_roomy_stack

Task = TypeVar("Task")
Result = TypeVar("Result")

_WATCH_INTERVAL = 0.2
_START_SECONDS = 120.0
_BACKLOG = 2_000  # results that may wait for a slow task before them
# A limit counts processor time, so that a busy machine changes no verdict. A task that only waits is
# stopped after this many times its limit.
_PATIENCE = 8


@dataclass(frozen=True)
class WorkerLimits:
    """What one task may take before its worker is ended."""

    seconds: float
    memory: int = 2 << 30
    tasks_per_worker: int = 500


@dataclass(frozen=True)
class Stopped:
    """Stands for the result of a task that did not finish. `traceback` is set if our own code failed."""

    reason: str
    seconds: float
    traceback: str = ""


def available_cores() -> int:
    """Those that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_method() -> str:
    """Forking skips the imports, but is safe only on Linux."""
    return "fork" if sys.platform == "linux" else "spawn"


def run_tasks(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    limits: WorkerLimits,
    jobs: int = 1,
    preload: tuple[str, ...] = (),
    on_done: Callable[[], None] = lambda: None,
) -> Generator[tuple[Task, Result | Stopped], None, None]:
    """Each task with its result, in order. Tasks are read as they are needed. Closing this ends the workers.

    `function`, the tasks and the results must pickle. The `preload` modules are imported off the clock.
    """
    if start_method() == "fork":
        _import_all(preload)
    waiting = enumerate(tasks)
    workers: list[_Worker] = []
    finished: dict[int, tuple[Task, Result | Stopped]] = {}
    turn = 0
    try:
        while True:
            while sum(w.busy for w in workers) < jobs and len(finished) < _BACKLOG:
                if (entry := next(waiting, None)) is None:
                    break
                workers[:] = [worker for worker in workers if not worker.ended]
                if all(worker.busy for worker in workers):
                    workers.append(_Worker(function, limits, preload))
                next(worker for worker in workers if not worker.busy).begin(*entry)
            if not (busy := [worker for worker in workers if worker.busy]):
                return
            wait([worker.pipe for worker in busy], _WATCH_INTERVAL)
            for worker in busy:
                if outcome := worker.collect():
                    finished[worker.place] = worker.task, outcome[0]
                    on_done()
            while turn in finished:
                yield finished.pop(turn)
                turn += 1
    finally:
        for worker in workers:
            worker.end()


class _Worker:
    def __init__(
        self, function: Callable[[Any], Any], limits: WorkerLimits, preload: tuple[str, ...]
    ) -> None:
        context: Any = multiprocessing.get_context(start_method())
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, function, limits, preload), daemon=True)
        self.process.start()
        theirs.close()
        self.limits, self.served = limits, 0
        self.busy = self.ended = self.ready = False

    def begin(self, place: int, task: Any) -> None:
        self.place, self.task, self.busy = place, task, True
        self.began = self.watched = time.monotonic()
        self.worked_before: float | None = None
        with suppress(OSError):  # `collect` will find that the worker has died.
            self.pipe.send(task)

    def collect(self) -> tuple[Any] | None:
        """The task's result, if it has one by now."""
        try:
            if not self.ready and self.pipe.poll():
                self.ready, self.began = self.pipe.recv(), time.monotonic()
            if self.ready and self.pipe.poll():
                result = self.pipe.recv()
            elif reason := self._overrun():
                result = Stopped(reason, time.monotonic() - self.began)
            else:
                return None
        except (EOFError, OSError):
            self.process.join(1)
            result = Stopped(
                f"its worker died with status {self.process.exitcode}", time.monotonic() - self.began
            )
        self.busy, self.served = False, self.served + 1
        if isinstance(result, Stopped) or self.served >= self.limits.tasks_per_worker:
            self.end()
        return (result,)

    def _overrun(self) -> str:
        now = time.monotonic()
        if now - self.began > (_PATIENCE * self.limits.seconds if self.ready else _START_SECONDS):
            return f"stopped by the clock after {now - self.began:.1f} s"
        if now - self.watched >= _WATCH_INTERVAL:
            import psutil

            self.watched = now
            with suppress(psutil.Error):
                process = psutil.Process(self.process.pid)
                worked = sum(process.cpu_times()[:2])
                if self.worked_before is None or not self.ready:
                    self.worked_before = worked
                if worked - self.worked_before > self.limits.seconds:
                    return f"stopped by the clock after {now - self.began:.1f} s"
                if process.memory_info().rss > self.limits.memory:
                    return f"stopped at the memory limit of {self.limits.memory >> 20} MB"
        return ""

    def end(self) -> None:
        if not self.ended:
            self.process.kill()
            self.process.join()
            self.process.close()
            self.pipe.close()
            self.ended = True


def _import_all(modules: tuple[str, ...]) -> None:
    for module in modules:
        import_module(module)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _serve(pipe: Any, function: Callable[[Any], Any], limits: WorkerLimits, preload: tuple[str, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C the parent ends us.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    sys.stdout = sys.stderr  # Standard output is for results.
    _import_all(preload)
    prepare_worker()
    with open(os.devnull, "w") as nowhere, suppress(EOFError, OSError):
        pipe.send(True)
        while True:
            task = pipe.recv()
            # If the parent is killed while we hold the interpreter's lock, only this watchdog can end us.
            faulthandler.dump_traceback_later(_PATIENCE * limits.seconds + 10, exit=True, file=nowhere)
            result = with_roomy_stack(_attempt, function, task)
            faulthandler.cancel_dump_traceback_later()
            pipe.send(result)
            keep_what_is_left()


def _attempt(function: Callable[[Any], Any], task: Any) -> Any:
    began = time.monotonic()
    try:
        return function(task)
    except MemoryError:
        reason, details = "it ran out of memory", ""
    except RecursionError:
        reason, details = "its terms grew too deep", ""
    except Exception as error:
        reason, details = f"{type(error).__name__}: {error}", traceback.format_exc()
    return Stopped(reason, time.monotonic() - began, details)
