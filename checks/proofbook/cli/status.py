"""Exit statuses."""

from __future__ import annotations

from enum import IntEnum

import click

INTERNAL_ERROR = "Internal error: this is a fault in proofbook, not in your input."
# As a shell reports a program that SIGINT or SIGPIPE has ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


class Status(IntEnum):
    """What a command found. `docs/command-line.md` has the meanings."""

    OK = 0
    FAULT = 1
    BAD_INPUT = 2
    OPEN = 3
    INTERNAL_ERROR = 4


_PRECEDENCE = (Status.INTERNAL_ERROR, Status.BAD_INPUT, Status.FAULT, Status.OPEN, Status.OK)


def worst(*statuses: Status) -> Status:
    """The one that a run reports if several apply."""
    return min(statuses, key=_PRECEDENCE.index, default=Status.OK)


class BadInput(click.ClickException):
    """Ends a command with a message, and no usage text or traceback."""

    exit_code = Status.BAD_INPUT
