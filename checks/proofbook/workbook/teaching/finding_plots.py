"""A finding's plot: both sides of a refuted relation, as one variable moves through the witness."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from proofbook.kernel import Point
from proofbook.kernel.logic.instances import instance
from proofbook.language.build import And
from proofbook.language.formulas import formula
from proofbook.language.meaning import Claim, unfold
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import INT, is_number
from proofbook.language.terms import Term, variables
from proofbook.numerics.trees import evaluate, grid
from proofbook.results import Axis, Figure, Region
from proofbook.workbook.teaching.curves import NotPlottable
from proofbook.workbook.teaching.figures import constant, fitted, label_of, plot, tree_in

# The gap at the witness must be this share of the frame's height, or the plot would show nothing.
VISIBLE = 1 / 60


def gap(item: str, finding: str, claim: Claim, witness: Point) -> Figure | None:
    """None if the claim cannot be drawn, or if the drawing would not help."""
    values = dict(witness.values)
    if claim.statement.op not in RELATIONS:
        return None
    movable = [v for v in variables(claim.statement) if v in values and is_number(v.sort)]
    # A variable on both sides shows most, and a real one draws best.
    movable.sort(key=lambda v: (-sum(v in side.free for side in claim.statement.args), v.sort == INT))
    for zoom in (1, 8):
        for variable in movable:
            with suppress(ValueError, TypeError):
                return _along(item, finding, claim, witness, variable, zoom)
    return None


def _allowed(givens: Term, variable: Term, at: float, zoom: int) -> tuple[float, float]:
    """The stretch around the witness in which the hypotheses hold."""
    name, integer = variable.name, variable.sort == INT
    reach = max(2 * abs(at) // zoom, 6) if integer else (3 * abs(at) or 1) / zoom
    axis = Axis(name=name, label="", low=at - reach, high=at + reach, log=False, integer=integer, start=at)
    holding, around = tree_in(givens, [name]), grid(axis)
    barred = [x for x in around if evaluate(holding, {name: x}) != 1 and abs(x - at) > reach * 1e-9]
    allowed = [x for x in around if not any(min(x, at) <= bar <= max(x, at) for bar in barred)]
    if len(allowed) < 4:
        raise NotPlottable("the hypotheses do not hold along an interval")
    return min(allowed[0], at), max(allowed[-1], at)


def _caption(claim: Claim, others: Mapping[Term, Term]) -> str:
    shown = [v for v in variables(claim.statement) if v in others]
    numbers = [f"{label_of(v.name)} = {others[v]}" for v in shown if is_number(v.sort)]
    if len(numbers) < len(shown) or len("".join(numbers)) > 80:
        return "The claim fails in the shaded part. All else is as at the witness."
    return "The claim fails in the shaded part." + (
        f" As at the witness, {', '.join(numbers)}." if numbers else ""
    )


def _along(item: str, finding: str, claim: Claim, witness: Point, variable: Term, zoom: int) -> Figure:
    others = {v: unfold(value) for v, value in witness.values if v != variable}
    moving = And(*[given for given in claim.givens if variable in given.free])
    left, right, givens = (
        instance(unfold(part), tuple(others.items()), witness.sorts)
        for part in (*claim.statement.args, moving)
    )
    at = constant(dict(witness.values)[variable])
    figure = plot(
        f"{finding}-gap",
        item,
        title=f"Both sides, as {label_of(variable.name)} moves",
        caption=_caption(claim, others),
        x=(variable, *_allowed(givens, variable, at, zoom), at),
        curves={"left side": left, "right side": right},
        finding=finding,
    )
    figure, sides = fitted(figure), [curve["tree"] for curve in figure["curves"]]
    low, high = figure["y"]["low"], figure["y"]["high"]
    first, second = (evaluate(side, {variable.name: at}) for side in sides)
    if not (abs(first - second) > VISIBLE * (high - low) and low <= first <= high and low <= second <= high):
        raise NotPlottable("the gap cannot be seen")
    fails = ["not", [claim.statement.op, *sides]]
    figure["regions"] = [Region(label="the gap", where=fails, low=["min", *sides], high=["max", *sides])]
    figure["marks"] = [{"label": "witness", "x": at, "y": float(f"{first:.11g}")}]
    # The legend shows the claim's own sides, not those with the witness put in.
    for curve, side in zip(figure["curves"], claim.statement.args, strict=True):
        curve["formula"] = formula(side)
    return figure
