"""Keeps what the words say of each symbol, and sums up what is not understood round a step."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice, pairwise

from proofbook.documents import lexicon
from proofbook.documents.formulas.declarations import Said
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
from proofbook.documents.formulas.quadratic import ORDER_SIGNS
from proofbook.documents.formulas.symbols import symbols_in
from proofbook.documents.scopes.clauses import governing_word
from proofbook.documents.scopes.descriptions import Description, qualifiers_in, subjects_of
from proofbook.documents.scopes.ledger import Frame, Ledger, Note, Shelf, keys_of
from proofbook.documents.scopes.links import Link
from proofbook.documents.scopes.sentences import CLAIMS, SUPPOSES, Mention, Sentence
from proofbook.documents.scopes.steps import DEFINITION, Wording
from proofbook.documents.scopes.traits import Trait
from proofbook.documents.source.events import Reference

_MAX_WORDS = 5
SORTS = ("vector", "matrix", "real", "integer", "function")
EVERYTHING = ""  # a key for all symbols
_SPECIAL = frozenset(("even", "odd", "prime", "than"))  # A witness would be any integer.
_OPPOSED = {"convex": "concave", "concave": "convex", "increasing": "decreasing", "decreasing": "increasing"}


def _some(words: Iterable[str]) -> str:
    return " ".join(list(dict.fromkeys(words))[:_MAX_WORDS])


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
        self._traits: Shelf[Trait] = Shelf()
        self._explained: dict[str, str] = {}
        self._conditions: list[tuple[Frame, str]] = []  # unknown words of suppositions
        self._conventions: list[str] = []  # unknown words of assumptions that name no symbol
        self._before, self._latest = list[str](), list[str]()  # the loose words of the last two sentences
        self._obscurities = False, False  # whether each of those has an unknown word
        self._questions = False, False  # and whether it asks if something is true
        self._ends = "", ""  # and the noun of a last "the following ..."
        self._obscure: Frame | None = None  # the last block or section with an unknown word
        self._independent: Frame | None = None  # the last that speaks of independence
        self.has_background = False
        self.has_an_order_of_entries = False  # the text writes ⪰ for that

    def read(self, sentence: Sentence, quantified: Sequence[tuple[str, Node]], frame: Frame) -> None:
        """Note a sentence's quantifiers, its unknown words, and the signs that it explains."""
        for word, x in quantified:
            self._introduced.add([key_of(x)], self.ledger.note(word, frame))
        words = sentence.words
        unknown = [word for word in words if not lexicon.is_known(word)]
        self.has_background |= bool(unknown)
        outer = _block_of(frame)
        self._before, self._latest = self._latest, _loose_words(sentence)
        self._obscurities = self._obscurities[1], bool(unknown)
        self._questions = self._questions[1], "trueorfalse" in words
        self._ends = self._ends[1], words[-1] if words[-2:-1] == ["following"] else ""
        self._obscure = outer if unknown else self._obscure
        if not lexicon.INDEPENDENCE.isdisjoint(words):
            lasting = outer.parent if outer.kind == "assumption" else outer
            self._independent = lasting if lexicon.WITHHOLDING.isdisjoint(words) else None
        if not lexicon.ENTRYWISE.isdisjoint(words) and not {"denote", "write", "means"}.isdisjoint(words):
            written = {token.text for mention in sentence.mentions for token in mention.formula.tokens}
            self.has_an_order_of_entries |= (
                not written.isdisjoint(ORDER_SIGNS) and "positivesemidefinite" not in words
            )
        for word in [word for word in ("equivalent", "oneof") if word in words and outer.kind == "theorem"]:
            self.unsettle([EVERYTHING], word, outer)
        if "constant" in words and not lexicon.GENERIC.isdisjoint(words):
            names = [
                x for mention in sentence.mentions for x in subjects_of(mention) if x.text in ("c", "C", "K")
            ]
            self.unsettle(map(key_of, names), "generic", outer.root)
        is_supposed = (
            bool(set(words[:2]) & {"suppose", "assume", "under", "work"})
            or outer.kind == "theorem"
            and not set(words) & lexicon.CONCLUDING
        )
        if is_supposed and (loose := _loose_words(sentence)):
            self._conditions = [
                *[pair for pair in self._conditions[-5:] if not pair[0].is_sealed],
                (outer, _some(loose)),
            ]
        elif outer.kind == "assumption" or words[:1] == ["all"] or not lexicon.LASTING.isdisjoint(words):
            self._conventions += _loose_words(sentence)[:2]
        for mention in sentence.mentions if unknown and {"denote", "write"} & set(words) else ():
            chain = mention.chains[0] if len(mention.chains) == 1 else None
            place = sentence.items.index(mention)
            near = sentence.items[max(0, place - 3) : place + 4]
            is_short = (
                chain and not chain.signs and not mention.formula.displayed and len(chain.sides[0]) <= 4
            )
            if chain and is_short and ("denote" in near or "write" in near):
                signs = [
                    token.text
                    for token in chain.sides[0]
                    if token.text in ("[", "*", r"\{", "+", r"\cdot", "/", "^")
                ]
                self._explained |= dict.fromkeys(signs[:1], _some(unknown))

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
        notes = [note for note in self._traits.about(key) if _block_of(note.frame).is_open]
        return list(dict.fromkeys(note.content for note in notes))

    def give_kind(self, relation: Relation, frame: Frame) -> None:
        """Note a membership such as `x \\in R^d`."""
        keys = keys_in(relation.left)
        if relation.op == "complex":
            self._make_complex(keys, frame)
        elif relation.left.op == "sym":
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
            self._give([key_of(drawn)], [Trait.RANDOM], frame)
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
            notes = [n for n in notes if n.content.kind in (*SORTS, "random") or not self.ledger.is_left(n)]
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

    def wording(
        self, link: Link, sentence: Sentence, after: Sentence | None, keys: Collection[str], frame: Frame
    ) -> Wording:
        """What is said round one claim, and in the sentence `after` it, about these symbols."""
        keys = sorted(keys)
        how = {key: {note.content for note in self._introduced.about(key) if _is_near(note)} for key in keys}
        beside = lexicon.stems_in(
            f"{link.sign.note} {link.chain.remarks.get(link.place, '')}".replace("\\", " ")
        )
        when, why = qualifiers_in(sentence.items)
        words = [*sentence.words, *beside, *link.chain.said]
        why += [
            word for word in (*beside, *link.chain.said) if not lexicon.is_known(word) or word[0].isdigit()
        ]
        why += _glossed(after) if after and link.mention.formula.displayed else []
        why += [link.mention.cue] if link.is_reason and not link.mention.formula.displayed else []
        why += self._before if words[:1] in (["hence"], ["thus"], ["therefore"], ["so"]) else []
        if link.mention.cue == "where" and link.mention.formula.displayed and len(link.chain.signs) == 1:
            why += [word for word in words if not lexicon.is_known(word)]  # It may hold at that place alone.
        is_lone = len(link.chain.signs) == 1 and not link.is_resumed and link.chain is link.mention.chains[0]
        governor = governing_word([self._ends[0], *sentence.items], link.mention) if is_lone else ""
        governor = governor or (after.words[0] if is_lone and after and _restricts(after) else "")
        why += self._conventions[-_MAX_WORDS:]
        when += [said for block, said in self._conditions if block.is_open]
        if any(isinstance(item, Reference) for item in sentence.items):
            why.append("ref")
        if any(token.note and token.text == "{" for side in link.sides for token in side):
            why.append("a brace under a term")
        own = frozenset().union(*map(keys_of, link.relations))
        signs = {
            token.text
            for side in link.sides
            for before, token in zip(["+", *[t.text for t in side]], side, strict=False)
            if token.text != "[" or before not in ("}", "E")  # The bracket of a mean is its own.
        }
        is_existential = any("some" in how.get(key, ()) for key in own)
        notes = (note for key in (EVERYTHING, *sorted(own)) for note in self._unsettled.about(key))
        doubt = next(
            (note.content for note in notes if note.frame.is_open and _is_within(frame, note.frame)), ""
        )
        doubt = "false" if any(self._questions) or _is_retracted(after) else doubt
        withheld = _withheld(link, words, is_existential) or doubt
        return Wording(
            introduced=tuple(key for key in keys if how[key] - {"fixed", "some"}),
            quantified=tuple(key for key in keys if "every" in how[key]),
            remarks=tuple(
                (key, said)
                for key in keys
                if (said := _some(w for n in self._unknown.about(key) for w in n.content.split()))
            ),
            strays=tuple(
                (key, note.content) for key in keys if (note := next(self._strays.about(key), None))
            ),
            acted_on=tuple(
                (key, note.content)
                for key in keys
                for note in islice(self._acted_on.about(key), 1)
                if note.content
            ),
            thresholds=tuple(
                key for key in keys if "some" in how[key] or self._is_said(key, "sufficiently", "enough")
            ),
            traits=tuple((key, trait) for key in keys for trait in self.traits(key)),
            is_among_words=any(self._obscurities),
            is_in_an_unread_case=any(
                block.is_open and block.kind != "theorem" for block, _ in self._conditions
            ),
            governor=governor,
            qualifier=_some(when),
            reason=_some(why),
            withheld=withheld,
            resumes=link.is_resumed and not link.place and not _follows_a_display(link, sentence),
            is_only_sought=bool(withheld)
            and not doubt
            and not _withheld(link, [word for word in words if word not in lexicon.SEEKING], is_existential),
            explained=next(
                (
                    f"{sign} ({said})"
                    for sign, said in self._explained.items()
                    if sign in signs and sign != "^"
                ),
                "",
            ),
            has_background=self.has_background,
            is_plain=self._obscure is not frame,
            names_a_result=not lexicon.NAMED_RESULTS.isdisjoint(words),
            has_independence=bool(self._independent and self._independent.is_open),
            ambiguities=link.ambiguities,
            guesses=link.guesses,
        )


def _block_of(frame: Frame) -> Frame:
    return frame.parent if frame.kind == "sentence" and frame.parent else frame


def _restricts(after: Sentence) -> bool:
    """As "This holds for x < 1" does."""
    signs = {sign.text for mention in after.mentions for chain in mention.chains for sign in chain.signs}
    return (after.words[:2] == ["this", "hold"] or after.words[:1] == ["here"]) and bool(signs - {"=", ":="})


def _is_retracted(after: Sentence | None) -> bool:
    """As by "This is wrong"."""
    opening = " ".join(after.words[:6]) if after else ""
    return bool(re.match(r"(\w+ (, )?)?(this|that|it) is (\w+ )?(wrong|false|incorrect|not true)", opening))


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


def _loose_words(sentence: Sentence) -> list[str]:
    """The unknown words of a sentence that has no symbol for them to describe."""
    if any(symbols_in(mention.formula.tokens) for mention in sentence.mentions):
        return []
    return [word for word in sentence.words if not lexicon.is_known(word) or word in lexicon.SIGNS]


def _follows_a_display(link: Link, sentence: Sentence) -> bool:
    before = sentence.items[: sentence.items.index(link.mention)]
    return all(isinstance(item, Mention) and item.formula.displayed for item in before[-1:])


def _glossed(sentence: Sentence) -> list[str]:
    """What a sentence such as "Here we used that ..." gives as the ground of the display before it."""
    words = sentence.words
    looks_back = not {"here", "this", "step", "inequality", "equality", "above", "indeed"}.isdisjoint(
        words[:4]
    )
    start = next((place for place, word in enumerate(words) if word in lexicon.GROUNDS), None)
    if not looks_back or start is None:
        return []
    is_relation = any(chain.signs for mention in sentence.mentions for chain in mention.chains)
    ground = [word for word in words[start:] if not lexicon.is_known(word) or word in lexicon.INDEPENDENCE]
    return [*ground, words[start]] if is_relation else ground


def _withheld(link: Link, words: list[str], is_existential: bool) -> str:
    # In "a wrong turn" the word is about something other than the formula.
    is_attribute = [
        not lexicon.is_known(after) and word in lexicon.ADJECTIVES for word, after in pairwise([*words, "."])
    ]
    if word := next(
        (w for w, skip in zip(words, is_attribute, strict=True) if w in lexicon.WITHHOLDING and not skip), ""
    ):
        return word
    if link.sign.text == "=" and (omitting := lexicon.OMITTING.intersection(words)):
        return min(omitting)
    if is_existential or any("exist" in chain.said for chain in link.mention.chains):
        return "some"
    if link.is_denied:
        return "or"
    return "implies" if link.chain.solving and len(link.chain.signs) == 1 else ""
