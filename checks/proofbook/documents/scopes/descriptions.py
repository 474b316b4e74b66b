"""What the words beside a symbol say of it: its kind, its sign, and whatever is not understood."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from proofbook.documents import lexicon
from proofbook.documents.formulas.cursor import Usage
from proofbook.documents.formulas.declarations import FUNCTION_KINDS, MATRIX_KINDS, RANDOM_KINDS, is_family
from proofbook.documents.formulas.nodes import Node, head_of
from proofbook.documents.formulas.relations import members
from proofbook.documents.formulas.tidy import tidy
from proofbook.documents.scopes.sentences import CLAIMS, Item, Mention, Sentence
from proofbook.documents.scopes.traits import Trait, traits_in
from proofbook.documents.source.tokens import Unread, spell, split

_OF_A_PHRASE = lexicon.HARMLESS | lexicon.WITHHOLDING | {*lexicon.KINDS, *lexicon.SIGNS, "arbitrary"}
_COMPARING = lexicon.RESTRICTING | lexicon.VAGUE | {*lexicon.SIGNS, "zero", "one", "than", "above", "below"}
_PREPOSITIONS = ("of", "in", "on", "with", "to", "from", "at", "by", "under", "between", "that", "which")


class Description(NamedTuple):
    """What one sentence says of some symbols that it names together."""

    subjects: tuple[Node, ...]
    kinds: tuple[str, ...]
    sign: str  # how they compare with 0
    unknown: str  # the words that are not understood
    is_assumed: bool
    mention: Mention
    is_object: bool = False  # as in "a minimiser of f", which does not introduce it
    traits: tuple[Trait, ...] = ()

    @property
    def is_of_measures(self) -> bool:
        """As in "two finite measures on a space"."""
        return not self.is_object and not lexicon.MEASURES.isdisjoint(self.unknown.split()[:3])


def subjects_of(mention: Mention) -> tuple[Node, ...]:
    """The symbols that an inline formula is about: it lists them, bounds them, or gives a function's type."""
    if mention.formula.displayed or not mention.chains:
        return ()
    chain = mention.chains[0]
    if is_typed_function(mention):
        items = split(split(tidy(mention.formula.tokens), ":")[0], ",")
    elif chain.signs:
        is_between = len(chain.signs) > 1 and chain.sides[0][:1] and chain.sides[0][0].text in "-0123456789"
        items = chain.sides[1:2] if is_between else [*chain.subjects, chain.sides[0]]
    else:
        items = [part.sides[0] for part in mention.chains if not part.signs]
    with suppress(Unread):
        found = members(items, Usage())
        if all(x.op in ("sym", "call") for x in found):
            return tuple(found)
    return ()


def is_typed_function(mention: Mention) -> bool:
    """As in `f: R -> R`."""
    chains = mention.chains
    return (
        len(chains) > 1
        and not chains[0].signs
        and [sign.text for sign in chains[-1].signs] in ([r"\to"], [r"\mapsto"])
    )


def descriptions_in(sentence: Sentence) -> Iterator[Description]:
    """Symbols that are listed together, as in "vectors u and v", share their words."""
    items, place = sentence.items, 0
    while place < len(items):
        first = items[place]
        if not isinstance(first, Mention) or not (subjects := subjects_of(first)):
            place += 1
            continue
        end = place + 1
        while found := _next_in_list(items, end, first):
            subjects, end = (*subjects, *subjects_of(found[0])), found[1]
        before = [*takewhile(_is_of_a_phrase, reversed(items[:place]))][::-1]
        is_object = not before and place > 0 and items[place - 1] in _PREPOSITIONS[:-2]
        option = (
            ["or"] if place > 1 and items[place - 1] == "or" and isinstance(items[place - 2], Mention) else []
        )
        said = _described(subjects, first, [*option, *map(str, before)], [] if is_object else items[end:])
        if is_object and not said.unknown:
            said = said._replace(unknown=_related_in_words(items[: place - 1], items[end:]))
        is_led_up_to = any(
            word in _PREPOSITIONS[:-2] for word in items[max(0, place - len(before) - 2) : place]
        )
        yield said._replace(is_object=is_led_up_to and not first.is_first)
        place = end


def _related_in_words(before: Sequence[Item], after: Sequence[Item]) -> str:
    """As in "the sum of a and b is positive", which restricts both, and is not read."""
    clause = [*takewhile(lambda item: item not in (",", ";", ":", "and", *lexicon.CONCLUDING), after)]
    words = [item for item in clause[1:] if isinstance(item, str)]
    has_a_relation = any(
        isinstance(x, Mention) and (x.formula.displayed or any(chain.signs for chain in x.chains))
        for x in clause
    )
    if has_a_relation or not clause or clause[0] not in lexicon.LINKING or _COMPARING.isdisjoint(words):
        return ""
    return " ".join(word for word in (*before[-1:], *words) if isinstance(word, str))


def _next_in_list(items: Sequence[Item], place: int, first: Mention) -> tuple[Mention, int] | None:
    joints = len([*takewhile(lambda item: item in (",", "and"), items[place : place + 2])])
    following = items[place + joints] if joints and place + joints < len(items) else None
    if not isinstance(following, Mention) or not subjects_of(following) or following.clause != first.clause:
        return None
    return (following, place + joints + 1) if _build(following) == _build(first) else None


def _build(mention: Mention) -> list[bool]:
    """Whether it is a bare name, a membership or a comparison. A list has one kind of them."""
    return [sign.text == r"\in" for sign in mention.chains[0].signs[:1]]


def _is_of_a_phrase(item: Item) -> bool:
    return isinstance(item, str) and item.isalpha() and (item in _OF_A_PHRASE or not lexicon.is_known(item))


def _predicate(after: Sequence[Item], is_supposed: bool) -> tuple[list[str], list[str]]:
    """The words of "is a positive integer", and those that go on about it to the end of the clause."""
    phrase: list[str] = []
    rest = list(after)
    if rest and (
        rest[0] in lexicon.LINKING
        or (rest[0] in ("a", "an") and is_supposed)
        or rest[:2] in (["to", "be"], ["for", "the"], [",", "a"], [",", "an"])
    ):
        rest = rest[2:] if rest[0] in ("to", "for", ",") else rest[1:]
        while rest:
            is_joint = rest[0] in (",", "and") and bool(phrase) and rest[1:2] and rest[1] in _OF_A_PHRASE
            is_size = isinstance(rest[0], Mention) and any(
                token.text == r"\times" for token in rest[0].formula.tokens
            )
            if _is_of_a_phrase(rest[0]) and rest[0] != "than":
                phrase.append(str(rest[0]))
            elif not (
                is_joint
                or is_size
                or rest[0] in lexicon.ARTICLES | lexicon.EVERY | {"both"}
                or (not phrase and isinstance(rest[0], Mention))
            ):
                break
            rest = rest[1:]
    elif not (
        rest and (_is_of_a_phrase(rest[0]) or rest[0] in ("with", "has", "have", "that", "whose", "sum"))
    ):
        return [], []
    rest = rest[1:] if rest[:2] in ([",", "at"], [",", "each"]) else rest  # as in "an integer, at least 2"
    clause = takewhile(lambda item: item not in (",", ";", ":", "then", "we", "and"), rest)
    return phrase, [word for word in clause if isinstance(word, str)]


def _described(
    subjects: tuple[Node, ...], mention: Mention, before: list[str], after: Sequence[Item]
) -> Description:
    phrase, more = _predicate(after, mention.cue == "let")
    has_range = bool(mention.chains[0].signs)
    # "The step size 0 < h < 1" only gives a name to a symbol whose range is written out.
    if has_range and not set(before) & lexicon.WITHHOLDING:
        before = (
            [word for word in before if lexicon.is_known(word)]
            if lexicon.is_known((before or ["the"])[-1]) or len(before) < 3
            else before
        )
    unknown = [
        word
        for word in (*before, *phrase, *more)
        if not lexicon.is_known(word) or word in lexicon.WITHHOLDING
    ]
    is_a_unit = subjects[0].text.removesuffix("bm") == "I"
    unknown += [word for word in more[:4] if word in lexicon.RESTRICTING and not is_a_unit]
    unknown += ["bounded"] if ("bounded", "by") in pairwise([*phrase, *more]) else []
    unknown += _codomain_words(mention, subjects[0])
    said = [word for words in (before, phrase) if "not" not in words for word in _after_last_unknown(words)]
    said += ["real"] if "not" in phrase and "integer" in phrase else []
    kinds, sign, unfit = _meaning(said, subjects, more)
    is_an_option = bool(phrase) and (more[:1] == ["or"] or before[-1:] == ["or"])
    if is_an_option:  # as in "convex or concave", and "x or y is positive"
        unfit += [word for word in said if word in (*lexicon.SIGNS, *lexicon.KINDS)]
        kinds, sign = tuple(kind for kind in kinds if kind in ("real", "vector", "matrix", "function")), ""
    unfit += (
        ["random"]
        if any("random" in x and "not" not in x for x in (before, phrase)) and "random" not in said
        else []
    )
    if is_typed_function(mention) and not set(kinds) & set(FUNCTION_KINDS):
        kinds = ("function",)
    is_assumed = mention.mood != CLAIMS or not phrase or not mention.cue
    unfit += ["continuous"] if "continuous" in said and "random" in kinds else []  # It has no atoms.
    clause = takewhile(lambda item: isinstance(item, str) and item not in ("then", "we", "let", ";"), after)
    return Description(
        tuple(map(head_of, subjects)),
        kinds,
        sign,
        " ".join([*unknown, *unfit]),
        is_assumed,
        mention,
        traits=traits_in([*before, *phrase, *_codomain_words(mention, subjects[0])], list(map(str, clause))),
    )


def _codomain_words(mention: Mention, subject: Node) -> list[str]:
    """An unknown function is read as one with real values or vectors, which multiply in either order."""
    target = spell(mention.chains[-1].sides[-1]) if is_typed_function(mention) or subject.op == "call" else ""
    if re.match(r"\\mathbb ?\{?C", target):
        return ["complex"]
    return ["matrix-valued"] if re.match(r"\\mathbb ?\{?R\}?\^\{[^{}]*\\cdot", target) else []


def _after_last_unknown(words: list[str]) -> list[str]:
    """A convex set is no convex function, nor is a weakly convex one."""
    known = [*takewhile(lexicon.is_known, reversed(words))][::-1]
    before = words[-len(known) - 1] if 0 < len(known) < len(words) else ""
    is_adverb = before.endswith(("ly", "wise")) and before not in lexicon.STRENGTHENING
    return known[1:] if is_adverb else known


def _meaning(
    words: list[str], subjects: tuple[Node, ...], more: list[str]
) -> tuple[tuple[str, ...], str, list[str]]:
    """The kinds and the sign that some words give, and the words that do not fit the rest."""
    kinds = {lexicon.KINDS[word]: word for word in words if word in lexicon.KINDS}
    signs = [word for word in words if word in lexicon.SIGNS]
    is_function = not kinds.keys().isdisjoint(FUNCTION_KINDS) or subjects[0].op == "call"
    is_array = not kinds.keys().isdisjoint(("vector", "matrix", "positive definite", "positive semidefinite"))
    unfit = set[str]()
    if kinds.get("integer") in ("whole", "natural") and "number" not in words:
        unfit.add("integer")
    if is_function:
        is_plain = subjects[0].op == "sym" and not {
            "sequence",
            "distribution",
            "random",
            "vector",
            "matrix",
        } & set(words)
        unfit |= kinds.keys() - {
            "real",
            *(FUNCTION_KINDS if is_plain and more[:1] not in (["in"], ["on"]) else ["function"]),
        }
    if not is_array and (not kinds.keys().isdisjoint(RANDOM_KINDS) or not subjects[0].text[:1].isupper()):
        unfit |= kinds.keys() & {*MATRIX_KINDS, "invertible"}
    if more[:1] == ["of"] or "given" in more or (len(subjects) == 1 and not is_family(subjects[0])):
        unfit |= kinds.keys() & {"independent", "iid"}
    if len(subjects) > 1 and any(map(is_family, subjects)):
        unfit |= kinds.keys() & {"independent", "iid"}
    fitting = [kind for kind in kinds if kind not in unfit and (kind != "real" or len(kinds) == 1)]
    has_sign = len(signs) == 1 and not (is_function or is_array or "definite" in words)
    left_over = [kinds[kind] for kind in sorted(unfit)] + ([] if has_sign else signs)
    return tuple(fitting), lexicon.SIGNS[signs[0]] if has_sign else "", left_over


def qualifiers_in(items: Sequence[Item]) -> tuple[list[str], list[str]]:
    """The unknown words in phrases that say when something holds, and those in phrases that say why.

    A phrase counts if it opens its clause, or if its clause has a formula.
    """
    when, why = list[str](), list[str]()
    for is_break, group in groupby(items, lambda item: item in (",", ";", ":")):
        clause, current = [] if is_break else list(group), None
        has_formula = any(isinstance(item, Mention) for item in clause)
        for place, item in enumerate(clause):
            is_opening = has_formula or clause[:place] in ([], ["and"], ["but"]) or current is not None
            if item in lexicon.QUALIFYING and is_opening:
                current = (
                    why if item in ("by", "since", "because", "as", "use", "from") or current is why else when
                )
            elif item in lexicon.CONCLUDING:
                current = None
            elif current is not None and isinstance(item, str) and not lexicon.is_known(item):
                # Words that lead up to a symbol describe that symbol.
                ahead = next((later for later in clause[place:] if not _is_of_a_phrase(later)), None)
                if not (isinstance(ahead, Mention) and subjects_of(ahead)):
                    current.append(item)
    return when, why
