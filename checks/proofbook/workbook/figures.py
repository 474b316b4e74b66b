"""Figures, declared from a workbook's own expressions and stored in the results as data."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from proofbook.language.build import And
from proofbook.language.latex import to_latex
from proofbook.language.meaning import Claim
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import BOOL, INT, is_number
from proofbook.language.terms import Term, as_term, substitute, variables
from proofbook.language.text import to_text
from proofbook.results import Axis, Curve, Figure, Formula, Mark, Region, Tree
from proofbook.workbook.curves import NotPlottable, evaluate, to_tree

SAMPLES = 240
MAX_POINTS = 6
_GREEK = dict(
    zip(
        "alpha beta gamma delta eps epsilon eta theta kappa lambda mu nu rho sigma tau phi chi omega".split(),  # noqa: SIM905
        "αβγδεεηθκλμνρστφχω",
        strict=True,
    )
)

# A variable, its least and greatest values, then optionally where its slider starts, and "log".
Range = Sequence[Any]


def term_of(expression: Any) -> Term:
    return as_term(getattr(expression, "term", expression))


def formula_of(term: Term) -> Formula:
    return {"latex": to_latex(term), "text": to_text(term)}


def grid(axis: Axis) -> list[float]:
    """Where the curves are sampled."""
    low, high = axis["low"], axis["high"]
    shares = [step / SAMPLES for step in range(SAMPLES + 1)]
    points = [low * (high / low) ** s if axis["log"] else low + (high - low) * s for s in shares]
    return list(dict.fromkeys(float(math.floor(x + 0.5)) for x in points)) if axis["integer"] else points


def _constant(value: Any) -> float:
    """A limit of a drawing proves nothing, so here a float will do."""
    number = float(value) if isinstance(value, int | float | Fraction) else evaluate(_tree(value, ()), {})
    if not math.isfinite(number):
        raise ValueError(f"{value} is not a finite number")
    return number


def _tree(expression: Any, names: Iterable[str]) -> Tree:
    term = term_of(expression)
    if unknown := [variable.name for variable in variables(term) if variable.name not in names]:
        raise ValueError(f"{term} depends on {', '.join(unknown)}: give each a slider or a value")
    return to_tree(term)


def _axis(name: str, low: float, high: float, log: bool, integer: bool = False) -> Axis:
    if not low < high or (log and low <= 0):
        need = "0 < low < high" if log else "low < high"
        raise ValueError(f"the range of {name or 'y'} is {low:g} to {high:g}, and needs {need}")
    middle = math.sqrt(low * high) if log else (low + high) / 2
    start = float(round(middle)) if integer else float(f"{middle:.12g}")
    return Axis(name=name, label=_GREEK.get(name, name), low=low, high=high, log=log, integer=integer, start=start)


def _variable_axis(given: Range) -> Axis:
    log = isinstance(given[-1], str) and given[-1] == "log"
    if len(given) - log not in (3, 4) or term_of(given[0]).op != "var":
        raise ValueError('a range is (variable, low, high), then optionally a starting value and "log"')
    variable, (low, high, *start) = term_of(given[0]), map(_constant, given[1 : len(given) - log])
    axis = _axis(variable.name, low, high, log, variable.sort == INT)
    axis["start"] = start[0] if start else axis["start"]
    if not low <= axis["start"] <= high:
        raise ValueError(f"{variable.name} starts at {axis['start']:g}, outside its range")
    if axis["integer"] and not all(value.is_integer() for value in (low, high, axis["start"])):
        raise ValueError(f"{variable.name} is an integer, so its range needs whole numbers")
    return axis


def _fitted(heights: list[float], log: bool) -> tuple[float, float]:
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
        low, high = (None if edge is None else _tree(edge, names) for edge in shape)
        return Region(label=label, where=1, low=low, high=high)
    if term_of(shape).sort != BOOL:
        raise ValueError(f"the region {label!r} is neither a condition nor a pair (low, high)")
    return Region(label=label, where=_tree(shape, names), low=None, high=None)


def plot(
    id: str,
    *,
    item: str,
    title: str,
    x: Range,
    curves: Mapping[str, Any],
    caption: str = "",
    sliders: Sequence[Range] = (),
    y: tuple[Any, Any] | None = None,
    log_y: bool = False,
    y_label: str = "",
    crossings: Sequence[tuple[str, str]] = (),
    points: Mapping[str, tuple[Any, Any]] | None = None,
    shade: Mapping[str, Any] | None = None,
    finding: str = "",
) -> Figure:
    """Curves against `x`, by their labels. `docs/teaching.md` describes each argument."""
    across, knobs, labels = _variable_axis(x), [_variable_axis(slider) for slider in sliders], list(curves)
    starts = {knob["name"]: knob["start"] for knob in knobs}
    names = [across["name"], *starts]
    if len(set(names)) <= len(knobs):
        raise ValueError("a variable has two ranges")
    if missing := [label for pair in crossings for label in pair if label not in labels]:
        raise ValueError(f"a crossing names {missing[0]!r}, which is not a curve")
    drawn = [
        Curve(label=label, tree=_tree(curve, names), formula=formula_of(term_of(curve)))
        for label, curve in curves.items()
    ]
    if y is None:
        heights = [evaluate(c["tree"], {**starts, names[0]: at}) for c in drawn for at in grid(across)[::4]]
        y = _fitted(heights, log_y)
    up = _axis("", _constant(y[0]), _constant(y[1]), log_y)
    up["label"] = y_label
    figure = Figure(
        id=id,
        kind="plot",
        item=item,
        title=title,
        caption=caption,
        x=across,
        y=up,
        sliders=knobs,
        curves=drawn,
        regions=[_region(label, shape, names) for label, shape in (shade or {}).items()],
        marks=[_mark(label, point, starts) for label, point in (points or {}).items()],
        crossings=[[labels.index(label) for label in pair] for pair in crossings],
    )
    if finding:
        figure["finding"] = finding
    return figure


def _mark(label: str, point: tuple[Any, Any], names: Iterable[str]) -> Mark:
    return Mark(label=label, x=_tree(point[0], names), y=_tree(point[1], names))


def labellings(
    id: str,
    *,
    item: str,
    title: str,
    points: Sequence[tuple[Any, Any]],
    caption: str = "",
    sliders: Sequence[Range] = (),
    bias: bool = True,
    finding: str = "",
) -> Figure:
    """Every labelling of `points`, and which of them a line separates: through the origin, without `bias`."""
    if not 1 <= len(points) <= MAX_POINTS:
        raise ValueError(f"labellings are drawn for 1 to {MAX_POINTS} points, not {len(points)}")
    knobs = [_variable_axis(slider) for slider in sliders]
    starts = {knob["name"]: knob["start"] for knob in knobs}
    marks = [_mark("", point, starts) for point in points]
    settings = [starts, *[{**starts, knob["name"]: at} for knob in knobs for at in grid(knob)[::8]]]
    xs = [evaluate(mark["x"], values) for mark in marks for values in settings] + [0.0] * (not bias)
    ys = [evaluate(mark["y"], values) for mark in marks for values in settings] + [0.0] * (not bias)
    if not math.isfinite(sum(xs + ys)):
        raise ValueError("a point is undefined somewhere in its slider's range")
    half = 0.75 * (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
    x, y = (_axis("", (min(v) + max(v)) / 2 - half, (min(v) + max(v)) / 2 + half, False) for v in (xs, ys))
    figure = Figure(
        id=id,
        kind="labellings",
        item=item,
        title=title,
        caption=caption,
        x=x,
        y=y,
        sliders=knobs,
        curves=[],
        regions=[],
        marks=marks,
        crossings=[],
        bias=bias,
    )
    if finding:
        figure["finding"] = finding
    return figure


def gap(item: str, finding: str, claim: Claim, witness: Mapping[Term, Term]) -> Figure | None:
    """Both sides of a refuted relation as one variable moves through the witness, if that can be drawn."""
    if claim.statement.op not in RELATIONS:
        return None
    movable = [v for v in variables(claim.statement) if v in witness and is_number(v.sort)]
    # A variable on both sides shows most, and a real one draws best.
    movable.sort(key=lambda v: (-sum(v in side.free for side in claim.statement.args), v.sort == INT))
    for variable in movable:
        with suppress(NotPlottable, ValueError):
            return _gap_along(item, finding, claim, witness, variable)
    return None


def _gap_along(item: str, finding: str, claim: Claim, witness: Mapping[Term, Term], variable: Term) -> Figure:
    others = {v: value for v, value in witness.items() if v != variable}
    left, right = (substitute(side, others) for side in claim.statement.args)
    givens = substitute(And(*[given for given in claim.givens if variable in given.free]), others)
    name, at = variable.name, _constant(witness[variable])
    reach = max(2 * abs(at), 6) if variable.sort == INT else 3 * abs(at) or 1
    holding = _tree(givens, [name])
    around = grid(_axis(name, at - reach, at + reach, False, variable.sort == INT))
    allowed = [x for x in around if evaluate(holding, {name: x}) == 1]
    if len(allowed) < 4 or len(allowed) <= around.index(allowed[-1]) - around.index(allowed[0]):
        raise NotPlottable("the hypotheses do not hold along an interval")
    fixed = ", ".join(f"{v.name} = {value}" for v, value in others.items() if v in claim.statement.free)
    figure = plot(
        f"{finding}-gap",
        item=item,
        title=f"Both sides, as {_GREEK.get(name, name)} moves",
        caption=f"The claim fails in the shaded part.{f' As at the witness, {fixed}.' if fixed else ''}",
        x=(variable, min(allowed[0], at), max(allowed[-1], at), at),
        curves={"left side": left, "right side": right},
        points={"witness": (witness[variable], substitute(left, {variable: witness[variable]}))},
        finding=finding,
    )
    sides = [curve["tree"] for curve in figure["curves"]]
    heights = [evaluate(side, {name: at}) for side in sides]
    if not abs(heights[0] - heights[1]) > (figure["y"]["high"] - figure["y"]["low"]) / 200:
        raise NotPlottable("the gap is too small to see")
    fails = ["not", [claim.statement.op, *sides]]
    figure["regions"] = [Region(label="the gap", where=fails, low=["min", *sides], high=["max", *sides])]
    # The legend shows the claim's own sides, not those with the witness put in.
    for curve, side in zip(figure["curves"], claim.statement.args, strict=True):
        curve["formula"] = formula_of(side)
    return figure
