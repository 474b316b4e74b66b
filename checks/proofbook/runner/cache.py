"""JSON files named by the hash of what they answer. One that is damaged, or cannot be written, is a miss."""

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
    folder: Path

    def get(self, key: str) -> Any:
        with suppress(OSError, ValueError, RecursionError):
            stored = json.loads((self.folder / f"{key}.json").read_bytes())
            if isinstance(stored, list) and len(stored) == 2 and stored[0] == _checksum(key, stored[1]):
                return stored[1]
        return None

    def put(self, key: str, value: Any) -> None:
        draft = self.folder / f"{key}.{os.getpid()}.draft"
        with suppress(OSError):
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / ".gitignore").write_text("*\n")
                draft.write_bytes(_encoded([_checksum(key, value), value]))
                draft.replace(self.folder / f"{key}.json")
            finally:
                draft.unlink(missing_ok=True)

    def prune(self, in_use: Collection[str]) -> None:
        with suppress(OSError):
            ours = [path for path in self.folder.iterdir() if re.match(r"[0-9a-f]{64}\.", path.name)]
            spare = sorted((path for path in ours if path.stem not in in_use), key=os.path.getmtime)
            for path in spare[:-SPARE_ENTRIES]:
                path.unlink()


def _encoded(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _checksum(key: str, value: Any) -> str:
    return hashlib.sha256(_encoded([key, value])).hexdigest()
