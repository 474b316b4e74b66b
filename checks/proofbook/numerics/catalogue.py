"""Random values of every sort: the templates, with numbers drawn in the place of their parameters.

Each small space holds the three `OUTCOMES`. The numbers of one value come from one palette, and some values
are made to meet a common hypothesis, such as a mean of 0.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from random import Random

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.sorts import REAL, Sort
from proofbook.language.terms import Term, make, num
from proofbook.numerics.folding import folded, merged
from proofbook.numerics.templates import Inputs, Shape, Templates

OUTCOMES = (1, 2, 3)
# Each is a set of numbers to draw from, chosen to meet a common hypothesis: in [0, 1], a sign, positive...
_PALETTES = [
    [num(Fraction(text)) for text in palette.split()]
    for palette in (
        "0 1 1/2 1/3 1/4 3/4 1/5",
        "0 1",
        "-1 1",
        "-1 1 0 1/2 -1/2 1/3 -1/4",
        "1/2 1 2 3 1/3 5/2",
        "-2 -1 0 1 2 3 1/2 -3/2",
        "1/2 1/3 1/4 -1/3 1/5 -1/8",
    )
]
_WEIGHTS = [
    [num(Fraction(text)) for text in weights.split()]
    for weights in ("1/2 1/2", "1/4 3/4", "1/3 1/3 1/3", "1/2 1/3 1/6", "1/10 3/10 3/5", "1/8 3/4 1/8")
]


def choose_sorts(wanted: Iterable[Sort], fixed: Mapping[Sort, Sort], random: Random) -> dict[Sort, Sort]:
    """The reals for each space, and a small size for each dimension, unless it is `fixed`."""
    drawn = {
        sort: REAL if sort.kind == "space" else s.dimension(random.choice((1, 2, 2, 3))) for sort in wanted
    }
    return {**drawn, **fixed}


class Catalogue(Templates):
    """Draws values. `sorts` makes each sort concrete, and the `small` spaces hold only the `OUTCOMES`."""

    def __init__(self, random: Random, sorts: Mapping[Sort, Sort], small: Collection[Sort]) -> None:
        super().__init__(Shape(sorts, small), random)
        self._palette, self._weights = _PALETTES[0], _WEIGHTS[0]

    def draw(self, sort: Sort) -> Term:
        random = self.random
        self._palette, self._weights = random.choice(_PALETTES), random.choice(_WEIGHTS)
        count = len(self._weights)
        self.shape = replace(self.shape, outcomes=count, spare=len(OUTCOMES) - count, last=len(OUTCOMES))
        self.choose_forms(("square", "corner", "line", "line", "exponential"))
        return folded(self.value(sort))

    def parameter(self) -> Term:
        return self.random.choice(self._palette)

    def chances(self, count: int) -> list[Term]:
        return self._weights

    def value(self, sort: Sort, inputs: Inputs | None = None) -> Term:
        if sort.kind != "pair" or self.random.random() < 0.5:
            return super().value(sort, inputs)
        # The second of a pair is often a label.
        first, palette, self._palette = self.value(sort.args[0], inputs), self._palette, _PALETTES[2]
        second, self._palette = self.value(sort.args[1], inputs), palette
        return make("pair", first, second)

    def _number(self, inputs: Inputs) -> Term:
        indices = [x for x, _ in inputs.places if x.sort == s.INT]
        chance, arguments = self.random.random(), [*inputs.numbers, *indices]
        if len(inputs.arguments) == len(arguments) == 1 and chance < 0.25:
            # These have a finite sum, and a finite integral.
            x = arguments[0]
            return self.parameter() * self.random.choice((b.exp(-x * x), 2 ** -abs(x)))
        if inputs.numbers and (chance < 0.6 or len(inputs.numbers) > 1):
            # A step function stays within its palette.
            steps = b.total(inputs.numbers), range(len(OUTCOMES))
            return super()._number(inputs._replace(places=(*inputs.places, steps), numbers=()))
        if inputs.numbers and chance < 0.8:
            return self._family.value(inputs.numbers[0], b.ONE, self.random.choice((b.ZERO, b.ONE)))
        return super()._number(inputs)

    def _array(self, sort: Sort, inputs: Inputs) -> Term:
        is_square = s.is_matrix(sort) and sort.args[0] == sort.args[1]
        if not is_square or inputs.arguments or (sort.kind == "matrix" and self.random.random() < 0.7):
            return super()._array(sort, inputs)
        rows = [list(row.args) for row in super()._array(s.symmetric(sort.args[0]), inputs).args]
        if self.random.random() < 0.7:
            # A dominant diagonal makes it positive definite.
            for place, row in enumerate(rows):
                row[place] = num(1 + sum(abs(entry.data) for entry in row))
        return make("matrix", *[make("vector", *row) for row in rows])

    def _law(self, sort: Sort, inputs: Inputs) -> Term:
        law = super()._law(sort, inputs)
        weights, values = law.args[::2], law.args[1::2]
        if sort == REAL and not inputs.arguments and self.random.random() < 0.3:
            mean = sum(weight.data * value.data for weight, value in zip(weights, values, strict=True))
            law = law.with_args(
                x for w, value in zip(weights, values, strict=True) for x in (w, num(value.data - mean))
            )
        return merged(law)
