"""Writes checked terms and proofs down as the entries of `results.json`."""

from __future__ import annotations

from pathlib import Path

from proofbook.language import build as b
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.latex import membership_to_latex
from proofbook.language.meaning import Claim
from proofbook.language.memory import remembered
from proofbook.language.terms import Term, open_lam
from proofbook.results import Formula
from proofbook.search.explain.summaries import formula, method, nodes, outline, used
from proofbook.workbook.authoring.script import Block

__all__ = [
    "abbreviations",
    "definitions",
    "draw",
    "formula",
    "method",
    "nodes",
    "outline",
    "ranges",
    "relative_path",
    "used",
]


def relative_path(file: str) -> str:
    """From the workbook's own folder down, so that the results name no place on one machine."""
    path = Path(file)
    root = path.parent
    while (root / "__init__.py").exists():
        root = root.parent
    anchor = root.parent if root.name == "derivations" else root
    return path.relative_to(anchor).as_posix()


@remembered(1 << 14)
def _abbreviates(term: Term) -> bool:
    return term.op == "named" or any(map(_abbreviates, term.args))


def abbreviations(*terms: Term) -> list[Term]:
    """The equation of each abbreviation, at its own parameters. One symbol may have several."""
    found: dict[tuple[Term, str], Term] = {}
    seen: set[Term] = set()

    def visit(term: Term) -> None:
        if term in seen or not _abbreviates(term):
            return
        seen.add(term)
        if term.op == "named" and (term.args[0], term.data) not in found:
            body, parameters = term.args[0], list[Term]()
            for _ in term.args[1:]:
                parameter, body = open_lam(body, *parameters)
                parameters.append(parameter)
            shown = Term("named", (term.args[0], *parameters), term.data)
            found[term.args[0], term.data] = (b.Iff if shown.sort == b.TRUE.sort else b.Eq)(shown, body)
        for part in [open_lam(term)[1]] if term.op == "lam" else term.args:
            visit(part)

    for term in terms:
        visit(term)
    return list(found.values())


def definitions(*terms: Term) -> list[Formula]:
    """Each abbreviation that is shown, once for each thing that it stands for."""
    return list({entry["text"]: entry for entry in map(formula, abbreviations(*terms))}.values())


def draw(block: Block) -> str:
    """What a line about a typical point leaves unsaid."""
    (x,) = block.variables
    return "almost surely" if (x, block.law) == (OUTCOME, AMBIENT) else f"for almost all {x} ~ {block.law}"


def ranges(claim: Claim) -> list[Formula]:
    shown = [variable for variable in claim.variables if variable != AMBIENT]
    return [{"latex": membership_to_latex(x), "text": f"{x.name}: {x.sort}"} for x in shown]
