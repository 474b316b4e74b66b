"""The natural readings of one form of a step, and whether each holds at a few points."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from proofbook.documents import conditions
from proofbook.documents.binders import SETS
from proofbook.documents.declarations import Declarations
from proofbook.documents.equations import Form, Premise
from proofbook.documents.names import Style, plain_name
from proofbook.documents.nodes import (
    AVERAGES,
    ZERO,
    Node,
    is_capital,
    mentions,
    node,
    replaced,
    symbols,
    unknowns,
    walk,
)
from proofbook.documents.relations import Relation
from proofbook.documents.shapes import Arrays, stem, with_transposes
from proofbook.documents.source.tokens import Unread
from proofbook.documents.steps import Step
from proofbook.documents.translation import Reading, translate
from proofbook.documents.trials import AtPoint, Trial, trial
from proofbook.language.meaning import Claim
from proofbook.language.terms import Term, subterms
from proofbook.numerics.verify import examine
from proofbook.search.core.budget import Budget

ROUNDED = "the number is rounded or cut to the digits that are printed"


@dataclass(frozen=True)
class Tested:
    """`tiers` are the natural conditions that the trial assumed, the least needed last."""

    form: Form
    style: Style
    reading: Reading
    tiers: tuple[tuple[Term, ...], ...]
    trial: Trial
    extra: tuple[Premise, ...] = ()

    @property
    def claim(self) -> Claim:
        return Claim(
            self.reading.statement, (*self.reading.givens, *[c for tier in self.tiers for c in tier])
        )


def _rounded(relation: Relation) -> Relation | None:
    """A decimal is right to within a unit of its last digit. A short one within a formula is exact."""
    for exact, printed in (relation[1:], relation[:0:-1]):
        decimals = [part.text for part in walk(printed) if part.op == "num" and re.search(r"\.\d", part.text)]
        is_number = not unknowns(printed) | unknowns(exact) and not any(p.op == "add" for p in walk(printed))
        digits = [int(text.replace(".", "")) for text in decimals]
        share = sum(Fraction(1, whole) for whole in digits if whole >= (1 if is_number else 100))
        if relation.op == "eq" and share:
            gap = node("abs", node("add", exact, node("neg", printed)))
            allowed = node("mul", Node("num", (), str(share)), node("abs", printed))
            return Relation("lt" if is_number else "le", gap, allowed)
    return None


def _to_base(tree: Node, base: str) -> Node:
    tree = tree._replace(args=tuple(_to_base(arg, base) for arg in tree.args))
    return node("div", tree, node("log", Node("num", (), base))) if tree.op == "log" else tree


class Readings:
    def __init__(self, step: Step, premises: Sequence[Premise], budget: Budget) -> None:
        self.step, self.budget = step, budget
        # What the prose last said of a symbol's sign is not overruled by assuming that it is positive.
        compared = {r.left: r.op for r, _ in step.prose if r.right == ZERO}
        self.negative = {x for x, op in compared.items() if op in ("lt", "le")}
        pairs = [p.relation[1:] for p in premises if p.relation.op == "eq" and p.near]
        self.formulas = tuple((name, value) for name, value in pairs if name.op == "sym")

    def transposed(self, relation: Relation) -> Relation:
        step = self.step
        sides = [with_transposes(side, step.shapes.t_is_number, step.declared) for side in relation[1:]]
        return Relation(relation.op, *sides)

    def declared(self, form: Form, extra: Sequence[Premise]) -> Declarations:
        """A given that was used to replace a symbol has done its work."""
        spent = [p.relation for p in form.used if p.origin == "declaration" and p.relation.left.op == "sym"]
        present = symbols(*form.relation[1:])
        others = [x for given in self.step.declared.givens if given not in spent for x in symbols(*given[1:])]
        givens = [g for g in self.step.declared.givens if g not in spent or g.left in (*present, *others)]
        declared = replace(self.step.declared, givens=tuple(givens)).assuming([p.relation for p in extra])
        return replace(declared, givens=tuple(map(self.transposed, declared.givens)))

    def untried(
        self, form: Form, style: Style, extra: Sequence[Premise] = (), relation: Relation | None = None
    ) -> Tested:
        """Raises `Unread`. The `extra` premises become givens."""
        declared = self.declared(form, extra)
        reading = translate(self.transposed(relation or form.relation), declared, style)
        self.budget.spend(1 + reading.statement.size // 40)
        signs = [
            c.args[0] < 0 if reading.symbols.get(c.args[0]) in self.negative else c
            for c in conditions.signs(reading, declared)
        ]
        tiers = conditions.ranges(reading, declared), tuple(signs)
        return Tested(form, style, reading, tiers, Trial("unknown"), tuple(extra))

    def test(
        self, form: Form, style: Style, extra: Sequence[Premise] = (), relation: Relation | None = None
    ) -> Tested:
        tested = self.untried(form, style, extra, relation)
        reading, tiers = tested.reading, tested.tiers
        ranges, signs = tiers
        found = trial(reading.statement, [*reading.givens, *ranges, *signs], self.budget)
        if found.status == "unknown" and signs:
            tiers = (ranges, tuple(sign for sign in signs if sign.args[0].op == "var"))
            found = trial(reading.statement, [*reading.givens, *ranges, *tiers[1]], self.budget)
            if found.status == "unknown":
                tiers, found = (ranges, ()), trial(reading.statement, [*reading.givens, *ranges], self.budget)
        tested = replace(tested, tiers=tiers)
        if found.status == "unknown" and reading.givens:
            self.budget.spend(100)
            examined = examine(tested.claim, 20)
            if examined.breaks or examined.held:
                found = Trial("fails" if examined.breaks else "holds", tuple(examined.breaks[:1]))
        return replace(tested, trial=found)

    def shown(self, relation: Relation) -> Claim:
        style = Style(hinted=self.step.shapes.arrays)
        with suppress(Unread):
            return Claim(translate(self.transposed(relation), self.step.declared, style).statement)
        return Claim(translate(self.transposed(relation), self.step.declared, Style(finite=True)).statement)

    def exact(self, tested: Tested, claim: Claim) -> Claim | None:
        """The claim with no finite stand-in, if the term language can state it."""
        if not (
            tested.style.finite
            and any(is_limiting(p) or p.op in (*AVERAGES, "total") for p in walk(*tested.form.relation[1:]))
        ):
            return None if tested.reading.has_stand_ins else claim
        with suppress(Unread):
            declared = self.declared(tested.form, ())
            reading = translate(
                self.transposed(tested.form.relation), declared, replace(tested.style, finite=False)
            )
            if not reading.has_stand_ins and SETS not in reading.notes:
                natural = [
                    *conditions.ranges(reading, declared),
                    *conditions.signs(reading, declared),
                    *conditions.domain(reading),
                ]
                return Claim(reading.statement, tuple(dict.fromkeys([*reading.givens, *natural])))
        return None

    def mending(self, tested: Tested, relations: Iterable[Relation]) -> Iterator[Relation]:
        """Those of the relations that hold at the point where this reading fails."""
        if tested.trial.points and tested.trial.status == "fails":
            point = AtPoint(tested.trial.points[0], self.budget)
            for relation in relations:
                self.budget.spend(1)
                with suppress(Unread):
                    statement = tested.reading.translator.variant(relation)
                    if statement is not None and point.truth(statement):
                        yield relation

    def of(self, form: Form, extra: Sequence[Premise] = (), finite: bool = True) -> Iterator[Tested]:
        """The most general first. Raises `Unread` if there is none."""
        sides = self.transposed(form.relation)[1:]
        hinted = Style(finite, hinted=self.step.shapes.arrays, formulas=self.formulas)
        certain, likely = (Arrays(sides, self.step.declared, hints).stems for hints in ((), hinted.hinted))
        errors: list[Unread] = []
        styles = [hinted] + [replace(hinted, hinted=frozenset())] * (certain != likely)
        for style in styles:
            try:
                tested = self.test(form, style, extra)
            except Unread as error:
                errors.append(error)
                continue
            numbers = sorted({plain_name(x) for x in symbols(*sides) if stem(x) in likely - certain})
            notes = [f"{name} is a number" for name in numbers] if style is not hinted and not errors else []
            for variant in self._variants(tested, extra):
                yield replace(
                    variant, reading=replace(variant.reading, notes=(*variant.reading.notes, *notes))
                )
        if len(errors) == len(styles):
            raise errors[-1]

    def _variants(self, tested: Tested, extra: Sequence[Premise]) -> Iterator[Tested]:
        yield tested
        form, style, reading = tested.form, tested.style, tested.reading
        if rounded := _rounded(form.relation):
            close = self.test(form, style, extra, rounded)
            yield replace(close, reading=replace(close.reading, notes=(ROUNDED,)))
        logs = [part for part in walk(*form.relation[1:]) if part.op == "log"]
        if any(not unknowns(log) for log in logs) and not re.search(r"\\ln|\\exp|e\^", self.step.source):
            for base in ("2", "10") if form.relation.op == "eq" else ():
                rebased = Relation("eq", *[_to_base(side, base) for side in form.relation[1:]])
                for relation in filter(None, (rebased, _rounded(rebased))):
                    other = self.test(form, style, extra, relation)
                    said = [f"logarithms are to base {base}", *[ROUNDED] * (relation is not rebased)]
                    yield replace(other, reading=replace(other.reading, notes=(*other.reading.notes, *said)))
        undeclared = [
            x
            for x in reading.random
            if x.op == "sym" and not is_capital(x) and not self.step.declared.mentions(x)
        ]
        if undeclared and any(map(is_capital, reading.random)):
            yield self.test(form, replace(style, only_capitals_vary=True), extra)
        for x, source in reading.symbols.items():
            if x.sort.kind == "matrix" and len(set(x.sort.args)) == 1 and source.op == "sym":
                yield self.test(form, replace(style, symmetric=True), extra)
                break

    def as_reals(self, tested: Tested) -> list[str]:
        """The condition for each symbol that was read as a number, though the text says otherwise."""
        numbers = [x for v, x in tested.reading.symbols.items() if v.sort.kind == "real"]
        cues = self.step.cues
        said = [x for x in numbers if x in cues.not_real or (cues.all_complex and x.op == "sym")]
        arrays = [x for v, x in tested.reading.symbols.items() if v.sort.kind in ("vector", "matrix")]
        return [f"{plain_name(x)} is a real number" for x in said if not self.step.declared.mentions(x)] + [
            f"{plain_name(x)} is real" for x in arrays if x in cues.complex or cues.all_complex
        ]

    def in_two_senses(self, form: Form) -> str:
        """A symbol that the text writes in terms of a sum's index, and that also stands outside the sum."""
        sides = form.relation[1:]
        sums = [part for part in walk(*sides) if part.op in ("sum", "product")]
        outside = symbols(*[replaced(side, dict.fromkeys(sums, ZERO)) for side in sides])
        for index, body in (part.args[:2] for part in sums):
            for name, value in self.formulas:
                if name in outside and name in walk(body) and mentions(value, index):
                    return f"it is not clear whether {plain_name(name)} depends on {plain_name(index)}"
        return ""

    def commuting(self, tested: Tested) -> list[str]:
        """The condition that capitals commute, if they were read as numbers and the step needs that."""
        reading, declared = tested.reading, self.step.declared
        numbers = [x for v, x in reading.symbols.items() if v.sort.kind == "real" and x.op == "sym"]
        capitals = [
            x
            for x in numbers
            if is_capital(x) and "@" not in x.text and x.text != "N" and not declared.mentions(x)
        ]
        products = [part for part in walk(*tested.form.relation[1:]) if part.op in ("mul", "pow")]
        mixed = [
            x
            for x in capitals
            if any(x in inside and len(set(inside) & set(capitals)) > 1 for inside in map(symbols, products))
        ]
        if not mixed or tested.form.relation.op != "eq":
            return []
        style = replace(tested.style, hinted=tested.style.hinted | {stem(x) for x in mixed})
        try:
            general = self.test(tested.form, style)
        except Unread:
            return []
        return [] if general.trial.status != "fails" else [f"{', '.join(map(plain_name, mixed))} commute"]


def has_exact_reading(relation: Relation) -> bool:
    """Whether the finite style stands in for something that the kernel also has."""
    parts = list(walk(*relation[1:]))
    return any(map(is_limiting, parts)) or (relation.op != "eq" and any(p.op in AVERAGES for p in parts))


def is_limiting(tree: Node) -> bool:
    return tree.op == "integral" or (tree.op == "sum" and tree.args[3].op == "oo")


def is_computable(relation: Relation) -> bool:
    """Whether its integrals and series are of formulas, with nothing unknown in them."""
    limiting = [part for part in walk(*relation[1:]) if is_limiting(part)]
    return not any(inner.op in ("call", "opaque", "total") for inner in walk(*limiting))


def is_scalar(claim: Claim) -> bool:
    parts = subterms(claim.statement, *claim.givens, closed=False)
    return all(t.op == "lam" or t.sort.kind in ("integer", "real", "statement", "infinity") for t in parts)
