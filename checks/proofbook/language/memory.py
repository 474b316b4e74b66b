"""Remembers what functions of terms gave, in such a way that remembering changes no result.

Equal terms may name their bound variables differently. A cache that went by equality would hand one
caller the names of another, and what a search finds would depend on what ran before it. These go by
identity, which loses little, since `Term` gives back the same object for the same tree.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def _identity(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple([id(part) if hasattr(part, "hint") else _identity(part) for part in value])
    if isinstance(value, str | int):
        return type(value), value
    return _identity(tuple(vars(value).values())) if is_dataclass(value) else id(value)


def remembered(size: int) -> Callable[[Function], Function]:
    """Keep up to `size` results, each with its arguments, so that no other object can take their ids."""

    def decorate(function: Function) -> Function:
        table: dict[Any, tuple[Any, Any]] = {}

        def compute(key: Any, arguments: tuple[Any, ...]) -> Any:
            result = function(*arguments)
            if len(table) >= size:
                table.clear()
            table[key] = result, arguments
            return result

        def of_term(term: Any) -> Any:
            entry = table.get(id(term))
            return compute(id(term), (term,)) if entry is None else entry[0]

        def of_terms(*terms: Any) -> Any:
            entry = table.get(key := tuple(map(id, terms)))
            return compute(key, terms) if entry is None else entry[0]

        def of_anything(*arguments: Any) -> Any:
            entry = table.get(key := _identity(arguments))
            return compute(key, arguments) if entry is None else entry[0]

        # The first two are short cuts, for the calls that are made millions of times.
        takes = [kind for name, kind in function.__annotations__.items() if name != "return"]
        chosen = of_term if takes == ["Term"] else of_terms if {*takes} <= {"Term", "bool"} else of_anything
        return cast(Function, wraps(function)(chosen))

    return decorate
