"""Figures, declared from a workbook's own expressions and stored in the results as data."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction
from typing import Any, Required, TypedDict, Unpack

from proofbook.language.formulas import formula
from proofbook.language.sorts import BOOL, INT
from proofbook.language.terms import variables
from proofbook.numerics.trees import evaluate, grid
from proofbook.results import Axis, Curve, Figure, Mark, Region, Tree
from proofbook.workbook.authoring.expressions import term_of
from proofbook.workbook.authoring.hints import unknown
from proofbook.workbook.teaching.curves import to_tree

MAX_POINTS = 6
_LOWERED = str.maketrans("0123456789aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ")

# A variable, its least and greatest values, then optionally where its slider starts, and "log".
Range = Sequence[Any]


class _Common(TypedDict, total=False):
    title: Required[str]
    caption: str
    sliders: Sequence[Range]
    finding: str


class Plot(_Common, total=False):
    """See `docs/report.md`."""

    x: Required[Range]
    curves: Required[Mapping[str, Any]]
    y: tuple[Any, Any]
    log_y: bool
    y_label: str
    crossings: Sequence[tuple[str, str]]
    points: Mapping[str, tuple[Any, Any]]
    shade: Mapping[str, Any]


class Labellings(_Common, total=False):
    """See `docs/report.md`."""

    points: Required[Sequence[tuple[Any, Any]]]
    bias: bool


def check_arguments(given: Mapping[str, Any], shape: Any) -> None:
    """That keyword arguments fit the TypedDict `shape`, since a workbook is seldom type-checked."""
    for key in sorted(given.keys() - shape.__annotations__.keys()):
        raise unknown("argument", key, list(shape.__annotations__))
    for key, hint in shape.__annotations__.items():
        if "Required[" in str(hint) and key not in given:
            raise TypeError(f"the argument {key}= is missing")


def _letter(name: str) -> str:
    plain = {"eps": "epsilon"}.get(name, name).removeprefix("var")
    case = "CAPITAL" if plain[:1].isupper() else "SMALL"
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {case} LETTER {plain.upper().replace('LAMBDA', 'LAMDA')}")
    return name


def label_of(name: str) -> str:
    """A variable's name as plain Unicode: mu_1 is μ₁."""
    head, _, index = name.partition("_")
    lowered = index.translate(_LOWERED)
    return _letter(head) + (f"_{index}" if any(map(str.isascii, lowered)) else lowered)


def constant(value: Any) -> float:
    """A limit of a drawing proves nothing, so here a float will do."""
    number = float(value) if isinstance(value, int | float | Fraction) else evaluate(tree_in(value, ()), {})
    if not math.isfinite(number):
        raise ValueError(f"{value} is not a finite number")
    return number


def tree_in(expression: Any, names: Iterable[str]) -> Tree:
    """An expression as a tree. It may depend only on the variables with these names."""
    term = term_of(expression)
    if loose := [variable.name for variable in variables(term) if variable.name not in names]:
        raise ValueError(f"{term} depends on {', '.join(loose)}: give each a slider or a value")
    return to_tree(term)


def _axis(name: str, low: float, high: float, log: bool, integer: bool = False) -> Axis:
    if not low < high or (log and low <= 0):
        need = "0 < low < high" if log else "low < high"
        raise ValueError(f"the range of {name or 'y'} is {low:g} to {high:g}, and needs {need}")
    middle = math.sqrt(low * high) if log else (low + high) / 2
    start = float(round(middle)) if integer else float(f"{middle:.12g}")
    return Axis(name=name, label=label_of(name), low=low, high=high, log=log, integer=integer, start=start)


def _variable_axis(given: Range) -> Axis:
    log = isinstance(given[-1], str) and given[-1] == "log"
    if len(given) - log not in (3, 4) or term_of(given[0]).op != "var":
        raise ValueError('a range is (variable, low, high), then optionally a starting value and "log"')
    variable, (low, high, *start) = term_of(given[0]), map(constant, given[1 : len(given) - log])
    axis = _axis(variable.name, low, high, log, variable.sort == INT)
    axis["start"] = start[0] if start else axis["start"]
    if not low <= axis["start"] <= high:
        raise ValueError(f"{variable.name} starts at {axis['start']:g}, outside its range")
    if axis["integer"] and not all(value.is_integer() for value in (low, high, axis["start"])):
        raise ValueError(f"{variable.name} is an integer, so its range needs whole numbers")
    return axis


def _range_for(heights: list[float], log: bool) -> tuple[float, float]:
    """A range for y that holds the curves, less a spike at a pole."""
    ordered = sorted(math.log(y) if log else y for y in heights if math.isfinite(y) and (y > 0 or not log))
    if not ordered:
        raise ValueError("no curve has a value that the axes can show")
    low, high = ordered[len(ordered) // 20], ordered[-1 - len(ordered) // 20]
    low, high = max(ordered[0], 2 * low - high), min(ordered[-1], 2 * high - low)
    margin = (high - low) / 20 if high - low > 1e-9 * abs(high) else abs(high) / 2 or 1
    low, high = low - margin, high + margin
    if log:
        low, high = math.exp(max(low, -700)), math.exp(min(high, 700))
    # Rounded, so that a committed figure does not turn on the last bits of a platform's logarithm.
    return float(f"{low:.11g}"), float(f"{high:.11g}")


def _region(label: str, shape: Any, names: list[str]) -> Region:
    if isinstance(shape, tuple):
        low, high = (None if edge is None else tree_in(edge, names) for edge in shape)
        return Region(label=label, where=1, low=low, high=high)
    if term_of(shape).sort != BOOL:
        raise ValueError(f"the region {label!r} is neither a condition nor a pair (low, high)")
    return Region(label=label, where=tree_in(shape, names), low=None, high=None)


def _mark(label: str, point: tuple[Any, Any], names: Iterable[str]) -> Mark:
    return Mark(label=label, x=tree_in(point[0], names), y=tree_in(point[1], names))


def _figure(id: str, item: str, kind: str, x: Axis, y: Axis, given: _Common) -> Figure:
    figure = Figure(
        id=id,
        kind=kind,
        item=item,
        title=given["title"],
        caption=given.get("caption", ""),
        x=x,
        y=y,
        sliders=[_variable_axis(slider) for slider in given.get("sliders", ())],
        curves=[],
        regions=[],
        marks=[],
        crossings=[],
    )
    if "finding" in given:
        figure["finding"] = given["finding"]
    return figure


def _starts(figure: Figure) -> dict[str, float]:
    return {slider["name"]: slider["start"] for slider in figure["sliders"]}


def plot(id: str, item: str, **given: Unpack[Plot]) -> Figure:
    """Curves against `x`, by their labels. Without `y`, its range is left empty for `fitted` to find."""
    check_arguments(given, Plot)
    log, label = given.get("log_y", False), given.get("y_label", "")
    up = Axis(name="", label="", low=0, high=0, log=log, integer=False, start=0)
    if "y" in given:
        up = _axis("", constant(given["y"][0]), constant(given["y"][1]), log)
    up["label"] = label
    figure = _figure(id, item, "plot", _variable_axis(given["x"]), up, given)
    names, labels = [figure["x"]["name"], *_starts(figure)], list(given["curves"])
    if len(set(names)) <= len(figure["sliders"]):
        raise ValueError("a variable has two ranges")
    for label, curve in given["curves"].items():
        if term_of(curve).sort == BOOL:
            raise ValueError(f"the curve {label!r} is a statement: plot its .lhs or its .rhs")
        figure["curves"].append(
            Curve(label=label, tree=tree_in(curve, names), formula=formula(term_of(curve)))
        )
    for pair in given.get("crossings", ()):
        if isinstance(pair, str) or len(pair) != 2:
            raise ValueError("crossings is a list of pairs of the curves' labels")
        for label in [label for label in pair if label not in labels]:
            raise unknown("curve", label, labels)
        figure["crossings"].append([labels.index(label) for label in pair])
    figure["regions"] = [_region(label, shape, names) for label, shape in given.get("shade", {}).items()]
    figure["marks"] = [_mark(label, point, names[1:]) for label, point in given.get("points", {}).items()]
    return figure


def fitted(figure: Figure) -> Figure:
    """The figure with a range for y. Finding one takes work, which declaring must not."""
    figure = deepcopy(figure)
    if figure["y"]["low"] == figure["y"]["high"]:
        places = [{**_starts(figure), figure["x"]["name"]: at} for at in grid(figure["x"])]
        heights = [
            evaluate(c["tree"], at) for c in figure["curves"] for at in places[:: len(places) // 60 or 1]
        ]
        figure["y"]["low"], figure["y"]["high"] = _range_for(heights, figure["y"]["log"])
    return figure


def labellings(id: str, item: str, **given: Unpack[Labellings]) -> Figure:
    """Every labelling of `points`, and which a line separates: one through the origin, without `bias`."""
    check_arguments(given, Labellings)
    points, bias, unit = given["points"], given.get("bias", True), _axis("", 0, 1, False)
    if not 1 <= len(points) <= MAX_POINTS:
        raise ValueError(f"labellings are drawn for 1 to {MAX_POINTS} points, not {len(points)}")
    figure = _figure(id, item, "labellings", unit, unit, given)
    starts = _starts(figure)
    marks = [_mark("", point, starts) for point in points]
    settings = [starts, *[{**starts, s["name"]: at} for s in figure["sliders"] for at in grid(s)[::8]]]
    origin = [] if bias else [0.0]
    xs = [evaluate(mark["x"], values) for mark in marks for values in settings] + origin
    ys = [evaluate(mark["y"], values) for mark in marks for values in settings] + origin
    if not math.isfinite(sum(xs + ys)):
        raise ValueError("a point is undefined somewhere in its slider's range")
    half = 0.75 * (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
    x, y = (_axis("", (min(v) + max(v)) / 2 - half, (min(v) + max(v)) / 2 + half, False) for v in (xs, ys))
    figure["x"], figure["y"], figure["marks"], figure["bias"] = x, y, marks, bias
    return figure
