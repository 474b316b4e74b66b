"""Python source for a workbook that states the steps of a document."""

from __future__ import annotations

import builtins
import keyword
import re
from collections.abc import Iterator

from proofbook.documents.checking.rounds import Rounds
from proofbook.documents.entries import slug
from proofbook.documents.files import Sources, read_documents
from proofbook.documents.scopes.steps import CLAIM, STATEMENT
from proofbook.language import sorts as s
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.functions import FUNCTIONS
from proofbook.language.meaning import Claim, unfold
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, open_lam
from proofbook.settings import Settings

_INFIX = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "scale": "*",
    "div": "/",
    "pow": "**",
    "matmul": "@",
    "dot": "@",
}
_INFIX |= {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_LEVELS = {"<": 0, "<=": 0, ">": 0, ">=": 0, "+": 1, "-": 1, "*": 2, "/": 2, "@": 2, "**": 4}
_NEGATED, _ATOM = 3, 5
_CALLS = {
    "eq": "Eq",
    "ne": "Ne",
    "min": "Min",
    "max": "Max",
    "and": "And",
    "or": "Or",
    "not": "Not",
    "implies": "Implies",
}
_RANGED = {"sum": "Sum", "product": "Product", "integral": "Integral"}
_SHAPES = {"vector": "Vectors", "matrix": "Matrices", "symmetric": "SymmetricMatrices"}
_API = {
    *(
        *_CALLS.values(),
        *_RANGED.values(),
        *_SHAPES.values(),
        *[name for name in FUNCTIONS if "lambertw" not in name],
    ),
    *("Workbook", "Rational", "Reals", "Integers", "ForAll", "Derivative", "Limit", "E", "pi", "e", "oo"),
    *("symbols", "integers", "function", "random", "defined", "inverse", "trace", "outer"),
    *("floor", "ceiling", "sign", "binomial"),
}


class _Unwritable(Exception):
    """The API has no plain spelling for a term."""


class _Writer:
    def __init__(self) -> None:
        self.imports, self.names = {"Workbook"}, dict[Term, str]()
        self.declarations: list[str] = []

    def api(self, name: str) -> str:
        if name not in _API:
            raise _Unwritable
        self.imports.add(name)
        return name

    def sort(self, sort: Sort) -> str:
        if s.is_number(sort):
            return self.api("Integers" if sort == s.INT else "Reals")
        sizes = [
            str(s.size_of(size) or _quoted(size.name)) for size in sort.args[: 1 + (sort.kind == "matrix")]
        ]
        return f"{self.api(_SHAPES.get(sort.kind, ''))}({', '.join(sizes)})"

    def variable(self, x: Term) -> str:
        if x not in self.names:
            is_random = s.is_function(x.sort) and x.sort.args[0] == OUTCOME.sort
            sorts, rest = list[str](), x.sort.args[1] if is_random else x.sort
            while s.is_function(rest):
                sorts, rest = [*sorts, self.sort(rest.args[0])], rest.args[1]
            sorts += [self.sort(rest)] if sorts or not s.is_number(rest) else []
            maker = "function" if len(sorts) > 1 else "integers" if rest == s.INT else "symbols"
            maker = "random" if is_random else maker
            name = re.sub(r"\W", "_", x.name.replace("'", "_prime"))
            while (
                keyword.iskeyword(name)
                or name in (*_API, *self.names.values(), "book", "abs")
                or hasattr(builtins, name)
            ):
                name += "_"
            self.names[x] = name
            self.declarations.append(f"{name} = {self.api(maker)}({', '.join([_quoted(x.name), *sorts])})")
        return self.names[x]

    def at(self, level: int, term: Term) -> str:
        text, own = self.printed(term)
        return text if own >= level else f"({text})"

    def printed(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        if op == "num":
            if term.sort == s.INT:
                return str(term.data), _ATOM if term.data >= 0 else _NEGATED
            return f"{self.api('Rational')}({term.data.numerator}, {term.data.denominator})", _ATOM
        if op in _INFIX:
            level = _LEVELS[_INFIX[op]]
            parts = [self.at(level + (bool(n) != (op == "pow")), arg) for n, arg in enumerate(args)]
            if (
                args[0].op == "num"
                and args[0].sort == s.INT
                and args[1].op == "num"
                and args[1].sort == s.INT
            ):
                # Python would compute with two plain integers itself.
                parts[0] = f"{self.api('Rational')}({args[0].data})"
            return f" {_INFIX[op]} ".join(parts), level
        if op in ("neg", "minus_oo"):
            return "-" + (self.at(_NEGATED, args[0]) if args else self.api("oo")), _NEGATED
        return self.atom(term), _ATOM

    def atom(self, term: Term) -> str:
        op, args = term.op, term.args
        if op == "var":
            return self.variable(term)
        if op in ("pi", "e", "oo"):
            return self.api(op)
        if op in ("expect", "integrable") and args[0] == AMBIENT:
            mean = f"{self.api('E')}({self.at(0, args[1](OUTCOME))})"
            return mean if op == "expect" else f"{self.api('defined')}({mean})"
        if op == "invertible":
            return f"{self.api('defined')}({self.api('inverse')}({self.at(0, args[0])}))"
        if op == "apply" and args[1:] == (OUTCOME,):
            return self.variable(args[0])
        if op == "transpose":
            return f"{self.at(_ATOM, args[0])}.T"
        if args and args[0].op == "lam":
            return self.binder(term)
        if term.data is not None or op in ("vector", "matrix"):
            raise _Unwritable
        head = (
            self.variable(args[0])
            if op == "apply"
            else "abs"
            if op == "abs"
            else self.api(_CALLS.get(op, op))
        )
        return f"{head}({', '.join(self.at(0, arg) for arg in args[op == 'apply' :])})"

    def binder(self, term: Term) -> str:
        x, body = open_lam(term.args[0], *term.args[1:] if term.op != "derivative" else ())
        name, inside, rest = self.variable(x), self.at(0, body), [self.at(0, arg) for arg in term.args[1:]]
        if term.op in _RANGED:
            return f"{self.api(_RANGED[term.op])}({inside}, ({', '.join([name, *rest])}))"
        if term.op == "forall":
            return f"{self.api('ForAll')}({name}, {inside})"
        if term.op == "limit" or term.args[1:] == (x,):
            return (
                f"{self.api(term.op.capitalize())}({', '.join([inside, name, *rest[: term.op == 'limit']])})"
            )
        raise _Unwritable

    def claim(self, id: str, claim: Claim, details: dict[str, str]) -> Iterator[str]:
        parts = [_quoted(id), self.at(0, unfold(claim.statement))]
        if claim.givens:
            parts.append(f"given=[{', '.join(self.at(0, unfold(given)) for given in claim.givens)}]")
        yield from ("book.claim(", *[f"    {part}," for part in parts])
        yield from (*[f"    {key}={_quoted(value)}," for key, value in details.items()], ")")


def _quoted(text: str) -> str:
    return f'"{text}"' if text.isprintable() and not set(text) & set('"\\') else repr(text)


def _remark(text: str) -> str:
    return "# " + "".join(character if character.isprintable() else " " for character in text).rstrip()


def draft(sources: Sources, id: str, jobs: int = 1) -> str:
    """A claim for each step that was decided or held at test points, and a comment for any other.

    Raises `DocumentError`.
    """
    documents, writer, lines = read_documents(sources), _Writer(), list[str]()
    rounds = Rounds(documents, Settings(), jobs)
    rounds.run()
    for (index, number), outcome in sorted(rounds.outcomes.items()):
        step = documents[index].steps[number]
        place = f"{step.file}:{step.line}"
        lines += ["", _remark(f"{place}: {step.source}")]
        try:
            if not (outcome.is_exact and outcome.claim):
                verdict = outcome.verdict if step.role in (CLAIM, STATEMENT) else step.role
                lines.append(_remark(f"{verdict}: {outcome.fields.get('reason', '')}".rstrip(": ")))
                continue
            is_open = outcome.ruling is None
            details = {"at": place} | ({"open": "no proof is written yet"} if is_open else {})
            name = (
                f"{slug(step.file.rpartition('/')[2])}-{step.line}-{len(lines)}"
                if len(documents) > 1
                else f"step-{number + 1}"
            )
            lines += list(writer.claim(name, outcome.claim, details))
        except _Unwritable:
            lines.append(_remark(f"{outcome.verdict}, but it has to be stated by hand"))
    title = ", ".join(document.name for document in documents[:3])
    head = [
        '"""The steps of a document, with its definitions put in and its unstated conditions as givens."""',
        "",
    ]
    head += [f"from proofbook import {', '.join(sorted(writer.imports))}", ""]
    head += [f"book = Workbook({_quoted(id)}, title={_quoted(title)})", "", *writer.declarations]
    return "\n".join([*head, *lines]) + "\n"
