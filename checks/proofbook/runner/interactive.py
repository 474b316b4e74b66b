"""`proofbook.check`, for scripts and notebooks."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import sympy

from proofbook import results
from proofbook.language.build import TRUE, Implies
from proofbook.language.declarations import FINITE_READING, Glossary, free_indices, readings
from proofbook.language.meaning import Claim
from proofbook.language.parser import glossary_of, parse_statements
from proofbook.language.sorts import INT, SortError, is_number, sort_variables
from proofbook.language.subscripts import split
from proofbook.language.sympy_bridge import givens_of, index_ranges, with_sizes
from proofbook.language.terms import Term, substitute, var, variables
from proofbook.language.tokens import plain_name
from proofbook.render import notebook
from proofbook.settings import Settings
from proofbook.workbook.authoring.book import SYMPY_READING, Item
from proofbook.workbook.authoring.expressions import Expression, statement_of
from proofbook.workbook.checking.in_process import check_claim, check_result
from proofbook.workbook.checking.legibility import require_legible


class Verdict:
    """What `check` found. It is true only if the claim is proved or cited."""

    def __init__(self, record: results.ItemRecord) -> None:
        self._record = record
        self.verdict: str = record["verdict"]
        self.method: str = record["method"]
        self.witness: dict[str, str] = dict(record.get("witness", {}))
        self.conditions: list[str] = list(record.get("conditions", []))
        self.readings: list[str] = list(record.get("readings", []))

    def __bool__(self) -> bool:
        return self.verdict in ("proved", "cited")

    def __repr__(self) -> str:
        tables = [row["text"] for row in self._record.get("witness_tables", [])]
        at = ", ".join(
            tables or [f"{name} = {value}" for name, value in self._record.get("witness", {}).items()]
        )
        notes = [f"witness {at}"] if at else []
        if FINITE_READING in self.readings:
            notes.append("expectations are taken to be finite")
        return f"<{self.verdict}: {'; '.join([self._record['text'], *notes])}>"

    def _repr_markdown_(self) -> str:
        return notebook.result_markdown(self._record)


def _listed(value: Any) -> list[Any]:
    several = isinstance(value, Iterable) and not isinstance(value, str | sympy.Basic)
    return list(value) if several else [value]


def _built(written: list[Any], respell: bool) -> tuple[dict[int, Term], list[Term]]:
    """The term for each expression, by its place, and what their symbols assume.

    With `respell`, each symbol is named as text would name it, so that `θ` is one symbol in both.
    """
    built = {place: statement_of(part) for place, part in enumerate(written) if not isinstance(part, str)}
    for place, term in built.items():
        if place and _is_plain_sympy(written[place]) and free_indices(term):
            built[place] = Implies(index_ranges(written[place]), term)
    plain = list(filter(_is_plain_sympy, written))
    terms = [*with_sizes(built.values(), *plain), *givens_of(*plain)]
    require_legible(Claim(TRUE, tuple(terms[: len(built)])))
    if respell:
        names = {x: var(plain_name(re.sub(r"^\\(?=\w+$)", "", x.name)), x.sort) for x in variables(*terms)}
        if len(set(names.values())) < len(names):
            raise ValueError("two symbols have one name in text, as θ and theta do: rename one")
        terms = [substitute(term, names) for term in terms]
    return dict(zip(built, terms, strict=False)), terms[len(built) :]


def _require_shared_names(read: list[Term], built: Iterable[Term]) -> None:
    """Text must not have a number of its own where it seems to name a part of an expression."""
    theirs = variables(*built)
    sizes = {size.name for x in theirs for size in sort_variables(x.sort) if size.kind == "dimension"}
    sequences = {x.name for x in theirs if x.sort.kind == "sequence"}
    for x in variables(*read):
        base, subscript = split(x.name)
        if x in theirs or not is_number(x.sort):
            continue
        if x.name in sizes:
            raise ValueError(f"{x.name} is the size of a matrix, which text cannot name: use its symbol")
        if base in sequences and (subscript.isdecimal() or len(subscript) == 1):
            raise ValueError(f"write {base}[{subscript}] for a term of the sequence {base}")


def _claim_of(written: list[Any], integers: list[str], declare: list[str]) -> Claim:
    texts = {place: part for place, part in enumerate(written) if isinstance(part, str)}
    built, implied = _built(written, respell=bool(texts or declare))
    free = variables(*built.values())
    if reals := [x.name for x in free if x.name in integers and x.sort != INT]:
        raise ValueError(
            f"integers= applies to text: make the symbol {reals[0]} an integer where it is created"
        )
    whole = [*integers, *[x.name for x in free if x.sort == INT]]
    glossary = Glossary(glossary_of(declare, integers).declarations, map(plain_name, whole))
    try:
        adopted = glossary.adopt([*built.values(), *implied])
        terms = dict(zip(built, adopted, strict=False))
        terms |= zip(texts, parse_statements(list(texts.values()), glossary) if texts else (), strict=True)
        _require_shared_names([terms[place] for place in texts], built.values())
        # A workbook's expression says ForAll where it means it.
        exact = [place for place in terms if place and isinstance(written[place], Expression)]
        givens = [terms[place] for place in sorted(terms) if place and place not in exact]
        return glossary.close(terms[0], givens, [*adopted[len(built) :], *[terms[place] for place in exact]])
    except SortError as error:
        raise ValueError(str(error)) from None


def _is_plain_sympy(value: Any) -> bool:
    return isinstance(value, sympy.Basic) and not isinstance(value, Expression)


def check(
    claim: Any,
    given: Any = (),
    *,
    integers: str | Iterable[str] = (),
    declare: str | Iterable[str] = (),
    timeout: float = Settings.timeout,
) -> Verdict:
    """Check a claim, written as text or as an expression, or a workbook's result with its proof.

    `given` is one hypothesis or several. `integers` names the variables of the text that are integers.
    `declare` is one declaration or several, such as `"random X, Y"` or `"convex f"`.
    Text that cannot be read raises a `ValueError` that points at the place.
    """
    if not 0 < timeout <= 86_400:
        raise ValueError("timeout is a number of seconds above 0 and up to 86400")
    names = integers.replace(",", " ").split() if isinstance(integers, str) else list(integers)
    written, settings = [claim, *_listed(given)], Settings(timeout)
    if isinstance(claim, Item):
        if len(written) > 1 or names or declare:
            raise ValueError(f"{claim.id} states its own hypotheses, and takes no more")
        return Verdict(check_result(claim, settings))
    if claim is sympy.true or claim is sympy.false:
        raise ValueError("sympy has already decided this comparison: write it as text, or unevaluated")
    stated = _claim_of(written, names, _listed(declare))
    if not isinstance(claim, str):
        require_legible(stated)
    record = check_claim(stated, settings)
    record["readings"] = readings(stated)
    if any(map(_is_plain_sympy, written)):
        record["readings"].append(SYMPY_READING)
    return Verdict(record)
