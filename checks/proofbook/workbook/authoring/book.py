"""Declaring a workbook: its results, findings and coverage. Declaring does no checking."""

from __future__ import annotations

import inspect
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, TypedDict, Unpack, overload

import sympy

from proofbook import results
from proofbook.language.latex import to_latex
from proofbook.language.meaning import Claim
from proofbook.language.sympy_bridge import givens_of, with_sizes
from proofbook.language.vocabulary import differentiability
from proofbook.search import TOOLBOX
from proofbook.status import SEVERITIES, default_severity
from proofbook.workbook.authoring.expressions import Expression, statement_of, term_of, variable_of
from proofbook.workbook.authoring.hints import (
    Application,
    Hint,
    Instance,
    WorkbookError,
    hints_of,
    instance_of,
    unknown,
)
from proofbook.workbook.authoring.script import Place, Script, caller
from proofbook.workbook.checking.legibility import require_legible
from proofbook.workbook.teaching import exercises, figures
from proofbook.workbook.teaching.sample_sizes import SizeQuestion

FINDING_KINDS = ("false-statement", "broken-proof", "missing-hypothesis", "slip", "remark")
SYMPY_READING = "Written as a plain sympy expression, so it is checked as sympy evaluated it."

Writer = Callable[[Script], None]
Values = Instance | Mapping[Any, Any]


class Details(TypedDict, total=False):
    """See `docs/workbooks.md`."""

    title: str
    at: str
    readings: Sequence[str]
    intuition: str
    by: Any
    example: Values
    tests: Sequence[Values]
    counterexample: Values
    as_printed: bool
    open: str
    number: str
    restates: Item
    reading: str
    condition: str
    contradiction: Any


@dataclass(eq=False)
class Item:
    """A result. It decorates its proof, and called with values for its variables it is a hint."""

    book: Workbook = field(repr=False)
    id: str
    kind: str
    claim: Claim
    place: Place
    title: str = ""
    at: str = ""
    readings: tuple[str, ...] = ()
    intuition: str = ""
    hints: tuple[Hint, ...] = ()
    example: Instance | None = None
    tests: tuple[Instance, ...] = ()
    counterexample: Instance | None = None
    as_printed: bool = False
    open: str = ""
    # Its part in the table of numbered results, by the keys of `results.Item`.
    role: dict[str, str] = field(default_factory=dict)
    contradiction: tuple[Hint, ...] | None = None
    writer: Writer | None = None
    printed_writer: Writer | None = None
    size_questions: tuple[SizeQuestion, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.book.id}/{self.id}"

    @property
    def statement(self) -> Expression:
        return Expression(self.claim.statement)

    @property
    def application(self) -> Application:
        return Application(self.key, False, self.claim)

    @overload
    def __call__(self, writer: Writer, /) -> Item: ...
    @overload
    def __call__(self, /, **values: Any) -> Application: ...
    def __call__(self, writer: Writer | None = None, /, **values: Any) -> Item | Application:
        if writer is None:
            return self.application(**values)
        if self.writer is not None or not inspect.isfunction(writer):
            raise WorkbookError(f"give the variables of {self.id} by name, as in result(x=...)")
        if self.counterexample is not None or self.kind == "assumption" or self.contradiction is not None:
            what = "is an assumption" if self.kind == "assumption" else "has a counterexample"
            what = what if self.contradiction is None else "has contradictory givens"
            raise WorkbookError(
                f"{self.id} {what}, so it takes no proof; decorate the source's proof with @result.printed"
            )
        self.writer = writer
        self.intuition = self.intuition or " ".join((writer.__doc__ or "").split())
        return self

    def under(self, point: Any, law: Any) -> Application:
        return self.application.under(point, law)

    def printed(self, writer: Writer) -> Writer:
        """Decorates the proof that the source prints, which is judged apart from the statement."""
        if self.printed_writer is not None or self.as_printed:
            raise WorkbookError(f"{self.id} already has a printed proof")
        self.printed_writer = writer
        return writer

    def first_useful(self, bound: Any, size: Any, *settings: Mapping[Any, Any], note: str = "") -> None:
        """Report the least `size` at which `bound` is below 1, for each setting of its other variables."""
        for setting in settings or ({},):
            values = tuple(Instance(setting).values.items())
            self.size_questions += (SizeQuestion(term_of(bound), variable_of(size), values, note),)

    def line(self, label: str) -> Fault:
        """The line with this label, for a finding to point to."""
        return Fault(self, label)

    def _repr_latex_(self) -> str:
        givens = r",\; ".join(map(to_latex, self.claim.givens))
        condition = rf"\quad\text{{given }} {givens}" if givens else ""
        return rf"$\displaystyle {to_latex(self.claim.statement)}{condition}$"


@dataclass(frozen=True)
class Fault:
    """A result, or with a label one of its lines."""

    item: Item
    label: str = ""


@dataclass(frozen=True)
class Finding:
    """One fault or remark. Its `faults` must be refuted, and its `evidence` proved."""

    id: str
    title: str
    kind: str
    faults: tuple[Fault, ...]
    why: str
    transcription: str
    repair: Item | None
    severity: str
    at: str
    evidence: tuple[Item, ...]
    concerns: tuple[Item, ...]
    rank: float

    @property
    def places(self) -> tuple[Fault, ...]:
        """What it points to: its faults, or else the first result that it rests on or is about."""
        return self.faults or (Fault((*self.evidence, *self.concerns)[0]),)


@dataclass(frozen=True)
class _Setting:
    given: tuple[Any, ...]
    example: Values | None
    readings: tuple[str, ...]


def _listed(values: Any) -> tuple[Any, ...]:
    return tuple(values) if isinstance(values, list | tuple) else (values,)


def _require_id(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", name):
        raise WorkbookError(f"the id {name!r} may hold only letters, digits, dots, hyphens and underscores")


class Workbook:
    """The results of one text, in reading order."""

    def __init__(self, id: str, title: str = "", source: str = "", about: str = "") -> None:
        _require_id(id)
        self.id, self.title, self.source, self.about = id, title or id, source, about
        self.items: list[Item] = []
        self.findings: list[Finding] = []
        self.coverage: list[tuple[str, tuple[Item, ...], str]] = []
        self.figures: list[tuple[results.Figure, Place]] = []
        self.exercises: list[exercises.Exercise] = []
        self._settings: list[_Setting] = []
        BOOKS[id] = self

    def __getitem__(self, id: str) -> Item:
        for item in self.items:
            if item.id == id:
                return item
        raise unknown(f"result of {self.id}", id, [item.id for item in self.items])

    @contextmanager
    def setting(
        self, given: Sequence[Any] = (), example: Values | None = None, readings: Sequence[str] = ()
    ) -> Iterator[None]:
        """The results that are declared inside share these. One's own `example` replaces the setting's."""
        self._settings.append(_Setting(_listed(given), example, _listed(readings)))
        try:
            yield
        finally:
            self._settings.pop()

    def _role(self, id: str, details: Details) -> dict[str, str]:
        role = {key: str(details.get(key)) for key in ("number", "reading", "condition") if details.get(key)}
        original = details.get("restates")
        if original is None:
            if "condition" in role or ("reading" in role and "number" not in role):
                raise WorkbookError(f"{id} names a reading or a condition, so it needs restates=result")
            if "number" in role and any(item.role.get("number") == role["number"] for item in self.items):
                raise WorkbookError(f"two results have the number {role['number']!r}; use restates=result")
            return role
        if not isinstance(original, Item) or original.book is not self or "number" not in original.role:
            raise WorkbookError(f"{id} can restate only a result of this workbook that has a number")
        if len(role) != 1 or "number" in role:
            raise WorkbookError(f"{id} restates {original.id}: give it either reading= or condition=")
        if "reading" in role and "reading" not in original.role:
            raise WorkbookError(f"{id} is another reading of {original.id}, so name that one's by reading=")
        return {**role, "restates": original.id}

    def _declare(self, kind: str, id: str, statement: Any, given: Sequence[Any], details: Details) -> Item:
        _require_id(id)
        if any(item.id == id for item in self.items):
            raise WorkbookError(f"two results have the id {id!r}")
        for key in details.keys() - Details.__annotations__.keys():
            raise unknown("argument", key, ["given", *Details.__annotations__])
        written = [statement, *[part for shared in self._settings for part in shared.given], *_listed(given)]
        plain = [
            part for part in written if isinstance(part, sympy.Basic) and not isinstance(part, Expression)
        ]
        implied = givens_of(*plain)
        stated, *givens = with_sizes(map(statement_of, written), *plain)
        claim = Claim(stated, tuple(dict.fromkeys([*implied, *givens, *differentiability(stated, *givens)])))
        require_legible(claim)
        item = Item(self, id, kind, claim, caller(), details.get("title", ""), details.get("at", ""))
        readings = [reading for shared in self._settings for reading in shared.readings]
        readings += [*_listed(details.get("readings", ())), *([SYMPY_READING] if plain else [])]
        item.readings = tuple(dict.fromkeys(readings))
        item.intuition, item.open = details.get("intuition", ""), details.get("open", "")
        item.hints, item.as_printed = hints_of(details.get("by")), details.get("as_printed", False)
        examples = [details.get("example"), *[shared.example for shared in reversed(self._settings)]]
        item.example = instance_of(next((example for example in examples if example is not None), None))
        item.counterexample = instance_of(details.get("counterexample"))
        item.tests = tuple(filter(None, map(instance_of, details.get("tests", ()))))
        item.role = self._role(id, details)
        if "contradiction" in details:
            if kind == "assumption" or item.counterexample or item.hints:
                raise WorkbookError(f"{id} has contradictory givens, so it takes no other evidence")
            item.contradiction = hints_of(details["contradiction"])
        self.items.append(item)
        return item

    def theorem(self, id: str, statement: Any, given: Sequence[Any] = (), **details: Unpack[Details]) -> Item:
        """Declare a result. It holds for all values of its free variables at which the givens hold."""
        return self._declare("theorem", id, statement, given, details)

    def lemma(self, id: str, statement: Any, given: Sequence[Any] = (), **details: Unpack[Details]) -> Item:
        """As `theorem`, under another label."""
        return self._declare("lemma", id, statement, given, details)

    def claim(self, id: str, statement: Any, given: Sequence[Any] = (), **details: Unpack[Details]) -> Item:
        """Something that the source says in passing, or a single step that deserves its own entry."""
        return self._declare("claim", id, statement, given, details)

    def assumption(
        self, id: str, statement: Any, given: Sequence[Any] = (), **details: Unpack[Details]
    ) -> Item:
        """Taken on trust and shown as such. Whatever rests on it is at best `cited`."""
        return self._declare("assumption", id, statement, given, details)

    def finding(
        self,
        id: str,
        *faults: Item | Fault,
        title: str,
        why: str,
        severity: str = "",
        kind: str = "",
        at: str = "",
        evidence: Item | Sequence[Item] = (),
        concerns: Item | Sequence[Item] = (),
        transcription: str = "",
        repair: Item | None = None,
        rank: float = math.inf,
    ) -> None:
        """Explain one fault, however many results and lines it breaks, or make a remark.

        The audit fails if one of the `faults` is not in fact refuted, or some `evidence` is not proved.
        """
        _require_id(id)
        if kind and kind not in FINDING_KINDS:
            raise unknown("kind of finding", kind, list(FINDING_KINDS))
        if severity and severity not in SEVERITIES:
            raise unknown("severity", severity, list(SEVERITIES))
        if not kind and not severity:
            raise WorkbookError(f"the finding {id} needs a severity: {', '.join(SEVERITIES)}")
        if any(finding.id == id for finding in self.findings):
            raise WorkbookError(f"two findings have the id {id!r}")
        pointed = tuple(fault if isinstance(fault, Fault) else Fault(fault) for fault in faults)
        proved, about = _listed(evidence), _listed(concerns)
        for item in [*[fault.item for fault in pointed], *proved, *about, *([repair] if repair else [])]:
            if not isinstance(item, Item):
                raise WorkbookError(f"the finding {id} needs a result, such as book[id], and got {item!r}")
        severity = severity or default_severity(kind)
        is_mistake = severity in ("major", "minor")
        if not pointed and not proved and (is_mistake or not about):
            raise WorkbookError(f"the finding {id} points to no result or line")
        if not kind and is_mistake:
            kind = "broken-proof" if pointed and pointed[0].label else "false-statement"
        self.findings.append(
            Finding(
                id,
                title,
                kind or severity,
                pointed,
                why,
                transcription,
                repair,
                severity,
                at,
                proved,
                about,
                rank,
            )
        )

    def covers(self, place: str, *items: Item, note: str = "") -> None:
        """Say where a numbered equation of the source is checked, or in `note` why it needs no check."""
        self.coverage.append((place, items, note))

    def figure(self, id: str, item: Item, **plot: Unpack[figures.Plot]) -> None:
        """Curves with sliders, shown with `item`."""
        self._require_new(id, item, [figure["id"] for figure, _ in self.figures])
        self.figures.append((figures.plot(id, item.id, **plot), caller()))

    def labellings(self, id: str, item: Item, **drawing: Unpack[figures.Labellings]) -> None:
        """A figure of every labelling of some points, and of the lines that separate them."""
        self._require_new(id, item, [figure["id"] for figure, _ in self.figures])
        self.figures.append((figures.labellings(id, item.id, **drawing), caller()))

    def exercise(self, id: str, item: Item, **task: Unpack[exercises.Task]) -> None:
        """An exercise on `item`, which `proofbook exercise` grades by proof."""
        self._require_new(id, item, [exercise.id for exercise in self.exercises])
        self.exercises.append(exercises.declare(id, item.id, task))

    def _require_new(self, id: str, item: Item, taken: list[str]) -> None:
        _require_id(id)
        if id in taken:
            raise WorkbookError(f"the id {id!r} is used twice")
        if not isinstance(item, Item) or item.book is not self:
            raise WorkbookError(f"after its id, {id} needs the result of this workbook that it belongs to")


# The latest workbook under each id, by which a key in a proof leads back to its result.
BOOKS: dict[str, Workbook] = {}


def item_with_key(key: str) -> Item:
    """The prover may use a toolbox lemma that no workbook has imported."""
    if key.startswith(TOOLBOX):
        import_module("proofbook.toolbox")
    book, _, id = key.partition("/")
    return BOOKS[book][id]
