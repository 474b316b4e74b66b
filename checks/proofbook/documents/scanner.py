"""Walks a document, through its includes and macros, and lists its headings, declarations and formulas."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from os.path import normpath
from pathlib import Path
from typing import NamedTuple

from proofbook.documents.macros import Macros
from proofbook.documents.markdown import HEADINGS, markdown_tokens
from proofbook.documents.source.tokens import (
    DECLARATION,
    PARAGRAPH,
    DocumentError,
    Source,
    Stream,
    Token,
    spell,
    tokenize,
    tokens_of,
    words,
)

MARKDOWN = (".md", ".markdown")
SUFFIXES = (".tex", *MARKDOWN)
MAX_INCLUDES = 2000

_DISPLAYS = "equation align alignat flalign gather multline eqnarray displaymath dmath IEEEeqnarray"
_ENDS = {rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in _DISPLAYS.split()} | {r"\[": r"\]"}
_END_OF_FILE = "%end"
_COMMAND = re.compile(r"\\[A-Za-z@]+")
_TAKES_NO_ARGUMENT = re.compile(r"\\(par|noindent|\w*skip|\w*group|newpage|\w*section|\w*newcommand|def|let)")


class Heading(NamedTuple):
    level: int
    title: str
    token: Token
    before: str = ""  # the words since the last formula or heading


class Declared(NamedTuple):
    token: Token  # its note is the declaration as written
    tokens: list[Token]  # what follows the first word, with macros expanded
    in_display: bool = False


class Math(NamedTuple):
    tokens: list[Token]
    displayed: bool
    prose: str  # the words since the last display or heading
    after: str = ""  # for a display, the words up to the next one, or the next heading
    beside: tuple[str, str] = ("", "")  # the words between it and the formulas before and after it

    @property
    def lead_in(self) -> str:
        """The words of the sentence before it."""
        return self.prose.rstrip(".: ").rpartition(". ")[2]


@dataclass
class Scan:
    events: list[Heading | Declared | Math] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    macros: Macros = field(default_factory=Macros)


def is_markdown(name: str) -> bool:
    return name.lower().endswith(MARKDOWN)


def declared(token: Token, macros: Macros) -> Declared:
    keyword, rest = [*token.note.split(None, 1), "", ""][:2]
    if keyword.lower() == "known":
        return Declared(token, [])
    tokens = [Token(t.text, token.source, token.start, token.end, t.before) for t in tokens_of(rest)]
    return Declared(token, macros.expanded([t for t in tokens if t.text != "$"]))


def scan(path: Path, name: str, follow_outside: bool = False) -> Scan:
    """`name` is the path to show. Includes from outside the file's folder need `follow_outside`."""
    scanner = _Scanner(path, name, follow_outside)
    scanner.run()
    scanner.end_prose()
    return scanner.found


class _Scanner:
    def __init__(self, path: Path, name: str, follow_outside: bool) -> None:
        self.folder, self.shown_folder = path.parent.resolve(), Path(name).parent
        self.follow_outside = follow_outside
        self.found, self.stream = Scan(), Stream()
        self.reading: list[Path] = []
        self.prose: list[Token] = []
        self.last_display: int | None = None  # its place among the events
        self.last_formula: int | None = None
        self.takes_argument = False  # a brace that came next would open one
        self.gap_start = 0  # where in the prose the words since the last formula begin
        self.open(path.resolve(), name)

    def open(self, path: Path, name: str) -> None:
        source = Source.read(path, name)
        tokens = markdown_tokens(source) if path.suffix.lower() in MARKDOWN else tokenize(source)
        self.stream.push([*tokens, Token(_END_OF_FILE, source, 0, 0)])
        self.reading.append(path)
        self.found.files.append(path)

    def run(self) -> None:
        while (token := self.next(in_math=False)) is not None:
            if token.text == r"\end{document}" and len(self.reading) == 1:
                return
            if token.text in HEADINGS[:-1] or (token.text in HEADINGS and self.stream.peek(1)[:1] == " "):
                self.stream.accept("*")
                self.stream.option()
                title = words(self.stream.argument())
                self.found.events.append(Heading(HEADINGS.index(token.text), title, token, self.end_gap()))
                self.end_prose()
            elif token.text == "$":
                doubled = self.stream.peek() == "$" and not self.stream.pending[-1].before
                self.math(token, "$", doubled and self.stream.accept("$"))
            elif token.text in _ENDS or token.text == r"\(":
                self.math(token, _ENDS.get(token.text, r"\)"), token.text in _ENDS)
            else:
                self.prose.append(token)

    def next(self, in_math: bool) -> Token | None:
        """The next token that is not an instruction to the reader."""
        while self.stream:
            token = self.stream.take()
            self.follow_groups(token)
            if token.text == _END_OF_FILE:
                self.reading.pop()
            elif token.text == DECLARATION:
                self.found.events.append(declared(token, self.found.macros)._replace(in_display=in_math))
            elif token.text in (r"\input", r"\include", r"\subfile", r"\usepackage"):
                self.include(token)
            elif token.text == r"\iffalse":
                self.skip_branch()
            elif token.text == r"\endinput":
                while self.stream.peek() not in (_END_OF_FILE, ""):
                    self.stream.take()
            elif not self.found.macros.handle(token, self.stream, in_math):
                return token
        return None

    def follow_groups(self, token: Token) -> None:
        """A definition ends with its group in LaTeX. In Markdown it holds for the page."""
        macros, text = self.found.macros, token.text
        if is_markdown(token.source.name):
            return
        if text == "{":
            macros.open_group("}", self.takes_argument)
        elif text == r"\begingroup" or text.startswith(r"\begin{"):
            macros.open_group(text.replace("begin", "end", 1))
        elif text in ("}", r"\endgroup") or text.startswith(r"\end{"):
            macros.close_group(text)
        self.takes_argument = text in ("}", "]") or bool(
            _COMMAND.fullmatch(text) and text not in macros.table and not _TAKES_NO_ARGUMENT.fullmatch(text)
        )

    def skip_branch(self) -> None:
        depth = 1
        while depth and self.stream.peek() not in (_END_OF_FILE, ""):
            text = self.stream.take().text
            depth += text.startswith(r"\if") and text not in (r"\iff", r"\ifthenelse")
            depth -= text == r"\fi" or (text == r"\else" and depth == 1)

    def math(self, opener: Token, closer: str, displayed: bool) -> None:
        tokens, depth = [opener] * opener.text.startswith(r"\begin"), 0
        if not tokens and not is_markdown(opener.source.name):
            self.found.macros.open_group("$")
        while (token := self.next(in_math=True)) is not None:
            if token.text == closer and (closer != "$" or depth <= 0):
                break
            if token.text in HEADINGS or (token.text == PARAGRAPH and not displayed):
                self.stream.push([token])
                token = None
                break
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        self.found.macros.close_group("$")
        if token is None:
            if displayed:
                self.found.warnings.append(f"{opener.place}: this display is never closed, and is not read")
            return
        if displayed and closer == "$":
            self.stream.accept("$")
        beside = (self.end_gap(), "")
        self.found.events.append(Math(tokens, displayed, self.end_prose() if displayed else "", "", beside))
        self.last_formula = len(self.found.events) - 1
        if displayed:
            self.last_display = self.last_formula

    def end_gap(self) -> str:
        gap, events = _plain_words(self.prose[self.gap_start :]), self.found.events
        if self.last_formula is not None and isinstance(formula := events[self.last_formula], Math):
            events[self.last_formula] = formula._replace(beside=(formula.beside[0], gap))
        self.gap_start, self.last_formula = len(self.prose), None
        return gap

    def end_prose(self) -> str:
        self.end_gap()
        prose, events = _plain_words(self.prose), self.found.events
        if self.last_display is not None and isinstance(display := events[self.last_display], Math):
            events[self.last_display] = display._replace(after=prose)
        self.prose, self.last_display, self.gap_start = [], None, 0
        return prose

    def include(self, command: Token) -> None:
        self.stream.option()
        braced, name = self.stream.peek() == "{", self.stream.argument()
        while not braced and len(self.stream.peek()) == 1 and not self.stream.pending[-1].before:
            name.append(self.stream.take())
        target = words(self.found.macros.expanded(name)).strip('"')
        package = command.text == r"\usepackage"
        names = [target + ".sty"] if package else [target + ".tex", target]
        folders = (self.folder, *[path.parent for path in self.reading[-1:]])
        path = next((folder / n for folder in folders for n in names if _is_file(folder / n)), None)
        if path is None:
            if not package:
                self.found.warnings.append(f"{command.place}: the included file {target} is missing")
        elif not self.follow_outside and not path.resolve().is_relative_to(self.folder):
            self.found.warnings.append(
                f"{command.place}: {target} is outside the document's folder; --follow-outside reads it"
            )
        elif package:
            self.read_definitions(path)
        elif path.resolve() in self.reading or len(self.found.files) > MAX_INCLUDES:
            loop = " -> ".join(file.name for file in (*self.reading, path))
            raise DocumentError(f"{command.place}: the includes never end: {loop}")
        else:
            inside = path.relative_to(self.folder) if path.is_relative_to(self.folder) else Path(path.name)
            self.open(path.resolve(), Path(normpath(self.shown_folder / inside)).as_posix())

    def read_definitions(self, package: Path) -> None:
        """A local package's new commands. The rest of it is typesetting, which may redefine LaTeX's own."""
        stream = Stream(list(tokenize(Source.read(package, package.name))))
        self.found.files.append(package.resolve())
        while stream:
            token = stream.take()
            defines = token.text in (r"\newcommand", r"\DeclareMathOperator", r"\DeclarePairedDelimiter")
            if defines and spell(stream.pending[-2:-1]) not in HEADINGS:
                self.found.macros.handle(token, stream)


def _plain_words(tokens: list[Token]) -> str:
    return words([token for token in tokens if token.text[0] != "\\"])


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False
