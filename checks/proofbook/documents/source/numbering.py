"""The names and numbers that LaTeX gives to theorems."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from proofbook.documents.source.events import BLOCKS, block_name
from proofbook.documents.source.tokens import SourceToken, Stream, words

_LEVELS = ("chapter", "section", "subsection")


class _Kind(NamedTuple):
    name: str
    title: str
    counter: str  # nothing, if it has no number


class Numbering:
    """Follows `\\newtheorem` and the counters of sections."""

    def __init__(self) -> None:
        self.kinds: dict[str, _Kind] = {}
        self.within: dict[str, str] = {}
        self.counts = Counter[str]()
        self.lettered = ""  # the level that an appendix counts in letters

    def declare(self, command: SourceToken, stream: Stream) -> None:
        """Take the arguments of `\\newtheorem` or `\\declaretheorem`."""
        if command.text == r"\declaretheorem":
            stream.option()
            environment = words(stream.argument())
            self.kinds[environment] = _Kind(
                block_name(environment) or "remark", environment.title(), environment
            )
            return
        is_numbered = not stream.accept("*")
        environment, shared, title = words(stream.argument()), stream.option(), words(stream.argument())
        counter = words(shared) if shared else environment
        if within := stream.option():
            self.within[counter] = words(within)
        name = block_name(title) or block_name(environment) or "remark"
        title = title if title[:1].isalpha() else name.title()
        self.kinds[environment] = _Kind(name, title, counter if is_numbered else "")

    def knows(self, environment: str) -> bool:
        """Whether it is a theorem, a proof or the like."""
        return environment in self.kinds or bool(block_name(environment))

    def start_appendix(self) -> None:
        """From here on the outermost level is counted in letters."""
        self.lettered = "chapter" if self.counts["chapter"] else "section"
        self.counts[self.lettered] = 0

    def enter(self, level: str) -> None:
        """Count a numbered heading."""
        self.counts[level] += 1
        inner = _LEVELS[_LEVELS.index(level) + 1 :] if level in _LEVELS else ()
        for counter in (*inner, *[name for name, within in self.within.items() if within in (level, *inner)]):
            self.counts[counter] = 0

    def next(self, environment: str) -> tuple[str, str]:
        """The key of `BLOCKS` for the next block of this kind, and what the author calls it."""
        name = block_name(environment)
        kind = self.kinds.get(environment) or _Kind(
            name, name.title(), "" if BLOCKS[name] == "proof" else name
        )
        if not kind.counter:
            return kind.name, kind.title
        self.counts[kind.counter] += 1
        within = self.within.get(kind.counter, "")
        levels = _LEVELS[: _LEVELS.index(within) + 1] if within in _LEVELS else ()
        numbers = [self._shown(level) for level in levels if level != "chapter" or self.counts[level]]
        return kind.name, f"{kind.title} {'.'.join([*numbers, str(self.counts[kind.counter])])}"

    def _shown(self, level: str) -> str:
        count = self.counts[level]
        return chr(ord("A") + count - 1) if level == self.lettered and 0 < count <= 26 else str(count)
