"""What the prose calls its symbols, as in "a unit vector $u$" and "let $z$ and $w$ be complex"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from proofbook.documents.nodes import ZERO, Node, is_capital
from proofbook.documents.parser import Usage
from proofbook.documents.relations import Relation, read_side
from proofbook.documents.scanner import Math
from proofbook.documents.source.tokens import Unread, split, written
from proofbook.documents.tidy import SIGNS, tidy

# A formula stands in its sentence as a mark and its place among the section's formulas.
_MARK = "\0"
FORMULA = rf"{_MARK}\d+"
_LIST = re.compile(rf"{FORMULA}(?: (?:, |and |or |, and ){FORMULA})*")
_VERB = re.compile(r"(?:, )?(?:(?:must|will|to) )?(?:be|is|are|denotes?|represents?|stands? for) ")
_PREPOSITIONS = re.compile("of|in|on|at|by|to|from|between|over")
_ENDS_A_PHRASE = re.compile(
    rf"{_PREPOSITIONS.pattern}|with|that|which|whose|where|when|if|then|and|or|but|for|as|such|given|since|so"
    rf"|let|is|are|be|has|have|than|into|not|no|[^\w{_MARK}-]"
)
_LONGEST_PHRASE = 6
LASTING = re.compile(
    r"throughout|henceforth|hereafter|from now on|in what follows|always|in this (paper|note)"
)

_ARRAYS = re.compile(r"(\w*vectors?|matrix|matrices)$")
_NOT_REAL = re.compile(
    r"(?<!more )\b(complex|imaginary)\b"
    r"|(operators?|quaternions?|tensors?|observables?|hamiltonians?|(group|ring) elements?)$"
)
_RESTRICTED = re.compile(
    r"\b(unit(ary)?|ortho\w+|idempotent|nilpotent|involut\w+|project\w+|rotation|permutation|stochastic"
    r"|normali[sz]ed|(skew|anti)\W?symmetric|traceless|binary|boolean|golden|probability) "
    r"(\w*vectors?|matri(x|ces)|operators?|variables?|weights|ratio)$"
    r"|\b(unitary|ortho(gonal|normal)|idempotent|nilpotent|projection|projector|involution|indicator"
    r"|normali[sz]ed|(skew|anti)\W?symmetric|traceless|binary|boolean|roots?|even|odd|primes?)$"
    r"|\b(even|odd|prime) (integers?|numbers?)$|\b(spins?|bits?|complement)$"
)
_BOUNDED = re.compile(
    r"(either )?(zero|plus) or (one|minus)|(at (least|most)|between|(no |not )?(less|greater|more|\w+er) than"
    rf"|below|above) (zero|one|two|unity|\d|{FORMULA})"
)
_ARBITRARY = re.compile(r"(any|every|all|each|(an )?arbitrary)\b")
_NOT_THE_CONSTANT = re.compile(
    r"\b(prior|posterior|policy|permutation|probability|distribution|share|proportion|inflation|profit"
    r"|error|residual|charge|eccentricity|edge|efficiency|energy|effort)$"
)
_SIGN = re.compile(
    r"\b(?P<sign>(non\W?)?(positive|negative)|non\W?zero)"
    r"( real)?( (reals?|numbers?|constants?|integers?|scalars?|parameters?))?$"
)
_OPS = {"positive": "gt", "negative": "lt", "nonpositive": "le", "nonnegative": "ge", "nonzero": "ne"}


class Description(NamedTuple):
    place: int  # of the symbol's formula
    symbol: Node
    written: str
    phrase: str
    lasts: bool  # it is said to hold beyond its section
    follows_let: bool = False  # as in "let x be ..."

    @property
    def is_array(self) -> bool:
        return bool(_ARRAYS.search(self.phrase))

    @property
    def is_not_real(self) -> bool:
        return self.is_array or bool(_NOT_REAL.search(self.phrase))

    @property
    def is_restricted(self) -> bool:
        """Whether the words stand for an equation, which is not read."""
        return not self.is_orthogonal and bool(_RESTRICTED.search(self.phrase) or _BOUNDED.match(self.phrase))

    @property
    def is_orthogonal(self) -> bool:
        """Of a vector, which says nothing of that vector alone."""
        is_plain = re.search(r"\borthogonal( \w*vectors?)?$", self.phrase) and "unit" not in self.phrase
        return bool(is_plain) and not is_capital(self.symbol)

    @property
    def is_complex(self) -> bool:
        return bool(re.search(r"(?<!more )\b(complex|hermitian|unitary)\b", self.phrase))

    @property
    def is_new(self) -> bool:
        """Whether the symbol loses any value that it had."""
        is_free = _ARBITRARY.match(self.phrase) or (self.follows_let and not self.phrase.startswith("the"))
        return bool(is_free) and not self.symbol.args

    @property
    def is_no_constant(self) -> bool:
        """For an e or a pi."""
        is_itself = re.search(r"euler|napier|base|circ|constant|usual|number$", self.phrase)
        return bool(_NOT_THE_CONSTANT.search(self.phrase) or (self.follows_let and not is_itself))

    @property
    def sign(self) -> Relation | None:
        found = _SIGN.search(self.phrase)
        return found and Relation(_OPS[re.sub(r"\W", "", found["sign"])], self.symbol, ZERO)


def sentences(formulas: Sequence[Math], closing: str = "") -> list[str]:
    """In lower case, with a mark for each formula. `closing` are the words of a section that has none."""
    marks = [f"{_MARK}{place}" if not formula.displayed else ";" for place, formula in enumerate(formulas)]
    gaps = [formula.beside[0] for formula in formulas] + [formulas[-1].beside[1] if formulas else closing]
    spaced = [" ".join(re.findall(r"[\w'-]+|[^\w\s\0]", gap.lower())) for gap in gaps]
    return " ".join(
        word for gap, mark in zip(spaced, [*marks, ""], strict=False) for word in (gap, mark) if word
    ).split(" . ")


def _phrase(words: Sequence[str]) -> list[str]:
    """A formula within it, as in "an $n \\times p$ matrix", is passed over."""
    inside = takewhile(lambda word: not _ENDS_A_PHRASE.fullmatch(word), words)
    return [word for word in inside if word[0] != _MARK][:_LONGEST_PHRASE]


def _subjects(formula: Math) -> Iterator[tuple[Node, str]]:
    """The symbols of `a, b`, `a, b > 0` or `z = x + iy`."""
    tokens = list(takewhile(lambda token: token.text not in SIGNS, tidy(formula.tokens)))
    for part in split(tokens, ","):
        with suppress(Unread):
            found = read_side(part, Usage())
            yield from [(found, written(part))] * (found.op == "sym")


def descriptions(formulas: Sequence[Math]) -> Iterator[Description]:
    for sentence in sentences(formulas):
        lasts = bool(LASTING.search(sentence))
        for listed in _LIST.finditer(sentence):
            before = sentence[max(0, listed.start() - 200) : listed.start()].split()
            after = sentence[listed.end() + 1 : listed.end() + 200]
            # What stands between two formulas, as "matrix" in "$A$ matrix $B$", is about the second.
            phrases = [_phrase(list(takewhile(lambda word: word[0] != _MARK, reversed(before))))[::-1]]
            verb = _VERB.match(after)
            if verb and (verb[0] == "be " or not _is_an_object(before)):
                bound = _BOUNDED.match(after, verb.end())
                phrases.append([bound[0]] if bound else _phrase(after[verb.end() :].split()))
            for place in map(int, re.findall(r"\d+", listed[0])):
                for is_predicate, phrase in enumerate(phrases):
                    follows_let = bool(is_predicate) and before[-1:] == ["let"]
                    for symbol, text in _subjects(formulas[place]) if phrase else ():
                        yield Description(place, symbol, text, " ".join(phrase), lasts, follows_let)


def _is_an_object(before: Sequence[str]) -> bool:
    """In "the mean of $x$ is positive", the verb is not about x. In "in what follows $x$ is", it is."""
    return bool(re.search(rf"\b({_PREPOSITIONS.pattern})( (the|an?|each|every)( \w+)?)?$", " ".join(before)))
