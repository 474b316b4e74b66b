"""Pairs each claim with its own case, in a sentence that lists cases and in a text that goes through them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from proofbook.documents import lexicon
from proofbook.documents.formulas.nodes import ZERO, Relation
from proofbook.documents.formulas.relations import are_opposed, are_rivals, is_kind, is_setting, is_value
from proofbook.documents.scopes.descriptions import Description
from proofbook.documents.scopes.ledger import Frame, Ledger, keys_of
from proofbook.documents.scopes.links import Link
from proofbook.documents.scopes.remarks import EVERYTHING, SHAPES, Remarks
from proofbook.documents.scopes.sentences import CONDITIONS, Mention, Sentence
from proofbook.documents.scopes.steps import (
    CLAIM,
    HYPOTHESIS,
    LAPSED,
    STATEMENT,
    Premise,
    Stated,
)
from proofbook.documents.source.tokens import SourceToken
from proofbook.language.signature import OPPOSITE

_OF_A_CASE = lexicon.IF | {"suppose", "assume", "take", "consider"}
_CASES_KEPT = 8


def cases_among(ranges: list[Link]) -> list[Link]:
    """Conditions on one symbol in separate clauses, as in "A if x > 0, and B if x < 0"."""

    def clause(link: Link) -> tuple[int, int]:
        claims = [
            chain
            for chain in takewhile(lambda chain: chain is not link.chain, link.mention.chains)
            if chain.role == "claim"
        ]
        return link.mention.clause, len(claims)

    keys = {link: frozenset().union(*map(keys_of, link.relations)) for link in ranges}
    return [
        link
        for link in ranges
        if any(clause(other) != clause(link) and keys[other] == keys[link] for other in ranges)
    ]


def cases_of(claim: Link, links: list[Link], cases: list[Link]) -> list[Link]:
    """The cases that follow a claim, if the sentence starts with a claim, and else those before it."""
    if not cases:
        return []
    place = links.index(claim)
    trailing = any(not link.is_local for link in links[: links.index(cases[0])] if link.role == claim.role)
    onward = [
        link
        for link in (links[place + 1 :] if trailing else links[:place][::-1])
        if link.mention is not claim.mention or link.chain is not claim.chain
    ]
    return [
        link
        for link in takewhile(lambda link: link.role not in (CLAIM, claim.role) or link in cases, onward)
        if link in cases
    ]


class Supposition(NamedTuple):
    """What one sentence supposes, from a serial of the ledger on. In words it may have no `relations`."""

    relations: tuple[Relation, ...]
    start: int
    frame: Frame
    token: SourceToken
    is_a_case: bool  # it is put forward as one, and not only let
    is_local: bool  # it is supposed for its own sentence


def _supposed(
    links: list[Link], descriptions: list[Description], start: int, frame: Frame
) -> Supposition | None:
    cues = _OF_A_CASE | {"let", "for"}
    own = [link for link in links if link.role != CLAIM and not link.is_denied and link.mention.cue in cues]
    own = [link for link in own if link.role == HYPOTHESIS or all(map(is_setting, link.relations))]
    said = [x for x in descriptions if x.mention.cue in _OF_A_CASE and (x.sign or set(x.kinds) - SHAPES)]
    relations = [r for link in own for r in link.relations if not is_kind(r)]
    relations += [Relation(x.sign, subject, ZERO) for x in said if x.sign for subject in x.subjects]
    mentions = [x.mention for x in own if x.relations] + [x.mention for x in said]
    if not (relations or said):
        return None
    is_a_case = any(mention.cue in _OF_A_CASE for mention in mentions)
    is_local = all(mention.mood == CONDITIONS for mention in mentions)
    return Supposition(tuple(relations), start, frame, mentions[0].formula.tokens[0], is_a_case, is_local)


class CaseKeeper:
    """The suppositions that the text may yet leave."""

    def __init__(self, ledger: Ledger, remarks: Remarks) -> None:
        self.ledger, self.remarks, self._open = ledger, remarks, list[Supposition]()
        self._premises: dict[Frame, Supposition] = {}  # the last "if" of each statement
        self._absurd: Frame | None = None  # from "suppose not" to the contradiction
        self.start = 0  # the first serial of the sentence in hand
        self._item_start = self._last_claim = 0  # the serials of the latest of each
        # No word need mark the end of a supposition. So it is sure only for a run of sentences, which ends at
        # an unknown word, at a word that moves on, and one sentence after a later case or an aside.
        self.run, self._was_obscure = 1, False
        self._has_dismissed = False  # the last sentence has, and so excluded, a trivial case
        self._since_brief = 0  # in sentences, with its own

    @property
    def is_brief(self) -> bool:
        """Whether a later case or an aside is in hand."""
        return bool(self._since_brief)

    def _latest(self, frame: Frame) -> Supposition | None:
        return next((old for old in reversed(self._open) if old.frame is frame and old.is_a_case), None)

    def _leave(self, old: Supposition, ended: Iterable[Relation], end: int) -> None:
        """It may have been meant to go on, so a counterexample that ignores it needs a slip."""
        self._open.remove(old)
        self.ledger.leave_case(range(old.start, end), tuple(ended))
        self.remarks.set_aside(old.relations, old.token.line, old.frame)

    def _deny(self, old: Supposition, origin: str, frame: Frame) -> None:
        if len(old.relations) == 1 and old.relations[0].op in OPPOSITE:
            fact = Stated(old.relations[0]._replace(op=OPPOSITE[old.relations[0].op]), origin)
            self.ledger.state(Premise(fact, (), (old.token.source.name, old.token.line)), frame)

    def leave_latest(self, frame: Frame) -> Supposition | None:
        """As at "in general", or at the heading of the next case."""
        if old := self._latest(frame):
            self._leave(old, old.relations, max(self.start, old.start + 1))
        return old

    def _leave_the_premise(self, statement: Frame) -> None:
        """A converse does not assume the statement's "if". The other half of an equation may."""
        statement.conclusions += 1
        stated = [step.problem for step in statement.part.steps if step.role == STATEMENT and step.problem]
        old = self._premises.pop(statement, None)
        if old and not all(problem.relation.op == "eq" for problem in stated):
            self.ledger.leave_case(range(old.start, self.start), old.relations)
            self.remarks.set_aside(old.relations, old.token.line, statement)

    def begin(self, sentence: Sentence, frame: Frame) -> None:
        """What an item of a list supposes for a claim of its own ends with that item."""
        if sentence.starts_item:
            own = [old for old in self._open if old.frame is frame and self._item_start]
            own = [old for old in own if old.is_a_case or frame.kind == "theorem"]
            for old in [old for old in own if self._item_start <= old.start <= self._last_claim]:
                self._leave(old, old.relations, self.start)
            self._item_start = self.start
        is_obscure = not all(map(lexicon.is_known, words := sentence.words))
        self._since_brief += bool(self._since_brief)
        is_past = self._since_brief > 2 and sentence.items[0] not in ("so", "hence")
        goes_on = sentence.items[0] in ("then", "so", "hence")
        if (
            (is_obscure and not goes_on)
            or self._was_obscure
            or is_past
            or not lexicon.MOVING_ON.isdisjoint(words)
        ):
            self.run, self._since_brief = self.run + 1, 0
        is_supposing = (
            sentence.items[0] in ("suppose", "assume")
            or "briefly" in words
            and not {"suppose", "assume"}.isdisjoint(words)
        )
        self._was_obscure = (is_obscure or "briefly" in words) and not is_supposing

    def turn(
        self, sentence: Sentence, links: list[Link], descriptions: list[Description], own: Frame
    ) -> None:
        """Note what a sentence supposes, and leave the case that it turns from."""
        frame, words = own.parent or own, set(sentence.words)
        self._open = [old for old in self._open[-_CASES_KEPT:] if old.frame.is_open]
        new = _supposed(links, descriptions, self.start, frame)
        is_next = bool(words & {"suppose", "assume"}) and bool(words & {"now", *lexicon.INDUCTION})
        is_next |= "step" in words and bool(words & lexicon.INDUCTION)
        has_turned = False
        for old in [old for old in self._open if old.frame is frame]:
            excludes = are_opposed if new and new.is_a_case and old.is_a_case else are_rivals
            ended = [r for r in old.relations if new and any(excludes(r, s) for s in new.relations)]
            ended = ended or [r for r in old.relations if is_next and is_value(r) and frame.kind == "proof"]
            if ended and (new is None or new.is_a_case or new.is_local or old.is_a_case):
                self._leave(old, ended, self.start)
                has_turned = True
                if new and new.is_local and not old.is_local:
                    # It is not clear which of the two holds after this sentence.
                    self.remarks.unsettle({key for r in ended for key in keys_of(r)}, "if", frame)
        opening = takewhile(lambda item: isinstance(item, str), sentence.items)
        is_converse = any(_is_a_converse(mention) for mention in sentence.mentions[:1])
        is_excluded = self._has_dismissed and bool(words & lexicon.ELSEWISE)
        self._has_dismissed = any(link.mention.cue in lexicon.EXCEPTING for link in links)
        is_else = sentence.items[-1] in lexicon.ELSEWISE and lexicon.IF.isdisjoint(words)
        is_turning = not (has_turned or is_excluded) and (
            is_converse or is_else or not lexicon.TURNING.isdisjoint(opening)
        )
        left = self.leave_latest(frame) if is_turning else None
        if frame.statement and (is_converse or "conversely" in words):
            self._leave_the_premise(frame.statement)
        if left and words & lexicon.ELSEWISE:
            self._deny(left, HYPOTHESIS, own)
        self._open += [new] if new else []
        if new and new.is_a_case and new.is_local and frame.kind == "theorem":
            self._premises[frame] = new
        if new and not new.is_local and (has_turned or is_turning or "briefly" in words):
            self._since_brief = 1 + any(x.role == CLAIM and x.is_step for x in links)
        is_announced = "contradiction" in words and bool(words & {"argue", "proceed"}) and not new
        is_opposed = "otherwise" in sentence.items[:1] and is_turning and not left
        if "absurdly" in words or (
            frame.kind == "proof" and (is_announced or is_opposed or words & lexicon.NEGATING)
        ):
            self._absurd = Frame("proof", frame.part, parent=frame)
            self.remarks.unsettle([EVERYTHING], "contradiction", self._absurd)

    def finish(self, sentence: Sentence, links: list[Link], frame: Frame) -> None:
        """A contradiction ends what was supposed, unless the sentence only announces one."""
        words = set(sentence.words)
        if any(link.role == CLAIM and link.is_step for link in links):
            self._last_claim = self.ledger.serial + 1
        if words & lexicon.ABSURD and not words & {"suppose", "assume", "proof", "prove", "argue", "proceed"}:
            if self._absurd and self._absurd.is_open:
                self._absurd.is_open = False
            elif old := self._latest(frame):
                self._leave(old, old.relations, self.ledger.serial + 1)
                self._deny(old, LAPSED, frame)


def _is_a_converse(mention: Mention) -> bool:
    texts = [token.text for token in mention.formula.tokens if token.text not in "()"]
    return texts in ([r"\Leftarrow"], [r"\Longleftarrow"], [r"\impliedby"])
