"""Where a result stands, as the entries of `results.json` say it."""

from __future__ import annotations

from functools import cache
from pathlib import Path


@cache
def relative_path(file: str) -> str:
    """From the workbook's own folder down, so that the results name no place on one machine."""
    path = Path(file)
    root = path.parent
    while (root / "__init__.py").exists():
        root = root.parent
    anchor = root.parent if root.name == "derivations" else root
    return path.relative_to(anchor).as_posix()
