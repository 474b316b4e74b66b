"""The sorts of terms.

Every value sort is a non-empty standard Borel space. A `space` or a `dimension` is a sort variable: a
statement that mentions one holds for every such space, or every dimension from 1 up.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

# No letter that looks like a Latin one, and no superscript that could be a power.
_LETTER = r"A-Za-zαβγδεζηθκλμξπρστφχψωϵϑϕℓΓΔΘΛΞΠΣΦΨΩ_"
_PLAIN_NAME = re.compile(rf"∇?[{_LETTER}][{_LETTER}0-9₀-₉']*")


def is_plain_name(name: str) -> bool:
    """Whether a name can only be read as one symbol."""
    return _PLAIN_NAME.fullmatch(name) is not None


def quoted(name: str) -> str:
    """How a name is printed if it could be read as a formula, a number or another name."""
    return "“" + "".join(c if c.isprintable() and c not in "“”" else ascii(c)[1:-1] for c in name) + "”"


class SortError(TypeError):
    """An operation was given arguments that it does not take."""


class Sort(NamedTuple):
    """A kind, with the sorts that it is built from, or with a name."""

    kind: str
    args: tuple[Sort, ...] = ()
    name: str = ""

    @property
    def needs_quotes(self) -> bool:
        """Whether it is a sort variable whose name could be read as something else."""
        is_plain = is_plain_name(self.name) and self.name not in ("real", "integer")
        return self.kind in ("space", "dimension") and not is_plain

    def __str__(self) -> str:
        if self.needs_quotes:
            return quoted(self.name)
        return self.name or (f"{self.kind}({', '.join(map(str, self.args))})" if self.args else self.kind)


INT = Sort("integer")
REAL = Sort("real")
BOOL = Sort("statement")
INFINITE = Sort("infinity")


def space(name: str) -> Sort:
    """A sort variable for any space of values."""
    return Sort("space", (), name)


def dimension(size: str | int) -> Sort:
    """A dimension, by its size or as a sort variable."""
    if isinstance(size, str):
        return Sort("dimension", (), size)
    if size < 1:
        raise SortError("a dimension is at least 1")
    return Sort("size", (), str(size))


def vector(size: Sort) -> Sort:
    """Real vectors."""
    return Sort("vector", (size,))


def matrix(rows: Sort, columns: Sort) -> Sort:
    """Real matrices."""
    return Sort("matrix", (rows, columns))


def symmetric(size: Sort) -> Sort:
    """Symmetric matrices lie within the matrices, as the integers lie within the reals."""
    return Sort("symmetric", (size, size))


def law(values: Sort) -> Sort:
    """Probability distributions."""
    return Sort("law", (values,))


def sequence(values: Sort) -> Sort:
    """Sequences indexed by all the integers. A sample of size n uses places 1 to n."""
    return Sort("sequence", (values,))


def pair(first: Sort, second: Sort) -> Sort:
    """Ordered pairs."""
    return Sort("pair", (first, second))


def function(*sorts: Sort, borel: bool = False) -> Sort:
    """Functions from all but the last sort to the last: universally measurable, or jointly Borel."""
    result = sorts[-1]
    for parameter in reversed(sorts[:-1]):
        result = Sort("borel" if borel else "function", (parameter, result))
    return result


def is_number(sort: Sort) -> bool:
    """Whether it is the integers or the reals."""
    return sort.kind in ("integer", "real")


def is_matrix(sort: Sort) -> bool:
    """Whether it is of matrices, symmetric or not."""
    return sort.kind in ("matrix", "symmetric")


def is_array(sort: Sort) -> bool:
    """Whether it is of vectors or of matrices."""
    return sort.kind in ("vector", "matrix", "symmetric")


def is_function(sort: Sort) -> bool:
    """Whether it is of functions, Borel or not."""
    return sort.kind in ("function", "borel")


@lru_cache(maxsize=1024)
def is_value(sort: Sort) -> bool:
    """Whether `sort` is a well-formed space of values, and so can carry a law."""
    count = len(sort.args)
    if sort.kind in ("law", "sequence", "pair"):
        return not sort.name and count == 1 + (sort.kind == "pair") and all(map(is_value, sort.args))
    if is_array(sort):
        shaped = count == 1 + is_matrix(sort) and all(map(is_valid_dimension, sort.args))
        return shaped and not sort.name and (sort.kind != "symmetric" or sort.args[0] == sort.args[1])
    return sort in (INT, REAL) or (sort.kind == "space" and not count)


def is_valid_dimension(sort: Sort) -> bool:
    """Whether it is a well-formed dimension."""
    counted = sort.name.isascii() and sort.name.isdecimal() and not sort.name.startswith("0")
    return not sort.args and (sort.kind == "dimension" or (sort.kind == "size" and counted))


@lru_cache(maxsize=1024)
def is_variable_sort(sort: Sort) -> bool:
    """Whether a variable may range over it."""
    if not is_function(sort):
        return is_value(sort)
    if len(sort.args) != 2 or sort.name:
        return False
    return is_value(sort.args[0]) and (sort.args[1] == BOOL or is_variable_sort(sort.args[1]))


def size_of(sort: Sort) -> int | None:
    """The number that a concrete dimension stands for."""
    return int(sort.name) if sort.kind == "size" else None


def widen(sort: Sort) -> Sort:
    """The reals for the integers, and all matrices for the symmetric ones."""
    if sort == INT:
        return REAL
    return matrix(*sort.args) if sort.kind == "symmetric" else sort


def fits(actual: Sort, wanted: Sort) -> bool:
    """Whether a term of sort `actual` may stand for one of sort `wanted`, measurability aside."""
    if is_function(actual) and is_function(wanted):
        return actual.args[0] == wanted.args[0] and fits(actual.args[1], wanted.args[1])
    return wanted in (actual, widen(actual))


def replace_sorts(sort: Sort, sorts: Mapping[Sort, Sort]) -> Sort:
    """Replace sort variables, all at once."""
    if not sort.args:
        return sorts.get(sort, sort)
    return Sort(sort.kind, tuple(replace_sorts(arg, sorts) for arg in sort.args))


def sort_variables(sort: Sort) -> Iterator[Sort]:
    """The spaces and dimensions that a sort leaves open."""
    if sort.kind in ("space", "dimension"):
        yield sort
    for arg in sort.args:
        yield from sort_variables(arg)
