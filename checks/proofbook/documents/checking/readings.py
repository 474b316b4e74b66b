"""The natural readings of one form of a step, and how each fares at a few points."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from proofbook.documents.checking import conditions
from proofbook.documents.checking.forms import Put, StepForm
from proofbook.documents.checking.instances import Given
from proofbook.documents.checking.variants.base import Variant
from proofbook.documents.checking.variants.table import variants_of
from proofbook.documents.formulas.binders import INTEGRALS, MEANS, SERIES, SETS
from proofbook.documents.formulas.declarations import FUNCTION_KINDS, RANDOM_KINDS, Declared, Said
from proofbook.documents.formulas.names import Style
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    ZERO,
    Node,
    Relation,
    head_of,
    indices,
    is_capital,
    key_of,
    letter,
    mentions,
    node,
    plain_name,
    symbols,
    unknowns,
    walk,
)
from proofbook.documents.formulas.randomness import outside_means
from proofbook.documents.formulas.relations import HOLDS
from proofbook.documents.formulas.shapes import Arrays, stem
from proofbook.documents.formulas.translation import MATRIX_NORM, Assumed, Translation, translate
from proofbook.documents.scopes.links import is_recurrence
from proofbook.documents.scopes.steps import DEFINITION, StepProblem
from proofbook.documents.scopes.traits import Trait
from proofbook.documents.source.tokens import Unread
from proofbook.language.meaning import Claim, unfold
from proofbook.language.sorts import REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term
from proofbook.search import Budget, Trial, trial

ROUNDED = "the decimal is rounded or cut to the digits that are printed"
_POWERS_OF_TWO = [(Node("num", (), text),) for text in "248"]
_TRIAL_WORK, _LEAST_CHARGE = 80, 5
_SHAPES, _GRADIENT = tuple(f" is {kind}}}" for kind in FUNCTION_KINDS[1:]), " has the gradient } #2"


class StepReading(NamedTuple):
    """A form as a claim. `natural` are the ranges and signs that were added, and `trial` is of the whole."""

    form: StepForm
    givens: tuple[Given, ...]
    style: Style
    translation: Translation
    natural: tuple[Term, ...] = ()
    trial: Trial = Trial("unknown")
    notes: tuple[str, ...] = ()
    relation: Relation | None = None  # what is claimed, if it is a variant of the form

    @property
    def claim(self) -> Claim:
        """With the natural conditions."""
        plain = self.translation.claim
        return Claim(plain.statement, tuple(dict.fromkeys((*plain.givens, *self.natural))))

    @property
    def used(self) -> tuple[int, ...]:
        """The places of its facts."""
        return tuple(dict.fromkeys((*self.form.used, *[given.place for given in self.givens])))

    @property
    def put(self) -> tuple[Put, ...]:
        """The values at which its facts were applied."""
        return (*self.form.put, *[put for given in self.givens for put in given.put])

    @property
    def is_exact(self) -> bool:
        """Whether nothing in it stands in for something else."""
        return not self.style.finite and not self.translation.stand_ins

    @property
    def has_finite_sums(self) -> bool:
        """Whether they stand in for its integrals, series, means or sums over sets."""
        return not {INTEGRALS, SERIES, SETS, MEANS}.isdisjoint(self.translation.notes)

    @property
    def properties(self) -> tuple[Term, ...]:
        """The givens such as convexity, which hold of a function everywhere. Test points cannot heed them."""
        plain = self.translation.claim
        found = tuple(given for given in plain.givens if _says(given, _SHAPES))
        is_tied = any(part.op == "derivative" for part in subterms(unfold(plain.statement), closed=False))
        return (*found, *[given for given in plain.givens if not is_tied and _says(given, (_GRADIENT,))])

    @property
    def has_shape(self) -> bool:
        """Whether some function of it is convex, concave or monotone."""
        return any(_says(given, _SHAPES) for given in self.translation.claim.givens)

    @property
    def guards(self) -> tuple[Term, ...]:
        """What the facts that it uses ask for."""
        return self.translation.assumed[len(self.givens) :]


def _says(given: Term, endings: tuple[str, ...]) -> bool:
    return any(part.op == "named" and part.data.endswith(endings) for part in subterms(given, closed=False))


def _rounded(relation: Relation) -> Relation | None:
    """That a lone decimal is the other side, rounded or cut."""
    for exact, printed in (relation.sides, relation.sides[::-1]):
        if printed.op == "neg":
            exact, printed = node("neg", exact), printed.args[0]
        is_percentage = printed.text == "%"
        if (
            printed.op in ("mul", "div")
            and printed.args[0].op == "num"
            and len(printed.args) == 2
            and not unknowns(printed)
        ):
            exact, printed = (
                node("div" if printed.op == "mul" else "mul", exact, printed.args[1]),
                printed.args[0],
            )
        if (
            relation.op == "eq"
            and printed.op == "num"
            and (is_percentage or re.search(r"\.\d", printed.text))
        ):
            value, unit = Fraction(printed.text), Fraction(1, 10 ** len(printed.text.partition(".")[2]))
            low, high = (
                Node("num", (), str(end)) for end in (max(value - unit / 2, Fraction(0)), value + unit)
            )
            return Relation(
                HOLDS, node("and", Node("rel", (low, exact), "le"), Node("rel", (exact, high), "lt")), ZERO
            )
    return None


def _to_base(tree: Node, base: str) -> Node:
    tree = tree._replace(args=tuple(_to_base(arg, base) for arg in tree.args))
    return node("div", tree, node("log", Node("num", (), base))) if tree.op == "log" else tree


def _is_limiting(tree: Node) -> bool:
    return tree.op == "integral" or (tree.op == "sum" and tree.args[3].op == "oo")


def _has_own_i(problem: StepProblem) -> bool:
    """As the Fisher information is often called."""
    said = [words for key, words in problem.wording.remarks if key.rstrip("_") in ("I", "Ibm")]
    values = [
        fact.relation.right
        for fact in problem.facts
        if fact.origin == DEFINITION and fact.relation.left.op == "sym" and letter(fact.relation.left) == "I"
    ]
    is_described = bool(said) and not re.search("identit|unit|dimension|size", " ".join(said))
    return is_described or any(part.op in AVERAGES for part in walk(*values))


class Readings:
    """All the trials of one step share its `budget`."""

    def __init__(self, problem: StepProblem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        equations = [fact.relation for fact in problem.facts if fact.relation.op == "eq" and not fact.is_far]
        formulas = tuple(relation.sides for relation in equations if relation.left.op in ("sym", "call"))
        self.style = Style(hinted=frozenset(problem.arrays), formulas=formulas, has_own_i=_has_own_i(problem))
        if any(kind in RANDOM_KINDS for kind, _ in problem.declared.said):
            self.style = self.style._replace(only_capitals_vary=True)
        self._trials: dict[Claim, Trial] = {}

    def _declared(self, relations: Sequence[Relation]) -> Declared:
        """With no mean in sight, a random variable is a number like any other."""
        has_means = any(part.op in AVERAGES for relation in relations for part in walk(*relation.sides))
        declared = self.problem.declared
        said = [
            x
            for x in self.problem.described
            if (has_means or x.kind not in RANDOM_KINDS) and not any(map(declared.says, x.subjects))
        ]
        return declared.adding(said)

    def plain(
        self, form: StepForm, givens: Sequence[Given], style: Style, relation: Relation | None = None
    ) -> StepReading:
        """With no natural condition and no trial. Raises `Unread`."""
        guards = dict.fromkeys((*form.guards, *[guard for given in givens for guard in given.guards]))
        assumed = [*[Assumed(given.relation, given.every) for given in givens], *map(Assumed, guards)]
        claimed = relation or form.relation
        declared = self._declared([claimed, *[given.relation for given in givens]])
        if style.is_loose:
            declared = declared._replace(is_strict=True)  # Beside a vector y, y_i may be a number.
        declared = declared.adding(Said(kind, (x,)) for kind, x in style.said)
        declared = declared._replace(givens=(*declared.givens, *style.laws))
        translation = translate([claimed], declared, style, assumed)
        return StepReading(form, tuple(givens), style, translation, relation=relation)

    def shown(self) -> StepReading:
        """The step as it is written. Raises `Unread`."""
        styles = [
            self.style,
            self.style._replace(finite=True),
            self.style._replace(finite=True, hinted=frozenset()),
            self.style._replace(finite=True, is_loose=True),
        ]
        for style in styles[:-1]:
            with suppress(Unread):
                return self.plain(StepForm(self.problem.relation), (), style)
        return self.plain(StepForm(self.problem.relation), (), styles[-1])

    def tried(self, reading: StepReading, natural: tuple[Term, ...]) -> StepReading:
        """With these natural conditions. Raises `Exhausted`."""
        reading = reading._replace(natural=natural)
        whole, properties = reading.claim, reading.properties
        claim = Claim(whole.statement, tuple(given for given in whole.givens if given not in properties))
        if claim not in self._trials:
            own = Budget(_TRIAL_WORK)
            self._trials[claim] = trial(claim, own)
            self.budget.spend(max(_LEAST_CHARGE, _TRIAL_WORK - max(0, own.left)))
        return reading._replace(trial=self._trials[claim])

    def _free(self, reading: StepReading) -> frozenset[Term]:
        """The variables that the text lets take any value, and which so may not be taken to be positive."""
        said = Declared(self.problem.described).adding(self.problem.declared.said)
        written = reading.translation.symbols
        terms = [x for fact in self.problem.facts for x in symbols(*fact.relation.sides)]
        counting = {key_of(i) for x in terms for i in indices(x) if i.op == "sym"}
        quantified = set(self.problem.wording.quantified) - counting | self.problem.wording.having(
            Trait.SIGNED
        )
        equations = [fact.relation for fact in self.problem.facts if fact.relation.op == "eq"]
        means = {right for _, left, right in equations if left.op == "expect" and left.args[1].op == "sym"}
        return frozenset(
            x
            for x in reading.translation.claim.variables
            if x.name in written
            and (
                said.says(written[x.name], "real", *FUNCTION_KINDS[1:])
                or key_of(head_of(written[x.name])) in quantified
                or head_of(written[x.name]).text == "norm@@"
                or written[x.name] in means
            )
        )

    def narrows(self, reading: StepReading, assumed: Sequence[Term]) -> bool:
        """Whether some guard takes a symbol to be positive that the text lets have other values."""
        ranged = self._free(reading) | {
            x
            for given in reading.translation.assumed[: len(reading.givens)]
            if len(given.free) == 1
            for x in given.free
        }
        return any(
            term in reading.guards and term == (x > 0) for x in ranged if x.sort == REAL for term in assumed
        )

    def _signs(self, reading: StepReading) -> tuple[Term, ...]:
        return conditions.signs(reading.translation.claim, reading.translation.signed, self._free(reading))

    def gives_a_sign(self, reading: StepReading) -> bool:
        """Whether it says no more than that something is positive, whose range the text leaves open."""
        statement = reading.translation.claim.statement
        return statement.op != "eq" and conditions.amounts_to(self._signs(reading), statement)

    def test(
        self, form: StepForm, givens: Sequence[Given], style: Style, relation: Relation | None = None
    ) -> StepReading:
        """Under as many natural conditions as leave a point to try. Raises `Unread` and `Exhausted`."""
        self.budget.spend(2)
        reading = self.plain(form, givens, style, relation)
        claim = reading.translation.claim
        ranges = conditions.ranges(claim)
        signs = tuple(s for s in self._signs(reading) if not conditions.amounts_to([s], claim.statement))
        plain = tuple(sign for sign in signs if sign.op == "gt" and sign.args[0].op == "var")
        reading = self.tried(reading, (*ranges, *signs))
        # The signs may contradict each other, or the givens.
        for kept in dict.fromkeys([plain, ()] if givens else [plain]):
            if reading.trial.status == "unknown":
                reading = self.tried(reading, (*ranges, *kept))
        return reading

    def of(self, form: StepForm, givens: Sequence[Given]) -> Iterator[StepReading]:
        """The most faithful first. A reading that cannot be translated is left out."""
        parts = list(walk(*form.relation.sides))
        limiting = [part for part in parts if _is_limiting(part)]
        is_computable = not any(
            x.op in ("call", "opaque", "total") and mentions(x, part.args[0])
            for part in limiting
            for x in walk(part)
        )
        declared = self._declared([form.relation])
        certain, likely = (
            Arrays([form.relation], declared, hints).stems for hints in ((), self.style.hinted)
        )
        is_read = False
        styles = [self.style] if certain == likely else [self.style, self.style._replace(hinted=frozenset())]
        for style in [*styles, self.style._replace(is_loose=True)]:
            if style.is_loose and is_read:
                return
            numbers = sorted({plain_name(x) for x in parts if x.op == "sym" and stem(x) in likely - certain})
            notes = tuple(f"{name} is a number" for name in numbers) if is_read else ()
            has_failed = False
            order = (
                [True, False]
                if limiting
                else [False, True]
                if any(part.op in AVERAGES for part in parts)
                else [False]
            )
            for finite in order:
                if (finite and has_failed and not limiting) or (not finite and not is_computable):
                    continue
                with suppress(Unread):
                    reading = self.test(form, givens, style._replace(finite=finite))
                    is_read, has_failed = True, reading.trial.status == "fails"
                    yield reading._replace(notes=notes)
                    if has_failed:
                        yield from (
                            other._replace(notes=(*notes, *other.notes)) for other in self._variants(reading)
                        )

    def _as(self, variant: Variant, reading: StepReading) -> StepReading:
        step, *others = variant.relations
        givens = [given._replace(relation=new) for given, new in zip(reading.givens, others, strict=True)]
        form = reading.form._replace(guards=(*reading.form.guards, *variant.guards))
        style = reading.style._replace(said=variant.said, laws=variant.laws)
        if variant.finite is not None:
            style = style._replace(finite=variant.finite, formulas=style.formulas if variant.finite else ())
        return self.test(form, givens, style, step)._replace(notes=variant.notes)

    def _variants(self, reading: StepReading) -> Iterator[StepReading]:
        form, givens, style, translation = reading.form, reading.givens, reading.style, reading.translation
        if rounded := _rounded(form.relation):
            yield self.test(form, givens, style, rounded)._replace(notes=(ROUNDED,))
        parts = list(walk(*form.relation.sides))
        logs = [part for part in parts if part.op == "log"]
        is_numeric = any(not unknowns(x) or x.args[0].args[:1] in _POWERS_OF_TWO for x in logs)
        if (
            is_numeric
            and form.relation.op == "eq"
            and not any(part.text == "e" or part.op == "exp" for part in parts)
        ):
            for base in ("2", "10"):
                rebased = Relation("eq", *[_to_base(side, base) for side in form.relation.sides])
                note = f"logarithms are to base {base}"
                yield self.test(form, givens, style, rebased)._replace(notes=(note,))
                if rounded := _rounded(rebased):
                    yield self.test(form, givens, style, rounded)._replace(notes=(note, ROUNDED))
        relations = [form.relation, *[given.relation for given in givens]]
        for variant in variants_of(relations, self.problem):
            with suppress(Unread):
                yield self._as(variant, reading)
        outside = {key_of(head_of(x)) for side in form.relation.sides for x in outside_means(side)}
        drawn = self._declared(relations)
        past = tuple(
            (name, value)
            for name, value in style.formulas
            if key_of(head_of(name)) not in outside
            or not is_recurrence(Relation("eq", name, value))
            and any(drawn.says(x, *RANDOM_KINDS) and x.args for x in symbols(value))
        )
        if past != style.formulas and any(x.op in AVERAGES for x in parts):
            # What stands outside a mean too is known by then, as an iterate is under a mean given the past.
            yield self.test(form, givens, style._replace(formulas=past))
        if MATRIX_NORM in translation.stand_ins:
            spectral = self.test(form, givens, style._replace(spectral=True))
            yield spectral._replace(notes=("the norm of a matrix is the spectral norm",))
        if {is_capital(x) for x in translation.inferred} == {True, False}:
            yield self.test(form, givens, style._replace(only_capitals_vary=True))
        squares = [
            x for x in translation.claim.variables if x.sort.kind == "matrix" and len(set(x.sort.args)) == 1
        ]
        if any(not self.problem.declared.says(translation.symbols.get(x.name, ZERO)) for x in squares):
            yield self.test(form, givens, style._replace(symmetric=True))
