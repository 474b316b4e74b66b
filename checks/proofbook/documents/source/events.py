"""What a document holds, in reading order."""

from __future__ import annotations

from typing import NamedTuple

from proofbook.documents.source.tokens import SourceToken

HEADINGS = (r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\paragraph")
# Tokens that no author types. The note of BLOCK is a name and a title, and that of the other two a cause.
BLOCK, END_BLOCK, GAP, MISSING = "%block", "%end-block", "%gap", "%missing"

# What each kind of block does for scope: it states a result, assumes, defines, proves, or keeps to itself.
BLOCKS = {
    **dict.fromkeys(("theorem", "lemma", "proposition", "corollary", "claim", "fact", "property"), "theorem"),
    **dict.fromkeys(("assumption", "hypothesis", "condition", "axiom"), "assumption"),
    **dict.fromkeys(("definition", "notation"), "definition"),
    **dict.fromkeys(("proof", "solution"), "proof"),
    **dict.fromkeys(("remark", "example", "exercise", "problem", "conjecture", "algorithm"), "remark"),
}
_SHORT = "thm:theorem lem:lemma prop:proposition prp:proposition cor:corollary def:definition defn:definition"
_SHORT += (
    " rem:remark rmk:remark exm:example exr:exercise cnj:conjecture ass:assumption asm:assumption pf:proof"
)
_ABBREVIATIONS = dict(pair.split(":") for pair in _SHORT.split())


def block_name(word: str) -> str:
    """The key of `BLOCKS` that an environment's name or a title stands for, or nothing."""
    word = word.lower()
    return _ABBREVIATIONS.get(word) or next((name for name in BLOCKS if word.endswith(name)), "")


class Heading(NamedTuple):
    """The start of a section. A lower level lies further out."""

    level: int
    title: str
    token: SourceToken


class Opening(NamedTuple):
    """The start of a theorem, a proof or the like. One that is not `is_closed` has no marked end."""

    name: str  # a key of BLOCKS
    at: str  # such as "Lemma 2"
    title: str
    token: SourceToken
    is_closed: bool = True
    cites: str = ""  # the label in a title such as "Proof of Lemma 2"


class Closing(NamedTuple):
    """The end of a block. A tombstone ends only a proof that has no other marked end."""

    is_tombstone: bool = False


class Words(NamedTuple):
    """Running text. An empty text is the end of a paragraph."""

    text: str


class Reference(NamedTuple):
    """A label that is set here, or else one that is cited."""

    label: str
    is_set: bool = False


class Maths(NamedTuple):
    """Mathematics, with its macros expanded."""

    tokens: list[SourceToken]
    displayed: bool
    is_in_a_table: bool = False


class Comment(NamedTuple):
    """A `proofbook:` comment. The token's note is what it says."""

    token: SourceToken
    keywords: str
    tokens: list[SourceToken]  # what follows the keywords, with macros expanded
    in_display: bool = False


class Gap(NamedTuple):
    """A part of the document that is not read. The token's note is the cause."""

    token: SourceToken

    @property
    def is_missing(self) -> bool:
        """Whether it is a whole file."""
        return self.token.text == MISSING


Event = Heading | Opening | Closing | Words | Reference | Maths | Comment | Gap
