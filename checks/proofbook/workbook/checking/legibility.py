"""Refuses a claim in which two things would be printed alike, so that what is shown is what is checked."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook.language.formulas import abbreviations
from proofbook.language.latex import to_latex
from proofbook.language.meaning import Claim
from proofbook.language.sorts import Sort, is_function
from proofbook.language.terms import subterms
from proofbook.workbook.authoring.hints import WorkbookError


def _parameters(sort: Sort) -> tuple[Sort, ...]:
    return (sort.args[0], *_parameters(sort.args[1])) if is_function(sort) else ()


def _meanings(claim: Claim) -> Iterator[tuple[str, tuple[Sort, ...], object]]:
    """Each symbol as it is printed, the sorts of its arguments, which a reader can see, and its meaning."""
    for term in subterms(claim.statement, *claim.givens, closed=False):
        if term.op == "var":
            yield to_latex(term), _parameters(term.sort), f"the variable {term.name} ({term.sort})"
        elif term.op == "dim" and term.data.kind == "dimension":
            yield to_latex(term), (), f"the dimension {term.data}"
        elif term.op in ("pi", "e", "exp"):
            yield (r"\pi", (), "the number pi") if term.op == "pi" else ("e", (), "the base of exp")
    for equation in abbreviations(claim.statement, *claim.givens):
        shown = equation.args[0]
        yield shown.data, tuple(arg.sort for arg in shown.args[1:]), equation


def require_legible(claim: Claim) -> None:
    seen: dict[tuple[str, tuple[Sort, ...]], object] = {}
    for symbol, sorts, meaning in _meanings(claim):
        earlier = seen.setdefault((symbol, sorts), meaning)
        if earlier != meaning and str(earlier) != str(meaning):
            raise WorkbookError(f"{earlier} and {meaning} would both be printed as {symbol}: rename one")
