"""The general statements that a proof may use: the kernel's facts, and the toolbox's lemmas.

The toolbox is a workbook, and so lies above the search. It is read here as data, which `make library`
writes. That data is not trusted: the kernel replays each lemma that a verdict uses.
"""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from proofbook.kernel import FACTS, Judgement, Refusal, judge, settle
from proofbook.kernel.logic.instances import Sorts, Values, instance
from proofbook.language.encoding import DamagedData, TermReader
from proofbook.language.meaning import Claim
from proofbook.language.terms import Operand, Term, as_term
from proofbook.replay.encoding import ProofReader
from proofbook.search.core.assignment import Assignment
from proofbook.search.core.steps import Forward, need

TOOLBOX = "toolbox/"
STORED = Path(__file__).parents[2] / "toolbox" / "stored"

_HIDDEN: ContextVar[frozenset[str]] = ContextVar("hidden", default=frozenset())


@dataclass(frozen=True)
class Entry:
    """A fact by its name, or a result by its key."""

    key: str
    claim: Claim
    is_fact: bool = False

    @cached_property
    def formula(self) -> Term:
        return FACTS[self.key].formula if self.is_fact else self.claim.formula

    def step(self, values: Values, sorts: Sorts = ()) -> tuple[str, tuple[Any, ...]]:
        """The rule that adds an instance, and its parameters."""
        if self.is_fact:
            return "fact", (self.key, values, sorts)
        return "lemma", (self.key, self.formula, values, sorts)

    def add(self, forward: Forward, values: Values, sorts: Sorts) -> Term:
        """Add an instance, with its hypotheses still to be proved, and return it."""
        forward.step(*self.step(values, sorts))
        return instance(self.formula, values, sorts)


@cache
def _lemmas() -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for path in sorted(STORED.glob("*.json")):
        tables = json.loads(path.read_bytes())
        reader = TermReader(tables)
        found |= {key: Entry(key, reader.claim(claim)) for key, claim in tables["lemmas"].items()}
    return found


@cache
def _fact(name: str) -> Entry:
    return Entry(name, FACTS[name].shown, True)


def entry_named(name: str) -> Entry | None:
    """A fact, or else a toolbox lemma by its name in Python, such as `jensen_exp`."""
    if name in FACTS:
        return _fact(name)
    key = TOOLBOX + name.replace("_", "-")
    return None if key in _HIDDEN.get() else _lemmas().get(key)


def entries() -> list[Entry]:
    """All that may be used now, lemmas first."""
    hidden = _HIDDEN.get()
    return [*[entry for key, entry in _lemmas().items() if key not in hidden], *map(_fact, FACTS)]


@contextmanager
def hiding(keys: Iterable[str]) -> Iterator[None]:
    """A lemma is proved without itself and the lemmas after it, so that no proof is circular."""
    token = _HIDDEN.set(_HIDDEN.get().union(keys))
    try:
        yield
    finally:
        _HIDDEN.reset(token)


def add_fact(forward: Forward, name: str, /, **values: Operand) -> Term:
    """Add an instance of a fact or a lemma, with its sorts inferred from the values, and return it."""
    entry, assignment = need(entry_named(name)), Assignment()
    by_name = {variable.name: variable for variable in entry.formula.free}
    for key, value in values.items():
        assignment.assign(by_name[key], as_term(value))
    return entry.add(forward, *assignment.parameters)


def proof_path(key: str) -> Path:
    return STORED / "proofs" / f"{key.removeprefix(TOOLBOX)}.json.gz"


def stored_run(key: str) -> Any:
    """What checking a toolbox lemma gave when it was stored, or None."""
    is_stored = key.startswith(TOOLBOX) and key in _lemmas() and proof_path(key).exists()
    return json.loads(gzip.decompress(proof_path(key).read_bytes())) if is_stored else None


@cache
def _replayed(key: str) -> Judgement | None:
    if (run := stored_run(key)) is None:
        return None
    try:
        evidence = ProofReader(run["stored"]).evidence(run["stored"]["rulings"]["statement"]["evidence"])
        return judge(_lemmas()[key].claim, evidence)
    except (Refusal, DamagedData):
        return None


def lemmas_under(judgements: Iterable[Judgement]) -> dict[str, Judgement]:
    """The kernel's judgement on each toolbox lemma that these rest on, however deep."""
    found: dict[str, Judgement] = {}
    pending = list(judgements)
    while pending:
        for key, _ in pending.pop().basis.lemmas:
            if key not in found and (judgement := _replayed(key)):
                found[key] = judgement
                pending.append(judgement)
    return found


def settled(judgement: Judgement) -> tuple[str, str]:
    """The verdict once the lemmas under it are replayed, and the reason if one of them lowers it."""
    return settle({**lemmas_under([judgement]), "": judgement})[""]
