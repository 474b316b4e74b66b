"""Where a document may give its notation another meaning than the one that is read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from proofbook.documents.descriptions import FORMULA, LASTING, sentences
from proofbook.documents.scanner import Math
from proofbook.documents.source.tokens import Token, spell, written
from proofbook.documents.symbols import is_letter
from proofbook.documents.tidy import tidy


class Convention(NamedTuple):
    """A step that it touches is never refuted, and is proved only under `condition`."""

    condition: str
    touches: str  # a pattern for the step's LaTeX
    lasts: bool  # beyond its section


_NORM, _DIVISION, _STAR = r"\\(\||lVert)|\|\|", r"/|\\frac", r"(?<![\^{])\*"
# Words for another kind of arithmetic, and the steps that they touch. An empty pattern touches all.
_OTHER_ARITHMETIC = {
    r"in degrees(?! of)": r"\\(arc)?(sin|cos|tan)",
    r"convol\w+": _STAR,
    r"(integer|floor) division|(legendre|jacobi) symbol": _DIVISION,
    r"banach|normed (vector )?space": _NORM,
    r"p-? ?adic|ultrametric": r"\||[vV]ert|\\sum|\\lim",
    r"superscripts? (are|is|denotes?|index\w*|label\w*)": r"\^",
    r"einstein\W*(s )?(summation|convention|notation)": r"\^",
    r"from (one )?line to|(each|every) (occurrence|appearance)": r"(?<![\\a-z])[cCK](?![a-z]{2})",
    rf"\bmod(ulo)? ({FORMULA}|\d|two|a prime)|characteristic ({FORMULA}|\d|two)|finite field": "",
    r"grassmann?\b|anti\W?commut\w+|non\W?commut\w+|not commute|commutators?|quantum mechanic\w+": "",
    r"(ordinal|cardinal) (numbers?|arithmetic|addition)|\bordinals|\bcardinals|minkowski sum": "",
    r"floating\W?point|ieee\W*754|(double|single|machine) precision|boolean (algebra|logic)|tropical": "",
    r"\b(be|is|in|of) an? ((abelian|finite|lie) )?(group|ring)\b(?! of| with)": "",
}
# The shape of a formula that the text explains, with x for each letter, and the steps that use it.
_NOTATIONS = {
    r"\[(x|\\cdot)\]": r"(?<![}EP])\[",
    r"x?\*x?": _STAR,
    r"x?\+x?": r"\+",
    r"x?/x?|\(\\frac\{x\}\{x\}\)": _DIVISION,
    r"x?\\cdotx?": r"\\cdot",
    r"(\||\\lvert)(x|\\cdot)(\||\\rvert)": r"(?<!\\)\||\\lvert",
    r"(\\\||\\lVert)(x|\\cdot)(\\\||\\rVert)": _NORM,
    r"\\binom\{x\}\{x\}": r"\\binom",
}
_EXPLAINED = re.compile(
    rf"(?P<subject>{FORMULA}) (?:(?:will|to) )?(?:denotes?|means?|stands? for)\b"
    rf"|\b(?:write|writing|denote by|denoted by|use) (?P<object>{FORMULA})"
    rf"|(?P<loose>{FORMULA}) (?:be|is) "
)
_USUAL = re.compile(
    r"absolute|modulus|magnitude|euclid|length|determinant|cardinal|size|number of|\bset\b|binomial|transpos"
    r"|(inner|dot|scalar) product|gamma|power|\b(usual|ordinary|standard)\b"
)
_BASE = re.compile(r"\blog\w* (?:\w+ ){0,4}(?:are|is|denotes|means) (?:\w+ ){0,4}base\W*(2|two|10|ten)\b")
_OPERATOR = re.compile(r"\\Delta\(|(?:\\delta|(?<![\\a-zA-Z])d)\((?:[a-zA-Z]|\\[a-z]+ ?){2,}\)")
# An upright E, P, V or d, or a function, is already read as another symbol.
_UPRIGHT = re.compile(r"\\mathrm\{(?![EPVd])([a-zA-Z])\}(?!\()")
_SCRIPT = re.compile(r"[_^](\{?\\mathrm)?\{[^{}]*\}|_[a-zA-Z]")
_NOT_PLAIN = re.compile(r"\\math[a-z]+\{[^{}]*\}|\\[a-zA-Z]+")


def _touched_by(formula: Math, loosely: bool) -> str | None:
    """After "is", which says many things, only a bracket or the gamma function is taken as explained."""
    tokens = list(takewhile(lambda token: token.text != ":=", tidy(formula.tokens)))
    if re.fullmatch(r"\\Gamma(\(\\?\w+\))?", spell(tokens)):
        return r"\\Gamma"
    shape = "".join("x" if is_letter(token.text) else token.text for token in tokens)
    is_size = any(token.text == r"\times" for token in formula.tokens)
    if is_size or (loosely and not shape.startswith(("[", "("))):
        return None
    if shape in ("x^x", "x^{x}"):
        return re.escape(tokens[0].text) + r"\^"
    return next((touches for form, touches in _NOTATIONS.items() if re.fullmatch(form, shape)), None)


def conventions(formulas: Sequence[Math], closing: str) -> Iterator[Convention]:
    """`closing` are the last words of the section."""
    for sentence in sentences(formulas, closing):
        for words, touches in _OTHER_ARITHMETIC.items():
            if found := re.search(words, sentence):
                said = re.sub(f" ?{FORMULA}", "", found[0])
                condition = f'its arithmetic is the usual one, though the text says "{said}"'
                yield Convention(condition, touches, bool(touches or LASTING.search(sentence)))
        for found in _EXPLAINED.finditer(sentence):
            formula = formulas[int((found["subject"] or found["object"] or found["loose"])[1:])]
            is_usual = _USUAL.search(" ".join(sentence[found.end() :].split()[:8]))
            if not is_usual and (pattern := _touched_by(formula, bool(found["loose"]))):
                yield Convention(
                    f"the notation {written(formula.tokens)} has its usual meaning", pattern, True
                )


def log_base(formulas: Sequence[Math], closing: str) -> tuple[str, bool]:
    """The base that the words give to `\\log`, if any, and whether it holds beyond the section."""

    def spelled(mark: re.Match[str]) -> str:
        return spell(formulas[int(mark[0][1:])].tokens).replace(".", "")

    for sentence in sentences(formulas, closing):
        is_open = re.search(r"\b(if|when|or|other|any|natural)\b", sentence)
        if "base" in sentence and not is_open and (found := _BASE.search(re.sub(FORMULA, spelled, sentence))):
            return {"two": "2", "ten": "10"}.get(found[1], found[1]), "section" not in sentence
    return "", False


def set_aside(tokens: Sequence[Token], known: Iterable[Convention]) -> tuple[str, ...]:
    """The conditions on the notation of one step."""
    text = spell(tokens)
    found = [convention.condition for convention in known if re.search(convention.touches, text)]
    found += [rf"{m[0].partition('(')[0]} is a factor, not an operator" for m in _OPERATOR.finditer(text)]
    unscripted = _SCRIPT.sub("", text)
    plain = _NOT_PLAIN.sub("", unscripted)
    found += [f"{x} is one symbol in both its fonts" for x in _UPRIGHT.findall(unscripted) if x in plain]
    return tuple(dict.fromkeys(found))
