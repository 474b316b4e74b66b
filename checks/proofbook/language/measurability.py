"""Derives measurability from the shape of a term, so that it is never assumed.

All spaces are standard Borel. Arithmetic, countable sums and quantifiers, and integration against a law
keep a function Borel, and keep it universally measurable. One supremum or quantifier over an uncountable
space takes a Borel function to a universally measurable one (the projection theorem); a second may not.
"""

from __future__ import annotations

from proofbook.language.memory import remembered
from proofbook.language.sorts import INT, is_function
from proofbook.language.terms import Term, open_lam

_BOREL, _UNIVERSAL, _UNKNOWN = range(3)
_AGAINST_A_LAW = ("expect", "integrable", "variance", "almost", "bind", "conditional")


@remembered(1 << 12)
def is_measurable(function: Term, borel: bool = False) -> bool:
    """Whether a closed `lam` or a function variable is jointly measurable in its parameters."""
    parameters: set[Term] = set()
    while function.op == "lam":
        x, function = open_lam(function, *parameters)
        parameters.add(x)
    if is_function(function.sort):
        return not borel or _is_borel_symbol(function)
    # Every function on the integers is Borel.
    if parameters and all(x.sort == INT for x in parameters):
        return True
    return _level(function, frozenset(parameters)) <= (_BOREL if borel else _UNIVERSAL)


def _is_borel_symbol(symbol: Term) -> bool:
    sort, countable, declared = symbol.sort, True, True
    while is_function(sort):
        countable &= sort.args[0] == INT
        declared &= sort.kind == "borel"
        sort = sort.args[1]
    return countable or declared


def _level(term: Term, moving: frozenset[Term], inside: Term | None = None) -> int:
    """How regular `term` is in the `moving` variables.

    Within a projection over `inside`, a part that does not mention it is a parameter of the projection:
    it is composed from outside, so it need only be universally measurable.
    """
    if term.free.isdisjoint(moving):
        return _BOREL
    if inside is not None and _is_parameter(term, moving, inside):
        return _BOREL if _level(term, moving) <= _UNIVERSAL else _UNKNOWN
    if term.op == "var":
        return _UNKNOWN if is_function(term.sort) else _BOREL
    if term.op in ("named", "defined"):
        return _UNKNOWN
    own = _UNIVERSAL if term.op == "apply" and not _is_borel_symbol(term.args[0]) else _BOREL
    return max(own, *[_argument_level(term, arg, moving, inside) for arg in term.args])


def _is_parameter(term: Term, moving: frozenset[Term], inside: Term) -> bool:
    # Variables bound within the projection are marked, since a part that uses one cannot be taken outside.
    return inside not in term.free and not any(v.name.startswith("\0") for v in term.free & moving)


def _argument_level(parent: Term, arg: Term, moving: frozenset[Term], inside: Term | None) -> int:
    if arg.op != "lam":
        return _level(arg, moving, inside)
    if is_function(arg.data):
        return _UNKNOWN
    projects = arg.data != INT and parent.op not in _AGAINST_A_LAW
    if projects and inside is not None:
        return _UNKNOWN
    x, body = open_lam(Term("lam", arg.args, arg.data, "x" if inside is None else "\0"), *moving)
    if not projects:
        return _level(body, moving | {x}, inside)
    return _UNIVERSAL if _level(body, moving | {x}, x) == _BOREL else _UNKNOWN
