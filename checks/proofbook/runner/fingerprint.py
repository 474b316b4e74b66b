"""What decides the outcome of checking a result, as one hash: its content, the settings and the checker."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from inspect import isfunction
from typing import Any

from proofbook.language.encoding import TermWriter
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term
from proofbook.runner.loading import PACKAGE
from proofbook.runner.trusted import version_of, versions
from proofbook.search import STORED
from proofbook.settings import Settings
from proofbook.workbook.authoring.book import Item, Workbook
from proofbook.workbook.authoring.hints import Application
from proofbook.workbook.authoring.script import Place, Script
from proofbook.workbook.teaching.exercises import Exercise

# These state results or show them. No change to them can alter how a result is checked.
_NOT_THE_CHECKER = ("cli", "derivations", "render", "toolbox")


@cache
def checker_hash() -> str:
    """Of all the code and the libraries that can change how a result is checked."""
    digest = hashlib.sha256(json.dumps(versions()).encode())
    for path in sorted(PACKAGE.rglob("*.py")):
        if path.relative_to(PACKAGE).parts[0] not in _NOT_THE_CHECKER:
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    for path in sorted(STORED.glob("*.json")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def renderer_hash() -> str:
    """Of all that can change how the same results are shown."""
    digest = hashlib.sha256(json.dumps(version_of("math-core")).encode())
    for path in sorted((PACKAGE / "render").rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


class Fingerprint:
    """Runs a result's proof functions, and hashes their lines with the statement of each lemma that they use.

    Where the lines stand is kept apart in `places`, so moving them changes nothing.
    """

    def __init__(self, item: Item | Exercise, settings: Settings) -> None:
        self.places: list[Place] = []
        self.lemmas: list[str] = []  # the keys of the results that it mentions
        self._terms = TermWriter()
        content = [settings.digits, self._plain(vars(item)), self._terms.tables()]
        # A proof that is in hand stays good under another timeout or another search.
        self.content = hashlib.sha256(json.dumps(content).encode()).hexdigest()
        whole = [self.content, checker_hash(), asdict(settings)]
        self.hash = hashlib.sha256(json.dumps(whole).encode()).hexdigest()

    def _plain(self, value: Any) -> Any:
        if value is None or isinstance(value, (str, int)):
            return value
        if isinstance(value, Application) and not value.is_fact:
            self.lemmas.append(value.key)
        match value:
            case Term():
                return {"term": self._terms.term(value)}
            case Sort():
                return {"sort": self._terms.sort(value)}
            case Place():
                self.places.append(value)
                return None
            case list() | tuple():
                return list(map(self._plain, value))
            case Workbook():
                return value.id
            case Item():
                return [value.key, self._plain(value.claim)]
            case Mapping():
                return [[self._plain(key), self._plain(part)] for key, part in value.items()]
            case _ if isfunction(value):
                return self._plain(Script.written_by(value))
            case _ if hasattr(value, "__dict__"):
                return [type(value).__name__, self._plain(vars(value))]
        return repr(value)
