"""What sympy's symbols assume, as givens. An assumption that cannot be stated is refused, never dropped."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from proofbook.language import build as b
from proofbook.language import randomness, vocabulary
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.independence import distribution
from proofbook.language.sorts import INT, SortError
from proofbook.language.sympy_bridge.reading import from_sympy, with_dimensions
from proofbook.language.terms import Term, lam, make, var
from proofbook.language.vocabulary import for_all

# What each says of a real number, if it is true and if it is false.
_SIGNS = {
    "positive": ("gt", "le"),
    "negative": ("lt", "ge"),
    "nonnegative": ("ge", "lt"),
    "nonpositive": ("le", "gt"),
    "zero": ("eq", "ne"),
    "nonzero": ("ne", "eq"),
}
_OF_EVERY_REAL = {
    **dict.fromkeys(("real", "extended_real", "complex", "finite", "commutative", "hermitian"), True),
    **dict.fromkeys(("infinite", "imaginary"), False),
}
_OF_EVERY_INTEGER = {
    **dict.fromkeys(("integer", "rational", "algebraic"), True),
    **dict.fromkeys(("noninteger", "irrational", "transcendental"), False),
}


def givens_of(*expressions: Any) -> tuple[Term, ...]:
    """What the symbols assume, such as x > 0 for a positive x. Being an integer is a sort."""
    plain = [e for e in expressions if isinstance(e, sympy.Basic) and not hasattr(e, "term")]
    parts = sorted({part for e in plain for part in _carriers(e)}, key=sympy.default_sort_key)
    _require_distinct_names(parts)
    givens = [given for part in parts for given in _assumed(part)]
    if drawn := [from_sympy(part) for part in parts if _distribution_of(part) is not None]:
        givens += b.conjuncts(randomness.mutually_independent(*drawn))
    return tuple(dict.fromkeys(with_sizes(givens, *plain)))


def with_sizes(terms: Iterable[Term], *expressions: Any) -> list[Term]:
    """The size n of a `MatrixSymbol` in any of the expressions is that dimension in all the terms."""
    matrices = [from_sympy(x) for e in expressions for x in _carriers(e) if isinstance(x, sympy.MatrixSymbol)]
    return [with_dimensions(term, *matrices) for term in terms]


def index_ranges(expression: Any) -> Term:
    """That each free `Idx` of an expression lies between its limits."""
    indices = {part for part in _carriers(expression) if isinstance(part, sympy.Idx)}
    return b.And(*[limit for i in sorted(indices, key=str) for limit in _assumed(i)])


def _carriers(expression: Any) -> Iterator[Any]:
    """The parts that may carry assumptions: free symbols, terms of sequences, and functions."""
    free = expression.free_symbols
    pending = [expression]
    while pending:
        if hasattr(part := pending.pop(), "term"):
            continue
        if isinstance(part, sympy.Indexed | AppliedUndef):
            yield part
            pending += part.indices if isinstance(part, sympy.Indexed) else part.args
        elif part.is_Symbol or isinstance(part, sympy.Idx | sympy.MatrixSymbol) or hasattr(part, "pspace"):
            if part in free:
                yield part
                pending += part.args[1] if isinstance(part, sympy.Idx) and len(part.args) > 1 else []
            if (stated := _distribution_of(part)) is not None:
                yield from _carriers(stated)
        else:
            pending += part.args


def _require_distinct_names(parts: list[Any]) -> None:
    seen: dict[str, Any] = {}
    for part in parts:
        owner = part.base.label if isinstance(part, sympy.Indexed) else part
        owner = part.func if isinstance(part, AppliedUndef) else owner
        if not part.is_Dummy and seen.setdefault(owner.name, owner) != owner:
            raise SortError(f"two of sympy's symbols are called {owner.name}, and they differ: rename one")


def _assumed(part: Any) -> list[Term]:
    x = from_sympy(part)
    if isinstance(part, sympy.Idx):
        limits = [
            -sympy.oo if part.lower is None else part.lower,
            sympy.oo if part.upper is None else part.upper,
        ]
        return list(b.conjuncts(b.between(x, from_sympy(limits[0]), from_sympy(limits[1]))))
    if isinstance(part, sympy.MatrixSymbol):
        sizes = [size for size in dict.fromkeys(part.shape) if size.is_Symbol]
        return [given for size in sizes for given in _assumed(size)]
    if hasattr(part, "pspace"):
        return _of_a_random_variable(part, x)
    if isinstance(part, sympy.Indexed):
        places = [var("i" + "'" * count, INT) for count in range(part.rank)]
        each = from_sympy(part.base[[sympy.Symbol(i.name, integer=True) for i in places]])
        return [for_all(places, given) for given in _stated(each, part.base.assumptions0, part.base)]
    if isinstance(part, AppliedUndef):
        sorts = vocabulary.parameter_sorts(x.args[0])
        places = [var("x" + "'" * count, sort) for count, sort in enumerate(sorts)]
        said = {key: value for key, value in part._kwargs.items() if key != "variable"}
        return [for_all(places, given) for given in _stated(x.args[0](*places), said, part.func)]
    return _stated(x, part._assumptions_orig, part)


def _stated(x: Term, assumptions: Mapping[str, bool | None], owner: Any) -> list[Term]:
    """The givens for these assumptions, less any that sympy deduces from the others."""
    said = {name: value for name, value in sorted(assumptions.items()) if value is not None}
    for name in sorted(
        said, key=lambda name: (name in _SIGNS and said[name], name in ("even", "odd", "integer"))
    ):
        others = {key: value for key, value in said.items() if key != name}
        if getattr(sympy.Dummy(**others), f"is_{name}", None) == said[name]:
            said = others
    return [given for name, value in said.items() for given in _statements(x, name, value, owner)]


def _statements(x: Term, name: str, value: bool, owner: Any) -> list[Term]:
    if _OF_EVERY_REAL.get(name) == value or (x.sort == INT and _OF_EVERY_INTEGER.get(name) == value):
        return []
    if signs := _SIGNS.get(name.removeprefix("extended_")):
        return [make(signs[0] if value else signs[1], x, 0)]
    if name in ("even", "odd"):
        return [make("eq" if value else "ne", x - 2 * b.floor(x / 2), int(name == "odd"))]
    if name in ("integer", "noninteger"):
        return [make("eq" if value == (name == "integer") else "ne", b.floor(x), x)]
    raise SortError(f"proofbook cannot state that {owner} has {name}={value}: use a symbol without it")


def _distribution_of(part: Any) -> Any:
    space = getattr(part, "pspace", None)
    if space is None or type(space).__name__ == "PSpace":
        return None
    if not hasattr(space, "distribution"):
        raise SortError(f"proofbook cannot state the distribution of {part}")
    return space.distribution


def _of_a_random_variable(part: Any, x: Term) -> list[Term]:
    stated = _distribution_of(part)
    if stated is None:
        return [randomness.surely(given) for given in _stated(x, part.symbol._assumptions_orig, part)]
    name = type(stated).__name__
    if name in _LAWS:
        law, conditions = _LAWS[name](*map(from_sympy, stated.args))
    elif getattr(stated, "is_symbolic", True) is False:
        masses = stated.dict.items()
        law, conditions = (
            make("finite", *[from_sympy(y) for value, mass in masses for y in (mass, value)]),
            [],
        )
    else:
        raise SortError(f"proofbook cannot state the {name} of {part}: use a RandomSymbol, with givens")
    if randomness.is_random(law):
        raise SortError(f"proofbook cannot state the distribution of {part}, whose parameters are random")
    return [*conditions, b.Eq(distribution(AMBIENT, lam(OUTCOME, x)), law)]


_LAWS: dict[str, Callable[..., tuple[Term, list[Term]]]] = {
    "NormalDistribution": lambda mean, deviation: (
        make("normal", mean, deviation**2),
        list(b.conjuncts(b.against("gt", deviation))),
    ),
    "UniformDistribution": lambda low, high: (make("uniform", low, high), []),
}
