"""Walks a document, and lists its headings, blocks, words, declarations and formulas."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from proofbook.documents.source.events import (
    BLOCK,
    BLOCKS,
    END_BLOCK,
    GAP,
    HEADINGS,
    MISSING,
    Closing,
    Comment,
    Event,
    Gap,
    Heading,
    Maths,
    Opening,
    Reference,
    Words,
)
from proofbook.documents.source.expansion import MacroExpansion
from proofbook.documents.source.macros import Macros
from proofbook.documents.source.markdown import is_markdown
from proofbook.documents.source.numbering import Numbering
from proofbook.documents.source.tokens import (
    DECLARATION,
    DISPLAYS,
    PARAGRAPH,
    SourceToken,
    Stream,
    tokens_of,
    words,
)

_ENDS = {rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in DISPLAYS} | {r"\[": r"\]"}
_INLINE_ENDS = {r"\(": r"\)", r"\begin{math}": r"\end{math}"}
_REFERENCES = re.compile(r"\\((eq|c|C|auto|name)?ref|uses)")
_BRANCHES = re.compile(r"\\[eul]?(Els|Else)?If|\\(ELS)?IF|\\(While|WHILE|Until|UNTIL)")
# Commands whose argument is not part of the running text.
_SILENT = re.compile(r"\\(\w*cite\w*|[hv]space|includegraphics|(text)?color|index|lean|bibliography\w*)")
_TOMBSTONES = re.compile(r"[∎□■◻]|\\qed|\\(black)?square|\\Box|\bQ\.?E\.?D\b")
_TABLE_EDGE = re.compile(r"\\(begin|end)\{(\w*tabu\w*|longtable|\w*tblr)\*?\}")
_OF_LISTS = (r"\item", r"\end{enumerate}", r"\end{itemize}", r"\end{description}")
_OF_MATHS = (r"\le", r"\leq", r"\ge", r"\geq", r"\ne", r"\neq", r"\leqslant", r"\geqslant")
_ANNOUNCED = re.compile(
    rf"[\s*_>#-]*(?P<name>{'|'.join(BLOCKS)})(?:\s+of\s+(?P<of>\w+\s*[\d.]*\w?)|\s+(?P<number>[A-Z]?\.?\d+(?:\.\d+)*))?"
    r"[\s*_]*(?:\((?P<title>[^\d()][^()]*)\))?[*_]*(?:\s?[.:]|\s*$|(?<=[*_)])\s)[\s*_.:]*",
    re.IGNORECASE,
)


class Scan(NamedTuple):
    """`files` are those that were read, the main one first."""

    events: list[Event]
    files: list[Path]
    macros: Macros


def comment(token: SourceToken, macros: Macros) -> Comment:
    """A declaration, parted into its leading words and its formula."""
    start = re.match(
        r"\s*(?:(?:given|known|skip)\b|(?:[A-Za-z-]{3,}(?:\s+|(?=[\\$])))*)", token.note, re.IGNORECASE
    )
    keywords = start[0] if start else ""
    rest = [] if keywords.lower() == "known" else tokens_of(token.note[len(keywords) :])
    placed = [
        SourceToken(t.text, token.source, token.start, token.end, t.before) for t in rest if t.text != "$"
    ]
    return Comment(token, keywords.strip().lower(), macros.expanded(placed))


def scan(path: Path, name: str, follow_outside: bool = False) -> Scan:
    """`name` is the path to show. Raises `DocumentError`."""
    scanner = _Scanner(MacroExpansion(path, name, follow_outside))
    scanner.run()
    return Scan(scanner.events, scanner.text.files, scanner.text.macros)


def _cited(title: list[SourceToken]) -> str:
    place = next((place for place, token in enumerate(title) if _REFERENCES.fullmatch(token.text)), None)
    if place is None:
        return ""
    rest = Stream(title[place + 1 :])
    rest.accept("*")
    return words(rest.argument())


class _Environments:
    """The commands that open and close theorems, which are not expanded even if the author defines them."""

    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering

    def __contains__(self, text: object) -> bool:
        edge = re.fullmatch(r"\\(?:begin|end)\{(\w+)\}", str(text))
        return bool(edge) and self.numbering.knows(edge[1] if edge else "")


class _Scanner:
    def __init__(self, text: MacroExpansion) -> None:
        self.text, self.stream, self.numbering = text, text.stream, Numbering()
        self.blocks = _Environments(self.numbering)
        self.events: list[Event] = []
        self.prose: list[SourceToken] = []
        self.starts_paragraph = True
        self.tables = 0  # how many are open
        self.has_bare_code = False  # pseudocode is open that stands in no algorithm block

    def run(self) -> None:
        while (token := self.text.next(False, self.blocks)) is not None:
            if token.text == r"\end{document}" and len(self.text.reading) == 1:
                break
            if token.text == "$":
                doubled = self.stream.peek() == "$" and not self.stream.pending[-1].before
                self.math(token, "$", doubled and self.stream.accept("$"))
            elif token.text == "&" and self.stream.peek() in ("=", "<", ">"):
                self.stray(self.stream.take())
            elif token.text[0] in "\\%" and len(token.text) > 1:
                self.command(token)
            else:
                self.prose.append(token)
        self.add(Words(""))

    def add(self, event: Event) -> None:
        """Add an event, after the words that came before it."""
        said = words(self.prose)
        if self.tables:
            said = re.sub("[&|]", ";", said)  # A row is a sentence, and a cell a clause.
        if said and self.starts_paragraph and said.lstrip("*_>#- ")[:1].isupper():
            said = self.announce(said, self.prose[0])
        for place, part in enumerate(_TOMBSTONES.split(said)[::2]):
            self.events += [Closing(is_tombstone=True)] if place else []
            self.events += [Words(part)] if part.strip() else []
        if said or isinstance(event, Maths):
            self.starts_paragraph = False
        self.prose = []
        self.events.append(event)
        self.starts_paragraph |= event == Words("") or isinstance(event, Heading | Closing)

    def announce(self, said: str, token: SourceToken, cites: str = "") -> str:
        """Open the block that a paragraph starts by naming, as in "Lemma 2.", and give the rest of it."""
        if not (found := _ANNOUNCED.match(said)):
            return said
        at = " ".join(filter(None, [found["name"].title(), found["number"]]))
        title = (found["title"] or found["of"] or "").rstrip(".")
        self.events.append(Opening(found["name"].lower(), at, title, token, False, cites))
        return said[found.end() :]

    def command(self, token: SourceToken) -> None:
        text, stream = token.text, self.stream
        if text in _ENDS or text in _INLINE_ENDS:
            self.math(token, _ENDS.get(text) or _INLINE_ENDS[text], text in _ENDS)
        elif text == r"\ensuremath":
            stream.push([token.becomes(r"\("), *stream.argument(), token.becomes(r"\)")])
        elif _BRANCHES.fullmatch(text) and stream.peek() == "{":
            # The test of a branch or a loop in pseudocode is a condition of its own.
            stream.push(
                [
                    *[token.becomes(letter)._replace(before="") for letter in ".~if~"],
                    *stream.argument(),
                    token.becomes("."),
                ]
            )
        elif text == r"\begin{algorithmic}" and not self.is_in_an_algorithm():
            # Its variables change as it runs, so what it says of them ends with it.
            self.add(Opening("algorithm", "Algorithm", "", token))
            self.has_bare_code = True
        elif text == r"\end{algorithmic}" and self.has_bare_code:
            self.add(Closing())
            self.has_bare_code = False
        elif edge := _TABLE_EDGE.fullmatch(text):
            self.add(Words("."))
            self.tables = max(0, self.tables + (1 if edge[1] == "begin" else -1))
        elif self.tables and text in (r"\\", r"\tabularnewline"):
            self.add(Words("."))
        elif text in HEADINGS:
            self.heading(token)
        elif text in (BLOCK, END_BLOCK) or text in self.blocks:
            self.block(token)
        elif text in (PARAGRAPH, r"\begin{document}", *_OF_LISTS):
            self.add(Words(";" if text in _OF_LISTS else ""))
            self.declare_packaged()
        elif text == r"\label" or _REFERENCES.fullmatch(text):
            stream.accept("*")
            for label in words(stream.argument()).split(","):
                self.add(Reference(label.strip(), text == r"\label"))
        elif text == DECLARATION:
            self.add(comment(token, self.text.macros))
        elif text in (GAP, MISSING):
            self.add(Gap(token))
        elif text in (r"\newtheorem", r"\declaretheorem"):
            self.numbering.declare(token, stream)
        elif text == r"\appendix":
            self.numbering.start_appendix()
        elif text in _OF_MATHS:
            self.stray(token)
        elif text == r"\hyperref":
            self.add(Reference(words(stream.option() or [])))
        elif _SILENT.fullmatch(text):
            stream.accept("*")
            stream.option()
            stream.argument()
        elif text == r"\qed":
            self.add(Closing(is_tombstone=True))
        elif token.before or not (text[1].isalpha() or text[1] in "'`\"^~"):
            self.prose.append(token.becomes("~"))

    def is_in_an_algorithm(self) -> bool:
        edge = next((event for event in reversed(self.events) if isinstance(event, Opening | Closing)), None)
        return isinstance(edge, Opening) and edge.name == "algorithm" and edge.is_closed

    def declare_packaged(self) -> None:
        pending = Stream(self.text.preamble)
        self.text.preamble = []
        while pending:
            if (token := pending.take()).text in (r"\newtheorem", r"\declaretheorem"):
                self.numbering.declare(token, Stream(pending.pending[:-80:-1]))

    def stray(self, token: SourceToken) -> None:
        self.add(
            Gap(
                token._replace(
                    text=GAP, note="it stands in an environment that is not known to be mathematics"
                )
            )
        )

    def heading(self, token: SourceToken) -> None:
        if not self.stream.accept("*"):
            self.numbering.enter(token.text[1:])
        self.stream.option()
        inside = self.stream.argument()
        title = re.sub(r"\s*\{?#[\w:-]+\}?$", "", words(inside))
        cited = _cited(self.text.macros.expanded(inside, in_math=False))
        found = _ANNOUNCED.match(re.sub(r"\\\w*ref.*", "", title))
        is_minor = token.text == r"\paragraph" and not is_markdown(token.source.name)
        is_quarto_title = (
            bool(self.events)
            and any(isinstance(e, Opening) and e.is_closed for e in self.events[-3:])
            and not self.prose
            and not any(
                isinstance(e, Closing | Maths) or (isinstance(e, Words) and e.text) for e in self.events[-2:]
            )
        )
        self.add(
            Words("") if is_minor or is_quarto_title else Heading(HEADINGS.index(token.text), title, token)
        )
        if found and not is_quarto_title:
            self.announce(found[0], token, cited)
        if (is_minor and not found) or any(part.text == "$" for part in inside):
            self.stream.push([*inside, token.becomes(PARAGRAPH)])

    def block(self, token: SourceToken) -> None:
        if token.text == END_BLOCK or token.text.startswith(r"\end"):
            self.add(Closing())
        elif token.text == BLOCK:
            name, _, title = token.note.partition(" ")
            self.add(Opening(*self.numbering.next(name), title, token))
        else:
            option = self.text.macros.expanded(self.stream.option() or [], in_math=False)
            self.add(
                Opening(*self.numbering.next(token.text[7:-1]), words(option), token, True, _cited(option))
            )
            if any(part.text in ("=", "<", ">", *_OF_MATHS) for part in option):
                self.stream.push([*option, token.becomes("."), token.becomes(PARAGRAPH)])

    def math(self, opener: SourceToken, closer: str, displayed: bool) -> None:
        tokens, depth = [opener] if opener.text in _ENDS and opener.text != r"\[" else [], 0
        if not tokens and not is_markdown(opener.source.name):
            self.text.macros.open_group("$")
        while (token := self.text.next(True, self.blocks)) is not None:
            if token.text == closer and (closer != "$" or depth <= 0):
                break
            if (
                token.text in HEADINGS
                or token.text in self.blocks
                or (token.text == PARAGRAPH and closer == "$")
                or (token.text in _ENDS and depth <= 0 and token.text == opener.text)
            ):
                self.stream.push([token])
                token = None
                break
            if token.text in (r"\intertext", r"\shortintertext") and depth <= 0 and tokens[:1] == [opener]:
                # Its words are prose, after which the display goes on.
                self.stream.push([*self.stream.argument(), opener._replace(start=token.start, end=token.end)])
                break
            if token.text == DECLARATION:
                self.add(comment(token, self.text.macros)._replace(in_display=True))
            elif token.text in (GAP, MISSING):
                self.add(Gap(token))
            else:
                depth += (token.text == "{") - (token.text == "}")
                tokens.append(token)
        self.text.macros.close_group("$")
        if token is None:
            signs = {t.line: t for t in tokens if t.text in ("=", "<", ">", *_OF_MATHS)}
            for sign in signs.values():
                self.add(
                    Gap(
                        sign._replace(
                            text=GAP, note=f"the formula that starts at line {opener.line} is never closed"
                        )
                    )
                )
        elif len(tokens) == 1 and _TOMBSTONES.fullmatch(tokens[0].text):
            self.add(Closing(is_tombstone=True))
        elif tokens:
            self.add(Maths(tokens, displayed, bool(self.tables)))
        if token and displayed and closer == "$":
            self.stream.accept("$")
