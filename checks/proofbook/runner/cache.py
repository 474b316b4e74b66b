"""JSON after its checksum, in files named by the hash of what they answer.

One that is damaged, or cannot be written, is a miss.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = ".proofbook-cache"
SPARE_ENTRIES = (
    500  # kept beyond those in use, for an edit that is undone or another audit in the same folder
)


@dataclass(frozen=True)
class Cache:
    """What earlier audits into one folder found."""

    folder: Path

    def get(self, key: str) -> Any:
        with suppress(OSError, ValueError, RecursionError):
            checksum, _, content = (self.folder / f"{key}.json").read_bytes().partition(b"\n")
            if checksum == _checksum(key, content):
                return json.loads(content)
        return None

    def put(self, key: str, value: Any) -> None:
        draft = self.folder / f"{key}.{os.getpid()}.draft"
        with suppress(OSError):
            try:
                if not (ignored := self.folder / ".gitignore").exists():
                    self.folder.mkdir(parents=True, exist_ok=True)
                    ignored.write_text("*\n")
                content = json.dumps(value, separators=(",", ":")).encode()
                draft.write_bytes(_checksum(key, content) + b"\n" + content)
                draft.replace(self.folder / f"{key}.json")
            finally:
                draft.unlink(missing_ok=True)

    def prune(self, in_use: Collection[str]) -> None:
        with suppress(OSError):
            ours = [path for path in self.folder.iterdir() if re.match(r"[0-9a-f]{64}\.", path.name)]
            spare = sorted((path for path in ours if path.stem not in in_use), key=os.path.getmtime)
            for path in spare[:-SPARE_ENTRIES]:
                path.unlink()


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).hexdigest().encode()
