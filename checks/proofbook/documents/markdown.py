"""A Markdown file as the tokens of the LaTeX file that says the same."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofbook.documents.source.tokens import DECLARATION, DECLARES, PARAGRAPH, Source, Token, tokenize

HEADINGS = (r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\paragraph")

_WITHIN_PARAGRAPH = r"(?:(?!\n[ \t]*\n).)"
_PIECE = re.compile(
    r"(?P<front>\A---[ \t]*\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*$)"
    r"|^[ \t]*(?:[-*+][ \t]+|\d+[.)][ \t]+)?(?P<fence>(?P<tick>[`~])(?P=tick){2,})(?P<language>[^\n`]*)\n"
    r"(?P<fenced>.*?)(?:^[ \t]*(?P=fence)(?P=tick)*[ \t]*$|\Z)"
    r"|<!--(?P<comment>.*?)-->|<(?P<tag>pre|code|script)\b.*?</(?P=tag)>"
    rf"|(?P<ticks>`+)(?!`){_WITHIN_PARAGRAPH}+?(?<!`)(?P=ticks)(?!`)"
    r"|^[ ]{0,3}(?P<hashes>\#{1,6})[ \t]+(?P<title>[^\n]*)"
    r"|^(?P<underlined>[^\W\d][^\n$]*)\n(?P<rule>={3,}|-{3,})[ \t]*$"
    r"|\$\$(?P<display>.*?)\$\$|(?P<unclosed>\$\$)|\\\[(?P<bracketed>(?:(?!\\\[).)*?)\\\]"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.*?\\end\{(?P=name)\})"
    rf"|\$(?P<inline>[^\s$](?:(?!\$){_WITHIN_PARAGRAPH})*?)(?<![\s\\])\$(?!\d)|\\\((?P<round>[^\n]*?)\\\)"
    r"|(?P<gap>\n[ \t]*(?=\n))|\\.|(?P<word>[^\W\d_]+|[.:])",
    re.DOTALL | re.MULTILINE,
)
# Four spaces after a blank line start a code block, except within a list.
_INDENTED = re.compile(
    r"^(?![ \t]|[-*+][ \t]|\d+[.)][ \t])[^\n]+\n\n+((?:(?: {4}|\t)[^\n]*\n+)+)", re.MULTILINE
)


def _without_margins(text: str) -> str:
    """Blank the marks of block quotes. A line of a formula may start with `>` too, but not its first."""
    lines, quoted = text.split("\n"), False
    for index, line in enumerate(lines):
        margin = re.match(r"[ \t]*(?:>[ \t]?)+", line)
        starts = not index or not lines[index - 1].strip() or line.lstrip("> \t").startswith(("$$", "```"))
        quoted = bool(margin) and (quoted or starts)
        if margin and quoted:
            lines[index] = " " * margin.end() + line[margin.end() :]
    return "\n".join(lines)


def markdown_tokens(source: Source) -> Iterator[Token]:
    text = _without_margins(source.text)
    code = [match.span(1) for match in _INDENTED.finditer(source.text + "\n")]
    position = 0
    while match := _PIECE.search(text, position):
        block_end = next((end for start, end in code if start <= match.start() < end), None)
        position = block_end or match.end()
        if block_end is None:
            yield from _piece(source, text, match)


def _piece(source: Source, text: str, match: re.Match[str]) -> Iterator[Token]:
    def mark(word: str, note: str = "") -> Token:
        return Token(word, source, match.start(), match.end(), " ", note)

    def enclosed(group: str, opener: str, closer: str) -> Iterator[Token]:
        yield mark(opener)
        yield from tokenize(source, *match.span(group), text)
        yield mark(closer)

    if match["fence"] and match["language"].strip(" \t{}.").lower() == "math":
        yield from enclosed("fenced", r"\[", r"\]")
    elif match["comment"] and (declared := DECLARES.match(match["comment"])):
        yield mark(DECLARATION, " ".join(declared[1].split()))
    elif match["hashes"] or match["rule"]:
        level = len(match["hashes"]) if match["hashes"] else 1 + (match["rule"][0] == "-")
        title = (match["title"] or match["underlined"] or "").strip(" \t#")
        yield from (mark(HEADINGS[level - 1]), mark("{"), mark(" " + title), mark("}"))
    elif match["display"] or match["bracketed"]:
        yield from enclosed("display" if match["display"] else "bracketed", r"\[", r"\]")
    elif match["inline"] or match["round"]:
        yield from enclosed("inline" if match["inline"] else "round", r"\(", r"\)")
    elif match["environment"]:
        yield from tokenize(source, *match.span(), text)
    elif match["unclosed"]:
        yield mark(r"\[")
    elif match["gap"] or match["word"]:
        yield mark(match["word"] or PARAGRAPH)
