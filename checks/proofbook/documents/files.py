"""Finds the documents that some paths name, and reads each once."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from proofbook.documents.scanner import SUFFIXES, scan
from proofbook.documents.sections import read_sections
from proofbook.documents.source.tokens import DocumentError
from proofbook.documents.steps import Section, Step

_NOT_SOURCES = ("node_modules", "site-packages")


@dataclass(frozen=True)
class Sources:
    paths: tuple[Path, ...] = ()
    side_file: Path | None = None
    follow_outside: bool = False


@dataclass
class Document:
    name: str
    sections: list[Section]
    warnings: list[str]

    @property
    def steps(self) -> list[Step]:
        return [step for section in self.sections for step in section.steps]


def documents_at(path: Path) -> Iterator[Path]:
    """A folder's hidden parts, its reports and its links to elsewhere are left out."""
    if not path.is_dir():
        yield from [path] * (path.suffix.lower() in SUFFIXES)
        return
    for folder, inner, names in os.walk(path):
        is_report = {"results.json", "proofs.json", "index.html"} <= set(names)
        inner[:] = sorted(name for name in inner if name[0] != "." and name not in _NOT_SOURCES)
        if is_report and "pages" in inner:
            inner.remove("pages")
        for name in sorted(names):
            file = Path(folder, name)
            if file.suffix.lower() in SUFFIXES and name[0] != "." and not (is_report and name == "README.md"):
                yield from [file] * (file.is_file() and file.resolve().is_relative_to(path.resolve()))


def _shown(file: Path, named: Path) -> str:
    """From the current folder if the file is in it, and else from the path that was named."""
    file, named = Path(os.path.abspath(file)), Path(os.path.abspath(named))
    start = Path.cwd() if file.is_relative_to(Path.cwd()) else named.parent
    return file.relative_to(start).as_posix().encode(errors="replace").decode()


def read_documents(sources: Sources) -> list[Document]:
    """A file that another includes is read there, with that one's macros. Raises `DocumentError`."""
    names: dict[Path, tuple[Path, str]] = {}
    for path in sources.paths:
        for file in documents_at(path):
            names.setdefault(file.resolve(), (file, _shown(file, path)))
    try:
        scans = {key: scan(file, name, sources.follow_outside) for key, (file, name) in names.items()}
        included = {file for found in scans.values() for file in found.files[1:]}
        return [
            Document(names[key][1], read_sections(found, names[key][1], sources.side_file), found.warnings)
            for key, found in scans.items()
            if key not in included
        ]
    except RecursionError:
        raise DocumentError("a document is nested too deeply to be read") from None
