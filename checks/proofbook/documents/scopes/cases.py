"""Pairs each claim with its own case, in a sentence that lists cases and in a text that goes through them."""

from __future__ import annotations

from itertools import takewhile
from typing import NamedTuple

from proofbook.documents import lexicon
from proofbook.documents.formulas.nodes import Relation
from proofbook.documents.formulas.relations import are_rivals, is_kind, is_setting
from proofbook.documents.scopes.ledger import Frame, Ledger, keys_of
from proofbook.documents.scopes.links import Link
from proofbook.documents.scopes.sentences import Sentence
from proofbook.documents.scopes.steps import (
    CLAIM,
    HYPOTHESIS,
)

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
    trailing = any(link.role == CLAIM for link in links[: links.index(cases[0])])
    onward = [
        link
        for link in (links[place + 1 :] if trailing else links[:place][::-1])
        if link.mention is not claim.mention or link.chain is not claim.chain
    ]
    return [link for link in takewhile(lambda link: link.role != CLAIM, onward) if link in cases]


class Supposition(NamedTuple):
    """What one sentence supposes, from a serial of the ledger on."""

    links: list[Link]
    start: int
    frame: Frame

    @property
    def relations(self) -> tuple[Relation, ...]:
        """Without those that give kinds."""
        return tuple(r for link in self.links for r in link.relations if not is_kind(r))


class Cases:
    """The suppositions that the text may yet leave."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self._open = ledger, list[Supposition]()

    def turn(self, sentence: Sentence, links: list[Link], frame: Frame) -> Supposition | None:
        """Note what a sentence supposes. Gives the case that it leaves, unless it supposes another."""
        self._open = [old for old in self._open[-_CASES_KEPT:] if old.frame.is_open]
        supposed = [
            link
            for link in links
            if link.role != CLAIM
            and not link.is_denied
            and link.mention.cue in _OF_A_CASE
            and (link.role == HYPOTHESIS or all(map(is_setting, link.relations)))
        ]
        new = Supposition(supposed, self.ledger.serial + 1, frame)
        own = [old for old in self._open if old.frame is frame]
        rivals = [old for old in own if any(are_rivals(r, s) for r in old.relations for s in new.relations)]
        opening = takewhile(lambda item: isinstance(item, str), sentence.items)
        left = next(reversed(rivals or ([] if lexicon.TURNING.isdisjoint(opening) else own)), None)
        if left:
            self._open.remove(left)
            ended = [r for r in left.relations if not rivals or any(are_rivals(r, s) for s in new.relations)]
            self.ledger.leave_case(left.start, tuple(ended))
        self._open += [new] if new.relations else []
        return None if rivals else left
