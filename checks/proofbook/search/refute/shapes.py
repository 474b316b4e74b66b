"""The sizes and forms in which a point for a claim is sought, smallest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import NamedTuple

from proofbook.language import sorts as s
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.build import conjuncts
from proofbook.language.meaning import Claim, unfold
from proofbook.language.sorts import INT, REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, as_term, variables
from proofbook.language.vocabulary import parameter_sorts
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.points import Point, Sampler
from proofbook.numerics.solver import definitions
from proofbook.numerics.sources import Example
from proofbook.numerics.templates import FAMILIES, PROGRESSIONS, Shape, Templates, open_sorts
from proofbook.search.probability.models import Independence, JointDraw, independence_of, model

_LONGEST_TABLE = 6
_PLAIN_FAMILIES = {"constant": "line", "table": "square"}


class Size(NamedTuple):
    """What is preferred for a dimension, for an integer such as a sample size, and for a law's outcomes."""

    dimension: int
    integer: int
    outcomes: int
    # The plainest forms alone: equal weights, squares, and tables.
    plain: bool = False
    # How a sequence depends on its index: one of `PROGRESSIONS`.
    progression: str = "table"
    # If it is named, each function is the simplest member of this family.
    family: str = ""


TRIVIAL = Size(1, 1, 1, plain=True, progression="constant")
FIRST_SIZES = (
    Size(1, 1, 1, plain=True),
    Size(1, 1, 2, plain=True),
    Size(1, 2, 2, plain=True),
    Size(2, 1, 2),
    Size(1, 2, 2),
    Size(1, 2, 2, plain=True, family="hinge"),
    Size(2, 2, 3),
    Size(2, 3, 4, plain=True),
    Size(1, 1, 2, plain=True, progression="geometric"),
    Size(1, 2, 2, progression="arithmetic"),
)

# Where a statement is likeliest to have no value.
EDGE_SIZES = (Size(1, 1, 1, plain=True), Size(1, 0, 2, plain=True), Size(2, 2, 2, plain=True))
GENERIC_SIZES = (
    Size(2, 2, 2),
    Size(3, 3, 3),
    Size(1, 1, 2),
    Size(2, 3, 2, plain=True),
    Size(1, 2, 2, True, "constant"),
)
SIZES_FOR_A_BOUND = (Size(2, 2, 2), Size(1, 2, 2), Size(1, 3, 2), Size(1, 2, 3), Size(3, 3, 3))


def further_sizes(random: Random) -> Iterator[Size]:
    """Without end: the small sizes again, where most counterexamples are, and now and then a larger one."""
    yield from (Size(1, 1, 2), Size(2, 2, 2), Size(1, 3, 2), Size(2, 1, 3), Size(3, 4, 2))
    yield from (
        Size(1, size, 2, True, family=name) for size, name in ((2, "hinge"), (3, "corner"), (4, "hinge"))
    )
    yield from (Size(1, 6, 2, True, progression) for progression in ("geometric", "arithmetic", "constant"))
    yield from (Size(1, 3, 2, False, progression) for progression in ("geometric", "arithmetic"))
    while True:
        dimension = random.choice((1, 1, 2, 2, 2, 3, 3, 4))
        integer = random.choice((1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 8, 12, 0, 40))
        outcomes = random.choice((2, 2, 2, 3, 3, 4)) if integer < 4 else 2
        yield Size(dimension, integer, outcomes, progression=random.choice([*PROGRESSIONS, *["table"] * 4]))


class Draft(NamedTuple):
    """A template for each variable of a claim. `reach` is the largest integer that matters."""

    values: dict[Term, Term]
    templates: Templates
    reach: int


def _indices(terms: Sequence[Term]) -> set[int]:
    """The numbers that stand as an index, a limit of a sum, or a bound on an integer."""
    found: set[int] = set()
    for term in subterms(*terms, closed=False):
        places = term.args[1:] if term.op in ("at", "apply", "sum", "product") else ()
        if term.op in ("le", "lt", "ge", "gt") and any(arg.op == "bound" for arg in term.args):
            places = term.args
        is_indexed = (
            INT in parameter_sorts(term.args[0])
            if term.op == "apply"
            else REAL not in [x.sort for x in places]
        )
        for place in places if is_indexed else ():
            if place.sort == INT and place.op in ("num", "sub"):
                found.add(int(place.data) if place.op == "num" else 0)
    return found


def _whole_numbers(terms: Sequence[Term]) -> set[Term]:
    """The integer variables, and the real ones in a limit of a sum, which must be whole too."""
    limits = [
        limit for t in subterms(*terms, closed=False) if t.op in ("sum", "product") for limit in t.args[1:]
    ]
    counts = {x for limit in limits if limit.sort == REAL for x in limit.free if x.sort == REAL}
    return counts | {x for x in variables(*terms) if x.sort == INT}


class Drafts:
    """Makes the templates for one claim. The variables of `start` keep their values."""

    def __init__(self, claim: Claim, start: Example, random: Random) -> None:
        self.claim, self.random = claim, random
        self.fixed, self.sorts = {x: unfold(value) for x, value in start[0]}, dict(start[1])
        parts = [part for given in claim.givens for part in conjuncts(given)]
        found = {part: independence_of(part) for part in parts if AMBIENT in part.free}
        self.independences = [kind for kind in found.values() if kind is not None]
        # Independence holds by construction, so it is not among the conditions.
        self.givens = [part for part in parts if not found.get(part)]
        self.whole = _whole_numbers([unfold(term) for term in (claim.statement, *self.givens)])
        self.integers = [x for x in claim.variables if x in self.whole and x not in self.fixed]
        self._on_integers = [part for part in self.givens if part.free and part.free <= self.whole]
        self._open = [x for x in open_sorts((claim.statement, *parts)) if x not in self.sorts]
        self._indices = _indices([unfold(term) for term in (claim.statement, *self.givens)])
        terms = list(subterms(*map(unfold, (claim.statement, *self.givens)), closed=False))
        # What happens outside a law's support matters only if some point is not drawn from that law.
        points = [
            t.args[0].data if t.op in ("forall", "exists", "sup") else t.sort
            for t in terms
            if t.op in ("forall", "exists", "sup", "var")
        ]
        laws = [x.sort for x in claim.variables if x.sort.kind == "law"]
        self._has_null_sets = len(set(laws)) < len(laws) or any(
            s.law(sort) in laws for sort in points if sort.kind == "space"
        )
        self._is_universal = any(
            part.op == "forall" and part.args[0].data == INT for part in subterms(*map(unfold, self.givens))
        )

    @property
    def has_choices(self) -> bool:
        """Whether one size differs from another."""
        return bool(self._open) or bool(self.integers) or any(x.sort != REAL for x in self.claim.variables)

    @property
    def is_iterative(self) -> bool:
        """Whether there are a function of numbers or vectors and a given on all indices, as for a descent."""
        sorts = [sort for x in self.claim.variables for sort in parameter_sorts(x)]
        return self._is_universal and any(sort == REAL or s.is_array(sort) for sort in sorts)

    def _integer_values(self, size: Size, shape: Shape) -> Point | None:
        sampler = Sampler(self.integers, self._on_integers, Evaluator(20, shape.sorts), self.random)
        point: Point = {x: value for x, value in self.fixed.items() if x in self.whole}
        order = sorted(self.integers, key=lambda x: len(sampler.edge_terms(x)))
        for x in order:
            wanted = size.integer
            if len(order) > 1 and not size.plain and self.random.random() < 0.5:
                wanted = self.random.randint(min(wanted, 1), wanted + 1)
            edges = [round(value) + step for value, _ in sampler.edges_of(x, point) for step in (0, 1, -1)]
            near = sorted({*range(-2, 6), wanted, *edges}, key=lambda k: (abs(k - wanted), -k))
            if not any(sampler.place(x, Fraction(k), point) for k in near):
                fixed = {y: value for y, value in self.fixed.items() if y in self.whole}
                return next(filter(None, (sampler.draw("simple", fixed) for _ in range(4))), None)
        return point

    def _shape(self, size: Size) -> Shape:
        random, sorts = self.random, dict(self.sorts)
        for place, sort in enumerate(self._open):
            dimension = size.dimension if size.plain or not place else random.randint(1, size.dimension + 1)
            sorts[sort] = REAL if sort.kind == "space" else s.dimension(dimension)
        progressions = [size.progression]
        if size.progression in ("arithmetic", "geometric"):
            # A table serves best, unless a given reaches past its ends.
            progressions = progressions if self._is_universal else ["table"]
            if self._is_universal and size.dimension + size.integer > 3 and random.random() < 0.5:
                progressions.append("constant")
        return Shape(
            sorts,
            [sort for sort in self._open if sort.kind == "space"],
            size.outcomes,
            families=[size.family or _PLAIN_FAMILIES.get(size.progression, "bowl")]
            if size.plain
            else [*FAMILIES, "square", "corner"],
            progressions=progressions,
            plain=size.plain,
            bare=bool(size.family),
            spare=int(self._has_null_sets and not size.plain and random.random() < 0.5),
        )

    def at(self, size: Size) -> Draft | None:
        """None if no integers were found that meet the givens."""
        shape = self._shape(size)
        integers = self._integer_values(size, shape)
        if integers is None:
            return None
        values = self.fixed | {x: as_term(value) for x, value in integers.items()}
        sizes = [int(value.data) for x, value in values.items() if value.op == "num" and x in self.whole]
        reach = max([1, *sizes, *self._indices])
        last = min(reach + 1 + (not size.plain and self.random.random() < 0.3), _LONGEST_TABLE)
        first = max(min([1, *sizes, *self._indices]), -2)
        templates = Templates(replace(shape, first=first, last=last), self.random)
        if self.independences and AMBIENT not in values:
            values |= self._independent(templates, size)
        open_ = [x for x in self.claim.variables if x not in values]
        defined = self._defined(open_)
        values |= templates.for_all([x for x in open_ if x not in defined]) | defined
        return Draft({x: values[x] for x in self.claim.variables}, templates, min(reach, 50))

    def _defined(self, unknowns: Sequence[Term]) -> dict[Term, Term]:
        """The functions and sequences that a given defines by a formula, in terms of the other variables."""
        found: dict[Term, Term] = {}
        for given in self.givens:
            for x in unknowns:
                if x not in found and not (s.is_number(x.sort) or s.is_array(x.sort)) and x in given.free:
                    for value in definitions(given, x)[:1]:
                        is_new = value.free.isdisjoint(found) or all(
                            x not in old.free for old in found.values()
                        )
                        if is_new and s.fits(value.sort, x.sort):
                            found[x] = unfold(value)
        return found

    def _independent(self, templates: Templates, size: Size) -> dict[Term, Term]:
        """Values for the random variables and their space, by which the independences hold."""
        random_ = [
            x for x in self.claim.variables if parameter_sorts(x) in ([OUTCOME.sort], [INT, OUTCOME.sort])
        ]
        alike = {x for found in self.independences if found.kind == "identical" for x in found.groups[0]}

        def table(names: Sequence[Term]) -> list[tuple[Term, list[Term]]]:
            sorts = [
                x.sort.args[1] if len(parameter_sorts(x)) == 1 else x.sort.args[1].args[1] for x in names
            ]
            return [
                (weight, list(map(templates.value, sorts))) for weight in templates.chances(size.outcomes)
            ]

        blocks = []
        for names in _groups(random_, self.independences):
            block = JointDraw(tuple(names), table(names))
            if block.is_family and alike.isdisjoint(names) and not size.plain and self.random.random() < 0.4:
                places = range(1, min(templates.shape.last - 1, 3))
                block = replace(block, special={place: table(names) for place in places})
            blocks.append(block)
        values, sorts = model(blocks)
        small = [sort for sort in templates.shape.small if sort != OUTCOME.sort]
        templates.shape = replace(
            templates.shape, sorts={**templates.shape.sorts, **dict(sorts)}, small=small
        )
        return dict(values)


def _groups(names: Sequence[Term], independences: Sequence[Independence]) -> list[list[Term]]:
    """As few groups as keep apart the variables that are said to be independent."""
    sides = [found.groups for found in independences if found.kind == "variables"]

    def is_apart(x: Term, y: Term) -> bool:
        is_stated = any((x in left and y in right) or (y in left and x in right) for left, right in sides)
        return is_stated or parameter_sorts(x) != parameter_sorts(y)

    groups: list[list[Term]] = []
    for x in names:
        group = next((group for group in groups if not any(is_apart(x, y) for y in group)), None)
        if group is None:
            groups.append([x])
        else:
            group.append(x)
    return groups
