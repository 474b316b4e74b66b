"""Everything that has been said so far, filed by symbol, and what of it is in scope."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from proofbook.documents.formulas.nodes import ANY, Node, Relation, head_of, key_of, keys_in, replaced, walk
from proofbook.documents.formulas.relations import are_rivals, is_plain_range, is_setting, is_value
from proofbook.documents.scopes.links import is_recurrence
from proofbook.documents.scopes.steps import (
    DEFINITION,
    HYPOTHESIS,
    LAPSED,
    LINE,
    RESULT,
    USUAL,
    Part,
    Premise,
    Stated,
)

# How far back the notes on one symbol are followed, and how many facts a step is offered.
LOOKED_AT, KEPT_FOR_A_SYMBOL, _LINES_KEPT, MAX_PREMISES = 60, 14, 8, 40
_RESULTS_LOOKED_AT, _RESULTS, _LEAST_SHARE = 200, 6, 0.75
_FOR_A_TERM = 5
_REMEMBERED = 100  # notes, or about two pages
Content = TypeVar("Content")


@dataclass(eq=False)
class Frame:
    """A section, a block or a sentence. What it says is in force while it is open."""

    kind: str  # document, section, sentence, or a value of `BLOCKS`
    part: Part
    level: int = 0
    parent: Frame | None = None
    is_open: bool = True
    is_closed_by_mark: bool = True
    labels: list[str] = field(default_factory=list)
    statement: Frame | None = None  # what a proof proves
    has_proof: bool = False
    conclusions: int = 0  # how many of a theorem's sentences state one
    stage: int = 0  # how many theorems have ended, in the root

    @property
    def root(self) -> Frame:
        """That of the whole document."""
        return self.parent.root if self.parent else self

    @property
    def block(self) -> Frame:
        """The block or the section that it is, or that it is a sentence of."""
        return self.parent if self.kind == "sentence" and self.parent else self

    @property
    def is_sealed(self) -> bool:
        """Whether it lies in a theorem, a proof or a remark that has ended."""
        is_private = not self.is_open and self.kind in ("theorem", "proof", "remark")
        return is_private or (not self.is_open and self.parent is not None and self.parent.is_sealed)


@dataclass(eq=False)
class Note(Generic[Content]):
    """Something that was said, and where."""

    content: Content
    frame: Frame
    serial: int
    labels: tuple[str, ...] = ()
    theorem: Frame | None = None  # the one that states it, if it is a result
    clause: Frame | None = None  # the sentence or the statement for which a theorem surely assumes it

    @property
    def is_partial(self) -> bool:
        """Whether only some conclusions of its theorem assume it, so that its proof as a whole may not."""
        is_past = self.clause is not None and (self.clause.has_proof or not self.clause.is_open)
        return is_past and self.frame.conclusions > 1


class Renewal(NamedTuple):
    """With a `name`, only its kin start afresh. It `was_far` if another section gave the old definition."""

    name: Node | None
    was_far: bool
    is_a_change: bool = False  # of its value, so that not even its range may still hold


class Shelf(Generic[Content]):
    """Notes of one kind, by the keys of the symbols that they are about."""

    def __init__(self) -> None:
        self._notes: dict[str, list[Note[Content]]] = defaultdict(list)

    def add(self, keys: Iterable[str], note: Note[Content]) -> None:
        """File a note under each key."""
        for key in keys:
            self._notes[key].append(note)

    def about(self, key: str) -> Iterator[Note[Content]]:
        """The latest first, without those of blocks that have ended."""
        return (
            note for note in islice(reversed(self._notes.get(key, ())), LOOKED_AT) if not note.frame.is_sealed
        )


@lru_cache(maxsize=1 << 12)
def keys_of(relation: Relation) -> frozenset[str]:
    """The keys of the symbols on both sides."""
    return keys_in(relation.left) | keys_in(relation.right)


def kin(head: Node) -> tuple[object, ...]:
    """x_k and x_{k+1} are of one kin, and x_{best} is not."""
    scripts = [(s.op, *[i.text if i.op == "label" else "" for i in s.args]) for s in head.args]
    return head.text, *scripts


@lru_cache(maxsize=1 << 12)
def _kin_in(relation: Relation) -> frozenset[tuple[object, ...]]:
    parts = walk(*relation.sides, scripts=True)
    return frozenset(kin(head_of(part)) for part in parts if part.op in ("sym", "call"))


@lru_cache(maxsize=1 << 12)
def _shape(side: Node) -> frozenset[str]:
    """Its operations, its unknown functions, and the letters of its sequences. Failing those, its letters."""
    parts = [part for part in walk(side) if part.args and part.op not in ("add", "neg", "mul")]
    parts = parts or [part for part in walk(side) if part.op == "sym"]
    return frozenset(head_of(part).text if part.op in ("sym", "call") else part.op for part in parts)


def _is_settled(fact: Stated) -> bool:
    """Whether it is assumed or defined, in formulas or in words, so that no run of lines crowds it out."""
    return fact.is_firm or (fact.origin == USUAL and not fact.is_far)


def _was_borrowed(renewal: Note[Renewal], note: Note[Premise]) -> bool:
    """Whether a letter had another use only for a sentence, or that of a function for another section."""
    fact, is_bare = note.content.fact, renewal.content == Renewal(None, False)
    is_of_a_function = fact.origin == DEFINITION and fact.relation.left.op == "call"
    is_elsewhere = renewal.frame.kind == "section" and renewal.frame is not note.frame
    return renewal.frame.kind == "sentence" or (is_bare and is_of_a_function and is_elsewhere)


class Ledger:
    """The facts, and the places at which a symbol is given a new meaning."""

    def __init__(self) -> None:
        self.facts: Shelf[Premise] = Shelf()
        self.renewals: Shelf[Renewal] = Shelf()
        self._by_side: dict[Node, list[Note[Premise]]] = defaultdict(list)
        self._results: list[Note[Premise]] = []
        self.labelled: dict[str, list[Note[Premise]]] = defaultdict(list)
        self.serial = 0
        self._left: list[
            tuple[range, tuple[Relation, ...]]
        ] = []  # cases, by the notes that were made in them

    def leave_case(self, serials: range, case: tuple[Relation, ...]) -> None:
        """What these notes supposed no longer holds, and what they showed holds only in that case."""
        self._left = [*self._left[-LOOKED_AT:], (serials, case)]

    def is_left(self, note: Note[Content]) -> bool:
        """Whether it was said in a case that has ended."""
        return any(note.serial in serials for serials, _ in self._left)

    def note(self, content: Content, frame: Frame) -> Note[Content]:
        """A note that is later than all before it."""
        self.serial += 1
        return Note(content, frame, self.serial)

    def state(
        self,
        premise: Premise,
        frame: Frame,
        labels: Collection[str] = (),
        theorem: Frame | None = None,
        clause: Frame | None = None,
    ) -> None:
        """Add a fact."""
        note = self.note(premise._replace(stage=frame.root.stage), frame)
        note.labels, note.theorem, note.clause = tuple(labels), theorem, clause
        if theorem:
            self._results.append(note)
        else:
            self.facts.add(keys_of(premise.fact.relation), note)
            for side in premise.fact.relation.sides if premise.fact.origin == LINE else ():
                self._by_side[side].append(note)
        for label in labels:
            self.labelled[label].append(note)

    def renew(self, key: str, frame: Frame, name: Node | None = None, was_far: bool = False) -> None:
        """A symbol starts afresh, so what was said of it no longer holds."""
        self.renewals.add([key], self.note(Renewal(name, was_far), frame))

    def change(self, key: str, frame: Frame) -> None:
        """A symbol gets another value, by an assignment or in words."""
        self.renewals.add([key], self.note(Renewal(None, False, True), frame))

    def said_in(self, frame: Frame, keys: Collection[str]) -> list[Premise]:
        """What one block says of these symbols."""
        notes = dict.fromkeys(note for key in sorted(keys) for note in self.facts.about(key))
        return [note.content for note in notes if note.frame is frame]

    def _standing(self, note: Note[Premise], proving: Collection[Frame]) -> Premise | None:
        premise, fact = note.content, note.content.fact
        if fact.origin == RESULT:
            return None if note.theorem in proving else premise
        for notes, case in self._left:
            if note.serial in notes and (
                fact.relation in case or (fact.is_firm and is_setting(fact.relation))
            ):
                return None
            if note.serial in notes:
                fact = (premise := _in_case(premise, case)).fact
        own = keys_of(fact.relation) - {key for x in fact.every for key in keys_in(x)}
        own |= set(map(key_of, fact.fixed))  # also the n of "a_n < 1 for some n"
        renewals = [
            renewal.content
            for key in own
            for renewal in self.renewals.about(key)
            if renewal.serial > note.serial
            and (renewal.frame.is_open or not _was_borrowed(renewal, note))
            and (renewal.content.name is None or kin(renewal.content.name) in _kin_in(fact.relation))
        ]
        is_renewed = bool(renewals)
        if any(renewal.is_a_change for renewal in renewals):
            return None
        if is_renewed and fact.origin == LINE and note.frame.is_open and all(r.was_far for r in renewals):
            # It was most likely derived for any value, and one is now chosen.
            return premise._replace(fact=fact._replace(is_far=True))
        if is_renewed and fact.origin == DEFINITION and fact.every and self._keeps_its_name(note):
            # An update rule outlives a new choice of its step size.
            return premise._replace(fact=fact._replace(origin=LAPSED))
        if is_renewed and (fact.origin != HYPOTHESIS or fact.relation.op == "eq"):
            return None
        if not note.frame.is_open and note.frame.kind == "section":
            premise = premise._replace(fact=(fact := fact._replace(is_far=True)))
        lasts = note.frame.is_open or (fact.origin == DEFINITION and note.frame.kind != "sentence")
        lasts &= not note.is_partial
        if not fact.is_firm or (
            lasts and not is_renewed and not (is_value(fact.relation) and not note.frame.is_open)
        ):
            return premise
        # A value that was set for one case says nothing of the next, and only a range is long remembered.
        is_forgotten = self.serial - note.serial > _REMEMBERED and not is_plain_range(fact.relation)
        is_case = note.frame.kind == "sentence" and (is_setting(fact.relation) or is_forgotten)
        return None if is_case else premise._replace(fact=fact._replace(origin=LAPSED))

    def _keeps_its_name(self, note: Note[Premise]) -> bool:
        """Whether a sequence or a function that is defined has not itself been introduced again."""
        name = head_of(note.content.fact.relation.left)
        renewals = self.renewals.about(key_of(name)) if name.op == "sym" else None
        return renewals is not None and all(renewal.serial < note.serial for renewal in renewals)

    def results(self, step: Relation, cited: Collection[str], proving: Collection[Frame]) -> list[Premise]:
        """The few earlier results that have a side most like some part of a step."""
        own, scores = _shape(step.left) | _shape(step.right), dict[Note[Premise], float]()
        for note in reversed(self._results[-_RESULTS_LOOKED_AT:]):
            if note.theorem not in proving and set(note.labels).isdisjoint(cited):
                left, right = map(_shape, note.content.fact.relation.sides)
                shares = [len(side & own) / len(side) for side in (left, right) if side]
                if shares and max(shares) >= _LEAST_SHARE:
                    scores[note] = max(shares) + len((left | right) & own) / len(left | right | own)
        return [note.content for note in sorted(scores, key=lambda note: -scores[note])[:_RESULTS]]

    def _about(
        self, key: str, proving: Collection[Frame], only_firm: bool
    ) -> list[tuple[Note[Premise], Premise]]:
        """The latest few that stand, those that are firm first."""
        firm, others = [], list[tuple[Note[Premise], Premise]]()
        chains = set[int]()
        for note in self.facts.about(key):
            steps, fact = note.content.steps, note.content.fact
            if fact.origin == LINE and (only_firm or len(others) >= KEPT_FOR_A_SYMBOL):
                continue
            if len(steps) > 1 and fact.relation.op != "eq":
                if steps[0] in chains:
                    continue  # The whole chain and its links say as much.
                chains.add(steps[0])
            is_wanted = _is_settled(fact) or not (only_firm or len(others) >= KEPT_FOR_A_SYMBOL)
            if is_wanted and (premise := self._standing(note, proving)):
                if _is_settled(premise.fact):
                    firm.append((note, premise))
                elif not only_firm:
                    others.append((note, premise))
        return [*firm[:KEPT_FOR_A_SYMBOL], *others[: max(_LINES_KEPT, KEPT_FOR_A_SYMBOL - len(firm))]]

    def _on_its_terms(self, step: Relation, proving: Collection[Frame]) -> dict[Note[Premise], Premise]:
        """The last lines of open blocks that have a term of the step for a side, or a term of such a line."""
        found, terms = dict[Note[Premise], Premise](), list(step.sides)
        for _ in range(2):
            parts = dict.fromkeys(
                part for part in walk(*terms) if part.args and part.op not in ("sym", "neg")
            )
            for note in (
                note for part in parts for note in self._by_side.get(part, ())[: -1 - _FOR_A_TERM : -1]
            ):
                if (
                    note.frame.is_open
                    and len(found) < _LINES_KEPT
                    and (premise := self._standing(note, proving))
                ):
                    found[note] = premise
            terms = [side for premise in found.values() for side in premise.fact.relation.sides]
        return found

    def premises(
        self,
        keys: Collection[str],
        cited: Collection[str],
        proving: Collection[Frame],
        depth: int = 4,
        step: Relation | None = None,
    ) -> list[Premise]:
        """What is cited, what bears on these symbols, and what is firm about those that they bring in."""
        found: dict[Note[Premise], Premise] = {}
        for note in (note for label in cited for note in self.labelled.get(label, ())[-KEPT_FOR_A_SYMBOL:]):
            if not note.frame.is_sealed and (premise := self._standing(note, proving)):
                found[note] = premise._replace(fact=premise.fact._replace(is_cited=True))
        seen, pending = (
            set[str](),
            sorted({*keys, *[key for p in found.values() for key in keys_of(p.fact.relation)]}),
        )
        for distance in range(depth):
            seen.update(pending)
            for key in pending:
                for note, premise in self._about(key, proving, only_firm=distance > 1):
                    found.setdefault(note, premise)
            brought = [
                p.fact.relation
                for p in found.values()
                if p.fact.is_firm or p.fact.is_cited or (not distance and p.fact.relation.op == "eq")
            ]
            pending = sorted({key for relation in brought for key in keys_of(relation)} - seen)
            if len(found) > 2 * MAX_PREMISES:
                break
        own, alike = set(keys), self._on_its_terms(step, proving) if step else {}
        found = alike | found
        named = [
            note
            for note, p in found.items()
            if p.fact.origin == DEFINITION and key_of(head_of(p.fact.relation.left)) in own
        ]
        wanted = {found[note] for note in (*alike, *named)}

        def rank(note: Note[Premise]) -> tuple[bool, bool, bool, int]:
            fact = found[note].fact
            return (
                not fact.is_cited,
                fact.is_far and not fact.is_firm,
                not fact.is_firm and own.isdisjoint(keys_of(fact.relation)),
                -note.serial,
            )

        ranked = _latest([(note.serial, found[note]) for note in sorted(found, key=rank)])
        return [p for place, p in enumerate(ranked) if place < MAX_PREMISES or p in wanted]


def _latest(premises: list[tuple[int, Premise]]) -> list[Premise]:
    """Hypotheses that cannot both hold, as x < 5 and x > 5 cannot, go through cases.

    Each premise comes with its serial. The lines between the two are of the earlier case.
    """
    key: object
    seen, kept, cases = set[object](), [], defaultdict[frozenset[str], dict[Relation, int]](dict)
    ended = list[tuple[range, Relation]]()
    for serial, premise in premises:
        relation = premise.fact.relation
        is_case = premise.fact.origin in (HYPOTHESIS, LAPSED) or is_value(relation)
        key = relation if is_case else premise.fact[:4]
        if premise.fact.origin in (DEFINITION, LAPSED) and is_recurrence(relation):
            # A later update rule takes the place of an earlier one, whatever the letter of its index.
            key = replaced(relation.left, dict.fromkeys(premise.fact.every, ANY)), premise.fact.guards
        later = cases[keys_of(relation)] if is_case and not premise.fact.guards else {}
        ends = [at for other, at in later.items() if are_rivals(relation, other)] if later else []
        if ends and premise.fact.origin == HYPOTHESIS:
            ended.append((range(serial, min(ends)), relation))
        if key not in seen and not ends:
            kept.append((serial, premise))
            later[relation] = serial
        seen.add(key)
    return [_in_case(p, [case for span, case in ended if at in span]) if ended else p for at, p in kept]


def _in_case(premise: Premise, case: Sequence[Relation]) -> Premise:
    """A line that was shown in a case holds only there."""
    if not case or premise.fact.origin != LINE:
        return premise
    guards = tuple(dict.fromkeys((*premise.fact.guards, *case)))
    return premise._replace(fact=premise.fact._replace(guards=guards))
