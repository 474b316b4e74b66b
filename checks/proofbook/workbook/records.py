"""Writes checked terms and proofs down as the entries of `results.json`."""

from __future__ import annotations

from pathlib import Path

from proofbook.language import build as b
from proofbook.language.latex import membership_to_latex
from proofbook.language.meaning import Claim
from proofbook.language.terms import Term, call, open_lam, subterms
from proofbook.results import Formula
from proofbook.search.summaries import formula, method, nodes, outline, used
from proofbook.workbook.expressions import AMBIENT

__all__ = ["definitions", "formula", "method", "nodes", "outline", "ranges", "relative_path", "used"]


def relative_path(file: str) -> str:
    """From the workbook's own folder down, so that the results name no place on one machine."""
    path = Path(file)
    root = path.parent
    while (root / "__init__.py").exists():
        root = root.parent
    anchor = root.parent if root.name == "derivations" else root
    return path.relative_to(anchor).as_posix()


def definitions(*terms: Term) -> list[Formula]:
    """Each abbreviation that is shown, once, at its own parameters."""
    found: dict[str, Formula] = {}

    def visit(term: Term) -> None:
        if term.op == "lam":
            visit(open_lam(term)[1])
            return
        if term.op == "named" and term.data not in found:
            body, parameters = term.args[0], []
            for _ in term.args[1:]:
                parameter, body = open_lam(body)
                parameters.append(parameter)
            shown = Term("named", (term.args[0], *parameters), term.data)
            same = b.Iff if shown.sort == b.TRUE.sort else b.Eq
            found[term.data] = formula(same(shown, call(term.args[0], *parameters)))
        for arg in term.args:
            if any(part.op == "named" for part in subterms(arg, closed=False)):
                visit(arg)

    for term in terms:
        visit(term)
    return list(found.values())


def ranges(claim: Claim) -> list[Formula]:
    shown = [variable for variable in claim.variables if variable != AMBIENT]
    return [{"latex": membership_to_latex(x), "text": f"{x.name}: {x.sort}"} for x in shown]
