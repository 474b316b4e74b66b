"""Every labelling of a few points in the plane, each with a line that separates it if there is one."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations

from proofbook.numerics.trees import evaluate
from proofbook.results import Figure

Point = tuple[Fraction, Fraction]
Line = tuple[Fraction, Fraction, Fraction]
CELL = 100


def separator(plus: Sequence[Point], minus: Sequence[Point], bias: bool = True) -> Line | None:
    """(a, b, c) with a x + b y > c on `plus` and < c on `minus`, both not empty unless c must be 0.

    The widest gap between two polygons is along the line between two corners, or across an edge, so
    those directions are all that need be tried. The arithmetic is exact.
    """
    if not bias:
        plus = [*plus, *[(-x, -y) for x, y in minus]]
        minus = [(-x, -y) for x, y in plus]
    best, widest = None, Fraction(0)
    for (x1, y1), (x2, y2) in combinations([*plus, *minus], 2):
        dx, dy = x2 - x1, y2 - y1
        for a, b in ((dx, dy), (-dx, -dy), (dy, -dx), (-dy, dx)):
            above, below = min(a * x + b * y for x, y in plus), max(a * x + b * y for x, y in minus)
            if above > below and (width := (above - below) ** 2 / (a * a + b * b)) > widest:
                best, widest = (a, b, (above + below) / 2), width
    return best


def _panel(figure: Figure, points: list[Point], labels: int) -> tuple[str, bool]:
    plus = [point for place, point in enumerate(points) if labels >> place & 1]
    minus = [point for place, point in enumerate(points) if not labels >> place & 1]
    trivial = figure.get("bias", True) and not (plus and minus)
    line = None if trivial else separator(plus, minus, figure.get("bias", True))
    span = figure["x"]["high"] - figure["x"]["low"]

    def at(x: float | Fraction, y: float | Fraction) -> tuple[str, str]:
        across, up = (x - figure["x"]["low"]) / span, (y - figure["y"]["low"]) / span
        return f"{CELL * across:.1f}", f"{CELL * (1 - up):.1f}"

    separable = trivial or line is not None
    fill = 'fill="none"' if separable else 'fill="#c8501e" fill-opacity=".16"'
    parts = [f'<rect width="{CELL}" height="{CELL}" {fill} stroke="currentColor" stroke-opacity=".4"/>']
    ends = ""
    if line:
        a, b, c = map(float, line)
        norm = math.hypot(a, b)
        reach = 9 * (span + abs(figure["x"]["low"]) + abs(figure["y"]["low"])) / norm
        x, y = a * c / norm**2, b * c / norm**2
        ends = "M" + "L".join(" ".join(at(x - s * b, y + s * a)) for s in (-reach, reach))
    parts.append(f'<path d="{ends}" stroke="#1f6fb2" stroke-width="1.6"/>')
    for place, point in enumerate(points):
        (cx, cy), paint = at(*point), "currentColor" if labels >> place & 1 else "none"
        parts.append(f'<circle cx="{cx}" cy="{cy}" r="5" fill="{paint}" stroke="currentColor"/>')
    parts.append(f'<text x="50" y="18" font-size="22" text-anchor="middle">{"" if separable else "×"}</text>')
    return "".join(parts), separable


def labellings_body(figure: Figure, values: Mapping[str, float], width: int) -> tuple[list[str], int]:
    """The drawing's elements and its height."""

    def exact(value: float) -> Fraction:
        # Thirds and tenths are not floats, and points that are in line must stay so.
        return Fraction(value).limit_denominator(10**6)

    points = [(exact(evaluate(m["x"], values)), exact(evaluate(m["y"], values))) for m in figure["marks"]]
    total = 2 ** len(points)
    columns = min(total, 4 if total <= 8 else 8)
    pitch = width // max(columns, 5)
    margin = (width - columns * pitch) // 2 + 3
    body, separable = [], 0
    for labels in range(total):
        panel, separated = _panel(figure, points, labels)
        separable += separated
        box = f'x="{margin + labels % columns * pitch}" y="{labels // columns * pitch + 3}"'
        size = f'width="{pitch - 6}" height="{pitch - 6}" viewBox="0 0 {CELL} {CELL}"'
        body.append(f'<svg class="panel" {box} {size}>{panel}</svg>')
    height = total // columns * pitch + 26
    where = f'x="{width // 2}" y="{height - 7}" text-anchor="middle"'
    count = f'<tspan class="separable">{separable}</tspan> of {total} labellings can be separated by a line'
    body.append(f"<text {where}>{count}{'' if figure.get('bias', True) else ' through the origin'}</text>")
    return body, height
