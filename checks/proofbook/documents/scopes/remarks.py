"""Keeps what the words say of each symbol."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from itertools import islice

from proofbook.documents.formulas.declarations import FUNCTION_KINDS, SYMMETRIC_KINDS, Said
from proofbook.documents.formulas.nodes import (
    ONE,
    Node,
    Relation,
    head_of,
    indices,
    key_of,
    keys_in,
    node,
    symbol,
    walk,
)
from proofbook.documents.formulas.symbols import symbols_in
from proofbook.documents.scopes.descriptions import Description
from proofbook.documents.scopes.ledger import Frame, Ledger, Note, Shelf, keys_of
from proofbook.documents.scopes.links import Link
from proofbook.documents.scopes.sentences import CLAIMS, SUPPOSES
from proofbook.documents.scopes.steps import DEFINITION, Wording
from proofbook.documents.scopes.traits import Trait
from proofbook.documents.source.tokens import spell

_WITH_A_DENSITY = re.compile(r"N(?![a-z])|Norm|Gauss|Exp|Gamma|Beta|Laplace|Cauchy|\\chi|\[")

MAX_WORDS = 5
SORTS = ("vector", "matrix", "real", "integer", "function")
SHAPES = frozenset(SORTS) - {"integer"}  # No case changes these.
EVERYTHING = ""  # a key for all symbols
_SPECIAL = frozenset(("even", "odd", "prime", "than"))  # A witness would be any integer.
_OPPOSED = {"convex": "concave", "concave": "convex", "increasing": "decreasing", "decreasing": "increasing"}


def a_few(words: Iterable[str]) -> str:
    """The first of some words, each once, for a message."""
    return " ".join(list(dict.fromkeys(words))[:MAX_WORDS])


class Remarks:
    """All is filed by the keys of symbols, and holds until its block ends."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._kinds: Shelf[Said] = Shelf()
        self._unknown: Shelf[str] = Shelf()
        self._strays: Shelf[str] = Shelf()
        self._introduced: Shelf[str] = Shelf()  # how: "every", "some", "fixed" or "described"
        self._unsettled: Shelf[str] = Shelf()
        self._acted_on: Shelf[str] = Shelf()
        self._sizes: Shelf[str] = Shelf()
        self._traits: Shelf[Trait] = Shelf()

    def quantify(self, quantified: Iterable[tuple[str, Node]], frame: Frame) -> None:
        """Note the symbols after "for all" and "there is"."""
        for word, x in quantified:
            self._introduced.add([key_of(x)], self.ledger.note(word, frame))

    def describe(self, said: Description, frame: Frame) -> None:
        """Note what some words say of their symbols."""
        keys = [key_of(subject) for subject in said.subjects]
        for kind in said.kinds if said.is_assumed else ():
            self._kinds.add(keys, self.ledger.note(Said(kind, said.subjects), frame))
        self._give(keys, said.traits, frame)
        if said.unknown or not said.is_assumed and said.kinds:
            self._unknown.add(keys, self.ledger.note(said.unknown or said.kinds[0], frame))
        if not {"most", "least", "bounded"}.isdisjoint(said.unknown.split()):
            self.unsettle(keys, "bounded", frame)
        is_whole = "integer" in said.kinds or len(said.unknown.split()) == 1
        if is_whole and (special := _SPECIAL.intersection(said.unknown.split())):
            self.unsettle(keys, min(special), frame)
        if said.is_assumed and (said.kinds or said.sign):
            self._introduced.add(keys, self.ledger.note("described", frame))
        if said.mention.mood == SUPPOSES and said.mention.is_first and not said.mention.quantifier:
            self._introduced.add(keys, self.ledger.note("fixed", frame))

    def _give(self, keys: Collection[str], traits: Iterable[Trait], frame: Frame) -> None:
        for trait in traits:
            self._traits.add(keys, self.ledger.note(trait, frame))

    def _make_complex(self, keys: Collection[str], frame: Frame) -> None:
        self._unknown.add(keys, self.ledger.note("complex", frame))
        self._give(keys, [Trait.COMPLEX], frame)

    def traits(self, key: str) -> list[Trait]:
        """Those that the open blocks and sections have given a symbol, and their sentences."""
        notes = [note for note in self._traits.about(key) if note.frame.block.is_open]
        return list(dict.fromkeys(note.content for note in notes))

    def give_kind(self, relation: Relation, frame: Frame) -> None:
        """Note a membership such as `x \\in R^d`."""
        keys = keys_in(relation.left)
        if relation.op == "complex":
            self._make_complex(keys, frame)
        elif relation.left.op == "sym":
            if relation.right.op == "label":
                self._sizes.add(keys, self.ledger.note(relation.right.text, frame))
            self._kinds.add(keys, self.ledger.note(Said(relation.op, (relation.left,)), frame))
            self._introduced.add(keys, self.ledger.note("described", frame))

    def introduce(self, relation: Relation, link: Link, frame: Frame) -> None:
        """A hypothesis says what its symbols range over, and a definition what its name is."""
        keys = [key_of(head_of(relation.left))] if link.role == DEFINITION else keys_of(relation)
        if link.role == DEFINITION:
            self._acted_on.add(keys, self.ledger.note("", frame))  # Its value is no longer in doubt.
        parts = keys_in(relation.right) if link.role == DEFINITION else None
        is_imaginary = any(x.op == "sqrt" and x.args[0] == node("neg", ONE) for x in walk(relation.right))
        if parts is not None and (is_imaginary or any(Trait.COMPLEX in self.traits(key) for key in parts)):
            self._make_complex(keys, frame)
        self._introduced.add(
            keys if relation.op != "eq" or link.role == DEFINITION else (),
            self.ledger.note("described", frame),
        )

    def stray(self, link: Link, frame: Frame) -> None:
        """Note a relation that is not read, under the letters of its left side or of all of it."""
        tokens = link.sides[0] if link.sign.text in (r"\in", r"\sim") else [*link.sides[0], *link.sides[1]]
        tokens = [*tokens, *[token for item in link.chain.subjects for token in item]]
        keys = {key for x in symbols_in(tokens) for key in (x.text, f"{x.text}_")}
        if link.sign.text == r"\sim" and (drawn := link.trees[0]) and drawn.op == "sym":
            smooth = [Trait.CONTINUOUS] if _WITH_A_DENSITY.search(spell(link.sides[1])) else []
            self._give([key_of(drawn)], [Trait.RANDOM, *smooth], frame)
        if link.sign.text == r"\notin":
            self._give([key_of(x) for x in symbols_in(link.sides[1])], [Trait.LACKING], frame)
        for space in symbols_in(link.sides[1])[:1] if link.sign.text == r"\in" else ():
            self._give(
                keys, [t for t in self.traits(space.text) if t in (Trait.COMPLEX, Trait.NONCOMMUTING)], frame
            )
        if (
            link.sign.text not in (r"\to", r"\mapsto")
            or link.mention.mood != CLAIMS
            or link.mention.cue == "as"
        ):
            self._strays.add(keys, self.ledger.note(link.source[:60], frame))

    def unsettle(self, keys: Iterable[str], word: str, frame: Frame) -> None:
        """Note a word that shows that the steps on these symbols are not claimed of all values."""
        self._unsettled.add(keys, self.ledger.note(word, frame))

    def doubt_value(self, x: Node, word: str, frame: Frame) -> None:
        """Note a word that may have given a symbol another value."""
        self._acted_on.add([key_of(x)], self.ledger.note(word, frame))

    def set_aside(self, relations: Iterable[Relation], line: int, frame: Frame) -> None:
        """Note relations that a step is not offered, so that no counterexample overlooks them."""
        for relation in relations:
            self._strays.add(keys_of(relation), self.ledger.note(f"line {line}", frame))

    def fix(self, indices: Iterable[Node], frame: Frame) -> None:
        """Note that the text has picked one value for each."""
        self._introduced.add(map(key_of, indices), self.ledger.note("fixed", frame))

    def is_fixed(self, index: Node) -> bool:
        """Whether the text has picked one value for a letter, or has said that it is no index."""
        note = next(self._introduced.about(key_of(index)), None)
        is_no_index = any(
            said.content.kind != "integer" for said in self._kinds.about(key_of(index)) if said.frame.is_open
        )
        return is_no_index or (note is not None and note.content in ("fixed", "some") and note.frame.is_open)

    def is_quantified(self, x: Node, block: Frame) -> bool:
        """Whether a proof last brought a symbol in with "for all", so that its lines since are of all."""
        note = next((n for n in self._introduced.about(key_of(x)) if n.content != "described"), None)
        if note is None or block.kind != "proof":
            return False
        return note.frame.parent is block and note.content == "every"

    def weights(self, keys: Collection[str]) -> set[str]:
        """The letters among some keys that the text has made the weights of a distribution."""
        kinds = self.kinds({*keys, *[key.rstrip("_") for key in keys]})
        named = [x for kind, subjects in kinds if kind == "distribution" for x in subjects]
        return {x.text for x in named if symbol("t") not in indices(x)}  # A p_t is a whole distribution.

    def is_a_function(self, key: str) -> bool:
        """Whether the words make it one, and give no family that name."""
        is_a_family = any(note.content.kind in FUNCTION_KINDS for note in self._kinds.about(f"{key}_"))
        return not is_a_family and any(note.content.kind in FUNCTION_KINDS for note in self._kinds.about(key))

    def says(self, x: Node, *words: str) -> bool:
        """Whether one of these is among the words about a symbol that are not understood."""
        return self._is_said(key_of(x), *words)

    def _is_said(self, key: str, *words: str) -> bool:
        return any(word in words for note in self._unknown.about(key) for word in note.content.split())

    def stale(self, keys: Collection[str]) -> tuple[str, ...]:
        """Those of some keys whose kinds were all given in sections or blocks that have ended."""
        said = {key: list(self._kinds.about(key)) for key in sorted({*keys, *[k.rstrip("_") for k in keys]})}
        return tuple(key for key, notes in said.items() if notes and not any(n.frame.is_open for n in notes))

    def kinds(self, keys: Collection[str]) -> tuple[Said, ...]:
        """The kinds that the words give these symbols. A later sort takes the place of an earlier one."""
        found: dict[Said, None] = {}
        for key in sorted(keys):
            notes = list(self._kinds.about(key))
            notes = [n for n in notes if n.content.kind in (*SHAPES, "random") or not self.ledger.is_left(n)]
            notes = [
                n
                for n in notes
                if not any(
                    m.serial > n.serial and m.content.kind == _OPPOSED.get(n.content.kind) for m in notes
                )
            ]
            renewal = next(self.ledger.renewals.about(key), None)
            sort = next((note.content.kind for note in notes if note.content.kind in SORTS), "")
            for note in notes:
                kind = note.content.kind
                is_current = note.frame.is_open and not (renewal and renewal.serial > note.serial)
                if (
                    kind == sort
                    and (is_current or kind not in ("integer", "real"))
                    or (kind not in SORTS and (is_current or kind == "random"))
                ):
                    found[note.content] = None
        return tuple(found)

    def is_existential(self, keys: Iterable[str]) -> bool:
        """Whether the text says only that one of these exists."""
        return any("some" in self._introductions(key) for key in keys)

    def _introductions(self, key: str) -> set[str]:
        return {note.content for note in self._introduced.about(key) if _is_near(note)}

    def doubt(self, keys: Iterable[str], frame: Frame) -> str:
        """The word for which steps on these symbols are not claimed of all values, if there is one."""
        notes = (note for key in (EVERYTHING, *sorted(keys)) for note in self._unsettled.about(key))
        return next((n.content for n in notes if n.frame.is_open and _is_within(frame, n.frame)), "")

    def _of_entries(self, key: str) -> list[Trait]:
        whole = key.removesuffix("_")
        names = (whole, f"{whole}bm") if whole != key else ()
        is_kind = any(note.content.kind in SYMMETRIC_KINDS for x in names for note in self._kinds.about(x))
        is_said = any(self._is_said(x, *SYMMETRIC_KINDS, "covariance") for x in names)
        is_denied = any(Trait.ASYMMETRIC in self.traits(x) for x in names)
        return [Trait.ASYMMETRIC] if is_denied else [Trait.SYMMETRIC] if is_kind or is_said else []

    def on_symbols(self, keys: Collection[str]) -> Wording:
        """The part of a step's wording that is about its symbols."""
        how = {key: self._introductions(key) for key in sorted(keys)}
        return Wording(
            introduced=tuple(key for key in how if how[key] - {"fixed", "some"}),
            quantified=tuple(key for key in how if "every" in how[key]),
            remarks=tuple(
                (key, said)
                for key in how
                if (said := a_few(w for n in self._unknown.about(key) for w in n.content.split()))
            ),
            strays=tuple((key, note.content) for key in how if (note := next(self._strays.about(key), None))),
            acted_on=tuple(
                (key, note.content)
                for key in how
                for note in islice(self._acted_on.about(key), 1)
                if note.content
            ),
            thresholds=tuple(
                key for key in how if "some" in how[key] or self._is_said(key, "sufficiently", "enough")
            ),
            traits=tuple(
                (key, trait) for key in how for trait in (*self.traits(key), *self._of_entries(key))
            ),
            sizes=tuple((key, note.content) for key in how for note in islice(self._sizes.about(key), 1)),
        )


def _is_within(frame: Frame | None, said_in: Frame) -> bool:
    """A proof is not within its theorem, though the theorem is open."""
    while frame and said_in.kind == "theorem" and frame is not said_in:
        frame = frame.parent
    return frame is not None


def _is_near(note: Note[str]) -> bool:
    """A range that an earlier sentence of this block gave still tells what the symbol is."""
    frame = note.frame
    return frame.is_open or (
        note.content == "described"
        and frame.kind == "sentence"
        and bool(frame.parent and frame.parent.is_open)
    )
