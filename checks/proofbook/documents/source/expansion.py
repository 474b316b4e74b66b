"""A document's tokens, through its includes, conditionals and macros."""

from __future__ import annotations

import re
from collections.abc import Container
from os.path import normpath
from pathlib import Path

from proofbook.documents.source.branches import is_test
from proofbook.documents.source.conditionals import END_OF_FILE, Conditionals
from proofbook.documents.source.configuration import configured_macros
from proofbook.documents.source.events import HEADINGS, MISSING
from proofbook.documents.source.loops import LOOPS
from proofbook.documents.source.markdown import is_markdown, markdown_tokens, notebook_text
from proofbook.documents.source.packages import macros_of, standard_macros
from proofbook.documents.source.tokens import (
    DISPLAYS,
    DocumentError,
    Source,
    SourceToken,
    Stream,
    tokenize,
    words,
)

MAX_INCLUDES, MAX_CHARACTERS = 2000, 4_000_000
_INCLUDES = (r"\input", r"\include", r"\subfile")
_IMPORTS = (r"\import", r"\subimport", r"\inputfrom", r"\includefrom", r"\subinputfrom", r"\subincludefrom")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
# These keep their meaning, however a document changes their looks.
_STRUCTURE = {
    *HEADINGS,
    *_INCLUDES,
    r"\item",
    r"\break",
    r"\label",
    r"\ref",
    r"\eqref",
    r"\par",
    r"\[",
    r"\]",
    r"\(",
    r"\)",
}
_STRUCTURE |= {rf"\{edge}{{{name}}}" for edge in ("begin", "end") for name in (*DISPLAYS, "document")}
_COMMAND = re.compile(r"\\[A-Za-z@]+")
_TAKES_NO_ARGUMENT = re.compile(r"\\(par|noindent|\w*skip|\w*group|newpage|\w*section|\w*newcommand|def|let)")


class MacroExpansion:
    """`name` is the path to show. Includes from outside the file's folder need `follow_outside`."""

    def __init__(self, path: Path, name: str, follow_outside: bool) -> None:
        self.folder, self.shown_folder = path.parent.resolve(), Path(name).parent
        self.follow_outside = follow_outside
        self.stream, self.macros, self.conditionals = Stream(), standard_macros(), Conditionals()
        self.files: list[Path] = []
        self.reading: list[Path] = []
        self.preamble: list[SourceToken] = []  # what local packages say of theorems
        self._size = 0
        self._takes_argument = False  # a brace that came next would open one
        self._open(path.resolve(), name)

    def _source(self, path: Path, name: str) -> Source:
        source = Source.read(path, name)
        source = notebook_text(source) if path.suffix.lower() == ".ipynb" else source
        self._size += len(source.text)
        if self._size > MAX_CHARACTERS:
            limit = f"{MAX_CHARACTERS // 10**6} million characters"
            raise DocumentError(
                f"{name}: the document is longer than the limit of {limit}; audit it in parts"
            )
        self.files.append(path)
        return source

    def _open(self, path: Path, name: str) -> None:
        source = self._source(path, name)
        if is_markdown(path.name):
            self.macros.table |= configured_macros(source, path.parent)
        tokens = markdown_tokens(source) if is_markdown(path.name) else tokenize(source)
        self.stream.push([*tokens, SourceToken(END_OF_FILE, source, 0, 0)])
        self.reading.append(path)

    def next(self, in_math: bool, kept: Container[str] = ()) -> SourceToken | None:
        """The next token that is not an instruction to TeX. The `kept` commands are never expanded."""
        while self.stream:
            token = self.stream.take()
            text = token.text
            if text[0] not in "\\{}]%":
                self._takes_argument = False
                return token
            self._follow_groups(token)
            if text == END_OF_FILE:
                self.reading.pop()
            elif text in (*_INCLUDES, *_IMPORTS):
                self._include(token)
            elif text in _PACKAGES:
                self._use_packages(token, self.stream)
            elif text == r"\endinput":
                while self.stream.peek() not in (END_OF_FILE, ""):
                    self.stream.take()
            elif (
                text in _STRUCTURE
                or text in kept
                or not (
                    self.macros.handle(token, self.stream, in_math)
                    or self.conditionals.handle(token, self.stream)
                )
            ):
                return token
        return None

    def _follow_groups(self, token: SourceToken) -> None:
        """A definition ends with its group in LaTeX. In Markdown it holds for the page."""
        macros, text = self.macros, token.text
        if is_markdown(token.source.name):
            return
        if text == "{":
            macros.open_group("}", self._takes_argument)
        elif text == r"\begingroup" or text.startswith(r"\begin{"):
            macros.open_group(text.replace("begin", "end", 1))
        elif text in ("}", r"\endgroup") or text.startswith(r"\end{"):
            macros.close_group(text)
        self._takes_argument = text in ("}", "]") or bool(
            _COMMAND.fullmatch(text) and text not in macros.table and not _TAKES_NO_ARGUMENT.fullmatch(text)
        )

    def _target(self) -> str:
        stream = self.stream
        braced, name = stream.peek() == "{", stream.argument()
        while not braced and len(stream.peek()) == 1 and not stream.pending[-1].before:
            name.append(stream.take())
        return words(self.macros.expanded(name)).strip('"')

    def _find(self, *names: str) -> Path | None:
        folders = (self.folder, *[path.parent for path in reversed(self.reading)])
        return next((folder / name for folder in folders for name in names if _is_file(folder / name)), None)

    def _is_allowed(self, path: Path) -> bool:
        return self.follow_outside or path.resolve().is_relative_to(self.folder)

    def _include(self, command: SourceToken) -> None:
        self.stream.accept("*")
        self.stream.option()
        target = (
            (Path(self._target()) / self._target()).as_posix() if command.text in _IMPORTS else self._target()
        )
        path = self._find(target + ".tex", target)
        if path is None or not self._is_allowed(path):
            outside = f"{target} is outside the document's folder; --follow-outside reads it"
            cause = outside if path else f"the included file {target} is missing"
            self.stream.push([command._replace(text=MISSING, note=cause)])
        elif path.resolve() in self.reading or len(self.files) > MAX_INCLUDES:
            loop = " -> ".join(file.name for file in (*self.reading, path))
            raise DocumentError(f"{command.place}: the includes never end: {loop}")
        else:
            inside = path.relative_to(self.folder) if path.is_relative_to(self.folder) else Path(path.name)
            self._open(path.resolve(), Path(normpath(self.shown_folder / inside)).as_posix())

    def _use_packages(self, command: SourceToken, stream: Stream) -> None:
        stream.option()
        for name in words(stream.argument()).replace(" ", "").split(","):
            path = self._find(name + _PACKAGES[command.text])
            if path is None:
                self.macros.provide(macros_of(name) if name else {})
            elif not self._is_allowed(path):
                cause = f"{name} is outside the document's folder; --follow-outside reads it"
                self.stream.push([command._replace(text=MISSING, note=cause)])
            elif path.resolve() not in self.files:
                self._read_definitions(path.resolve())

    def _read_definitions(self, package: Path) -> None:
        """A local package's macros and kinds of theorem. The rest of it is typesetting."""
        stream = Stream(list(tokenize(self._source(package, package.name))))
        while stream:
            token = stream.take()
            if token.text in _PACKAGES:
                self._use_packages(token, stream)
            elif token.text in (r"\newtheorem", r"\declaretheorem"):
                self.preamble += [token, *stream.pending[:-80:-1]]
            elif token.text == r"\newif":
                self.conditionals.handle(token, stream)
            elif self._makes_symbols(token):
                self.macros.handle(token, stream, in_math=False)
            elif token.text[0] == "\\":
                self.macros.define(token, stream)

    def _makes_symbols(self, token: SourceToken) -> bool:
        """Or else it is a loop, or a test in a macro that does."""
        if token.text in self.macros.table:
            return self.macros.makes_symbols(self.macros.table[token.text])
        return token.text in LOOPS or is_test(token.text)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False
