"""Starts a new workbook."""

from __future__ import annotations

import re
from pathlib import Path

from proofbook.runner.loading import MARKER, MARKER_TEXT

_STARTER = '''\
"""A workbook to start from. Replace these results with those of your text."""

from proofbook import E, P, Workbook, defined, exp, log, random, symbols

book = Workbook("{id}", title="My first workbook", source="Author, title and year")

x, c = symbols("x c")
X = random("X")

# The prover settles a claim about numbers unaided.
tangent = book.lemma("tangent", 1 + x <= exp(x), at="eq. (1)")


# A proof is a chain, with a line a step. The kernel checks each line; the words are comments.
@book.theorem("tail", P(X >= c) <= E(exp(X)) / (1 + c), given=[c > 0, defined(E(exp(X)))], at="Theorem 1")
def tail(proof):
    proof.start(P(X >= c))
    proof.le(E(exp(X - c)), "the indicator lies under the exponential")
    proof.eq(E(exp(X)) / exp(c), "linearity")
    proof.le(E(exp(X)) / (1 + c), "the tangent at 0", by=tangent(x=c))


# State a claim as the text prints it. If it is refuted, a finding says why and names a repair.
printed = book.claim("log-bound", log(x) < x - 1, given=[x > 0], at="eq. (2)")
repaired = book.lemma("log-bound-repaired", log(x) <= x - 1, given=[x > 0])
book.finding(
    "strict-sign",
    printed,
    title="The inequality is not strict",
    kind="slip",
    why="Both sides are 0 at x = 1.",
    repair=repaired,
)
'''


def workbook_id(folder: Path) -> str:
    """An id for a new workbook, from the name of its folder."""
    return "-".join(re.findall("[a-z0-9]+", folder.resolve().name.lower())) or "workbook"


def starter(folder: Path) -> str:
    """The code of a small workbook that passes as it is."""
    return _STARTER.format(id=workbook_id(folder))


def write_workbook(folder: Path, code: str) -> Path:
    """Writes the code, and the file that marks the folder as a workbook."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "__init__.py").write_text(code, encoding="utf-8")
    (folder / MARKER).write_text(MARKER_TEXT, encoding="utf-8")
    return folder / "__init__.py"
