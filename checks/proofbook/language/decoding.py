"""The one place where the bytes of a user's file become text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import webencodings

# What stands for a byte that is not text. A reader that meets it in a formula gives `UNDECODED_ADVICE`.
UNDECODED = "\ufffd"
UNDECODED_ADVICE = "a character here is not UTF-8; save the file as UTF-8"


def decode(chunks: Iterable[bytes]) -> Iterator[str]:
    """UTF-8, or UTF-16 after its byte order mark. A stray byte spoils only itself, and is never guessed."""
    pieces: Iterator[str] = webencodings.iter_decode(chunks, "utf-8")[0]
    return pieces


def read_text(path: Path) -> str:
    """The whole of a file, with its line endings as they are."""
    return "".join(decode([path.read_bytes()]))
