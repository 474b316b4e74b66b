"""Collects each result of a workbook as a test. A workbook is a folder that holds a file named WORKBOOK.

pytest loads this in every project of the environment, so it imports nothing more until it meets one.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from proofbook.runner.loading import MARKER, LoadError, load_workbook
from proofbook.settings import Settings
from proofbook.tuning import prepare_libraries

if TYPE_CHECKING:
    from proofbook.runner.audit import Audit
    from proofbook.workbook.authoring.book import Item


def pytest_addoption(parser: pytest.Parser) -> None:
    about = "about how many seconds of work each step of a workbook gets"
    parser.addini("proofbook_timeout", about, default=str(Settings.timeout))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> WorkbookFile | None:
    return WorkbookFile.from_parent(parent, path=file_path) if file_path.name == MARKER else None


class WorkbookFile(pytest.File):
    def collect(self) -> Iterator[Result]:
        prepare_libraries()
        try:
            book = load_workbook(self.path.parent)
        except LoadError as error:
            raise self.CollectError(str(error)) from None
        for item in book.items:
            yield Result.from_parent(self, name=item.id, item=item, workbook=self)

    @cached_property
    def audit(self) -> Audit | LoadError:
        """One run for all the tests that are selected. Proofs are kept in pytest's own cache."""
        from proofbook.runner.audit import Request, run_audit
        from proofbook.runner.cache import Cache
        from proofbook.workers import available_cores

        only = tuple(
            test.item.key for test in self.session.items if isinstance(test, Result) and test.parent is self
        )
        settings = Settings(float(self.config.getini("proofbook_timeout")))
        cache = Cache(self.config.cache.mkdir("proofbook")) if hasattr(self.config, "cache") else None
        jobs = min(available_cores(), 8)
        try:
            return run_audit(
                Request((self.path.parent,), only=only, settings=settings, jobs=jobs, cache=cache)
            )
        except LoadError as error:
            return error


class Result(pytest.Item):
    """It fails where `proofbook audit` would complain, and is an expected failure if it is declared open."""

    def __init__(self, *, item: Item, workbook: WorkbookFile, **details: Any) -> None:
        super().__init__(**details)
        self.item, self.workbook = item, workbook

    def runtest(self) -> None:
        audit, item = self.workbook.audit, self.item
        if isinstance(audit, LoadError):
            pytest.fail(str(audit), pytrace=False)
        complaints = [line for line in (*audit.faults, *audit.undecided) if f": {item.id}: " in line]
        complaints += [crash for crash in audit.crashes if f" {item.key}:" in crash]
        if complaints:
            pytest.fail("\n".join(complaints), pytrace=False)
        book = next(book for book in audit.results["workbooks"] if book["id"] == item.book.id)
        if next(entry for entry in book["items"] if entry["id"] == item.id)["verdict"] in (
            "supported",
            "undecided",
        ):
            pytest.xfail(item.open)

    def reportinfo(self) -> tuple[str, int, str]:
        return self.item.place.file, self.item.place.line - 1, self.item.key
