"""Sorts the paths that a user names into workbooks, which are run, and documents, which are only read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from proofbook.documents.files import documents_at
from proofbook.runner.loading import MARKER, LoadError, marked_folders_in, workbooks_at


@dataclass
class Named:
    """`not_run` are the workbooks that lie in a folder among other things."""

    workbooks: list[Path] = field(default_factory=list)
    documents: list[Path] = field(default_factory=list)
    not_run: list[Path] = field(default_factory=list)


def sorted_out(paths: Sequence[Path]) -> Named:
    """Raises `LoadError` for a path at which there is nothing to check."""
    named = Named()
    for path in paths:
        if workbooks := workbooks_at(path):
            named.workbooks += workbooks
            if workbooks == [path] and path.is_dir():
                # A workbook's README describes the workbook.
                named.documents += [file for file in documents_at(path) if file.stem.upper() != "README"]
        elif any(documents_at(path)):
            named.documents.append(path)
            named.not_run += marked_folders_in(path)
        elif inside := marked_folders_in(path):
            raise LoadError(
                f"{path} holds other things besides workbooks, so no Python in it is run; "
                f"name the workbooks to run, such as {inside[0]}"
            )
        else:
            raise LoadError(
                f"{path} is neither a Python file nor a folder that holds a file named {MARKER}, "
                "and it neither is nor holds a .tex, .md, .qmd, .Rmd or .ipynb file"
            )
    return named
