"""Terms as plain text."""

from __future__ import annotations

from proofbook.language.terms import Term

_INFIX = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
    "pow": "^",
    "and": "and",
    "or": "or",
    "implies": "=>",
    "eq": "=",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
}


def to_text(term: Term, names: tuple[str, ...] = ()) -> str:
    if term.op == "num":
        return str(term.data)
    if term.op == "var":
        return term.name
    if term.op == "bound":
        return names[term.data[0]] if term.data[0] < len(names) else f"#{term.data[0]}"
    if term.op == "lam":
        return f"{term.hint} -> {to_text(term.args[0], (term.hint, *names))}"
    args = [to_text(arg, names) for arg in term.args]
    if term.op in _INFIX:
        return "(" + f" {_INFIX[term.op]} ".join(args) + ")"
    return f"{term.op}({', '.join(args)})" if args else term.op
