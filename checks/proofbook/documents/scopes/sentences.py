"""Cuts running text into sentences, and finds from their grammar what each formula is there for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from proofbook.documents import lexicon
from proofbook.documents.formulas.chains import Chain, chains_of
from proofbook.documents.formulas.symbols import is_letter, symbols_in
from proofbook.documents.source.events import Comment, Event, Maths, Reference, Words
from proofbook.documents.source.tokens import SourceToken, outermost, spell

# The mood of a clause: it claims, it assumes from here on, or it sets a condition on its own sentence.
CLAIMS, SUPPOSES, CONDITIONS = "claims", "supposes", "conditions"
_SUPPOSING = ("let", "suppose", "assume", "if", "when", "whenever")
_STRONG = (*_SUPPOSING, "provided", "such", "unless", "except")
_STRONG_INLINE = ("where", "with", "given", *lexicon.LASTING)
GOES_ON = ("and", "or", "that", "satisfy", "satisfying", *lexicon.CONDITIONS)
CLAUSE_ENDS = (",", ";", ":")


@dataclass(eq=False)
class Mention:
    """A formula in its sentence."""

    formula: Maths
    chains: list[Chain]
    comments: list[Comment] = field(default_factory=list)  # those that stand within it
    mood: str = CLAIMS
    cue: str = ""  # the word that set the mood
    is_strong: bool = False  # any relation is assumed, and not only a range or a definition
    quantifier: str = ""  # "every" or "some"
    is_denied: bool = False  # "or" or "not" keeps it from holding outright
    is_first: bool = False  # of the formulas after its cue
    is_a_limit: bool = False  # as in "from i = 1 to i = n"
    leads_on: bool = False  # to a display, later in its sentence
    follows_if: bool = False  # anywhere earlier in its sentence
    is_aside: bool = False  # it is a condition on a remark about the claim, as of when equality holds
    clause: int = 0
    # The conditions after a later claim of its sentence that are not its own, and those that may not be.
    foreign: list[Mention] = field(default_factory=list)
    doubtful: list[Mention] = field(default_factory=list)


Item = str | Mention | Reference


@dataclass
class Sentence:
    """Stems, marks of punctuation, formulas and references."""

    items: list[Item] = field(default_factory=list)
    starts_item: bool = False  # of a list, or it is the first after one

    @property
    def mentions(self) -> list[Mention]:
        """Its formulas."""
        return [item for item in self.items if isinstance(item, Mention)]

    @property
    def words(self) -> list[str]:
        """Its stems."""
        return [item for item in self.items if isinstance(item, str)]


def sentences_in(events: Iterable[Event]) -> Iterator[Sentence | Event]:
    """Each sentence, and each event that lies between two. A display does not end its sentence."""
    current, comments, is_broken, is_listed = Sentence(), list[Comment](), False, False

    def finished() -> Iterator[Sentence]:
        nonlocal current
        if current.items:
            yield current
        current = Sentence(starts_item=is_listed)

    for event in events:
        last = current.items[-1] if current.items else None
        after_display = isinstance(last, Mention) and last.formula.displayed
        if event == Words(";") and not current.items:
            current.starts_item = True
        is_listed = last == ";" or (current.starts_item and not current.items)
        if isinstance(event, Words) and not event.text:
            is_broken = True
        elif isinstance(event, Words):
            starts_anew = bool(re.match(r"[\W\d_]*[A-Z]", event.text))
            if starts_anew and (after_display or last == ";" or (is_broken and last != ":")):
                yield from finished()
            for word in lexicon.stems_in(event.text):
                is_listed = False
                if word in ".?!":
                    current.items += ["whether"] if word == "?" and current.mentions else []
                    yield from finished()
                elif word == "nextitem":
                    current.starts_item |= not current.items
                elif current.items or word not in CLAUSE_ENDS:
                    current.items.append(word)
            is_broken = False
        elif isinstance(event, Maths):
            is_new_display = after_display and event.displayed and not _is_linked(last, event)
            if is_new_display or (is_broken and not event.displayed and last not in CLAUSE_ENDS):
                yield from finished()
            current.items.append(
                Mention(event, chains_of(_as_definition(_as_update(event.tokens))), comments)
            )
            comments, is_broken, is_listed = [], False, False
            if _last_mark(event) == ".":
                yield from finished()
        elif isinstance(event, Reference) and not event.is_set:
            current.items.append(event)
        elif isinstance(event, Comment) and event.in_display:
            comments.append(event)
        elif isinstance(event, Reference):
            yield event
        else:
            yield from finished()
            yield event
        if is_broken and not current.items:
            yield Words("")
    yield from finished()


def _as_update(tokens: list[SourceToken]) -> list[SourceToken]:
    """`x_{t+1} \\gets y` as `x_{t+1} := y`. It is an equation, since each term gets one value."""
    place = next((place for place, token in outermost(tokens) if token.text in (r"\gets", r"\leftarrow")), 0)
    name, value = spell(tokens[:place]), spell(tokens[place + 1 :])
    if not re.search(r"[_^](\{\(?[tkn](\+1)?\)?\}|[tkn])&?$", name) or name.rstrip("&") in value:
        return tokens
    return [*tokens[:place], tokens[place].becomes(":="), *tokens[place + 1 :]]


def _as_definition(tokens: list[SourceToken]) -> list[SourceToken]:
    """`h: x \\mapsto y` as `h(x) := y`. The x may have a range."""
    arrow = next((place for place, token in outermost(tokens) if token.text == r"\mapsto"), 0)
    start = next((place for place, token in outermost(tokens[:arrow]) if token.text in (":", r"\colon")), 0)
    if (
        not start
        or not is_letter(tokens[start + 1].text)
        or tokens[start + 2].text not in (r"\mapsto", r"\in")
    ):
        return tokens
    colon, variable = tokens[start : start + 2]
    call = [colon.becomes("("), variable, variable.becomes(")")]
    body = list(tokens[arrow + 1 :])
    while body and body[-1].text in (".", ","):
        body.pop()
    domain = [colon.becomes(","), colon.becomes(r"\forall"), *tokens[start + 1 : arrow]]
    return [*tokens[:start], *call, tokens[arrow].becomes(":="), *body, *(domain if domain[3:] else ())]


def _last_mark(formula: Maths) -> str:
    texts = [token.text for token in formula.tokens[-40:]]
    if r"\label" in texts and texts[-1] == "}" and "}" not in texts[texts.index(r"\label") : -1]:
        texts = texts[: texts.index(r"\label")]
    while texts and texts[-1] in (r"\qedhere", r"\nonumber", r"\notag", r"\\", r"\,", r"\;", "~"):
        texts.pop()
    return "" if not texts or texts[-2:-1] in ([r"\right"], ["."]) else texts[-1]


def _is_linked(earlier: Item | None, later: Maths) -> bool:
    """Whether one display goes on from another, after a comma or with a relation sign."""
    first = next((token.text for token in later.tokens if token.text != "&"), "")
    has_comma = isinstance(earlier, Mention) and _last_mark(earlier.formula) == ","
    return has_comma or first in ("=", "<", ">") or bool(re.fullmatch(r"\\[lg]eq?(slant)?", first))


class _Clause:
    """The state of a reading from left to right."""

    def __init__(self) -> None:
        self.mood, self.cue, self.quantifier = CLAIMS, "", ""
        self.is_strong = self.is_denied = self.has_formula = self.has_relation = False
        self.has_claim = False  # so a condition that comes now trails it
        self.number = 0

    def start(self, mood: str, cue: str) -> None:
        self.mood, self.cue, self.is_strong = mood, cue, cue in _STRONG
        self.quantifier, self.has_formula, self.has_relation = "", False, False
        self.number += 1

    def word(self, word: str, before: Item | None, after: Item | None) -> None:
        if word in ("that", "we", *lexicon.LINKING) and before != "such" and self.quantifier == "every":
            self.quantifier = ""  # as in "all that remains is"
        is_noun = before in lexicon.ARTICLES or (
            word == "set" and isinstance(before, str) and not lexicon.is_known(before)
        )
        if word in lexicon.EVERY or word in lexicon.SOME:
            if (word == "exist" and self.cue not in _SUPPOSING) or (word == "there" and self.mood == CLAIMS):
                self.start(CONDITIONS, "exist")
            self.quantifier = "every" if word in lexicon.EVERY else "some"
        elif (word in lexicon.SUPPOSING and not is_noun) or word in lexicon.LASTING or word == "where":
            if word != "denote" or self.mood != SUPPOSES:
                self.start(SUPPOSES, word)
        elif word in lexicon.CONDITIONS or word in lexicon.EXCEPTING:
            is_of_each = self.mood == CONDITIONS and self.cue == "for" and self.has_formula
            is_a_guard = word in lexicon.IF - {"case"} and self.has_relation
            if is_of_each and word in ("with", "such"):
                self.is_strong, self.quantifier = True, ""
            elif self.mood == SUPPOSES and word != "for" and not is_a_guard or self.cue == "exist":
                self.is_strong |= word in _STRONG + _STRONG_INLINE
                self.quantifier = ""
            elif not (word == "given" and after == "by"):
                self.start(CONDITIONS, word)
        elif word in lexicon.CONCLUDING or word == "use":
            is_predicate = word in ("have", "as") and before != "we" and self.mood == SUPPOSES
            if not is_predicate:
                self.start(CLAIMS, word)
        elif word == "briefly" and self.has_formula and after == ",":
            self.start(CLAIMS, "")
        elif word in CLAUSE_ENDS:
            self._pause(word, before, after)
        elif word in ("not", "no", "without"):
            self.is_denied = True
        elif self.mood == CONDITIONS and word == "which" and before in ("for", "in"):
            self.is_strong = True  # as in "the case for which x = 0"
        elif (self.mood == CONDITIONS and word == "which") or self._has_ended(word):
            self.start(CLAIMS, "")

    def _has_ended(self, word: str) -> bool:
        """In "for x > 0 the bound ..." the condition ends with its formula."""
        return (
            self.mood == CONDITIONS and self.cue == "for" and self.has_formula and word in ("the", "we", "it")
        )

    def _pause(self, mark: str, before: Item | None, after: Item | None) -> None:
        self.is_denied = False
        is_list = isinstance(after, Mention) and not after.formula.displayed
        if self.mood == CONDITIONS and not (self.has_formula or self.is_strong or self.cue == "case"):
            is_list = False  # as in "for the first term, ..."
        if isinstance(after, Mention) and self.mood == CONDITIONS and self.has_formula:
            is_list = is_list and all(
                len(chain.sides[0]) <= 5 or len(chain.signs) == 2 for chain in after.chains
            )
        introduces = (
            mark != ","
            and self.mood == SUPPOSES
            and (not self.has_formula or mark == ";" or before in ("by", "as"))
        )
        is_next_case = self.mood == CONDITIONS and self.has_claim and self.has_formula and after == "and"
        if is_next_case or not (
            is_list or introduces or after in GOES_ON or self.cue in lexicon.LASTING or after == ";"
        ):
            self.start(CLAIMS, "")


def _only_picks_out(items: list[Item], place: int) -> bool:
    """In "let A be the event that X < 1", what is said of X tells which A is meant, and is not assumed."""
    words = list(takewhile(lambda item: item not in (*CLAUSE_ENDS, *lexicon.CONCLUDING), items[place::-1]))[
        ::-1
    ]
    start = next((at for at, item in enumerate(words) if item in ("that", "which")), 0)
    if start and words[start - 1] in ("event", "probability"):
        return True
    named = next((item for item in words[:start] if isinstance(item, Mention)), None)
    if (
        named is None
        or any(chain.signs for chain in named.chains)
        or "the" not in words[words.index(named) : start]
    ):
        return False
    letters = [
        set(symbols_in(x.formula.tokens)[: 1 if x is named else None])
        for x in (named, words[-1])
        if isinstance(x, Mention)
    ]
    return not lexicon.SUPPOSING.isdisjoint(words[: words.index(named)]) and letters[0].isdisjoint(
        letters[-1]
    )


def set_moods(sentence: Sentence) -> None:
    """From left to right."""
    clause, items = _Clause(), sentence.items
    outer = (CLAIMS, "", False)
    displays = [
        place for place, item in enumerate(items) if isinstance(item, Mention) and item.formula.displayed
    ]
    last_display = max(displays, default=-1)
    for place, item in enumerate(items):
        before, after = (
            items[place - 1] if place else None,
            items[place + 1] if place + 1 < len(items) else None,
        )
        if isinstance(item, str):
            was = (clause.mood, clause.cue, clause.is_strong)
            clause.word(item, before, after)
            # "Suppose that, for all x, ..." goes on supposing after its inner clause.
            if (
                item == "for"
                and before in ("that", ",")
                and was[0] != CLAIMS
                and "that" in items[max(0, place - 2) : place]
            ):
                outer = was
            elif clause.mood == CLAIMS and not clause.cue and outer[0] != CLAIMS:
                clause.mood, clause.cue, clause.is_strong = outer
                outer = (CLAIMS, "", False)
        elif isinstance(item, Mention):
            is_adjacent = before in (clause.cue, "that", "and", "satisfy", "satisfying")
            if (
                item.formula.displayed
                and clause.mood == CONDITIONS
                and not (is_adjacent and clause.cue != "for")
            ):
                clause.start(CLAIMS, "")
                (clause.mood, clause.cue, clause.is_strong), outer = outer, (CLAIMS, "", False)
            if isinstance(before, Mention):
                clause.quantifier = ""  # Only a word or a comma goes on with a list of variables.
            if before == "that" and clause.mood == CLAIMS and not clause.cue:
                clause.cue = "that"  # What is plain, known or shown is claimed, whatever the verb.
            item.mood, item.cue, item.quantifier, item.clause = (
                clause.mood,
                clause.cue,
                clause.quantifier,
                clause.number,
            )
            if clause.cue == "exist" and before in lexicon.EVERY:
                item.cue = "for"  # "There is n such that ... for all i > n" assumes nothing of i later.
            item.is_strong = clause.is_strong or (
                not item.formula.displayed
                and clause.cue in (*_STRONG_INLINE, "for")
                and (is_adjacent or before == "," or before in lexicon.EVERY or clause.cue in lexicon.LASTING)
            )
            has_signs = any(chain.signs for chain in item.chains)
            if after == "imply" and has_signs and not item.formula.displayed and clause.mood == CLAIMS:
                item.mood, item.cue, item.is_strong = CONDITIONS, "if", True
            clause.has_relation |= has_signs
            item.is_denied = (
                clause.is_denied
                or "or" in (before, after)
                or "not" in items[place + 1 : place + 3]
                or (after in lexicon.GLOSSING and clause.cue == "where")
                or (after in lexicon.ELSEWISE and any(word in lexicon.IF for word in items[:place]))
                or _only_picks_out(items, place)
            )
            is_from = before == "from" and after == "to"
            item.is_a_limit = is_from or (before == "to" and items[max(0, place - 3) : place - 2] == ["from"])
            item.follows_if = any(
                word in ("if", "iff", "when", "whenever", "imply") for word in items[:place]
            )
            item.leads_on = place < last_display
            clause.has_claim |= item.mood == CLAIMS and has_signs
            item.is_first, clause.has_formula = not clause.has_formula, True
