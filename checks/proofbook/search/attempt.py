"""Shares one claim's budget between looking for a counterexample and looking for a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice

from proofbook.kernel import Evidence, Point, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.verdicts import example_formula, main_goal, witness_formula
from proofbook.language.meaning import Claim
from proofbook.language.sorts import REAL, is_number
from proofbook.numerics.sources import Example, needs_quadrature
from proofbook.numerics.templates import open_sorts
from proofbook.numerics.verify import examine, meets_closely
from proofbook.search.core.budget import Allowance, Budget, Exhausted
from proofbook.search.core.prover import Prover
from proofbook.search.core.trace import Trace
from proofbook.search.engine import new_prover, prove
from proofbook.search.explain.stuck import obstacle
from proofbook.search.refute.confirmation import confirm
from proofbook.search.refute.counterexamples import Found, Hunt
from proofbook.search.refute.examples import numeric_example
from proofbook.search.refute.meter import SEARCH_DIGITS
from proofbook.search.refute.minimise import descend, seek_equality
from proofbook.search.refute.shrinking import shrink

# What to try, after the most work that it may take.
Stage = tuple[int, Callable[[], object]]


def is_numeric(claim: Claim) -> bool:
    """Whether a point for the claim is just some numbers."""
    terms = claim.statement, *claim.givens
    return all(is_number(x.sort) for x in claim.variables) and not open_sorts(terms)


def attempt_at(claim: Claim, budget: Budget, start: Example = ((), ())) -> Attempt:
    """The search that suits the claim. Its points keep the values of `start`."""
    if is_numeric(claim) and not start[0]:
        return NumericAttempt(claim, budget)
    return StructuredAttempt(claim, budget, start)


class Attempt:
    """What has been found for one claim, by the verdict that it would serve."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget = claim, budget
        self.examples: dict[str, Point | None] = {}
        self.witnesses: dict[str, Point] = {}
        self.proofs: dict[str, Proof | None] = {}
        self.trace = Trace()
        self._prover: Prover | None = None

    def stages(self) -> Iterator[Stage]:
        """The whole search. Most claims end in the first few stages."""
        raise NotImplementedError

    def brief_stages(self) -> Iterator[Stage]:
        """A short search, for a claim that is expected to be true."""
        raise NotImplementedError

    def proving_stages(self) -> Iterator[Stage]:
        """For a claim that held at test points. Once there is a proof, an example gets work of its own."""
        raise NotImplementedError

    def example_stages(self) -> Iterator[Stage]:
        raise NotImplementedError

    def refuting_stages(self) -> Iterator[Stage]:
        raise NotImplementedError

    def suspects(self, verdict: str) -> list[Example]:
        """Points that seem to be witnesses for a verdict, and that the kernel did not confirm."""
        raise NotImplementedError

    def coverage(self) -> str:
        """Where a counterexample was looked for."""
        raise NotImplementedError

    def simplified(self, verdict: str, witness: Point) -> Point:
        return witness

    @property
    def aim(self) -> str:
        return "conditional" if "conditional" in self.witnesses else "proved"

    @property
    def has_gaps(self) -> bool:
        """Whether the claim is undefined, or seems to be, at a point that meets the givens."""
        return self.aim == "conditional" or bool(self.suspects("conditional"))

    def evidence(self) -> Evidence | None:
        witnesses, proofs, aim = self.witnesses, self.proofs, self.aim
        if "refuted" in witnesses:
            return Evidence("refuted", witness=witnesses["refuted"])
        if proofs.get("vacuous"):
            return Evidence("vacuous", proofs["vacuous"])
        if proofs.get(aim) and self.examples.get(aim):
            return Evidence(aim, proofs[aim], self.examples[aim], witnesses.get(aim))
        return None

    def run(self, stages: Iterable[Stage], until: Callable[[], object] | None = None) -> Evidence | None:
        """Go through some stages until there is a verdict, or `until` gives something."""
        with suppress(Found, Exhausted):
            for work, stage in stages:
                with self.budget.at_most(work):
                    stage()
                if (until or self.evidence)():
                    break
        return self.evidence()

    def _vacuity(self) -> None:
        if not any(self.examples.values()) and not self.witnesses:
            self._prove("vacuous")

    def _prove(self, verdict: str = "") -> None:
        verdict = verdict or self.aim
        if not self.proofs.get(verdict):
            self.proofs[verdict] = prove(main_goal(self.claim, verdict), self.budget)

    def _prove_with_a_trace(self) -> None:
        """With every tactic and the whole library, even for a claim about numbers alone."""
        if not self.proofs.get(self.aim):
            # A later stage takes up what an earlier one proved on the way.
            self._prover = self._prover or new_prover(self.budget)
            self.trace = self._prover.trace = Trace()
            self.proofs[self.aim] = self._prover.prove(main_goal(self.claim, self.aim))

    def obstacle(self) -> str:
        """Why there is no verdict."""
        if self.suspects("refuted"):
            return "a point seems to break it, but the kernel could not confirm that"
        if not self.examples.get(self.aim):
            wanted = "at which it is defined" if self.witnesses else "that meets the givens"
            proved = "it follows from the givens, but " if self.proofs.get(self.aim) else ""
            return f"{proved}no point was found {wanted}, and no proof that there is none"
        limit = "the time ran out" if self.budget.cut_by_clock else "the search ended"
        ending = f"{limit} with no proof, and no counterexample {self.coverage()}"
        if self.trace.stuck and not is_numeric(self.claim):
            written = self.claim.statement, *self.claim.givens
            ending += f"; {obstacle(self.trace, main_goal(self.claim, self.aim), written)}"
        gaps = [point.values for point in self.witnesses.values()] or [
            v for v, _ in self.suspects("conditional")
        ]
        if gaps:
            point = ", ".join(f"{x.name} = {value}" for x, value in gaps[0])
            return (
                f"it {'is' if self.witnesses else 'seems to be'} undefined{point and ' at '}{point}; {ending}"
            )
        return ending


class NumericAttempt(Attempt):
    """For a claim whose variables are all numbers."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        super().__init__(claim, budget)
        self.hunt = Hunt(claim, budget)
        self.witnesses = self.hunt.witnesses

    def stages(self) -> Iterator[Stage]:
        hunt, work = self.hunt, self.budget.left
        is_dear = len(hunt.free) > 1 and needs_quadrature(self.claim.statement)
        yield min(work // 10, 200 if is_dear else 25), partial(hunt.sample, 24)
        yield work // 5, partial(self._example, 20)
        yield work // 4, self._vacuity
        yield work // 10, partial(self._example, 300)
        yield work // 2, hunt.press
        yield min(work // 5, 400), self._prove
        yield from self._hunt(work // 50)
        for _ in range(2):
            aim = self.aim
            yield work // 10, partial(self._example, 20)
            yield self.budget.left * 3 // 4, self._prove
            yield self.budget.left // 3, self._prove_with_a_trace
            yield from self._deep_hunt()
            if self.aim == aim:
                break
        yield self.budget.left, self._vacuity

    def _hunt(self, share: int) -> Iterator[Stage]:
        hunt = self.hunt
        yield share, hunt.solve_for_gaps
        yield share // 2, hunt.solve
        yield share // 2, partial(hunt.sample, 60)
        yield share, partial(descend, hunt, 2)
        yield share, partial(hunt.scan, 1)
        yield share, partial(seek_equality, hunt)
        yield 5 * share, partial(hunt.lengthen_sums, 1000, 10_000)
        yield 10 * share, hunt.press

    def _deep_hunt(self) -> Iterator[Stage]:
        hunt, budget = self.hunt, self.budget
        yield budget.left // 8, partial(hunt.scan, 3)
        yield budget.left // 8, partial(seek_equality, hunt)
        yield budget.left // 8, hunt.resonate
        yield budget.left // 10, partial(hunt.sample, 300, 120)
        yield min(budget.left // 10, 200), hunt.enumerate
        yield budget.left // 2, hunt.press
        yield budget.left // 2, partial(hunt.press, guess=True)
        yield budget.left * 2 // 3, partial(descend, hunt, 12)
        yield budget.left // 2, hunt.press
        yield budget.left, partial(hunt.lengthen_sums, 10_000, 20_000)

    def brief_stages(self) -> Iterator[Stage]:
        yield 12, partial(self.hunt.sample, 24)
        yield 20, partial(self._example, 20)
        yield 15, partial(descend, self.hunt, 1)
        yield self.budget.left, self._prove

    def proving_stages(self) -> Iterator[Stage]:
        work = self.budget.left
        yield 25, partial(self.hunt.sample, 24)
        yield work // 10, self.hunt.press
        yield work * 2 // 3, self._prove
        yield self.budget.left * 2 // 3, self._prove_with_a_trace
        if self.proofs.get(self.aim):
            self.budget.left = Allowance.CONFIRMATION
            yield Allowance.SIDE, partial(self._example, 20)
            yield Allowance.SIGN, self._vacuity
            yield self.budget.left, partial(self._example, 300)
        elif self.claim.statement.op != "eq":
            yield Allowance.GLANCE, self.hunt.solve

    def example_stages(self) -> Iterator[Stage]:
        yield self.budget.left, partial(self._example, 300)

    def refuting_stages(self) -> Iterator[Stage]:
        work = self.budget.left
        yield work // 10, partial(self.hunt.sample, 24)
        yield work // 2, self.hunt.press
        yield from self._hunt(work // 25)
        yield from self._deep_hunt()

    def _example(self, draws: int) -> None:
        aim = self.aim
        for values in self.hunt.points("holds")[:1]:
            self.examples[aim] = self.examples.get(aim) or confirm(
                example_formula(self.claim, aim), values, self.budget
            )
        self.examples[aim] = self.examples.get(aim) or numeric_example(self.claim, self.budget, aim, draws)

    def suspects(self, verdict: str) -> list[Example]:
        found = self.hunt.points("fails") if verdict == "refuted" else self.hunt.gaps()
        return [(values, ()) for values in found[:3] if meets_closely(self.claim.givens, dict(values))]

    def coverage(self) -> str:
        return f"at {len(self.hunt.seen)} points" if len(self.hunt.seen) != 1 else "at the one point tried"

    def simplified(self, verdict: str, witness: Point) -> Point:
        return shrink(self.hunt, verdict, witness)


class StructuredAttempt(Attempt):
    """For a claim about laws, vectors, matrices, sequences or functions."""

    def __init__(self, claim: Claim, budget: Budget, start: Example) -> None:
        from proofbook.search.refute.structures import Structures  # a claim about numbers does not load it

        super().__init__(claim, budget)
        self.start, self.structures = start, Structures(claim, budget, start)
        self._drawn: list[Example] = []

    def stages(self) -> Iterator[Stage]:
        budget, work = self.budget, self.budget.left
        yield work // 3, partial(self._refute, 0)
        yield work // 4, partial(self._example, 9)
        yield work // 10, self._vacuity
        yield work // 10, self._find_gap
        yield work // 3, self._prove_with_a_trace
        yield work // 6, partial(self._refute, 13)
        yield work // 10, self._draw
        yield work // 10, partial(self._example, 30)
        yield budget.left * 7 // 8, self._prove_with_a_trace
        yield budget.left // 2, partial(self._example, 100)
        yield budget.left // 2, self._vacuity
        yield budget.left, partial(self._refute, 200)

    def brief_stages(self) -> Iterator[Stage]:
        yield Allowance.GLANCE, partial(self._refute, 0)
        yield Allowance.SIGN, partial(self._example, 9)
        yield self.budget.left, self._prove

    def proving_stages(self) -> Iterator[Stage]:
        yield Allowance.GLANCE, self._find_gap
        if self.claim.statement.op != "eq":
            # An inequality often holds at a few points by chance.
            yield min(self.budget.left // 2, Allowance.FIRST_ROUND), partial(self._refute, 0)
        yield self.budget.left - 1, self._prove_with_a_trace
        if self.proofs.get(self.aim):
            self.budget.left = Allowance.GUESS
            yield Allowance.FIRST_ROUND, partial(self._example, 9)
            yield Allowance.SIGN, self._vacuity
            yield self.budget.left, partial(self._example, 30)

    def example_stages(self) -> Iterator[Stage]:
        yield self.budget.left, partial(self._example, 40)

    def refuting_stages(self) -> Iterator[Stage]:
        yield self.budget.left * 2 // 3, partial(self._refute, 0)
        yield self.budget.left // 3, self._draw
        yield self.budget.left, partial(self._refute, 200)

    def _example(self, sizes: int) -> None:
        aim = self.aim
        if not self.examples.get(aim):
            self.examples[aim] = self.structures.example("defined" if aim == "conditional" else aim, sizes)

    def _refute(self, further: int) -> None:
        """With no `further` sizes, a quick look at the first few."""
        if self.proofs.get(self.aim):
            return
        structures = self.structures
        sizes = islice(structures.further, further) if further else structures.first
        if point := structures.find(
            "refuted", sizes, Allowance.LONG_CLIMB if further else Allowance.CLIMB // 2
        ):
            self.witnesses["refuted"] = point

    def _find_gap(self) -> None:
        structures = self.structures
        if point := self._with_a_fractional_limit() or structures.find(
            "conditional", structures.edge_cases, Allowance.CLIMB // 2
        ):
            self.witnesses["conditional"] = point
            self._example(9)

    def _with_a_fractional_limit(self) -> Point | None:
        """A sum has no value if its limit is not whole, and the small cases have only whole ones."""
        limits = [x for x in self.structures.drafts.integers if x.sort == REAL]
        example = self.examples.get("proved")
        if example is None:
            return None
        for x in limits:
            for step in (Fraction(1, 2), Fraction(-1, 2)):
                values = tuple((y, normal(value + step) if y == x else value) for y, value in example.values)
                formula = witness_formula(self.claim, "conditional")
                if point := confirm(formula, values, self.budget, example.sorts):
                    return point
        return None

    def _draw(self) -> None:
        """What cannot be unrolled, such as an integral of an unknown function, is tried at random points."""
        if not self.structures.sizes_tried and not self.proofs.get(self.aim):
            self.budget.spend(Allowance.TEST_POINTS)
            found = examine(self.claim, SEARCH_DIGITS, [self.start] if self.start[0] else [], effort=2)
            self._drawn = found.breaks
            for values, sorts in [*found.breaks[:3], *found.suspects[:2]]:
                if point := confirm(witness_formula(self.claim), values, self.budget, sorts):
                    self.witnesses["refuted"] = point
                    return

    def suspects(self, verdict: str) -> list[Example]:
        return [*self.structures.suspects(verdict), *(self._drawn if verdict == "refuted" else ())]

    def coverage(self) -> str:
        count = self.structures.sizes_tried
        return f"in {count} searches among small cases" if count > 1 else "at the points tried"
