"""The list of what an audit takes on trust."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from importlib import metadata

from proofbook.kernel import FACTS, RULES, Basis, Fact
from proofbook.language.build import And, Implies
from proofbook.language.latex import to_latex
from proofbook.results import Trusted, TrustedEntry
from proofbook.version import VERSION

_LIBRARIES = ("z3-solver", "python-flint", "sympy", "mpmath", "numpy")


def versions() -> dict[str, str]:
    """Of proofbook, and of the libraries that a check uses."""
    return {"proofbook": VERSION, **{name: version_of(name) for name in _LIBRARIES}}


def version_of(library: str) -> str:
    """As its distribution gives it."""
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:  # Some distributions package a library under another name.
        return "unknown"


def trusted(bases: Iterable[Basis]) -> Trusted:
    """Every rule, and the facts that some proof uses."""
    used = {name for basis in bases for name in basis.facts}
    facts = [FACTS[name] for name in sorted(used)]
    return {
        "rules": [{"name": name, "about": _about(RULES[name])} for name in sorted(RULES)],
        "facts": list(map(_entry, facts)),
        "citations": [],
        "versions": versions(),
    }


def _about(rule: object) -> str:
    return " ".join((inspect.getdoc(rule) or "").split())


def _entry(fact: Fact) -> TrustedEntry:
    formula = Implies(And(*fact.shown.givens), fact.shown.statement)
    return {"name": fact.name, "about": fact.about, "latex": to_latex(formula)}
