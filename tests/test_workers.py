import itertools
import multiprocessing
import os
import time

import pytest

from proofbook import workers
from proofbook.workers import Stopped, WorkerLimits, run_tasks

needs_fork = pytest.mark.skipif(workers.start_method() != "fork", reason="the task is local to this module")


def misbehave(task):
    if task == "die":
        os._exit(9)
    if task == "raise":
        raise KeyError("a bug")
    hoard = b"x" * (600 << 20) if task == "grow" else b""
    if task in ("hang", "grow"):
        time.sleep(600)
    return task, len(hoard)


@needs_fork
@pytest.mark.parametrize(
    ("fault", "limits", "reason"),
    [
        ("hang", WorkerLimits(0.3), "by the clock"),
        ("die", WorkerLimits(60), "died with status 9"),
        ("grow", WorkerLimits(60, memory=550 << 20), "memory limit"),
        ("raise", WorkerLimits(60), "a bug"),
    ],
)
def test_a_bad_task_costs_only_itself(fault, limits, reason):
    first, bad, last = (result for _, result in run_tasks(misbehave, ["a", fault, "b"], limits))
    assert (first, last) == (("a", 0), ("b", 0))
    assert isinstance(bad, Stopped) and reason in bad.reason
    assert bool(bad.traceback) == (fault == "raise")
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_results_come_in_order_from_an_endless_supply(method, monkeypatch):
    monkeypatch.setattr(workers, "start_method", lambda: method)
    results = run_tasks(str, itertools.count(), WorkerLimits(60, tasks_per_worker=20), jobs=2)
    assert list(itertools.islice(results, 50)) == [(n, str(n)) for n in range(50)]
    results.close()
    assert not multiprocessing.active_children()
