"""The loops by which a preamble makes a macro for each letter, such as `\\cA` for `\\mathcal{A}`."""

from __future__ import annotations

from proofbook.documents.source.tokens import SourceToken, Stream, spell, split

LOOPS = (r"\@tfor", r"\@for", r"\foreach", r"\forcsvlist", r"\docsvlist")
NAMERS = (r"\csname", r"\csdef", r"\csgdef", r"\@namedef")
_LONGEST, _MOST_ITEMS = 600, 200
Tokens = list[SourceToken]


def run_loop(loop: SourceToken, stream: Stream) -> bool:
    """Put the loop's rounds in its place. One that draws a picture or sets text is left as it is."""
    rest = Stream(stream.pending[:-_LONGEST:-1])
    length, variable = len(rest.pending), ""
    if loop.text.endswith("csvlist"):
        handler = rest.argument() if loop.text == r"\forcsvlist" else [loop.becomes(r"\do")]
        items, body = _listed(rest.argument()), [*handler, *map(loop.becomes, ("{", "", "}"))]
    elif loop.text == r"\foreach":
        variable, items = spell(rest.until("i")), _listed(rest.argument()) if rest.accept("n") else []
        body = rest.argument()
    else:
        variable, listed = spell(rest.until("=")[:1]), rest.until(r"\do")
        items, body = _listed(listed) if loop.text == r"\@for" else _each(Stream(listed)), rest.argument()
    makes_names = not variable or any(token.text in NAMERS for token in body)
    if not makes_names or not 0 < len(items) <= _MOST_ITEMS or length - len(rest.pending) >= _LONGEST - 1:
        return False
    del stream.pending[len(stream.pending) - length + len(rest.pending) :]
    stream.push([new for item in items for old in body for new in (item if old.text == variable else [old])])
    return True


def _each(stream: Stream) -> list[Tokens]:
    items = []
    while stream:
        items.append(stream.argument())
    return items


def _listed(tokens: Tokens) -> list[Tokens]:
    """The items between commas, with the letters that `A,...,Z` stands for."""
    items = split(tokens, ",")
    for place in reversed(range(1, len(items) - 1)):
        first, dots, last = map(spell, items[place - 1 : place + 2])
        if dots == "..." and len(first) == len(last) == 1:
            letters = range(ord(first) + 1, ord(last))
            items[place : place + 1] = [[tokens[0].becomes(chr(code))] for code in letters]
    return [item for item in items if item]
