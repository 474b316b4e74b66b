"""Markdown, MyST, Quarto or a notebook, as the tokens of the LaTeX file that says the same.

markdown-it-py finds the blocks. It knows nothing of mathematics, so the text between them is scanned here.
"""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from proofbook.documents.source.events import BLOCK, END_BLOCK, GAP, HEADINGS, block_name
from proofbook.documents.source.tokens import (
    DECLARATION,
    DECLARES,
    PARAGRAPH,
    DocumentError,
    Source,
    SourceToken,
    tokenize,
)

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".ipynb")
FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:)(.*?)\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)

_IN_PARAGRAPH = r"(?:(?!\n[ \t]*\n).)"
_PIECE = re.compile(
    r"<!--(?P<comment>.*?)-->|<(?P<tag>pre|code|script|style)\b.*?</(?P=tag)>"
    r"|^[ \t]*:{3,}(?P<division>[^\n]*)|\{\{<\s*include\s+(?P<include>\S+)\s*>\}\}"
    r"|\{math\}`(?P<role>[^`]*)`|\$`(?P<ticked>[^`]*)`\$"
    r"|\{(?:eq|prf:ref|numref|ref)\}`(?:[^`<]*<)?(?P<cited>[^`>]*)>?`"
    r"|\\(?:eq)?ref\{(?P<ref>[^{}]*)\}|@(?P<quarto>(?:eq|thm|lem|prp|cor|def)-[\w-]+)"
    rf"|(?P<ticks>`+)(?!`){_IN_PARAGRAPH}{{1,2000}}?(?<!`)(?P=ticks)(?!`)"
    r"|^[ \t]*(?P<macro>\\(?:(?:re)?newcommand|providecommand|def\b|DeclareMathOperator|DeclarePaired)[^\n]*)"
    rf"|\$\$(?P<display>{_IN_PARAGRAPH}*?|\s*\n(?:(?!\$\$).)*?\n[ \t]*(?=\$\$[ \t]*$))\$\$"
    r"(?:[ \t]*(?:\{#(?P<label>[\w:.-]+)\}|\((?P<myst>[A-Za-z][\w:.-]+)\)[ \t]*$))?"
    rf"|(?P<unclosed>\$\$)|\\?\\\[(?P<bracketed>(?:(?!\\\[){_IN_PARAGRAPH})*?)\\?\\\]"
    r"|(?P<environment>\\begin\{(?P<name>[A-Za-z]+\*?)\}.*?\\end\{(?P=name)\})"
    rf"|(?P<sign>^[ \t]*=[ \t]*)?\$(?:(?P<inline>[^\s$](?:(?!\$){_IN_PARAGRAPH})*?)(?<![\s\\])\$(?!\d)"
    r"|(?P<spaced>[ ](?=[^$\n]*[=<>\\])[^$\n]*|(?=[^$\n]*\\)[^$\n]*[ ])\$(?!\d))"
    rf"|\\?\\\((?P<round>{_IN_PARAGRAPH}*?)\\?\\\)"
    r"|<(?P<table>/?table|/t[rdh])\b[^<>\n$]*>"
    r"|(?P<gap>\n[ \t]*(?=\n)|</(?:li|p|div)>)|\]\([^()\s]*\)|</?[a-zA-Z][^<>\n$]*>"
    r"|\{[#.][^{}\n]*\}|^[ \t]*:[\w-]+:[^\n]*|\\\$",
    re.DOTALL | re.MULTILINE,
)
_DIRECTIVE = re.compile(
    r"\{\s*[#.=]?(?:prf:)?(?P<name>[A-Za-z]+)(?P<rest>[^}]*)\}(?P<title>.*)|(?P<plain>\w+)"
)
_CONTAINER = re.compile(r"\s*(!!!|\?\?\?|===|:|<|\[\^)")
_HAS_MATHS = re.compile(r"^[-+*>\d.) \t]*(\$\$|\\\[|\\begin\{|`{3,}\{?math)", re.MULTILINE)
_ENTITY = re.compile("&[lg][te];")  # It is padded to its length, so that all places stay.
_TABLE_MARKS = {"table": r"\begin{tabular}", "/table": r"\end{tabular}", "/tr": r"\\", "/td": "&", "/th": "&"}
_CODE = ("code", "python", "r", "julia", "raw", "mermaid", "ojs", "bash", "tikz", "literalinclude")


def is_markdown(name: str) -> bool:
    """Whether a file of this name is read here."""
    return name.lower().endswith(SUFFIXES)


def notebook_text(source: Source) -> Source:
    """The Markdown cells of a notebook, each line where it stands in the file if it has a line to itself."""
    try:
        cells = [
            cell["source"] for cell in json.loads(source.text)["cells"] if cell["cell_type"] == "markdown"
        ]
        texts = ["".join(cell) for cell in cells]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise DocumentError(f"{source.name}: is not a Jupyter notebook") from None
    starts = [match.start() for match in re.finditer(r'"cell_type"\s*:\s*"markdown"', source.text)]
    lines: list[str] = []
    for start, text in zip(starts, texts, strict=False):
        first = source.line(source.text.find('"source"', start)) + 1
        lines += [""] * max(1, first - 1 - len(lines)) + text.split("\n")
    return Source(source.name, "\n".join(lines))


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 60})
    return parser.enable("table").disable(["inline", "reference"])


class _Blocks:
    """The text with code and the marks of quotations blanked, and what stands at each block's offset."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.lines = FRONT_MATTER.sub(lambda match: re.sub(".", " ", match[0]), source.text).split("\n")
        self.lines = [
            _ENTITY.sub(lambda match: html.unescape(match[0]).ljust(4), line) for line in self.lines
        ]
        self.starts = [0, *[match.end() for match in re.finditer("\n", source.text)], len(source.text)]
        self.marks: list[
            tuple[int, int, list[SourceToken]]
        ] = []  # a start, where to go on, and what it means
        self._read("\n".join(self.lines), 0)
        self.marks.sort(key=lambda mark: mark[0])
        self.text = "\n".join(self.lines)

    def token(self, line: int, text: str, note: str = "") -> SourceToken:
        return SourceToken(text, self.source, self.starts[line], self.starts[line], " ", note)

    def _mark(self, line: int, end: int, *tokens: SourceToken) -> None:
        self.marks.append((self.starts[line], self.starts[end], list(tokens)))

    def _read(self, text: str, first: int) -> None:
        blocks, depth = _parser().parse(text), 0
        for place, block in enumerate(blocks):
            depth += {"blockquote_open": 1, "blockquote_close": -1}.get(block.type, 0)
            if block.map is None:
                continue
            start, end = (min(first + line, len(self.lines)) for line in block.map)
            if block.type == "blockquote_open":
                for line in range(start, end):
                    self.lines[line] = re.sub(
                        r"^([ \t]*(?:[-*+] |\d+[.)] )?[ \t]*)>", r"\1 ", self.lines[line]
                    )
            elif block.type == "heading_open" and (
                block.markup[0] == "#" or "$$" not in blocks[place + 1].content
            ):
                words = [HEADINGS[int(block.tag[1]) - 1], "{", " " + blocks[place + 1].content, "}"]
                has_maths = "$" in blocks[place + 1].content
                self._mark(start, start if has_maths else end, *[self.token(start, word) for word in words])
            elif block.type == "list_item_open":
                self._mark(start, start, self.token(start, r"\item"))
            elif block.type == "table_open":
                self._mark(start, start, self.token(start, _TABLE_MARKS["table"]))
                self._mark(end, end, self.token(end, _TABLE_MARKS["/table"]))
            elif block.type == "tr_open":
                self._mark(start, start, self.token(start, _TABLE_MARKS["/tr"]))
            elif block.type == "fence":
                self._fence(block.info.strip(), block.content, start, end)
            elif block.type == "code_block":
                self._indented(block.content, start, end)

    def _indented(self, content: str, start: int, end: int) -> None:
        """Under an admonition, a tab or a footnote, indented text is not code."""
        above = next(
            (
                line
                for line in reversed(self.lines[:start][-200:])
                if line.strip() and not line.startswith(("    ", "\t"))
            ),
            "",
        )
        if _CONTAINER.match(above):
            self._read(content, start)
        else:
            cause = "it is indented, which Markdown shows as code"
            places = [
                start + content.count("\n", 0, match.start())
                for match in re.finditer("[=<>]|\\\\[lgn]e", content)
            ]
            gaps = dict.fromkeys(places if _HAS_MATHS.search(content) else ())
            self._mark(start, end, *[self.token(line, GAP, cause) for line in gaps])

    def _fence(self, info: str, content: str, start: int, end: int) -> None:
        inner_end = min(start + 1 + content.count("\n"), end)
        found = _DIRECTIVE.match(info)
        name = (found["name"] or found["plain"]).lower() if found else ""
        is_directive = bool(found and found["name"]) and name not in _CODE
        is_prose = is_directive and (
            bool(block_name(name)) or "$" in content or bool(_HAS_MATHS.search(content))
        )
        for line in (start, *range(inner_end if is_prose or name == "math" else start, end)):
            self.lines[line] = " " * len(self.lines[line])
        if name == "math":
            self._maths(start, inner_end, end)
        elif found and name == "include":
            self._mark(start, start, *included(self.token(start, ""), found["title"].strip()))
        elif found and is_prose:
            label = re.search(r"^\s*:(?:label|name):\s*(\S+)", content, re.MULTILINE)
            self._mark(
                start, start, *opened(self.token(start, ""), name, found["title"], label[1] if label else "")
            )
            self._read(content, start + 1)
            self._mark(
                inner_end, inner_end, self.token(inner_end, END_BLOCK if block_name(name) else PARAGRAPH)
            )

    def _maths(self, start: int, inner_end: int, end: int) -> None:
        first, labels = start + 1, list[SourceToken]()
        while first < inner_end and (option := re.match(r"\s*:([\w-]+):\s*(.*)", self.lines[first])):
            labels += _command(self.token(first, ""), r"\label", option[2]) if option[1] == "label" else []
            first += 1
        text = " " * self.starts[first] + "\n".join(self.lines[first:inner_end])
        body = [
            token
            for token in tokenize(self.source, self.starts[first], None, text)
            if token.text != PARAGRAPH
        ]
        self._mark(start, end, self.token(start, r"\["), *labels, *body, self.token(start, r"\]"))


def _command(at: SourceToken, name: str, argument: str) -> list[SourceToken]:
    return [at.becomes(text) for text in (name, "{", " " + argument, "}")]


def included(at: SourceToken, name: str) -> list[SourceToken]:
    """The tokens that include a file."""
    return _command(at, r"\input", name)


def opened(at: SourceToken, name: str, title: str, label: str) -> list[SourceToken]:
    """The tokens that open a directive or a division, if it is a theorem or the like."""
    if not block_name(name):
        return [at.becomes(PARAGRAPH)]
    start = at._replace(text=BLOCK, note=f"{block_name(name)} {title.strip()}")
    return [start, *(_command(at, r"\label", label) if label else [])]


def markdown_tokens(source: Source) -> Iterator[SourceToken]:
    """Prose comes as long tokens that start with a space."""
    blocks = _Blocks(source)
    text, marks, position, divisions = blocks.text, blocks.marks[::-1], 0, list[bool]()
    match = _PIECE.search(text)
    while position < len(text) or marks:
        if match and match.start() < position:
            match = _PIECE.search(text, position)
        stop = min(match.start() if match else len(text), max(position, marks[-1][0]) if marks else len(text))
        if text[position:stop].strip():
            yield SourceToken(" " + text[position:stop], source, position, stop, " ")
        if marks and marks[-1][0] <= stop:
            start, end, tokens = marks.pop()
            # What looks like a heading or like code within a formula is neither.
            if (
                start >= position
                or not text[start:position].strip()
                or tokens[-1:]
                and tokens[-1].text in (END_BLOCK, _TABLE_MARKS["/table"])
            ):
                yield from tokens
                stop = max(stop, end)
            position = stop
        elif match:
            yield from _piece(source, text, match, divisions)
            position = match.end()
        else:
            position = stop


def _piece(source: Source, text: str, match: re.Match[str], divisions: list[bool]) -> Iterator[SourceToken]:
    at = SourceToken("", source, match.start(), match.end(), " ")
    group = next(
        (
            name
            for name in ("display", "bracketed", "inline", "spaced", "round", "role", "ticked")
            if match[name]
        ),
        "",
    )
    if group:
        before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        is_continued = bool(match["sign"]) or (
            not before.strip() and bool(re.match(r"\s*(=|\\[lg]eq?\b)", match[group]))
        )
        # kramdown writes inline mathematics between double dollars too.
        is_within_line = group == "display" and "\n" not in match[0] and bool(re.search(r"[^\W\d]", before))
        is_displayed = (group in ("display", "bracketed") and not is_within_line) or is_continued
        yield at.becomes(r"\[" if is_displayed else r"\(")
        if match["sign"]:
            yield at._replace(text="=", start=text.index("=", match.start()), end=match.end("sign"))
        yield from (token for token in tokenize(source, *match.span(group), text) if token.text != PARAGRAPH)
        if label := match["label"] or match["myst"]:
            yield from _command(at, r"\label", label)
        yield at.becomes(r"\]" if is_displayed else r"\)")
    elif match["comment"] and (declared := DECLARES.match(match["comment"])):
        yield at._replace(text=DECLARATION, note=" ".join(declared[1].split()))
    elif match["division"] is not None:
        yield from _division(at, match["division"].strip(), divisions)
    elif match["environment"] or match["macro"]:
        yield from tokenize(source, *match.span(), text)
    elif label := match["cited"] or match["ref"] or match["quarto"]:
        yield from _command(at, r"\ref", label)
    elif match["include"]:
        yield from included(at, match["include"])
    elif match["unclosed"] and re.search(
        r"[=<>]|\\[lgn]e", re.split(r"\n\s*\n", text[match.end() :][:2000])[0]
    ):
        yield at._replace(text=GAP, note="this $$ is never closed")
    elif match["table"]:
        yield at.becomes(_TABLE_MARKS[match["table"]])
    elif match["gap"]:
        yield at.becomes(PARAGRAPH)


def _division(at: SourceToken, info: str, divisions: list[bool]) -> Iterator[SourceToken]:
    if not info:
        yield at.becomes(END_BLOCK if divisions and divisions.pop() else PARAGRAPH)
        return
    found = _DIRECTIVE.match(info)
    name = found["name"] or found["plain"] if found else ""
    label = re.search(r"#([\w.-]+)", info)
    divisions.append(bool(block_name(name)))
    yield from opened(at, name, found["title"] or "" if found else "", label[1] if label else "")
