"""`proofbook.check`, for scripts and notebooks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import sympy

from proofbook import results
from proofbook.language.build import conjuncts
from proofbook.language.meaning import Claim
from proofbook.language.parser import parse_relation
from proofbook.language.sorts import INT
from proofbook.language.sympy_bridge import givens_of
from proofbook.language.terms import variables
from proofbook.render import notebook, words
from proofbook.settings import Settings
from proofbook.workbook.authoring.book import SYMPY_READING, Item
from proofbook.workbook.authoring.expressions import Expression, statement_of
from proofbook.workbook.checking.in_process import check_claim, check_result
from proofbook.workbook.checking.legibility import require_legible


class Verdict:
    """What `check` found. It is true only if the claim is proved or cited."""

    def __init__(self, record: results.Item) -> None:
        self._record = record
        self.verdict: str = record["verdict"]
        self.method: str = record["method"]
        self.witness: dict[str, str] = dict(record.get("witness", {}))
        self.conditions: list[str] = list(record.get("conditions", []))

    def __bool__(self) -> bool:
        return self.verdict in ("proved", "cited")

    def __repr__(self) -> str:
        at = ", ".join(value["text"] for value in words.witness(self._record))
        return f"<{self.verdict}: {self._record['text']}{f'; witness {at}' if at else ''}>"

    def _repr_markdown_(self) -> str:
        return notebook.result_markdown(self._record)


def _listed(value: Any) -> list[Any]:
    several = isinstance(value, Iterable) and not isinstance(value, str | sympy.Basic)
    return list(value) if several else [value]


def _claim_of(written: list[Any], integers: list[str]) -> Claim:
    built = {place: statement_of(part) for place, part in enumerate(written) if not isinstance(part, str)}
    free = variables(*built.values())
    if reals := [x.name for x in free if x.name in integers and x.sort != INT]:
        raise ValueError(
            f"integers= applies to text: make the symbol {reals[0]} an integer where it is created"
        )
    whole = [*integers, *[x.name for x in free if x.sort == INT]] if len(built) < len(written) else []
    statement, *givens = (
        built[i] if i in built else parse_relation(part, whole) for i, part in enumerate(written)
    )
    implied = givens_of(*filter(_is_plain_sympy, written))
    return Claim(
        statement, tuple(dict.fromkeys([*implied, *[p for given in givens for p in conjuncts(given)]]))
    )


def _is_plain_sympy(value: Any) -> bool:
    return isinstance(value, sympy.Basic) and not isinstance(value, Expression)


def check(
    claim: Any, given: Any = (), *, integers: str | Iterable[str] = (), timeout: float = Settings.timeout
) -> Verdict:
    """Check a claim, written as text or as an expression, or a workbook's result with its proof.

    `given` is one hypothesis or several. `integers` names the variables of the text that are integers.
    Text that cannot be read raises a `ValueError` that points at the place.
    """
    if not 0 < timeout <= 86_400:
        raise ValueError("timeout is a number of seconds above 0 and up to 86400")
    names = integers.replace(",", " ").split() if isinstance(integers, str) else list(integers)
    written, settings = [claim, *_listed(given)], Settings(timeout)
    if isinstance(claim, Item):
        if len(written) > 1 or names:
            raise ValueError(f"{claim.id} states its own hypotheses, and takes no more")
        return Verdict(check_result(claim, settings))
    stated = _claim_of(written, names)
    if not isinstance(claim, str):
        require_legible(stated)
    record = check_claim(stated, settings)
    record["readings"] = [SYMPY_READING] if any(map(_is_plain_sympy, written)) else []
    return Verdict(record)
