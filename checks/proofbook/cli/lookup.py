"""Finds a result or an exercise by the id that a user typed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import click

from proofbook.cli.status import BadInput
from proofbook.render.printable import printable
from proofbook.runner.loading import MARKER, bundled_workbooks, workbooks_at

Found = TypeVar("Found")

from_option = click.option(
    "--from",
    "paths",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="PATH",
    help="The workbook to look in, which is run.  [default: the bundled workbooks]",
)


def workbook_paths(paths: Sequence[Path]) -> tuple[Path, ...]:
    """The workbooks at the paths that `--from` gives, or else the bundled ones."""
    for path in paths:
        if not workbooks_at(path):
            raise BadInput(
                f"{path} is not a Python file, a folder with a file named {MARKER}, or a folder of only those"
            )
    return tuple([found for path in paths for found in workbooks_at(path)] or bundled_workbooks())


def find(kind: str, id: str, by_key: Mapping[str, Found], has_path: bool) -> Found:
    """A key is `workbook/id`, and the id alone will do if only one workbook has it."""
    from proofbook.language.spelling import suggestion

    ids = {key: key.partition("/")[2] for key in by_key}
    keys = [key for key in by_key if id in (key, ids[key])]
    if len(keys) > 1:
        raise BadInput(f"more than one {kind} has that id: give {' or '.join(keys)}")
    if not keys:
        elsewhere = "" if has_path else "; for a workbook of your own, add --from PATH"
        advice = suggestion(id, by_key if "/" in id else ids.values()) or elsewhere
        raise BadInput(f"no {kind} has the id '{printable(id)}'{advice}")
    return by_key[keys[0]]
