"""Follows the sentences, and sums up what is not understood round a step."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from proofbook.documents import lexicon
from proofbook.documents.formulas.nodes import (
    key_of,
)
from proofbook.documents.formulas.quadratic import ORDER_SIGNS
from proofbook.documents.formulas.symbols import symbols_in
from proofbook.documents.scopes.clauses import governing_word
from proofbook.documents.scopes.descriptions import Description, qualifiers_in, subjects_of
from proofbook.documents.scopes.ledger import Frame, keys_of
from proofbook.documents.scopes.links import Link, lone_term
from proofbook.documents.scopes.remarks import EVERYTHING, MAX_WORDS, Remarks, a_few
from proofbook.documents.scopes.sentences import Mention, Sentence
from proofbook.documents.scopes.steps import Wording
from proofbook.documents.source.events import Reference

_EXPLAINABLE = ("[", "*", r"\{", "+", r"\cdot", "/", "^")


class _Heard(NamedTuple):
    """What a sentence leaves for the next one."""

    loose: Sequence[str] = ()
    is_obscure: bool = False  # it has an unknown word
    is_a_question: bool = False  # it asks if something is true
    announced: str = ""  # the noun of a last "the following ..."


class Prose:
    """What the words say that is about no one symbol. `read` comes first for each sentence."""

    def __init__(self, remarks: Remarks) -> None:
        self.remarks = remarks
        self._explained: dict[str, str] = {}
        self._conditions: list[tuple[Frame, str]] = []  # unknown words of suppositions
        self._conventions: list[str] = []  # unknown words of assumptions that name no symbol
        self._before = self._latest = _Heard()
        self._obscure: Frame | None = None  # the last block or section with an unknown word
        self._independent: Frame | None = None  # the last that speaks of independence
        self._topics: dict[str, Frame] = {}
        self.has_an_order_of_entries = False  # the text writes ⪰ for that

    def read(self, sentence: Sentence, descriptions: list[Description], block: Frame) -> None:
        """Note a sentence's unknown words, its suppositions in words, and the signs that it explains."""
        words, loose = sentence.words, _loose_words(sentence)
        unknown = [word for word in words if not lexicon.is_known(word)]
        announced = words[-1] if words[-2:-1] == ["following"] else ""
        heard = _Heard(loose, bool(unknown), "trueorfalse" in words, announced)
        self._before, self._latest = self._latest, heard
        if unknown or any(said.is_object and said.unknown for said in descriptions):
            self._obscure = block
        if not lexicon.INDEPENDENCE.isdisjoint(words):
            lasting = block.parent if block.kind == "assumption" else block
            self._independent = lasting if lexicon.WITHHOLDING.isdisjoint(words) else None
        for topic in [topic for topic, own in lexicon.TOPICS.items() if not own.isdisjoint(words)]:
            if not (topic in self._topics and self._topics[topic].is_open) or lexicon.LASTING & {*words}:
                self._topics[topic] = block.root if lexicon.LASTING & {*words} else block
        for word in [word for word in ("equivalent", "oneof") if word in words and block.kind == "theorem"]:
            self.remarks.unsettle([EVERYTHING], word, block)
        if "constant" in words and not lexicon.GENERIC.isdisjoint(words):
            names = [
                x for mention in sentence.mentions for x in subjects_of(mention) if x.text in ("c", "C", "K")
            ]
            self.remarks.unsettle(map(key_of, names), "generic", block.root)
        is_supposed = bool(set(words[:2]) & {"suppose", "assume", "under", "work"}) or (
            block.kind == "theorem" and not set(words) & lexicon.CONCLUDING
        )
        if is_supposed and loose:
            kept = [pair for pair in self._conditions[-5:] if not pair[0].is_sealed]
            self._conditions = [*kept, (block, a_few(loose))]
        elif block.kind == "assumption" or words[:1] == ["all"] or not lexicon.LASTING.isdisjoint(words):
            self._conventions += loose[:2]
        self._read_notation(sentence, unknown)

    def _read_notation(self, sentence: Sentence, unknown: list[str]) -> None:
        words = sentence.words
        if not lexicon.ENTRYWISE.isdisjoint(words) and not {"denote", "write", "means"}.isdisjoint(words):
            written = {token.text for mention in sentence.mentions for token in mention.formula.tokens}
            self.has_an_order_of_entries |= (
                not written.isdisjoint(ORDER_SIGNS) and "positivesemidefinite" not in words
            )
        for mention in sentence.mentions if unknown and {"denote", "write"} & set(words) else ():
            term, place = lone_term(mention), sentence.items.index(mention)
            near = sentence.items[max(0, place - 3) : place + 4]
            if len(term) <= 4 and not mention.formula.displayed and ("denote" in near or "write" in near):
                signs = [token.text for token in term if token.text in _EXPLAINABLE]
                self._explained |= dict.fromkeys(signs[:1], a_few(unknown))

    def wording(
        self, link: Link, sentence: Sentence, after: Sentence | None, keys: Collection[str], frame: Frame
    ) -> Wording:
        """What is said round one claim, and in the sentence `after` it, about these symbols."""
        remark = f"{link.sign.note} {link.chain.remarks.get(link.place, '')}".replace("\\", " ")
        beside = [*lexicon.stems_in(remark), *link.chain.said]
        words, (when, why) = [*sentence.words, *beside], qualifiers_in(sentence.items)
        why += [word for word in beside if not lexicon.is_known(word) or word[0].isdigit()]
        why += self._further_grounds(link, sentence, after, words)
        when += [said for block, said in self._conditions if block.is_open]
        own = frozenset().union(*map(keys_of, link.relations))
        is_existential = self.remarks.is_existential(own.intersection(keys))
        is_false = self._before.is_a_question or self._latest.is_a_question or _is_retracted(after)
        doubt = "false" if is_false else self.remarks.doubt(own, frame)
        withheld = _withheld(link, words, is_existential) or doubt or _case_with_no_formula(sentence)
        return self.remarks.on_symbols(keys)._replace(
            is_among_words=self._before.is_obscure or self._latest.is_obscure,
            is_in_an_unread_case=any(
                block.is_open and block.kind != "theorem" for block, _ in self._conditions
            ),
            governor=self._governor(link, sentence, after),
            qualifier=a_few(when),
            reason=a_few(why),
            withheld=withheld,
            resumes=link.is_resumed and not link.place and not _follows_a_display(link, sentence),
            is_only_sought=bool(withheld)
            and not doubt
            and not _withheld(link, [word for word in words if word not in lexicon.SEEKING], is_existential),
            explained=self._explained_in(link),
            has_background=self._obscure is not None,
            is_plain=self._obscure is not frame,
            names_a_result=not lexicon.NAMED_RESULTS.isdisjoint(words),
            has_independence=bool(self._independent and self._independent.is_open),
            topics=tuple(topic for topic, block in self._topics.items() if block.is_open),
            ambiguities=link.ambiguities,
            guesses=link.guesses,
        )

    def _further_grounds(
        self, link: Link, sentence: Sentence, after: Sentence | None, words: list[str]
    ) -> Iterator[str]:
        """What may be the reason for a step, beside the phrases of its own sentence."""
        is_displayed = link.mention.formula.displayed
        if after and is_displayed:
            yield from _glossed(after)
        if link.is_reason and not is_displayed:
            yield link.mention.cue
        if words[:1] in (["hence"], ["thus"], ["therefore"], ["so"]):
            yield from self._before.loose
        if link.mention.cue == "where" and is_displayed and len(link.chain.signs) == 1:
            yield from (word for word in words if not lexicon.is_known(word))  # It may hold there alone.
        yield from self._conventions[-MAX_WORDS:]
        if any(isinstance(item, Reference) for item in sentence.items):
            yield "ref"
        if any(token.note and token.text == "{" for side in link.sides for token in side):
            yield "a brace under a term"

    def _governor(self, link: Link, sentence: Sentence, after: Sentence | None) -> str:
        if len(link.chain.signs) > 1 or link.is_resumed or link.chain is not link.mention.chains[0]:
            return ""
        word = governing_word([self._before.announced, *sentence.items], link.mention)
        return word or (after.words[0] if after and _restricts(after) else "")

    def _explained_in(self, link: Link) -> str:
        signs = {
            token.text
            for side in link.sides
            for before, token in zip(["+", *[t.text for t in side]], side, strict=False)
            if token.text != "[" or before not in ("}", "E")  # The bracket of a mean is its own.
        }
        return next(
            (f"{sign} ({said})" for sign, said in self._explained.items() if sign in signs - {"^"}), ""
        )


def _restricts(after: Sentence) -> bool:
    """As "This holds for x < 1" does."""
    signs = {sign.text for mention in after.mentions for chain in mention.chains for sign in chain.signs}
    return (after.words[:2] == ["this", "hold"] or after.words[:1] == ["here"]) and bool(signs - {"=", ":="})


def _is_retracted(after: Sentence | None) -> bool:
    """As by "This is wrong"."""
    opening = " ".join(after.words[:6]) if after else ""
    return bool(re.match(r"(\w+ (, )?)?(this|that|it) is (\w+ )?(wrong|false|incorrect|not true)", opening))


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


def _case_with_no_formula(sentence: Sentence) -> str:
    """As in "if both are negative," and "in the first case,", of which nothing is read."""
    clause = list(takewhile(lambda item: item not in (",", "then"), sentence.items))
    if not clause or not all(isinstance(item, str) for item in clause) or {"we", "you"} & {*clause}:
        return ""
    is_numbered = clause[-1] == "case" and not {"first", "second", "third", "former", "latter"}.isdisjoint(
        clause
    )
    return " ".join(map(str, clause)) if clause[0] in ("if", "when") or is_numbered else ""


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
    if link.mention.formula.is_in_a_table:
        return "a table"  # Its headings and its other cells may restrict the claim, or deny it.
    return "implies" if link.chain.solving and len(link.chain.signs) == 1 else ""
