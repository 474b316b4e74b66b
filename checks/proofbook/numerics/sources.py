"""Points for any claim, with concrete laws, dimensions and functions, that start from an example."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random

from proofbook.language import sorts as s
from proofbook.language.build import TRUE, conjuncts
from proofbook.language.meaning import Claim
from proofbook.language.memory import remembered
from proofbook.language.sorts import Sort
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, as_term, call, variables
from proofbook.numerics.catalogue import choose_sorts
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.points import STYLES, Point, Sampler
from proofbook.numerics.templates import open_sorts

Values = tuple[tuple[Term, Term], ...]
Sorts = tuple[tuple[Sort, Sort], ...]
Example = tuple[Values, Sorts]

_MODELS, _STEPS_FOR_MODELS, _STEPS_FOR_ONE_MODEL = 5, 2_000, 9_000
_CONTINUOUS = ("integral", "normal", "uniform", "with_density", "oo")


def _parts(statement: Term) -> Iterator[Term]:
    """The conjuncts, also those inside an abbreviation, so that the sampler sees each equation."""
    for part in conjuncts(statement):
        yield from _parts(call(*part.args)) if part.op == "named" else [part]


class PointSource:
    """Points that start from one example, or from nothing but a choice of spaces and dimensions."""

    def __init__(
        self,
        claim: Claim,
        example: Example,
        evaluator: Evaluator,
        random: Random,
        small: Sequence[Sort] = (),
        styles: Sequence[str] = STYLES,
    ) -> None:
        unknowns, fixed_sorts = claim.variables, dict(example[1])
        self.fixed: Point = {x: value.data if value.op == "num" else value for x, value in example[0]}
        extra = variables(*self.fixed, *[value for _, value in example[0]])
        self.unknowns = unknowns + [x for x in extra if x not in unknowns]
        self.sorts = choose_sorts(open_sorts((claim.statement, *claim.givens)), fixed_sorts, random)
        givens = [part for given in claim.givens for part in _parts(given)]
        self.sampler = Sampler(self.unknowns, givens, evaluator, random, claim.statement, self.sorts)
        self.small = tuple(
            x for x in self.sorts if x.kind == "space" and (x in small or x not in fixed_sorts)
        )
        self.sampler.small_spaces = self.small
        self.styles = cycle(styles)
        self.evaluator, self.draws = evaluator, 0

    def _draw(self, style: str, fixed: Point) -> Point | None:
        self.evaluator.sorts, self.evaluator.small_spaces = self.sorts, self.small
        before, point = self.sampler.steps, self.sampler.draw(style, fixed)
        self.evaluator.steps_used += 10 + self.sampler.steps - before
        return point

    def complete(self) -> Point | None:
        """The example, with values for the variables that it leaves open: simple ones at first."""
        return self._draw(next(self.styles), self.fixed)

    def draw(self) -> Point | None:
        """The example as it is; then with all its numbers drawn afresh, and with some of them, in turn."""
        self.draws += 1
        share = 1 if self.draws == 1 else 0 if self.draws % 2 == 0 else 0.7
        chance = self.sampler.random.random
        kept = {x: v for x, v in self.fixed.items() if not s.is_number(x.sort) or chance() < share}
        return self._draw(next(self.styles), kept)

    def as_example(self, point: Point) -> Example:
        return tuple((x, as_term(point[x])) for x in self.unknowns), tuple(self.sorts.items())


def within(example: Example, claim: Claim) -> Example:
    """The example, less the variables that the claim does not have."""
    unknowns = claim.variables
    return tuple((x, value) for x, value in example[0] if x in unknowns), example[1]


def needs_quadrature(*terms: Term) -> bool:
    """Whether a value may take an integral or a series, and so be dear."""
    return any(part.op in _CONTINUOUS for part in subterms(*terms, closed=False))


@dataclass(frozen=True)
class Model:
    """A point that meets some givens. With `by_trial`, a quantifier in them ran over trial values alone."""

    example: Example
    small: tuple[Sort, ...]
    by_trial: bool


@remembered(256, by_parts=True)
def models(givens: tuple[Term, ...], examples: tuple[Example, ...], digits: int) -> tuple[Model, ...]:
    """A few points that meet the givens. The steps of one proof share them, as they are dear to find."""
    claim, evaluator, random = Claim(TRUE, givens), Evaluator(digits), Random(0)
    values = [value for example in examples for _, value in example[0]]
    most = evaluator.steps_each = _STEPS_FOR_ONE_MODEL * (4 if needs_quadrature(*givens, *values) else 1)
    found: dict[Example, Model] = {}
    for index in range(len(examples) + 10 * _MODELS):
        is_chosen = index < len(examples)
        if not is_chosen and (
            len(found) >= _MODELS or evaluator.steps_used > (_STEPS_FOR_MODELS if found else most)
        ):
            break
        evaluator.by_trial = False
        source = PointSource(
            claim, within(examples[index], claim) if is_chosen else ((), ()), evaluator, random
        )
        if (point := source.complete()) is not None:
            met, sorts = source.as_example(point)
            rest = [entry for entry in examples[index][0] if entry[0] not in point] if is_chosen else []
            example = ((*met, *rest), sorts)
            found[example] = Model(example, source.small, evaluator.by_trial)
    return tuple(found.values())
