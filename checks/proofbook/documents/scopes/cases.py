"""Pairs each claim of a sentence that lists cases with its own case."""

from __future__ import annotations

from itertools import takewhile

from proofbook.documents.scopes.ledger import keys_of
from proofbook.documents.scopes.links import Link
from proofbook.documents.scopes.steps import (
    CLAIM,
)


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
