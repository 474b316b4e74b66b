"""Settles what only the whole of a sentence shows: where its claim is, and what each condition is for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile

from proofbook.documents import lexicon
from proofbook.documents.formulas.tidy import STEP_SIGNS
from proofbook.documents.scopes.sentences import (
    CLAIMS,
    CLAUSE_ENDS,
    CONDITIONS,
    GOES_ON,
    Item,
    Mention,
    Sentence,
    set_moods,
)
from proofbook.documents.source.events import Event

_OF_A_CASE = lexicon.IF | {"for"}
_GIVES_A_REASON = ("by", "follow", "was", "because", "since")
_JOINTS = ("and", "but", "while", "whereas", "so", "hence")
_AUXILIARY = lexicon.LINKING | {"can", "may", "will", "would", "does", "has", "been", "also", "now"}
_SILENT = lexicon.ARTICLES | {"following", ":", "given", "by"}


def with_moods(contents: Iterable[Sentence | Event]) -> Iterator[Sentence | Event]:
    """Two statements, each with a condition of its own, become two sentences."""
    for item in contents:
        for sentence in _statements(item) if isinstance(item, Sentence) else ():
            set_moods(sentence)
            for settle in (_find_the_claim, _find_the_conclusion, _find_reasons, _find_asides, _find_denials):
                settle(sentence)
            _find_examples(sentence)
            _find_conditions_of_others(sentence)
            yield sentence
        if not isinstance(item, Sentence):
            yield item


def _is_a_relation(item: Item) -> bool:
    return isinstance(item, Mention) and any(chain.signs for chain in item.chains)


def _statements(sentence: Sentence) -> list[Sentence]:
    """As in "A, and if x < 1 then B", "A for x < 1 and B for x > 1", and "A if x < 1, and B otherwise"."""
    items = sentence.items
    if (
        (";", "we") in pairwise(items)
        and ":" not in items
        and items.index(";") == (place := list(pairwise(items)).index((";", "we")))
    ):
        return [Sentence(items[:place], sentence.starts_item), *_statements(Sentence(items[place + 1 :]))]
    joints = [place for place, item in enumerate(items) if item in _JOINTS]
    if not joints or sum(map(_is_a_relation, items)) < 3:
        return [sentence]
    set_moods(sentence)
    for place in joints:
        before, (second, third, *_) = items[:place], [*items[place + 1 :], "", ""]
        claims = [x for x in sentence.mentions if x.mood == CLAIMS and _is_a_relation(x)]
        earlier = [x for x in before if isinstance(x, Mention)]
        if not earlier or not set(claims) & set(earlier):
            continue
        is_new_case = (
            second in _OF_A_CASE
            and third not in lexicon.EVERY
            and earlier[-1] in claims
            and sum(map(_is_a_relation, items[place:])) > (claims[-1] in earlier)
        )
        has_a_case = earlier[-1].cue in _OF_A_CASE and _compares(second)
        if is_new_case or (has_a_case and third in lexicon.ELSEWISE):
            return [Sentence(before, sentence.starts_item), *_statements(Sentence(items[place + 1 :]))]
        if has_a_case and third == earlier[-1].cue and before[-1] != ",":
            return _statements(Sentence([*before, ",", *items[place:]], sentence.starts_item))
    return [sentence]


def _is_a_bound(mention: Mention) -> bool:
    return _compares(mention) and all(
        "=" not in sign.text for chain in mention.chains for sign in chain.signs
    )


def _claim(mention: Mention, cue: str) -> None:
    mention.mood, mention.cue, mention.quantifier, mention.is_strong = CLAIMS, cue, "", False


def _find_the_conclusion(sentence: Sentence) -> None:
    """In "Then r is such that r < 1.", the condition is what is concluded."""
    said = [x for x in sentence.mentions if _is_a_relation(x)]
    is_bare = sentence.items[0] == "then" and _OF_A_CASE.isdisjoint(sentence.words)
    if is_bare and said and all(x.cue in ("such", "with") and _is_a_bound(x) for x in said):
        _claim(said[-1], "then")


def _find_reasons(sentence: Sentence) -> None:
    """In "where 2ab < c by Young's inequality", the relation is claimed."""
    for item, after in pairwise(sentence.items):
        is_explained = after in _GIVES_A_REASON
        if (
            isinstance(item, Mention)
            and item.cue in ("where", "given")
            and is_explained
            and _is_a_bound(item)
        ):
            _claim(item, "since")


def _find_denials(sentence: Sentence) -> None:
    """What fails, or is dismissed as trivial, is supposed not to hold. One of several need not hold."""
    items, is_dismissed = sentence.items, not lexicon.TRIVIAL.isdisjoint(sentence.words)
    is_dismissed &= not any(x.mood == CLAIMS and _is_a_relation(x) for x in sentence.mentions)
    for place, item in enumerate(items):
        if isinstance(item, Mention) and item.mood != CLAIMS and _is_a_relation(item):
            after = next(dropwhile(lambda word: word in lexicon.LINKING, items[place + 1 :]), "")
            if after in lexicon.FAILING or (is_dismissed and item.cue in _OF_A_CASE and not item.quantifier):
                item.cue, item.is_strong = "unless", True
            item.is_denied |= "oneof" in items[:place]


def governing_word(items: Sequence[Item], mention: Mention) -> str:
    """The word of which a formula is the object or the subject. Nothing, if the formula is a clause."""
    if any(word == "on" and isinstance(where, Mention) for word, where in pairwise(items[:3])):
        return "on"
    start = end = items.index(mention)
    # Formulas that are listed together share their verb.
    while start > 1 and items[start - 1] == "and" and _is_a_relation(items[start - 2]):
        start -= 2
    rest = items[end + 1 :]
    is_an_object = not mention.formula.displayed or bool(rest and rest[0] not in CLAUSE_ENDS)
    return _word_before(items[:start], is_an_object) or _verb_after(items[:start], rest)


def _word_before(items: Sequence[Item], may_be_an_object: bool) -> str:
    """Before a display that ends its clause, a verb such as "rearranging" only says how it is got."""
    word, earlier, *_ = [*dropwhile(lambda item: item in _SILENT, items[::-1]), "", ""]
    if word in (*lexicon.LINKING, "to") and isinstance(earlier, str) and earlier not in _SILENT:
        word, earlier = earlier, ""
    if not isinstance(word, str) or not word.isalpha():
        return ""
    is_a_purpose = earlier == "to" and word in ("get", "obtain", "have")
    is_acted_on = may_be_an_object and word in lexicon.OPERATING and items[-1] != ":"
    is_named = word in (*lexicon.NAMING, "dropassumption") or not lexicon.is_known(word)
    return word if is_a_purpose or is_acted_on or is_named else ""


def _verb_after(before: Sequence[Item], after: Sequence[Item]) -> str:
    """In "the bound A breaks down", A is only as true as the verb says."""
    if before and before[-1] in lexicon.CONCLUDING:
        return ""
    word = next(dropwhile(lambda item: item in _AUXILIARY, after), "")
    is_unknown = isinstance(word, str) and not lexicon.is_known(word)
    return str(word) if is_unknown and not str(word).endswith(("ly", "always", "everywhere")) else ""


def _find_the_claim(sentence: Sentence) -> None:
    """In "For all x > 0, x < 2x.", what looks like one more condition is all that the sentence says."""
    items, mentions = sentence.items, sentence.mentions
    if items[0] not in ("for", *lexicon.IF) or any(mention.mood == CLAIMS for mention in mentions):
        return
    # After a comma, any other word starts the main clause.
    if any(
        mark in CLAUSE_ENDS and after not in GOES_ON and not isinstance(after, Mention)
        for mark, after in pairwise([*items, ""])
    ):
        return
    last = [x for mark, x in pairwise(items) if mark == "," and isinstance(x, Mention)][-1:]
    for mention in [x for x in last if x is not mentions[0] and _compares(x)]:
        for claim in takewhile(lambda x: x == "and" or isinstance(x, Mention), items[items.index(mention) :]):
            if isinstance(claim, Mention):
                _claim(claim, "then")


def _compares(mention: Item) -> bool:
    if not isinstance(mention, Mention):
        return False
    signs = [sign.text for chain in mention.chains for sign in chain.signs]
    is_a_list = any(token.text == r"\dots" for token in mention.formula.tokens)
    return bool(signs) and not is_a_list and all(sign in STEP_SIGNS for sign in signs)


def _find_asides(sentence: Sentence) -> None:
    """A condition after a claim is the claim's own, unless other words have begun a clause for it."""
    words: list[Item] | None = None
    for item in sentence.items:
        if not isinstance(item, Mention):
            words = None if words is None else [*words, item]
        elif item.mood == CLAIMS and _is_a_relation(item):
            words = []
        elif words and item.mood == CONDITIONS and not item.formula.displayed and not item.quantifier:
            cue = max((place for place, word in enumerate(words) if word == item.cue), default=0)
            is_of_equality = any(
                pair in (("with", "equality"), ("and", "equality")) for pair in pairwise(words)
            )
            is_new_clause = ("which" in words[:cue] or "and" in words[:cue]) and any(
                isinstance(word, str) and not lexicon.is_known(word) for word in words[:cue]
            )
            item.is_aside = is_of_equality or (is_new_clause and item.cue in (*lexicon.IF, "for"))


def _find_examples(sentence: Sentence) -> None:
    """A point of equality, an example or a concession does not restrict the claim that it stands beside."""
    items, mentions = sentence.items, sentence.mentions
    for at, item in enumerate(items):
        if not isinstance(item, Mention) or item.formula.displayed or not _compares(item):
            continue
        if item.quantifier and items[at - 1] not in lexicon.FOR_EXAMPLE:
            continue
        lead = {*takewhile(lambda word: isinstance(word, str), items[:at][::-1][:7])}
        earlier, later = mentions[: mentions.index(item)], mentions[mentions.index(item) + 1 :]
        is_after, is_before = (any(x.mood == CLAIMS and _compares(x) for x in xs) for xs in (earlier, later))
        openers = ("iff", "at") if is_after else ("whether", "including", "briefly")
        is_a_condition = item.mood != CLAIMS or items[at - 1] in openers
        is_inserted = is_after != is_before and (is_after or any(x.quantifier == "every" for x in earlier))
        if is_a_condition and (
            (is_after and lead & lexicon.OF_EQUALITY)
            or (is_inserted and lead & lexicon.FOR_EXAMPLE)
            or (is_before and not lexicon.CONCEDING.isdisjoint(items[max(0, at - 3) : at]))
        ):
            item.mood, item.cue, item.quantifier = CONDITIONS, "if", ""
            item.is_strong = item.is_aside = True


def _find_conditions_of_others(sentence: Sentence) -> None:
    """In "A, and B when C" it is not clear that C is a condition of A. In "A always, and ..." it is none."""
    items = sentence.items
    claims = [
        at for at, x in enumerate(items) if isinstance(x, Mention) and x.mood == CLAIMS and _compares(x)
    ]
    trailing = items[claims[-1] :] if claims else []
    conditions = [x for x in trailing if isinstance(x, Mention) and x.mood == CONDITIONS and x.cue != "with"]
    for start, end in pairwise(claims if conditions else ()):
        between, claim = items[start + 1 : end], items[start]
        joint = next((place for place, item in enumerate(between) if item in _JOINTS[:4]), None)
        is_a_corollary = "particular" in between or ("and", "so") in pairwise(between)
        if isinstance(claim, Mention) and is_a_corollary:
            claim.doubtful.extend(conditions)
        elif isinstance(claim, Mention) and joint is not None and between[: joint + 1] != ["and"]:
            is_apart = any(item != "," for item in between[:joint])
            (claim.foreign if is_apart else claim.doubtful).extend(conditions)
