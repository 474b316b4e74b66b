"""Figures as SVG, with each slider where it starts. `figures.js` redraws the same shapes as sliders move."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from html import escape
from itertools import groupby, pairwise

from proofbook.numerics.trees import evaluate, grid
from proofbook.render import words
from proofbook.render.labellings import labellings_body
from proofbook.results import Axis, Figure, Region, Tree

WIDTH, HEIGHT = 560, 330
LEFT, RIGHT, TOP, BOTTOM = 58, 544, 14, 284
# Curves differ by dash as well as by colour.
COLOURS = ("#1f6fb2", "#c8501e", "#2a8a5c", "#9a55b5", "#a07c10", "#5c6f7c")
DASHES = ("none", "8 4", "2 3", "10 3 2 3", "5 5", "14 4")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

Values = Mapping[str, float]


def starts(figure: Figure) -> dict[str, float]:
    """The value at which each slider first stands."""
    return {slider["name"]: slider["start"] for slider in figure["sliders"]}


def number(value: float, digits: int = 5) -> str:
    """For a reader, with a true minus sign and a raised power of ten."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "too large"
    mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    return mantissa.replace("-", "−") + (f"×10{str(int(power)).translate(_RAISED)}" if power else "")


def caption(figure: Figure) -> tuple[str, str]:
    """The title and the caption of a figure that stands still."""
    setting = ", ".join(f"{slider['label']} = {number(slider['start'])}" for slider in figure["sliders"])
    said = [figure["caption"], f"Drawn at {setting}." if setting else ""]
    return words.sentence(figure["title"]), " ".join(filter(None, said))


def fraction(axis: Axis, value: float) -> float:
    """How far along the axis a value lies, kept within a few lengths of it."""
    if axis["log"]:
        along = math.log(value / axis["low"]) / math.log(axis["high"] / axis["low"]) if value > 0 else -9
    else:
        along = (value - axis["low"]) / (axis["high"] - axis["low"])
    return max(-9, min(9, along))


def _across(figure: Figure, x: float) -> float:
    return round(LEFT + (RIGHT - LEFT) * fraction(figure["x"], x), 1)


def _down(figure: Figure, y: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * fraction(figure["y"], y), 1)


def ticks(axis: Axis) -> list[tuple[float, str]]:
    """Round values along an axis, each with its label."""
    low, high = axis["low"], axis["high"]
    if axis["log"] and high / low >= 100:
        first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
        powers = range(first, last + 1, (last - first) // 8 + 1)
        return [(10.0**p, f"{10.0**p:g}" if abs(p) < 3 else "10" + str(p).translate(_RAISED)) for p in powers]
    unit = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(unit * m for m in (1, 2, 5, 10) if unit * m >= (high - low) / 7)
    step = max(step, 1) if axis["integer"] else step
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(k * step, number(k * step, 6)) for k in multiples]


def _height(figure: Figure, tree: Tree, x: float) -> float:
    return evaluate(tree, {**starts(figure), figure["x"]["name"]: x})


def _polyline(points: list[tuple[float, float]]) -> str:
    """A path without the points that lie, to within a fifth of a unit, on the line between those kept."""
    kept = [0]
    for end in range(2, len(points)):
        (x0, y0), (x1, y1) = points[kept[-1]], points[end]
        between = points[kept[-1] + 1 : end]
        if x0 == x1 or any(abs(y0 + (y1 - y0) * (x - x0) / (x1 - x0) - y) > 0.2 for x, y in between):
            kept.append(end - 1)
    return "L".join("{:g} {:g}".format(*points[place]) for place in dict.fromkeys([*kept, len(points) - 1]))


def _curve_path(figure: Figure, tree: Tree) -> str:
    points = [(x, _height(figure, tree, x)) for x in grid(figure["x"])]
    runs = (run for finite, run in groupby(points, lambda point: math.isfinite(point[1])) if finite)
    return "".join("M" + _polyline([(_across(figure, x), _down(figure, y)) for x, y in run]) for run in runs)


def _region_path(figure: Figure, region: Region) -> str:
    def column(x: float) -> tuple[float, float, float] | None:
        low = figure["y"]["low"] if region["low"] is None else _height(figure, region["low"], x)
        high = figure["y"]["high"] if region["high"] is None else _height(figure, region["high"], x)
        inside = _height(figure, region["where"], x) == 1 and low <= high
        return (_across(figure, x), _down(figure, low), _down(figure, high)) if inside else None

    path = ""
    for _, group in groupby(map(column, grid(figure["x"])), bool):
        if run := [each for each in group if each]:
            below, above = [(x, low) for x, low, _ in run], [(x, high) for x, _, high in reversed(run)]
            path += f"M{_polyline(below)}L{_polyline(above)}Z"
    return path


def crossings(figure: Figure, first: int, second: int) -> list[tuple[float, float]]:
    """Where one curve passes through another, by bisection between neighbouring samples."""
    one, other = figure["curves"][first]["tree"], figure["curves"][second]["tree"]

    def gap(x: float) -> float:
        return _height(figure, ["sub", one, other], x)

    found = []
    samples = [(x, size) for x in grid(figure["x"]) if (size := gap(x)) != 0]
    for (low, before), (high, after) in pairwise(samples):
        if before * after < 0:
            for _ in range(50):
                middle = (low + high) / 2
                low, high = (middle, high) if gap(middle) * before > 0 else (low, middle)
            # A jump or a pole changes the sign too, but the gap does not close there.
            if abs(gap(low)) <= 1e-6 * min(abs(before), abs(after)) + 1e-12:
                found.append((low, _height(figure, one, low)))
    return found


def _marks(figure: Figure) -> Iterator[str]:
    values = starts(figure)
    marks = [(evaluate(m["x"], values), evaluate(m["y"], values), m["label"]) for m in figure["marks"]]
    for pair in figure["crossings"]:
        marks += [(x, y, f"{figure['x']['label']} = {number(x)}") for x, y in crossings(figure, *pair)]
    for x, y, label in marks:
        across, down = _across(figure, x), _down(figure, y)
        if math.isfinite(x + y) and LEFT <= across <= RIGHT and TOP <= down <= BOTTOM:
            side, shift = ("end", -8) if across > RIGHT - 110 else ("start", 8)
            yield f'<circle cx="{across}" cy="{down}" r="4" fill="currentColor"/>'
            where = f'x="{across + shift:.1f}" y="{max(down - 8, TOP + 12):.1f}" text-anchor="{side}"'
            yield f"<text {where}>{escape(label)}</text>"


def _axes(figure: Figure) -> Iterator[str]:
    faint = 'stroke="currentColor" stroke-opacity=".12"'
    for value, label in ticks(figure["x"]):
        yield f'<path d="M{_across(figure, value)} {TOP}V{BOTTOM}" {faint}/>'
        yield f'<text x="{_across(figure, value)}" y="{BOTTOM + 18}" text-anchor="middle">{label}</text>'
    yield '<g class="y-axis">'
    for value, label in ticks(figure["y"]):
        yield f'<path d="M{LEFT} {_down(figure, value)}H{RIGHT}" {faint}/>'
        yield f'<text x="{LEFT - 7}" y="{_down(figure, value) + 4:.1f}" text-anchor="end">{label}</text>'
    yield "</g>"
    yield f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="currentColor" stroke-opacity=".6"/>'
    title = 'text-anchor="middle" font-style="italic"'
    yield f'<text x="{(LEFT + RIGHT) // 2}" y="{HEIGHT - 8}" {title}>{escape(figure["x"]["label"])}</text>'
    upright = f'transform="translate(13 {(TOP + BOTTOM) // 2}) rotate(-90)"'
    yield f"<text {upright} {title}>{escape(figure['y']['label'])}</text>"


def stroke(index: int) -> str:
    """The attributes of the curve with this index."""
    colour, dash = COLOURS[index % len(COLOURS)], DASHES[index % len(DASHES)]
    # The page lightens a pen on dark paper.
    pen = f'stroke="{colour}" data-pen="" style="--pen:{colour}"'
    return f'fill="none" {pen} stroke-width="2.2" stroke-dasharray="{dash}"'


def shading(figure: Figure, index: int) -> str:
    """In a finding's figure the first region is a fault, and so is not green."""
    return f'fill="{COLOURS[(index + 1 + ("finding" not in figure)) % len(COLOURS)]}" fill-opacity=".16"'


def _plot_body(figure: Figure) -> Iterator[str]:
    yield from _axes(figure)
    # A nested svg clips what leaves the frame, and needs no id.
    width, height = RIGHT - LEFT, BOTTOM - TOP + 4
    box = f'x="{LEFT}" y="{TOP - 2}" width="{width}" height="{height}"'
    yield f'<svg {box} viewBox="{LEFT} {TOP - 2} {width} {height}">'
    for index, region in enumerate(figure["regions"]):
        yield f'<path class="region" d="{_region_path(figure, region)}" {shading(figure, index)}/>'
    for index, curve in enumerate(figure["curves"]):
        yield f'<path class="curve" d="{_curve_path(figure, curve["tree"])}" {stroke(index)}/>'
    yield '<path class="probe" stroke="currentColor" stroke-opacity=".45"/></svg><g class="marks">'
    yield from _marks(figure)
    yield "</g>"


def _legend(figure: Figure) -> tuple[list[str], int]:
    """Its elements, and the height of the figure with it."""
    keys = [(f'd="M0 -4h30" {stroke(i)}', curve["label"]) for i, curve in enumerate(figure["curves"])]
    keys += [
        (f'd="M0 -11h30v14h-30z" {shading(figure, i)}', r["label"]) for i, r in enumerate(figure["regions"])
    ]
    parts, across, down = [], LEFT, HEIGHT + 12
    for key, label in keys:
        width = 56 + round(6.5 * len(label))
        if across > LEFT and across + width > WIDTH:
            across, down = LEFT, down + 20
        parts.append(
            f'<g transform="translate({across} {down})"><path {key}/><text x="36">{escape(label)}</text></g>'
        )
        across += width
    return parts, down + 10


@lru_cache(maxsize=256)
def _drawn(figure: str) -> tuple[str, ...]:
    """Each form of the report shows the same curves, which are slow to evaluate."""
    return tuple(_plot_body(json.loads(figure)))


def svg(figure: Figure, standalone: bool = False) -> str:
    """In the page it takes the page's colours and legend. A `standalone` file brings its own."""
    if figure["kind"] == "labellings":
        body, height = labellings_body(figure, starts(figure), WIDTH)
    else:
        legend, height = _legend(figure) if standalone else ([], HEIGHT)
        body = [*_drawn(json.dumps(figure)), *legend]
    common = f'viewBox="0 0 {WIDTH} {height}" font-size="13" fill="currentColor" role="img"'
    title = f"<title>{escape(figure['title'])}</title>"
    if not standalone:
        return f'<svg class="drawing" {common}>{title}{"".join(body)}</svg>'
    own = f'width="{WIDTH}" height="{height}" color="#222" font-family="Libertinus Serif, Georgia, serif"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {common} {own}>'
    paper = '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([opening, title, paper, *body, "</svg>", ""])
