"""Settings of the interpreter and of libraries that make a run faster. None of them changes a verdict."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

RECURSION_LIMIT = 10_000


def prepare_libraries() -> None:
    """Call this before sympy and numpy are imported."""
    # With python-flint installed, sympy switches to ground types in which it has bugs.
    os.environ.setdefault("SYMPY_GROUND_TYPES", "python")
    # Workers are processes, so threads within each would only compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Each z3 context takes about 17 MB, which glibc would map afresh every time, at a cost of several small
    # problems. Once a block of this size has been freed, it keeps that much for reuse. It is not touched.
    bytes(31 << 20)


def collect_seldom() -> None:
    """Terms and results are many, small and never cyclic, so frequent collections only cost time."""
    gc.set_threshold(100_000, 20, 100)


def prepare_worker() -> None:
    """Call this once a worker has imported what it needs."""
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.freeze()
    collect_seldom()


def keep_what_is_left() -> None:
    """What a task leaves is mostly remembered for later ones, and need not be looked through again."""
    gc.freeze()


def leave_at_once(status: int) -> None:
    """Python would free millions of terms one by one, which takes longer than most commands."""
    with suppress(OSError, ValueError):  # It is then left to Python to report the stream.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


def with_roomy_stack(function: Callable[..., Result], *arguments: Any) -> Result:
    """CPython maps memory for frames 16 kB at a time, and unmaps it on return, which recursion does
    thousands of times a second. This frame is declared so large that its block has 1 MB left for others."""
    return function(*arguments)


with_roomy_stack.__code__ = with_roomy_stack.__code__.replace(co_stacksize=1 << 17)
