"""Remembers what functions of terms gave, in such a way that remembering changes no result.

Equal terms may name their bound variables differently. A cache that went by equality would hand one
caller the names of another, and what a search finds would depend on what ran before it. These go by
identity, which loses little, since `Term` gives back the same object for the same tree.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from inspect import CO_VARARGS
from typing import Any, TypeVar, cast

from proofbook.language.sorts import Sort

Function = TypeVar("Function", bound=Callable[..., Any])


def _identity(value: Any) -> Any:
    if type(value) is Sort:
        return value
    if isinstance(value, tuple):
        return tuple([id(part) if hasattr(part, "hint") else _identity(part) for part in value])
    if isinstance(value, str | int):
        return type(value), value
    return _identity(tuple(vars(value).values())) if is_dataclass(value) else id(value)


def remembered(size: int, by_parts: bool = False) -> Callable[[Function], Function]:
    """Keep up to `size` results, each with its arguments, so that no other object can take their ids.

    With `by_parts`, an argument that is a tuple, a goal, a string or an integer goes by what it holds.
    """

    def decorate(function: Function) -> Function:
        table: dict[Any, tuple[Any, Any]] = {}

        def compute(key: Any, arguments: tuple[Any, ...]) -> Any:
            result = function(*arguments)
            if len(table) >= size:
                table.clear()
            table[key] = result, arguments
            return result

        def of_one(term: Any) -> Any:
            entry = table.get(id(term))
            return compute(id(term), (term,)) if entry is None else entry[0]

        def of_two(first: Any, second: Any) -> Any:
            entry = table.get(key := (id(first), id(second)))
            return compute(key, (first, second)) if entry is None else entry[0]

        def of_several(*arguments: Any) -> Any:
            entry = table.get(key := _identity(arguments) if by_parts else tuple(map(id, arguments)))
            return compute(key, arguments) if entry is None else entry[0]

        code = function.__code__
        count = 0 if by_parts or code.co_flags & CO_VARARGS or function.__defaults__ else code.co_argcount
        by_count: dict[int, Callable[..., Any]] = {1: of_one, 2: of_two}
        return cast(Function, wraps(function)(by_count.get(count, of_several)))

    return decorate
