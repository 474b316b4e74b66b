"""Finds where the words give a symbol another value, and where words that are not understood may do so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

from proofbook.documents import lexicon
from proofbook.documents.formulas.nodes import Node, walk
from proofbook.documents.scopes.descriptions import subjects_of
from proofbook.documents.scopes.sentences import Item, Mention, Sentence
from proofbook.documents.source.events import Reference

_AFTER_AN_OBJECT = (",", ";", ":", "by", "with", "to", "in", "if", "when", "until", "so", "that", "we")
_BEFORE_A_VERB = lexicon.LINKING | {"then", "now", "again", "has", "been", "get", "will", "can", "may"}
_DEFINITE = ("the", "this", "that", "our", "its")
_ARITHMETIC = ("sym", "num", "add", "neg", "mul", "div", "pow", "sqrt", "log")


class ValueChange(NamedTuple):
    """It holds for the `rest` of its sentence, and after. With an `unknown` word, it is only possible."""

    symbol: Node
    rest: list[Item]
    unknown: str = ""


def _changes_its_object(previous: Item, word: Item, after: Sequence[Item]) -> bool:
    if word in lexicon.SCALING:
        amount = [item for item in after[2:] if item not in ("a", "the")][:1]
        return list(after[1:2]) == ["by"] and any(map(_is_a_number, amount))
    if word in lexicon.BY_CHANGING:
        return previous in ("", "by", "after", "upon", "now", "then")
    return word in lexicon.CHANGING and previous in ("", "we", "now", "then", "and", ",")


def _is_a_number(item: Item) -> bool:
    if isinstance(item, Mention):
        return any(token.text.isdigit() for chain in item.chains for side in chain.sides for token in side)
    return isinstance(item, str) and (item.isdigit() or item in lexicon.NUMBERS)


def _stated_in(sentence: Sentence) -> Iterator[ValueChange]:
    """As in "we halve h". With a reference, the words give an instance, and nothing changes."""
    items = [] if any(isinstance(item, Reference) for item in sentence.items) else sentence.items
    for place, word in enumerate(items):
        before, named = items[:place], list[Item]()
        if _changes_its_object(before[-1] if before else "", word, items[place + 1 : place + 5]):
            named = items[place + 1 :]
        elif word in lexicon.CHANGED and any(item in lexicon.LINKING for item in before[-2:]):
            named = before[::-1]
        for item in takewhile(lambda item: item not in _AFTER_AN_OBJECT, named):
            if isinstance(item, Mention) and not any(chain.signs for chain in item.chains):
                yield from (ValueChange(x, items[place:]) for x in subjects_of(item) if x.op == "sym")


def _others_in(sentence: Sentence) -> Iterator[ValueChange]:
    """As in "for larger x", and "for all other values of x"."""
    items = sentence.items
    for place, item in enumerate(items):
        if isinstance(item, Mention) and item.cue == "for" and item.is_first:
            word = next(dropwhile(lambda word: word in ("value", "of"), items[:place][::-1]), "")
            if word in lexicon.OTHER:
                yield from (ValueChange(x, list(items)) for x in subjects_of(item) if x.op == "sym")


def _may_act(item: Item) -> bool:
    return isinstance(item, str) and (not lexicon.is_known(item) or item in (*lexicon.SCALING, "another"))


def _word_before(items: Sequence[Item]) -> Item:
    """In "we cut the step size h", it is "cut": what follows "the" only names the symbol."""
    name = [*takewhile(lambda item: _may_act(item) or item in (*lexicon.HARMLESS, "step", "of"), items[::-1])]
    rest = items[: len(items) - len(name)]
    is_named = bool(rest) and rest[-1] in _DEFINITE
    return ["", *(rest[:-1] if is_named else items)][-1]


def _possible_in(sentence: Sentence) -> Iterator[ValueChange]:
    """Each symbol that stands alone as the subject or the object of a word that is not understood."""
    items = sentence.items
    for place, item in enumerate(items):
        if isinstance(item, Mention) and not any(chain.signs for chain in item.chains):
            after = next(dropwhile(lambda word: word in _BEFORE_A_VERB, items[place + 1 :]), "")
            for word in [word for word in (_word_before(items[:place]), after) if _may_act(word)][:1]:
                yield from (
                    ValueChange(x, items[place:], str(word)) for x in subjects_of(item) if x.op == "sym"
                )


def changes_in(sentence: Sentence) -> list[ValueChange]:
    """Those that it states, and those that it may."""
    return [*_stated_in(sentence), *_others_in(sentence), *_possible_in(sentence)]


def unnamed_change(sentence: Sentence) -> str:
    """The verb of "the step size is then halved", which does not say which symbol gets another value."""
    words = [] if any(map(subjects_of, sentence.mentions)) else sentence.words
    return next((word for word in words if word in ("halve", "halved", "doubled", "rescaled", "reset")), "")


def is_a_choice(value: Node) -> bool:
    """Whether it is plain arithmetic, as the value of a parameter is. Nobody retunes a sum or a mean."""
    return all(part.op in _ARITHMETIC for part in walk(value))
