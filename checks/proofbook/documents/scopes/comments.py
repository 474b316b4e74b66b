"""What the author tells the reader in `proofbook:` comments, or in a side file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from proofbook.documents.formulas.cursor import Usage
from proofbook.documents.formulas.declarations import Declared, Said, kinds_in, subjects_in
from proofbook.documents.formulas.relations import relations_in
from proofbook.documents.formulas.tidy import tidy
from proofbook.documents.source.events import Comment, Event, Gap, Heading, Maths, Opening
from proofbook.documents.source.scanner import Scan, comment
from proofbook.documents.source.tokens import DECLARATION, DocumentError, Source, SourceToken, Unread

SIDE_FILE_SUFFIX = ".proofbook"
_SIDE_LINE = re.compile(
    r"(?:(?:(?P<file>[^:\\]+):)?(?P<line>\d+):)?\s*(?:(?:%+|<!--)?\s*proofbook\s*:)?\s*(?P<said>.*?)\s*(?:-->)?"
)


class Instructions(NamedTuple):
    """The comments that are in force."""

    declared: Declared = Declared()
    skip: bool = False
    known: str = ""

    def after(self, said: Comment, usage: Usage) -> Instructions:
        """With one more. Raises `DocumentError`."""
        try:
            return self._after(said, usage)
        except Unread as error:
            raise DocumentError(f"{said.token.place}: this declaration cannot be read: {error}") from None

    def _after(self, said: Comment, usage: Usage) -> Instructions:
        if said.keywords == "skip":
            return self._replace(skip=True)
        if said.keywords == "known":
            if not (reason := said.token.note[len("known") :].strip()):
                raise Unread("a reason must follow known")
            return self._replace(known=reason)
        if said.keywords == "given":
            return self._replace(declared=self.declared.adding(relations=relations_in(said.tokens, usage)))
        kinds, subjects = kinds_in(said.token.note)[0], subjects_in(tidy(said.tokens))
        return self._replace(declared=self.declared.adding([Said(kind, subjects) for kind in kinds]))


def with_side_files(found: Scan, name: str, side_file: Path | None) -> Iterator[Event]:
    """The events, with each line of a side file before the first thing that reaches its place."""
    beside = found.files[0].with_name(found.files[0].name + SIDE_FILE_SUFFIX)
    files = dict.fromkeys(path.resolve() for path in (side_file, beside) if path and path.is_file())
    extra = [entry for path in files for entry in _side_lines(path, found)]
    yield from (said for _, line, said in extra if not line)
    extra = [entry for entry in extra if entry[1]]
    for event in found.events:
        if extra and isinstance(event, Maths | Heading | Opening | Comment | Gap):
            yield from _due(extra, event, name)
        yield event


def _due(
    extra: list[tuple[str, int, Comment]], event: Maths | Heading | Opening | Comment | Gap, main: str
) -> Iterator[Comment]:
    token = event.tokens[-1] if isinstance(event, Maths) else event.token
    for entry in list(extra):
        file, line, said = entry
        is_here = Path(token.source.name).match(file) if file else token.source.name == main
        if is_here and (line < token.line if isinstance(event, Heading) else line <= token.line):
            extra.remove(entry)
            yield said._replace(
                in_display=isinstance(event, Maths) and event.displayed and event.tokens[0].line < line
            )


def _side_lines(path: Path, found: Scan) -> Sequence[tuple[str, int, Comment]]:
    """Each with the file (or "") and the line (or 0) before which it stands."""
    source, lines, start = Source.read(path, path.name), [], 0
    for line in source.text.split("\n"):
        match = _SIDE_LINE.fullmatch(line.strip())
        if match and match["said"] and match["said"][0] not in "#%":
            token = SourceToken(DECLARATION, source, start, start + len(line), note=match["said"])
            lines.append((match["file"] or "", int((match["line"] or "0")[:9]), comment(token, found.macros)))
        start += len(line) + 1
    return lines
