"""Finds the documents that some paths name, and reads each once."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from proofbook.documents.source import markdown
from proofbook.documents.source.tokens import DocumentError

if TYPE_CHECKING:
    from proofbook.documents.scopes.reader import Document

SUFFIXES = (".tex", *markdown.SUFFIXES)
# Files of these kinds may hold mathematics, and are named when they are passed over.
_OTHER_TEXTS = (".rst", ".typ", ".org", ".adoc", ".lyx", ".ltx", ".rnw", ".mdx", ".docx", ".odt", ".pdf")
_NOT_SOURCES = ("node_modules", "site-packages")


@dataclass(frozen=True)
class Sources:
    """What an audit is to read."""

    paths: tuple[Path, ...] = ()
    side_file: Path | None = None
    follow_outside: bool = False


def _files_in(path: Path) -> Iterator[Path]:
    """A folder's hidden parts and its reports are left out."""
    for folder, inner, names in os.walk(path):
        is_report = {"results.json", "proofs.json", "index.html"} <= set(names)
        inner[:] = sorted(
            name
            for name in inner
            if name[0] != "." and name not in _NOT_SOURCES and not (is_report and name == "pages")
        )
        yield from (
            Path(folder, name)
            for name in sorted(names)
            if name[0] != "." and not (is_report and name in ("README.md", "report.pdf"))
        )


def _lies_in(file: Path, folder: Path) -> bool:
    return file.is_file() and file.resolve().is_relative_to(folder.resolve())


def documents_at(path: Path) -> Iterator[Path]:
    """The file, or the documents in a folder, without its links to elsewhere."""
    for file in _files_in(path) if path.is_dir() else [path]:
        if file.suffix.lower() in SUFFIXES and (file == path or _lies_in(file, path)):
            yield file


def _is_a_workbook(file: Path) -> bool:
    return os.access(file, os.R_OK) and b"proofbook" in file.read_bytes()


def passed_over(sources: Sources) -> list[str]:
    """Each text in a folder that is not read, as `file: cause`."""
    found = []
    for path in (path for path in sources.paths if path.is_dir()):
        for file in _files_in(path):
            suffix = file.suffix.lower()
            if suffix in SUFFIXES and not _lies_in(file, path):
                found.append(f"{_shown(file, path)}: passed over, as it is a link out of the folder")
            elif suffix == ".py" and file.parent == path and _lies_in(file, path) and _is_a_workbook(file):
                found.append(f"{_shown(file, path)}: passed over, as a workbook is run only if it is named")
            elif suffix in _OTHER_TEXTS and not file.with_suffix(".tex").exists():
                found.append(f"{_shown(file, path)}: passed over, as {file.suffix} files are not read")
    return found


def _shown(file: Path, named: Path) -> str:
    """From the current folder if the file is in it, and else from the path that was named."""
    file, named = Path(os.path.abspath(file)), Path(os.path.abspath(named))
    start = Path.cwd() if file.is_relative_to(Path.cwd()) else named.parent
    return file.relative_to(start).as_posix().encode(errors="replace").decode()


def read_documents(sources: Sources) -> list[Document]:
    """A file that another includes is read there, with that one's macros. Raises `DocumentError`."""
    from proofbook.documents.scopes.comments import with_side_files
    from proofbook.documents.scopes.reader import read_document
    from proofbook.documents.source.scanner import scan

    names: dict[Path, tuple[Path, str]] = {}
    for path in sources.paths:
        for file in documents_at(path):
            names.setdefault(file.resolve(), (file, _shown(file, path)))
    try:
        scans = {key: scan(file, name, sources.follow_outside) for key, (file, name) in names.items()}
        included = {file for found in scans.values() for file in found.files[1:]}
        return [
            read_document(names[key][1], with_side_files(found, names[key][1], sources.side_file))
            for key, found in scans.items()
            if key not in included
        ]
    except RecursionError:
        raise DocumentError("a document is nested too deeply to be read") from None
