"""A progress bar on standard error, if that is a terminal."""

from __future__ import annotations

import sys
from typing import Self

import click


class Progress:
    """It draws only when told to: a thread that refreshed it would make forking workers unsafe."""

    def __init__(self, label: str, wanted: bool = True) -> None:
        self._bar, self._total = None, 0
        if wanted and sys.stderr.isatty():
            from rich import progress
            from rich.console import Console

            columns = (
                label,
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeElapsedColumn(),
            )
            self._bar = progress.Progress(
                *columns,
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._task = self._bar.add_task(label, total=None)

    @property
    def is_shown(self) -> bool:
        return self._bar is not None

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def update(self, finished: int = 1, found: int = 0) -> None:
        """Count work that was just finished, and work that was just found to be needed."""
        self._total += found
        if self._bar:
            self._bar.update(self._task, advance=finished, total=self._total or None, refresh=True)

    def echo(self, text: str, err: bool = False) -> None:
        """Print above the bar."""
        self.__exit__()
        click.echo(text, err=err)
        self.__enter__()
