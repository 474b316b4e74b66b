"""Terms as a report shows them: each formula, and what its symbols stand for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from proofbook.language import build as b
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.compact import compact
from proofbook.language.latex import membership_to_latex, to_latex
from proofbook.language.meaning import Claim
from proofbook.language.memory import remembered
from proofbook.language.sorts import Sort, is_function, size_of, sort_variables
from proofbook.language.subterms import subterms
from proofbook.language.tables import readable_witness
from proofbook.language.terms import Term, call, num, open_lam, var
from proofbook.language.text import to_text
from proofbook.results import Definition, Formula


def formula(term: Term) -> Formula:
    """A term in both of its printed forms."""
    return {"latex": to_latex(term), "text": to_text(term)}


@remembered(1 << 14)
def _abbreviates(term: Term) -> bool:
    return term.op == "named" or any(map(_abbreviates, term.args))


@remembered(1 << 12)
def _equation(use: Term) -> Term:
    body, parameters = use.args[0], list[Term]()
    while body.op == "lam" and len(parameters) < len(use.args) - 1:
        parameter, body = open_lam(body, *parameters)
        parameters.append(parameter)
    if rest := use.args[1 + len(parameters) :]:  # It is a name for an unknown function.
        body = call(body, *rest)
    shown = Term("named", (use.args[0], *parameters, *rest), use.data)
    return (b.Iff if shown.sort == b.TRUE.sort else b.Eq)(shown, body)


def abbreviations(*terms: Term) -> list[Term]:
    """The equation of each abbreviation, at its own parameters. One symbol may have several."""
    found: dict[tuple[Term, str], Term] = {}
    seen: set[Term] = set()

    def visit(term: Term) -> None:
        if term in seen or not _abbreviates(term):
            return
        seen.add(term)
        if term.op == "named" and (term.args[0], term.data) not in found:
            found[term.args[0], term.data] = _equation(term)
        for part in [open_lam(term)[1]] if term.op == "lam" else term.args:
            visit(part)

    for term in terms:
        visit(term)
    return list(found.values())


def definitions(*terms: Term) -> list[Definition]:
    """Each abbreviation that is shown, once for each thing that it stands for."""
    return list({entry["text"]: entry for entry in map(definition, abbreviations(*terms))}.values())


def definition(equation: Term) -> Definition:
    """One of the equations that `abbreviations` gives."""
    return {**formula(equation), "symbol": equation.args[0].data}


def _parameters(sort: Sort) -> tuple[Sort, ...]:
    return (sort.args[0], *_parameters(sort.args[1])) if is_function(sort) else ()


def _shows(part: Term, *terms: Term) -> bool:
    """A notation such as the sup-norm hides the dimension that its definition has."""
    shown = (term.args[1:] if term.op == "named" and term.args[1:] else term.args for term in terms)
    return part in terms or any(_shows(part, *args) for args in shown if args)


def _meanings(claim: Claim) -> Iterator[tuple[str, tuple[Sort, ...], object]]:
    """Each symbol as it is printed, the sorts of its arguments, which a reader can see, and its meaning."""
    for term in subterms(claim.statement, *claim.givens, closed=False):
        if term.op == "var":
            yield to_latex(term), _parameters(term.sort), f"the variable {term.name} ({term.sort})"
        elif (
            term.op == "dim"
            and term.data.kind == "dimension"
            and _shows(term, claim.statement, *claim.givens)
        ):
            yield to_latex(term), (), f"the dimension {term.data}"
        elif term.op in ("pi", "e", "exp"):
            yield (r"\pi", (), "the number pi") if term.op == "pi" else ("e", (), "the base of exp")
    for equation in abbreviations(claim.statement, *claim.givens):
        shown = equation.args[0]
        yield shown.data, tuple(arg.sort for arg in shown.args[1:]), equation


def lookalikes(claim: Claim) -> str:
    """Says which two things in a claim would be printed alike. Empty if none would."""
    seen: dict[tuple[str, tuple[Sort, ...]], object] = {}
    for symbol, sorts, meaning in _meanings(claim):
        earlier = seen.setdefault((symbol, sorts), meaning)
        if earlier != meaning and str(earlier) != str(meaning):
            return f"{earlier} and {meaning} would both be printed as {symbol}"
    return ""


def ranges(variables: Iterable[Term]) -> list[Formula]:
    """What each variable ranges over. The probability space goes unsaid."""
    shown = [variable for variable in variables if variable != AMBIENT]
    return [{"latex": membership_to_latex(x), "text": f"{to_text(x)}: {x.sort}"} for x in shown]


def draw(point: Term, law: Term) -> Formula:
    """What a line about a typical point leaves unsaid."""
    if (point, law) == (OUTCOME, AMBIENT):
        return {"latex": r"\text{almost surely}", "text": "almost surely"}
    return {
        "latex": rf"\text{{for almost all }} {to_latex(point)} \sim {to_latex(law)}",
        "text": f"for almost all {to_text(point)} ~ {to_text(law)}",
    }


def witness_keys(
    claim: Claim, values: Sequence[tuple[Term, Term]], sorts: Sequence[tuple[Sort, Sort]] = ()
) -> dict[str, Any]:
    """`witness`, `witness_latex` and `witness_tables`, of `results.Checked`."""
    shown = [(x, compact(value)) for x, value in values if x in claim.variables]
    # A dimension that no value shows is part of the witness too.
    seen = {sort for x, _ in shown for sort in sort_variables(x.sort)}
    hidden = [(old, size_of(new)) for old, new in sorts if old.kind == "dimension" and old not in seen]
    names = {x.name for x, _ in shown}
    shown += [
        (var("dimension" if old.name in names else old.name), num(size)) for old, size in hidden if size
    ]
    keys: dict[str, Any] = {
        "witness": {x.name: to_text(value) for x, value in shown},
        "witness_latex": [f"{to_latex(x)} = {to_latex(value)}" for x, value in shown],
    }
    readable = readable_witness(dict(shown))
    if [line["latex"] for line in readable] != keys["witness_latex"]:
        keys["witness_tables"] = readable
    return keys
