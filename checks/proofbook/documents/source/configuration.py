"""The macros that a Jupyter Book or a MyST site defines for its pages, in YAML."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from proofbook.documents.source.macros import Macro
from proofbook.documents.source.markdown import FRONT_MATTER
from proofbook.documents.source.tokens import DocumentError, Source, tokens_of

_FILES = ("_config.yml", "myst.yml")
_KEYS = ("macros", "math")
_MAX_DEPTH = 6


def configured_macros(page: Source, folder: Path) -> dict[str, Macro]:
    """From the configuration beside a page, and then from the page's front matter."""
    sources = [Source.read(folder / name, name) for name in _FILES if (folder / name).is_file()]
    texts = [(source.name, source.text) for source in sources]
    if front := FRONT_MATTER.match(page.text):
        texts.append((page.name, front[1]))
    table: dict[str, Macro] = {}
    for name, text in texts:
        if re.search(rf"^\s*({'|'.join(_KEYS)}):\s*$", text, re.MULTILINE | re.IGNORECASE):
            table |= dict(_definitions(_loaded(name, text), _MAX_DEPTH))
    return table


def _loaded(name: str, text: str) -> Any:
    import yaml

    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise DocumentError(f"{name}: its macros cannot be read: {' '.join(str(error).split())}") from None


def _definitions(tree: Any, depth: int) -> Iterator[tuple[str, Macro]]:
    for key, value in tree.items() if isinstance(tree, dict) and depth else ():
        if str(key).lower() not in _KEYS or not isinstance(value, dict):
            yield from _definitions(value, depth - 1)
            continue
        for name, meaning in value.items():
            body = meaning[0] if isinstance(meaning, list) and meaning else meaning
            if isinstance(body, str):
                count = max(map(int, re.findall(r"#(\d)", body)), default=0)
                yield "\\" + str(name).lstrip("\\"), Macro(tokens_of(body), ("",) * count)
